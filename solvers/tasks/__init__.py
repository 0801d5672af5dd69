"""Small tasks for any backend: a model's extreme, one solution, and all of them one by one."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from functools import partial
from math import inf

from puzzlec.compiler.model import Model
from puzzlec.compiler.model.batch import Batch, batch_of, joined, solutions_in
from puzzlec.solvers.backend import Advance, Backend, check_fit
from puzzlec.solvers.methods.backends import methods_for
from puzzlec.solvers.optimum import Incumbent
from puzzlec.solvers.race import Race
from puzzlec.solvers.race.question import Found, Goal, Question
from puzzlec.solvers.run import Run
from puzzlec.solvers.runner.terms import reduction
from puzzlec.solvers.tasks.search import Search


def prepared(model: Model, backend: Backend, run: Run, best: Incumbent | None = None) -> Model:
    """The model as an export has it: its extreme settled, and then the passes run."""
    return reduction(settled(model, backend, run, best), "export", run).model


def settled(model: Model, backend: Backend, run: Run, best: Incumbent | None = None) -> Model:
    """With `most` or `fewest` turned into a number. `best` follows the search for it."""
    check_fit(backend, model)
    if (extreme := model.extreme) is None:
        return model
    best, ready = best or Incumbent(), reduction(model, "export", run).model
    best.begin(ready)
    backend = backend.optimiser()
    question = Question(ready, "optimum", backend, best=best, ask=partial(_asked, backend))
    race = Race(methods_for(question, run), question, run)
    with closing(race.events()) as events:
        for event in events:
            if isinstance(event, Advance) and best.take_in(event).proved:
                break
    optimum, model = best.finish(), replace(model, extreme=None)
    if optimum.value is None:
        return model
    run.stats.say(f"the {optimum}")
    return replace(model, settled=extreme).bounded(extreme.item, optimum.value, optimum.value)


def attempt(
    model: Model, backend: Backend, run: Run, listing: bool, series: bool
) -> tuple[int, Batch] | None:
    """A short race before any pass: how many solutions it found and, in a listing, which.

    None unless they are all that the run wants, or all that there are.
    """
    goal: Goal = "list" if listing else "count"
    question = Question(model, goal, backend, run.wanted, "series" if series else "raw")
    race, batches = Race(methods_for(question, run), question, run), [batch_of([])]
    with closing(race.events()) as events:
        for event in events:
            if isinstance(event, Found):
                batches.append(event.batch)
                if sum(map(len, batches)) >= (run.wanted or inf):
                    break
        else:
            if not race.winner:
                return None
    run.stats.say("a short search was enough, with no simplifying")
    solutions = joined(batches)[: run.wanted]
    return len(solutions) if listing else race.found, solutions


def any_solution(backend: Backend, model: Model, run: Run) -> list[int] | None:
    with closing(solutions(settled(model, backend, run), backend, replace(run, wanted=1))) as found:
        return next(found, None)


def _asked(backend: Backend, model: Model, run: Run) -> Generator[None, None, list[int] | None]:
    """`any_solution`, with a pause after each step."""
    trial = Search(backend, stage="trial").solutions(model, solutions_in, replace(run, wanted=1))
    with closing(trial):
        for found in trial:
            if found:
                return found[0]
            yield None
    return None


def solutions(model: Model, backend: Backend, run: Run) -> Generator[list[int], None, None]:
    """Every solution of a model that has no extreme, one by one."""
    with closing(Search(backend).solutions(model, solutions_in, run)) as batches:
        for batch in batches:
            yield from batch
