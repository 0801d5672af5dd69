"""The visible variables of a puzzle, its filters as literals, and the way back to a solution."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache, cached_property
from itertools import combinations
from typing import Any

from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.lowering.origins import Decision
from puzzlec.compiler.kinds.logic.puzzle import LINE_WORDS, LogicPuzzle
from puzzlec.compiler.kinds.logic.sentences import Cell
from puzzlec.compiler.model.arrays import grouped
from puzzlec.compiler.model.graphs import floods
from puzzlec.compiler.model.names import address
from puzzlec.compiler.rules.records import FALSE, TRUE, Lit
from puzzlec.compiler.rules.writer import Writer

Edge = tuple[Cell, Cell]  # the lesser end first
SIDES = ((-1, 0), (0, -1), (0, 1), (1, 0))
CORNERS = ((-1, -1), (-1, 1), (1, -1), (1, 1))


def edge(one: Cell, other: Cell) -> Edge:
    return (one, other) if one < other else (other, one)


def moved(cell: Cell, step: tuple[int, int]) -> Cell:
    return cell[0] + step[0], cell[1] + step[1]


def outline(cell: Cell) -> tuple[Edge, ...]:
    """A cell's top, left, right and bottom side, between corners."""
    right, below, far = moved(cell, (0, 1)), moved(cell, (1, 0)), moved(cell, (1, 1))
    return (cell, right), (cell, below), (right, far), (below, far)


def is_static(passing: s.Filter) -> bool:
    """Whether the puzzle alone says which cells pass."""
    match passing:
        case s.AnyOf(members):
            return all(map(is_static, members))
        case s.Not(member):
            return is_static(member)
    return isinstance(passing, s.HasClue) or passing in ("cell", "value", "rim")


class Grid:
    """The variables are made in reading order: a cell's value, then the lines and joins at it."""

    def __init__(self, puzzle: LogicPuzzle, write: Writer) -> None:
        self.puzzle, self.write = puzzle, write
        self.cells = dict.fromkeys(puzzle.cells)
        self.variables: dict[Cell, int] = {}  # places in the list of all
        self.holds: dict[Cell, dict[s.Value, Lit]] = {}
        self.widths: dict[Edge, tuple[Lit, ...]] = {}  # for each width from 0
        self.joins: dict[Edge, Lit] = {}
        self.decisions: list[Decision] = []  # for each visible option
        self._passing: dict[s.Filter, dict[Cell, Lit]] = {}
        self._address = cache(address)
        for cell in self.cells:
            self._decide(cell)

    def _decide(self, cell: Cell) -> None:
        puzzle = self.puzzle
        if values := puzzle.domains.get(cell):
            self.variables[cell] = len(self.write.written.variables)
            variable = self.write.variable(values, self._address(cell), "cell")
            self.holds[cell] = dict(zip(values, variable.literals, strict=True))
            self.decisions += [Decision("cell", (cell,), value) for value in values]
        if not (puzzle.lines or puzzle.parts):
            return
        onward = [(cell, other) for other in self.beside[cell] if other > cell]
        for ends in outline(cell) if puzzle.lines == "sides" else onward if puzzle.lines else ():
            if ends not in self.widths:
                words = LINE_WORDS[: puzzle.width + 1]
                line = self.write.variable(words, self._name(ends, "-"), "line")
                self.widths[ends] = line.literals
                self.decisions += [Decision("line", ends, width) for width in range(len(words))]
        for ends in onward if puzzle.parts else ():
            join = self.write.variable(("two parts", "one part"), self._name(ends, "|"), "join")
            self.joins[ends] = join.literals[1]
            self.decisions += [Decision("join", ends, joined) for joined in (False, True)]

    def _name(self, ends: Edge, between: str) -> str:
        return between.join(map(self._address, ends))

    @cached_property
    def beside(self) -> dict[Cell, list[Cell]]:
        return {cell: self.near(cell, SIDES) for cell in self.cells}

    def near(self, cell: Cell, steps: Sequence[tuple[int, int]]) -> list[Cell]:
        row, column = cell
        return [c for down, right in steps if (c := (row + down, column + right)) in self.cells]

    def line(self, one: Cell, other: Cell) -> Lit:
        widths = self.widths.get(edge(one, other))
        return -widths[0] if widths else FALSE

    @cached_property
    def lines_at(self) -> dict[Cell, list[Lit]]:
        """For each centre or corner where a line may end."""
        return dict(grouped((end, self.line(*ends)) for ends in self.widths for end in ends))

    def passes(self, passing: s.Filter, cell: Cell) -> Lit:
        if isinstance(passing, s.Bound):
            return passing.literal(cell)
        known = self._passing.setdefault(passing, {})
        if cell not in known:
            known[cell] = self._passes(passing, cell) if cell in self.cells else FALSE
        return known[cell]

    def passes_with(self, passing: s.Filter, cell: Cell, value: s.Value) -> Lit:
        """Whether a cell passes, given that it holds this value."""
        match passing:
            case s.HasValue(other):
                return sure(other == value)
            case s.AnyOf(members):
                return self.write.any_of([self.passes_with(x, cell, value) for x in members])
            case s.Not(member):
                return -self.passes_with(member, cell, value)
        return self.passes(passing, cell)

    def passing(self, passing: s.Filter) -> dict[Cell, Lit]:
        """The cells that may pass."""
        literals = ((cell, self.passes(passing, cell)) for cell in self.cells)
        return {cell: literal for cell, literal in literals if literal != FALSE}

    def _passes(self, passing: s.Filter, cell: Cell) -> Lit:
        match passing:
            case s.HasValue(value):
                return self.holds.get(cell, {}).get(value, FALSE)
            case s.HasClue(name):
                return sure((name, cell) in self.puzzle.marks)
            case s.AnyOf(members):
                return self.write.any_of([self.passes(member, cell) for member in members])
            case s.Not(member):
                return -self.passes(member, cell)
            case "cell":
                return TRUE
            case "value":
                return sure(cell in self.holds)
            case "rim":
                return sure(len(self.beside[cell]) < len(SIDES))
            case "visited":
                return self.write.any_of(self.lines_at.get(cell, ()))
            case "inside":
                odd = FALSE
                for row in range(cell[0] + 1):
                    odd = self.write.differ(odd, self.line((row, cell[1]), (row, cell[1] + 1)))
                is_crossed = self.puzzle.lines == "centres"
                return self.write.both(odd, -self.passes("visited", cell)) if is_crossed else odd
        return self.write.any_of(list(self._bends(cell, straight=passing == "straight")))

    def _bends(self, cell: Cell, *, straight: bool) -> Iterator[Lit]:
        """Each way for two lines of one width, and no more, to end in a cell."""
        around = {other: self.widths[edge(cell, other)] for other in self.beside[cell]}
        for one, other in combinations(around, 2):
            if straight == (one[0] == other[0] or one[1] == other[1]):
                for width in range(1, self.puzzle.width + 1):
                    yield self.write.all_of(around[x][width * (x in (one, other))] for x in around)

    def decode(self, chosen: Sequence[int]) -> dict[str, Any]:
        said: dict[str, dict[tuple[Cell, ...], Hashable]] = {"cell": {}, "line": {}, "join": {}}
        for option in chosen:
            if option < len(self.decisions):
                sort, at, value = self.decisions[option]
                said[sort][at] = value
        solution: dict[str, Any] = {}
        if self.puzzle.values:
            solution["cells"] = self._rows({at[0]: value for at, value in said["cell"].items()})
        if self.puzzle.lines:
            lines = sorted(said["line"].items())
            solution["lines"] = [[list(a), list(b), width] for (a, b), width in lines if width]
        if self.puzzle.parts:
            solution["parts"] = self._rows(self._parts(said["join"]))
        return solution

    def _parts(self, joined: dict[tuple[Cell, ...], Hashable]) -> dict[Cell, Hashable]:
        def mates(cell: Cell) -> list[Cell]:
            return [other for other in self.beside[cell] if joined.get(edge(cell, other))]

        return {cell: n for n, part in enumerate(floods(self.cells, mates), 1) for cell in part}

    def _rows(self, entries: dict[Cell, Hashable]) -> list[list[Hashable]]:
        rows, columns = self.puzzle.size
        return [[entries.get((row, column)) for column in range(columns)] for row in range(rows)]


def sure(holds: bool) -> Lit:
    return TRUE if holds else FALSE
