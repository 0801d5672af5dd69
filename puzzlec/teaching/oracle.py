"""The two questions that every explanation is built from."""

from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from puzzlec.compiler.model import Model
from puzzlec.solvers import tasks
from puzzlec.solvers.backend import Backend
from puzzlec.solvers.run import Run
from puzzlec.solvers.threads import merged

#: Options, by their numbers in the lowering.
Options = frozenset[int]


class Oracle(NamedTuple):
    """It answers for certain, or raises `Stopped`."""

    backend: Backend
    run: Run

    def solutions(self, model: Model, most: int) -> list[Options]:
        """So many solutions; or all, if there are fewer."""
        self.run.check()
        run = replace(self.run.child(), wanted=most)
        model = tasks.prepared(model, self.backend, run)
        found: list[Options] = []
        with closing(
            merged([lambda run: tasks.solutions(model, self.backend, run)], 1, run)
        ) as stream:
            for solution in stream:
                found.append(frozenset(model.origin[list(solution)].tolist()))
                if len(found) == most:
                    break
        return found

    def refutes(self, model: Model) -> bool:
        return not self.solutions(model, 1)
