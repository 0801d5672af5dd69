"""A search in a fixed order, with its whole state in a few machine words.

The decisions are *levels*. A level's *moves* are the options that it owns, and perhaps a skip.
The state has a field for each item that more than one level touches:

- a flag, for an item covered at most once, or at least once;
- a counter, for other bounds;
- a code, for the colour of a shared item.

A move fits if `state & mask == value` and its counters are in range. It leads to the state
`(state & keep | put) + add`. A field's bits serve another item once its last level is past, so
a row of tiles needs only the colours along its frontier.

Where options cover later decisions too, as pentominoes do, the layout can instead `jump`: then
bit i is the flag of level i, no bits are shared, and the lowest clear bit is the next level. Its
moves make no assumption on what came before, so a cube's options can be applied out of turn.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations, count, islice
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlec.compiler.arrays import Bools, Ints, Sparse, ranges, totals
from puzzlec.compiler.model import Model, Sweep
from puzzlec.solvers.backtrack.engine import Unfit

Words = NDArray[np.uint64]  # the last axis holds the words of one state
SKIP = -1
_MOST_LEVELS, _MOST_WORDS = 5000, 16


class Counter(NamedTuple):
    """For each move of a level, the range that a counter must be in before it."""

    offset: int
    width: int
    least: Ints
    most: Ints

    def read(self, states: Words) -> Ints:
        word, shift = divmod(self.offset, 64)
        return (states[:, word, None] >> shift & (1 << self.width) - 1).astype(np.int64)

    def holds(self, states: Words) -> Bools:
        value = self.read(states)
        return (self.least <= value) & (value <= self.most)


@dataclass
class Level:
    item: int  # the decision; -1 for the last level, which only checks lower bounds
    moves: slice  # in the layout's arrays
    counters: list[Counter]


class Bits:
    """Hands out the bits of a state."""

    def __init__(self, reserved: int) -> None:
        self.used = (1 << reserved) - 1
        self.width = reserved
        self.kept = 0  # bits that are never handed out again

    def take(self, width: int, *, boundary: int) -> int:
        """The lowest free field that crosses no multiple of `boundary`."""
        ones = (1 << width) - 1
        offset = next(
            offset
            for offset in count((~self.used & self.used + 1).bit_length() - 1)
            if not self.used >> offset & ones and offset % boundary + width <= boundary
        )
        self.used |= ones << offset
        self.width = max(self.width, offset + width)
        if self.width > 64 * _MOST_WORDS:
            raise Unfit(f"its state needs more than {64 * _MOST_WORDS} bits")
        return offset

    def release(self, offset: int, width: int) -> None:
        self.used &= ~((1 << width) - 1 << offset) | self.kept


def spans(table: Sparse, level: Ints) -> tuple[Ints, Ints]:
    """The first and the last level that touch each item; -1 for an item that none does."""
    first, last = np.full((2, len(table)), -1)
    used = table.lengths > 0
    if used.any():
        levels, starts = level[table.column], table.start[:-1][used]
        first[used], last[used] = (
            np.minimum.reduceat(levels, starts),
            np.maximum.reduceat(levels, starts),
        )
    return first, last


def frontier(model: Model, sweep: Sweep) -> float:
    """How many items are half decided, on average over the options. Narrow orders do best."""
    level = model.owners(sweep.items)
    first, last = np.concatenate(
        [spans(t, level) for t in (model.coverers, model.colourers)], axis=1
    )
    return float((last - first).sum() / len(sweep.items))


class Layout:
    def __init__(self, model: Model, sweep: Sweep, *, jump: bool = False) -> None:
        self.model, self.sweep = model, sweep
        decisions = sweep.items[model.supply[sweep.items] > 0]
        owner = model.owners(decisions)
        self.first, self.last = spans(model.coverers, owner)
        overlaps = bool((self.first[decisions] < self.last[decisions]).any())
        # Where options have many items and all fit in a few words, as queens do, sharing bits
        # gains little, and it is worth more to apply cubes out of turn.
        narrow = not len(model.colours.column) and np.count_nonzero(model.supply) <= 170
        self.jump = jump and (overlaps or (narrow and model.covers.lengths.max(initial=0) > 3))
        if not self.jump:  # a decision that owns no option needs no level
            places, owner = np.unique(owner, return_inverse=True)
            decisions = decisions[places]
            self.first, self.last = spans(model.coverers, owner)
        if len(decisions) > _MOST_LEVELS:
            raise Unfit(f"it has more than {_MOST_LEVELS} decisions")
        self.owner = owner  # the level of each option
        self.last[decisions] = range(len(decisions))
        passable = self.first[decisions] < self.last[decisions]
        skips = np.append(
            np.flatnonzero(self.jump | passable | (model.lo[decisions] == 0)), len(decisions)
        )
        levels = np.concatenate([owner, skips])
        order = np.argsort(levels, kind="stable")
        #: For each move, its level and its option.
        self.level, self.option = levels[order], np.where(order < len(owner), order, SKIP)
        self.move = np.argsort(order)[: len(owner)]  # of each option
        self.start = np.searchsorted(self.level, np.arange(len(decisions) + 2))
        bounds = self.start.tolist()
        self.levels = [
            Level(item, slice(bounds[n], bounds[n + 1]), [])
            for n, item in enumerate([*decisions.tolist(), -1])
        ]
        self._allocate(decisions)
        shape = (len(self.level), self.words)
        self.mask, self.value, self.put, self.add = np.zeros((4, *shape), np.uint64)
        self.keep = np.full((len(self.levels), self.words), ~np.uint64(0))
        #: Moves that fit no state.
        self.never = np.zeros(len(self.level), bool)
        #: Whether a move puts only bits that are clear, so that they can be added instead.
        self.is_additive = bool(self.codes[1].all())
        self._encode_flags()
        self._encode_counters()
        self._encode_colours()
        self._forget()

    def fits(self, index: int, states: Words, within: Words | None = None) -> Bools:
        """By state and move of a level. With `within`, only the tests on those bits are made."""
        level = self.levels[index]
        mask, value = self.mask[level.moves], self.value[level.moves]
        if within is not None:
            mask, value = mask & within, value & within
        fit = np.repeat(~self.never[None, level.moves], len(states), axis=0)
        for word in np.flatnonzero(mask.any(axis=0)):
            fit &= states[:, word, None] & mask[:, word] == value[:, word]
        for counter in level.counters:
            if within is None or within[counter.offset // 64] >> counter.offset % 64 & 1:
                fit &= counter.holds(states)
        return fit

    def after(self, index: int, states: Words, moves: Ints) -> Words:
        """Each state after the move beside it."""
        moved: Words = (states & self.keep[index] | self.put[moves]) + self.add[moves]
        return moved

    def applying(self, options: Iterable[int]) -> Words:
        """For a layout that jumps: the state with just these options, or none if they clash."""
        states = np.zeros((1, self.words), np.uint64)
        for option in options:
            index, move = int(self.owner[option]), self.move[option : option + 1]
            level = self.levels[index]
            fits = ~(states & self.mask[move] & ~self.value[move]).any(axis=1) & ~self.never[move]
            for counter in level.counters:
                fits &= counter.read(states)[:, 0] <= counter.most[move - level.moves.start]
            states = self.after(index, states, move)[fits]
        return states

    def tested(self, index: int) -> int:
        """The bits that a level looks at."""
        level = self.levels[index]
        bits = as_int(np.bitwise_or.reduce(self.mask[level.moves], axis=0))
        return bits | sum((1 << c.width) - 1 << c.offset for c in level.counters)

    def as_words(self, bits: int) -> Words:
        return np.frombuffer(bits.to_bytes(8 * self.words, "little"), "<u8")

    def _allocate(self, decisions: Ints) -> None:
        """Choose each field's width and place. Shared items are numbered after the items."""
        model = self.model
        self.is_flag = (model.hi == 1) | ((model.lo <= 1) & (model.hi >= model.supply))
        highest = np.minimum(model.hi, model.supply)
        widths = np.where(self.is_flag, 1, np.frexp(highest)[1])
        first, last = spans(model.colourers, self.owner)
        self.codes, code_widths = self._codes(first, last)
        self.first, self.last = np.append(self.first, first), np.append(self.last, last)
        self.width = np.append(widths, code_widths)
        stored = self.first < self.last
        self.offset = np.full(len(stored), -1)
        bits = Bits(-(-len(self.levels) // 8) * 8 if self.jump else 0)
        if self.jump:
            stored[: model.n_items] |= (model.lo > 0) & (model.supply > 0)
            stored[decisions], self.offset[decisions] = False, range(len(decisions))
        fields = np.flatnonzero(stored)
        self.released: list[list[tuple[int, int]]] = [[] for _ in self.levels]
        # Flags that last to the end come first, so that a set of pieces fills one word.
        is_counter = np.append(~self.is_flag, np.zeros(model.n_shared, bool))
        lasting = (
            (self.width == 1)
            & (self.last - self.first > 1)
            & (np.arange(len(stored)) < model.n_items)
        )
        lasting[decisions] = False
        self.is_piece = lasting = lasting & (lasting.sum() <= 128)
        born = np.where(lasting, 0, self.first)
        now = 0
        for field in fields[np.lexsort((~lasting[fields], born[fields]))].tolist():
            while now <= born[field] and not self.jump:
                for place in self.released[now]:
                    bits.release(*place)
                now += 1
            width = int(self.width[field])
            offset = bits.take(width, boundary=8 if is_counter[field] and width <= 8 else 64)
            self.offset[field] = offset
            self.released[self.last[field]].append((offset, width))
            if lasting[field]:
                bits.kept |= 1 << offset
                if bits.kept.bit_count() == lasting.sum() > 40:  # give the pieces their own word
                    bits.used |= (1 << 64) - 1
        self.words, self.pieces = max(1, -(-bits.width // 64)), bits.kept

    def _codes(self, first: Ints, last: Ints) -> tuple[tuple[Ints, Bools], Ints]:
        """The code of each use of a shared item, whether it is a plain number, and the widths.

        A seam's colour is written by one level and read by one other, so a plain number will do.
        Elsewhere a field may be unset. There all codes have equally many ones, so that a colour
        differs from ours just if it has a one where ours has none.
        """
        model, uses = self.model, self.model.colours
        hues, hue = np.unique(uses.column.astype(np.int64) << 32 | uses.value, return_inverse=True)
        palette = totals(hues >> 32, model.n_shared)
        number = hue - (np.cumsum(palette) - palette)[uses.column]
        level = self.owner[uses.row]
        writers = totals(uses.column[level == first[uses.column]], model.n_shared)
        readers = totals(uses.column[level == last[uses.column]], model.n_shared)
        is_seam = (writers == np.diff(self.start)[first]) & (
            writers + readers == model.colourers.lengths
        )
        is_seam &= not self.jump
        widths = np.frexp(np.maximum(palette - 1, 1))[1].astype(np.int64)
        for colours in np.unique(palette[~is_seam]).tolist():
            width = next(w for w in count(1) if comb(w, w // 2) >= colours)
            sets = islice(combinations(range(width), width // 2), colours)
            codes = np.array([sum(1 << bit for bit in ones) for ones in sets], np.int64)
            chosen = ~is_seam & (palette == colours)
            widths[chosen] = width
            number[chosen[uses.column]] = codes[number[chosen[uses.column]]]
        return (number, is_seam[uses.column]), widths

    def _write(self, target: Words, moves: Ints, fields: Ints, values: Ints | int) -> None:
        """Put values in the fields' places, for those fields that have one."""
        stored = self.offset[fields] >= 0
        word, shift = np.divmod(self.offset[fields], 64)
        shifted = (values << shift).astype(np.uint64)
        np.add.at(target.reshape(-1), (moves * self.words + word)[stored], shifted[stored])

    def _encode_flags(self) -> None:
        model, covers = self.model, self.model.covers
        self.never[self.move[covers.row[covers.value > model.hi[covers.column]]]] = True
        self.never |= (model.supply < model.lo).any()
        flagged = self.is_flag[covers.column]
        move, item = self.move[covers.row[flagged]], covers.column[flagged]
        level = self.level[move]
        self._write(self.put, move, item, (self.jump | (level < self.last[item])).astype(np.int64))
        tests = (model.hi[item] == 1) & (
            (level > self.first[item]) | self.is_piece[item] | self.jump
        )
        self._write(self.mask, move, item, tests.astype(np.int64))
        self.is_additive &= bool((model.hi[item] == 1).all())
        # At a required item's last level, the moves that do not cover it need its flag set.
        required = np.flatnonzero(self.is_flag & (model.lo > 0) & (model.supply > 0))
        due = self.last[required]
        until = due + 1
        if self.jump:  # a level may be jumped over, so every later one looks too
            until = np.where(self.offset[required] < len(self.levels), until, len(self.levels))
        lengths = self.start[until] - self.start[due]
        moves, items = ranges(self.start[due], lengths), np.repeat(required, lengths)
        lacking = ~np.isin(moves * model.n_items + items, move * model.n_items + item)
        moves, items = moves[lacking], items[lacking]
        unset = (self.first[items] == self.level[moves]) & (not self.jump)
        self.never[moves[unset]] = True
        for target in (self.mask, self.value):
            self._write(target, moves, items, 1)
        if self.jump:  # a skip must close its level too
            skips = np.flatnonzero(self.option == SKIP)[:-1]
            decisions = np.array([level.item for level in self.levels])
            self._write(self.put, skips, decisions[self.level[skips]], 1)

    def _encode_counters(self) -> None:
        model = self.model
        for item in np.flatnonzero(~self.is_flag & (model.supply > 0)).tolist():
            first, last = (
                int(self.first[item]),
                len(self.levels) - 1 if self.jump else int(self.last[item]),
            )
            entries = slice(*model.coverers.start[item : item + 2])
            moves = self.move[model.coverers.column[entries]]
            base, stop = int(self.start[first]), int(self.start[last + 1])
            weight = totals(moves - base, stop - base, model.coverers.value[entries])
            best = np.maximum.reduceat(weight, self.start[first : last + 1] - base)
            before, later = np.cumsum(best) - best, best.sum() - np.cumsum(best)
            lo, hi = int(model.lo[item]), int(model.hi[item])
            for n in range(len(best)) if self.jump else np.flatnonzero(best).tolist():
                level = self.levels[first + n]
                own = weight[level.moves.start - base : level.moves.stop - base]
                least, most = lo - later[n] - own, hi - own
                reached = hi if self.jump else min(hi, before[n])
                if self.offset[item] < 0 or not reached:
                    self.never[level.moves] |= least > 0
                elif least.max() > 0 or most.min() < reached:
                    level.counters.append(
                        Counter(int(self.offset[item]), int(self.width[item]), least, most)
                    )
            live = self.jump | (self.level[moves] < self.last[item])
            self._write(self.add, moves, np.full(len(moves), item), weight[moves - base] * live)

    def _encode_colours(self) -> None:
        uses, (code, is_seam) = self.model.colours, self.codes
        move, field = self.move[uses.row], uses.column + self.model.n_items
        level, ones = self.level[move], (1 << self.width[field]) - 1
        reads = (level > self.first[field]) | self.jump
        self._write(self.put, move, field, code * ((level < self.last[field]) | self.jump))
        self._write(self.mask, move, field, np.where(is_seam, ones, ones ^ code) * reads)
        self._write(self.value, move, field, code * (is_seam & reads))

    def _forget(self) -> None:
        """Clear each bit after its last test, so that states that differ only there are equal."""
        needed = 0
        for index in reversed(range(0 if self.jump else len(self.levels))):
            moves = self.levels[index].moves
            ending = sum((1 << width) - 1 << offset for offset, width in self.released[index])
            self.put[moves] &= self.as_words(needed)
            self.add[moves] &= self.as_words(needed)
            self.keep[index] = self.as_words(needed & ~ending)
            needed = needed & ~ending | self.tested(index)


def as_int(words: Words) -> int:
    return int.from_bytes(words.astype("<u8").tobytes(), "little")
