"""Audits a count that only one backend can finish, on a random sample of cubes.

A cube is drawn by making random choices, such as a queen in each of the first rows, until few
solutions are left. The backend that made the count then counts the cube, and every side lists it.
"""

import random
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial

from puzzlec.checking.comparison import Comparison, Patience
from puzzlec.checking.report import Difference, Report
from puzzlec.checking.sides import Contender
from puzzlec.compiler.kind import Lowering
from puzzlec.compiler.model import Model
from puzzlec.compiler.passes.cubes import WHOLE, Cube, numbers_in, restrict
from puzzlec.job import Job
from puzzlec.puzzle import Puzzle
from puzzlec.solvers import tasks
from puzzlec.solvers.backend import Backend
from puzzlec.solvers.run import Run, Stopped
from puzzlec.solvers.threads import merged

DRAWS = 30
_MOST_SOLUTIONS = 400  # in a cube
_SLICES = 12  # one side may spend this part of the time on one cube


class _PartJob(Job):
    """A job on a part of a puzzle that has been lowered already."""

    part: tuple[Lowering, Model]

    def prepare(self, run: Run) -> tuple[Lowering, Model]:
        lowering, model = self.part
        return lowering, tasks.prepared(model, self.backend, run)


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
                # Most draws seek solutions. The rest test the lead where it says there are none.
                self._descend(rng, shun_empty=draw % 3 < 2)
                if self.report.differences:
                    break
        report = self.report
        report.sides = list(self.sides.values())
        report.cubes, report.compared = len(self.audited), len(self.seen)
        report.evidence = "sampled" if self.seen else None
        if self.audited and not self.seen:
            report.notes.append("the sampled cubes hold no solution, so they show too little")

    def _plan(self) -> None:
        self.lowering = self.puzzle._kind.lower(merged=self.report.distinct)
        self.model = tasks.settled(self.lowering.model, self.lead, self.run)
        if self.lowering.model.extreme is not None:
            self.report.notes.append(f'"most" or "fewest" was settled by {self.lead} alone')
        prepared = tasks.prepared(self.model, self.lead, self.run)
        self.plan = self.lead.plan(prepared, self.run, listing=False)
        self.numbers = numbers_in(self.model, self.plan.model)

    def _descend(self, rng: random.Random, *, shun_empty: bool) -> None:
        cube = WHOLE
        while parts := self.plan.split(cube):
            self.run.check()
            parts = rng.sample(parts, len(parts))
            cube = next((p for p in parts if not shun_empty or self._size(p) != 0), parts[0])
            if self._size(cube) is not None and self._compare(cube):
                return
        if cube == WHOLE:
            self._compare(cube)

    def _size(self, cube: Cube) -> int | None:
        """The lead's count of a cube; None if the cube is too large to audit."""
        if cube not in self.sizes:
            self.run.check()
            self.sizes[cube], size = None, 0
            counting = merged([partial(self.plan.count, cube)], 1, self.run.child(self.slice / 4))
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
        comparison = Comparison(self.puzzle, partial(self._job, part), Patience(self.slice))
        for contender in self.active:
            self.run.check()
            comparison.hear(contender)
        comparison.hear_one_without_passes()
        self.report.differences += comparison.differences()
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
            message = f"{self.lead} counts {self.sizes[cube]} solutions in a cube ({choices})"
            self.report.differences.append(Difference(f"{message} that has {first.side.found}"))

    def _job(self, part: Model, contender: Contender, seconds: float) -> Job:
        backend, passes = contender
        kind = self.puzzle._kind
        job = _PartJob(kind, backend, timeout=seconds, jobs=1, seed=self.run.seed, passes=passes)
        job.part = self.lowering, part
        return job
