"""Which methods a backend stands for.

`auto` is the whole table, `backtrack` is the table without `sat`, and `engine=table` is one row.
Any other backend is one method of its own. Each also has `refute` beside it, and `bisect` for an
optimum that it cannot find by itself.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import repeat
from typing import ClassVar

from puzzlec.compiler.errors import UsageError
from puzzlec.compiler.model import Model
from puzzlec.compiler.model.batch import solutions_in
from puzzlec.solvers import heuristics
from puzzlec.solvers.backend import BASIC_RULES, Backend, Plan, Setting
from puzzlec.solvers.backtrack.engine import Engine
from puzzlec.solvers.methods import ATTEMPT, BEAM, BISECT, ENGINES, REFUTE, SAT, engines
from puzzlec.solvers.methods.others import BySat, bisect
from puzzlec.solvers.race import OPENING, Race
from puzzlec.solvers.race.question import Claim, Forecast, Found, Method, Question, Steps, searched
from puzzlec.solvers.run import Run


class Backtrack(Backend):
    """Backtracking, in plain Python or in native code compiled for the puzzle."""

    name = "backtrack"
    preloads = (
        "numpy.random",
        "puzzlec.compiler.passes.shifts",
        "puzzlec.solvers.backtrack.beam.engine",
        "puzzlec.solvers.backtrack.bitset.engine",
        "puzzlec.solvers.backtrack.fewest.engine",
        "puzzlec.solvers.backtrack.merge.engine",
        "puzzlec.solvers.backtrack.queens",
        "puzzlec.solvers.backtrack.table.orders",
    )
    side_rules = BASIC_RULES | {"connections"}
    settings = {
        "engine": Setting("auto", "which search", ("auto", *(engine.name for engine in ENGINES))),
        "vectors": Setting("auto", "the processor's vector instructions", ("auto", "avx2", "none")),
        "memory": Setting("2048", "megabytes for the engine merge"),
        "gpu": Setting("off", "an NVIDIA card; auto is for long searches", ("off", "on", "auto")),
        **heuristics.SETTINGS,
    }
    table: ClassVar[list[Method]] = [*ENGINES, BEAM]

    def __init__(self, **chosen: str) -> None:
        super().__init__(**chosen)
        if self._is_guided and self["engine"] != "plain":
            problem = f"the {self['engine']} engine has its own orders of variables and values"
            raise UsageError(f"{problem}; remove engine=, and the plain one takes yours")
        if self.gpu == "on" and self["engine"] not in ("auto", "queens", "table"):
            problem = f"the {self['engine']} engine cannot use a GPU"
            raise UsageError(f"{problem}; only queens and table can")
        if not (self["memory"].isdecimal() and len(self["memory"]) < 10):
            raise UsageError(f"{self.name}:memory is a number of megabytes, such as 2048")

    @property
    def _is_guided(self) -> bool:
        return any(self.chosen.get(order, "auto") != "auto" for order in heuristics.SETTINGS)

    def __getitem__(self, key: str) -> str:
        """Only the plain engine takes heuristics, so to name one is to name it."""
        value = super().__getitem__(key)
        return "plain" if (key, value) == ("engine", "auto") and self._is_guided else value

    @property
    def gpu(self) -> str:
        return self["gpu"]

    def with_gpu(self, gpu: bool | None) -> Backend:
        setting = self.gpu if gpu is None else "on" if gpu else "off"
        return self if setting == self.gpu else type(self)(**self.chosen | {"gpu": setting})

    def plan(self, model: Model, run: Run, *, listing: bool) -> Plan:
        question = Question(model, "list" if listing else "count", self, run.wanted)
        return favourite(methods_for(question, run), question, run)

    def pinned_to(self, plan: Plan) -> Backend:
        if isinstance(plan, BySat):
            return plan.backend
        if isinstance(plan, Engine):
            return Backtrack(**self.chosen | {"engine": plan.name})
        return self

    def solutions(self, model: Model, run: Run) -> Iterator[Sequence[int]]:
        question = Question(model, "list", self, run.wanted)
        for event in Race(methods_for(question, run), question, run).events():
            if isinstance(event, Found):
                yield from solutions_in(event.batch)


class Auto(Backtrack):
    """Backtracking and SAT race, and the first to finish has the answer."""

    name = "auto"
    table = [*Backtrack.table, SAT]


def methods_for(question: Question, run: Run, plan: Plan | None = None) -> list[Method]:
    """Those that the backend allows. With a `plan`, that is the only search."""
    backend = question.backend
    if question.stage in ("raw", "series"):
        return [ATTEMPT] if str(backend) == "auto" else []
    # A search without passes is a check on them, and `bench` times the search alone.
    beside = [REFUTE] if run.passes and not run.unsliced else []
    if plan or not isinstance(backend, Backtrack):
        return [_alone(str(backend), partial(_own_steps, plan), pauses=False), *beside]
    if question.gpu == "on":
        return [_alone("gpu", engines.for_a_gpu), *beside]
    named = [engine for engine in ENGINES if engine.name == backend["engine"]]
    if not named:
        return [*backend.table, BISECT, *beside]
    [engine] = named
    if question.goal == "optimum" and engine.steps is not engines.merge:
        return [BISECT]
    return [_alone(engine.name, engine.steps), *beside]


def _alone(name: str, steps: Callable[[Question, Run], Steps], *, pauses: bool = True) -> Method:
    return Method(name, lambda _: Claim(1, pauses=pauses, is_alone=True), steps)


def _own_steps(plan: Plan | None, question: Question, run: Run) -> Steps:
    model, backend = question.model, question.backend
    if question.goal == "optimum":
        yield from backend.improve(model, run) or bisect(question, run, time.monotonic)
        return
    plan = plan or backend.plan(model, run, listing=question.goal == "list")
    yield Forecast(None, plan=plan)
    yield from searched(plan, question, run)


def favourite(methods: Sequence[Method], question: Question, run: Run) -> Plan:
    """The plan that the runner would get first, or the one that finishes before."""
    chosen: list[Plan] = []

    def choose(plan: Plan, _: Run) -> Steps:
        chosen.append(plan)
        return repeat(None)

    race = Race(methods, question, replace(run, jobs=1), choose, patience=OPENING)
    with closing(race.events()) as events:
        for _ in events:
            if chosen:
                return chosen[0]
    assert race.winner and race.winner.plan
    race.winner.plan.seconds = race.winner.spent
    return race.winner.plan
