"""Gives each item a field in the few words of a search's state.

An item that more than one level touches gets

- a flag, if it is covered at most once, or at least once;
- a counter, for other bounds;
- a code, for the colour of a shared item.

Once its last level is past, its bits serve another, so a row of tiles needs only the colours
along its frontier. A search that jumps shares no bits, and has the flag of level i at bit i.
"""

from itertools import combinations, count, islice
from math import comb

import numpy as np

from puzzlec.compiler.model.arrays import Bools, Ints, Sparse, numbered_pairs, totals
from puzzlec.solvers.backend import Unfit
from puzzlec.solvers.backtrack.layout.levels import Levels, spans
from puzzlec.solvers.run import Run

_MOST_BITS, _MOST_PIECES = 1024, 128
_WORDFUL = 40  # so many pieces get a word to themselves


class Bits:
    """Hands out the bits of a state."""

    def __init__(self, reserved: int) -> None:
        self.used = (1 << reserved) - 1
        self.width = reserved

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
        if self.width > _MOST_BITS:
            raise Unfit(f"a partial solution needs more than {_MOST_BITS} bits")
        return offset

    def release(self, bits: int) -> None:
        self.used &= ~bits


class Fields:
    """Arrays here have the items, and then the shared items."""

    def __init__(self, levels: Levels, run: Run) -> None:
        model = levels.model
        self.is_flag = (model.hi == 1) | ((model.lo <= 1) & (model.hi >= model.supply))
        widths = np.where(self.is_flag, 1, bit_lengths(model.capacity))
        first, last = spans(model.colourers, levels.owner)
        #: For each use of a shared item: the code of its colour, and whether that is a seam.
        self.code, self.is_seam, code_widths = _colour_codes(levels, first, last)
        self.first, self.last = np.append(levels.first, first), np.append(levels.last, last)
        self.width = np.append(widths, code_widths)
        #: Flags that last long, as those of pieces do. They keep their bits to the end.
        self.is_piece = self.is_flag & (levels.last - levels.first > 1)
        self.is_piece[levels.decisions] = False
        self.is_piece &= self.is_piece.sum() <= _MOST_PIECES
        #: The lowest bit of each field; -1 if it needs none.
        self.offset = np.full(len(self.width), -1)
        #: For each level, the bits of the fields that end there.
        self.ending = [0] * len(levels)
        self.words = max(1, -(-self._allocate(levels, run) // 64))

    def _allocate(self, levels: Levels, run: Run) -> int:
        model, pieces = levels.model, np.flatnonzero(self.is_piece)
        stored, base = self.first < self.last, 0
        if levels.jump:
            base = -(-len(levels) // 8) * 8
            stored[: model.n_items] |= (model.lo > 0) & (model.supply > 0)
            stored[levels.decisions] = False
            self.offset[levels.decisions] = range(len(levels.decisions))
        stored[pieces], self.offset[pieces] = False, base + np.arange(len(pieces))
        self.pieces = (1 << len(pieces)) - 1 << base
        for piece in pieces.tolist():
            self.ending[self.last[piece]] |= 1 << int(self.offset[piece])
        bits = Bits(max(base + len(pieces), 64 if len(pieces) > _WORDFUL else 0))
        fields, level = np.flatnonzero(stored), 0
        for field in fields[np.argsort(self.first[fields], kind="stable")].tolist():
            run.check()
            while level <= self.first[field] and not levels.jump:
                bits.release(self.ending[level] & ~self.pieces)
                level += 1
            width = int(self.width[field])
            # Tables look at one byte at a time, and must see all of a counter.
            in_a_byte = field < model.n_items and width <= 8
            self.offset[field] = offset = bits.take(width, boundary=8 if in_a_byte else 64)
            self.ending[self.last[field]] |= (1 << width) - 1 << offset
        return bits.width


def bit_lengths(numbers: Ints) -> Ints:
    lengths: Ints = np.frexp(numbers)[1].astype(np.int64)
    return lengths


def palettes(uses: Sparse, n_shared: int) -> tuple[Ints, Ints]:
    """For each use of a shared item, its colour's number there; and how many colours each has."""
    hue, shared, _ = numbered_pairs(uses.column, uses.value)
    palette = totals(shared, n_shared)
    return hue - (np.cumsum(palette) - palette)[uses.column], palette


def exclusive_codes(palette: Ints, shared: Ints, hue: Ints) -> tuple[Ints, Ints]:
    """A width for each shared item, and a code for each use, for a field that may be unset.

    All codes have equally many ones, such as 001, 010 and 100. So a colour differs from ours just
    if it has a one where ours has none.
    """
    widths, codes = np.zeros_like(palette), np.zeros(len(hue), np.int64)
    for colours in set(palette.tolist()):
        width = next(width for width in count(1) if comb(width, width // 2) >= colours)
        sets = islice(combinations(range(width), width // 2), colours)
        choices = np.array([sum(1 << bit for bit in ones) for ones in sets], np.int64)
        widths[palette == colours] = width
        uses = palette[shared] == colours
        codes[uses] = choices[hue[uses]]
    return widths, codes


def _colour_codes(levels: Levels, first: Ints, last: Ints) -> tuple[Ints, Bools, Ints]:
    """For each use, its code and whether it is of a seam; and for each shared item, its width.

    A seam's colour is always written by one level and read by one other, so a plain number will do.
    """
    model, uses = levels.model, levels.model.colours
    hue, palette = palettes(uses, model.n_shared)
    level = levels.owner[uses.row]
    writers = totals(uses.column[level == first[uses.column]], model.n_shared)
    readers = totals(uses.column[level == last[uses.column]], model.n_shared)
    is_seam = writers == np.diff(levels.start)[first]
    is_seam &= writers + readers == model.colourers.lengths
    widths, codes = exclusive_codes(palette, uses.column, hue)
    widths = np.where(is_seam, bit_lengths(np.maximum(palette - 1, 1)), widths)
    return np.where(is_seam[uses.column], hue, codes), is_seam[uses.column], widths
