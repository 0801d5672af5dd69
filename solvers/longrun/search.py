"""A whole long count or listing: each term's cubes go from the ledger to a crew, and back."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from typing import Any

from puzzlec.compiler.model import Model
from puzzlec.compiler.passes.cubes import Cube
from puzzlec.solvers.backend import Backend
from puzzlec.solvers.longrun.cluster import Client
from puzzlec.solvers.longrun.crew import Crew, Threads
from puzzlec.solvers.longrun.ledger import Entry, Ledger
from puzzlec.solvers.longrun.scheduler import Scheduler
from puzzlec.solvers.longrun.worker import Assignment, Order, Report
from puzzlec.solvers.run import Run
from puzzlec.solvers.threads import awaited

Reports = Generator[list[tuple[Order, Report]], None, None]


class LongSearch:
    def __init__(self, backend: Backend, ledger: Ledger, client: Client | None, run: Run) -> None:
        self.backend, self.ledger, self.client, self.run = backend, ledger, client, run
        self._scheduler: Scheduler | None = None

    def forecast(self) -> tuple[float, float] | None:
        """The fraction that is done and the seconds left, once they can be told."""
        if self._scheduler is None or (outlook := self._scheduler.outlook) is None:
            return None
        return self.ledger.seconds / (self.ledger.seconds + outlook.work), outlook.time

    def totals(self, model: Model, *, distinct: bool) -> Generator[tuple[int, int], None, None]:
        """The growing total of a prepared model, and what it must be divided by in the end."""
        agenda = awaited(lambda run: self.ledger.agenda(model, run, burnside=distinct), self.run)
        order = sum(term.times for term, _ in agenda)
        yield self.ledger.total, order
        # The first term is nearly all of the work, so the forecast is that term's. It goes last.
        for index, (term, cubes) in reversed(list(enumerate(agenda))):
            assignment = Assignment(term.model, self.backend)
            with closing(self._reports(assignment, cubes, main=index == 0)) as batches:
                for reports in batches:
                    self.ledger.enter([_entry(index, term.times, *pair) for pair in reports])
                    yield self.ledger.total, order

    def solutions(
        self, model: Model, decode: Callable[[Sequence[int]], Any], *, distinct: bool
    ) -> Generator[Any, None, None]:
        """Every solution once, decoded: first those in the ledger, and each only once it is."""

        def decoded(solution: Sequence[int]) -> Any:
            self.run.check()
            return decode(solution)

        [(_, cubes)] = awaited(lambda run: self.ledger.agenda(model, run, burnside=False), self.run)
        for solution in self.ledger.solutions():
            self.run.check()
            yield solution
        ranks = self.ledger.ranks(model) if distinct else None
        assignment = Assignment(model, self.backend, listing=True, ranks=ranks)
        with closing(self._reports(assignment, cubes, main=True)) as batches:
            for reports in batches:
                for order, report in reports:
                    solutions = list(map(decoded, report.solutions))
                    self.ledger.enter([_entry(0, 1, order, report)._replace(solutions=solutions)])
                    yield from solutions

    def _reports(self, assignment: Assignment, cubes: list[Cube], *, main: bool) -> Reports:
        if not cubes:
            return
        durable = self.ledger.durable
        with closing(self._crew(assignment)) as crew:
            scheduler = Scheduler(
                crew, fine=durable or assignment.listing, spread=durable or self.client is not None
            )
            self._scheduler = scheduler if main else None
            for reports in scheduler.reports(cubes):
                for _, report in reports:
                    self.run.stats.add("cubes finished", len(report.finished))
                    self.run.stats.add("cubes given up and split", report.wasted > 0)
                yield reports

    def _crew(self, assignment: Assignment) -> Crew:
        if self.client is None:
            return Threads(assignment, self.run)
        from puzzlec.solvers.longrun.remote import Remote

        return Remote(assignment, self.run, self.client)


def _entry(term: int, times: int, order: Order, report: Report) -> Entry:
    before = dict.fromkeys(piece.cube for piece in order.pieces)
    after = dict.fromkeys(piece.cube for piece in report.open)
    gone = [cube for cube in before if cube not in after]
    new = [cube for cube in after if cube not in before]
    return Entry(term, gone, new, times * report.found, report.searching)
