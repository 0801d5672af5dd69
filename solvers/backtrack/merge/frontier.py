"""A state as a few machine words, and each move and level as masks for them.

An item has a field of bits from the first level that touches it to the last:

- a *flag*, if it is covered at most once, or at least once;
- a *counter*, for other bounds, with a guard bit above it;
- a *code*, for the colour of a shared item.

For routes the first words hold *mates*: a byte for each node, which names the other end of the
path that ends there (Knuth's SIMPATH). Byte 0 says that the cycle has closed.

A move fits if `state & mask == 0`, and gives the child `(state | put) + add`. Then its level tests
all counters at once, by additions that carry into their guards. For a counter of three bits that
must now be from 2 to 5:

    child + 2 (over)   sets the guard from 6 on, and none of `guards` may be set
    child + 6 (under)  sets the guard from 2 on, and all of `need` must be set

Last, `child & keep` forgets the fields that have ended, which is what lets states merge.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from puzzlec.compiler.model import Model, Sweep
from puzzlec.compiler.model.arrays import Bools, Ints, Sparse, distinct, run_starts, totals
from puzzlec.solvers.backend import Unfit
from puzzlec.solvers.backtrack.layout.fields import bit_lengths, exclusive_codes, palettes
from puzzlec.solvers.backtrack.layout.levels import spans
from puzzlec.solvers.backtrack.merge.moves import Moves
from puzzlec.solvers.jit.words import Floats, Words

MASK, PUT, ADD = range(3)  # the rows of a move
OVER, GUARDS, UNDER, NEED, KEEP, STEADY = range(6)  # of a level; no move changes the steady bits
FIELD, LEAST, MOST = range(3)  # of a clamp
_MOST_WORDS, _MOST_SLOTS, _MOST_MASKS = 16, 255, 10_000_000


class Touches(NamedTuple):
    """Each level that covers an item, sorted by item and level, with the most that can be added."""

    item: Ints
    level: Ints
    so_far: Ints  # up to and including that level
    later: Ints

    @classmethod
    def of(cls, moves: Moves) -> "Touches":
        covers = moves.covers
        pair = covers.column.astype(np.int64) * moves.n_levels + moves.level[covers.row]
        order = np.argsort(pair, kind="stable")
        starts = run_starts(pair[order])
        item, level = np.divmod(pair[order][starts], moves.n_levels)
        heaviest = np.maximum.reduceat(covers.value[order], starts) if len(starts) else starts
        total = totals(item, moves.model.n_items, heaviest)
        so_far = np.cumsum(heaviest) - (np.cumsum(total) - total)[item]
        return cls(item, level, so_far, total[item] - so_far)

    def where(self, kept: Bools) -> "Touches":
        return Touches(*(column[kept] for column in self))


class Frontier(Moves):
    """Fields are numbered as the items, and then as the shared items."""

    def __init__(self, model: Model, sweep: Sweep) -> None:
        super().__init__(model, sweep)
        touches = Touches.of(self)
        reach = totals(touches.item, model.n_items, touches.so_far * (touches.later == 0))
        is_local = (self.first == self.last) & (self.first >= 0)
        self.is_hopeless = model.is_hopeless or bool((reach < model.lo)[~is_local].any())
        may_exceed, is_required = reach > model.hi, (model.lo > 0) & (reach > 0)
        is_flag = np.where(may_exceed, model.hi == 1, is_required & (model.lo == 1))
        is_counter = (may_exceed | is_required) & ~is_flag
        counter_widths = is_counter * (1 + bit_lengths(np.minimum(model.hi, reach)))

        hue, palette = palettes(self.colours, model.n_shared)
        code_widths, codes = exclusive_codes(palette, self.colours.column, hue)
        first, last = spans(self.colours.transposed(model.n_shared), self.level)
        code_widths[(first == last) | (palette < 2)] = 0

        slot = self._slots()
        self.mate_words = 0 if model.edges is None else int(slot.max(initial=0)) // 8 + 1
        self._width = np.append(is_flag + counter_widths, code_widths)
        first, last = np.append(self.first, first), np.append(self.last, last)
        self._offset = _placed(self._width, first, last, 64 * self.mate_words, 64 * _MOST_WORDS)
        self._ones = (1 << self._width) - 1
        self.words = max(1, self.mate_words, int(self._offset.max(initial=0)) // 64 + 1)
        if len(self.level) * self.words > _MOST_MASKS:
            raise Unfit("the puzzle has too many placements for so wide a board")

        self.move_masks = np.zeros((len(self.level), 3, self.words), np.uint64)
        self.level_masks = np.zeros((self.n_levels, 6, self.words), np.uint64)
        self._encode_moves(is_flag, is_counter, may_exceed, codes)
        required = np.flatnonzero(is_flag & is_required)
        self._write(self.level_masks[:, NEED], self.last[required], required, 1)
        counted = touches.where(is_counter[touches.item])
        self._encode_counters(counted)
        self._encode_lifetimes(first, last, touches)
        self._encode_edges(slot)
        values = np.append(1 + is_flag, np.maximum(palette, 1))
        #: After each level, the logarithm of the states that the fields could make.
        self.entropy = self._entropy(np.log2(values), first, last, counted)

    @property
    def most_states(self) -> float:
        """In all levels together, if every field could take every value. Mates are not counted."""
        return float(np.exp2(np.minimum(self.entropy, 1000)).sum())

    def _slots(self) -> Ints:
        """For each item that is a node, its byte among the mates; 0 for the others."""
        edges = self.edges
        widths = np.zeros(self.model.n_items, np.int64)
        if edges is not None:
            widths[distinct(np.append(edges.column, edges.value))] = 8
        return _placed(widths, self.first, self.last, 8, 8 * _MOST_SLOTS) // 8

    def _write(self, target: Words, rows: Ints, fields: Ints, values: Ints | Bools | int) -> None:
        """Add each value at the place of its field, in the row beside it."""
        word, shift = np.divmod(self._offset[fields], 64)
        shifted = np.asarray(values, np.int64) << shift
        np.add.at(target, (rows, word), shifted.astype(np.uint64))

    def _encode_moves(
        self, is_flag: Bools, is_counter: Bools, may_exceed: Bools, codes: Ints
    ) -> None:
        covers, uses, masks = self.covers, self.colours, self.move_masks
        move, item = covers.row, covers.column
        self._write(masks[:, MASK], move, item, (is_flag & may_exceed)[item])
        self._write(masks[:, PUT], move, item, is_flag[item])
        self._write(masks[:, ADD], move, item, is_counter[item] * covers.value)
        move, field = uses.row, uses.column + self.model.n_items
        self._write(masks[:, MASK], move, field, ~codes & self._ones[field])
        self._write(masks[:, PUT], move, field, codes & self._ones[field])

    def _encode_counters(self, touches: Touches) -> None:
        """A counter stays within its upper bound, and within reach of its lower one.

        Values from which neither bound can be broken any more have one future, so a *clamp* makes
        them all the least: once "at least 2" is met, 3 is as good as 2.
        """
        item, level, so_far, later = touches
        lo, hi, masks = self.model.lo[item], self.model.hi[item], self.level_masks
        guard = 1 << self._width[item] - 1
        may_exceed, may_lack = so_far > hi, lo > later
        self._write(masks[:, OVER], level, item, may_exceed * (guard - 1 - hi))
        self._write(masks[:, GUARDS], level, item, may_exceed * guard)
        self._write(masks[:, UNDER], level, item, may_lack * (guard - (lo - later)))
        self._write(masks[:, NEED], level, item, may_lack * guard)

        safe = np.minimum(hi - later, so_far)
        clamped = np.flatnonzero((lo < safe) & (later > 0))
        clamped = clamped[np.argsort(level[clamped], kind="stable")]
        self.clamp_start = np.searchsorted(level[clamped], np.arange(self.n_levels + 1))
        self.clamps = np.zeros((len(clamped), 3, self.words), np.uint64)
        for row, values in ((FIELD, guard - 1), (LEAST, lo), (MOST, safe)):
            self._write(
                self.clamps[:, row], np.arange(len(clamped)), item[clamped], values[clamped]
            )

    def _encode_lifetimes(self, first: Ints, last: Ints, touches: Touches) -> None:
        """A running sum gives the fields that are alive: each is added once, and later taken."""
        fields, masks = np.flatnonzero(self._width), self.level_masks
        self._write(masks[:, KEEP], first[fields], fields, self._ones[fields])
        self._write(masks[:, KEEP], last[fields], fields, -self._ones[fields])
        masks[:, KEEP] = np.cumsum(masks[:, KEEP], axis=0)
        changed = np.zeros_like(masks[:, KEEP])
        self._write(changed, touches.level, touches.item, self._ones[touches.item])
        np.bitwise_or.at(changed, self.level, self.move_masks[:, PUT])
        masks[:, STEADY] = masks[:, KEEP] & ~changed

    def _encode_edges(self, slot: Ints) -> None:
        edges = self.edges or Sparse.of_pairs(len(self.level), slot[:0], slot[:0])
        #: For each move: (slot, slot).
        self.joins = Sparse.of_sorted(len(edges), edges.row, slot[edges.column], slot[edges.value])
        if self.mate_words:
            self.level_masks[:, KEEP, : self.mate_words] = ~np.uint64(0)
            self.level_masks[-1, NEED, 0] |= np.uint64(1)  # closed
            nodes = np.flatnonzero(slot)  # none may leave the frontier as the end of a path
            word, byte = np.divmod(slot[nodes], 8)
            ones = (255 << 8 * byte).astype(np.uint64)
            np.bitwise_or.at(self.level_masks[:, GUARDS], (self.last[nodes], word), ones)

    def _entropy(self, bits: Floats, first: Ints, last: Ints, counted: Touches) -> Floats:
        """Each field has its `bits` while it lives; a counter has more, from touch to touch."""
        item, level, so_far, later = counted
        least = np.maximum(0, self.model.lo[item] - later)
        values = np.maximum(1, 1 + np.minimum(self.model.hi[item], so_far) - least)
        bits = np.append(bits, np.log2(values) * (later > 0))
        starts, ends = np.append(first, level), np.append(last, np.roll(level, -1))
        changes = [np.bincount(at.clip(0), bits, self.n_levels) for at in (starts, ends)]
        return np.cumsum(changes[0] - changes[1])


def _placed(widths: Ints, first: Ints, last: Ints, start: int, end: int) -> Ints:
    """The lowest bit of each field, or 0 if it has no width. None lies across two words.

    A field takes the place of one as wide that has ended, if there is one.
    """
    fields = np.flatnonzero(widths)
    times = np.append(2 * first[fields], 2 * last[fields] + 1)
    events = np.argsort(times, kind="stable").tolist()
    width, offset = widths[fields].tolist(), [0] * len(fields)
    vacant: defaultdict[int, list[int]] = defaultdict(list)
    for event in events:
        has_ended, field = divmod(event, len(fields))
        if has_ended:
            vacant[width[field]].append(offset[field])
        elif vacant[width[field]]:
            offset[field] = vacant[width[field]].pop()
        else:
            if start % 64 + width[field] > 64:
                start += -start % 64
            offset[field] = start
            start += width[field]
            if start > end:
                raise Unfit(f"a partial solution needs more than {end} bits")
    return totals(fields, len(widths), offset)
