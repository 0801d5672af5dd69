"""Wider and wider beams, along the schedules that have done best.

A *tactic* is a schedule and an outlook. Each round gives every tactic a beam, drops the worse
tactics and doubles the width. At the limit of memory the width stays, and only the seeds change.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice, product
from random import Random

import numpy as np

from puzzlec.compiler.model import Model
from puzzlec.compiler.model.arrays import Ints, totals
from puzzlec.solvers.backend import Advance
from puzzlec.solvers.backtrack.beam.descent import Descent, Tables
from puzzlec.solvers.backtrack.beam.schedules import Schedule, schedules_of, using_all, using_some
from puzzlec.solvers.backtrack.beam.sites import Sites, require
from puzzlec.solvers.backtrack.beam.stocks import Stocks
from puzzlec.solvers.run import Run
from puzzlec.solvers.threads import merged

_FUEL, _A_STEP = 2_000_000, 0.004  # and its seconds
_FIRST_WIDTH = 32
_SURVIVORS, _FEWEST_TACTICS = 0.6, 4
_MEGABYTES_A_BEAM = 256  # wider beams gain little over more of them


@dataclass
class Tactic:
    schedule: Schedule
    outlook: Ints
    #: Its beams' misfits, the later ones counting for more. A beam that dies has more than any.
    record: float = 0.0


class Beam:
    """It keeps its state between steps. One seed and one number of jobs give one sequence."""

    def __init__(self, sites: Sites, megabytes: int, vectors: str, run: Run) -> None:
        self.model, self._sites = sites.model, sites
        stocks = Stocks(sites)
        run.check()
        schedules = schedules_of(stocks)
        require(schedules, "no sweep has all its sites")
        self._tables = Tables(stocks, schedules, vectors)
        outlooks = [self._tables.outlook(estimate) for estimate in (using_all, using_some)]
        self._tactics = [Tactic(*pair) for pair in product(schedules, outlooks)]
        self._jobs, self._random = run.jobs, Random(run.seed)
        self._memory = min(_MEGABYTES_A_BEAM << 20, (megabytes << 20) // run.jobs)
        self._width = _FIRST_WIDTH
        self._waiting = list(self._tactics)
        self._running: list[tuple[Tactic, Descent]] = []
        #: The misfits of the best solution so far.
        self.fewest: int | None = None

    def improve(self, run: Run) -> Iterator[Advance]:
        """An advance after each short step, without end: a beam cannot tell that it is done."""
        while True:
            run.check()
            self._running = self._running or self._next_beams(run)
            advance = Advance()
            run.spend(_A_STEP)
            if not self._step(run):
                ended, self._running = self._running, []
                while ended:  # so that no name holds on to a beam's memory
                    advance = self._conclude(*ended.pop(0), run) or advance
            yield advance

    def _next_beams(self, run: Run) -> list[tuple[Tactic, Descent]]:
        if not self._waiting:
            self._tactics.sort(key=lambda tactic: tactic.record)
            del self._tactics[max(_FEWEST_TACTICS, int(_SURVIVORS * len(self._tactics))) :]
            self._width = min(2 * self._width, self._memory)  # `widest` is the real limit
            n_beams = len(self._tactics) + -len(self._tactics) % self._jobs
            self._waiting = list(islice(cycle(self._tactics), n_beams))
        tactics, self._waiting = self._waiting[: self._jobs], self._waiting[self._jobs :]
        with run.stats.stage("compiling"):
            return [(tactic, self._descent(tactic)) for tactic in tactics]

    def _descent(self, tactic: Tactic) -> Descent:
        width = min(self._width, self._tables.widest(tactic.schedule, self._memory))
        seed = self._random.getrandbits(62)
        return Descent(self._tables, tactic.schedule, tactic.outlook, width, seed)

    def _step(self, run: Run) -> bool:
        """Returns whether any beam has more to do."""
        tasks = [partial(_stepped, descent) for _, descent in self._running]
        return any(list(merged(tasks, run, len(tasks) + 1) if tasks[1:] else tasks[0](run)))

    def _conclude(self, tactic: Tactic, descent: Descent, run: Run) -> Advance | None:
        run.stats.add("beams")
        if descent.n_unfilled:
            most = min(len(self._sites.ports), int(self.model.hi[self._sites.spared]))
            tactic.record = tactic.record / 2 + most + descent.n_unfilled
            return None
        misfits, placements = descent.best()
        tactic.record = tactic.record / 2 + misfits
        if self.fewest is not None and misfits >= self.fewest:
            return None
        solution = self._sites.solution(placements)
        _verify(self.model, solution, self._sites.spared, misfits)
        self.fewest = misfits
        return Advance(solution)


def _stepped(descent: Descent, run: Run) -> list[int]:
    return [descent.step(_FUEL)]


def _verify(model: Model, solution: list[int], spared: int, misfits: int) -> None:
    """By the model alone, with none of the beam's tables."""
    chosen = np.array(solution)
    covers, colours = model.covers.take(chosen), model.colours.take(chosen)
    cover = totals(covers.column, model.n_items, covers.value)
    colour = np.zeros(model.n_shared, np.int64)
    colour[colours.column] = colours.value
    is_within = ((model.lo <= cover) & (cover <= model.hi)).all()
    is_agreed = (colour[colours.column] == colours.value).all()
    if not (is_within and is_agreed and cover[spared] == misfits):
        raise RuntimeError("the beam search gave a false solution")
