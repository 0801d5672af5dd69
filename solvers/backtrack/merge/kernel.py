"""The native step from one level's states to the next's.

A *record* is a state's words, and then its number of ways in limbs of 63 bits. Parents are taken a
chunk at a time. Each move is tried on the whole chunk, in vector lanes and without a branch, and
the children that live wait in a queue. Then a hash table finds each child's record, or adds one.
"""

import numpy as np

from puzzlec.solvers.backtrack.merge import frontier as rows
from puzzlec.solvers.jit.staging import Kernel, Value, Variable

DONE, PAUSED, FULL, OVERFLOWED = range(4)
#: The places in `job`. The kernel changes the first three.
POSITION, N_CHILDREN, N_ARCS, N_PARENTS, LEVEL, LIMBS, CAPACITY, TABLE_BITS = range(8)
SHARD, N_SHARDS, IS_SCORED, ARC_CAPACITY = range(8, 12)
JOB_SIZE = 12
LIMB_BITS = 63
CHUNK = 256
QUEUE = 2 * CHUNK + 8  # it is emptied once it has a chunk's worth; a last vector may spill over
_MIXER = 0x9E3779B97F4A7C15


def describe(k: Kernel, words: int, mate_words: int) -> None:
    _Expansion(k, words, mate_words).describe()


def _hashed(words: list[Value]) -> Value:
    mixed = words[0] * _MIXER
    for word in words[1:]:
        mixed = (mixed ^ mixed >> 32 ^ word) * _MIXER
    return (mixed ^ mixed >> 32) * _MIXER


class _Expansion:
    def __init__(self, k: Kernel, words: int, mate_words: int) -> None:
        self.k, self.words, self.mate_words, self.lanes = k, words, mate_words, k.lanes(64)
        self.job = job = k.array("job", np.int64)
        self.parents, self.children = (k.array(name, np.uint64) for name in ("parents", "children"))
        self.parent_scores = k.array("parent_scores", np.int64)
        self.scores, self.gains = k.array("scores", np.int64), k.array("gains", np.int64)
        self.table = k.array("table", np.uint32)
        self.arcs, self.last_arc = k.array("arcs", np.int32), k.array("last_arc", np.int32)
        # In these two each word has a row of its own. The row after them says whence a state came.
        self.chunk, self.queue = k.array("chunk", np.uint64), k.array("queue", np.uint64)
        self.hashes = k.array("hashes", np.uint64)
        self.move_masks, self.clamps = (k.array(n, np.uint64) for n in ("move_masks", "clamps"))
        self.join_start = k.array("join_start", np.int64)
        self.tails, self.heads = k.array("tails", np.int32), k.array("heads", np.int32)

        level = job[LEVEL]
        self.level_masks = k.array("level_masks", np.uint64).after(level * 6 * words)
        self.move_start = k.array("move_start", np.int64).after(level)
        self.clamp_start = k.array("clamp_start", np.int64).after(level)
        self.floor = k.array("floors", np.int64)[level]
        self.limbs, self.is_scored = job[LIMBS], job[IS_SCORED] != 0
        self.record = self.limbs + words
        self.n_children, self.n_arcs = k.variable(job[N_CHILDREN]), k.variable(job[N_ARCS])
        self.n_queued, self.fuel = k.variable(0), k.variable(k.fuel)

    def describe(self) -> None:
        k, job = self.k, self.job
        with k.loop(lambda: (job[POSITION] < job[N_PARENTS]) & (self.fuel.now > 0)):
            size = self._load_chunk()
            for move in k.range(self.move_start[0], self.move_start[1]):
                for first in k.range(0, size, self.lanes):
                    self._try(move, first, size)
                self.fuel.now -= size >> 2
                with k.when((self.n_queued.now >= CHUNK) | (move + 1 == self.move_start[1])):
                    self._empty_queue()
        self._finish(k.choose(job[POSITION] < job[N_PARENTS], PAUSED, DONE))

    def _finish(self, status: Value | int) -> None:
        self.job[N_CHILDREN], self.job[N_ARCS] = self.n_children.now, self.n_arcs.now
        self.k.finish(status)

    def _level_mask(self, row: int) -> list[Value]:
        return [self.level_masks[row * self.words + word] for word in range(self.words)]

    def _load_chunk(self) -> Value:
        """The next parents that are this shard's. Those of two shards have no child in common."""
        k, job, size = self.k, self.job, self.k.variable(0)
        start, end, shard, n_shards = job[POSITION], job[N_PARENTS], job[SHARD], job[N_SHARDS]
        stop = k.choose(start + CHUNK < end, start + CHUNK, end)
        steady = self._level_mask(rows.STEADY)
        for parent in k.range(start, stop):
            state = [self.parents[parent * self.record + word] for word in range(self.words)]
            for row, value in enumerate([*state, parent]):
                self.chunk[row * CHUNK + size.now] = value
            size.now += 1
            with k.when(n_shards > 1):
                mixed = _hashed([word & mask for word, mask in zip(state, steady, strict=True)])
                size.now -= ((mixed >> 32) * n_shards >> 32 != shard).as_bits()
        job[POSITION] = stop
        self.fuel.now -= CHUNK >> 2
        return size.now

    def _try(self, move: Value, first: Value, size: Value) -> None:
        """Queue the children that one move gives one vector of parents."""
        k, lanes, words = self.k, self.lanes, range(self.words)
        *state, parent = (
            self.chunk.vector(row * CHUNK + first, lanes) for row in range(len(words) + 1)
        )
        mask, put, add = (
            self.move_masks.after((move * 3 + row) * self.words)
            for row in (rows.MASK, rows.PUT, rows.ADD)
        )
        fits = k.lane_numbers(lanes, 64) + first < size
        for word in words:
            fits &= state[word] & mask[word] == 0
        alive = k.variable(fits)
        child = [k.variable((state[word] | put[word]) + add[word]) for word in words]
        if self.mate_words:
            for join in k.range(self.join_start[move], self.join_start[move + 1]):
                self._join(child[: self.mate_words], alive, self.tails[join], self.heads[join])
        over, guards, under, need, keep = map(
            self._level_mask, (rows.OVER, rows.GUARDS, rows.UNDER, rows.NEED, rows.KEEP)
        )
        for word in words:
            alive.now &= child[word].now + over[word] & guards[word] == 0
            alive.now &= child[word].now + under[word] & need[word] == need[word]
            child[word].now &= keep[word]
        for clamp in k.range(self.clamp_start[0], self.clamp_start[1]):
            self._clamp(child, clamp)
        values = [*(word.now for word in child), parent | move << 32]
        queues = [self.queue.after(row * QUEUE) for row in range(len(values))]
        self.n_queued.now += self.k.pack(queues, self.n_queued.now, values, alive.now)

    def _clamp(self, child: list[Variable], clamp: Value) -> None:
        for index, word in enumerate(child):
            field, least, most = (
                self.clamps[(clamp * 3 + row) * self.words + index]
                for row in (rows.FIELD, rows.LEAST, rows.MOST)
            )
            value = word.now & field
            is_safe = (value >= least) & (value <= most)
            word.now = self.k.choose(is_safe, word.now - value + least, word.now)

    def _join(self, mates: list[Variable], alive: Variable, tail: Value, head: Value) -> None:
        """Add an edge. It joins the paths that end at its nodes, or closes the only one."""
        k = self.k

        def far_end(slot: Value) -> Value:
            """The path no longer ends at this slot. A node that is on none is its own far end."""
            mate = mates[0].now & 0
            for index, word in enumerate(mates):
                byte = word.now & k.choose(slot >> 3 == index, 255 << (slot & 7) * 8, 0)
                word.now ^= byte
                mate |= byte >> (slot & 7) * 8
            return k.choose(mate == 0, slot, mate)

        alive.now &= mates[0].now & 1 == 0
        one, other = far_end(tail), far_end(head)
        closes = one == head
        for index, word in enumerate(mates):
            alive.now &= ~closes | (word.now == 0)
            for slot, mate in ((one, other), (other, one)):
                shift = (slot & 7) * 8
                written = word.now & ~(255 << shift) | mate << shift
                word.now = k.choose(slot >> 3 == index, written, word.now)
            word.now = k.choose(closes, int(index == 0), word.now)

    def _queued(self, place: Value) -> list[Value]:
        return [self.queue[word * QUEUE + place] for word in range(self.words)]

    def _empty_queue(self) -> None:
        k, job, n_queued = self.k, self.job, self.n_queued.now
        keeps_arcs = job[ARC_CAPACITY] > 0
        lacks_arcs = keeps_arcs & (self.n_arcs.now + n_queued > job[ARC_CAPACITY])
        with k.when((self.n_children.now + n_queued > job[CAPACITY]) | lacks_arcs):
            self._finish(FULL)
        bits = job[TABLE_BITS]
        for place in k.range(0, n_queued):
            self.hashes[place] = mixed = _hashed(self._queued(place))
            self.table.prefetch(mixed >> 64 - bits)
        for place in k.range(0, n_queued):
            origin = self.queue[self.words * QUEUE + place]
            parent, move = origin & 0xFFFFFFFF, origin >> 32
            with k.either(self.is_scored | keeps_arcs) as (with_more, only_counting):
                with with_more:
                    self._enter_with_more(place, bits, parent, move, keeps_arcs)
                with only_counting:
                    self._add_ways(self._record_of(place, bits), parent)
        self.fuel.now -= 2 * n_queued
        self.n_queued.now = 0

    def _record_of(self, place: Value, bits: Value) -> Value:
        """The number of a queued child's record, which is added with no ways if there is none.

        An entry of the table is that number plus one, under some bits of the hash.
        """
        k, state, mixed = self.k, self._queued(place), self.hashes[place]
        last = (1 << bits) - 1
        tag = mixed >> 8 & 0xFFFFFFFF & ~last
        slot, child = k.variable(mixed >> 64 - bits), k.variable(0)
        with k.loop() as probing:
            entry = self.table[slot.now]
            with k.when(entry == 0):
                child.now = self.n_children.now
                self.n_children.now += 1
                self.table[slot.now] = tag | self.n_children.now
                for word, value in enumerate(state):
                    self.children[child.now * self.record + word] = value
                self._clear_ways(child.now)
                probing.leave()
            with k.when(entry ^ tag <= last):
                child.now = (entry ^ tag) - 1
                difference = entry & 0
                for word, value in enumerate(state):
                    difference |= self.children[child.now * self.record + word] ^ value
                with k.when(difference == 0):
                    probing.leave()
            slot.now = slot.now + 1 & last
        return child.now

    def _clear_ways(self, child: Value) -> None:
        for limb in self.k.range(self.words, self.record):
            self.children[child * self.record + limb] = 0

    def _add_ways(self, child: Value, parent: Value) -> None:
        k, carry = self.k, self.k.variable(0)
        ways = self.children.after(child * self.record)
        more = self.parents.after(parent * self.record)
        for limb in k.range(self.words, self.record):
            total = ways[limb] + more[limb] + carry.now
            ways[limb], carry.now = total & (1 << LIMB_BITS) - 1, total >> LIMB_BITS
        with k.when(carry.now != 0):
            self._finish(OVERFLOWED)

    def _enter_with_more(
        self, place: Value, bits: Value, parent: Value, move: Value, keeps_arcs: Value
    ) -> None:
        """Only the ways with the best score count. Each arc names the child's arc before it."""
        k, score = self.k, self.k.variable(0)
        with k.when(self.is_scored):
            score.now = self.parent_scores[parent] + self.gains[move]
        with k.when(score.now >= self.floor):
            n_before = self.n_children.now
            child = self._record_of(place, bits)
            with k.when((child == n_before) | (score.now > self.scores[child])):
                self._clear_ways(child)
                self.scores[child], self.last_arc[child] = score.now, -1
            with k.when(score.now == self.scores[child]):
                self._add_ways(child, parent)
                with k.when(keeps_arcs):
                    for column, value in enumerate([parent, move, self.last_arc[child]]):
                        self.arcs[3 * self.n_arcs.now + column] = value
                    self.last_arc[child] = self.n_arcs.now
                    self.n_arcs.now += 1
