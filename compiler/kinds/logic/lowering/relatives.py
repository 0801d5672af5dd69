"""Filters that compare a cell with the anchor. Once the anchor and its value are known, they are
filters like any other: from a 5, `{plus: -1}` is the value 4. So there is an area for each value.
"""

from collections.abc import Callable, Iterator
from typing import Any

from msgspec import structs

from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.lowering.areas import Area
from puzzlec.compiler.kinds.logic.lowering.grid import edge, moved, sure
from puzzlec.compiler.kinds.logic.lowering.scopes import Scopes
from puzzlec.compiler.kinds.logic.lowering.targets import Wanted
from puzzlec.compiler.kinds.logic.puzzle import DIAGONALS, OUTSIDE
from puzzlec.compiler.rules.records import FALSE, TRUE, Lit

_NOTHING = s.Not("cell")


class Relatives:
    def __init__(self, scopes: Scopes, only: s.Filter, measure: s.Measure) -> None:
        self.scopes, self.grid, self.only, self.measure = scopes, scopes.grid, only, measure
        found = {*filter(s.is_relative, s.filters_in(s.Each((), only, measure)))}
        self._is_needed = bool(found)
        self._reads_value = any(
            isinstance(x, s.Plus) or x in (s.Same("value"), s.Within(None)) for x in found
        )
        self._shifted: dict[tuple[s.Target, int], s.Filter] = {}

    def areas(self, scope: s.Scope, *, once: bool = False) -> Iterator[tuple[Area, s.Measure]]:
        for area in self.scopes.areas(scope, once=once):
            if not self._is_needed:
                yield self.scopes.kept(area, self.only), self.measure
                continue
            for own, holds in self._own_values(area).items():
                only, measure = (self._bound(x, area, own) for x in (self.only, self.measure))
                yield self.scopes.kept(area._replace(when=(*area.when, holds)), only), measure

    def _own_values(self, area: Area) -> dict[Any, Lit]:
        cell, clue = area.anchor, area.clue
        if cell and clue and clue.direction and clue.name == OUTSIDE:
            cell = moved(cell, clue.direction)
        if not self._reads_value or cell not in self.grid.holds:
            return {None: TRUE}
        known = self.scopes.facts.value_at(cell)
        values = self.grid.holds[cell].items()
        return {v: holds for v, holds in values if known in (None, v) and -holds not in area.when}

    def _bound(self, term: Any, area: Area, own: s.Value | None) -> Any:
        """A filter or a measure, without what is relative."""
        match term:
            case s.AnyOf(members) | s.Either(members):
                return type(term)(tuple(self._bound(member, area, own) for member in members))
            case s.Not() | s.Between():
                return type(term)(*(self._bound(x, area, own) for x in structs.astuple(term)))
            case s.Count() | s.All() | s.First() | s.Runs() | s.Ring():
                return structs.replace(term, passing=self._bound(term.passing, area, own))
        return self._filter(term, area, own) if s.is_relative(term) else term

    def _filter(self, relative: s.Filter, area: Area, own: s.Value | None) -> s.Filter:
        if relative == "clue":
            [named] = (area.clue and area.clue.values) or area.numbers
            return "cell" if named is None else s.HasValue(named)
        assert area.anchor
        row, column = anchor = area.anchor
        match relative:
            case s.Same("value") if own is not None:
                return s.HasValue(own)
            case s.Same("region") if anchor in (region := self.grid.puzzle.region_of):
                return _where(lambda cell: region.get(cell) == region[anchor])
            case s.Same("part") if anchor in self.grid.cells:
                return s.Bound(lambda cell: self._in_one_part(anchor, cell))
            case s.Plus(target) if isinstance(own, int):
                return self._plus(target, own)
            case s.Within(steps) if isinstance(most := own if steps is None else steps, int):
                return _where(lambda cell: abs(cell[0] - row) + abs(cell[1] - column) <= most)
            case "below":
                return _where(lambda cell: cell[0] >= row)
            case "facing":
                return s.Bound(lambda cell: self._faces(cell, area.point))
        return _NOTHING

    def _plus(self, target: s.Target, own: int) -> s.Filter:
        if (target, own) not in self._shifted:
            fits, values = Wanted(target).fits, self.grid.puzzle.values
            fitting = tuple(s.HasValue(value) for value in values if fits(int(value) - own))
            self._shifted[target, own] = fitting[0] if len(fitting) == 1 else s.AnyOf(fitting)
        return self._shifted[target, own]

    def _in_one_part(self, anchor: s.Cell, cell: s.Cell) -> Lit:
        if join := self.grid.joins.get(edge(anchor, cell)):
            return join
        return self.scopes.components("part").of(anchor).members.get(cell, FALSE)

    def _faces(self, cell: s.Cell, point: s.Cell) -> Lit:
        down, right = point[0] - 2 * cell[0] - 1, point[1] - 2 * cell[1] - 1
        for value, end in DIAGONALS.items():
            if end in ((down, right), (-down, -right)):
                return self.grid.passes(s.HasValue(value), cell)
        return FALSE


def _where(test: Callable[[s.Cell], bool]) -> s.Filter:
    return s.Bound(lambda cell: sure(test(cell)))
