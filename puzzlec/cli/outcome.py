"""How `solve` and `count` report the way that a run ended."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from puzzlec.cli.console import note
from puzzlec.cli.display import watching
from puzzlec.job import Job, Unfinished
from puzzlec.puzzle import Puzzle

EXIT = {"complete": 0, "limit": 0, "timeout": 3, "memory": 3, "interrupted": 130}


@contextmanager
def attempting(puzzle: Puzzle, job: Job, progress: bool | None = None) -> Iterator[None]:
    """Run a job. If it is cut short, that is a result to report, and `job.status` has it."""
    for text in puzzle.notes():
        note(f"note: {text}")
    with suppress(Unfinished, KeyboardInterrupt), watching(progress) as job.progress:
        yield


def summary(puzzle: Puzzle, job: Job, *, stats: bool) -> dict[str, Any]:
    """The fields of `--format json`. A run that was cut short has no count."""
    return {
        "status": job.status,
        "count": None if EXIT[job.status] else job.found,
        "found": job.found,
        "partial": job.status != "complete",
        "backend": str(job.backend),
        "distinct": job.distinct,
        "conventions": puzzle.conventions(distinct=job.distinct),
        "notes": puzzle.notes(),
    } | ({"stats": job.stats()} if stats else {})


def report(puzzle: Puzzle, job: Job, *, stats: bool) -> None:
    """The same for a person, on standard error."""
    if EXIT[job.status]:
        note(f"{job.status}: {Unfinished(job.status, job.found)}")
        if job.checkpoint:
            note(f"the same command resumes from {job.checkpoint}")
    note("conventions: " + "; ".join(puzzle.conventions(distinct=job.distinct)))
    if stats:
        facts = job.stats()
        note("\n".join([f"backend: {job.backend}", *(f"plan: {c}" for c in facts["choices"])]))
        for counter, number in facts["counters"].items():
            note(f"{counter}: {number:,}")
        for stage, seconds in facts["wall"].items():
            note(f"{stage}: {seconds:.3f} s ({facts['cpu'][stage]:.3f} s of CPU)")
