"""An engine whose kernel backtracks in batches (`jit/batches.py`). Those also run on a GPU."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator

from puzzlec.compiler.model import Model
from puzzlec.compiler.model.arrays import Ints
from puzzlec.compiler.passes.cubes import Cube
from puzzlec.solvers.backtrack.engine import Engine, pooled
from puzzlec.solvers.jit.batches import Memory, Program, Start
from puzzlec.solvers.jit.native import Bound, compiled
from puzzlec.solvers.run import Run


class Batched(Engine, ABC):
    effort_is_nodes = True
    seconds_a_node: float

    def __init__(self, model: Model, vectors: str) -> None:
        super().__init__(model)
        self.vectors = vectors
        self._pools = defaultdict[tuple[Program, bool], list[tuple[Memory, Bound]]](list)

    @abstractmethod
    def start(self, cube: Cube) -> Start | int:
        """The cube's search; or its count, if that needs none."""

    def count(self, cube: Cube, run: Run) -> Iterator[int]:
        start = self.start(cube)
        if isinstance(start, Start):
            yield from (found for found, _ in self._search(start, run, listing=False))
        else:
            yield start

    def _search(self, start: Start, run: Run, *, listing: bool) -> Iterator[tuple[int, Ints]]:
        """The solutions that each call finds. In a listing, so many of the rows describe them."""
        program = start.program

        def workspace() -> tuple[Memory, Bound]:
            memory = Memory(program, listing)
            with run.stats.stage("compiling"):
                code = compiled(program.describe, self.vectors, *program.shape, listing)
            return memory, code.bound(**memory.arrays())

        with pooled(self._pools[program, listing], workspace) as (memory, step):
            step.take(**start.tables)
            for found in memory.search(step, start.root, self.seconds_a_node, run):
                yield found, memory.moves
