"""One run of one backend on one puzzle, from lowering to decoded solutions."""

import os
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any, Literal

from puzzlec.compiler.errors import PuzzlecError, UsageError
from puzzlec.compiler.kind import Data, Kind, Lowering
from puzzlec.compiler.model import Model
from puzzlec.compiler.passes.symmetry import subgroup
from puzzlec.solvers import tasks
from puzzlec.solvers.backend import Backend, backend_from
from puzzlec.solvers.run import Run, Stopped
from puzzlec.solvers.threads import merged

Status = Literal["complete", "limit", "timeout", "interrupted", "memory"]
_CAUSES = {
    "timeout": "ran out of time",
    "memory": "ran out of memory",
    "interrupted": "was stopped",
}
_MOST_IMAGES = 20_000_000  # option images that a raw count may spend memory on


class Unfinished(PuzzlecError):
    """A run ended early. `found` is a lower bound, and no count."""

    def __init__(self, status: str, found: int) -> None:
        super().__init__(status, found)
        self.status, self.found = status, found

    def __str__(self) -> str:
        return f"the search {_CAUSES[self.status]}; partial count: at least {self.found}"


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Job:
    """`status` and `found` say how it went, also after it has raised."""

    def __init__(
        self,
        kind: Kind[Any],
        backend: str | Backend = "auto",
        *,
        distinct: bool = False,
        timeout: float | None = None,
        jobs: int | None = None,
        seed: int = 0,
        passes: bool = True,
    ) -> None:
        if timeout is not None and not timeout > 0:
            raise UsageError("the timeout must be a positive number of seconds")
        if jobs is not None and not 1 <= jobs <= 1024:
            raise UsageError("the number of jobs must be from 1 to 1024")
        self.kind, self.backend = kind, backend_from(backend)
        self.distinct, self.timeout = distinct, timeout
        self.run = Run(seed=seed % 2**31, jobs=jobs or cores(), passes=passes)
        self.status: Status = "interrupted"
        self.found = 0
        self.wall = self.cpu = 0.0

    def prepare(self, run: Run) -> tuple[Lowering, Model]:
        """The lowering, and the model that the backend gets."""
        with run.stats.stage("lowering"):
            lowering = self.kind.lower(merged=self.distinct)
            model = lowering.model
            if self.distinct:
                model = subgroup(lowering.symmetric(), self.kind.keys.symmetry)
            elif run.passes and run.wanted is None:
                model = lowering.symmetric(_MOST_IMAGES)
        for counter in ("items", "shared", "options"):
            run.stats.add(f"model {counter}", getattr(model, f"n_{counter}"))
        return lowering, tasks.prepared(model, self.backend, run)

    def count(self) -> int:
        def shares(run: Run) -> Iterator[tuple[int, int]]:
            terms = tasks.terms(self.prepare(run)[1], run, distinct=self.distinct)
            order = sum(term.times for term in terms)
            for term in terms:
                for found in tasks.counts(term.model, self.backend, run):
                    yield term.times * found, order

        total, order = 0, 1
        with self.running() as run, closing(merged([shares], 1, run)) as stream:
            for share, order in stream:
                total += share
                self.found = total // order
            if total % order:
                raise RuntimeError(f"{self.backend} miscounted: {total} is no multiple of {order}")
        return self.found

    def solutions(self, limit: int | None = None) -> Generator[Data, None, None]:
        if limit is not None and limit < 1:
            raise UsageError("the limit must be at least 1")

        def decoded(run: Run) -> Iterator[Data]:
            lowering, model = self.prepare(run)
            found: Iterator[Sequence[int]] = tasks.solutions(model, self.backend, run)
            if self.distinct:
                found = tasks.one_of_each_class(model, found, run)
            for solution in found:
                yield lowering.decode(sorted(model.origin[list(solution)].tolist()))

        with (
            self.running() as run,
            closing(merged([decoded], 1, replace(run, wanted=limit))) as stream,
        ):
            for solution in stream:
                self.found += 1
                yield solution
                if self.found == limit:
                    self.status = "limit"
                    break

    @contextmanager
    def running(self) -> Iterator[Run]:
        """Start the clock, and turn the way that the block ends into a status."""
        wall, cpu = time.perf_counter(), time.process_time()
        try:
            yield self.run.child(self.timeout)
            self.status = "limit" if self.status == "limit" else "complete"
        except (Stopped, MemoryError) as error:
            self.status = "timeout" if isinstance(error, Stopped) else "memory"
            raise Unfinished(self.status, self.found) from None
        finally:
            self.wall, self.cpu = time.perf_counter() - wall, time.process_time() - cpu

    def stats(self) -> dict[str, Any]:
        """The choices made, the counters, and the seconds of each stage."""
        stats = self.run.stats

        def seconds(stages: dict[str, float], total: float) -> dict[str, float]:
            times = {**stages, "search": max(0, total - sum(stages.values())), "total": total}
            return {stage: round(spent, 6) for stage, spent in times.items()}

        return {
            "choices": list(stats.choices),
            "counters": dict(stats.counters),
            "wall": seconds(dict(stats.wall), self.wall),
            "cpu": seconds(dict(stats.cpu), self.cpu),
        }
