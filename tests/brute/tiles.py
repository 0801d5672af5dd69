"""A tile's look is a set of (direction, label), and neighbours are found by their centres."""

from math import cos, pi, sin, sqrt

from brute.collection import Collection, handling
from brute.geometry import (
    allowed_motions,
    apply,
    board_keys,
    centre,
    points_up,
    random_board,
    rounded,
    symmetries,
)
from brute.truth import Truth

#: Degrees clockwise from the top, for each edge as it is written.
_BEARINGS = {
    "square": range(0, 360, 90),
    "hex": range(30, 360, 60),
    "triangle": range(60, 360, 120),
}
_MATCHES = [
    ("same", "ab", ["aa", "bb"]),
    ("same", "abc", ["aa", "bb", "cc"]),
    ("opposite", "aAb", ["aA"]),
    ("opposite", ["cat", "-cat", "+ox", "-ox"], [("cat", "-cat"), ("+ox", "-ox")]),
    ([["a", "b"], ["c", "c"]], "abc", ["ab", "cc"]),
    ([["a", "b"], ["a", "c"]], "abc", ["ab", "ac"]),
    ([["a", "b"], ["b", "c"], ["c", "c"]], "abc", ["ab", "bc", "cc"]),
]


def sides(grid, cell):
    """Towards each neighbour's centre, clockwise."""
    length, bearings = 1 / sqrt(3) if grid == "triangle" else 1, _BEARINGS[grid]
    if grid == "triangle" and not points_up(cell):
        bearings = range(120, 480, 120)
    return [rounded((-length * cos(b * pi / 180), length * sin(b * pi / 180))) for b in bearings]


def moved(matrix, look):
    return frozenset((rounded(apply(matrix, side)), label) for side, label in look)


def _across(grid, cells, torus):
    """For each side of each cell, the facing side; None on the rim."""
    at = {rounded(centre(grid, cell)): cell for cell in cells}
    across = {}
    for cell in cells:
        for side in sides(grid, cell):
            point = tuple(x + d for x, d in zip(centre(grid, cell), side, strict=True))
            if torus:
                point = tuple(round(x) % n for x, n in zip(point, torus, strict=True))
            other = at.get(rounded(point))
            across[cell, side] = other and (other, rounded((-side[0], -side[1])))
    return across


def _random_edges(rng, grid, cells, across, labels, fits, border):
    """Tiles cut from one solution, so that most puzzles have some."""
    shown = {}
    for edge, facing in across.items():
        if facing is None:
            shown[edge] = border or rng.choice(labels)
        elif edge not in shown:
            shown[edge], shown[facing] = rng.choice(sorted(fits))
    return [[shown[cell, side] for side in sides(grid, cell)] for cell in cells]


def truth(rng):
    grid = rng.choice(["square", "square", "hex", "triangle"])
    size, cells = random_board(rng, grid, 6 if grid == "triangle" or rng.random() < 0.3 else 4)
    match, labels, pairs = rng.choice(_MATCHES)
    fits = {(a, b) for pair in pairs for a, b in (pair, pair[::-1])}
    torus = size if grid == "square" and rng.random() < 0.25 else None
    border = rng.choice(labels) if rng.random() < 0.4 else None
    across = _across(grid, cells, torus)
    edges = _random_edges(rng, grid, cells, across, labels, fits, border)
    tiles = {str(n): {"edges": e, **handling(rng, 0.1)} for n, e in enumerate(edges, 1)}
    spec = {"kind": "tiles", "grid": grid, **board_keys(rng, grid, size, cells), "match": match}
    spec |= {"wrap": bool(torus), "border": border, "interchangeable": rng.random() < 0.3}
    spec |= {"tiles": rng.choice([tiles, [*tiles.values()]]), **handling(rng, 0.3)}
    turns, copies = {}, {}
    for name, tile in tiles.items():
        keys = {"rotate": True, "flip": False, "copies": 1} | spec | tile
        written = list(zip(sides(grid, (0, 0)), tile["edges"], strict=True))
        turns[name] = {
            "abcdef"[turn] + "'" * mirror: moved(matrix, written)
            for mirror, turn, matrix in allowed_motions(grid, keys["rotate"], keys["flip"])
        }
        copies[name] = keys["copies"]

    def ways(cell, name):
        return {t: look for t, look in turns[name].items() if {*dict(look)} == {*sides(grid, cell)}}

    givens = set()
    for cell in rng.sample(cells, min(len(cells), rng.choice([0, 0, 0, 1, 1, 2]))):
        name = rng.choice([*tiles])
        turn = rng.choice([*ways(cell, name)]) if ways(cell, name) and rng.random() < 0.4 else None
        givens.add((cell, name, turns[name].get(turn)))
        spec.setdefault("given", []).append(
            {"at": cell, "tile": name} | ({"turn": turn} if turn else {})
        )
    looks = {name: set(turns[name].values()) for name in tiles}
    stock = Collection(looks, copies, {name for _, name, _ in givens}, spec["interchangeable"])

    def fitting(laid, cell, look):
        shown = {
            (c, side): label for c, _, seen in (*laid, (cell, "", look)) for side, label in seen
        }
        return all(
            border in (None, label)
            if (facing := across[cell, side]) is None
            else facing not in shown or (label, shown[facing]) in fits
            for side, label in look
        )

    layouts = [()]
    for cell in cells:
        choices = {(name, look) for name in tiles for look in ways(cell, name).values()}
        for at, tile, wanted in givens:
            choices = {
                (n, s) for n, s in choices if at != cell or (n == tile and wanted in (None, s))
            }
        layouts = [
            (*laid, (cell, name, look))
            for laid in layouts
            for name, look in choices
            if stock.has_room([n for _, n, _ in laid], name) and fitting(laid, cell, look)
        ]
        if len(layouts) > 1000:
            return truth(rng)
    found = {
        frozenset((cell, stock.identity(name), look) for cell, name, look in laid)
        for laid in layouts
        if stock.is_complete([name for _, name, _ in laid])
    }
    motions = []
    for mirror, matrix, image in symmetries(grid, cells, torus):
        turned = {look: moved(matrix, look) for name in tiles for look in looks[name]}
        sorts = stock.images(turned.get)
        if sorts is not None and {(image[c], n, turned.get(s)) for c, n, s in givens} == givens:
            motions.append(
                (
                    mirror,
                    lambda laid, image=image, sorts=sorts, turned=turned: frozenset(
                        (image[c], sorts[n], turned[s]) for c, n, s in laid
                    ),
                )
            )

    def read(data):
        return frozenset(
            (tuple(t["at"]), stock.identity(t["tile"]), turns[t["tile"]][t["turn"]]) for t in data
        )

    return Truth(spec, found, read, motions)
