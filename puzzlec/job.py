"""One run of one backend on one puzzle, from lowering to decoded solutions."""

import os
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from puzzlec.compiler.errors import PuzzlecError, UsageError
from puzzlec.compiler.kind import Data, Kind, Lowering
from puzzlec.compiler.model import Model
from puzzlec.compiler.passes.symmetry import subgroup
from puzzlec.progress import Standing, Watcher, reporting
from puzzlec.solvers import tasks
from puzzlec.solvers.backend import Backend, backend_from
from puzzlec.solvers.run import Run, Stopped
from puzzlec.solvers.threads import awaited, merged

if TYPE_CHECKING:
    from puzzlec.solvers.longrun.cluster import Cluster
    from puzzlec.solvers.longrun.search import LongSearch

Status = Literal["complete", "limit", "timeout", "interrupted", "memory"]
_CAUSES = {
    "timeout": "ran out of time",
    "memory": "ran out of memory",
    "interrupted": "was stopped",
}
_MOST_IMAGES = 20_000_000  # option images that a raw count may spend memory on


class Form(NamedTuple):
    """How solutions are handed over. A checkpoint stores them so, and need not render again."""

    name: str
    render: Callable[[Data], Any]


DATA = Form("data", lambda data: data)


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
        checkpoint: str | Path | None = None,
        cluster: "Cluster | None" = None,
        progress: Watcher | None = None,
    ) -> None:
        if timeout is not None and not timeout > 0:
            raise UsageError("the timeout must be a positive number of seconds")
        if jobs is not None and not 1 <= jobs <= 1024:
            raise UsageError("the number of jobs must be from 1 to 1024")
        self.kind, self.backend = kind, backend_from(backend)
        self.distinct, self.timeout = distinct, timeout
        self.checkpoint, self.cluster, self.progress = checkpoint, cluster, progress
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
                model = subgroup(self.kind.with_every_symmetry(lowering), self.kind.keys.symmetry)
            elif (run.passes or self.checkpoint) and run.wanted is None:
                model = lowering.symmetric(_MOST_IMAGES)
        for counter in ("items", "shared", "options"):
            run.stats.add(f"model {counter}", getattr(model, f"n_{counter}"))
        return lowering, tasks.prepared(model, self.backend, run)

    def count(self) -> int:
        total, order = 0, 1
        with self.running() as run, self._machinery(run, None, cubes=True) as search:
            if search:
                model = awaited(self.prepare, run)[1]
                totals = search.totals(model, distinct=self.distinct)
            else:
                totals = merged([self._totals], 1, run)
            with closing(totals):
                for total, order in totals:
                    self.found = total // order
            if total % order:
                raise RuntimeError(f"{self.backend} miscounted: {total} is no multiple of {order}")
        return self.found

    def solutions(
        self, limit: int | None = None, form: Form = DATA, *, at_once: bool = False
    ) -> Generator[Data, None, None]:
        """With `at_once`, no solution waits for its cube just so that progress can be told."""
        if limit is not None and limit < 1:
            raise UsageError("the limit must be at least 1")
        if limit is not None and (self.checkpoint is not None or self.cluster is not None):
            raise UsageError("a checkpoint or a cluster is for all the solutions, with no limit")
        with (
            self.running() as run,
            self._machinery(run, form.name, cubes=limit is None and not at_once) as search,
        ):
            if search:
                lowering, model = awaited(self.prepare, run)
                decode = partial(_decoded, lowering, model, form)
                stream = search.solutions(model, decode, distinct=self.distinct)
            else:
                stream = merged([partial(self._listing, form)], 1, replace(run, wanted=limit))
            with closing(stream):
                for solution in stream:
                    self.found += 1
                    yield solution
                    if self.found == limit:
                        self.status = "limit"
                        break

    def _totals(self, run: Run) -> Iterator[tuple[int, int]]:
        """The growing total, and what it must be divided by in the end."""
        terms = tasks.terms(self.prepare(run)[1], run, distinct=self.distinct)
        total, order = 0, sum(term.times for term in terms)
        for term in terms:
            for found in tasks.counts(term.model, self.backend, run):
                total += term.times * found
                yield total, order

    def _listing(self, form: Form, run: Run) -> Iterator[Data]:
        lowering, model = self.prepare(run)
        found = tasks.solutions(model, self.backend, run)
        if self.distinct:
            found = tasks.one_of_each_class(model, found, run)
        for solution in found:
            yield _decoded(lowering, model, form, solution)

    @contextmanager
    def _machinery(
        self, run: Run, form: str | None, *, cubes: bool
    ) -> Iterator["LongSearch | None"]:
        """Progress, a checkpoint and a cluster, as asked. An ordinary run needs no long search."""
        search = None

        def standing() -> Standing:
            return self.found, *((search and search.forecast()) or (None, None))

        with ExitStack() as stack:
            if self.checkpoint is not None or self.cluster is not None or (self.progress and cubes):
                search = self._long_search(stack, run, form)
            if self.progress:
                stack.enter_context(reporting(self.progress, standing, run))
            yield search

    def _long_search(self, stack: ExitStack, run: Run, form: str | None) -> "LongSearch":
        from puzzlec.solvers.longrun.cluster import connected
        from puzzlec.solvers.longrun.ledger import Ledger
        from puzzlec.solvers.longrun.search import LongSearch

        ledger, client = Ledger(), None
        if self.checkpoint is not None:
            from puzzlec.resuming import checkpoint_for

            checkpoint = checkpoint_for(self.checkpoint, self.kind, form, self.distinct)
            ledger = stack.enter_context(closing(checkpoint))
        if self.cluster is not None:
            patience = min(10, self.timeout or 10)
            client = stack.enter_context(connected(self.cluster, run.jobs, patience))
        return LongSearch(self.backend, ledger, client, run)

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


def _decoded(lowering: Lowering, model: Model, form: Form, solution: Sequence[int]) -> Data:
    return form.render(lowering.decode(sorted(model.origin[list(solution)].tolist())))
