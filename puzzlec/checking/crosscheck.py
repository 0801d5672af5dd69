"""Checks a puzzle's solutions across backends, with the best evidence that its size allows.

One backend, the lead, counts first. That says whether to compare exact sets, sums of hashes or a
sample, and it tests the lead's counting code against what is then listed. Backends that
cannot list, the counters, come last, and only their totals are compared.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.util import find_spec
from itertools import permutations
from math import inf
from typing import get_args

from puzzlec.checking.comparison import (
    DEFAULT_BACKENDS,
    JUDGED,
    ROOM,
    SPOT_CHECK,
    Comparison,
    Contender,
    TimeLimit,
    note_crashes,
    run_side,
    stand_ins,
)
from puzzlec.checking.report import Difference, Evidence, Report, Side
from puzzlec.checking.sampling import Sample
from puzzlec.compiler.errors import UsageError, quoted, suggestion
from puzzlec.job import Job
from puzzlec.job.request import Request
from puzzlec.puzzle import Puzzle
from puzzlec.solvers.backend import Backend, backend_from
from puzzlec.solvers.optimum import Optimum

Backends = str | Backend | Iterable[str | Backend]
_MOST_EXACT, _MOST_HASHED = 50_000, 5_000_000  # solutions
_FEWEST_FOR_A_PACE = 100  # solutions; with fewer, the wait for one says nothing of the rest
_SECONDS, _SECONDS_A_SOLUTION = 60.0, 5e-4  # the default time limit


def check(
    puzzle: Puzzle,
    backends: Backends = DEFAULT_BACKENDS,
    *,
    distinct: bool = False,
    evidence: Evidence | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
    seed: int = 0,
) -> Report:
    """Compare the backends' solutions with each other, with the rules, and with `expect`.

    The second backend runs without the compiler's passes. `timeout` is for each run.
    """
    if evidence is not None and evidence not in (known := get_args(Evidence)):
        cure = suggestion(evidence, known)
        raise UsageError(f"{quoted(evidence)} is not a sort of evidence; {cure}")
    sides = contenders(backends)
    report = Report(puzzle.name, str(sides[0].backend), distinct)
    listers = [side for side in sides if side.backend.lists and evidence != "counted"]
    counters = [side for side in sides if side not in listers]
    if evidence not in (None, "counted") and len(listers) < 2:
        only = f"{counters[0].backend} only counts"
        raise UsageError(f"{evidence} evidence needs two backends that list solutions, and {only}")
    request = Request(timeout=timeout, jobs=jobs, seed=seed)
    totals = _Check(puzzle, listers, report, request).run(evidence, counters)
    # The counters' results came last, but the sides keep the order that was asked for.
    places = [place for place, side in enumerate(sides) if side in counters]
    for place, result in zip(places, totals, strict=False):
        report.sides.insert(place, result)
    report.sides += totals[len(places) :]
    if report.agree and all(side.passes for side in report.sides if side.finished):
        report.notes.append("no backend finished with no passes, so the simplifying is unchecked")
    return report


def contenders(backends: Backends) -> list[Contender]:
    """The sides of a check. One backend alone is compared with our search, or that with SAT."""
    named = [backends] if isinstance(backends, str | Backend) else list(backends)
    chosen = [backend_from(backend) for backend in named or DEFAULT_BACKENDS]
    if len(chosen) == 1:
        is_ours = chosen[0].name in ("backtrack", "auto")
        chosen.append(backend_from("sat" if is_ours else "backtrack"))
    return [Contender(backend, passes=place != 1) for place, backend in enumerate(chosen)]


@dataclass
class _Check:
    puzzle: Puzzle
    contenders: list[Contender]  # those that list
    report: Report
    request: Request  # what all the runs share
    _runs: list[tuple[Contender, Job]] = field(default_factory=list)
    _lead_count: Side = field(init=False)

    def run(self, evidence: Evidence | None, counters: list[Contender]) -> list[Side]:
        """Fill in the report. Returns the sides of the counters, and then of their stand-ins."""
        report, totals = self.report, []
        lead = self._count()
        self._list(lead, evidence)
        note_crashes(report, report.sides)
        for counter in counters:
            totals.append(side := self._compare_count(counter))
            lead = lead or (counter if side.finished else None)
        if counters and report.evidence is None:
            for stand_in in stand_ins(lambda: report.sides + totals):
                totals.append(self._compare_count(stand_in))
        self._compare_optima()
        if lead is not None:
            self._compare_with_expect(lead)
        if report.confirmed and evidence in (None, "counted"):
            report.evidence = report.evidence or "counted"
        if (report.count or 0) > _MOST_EXACT and not (counters or report.confirmed or evidence):
            self._suggest_a_counter()
        return totals

    def _list(self, lead: Contender | None, evidence: Evidence | None) -> None:
        report, count = self.report, self.report.count or 0
        if lead is not None and len(self.contenders) == 1 and count > _MOST_EXACT:
            report.sides.append(self._lead_count)  # a long list is no use without a second one
        elif evidence == "sampled" or (evidence is None and count > _MOST_HASHED):
            self._sample(lead or self.contenders[0])
        elif lead is not None:
            hashed = evidence == "hashed" or (evidence is None and count > _MOST_EXACT)
            self._compare(lead, count, 0 if hashed else inf if evidence else ROOM)
            if evidence is None and hashed and report.verdict == "inconclusive":
                report.notes.append("too few backends could list every solution in time")
                self._sample(lead)

    def _suggest_a_counter(self) -> None:
        if self.report.evidence in (None, "sampled") and find_spec("pyganak"):
            sides = f"--backend {self.report.backend} --backend ganak"
            self.report.notes.append(f"a model counter may confirm the whole count: {sides}")

    @property
    def _seconds(self) -> float:
        return _SECONDS if self.request.timeout is None else self.request.timeout

    def _job(self, distinct: bool, contender: Contender, seconds: float) -> Job:
        job = self.puzzle.job(replace(contender.request(self.request, seconds), distinct=distinct))
        self._runs.append((contender, job))
        return job

    def _counted(self, contender: Contender, *, distinct: bool) -> Side:
        return run_side(self._job(distinct, contender, self._seconds), Job.count)

    def _count(self) -> Contender | None:
        """The first contender that can count. Those before it are out of a full comparison."""
        for contender in self.contenders:
            side = self._counted(contender, distinct=self.report.distinct)
            if side.finished:
                self.report.count, self.report.backend = side.found, side.backend
                self._lead_count = side
                return contender
            self.report.sides.append(side)
        return None

    def _compare(self, lead: Contender, count: int, room: float) -> None:
        report = self.report
        # Whoever names the backends wants their answers, and not a stand-in's.
        are_ours = tuple(str(side.backend) for side in self.contenders) == DEFAULT_BACKENDS
        hurried = are_ours and _FEWEST_FOR_A_PACE <= count <= _MOST_EXACT
        seconds = _SECONDS + count * _SECONDS_A_SOLUTION
        time_limit = TimeLimit(seconds, fixed=False, total=count, hurried=hurried)
        if self.request.timeout is not None:
            time_limit = TimeLimit(self.request.timeout)
        comparison = Comparison(self.puzzle, partial(self._job, report.distinct), time_limit, room)
        others = self.contenders[len(report.sides) + 1 :]
        is_long = count > _MOST_EXACT
        for contender in others if is_long else [lead, *others]:
            comparison.add(contender)
        if is_long and comparison.finished:  # a long list is no use without a second one
            comparison.add(lead)
            comparison.listings.insert(0, comparison.listings.pop())
        elif is_long:
            report.sides.append(lead.side("skipped"))
        if time_limit.hurried:
            comparison.end_the_hurry()
        comparison.add_stand_ins()
        report.sides += comparison.sides()
        report.differences += comparison.differences()
        for _, side, _ in comparison.finished[:1]:
            if side.found != count and not report.differences:
                message = f"{lead.backend} counts {count:,} solutions, but {side.name} lists"
                report.differences.append(Difference(f"{message} {side.found:,}"))
        for contender, side, _ in comparison.listings:
            if side.status == "refused" and contender != lead:
                self._compare_count(contender)
        if comparison.is_conclusive:
            report.evidence = "exact" if comparison.is_exact else "hashed"
            report.compared = comparison.finished[0].side.found
        if report.evidence == "hashed" and count > JUDGED:
            report.notes.append(
                f"the rules judged the first {JUDGED:,} solutions, then one in {SPOT_CHECK}"
            )

    def _compare_count(self, contender: Contender) -> Side:
        """A backend that will not list solutions may still count them."""
        report, side = self.report, self._counted(contender, distinct=self.report.distinct)
        note_crashes(report, [side])
        if not side.finished:
            return side
        if report.count is None:
            report.count, report.backend = side.found, side.backend
            self._lead_count = side
        elif side.found != report.count:
            message = f"{side.name} counts {side.found:,} solutions, and {report.backend}"
            report.differences.append(Difference(f"{message} {report.count:,}"))
        elif side.is_independent_of(self._lead_count):
            report.confirmed.append(side.name)
            report.notes.append(f"{side.name} only counted, and its count is the same")
        return side

    def _sample(self, lead: Contender) -> None:
        note_crashes(self.report, self.report.sides)
        if not self.report.differences:
            sample = Sample(self.puzzle, lead.backend, self.contenders, self.report)
            sample.audit(self._seconds, self.request.seed)

    def _optima(self) -> list[tuple[Contender, Optimum]]:
        return [(side, job.optimum) for side, job in self._runs if job.optimum is not None]

    def _compare_optima(self) -> None:
        """Even a run that was cut short may have a solution beyond another's bound."""
        report = self.report
        if self._optima() and report.evidence == "sampled":
            for contender in self.contenders:
                if contender not in dict(self._runs):
                    job = self._job(report.distinct, contender, self._seconds)
                    note_crashes(report, [run_side(job, Job.optimise)])
        for (finder, found), (denier, denied) in permutations(self._optima(), 2):
            if denied.rules_out(found.value):
                message = f'{finder.name} says "{found}", but {denier.name} says "{denied}"'
                report.differences.insert(0, Difference(message))
                return
        provers = {side.name: best for side, best in self._optima() if best.proved}
        report.optimum = next(iter(provers.values()), None)
        if len(provers) == 1:
            report.notes.append(f'"most" or "fewest" was settled by {min(provers)} alone')

    def _compare_with_expect(self, lead: Contender) -> None:
        report = self.report
        for key, expected in self.puzzle.expect.items():
            count = report.count
            if (key == "distinct") != report.distinct:
                side = self._counted(lead, distinct=key == "distinct")
                note_crashes(report, [side])
                count = side.found if side.finished else None
            if count is None:
                report.notes.append(f'{lead.backend} did not finish, so "{key}" is unchecked')
            elif count != expected:
                noun = "distinct solutions" if key == "distinct" else key
                message = f"the spec expects {expected:,} {noun}, but {lead.backend} counts"
                report.differences.append(Difference(f"{message} {count:,}"))
