"""A whole count or listing: the passes, then a race for each term, and the way back."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import numpy as np

from puzzlec.compiler.model import Model
from puzzlec.compiler.model.batch import Batch, batch_of, joined, solutions_in
from puzzlec.compiler.passes.cubes import WHOLE
from puzzlec.compiler.passes.pipeline import Purpose
from puzzlec.compiler.passes.symmetry import least_images, least_of_their_classes
from puzzlec.solvers.backend import Backend, Plan, check_fit
from puzzlec.solvers.methods.backends import favourite, methods_for
from puzzlec.solvers.race import OPENING, Race
from puzzlec.solvers.race.question import Found, Goal, Question, Saved, Steps
from puzzlec.solvers.run import Run
from puzzlec.solvers.runner.terms import Term, terms_of

if TYPE_CHECKING:
    from puzzlec.solvers.runner.checkpoint import Checkpoint
    from puzzlec.solvers.runner.runner import Runner

T = TypeVar("T")
_OPTIONS_AT_ONCE = 50_000  # rendered between two looks at the clock


class Search:
    """For one task on one model. Other threads may read `found` and `progress`."""

    def __init__(
        self,
        backend: Backend,
        checkpoint: "Checkpoint | None" = None,
        client: Any = None,
        stage: Literal["ready", "trial"] = "ready",
    ) -> None:
        self._backend, self._checkpoint, self._client = backend, checkpoint, client
        self._stage = stage
        self._divisor, saved = 1, checkpoint.total if checkpoint else 0
        #: The total of the earlier terms and runs, the weight of this term, and its race.
        self._standing: tuple[int, int, Race | None] = saved, 1, None
        self._is_main_term = False
        self._runner: Runner | None = None

    @property
    def found(self) -> int:
        """What a count has come to so far: a lower bound."""
        total, weight, race = self._standing
        return (total + weight * (race.found if race else 0)) // self._divisor

    @property
    def progress(self) -> tuple[float, float] | None:
        """The share of the work that is done, and the seconds left."""
        _, _, race = self._standing
        if not (self._is_main_term and race and (leader := race.leader) and leader.plan):
            return None
        if self._runner and self._runner.plan is leader.plan and self._runner.progress:
            return self._runner.progress
        share = leader.plan.share_done()
        return (share, leader.age * (1 - share) / share) if share else None

    def count(self, model: Model, run: Run, *, distinct: bool = False) -> int:
        terms = self._terms(model, "count", run, classes=distinct)
        self._divisor, total = sum(term.times for term in terms), self._standing[0]
        # The first term is nearly all of the work, so the progress is that term's. It goes last.
        for index, term in reversed([pair for pair in enumerate(terms) if pair[1].cubes]):
            race = self._race(term, "count", run, is_main=index == 0)
            weight = term.times * term.reduction.times
            self._standing, self._is_main_term = (total, weight, race), index == 0
            with closing(race.events()) as events:
                for event in events:
                    if self._checkpoint and isinstance(event, Saved):
                        self._checkpoint.save(index, event, total + weight * event.total)
            total += weight * race.found
            if self._checkpoint:
                self._checkpoint.save(index, Saved([WHOLE], []), total)
        if total % self._divisor:
            fault = f"{total} is no multiple of {self._divisor}"
            raise RuntimeError(f"{self._backend} miscounted: {fault}")
        return total // self._divisor

    def solutions(
        self, model: Model, render: Callable[[Batch], list[T]], run: Run, *, distinct: bool = False
    ) -> Generator[list[T], None, None]:
        """Every solution once, rendered; and an empty list for each pause.

        With a checkpoint, first those that it has, and each other only once it is there.
        """
        checkpoint, total = self._checkpoint, self._standing[0]
        [term] = self._terms(model, "trial" if self._stage == "trial" else "list", run)
        for solutions in checkpoint.solutions() if checkpoint else ():
            run.check()
            yield solutions
        if not term.cubes:
            return
        way_back = term.reduction.way_back()
        chosen = self._one_of_each_class(model, run) if distinct else lambda batch: batch

        def rendered(batch: Batch) -> Iterator[list[T]]:
            batch = chosen(way_back(batch))
            rows = min(run.wanted or len(batch), _OPTIONS_AT_ONCE // (1 + batch.shape[1])) or 1
            for first in range(0, len(batch), rows):
                run.check()
                yield render(batch[first : first + rows])

        race = self._race(term, "list", run)
        self._standing, self._is_main_term = (total, 1, race), True
        with closing(race.events()) as events:
            for event in events:
                if isinstance(event, Found):
                    yield from rendered(event.batch)
                elif checkpoint and isinstance(event, Saved):
                    held = list(rendered(joined(event.batches))) if event.batches else []
                    total += sum(map(len, held))
                    checkpoint.save(0, event, total, held)
                    yield from held
                else:
                    yield []
        if checkpoint:
            checkpoint.save(0, Saved([WHOLE], []), total)

    def _terms(
        self, model: Model, purpose: Purpose, run: Run, *, classes: bool = False
    ) -> list[Term]:
        check_fit(self._backend, model)
        terms = self._checkpoint.terms if self._checkpoint else terms_of
        return terms(model, purpose, run, classes=classes)

    def _one_of_each_class(self, model: Model, run: Run) -> Callable[[Batch], Batch]:
        """A full listing keeps each class's least member. A short one cannot wait for that."""
        if run.wanted is None:
            ranks = (
                self._checkpoint.ranks(model) if self._checkpoint else np.arange(model.n_options)
            )
            return partial(least_of_their_classes, model, ranks=ranks)
        seen: set[tuple[int, ...]] = set()

        def unseen(batch: Batch) -> Batch:
            rows = dict.fromkeys(map(tuple, solutions_in(least_images(model, batch))))
            new = [row for row in rows if row not in seen]
            seen.update(new)
            return batch_of(new)

        return unseen

    def _race(self, term: Term, goal: Goal, run: Run, *, is_main: bool = True) -> Race:
        model = term.reduction.model
        question = Question(model, goal, self._backend, run.wanted, self._stage, is_main=is_main)
        methods = methods_for(question, run)
        # A rival answers the whole question, which cannot be added to what a checkpoint has.
        if self._checkpoint and (goal == "list" or term.cubes != [WHOLE]):
            methods = methods_for(question, run, favourite(methods, replace(question), run))

        def hand_over(plan: Plan, run: Run) -> Steps:
            from puzzlec.solvers.runner.runner import Runner

            saved_seconds = self._checkpoint.seconds if self._checkpoint else None
            self._runner = Runner(plan, question, saved_seconds, self._client)
            return self._runner.steps(term.cubes, run)

        is_long_run = self._checkpoint is not None or self._client is not None
        return Race(methods, question, run, hand_over, OPENING if is_long_run else inf)
