"""The interface of a backend, and those that are installed. A new one needs only `solutions`."""

import inspect
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from random import Random
from typing import ClassVar, NamedTuple

from puzzlec.compiler import plugins, settings
from puzzlec.compiler.errors import UsageError, quoted, suggestion
from puzzlec.compiler.model import Model
from puzzlec.compiler.model.batch import Batch, batch_of
from puzzlec.compiler.passes.cubes import WHOLE, Cube, numbers_in, restrict, split
from puzzlec.compiler.passes.symmetry import symmetric_cubes, with_images
from puzzlec.compiler.passes.tighten import tighten
from puzzlec.solvers.run import Run

BASIC_RULES = frozenset({"bounds", "colours", "cycle"})
LACKS_RULE = "does not know the rule"  # in the refusal of a model beyond a backend's `side_rules`
WORTH_THREADS = 0.2  # seconds of work


class Unfit(UsageError):
    """The model or the question is beyond a method's limits. The message says which."""


class Setting(NamedTuple):
    """An option of a backend, as in `sat:amo=ladder`."""

    default: str
    help: str
    choices: tuple[str, ...] = ()  # none: any text


class Advance(NamedTuple):
    """News from `Backend.improve`: a solution, a bound, or both."""

    solution: Sequence[int] | None = None
    bound: int | None = None  # no solution covers the item more often; for `fewest`, less often


class Backend(ABC):
    """A way to solve models. It keeps no state of a run, and can be pickled."""

    name: ClassVar[str] = ""
    settings: ClassVar[Mapping[str, Setting]] = {}
    library: ClassVar[str] = "puzzlec"  # the distribution whose version is this backend's
    lists: ClassVar[bool] = True  # False if its plans only count; `check` then compares its total
    #: Modules that only some runs import. `bench` imports them before it starts the clock.
    preloads: ClassVar[tuple[str, ...]] = ()
    #: The rules of a model that it obeys; it is given no model with any other.
    side_rules: ClassVar[frozenset[str]] = BASIC_RULES

    def __init_subclass__(cls) -> None:
        if cls.library == "puzzlec":
            cls.library = plugins.home_of(cls)

    def __init__(self, **chosen: str) -> None:
        choices = {key: known.choices for key, known in self.settings.items()}
        settings.check(self.name, chosen, choices)
        self.chosen = chosen

    def __getitem__(self, key: str) -> str:
        return self.chosen.get(key, self.settings[key].default)

    def __str__(self) -> str:
        chosen = ",".join(f"{key}={value}" for key, value in self.chosen.items())
        return (self.name or type(self).__name__) + (f":{chosen}" if chosen else "")

    @property
    def starts_programs(self) -> bool:
        """Whether other processes do its work, so that their time is its own."""
        return "command" in self.chosen

    @property
    def gpu(self) -> str:
        """Whether it searches on a GPU: "on", "off" or "auto"."""
        return "off"

    def with_gpu(self, gpu: bool | None) -> "Backend":
        """As `--gpu` or `--no-gpu` would have it. None leaves it as it is."""
        if gpu:
            raise UsageError(f"the backend {self} cannot use a GPU; only auto and backtrack can")
        return self

    def version(self) -> str | None:
        """Of its `library`; None if that is not installed."""
        from importlib import metadata

        try:
            return metadata.version(self.library)
        except metadata.PackageNotFoundError:
            return None

    @abstractmethod
    def solutions(self, model: Model, run: Run) -> Iterator[Sequence[int]]:
        """Every solution once, as its options in any order.

        Call `run.check()` several times a second, and return only when there are no more.
        """

    def improve(self, model: Model, run: Run) -> Iterator[Advance] | None:
        """Solutions and bounds for `model.extreme`, as they are found. Only the best of each count.

        End only when no solution is better than those given; it is left sooner if a solution meets
        a bound. With None, the backend is asked for a solution of one value after another.
        """
        return None

    def optimiser(self) -> "Backend":
        """The backend that settles a `most` or `fewest` before this one begins."""
        return self

    def pinned_to(self, plan: "Plan") -> "Backend":
        """A backend that makes this plan of ours again, on another machine."""
        return self

    def plan(self, model: Model, run: Run, *, listing: bool) -> "Plan":
        """Prepare to count the solutions of a model, or to list them."""
        return Plan(self, model, common_cubes(model, run))


class Plan:
    """A backend at work on one model. Its methods take any cube, and ignore its weight."""

    #: Whether it works without the GIL, so that cubes or rivals can run beside it.
    threaded = False
    #: False if the parts of a cube cost much more than the whole; `effort` then means nothing.
    divisible = True
    #: Whether `effort` is a steady estimate of what a search adds to the counter "nodes".
    effort_is_nodes = False
    #: How long the whole search is expected to take; infinite if there is no telling.
    seconds = inf
    #: What a cube's time is read from. A backend may wait for threads or programs of its own.
    clock: Callable[[], float] = staticmethod(time.monotonic)

    def __init__(self, backend: Backend, model: Model, cubes: list[Cube]) -> None:
        self.backend, self.model = backend, model
        #: With their images, these hold every solution once.
        self.cubes = cubes

    def threads(self, run: Run) -> int:
        """How many its cubes are worth."""
        is_worth_it = self.threaded and self.divisible and self.seconds > WORTH_THREADS
        return run.jobs if is_worth_it else 1

    def announce(self, run: Run) -> None:
        """Say, for `--stats`, that this is the plan."""
        if any(cube.images for cube in self.cubes):
            images = sum(cube.weight for cube in self.cubes)
            run.stats.say(f"symmetry: {len(self.cubes):,} of {images:,} branches are searched")

    def all_batches(self, cube: Cube, run: Run) -> Iterator[Batch]:
        """The cube's solutions, each with its images."""
        return (with_images(self.model, cube, batch) for batch in self.batches(cube, run))

    def batches(self, cube: Cube, run: Run) -> Iterator[Batch]:
        """The cube's solutions, as they are found. A batch may be empty."""
        part = self._part(cube, run)
        numbers = numbers_in(self.model, part).tolist()
        for solution in self.backend.solutions(part, run):
            yield batch_of([[numbers[option] for option in solution]])

    def count(self, cube: Cube, run: Run) -> Iterator[int]:
        """Numbers that add up to the cube's count, as they are found."""
        for _ in self.backend.solutions(self._part(cube, run), run):
            yield 1

    def _part(self, cube: Cube, run: Run) -> Model:
        part = restrict(self.model, cube)
        if part is self.model or not run.passes:
            return part
        with run.stats.stage("passes"):
            return tighten(part, run.check)

    def sample(self, random: Random, run: Run) -> Iterator[Sequence[int]] | None:
        """Independent, uniform draws from all the model's solutions, images included.

        They have no end, unless there is no solution. All chance comes from `random`. It is asked
        of a plan that counts; None leaves the draws to `count`, `split` and a plan that lists.
        """
        return None

    def share_done(self) -> float | None:
        """How far the count of the whole model has come, if the plan can tell without cubes."""
        return None

    def split(self, cube: Cube, run: Run) -> list[Cube] | None:
        """Smaller cubes with the same solutions and images; None if there is no choice left."""
        return split(self.model, cube, check=run.check)

    def effort(self, cubes: Sequence[Cube], run: Run) -> list[float]:
        """The work that each cube is expected to be, in one unit for the whole plan."""
        # With nothing better to go on, each forced option divides the work by its rivals.
        model = self.model
        rivals = model.supply[model.decisions][model.owners(model.decisions)].astype(float)
        return [float((1 / rivals[list(cube.forced)]).prod()) for cube in cubes]


def common_cubes(model: Model, run: Run) -> list[Cube]:
    """The breaking of symmetry that suits any backend. Only under "own" may a plan have others."""
    return symmetric_cubes(model) if run.breaks_symmetry and run.wanted is None else [WHOLE]


def check_fit(backend: Backend, model: Model) -> None:
    """Refuse a model with a rule that the backend would ignore."""
    if unknown := sorted(model.side_rules.difference(backend.side_rules)):
        raise UsageError(
            f"the backend {backend} {LACKS_RULE} {quoted(unknown[0])}, which this "
            "puzzle needs; use another backend, such as auto"
        )


def backend_names() -> list[str]:
    return list(plugins.registered("backends"))


def backend_class(name: str) -> type[Backend]:
    known = plugins.registered("backends")
    if name.casefold() not in known:
        raise UsageError(f"there is no backend {quoted(name)}; {suggestion(name, known)}")
    found: type[Backend] = plugins.load(known[name.casefold()])
    return found


def backend_from(text: str | Backend) -> Backend:
    """The backend that `NAME[:key=value,...]` asks for."""
    if isinstance(text, Backend):
        return text
    name, chosen = settings.split(text)
    return backend_class(name)(**chosen)


@dataclass(frozen=True)
class BackendInfo:
    name: str
    summary: str = ""
    library: str | None = None
    version: str | None = None  # of the library
    options: dict[str, Setting] = field(default_factory=dict)
    problem: str | None = None  # why it cannot be used, with the cure


def backends() -> list[BackendInfo]:
    """Every registered backend, also those that cannot run here."""
    return [_describe(name) for name in backend_names()]


def _describe(name: str) -> BackendInfo:
    try:
        backend = backend_class(name)
    except UsageError as error:
        return BackendInfo(name, problem=str(error))
    version = problem = None
    try:
        version = backend().version()
    except UsageError as error:
        problem = str(error)
    summary = inspect.cleandoc(backend.__doc__ or "").partition("\n")[0]
    return BackendInfo(name, summary, backend.library, version, dict(backend.settings), problem)
