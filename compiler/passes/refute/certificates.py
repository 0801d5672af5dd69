"""Checks a claim that a model has no solution, in exact integer arithmetic.

Give each item a weight, and each option the weight of what it covers. The weight of a solution can
be added up by its options or by its items. If the two can never agree, there is no solution.

Dark cells weigh 1 and light ones -1, so each domino weighs 0. But a chessboard without two opposite
corners weighs 2.

Whatever finds the weights need not be trusted. Only this module can wrongly say "no solution".
"""

from collections import Counter
from collections.abc import Iterable
from math import gcd
from typing import NamedTuple

import numpy as np

from puzzlec.compiler.model import Model
from puzzlec.compiler.model.arrays import Ints, distinct
from puzzlec.compiler.passes.stocks import are_stocks

_MOST_WORK = 2_000_000_000  # bits that are shifted
_SHIFT = 4000  # bits; what any shift costs, however short


class Part(NamedTuple):
    """A part of a sum: `lo` to `hi` numbers, each of which is one of the values."""

    values: tuple[int, ...]  # ascending
    lo: int
    hi: int

    @property
    def least(self) -> int:
        return min(self.lo * self.values[0], self.hi * self.values[0])

    @property
    def most(self) -> int:
        return max(self.lo * self.values[-1], self.hi * self.values[-1])


class Certificate(NamedTuple):
    weights: Ints  # of each item
    #: Their bounds limit how many options of each sort there are; see `stocks.py`.
    stocks: Ints
    modulus: int = 0  # if not 0, only the remainders of the two sums are compared

    def refutes(self, model: Model) -> bool:
        heaviest = int(abs(self.weights).max(initial=0)) * int(model.supply.sum())
        if heaviest >> 62 or not are_stocks(model, self.stocks):
            return False
        negated = self._replace(weights=-self.weights)
        return not may_cancel([*self.by_options(model), *negated.by_items(model)], self.modulus)

    def by_items(self, model: Model) -> list[Part]:
        """A part for each weight but 0."""
        weights, lo, hi = self._reduced(self.weights), Counter[int](), Counter[int]()
        columns = weights, model.lo, _most_cover(model)
        for weight, least, most in zip(*(c[weights != 0].tolist() for c in columns), strict=True):
            lo[weight] += least
            hi[weight] += most
        return [Part((weight,), lo[weight], hi[weight]) for weight in sorted(lo)]

    def by_options(self, model: Model) -> list[Part]:
        """A part for each stock, and then one for each weight that other options have."""
        weights, most = self._reduced(option_weights(model, self.weights)), _most_cover(model)
        is_loose, parts = np.ones(model.n_options, bool), []
        for stock in self.stocks.tolist():
            options = model.coverers.columns(stock)
            is_loose[options] = False
            values = tuple(distinct(weights[options]).tolist())
            parts.append(Part(values, int(model.lo[stock]), int(most[stock])))
        loose = Counter(weights[is_loose].tolist())
        return parts + [Part((weight,), 0, loose[weight]) for weight in sorted(loose)]

    def _reduced(self, weights: Ints) -> Ints:
        return weights % self.modulus if self.modulus else weights


def option_weights(model: Model, weights: Ints) -> Ints:
    covers = model.covers
    running = np.zeros(len(covers.column) + 1, np.int64)
    np.cumsum(weights.astype(np.int64)[covers.column] * covers.value, out=running[1:])
    return np.diff(running[covers.start])


def _most_cover(model: Model) -> Ints:
    """Never less than the lower bound: that fault is for `tighten` to find."""
    most: Ints = np.maximum(model.lo, model.capacity)
    return most


def may_cancel(parts: list[Part], modulus: int = 0) -> bool:
    """False only if the parts cannot add up to 0, or to a multiple of the modulus."""
    parts = [part for part in parts if part.hi]
    steps = [value - part.values[0] for part in parts for value in part.values]
    steps += [part.values[0] for part in parts if part.lo < part.hi]
    first_sum = sum(part.lo * part.values[0] for part in parts)
    step = gcd(modulus, *steps)
    if first_sum % step if step else first_sum:
        return False
    if not modulus:
        least, most = sum(part.least for part in parts), sum(part.most for part in parts)
        if not least <= 0 <= most:
            return False
        parts = [_trimmed(part, -least) for part in parts]
        # No sum but 0 is a multiple of this.
        modulus = 1 + max(-least, sum(part.most for part in parts))
    shifts = sum(len(part.values) * part.hi if part.values[1:] else 40 for part in parts)
    return shifts * (modulus + _SHIFT) > _MOST_WORK or bool(_remainders(parts, modulus) & 1)


def _trimmed(part: Part, room: int) -> Part:
    """Without the numbers that would raise the least sum by more than `room`."""
    lightest = part.values[0]
    return part._replace(hi=min(part.hi, part.lo + room // lightest)) if lightest > 0 else part


def _remainders(parts: list[Part], modulus: int) -> int:
    """A bit for each remainder that the sum can have. Adding a value rotates the bits."""

    def plus(sums: int, values: Iterable[int]) -> int:
        shifted = 0
        for value in values:
            shifted |= sums << value % modulus
        return shifted & every | shifted >> modulus

    sums, every = 1, (1 << modulus) - 1
    for values, lo, hi in parts:
        if len(values) > 1:
            for used in range(hi):
                sums = plus(sums, values if used < lo else (0, *values))
            continue
        sums, spare = plus(sums, [lo * values[0]]), hi - lo
        while spare:  # 0 to 5 more are 0 or 3, and 0 or 1, and 0 or 1
            sums = plus(sums, [0, (spare + 1) // 2 * values[0]])
            spare //= 2
    return sums
