from collections import Counter
from itertools import product

from brute.geometry import board_keys, drawn, random_board, random_cells, symmetries
from brute.truth import Truth, sometimes

LETTERS = {"queen": "Q", "rook": "R", "bishop": "B", "knight": "N", "king": "K", "amazon": "A"}


def attacked(piece, start, cells, torus):
    found = set()
    for down, right in product(range(-2, 3), repeat=2):
        way = {1: "straight", 2: "diagonal", 5: "leap"}.get(down**2 + right**2)
        slides = piece in {"straight": "queen rook amazon", "diagonal": "queen bishop amazon"}.get(
            way, ""
        )
        hops = piece in {"straight": "king", "diagonal": "king", "leap": "knight amazon"}.get(
            way, ""
        )
        for distance in range(1, 20 if slides else 1 + hops):
            cell = (start[0] + down * distance, start[1] + right * distance)
            cell = (cell[0] % torus[0], cell[1] % torus[1]) if torus else cell
            if cell not in cells:
                break
            found.add(cell)
    return found - {start}


def partition(cells, label):
    return {
        frozenset(c for c in cells if label(c) == name) for name in map(label, cells) if name != "."
    }


def truth(rng):
    names = rng.sample(list(LETTERS), rng.choice([1, 1, 2]))
    peaceful = rng.random() < 0.75
    size, cells = random_board(rng, "square", 16 if peaceful else 9 if len(names) == 1 else 6)
    marks = dict.fromkeys(random_cells(rng, cells, 0.25), "x")
    marks |= dict.fromkeys(random_cells(rng, cells, 0.2), LETTERS[names[0]])
    army = {name: rng.randint(0, 3) if rng.random() < 0.2 else rng.randint(1, 2) for name in names}
    army |= sometimes(rng, 0.35, **{names[-1]: rng.choice(["most", "fewest"])})
    spec = {"kind": "queens", **board_keys(rng, "square", size, cells, marks), "pieces": army}
    spec |= {"peaceful": peaceful, "wrap": rng.random() < 0.25, "dominate": rng.random() < 0.25}
    for key in ("per_row", "per_column"):
        spec |= sometimes(rng, 0.2, **{key: rng.choice([0, 1, 1, 1, 2])})
    quotas = [
        (spec[key], partition(cells, lambda cell, axis=axis: cell[axis]))
        for axis, key in enumerate(("per_row", "per_column"))
        if key in spec
    ]
    regions = set()
    if rng.random() < 0.25:
        label = {
            c: rng.choice("AB.") if rng.random() < 0.15 else "AB"[2 * c[1] >= size[1]]
            for c in cells
        }
        spec |= {"regions": drawn("square", size, cells, label)} | sometimes(rng, 0.3, per_region=2)
        regions = partition(cells, label.get)
        quotas.append((spec.get("per_region", spec.get("per_row", 1)), regions))
    if len(names) == 1 and (quotas or names[0] in "queen rook amazon") and rng.random() < 0.6:
        spec["pieces"] = names[0]
        side = min(max(axis) - min(axis) + 1 for axis in zip(*cells, strict=True))
        army = {names[0]: quotas[0][0] * len(quotas[0][1]) if quotas else side}
    torus = size if spec["wrap"] else None
    motions = [
        (mirror, lambda solution, image=image: frozenset((image[c], p) for c, p in solution))
        for mirror, matrix, image in symmetries("square", cells, torus)
        if {image[cell]: mark for cell, mark in marks.items()} == marks
        and {frozenset(map(image.get, region)) for region in regions} == regions
        and (abs(matrix[0][0]) > 0.5 or spec.get("per_row") == spec.get("per_column"))
    ]
    found = _solutions(spec, cells, marks, army, quotas, torus)
    return Truth(
        spec, found, lambda data: frozenset((tuple(p["at"]), p["piece"]) for p in data), motions
    )


def _solutions(spec, cells, marks, army, quotas, torus):
    reach = {(cell, piece): attacked(piece, cell, cells, torus) for cell in cells for piece in army}
    layouts = [()]
    for cell in cells:
        mark = marks.get(cell, ".")
        layouts = layouts * (mark in ".x") + [
            (*layout, (cell, piece))
            for layout in layouts
            for piece in army
            if mark in (".", LETTERS[piece])
            and not (
                spec["peaceful"]
                and any(cell in reach[o] or o[0] in reach[cell, piece] for o in layout)
            )
        ]

    def is_solution(layout):
        held, counts = {cell for cell, _ in layout}, Counter(piece for _, piece in layout)
        return (
            all(n in ("most", "fewest", counts[piece]) for piece, n in army.items())
            and all(len(group & held) == each for each, groups in quotas for group in groups)
            and (not spec["dominate"] or held.union(*map(reach.get, layout)) == set(cells))
        )

    found = list(filter(is_solution, layouts))
    for word, best in (("most", max), ("fewest", min)):
        if word in army.values():
            extreme = best(map(len, found), default=0)
            found = [layout for layout in found if len(layout) == extreme]
    return set(map(frozenset, found))
