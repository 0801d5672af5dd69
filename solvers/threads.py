"""Runs generators on worker threads and merges what they yield.

The caller's thread only waits, so a timeout or Ctrl-C reaches it at once, whatever a solver is
doing. Workers wait when the caller falls behind, so a listing takes constant memory.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from typing import TypeVar

from puzzlec.solvers.run import Run

T = TypeVar("T")
Producer = Callable[[Run], Iterable[T]]
_BACKLOG = 1000
_PATIENCE = 0.3  # seconds to wait for workers that have been told to stop


def merged(producers: Iterable[Producer[T]], threads: int, run: Run) -> Generator[T, None, None]:
    """All that the producers yield. It ends only if all of them did; otherwise it raises."""
    run = run.child()
    waiting, results = deque(producers), deque[T]()
    errors: list[BaseException] = []
    finished: list[None] = []
    news, room = threading.Event(), threading.Event()

    def work() -> None:
        try:
            while producer := _next(waiting):
                for result in producer(run):
                    results.append(result)
                    if not news.is_set():
                        news.set()
                    while len(results) >= min(_BACKLOG, run.wanted or _BACKLOG):
                        run.check()
                        room.wait(0.05)
                        room.clear()
        except BaseException as error:
            errors.append(error)
        finished.append(None)
        news.set()

    workers: list[threading.Thread] = []
    try:
        for _ in range(min(threads, len(waiting))):
            workers.append(started(work))
        while True:
            news.clear()
            over = len(finished) == len(workers)
            for _ in range(len(results)):
                yield results.popleft()
                if not over:
                    run.check()
            room.set()
            if errors:
                raise errors[0]
            if over:
                return
            run.check()
            news.wait(0.05)
    finally:
        run.stop()
        room.set()
        wait_for(workers)


def awaited(task: Callable[[Run], T], run: Run) -> T:
    """The result of a task that may not look at the clock."""
    [result] = merged([lambda run: [task(run)]], 1, run)
    return result


def started(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    try:
        thread.start()
    except RuntimeError as error:  # there is no room for its stack
        raise MemoryError from error
    return thread


def wait_for(workers: Iterable[threading.Thread]) -> None:
    """Give workers that have been told to stop a moment to do so."""
    give_up = time.monotonic() + _PATIENCE
    for worker in workers:
        if worker is not threading.current_thread():
            worker.join(max(0, give_up - time.monotonic()))


def _next(waiting: deque[T]) -> T | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None
