"""A scope as the measures see it, and the scopes that the board alone fixes."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from itertools import combinations, pairwise
from math import gcd
from typing import NamedTuple

from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.lowering.grid import Grid, moved
from puzzlec.compiler.kinds.logic.puzzle import Clue
from puzzlec.compiler.kinds.logic.sentences import Cell
from puzzlec.compiler.model.arrays import grouped
from puzzlec.compiler.rules.records import TRUE, Lit
from puzzlec.compiler.rules.writer import When, Writer

Figure = frozenset[Cell]
Cells = tuple[Cell, ...]
Members = dict[Cell, Lit]  # in order; whether each cell that may belong to a scope does


class Area(NamedTuple):
    """One scope, whose cells may depend on the solution."""

    members: Members
    when: When = ()  # whether it is a scope at all
    anchor: Cell | None = None
    clue: Clue | None = None
    #: If it is known, all that it can be when it is a scope, and whether it is.
    figures: dict[Figure, Lit] | None = None

    @property
    def is_fixed(self) -> bool:
        return all(literal == TRUE for literal in self.members.values())

    @property
    def numbers(self) -> tuple[int | None, ...]:
        """Of its clue. Having none is like `?`."""
        return self.clue.numbers if self.clue else (None,)

    @property
    def point(self) -> Cell:
        assert self.anchor
        return point_of(self.anchor, self.clue)


def point_of(anchor: Cell, clue: Clue | None) -> Cell:
    """Where an anchor lies, in half cells."""
    return clue.point if clue and clue.point else (2 * anchor[0] + 1, 2 * anchor[1] + 1)


def opposite(cell: Cell, point: Cell) -> Cell:
    return point[0] - 1 - cell[0], point[1] - 1 - cell[1]


def fixed(cells: Cells) -> Area:
    return Area(dict.fromkeys(cells, TRUE))


def demand_figure(write: Writer, members: Members, figures: Sequence[Figure]) -> dict[Figure, Lit]:
    """For certain, the members are one of the figures. Says which."""
    place = {cell: k for k, cell in enumerate(members)}
    rows = [tuple(sorted(place[cell] for cell in figure)) for figure in figures]
    return dict(zip(figures, write.table(list(members.values()), rows), strict=True))


def fixed_scopes(grid: Grid, scope: s.Scope) -> Iterator[Cells]:
    puzzle = grid.puzzle
    match scope:
        case "board":
            yield puzzle.cells
        case "row":
            yield from _by(grid, lambda row, column: row)
        case "column":
            yield from sorted(_by(grid, lambda row, column: column), key=lambda cells: cells[0][1])
        case "box":
            assert puzzle.box
            height, width = puzzle.box
            yield from _by(grid, lambda row, column: (row // height, column // width))
        case "region":
            yield from puzzle.regions.values()
        case "diagonal":
            yield from _by(grid, lambda row, column: row - column)
            yield from _by(grid, lambda row, column: row + column)
        case "long diagonal":
            last = puzzle.size[0] - 1
            falling = tuple(cell for cell in grid.cells if cell[0] == cell[1])
            rising = tuple(cell for cell in grid.cells if sum(cell) == last)
            yield from filter(None, (falling, rising))
        case "collinear":
            yield from _collinear(grid)
        case "border":
            region = puzzle.region_of.get
            yield from ((a, b) for a, b in _pairs(grid, 0, 1) if region(a) != region(b))
        case s.Pair(rows, columns):
            yield from _pairs(grid, rows, columns)
        case s.Window(rows, columns):
            yield from _windows(grid, rows, columns)
        case s.Paths(name):
            yield from puzzle.paths.get(name, ())
        case s.Steps(name):
            yield from (step for path in puzzle.paths[name] for step in pairwise(path))
        case s.Unmarked(names):
            steps = {
                frozenset(step) for name in names for step in fixed_scopes(grid, s.Steps(name))
            }
            yield from (pair for pair in _pairs(grid, 0, 1) if frozenset(pair) not in steps)
        case s.Listed(cells):
            yield cells


def strips(room: Collection[Cell]) -> Iterator[Cells]:
    """The rows and the columns, cut wherever they leave the room."""
    for step, back in (((0, 1), (0, -1)), ((1, 0), (-1, 0))):
        for cell in room:
            if moved(cell, back) not in room:
                strip = [cell]
                while (after := moved(strip[-1], step)) in room:
                    strip.append(after)
                yield tuple(strip)


def _by(grid: Grid, key: Callable[[int, int], Hashable]) -> list[Cells]:
    return [*map(tuple, grouped((key(*cell), cell) for cell in grid.cells).values())]


def _pairs(grid: Grid, rows: int, columns: int) -> Iterator[Cells]:
    ways = ((rows, columns), (columns, rows))
    steps = {(up * a, right * b) for a, b in ways for up in (1, -1) for right in (1, -1)}
    onward = sorted(step for step in steps if step > (0, 0))
    return ((cell, other) for cell in grid.cells for other in grid.near(cell, onward))


def listed_cells(scope: s.Scope, size: tuple[int, int], cells: int) -> int:
    """The work of `fixed_scopes` on such a board, where that is more than its cells."""
    if isinstance(scope, s.Window):
        shapes = {(scope.rows, scope.columns), (scope.columns, scope.rows)}
        places = (max(0, size[0] - h + 1) * max(0, size[1] - w + 1) for h, w in shapes)
        return sum(places) * scope.rows * scope.columns
    return cells**2 if scope == "collinear" else 0


def _windows(grid: Grid, rows: int, columns: int) -> Iterator[Cells]:
    for height, width in dict.fromkeys([(rows, columns), (columns, rows)]):
        spare_rows, spare_columns = grid.puzzle.size[0] - height, grid.puzzle.size[1] - width
        if min(spare_rows, spare_columns) < 0:
            continue
        steps = [(row, column) for row in range(height) for column in range(width)]
        for cell in grid.cells:
            fits = cell[0] <= spare_rows and cell[1] <= spare_columns
            if fits and len(cells := grid.near(cell, steps)) == len(steps):
                yield tuple(cells)


def _collinear(grid: Grid) -> Iterator[Cells]:
    lines: dict[tuple[int, int, int], dict[Cell, None]] = defaultdict(dict)
    for one, other in combinations(grid.cells, 2):
        down, right = other[0] - one[0], other[1] - one[1]
        unit = gcd(down, right)
        down, right = down // unit, right // unit
        lines[down, right, one[0] * right - one[1] * down].update({one: None, other: None})
    return map(tuple, lines.values())
