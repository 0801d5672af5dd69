"""The moves of a fixed-order search, as tests and changes of a few machine words.

A move fits a state if `state & mask == value` and its counters are in range. It leads to the state

    (state & keep | put) + add

`levels` says what the moves are, and `fields` where each item's bits lie. In a layout that jumps,
the lowest clear bit is the next level. Its moves assume nothing of what came before, so a cube's
options can be applied out of turn.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from puzzlec.compiler.model import Model, Sweep
from puzzlec.compiler.model.arrays import Bools, Ints, ranges, totals
from puzzlec.solvers.backend import Unfit
from puzzlec.solvers.backtrack.layout.fields import Fields
from puzzlec.solvers.backtrack.layout.levels import SKIP, Levels
from puzzlec.solvers.jit.words import Words, packed_flags, unpacked
from puzzlec.solvers.run import Run

_MOST_LEVELS = 5000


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


def _as_bits(words: Words) -> int:
    return int.from_bytes(words.astype("<u8", copy=False).tobytes(), "little")


class Layout(Levels):
    def __init__(self, model: Model, sweep: Sweep, run: Run, *, may_jump: bool = False) -> None:
        super().__init__(model, sweep, may_jump=may_jump)
        if len(self.decisions) > _MOST_LEVELS:
            raise Unfit(f"the search is more than {_MOST_LEVELS} steps deep")
        self.fields = Fields(self, run)
        self.words = self.fields.words
        shape = (len(self.level), self.words)
        self.mask, self.value, self.put, self.add = np.zeros((4, *shape), np.uint64)
        self.keep = np.full((len(self), self.words), ~np.uint64(0))
        self.counters: list[list[Counter]] = [[] for _ in range(len(self))]
        #: Moves that fit no state.
        self.never = np.full(len(self.level), model.is_hopeless)
        self.never[self.move[model.too_heavy]] = True
        flags = self.fields.is_flag & (model.supply > 0)
        #: Whether moves put only bits that are clear, so that they can be added instead.
        self.is_additive = bool(self.fields.is_seam.all() and (model.hi[flags] == 1).all())
        run.check()
        self._encode_flags()
        for item in np.flatnonzero(~self.fields.is_flag & (model.supply > 0)).tolist():
            self._encode_counter(item, run)
        run.check()
        self._encode_colours()
        if not self.jump:
            self._forget(run)

    def fits(self, index: int, states: Words, within: Words | None = None) -> Bools:
        """By state and move of a level. With `within`, only the tests on those bits are made."""
        moves = self.moves(index)
        mask, value = self.mask[moves], self.value[moves]
        if within is not None:
            mask, value = mask & within, value & within
        fit = np.repeat(~self.never[None, moves], len(states), axis=0)
        for word in np.flatnonzero(mask.any(axis=0)):
            fit &= states[:, word, None] & mask[:, word] == value[:, word]
        for counter in self.counters[index]:
            if within is None or within[counter.offset // 64] >> counter.offset % 64 & 1:
                fit &= counter.holds(states)
        return fit

    def after(self, index: int, states: Words, moves: Ints) -> Words:
        """Each state after the move beside it."""
        moved: Words = (states & self.keep[index] | self.put[moves]) + self.add[moves]
        return moved

    def applying(self, options: Iterable[int]) -> Words:
        """For a layout that jumps: the state with just these options, or none if they clash."""
        state = 0  # one Python integer: for a single state, numpy's calls cost more than the work
        for option in options:
            move = int(self.move[option])
            if not self._has_room(state, move):
                return np.zeros((0, self.words), np.uint64)
            state = (state | _as_bits(self.put[move])) + _as_bits(self.add[move])
        return self.as_words(state)[None]

    def _has_room(self, state: int, move: int) -> bool:
        """Whether a move fits, apart from the cover that it expects of the levels before it."""
        index = self.level[move]
        if self.never[move] or state & _as_bits(self.mask[move]) & ~_as_bits(self.value[move]):
            return False
        return all(
            state >> offset & (1 << width) - 1 <= most[move - self.start[index]]
            for offset, width, _, most in self.counters[index]
        )

    def copy_flags(self, levels: Ints) -> int:
        """For a layout that jumps: add words that repeat these levels' flags. Returns the first."""
        copy = packed_flags(unpacked(self.put).take(levels, axis=1) > 0, -(-len(levels) // 64))
        self.put = np.hstack([self.put, copy])
        self.mask, self.value, self.add = (
            np.hstack([words, np.zeros_like(copy)]) for words in (self.mask, self.value, self.add)
        )
        first, self.words = self.words, self.put.shape[1]
        self.keep = np.full((len(self), self.words), ~np.uint64(0))
        return first

    def tested(self, index: int) -> int:
        """The bits that a level looks at."""
        bits = _as_bits(np.bitwise_or.reduce(self.mask[self.moves(index)], axis=0))
        return bits | sum((1 << c.width) - 1 << c.offset for c in self.counters[index])

    def as_words(self, bits: int) -> Words:
        return np.frombuffer(bits.to_bytes(8 * self.words, "little"), "<u8")

    def _write(
        self, target: Words, moves: Ints, fields: Ints | int, values: Ints | Bools | int
    ) -> None:
        """Put values in the fields' places, for those fields that have one."""
        offset = np.broadcast_to(self.fields.offset[fields], len(moves))
        word, shift = np.divmod(offset, 64)
        shifted = (np.asarray(values, np.int64) << shift).astype(np.uint64)
        stored = offset >= 0
        np.add.at(target.reshape(-1), (moves * self.words + word)[stored], shifted[stored])

    def _encode_flags(self) -> None:
        model, covers, fields = self.model, self.model.covers, self.fields
        flagged = fields.is_flag[covers.column]
        move, item = self.move[covers.row[flagged]], covers.column[flagged]
        may_be_set = (self.level[move] > self.first[item]) | fields.is_piece[item] | self.jump
        self._write(self.mask, move, item, (model.hi[item] == 1) & may_be_set)
        self._write(self.put, move, item, (self.level[move] < self.last[item]) | self.jump)
        self._require_flags(move * model.n_items + item)
        if self.jump:  # a skip must close its level too
            self._write(self.put, np.flatnonzero(self.option == SKIP)[:-1], self.decisions, 1)

    def _require_flags(self, covering: Ints) -> None:
        """At a required item's last level, the moves that do not cover it need its flag set."""
        model = self.model
        required = np.flatnonzero(self.fields.is_flag & (model.lo > 0) & (model.supply > 0))
        due = self.last[required]
        until = due + 1
        if self.jump:  # that level may be jumped over, so every later one looks too
            until[self.fields.offset[required] >= len(self)] = len(self)
        lengths = self.start[until] - self.start[due]
        moves, items = ranges(self.start[due], lengths), np.repeat(required, lengths)
        lacking = ~np.isin(moves * model.n_items + items, covering, assume_unique=True)
        moves, items = moves[lacking], items[lacking]
        self._write(self.mask, moves, items, 1)
        self._write(self.value, moves, items, 1)
        if not self.jump:
            self.never[moves[self.first[items] == self.level[moves]]] = True

    def _encode_counter(self, item: int, run: Run) -> None:
        """No move may pass the upper bound, or leave more to cover than later levels can."""
        model, first = self.model, int(self.first[item])
        last = len(self) - 1 if self.jump else int(self.last[item])
        options, weights = np.array(model.coverers[item]).T
        moves = self.move[options]
        self._write(self.add, moves, item, weights * (self.jump | (self.level[moves] < last)))
        starts = self.start[first : last + 2] - self.start[first]
        weight = totals(moves - self.start[first], starts[-1], weights)
        best = np.maximum.reduceat(weight, starts[:-1])  # the most that each level can add
        before, later = np.cumsum(best) - best, best.sum() - np.cumsum(best)
        lo, hi = int(model.lo[item]), int(model.hi[item])
        offset, width = int(self.fields.offset[item]), int(self.fields.width[item])
        for n in range(len(best)) if self.jump else np.flatnonzero(best).tolist():
            run.check()
            own = weight[starts[n] : starts[n + 1]]
            least, most = lo - later[n] - own, hi - own
            highest = hi if self.jump else min(hi, before[n])
            if offset < 0 or not highest:
                self.never[self.moves(first + n)] |= least > 0
            elif least.max() > 0 or most.min() < highest:
                self.counters[first + n].append(Counter(offset, width, least, most))

    def _encode_colours(self) -> None:
        uses, fields = self.model.colours, self.fields
        move, field = self.move[uses.row], uses.column + self.model.n_items
        reads = (self.level[move] > fields.first[field]) | self.jump
        writes = (self.level[move] < fields.last[field]) | self.jump
        ones = (1 << fields.width[field]) - 1
        self._write(self.put, move, field, fields.code * writes)
        compared = np.where(fields.is_seam, ones, ones ^ fields.code)
        self._write(self.mask, move, field, compared * reads)
        self._write(self.value, move, field, fields.code * (fields.is_seam & reads))

    def _forget(self, run: Run) -> None:
        """Clear each bit after its last test, so that states that differ only there are equal."""
        needed = 0
        for index in reversed(range(len(self))):
            run.check()
            self.put[self.moves(index)] &= self.as_words(needed)
            self.add[self.moves(index)] &= self.as_words(needed)
            needed &= ~self.fields.ending[index]
            self.keep[index] = self.as_words(needed)
            needed |= self.tested(index)
