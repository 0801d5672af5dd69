from itertools import combinations
from math import dist

from brute.collection import Collection, handling
from brute.geometry import (
    allowed_motions,
    apply,
    board_keys,
    centre,
    drawn,
    form,
    points_up,
    random_board,
    random_cells,
    rounded,
    symmetries,
)
from brute.truth import Truth, sometimes


def look(grid, cells, motion=None):
    """A lone triangle's centre does not say which way it points, so its corners stand for it."""
    if grid != "triangle" or len(cells) > 1:
        return form(grid, cells, motion)
    (row, column), up = cells[0], points_up(cells[0])
    return form(
        grid,
        [(row, column - 1), (row, column), (row, column + 1), (row + 2 * up - 1, column)],
        motion,
    )


def _random_shapes(rng, grid, cells):
    """Cut the board up, so that most puzzles have solutions."""
    left, shapes = rng.sample(cells, len(cells)), []
    while left and len(shapes) < 4:
        seed = centre(grid, left[0])
        left.sort(key=lambda cell: dist(centre(grid, cell), seed) + rng.random() * 0.8)
        area = rng.choice([1, 2, 2, 3, 3, 4])
        shapes.append(left[:area])
        left = left[area:]
    return dict(zip("ABCD", shapes, strict=False))


def truth(rng):
    grid = rng.choice(["square", "square", "hex", "triangle", "solid"])
    size, cells = random_board(rng, grid, 9)
    shapes = _random_shapes(rng, grid, cells)
    # A spare corner of dots keeps a piece in several parts from being refused.
    frame = (*size[:-1], size[-1] + 2)
    pieces = {
        n: {"shape": drawn(grid, frame, s, empty="."), **handling(rng, 0.15)}
        for n, s in shapes.items()
    }
    marks = dict.fromkeys(random_cells(rng, cells, 0.25), "?")
    marks |= dict.fromkeys(random_cells(rng, cells, 0.15), "A")
    if grid == "triangle" and len(marks) == len(cells):
        marks = {}
    spec = {"kind": "packing", **board_keys(rng, grid, size, cells, marks), "pieces": pieces}
    spec |= handling(rng, 0.3) | {"grid": grid.replace("solid", "square")}
    spec |= {"gaps": rng.random() < 0.15, "interchangeable": rng.random() < 0.3}
    spec |= sometimes(
        rng, 0.15, given=[{"piece": rng.choice([*shapes]), "covers": [rng.choice(cells)]}]
    )
    givens = {(cell, mark) for cell, mark in marks.items() if mark != "?"}
    givens |= {(given["covers"][0], given["piece"]) for given in spec.get("given", [])}
    optional = {c for c in cells if (spec["gaps"] or marks.get(c) == "?") and c not in dict(givens)}
    looks, copies = {}, {}
    for name, piece in pieces.items():
        keys = {"rotate": True, "copies": 1} | spec | piece
        flip = keys.get("flip", keys["rotate"] and grid != "solid")
        looks[name] = {
            look(grid, shapes[name], m) for *_, m in allowed_motions(grid, keys["rotate"], flip)
        }
        copies[name] = keys["copies"]
    stock = Collection(looks, copies, {name for _, name in givens}, spec["interchangeable"])
    places = [
        (name, frozenset(part))
        for name, shape in shapes.items()
        for part in combinations(cells, len(shape))
        if look(grid, part) in looks[name]
    ]
    found = {
        frozenset((stock.identity(name), part) for name, part in laid)
        for laid in _fillings(set(cells), (), places, optional, stock)
        if all(any(n == name and cell in part for n, part in laid) for cell, name in givens)
    }
    motions = []
    for mirror, matrix, image in symmetries(grid, cells):
        sorts = stock.images(lambda shown, a=matrix: frozenset(rounded(apply(a, p)) for p in shown))
        kept = {(image[c], n) for c, n in givens} == givens and {
            *map(image.get, optional)
        } == optional
        if kept and sorts is not None:
            motions.append(
                (
                    mirror,
                    lambda laid, image=image, sorts=sorts: frozenset(
                        (sorts[n], frozenset(map(image.get, part))) for n, part in laid
                    ),
                )
            )

    def read(data):
        return frozenset(
            (stock.identity(p["piece"]), frozenset(map(tuple, p["covers"]))) for p in data
        )

    return Truth(spec, found, read, motions)


def _fillings(left, laid, places, optional, stock):
    names = [name for name, _ in laid]
    if not left:
        yield from [laid] * stock.is_complete(names)
        return
    cell = min(left)
    if cell in optional:
        yield from _fillings(left - {cell}, laid, places, optional, stock)
    for name, part in places:
        if cell in part and part <= left and stock.has_room(names, name):
            yield from _fillings(left - part, (*laid, (name, part)), places, optional, stock)
