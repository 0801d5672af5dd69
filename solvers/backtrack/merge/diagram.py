"""All the layers of a merged search, with the arcs between them: every solution, by its rank.

A walk back from the last state meets no dead end. If a state's arcs come from parents with 4, 8 and
16 ways, then its way of rank 13 is the third parent's way of rank 1.
"""

from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlec.compiler.model.arrays import Ints
from puzzlec.compiler.model.batch import Batch, batch_of_runs
from puzzlec.solvers.backend import Unfit
from puzzlec.solvers.backtrack.merge.layers import Layers, OutOfRoom
from puzzlec.solvers.run import Run

_MOVES_A_BATCH = 500_000
_ONLY_STATE = np.zeros(1, np.int64)  # after the last level, every field has ended


class Diagram:
    def __init__(self, layers: Layers, memory: int) -> None:
        self._layers, self._frontier, self._memory = layers, layers.frontier, memory
        self._made = [] if self._frontier.is_hopeless else [layers.first()]

    def grow(self, run: Run) -> Iterator[None]:
        """Make the layers that are still missing, with pauses."""
        while self._made and (last := self._made[-1]).level < self._frontier.n_levels:
            try:
                layer = yield from self._layers.after(last, self._memory, run)
            except OutOfRoom:
                cure = "raise backtrack:memory, or try engine=auto"
                raise Unfit(f"the merged states do not all fit in the memory; {cure}") from None
            self._memory -= layer.bytes
            self._made.append(layer)
            if not layer.size:
                self._made.clear()
            yield

    @property
    def total(self) -> int:
        return int(self._ways(-1, _ONLY_STATE)[0]) if self._made else 0

    @property
    def score(self) -> int | None:
        """That of all its solutions."""
        return int(self._made[-1].shards[0].scores[0]) if self._made else None

    def batches(self, run: Run) -> Iterator[Batch]:
        done = 0
        for size in self._batch_sizes():
            if done >= self.total:
                return
            yield self._solutions(list(range(done, min(self.total, done + size))), run)
            done += size

    def draws(self, random: Random, run: Run) -> Iterator[Batch]:
        for size in self._batch_sizes() if (total := self.total) else ():
            yield self._solutions([random.randrange(total) for _ in range(size)], run)

    def _batch_sizes(self) -> Iterator[int]:
        """Small at first, since a few solutions may do."""
        size = 1
        while True:
            yield size
            size = min(16 * size, 1 + _MOVES_A_BATCH // len(self._made))

    def _ways(self, level: int, states: Ints) -> NDArray[Any]:
        return self._made[level].shards[0].ways(states, self._frontier.words)

    def _solutions(self, ranks: list[int], run: Run) -> Batch:
        rank = np.array(ranks, np.int64 if self.total < 1 << 63 else object)
        state = np.zeros(len(ranks), np.int64)
        moves = np.empty((len(ranks), self._frontier.n_levels), np.int64)
        for level in reversed(range(self._frontier.n_levels)):
            run.check()
            [shard] = self._made[level + 1].shards
            parent, move, earlier = shard.arcs.T
            arc = shard.last_arc[state]
            while (beyond := rank >= (ways := self._ways(level, parent[arc]))).any():
                rank[beyond] -= ways[beyond].astype(rank.dtype)
                arc[beyond] = earlier[arc[beyond]]
            state, moves[:, level] = parent[arc], move[arc]
        table = self._frontier.options
        return batch_of_runs(table.lengths[moves].sum(axis=1), table.take(moves.ravel()).column)
