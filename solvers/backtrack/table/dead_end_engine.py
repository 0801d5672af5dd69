"""The table engine for a small packing, where it branches at dead ends out of its order.

A state is its open cells, its pieces, its bucket and its candidates. As in `sieves.ByBytes`, each
*slice* of the two words rules out some moves. The cells are first rotated so that the bucket's own
is at bit 0, and so all the buckets of a sort share one table, small enough to stay in the cache.
A cube's parts still come from the fixed order.

Limits: 64 cells, each covered once, and 32 pieces, each used at most once.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from operator import or_

import numpy as np

from puzzlec.compiler.model import Model, Sweep
from puzzlec.compiler.model.arrays import Bools, Ints
from puzzlec.compiler.passes.cubes import Cube
from puzzlec.solvers.backend import Unfit
from puzzlec.solvers.backtrack import costs
from puzzlec.solvers.backtrack.engine import Estimate
from puzzlec.solvers.backtrack.table import probing
from puzzlec.solvers.backtrack.table.dead_ends import Buckets, Ends
from puzzlec.solvers.backtrack.table.engine import Table, take_lowest
from puzzlec.solvers.backtrack.table.sieves import row_words
from puzzlec.solvers.jit import batches
from puzzlec.solvers.jit.batches import Program, Stage, State
from puzzlec.solvers.jit.staging import Kernel, Value
from puzzlec.solvers.jit.words import Words, packed_flags
from puzzlec.solvers.run import Run

_SLICE = 5  # bits; wider slices are fewer, but their tables fall out of the cache

#: For each slice, its word and its lowest bit.
Slices = tuple[tuple[int, int], ...]


def kernel(k: Kernel, ends: Ends, slices: Slices, words: int, listing: bool) -> None:
    search = batches.Describer(k, 3 + words, np.uint64, k.lanes(64), listing)
    table, shapes = k.array("table", np.uint64), k.array("shapes", np.uint64)
    moves, row = k.array("moves_of", np.uint64), row_words(words)

    def take(state: State) -> tuple[State, Value, State]:
        cells, pieces, bucket, *candidates = state
        bit, rest = take_lowest(k, candidates)
        shape = (ends.sort(bucket, k.choose) * (64 * words) + bit) * 2
        draft = [cells ^ shapes[shape].rotated(-bucket), pieces, shape]
        links = [bucket * (64 * words) + bit] if listing else []
        return [cells, pieces, bucket, *rest], reduce(or_, rest) != 0, [*draft, *links]

    def locate(draft: State) -> State:
        cells = draft[0]
        cell, way = ends.branch(cells, k.choose)
        bucket = 64 * way + cell.trailing_zeros()
        first = ends.sort(bucket, k.choose) * (len(slices) * row << _SLICE)
        return [*draft[:3], bucket, cells.rotated(bucket), first]

    def sift(draft: State) -> State:
        cells, pieces, shape, bucket, seen, first = draft
        pieces ^= shapes[shape + 1]
        fit = moves.vector(bucket * row, row)
        for n, (word, low) in enumerate(slices):
            # The slice times `row`. Unlike a shift, a rotation takes no copy of the word.
            entry = (seen, pieces)[word].rotated(low - row.bit_length() + 1) & (2**_SLICE - 1) * row
            fit &= table.after(first).after(n * row << _SLICE).vector(entry, row)
        return [cells, pieces, bucket, *fit.split()[:words]]

    def judge(child: State) -> tuple[Value, Value]:
        return reduce(or_, child[3:]) != 0, child[0] == 0

    alive = Stage(keep=lambda draft: ends.walled_in(draft[0]) == 0)
    stepper = batches.Stepper(take, [alive, Stage(locate), Stage(sift, one_by_one=True)], judge)
    search.describe(k.array("depths", np.int64)[0], lambda _: stepper)


class EndsTable(Table):
    def __init__(self, model: Model, sweep: Sweep, vectors: str, run: Run) -> None:
        if np.count_nonzero(model.supply[sweep.items]) > 64:
            raise Unfit("it has more than 64 cells")
        super().__init__(model, sweep, vectors, run)
        self.buckets = Buckets(self.layout, run)
        self.seconds_a_node = costs.DEAD_END_NODE

    def __str__(self) -> str:
        return f"table, by dead ends and then {self.sweep.name}"

    def prepare(self, run: Run) -> None:
        buckets = self.buckets
        shapes, words = buckets.shapes, buckets.words
        looked_at = np.bitwise_or.reduce(shapes, axis=(0, 1)).tolist()
        looked_at[0] &= ~1  # the bucket's own cell
        slices: Slices = tuple((w, low) for w in (0, 1) for low in _covering(looked_at[w]))
        size = len(shapes), len(slices), 1 << _SLICE, row_words(words)
        table = batches.aligned(size, np.uint64)
        for n, (word, low) in enumerate(slices):
            run.check()
            entries = table[:, n, ::-1, :words]  # by the bits that are gone
            entries[:, 0] = ~np.uint64(0)
            for bit in range(_SLICE):
                spared = packed_flags(shapes[..., word] >> low >> bit & 1 == 0, words)[:, None]
                entries[:, 1 << bit : 2 << bit] = entries[:, : 1 << bit] & spared
        depths = len(self.layout)
        self._tables = {"table": table, "shapes": shapes, "depths": np.array([depths], np.int64)}
        self._program = Program(kernel, (buckets.ends, slices, words), depths, 3 + words, "u8")

    @cached_property
    def _option_after(self) -> Ints:
        options: Ints = (self.buckets.options.ravel() + 1).astype(np.int32)
        return options

    def estimate_all(self, cubes: Sequence[Cube], probes: int, seed: int, run: Run) -> Estimate:
        """As `probing.probe`, but a depth at a time."""
        if not cubes:
            return Estimate(0, 0, 0)
        buckets, layout, random = self.buckets, self.layout, np.random.default_rng(seed)
        starts = [probing.start(layout, cube) for cube in cubes]
        states = buckets.translated(np.concatenate(starts))
        home = np.repeat(np.arange(len(cubes)), [*map(len, starts)])
        allowed = np.array([probing.allowed_moves(layout, cube)[layout.move] for cube in cubes])
        weights = np.array([cube.weight for cube in cubes])
        paths, nodes, solutions = np.ones(len(states)), 0.0, 0.0
        while len(states):
            run.check()
            is_full = states[:, 0] == 0
            solutions += float(paths[is_full] @ weights[home[is_full]])
            alive = np.flatnonzero(~is_full & (buckets.ends.walled_in(states[:, 0]) == 0))
            if len(alive) > probes:
                kept, shares = probing.thinned(paths[alive], 0 * alive, probes, random)
                alive = alive[kept]
                paths[alive] = shares
            parent, option = buckets.children(states[alive])
            is_allowed = allowed[home[alive[parent]], option]
            parent, option = alive[parent[is_allowed]], option[is_allowed]
            states = states[parent] ^ buckets.takes[option]
            home, paths = home[parent], paths[parent]
            nodes += float(paths.sum())
        return Estimate(nodes, solutions, nodes * self.seconds_a_node)

    def _entered(self, state: Words, allowed: Bools) -> tuple[dict[str, Words], list[int]]:
        buckets = self.buckets
        is_allowed = np.append(allowed[self.layout.move], True)[buckets.options]
        moves = batches.aligned((len(is_allowed), row_words(buckets.words)), np.uint64)
        moves[:, : buckets.words] = packed_flags(buckets.is_move & is_allowed, buckets.words)
        return {"moves_of": moves}, [*buckets.translated(state[None])[0].tolist(), buckets.full, 1]


def _covering(bits: int) -> Iterator[int]:
    """The lowest bits of the fewest slices that hold all these."""
    while bits:
        yield (low := (bits & -bits).bit_length() - 1)
        bits &= -1 << low + _SLICE
