"""Puzzles that are written as their rules. A genre is this kind with some keys filled in."""

from collections.abc import Iterator
from random import Random
from typing import Any

import yaml

from puzzlec.compiler import genres
from puzzlec.compiler.errors import quoted
from puzzlec.compiler.geometry.board import FREE
from puzzlec.compiler.kind import Data, Kind, Lowering
from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic import text
from puzzlec.compiler.kinds.logic.judge import judge
from puzzlec.compiler.kinds.logic.keys import LogicKeys, LookKeys
from puzzlec.compiler.kinds.logic.puzzle import LogicPuzzle
from puzzlec.compiler.kinds.logic.reading import read_puzzle, with_genre
from puzzlec.compiler.kinds.logic.wording import cells_that
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.reading.schema import folded


class Logic(Kind[LogicKeys]):
    Keys = LogicKeys
    view = "puzzlec.views.logic:LogicView"
    starter = """\
kind: logic
title: Islands of a given size
cells: [land, sea]    # each cell holds one of these; or a range, as in 1..9
clues: {number: N}    # N stands for a number on the board
rules:
  - {each: number, all: land, say: Numbers stand on land}
  - {each: {group: land}, count: number, is: 1, say: Every island has one number}
  - {each: number, in: group, size: clue, say: A number is its island's area}
  - {connected: sea, say: The sea is in one piece}
board: |
  2 . . 1
  . . . .
  . 3 . .
# most: sea           # keep only the solutions with the most sea
"""

    def __init__(self, keys: LogicKeys, limits: Limits, edition: str = "") -> None:
        """An `edition` is YAML that takes the place of the genre's keys."""
        super().__init__(keys, limits)
        name = folded(keys.kind)
        self.genre = name if name in genres.names() else None
        merged = with_genre(keys, name, edition or genres.keys_of(name)) if self.genre else keys
        self.puzzle = puzzle = read_puzzle(merged, limits)
        #: The genre's and the spec's together.
        self.all_keys, self.look = merged, merged.look or LookKeys()
        if keys.look:
            keys.look.refuse_unknown([*map(str, puzzle.values)], [*merged.clues], [*merged.paths])
        self._marks = text.marks_of(puzzle.values, self.look)

    def under(self, keys: dict[str, Any]) -> "Logic":
        return Logic(self.keys, self.limits, yaml.safe_dump(keys))

    def lower(self, *, merged: bool = False) -> Lowering:
        from puzzlec.compiler.kinds.logic.lowering import lowered

        return lowered(self.puzzle, self.limits, symmetric=merged)

    def judge(self, solution: Data) -> str | None:
        return judge(self.puzzle, solution)

    def show(self, solution: Data) -> str:
        return text.show(self.puzzle, self._marks, solution)

    def conventions(self) -> list[str]:
        return [*_conventions(self.puzzle)]

    def notes(self) -> list[str]:
        return [*dict.fromkeys(_notes(self.puzzle))]

    def givens_in(self, solution: Data) -> list[Data]:
        open_cells = (cell for cell in self.puzzle.domains if cell not in self.puzzle.givens)
        return [[row, column, solution["cells"][row][column]] for row, column in open_cells]

    def keys_giving(self, givens: list[Data]) -> dict[str, Any]:
        values = {**self.puzzle.givens, **{(row, column): value for row, column, value in givens}}
        rows, columns = map(range, self.puzzle.size)
        lines = (" ".join(str(values.get((r, c), FREE)) for c in columns) for r in rows)
        return {"given": "\n".join(lines) + "\n"}

    @classmethod
    def random_keys(cls, rng: Random) -> dict[str, Any]:
        from puzzlec.compiler.kinds.logic.random_specs import random_keys

        return random_keys(rng)


def _conventions(puzzle: LogicPuzzle) -> Iterator[str]:
    if puzzle.box:
        yield "a box is {}x{}".format(*puzzle.box)
    if puzzle.values:
        yield "swapped values count separately"
    if puzzle.lines:
        yield "lines have no direction"
    if puzzle.parts:
        yield "parts have no names"
    for goal, passing in (("most", puzzle.most), ("fewest", puzzle.fewest)):
        if passing is not None:
            yield f"only solutions with the {goal} {cells_that(passing)} count"


def _notes(puzzle: LogicPuzzle) -> Iterator[str]:
    if not puzzle.rules:
        yield 'there are no "rules", so every way to fill the board is a solution'
    shorter, longer = sorted(puzzle.size)
    for rule in puzzle.rules:
        for scope in rule.sentence.scopes if isinstance(rule.sentence, s.Each) else ():
            match scope:
                case s.Window(r, c) if min(r, c) > shorter or max(r, c) > longer:
                    idle = f"the rule {quoted(rule.say)} does nothing"
                    yield f"no {r}x{c} window fits on the board, so {idle}"
