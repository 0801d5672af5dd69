"""What a puzzle asks for, in parts that can be waived one by one.

A demand is that a given holds, a piece is used or a cell is covered. Waiving it leaves the rules
as they are: the cell may stay empty, but it still takes no second piece. So waiving never loses
a solution, which is what makes "minimal" well defined.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np
from msgspec import structs

from puzzlec.compiler.kinds.maze import Maze
from puzzlec.compiler.kinds.packing import OPTIONAL, Packing
from puzzlec.compiler.model import Model
from puzzlec.teaching.dialects import MazeWords, PermutationWords
from puzzlec.teaching.words import Words

T = TypeVar("T")


class Demand(NamedTuple):
    name: str
    duty: str  # "must be covered"
    is_given: bool = False
    item: int | None = None  # it is this item's lower bound,
    shared: range = range(0)  # or agreement on these shared items,
    banned: int | None = None  # or that this option is not chosen


class Demands:
    """The demands of a puzzle, givens first and then the hardest to meet; and models with fewer."""

    def __init__(self, words: Words[Any]) -> None:
        kind, self.model = words.kind, words.model
        if isinstance(kind, Maze):
            self.all = self._visits(kind) if kind.keys.visit == "all" else []
            return
        if isinstance(kind, Packing):
            self._free_the_optional_cells(kind)
        self.all = []
        for family in self.model.families:
            if items := [item for item in family.items if self.model.lo[item]]:
                duty, is_given = words.duty(family), family.name == "given"
                self.all += [Demand(words.demand(item), duty, is_given, item) for item in items]
        if isinstance(words, PermutationWords):
            size = kind.size
            rules = [range(start, start + size) for start in range(0, self.model.n_shared, size)]
            self.all += [Demand(words.rule(r.start), "must be kept", True, shared=r) for r in rules]
        self.all.sort(key=lambda d: -1 if d.is_given else int(self.model.supply[d.item]))

    @property
    def givens(self) -> list[Demand]:
        return [demand for demand in self.all if demand.is_given]

    def without(self, waived: Collection[Demand]) -> Model:
        model, kept = self.model, set(self.all).difference(waived)
        lo, free = model.lo.copy(), np.zeros(model.n_shared, bool)
        lo[[demand.item for demand in waived if demand.item is not None]] = 0
        free[[shared for demand in waived for shared in demand.shared]] = True
        live = np.ones(model.n_options, bool)
        live[[demand.banned for demand in kept if demand.banned is not None]] = False
        colours = model.colours.keep(~free[model.colours.column])
        return replace(model, lo=lo, colours=colours).keeping(live)

    def only(self, kept: Collection[Demand]) -> Model:
        """A model that has a solution just if these demands can be met together."""
        model = replace(self.without(set(self.all).difference(kept)), extreme=None)
        if model.edges is not None:
            return model
        useful = np.zeros(model.n_options, bool)
        useful[model.covers.row[model.lo[model.covers.column] > 0]] = True
        return model.keeping(useful)

    def _visits(self, kind: Maze) -> list[Demand]:
        """A tour is a route that may not leave any cell out."""
        free = Maze(structs.replace(kind.keys, visit="any"), kind.limits)
        words = MazeWords(free, free.lower())
        self.model = words.model
        return [
            Demand(words.item(words.covers(option)[0][0]), "must be visited", banned=option)
            for option in range(self.model.n_options)
            if words.leaves_out(option)
        ]

    def _free_the_optional_cells(self, kind: Packing) -> None:
        """A given makes an optional cell a required one. That must go when the given does."""
        cells = np.array(self.model.family("cell"))
        lo = self.model.lo.copy()
        lo[cells[(kind.board.marks == OPTIONAL) | kind.keys.gaps]] = 0
        self.model = replace(self.model, lo=lo)


def shrink(members: list[T], among: Sequence[T], suffices: Callable[[list[T]], bool]) -> None:
    """Remove from `members` all of `among` that they suffice without, the last ones first.

    Halves are tried before their parts, so few tests find a small set in a large one. `members`
    suffices at every moment, which makes it worth reporting if a test runs out of time.
    """
    blocks = [list(among)] if among else []
    while blocks:
        block = blocks.pop()
        gone = set(block)
        if suffices(rest := [member for member in members if member not in gone]):
            members[:] = rest
        elif len(block) > 1:
            blocks += [block[: len(block) // 2], block[len(block) // 2 :]]
