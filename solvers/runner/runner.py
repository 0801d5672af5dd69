"""One plan's whole search: its cubes go from the agenda to the workers, and reports come back."""

import time
from contextlib import closing
from math import inf
from typing import Any

from puzzlec.compiler.errors import UsageError
from puzzlec.compiler.passes.cubes import Cube
from puzzlec.solvers.backend import Plan
from puzzlec.solvers.race.question import Counted, Found, Question, Saved, Steps
from puzzlec.solvers.run import Run
from puzzlec.solvers.runner.agenda import Agenda
from puzzlec.solvers.runner.orders import Order, Report
from puzzlec.solvers.runner.pace import Pace
from puzzlec.solvers.runner.workers import Threads, Workers

_WORTH_A_CARD = 3.0  # seconds on all the cores; a card takes about one to start
_RARE = 1000  # solutions; the processor has to list each


class Runner:
    def __init__(
        self, plan: Plan, question: Question, saved_seconds: float | None, client: Any
    ) -> None:
        """With a checkpoint, `saved_seconds` is the work that it has from earlier runs."""
        self.plan, self._question, self._client = plan, question, client
        self._listing, self._saves = question.goal == "list", saved_seconds is not None
        self._earlier = saved_seconds or 0.0
        #: The share of the work that is done, and the seconds left. Other threads may read it.
        self.progress: tuple[float, float] | None = None

    def steps(self, cubes: list[Cube], run: Run) -> Steps:
        losable = self._saves or self._client is not None
        with closing(self._workers(run)) as workers:
            in_order = self._listing and workers.keeps_order
            pace = Pace(self.plan, in_order=in_order, losable=losable, shared=workers.size > 1)
            agenda = Agenda(self.plan, cubes, pace, run)
            began, total, done = time.monotonic(), 0, 0.0
            while agenda:
                run.check()
                is_idle, orders = not agenda.under_way, _orders(agenda, workers, losable)
                if agenda.is_cutting:
                    for order in orders:
                        workers.begin(*order)
                    yield None
                    continue
                for news in workers.news(orders, alone=is_idle):
                    if isinstance(news, Report):
                        total, done = total + news.found, done + news.seconds
                        yield from self._taken_in(news, agenda, total, run)
                        if pace.rate and done:
                            self._foresee(agenda.effort_left * pace.rate, done, began)
                    elif news is not None:
                        yield Found(news)
                    found = total + sum(report.found for report in agenda.under_way)
                    yield None if self._listing else Counted(found)

    def _taken_in(self, report: Report, agenda: Agenda, total: int, run: Run) -> Steps:
        agenda.take_in(report)
        run.stats.add("cubes finished", report.finished)
        run.stats.add("cubes given up and split", report.gave_up)
        gone, new = agenda.changes()
        if self._saves:
            yield Saved(gone, new, total, report.seconds, report.batches)
        else:
            yield from map(Found, report.batches)

    def _foresee(self, left: float, done: float, began: float) -> None:
        """Work is in seconds of one worker. The workers are expected to keep their speed."""
        speed = done / max(time.monotonic() - began, 1e-3)
        self.progress = 1 - left / (self._earlier + done + left), left / speed

    def _workers(self, run: Run) -> Workers:
        if self._client is None:
            return self._on_card(run) or Threads(self.plan, self._listing, run)
        from puzzlec.solvers.runner.remote import Assignment, Remote

        backend = self._question.backend.pinned_to(self.plan)
        return Remote(Assignment(self.plan.model, backend, self._listing), run, self._client)

    def _on_card(self, run: Run) -> Workers | None:
        """If the question insists on a GPU; or allows one, and the forecast is worth it."""
        plan, question = self.plan, self._question
        is_rare = not self._listing or question.estimated <= _RARE
        is_worth_it = is_rare and _WORTH_A_CARD * run.jobs < plan.seconds < inf
        if question.gpu == "off" or not (question.gpu == "on" or is_worth_it):
            return None
        from puzzlec.solvers.runner.card import on_card

        try:
            return on_card(plan, self._listing, run)
        except UsageError as reason:
            if question.gpu == "on":
                raise
            run.stats.say(f"the GPU is not used: {reason}")
            return None


def _orders(agenda: Agenda, workers: Workers, losable: bool) -> list[tuple[Order, Report]]:
    """As many as keep every worker busy."""
    size, orders = max(1, workers.size), list[tuple[Order, Report]]()
    while len(agenda.under_way) < size * workers.orders_each:
        if not (order := agenda.next_order(size, holds=losable)):
            break
        orders.append(order)
    return orders
