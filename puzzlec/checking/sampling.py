"""Audits a count that only one backend can finish, on a random sample of cubes.

A draw makes a few random choices, such as a queen in each of the first rows, and finds a solution
that has them. Its cube is the solutions that begin as that one does, for as many decisions as it
takes to leave few. The backend that made the count counts the cube, and every side lists it.
Choices that seem to lead nowhere make cubes too: that is where lost solutions would be.
"""

import random
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial

import numpy as np

from puzzlec.checking.comparison import Comparison, Contender, TimeLimit, note_crashes
from puzzlec.checking.report import Difference, Report
from puzzlec.compiler.errors import UsageError
from puzzlec.compiler.kind import Data, Lowering
from puzzlec.compiler.model import Model
from puzzlec.compiler.model.arrays import Ints, totals
from puzzlec.compiler.passes.cubes import WHOLE, Cube, numbers_in, restrict
from puzzlec.compiler.passes.tighten import tighten
from puzzlec.job import Job
from puzzlec.job.request import Request
from puzzlec.puzzle import Puzzle, spec_of
from puzzlec.solvers import tasks
from puzzlec.solvers.backend import Backend
from puzzlec.solvers.run import Run, Stopped
from puzzlec.solvers.threads import awaited, merged

DRAWS = 30
_MOST_SOLUTIONS = 400  # in a cube
_ODDS = 10_000  # against drawing the same choices twice
_SLICES = 12  # one side may spend this part of the time on one cube


def _around(model: Model, solution: Ints, depth: int) -> Cube:
    """The cube that makes its first `depth` decisions as this solution does."""
    decisions = model.decisions[:depth]
    covered = totals(model.covers.take(solution).column, model.n_items)
    forced = solution[model.owners(decisions)[solution] < depth]
    banned = model.coverers.take(decisions[covered[decisions] == 0]).column
    return Cube(tuple(np.sort(forced).tolist()), tuple(np.unique(banned).tolist()))


class Sample:
    def __init__(
        self, puzzle: Puzzle, lead: Backend, contenders: list[Contender], report: Report
    ) -> None:
        self.puzzle, self.lead, self.report = puzzle, lead, report
        self.active = list(contenders)
        self.sides = {contender: contender.side("skipped") for contender in contenders}
        self.seen: set[str] = set()
        self.audited: set[Cube] = set()
        self.sizes: dict[Cube, int | None] = {}

    def audit(self, seconds: float, seed: int) -> None:
        """Fill in the report, with as many cubes as there is time for."""
        self.run, self.slice = Run(seed=seed % 2**31).child(seconds), seconds / _SLICES
        rng = random.Random(seed)
        with suppress(Stopped):
            self._plan()
            for draw in range(DRAWS):
                self._draw(rng, with_empty=draw % 3 == 2)
                if self.report.differences:
                    break
        report = self.report
        report.sides = list(self.sides.values())
        report.cubes, report.compared = len(self.audited), len(self.seen)
        report.evidence = "sampled" if self.seen else None
        if not self.seen:
            report.notes.append("no part of the sample that has a solution could be compared")

    def _plan(self) -> None:
        self.lowering = spec_of(self.puzzle).kind.lower(merged=self.report.distinct)
        self.model = tasks.settled(self.lowering.model, self.lead, self.run)
        prepared = tasks.prepared(self.model, self.lead, self.run)
        self.plan = self.lead.plan(prepared, self.run, listing=False)
        self.numbers = numbers_in(self.model, self.plan.model)

    def _draw(self, rng: random.Random, *, with_empty: bool) -> None:
        empty, solution = None, None
        for cube in reversed(self._random_path(rng)):
            with suppress(Stopped):
                if (solution := self._solution_in(cube, rng)) is not None:
                    break
                empty = cube
        self.run.check()
        if with_empty and empty is not None and self._size(empty) is not None:
            self._compare(empty)
        if solution is not None:
            around = partial(_around, self.plan.model, solution)
            last = len(self.plan.model.decisions)
            depth = bisect_left(range(last), True, key=lambda d: self._size(around(d)) is not None)
            while not self._compare(around(depth)) and depth < last:
                depth += (last - depth + 3) // 4

    def _random_path(self, rng: random.Random) -> list[Cube]:
        path, odds = [WHOLE], 1
        while odds < _ODDS and (parts := self.plan.split(path[-1], self.run)):
            self.run.check()
            path.append(rng.choice(parts))
            odds *= len(parts)
        return path

    def _solution_in(self, cube: Cube, rng: random.Random) -> Ints | None:
        """By the first backend that will list solutions."""
        run = replace(self.run.child(self.slice / 2), seed=rng.randrange(2**31))
        run.check()
        part = tighten(restrict(self.plan.model, cube))
        for backend in [self.lead, *(contender.backend for contender in self.active)]:
            with suppress(UsageError):
                found = awaited(partial(tasks.any_solution, backend, part), run)
                return None if found is None else numbers_in(self.plan.model, part)[list(found)]
        return None

    def _size(self, cube: Cube) -> int | None:
        """The lead's count of a cube; None if the cube is too large to audit."""
        if cube not in self.sizes:
            self.run.check()
            self.sizes[cube], size = None, 0
            counting = merged([partial(self.plan.count, cube)], self.run.child(self.slice / 4), 100)
            with suppress(Stopped), closing(counting):
                for found in counting:
                    if (size := size + found) > _MOST_SOLUTIONS:
                        return None
                self.sizes[cube] = size
        return self.sizes[cube]

    def _compare(self, cube: Cube) -> bool:
        """Whether the cube is dealt with. If it was too hard, a part of it may not be."""
        if cube in self.audited:
            return True
        forced, banned = (tuple(self.numbers[list(o)].tolist()) for o in (cube.forced, cube.banned))
        part = restrict(self.model, Cube(forced, banned))
        comparison = Comparison(self.puzzle, partial(self._job, part), TimeLimit(self.slice))
        for contender in self.active:
            self.run.check()
            comparison.add(contender)
        comparison.add_stand_ins()
        self.report.differences += comparison.differences()
        note_crashes(self.report, comparison.sides())
        if comparison.is_conclusive:
            self._record(cube, comparison)
        for contender, side, _ in comparison.listings:
            if side.status == "error" or not (self.audited or side.finished):
                self.sides[contender] = side
        return comparison.is_conclusive or bool(self.report.differences)

    def _record(self, cube: Cube, comparison: Comparison) -> None:
        for contender, side, _ in comparison.listings:
            before = self.sides.get(contender) if self.audited else None
            found, seconds = (before.found, before.seconds) if before else (0, 0)
            self.sides[contender] = replace(
                side, found=found + side.found, seconds=seconds + side.seconds
            )
        self.audited.add(cube)
        self.active = [listing.contender for listing in comparison.finished]
        first = comparison.finished[0]
        self.seen.update(first.tally.kept or ())
        if not self.report.differences and self.sizes.get(cube) not in (None, first.side.found):
            choices = "; ".join(map(self.plan.model.name, cube.forced))
            message = f"{self.lead} counts {self.sizes[cube]} solutions with ({choices})"
            message += f", but there are {first.side.found}"
            self.report.differences.append(Difference(message))

    def _job(self, part: Model, contender: Contender, seconds: float) -> Job:
        request = contender.request(Request(jobs=1, seed=self.run.seed), seconds)

        def decode(options: Sequence[int]) -> Data:
            return self.lowering.decode(part.origin[list(options)].tolist())

        return Job(spec_of(self.puzzle).kind, request, Lowering(part, decode))
