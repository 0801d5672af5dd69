"""Rules for the whole board that are lowered by what holds in the plane."""

from collections import defaultdict
from dataclasses import replace
from itertools import product

from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.lowering.grid import SIDES, Edge, Grid, edge, moved, outline
from puzzlec.compiler.kinds.logic.lowering.origins import Origin
from puzzlec.compiler.kinds.logic.puzzle import DIAGONALS, TRIANGLES
from puzzlec.compiler.model.graphs import floods
from puzzlec.compiler.rules.records import FALSE, TRUE, Connected, Lit

Passage = tuple[s.Cell, s.Cell, Lit]  # between two places, and whether it is open
#: Clockwise round a corner: a cell, from the one whose top left it is, and a side of that cell.
_EIGHTHS = (
    *(((-1, -1), (1, 0)), ((-1, -1), (0, 1))),
    *(((-1, 0), (0, -1)), ((-1, 0), (1, 0))),
    *(((0, 0), (-1, 0)), ((0, 0), (0, -1))),
    *(((0, -1), (0, 1)), ((0, -1), (-1, 0))),
)
_CROOKED = (1, 3, 5, 6, 7)  # angles in eighths that no rectangle has
_LITERALS_A_STEP = 8


def _places(grid: Grid, first: int) -> list[s.Cell]:
    """From this row and column to those just beyond the picture."""
    rows, columns = grid.puzzle.size
    return [*product(range(first, rows + 1), range(first, columns + 1))]


def forbid_loops(grid: Grid) -> None:
    """A loop would shut something in. So all the spaces between the lines hang together."""
    passages = _round_lines(grid) if grid.puzzle.lines else _round_diagonals(grid)
    spaces = dict.fromkeys(space for passage in passages for space in passage[:2])
    number = {space: k for k, space in enumerate(spaces)}
    links = tuple((number[one], number[other], is_open) for one, other, is_open in passages)
    grid.write.add(Connected((TRUE,) * len(number), links), len(number) + len(links))


def _round_lines(grid: Grid) -> list[Passage]:
    """A space is a square whose corners lines may join, and is known by its top left one."""
    passages = []
    for space in _places(grid, -1):
        right, below, far = moved(space, (0, 1)), moved(space, (1, 0)), moved(space, (1, 1))
        passages += [(space, other, -grid.line(other, far)) for other in (right, below)]
    return passages


def _round_diagonals(grid: Grid) -> list[Passage]:
    """A space is the middle of a cell's side, in half cells. No two diagonals cross."""
    passages = []
    for cell in _places(grid, -1):
        centre = 2 * cell[0], 2 * cell[1]
        for (value, (down, right)), way in product(DIAGONALS.items(), (1, -1)):
            sides = moved(centre, (way * down, 0)), moved(centre, (0, way * right))
            passages.append((*sides, -grid.passes(s.HasValue(value), cell)))
    return passages


def demand_rectangles(grid: Grid, white: s.Filter, origin: Origin) -> None:
    """An area is a rectangle just if all its corners are right angles, seen from within."""
    write = grid.write

    def is_white(cell: s.Cell, side: s.Cell) -> Lit:
        ways = []
        for value, holds in grid.holds.get(cell, {}).items():
            if corner := TRIANGLES.get(value):
                ways.append(FALSE if side in ((corner[0], 0), (0, corner[1])) else holds)
            else:
                ways.append(write.both(holds, grid.passes_with(white, cell, value)))
        return write.any_of(ways) if ways else grid.passes(white, cell)

    quarters = {(cell, side): is_white(cell, side) for cell in grid.cells for side in SIDES}
    for corner in _places(grid, 0):
        cells = grid.near(corner, [step for step, _ in _EIGHTHS[::2]])
        write.reason = replace(origin, cells=tuple(cells))
        ring = [quarters.get((moved(corner, step), side), FALSE) for step, side in _EIGHTHS] * 3
        for start, angle in product(range(1, 9), _CROOKED):
            before, *within, after = ring[start - 1 : start + angle + 1]
            write.require(sorted({before, after, *(-literal for literal in within)}))


def demand_pairs(grid: Grid, rule: s.Paired, origin: Origin) -> None:
    """A helper for each two neighbours says whether they are a pair."""
    write, passes = grid.write, grid.passes
    suits: dict[Edge, Lit] = {}
    for cell in grid.cells:
        for other in grid.beside[cell]:
            ways = [
                write.both(passes(rule.one, a), passes(rule.other, b))
                for a, b in ((cell, other), (other, cell))
            ]
            if other > cell and (literal := write.any_of(ways)) != FALSE:
                suits[cell, other] = literal
    pairs = {ends: write.boolean() for ends in suits}
    for ends, pair in pairs.items():
        write.define(-pair, suits[ends])
    _keep_one_pairing(grid, suits, pairs)
    for cell, takes_part in grid.passing(s.AnyOf((rule.one, rule.other))).items():
        write.reason = replace(origin, cells=(cell, *grid.beside[cell]), anchor=cell)
        own = [pairs.get(edge(cell, other), FALSE) for other in grid.beside[cell]]
        write.count([-takes_part, *own], 1, 1)


def _keep_one_pairing(grid: Grid, suits: dict[Edge, Lit], pairs: dict[Edge, Lit]) -> None:
    """Two pairings differ by rings of cells, each of which can swap partners:

        a-b      a b      Point each pair from its dark square to its light one, and each two
              to | |      that only suit the other way. A ring then runs one way round, and a
        c-d      c d      swap reverses it. Exactly one pairing has no clockwise ring (Propp).

    A clockwise ring has its inside on the right. So the outside must be in reach from every corner
    of the grid, if no arrow is crossed from its right to its left.
    """
    write = grid.write
    face = _faces(grid, suits)
    exits: dict[s.Cell, list[tuple[s.Cell, Lit]]] = defaultdict(list)
    for (cell, other), pair in pairs.items():
        is_across = cell[0] == other[0]
        between = outline(other)[is_across]
        left, right = (face[corner] for corner in (between if is_across else between[::-1]))
        if left != right:
            runs_on = pair if sum(cell) % 2 else -pair  # from the cell to the other
            exits[left].append((right, -write.both(suits[cell, other], -runs_on)))
            exits[right].append((left, -write.both(suits[cell, other], runs_on)))
    exits.pop(outside := face[0, 0], None)
    # One cluster of faces at a time, since a way out is no longer than its cluster.
    for cluster in floods(exits, lambda one: (other for other, _ in exits[one] if other in exits)):
        write.expect(_LITERALS_A_STEP * len(cluster) * sum(len(exits[one]) for one in cluster))
        escapes = {outside: TRUE}
        for _, one in product(cluster, repeat=2):
            ways = [write.both(is_open, escapes.get(other, FALSE)) for other, is_open in exits[one]]
            escapes[one] = write.any_of(ways)
        for one in cluster:
            write.require([escapes[one]])


def _faces(grid: Grid, fences: dict[Edge, Lit]) -> dict[s.Cell, s.Cell]:
    """For each corner, the first that it reaches, never between two cells that may pair."""
    corners = dict.fromkeys(_places(grid, 0))
    closed = {outline(other)[cell[0] == other[0]] for cell, other in fences}

    def onward(corner: s.Cell) -> list[s.Cell]:
        near = (moved(corner, step) for step in SIDES)
        return [other for other in near if other in corners and edge(corner, other) not in closed]

    return {corner: face[0] for face in floods(corners, onward) for corner in face}
