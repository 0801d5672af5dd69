"""Small random queens specs, for `check --fuzz`."""

from random import Random

from puzzlec.compiler.kinds.common.chance import (
    SWITCH,
    RawKeys,
    random_board,
    random_picture,
    random_size,
    some,
)
from puzzlec.compiler.kinds.logic.random_rules import with_random_rules
from puzzlec.compiler.kinds.queens.pieces import LETTERS, NAMED

_WRAPS = [True, "left-right", "top-bottom"]
_NUMBERS = [0, 1, 1, 1, 2, 2, 2, 3, "0..2", "1..2", "2..3"]
_BOARDS: dict[str, list[str | int]] = {
    "hex": [2, 2, 3, "2x3", "3x3", " . ./. # ./ . x"],
    "cubic": ["2x2x2", "2x2x3", "2x3x3", "1x2x3", "../.x//#./.."],
}
_STEPS = {
    "square": [[0, 1], [-1, 0], [1, 1], [-1, 1], [-1, -1], [1, 2], [0, 2], [2, -2], [1, 3]],
    "hex": [[0, 2], [1, 1], [-1, 1], [2, 0], [1, 3], [1, 5]],
    "cubic": [[0, 0, 1], [-1, 0, 0], [0, 1, 1], [1, 1, -1], [0, 1, 2]],
}


def random_keys(rng: Random) -> RawKeys:
    keys = _own_keys(rng)
    pieces = keys.get("pieces", "queen")
    names = [pieces] if isinstance(pieces, str) else pieces
    return with_random_rules(rng, keys, ["empty", *names])


def _own_keys(rng: Random) -> RawKeys:
    if rng.random() < 0.2:  # the classic puzzle, which has kernels of its own
        side = rng.randint(4, 8)
        return random_board(rng, (side, side), "xxxxxxQ") | some(rng, 0.15, wrap=_WRAPS)
    grid = rng.choice(["square"] * 6 + ["hex", "cubic"])
    size = random_size(rng, [1, 2, 3, 3, 4, 4, 5])
    keys = some(rng, 0.2, peaceful=[False], dominate=[True, True, "total"])
    if size[0] * size[1] <= 12:
        keys |= some(rng, 0.35, armies=[2, 2, 2, 2, 3])
    if keys.get("dominate") == "total" and "armies" not in keys:
        keys["peaceful"] = False
    names = rng.sample(list(NAMED[grid]), 1 if "armies" in keys else rng.choice([1, 1, 2]))
    army: RawKeys = {name: rng.choice(_NUMBERS) for name in names}
    if "armies" in keys:
        army[names[0]] = rng.choice([1, 1, "0..1", "most"] if grid == "square" else [1])
    elif grid == "square" and size[0] * size[1] <= 16 and rng.random() < 0.3:
        army[names[0]] = rng.choice(["most", "most", "fewest", "any" if min(size) < 3 else "most"])
    if rng.random() < 0.3:
        army["fairy"] = _own_piece(rng, grid) | {"number": army.pop(names[-1])}
    keys["pieces"] = army
    if grid == "hex":
        return keys | {"grid": grid, "board": rng.choice(_BOARDS[grid])} | _quotas(rng, "per_row")
    keys |= some(rng, 0.2, wrap=_WRAPS)
    if grid == "cubic":
        return keys | {"board": rng.choice(_BOARDS[grid])}
    quotas = _quotas(rng, "per_row", "per_column")
    if rng.random() < 0.15:
        quotas |= {"regions": random_picture(rng, size, "aabbc.")} | _quotas(rng, "per_region")
    if quotas and "armies" not in keys and rng.random() < 0.7:
        keys["pieces"] = names[0]
    given = LETTERS[names[0]] if names[0] in keys["pieces"] else ""
    if keys.get("armies", 1) > 1:
        given += given.lower()
    return random_board(rng, size, "xx##" + given) | keys | quotas


def _quotas(rng: Random, *keys: str) -> RawKeys:
    return some(rng, 0.15, **dict.fromkeys(keys, (0, 1, 1, 1, 2, "0..1", "1..2")))


def _own_piece(rng: Random, grid: str) -> RawKeys:
    ways = rng.choice([["rides"], ["leaps"], ["rides", "leaps"]])
    steps = {way: rng.sample(_STEPS[grid], rng.choice([1, 1, 2])) for way in ways}
    return steps | some(rng, 0.5, rotate=SWITCH, mark="Pz")
