"""One run of one backend on one puzzle, from lowering to rendered solutions."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from copy import copy
from dataclasses import replace
from itertools import chain, islice
from typing import Any, Literal, TypeVar, get_args

from puzzlec import arguments
from puzzlec.compiler.errors import UsageError
from puzzlec.compiler.kind import Data, Kind, Lowering
from puzzlec.compiler.model import Model
from puzzlec.compiler.model.batch import batch_of
from puzzlec.job.preparing import Form, Preparer
from puzzlec.job.progress import Standing, reporting
from puzzlec.job.request import Request, Status, Unfinished, cores
from puzzlec.solvers.backend import backend_from
from puzzlec.solvers.optimum import Incumbent, Optimum
from puzzlec.solvers.run import Run, Stopped
from puzzlec.solvers.runner.terms import reduction
from puzzlec.solvers.tasks.search import Search
from puzzlec.solvers.threads import awaited, merged

T = TypeVar("T")
By = Literal["gaps", "pieces"]
NOT_UNIFORM = "the solutions could not be counted in time, so the draw is random but not uniform"


class Job:
    """`status`, `found`, `optimum` and `stats()` say how it went, also after it has raised."""

    def __init__(self, kind: Kind[Any], request: Request, part: Lowering | None = None) -> None:
        """With a `part`, it searches that in place of the whole puzzle."""
        self.kind, self.request = kind, request
        self._timeout = arguments.seconds(request.timeout)
        jobs = min(cores(), arguments.MOST_JOBS) if request.jobs is None else request.jobs
        self.run = Run(
            seed=arguments.whole(request.seed, "the seed") % 2**31,
            jobs=arguments.jobs(jobs),
            passes=request.passes,
        )
        self.backend = backend_from(request.backend).with_gpu(request.gpu)
        if self.backend.gpu == "on" and request.cluster is not None:
            raise UsageError("a run is on a GPU or on a cluster; give only one of the two")
        self._preparer = Preparer(kind, request, self.backend, part)
        self.status: Status = "interrupted"
        self.found = 0
        self.wall = self.cpu = 0.0
        #: Whether the `draws` are uniform; None before the first.
        self.uniform: bool | None = None
        self._incumbent = Incumbent()

    @property
    def optimum(self) -> Optimum | None:
        """What is known of the spec's `most` or `fewest`, once the search for it has begun."""
        return self._incumbent.optimum

    def best(self) -> Data | None:
        """The data of the best solution that the search for the optimum has met."""
        _, options = self._incumbent.state
        return None if options is None else self._lowering.decode(options)

    def unfinished(self, *, counting: bool = False) -> Unfinished:
        """The error that says how the run was cut short."""
        error = Unfinished(self.status, self.found, counting)
        error.optimum = self.optimum
        return error

    def prepare(self, run: Run) -> tuple[Lowering, Model]:
        """The lowering, and its model after the passes that keep every solution as it is."""
        lowering, model = self.settle(run)
        return lowering, reduction(model, "export", run).model

    def settle(self, run: Run) -> tuple[Lowering, Model]:
        """The lowering, and its model with `most` or `fewest` turned into a number."""
        incumbent, lowering = self._incumbent, self._preparer.lowered(run)
        return lowering, self._settled(lowering, incumbent, run)

    def _settled(self, lowering: Lowering, incumbent: Incumbent, run: Run) -> Model:
        self._lowering = lowering  # for `best`
        return self._preparer.settled(lowering, run, incumbent)

    def optimise(self) -> Optimum | None:
        """Settle `most` or `fewest`, and no more. Raises `Unfinished` if the run did not finish."""
        self.perform(self.settle)
        return self.optimum

    def perform(self, task: Callable[[Run], T]) -> T:
        """On a thread of its own, so that a timeout or Ctrl-C is answered at once."""
        with self.running() as run:
            return awaited(task, run)

    def compile(self, to: str = "model") -> Generator[str, None, None]:
        """The lines of a file for another solver. A refusal comes before the first of them."""
        from puzzlec.exporting import ADDRESS, writer_for

        if to.strip().casefold() == ADDRESS:
            from puzzlec.importers.puzzlink.writing import address_of

            with self.running():
                yield address_of(self.kind)
            return
        writer = writer_for(to)
        if self.request.distinct or self.request.is_long_run:
            raise UsageError("an export takes no distinct, no checkpoint and no cluster")

        def write(run: Run) -> Iterable[str]:
            return writer(self.prepare(run)[1], run)

        with self.running() as run, closing(merged([write], run, backlog=1000)) as lines:
            yield from lines

    def count(self) -> int:
        """The number of solutions. Raises `Unfinished` if the run did not finish."""

        def work(run: Run) -> int:
            [model] = self._preparer.parts(lowering, self._settled(lowering, incumbent, run), run)
            return search.count(model, run, distinct=self.request.distinct)

        with self.running(counting=True) as run, self._search(run, None) as search:
            incumbent, (lowering, found, _) = self._incumbent, self._preparer.opening(run, None)
            try:
                found = awaited(work, run) if found is None else found
            finally:
                self.found = search.found if found is None else found
        return self.found

    def count_by(self, by: By) -> dict[tuple[str, ...], int]:
        """The count for each set of gaps, or of pieces, that has a solution: the rarest first."""
        from puzzlec.job.grouping import Grouper, in_order

        if by not in get_args(By):
            raise UsageError('solutions are counted by "gaps" or by "pieces"')
        counts, distinct = Counter[tuple[str, ...]](), self.request.distinct
        labels: list[str] = []

        def work(run: Run) -> Iterator[list[Any]]:
            incumbent, lowering = self._incumbent, self._preparer.lowered(run)
            if (grouping := self.kind.grouping(lowering, by)) is None:
                raise UsageError(f"this kind of puzzle has no {by} to count by")
            labels.extend(grouping.labels)
            model = self._settled(lowering, incumbent, run)
            grouper = Grouper(grouping, model, distinct=distinct)
            return filter(None, search.solutions(model, grouper.tallies, run, distinct=distinct))

        with (
            self.running(counting=True) as run,
            self._search(run, None, by) as search,
            closing(merged([work], run, backlog=4)) as tallies,
        ):
            for key, count in chain.from_iterable(tallies):
                counts[tuple(key)] += count
                self.found += count
            return in_order(counts, labels)

    def draws(
        self, form: Form = "data", limit: int | None = None, *, patience: float | None = None
    ) -> Generator[list[Any], None, None]:
        """Independent random solutions, each in a list of its own. `patience` is for counting."""
        from puzzlec.solvers.tasks.sampling import Sampler

        limit = _checked(form, limit)
        if self.request.is_long_run or self.backend.gpu == "on":
            raise UsageError("random draws take no checkpoint, no cluster and no GPU")

        def work(run: Run) -> Iterator[list[Any]]:
            lowering, model = self.settle(run)
            render = self._preparer.renderer(lowering, form)
            sampler = Sampler(model, self.backend, run, distinct=self.request.distinct)
            for solution in islice(sampler.draws(patience), limit):
                self.uniform = sampler.uniform
                yield render(batch_of([solution]))

        with (
            self.running(limit=limit) as run,
            self._search(run, form),
            closing(merged([work], run, backlog=64 if limit else 1)) as batches,
        ):
            for batch in batches:
                self.found += 1
                yield batch

    def batches(
        self, form: Form = "data", limit: int | None = None
    ) -> Generator[list[Any], None, None]:
        """The solutions as they are found, many in a list: as data, as text or as JSON."""
        with self._listing(form, limit) as (_, batches):
            for batch in batches:
                self.found += len(batch)
                yield batch

    def solutions(self, limit: int | None = None) -> Generator[Data, None, None]:
        """Each solution's data. The time that the caller takes counts towards the timeout."""
        with self._listing("data", limit) as (run, batches):
            for batch in batches:
                for solution in batch:
                    self.found += 1
                    yield solution
                    if solution is not batch[-1]:
                        run.check()

    @contextmanager
    def _listing(self, form: Form, limit: int | None) -> Iterator[tuple[Run, Iterator[list[Any]]]]:
        limit = _checked(form, limit)
        if limit and self.request.is_long_run:
            raise UsageError("a checkpoint or a cluster is for all the solutions, with no limit")

        def work(run: Run) -> Iterator[list[Any]]:
            model = self._settled(lowering, incumbent, run)
            render = self._preparer.renderer(lowering, form)
            _, best = incumbent.state
            if limit == 1 and best is not None:  # it may have been hard to find
                yield render(batch_of([best]))
                return
            for part in self._preparer.parts(lowering, model, run):
                batches = search.solutions(part, render, run, distinct=self.request.distinct)
                yield from filter(None, batches)

        backlog = 1 if limit else 4  # a short listing must not search on for more than is wanted
        with self.running(limit=limit) as run, self._search(run, form) as search:
            incumbent, wanting = self._incumbent, replace(run, wanted=limit)
            lowering, found, solutions = self._preparer.opening(wanting, form)
            if found is not None:
                yield run, iter([solutions] if found else [])
            else:
                with closing(merged([work], wanting, backlog)) as batches:
                    yield run, batches if limit is None else _first(limit, batches)

    @contextmanager
    def _search(self, run: Run, form: Form | None, by: By | None = None) -> Iterator[Search]:
        """With a checkpoint, a cluster and progress, as asked. A count has no form."""
        request, checkpoint, client = self.request, None, None

        def standing() -> Standing:
            fraction, seconds_left = search.progress or (None, None)
            found = self.found if form or by else max(self.found, search.found)
            return found, fraction, seconds_left, self.optimum

        with ExitStack() as stack:
            if request.checkpoint is not None:
                from puzzlec.job.resuming import as_begun, checkpoint_for

                task = form, request.distinct, by
                checkpoint = checkpoint_for(request.checkpoint, self.kind, *task)
                stack.enter_context(closing(checkpoint))
                self._preparer = replace(self._preparer, kind=as_begun(self.kind, checkpoint, run))
            if request.cluster is not None:
                from puzzlec.solvers.runner.cluster import connected

                patience = min(10, self._timeout or 10)
                client = stack.enter_context(connected(request.cluster, run.jobs, patience))
            search = Search(self.backend, checkpoint, client)
            if request.progress:
                stack.enter_context(reporting(request.progress, standing, run))
            yield search

    @contextmanager
    def running(self, *, counting: bool = False, limit: int | None = None) -> Iterator[Run]:
        """Start the clock, and turn the way that the block ends into a status."""
        wall, cpu = time.perf_counter(), time.process_time()
        self.status, self.found = "interrupted", 0
        self._incumbent = Incumbent()
        try:
            yield self.run.child(self._timeout)
            self.status = "limit" if self.found == limit else "complete"
        except (Stopped, MemoryError) as error:
            self.status = "timeout" if isinstance(error, Stopped) else "memory"
            raise self.unfinished(counting=counting) from None
        finally:
            self._incumbent = copy(self._incumbent)  # a search that is slow to stop has no say
            self.wall, self.cpu = time.perf_counter() - wall, time.process_time() - cpu

    def stats(self) -> dict[str, Any]:
        """The choices made, the counters, and the seconds of each stage."""
        stats = self.run.stats

        def seconds(stages: dict[str, float], total: float) -> dict[str, float]:
            # A stage that has not ended yet is in debt to those within it.
            stages = {stage: max(0, spent) for stage, spent in stages.items()}
            times = {**stages, "search": max(0, total - sum(stages.values())), "total": total}
            return {stage: round(spent, 6) for stage, spent in times.items()}

        return {
            "choices": list(stats.choices),
            "counters": dict(stats.counters),
            "wall": seconds(dict(stats.wall), self.wall),
            "cpu": seconds(dict(stats.cpu), self.cpu),
        }


def _checked(form: Form, limit: int | None) -> int | None:
    if form not in get_args(Form):
        raise UsageError('the form must be "data", "text" or "json"')
    return None if limit is None else min(arguments.whole(limit, "the limit", 1), sys.maxsize)


def _first(limit: int, batches: Iterator[list[Any]]) -> Iterator[list[Any]]:
    while limit > 0 and (batch := next(batches, None)) is not None:
        yield batch[:limit]
        limit -= len(batch)
