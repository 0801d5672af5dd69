"""Carries out orders on one model: the same code on a thread and on another machine."""

import time
from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np

from puzzlec.compiler.arrays import Ints
from puzzlec.compiler.model import Model
from puzzlec.compiler.passes.cubes import WHOLE, Cube
from puzzlec.compiler.passes.symmetry import with_images
from puzzlec.solvers.backend import Backend
from puzzlec.solvers.run import Run, Stopped

_MANY, _SAMPLE = 128, 32  # of so many cubes of one depth, only a sample is estimated
_PIECES = 24  # one order splits a cube into about this many, at most
_LEAST_EFFORT = 1e-200


class Assignment(NamedTuple):
    """All that a worker must know before its first order."""

    model: Model
    backend: Backend
    listing: bool = False
    #: To list one solution of each class: an order of the options, by which the least is kept.
    ranks: Ints | None = None


class Piece(NamedTuple):
    cube: Cube
    effort: float = 1.0
    atomic: bool = False  # it cannot be split


class Verb(Enum):
    SURVEY = "survey"  # plan, and estimate the pieces
    SPLIT = "split"
    SEARCH = "search"


class Order(NamedTuple):
    verb: Verb
    pieces: list[Piece]
    heaviest: float = 0.0  # the effort to split down to
    trifling: float = 0.0  # the parts of a lighter piece are not worth estimating
    budget: float = 0.0  # seconds after which no further piece is begun
    patience: float = 0.0  # seconds after which a piece is given up, and split


@dataclass
class Report:
    """The order's pieces are accounted for by those `finished` and those still `open`."""

    finished: list[Piece] = field(default_factory=list)
    open: list[Piece] = field(default_factory=list)
    found: int = 0  # in the finished pieces, with their images
    solutions: list[list[int]] = field(default_factory=list)
    searching: float = 0.0  # seconds spent on the finished pieces
    wasted: float = 0.0  # and on one that was given up
    busy: float = 0.0  # and in all
    threaded: bool = False
    divisible: bool = True


class Worker:
    def __init__(self, assignment: Assignment, run: Run) -> None:
        model, backend, self.listing, ranks = assignment
        self.plan = backend.plan(model, run, listing=self.listing)
        self.ranked_images = (
            None
            if ranks is None or not model.symmetries
            else ranks[np.array([symmetry.image for symmetry in model.symmetries])]
        )

    def carry_out(self, order: Order, run: Run) -> Report:
        start = time.monotonic()
        report = Report(threaded=self.plan.threaded, divisible=self.plan.divisible)
        if order.verb is Verb.SURVEY:
            cubes = [piece.cube for piece in order.pieces]
            report.open = self._weighed(self.plan.cubes if cubes == [WHOLE] else cubes, run)
        elif order.verb is Verb.SPLIT:
            report.open = self._divided(order.pieces[0], order, run, overran=False)
        else:
            self._search(order, report, run)
        report.busy = time.monotonic() - start
        return report

    def _search(self, order: Order, report: Report, run: Run) -> None:
        for piece in order.pieces:
            start = time.monotonic()
            try:
                self._finish(piece, report, run.child(None if piece.atomic else order.patience))
            except Stopped:
                run.check()
                report.wasted = time.monotonic() - start
                parts = self._divided(piece, order, run, overran=True)
                report.open = parts + order.pieces[len(report.finished) + 1 :]
                return
            report.searching += time.monotonic() - start
            if report.searching > order.budget:
                break
        report.open = order.pieces[len(report.finished) :]

    def _finish(self, piece: Piece, report: Report, run: Run) -> None:
        """The report changes only once the whole cube is done."""
        nodes = run.stats.own("nodes")
        if self.listing:
            solutions = self._listed(piece.cube, run)
            report.solutions += solutions
            report.found += len(solutions)
        else:
            report.found += piece.cube.weight * sum(self.plan.count(piece.cube, run))
        if self.plan.effort_is_nodes:  # the truth gives a better rate than one cube's estimate
            piece = piece._replace(effort=1 + run.stats.own("nodes") - nodes)
        report.finished.append(piece)

    def _listed(self, cube: Cube, run: Run) -> list[list[int]]:
        solutions: list[list[int]] = []
        for solution in self.plan.solutions(cube, run):
            run.check()
            images = map(list, with_images(self.plan.model, cube, solution))
            solutions += filter(self._stands_for_its_class, images)
        return solutions

    def _stands_for_its_class(self, solution: list[int]) -> bool:
        if self.ranked_images is None:
            return True
        images = np.sort(self.ranked_images[:, solution], axis=1).tolist()
        return bool(images[0] == min(images))

    def _divided(self, piece: Piece, order: Order, run: Run, *, overran: bool) -> list[Piece]:
        """Split a piece, and then the heaviest of its parts while that is too heavy."""
        pieces = self._parts(piece, run, estimate=overran or piece.effort > order.trifling)
        heaviest = order.heaviest
        if overran:
            heaviest = min(heaviest, sum(part.effort for part in pieces) / 8)
        for _ in range(_PIECES if self.plan.divisible else 0):
            heavy = [part for part in pieces if part.effort > heaviest and not part.atomic]
            if not heavy or len(pieces) >= _PIECES:
                break
            piece = max(heavy, key=lambda part: part.effort)
            pieces.remove(piece)
            pieces += self._parts(piece, run, estimate=piece.effort > order.trifling)
        return pieces

    def _parts(self, piece: Piece, run: Run, *, estimate: bool) -> list[Piece]:
        run.check()
        cubes = self.plan.split(piece.cube)
        if cubes is None:
            return [piece._replace(atomic=True)]
        if estimate and len(cubes) > 1 and self.plan.divisible:
            return self._weighed(cubes, run)
        return [Piece(cube, max(piece.effort / len(cubes), _LEAST_EFFORT)) for cube in cubes]

    def _weighed(self, cubes: list[Cube], run: Run) -> list[Piece]:
        """Estimates take time, so many cubes of one depth share the mean of a sample."""
        if not self.plan.divisible:
            return [Piece(cube) for cube in cubes]
        by_depth = defaultdict(list)
        for cube in cubes:
            by_depth[len(cube.forced)].append(cube)
        pieces: list[Piece] = []
        for group in by_depth.values():
            run.check()
            if len(group) > _MANY:
                sample = Random(run.seed).sample(group, _SAMPLE)
                efforts = [fmean(self.plan.effort(sample))] * len(group)
            else:
                # One estimate is noisy, so each goes halfway to the mean. Their sum stays.
                mean = fmean(efforts := self.plan.effort(group))
                efforts = [(effort + mean) / 2 for effort in efforts]
            pieces += map(Piece, group, (max(float(effort), _LEAST_EFFORT) for effort in efforts))
        return pieces
