"""`puzzlec solve`."""

from contextlib import closing
from typing import Annotated

import typer

from puzzlec.cli import draw, options, outcome
from puzzlec.cli.console import as_json, note
from puzzlec.cli.options import Format
from puzzlec.compiler.errors import UsageError, plural
from puzzlec.job import Job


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
    picture: draw.Draw = None,
    stats: options.Stats = False,
    maxima: options.Max = None,
) -> None:
    """Print the first solution, or more as they are found.

    \b
    Examples:
      puzzlec solve four-cards --all --distinct
      puzzlec solve queens-8 --backend sat --limit 3 --format json
      puzzlec solve queens-8 --all --distinct --draw queens.svg
    """
    if limit is not None and limit < 1:
        raise UsageError("--limit must be at least 1")
    puzzle = options.open_spec(spec, settings, maxima)
    job = Job(puzzle._kind, backend, distinct=distinct, timeout=timeout, jobs=jobs, seed=seed)
    album = draw.open_album(puzzle, picture)
    show = draw.shower(puzzle) if form is Format.TEXT else puzzle._kind.show
    with closing(File(out, checkpoint, spec) if out else Destination()) as destination:
        printed = 0
        at_once = out is None and not progress
        with (
            outcome.attempting(puzzle, job, progress),
            closing(job.solutions(limit, _form(puzzle, form), at_once=at_once)) as found,
        ):
            for text in found:
                destination.write(_entry(text, printed, form))
                printed += 1
        job.found = printed
        fields = as_json(outcome.summary(puzzle, job, stats=stats))
        if form is Format.JSON:
            destination.write(("" if printed else _OPENING) + f"], {fields[1:]}\n")
        destination.finish(complete=not outcome.EXIT[job.status])
    if form is Format.JSONL:
        note(fields)
    elif form is Format.TEXT:
        _sum_up(job)
        outcome.report(puzzle, job, stats=stats)
    raise typer.Exit(1 if job.status == "complete" and not printed else outcome.EXIT[job.status])


_OPENING = '{"solutions": ['


def _form(puzzle: Puzzle, form: Format) -> Form:
    return Form("text", puzzle._kind.show) if form is Format.TEXT else Form("JSON", as_json)


def _entry(text: str, index: int, form: Format) -> str:
    if form is Format.JSON:
        return (",\n" if index else _OPENING) + text
    return "\n" * (form is Format.TEXT and index > 0) + text + "\n"


def _sum_up(job: Job) -> None:
    if job.status == "complete":
        noun = "distinct solution" if job.distinct else "solution"
        note(f"{plural(job.found, noun)} in all" if job.found else "no solution")
    elif job.status == "limit":
        note(f"stopped after {plural(job.found, 'solution')}; there may be more (--all)")
