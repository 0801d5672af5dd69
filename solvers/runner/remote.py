"""The workers of a Dask cluster.

An order is a task with no effect but its result, so Dask may run a lost worker's orders again.
A worker that lacks the model says so and is sent it: that is all it takes for a new one to join.
"""

import logging
import pickle
import threading
import time
import uuid
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple

from puzzlec.compiler.errors import PuzzlecError
from puzzlec.compiler.model import Model
from puzzlec.solvers.backend import Backend, Plan
from puzzlec.solvers.run import Run
from puzzlec.solvers.runner.cluster import Client, result_of, submit
from puzzlec.solvers.runner.orders import Order, Report, carry_out
from puzzlec.solvers.runner.workers import Workers
from puzzlec.solvers.threads import started

_KEPT = 4  # plans that a worker's thread keeps: several runs may share a cluster
_this_thread = threading.local()


class Assignment(NamedTuple):
    """All that a worker must know before its first order."""

    model: Model
    backend: Backend
    listing: bool


class Remote(Workers):
    orders_each = 2  # the second is at hand the moment that the first is done

    def __init__(self, assignment: Assignment, run: Run, client: Client) -> None:
        super().__init__(run)
        self.run = self.channel.run
        self._client, self._name = client, f"puzzlec-{uuid.uuid4().hex}"
        self._assignment = pickle.dumps(assignment)
        self._futures: set[Any] = set()
        self._lock = threading.Lock()
        self.size = 0
        self._briefings = 1  # so many of the next orders carry the assignment
        started(self._watch)

    def begin(self, order: Order, report: Report) -> None:
        with self._lock:
            assignment = self._assignment if self._briefings else b""
            self._briefings = max(0, self._briefings - 1)
            request = (self._name, assignment, self.run.seed, self.run.passes, order)
            try:
                future = submit(self._client, serve, *request)
            except Exception as error:
                raise _explained(error, self._client) from None
            self._futures.add(future)
        future.add_done_callback(partial(self._receive, order, report))

    def close(self) -> None:
        """Dask drops the orders that wait, and tells the running ones, which then stop."""
        super().close()
        with self._lock:
            for future in self._futures:
                future.release()

    def _receive(self, order: Order, report: Report, future: Any) -> None:
        if self.run.stopped:
            return
        try:
            answer = result_of(future)
            with self._lock:
                self._futures.discard(future)
            if answer is None:
                self._briefings = 2 * self.size + 1
                self.begin(order, report)
                return
            filled_in, counters, choices = answer
            vars(report).update(vars(filled_in))
            for counter, amount in counters.items():
                self.run.stats.add(counter, amount)
            for choice in choices:
                self.run.stats.say(choice)
            self.run.spend(report.seconds / max(1, self.size))
            self.channel.send(report)
        except BaseException as error:
            self.channel.fail(_explained(error, self._client))

    def _watch(self) -> None:
        """Follow the cluster as it grows and shrinks."""
        known = None
        while not self.run.stopped:
            with suppress(Exception):  # a lost scheduler fails the orders, which is reported
                self.size = sum(self._client.nthreads().values())
                if self.size == 0 != known:
                    logging.getLogger("puzzlec").warning("waiting for a worker to join the cluster")
                known = self.size
            time.sleep(0.5)


def _explained(error: BaseException, client: Client) -> BaseException:
    distributed = import_module("distributed")
    if isinstance(error, distributed.KilledWorker):
        return PuzzlecError(
            "several workers died in turn on the same work, perhaps for lack of memory; "
            "see their logs"
        )
    if isinstance(error, distributed.CancelledError | OSError) or client.status != "running":
        return PuzzlecError("lost the connection to the Dask scheduler; the run is unfinished")
    return error


def serve(
    name: str, assignment: bytes, seed: int, passes: bool, order: Order
) -> tuple[Report, dict[str, int], list[str]] | None:
    """On a worker: carry out an order, or return None for want of the assignment."""
    plans: dict[str, tuple[Plan, bool]] = vars(_this_thread).setdefault("plans", {})
    if name not in plans and not assignment:
        return None
    run = Run(seed=seed, passes=passes)
    _stop_when_unwanted(run)
    try:
        plans[name] = plans.pop(name) if name in plans else _planned(pickle.loads(assignment), run)
        if len(plans) > _KEPT:
            del plans[next(iter(plans))]
        report = Report()
        for unheld in carry_out(*plans[name], order, report, run):
            assert unheld is None  # an order that can be lost holds its solutions
        return report, run.stats.counters, run.stats.choices
    finally:
        run.stop()


def _planned(assignment: Assignment, run: Run) -> tuple[Plan, bool]:
    model, backend, listing = assignment
    return backend.plan(model, run, listing=listing), listing


def _stop_when_unwanted(run: Run) -> None:
    """Dask cannot stop a running task, but it marks one that nobody waits for."""
    worker = import_module("distributed").get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def watch() -> None:
        while not run.stopped:
            time.sleep(0.2)
            if task.state == "cancelled":
                run.stop()

    started(watch)
