"""`puzzlec solve`."""

from contextlib import closing
from typing import Annotated

import typer

from puzzlec.cli import options, outcome
from puzzlec.cli.console import as_json, note, say
from puzzlec.cli.options import Format
from puzzlec.compiler.errors import UsageError, plural
from puzzlec.job import Job
from puzzlec.puzzle import Solution


def command(
    spec: options.Spec,
    every: Annotated[bool, typer.Option("--all", help="Print every solution.")] = False,
    limit: Annotated[int | None, typer.Option(metavar="N", help="Print up to N solutions.")] = None,
    backend: options.BackendName = "auto",
    distinct: options.Distinct = False,
    settings: options.Set = None,
    timeout: options.Timeout = None,
    jobs: options.Jobs = None,
    seed: options.Seed = 0,
    form: options.Formatted = Format.TEXT,
    stats: options.Stats = False,
    maxima: options.Max = None,
) -> None:
    """Print the first solution, or more as they are found.

    \b
    Examples:
      puzzlec solve four-cards --all --distinct
      puzzlec solve queens-8 --backend sat --limit 3 --format json
    """
    if limit is not None and limit < 1:
        raise UsageError("--limit must be at least 1")
    puzzle = options.open_spec(spec, settings, maxima)
    job = Job(puzzle._kind, backend, distinct=distinct, timeout=timeout, jobs=jobs, seed=seed)
    printed = 0
    with (
        outcome.attempting(puzzle, job),
        closing(job.solutions(limit or (None if every else 1))) as found,
    ):
        for data in found:
            say(_entry(Solution(puzzle, data), printed, form), end="")
            printed += 1
    job.found = printed
    fields = as_json(outcome.summary(puzzle, job, stats=stats))
    if form is Format.JSON:
        say(("" if printed else _OPENING) + "], " + fields[1:])
    elif form is Format.JSONL:
        note(fields)
    else:
        if job.status == "complete":
            noun = "distinct solution" if distinct else "solution"
            note(f"{plural(printed, noun)} in all" if printed else "no solution")
        elif job.status == "limit":
            note(f"stopped after {plural(printed, 'solution')}; there may be more (--all)")
        outcome.report(puzzle, job, stats=stats)
    raise typer.Exit(1 if job.status == "complete" and not printed else outcome.EXIT[job.status])


_OPENING = '{"solutions": ['


def _entry(solution: Solution, index: int, form: Format) -> str:
    if form is Format.TEXT:
        return "\n" * (index > 0) + f"{solution}\n"
    if form is Format.JSONL:
        return as_json(solution.data) + "\n"
    return (",\n" if index else _OPENING) + as_json(solution.data)
