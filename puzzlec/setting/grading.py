"""How hard a puzzle is for a person: how hard its steps are, and how few are open at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from math import fsum, log2, sqrt
from typing import Literal, TypeVar

from puzzlec.compiler.errors import UsageError
from puzzlec.job import Job
from puzzlec.job.request import Request
from puzzlec.puzzle import Puzzle, spec_of
from puzzlec.setting.deducing import Deducer
from puzzlec.solvers.run import Run
from puzzlec.teaching.words import words_for

T = TypeVar("T")
GradeName = Literal["easy", "medium", "hard", "expert"]
GRADES: tuple[GradeName, ...] = "easy", "medium", "hard", "expert"
_MOST_RULES = 40  # a step of more is no harder, and nor is a search


@dataclass(frozen=True)
class Grade:
    """Both are None unless the puzzle has exactly one solution."""

    difficulty: float | None
    grade: GradeName | None
    solutions: int  # 2 stands for more


def graded(deducer: Deducer) -> Grade:
    assert deducer.solutions is not None
    if deducer.solutions != 1:
        return Grade(None, None, deducer.solutions)
    difficulty = round(1 + 0.4 * log2(_searching(deducer)) + log2(_reasoning(deducer)), 3)
    return Grade(difficulty, GRADES[min(int(difficulty), len(GRADES)) - 1], 1)


def _searching(deducer: Deducer) -> float:
    """How long it takes to find a step: by how much is open for each way that is in sight."""
    total, moments = deducer.decided, deducer.moments
    looks = (m.share * sqrt((total - m.decided) / (m.in_sight + 1)) for m in moments)
    return max(1, fsum(looks) / max(1, fsum(moment.share for moment in moments)))


def _reasoning(deducer: Deducer) -> float:
    """A sum in which the hardest steps outweigh any number of easy ones."""
    strains = (moment.share * strain(moment.size) for moment in deducer.moments)
    return sqrt(sqrt(1 + fsum(strains) / 8))


def is_surely_past(deducer: Deducer, grade: GradeName) -> bool:
    """Whether the steps so far make it harder than that, whatever the others are."""
    return grade != GRADES[-1] and log2(_reasoning(deducer)) >= 1 + GRADES.index(grade)


def strain(rules: int) -> int:
    return (min(max(rules, 1), _MOST_RULES) - 1) ** 4


def deduced(puzzle: Puzzle, timeout: float | None, work: Callable[[Deducer], T]) -> T:
    kind = spec_of(puzzle).kind
    job = Job(kind, Request(timeout=timeout, jobs=1))

    def task(run: Run) -> T:
        words = words_for(kind)
        if not words.has_steps:
            raise UsageError(
                f"a {puzzle.kind} puzzle has no steps and no grade, which are for logic, latin, "
                'queens, tiles and packing; "puzzlec trace" shows its search'
            )
        return work(Deducer(words, job.backend, run))

    return job.perform(task)


def grade(puzzle: Puzzle, *, timeout: float | None = None) -> Grade:
    """The same on every machine. Raises `Unfinished` if time runs out."""

    def work(deducer: Deducer) -> Grade:
        deducer.deduce(only_unique=True)
        return graded(deducer)

    return deduced(puzzle, timeout, work)
