"""Whoever carries out the orders: threads here, or the workers of a cluster."""

import threading
from abc import ABC, abstractmethod
from queue import Empty, SimpleQueue

from puzzlec.solvers.longrun.worker import Assignment, Order, Report, Worker
from puzzlec.solvers.run import Run
from puzzlec.solvers.threads import started, wait_for


class Crew(ABC):
    """Every order that is sent is answered once: by a report, or by an exception."""

    def __init__(self, assignment: Assignment, run: Run) -> None:
        self.assignment, self.run = assignment, run.child()
        #: How many orders can be carried out at once, as far as is known now.
        self.slots = 1
        self._answers = SimpleQueue[tuple[Order, Report] | BaseException]()

    @abstractmethod
    def send(self, order: Order) -> None: ...

    def close(self) -> None:
        self.run.stop()

    def reports(self) -> list[tuple[Order, Report]]:
        """Those that have come in, after a short wait if none has."""
        try:
            answers = [self._answers.get(timeout=0.05)]
        except Empty:
            return []
        answers += [self._answers.get() for _ in range(self._answers.qsize())]
        reports = []
        for answer in answers:
            if isinstance(answer, BaseException):
                raise answer
            reports.append(answer)
        return reports


class Threads(Crew):
    """One thread until the plan is made, and then as many as the plan and the run allow."""

    def __init__(self, assignment: Assignment, run: Run) -> None:
        super().__init__(assignment, run)
        self._orders = SimpleQueue[Order | None]()
        self._threads: list[threading.Thread] = []
        self._worker: Worker | None = None

    def send(self, order: Order) -> None:
        self._orders.put(order)
        if len(self._threads) < self.slots:
            self._threads.append(started(self._work))

    def close(self) -> None:
        super().close()
        for _ in self._threads:
            self._orders.put(None)
        wait_for(self._threads)

    def _work(self) -> None:
        try:
            if self._worker is None:
                self._worker = Worker(self.assignment, self.run)
                self.slots = self.run.jobs if self._worker.plan.threaded else 1
            while (order := self._orders.get()) and not self.run.stopped:
                self._answers.put((order, self._worker.carry_out(order, self.run)))
        except BaseException as error:
            self._answers.put(error)
