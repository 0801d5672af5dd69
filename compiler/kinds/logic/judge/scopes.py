"""The judge's view of a solution: which cells pass a filter, and which lie in each scope.

It walks the board as a player would, and shares nothing with the lowering.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import combinations, pairwise
from math import gcd
from typing import NamedTuple

from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.puzzle import DIAGONALS, OUTSIDE, Clue, LogicPuzzle, Step
from puzzlec.compiler.kinds.logic.sentences import Cell

SIDES = ((-1, 0), (0, -1), (0, 1), (1, 0))
_CORNERS = ((-1, -1), (-1, 1), (1, -1), (1, 1))


class Place(NamedTuple):
    """One scope."""

    cells: list[Cell]
    clue: Clue | None = None
    anchor: Cell | None = None

    @property
    def point(self) -> Cell:
        """The anchor, in half cells from the top left corner."""
        assert self.anchor
        return (self.clue and self.clue.point) or (2 * self.anchor[0] + 1, 2 * self.anchor[1] + 1)


def is_in(number: int | None, target: s.Target, fits_word: Callable[[s.Target], bool]) -> bool:
    match target:
        case s.Span(least, most):
            return number is not None and least <= number and (most is None or number <= most)
        case s.OneOf(members):
            return any(is_in(number, member, fits_word) for member in members)
        case s.Other(member):
            return not is_in(number, member, fits_word)
    return target == "any" or fits_word(target)


def moved(cell: Cell, step: Step) -> Cell:
    return cell[0] + step[0], cell[1] + step[1]


def beside(cell: Cell) -> list[Cell]:
    return [moved(cell, step) for step in SIDES]


def groups(cells: Iterable[Cell], joined: Callable[[Cell], Iterable[Cell]]) -> list[list[Cell]]:
    """The largest sets of these cells that are joined to each other."""
    cells, found = list(cells), []
    left = set(cells)
    for start in cells:
        if start in left:
            left.remove(start)
            group = [start]
            for cell in group:
                reached = left.intersection(joined(cell))
                left -= reached
                group += reached
            found.append(sorted(group))
    return found


class Filled:
    """A puzzle with everything decided."""

    def __init__(
        self,
        puzzle: LogicPuzzle,
        values: Mapping[Cell, s.Value],
        lines: Iterable[tuple[Cell, Cell, int]] = (),
        parts: Mapping[Cell, int] | None = None,
    ) -> None:
        self.puzzle, self.values, self.parts = puzzle, values, parts or {}
        self.on_board = set(puzzle.cells)
        #: For each end of a line, the other ends with their widths.
        self.links: dict[Cell, dict[Cell, int]] = {}
        for one, other, width in lines:
            self.links.setdefault(one, {})[other] = width
            self.links.setdefault(other, {})[one] = width

    def passes(self, cell: Cell, test: s.Filter, place: Place | None = None) -> bool:
        """A relative filter needs the scope."""
        if cell not in self.on_board:
            return False
        if place and s.is_relative(test):
            return self._relates(cell, test, place)
        match test:
            case "cell":
                return True
            case s.HasValue(value):
                return self.values.get(cell) == value
            case s.HasClue(name):
                return (name, cell) in self.puzzle.marks
            case s.AnyOf(members):
                return any(self.passes(cell, member, place) for member in members)
            case s.Not(member):
                return not self.passes(cell, member, place)
            case "value":
                return cell in self.values
            case "rim":
                return not self.on_board.issuperset(beside(cell))
            case "visited":
                return cell in self.links
            case "inside":
                row, column = cell
                above = [(r, column + 1) in self.links.get((r, column), ()) for r in range(row + 1)]
                return sum(above) % 2 == 1 and (
                    self.puzzle.lines == "sides" or cell not in self.links
                )
        links = self.links.get(cell, {})
        if len(links) != 2 or len({*links.values()}) != 1:
            return False
        one, other = links
        is_straight = one[0] == other[0] or one[1] == other[1]
        return is_straight == (test == "straight")

    def _relates(self, cell: Cell, test: s.Filter, place: Place) -> bool:
        anchor, clue, value = place.anchor, place.clue, self.values.get(cell)
        if test == "clue":
            return clue is None or (clue.values or clue.numbers) in ((None,), (value,))
        assert anchor
        inwards = clue.direction if clue and clue.name == OUTSIDE else None
        own = self.values.get(moved(anchor, inwards) if inwards else anchor)
        match test:
            case s.Same("value"):
                return own is not None and value == own
            case s.Same(of):
                labels = self.parts if of == "part" else self.puzzle.region_of
                return anchor in labels and labels[anchor] == labels.get(cell)
            case s.Plus(target):
                step = value - own if isinstance(own, int) and isinstance(value, int) else None
                return step is not None and is_in(step, target, bool)
            case s.Within(steps):
                most = own if steps is None else steps
                distance = abs(cell[0] - anchor[0]) + abs(cell[1] - anchor[1])
                return isinstance(most, int) and distance <= most
            case "facing":
                down, right = place.point[0] - 2 * cell[0] - 1, place.point[1] - 2 * cell[1] - 1
                return DIAGONALS.get(value or "") in ((down, right), (-down, -right))
        return cell[0] >= anchor[0]

    def kept(self, place: Place, only: s.Filter) -> Place:
        cells = place.cells
        if isinstance(only, s.Between):
            ones, others = (
                [n for n, c in enumerate(cells) if self.passes(c, end, place)]
                for end in (only.one, only.other)
            )
            spans = [range(min(a, b) + 1, max(a, b)) for a in ones for b in others]
            cells = [cell for n, cell in enumerate(cells) if any(n in span for span in spans)]
            only = only.only
        return place._replace(cells=[cell for cell in cells if self.passes(cell, only, place)])

    def passing(self, test: s.Filter) -> list[Cell]:
        return [cell for cell in self.puzzle.cells if self.passes(cell, test)]

    def networks(self) -> list[list[Cell]]:
        return groups(self.links, self.links.__getitem__)

    def places(self, scope: s.Scope) -> Iterator[Place]:
        if isinstance(scope, s.Paths):
            for number, path in enumerate(self.puzzle.paths[scope.name]):
                yield Place([*path], self.puzzle.path_clues.get((scope.name, number)))
        elif not isinstance(scope, s.Anchors):
            yield from (Place([*cells]) for cells in self._cell_lists(scope))
        elif isinstance(scope.at, s.HasClue):
            for clue in self.puzzle.clues_of(scope):
                cells = (
                    self._at_point(clue, scope)
                    if clue.point
                    else self._seen(clue.place, clue.direction, scope)
                )
                yield Place(cells, clue, clue.place)
        else:
            for cell in self.passing(scope.at):
                yield Place(self._seen(cell, None, scope), None, cell)

    def _cell_lists(self, scope: s.Scope) -> Iterable[Iterable[Cell]]:
        puzzle = self.puzzle
        match scope:
            case "board":
                return [puzzle.cells]
            case "row":
                return self._sharing(lambda row, column: row)
            case "column":
                return self._sharing(lambda row, column: column)
            case "box":
                assert puzzle.box is not None
                height, width = puzzle.box
                return self._sharing(lambda row, column: (row // height, column // width))
            case "region":
                return puzzle.regions.values()
            case "diagonal":
                return [*self._sharing(int.__sub__), *self._sharing(int.__add__)]
            case "long diagonal":
                down = [(r, c) for r, c in puzzle.cells if r == c]
                up = [(r, c) for r, c in puzzle.cells if r + c == puzzle.size[0] - 1]
                return filter(None, [down, up])
            case "collinear":
                return self._straight_lines()
            case "border":
                region = puzzle.region_of.get
                return [(a, b) for a, b in self._pairs(0, 1) if region(a) != region(b)]
            case "part":
                return self._sharing(lambda row, column: self.parts[row, column])
            case "line group":
                return self.networks()
            case s.Window(rows, columns):
                return self._windows(rows, columns)
            case s.Pair(rows, columns):
                return self._pairs(rows, columns)
            case s.Steps(name):
                return (step for path in puzzle.paths[name] for step in pairwise(path))
            case s.Unmarked(names):
                marked = {
                    x for name in names for path in puzzle.paths[name] for x in pairwise(path)
                }
                return [(a, b) for a, b in self._pairs(0, 1) if marked.isdisjoint({(a, b), (b, a)})]
            case s.Listed(cells):
                return [cells]
            case s.Run(through):
                return self._runs(through)
            case s.Group(of):
                return groups(self.passing(of), beside)
        raise ValueError(scope)

    def _sharing(self, key: Callable[[int, int], Hashable]) -> Iterable[list[Cell]]:
        found = defaultdict(list)
        for cell in self.puzzle.cells:
            found[key(*cell)].append(cell)
        return found.values()

    def _straight_lines(self) -> Iterable[list[Cell]]:
        found: defaultdict[tuple[int, int, int], set[Cell]] = defaultdict(set)
        for one, other in combinations(self.puzzle.cells, 2):
            down, right = other[0] - one[0], other[1] - one[1]
            down, right = down // gcd(down, right), right // gcd(down, right)
            found[down, right, one[0] * right - one[1] * down] |= {one, other}
        return map(sorted, found.values())

    def _windows(self, rows: int, columns: int) -> Iterator[list[Cell]]:
        for height, width in sorted({(rows, columns), (columns, rows)}):
            for top, left in self.puzzle.cells:
                if (top + height - 1, left + width - 1) in self.on_board:
                    window = [(top + r, left + c) for r in range(height) for c in range(width)]
                    if self.on_board.issuperset(window):
                        yield window

    def _pairs(self, rows: int, columns: int) -> Iterator[tuple[Cell, Cell]]:
        steps = {(rows, columns), (rows, -columns), (columns, rows), (columns, -rows)}
        forwards = sorted({max(step, (-step[0], -step[1])) for step in steps})
        for cell in self.puzzle.cells:
            for step in forwards:
                if moved(cell, step) in self.on_board:
                    yield cell, moved(cell, step)

    def _runs(self, through: s.Filter) -> Iterator[list[Cell]]:
        for cell in self.passing(through):
            for down, right in ((0, 1), (1, 0)):
                if not self.passes(moved(cell, (-down, -right)), through):
                    yield [cell, *self._walk(cell, (down, right), through)]

    def _walk(self, cell: Cell, step: Step, through: s.Filter) -> Iterator[Cell]:
        while self.passes(cell := moved(cell, step), through):
            yield cell

    def _at_point(self, clue: Clue, scope: s.Anchors) -> list[Cell]:
        if "part" in scope.views and len({self.parts[cell] for cell in clue.cells}) == 1:
            return self._part_of[clue.place]
        return [*clue.cells] if "itself" in scope.views else []

    def _seen(self, anchor: Cell, direction: Step | None, scope: s.Anchors) -> list[Cell]:
        cells = (cell for view in scope.views for cell in self._view(anchor, direction, view))
        return [cell for cell in dict.fromkeys(cells) if cell in self.on_board]

    def _view(self, anchor: Cell, direction: Step | None, view: s.View) -> Iterable[Cell]:
        match view:
            case "itself":
                return [anchor]
            case "neighbours":
                return beside(anchor)
            case "corners":
                return [moved(anchor, step) for step in _CORNERS]
            case "around":
                return [moved(anchor, step) for step in SIDES + _CORNERS]
            case "region":
                return self.puzzle.regions.get(self.puzzle.region_of.get(anchor, ""), ())
            case "part":
                return self._part_of[anchor]
            case "group":
                return self._group_of.get(anchor, [anchor])
            case "linked":
                return self.links.get(anchor, {})
            case s.Sight(through):
                return [cell for step in SIDES for cell in self._walk(anchor, step, through)]
        assert direction is not None
        if view == "behind":
            return [moved(anchor, (-direction[0], -direction[1]))]
        if isinstance(view, s.Ray):
            return self._walk(anchor, direction, view.through)
        distances = range(1, max(self.puzzle.size) + 1)
        return [moved(anchor, (n * direction[0], n * direction[1])) for n in distances]

    @cached_property
    def _part_of(self) -> dict[Cell, list[Cell]]:
        return {cell: part.cells for part in self.places("part") for cell in part.cells}

    @cached_property
    def _group_of(self) -> dict[Cell, list[Cell]]:
        def alike(cell: Cell) -> list[Cell]:
            return [near for near in beside(cell) if self.values.get(near) == self.values[cell]]

        return {cell: group for group in groups(self.values, alike) for cell in group}
