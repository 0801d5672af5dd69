"""What is asked of a method, and what it may tell."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from puzzlec.compiler.model import Model
from puzzlec.compiler.model.arrays import distinct
from puzzlec.compiler.model.batch import Batch
from puzzlec.compiler.passes.cubes import Cube
from puzzlec.solvers.backend import Advance, Backend, Plan
from puzzlec.solvers.optimum import Incumbent
from puzzlec.solvers.run import Run

Goal = Literal["count", "list", "optimum"]
#: Looks for one solution of another model, with a pause after each short step.
Ask = Callable[[Model, Run], Generator[None, None, list[int] | None]]
_MANY_VARIABLES, _FEW_VALUES = 80, 9
_MOST_SOLUTIONS = 1e200  # so that they fit a float


@dataclass(eq=False)
class Question:
    model: Model
    goal: Goal
    backend: Backend  # for its settings
    wanted: int | None = None  # how many solutions will do; None for all of them
    #: "raw": no pass has run yet. "series": nor here, and many small puzzles are to come.
    #: "trial": it is one of many questions that another method asks.
    stage: Literal["raw", "series", "ready", "trial"] = "ready"
    #: For an optimum: the best solution so far, and a way to put smaller questions.
    best: Incumbent = field(default_factory=Incumbent)
    ask: Ask | None = None
    #: How many solutions have been found, and how many some method has estimated.
    found: int = 0
    estimated: float = 0
    is_main: bool = True  # of a count's terms; the others are far smaller

    @property
    def gpu(self) -> str:
        """As the backend's setting. To insist on a GPU is to do so for the main search alone."""
        setting = self.backend.gpu
        is_aside = not self.is_main or self.stage != "ready" or self.goal == "optimum"
        return "auto" if setting == "on" and is_aside else setting

    @property
    def needed(self) -> float:
        return min(max(self.found, self.estimated), self.wanted or _MOST_SOLUTIONS)

    @cached_property
    def is_deep(self) -> bool:
        """Whether the decisions are many separate variables, most of them with few values.

        Backtracking would repeat a failure in one corner for every way to fill the others.
        """
        model = self.model
        sizes = model.supply[model.decisions]
        choices = sizes[sizes > 1]
        # A given and its cell are two decisions with one option between them.
        settled = len(distinct(model.coverers.take(model.decisions[sizes == 1]).column))
        are_made = model.lo[model.decisions][sizes > 0].all()
        are_variables = are_made and choices.sum() + settled == model.n_options
        is_narrow = (choices > _FEW_VALUES).sum() <= len(choices) // 2
        return bool(are_variables and len(choices) + settled >= _MANY_VARIABLES and is_narrow)


class Found(NamedTuple):
    batch: Batch


class Counted(NamedTuple):
    total: int  # so far


class Forecast(NamedTuple):
    seconds: float | None  # still to go; None if there is no telling
    is_steady: bool = False  # it can be relied on, and is no mere guess
    plan: Plan | None = None  # once the method is ready to search
    solutions: float = 0


class Saved(NamedTuple):
    """For a checkpoint: some cubes are gone, finished or split, and others are new."""

    gone: Sequence[Cube]
    new: Sequence[Cube]
    total: int = 0  # of all the finished cubes
    seconds: float = 0.0  # of the cubes that have just finished
    batches: Sequence[Batch] = ()  # and their solutions


#: None is a pause with nothing to tell.
Event = Found | Counted | Advance | Forecast | Saved | None
#: A method at work. It ends when it has the whole answer, and withdraws by raising `Unfit`.
Steps = Iterator[Event]


class Claim(NamedTuple):
    """What a method asks of the race, before it has done any work."""

    share: float  # of the time, beside the others' shares; 0 if it does not apply
    start: float = 0.0  # the seconds that it costs to start
    each: float = 0.0  # and the least for each solution
    after: float = 0.0  # the seconds that its rivals have before it starts
    pauses: bool = True  # if not, it gets a thread, and its time is read from the clock
    is_wide: bool = False  # it starts threads of its own
    is_alone: bool = False  # no other method searches, so it need not prove its worth


class Method(NamedTuple):
    name: str
    claim: Callable[[Question], Claim]
    steps: Callable[[Question, Run], Steps]


def searched(plan: Plan, question: Question, run: Run) -> Iterator[Found | Counted]:
    """A plan's whole search, on the calling thread."""
    total = 0
    for cube in plan.cubes:
        if question.goal == "list":
            yield from map(Found, plan.all_batches(cube, run))
            continue
        for found in plan.count(cube, run):
            total += cube.weight * found
            yield Counted(total)
