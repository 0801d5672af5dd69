"""Arrangements in a row or round a table. An option puts one item in one place."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import product
from random import Random
from typing import Annotated, Any

import numpy as np

from puzzlec.compiler.builder import Builder
from puzzlec.compiler.errors import quoted
from puzzlec.compiler.geometry.grids import motion_name
from puzzlec.compiler.kind import Data, Kind, Lowering, SpecKeys
from puzzlec.compiler.kinds.common.chance import RawKeys, some
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.model import Symmetry
from puzzlec.compiler.model.arrays import Bools, Ints
from puzzlec.compiler.model.decoding import Decoder, Printer
from puzzlec.compiler.model.names import Pattern, texts
from puzzlec.compiler.reading.schema import about, fault, known_name, number

Places = dict[str, str | list[str]]
PHRASES = {"together": "beside", "apart": "apart from", "before": "before"}


class PermutationKeys(SpecKeys, kw_only=True):
    items: Annotated[str | list[str], about("A list, or a number n for 1..n")]
    at: Annotated[Places, about("For an item, the places it may take, from 1")] = {}
    not_at: Annotated[Places, about("For an item, the places it may not take")] = {}
    together: Annotated[list[list[str]], about("Pairs that are side by side")] = []
    apart: Annotated[list[list[str]], about("Pairs that are not side by side")] = []
    before: Annotated[list[list[str]], about("Pairs that come in this order")] = []
    circle: Annotated[bool, about("The two ends are neighbours")] = False


class Permutation(Kind[PermutationKeys]):
    Keys = PermutationKeys
    view = "puzzlec.views.permutation:PermutationView"
    starter = """\
kind: permutation
title: Five in a row
items: [ann, bob, cy, di, ed]   # or a number n for 1..n; repeated items are interchangeable
at: {ann: [1, 5]}               # places count from 1; not_at is the opposite
together: [[bob, cy]]
apart: [[ann, di]]
before: [[di, ed]]
# circle: true                  # the ends are neighbours
"""

    def __init__(self, keys: PermutationKeys, limits: Limits) -> None:
        super().__init__(keys, limits)
        self.copies = Counter(self._read_items())
        self.size = self.copies.total()
        self.at, self.not_at = self._read_places(keys.at), self._read_places(keys.not_at)
        self.pairs = [
            (rule, *self._read_pair(pair)) for rule in PHRASES for pair in getattr(keys, rule)
        ]
        self.expect_size(self.size * (3 * len(self.copies) + self.size * len(self.pairs)))

    def _read_items(self) -> list[str]:
        items = self.keys.items
        if isinstance(items, str):
            size = number(items, '"items", unless it is a list such as [a, b, c],')
            self.expect_size(3 * size * size)
            return [str(item) for item in range(1, size + 1)]
        for item in items:
            if not item.strip() or "\n" in item:
                raise fault(item, "an item needs a name on one line; quote it if it starts with #")
            if len(items) == 1 and " " in item:
                raise fault(item, f'{quoted(item)} is read as one item; separate items with ","')
        return [str(item) for item in items]

    def _read_item(self, item: str) -> str:
        if self.copies[known_name(item, self.copies, "{} is not an item")] > 1:
            raise fault(item, f"{quoted(item)} is repeated, so a rule cannot name it; rename one")
        return str(item)

    def _read_places(self, written: Places) -> dict[str, set[int]]:
        places = {}
        for item, where in written.items():
            listed = [where] if isinstance(where, str) else where
            for place in listed:
                if not 1 <= number(place, "a place") <= self.size:
                    raise fault(place, f"places count from 1 to {self.size}; choose one of them")
            places[self._read_item(item)] = set(map(int, listed))
        return places

    def _read_pair(self, pair: list[str]) -> tuple[str, str]:
        if len(pair) != 2 or pair[0] == pair[1]:
            raise fault(pair, "a pair has two different items; write [ann, bob]")
        return self._read_item(pair[0]), self._read_item(pair[1])

    def lower(self, *, merged: bool = False) -> Lowering:
        build, names, size = Builder(), list(self.copies), self.size
        place, item = np.indices((size, len(names))).reshape(2, -1)
        options = build.options(Pattern("{} in place {}", texts(names)[item], place + 1))
        places = build.items("place", Pattern("place {}", range(1, size + 1)))
        copies = list(self.copies.values())
        build.cover(options, places[place])
        build.cover(options, build.items("piece", Pattern("item {}", names), copies, copies)[item])
        grid = options.reshape(size, len(names))
        allowed = self._allowed()
        for index in np.flatnonzero(~allowed.all(axis=0)):
            given = build.items("given", [f"the given places of {names[index]}"])
            build.cover(grid[allowed[:, index], index], given)
        for rule, one, other in self.pairs:
            here, there = np.nonzero(self._breaks(rule))
            words = [f"{one} {PHRASES[rule]} {other}"] * size
            build.exclude(
                Pattern("{}, from place {}", words, range(1, size + 1)),
                (grid[:, names.index(one)], np.arange(size)),
                (grid[there, names.index(other)], here),
            )
        build.decide("left to right", places)
        build.decide("right to left", places[::-1])

        def describe(chosen: Ints) -> list[Data]:
            return [names[option % len(names)] for option in chosen.tolist()]

        def symmetries() -> Iterator[Symmetry]:
            for mirror, turn in self._motions():
                image = np.roll(np.arange(size)[:: -1 if mirror else 1], -turn)
                if np.array_equal(allowed[image], allowed):
                    yield Symmetry(motion_name(mirror, turn), mirror, grid[image].ravel())

        return Lowering(build.build(), Decoder(len(options), describe), symmetries)

    def _motions(self) -> Iterable[tuple[bool, int]]:
        """Whether to reverse the places, and how far to turn them."""
        if self.keys.before or not self.size:
            return [(False, 0)]
        return product((False, True), range(self.size if self.keys.circle else 1))

    def _allowed(self) -> Bools:
        """By place and item."""
        allowed = np.ones((self.size, len(self.copies)), bool)
        places = np.arange(1, self.size + 1)
        for index, name in enumerate(self.copies):
            if name in self.at:
                allowed[:, index] &= np.isin(places, list(self.at[name]))
            if name in self.not_at:
                allowed[:, index] &= ~np.isin(places, list(self.not_at[name]))
        return allowed

    def _breaks(self, rule: str) -> Bools:
        """By the place of a pair's first item and that of its second."""
        one, other = np.indices((self.size, self.size))
        gap = abs(one - other)
        beside = (gap == 1) | (self.keys.circle & (gap == self.size - 1))
        broken: Bools = {"together": ~beside, "apart": beside, "before": one > other}[rule]
        return broken

    def judge(self, solution: Data) -> str | None:
        if Counter(solution) != self.copies:
            return "these are not the items"
        place = {item: index for index, item in enumerate(solution, 1)}
        for item, index in place.items():
            if index not in self.at.get(item, [index]) or index in self.not_at.get(item, []):
                return f"{item} may not be in place {index}"
        ring = solution + solution[:1] if self.keys.circle else solution
        for rule, one, other in self.pairs:
            touch = any({ring[i], ring[i + 1]} == {one, other} for i in range(len(ring) - 1))
            kept = {"together": touch, "apart": not touch, "before": place[one] < place[other]}
            if not kept[rule]:
                return f"{one} is not {PHRASES[rule]} {other}"
        return None

    def show(self, solution: Data) -> str:
        return _separator(solution).join(solution)

    def printer(self, decoder: Decoder) -> Printer:
        return decoder.joiner(str, _separator(self.copies))

    def conventions(self) -> list[str]:
        rules = ["the ends are neighbours" if self.keys.circle else "in a row"]
        if self.size > len(self.copies):
            rules.append("repeated items are interchangeable")
        return rules

    def givens_in(self, solution: Data) -> list[Data]:
        """[item, place]. A rule cannot name an item that is repeated."""
        return [[item, place] for place, item in enumerate(solution, 1) if self.copies[item] == 1]

    def keys_giving(self, givens: list[Data]) -> dict[str, Any]:
        return {"at": {item: sorted(places) for item, places in self.at.items()} | dict(givens)}

    @classmethod
    def random_keys(cls, rng: Random) -> RawKeys:
        size = rng.randint(2, 6)
        names = [str(n) for n in range(1, size + 1)]
        items: Any = size
        if rng.random() < 0.4:
            names = list("abcd")[: rng.randint(2, 4)]
            items = names + ["z"] * max(0, size - len(names))
            size = len(items)

        def pairs() -> list[list[list[str]]]:
            return [[rng.sample(names, 2) for _ in range(rng.randint(1, 2))]]

        def places() -> list[RawKeys]:
            return [{rng.choice(names): rng.sample(range(1, size + 1), rng.randint(1, 2))}]

        rules = some(rng, 0.3, together=pairs(), apart=pairs(), before=pairs(), circle=[True])
        return {"items": items} | some(rng, 0.3, at=places(), not_at=places()) | rules


def _separator(items: Iterable[str]) -> str:
    return ", " if any(" " in item for item in items) else " "
