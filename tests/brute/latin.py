from functools import cache
from itertools import permutations, product

from brute.geometry import drawn, random_cells, symmetries
from brute.truth import Truth


@cache
def _squares(side):
    squares = [()]
    for _ in range(side):
        squares = [
            (*square, row)
            for square in squares
            for row in permutations(range(1, side + 1))
            if all(a != b for other in square for a, b in zip(row, other, strict=True))
        ]
    return squares


def truth(rng):
    side = rng.choice([1, 2, 3, 3, 4, 4, 4])
    cells = list(product(range(side), repeat=2))
    model = rng.choice(_squares(side))
    givens = {cell: model[cell[0]][cell[1]] for cell in cells if rng.random() < 0.05}
    givens |= dict.fromkeys(random_cells(rng, cells, 0.7 if side == 4 else 0.3), 1)
    box = rng.choice([None, (1, side), *[(2, 2)] * 3 * (side == 4)])
    spec = {"kind": "latin", "board": side, "boxes": box or "none", "diagonals": rng.random() < 0.2}
    if givens and side > 1:
        spec["board"] = drawn("square", (side, side), cells, {c: str(d) for c, d in givens.items()})
    else:
        givens = {}
    labellings = [lambda r, c: r, lambda r, c: c]
    if box:
        labellings.append(lambda r, c: (r // box[0], c // box[1]))
    if rng.random() < 0.3:
        other, unused = rng.choice(_squares(side)), rng.randint(0, side)
        labellings.append(lambda r, c: other[r][c] if other[r][c] != unused else ".")
        spec["regions"] = drawn(
            "square", (side, side), cells, {c: str(labellings[-1](*c)) for c in cells}
        )
    groups = {
        frozenset(c for c in cells if label(*c) == label(*cell))
        for label in labellings
        for cell in cells
        if label(*cell) != "."
    }
    if spec["diagonals"]:
        groups |= {
            frozenset((n, n) for n in range(side)),
            frozenset((n, side - 1 - n) for n in range(side)),
        }

    def read(rows):
        return frozenset(((r, c), rows[r][c]) for r, c in cells)

    found = {
        read(rows)
        for rows in _squares(side)
        if all(rows[r][c] == digit for (r, c), digit in givens.items())
        and all(len({rows[r][c] for r, c in group}) == side for group in groups)
    }
    motions = [
        (mirror, lambda square, image=image: frozenset((image[c], d) for c, d in square))
        for mirror, _, image in symmetries("square", cells)
        if {image[cell]: digit for cell, digit in givens.items()} == givens
        and {frozenset(map(image.get, group)) for group in groups} == groups
    ]
    return Truth(spec, found, read, motions)
