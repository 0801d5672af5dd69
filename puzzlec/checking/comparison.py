"""Lists one set of solutions on several backends, and finds where the lists differ."""

import json
import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from itertools import chain, combinations, compress
from operator import ne
from typing import NamedTuple

from puzzlec.checking.report import Difference, Report, Side
from puzzlec.compiler.errors import SpecError, UsageError
from puzzlec.compiler.kind import Data
from puzzlec.job import Job
from puzzlec.job.request import Request, Unfinished
from puzzlec.puzzle import Puzzle, Solution
from puzzlec.solvers.backend import Backend, backend_from

DEFAULT_BACKENDS = ("backtrack", "sat", "csp")
_ENGINE = re.compile(r"engine: (\w+)")


class Contender(NamedTuple):
    backend: Backend
    passes: bool = True

    def request(self, shared: Request, seconds: float) -> Request:
        return replace(shared, backend=self.backend, passes=self.passes, timeout=seconds)

    @property
    def name(self) -> str:
        return self.side("skipped").name

    def side(self, status: str) -> Side:
        return Side(str(self.backend), self.passes, status)


#: Makes a contender's job, with a time limit in seconds.
Jobs = Callable[[Contender, float], Job]


def run_side(job: Job, work: Callable[[Job], object]) -> Side:
    side = Side(str(job.backend), job.run.passes, "complete")
    try:
        work(job)
    except Unfinished as error:
        side = replace(side, status=error.status)
    except UsageError as error:
        side = replace(side, status="refused", message=str(error))
    except SpecError:
        raise
    except Exception as error:  # a crash is a finding, and must not hide the other sides
        side = replace(side, status="error", message=f"{type(error).__name__}: {error}")
    engines = (_ENGINE.match(choice) for choice in job.stats()["choices"])
    methods = sorted({engine[1] for engine in engines if engine}) or [side.backend.split(":")[0]]
    if job.backend.gpu == "on":
        methods = [f"{method} on a GPU" for method in methods]
    return replace(side, found=job.found, seconds=job.wall, methods=tuple(methods))


def are_independent(sides: Iterable[Side]) -> bool:
    """Whether some two of them finished with no method in common."""
    finished = (side for side in sides if side.finished)
    return any(one.is_independent_of(other) for one, other in combinations(finished, 2))


def stand_ins(sides: Callable[[], list[Side]]) -> Iterator[Contender]:
    """Further backends to run, for as long as the sides that finished all had one method."""
    for name in DEFAULT_BACKENDS:
        ran = sides()
        if sum(side.finished for side in ran) < 2 or are_independent(ran):
            return
        if not any(name == side.backend or name in side.methods for side in ran):
            yield Contender(backend_from(name))


def note_crashes(report: Report, sides: Iterable[Side]) -> None:
    """Each is a difference, and is told once."""
    for side in sides:
        crash = Difference(f"{side.name} failed: {side.message}")
        if side.status == "error" and crash not in report.differences:
            report.differences.append(crash)


BUCKETS = 4096
_OVERHEAD = 100  # bytes that a kept solution takes, beside its text
_encoder = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False)
ROOM = 50_000_000  # bytes of solutions that a side may keep
JUDGED = 50_000  # of hashed solutions, this many are judged,
SPOT_CHECK = 16  # and after them one in this many
_WARM_UP = 5.0  # seconds before a backend's pace means anything
_GLANCE, _SOON = 1.0, 10.0  # the same in a hurry, and the seconds in which it must then finish
_OTHER_ENGINES = ("fewest", "table")  # they stand in for sides that were given up in a hurry
_GRACE = 20.0  # seconds for a further opinion, once two backends have finished


def text_of(solution: Data) -> str:
    return _encoder.encode(solution)


class Multiset:
    """A multiset of solutions in bounded memory.

    Each solution's 128-bit hash is added to one of a few thousand buckets. Sums do not depend on
    order, and unlike an exclusive or they do not cancel a repeat.
    """

    def __init__(self, room: float, only: int | None = None) -> None:
        """Keep `room` bytes of solutions; with `only`, those of that bucket alone."""
        self.room, self.only = room, only
        self.counts, self.sums = [0] * BUCKETS, [0] * BUCKETS
        #: None once there are too many.
        self.kept: Counter[str] | None = Counter() if room else None

    def add(self, text: str) -> int:
        """Record a solution, and return its bucket."""
        digest = int.from_bytes(blake2b(text.encode(), digest_size=16).digest())
        bucket = digest % BUCKETS
        self.counts[bucket] += 1
        self.sums[bucket] += digest
        if self.kept is not None and self.only in (None, bucket):
            self.kept[text] += 1
            self.room -= len(text) + _OVERHEAD
            if self.room < 0:
                self.kept = None
        return bucket

    def differing(self, other: "Multiset") -> int | None:
        """The first bucket that is not the same in both."""
        ours, theirs = (zip(tally.counts, tally.sums, strict=True) for tally in (self, other))
        return next(compress(range(BUCKETS), map(ne, ours, theirs)), None)


class TimeLimit(NamedTuple):
    """Unless it is `fixed`, it is cut short where waiting would add little."""

    seconds: float
    fixed: bool = True
    total: int = 0  # the solutions to be listed
    hurried: bool = False  # whoever is given up gets another chance, if need be

    def after(self, finished: Sequence[Side]) -> float:
        if self.fixed or not are_independent(finished):
            return self.seconds
        return min(self.seconds, max(_GRACE, *(3 * side.seconds for side in finished)))

    def is_hopeless(self, found: int, spent: float) -> bool:
        needed = spent * self.total / (found + 1)
        if self.hurried:
            return spent > _GLANCE and needed > _SOON
        return not self.fixed and found > 0 and spent > _WARM_UP and needed > 3 * self.seconds


class Listing(NamedTuple):
    contender: Contender
    side: Side
    tally: Multiset


@dataclass
class Comparison:
    puzzle: Puzzle
    jobs: Jobs
    time_limit: TimeLimit
    room: float = ROOM
    listings: list[Listing] = field(default_factory=list)
    _faults: dict[Contender, Difference] = field(default_factory=dict)

    def sides(self) -> list[Side]:
        return [listing.side for listing in self.listings]

    @property
    def finished(self) -> list[Listing]:
        return [listing for listing in self.listings if listing.side.finished]

    @property
    def is_conclusive(self) -> bool:
        return are_independent(self.sides())

    @property
    def is_exact(self) -> bool:
        return all(listing.tally.kept is not None for listing in self.finished)

    def add(self, contender: Contender) -> None:
        self.listings.append(self._listing(contender))

    def _listing(self, contender: Contender) -> Listing:
        limit = self.time_limit.after([listing.side for listing in self.finished])
        return self._list(contender, limit, Multiset(self.room))

    def end_the_hurry(self) -> None:
        """With no second opinion yet, ask another engine; failing that, wait for the slow sides."""
        slow = [n for n, listing in enumerate(self.listings) if listing.side.status == "timeout"]
        for engine in _OTHER_ENGINES:
            if not (self.is_conclusive or any(engine in side.methods for side in self.sides())):
                listing = self._listing(Contender(backend_from(f"backtrack:engine={engine}")))
                if listing.side.status != "refused":
                    self.listings.append(listing)
        self.time_limit = self.time_limit._replace(hurried=False)
        for place in slow:
            if not self.is_conclusive:
                self.listings[place] = self._listing(self.listings[place].contender)

    def add_stand_ins(self) -> None:
        """Sides that all had one method, or all had the passes, would share a bug there."""
        for contender in stand_ins(self.sides):
            self.add(contender)
        finished = self.finished
        if self.is_conclusive and all(listing.side.passes for listing in finished):
            quickest = min(finished, key=lambda listing: listing.side.seconds)
            self.add(quickest.contender._replace(passes=False))

    def _list(self, contender: Contender, limit: float, tally: Multiset) -> Listing:
        judged = self.finished[0].tally if self.finished else None

        def needs_judging(text: str, bucket: int, found: int) -> bool:
            if judged is None:
                return tally.kept is not None or found <= JUDGED or bucket % SPOT_CHECK == 0
            return judged.kept is not None and text not in judged.kept

        def work(job: Job) -> None:
            self._stop_when_hopeless(job)
            with closing(job.solutions()) as solutions:
                for data in solutions:
                    text = text_of(data)
                    if needs_judging(text, tally.add(text), job.found):
                        self._judge(contender, Solution(self.puzzle, data))

        return Listing(contender, run_side(self.jobs(contender, limit), work), tally)

    def _stop_when_hopeless(self, job: Job) -> None:
        """The first to finish is never hurried: its list is what the others are compared with."""
        run, time_limit = job.run, self.time_limit
        if not self.finished:
            time_limit = time_limit._replace(hurried=False)
        wall, cpu = time.monotonic(), time.process_time()

        def is_hopeless() -> bool:
            spent = time.monotonic() - wall
            if time_limit.hurried:  # a busy machine is no sign of a slow backend
                spent = min(spent, time.process_time() - cpu)
            if time_limit.is_hopeless(job.found, spent):
                run.stop()  # for good, even if more solutions come
            return run.stopped

        job.run = run.child(until=is_hopeless)

    def _judge(self, contender: Contender, solution: Solution) -> None:
        if contender not in self._faults and (fault := solution.fault()):
            message = f"{contender.name} gave a solution that breaks the rules: {fault}"
            self._faults[contender] = Difference(message, solution)

    def differences(self) -> list[Difference]:
        reference = next(iter(self.finished), None)
        others = [listing for listing in self.listings if listing is not reference]
        found = [
            *chain.from_iterable(self._repeats(listing) for listing in self.listings),
            *(d for other in others if reference for d in self._between(reference, other)),
        ]
        return [*self._faults.values(), *found]

    def _repeats(self, listing: Listing) -> Iterator[Difference]:
        for text, times in (listing.tally.kept or Counter()).most_common(1):
            if times > 1:
                message = f"{listing.side.name} repeats a solution, giving it {times} times"
                yield Difference(message, self._solution(text))

    def _between(self, reference: Listing, other: Listing) -> list[Difference]:
        if reference.tally.kept is not None and other.tally.kept is not None:
            return list(self._unshared(reference, other))
        bucket = reference.tally.differing(other.tally) if other.side.finished else None
        if bucket is None:
            return []
        one, two = (
            self._list(listing.contender, 2 * self.time_limit.seconds, Multiset(ROOM, only=bucket))
            for listing in (reference, other)
        )
        sizes = f"{reference.side.found:,} and {other.side.found:,} solutions"
        return [*self._repeats(one), *self._repeats(two), *self._unshared(one, two)] or [
            Difference(
                f"{reference.side.name} and {other.side.name} differ, with {sizes}; "
                "a second run found no solution that shows it"
            )
        ]

    def _unshared(self, one: Listing, other: Listing) -> Iterator[Difference]:
        """An unfinished list can show that a finished one lacks a solution, but not the reverse."""
        for finder, misser in ((one, other), (other, one)):
            has, lacks = finder.tally.kept, misser.tally.kept
            if has and lacks is not None and misser.side.finished and has.keys() - lacks.keys():
                witness = self._solution(min(has.keys() - lacks.keys()))
                fault = witness.fault()
                ruling = "it is valid" if fault is None else f"it is invalid: {fault}"
                message = f"{finder.side.name} found a solution that {misser.side.name} did not"
                yield Difference(f"{message}; {ruling}", witness)

    def _solution(self, text: str) -> Solution:
        return Solution(self.puzzle, json.loads(text))
