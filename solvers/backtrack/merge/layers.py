"""Makes each level's states from those of the level before, on one thread or several."""

from collections.abc import Generator, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlec.compiler.model.arrays import Ints
from puzzlec.solvers.backtrack import costs
from puzzlec.solvers.backtrack.engine import pooled
from puzzlec.solvers.backtrack.merge import kernel
from puzzlec.solvers.backtrack.merge.frontier import Frontier
from puzzlec.solvers.jit.native import compiled
from puzzlec.solvers.jit.words import Words
from puzzlec.solvers.run import Run
from puzzlec.solvers.threads import merged

Arcs = NDArray[np.int32]
_FUEL = 3_000_000
_LEAST_CAPACITY, _MOST_CAPACITY = 1500, 1 << 28  # states in a shard
_WORTH_A_THREAD = 30_000  # states
#: The scores, last arcs and arcs of a shard that needs none.
_UNUSED = np.zeros(0, np.int64), np.zeros(0, np.int32), np.zeros((0, 3), np.int32)


class Scoring(NamedTuple):
    """To keep only the ways to a state whose moves have the greatest sum of gains."""

    gains: Ints  # for each move
    floors: Ints  # for each level, the least score that is still of use after it


class Shard(NamedTuple):
    """Some of a layer's states. The arrays after the first are empty where they are not needed."""

    records: Words
    scores: Ints
    last_arc: Arcs  # for each state
    arcs: Arcs  # rows of (parent, move, the state's arc before this one or -1)

    def ways(self, states: Ints, words: int) -> NDArray[Any]:
        """Machine integers if one limb holds them, and else Python's."""
        first, *others = self.records[states, words:].astype(np.int64).T
        higher = (limb.astype(object) << kernel.LIMB_BITS * n for n, limb in enumerate(others, 1))
        ways: NDArray[Any] = sum(higher, first)
        return ways


class Layer(NamedTuple):
    """The states that come to a level."""

    level: int
    shards: list[Shard]

    @property
    def size(self) -> int:
        return sum(len(shard.records) for shard in self.shards)

    @property
    def bytes(self) -> int:
        return sum(array.nbytes for shard in self.shards for array in shard)

    def halves(self) -> list["Layer"]:
        if len(self.shards) > 1:
            middle = len(self.shards) // 2
            return [self._replace(shards=x) for x in (self.shards[:middle], self.shards[middle:])]
        [shard] = self.shards
        middle = len(shard.records) // 2
        return [
            Layer(self.level, [shard._replace(records=shard.records[s], scores=shard.scores[s])])
            for s in (slice(middle), slice(middle, None))
        ]

    def widened(self) -> "Layer":
        """With one more limb for the ways."""
        shards = [s._replace(records=np.pad(s.records, [(0, 0), (0, 1)])) for s in self.shards]
        return Layer(self.level, shards)


class OutOfRoom(Exception):
    """A layer needs more memory than is left."""


class _Overflow(Exception):
    """Some number of ways needs another limb."""


class Layers:
    """With `linked`, each layer is one shard, with the arcs that lead to its states."""

    def __init__(
        self, frontier: Frontier, scoring: Scoring | None, vectors: str, *, linked: bool = False
    ) -> None:
        self.frontier, self.scoring, self.linked = frontier, scoring, linked
        self.vectors = vectors
        self._pool: list[_Expander] = []
        self._recent = 0.0  # about the largest of the last few layers

    def first(self) -> Layer:
        records = np.array([[0] * self.frontier.words + [1]], np.uint64)
        return Layer(0, [Shard(records, np.zeros(1, np.int64), *_UNUSED[1:])])

    def after(self, parents: Layer, memory: int, run: Run) -> Generator[None, None, Layer]:
        """Returns the next layer. A large one takes long, so there are pauses on the way."""
        size = parents.size
        n_shards = 1 if self.linked else max(1, min(run.jobs, size // _WORTH_A_THREAD))
        # One state cannot be halved, and its children are no more than the model's options.
        room = memory // n_shards if size > 1 else 1 << 60
        expected = int(1.2 * max(size, self._recent)) // n_shards
        tasks = [
            partial(self._shard, parents, (index, n_shards), expected, room)
            for index in range(n_shards)
        ]
        shards = []
        try:
            for shard in merged(tasks, run, 2 * n_shards) if n_shards > 1 else tasks[0](run):
                if shard is None:
                    yield
                else:
                    shards.append(shard)
        except _Overflow:
            return (yield from self.after(parents.widened(), memory, run))
        layer = Layer(parents.level + 1, [shard for shard in shards if len(shard.records)])
        self._recent = max(layer.size, 0.9 * self._recent)
        run.stats.add("states", layer.size)
        return layer

    def _shard(
        self, parents: Layer, which: tuple[int, int], expected: int, room: int, run: Run
    ) -> Iterator[Shard | None]:
        """A thread keeps its expander until it ends, which may be after its layer is given up."""
        with pooled(self._pool, lambda: _Expander(self, run)) as expander:
            shard = yield from expander.shard(parents, which, expected, room, run)
        yield shard


class _Expander:
    """The kernel, with the buffers of one thread."""

    def __init__(self, layers: Layers, run: Run) -> None:
        frontier, scoring = layers.frontier, layers.scoring
        self._linked, self._scored = layers.linked, scoring is not None
        self._words, self._moves = frontier.words, np.diff(frontier.start).tolist()
        self._price = costs.MERGED_STATE + costs.MERGED_MATES * bool(frontier.mate_words)
        self._job = np.zeros(kernel.JOB_SIZE, np.int64)
        gains, floors = scoring or (np.zeros(0, np.int64), np.zeros(frontier.n_levels, np.int64))
        with run.stats.stage("compiling"):
            code = compiled(kernel.describe, layers.vectors, frontier.words, frontier.mate_words)
        self._kernel = code.bound(
            job=self._job,
            gains=gains,
            floors=floors,
            chunk=np.zeros((frontier.words + 1, kernel.CHUNK), np.uint64),
            queue=np.zeros((frontier.words + 1, kernel.QUEUE), np.uint64),
            hashes=np.zeros(kernel.QUEUE, np.uint64),
            move_masks=frontier.move_masks,
            move_start=frontier.start,
            level_masks=frontier.level_masks,
            clamps=frontier.clamps,
            clamp_start=frontier.clamp_start,
            join_start=frontier.joins.start,
            tails=frontier.joins.column,
            heads=frontier.joins.value,
            parent_scores=_UNUSED[0],
            scores=_UNUSED[0],
            last_arc=_UNUSED[1],
            arcs=_UNUSED[2],
        )

    def shard(
        self, parents: Layer, which: tuple[int, int], expected: int, room: int, run: Run
    ) -> Generator[None, None, Shard]:
        """One share of the children. If they do not fit their arrays, it starts again."""
        record = parents.shards[0].records.shape[1]
        # Besides its record, a state has up to four entries of the table, and perhaps more arrays.
        state_bytes = 8 * record + 16 + 12 * self._scored + 36 * self._linked
        most = min(_MOST_CAPACITY, max(_LEAST_CAPACITY, room // state_bytes))
        capacity = min(most, max(_LEAST_CAPACITY, expected))
        while isinstance(made := (yield from self._fill(parents, which, capacity, run)), float):
            if capacity == most:
                raise OutOfRoom
            capacity = min(most, int(capacity * min(16, max(2, 1.2 / made))))
        return made

    def _fill(
        self, parents: Layer, which: tuple[int, int], capacity: int, run: Run
    ) -> Generator[None, None, Shard | float]:
        """The shard; or, if it outgrows `capacity`, the share of the parents that filled it."""
        job, record = self._job, parents.shards[0].records.shape[1]
        bits = (2 * capacity).bit_length()
        records = np.empty((capacity, record), np.uint64)
        scores, last_arc, arcs = _UNUSED
        if self._scored or self._linked:
            scores, last_arc = np.empty(capacity, np.int64), np.empty(capacity, np.int32)
            arcs = np.empty((2 * capacity * self._linked, 3), np.int32)
            self._kernel.take(scores=scores, last_arc=last_arc, arcs=arcs)
        self._kernel.take(children=records, table=np.zeros(1 << bits, np.uint32))
        limbs = record - self._words
        job[:] = 0, 0, 0, 0, parents.level, limbs, capacity, bits, *which, self._scored, len(arcs)
        done = 0
        for shard in parents.shards:
            self._kernel.take(parents=shard.records, parent_scores=shard.scores)
            job[kernel.POSITION], job[kernel.N_PARENTS] = 0, len(shard.records)
            while (status := self._call(parents.level, which[1], run)) == kernel.PAUSED:
                yield
            done += int(job[kernel.POSITION])
            if status == kernel.OVERFLOWED:
                raise _Overflow
            if status == kernel.FULL:
                return done / parents.size
        size = job[kernel.N_CHILDREN]
        return Shard(records[:size], scores[:size], last_arc[:size], arcs[: job[kernel.N_ARCS]])

    def _call(self, level: int, n_shards: int, run: Run) -> int:
        run.check()
        job = self._job
        parents, children = int(job[kernel.POSITION]), int(job[kernel.N_CHILDREN])
        status = self._kernel(_FUEL)
        tried = (int(job[kernel.POSITION]) - parents) * self._moves[level] / n_shards
        made = int(job[kernel.N_CHILDREN]) - children
        run.spend(costs.KERNEL_CALL + self._price * made + costs.MERGED_MOVE * tried)
        return status
