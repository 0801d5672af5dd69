"""`puzzlec solve`."""

from collections.abc import Generator
from contextlib import closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from puzzlec.cli import draw, options, outcome
from puzzlec.cli.console import as_json, note, unbroken
from puzzlec.cli.destination import Destination, File
from puzzlec.cli.options import Format
from puzzlec.compiler.errors import UsageError, plural
from puzzlec.job import Form, Job

if TYPE_CHECKING:
    from puzzlec.drawing.output import Album


def command(
    spec: options.Spec,
    every: Annotated[bool, typer.Option("--all", help="Print every solution.")] = False,
    limit: Annotated[int | None, typer.Option(metavar="N", help="Print up to N solutions.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write them to a file.")] = None,
    backend: options.BackendName = "auto",
    distinct: options.Distinct = False,
    settings: options.Set = None,
    timeout: options.Timeout = None,
    jobs: options.Jobs = None,
    seed: options.Seed = 0,
    form: options.Formatted = Format.TEXT,
    picture: draw.Draw = None,
    stats: options.Stats = False,
    progress: options.ShowProgress = None,
    checkpoint: options.Checkpoint = None,
    cluster: options.Cluster = None,
    maxima: options.Max = None,
) -> None:
    """Print the first solution, or more as they are found.

    \b
    Examples:
      puzzlec solve four-cards --all --distinct
      puzzlec solve queens-8 --backend sat --limit 3 --format json
      puzzlec solve queens-8 --all --distinct --draw queens.svg
      puzzlec solve queens-8 --all --out queens.txt --checkpoint listing.db
    """
    if limit is not None and limit < 1:
        raise UsageError("--limit must be at least 1")
    just_one = limit is None and not every
    limit = 1 if just_one else limit
    if checkpoint and (limit or not out):
        raise UsageError(
            "--checkpoint is for a whole listing: use --all --out FILE, and no --limit"
        )
    if cluster is not None and limit:
        raise UsageError("--cluster is for a whole listing: use --all, and no --limit")
    puzzle = options.open_spec(spec, settings, maxima)
    job = Job(
        puzzle._kind,
        backend,
        distinct=distinct,
        timeout=timeout,
        jobs=jobs,
        seed=seed,
        checkpoint=checkpoint,
        cluster=cluster,
    )
    album = draw.open_album(puzzle, picture)
    shown = Form("JSON", as_json)
    if form is Format.TEXT:
        shown = Form("text", puzzle._kind.show if out else draw.shower(puzzle))
    with closing(File(out, checkpoint, spec, picture) if out else Destination()) as destination:
        printed = 0
        texts = _texts(job, limit, shown, album, at_once=out is None and not progress)
        with outcome.attempting(puzzle, job, progress), closing(texts):
            for text in texts:
                # A JSON object must be closed, and agree with its own list, whenever it is cut.
                with unbroken() if form is Format.JSON else nullcontext():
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
    if album is not None:
        draw.close_album(album, job, bare=just_one, quiet=form is not Format.TEXT)
    raise typer.Exit(1 if job.status == "complete" and not printed else outcome.EXIT[job.status])


_OPENING = '{"solutions": ['


def _texts(
    job: Job, limit: int | None, shown: Form, album: "Album | None", *, at_once: bool
) -> Generator[str, None, None]:
    if album is None:
        yield from job.solutions(limit, shown, at_once=at_once)
        return
    with closing(job.solutions(limit, at_once=at_once)) as found:
        for data in found:
            album.add(data)
            yield shown.render(data)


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
