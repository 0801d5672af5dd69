"""From what the user names (specs, folders, generators, study files) to puzzles."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from puzzlec import gallery, specs
from puzzlec.bench.records import Conditions, Instance, Task
from puzzlec.compiler.errors import PuzzlecError, SpecError, UsageError, quoted
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.reading.document import Node
from puzzlec.compiler.reading.schema import (
    BOOLEANS,
    Keys,
    about,
    fault,
    keyword,
    node_of,
    number,
    position_of,
    read,
)
from puzzlec.generators import FAMILIES, generate
from puzzlec.puzzle import Puzzle, load, loads, spec_of
from puzzlec.solvers.run import Breaking
from puzzlec.sweeping import Sweep, points, spec_files, spec_hash, specs_in, study_in, values_of

SpecLike = str | Path | Puzzle
VERSION = 1  # of a study file


class EntryKeys(Keys):
    spec: Annotated[str | None, about("A path, a folder or a gallery name")] = None
    generate: Annotated[str | None, about("A family of puzzlec generate")] = None
    name: Annotated[str | None, about("What the report calls it")] = None
    set: Annotated[dict[str, Any], about("Keys, each with a value, a range or a list")] = {}
    overrides: Annotated[list[str], about("Each as KEY=VALUE; no part of the name")] = []
    parameters: Annotated[dict[str, str], about("Its place in a sweep; changes nothing")] = {}


class StudyKeys(Keys):
    specs: list[str | EntryKeys]
    version: int = VERSION
    title: str | None = None
    backends: list[str] | None = None
    task: Task | None = None
    distinct: bool | None = None
    repeat: int | None = None
    timeout: str | None = None
    memory: str | None = None
    jobs: int | None = None
    passes: bool | None = None
    symmetry: Breaking | None = None
    seed: int | None = None
    x: str | None = None
    y: str | list[str] | None = None


class Subject(NamedTuple):
    """A spec or a generator, and the sweep over it."""

    name: str
    origin: Puzzle | Callable[[dict[str, str]], Puzzle]
    sweep: Sweep = {}
    parameters: dict[str, str] = {}  # subjects of one name may be the points of one sweep
    overrides: tuple[str, ...] = ()
    entry: Node | None = None  # in a study file

    def puzzle_at(self, point: dict[str, str]) -> Puzzle:
        """A fault in a swept value points at the study's entry, which is where to cure it."""
        try:
            if not isinstance(self.origin, Puzzle):
                return _overridden(self.origin(point), self.overrides)
            swept = (f"{key}={value}" for key, value in point.items())
            return _overridden(self.origin, (*self.overrides, *swept))
        except PuzzlecError as error:
            if self.entry is None:
                raise
            message = error.message if isinstance(error, SpecError) else str(error)
            raise SpecError(message, position_of(self.entry, "set")) from None


def shipped_studies() -> dict[str, Path]:
    return {p.stem: p for p in sorted((Path(specs.__file__).parent / "studies").glob("*.yaml"))}


def read_study(spec: SpecLike) -> tuple[StudyKeys, Path] | None:
    """The keys and folder of a study file. None for anything else."""
    if isinstance(spec, Puzzle) or spec == "-":
        return None
    path = Path(spec)
    if not path.is_file():
        name = str(spec).removeprefix("specs/studies/").removesuffix(".yaml")
        if name not in shipped_studies() or spec_files(path):
            return None
        path = shipped_studies()[name]
    if (root := study_in(path)) is None:
        return None
    if (version := root.get("version")) and read(version, int, '"version"') != VERSION:
        problem = f"this study is version {version.text}, and this release reads {VERSION}"
        raise fault(version, f"{problem}; upgrade puzzlec or correct the number")
    return read(root, StudyKeys, "the study"), path.parent


def subjects_in_study(keys: StudyKeys, folder: Path, limits: Limits) -> Iterator[Subject]:
    for written in keys.specs:
        entry = written if isinstance(written, EntryKeys) else EntryKeys(spec=written)
        node = node_of(entry.set)
        sweep = {key.text: values_of(values) for key, values in node.pairs()} if node else {}
        if entry.generate is not None and entry.spec is None:
            family = keyword(entry.generate, list(FAMILIES), "a generator")
            found = [Subject(family, partial(_generated, family, limits))]
        elif entry.spec is not None and entry.generate is None:
            if not (folder / entry.spec).exists() and entry.spec not in gallery.paths():
                problem = f"there is no file or gallery puzzle named {quoted(entry.spec)}"
                raise fault(entry.spec, f"{problem}; a path starts from the study's folder")
            found = list(subjects_of(entry.spec, limits, folder))
        else:
            raise fault(written, 'an entry has either "spec" or "generate"; write one of them')
        if entry.name and len(found) > 1:
            raise fault(entry.name, "one name cannot stand for a folder of specs; remove it")
        parameters = {str(key): str(value) for key, value in entry.parameters.items()}
        overrides = tuple(map(str, entry.overrides))
        for name, origin, *_ in found:
            name = str(entry.name or name)
            yield Subject(name, origin, sweep, parameters, overrides, node_of(written))


def subjects_of(spec: SpecLike, limits: Limits, folder: Path = Path()) -> Iterator[Subject]:
    if isinstance(spec, Puzzle):
        yield Subject(spec.title or spec.name, spec)
        return
    path = folder / spec
    if not spec or not path.is_dir():
        inside = {Path(spec).stem: path if spec and path.exists() else spec}
    else:
        inside = {p.relative_to(path).with_suffix("").as_posix(): p for p in specs_in(path)}
    for name, each in inside.items():
        yield Subject(name, load(each, limits=limits))


def _overridden(puzzle: Puzzle, settings: tuple[str, ...]) -> Puzzle:
    spec = spec_of(puzzle)
    return Puzzle(spec.source, (*spec.settings, *settings), spec.limits) if settings else puzzle


def _generated(family: str, limits: Limits, point: dict[str, str]) -> Puzzle:
    given: dict[str, Any] = {
        key: value if key in ("size", "unplanted") else number(value, quoted(key))
        for key, value in point.items()
    }
    if "unplanted" in given:
        given["unplanted"] = BOOLEANS[keyword(point["unplanted"], [*BOOLEANS], "true or false")]
    if reserved := given.keys() & {"family", "unique", "timeout"}:
        raise UsageError(f"a study cannot set {quoted(min(reserved))}; generate the specs first")
    return loads(generate(family, **given), limits=limits)


def instances(
    subjects: Sequence[Subject], conditions: Conditions
) -> Iterator[tuple[Instance, Puzzle]]:
    places: dict[str, set[frozenset[tuple[str, str]]]] = defaultdict(set)

    def is_free(name: str, own: list[dict[str, str]], may_join: bool) -> bool:
        if not places[name]:
            return True
        is_alike = dict(next(iter(places[name]))).keys() == own[0].keys()
        return may_join and is_alike and places[name].isdisjoint(frozenset(p.items()) for p in own)

    for subject in subjects:
        spec, copy, swept = subject.name, 1, points(subject.sweep)
        labels = [subject.parameters | point for point in swept]
        while not is_free(spec, labels, bool(subject.parameters)):
            copy += 1
            spec = f"{subject.name} ({copy})"
        places[spec].update(frozenset(point.items()) for point in labels)
        for settings, point in zip(swept, labels, strict=True):
            puzzle = subject.puzzle_at(settings)
            instance = Instance(
                name=" ".join([spec, *(f"{key}={value}" for key, value in point.items())]),
                spec=spec,
                title=puzzle.title,
                kind=puzzle.kind,
                hash=spec_hash(puzzle),
                parameters=point,
                meta=puzzle.meta,
                expected=_expected(puzzle, conditions),
            )
            yield instance, puzzle


def _expected(puzzle: Puzzle, conditions: Conditions) -> int | None:
    if conditions.task == "first":
        return min(1, *puzzle.expect.values()) if puzzle.expect else None
    return puzzle.expect.get("distinct" if conditions.distinct else "solutions")
