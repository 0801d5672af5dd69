"""What the linear relaxation shows without search: a limit on a gain, and how to come near it.

Put a price on each item. If each queen's items cost 1 or more, and the capacity of all items costs
8, as it does with a price of 1 on each row, then at most 8 queens fit. Negative prices argue about
what must be covered, in the same way.

A solution falls short of the limit by what it wastes: the price of capacity that it leaves unused,
and the loss on options that cost more than they gain. So 8 queens must use every row, and could use
no option that costs 2. That is complementary slackness.

Any prices give a true limit, so the iteration that looks for good ones (Chambolle and Pock's
primal-dual method) need not be trusted, nor run to its end. Its prices are rounded, and all that is
concluded from them is worked out in whole numbers.
"""

from collections.abc import Callable
from math import inf

import numpy as np
from numpy.typing import NDArray

from puzzlec.compiler.model import UNBOUNDED, Model
from puzzlec.compiler.model.arrays import Ints, distinct, halves, paired, ranges

Floats = NDArray[np.floating]
_STEPS_A_ROUND, _MOST_ROUNDS = 50, 20
_WORK = 20_000_000  # entries times steps
_MOST_PAIRED = 12  # options that colour one shared item; more would make too many pairs
_UNIT = 1 << 20  # a price is a whole number of such parts of a gain
_EXACT = 1 << 52  # whole numbers below this are exact as floats
_NEAR = 0.02  # of a gain; prices that are so near the best will do
_FEWEST_PRICED = 40  # options; a smaller model is searched sooner than priced


def priced(model: Model, item: int, check: Callable[[], None]) -> Model:
    """Narrowed, if the bounds of its total, `item`, are all that the others allow.

    So it is for 72 knights on a board of 12, whether the spec says `72` or `most`.
    """
    if model.n_options < _FEWEST_PRICED or model.is_hopeless:
        return model
    loose, worth = model.bounded(item, 0, UNBOUNDED), model.worths(item)
    goals = {1: int(model.lo[item]), -1: -int(model.capacity[item])}
    for sign, goal in goals.items():
        if model.settled and model.settled.most != (sign > 0):
            continue
        narrow = best_prices(loose, sign * worth, check, goal).narrowed(model, goal)
        if narrow is not model:
            return narrow
    return model


def best_prices(
    model: Model, gains: Ints, check: Callable[[], None], goal: float = inf
) -> "Prices":
    """The lowest limit that some work finds. It gives up if that seems well above `goal`."""
    program = _Relaxation(model, gains)
    best = Prices(program)
    for _ in range(min(_MOST_ROUNDS, _WORK // (_STEPS_A_ROUND * (1 + len(program.option))))):
        if program.gain() > min(goal + 1, best.total / _UNIT - _NEAR):
            break
        program.iterate(_STEPS_A_ROUND)
        check()
        best = min(best, Prices(program), key=lambda prices: prices.total)
    return best


class Prices:
    """The prices that a relaxation has now, as whole numbers of `_UNIT`."""

    def __init__(self, program: "_Relaxation") -> None:
        self.program = program
        prices = np.rint(program.prices * _UNIT)
        if not abs(prices) @ program.supply < _EXACT:
            prices[:] = 0
        self.of_rows: Ints = prices.astype(np.int64)
        self.profits: Ints = _UNIT * program.gains - program.costs(prices).astype(np.int64)
        capacity = np.where(prices > 0, program.hi, program.lo)
        self.total = sum((self.of_rows * capacity).tolist())
        self.total += sum(self.profits[self.profits > 0].tolist())
        #: No solution gains more.
        self.limit = self.total // _UNIT

    def narrowed(self, model: Model, goal: int) -> Model:
        """With what follows from a gain of `goal` or more, which the model itself must demand.

        It differs from the one that was priced in its bounds alone, and keeps its solutions.
        """
        slack, program = self.total - goal * _UNIT, self.program
        if slack < 0:
            return model.contradicted()
        # A row that may waste a little is left alone: a counter would cost more than it saves.
        items, pairs = slice(model.n_items), slice(model.n_items, None)
        is_full, is_bare = self.of_rows > slack, self.of_rows < -slack
        lo = np.where(is_full[items], np.maximum(model.lo, program.hi[items]), model.lo)
        hi = np.where(is_bare[items], np.minimum(model.hi, program.lo[items]), model.hi)
        if (lo > model.lo).any() or (hi < model.capacity).any():
            model = model.with_bounds(lo, hi)
        if len(full := program.pairs[is_full[pairs]]):
            names = [f"{model.name(one)} or {model.name(other)}" for one, other in full.tolist()]
            model = model.demanding(names, full, np.arange(len(full))[:, None], 1, implied=True)
        return model.pruned(self.profits < -slack)


class _Relaxation:
    """Options may be chosen in part. Its rows are the items, and the pairs whose colours clash."""

    def __init__(self, model: Model, gains: Ints) -> None:
        pairs, covers = _clashing_pairs(model), model.covers
        pair_rows = model.n_items + np.arange(len(pairs))
        self.option = np.concatenate([covers.row, pairs.ravel()])
        self.row = np.concatenate([covers.column, np.repeat(pair_rows, 2)])
        self.weight = np.concatenate([covers.value, np.ones(pairs.size)])
        self.lo = np.append(model.lo, np.zeros(len(pairs), np.int64))
        self.hi = np.append(model.capacity, np.ones(len(pairs), np.int64))
        self.pairs, self.supply = pairs, np.append(model.supply, np.full(len(pairs), 2))
        self.gains, self._largest_gain = gains.astype(np.int64), abs(gains).max(initial=0)
        self.parts: Floats = np.zeros(len(gains))
        self.prices: Floats = np.zeros(len(self.lo))
        self._part_step = 1 / np.maximum(self.costs(np.ones(len(self.lo))), 1)
        self._price_step = 1 / np.maximum(self.supply, 1)

    def costs(self, prices: Floats) -> Floats:
        costs = np.bincount(self.option, self.weight * prices[self.row], len(self.gains))
        return np.asarray(costs, float)

    def _cover(self, parts: Floats) -> Floats:
        cover = np.bincount(self.row, self.weight * parts[self.option], len(self.lo))
        return np.asarray(cover, float)

    def iterate(self, steps: int) -> None:
        """Each step is doubled, and drawn back a little to the start (Halpern): it circles less."""
        start = point = self.parts, self.prices
        for done in range(1, steps + 1):
            self.parts, self.prices = point
            self._step()
            point = (
                (done * (2 * self.parts - point[0]) + start[0]) / (done + 1),
                (done * (2 * self.prices - point[1]) + start[1]) / (done + 1),
            )

    def _step(self) -> None:
        """Take more of the options that pay, and raise the prices of rows that overflow."""
        profits = self.gains - self.costs(self.prices)
        before, self.parts = self.parts, np.clip(self.parts + self._part_step * profits, 0, 1)
        demand = self.prices / self._price_step + self._cover(2 * self.parts - before)
        self.prices = self._price_step * (demand - np.clip(demand, self.lo, self.hi))

    def gain(self) -> float:
        """About what the parts would gain if they obeyed the rows. No prices show a lower limit."""
        cover = self._cover(self.parts)
        excess = abs(cover - np.clip(cover, self.lo, self.hi)).sum()
        return float(self.gains @ self.parts - excess * self._largest_gain)


def _clashing_pairs(model: Model) -> Ints:
    """Rows of two options that give one shared item different colours."""
    uses = model.colourers
    sizes = np.where(uses.lengths <= _MOST_PAIRED, uses.lengths, 0)[uses.row]
    one, other = np.repeat(np.arange(len(sizes)), sizes), ranges(uses.start[uses.row], sizes)
    clash = uses.value[one] < uses.value[other]
    pairs = np.sort([uses.column[one[clash]], uses.column[other[clash]]], axis=0)
    return np.column_stack(halves(distinct(paired(*pairs))))
