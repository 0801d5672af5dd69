"""A search to be watched: as steps, as text or as a page."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import Any

from puzzlec.compiler.errors import UsageError, plural, printable, quoted
from puzzlec.compiler.kind import Kind
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.spec import Spec, read_spec
from puzzlec.job import Job
from puzzlec.job.request import Request
from puzzlec.puzzle import Puzzle, spec_of
from puzzlec.solvers import tasks
from puzzlec.solvers.backtrack.events import Search
from puzzlec.solvers.run import Run
from puzzlec.solvers.threads import merged
from puzzlec.teaching.propagation import CheckedSearch
from puzzlec.teaching.steps import Order, Tracer, TraceStep
from puzzlec.teaching.words import words_for

MOST_STEPS = 20_000
_MOST_ITEMS = 20_000  # the engine keeps a copy of every item's count at every depth
_MOST_ENTRIES = 2_500_000  # of the model, unless the user has set that limit
_MOST_CHECKED = 10_000_000  # steps times the entries of written rules, for a comparison
_DEEPEST = 12  # levels of indentation
_POSITION_COLUMN = 44


class Trace:
    """A search to be watched. Iterating runs it, and yields its steps; `str` tells it all."""

    def __init__(
        self,
        puzzle: Puzzle,
        order: Order,
        *,
        every: bool,
        verbose: bool,
        steps: int,
        timeout: float | None,
    ) -> None:
        if order not in ("textbook", "fewest"):
            raise UsageError(f"{quoted(order)} is not an order; choose textbook or fewest")
        if steps < 1:
            raise UsageError("the step limit must be at least 1")
        self.puzzle, self.order = puzzle, order
        self._spec = spec_of(puzzle)
        self._every, self._verbose, self._most = every, verbose, steps
        lowering = Job(self._spec.kind, Request(timeout=timeout))
        self._words = lowering.perform(lambda _: words_for(_limited(self._spec)))
        left = timeout and max(timeout - lowering.wall, 1e-9)
        self._job = Job(self._spec.kind, Request(timeout=left))
        if (items := self._words.model.n_items) > _MOST_ITEMS:
            raise UsageError(
                f"this puzzle has {items:,} constraints, and a trace takes up to {_MOST_ITEMS:,}; "
                "try a smaller board"
            )
        #: How the latest run ended: "complete", "solution" (the first) or "limit" (of steps).
        self.status = self._ending = "not run"
        self._events: Counter[str] = Counter()
        self._remarks: list[str] = []

    def __iter__(self) -> Iterator[TraceStep]:
        self.status, self._events, self._remarks = "not run", Counter(), []
        with self._job.running() as run, closing(merged([self._steps], run, backlog=100)) as steps:
            for step in steps:
                self._events[step.event] += 1
                self._job.found = self._events["solution"]
                yield step
        self.status = self._ending

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def lines(self) -> Iterator[str]:
        """The trace as text, while it runs."""
        yield _line("", 0, "start", self._words.position(()))
        for number, step in enumerate(self, 1):
            for depth, text, is_try in step.way_here():
                yield _line("", depth, f"x {text}" if is_try else text)
            is_choice = step.event in ("place", "skip")
            yield _line(number, step.depth - is_choice, step.text, step.position)
            if step.event == "solution":
                for row in self._spec.kind.show(step.solution).split("\n"):
                    yield _line("", step.depth + 1, row)
        yield from ("", *self.summary())

    def html(self) -> str:
        """One page that plays the search, and needs no other file."""
        from puzzlec.teaching.page import page

        steps = list(self)
        return page(self._spec, self._words, steps, self.summary())

    def summary(self) -> list[str]:
        """What the latest run came to."""
        events = self._events
        found = plural(events["solution"], "solution")
        if self.status == "complete" and not events["solution"]:
            found = "no solution"
        ending = {
            "solution": "Stopped at the first solution",
            "limit": f"Stopped at the step limit, unfinished, with {found} so far",
            "complete": f"The search is complete, with {found}",
        }.get(self.status, "Unfinished")
        work = f"{plural(events['place'], 'placement')}, {plural(events['dead end'], 'dead end')}"
        return [f"{ending}: {plural(events.total(), 'step')}, {work}.", *self._remarks]

    def _steps(self, run: Run) -> Iterator[TraceStep]:
        """On a thread of its own, since one step may take longer than the timeout."""
        search = self._search(run)
        steps = Tracer(search, self._words, self.order, verbose=self._verbose).steps(run)
        taken = 0
        for step in islice(steps, self._most):
            taken += 1
            yield step
            if step.event == "solution" and not self._every:
                self._ending = "solution"
                break
        else:
            self._ending = "limit" if next(steps, None) else "complete"
        if self.order == "fewest" and self._ending != "limit":
            self._remarks.append(self._comparison(search, taken, run))

    def _search(self, run: Run) -> Search:
        model = tasks.settled(self._words.whole, self._job.backend, run)
        extreme = self._words.whole.extreme
        if extreme and model.lo[extreme.item] == model.hi[extreme.item]:
            name = f"{'most' if extreme.most else 'fewest'} {model.item_names[extreme.item]}"
            self._remarks.append(f"The {name}, {model.lo[extreme.item]}, was found beforehand.")
        return self._words.search(model)

    def _comparison(self, search: Search, taken: int, run: Run) -> str:
        """Nothing is shown meanwhile, so it stops after a few seconds' work."""
        most = max(self._most, MOST_STEPS)
        if isinstance(search, CheckedSearch):
            most = min(most, max(2 * taken, _MOST_CHECKED // (1 + search.size)))
        placements = 0
        steps = Tracer(search, self._words, "textbook", verbose=False).steps(run)
        for step in islice(steps, most):
            placements += step.event == "place"
            if step.event == "solution" and not self._every:
                break
        else:
            if next(steps, None):
                return f"The textbook order has not finished after {placements:,} placements."
        return f"The textbook order takes {plural(placements, 'placement')}."


def _limited(spec: Spec) -> Kind[Any]:
    """So that a model that is too large to watch is refused before it is built."""
    if spec.limits.model != Limits().model:
        return spec.kind
    return read_spec(spec.source, spec.settings, replace(spec.limits, model=_MOST_ENTRIES))


def _line(number: int | str, depth: int, text: str, position: str = "") -> str:
    line = f"{number:>5}  {'  ' * min(depth, _DEEPEST)}{text}"
    return printable(f"{line:<{_POSITION_COLUMN}}  {position}".rstrip())


def trace(
    puzzle: Puzzle,
    *,
    order: Order = "textbook",
    every: bool = False,
    verbose: bool = False,
    steps: int = MOST_STEPS,
    timeout: float | None = None,
) -> Trace:
    """Backtracking step by step, up to the first solution or through `every` one.

    With `verbose`, each step has the tries that were rejected before it.
    """
    return Trace(puzzle, order, every=every, verbose=verbose, steps=steps, timeout=timeout)
