"""What the kinds' random specs are drawn with. Between them, a kind's specs use every key.

A draw may be a spec that the language refuses; the fuzzer then draws again. The odds are set so
that most specs have some solutions, since backends easily agree on none.
"""

from collections.abc import Sequence
from random import Random
from typing import Any

RawKeys = dict[str, Any]
SWITCH = (True, False)
COPIES = (1, 2, "0..1", "0..2", "1..3", "any", "any")
OTHER_BOARDS: dict[str, list[str | int]] = {
    "solid": ["2x2x2", "1x2x3", "2x1x2", "../..//.?/.#"],
    "hex": ["1x3", "2x2", "2x3", 2, ". ./ .", " . ./. # ./ . ."],
    "triangle": ["1x1", "1x2", "2x1", "2x2", 1, "#^#/^v^", "^v^/v^v"],
}


def some(rng: Random, chance: float, **choices: Sequence[Any]) -> RawKeys:
    """Each key with this chance, and then one of its values."""
    return {key: rng.choice(values) for key, values in choices.items() if rng.random() < chance}


def random_picture(rng: Random, size: tuple[int, int], marks: str) -> str:
    return "/".join("".join(rng.choices(marks, k=size[1])) for _ in range(size[0]))


def random_size(rng: Random, sides: Sequence[int]) -> tuple[int, int]:
    rows = rng.choice(sides)
    return rows, rng.choice([rows, rng.choice(sides)])


def random_cell(rng: Random, size: tuple[int, int]) -> list[int]:
    return [rng.randrange(size[0]), rng.randrange(size[1])]


def random_board(rng: Random, size: tuple[int, int], marks: str) -> RawKeys:
    """A square-grid board, by its size or as a picture with these marks."""
    rows, columns = size
    if rng.random() < 0.35:
        return {"board": random_picture(rng, size, "." * 4 * len(marks) + marks)}
    spec: RawKeys = {"board": f"{rows}x{columns}"}
    if rng.random() < 0.08:
        words = (" ".join(f"c{row}{column}" for column in range(columns)) for row in range(rows))
        hole = "c{}{}".format(*random_cell(rng, size))
        return spec | {"labels": "/".join(words), "holes": [hole]}
    return spec | some(rng, 0.15, holes=[[random_cell(rng, size)]])
