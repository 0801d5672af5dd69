"""Checks random specs until one shows a difference, and then shrinks that one.

Spec number `n` depends on the seed and on `n` alone. The backends take turns to lead and to run
without passes, and about one spec in three is compared up to symmetry.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

import yaml

from puzzlec.arguments import whole
from puzzlec.checking.comparison import DEFAULT_BACKENDS
from puzzlec.checking.crosscheck import Backends, check, contenders
from puzzlec.checking.report import Difference, Report, Verdict
from puzzlec.compiler.errors import SpecError, UsageError
from puzzlec.compiler.kinds.common.chance import some
from puzzlec.compiler.spec import genre_names, kind_named, kind_names
from puzzlec.gallery import starter
from puzzlec.job.request import Request, Unfinished
from puzzlec.puzzle import Puzzle, loads
from puzzlec.solvers.backend import LACKS_RULE, Backend

_MOST_SOLUTIONS = 200
_MOST = {"nodes": 3000, "model items": 10_000}
_DRAWS = 200  # for one spec that is accepted and small
_SECONDS = 20.0
_PLAIN = "backtrack:engine=plain"
RawSpec = dict[str, Any]  # keys as plain data, not yet read


class Failure(NamedTuple):
    """A minimal spec, and what `check(loads(spec), backends, distinct=..., seed=...)` says."""

    spec: str
    backends: list[Backend]
    report: Report


@dataclass
class Fuzzing:
    """The result of `fuzz`."""

    kinds: Counter[str] = field(default_factory=Counter)  # the specs checked, by kind
    solvable: int = 0
    solutions: int = 0
    inconclusive: int = 0
    #: For each backend, the specs that it refused or did not finish.
    unfinished: Counter[str] = field(default_factory=Counter)
    #: For each backend, the specs with a rule that it does not declare. They are no fault of it.
    skipped: Counter[str] = field(default_factory=Counter)
    uncompared: int = 0  # specs for which that left a single backend
    failure: Failure | None = None

    @property
    def verdict(self) -> Verdict:
        is_open = self.inconclusive or self.uncompared == self.kinds.total()
        return "differ" if self.failure else "inconclusive" if is_open else "agree"

    @property
    def agree(self) -> bool:
        return self.verdict == "agree"


def fuzz(
    specs: int,
    backends: Backends = DEFAULT_BACKENDS,
    *,
    seed: int = 0,
    kinds: Iterable[str] = (),
    timeout: float | None = None,
    jobs: int | None = None,
    progress: Callable[[int], None] | None = None,
) -> Fuzzing:
    """Check this many random specs, of the given kinds or of all. Stops at the first failure."""
    if (specs := whole(specs, "the number of specs to fuzz")) < 1:
        raise UsageError("the number of specs to fuzz must be at least 1")
    chosen, result = [side.backend for side in contenders(backends)], Fuzzing()
    kinds = [kinds] if isinstance(kinds, str) else kinds
    names = [name.casefold() for name in kinds] or [n for n in kind_names() if can_fuzz(n)]
    for name in names:
        if not can_fuzz(name):
            raise UsageError(f'the kind {name} cannot be fuzzed; give it a "starter"')
    options = {"timeout": _SECONDS if timeout is None else timeout, "jobs": jobs, "seed": seed}
    for number in range(specs):
        rng, kind = Random(f"{seed} {number}"), names[number % len(names)]
        case = _Case(rng.sample(chosen, len(chosen)), rng.random() < 1 / 3, options)
        spec, report = case.first_accepted(kind, rng)
        result.kinds[kind] += 1
        result.solvable += bool(report.count)
        result.solutions += report.compared
        skipped = {side.backend for side in report.sides if LACKS_RULE in side.message}
        unfinished = {side.backend for side in report.sides if not side.finished} - skipped
        result.skipped.update(skipped)
        result.unfinished.update(unfinished)
        if report.verdict == "inconclusive" and skipped and not unfinished:
            result.uncompared += 1
        elif report.verdict == "inconclusive":
            result.inconclusive += 1
        if report.differences:
            result.failure = case.shrunk(spec, report)
            break
        if progress:
            progress(number + 1)
    return result


@dataclass
class _Case:
    backends: list[Backend]
    distinct: bool
    options: dict[str, Any]  # the other arguments of `check`

    def first_accepted(self, kind: str, rng: Random) -> tuple[RawSpec, Report]:
        for _ in range(_DRAWS):
            spec = random_spec(kind, rng)
            if report := self.report(spec):
                return spec, report
        raise UsageError(f"no random {kind} spec was both accepted and small; mend its generator")

    def report(self, spec: RawSpec) -> Report | None:
        """None for a spec that is refused, or that is too large for a quick check."""
        try:
            puzzle = loads(spec_text(spec))
            with suppress(RuntimeError):  # the check itself will meet it again, and say whose it is
                if not _is_small(puzzle, self.distinct):
                    return None
            return check(puzzle, self.backends, distinct=self.distinct, **self.options)
        except SpecError:
            return None
        except UsageError:
            raise
        except Exception as error:
            crash = Difference(f"the compiler failed: {type(error).__name__}: {error}")
            return Report("<text>", str(self.backends[0]), self.distinct, differences=[crash])

    def shrunk(self, spec: RawSpec, report: Report) -> Failure:
        latest = report

        def fails(candidate: RawSpec) -> bool:
            nonlocal latest
            if (found := self.report(candidate)) and found.differences:
                latest = found
            return found is latest

        return Failure(spec_text(shrink(spec, fails)), self.backends, latest)


def _is_small(puzzle: Puzzle, distinct: bool) -> bool:
    """By the nodes of a search that no pass helps, so that every machine draws the same specs."""
    job = puzzle.job(Request(_PLAIN, distinct=distinct, timeout=_SECONDS, jobs=1, passes=False))
    counters = job.run.stats.counters
    job.run = job.run.child(until=lambda: any(counters.get(key, 0) > _MOST[key] for key in _MOST))
    try:
        found = sum(1 for _ in job.solutions(_MOST_SOLUTIONS))
    except Unfinished:
        return False
    return found < _MOST_SOLUTIONS and not job.run.stopped


def can_fuzz(name: str) -> bool:
    kind = kind_named(name)
    return bool(kind.starter or kind.random_keys(Random(0)))


def random_spec(name: str, rng: Random) -> RawSpec:
    """By the kind's own generator, or else by simplifying its starter at random."""
    kind = kind_named(name)
    keys = None if name in genre_names() else kind.random_keys(rng)
    if not keys:
        keys = yaml.load(starter(name) if name in genre_names() else kind.starter, yaml.BaseLoader)
        for _ in range(rng.randrange(6)):
            keys = rng.choice([*simpler(keys), keys])
    return {"kind": name} | keys | some(rng, 0.15, symmetry=["rotations", "none"])


# Makes a failing spec as small as it will go. It knows YAML's shapes, and nothing of any kind.


def spec_text(spec: RawSpec) -> str:
    """One line a key."""
    return "".join(f"{key}: {_inline(value)}\n" for key, value in spec.items())


def _inline(value: Any) -> str:
    return yaml.safe_dump([value], default_flow_style=True, sort_keys=False, width=10**6)[1:-2]


def shrink(spec: RawSpec, fails: Callable[[RawSpec], bool]) -> RawSpec:
    """A spec that still fails, though none that is one step simpler does."""
    while simpler_one := next(filter(fails, simpler(spec)), None):
        spec = simpler_one
    return spec


def simpler(value: Any) -> Iterator[Any]:
    """The values that are one step simpler, the boldest steps first."""
    if isinstance(value, dict):
        yield from ({k: v for k, v in value.items() if k != key} for key in value)
        for key, inner in value.items():
            yield from (value | {key: other} for other in simpler(inner))
    elif isinstance(value, list):
        yield from (value[:n] + value[n + 1 :] for n in range(len(value)))
        for n, inner in enumerate(value):
            yield from ([*value[:n], other, *value[n + 1 :]] for other in simpler(inner))
    elif isinstance(value, str):
        yield from _simpler_text(value)
    elif type(value) is int:
        yield from range(value)[-3:]


def _simpler_text(text: str) -> Iterator[str]:
    if re.fullmatch(r"\d+((x|\.\.)\d+)*", text):  # a number, a size or a range
        for number in re.finditer(r"[1-9]\d*", text):
            yield f"{text[: number.start()]}{int(number[0]) - 1}{text[number.end() :]}"
    elif "/" in text or "\n" in text or "." in text:
        yield from _simpler_pictures(re.split(r"[/\n]", text.rstrip("\n")))
    elif len(words := text.split()) > 1:
        yield from (" ".join(words[:n] + words[n + 1 :]) for n in range(len(words)))


def _simpler_pictures(rows: list[str]) -> Iterator[str]:
    def without(r: int, c: int) -> str:
        return "/".join(row[:c] + row[c + 1 :] for row in rows[:r] + rows[r + 1 :])

    height, width = len(rows), max(map(len, rows))
    yield without(height - 1, width - 1)
    yield from (without(r, width) for r in range(height))
    yield from (without(height, c) for c in range(width))
    text = "/".join(rows)
    for mark in re.finditer(r"[^./ ]", text):
        yield f"{text[: mark.start()]}.{text[mark.end() :]}"
