"""The judge's view of figures: their shapes, the loops that they close, and pairs of neighbours."""

from collections.abc import Collection, Iterable, Sequence
from math import prod

from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.judge.scopes import SIDES, Filled, beside, groups, moved
from puzzlec.compiler.kinds.logic.puzzle import DIAGONALS, TRIANGLES
from puzzlec.compiler.kinds.logic.sentences import Cell


def is_rectangle(cells: Sequence[Cell]) -> bool:
    return len(cells) == prod(max(axis) - min(axis) + 1 for axis in zip(*cells, strict=True))


def is_elbow(cells: Sequence[Cell]) -> bool:
    """It is two sides of the box around it."""
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*cells, strict=True))
    return min(len(rows), len(columns)) > 1 and any(
        {*cells} == {(row, c) for c in columns} | {(r, column) for r in rows}
        for row in (rows[0], rows[-1])
        for column in (columns[0], columns[-1])
    )


def shape_of(cells: Iterable[Cell]) -> tuple[Cell, ...]:
    """The same for all its turns and mirror images, wherever they lie."""
    forms, turned = [], [*cells]
    for _ in range(4):
        turned = [(column, -row) for row, column in turned]
        for form in (turned, [(row, -column) for row, column in turned]):
            top, left = min(form)
            forms.append(tuple(sorted((row - top, column - left) for row, column in form)))
    return min(forms)


def first_loop(filled: Filled) -> Cell | None:
    """A point of a network that has as many lines as points."""
    links: dict[Cell, list[Cell]] = {end: [*others] for end, others in filled.links.items()}
    for (row, column), value in () if filled.puzzle.lines else filled.values.items():
        if value in DIAGONALS:
            rises = value == "/"
            one, other = (row, column + rises), (row + 1, column + 1 - rises)
            links.setdefault(one, []).append(other)
            links.setdefault(other, []).append(one)
    networks = groups(links, links.__getitem__)
    return next((n[0] for n in networks if sum(len(links[end]) for end in n) >= 2 * len(n)), None)


def first_unpaired(filled: Filled, rule: s.Paired) -> Cell | None:
    """Each dark square of a chessboard finds a light one, which may make others move on."""
    ones, others = {*filled.passing(rule.one)}, {*filled.passing(rule.other)}
    partner: dict[Cell, Cell] = {}

    def suitors(cell: Cell) -> list[Cell]:
        sorts = [theirs for ours, theirs in ((ones, others), (others, ones)) if cell in ours]
        return [near for near in beside(cell) if any(near in sort for sort in sorts)]

    for start in sorted(cell for cell in ones | others if sum(cell) % 2):
        came_from: dict[Cell, Cell] = {}
        seekers = [start]
        for seeker in seekers:
            new = [cell for cell in suitors(seeker) if cell not in came_from]
            came_from |= dict.fromkeys(new, seeker)
            if free := next((cell for cell in new if cell not in partner), None):
                break
            seekers += [partner[cell] for cell in new]
        while free:
            seeker = came_from[free]
            partner[free], partner[seeker], free = seeker, free, partner.get(seeker)
    return min((ones | others) - partner.keys(), default=None)


def first_crooked(filled: Filled, white: s.Filter) -> Cell | None:
    """A cell of a white area that is no rectangle.

    The diagonals cut each cell into quarters. With cells of side 4, the cell (0, 0) has its centre
    at (0, 0), and its top quarter is known by the point (-1, 0).
    """
    quarters = {}
    for cell in filled.puzzle.cells:
        corner = TRIANGLES.get(filled.values.get(cell, ""))
        for side in SIDES:
            is_opposite = corner and side[0] * corner[0] + side[1] * corner[1] < 0
            if is_opposite or (not corner and filled.passes(cell, white)):
                quarters[moved((4 * cell[0], 4 * cell[1]), side)] = cell, side

    def touching(quarter: Cell) -> list[Cell]:
        down, right = quarters[quarter][1]
        steps = (2 * down, 2 * right), (right - down, down - right), (-right - down, -down - right)
        return [moved(quarter, step) for step in steps]

    for area in groups(quarters, touching):
        points = set()
        for quarter in area:
            down, right = quarters[quarter][1]
            ends = [(down + way * right, right + way * down) for way in (2, -2)]
            points |= {moved(quarter, step) for step in [(-down, -right), *ends]}
        slanted = [(row + column, row - column) for row, column in points]
        if 4 * len(area) not in (_box(points), _box(slanted) // 2):
            return quarters[area[0]][0]
    return None


def _box(points: Collection[Cell]) -> int:
    return prod(max(axis) - min(axis) for axis in zip(*points, strict=True))
