"""What a count would cost and come to, from probes and a moment of the real search."""

import sys
import time
from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import NamedTuple

import numpy as np

from puzzlec.compiler.errors import UsageError
from puzzlec.compiler.model import Model
from puzzlec.job import Job
from puzzlec.solvers.backtrack.engine import Engine
from puzzlec.solvers.methods.backends import Backtrack, favourite, methods_for
from puzzlec.solvers.race.question import Question
from puzzlec.solvers.run import Run, Stats, Stopped
from puzzlec.solvers.runner.terms import terms_of

_ROUNDS = 12
_TIMED_SECONDS = 0.2
_NO_TREE = "an estimate is of a backtracking search; use the backend auto or backtrack"


class Spread(NamedTuple):
    """A mean, and its standard error."""

    mean: float
    error: float

    def __str__(self) -> str:
        form = ",.0f" if 100 <= self.mean < 1e9 else ".3g"
        return f"{self.mean:{form}} +- {self.error:{form}}"


@dataclass(frozen=True)
class Estimate:
    """Guesses, never counts. Solutions that are very rare may be missed altogether."""

    solutions: Spread
    nodes: Spread
    seconds: Spread  # of search, on one core
    engine: str
    merges: bool  # the real count would merge states, and take less time than this


def estimate(job: Job) -> Estimate:
    if not isinstance(job.backend, Backtrack):
        raise UsageError(_NO_TREE)
    return job.perform(partial(_estimate, job, job.backend))


def _estimate(job: Job, backend: Backtrack, run: Run) -> Estimate:
    terms = terms_of(job.settle(run)[1], "count", run, classes=job.request.distinct)
    order = sum(term.times for term in terms)
    rounds = np.zeros((_ROUNDS, 3))
    engines, merges = [], False
    for term in terms:
        engine = _engine(backend, term.reduction.model, run)
        if not engine.estimates:
            if backend["engine"] != "auto":
                raise UsageError(_NO_TREE)
            merges |= engine.name == "merge"
            engine = _engine(backend, term.reduction.model, run, without={"merge", "sat"})
        times = term.times * term.reduction.times
        weight = times / order if times < sys.float_info.max else inf
        rate, probes = _nodes_a_second(engine, run), engine.thorough_probes()
        for index, row in enumerate(rounds):
            guess = engine.estimate_all(engine.cubes, probes, run.seed * _ROUNDS + index, run)
            seconds = guess.nodes / rate if rate else guess.seconds
            row += guess.solutions * weight, guess.nodes, seconds
        engines.append(str(engine))
    scale = np.maximum(rounds.max(axis=0), 1)  # so that squaring cannot overflow
    errors = (rounds / scale).std(axis=0, ddof=1) * scale / _ROUNDS**0.5
    solutions, nodes, time_taken = map(Spread, rounds.mean(axis=0).tolist(), errors.tolist())
    return Estimate(solutions, nodes, time_taken, engines[0], merges)


def _engine(backend: Backtrack, model: Model, run: Run, without: Set[str] = frozenset()) -> Engine:
    """The one that a count would use."""
    question = Question(model, "count", backend)
    methods = [m for m in methods_for(question, run) if m.name not in {"refute", *without}]
    engine = favourite(methods, question, run)
    assert isinstance(engine, Engine)
    return engine


def _nodes_a_second(engine: Engine, run: Run) -> float | None:
    """None if the search ends too soon to tell. The clock starts once the kernel is compiled."""
    run = replace(run.child(10 * _TIMED_SECONDS), stats=Stats())
    start = None
    with suppress(Stopped):
        for _ in (found for cube in engine.cubes for found in engine.count(cube, run)):
            now = time.thread_time(), run.stats.counters.get("nodes", 0)
            start = start or now
            if now[0] - start[0] > _TIMED_SECONDS:
                return (now[1] - start[1]) / (now[0] - start[0])
    return None
