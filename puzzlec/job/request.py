"""What a caller asks of a job, and the error of one that ends early."""

import os
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any, Literal

from puzzlec.compiler.errors import PuzzlecError, plural
from puzzlec.job.progress import Watcher
from puzzlec.solvers.backend import Backend
from puzzlec.solvers.optimum import Optimum

LONG_SERIES = 10  # puzzles, from which `Request.series` pays


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Request:
    """How a puzzle is to be run. Most fields are the arguments of `Puzzle.count`."""

    backend: str | Backend = "auto"
    _: KW_ONLY
    distinct: bool = False
    timeout: float | None = None
    jobs: int | None = None
    seed: int = 0
    passes: bool = True
    checkpoint: str | Path | None = None
    cluster: Any = None
    gpu: bool | None = None
    progress: Watcher | None = None
    #: Many more puzzles are to come, so that code which is compiled for this one is not wasted.
    series: bool = False

    @property
    def is_long_run(self) -> bool:
        """Whether it has a checkpoint or a cluster, which serve only a whole count or listing."""
        return self.checkpoint is not None or self.cluster is not None


Status = Literal["complete", "limit", "timeout", "interrupted", "memory"]
_CAUSES = {
    "timeout": "ran out of time",
    "memory": "ran out of memory",
    "interrupted": "was stopped",
}


class Unfinished(PuzzlecError):
    """A run ended early. `found` is a lower bound, and no count."""

    #: For `most` or `fewest`: what is known of it, and from a `Puzzle`, the best `Solution` found.
    optimum: Optimum | None = None
    best: Any = None

    def __init__(self, status: str, found: int, counting: bool = False) -> None:
        super().__init__(status, found, counting)
        self.status, self.found, self._counting = status, found, counting

    def __str__(self) -> str:
        cause = _CAUSES[self.status]
        if self.optimum is not None and not self.optimum.proved:
            return f"the search {cause}; {self.optimum}"
        if self._counting:
            return f"the search {cause}; partial count: at least {self.found}"
        if self.found:
            return f"the search {cause} after {plural(self.found, 'solution')}; there may be more"
        return f"the run {cause} before it had an answer"
