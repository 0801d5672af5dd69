from itertools import pairwise

from brute.geometry import board_keys, random_board, symmetries
from brute.truth import Truth

_MOVES = {"step": [{0, 1}], "king": [{0, 1}, {1}], "knight": [{1, 2}]}


def truth(rng):
    moves = rng.choice(["step", "step", "king", "knight"])
    size, cells = random_board(rng, "square", {"step": 9, "king": 6, "knight": 12}[moves])
    loop, visit = rng.random() < 0.3, rng.choice(["any", "any", "all"])
    ends = dict(zip(("start", "goal"), rng.sample(cells, min(2, len(cells))), strict=False))
    ends = {key: cell for key, cell in ends.items() if not loop and rng.random() < 0.65}
    marks = {cell: key[0].upper() for key, cell in ends.items() if rng.random() < 0.5}
    shortest = len(ends) == 2 and visit == "any" and rng.random() < 0.5
    spec = {"kind": "maze", **board_keys(rng, "square", size, cells, marks), "moves": moves}
    spec |= {"loop": loop, "visit": visit, "length": "shortest" if shortest else "any"}
    spec |= {key: cell for key, cell in ends.items() if cell not in marks}

    def is_move(a, b):
        return {abs(a[0] - b[0]), abs(a[1] - b[1])} in _MOVES[moves]

    def read(route):
        route = tuple(map(tuple, route))
        return frozenset(map(frozenset, pairwise(route + route[:1]))) if loop else route

    routes = [(cell,) for cell in cells if ends.get("start", cell) == cell]
    for route in routes:
        routes += [(*route, c) for c in cells if c not in route and is_move(route[-1], c)]
    routes = [
        route
        for route in routes
        if (len(route) > 2 and is_move(route[0], route[-1]) if loop else len(route) > 1)
        and ends.get("goal", route[-1]) == route[-1]
        and (visit == "any" or len(route) == len(cells))
    ]
    found = {read(route): route for route in routes if not shortest or len(route) == len(routes[0])}
    motions = [
        (mirror, lambda solution, image=image: read(map(image.get, found[solution])))
        for mirror, _, image in symmetries("square", cells)
        if all(image[cell] == cell for cell in ends.values())
    ]
    return Truth(spec, set(found), read, motions)
