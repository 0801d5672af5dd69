"""Small random logic puzzles.

The rules are drawn first, and whatever they read is then put on the board. A board is so small
that a brute force can try every way to fill it.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from math import log2
from random import Random

from puzzlec.compiler.errors import Source, SpecError
from puzzlec.compiler.kinds.common.chance import RawKeys, random_picture, random_size, some
from puzzlec.compiler.kinds.logic.judge import broken_rule
from puzzlec.compiler.kinds.logic.judge.scopes import Filled, beside, groups
from puzzlec.compiler.kinds.logic.keys import LogicKeys
from puzzlec.compiler.kinds.logic.puzzle import LogicPuzzle
from puzzlec.compiler.kinds.logic.random_rules import RandomRules
from puzzlec.compiler.kinds.logic.reading import read_puzzle
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.reading.document import parse
from puzzlec.compiler.reading.schema import read

_SAMPLES = 10
_BITS = 10  # of decisions
_PATTERNS = {"number": "N", "arrow": "N>", "mark": "w", "point": "oN"}
_CELLS: list[Sequence[int | str]] = [
    *[["white", "black"]] * 4,
    ["red", "green", "blue"],
    *[range(1, 4)] * 2,
    range(2),
    range(3),
    range(1, 5),
    range(-1, 2),
    ["\\", "/"],
    ["white", "◤", "◥", "◣", "◢"],
]


def random_keys(rng: Random) -> RawKeys:
    """Most draws forbid everything or nothing, and few of those are kept."""
    while True:
        keys = _drawn_keys(rng)
        document = parse(Source("", json.dumps({"kind": "logic"} | keys)), Limits())
        assert document is not None
        with suppress(SpecError):
            puzzle = read_puzzle(read(document, LogicKeys), Limits())
            verdicts = {broken_rule(_filled(rng, puzzle)) is None for _ in range(_SAMPLES)}
            if len(verdicts) == 2 or rng.random() < (0.03 if True in verdicts else 0.12):
                return keys


def _filled(rng: Random, puzzle: LogicPuzzle) -> Filled:
    """At random. Lines on the sides get no further than the last cell's top left corner."""
    values = {cell: rng.choice(domain) for cell, domain in puzzle.domains.items()}
    seams = [(a, b) for a in puzzle.cells for b in puzzle.cells if b in beside(a) and a < b]
    density = rng.random()
    lines = [(*ends, rng.randint(1, puzzle.width)) for ends in seams if rng.random() < density]
    joined = {ends for ends in seams if rng.random() < 0.4}
    parts = groups(puzzle.cells, lambda a: [b for b in beside(a) if {(a, b), (b, a)} & joined])
    part_of = {cell: number for number, part in enumerate(parts) for cell in part}
    return Filled(puzzle, {**values, **puzzle.givens}, lines if puzzle.lines else [], part_of)


def _drawn_keys(rng: Random) -> RawKeys:
    decided = rng.choice(["c"] * 7 + ["l"] * 3 + ["p"] * 3 + ["cl", "cl", "cp", "lp", "clp"])
    keys: RawKeys = {}
    values = rng.choice(_CELLS) if "c" in decided else []
    if values:
        keys["cells"] = f"{values[0]}..{values[-1]}" if isinstance(values, range) else values
    if "l" in decided:
        keys["lines"] = rng.choice(["centres", "centres", "sides"])
        keys |= some(rng, 0.2, width=[2, 2, 3, 4])
    if "p" in decided:
        keys["parts"] = True
    size, words = _board(rng, keys, values)
    sentences = RandomRules(rng, size, values, keys)
    keys = keys | sentences.rules()
    if rng.random() < 0.08:
        keys[rng.choice(["most", "fewest"])] = sentences.filter()
    cells = [cell for cell, word in words.items() if word != "#"]
    keys |= sentences.paths(cells) | _surroundings(rng, size, sentences.read, keys)
    if values == range(1, 4) and "regions" in keys and rng.random() < 0.3:
        keys |= {"cells": "1..region", "regions": random_picture(rng, size, "abcd")}
    elif values == range(1, 5) and len(cells) < 5:
        keys["cells"] = "1..board"
    if "point" in sentences.read:
        keys |= _points(rng, size, "facing" in sentences.read)
    clues = {name: pattern for name, pattern in _PATTERNS.items() if name in sentences.read}
    if clues:
        keys["clues"] = clues
        if values:
            keys |= some(rng, 0.3, **{"except": [*clues]})
        given, words = words, words | dict.fromkeys(cells, ".")
        for name in (name for name in clues if name != "point"):
            for cell in rng.sample(cells, min(len(cells), rng.choice([1, 1, 2, 3]))):
                word = _clue(rng, name)
                words[cell] = word if words[cell] == "." else f"{words[cell]},{word}"
                if keys.get("except") == name:
                    given[cell] = "."
        if {*given.values()} - {".", "#"}:
            keys["given"] = _drawn(size, given)
    elif cells[1:] and words[cells[0]] == "." and "paths" not in keys and rng.random() < 0.1:
        labels = {cell: "c{}{}".format(*cell) for cell in words}
        keys |= {"labels": _drawn(size, labels), "holes": [labels[cells[0]]]}
    keys |= some(rng, 0.05, look=[{"grid": "dashed"}], boards=["any", "square"])
    keys |= some(rng, 0.05, making=[{"size": 5}])
    return keys | {"board": _drawn(size, words)}


def _board(
    rng: Random, keys: RawKeys, values: Sequence[int | str]
) -> tuple[tuple[int, int], dict[tuple[int, int], str]]:
    """Its size, and its holes and givens."""
    while True:
        size = random_size(rng, [1, 2, 2, 3, 3, 3, 4])
        size = size[0], max(size[1], 2)  # a single column has no blanks to part its words
        holes = rng.choice([0, 0, 0.15])
        givens = rng.choice([0, 0, 0.4]) * bool(values and "/" not in values)
        words = {}
        for cell in product(range(size[0]), range(size[1])):
            word = str(rng.choice(values)) if rng.random() < givens else "."
            words[cell] = "#" if rng.random() < holes else word
        cells = {cell for cell, word in words.items() if word != "#"}
        seams = sum(((r + 1, c) in cells) + ((r, c + 1) in cells) for r, c in cells)
        lines = {"centres": seams, "sides": 4 * len(cells) - seams}.get(keys.get("lines", ""), 0)
        bits = [*words.values()].count(".") * log2(len(values) or 1)
        bits += lines * log2(keys.get("width", 1) + 1) + 0.9 * seams * ("parts" in keys)
        if cells and rng.uniform(1, 7) <= bits <= _BITS + 2 * (rng.random() < 0.15):
            return size, words


def _surroundings(rng: Random, size: tuple[int, int], read: set[str], keys: RawKeys) -> RawKeys:
    found: RawKeys = {}
    if read & {"region", "border"}:
        found["regions"] = random_picture(rng, size, rng.choice(["ab", "aabbc", "aabb."]))
    if "box" in read:
        box = (rng.choice([n for n in range(1, 5) if side % n == 0]) for side in size)
        found["boxes"] = "{}x{}".format(*box)
    sides = ["top", "bottom", "left", "right"]
    named = [side for side in sides if f"'{side}'" in str(keys)]
    if named or read & {"outside", "tagged"}:
        entries = [*[".", ".", "?", 0, 1, 1, 2, 2, 3], *["1 1", [1, "?"]] * ("runs" in str(keys))]
        names = keys["cells"] if isinstance(keys.get("cells"), list) else []
        if "colours" in read:
            one, other = names[1], names[-1]
            entries = [".", 0, f"1{one}", f"2{other}", f"1{one} 1{other}", f"?{other} 1{one}"]
        elif names and "'first': 'clue'" in str(keys):
            entries = [".", "?", *names]
        if "tagged" in read:
            found["outside"] = {"tagged": "tN"}
            entries = [".", "t1", "t2", *entries * ("outside" in read)]
        for side in named or rng.sample(sides, rng.randint(1, 2)):
            found[side] = rng.choices(entries, k=size[side in ("top", "bottom")])
    return found


def _points(rng: Random, size: tuple[int, int], only_corners: bool) -> RawKeys:
    key = "corners" if only_corners else rng.choice(["corners", "points", "points"])
    rows, columns = (side + 1 if key == "corners" else 2 * side - 1 for side in size)
    words = dict.fromkeys(product(range(rows), range(columns)), ".")
    for point in rng.sample([*words], rng.randint(1, 3)):
        words[point] = ",".join(_clue(rng, "point") for _ in range(rng.choice([1, 1, 1, 2])))
    return {key: _drawn((rows, columns), words)}


def _clue(rng: Random, name: str) -> str:
    pattern = _PATTERNS[name].replace("N", rng.choice("011222334?"))
    return pattern.replace(">", rng.choice("^v<>"))


def _drawn(size: tuple[int, int], words: dict[tuple[int, int], str]) -> str:
    rows = ([words[row, column] for column in range(size[1])] for row in range(size[0]))
    return " / ".join(map(" ".join, rows))
