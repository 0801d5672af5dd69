"""The native step of a beam: from the states of one level to the best of their children.

A state's *score* is a price for each misfit, less the outlook of its tallies; lower is better.
Children with no new misfit are tried first, then those with one, and so on. A histogram of their
scores tells the *cut*, from which on a child cannot be among the best, and most parents are too
near the cut to afford a misfit. The children that make it are then built, best first.
"""

from collections.abc import Iterator

import numpy as np

from puzzlec.solvers.backtrack.beam import schedules
from puzzlec.solvers.backtrack.beam.sites import MOST_PORTS
from puzzlec.solvers.backtrack.beam.stocks import LANES
from puzzlec.solvers.jit.rows import Rows
from puzzlec.solvers.jit.staging import Array, Kernel, Value

#: The places in `job`: first what the kernel changes, then what it only reads.
LEVEL, N_STATES, NEW_MISFITS, POSITION, N_CHILDREN, N_WITHIN, CUT, BEST_STEP, BEST_SCORE = range(9)
N_LEVELS, WIDTH, SEED, PRICE, MOST_MISFITS, N_LABELS, N_STOCKS, WORDS, PLANES = range(9, 18)
SIDES, RECORD, TALLIES, REGISTERS, COUNTERS, ONE_LEFT = range(18, 24)
JOB_SIZE = 24
#: A state's record has its misfits, its score, the stocks' bits, and the parts that `job` places.
MISFITS, SCORE, BITS = range(3)
RECORD_LANES = 8
N_SCORES = 1 << 13
CHILD_ROOM = 3  # times the width. At most twice the width are within the cut
UNIT = 64  # of score, for a factor of e
#: `BEST_STEP` is the least that a placement has added to a score on this level; at first, this.
NO_STEP = 1 << 40
_PAR = N_SCORES // 4  # for a child that scores as the best parent did
_NOISE_BITS = 2  # added to each score by the seed, to break ties
_MIXER = 0x9E3779B97F4A7C15


def describe(k: Kernel) -> None:
    _Step(k).describe()


class _Step:
    def __init__(self, k: Kernel) -> None:
        self.k, self.job = k, k.array("job", np.int64)
        self.sizes = [self.job[place] for place in range(JOB_SIZE)]
        self.states, self.state_bits = k.array("states", np.int32), k.array("bits", np.uint64)
        self.children = k.array("children", np.int64)  # score:16, new misfits:4, parent:24, slot:20
        self.trail, self.histogram = k.array("trail", np.int32), k.array("histogram", np.int32)
        self.hits = k.array("hits", np.uint64)
        self.levels, self.outlook = k.array("levels", np.int32), k.array("outlook", np.int32)
        self.open, self.fitting = k.array("open", np.uint64), k.array("fitting", np.uint64)
        self.placement_at = k.array("placement_at", np.int32)
        self.labels, self.awaited = k.array("labels", np.int32), k.array("awaited", np.int32)
        self.sorts, self.copies = k.array("sorts", np.int32), k.array("copies", np.int32)
        self.spends, self.contents = Rows(k, "spends"), Rows(k, "contents")
        self.fuel = k.variable(k.fuel)

    def describe(self) -> None:
        k, job = self.k, self.job
        with k.loop(lambda: self._is_unfinished() & (self.fuel.now > 0)):
            self.level = job[LEVEL]
            self.row = self.levels.after(self.level * schedules.LEVEL_SIZE)
            self.site, self.n_behind = self.row[schedules.SITE], self.row[schedules.N_BEHIND]
            with k.either(job[NEW_MISFITS] <= self.n_behind) as (trying, building):
                with trying:
                    self._try_parents()
                with building:
                    self._build_children()
        k.finish(self._is_unfinished().as_bits())

    def _is_unfinished(self) -> Value:
        return (self.job[LEVEL] < self.sizes[N_LEVELS]) & (self.job[N_STATES] > 0)

    def _resumed(self, end: Value) -> Iterator[Value]:
        """The positions up to `end`, while there is fuel."""
        with self.k.loop(lambda: (self.job[POSITION] < end) & (self.fuel.now > 0)):
            position = self.job[POSITION]
            self.job[POSITION] = position + 1
            self.fuel.now -= 1
            yield position

    def _record(self, level: Value, state: Value) -> tuple[Array, Array]:
        """Its fields, and its stocks' bits. Levels take turns with two halves of the buffer."""
        start = ((level & 1) * self.sizes[WIDTH] + state) * self.sizes[RECORD]
        return self.states.after(start), self.state_bits.after((start + BITS) >> 1)

    def _ports(self, *, ahead: bool) -> Iterator[tuple[Value, Value]]:
        """Each port of the site, or its side if ahead; and the place of its register."""
        ends = (self.n_behind, self.row[schedules.N_PORTS]) if ahead else (0, self.n_behind)
        for n in self.k.range(*ends):
            port = self.row.after(schedules.PORTS + 2 * n)
            yield port[0], self.sizes[REGISTERS] + port[1]

    def _counters(self, stock: Value) -> Iterator[Value]:
        row = self.sorts[self.site] * self.sizes[N_STOCKS] + stock
        return (self.sizes[COUNTERS] + counter for counter, _ in self.spends[row])

    def _shift(self, state: Array, label_class: Value, change: Value | int) -> Value:
        """Change a tally. Returns what that adds to the score."""
        place = self.sizes[TALLIES] + label_class
        tally = state[place]
        state[place] = tally + change
        return self.outlook[tally] - self.outlook[tally + change]

    def _lay(self, state: Array, stock: Value, labels: Array, sign: int) -> Value:
        """Tally a placement, or take that back. Returns what it adds to the score."""
        step = self.k.variable(0)
        for _, label_class in self.contents[stock]:
            step.now += self._shift(state, label_class, -sign * self.sizes[ONE_LEFT])
        for side, _ in self._ports(ahead=True):
            step.now += self._shift(state, self.awaited[labels[side]], sign)
        return step.now

    def _labels_of(self, slot: Value) -> Array:
        n_slots = self.sizes[PLANES] * self.sizes[WORDS] * 64
        return self.labels.after(self.placement_at[self.site * n_slots + slot] * self.sizes[SIDES])

    def _try_parents(self) -> None:
        k, job, new = self.k, self.job, self.job[NEW_MISFITS]
        for parent in self._resumed(job[N_STATES]):
            state, bits = self._record(self.level, parent)
            with k.when(new == 0):  # its links with this site stop waiting, whatever is laid
                for _, register in self._ports(ahead=False):
                    change = self._shift(state, self.awaited[state[register]], -1)
                    state[SCORE] = state[SCORE] + change
            score, misfits = state[SCORE] + new * self.sizes[PRICE], state[MISFITS] + new
            is_legal = (misfits >= self.row[schedules.LEAST_MISFITS]) & (
                misfits <= self.sizes[MOST_MISFITS]
            )
            has_hope = (job[CUT] == N_SCORES) | (score + job[BEST_STEP] < job[CUT])
            with k.when(is_legal & has_hope):
                for slot, stock in self._slots(state, bits, new):
                    self._try(state, score, (new << 24 | parent) << 20 | slot, slot, stock)
        with k.when(job[POSITION] == job[N_STATES]):
            job[POSITION], job[NEW_MISFITS] = 0, new + 1
            with k.when(new == self.n_behind):
                self._rank()

    def _slots(self, state: Array, bits: Array, new: Value) -> Iterator[tuple[Value, Value]]:
        """Those that are left and have just this many misfits, each with its stock."""
        k, words = self.k, self.sizes[WORDS]
        size = self.sizes[PLANES] * words
        self.fuel.now -= size >> 2
        for plane in k.range(0, self.sizes[PLANES]):
            for word in k.range(0, words, LANES):
                at = plane * words + word
                hits = self.open.vector(self.site * size + at, LANES) & bits.vector(word, LANES)
                # Each slot counts its misfits in binary, with a vector for each digit.
                digits = [k.variable(hits & 0) for _ in range(MOST_PORTS.bit_length())]
                for port, register in self._ports(ahead=False):
                    mask = (port * self.sizes[N_LABELS] + state[register]) * size
                    carry = ~self.fitting.vector(mask + at, LANES)
                    for digit in digits:
                        digit.now, carry = digit.now ^ carry, digit.now & carry
                for place, digit in enumerate(digits):
                    hits &= digit.now ^ (new >> place & 1) - 1
                self.hits.write(word, hits)
                for lane in k.ones((hits != 0).as_bits()):
                    for bit in k.ones(self.hits[word + lane]):
                        yield (at + lane) * 64 + bit, (word + lane) * 64 + bit

    def _try(self, state: Array, base: Value, child: Value, slot: Value, stock: Value) -> None:
        k, job = self.k, self.job
        self.fuel.now -= 4
        is_affordable = k.variable(1)
        for counter in self._counters(stock):
            is_affordable.now &= (state[counter] > 0).as_bits()
        with k.when(is_affordable.now != 0):
            labels = self._labels_of(slot)
            mixed = ((self.level << 20 | slot) ^ self.sizes[SEED]) * _MIXER
            noise = (mixed ^ mixed >> 32) * _MIXER >> 64 - _NOISE_BITS
            step = self._lay(state, stock, labels, 1) + noise + _PAR
            self._lay(state, stock, labels, -1)
            job[BEST_STEP] = k.choose(step < job[BEST_STEP], step, job[BEST_STEP])
            score = k.choose(base + step < 0, 0, base + step)
            score = k.choose(score < N_SCORES, score, N_SCORES - 1)
            with k.when(score < job[CUT]):
                self._keep(score, child)

    def _keep(self, score: Value, child: Value) -> None:
        k, job, histogram, width = self.k, self.job, self.histogram, self.sizes[WIDTH]
        self.children[job[N_CHILDREN]] = score << 48 | child
        job[N_CHILDREN], job[N_WITHIN] = job[N_CHILDREN] + 1, job[N_WITHIN] + 1
        histogram[score] = histogram[score] + 1
        with k.loop(lambda: job[N_WITHIN] - histogram[job[CUT]] >= width):
            job[N_WITHIN] = job[N_WITHIN] - histogram[job[CUT]]
            job[CUT] = job[CUT] - 1
        with k.when(job[N_CHILDREN] == CHILD_ROOM * width):
            job[N_CHILDREN] = 0
            for n in k.range(0, CHILD_ROOM * width):
                kept = self.children[job[N_CHILDREN]] = self.children[n]
                job[N_CHILDREN] = job[N_CHILDREN] + (kept >> 48 <= job[CUT]).as_bits()

    def _rank(self) -> None:
        """Each score's count becomes the place of its first child."""
        k, total, n_empty = self.k, self.k.variable(0), self.k.variable(0)
        for score in k.range(0, self.job[CUT] + 1):
            count = self.histogram[score]
            self.histogram[score] = total.now
            total.now += count
            n_empty.now += (total.now == 0).as_bits()
        self.job[BEST_SCORE] = n_empty.now
        self.fuel.now -= N_SCORES >> 3

    def _build_children(self) -> None:
        k, job, width = self.k, self.job, self.sizes[WIDTH]
        for n in self._resumed(job[N_CHILDREN]):
            child = self.children[n]
            score = child >> 48
            place = self.histogram[score]
            with k.when((score <= job[CUT]) & (place < width)):
                self.histogram[score] = place + 1
                self._build(place, child, score - job[BEST_SCORE])
        with k.when(job[POSITION] == job[N_CHILDREN]):
            job[N_STATES] = k.choose(job[N_WITHIN] < width, job[N_WITHIN], width)
            job[LEVEL], job[CUT], job[BEST_STEP] = self.level + 1, N_SCORES, NO_STEP
            for count in (NEW_MISFITS, POSITION, N_CHILDREN, N_WITHIN):
                job[count] = 0
            for score in k.range(0, N_SCORES + 1, RECORD_LANES):
                self.histogram.fill(score, score & 0, RECORD_LANES)

    def _build(self, place: Value, child: Value, score: Value) -> None:
        k = self.k
        new, parent, slot = child >> 44 & 15, child >> 20 & 0xFFFFFF, child & 0xFFFFF
        source, _ = self._record(self.level, parent)
        state, bits = self._record(self.level + 1, place)
        for field in k.range(0, self.sizes[RECORD], RECORD_LANES):
            state.write(field, source.vector(field, RECORD_LANES))
        self.fuel.now -= 4 + (self.sizes[RECORD] >> 4)
        state[MISFITS], state[SCORE] = state[MISFITS] + new, score
        stock, labels = slot % (self.sizes[WORDS] * 64), self._labels_of(slot)
        bits[stock >> 6] = bits[stock >> 6] ^ (self.copies[stock] == 1).as_bits() << (stock & 63)
        for counter in self._counters(stock):
            state[counter] = state[counter] - 1
        self._lay(state, stock, labels, 1)
        for side, register in self._ports(ahead=True):
            state[register] = labels[side]
        step = self.trail.after(2 * (self.level * self.sizes[WIDTH] + place))
        step[0], step[1] = parent, slot
