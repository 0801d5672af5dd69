"""What our engines have in common."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from random import Random
from typing import Any, Generic, NamedTuple, TypeVar
from weakref import proxy

import numpy as np

from puzzlec.compiler.model import Model
from puzzlec.compiler.model.batch import Batch
from puzzlec.compiler.passes.cubes import WHOLE, Cube
from puzzlec.solvers.backend import Plan, Unfit
from puzzlec.solvers.run import Run

T = TypeVar("T")
W = TypeVar("W", bound="Workspace")
MOST_PATHS = 1e260  # that a probe stands for, so that sums of them stay finite


class Estimate(NamedTuple):
    """Random, but right on average."""

    nodes: float
    solutions: float
    seconds: float


class Engine(Plan):
    """One search, made ready for one model. Several threads may use it at once.

    It reckons its work with `Run.spend`, by which the race shares out the turns.
    """

    name: str
    threaded = True
    estimates = True  # probes can tell what its search will cost
    clock = staticmethod(time.thread_time)  # so a busy machine does not make a cube look long

    def __init__(self, model: Model) -> None:
        self.model, self.cubes = model, [WHOLE]

    def __str__(self) -> str:
        return self.name

    def announce(self, run: Run) -> None:
        run.stats.say(f"engine: {self}")
        super().announce(run)

    def estimate(self, cube: Cube, probes: int, seed: int, run: Run) -> Estimate:
        """The cost of a cube's search, from so many random paths down its tree."""
        raise Unfit(f"the {self.name} engine cannot estimate its work")

    def estimate_all(self, cubes: Sequence[Cube], probes: int, seed: int, run: Run) -> Estimate:
        """The same for many cubes together, with their weights applied to the solutions."""
        sample = cubes if len(cubes) <= probes else Random(seed).sample(cubes, probes)
        totals = np.zeros(3)
        for index, cube in enumerate(sample):
            guess = self.estimate(cube, -(-probes // len(sample)), seed * probes + index, run)
            totals += np.multiply(guess, (1, cube.weight, 1)) * (len(cubes) / len(sample))
        return Estimate(*totals.tolist())

    def effort(self, cubes: Sequence[Cube], run: Run) -> list[float]:
        if not self.estimates:
            return super().effort(cubes, run)
        return [1 + nodes for nodes in self.nodes_in(cubes, run.seed, run)]

    def nodes_in(self, cubes: Sequence[Cube], seed: int, run: Run) -> list[float]:
        """Each cube's nodes, well enough to tell a heavy one from a light one."""
        probes = probes_each(cubes)
        return [
            self.estimate(cube, probes, seed + hash(cube.forced) % 2**31, run).nodes
            for cube in cubes
        ]

    def thorough_probes(self) -> int:
        """The probes for one round of a user's estimate."""
        return 800

    def batches(self, cube: Cube, run: Run) -> Iterator[Batch]:
        """The cube's solutions: a batch after each short step of work, even if it is empty."""
        raise Unfit(f"the {self.name} engine counts, and cannot list solutions")

    def count(self, cube: Cube, run: Run) -> Iterator[int]:
        """Numbers that add up to its count: one after each short step of work, even if 0."""
        return map(len, self.batches(cube, run))


def probes_each(cubes: Sequence[Cube], in_all: int = 4000) -> int:
    """How many probes each of these cubes can have, when they are only to be compared."""
    return max(1, min(30, in_all // max(1, len(cubes))))


@contextmanager
def pooled(pool: list[T], make: Callable[[], T]) -> Iterator[T]:
    """Borrow a kernel and its buffers, so that small cubes need not each make their own."""
    try:
        workspace = pool.pop()
    except IndexError:
        workspace = make()
    try:
        yield workspace
    finally:
        pool.append(workspace)


class Workspace(ABC):
    """A kernel and its memory, for one cube after another. `work["found"]` reads a register."""

    def __init__(self, registers: Sequence[str], fuel: int) -> None:
        self.places = {name: place for place, name in enumerate(registers)}
        self.saved, self.done, self._fuel = np.zeros(len(registers), np.int64), False, fuel

    def __getitem__(self, register: str) -> int:
        return int(self.saved[self.places[register]])

    @abstractmethod
    def start(self, cube: Cube) -> None: ...

    @abstractmethod
    def call(self, fuel: int, run: Run) -> None: ...

    def steps(self, run: Run) -> Iterator[None]:
        fuel = self._fuel >> 6  # little at first, so that an early solution is not kept waiting
        while not self.done:
            self.call(fuel, run)
            fuel = min(2 * fuel, self._fuel)
            run.stats.add("nodes", self["nodes"])
            yield


class DepthFirst(Engine, Generic[W]):
    """An engine whose kernel follows one path at a time, in a workspace for each thread."""

    def __init__(self, model: Model, workspace: Callable[[Any], W]) -> None:
        super().__init__(model)
        self._workspace, self._pool = workspace, list[W]()

    def borrowed(self, run: Run) -> AbstractContextManager[W]:
        def make() -> W:
            with run.stats.stage("compiling"):
                return self._workspace(proxy(self))  # no cycle, so memory goes at once

        return pooled(self._pool, make)

    def count(self, cube: Cube, run: Run) -> Iterator[int]:
        with self.borrowed(run) as work:
            work.start(cube)
            for _ in work.steps(run):
                yield work["found"]
