"""A study: which puzzles, which backends, under which conditions, and in what order."""

import hashlib
import platform
import re
import sys
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from itertools import product
from math import prod
from pathlib import Path
from random import Random
from shutil import which
from types import ModuleType
from typing import Any, NamedTuple, get_args

from msgspec.structs import asdict

import puzzlec
from puzzlec.arguments import jobs, seconds, whole
from puzzlec.bench import curves, sources
from puzzlec.bench.records import Axes, Conditions, Design, Key, Task
from puzzlec.bench.sources import SpecLike, Subject
from puzzlec.compiler.errors import SpecError, UsageError, quoted
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.plugins import home_of
from puzzlec.compiler.reading.schema import fault, keyword, node_of, position_of
from puzzlec.puzzle import Puzzle, spec_of
from puzzlec.solvers.backend import Backend, backend_from
from puzzlec.solvers.programs import words_of
from puzzlec.solvers.run import Breaking
from puzzlec.sweeping import read_sweep

MOST_RUNS = 200_000
_DEFAULTS: dict[str, Any] = {"title": "", "backends": ["backtrack", "sat", "csp"], "repeat": 1}


class Trial(NamedTuple):
    """All that one run needs. It can be pickled, and so be sent to another process or machine."""

    key: Key
    puzzle: Puzzle
    backend: Backend
    conditions: Conditions

    @property
    def seed(self) -> int:
        """Each repeat has its own seed, the same for every backend."""
        return self.conditions.seed + self.key[2] - 1


@dataclass(frozen=True)
class Study:
    design: Design
    puzzles: dict[str, Puzzle]
    backends: dict[str, Backend]

    def trials(self) -> list[Trial]:
        """Round after round, each shuffled, so that drift in the machine favours no backend."""
        conditions = self.design.conditions
        random, pairs = Random(conditions.seed), list(product(self.puzzles, self.backends))
        return [
            Trial((name, backend, repeat), self.puzzles[name], self.backends[backend], conditions)
            for repeat in range(1, self.design.repeat + 1)
            for name, backend in random.sample(pairs, len(pairs))
        ]


def plan(specs: Sequence[SpecLike], settings: Iterable[str], limits: Limits, **asked: Any) -> Study:
    """Read everything, so that a fault shows before the first run. `asked` beats a study file."""
    subjects, written = _read(specs, limits)
    given = (pair for source in (written, asked) for pair in source.items())
    chosen = _DEFAULTS | {key: value for key, value in given if value is not None}
    sweep = read_sweep(settings)
    subjects = [subject._replace(sweep=subject.sweep | sweep) for subject in subjects]
    backends = _backends(chosen["backends"], chosen.get("gpu"))
    conditions = _conditions(chosen | {"gpu": any(b.gpu != "off" for b in backends.values())})
    repeat = whole(chosen["repeat"], "the number of repeats")
    _check_size(subjects, len(backends), repeat)
    found = list(sources.instances(subjects, conditions))
    instances, puzzles = [each for each, _ in found], {each.name: puzzle for each, puzzle in found}
    design = Design(
        title=str(chosen["title"]),
        conditions=conditions,
        backends=list(backends),
        repeat=repeat,
        instances=instances,
        versions=_versions(backends.values(), puzzles.values()),
        axes=curves.axes_for(instances, Axes(), chosen.get("x"), chosen.get("y")),
    )
    return Study(design, puzzles, backends)


def _read(specs: Sequence[SpecLike], limits: Limits) -> tuple[list[Subject], dict[str, Any]]:
    for spec in specs:
        if study := sources.read_study(spec):
            if len(specs) > 1:
                raise UsageError(f'{spec} is a study, which runs alone; add specs to its "specs"')
            return list(sources.subjects_in_study(*study, limits)), asdict(study[0])
    return [subject for spec in specs for subject in sources.subjects_of(spec, limits)], {}


def _backends(names: Sequence[str | Backend], gpu: bool | None) -> dict[str, Backend]:
    backends: dict[str, Backend] = {}
    for name in names:
        try:
            backend = backend_from(name)
        except UsageError as error:
            raise (fault(name, str(error)) if node_of(name) else error) from None
        if node_of(name) and "command" in backend.chosen:
            # A study may come from anyone, and its text must never be run.
            raise fault(name, "a study file may not name a program; give it with --backend")
        backend = backend.with_gpu(gpu) if "gpu" in backend.settings else backend
        backends[str(backend)] = backend
    if not backends:
        raise SpecError("a study needs a backend; list one or more", position_of(names))
    if gpu and all(backend.gpu == "off" for backend in backends.values()):
        raise UsageError("none of these backends can use a GPU; add --backend backtrack")
    return backends


def _conditions(chosen: dict[str, Any]) -> Conditions:
    readers = {
        "task": lambda text: keyword(text, list(get_args(Task)), "a task"),
        "symmetry": lambda text: keyword(text, list(get_args(Breaking)), "a use of symmetry"),
        "timeout": _seconds,
        "memory": _bytes,
        "jobs": jobs,
        "seed": lambda seed: whole(seed, "the seed"),
        "distinct": bool,
        "passes": bool,
    }
    given = {key: chosen[key] for key in Conditions.__struct_fields__ if key in chosen}
    given |= {key: reader(given[key]) for key, reader in readers.items() if key in given}
    if not given.get("passes", True):
        if given.get("symmetry", "none") != "none":
            raise fault(
                chosen["symmetry"], "with no passes, symmetry cannot be used; drop one of the two"
            )
        given["symmetry"] = "none"
    return Conditions(**given)


def _seconds(text: str | float) -> float:
    with suppress(ValueError):
        timeout = float(text) if isinstance(text, str) else seconds(text)
        if 0.001 <= timeout <= 1e7:
            return timeout
    raise fault(text, f"the timeout must be from 0.001 to 10,000,000 seconds, not {text}")


def _bytes(text: str | int) -> int:
    """`500M` or `4G`. A bare number is megabytes."""
    pattern = r"([0-9]{1,9}(?:\.[0-9]+)?) ?(?:([KMGT])(?:I?B)?)?"
    found = re.fullmatch(pattern, str(text).strip().upper())
    if not found or not float(found[1]):
        raise fault(text, f"cannot read the memory limit {quoted(str(text))}; write 500M or 4G")
    return round(float(found[1]) * (1 << 10 * " KMGT".index(found[2] or "M")))


def _check_size(subjects: list[Subject], backends: int, repeat: int) -> None:
    if not subjects:
        raise UsageError("there is nothing to run; name a spec, a folder of specs or a study")
    if repeat < 1:
        raise UsageError("the number of repeats must be at least 1")
    runs = sum(prod(map(len, subject.sweep.values())) for subject in subjects) * backends * repeat
    if runs > MOST_RUNS:
        raise UsageError(f"this study has {runs:,} runs, and the limit is {MOST_RUNS:,}; split it")


def _versions(backends: Collection[Backend], puzzles: Iterable[Puzzle]) -> dict[str, str]:
    """Of all that the times depend on. Code that may change under one version gets a hash too."""
    classes = {*map(type, backends), *(type(spec_of(puzzle).kind) for puzzle in puzzles)}
    found = {backend.library: version for backend in backends if (version := backend.version())}
    for library in {"llvmlite", "numpy", *map(home_of, classes)} - found.keys():
        with suppress(metadata.PackageNotFoundError):
            found[library] = metadata.version(library)
    for package in {each.__module__.partition(".")[0] for each in classes} - {"puzzlec"}:
        found[f"the code of {package}"] = _hash(_code_of(sys.modules[package]))
    for command in {backend.chosen.get("command") for backend in backends} - {None, ""}:
        words = words_of(str(command), "command")
        found[f"the program {command}"] = _hash(Path(which(word) or word) for word in words)
    found.pop("puzzlec", None)
    ours = {"puzzlec": puzzlec.__version__, "python": platform.python_version()}
    return ours | dict(sorted(found.items()))


def _code_of(module: ModuleType) -> Iterable[Path]:
    files = [path for root in getattr(module, "__path__", ()) for path in Path(root).rglob("*")]
    code = sorted(path for path in files if path.suffix in (".py", ".so", ".pyd"))
    return code or [Path(getattr(module, "__file__", ""))]


def _hash(paths: Iterable[Path]) -> str:
    content = b"".join(path.read_bytes() for path in paths if path.is_file())
    return hashlib.sha256(content).hexdigest()[:12]
