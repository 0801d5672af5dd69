"""What a long run has found, and the cubes that it has still to search."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from puzzlec.compiler.arrays import Ints
from puzzlec.compiler.model import Model
from puzzlec.compiler.passes.cubes import WHOLE, Cube
from puzzlec.solvers import tasks
from puzzlec.solvers.run import Run
from puzzlec.solvers.tasks import Term


class Entry(NamedTuple):
    """One step of a run: some cubes are gone, finished or split, and others are new."""

    term: int
    gone: Sequence[Cube]
    new: Sequence[Cube]
    found: int = 0  # the term's `times` included
    seconds: float = 0.0
    solutions: Sequence[Any] = ()


class Ledger:
    """In memory. `Checkpoint` is the same on disk."""

    durable = False

    def __init__(self) -> None:
        self.total = 0
        self.seconds = 0.0  # of workers' time, in the finished cubes

    def agenda(self, model: Model, run: Run, *, burnside: bool) -> list[tuple[Term, list[Cube]]]:
        """The terms of the count, each with its open cubes."""
        return [(term, [WHOLE]) for term in tasks.terms(model, run, distinct=burnside)]

    def ranks(self, model: Model) -> Ints:
        """The order of options by which a class's least solution is chosen."""
        return np.arange(model.n_options)

    def solutions(self) -> Iterator[Any]:
        """Those that earlier runs listed."""
        return iter(())

    def enter(self, entries: Sequence[Entry]) -> None:
        self.total += sum(entry.found for entry in entries)
        self.seconds += sum(entry.seconds for entry in entries)
