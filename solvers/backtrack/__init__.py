"""Our own search."""

from collections.abc import Iterator, Sequence

from puzzlec.compiler.model import Model
from puzzlec.solvers.backend import Backend, Setting
from puzzlec.solvers.backtrack import plain
from puzzlec.solvers.run import Run


class Backtrack(Backend):
    """Backtracking, in plain Python or in native code compiled for the puzzle."""

    name = "backtrack"
    settings = {"engine": Setting("auto", "the search to use", ("auto", "plain"))}

    def solutions(self, model: Model, run: Run) -> Iterator[Sequence[int]]:
        return plain.solutions(model, run)
