"""Brings a puzzle to the grade that was asked for, by giving back clues that it could spare."""

from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache
from math import inf
from typing import NamedTuple, TypeVar

from puzzlec.compiler.errors import UsageError
from puzzlec.generators.random_draw import Draw
from puzzlec.puzzle import loads
from puzzlec.setting.deducing import Deducer
from puzzlec.setting.grading import GRADES, deduced, grade, graded, is_surely_past, strain
from puzzlec.teaching.words import Cells

T = TypeVar("T")
_REACH = 1, 2, 2, 4  # of each grade. One step of more than ten rules all but makes it expert
_OPENINGS = 6  # the first steps, which make a puzzle too easy
#: Work: after which a puzzle of the right grade keeps its clues; and to set up one literal.
_MOST_WORK, _A_LITERAL = 100_000_000, 100


class Fit(NamedTuple):
    """How a text compares with the grade that is wanted."""

    text: str
    excess: float = inf  # in grades; endless unless it has just one solution
    #: How far off it is, so that less is nearer: what the steps leave open, and the difficulty.
    miss: tuple[float, float] = (inf, inf)
    #: Where a change may bring it nearer. A cell that is listed more often is more to blame.
    spots: Cells = ()


class Grader:
    """Every text that fits has been read and solved, and has just one solution."""

    def __init__(self, draw: Draw) -> None:
        self.wanted, self._draw = draw.grade, draw
        self.misses: list[Fit] = []
        self._work = 0
        self.fit = lru_cache(maxsize=64)(self._fit)

    def fitted(self, spare: list[T], text: Callable[[list[T]], str]) -> Fit:
        """With those of the `spare` clues that the grade needs."""
        end, leanest = self._work + _MOST_WORK, Fit("")

        def is_within(clues: list[T]) -> bool:
            """The searches below only narrow down, so the last that passes is their result."""
            nonlocal leanest
            if self._work > end and not leanest.excess:
                return False
            fit = self.fit(text(clues))
            leanest = fit if fit.excess <= 0 else leanest
            return fit.excess <= 0

        def fewest(kept: list[T], block: list[T]) -> list[T]:
            """Those of a block that are needed beside the `kept`. With both it is within."""
            if is_within(kept):
                return []
            if len(block) == 1:
                return block
            early, late = block[: len(block) // 2], block[len(block) // 2 :]
            late = fewest(kept + early, late)
            return fewest(kept + late, early) + late

        if self.wanted is None or is_within([]):
            return self.fit(text([]))
        if not is_within(spare):
            return self.fit(text(spare))
        count = bisect_left(range(len(spare)), True, lo=1, key=lambda n: is_within(spare[:n]))
        if count > 1:
            fewest(spare[count - 1 : count], spare[: count - 1])
        return leanest

    def _fit(self, text: str) -> Fit:
        if self.wanted is None:
            return Fit(text, 0 if len(self._draw.solutions(text, limit=2)) == 1 else inf)
        wanted, puzzle = GRADES.index(self.wanted), loads(text, limits=self._draw.limits)

        def work(deducer: Deducer) -> Fit:
            fit = _fit_of(text, deducer, wanted)
            self._work += deducer.state.work + _A_LITERAL * deducer.limits.size
            return fit

        return deduced(puzzle, self._draw.time_left(), work)

    def failure(self, otherwise: str) -> UsageError:
        nearest = min(self.misses, key=lambda fit: fit.miss, default=None)
        if nearest is None or nearest.excess == inf:
            return UsageError(otherwise)
        puzzle = loads(nearest.text, limits=self._draw.limits)
        reached = grade(puzzle, timeout=self._draw.time_left()).grade
        way = "smaller" if nearest.excess > 0 else "larger"
        return UsageError(
            f"none of {len(self.misses)} puzzles could be made {self.wanted}: the nearest was "
            f"{reached}. Ask for that grade, or try a {way} board or another seed"
        )


def _fit_of(text: str, deducer: Deducer, wanted: int) -> Fit:
    def reach() -> int:
        """To look for steps beyond the grade would take most of the time."""
        return 0 if is_surely_past(deducer, GRADES[wanted]) else _REACH[wanted]

    deducer.deduce(only_unique=True, reach=reach)
    if deducer.solutions != 1:
        return Fit(text)
    if undecided := deducer.undecided():
        spots = [cell for literal in undecided for cell in deducer.claim(literal).cells]
        return Fit(text, 1, (len(undecided), inf), tuple(spots))
    found = graded(deducer)
    assert found.grade and found.difficulty
    excess = GRADES.index(found.grade) - wanted
    steps = [(x, why.size) for step in deducer.deductions for x, why in step.items()]
    if excess > 0:
        blamed = [x for x, size in steps for _ in range(min(strain(size), 100))]
    else:
        blamed = [x for x, _ in steps if x in deducer.decisions and x not in deducer.givens]
        del blamed[_OPENINGS:]
    spots = [cell for literal in blamed for cell in deducer.claim(literal).cells]
    return Fit(text, excess, (0, abs(found.difficulty - wanted - 1.5)), tuple(spots))
