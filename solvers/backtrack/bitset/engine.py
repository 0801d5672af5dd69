"""Drives the bitset kernel, for models that choose a few options out of many.

Such are dominating queens, a set cover, or three pieces on a large board. Probes and splits step
the kernel one node at a time, and read its branch.
"""

from collections.abc import Iterator, Sequence
from math import sqrt
from random import Random

import numpy as np

from puzzlec.compiler.model import Model
from puzzlec.compiler.model.arrays import Ints
from puzzlec.compiler.model.batch import PAD, Batch, renumbered
from puzzlec.compiler.passes.cubes import WHOLE, Cube
from puzzlec.compiler.passes.symmetry import subset_cubes
from puzzlec.solvers.backend import Unfit
from puzzlec.solvers.backtrack import costs
from puzzlec.solvers.backtrack.bitset import kernel
from puzzlec.solvers.backtrack.bitset.tables import Roles, Tables
from puzzlec.solvers.backtrack.engine import (
    MOST_PATHS,
    DepthFirst,
    Estimate,
    Workspace,
    probes_each,
)
from puzzlec.solvers.jit.native import compiled
from puzzlec.solvers.jit.words import unpacked
from puzzlec.solvers.run import Run

_FUEL = 50_000_000  # steps in one call: some tens of milliseconds
_OUTPUT = 1 << 16  # options in one batch
_MOST_PARTS = 64  # of one split; each bans its elder siblings, so their size grows as the square
_PROBES_TO_COMPARE = 300  # for all the cubes together
_FIRST_PROBES = 60
_NODES_A_PROBE = 12  # on average; a deep search gets fewer probes than were asked for
_FEW_FREE = 8  # options outside every budget
_SECONDS_A_CUBE, _MOST_CUBES = 5e-4, 2000  # of symmetry; each costs the runner a little


class Bitset(DepthFirst["_Workspace"]):
    name = "bitset"

    def __init__(self, model: Model, vectors: str, *, if_suited: bool = False) -> None:
        """`if_suited` also refuses, and quickly, the models that other engines are made for."""
        super().__init__(model, _Workspace)
        roles = Roles(model)
        if if_suited and model.has_optional_decisions and roles.is_free.sum() > _FEW_FREE:
            raise Unfit("too many placements are free of any limit on their number")
        self.tables, self.vectors = Tables(roles), vectors
        self.is_hopeless = model.is_hopeless

    def batches(self, cube: Cube, run: Run) -> Iterator[Batch]:
        with self.borrowed(run) as work:
            work.start(cube, listing=True)
            for _ in work.steps(run):
                yield work.batch()

    def cubes_and_seconds(self, run: Run) -> tuple[list[Cube], float]:
        """Cubes that hold every solution with their images, and the time that all should take."""

        def next_option(cube: Cube) -> int | None:
            branch, _ = self._branch(cube, run)
            return branch[0] if branch else None

        guess = self.estimate(WHOLE, _FIRST_PROBES, run.seed, run)
        if run.wanted is not None and guess.solutions:
            return [WHOLE], guess.seconds * min(1, run.wanted / (1 + guess.solutions))
        most = int(min(guess.seconds / _SECONDS_A_CUBE, _MOST_CUBES))
        cubes = subset_cubes(self.model, next_option, most, self.tables.roles.depth)
        return cubes, guess.seconds / sqrt(max(cube.weight for cube in cubes))

    def split(self, cube: Cube, run: Run) -> list[Cube] | None:
        branch, found = self._branch(cube, run)
        if not branch:
            return None if found else []
        tried = branch[:_MOST_PARTS]
        parts = [cube.forcing(option).banning(tried[:place]) for place, option in enumerate(tried)]
        return [*parts, cube.banning(tried)] if found or tried != branch else parts

    def _branch(self, cube: Cube, run: Run) -> tuple[list[int], int]:
        """The options that the cube's root tries, in order, and the solutions counted there."""
        run.check()
        with self.borrowed(run) as work:
            if not work.reach(cube):
                return [], 0
            return self.tables.option_of[work.untried_bits()[::-1]].tolist(), work["found"]

    def estimate(self, cube: Cube, probes: int, seed: int, run: Run) -> Estimate:
        random, totals, dives, nodes = Random(seed), np.zeros(3), 0, 0
        with self.borrowed(run) as work:
            while dives < probes and nodes < probes * _NODES_A_PROBE:
                run.check()
                if not work.reach(cube):
                    return Estimate(0, 0, 0)
                totals += work.dive(random)
                dives, nodes = dives + 1, nodes + work["depth"]
        return Estimate(*(totals / dives).tolist())

    def nodes_in(self, cubes: Sequence[Cube], seed: int, run: Run) -> list[float]:
        probes = probes_each(cubes, _PROBES_TO_COMPARE)
        return [self.estimate(cube, probes, hash((seed, cube)), run).nodes for cube in cubes]


class _Workspace(Workspace):
    def __init__(self, engine: Bitset) -> None:
        super().__init__(kernel.REGISTERS + kernel.REPORTS, _FUEL)
        self.engine, self.tables = engine, engine.tables
        shape, depths = self.tables.shape, self.tables.roles.depth + 1
        self.live, self.branch = np.zeros((2, depths, shape.option_words), np.uint64)
        self.untried, self.path = np.zeros((2, depths), np.int64)
        self.output = np.full((1 + _OUTPUT // depths, depths), PAD, np.int32)
        unmet = np.zeros((depths, self.tables.all_needs.size), np.uint64)
        unmet[0] = self.tables.all_needs
        self.step = compiled(kernel.Describer, engine.vectors, shape).bound(
            **self.tables.buffers,
            live=self.live,
            branch=self.branch,
            unmet=unmet,
            cover=np.zeros((depths, len(self.tables.buffers["lo"])), np.int64),
            untried=self.untried,
            path=self.path,
            gains=np.zeros(64 * shape.option_words, np.int64),
            spare=np.zeros((2, shape.option_words), np.uint64),
            output=self.output,
            saved=self.saved,
        )
        self._banned: tuple[int, ...] = ()
        self._allowed = self.tables.all_options

    def start(self, cube: Cube, *, listing: bool = False) -> None:
        forced = list(dict.fromkeys(cube.forced))
        self.done = self.engine.is_hopeless or len(forced) >= len(self.path)
        if self.done:
            return
        if cube.banned is not self._banned:
            banned = self.tables.set_of(np.array(cube.banned, np.int64))
            self._banned, self._allowed = cube.banned, self.tables.all_options & ~banned
        self.live[0] = self._allowed
        self.path[: len(forced)] = self.tables.bit_of[forced]
        self.saved[: len(kernel.REGISTERS)] = -1, len(forced), listing, *self.output.shape

    def call(self, fuel: int, run: Run) -> None:
        run.check()
        self.saved[self.places["rows"]] = len(self.output)
        self.done = bool(self.step(fuel))
        run.spend(costs.BITSET_STEP * self["work"])

    def batch(self) -> Batch:
        written = self.output[: self["found"]]
        width = (written != PAD).sum(axis=1).max(initial=0)
        batch = renumbered(written[:, :width], self.tables.option_of)
        written.fill(PAD)
        return batch

    def reach(self, cube: Cube) -> bool:
        """Visit the nodes down to the cube's root. False if the way ends before."""
        self.start(cube)
        while not self.done and self["depth"] < self["forced"]:
            self.done = bool(self.step(0))
        return not self.done

    def untried_bits(self) -> Ints:
        depth = self["depth"]
        return np.flatnonzero(unpacked(self.branch[depth]))[: self.untried[depth]]

    def dive(self, random: Random) -> Estimate:
        """What one random path from here says of the tree: each node stands for all its like."""
        paths, nodes, found, work = 1.0, 0.0, 0.0, 0.0
        while True:
            nodes += paths
            found += paths * self["found"]
            work += paths * self["work"]
            depth = self["depth"]
            if not (choices := int(self.untried[depth])):
                return Estimate(nodes, found, work * costs.BITSET_STEP)
            paths = min(paths * choices, MOST_PATHS)
            self._skip_to(depth, int(self.untried_bits()[random.randrange(choices)]))
            self.step(0)

    def _skip_to(self, depth: int, bit: int) -> None:
        """Ban the options of the branch that would be tried before this one."""
        elder = self.branch[depth].copy()
        elder[: bit >> 6] = 0
        elder[bit >> 6] &= np.uint64((-2 << (bit & 63)) % 2**64)
        self.live[depth] &= ~elder
        self.branch[depth] &= ~elder
