"""Puzzles and their solutions, as a program sees them."""

import json
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from puzzlec import gallery
from puzzlec.compiler.errors import Source, SpecError, UsageError, suggestion
from puzzlec.compiler.kind import Data
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.reading.schema import number
from puzzlec.compiler.reading.source import clean, decode, read_bytes
from puzzlec.compiler.spec import Spec
from puzzlec.job import NOT_UNIFORM, By, Job
from puzzlec.job.progress import Progress
from puzzlec.job.request import Request, Unfinished
from puzzlec.solvers.backend import Backend
from puzzlec.solvers.optimum import Optimum

if TYPE_CHECKING:
    from puzzlec.estimating import Estimate

#: Overrides of a spec's keys: `{"board": 12}`, or `["board=12"]` as on the command line.
Overrides = Mapping[str, Any] | Iterable[str]
_SAME = {
    "full": "turned and mirrored solutions count as one",
    "rotations": "turned solutions count as one, mirrored ones do not",
    "none": "no turned or mirrored solutions are merged",
}


class Puzzle:
    """A spec that has been read. `load`, `loads` and `from_dict` make one."""

    def __init__(self, source: Source, settings: tuple[str, ...], limits: Limits) -> None:
        self._spec = Spec(source, settings, limits)
        self._kind = self._spec.kind
        keys = self._kind.keys
        self.name: str = source.name
        self.kind: str = keys.kind.strip().casefold()
        self.title: str = str(keys.title)
        self.source: str = str(keys.source)
        self.meta: Any = keys.meta
        #: The counts that the spec states: "solutions", "distinct", both or neither.
        self.expect: dict[str, int] = {
            key: number(text, f'"{key}"', None)
            for key in ("solutions", "distinct")
            if (text := getattr(keys.expect, key, None)) is not None
        }

    def __repr__(self) -> str:
        return f"<Puzzle {self.kind}: {self.title or self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Puzzle, (self._spec.source, self._spec.settings, self._spec.limits)

    def conventions(self, *, distinct: bool = False) -> list[str]:
        """The rules in force: turning, flipping, and what counts as the same."""
        same = ["turned and mirrored solutions count separately"]
        if distinct:
            same = [_SAME[self._kind.keys.symmetry], *self._kind.distinct_conventions()]
        return self._kind.conventions() + same

    def notes(self) -> list[str]:
        """What the spec may not have meant, such as pieces that cannot fill the board."""
        return self._kind.notes()

    def job(self, request: Request | None = None) -> Job:
        """A run that has not begun. It counts or lists, and can then say how that went."""
        return Job(self._kind, request or Request())

    def count(
        self,
        backend: str | Backend = "auto",
        *,
        distinct: bool = False,
        timeout: float | None = None,
        jobs: int | None = None,
        seed: int = 0,
        passes: bool = True,
        checkpoint: str | Path | None = None,
        cluster: Any = None,
        gpu: bool | None = None,
        progress: Callable[[Progress], object] | None = None,
    ) -> int:
        """The number of solutions. Raises `Unfinished` if the run did not finish.

        The same call resumes from a `checkpoint` file. A `cluster` is a Dask client, a scheduler's
        address or "local". `progress` is called from another thread, a few times a second.
        """
        request = Request(
            backend,
            distinct=distinct,
            timeout=timeout,
            jobs=jobs,
            seed=seed,
            passes=passes,
            checkpoint=checkpoint,
            cluster=cluster,
            gpu=gpu,
            progress=progress,
            series=True,  # a program seldom asks for just one
        )
        job = self.job(request)
        with self._keeping_best(job):
            return job.count()

    def solutions(
        self,
        backend: str | Backend = "auto",
        *,
        distinct: bool = False,
        limit: int | None = None,
        timeout: float | None = None,
        jobs: int | None = None,
        seed: int = 0,
        passes: bool = True,
        checkpoint: str | Path | None = None,
        cluster: Any = None,
        gpu: bool | None = None,
        progress: Callable[[Progress], object] | None = None,
    ) -> Iterator["Solution"]:
        """The solutions, lazily. Raises `Unfinished` where a run is cut short.

        With a `checkpoint`, those that earlier runs found come first. The rest is as for `count`.
        """
        request = Request(
            backend,
            distinct=distinct,
            timeout=timeout,
            jobs=jobs,
            seed=seed,
            passes=passes,
            checkpoint=checkpoint,
            cluster=cluster,
            gpu=gpu,
            progress=progress,
        )
        job = self.job(request)

        def stream() -> Iterator[Solution]:
            with self._keeping_best(job), closing(job.solutions(limit)) as found:
                yield from (Solution(self, data) for data in found)

        return stream()

    def solve(
        self,
        backend: str | Backend = "auto",
        *,
        timeout: float | None = None,
        seed: int = 0,
        passes: bool = True,
        gpu: bool | None = None,
    ) -> "Solution | None":
        """One solution, or None if there is none."""
        one = self.solutions(backend, limit=1, timeout=timeout, seed=seed, passes=passes, gpu=gpu)
        return found[0] if (found := list(one)) else None

    def sample(
        self,
        number: int = 1,
        backend: str | Backend = "auto",
        *,
        distinct: bool = False,
        timeout: float | None = None,
        seed: int = 0,
    ) -> list["Solution"]:
        """Independent, uniform draws; none if there is no solution. Warns if they are uneven."""
        job = self.job(Request(backend, distinct=distinct, timeout=timeout, seed=seed))
        with self._keeping_best(job):
            drawn = [Solution(self, data) for [data] in job.draws(limit=number)]
        if job.uniform is False and drawn:
            warnings.warn(NOT_UNIFORM, stacklevel=2)
        return drawn

    def count_by(
        self,
        by: By,
        backend: str | Backend = "auto",
        *,
        distinct: bool = False,
        timeout: float | None = None,
        jobs: int | None = None,
        passes: bool = True,
    ) -> dict[tuple[str, ...], int]:
        """The count for each set of "gaps" or of "pieces" that has a solution, the rarest first."""
        job = self.job(
            Request(backend, distinct=distinct, timeout=timeout, jobs=jobs, passes=passes)
        )
        with self._keeping_best(job):
            return job.count_by(by)

    def optimum(
        self,
        backend: str | Backend = "auto",
        *,
        timeout: float | None = None,
        seed: int = 0,
        passes: bool = True,
    ) -> Optimum | None:
        """The spec's `most` or `fewest`, proved; None if it has neither."""
        job = self.job(Request(backend, timeout=timeout, seed=seed, passes=passes))
        with self._keeping_best(job):
            return job.optimise()

    @contextmanager
    def _keeping_best(self, job: Job) -> Iterator[None]:
        try:
            yield
        except Unfinished as error:
            error.optimum, best = job.optimum, job.best()
            error.best = None if best is None else Solution(self, best)
            raise

    def estimate(
        self,
        backend: str | Backend = "auto",
        *,
        distinct: bool = False,
        timeout: float | None = None,
        seed: int = 0,
    ) -> "Estimate":
        """The expected solutions, nodes and seconds of a count, without the full search."""
        from puzzlec.estimating import estimate

        return estimate(self.job(Request(backend, distinct=distinct, timeout=timeout, seed=seed)))

    def compile(
        self, to: str = "model", *, passes: bool = True, timeout: float | None = None
    ) -> str:
        """As for `--to`: `model`, `cnf`, `dlx`, `minizinc`, `xcsp3`, or a `puzzlink` address."""
        lines = self.job(Request(timeout=timeout, passes=passes)).compile(to)
        return "".join(f"{line}\n" for line in lines)

    def draw(
        self,
        path: str | Path,
        solutions: Iterable["Solution"] | None = None,
        *,
        size: str | None = None,
    ) -> None:
        """Write an .svg, .png or .html file: the puzzle and its pieces, or these solutions.

        A `size` such as "6cm" is the width of one cell on paper.
        """
        from puzzlec.drawing.output import save, solved, unsolved

        def data_of(solution: Solution) -> Data:
            if solution.puzzle._spec.kind.keys != self._spec.kind.keys:
                raise UsageError(f"that is a solution of another puzzle, {solution.puzzle!r}")
            return solution.data

        if solutions is None:
            save(path, lambda: unsolved(self._spec, size))
        else:
            save(path, lambda: solved(self._spec, map(data_of, solutions), size))

    def _repr_svg_(self) -> str | None:
        from puzzlec.drawing.output import notebook_svg

        return notebook_svg(self._spec)


class Solution:
    """What lies on the table. Equal solutions have equal `data`, whichever backend found them."""

    __slots__ = ("data", "puzzle")

    def __init__(self, puzzle: Puzzle, data: Data) -> None:
        self.puzzle, self.data = puzzle, data

    def __str__(self) -> str:
        return self.puzzle._kind.show(self.data)

    def __repr__(self) -> str:
        return f"Solution({self.data!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Solution) and self.data == other.data

    def __hash__(self) -> int:
        return hash(json.dumps(self.data, sort_keys=True))

    def fault(self) -> str | None:
        """The rule of the puzzle that this breaks, if any, judged without the model."""
        return self.puzzle._kind.judge(self.data)

    def draw(self, path: str | Path, *, size: str | None = None) -> None:
        """Write an .svg, .png or .html file."""
        self.puzzle.draw(path, [self], size=size)

    def _repr_svg_(self) -> str | None:
        from puzzlec.drawing.output import notebook_svg

        return notebook_svg(self.puzzle._spec, self.data)


def spec_of(puzzle: Puzzle) -> Spec:
    """For the public functions that take a puzzle. What lies below them works on the spec."""
    return puzzle._spec


def load(spec: str | Path, overrides: Overrides = (), *, limits: Limits | None = None) -> Puzzle:
    """Read a spec from a path, from `-` for standard input, or by its name in the gallery."""
    limits = limits or Limits()
    return Puzzle(source_of(spec, limits), settings_of(overrides), limits)


def loads(text: str, overrides: Overrides = (), *, limits: Limits | None = None) -> Puzzle:
    """Read a spec from its text."""
    limits = limits or Limits()
    limits.enforce("file", len(text), None)
    return Puzzle(clean("<text>", text), settings_of(overrides), limits)


def from_dict(data: Mapping[str, Any], *, limits: Limits | None = None) -> Puzzle:
    """Make a puzzle from the keys of a spec. A key whose value is None is left out."""
    keys = {key: value for key, value in data.items() if value is not None}
    return loads(as_yaml(keys, indent=1), limits=limits)


def source_of(spec: str | Path, limits: Limits) -> Source:
    return decode(*read_bytes(_locate(spec), limits))


def _locate(spec: str | Path) -> str | Path:
    if spec == "":  # as from a shell's variable that is not set; `Path` would take it for "."
        raise SpecError("the spec's name is empty; name a file or a gallery puzzle")
    try:
        if spec == "-" or (Path(spec).exists() and not Path(spec).is_dir()):
            return spec
    except (OSError, ValueError) as error:
        raise SpecError(f"cannot read that path: {error}") from None
    known = gallery.paths()
    if (name := str(spec).removeprefix("specs/").removesuffix(".yaml")) in known:
        return known[name]
    if Path(spec).is_dir():
        raise SpecError(f"{spec} is a folder; name one spec in it")
    cure = suggestion(Path(spec).stem, known)
    cure = cure if cure.endswith("?") else '"puzzlec examples" lists the gallery'
    raise SpecError(f"there is no file or gallery puzzle named {spec}; {cure}")


def settings_of(overrides: Overrides) -> tuple[str, ...]:
    if isinstance(overrides, Mapping):
        return tuple(f"{key}={as_yaml(value)}" for key, value in overrides.items())
    return (overrides,) if isinstance(overrides, str) else tuple(overrides)


def as_yaml(value: Any, indent: int | None = None) -> str:
    def plain(other: Any) -> Any:
        if hasattr(other, "tolist"):
            return other.tolist()
        return dict(other) if isinstance(other, Mapping) else list(other)

    try:
        return json.dumps(value, ensure_ascii=False, indent=indent, default=plain)
    except (TypeError, ValueError, RecursionError) as error:
        raise SpecError(f"a spec holds text, numbers, lists and dicts only: {error}") from None
