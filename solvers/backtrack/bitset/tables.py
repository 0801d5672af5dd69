"""A model as sets of options, for the bitset engine.

An item is a *need* if any one of its options meets its lower bound, as a guard does. It is a
*clash* if no two of its options fit together, as a diagonal is; a colour clashes with the other
colours of its shared item. Whatever else an item demands takes a *counter*.

The *budgets* are counters that between them hold every option, so their room limits how many more
can be chosen. Five dominating queens have a need for each cell, no clash, and one budget of 5.
"""

from typing import NamedTuple

import numpy as np

from puzzlec.compiler.model import UNBOUNDED, Model
from puzzlec.compiler.model.arrays import Bools, Ints, Sparse, marked, numbered_pairs, totals
from puzzlec.solvers.backend import Unfit
from puzzlec.solvers.backtrack.bitset.sets import words_for
from puzzlec.solvers.jit.rows import Buffers
from puzzlec.solvers.jit.words import Words, packed_flags, packed_sets

MOST_COUNTERS = 64
MOST_BUDGETS = 6
MOST_WORDS = 1 << 24  # in one table
MOST_MERGED = 1 << 21  # words that are read to give each option one set of all its rivals


class Shape(NamedTuple):
    """What a kernel is compiled for."""

    option_words: int
    need_words: int  # 0 if there is no need
    has_weights: bool
    has_clashes: bool
    is_merged: bool  # each option has one set of rivals, under its own number


class Roles:
    """What each item is to the engine. This is quick, and raises `Unfit`."""

    def __init__(self, model: Model) -> None:
        if model.edges is not None or model.connections:
            raise Unfit("the puzzle has cells or lines that must be connected")
        self.model, covers = model, model.covers
        lightest = np.full(model.n_items, UNBOUNDED)
        np.minimum.at(lightest, covers.column, covers.value.astype(np.int64))
        is_limited = model.hi < model.supply
        self.is_need = (model.lo > 0) & (model.lo <= lightest)
        self.is_clash = is_limited & (model.hi < 2 * lightest)
        is_counter = (model.lo > lightest) | (is_limited & ~self.is_clash)
        if is_counter.sum() > MOST_COUNTERS:
            raise Unfit(f"more than {MOST_COUNTERS} of its items need counters")
        self.budgets, self.is_free = self._budgets(is_limited)
        is_counter[self.budgets] = False
        self.counters = np.array([*self.budgets, *np.flatnonzero(is_counter)], np.int64)
        most = (model.hi // lightest)[self.budgets].sum() + self.is_free.sum()
        #: No solution has more options.
        self.depth = min(int(most), model.n_options)

    def _budgets(self, is_limited: Bools) -> tuple[list[int], Bools]:
        """A few limited items that hold the most options, and the options that they leave free."""
        model, covers, budgets = self.model, self.model.covers, list[int]()
        is_free = np.ones(model.n_options, bool)
        while len(budgets) < MOST_BUDGETS:
            held = totals(covers.column[is_free[covers.row]], model.n_items) * is_limited
            if not held.any():
                break
            largest = np.flatnonzero(held == held.max())
            budgets.append(int(largest[np.argmin(model.hi[largest])]))
            is_free[covers.row[covers.column == budgets[-1]]] = False
        return budgets, is_free


class Tables:
    """Options are renumbered as *bits*: those that do the most come last, and are tried first."""

    def __init__(self, roles: Roles) -> None:
        self.roles, self.model = roles, roles.model
        model, covers, colours = roles.model, roles.model.covers, roles.model.colours
        reach = np.where(roles.is_clash, model.supply - 1, 0) + roles.is_need
        effect = totals(covers.row, model.n_options, reach[covers.column])
        effect += totals(colours.row, model.n_options, model.colourers.lengths[colours.column])
        self.option_of: Ints = np.lexsort((-np.arange(model.n_options), effect))
        self.bit_of: Ints = np.argsort(self.option_of)
        self.words = words_for(model.n_options)
        _check_size(2 * (roles.depth + 1), self.words)
        needs, counters, clashes = self._needs(), self._counters(), self._clashes()
        self.buffers: Buffers = needs | counters | clashes
        self.all_options = self.set_of(np.flatnonzero(~marked(model.n_options, model.too_heavy)))
        n_needs = int(roles.is_need.sum())
        self.all_needs = packed_flags(np.ones((1, n_needs), bool), words_for(n_needs))
        self.shape = Shape(
            self.words,
            words_for(n_needs) if n_needs else 0,
            has_weights=bool(counters["heavy"].any()),
            has_clashes=len(clashes["rivals"]) > 0,
            is_merged="clashes" not in clashes,
        )

    def set_of(self, options: Ints) -> Words:
        return self._sets(1, np.zeros_like(options), options).ravel()

    def _sets(self, count: int, which: Ints, options: Ints) -> Words:
        _check_size(count, self.words)
        return packed_sets(count, self.words, which, self.bit_of[options])

    def _needs(self) -> Buffers:
        items = np.flatnonzero(self.roles.is_need)
        items = items[np.argsort(self.model.supply[items], kind="stable")]
        uses = self.model.uses(items)
        bits, need_words = 64 * self.words if len(items) else 0, words_for(len(items))
        _check_size(bits, need_words)
        meets = packed_sets(bits, need_words, self.bit_of[uses.row], uses.column)
        candidates = self._sets(len(items), uses.column, uses.row)
        return {"meets": meets, "meets_by_word": meets.T.copy(), "candidates": candidates}

    def _counters(self) -> Buffers:
        """The budgets come first, led by one for the free options, if there are any."""
        roles, model = self.roles, self.model
        uses = model.uses(roles.counters)
        counter, option, weight = uses.column, uses.row, uses.value
        lo, hi = model.lo[roles.counters], model.hi[roles.counters]
        is_budget = np.arange(len(lo)) < len(roles.budgets)
        if len(free := np.flatnonzero(roles.is_free)):
            counter = np.append(np.zeros_like(free), counter + 1)
            option, weight = np.append(free, option), np.append(np.ones_like(free), weight)
            lo, hi, is_budget = np.append(0, lo), np.append(len(free), hi), np.append(1, is_budget)
        _check_size(model.n_options, len(lo))
        weights = np.zeros((model.n_options, len(lo)), np.int64)
        weights[self.bit_of[option], counter] = weight
        return {
            "counters": np.array([len(lo)], np.int64),
            "lo": lo.astype(np.int64),
            "hi": hi.astype(np.int64),
            "is_budget": is_budget.astype(np.int64),
            "weights": weights,
            "members": self._sets(len(lo), counter, option),
            "heavy": self._sets(len(lo), counter[weight > 1], option[weight > 1]),
        }

    def _clashes(self) -> Buffers:
        """Sets of rivals, and for each option those that it rules out."""
        model, colours = self.model, self.model.colours
        if self.roles.depth < 2:
            return {"rivals": np.zeros((0, self.words), np.uint64)}
        items = np.flatnonzero(self.roles.is_clash)
        uses = model.uses(items)
        hue, shared, _ = numbered_pairs(colours.column, colours.value)
        alike = self._sets(len(shared), hue, colours.row)
        unlike = self._sets(model.n_shared, colours.column, colours.row)[shared] & ~alike
        rivals = self._sets(len(items), uses.column, uses.row)
        rivals = np.concatenate([rivals, unlike]) if len(unlike) else rivals
        clash = np.append(uses.column, len(items) + hue)
        bit = self.bit_of[np.append(uses.row, colours.row)]
        clashes = Sparse.of(model.n_options, bit, clash, clash)
        if max(len(clash), model.n_options) * self.words > MOST_MERGED:
            return {"rivals": rivals, "clashes": clashes.column, "clashes_start": clashes.start}
        merged = np.zeros((model.n_options if len(clash) else 0, self.words), np.uint64)
        if len(bits := np.flatnonzero(clashes.lengths)):
            merged[bits] = np.bitwise_or.reduceat(rivals[clashes.column], clashes.start[bits])
        return {"rivals": merged}


def _check_size(sets: int, words: int) -> None:
    if sets * words > MOST_WORDS:
        raise Unfit(f"a table of its sets would take more than {MOST_WORDS >> 17} MB")
