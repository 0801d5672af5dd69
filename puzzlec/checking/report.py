"""What a check has found, as data and as text: a row of a table, then what needs more words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from textwrap import indent
from typing import Any, Literal

from puzzlec.compiler.errors import listed, plural
from puzzlec.puzzle import Solution
from puzzlec.solvers.optimum import Optimum, optimum_field
from puzzlec.tables import text_table

Evidence = Literal["exact", "hashed", "sampled", "counted"]
Verdict = Literal["agree", "differ", "inconclusive"]
_CELLS = {"timeout": "out of time", "memory": "out of memory", "error": "failed"}
_FATES = {"timeout": "ran out of time", "memory": "ran out of memory", "refused": "refused"}
_LEAST_WIDTHS = {"verdict": 12, "count": 11, "evidence": 8}
_SIDE_WIDTH = 11


def verdict_fields(verdict: str) -> dict[str, Any]:
    status = "timeout" if verdict == "inconclusive" else "complete"
    return {"status": status, "verdict": verdict, "agree": verdict == "agree"}


@dataclass(frozen=True)
class Side:
    """How one backend fared, with the compiler's passes or without them."""

    backend: str
    passes: bool
    status: str  # complete, timeout, memory, refused, error or skipped
    found: int = 0
    seconds: float = 0.0
    message: str = ""
    #: What really searched: the engines of `auto` or `backtrack`, and else the backend's name.
    methods: tuple[str, ...] = ()

    def is_independent_of(self, other: "Side") -> bool:
        return set(self.methods).isdisjoint(other.methods)

    @property
    def name(self) -> str:
        return self.backend + ("" if self.passes else " (no passes)")

    @property
    def finished(self) -> bool:
        return self.status == "complete"


@dataclass(frozen=True)
class Difference:
    """Something is wrong; if one solution shows it, that is the witness."""

    message: str
    witness: Solution | None = None


@dataclass
class Report:
    """The result of `check`. With sampled evidence, the sides' numbers are those of the sample."""

    spec: str
    backend: str  # the one that counted
    distinct: bool
    count: int | None = None
    evidence: Evidence | None = None
    cubes: int = 0  # in the sample
    compared: int = 0  # solutions
    sides: list[Side] = field(default_factory=list)
    differences: list[Difference] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    optimum: Optimum | None = None  # of `most` or `fewest`, unless the backends differ on it
    confirmed: list[str] = field(default_factory=list)  # sides that only counted, and got `count`

    @property
    def verdict(self) -> Verdict:
        if self.differences:
            return "differ"
        return "inconclusive" if self.evidence is None else "agree"

    @property
    def agree(self) -> bool:
        """Whether at least two different methods finished, and nothing was wrong."""
        return self.verdict == "agree"

    def as_dict(self) -> dict[str, Any]:
        """The fields of `--format json`."""
        return {
            "spec": self.spec,
            **verdict_fields(self.verdict),
            **{key: getattr(self, key) for key in ("count", "backend", "distinct", "evidence")},
            "cubes": self.cubes,
            "compared": self.compared,
            "confirmed": self.confirmed,
            "sides": [vars(side) | {"seconds": round(side.seconds, 3)} for side in self.sides],
            "differences": [
                {"message": d.message, "witness": None if d.witness is None else d.witness.data}
                for d in self.differences
            ],
            "notes": self.notes,
            **optimum_field(self.optimum),
        }


class ReportTable:
    """Its widths are known beforehand, so each row can be printed as soon as it is ready."""

    def __init__(self, specs: Sequence[str], sides: Sequence[str]) -> None:
        self.sides = list(sides)
        self.widths = [
            max(map(len, ["spec", *specs])),
            *_LEAST_WIDTHS.values(),
            *(max(_SIDE_WIDTH, len(side)) for side in sides),
        ]

    def heading(self) -> str:
        return self.line(["spec", *_LEAST_WIDTHS, *self.sides])

    def row(self, spec: str, report: Report) -> str:
        count = "?" if report.count is None else str(report.count)
        cells = [_cell(side) for side in report.sides[: len(self.sides)]]
        return self.line([spec, report.verdict, count, report.evidence or "none", *cells])

    def line(self, cells: Sequence[str]) -> str:
        return text_table([cells], widths=self.widths)

    def details(self, report: Report) -> Iterator[str]:
        yield from differences(report)
        if report.optimum is not None:
            yield str(report.optimum)
        if report.evidence == "sampled":
            counted = "counted" if report.confirmed else "alone counted"
            yield (
                f"cross-checked, not proved: {report.backend} {counted}, and the backends compared "
                f"{plural(report.compared, 'solution')} in {plural(report.cubes, 'random part')} "
                "of the search"
            )
        yield from _methods([side for side in report.sides if side.finished])
        for place, side in enumerate(report.sides):
            if side.status in _FATES:
                spent = f" after {side.seconds:.1f} s and {plural(side.found, 'solution')}"
                why = f": {side.message}" if side.message else spent
                yield f"{side.name} {_FATES[side.status]}{why}"
            elif side.finished and place >= len(self.sides):
                where = " in the remaining parts" if report.evidence == "sampled" else ""
                yield f"{side.name} stood in, and found {plural(side.found, 'solution')}{where}"
        yield from report.notes
        if report.verdict == "inconclusive":
            yield "inconclusive: fewer than two methods finished; see --timeout and --evidence"


def differences(report: Report) -> Iterator[str]:
    for difference in report.differences:
        yield difference.message
        if difference.witness is not None:
            try:
                yield indent(str(difference.witness), "  ")
            except (LookupError, ValueError):  # too wrong to draw
                yield f"  {difference.witness.data}"


def _methods(finished: list[Side]) -> Iterator[str]:
    """What `auto` chose, and which sides are no check on each other."""
    for side in finished:
        if side.backend.partition(":")[0] == "auto" and side.methods != ("auto",):
            yield f"{side.name} ran {listed(side.methods)}"
    for method in dict.fromkeys(method for side in finished for method in side.methods):
        names = [side.name for side in finished if method in side.methods]
        if len({side.backend for side in finished if method in side.methods}) > 1:
            yield f"{listed(names)} share the method {method}, so they count as one opinion"


def _cell(side: Side) -> str:
    return str(side.found) if side.finished else _CELLS.get(side.status, side.status)
