"""Tables that give all the moves of a level that fit a state, as a few words of bits.

Each sieve has two halves: building its tables from a layout, and a shape (`ByKey` or `ByBytes`)
that describes the lookup to a kernel. Bit `i` of the result stands for the move at the place
`bucket + i`.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise
from operator import and_, or_
from typing import NamedTuple

import numpy as np

from puzzlec.compiler.model.arrays import Bools, Ints
from puzzlec.solvers.backend import Unfit
from puzzlec.solvers.backtrack.layout.moves import Layout
from puzzlec.solvers.jit.batches import aligned
from puzzlec.solvers.jit.staging import Array, Kernel, Value
from puzzlec.solvers.jit.words import Words, packed_flags, ranks
from puzzlec.solvers.run import Run

_MOST_WORDS = 8  # of candidates
_MOST_KEY_BITS, _MOST_RUNS, _MOST_SLICES = 14, 6, 24
_MOST_ENTRIES = 1 << 17  # each has a bucket of 64 places, most of them empty


class Lookup(NamedTuple):
    """Functions of the words of a state, for a kernel."""

    bucket: Callable[[Sequence[Value]], Value]
    #: Where in the table to look. It works on vectors.
    keys: Callable[[Sequence[Value]], list[Value]]
    #: From the words, and then those keys.
    candidates: Callable[[Sequence[Value], Sequence[Value]], list[Value]]


class Sieve(NamedTuple):
    shape: "ByKey | ByBytes"
    table: Words
    #: For each level, the numbers that the lookup needs. By key: its first entry, two words of
    #: pieces, and each run's rotation and mask. By bytes: its number, no pieces, each byte's shift.
    levels: Words
    places: Ints  # bucket + bit
    moves: Ints  # what each of those stands for
    last_bucket: int  # the first of the last level, where a candidate means a solution

    def keeping(self, allowed: Bools) -> Words:
        """A copy of the table that offers only the allowed moves."""
        kept = self.places[allowed[self.moves]]
        table = aligned(self.table.shape, np.uint64)
        if isinstance(self.shape, ByKey):
            _set_bits(table, kept)
            return table
        mask = np.zeros((len(self.levels), 1, self.shape.words), np.uint64)
        _set_bits(mask.ravel(), kept)
        table[:] = self.table
        # Every lookup of a level takes one of the rows for its first byte.
        table.reshape(len(mask), -1, self.shape.row)[:, :256, : self.shape.words] &= mask
        return table


def _set_bits(words: Words, places: Ints) -> None:
    np.add.at(words, places // 64, np.uint64(1) << (places % 64).astype(np.uint64))


class ByKey(NamedTuple):
    """For tiles: one lookup, by the few bits that are not pieces, such as the colours around.

    A move's bit is the bit of its piece in the state, so one AND removes the pieces in use. If a
    piece fits one key in two ways, a further word has the second.
    """

    runs: tuple[int, ...]  # the word of the state that each run of key bits comes from
    piece_words: int
    words: int
    own_word: bool  # the first word of the state has nothing but pieces

    def lookup(self, k: Kernel, table: Array, level: Array) -> Lookup:
        first_entry = level[0]
        pieces = [level[1 + word] for word in range(self.piece_words)]
        runs = [(word, level[3 + 2 * n], level[4 + 2 * n]) for n, word in enumerate(self.runs)]

        def entry(state: Sequence[Value]) -> Value:
            key = reduce(or_, (state[word].rotated(by) & bits for word, by, bits in runs))
            return (key + first_entry) * self.words

        def candidates(state: Sequence[Value], _: Sequence[Value]) -> list[Value]:
            fitting, used = entry(state), [state[word] & bits for word, bits in enumerate(pieces)]
            return [table[fitting + n] & ~used[n % self.piece_words] for n in range(self.words)]

        return Lookup(lambda state: entry(state) * 64, lambda _: [], candidates)


class ByBytes(NamedTuple):
    """For anything: each byte of the state that matters rules out some moves. AND them all."""

    slices: tuple[int, ...]  # the word of the state that each byte comes from
    words: int
    ahead: int  # if the layout jumps: how many bytes of flags, after the next level's own
    flag_words: int  # and how many words the flags take

    @property
    def row(self) -> int:
        return row_words(self.words)

    def lookup(self, k: Kernel, table: Array, level: Array) -> Lookup:
        fixed, shifts = level[0], [level[2 + n] for n in range(len(self.slices))]
        size = 256 * self.row
        stride = size * (len(self.slices) + self.ahead)

        def bucket(state: Sequence[Value]) -> Value:
            index = _next_level(k, state[: self.flag_words])[0] if self.flag_words else fixed
            return index * (64 * self.words)

        def keys(state: Sequence[Value]) -> list[Value]:
            """After a jump: the level's place in the table, and the flags that follow its own."""
            if not self.flag_words:
                return []
            index, flags = _next_level(k, state[: self.flag_words], -(-self.ahead // 8))
            return [index * stride, *flags]

        def candidates(state: Sequence[Value], keys: Sequence[Value]) -> list[Value]:
            first, *flags = keys or [fixed * stride]
            seen = [state[word] >> shift for word, shift in zip(self.slices, shifts, strict=True)]
            seen += [flags[n // 8] >> n % 8 * 8 for n in range(self.ahead)]
            rows = (
                table.after(first).after(size * n).vector((byte & 255) * self.row, self.row)
                for n, byte in enumerate(seen)
            )
            return reduce(and_, rows).split()[: self.words]

        return Lookup(bucket, keys, candidates)


def row_words(words: int) -> int:
    """The words of an entry in a table: a power of two, so that it is loaded in one."""
    return 1 << (words - 1).bit_length()


def _next_level(k: Kernel, flags: Sequence[Value], ahead: int = 0) -> tuple[Value, list[Value]]:
    """The lowest clear bit, and so many words of the bits that follow it."""
    nothing = flags[-1] & 0
    padded = [*flags, *[nothing] * ahead]
    window, passed = padded[len(flags) - 1 :], nothing + 64 * (len(flags) - 1)
    for word in reversed(range(len(flags) - 1)):
        here = flags[word] != -1
        window = [k.choose(here, padded[word + n], later) for n, later in enumerate(window)]
        passed = k.choose(here, 64 * word, passed)
    bit = (~window[0]).trailing_zeros()
    return passed + bit, [low >> 1 >> bit | high << (63 - bit) for low, high in pairwise(window)]


def sieve_for(layout: Layout, run: Run) -> Sieve:
    try:
        return _by_key(layout, run)
    except Unfit:
        return _by_bytes(layout, run)


def _every_value(layout: Layout, positions: Sequence[int]) -> Words:
    """A state for each value of these bits, the first being the lowest."""
    values = np.arange(1 << len(positions), dtype=np.uint64)
    states = np.zeros((len(values), layout.words), np.uint64)
    for place, (start, length) in _runs(positions):
        states[:, start // 64] |= (values >> place & (1 << length) - 1) << start % 64
    return states


def _positions(bits: int) -> list[int]:
    return [position for position in range(bits.bit_length()) if bits >> position & 1]


def _runs(positions: Sequence[int]) -> list[tuple[int, tuple[int, int]]]:
    """Runs of neighbouring bits within a word: (place in `positions`, (first bit, length))."""
    runs: list[tuple[int, tuple[int, int]]] = []
    for place, position in enumerate(positions):
        if runs and position == positions[place - 1] + 1 and position % 64:
            runs[-1] = (runs[-1][0], (runs[-1][1][0], runs[-1][1][1] + 1))
        else:
            runs.append((place, (position, 1)))
    return runs


def _spread(places: Sequence[Sequence[int]]) -> tuple[tuple[int, ...], list[list[int]]]:
    """Slots for words: each level's words get slots, and a slot serves one word on all levels."""
    most = {word: max(row.count(word) for row in places) for row in places for word in set(row)}
    slots = tuple(word for word in sorted(most) for _ in range(most[word])) or (0,)
    return slots, [[slots.index(w) + row[:n].count(w) for n, w in enumerate(row)] for row in places]


def _by_bytes(layout: Layout, run: Run) -> Sieve:
    count = len(layout)
    words = -(-int(np.diff(layout.start).max()) // 64)
    if words > _MOST_WORDS:
        raise Unfit(f"a step has more than {64 * _MOST_WORDS} choices")
    if any(counter.width > 8 for counters in layout.counters for counter in counters):
        raise Unfit("it cannot count past 255")
    tested = [layout.tested(index) for index in range(count)]
    flags = (1 << count) - 1 if layout.jump else 0
    reach = max(((bits & flags) >> index + 1).bit_length() for index, bits in enumerate(tested))
    # After a jump one batch holds states of many levels, so all must look at the same bytes.
    looked_at = [reduce(or_, tested) & ~flags] * count if layout.jump else tested
    starts = [[n for n in range(0, bits.bit_length(), 8) if bits >> n & 255] for bits in looked_at]
    slices, slots = _spread([[start // 64 for start in row] for row in starts])
    shape = ByBytes(slices, words, -(-reach // 8), -(-flags.bit_length() // 64))
    if len(slices) + shape.ahead > _MOST_SLICES:
        raise Unfit("a step depends on too much of the board")
    table = aligned((count, len(slices) + shape.ahead, 256, shape.row), np.uint64)
    table[:] = ~np.uint64(0)
    levels = np.zeros((count, 2 + len(slices)), np.uint64)
    for index in range(count):
        run.check()
        levels[index, 0] = index
        levels[index, [2 + slot for slot in slots[index]]] = [n % 64 for n in starts[index]]
        windows = [(slot, n, ~flags) for slot, n in zip(slots[index], starts[index], strict=True)]
        windows += [(len(slices) + n, index + 1 + 8 * n, flags) for n in range(shape.ahead)]
        # A jump never lands on a closed level, so moves that need it closed are left out.
        own = layout.as_words(1 << index & flags)
        table[index, 0] = packed_flags(layout.fits(index, _every_value(layout, []), own), shape.row)
        for slot, start, among in windows:
            if within := 255 << start & among & tested[index]:
                values = _every_value(layout, range(start, within.bit_length()))
                fit = packed_flags(layout.fits(index, values, layout.as_words(within)), shape.row)
                table[index, slot] &= np.tile(fit, (256 // len(fit), 1))
    moves = np.arange(len(layout.level))
    places = 64 * words * layout.level + moves - layout.start[layout.level]
    return Sieve(shape, table.ravel(), levels, places, moves, 64 * words * (count - 1))


def _by_key(layout: Layout, run: Run) -> Sieve:
    pieces = layout.as_words(layout.fields.pieces)
    piece_bits = np.bitwise_count(layout.mask & pieces).sum(axis=1)
    if layout.jump or piece_bits.max() > 1 or (layout.value & pieces).any():
        raise Unfit("its moves do not have one piece each")
    keys = [_positions(layout.tested(n) & ~layout.fields.pieces) for n in range(len(layout))]
    runs = [_runs(positions) for positions in keys]
    sources, slots = _spread([[start // 64 for _, (start, _) in row] for row in runs])
    if max(map(len, keys)) > _MOST_KEY_BITS or len(sources) > _MOST_RUNS:
        raise Unfit("its keys are too long")
    first_entry = np.cumsum([0, *(1 << len(positions) for positions in keys)])
    if first_entry[-1] > _MOST_ENTRIES:  # before every key is tried with every move
        raise Unfit("its tables are too large")
    move, word = np.nonzero(layout.mask & pieces)
    piece = np.full(len(layout.level), -1)
    piece[move] = 64 * word + np.bitwise_count((layout.mask & pieces)[move, word] - np.uint64(1))
    piece_words = 1 + (layout.fields.pieces >> 64 > 0)
    found = []
    for index, positions in enumerate(keys):
        run.check()
        found.append(_candidates(layout, index, positions, piece, piece_words))
    key, move, bit = map(np.concatenate, zip(*found, strict=True))
    words = int(bit.max(initial=0)) // 64 + 1
    if words > _MOST_WORDS or first_entry[-1] * words > _MOST_ENTRIES:
        raise Unfit("its tables are too large")
    levels = np.zeros((len(keys), 3 + 2 * len(sources)), np.uint64)
    levels[:, 0] = first_entry[:-1]
    for index in range(len(layout)):
        run.check()
        used = np.bitwise_or.reduce(layout.mask[layout.moves(index)] & pieces, axis=0)
        levels[index, 1 : 1 + piece_words] = used[:piece_words]
        for slot, (place, (start, length)) in zip(slots[index], runs[index], strict=True):
            levels[index, 3 + 2 * slot :][:2] = (start - place) % 64, (1 << length) - 1 << place
    places = (first_entry[layout.level[move]] + key) * 64 * words + bit
    table = np.zeros(first_entry[-1] * words, np.uint64)
    _set_bits(table, places)
    only_pieces = not ((layout.put[:, 0] | layout.add[:, 0]) & ~pieces[0]).any()
    own_word = only_pieces and piece_words == 1 and layout.is_additive
    shape = ByKey(sources, piece_words, words, own_word)
    return Sieve(shape, table, levels, places, move, 64 * words * int(first_entry[-2]))


def _candidates(
    layout: Layout, index: int, positions: list[int], piece: Ints, piece_words: int
) -> tuple[Ints, Ints, Ints]:
    """Every key and move of a level that fit each other, and the move's bit under that key."""
    within = layout.as_words(sum(1 << position for position in positions))
    key, move = np.nonzero(layout.fits(index, _every_value(layout, positions), within))
    move += layout.start[index]
    width, bit, pieces = 64 * piece_words, piece[move], layout.tested(index) & layout.fields.pieces
    if (loose := bit < 0).any():  # moves without a piece take bits that no piece has
        spare = np.array(_positions(~pieces & (1 << width) - 1))
        if not len(spare):
            raise Unfit("no bit is spare")
        bit[loose] = spare[ranks(key[loose]) % len(spare)]
    return key, move, bit + width * ranks(key * width + bit)
