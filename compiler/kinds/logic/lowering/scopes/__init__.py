"""From a scope's words to its areas."""

from collections.abc import Iterator

from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.lowering.areas import (
    Area,
    Cells,
    Members,
    fixed,
    fixed_scopes,
    strips,
)
from puzzlec.compiler.kinds.logic.lowering.facts import Facts, Joining, anchors
from puzzlec.compiler.kinds.logic.lowering.grid import CORNERS, SIDES, Grid, is_static, moved
from puzzlec.compiler.kinds.logic.lowering.scopes.components import Components
from puzzlec.compiler.kinds.logic.puzzle import Clue, Step
from puzzlec.compiler.rules.records import FALSE, TRUE

_LITERALS_A_STEP = 8  # to say that a ray gets one cell further
_STEPS = {
    "itself": ((0, 0),),
    "neighbours": SIDES,
    "corners": CORNERS,
    "around": tuple(sorted(SIDES + CORNERS)),
}


def joining_of(scope: s.Scope) -> Joining | None:
    if isinstance(scope, s.Group):
        return scope
    return "part" if scope == "part" else "line group" if scope == "line group" else None


class Scopes:
    def __init__(self, grid: Grid, facts: Facts) -> None:
        self.grid, self.write, self.facts = grid, grid.write, facts
        self._components: dict[Joining, Components] = {}

    def components(self, joining: Joining) -> Components:
        if joining not in self._components:
            self._components[joining] = Components(self.grid, self.facts, joining)
        return self._components[joining]

    def kept(self, area: Area, only: s.Filter) -> Area:
        if only == "cell":
            return area
        if isinstance(only, s.Between):
            members = self._between(area.members, only.one, only.other)
            return self.kept(area._replace(members=members, figures=None), only.only)
        both, passes = self.write.both, self.grid.passes
        kept = {cell: both(m, passes(only, cell)) for cell, m in area.members.items()}
        return area._replace(members=_possible(kept), figures=None)

    def _between(self, members: Members, *ends: s.Filter) -> Members:
        write = self.write

        def after(end: s.Filter, way: int) -> Members:
            found, is_past = {}, FALSE
            for cell in [*members][::way]:
                found[cell] = is_past
                is_end = write.both(members[cell], self.grid.passes(end, cell))
                is_past = write.any_of([is_past, is_end])
            return found

        ways = [(after(one, 1), after(other, -1)) for one, other in (ends, ends[::-1])]
        lies = {x: write.any_of([write.both(a[x], b[x]) for a, b in ways]) for x in members}
        return _possible({cell: write.both(member, lies[cell]) for cell, member in members.items()})

    def areas(self, scope: s.Scope, *, once: bool = False) -> Iterator[Area]:
        """A scope may come more than once, unless `once`."""
        if joining := joining_of(scope):
            yield from self.components(joining).each(once=once)
        elif isinstance(scope, s.Run):
            found = list(strips(self.grid.passing(scope.through)))
            if not is_static(scope.through):
                self.write.expect(_LITERALS_A_STEP * sum(len(strip) ** 2 for strip in found) // 2)
            for strip in found:
                yield from self._runs(strip, scope.through)
        elif isinstance(scope, s.Anchors):
            self._expect(scope)
            for anchor, clue in anchors(self.grid, scope):
                yield self._anchored(scope, anchor, clue)
        elif isinstance(scope, s.Paths):
            for number, cells in enumerate(fixed_scopes(self.grid, scope)):
                clue = self.grid.puzzle.path_clues.get((scope.name, number))
                yield fixed(cells)._replace(clue=clue)
        else:
            yield from map(fixed, fixed_scopes(self.grid, scope))

    def _expect(self, scope: s.Anchors) -> None:
        """Refuse, before they are built, the views that cost more than the board has cells."""
        size = 0
        for view in scope.views:
            if view in ("part", "group"):
                for anchor, _ in anchors(self.grid, scope):
                    joining = self.facts.joining(view, scope.at, anchor)
                    self.write.expect(size := size + self.components(joining).cost(anchor))
            elif isinstance(view, s.Sight):
                cells = {anchor for anchor, _ in anchors(self.grid, scope)}
                found = strips(self.grid.passing(view.through))
                steps = sum(len(strip) * len(cells.intersection(strip)) for strip in found)
                size += steps if is_static(view.through) else _LITERALS_A_STEP * steps
                self.write.expect(size)

    def _runs(self, strip: Cells, through: s.Filter) -> Iterator[Area]:
        """One for each cell where a run may begin."""
        before = FALSE
        for place, cell in enumerate(strip):
            passes = self.grid.passes(through, cell)
            if before != TRUE:
                members = {cell: TRUE} | self._as_far_as(iter(strip[place + 1 :]), through)
                yield Area(members, (passes, -before), cell if passes != TRUE else None)
            before = passes

    def _anchored(self, scope: s.Anchors, anchor: s.Cell, clue: Clue | None) -> Area:
        when = () if clue else (self.grid.passes(scope.at, anchor),)
        seen = [self._view(view, scope.at, anchor, clue) for view in scope.views]
        members = seen[0].members
        if len(seen) > 1:
            members = self.write.any_by_key(x for area in seen for x in area.members.items())
        return Area(members, when, anchor, clue, seen[0].figures if len(seen) == 1 else None)

    def _view(self, view: s.View, at: s.Filter, anchor: s.Cell, clue: Clue | None) -> Area:
        grid = self.grid
        match view:
            case "itself" if clue and clue.point:
                return fixed(clue.cells)
            case "part" if clue and clue.point:
                members = self.components("part").of(anchor).members
                is_whole = self.write.all_of([members.get(cell, FALSE) for cell in clue.cells])
                kept = {cell: self.write.both(m, is_whole) for cell, m in members.items()}
                return Area(_possible(kept))
            case "part" | "group":
                return self.components(self.facts.joining(view, at, anchor)).of(anchor)
            case "region":
                label = grid.puzzle.region_of.get(anchor)
                return fixed(() if label is None else grid.puzzle.regions[label])
            case "linked":
                return Area({other: grid.line(anchor, other) for other in grid.beside[anchor]})
            case "ray":
                assert clue and clue.direction
                places = self._line(anchor, clue.direction)
                return fixed(tuple(cell for cell in places if cell in grid.cells))
            case "behind":
                assert clue and clue.direction
                return fixed(tuple(grid.near(anchor, [(-clue.direction[0], -clue.direction[1])])))
            case s.Ray(through):
                assert clue and clue.direction
                return Area(self._as_far_as(self._line(anchor, clue.direction), through))
            case s.Sight(through):
                members = {}
                for step in SIDES:
                    members |= self._as_far_as(self._line(anchor, step), through)
                return Area(members)
        return fixed(tuple(grid.near(anchor, _STEPS[view])))

    def _line(self, start: s.Cell, step: Step) -> Iterator[s.Cell]:
        """The places beyond the start, to the edge of the picture."""
        rows, columns = self.grid.puzzle.size
        while 0 <= (start := moved(start, step))[0] < rows and 0 <= start[1] < columns:
            yield start

    def _as_far_as(self, places: Iterator[s.Cell], through: s.Filter) -> Members:
        members, is_open = {}, TRUE
        for place in places:
            if (is_open := self.write.both(is_open, self.grid.passes(through, place))) == FALSE:
                break
            members[place] = is_open
        return members


def _possible(members: Members) -> Members:
    return {cell: member for cell, member in members.items() if member != FALSE}
