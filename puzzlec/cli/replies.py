"""How `count` and `solve` run a job on one spec, and tell the way that it ended."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any

from puzzlec.cli.console import as_json, note, note_conventions, say, status_line, unbroken
from puzzlec.cli.flags import Asked, open_in_time
from puzzlec.cli.progress import watcher
from puzzlec.files import PartialFile
from puzzlec.job import Job
from puzzlec.job.request import Request, Unfinished
from puzzlec.puzzle import Puzzle
from puzzlec.solvers.optimum import Optimum, optimum_field

EXIT = {"complete": 0, "limit": 0, "timeout": 3, "memory": 3, "interrupted": 130}
#: The stages whose own names would not tell a reader of `--stats` what they are.
_STAGES = {
    "lowering": "building the model",
    "passes": "simplifying",
    "lifting": "finding variables",
}


class Reply:
    """Where the answer about one spec goes. This one is alone, and so needs no name."""

    is_alone = True

    def __init__(self, form: str, file: PartialFile | None = None) -> None:
        self.form, self._file = form, file
        self._write = file.write if file else partial(say, end="")
        self._is_open = False

    def write(self, text: str) -> None:
        self._write(text)

    def row(self, text: str) -> None:
        """An answer of one line."""
        self.write(f"{text}\n")

    def begin_list(self, key: str) -> None:
        """Open a JSON object and a list in it, for `write` to fill and `fields` to close."""
        if not self._is_open:
            self.write(f'{self._opening()}"{key}": [')
            self._is_open = True

    def fields(self, fields: dict[str, Any]) -> None:
        """The whole of a JSON object, or the rest of it."""
        with unbroken():
            start, self._is_open = "], " if self._is_open else self._opening(), False
            self.write(start + as_json(fields)[1:] + self._ending())

    def note(self, text: str) -> None:
        note(text)

    def conventions(self, rules: list[str]) -> None:
        note_conventions(rules)

    def finish(self, *, complete: bool) -> None:
        if self._file and (rest := self._file.finish(complete=complete)):
            note(f"the listing is unfinished; what there is of it is in {rest}")

    def _opening(self) -> str:
        return "{"

    def _ending(self) -> str:
        return "\n"


def request_of(asked: Asked) -> Request:
    names = "distinct", "timeout", "jobs", "seed", "checkpoint", "cluster", "gpu"
    fields = {name: getattr(asked, name) for name in names}
    return Request(asked.backend, progress=watcher(asked.progress), **fields)


def open_job(asked: Asked, spec: str, request: Request) -> tuple[Puzzle, Job]:
    """The job has the time that reading left. If it left none, this raises `Unfinished`."""
    puzzle, left = open_in_time(asked, spec)
    return puzzle, puzzle.job(replace(request, timeout=left))


@contextmanager
def attempting(puzzle: Puzzle, reply: Reply) -> Iterator[None]:
    """Around a job. If it is cut short, that is a result to report, and `job.status` has it."""
    note_doubts(puzzle, reply.note)
    try:
        with suppress(Unfinished, KeyboardInterrupt):
            yield
    finally:
        status_line("")


def summary(puzzle: Puzzle, job: Job, *, stats: bool) -> dict[str, Any]:
    """The fields of `--format json`. A run that was cut short has no count."""
    fields = unanswered(job.request, job.status) | {
        "count": None if EXIT[job.status] else job.found,
        "found": job.found,
        "partial": job.status != "complete",
        "backend": str(job.backend),
        "conventions": puzzle.conventions(distinct=job.request.distinct),
        "notes": puzzle.notes(),
    }
    fields |= optimum_field(job.optimum)
    if job.uniform is not None:
        fields["uniform"] = job.uniform
    if stats:
        fields["stats"] = job.stats()
    return fields


def unanswered(request: Request, status: str) -> dict[str, Any]:
    """The same fields, when there is nothing to tell but why."""
    return {
        "status": status,
        "count": None,
        "found": 0,
        "partial": True,
        "backend": str(request.backend),
        "distinct": request.distinct,
        "conventions": [],
        "notes": [],
    }


def note_doubts(puzzle: Puzzle, tell: Callable[[str], None] = note) -> None:
    """What the spec may not have meant."""
    for text in puzzle.notes():
        tell(f"note: {text}")


def note_optimum(optimum: Optimum | None, tell: Callable[[str], None] = note) -> None:
    """Only one that is proved. The others are part of the news that a run was cut short."""
    if optimum is not None and optimum.proved and optimum.value is not None:
        tell(str(optimum))


def report(puzzle: Puzzle, job: Job, reply: Reply, *, counting: bool, stats: bool) -> None:
    """The same for a person, on standard error."""
    tell = reply.note
    note_optimum(job.optimum, tell)
    if EXIT[job.status]:
        tell(f"{job.status}: {job.unfinished(counting=counting)}")
        if job.request.checkpoint:
            tell(f"the same command resumes from {job.request.checkpoint}")
    reply.conventions(puzzle.conventions(distinct=job.request.distinct))
    if stats:
        facts = job.stats()
        tell("\n".join([f"backend: {job.backend}", *(f"plan: {c}" for c in facts["choices"])]))
        for counter, number in facts["counters"].items():
            tell(f"{counter}: {number:,}")
        for stage, seconds in facts["wall"].items():
            name = _STAGES.get(stage, stage)
            tell(f"{name}: {seconds:.3f} s ({facts['cpu'][stage]:.3f} s of CPU)")
