"""`puzzlec count`."""

from enum import StrEnum
from functools import partial
from typing import Annotated, cast

import typer

from puzzlec import Job, Puzzle, Request, Unfinished
from puzzlec.cli import options, outcome
from puzzlec.cli.destination import Destination
from puzzlec.cli.display import watcher
from puzzlec.cli.options import Format
from puzzlec.cli.reply import Reply
from puzzlec.cli.series import Question, Series, series_of
from puzzlec.compiler.errors import UsageError, plural, printable
from puzzlec.job import By
from puzzlec.solvers.optimum import optimum_field


class Sorting(StrEnum):
    GAPS = "gaps"
    PIECES = "pieces"


def command(
    specs: options.Specs,
    sweep: options.Sweep = None,
    by: Annotated[
        Sorting | None, typer.Option(help="Count each set of empty cells, or of pieces used.")
    ] = None,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Guess the count and its cost, without the search.")
    ] = False,
    backend: options.BackendName = "auto",
    distinct: options.Distinct = False,
    settings: options.Set = None,
    timeout: options.Timeout = None,
    jobs: options.Jobs = None,
    seed: options.Seed = 0,
    form: options.Formatted = Format.TEXT,
    stats: options.Stats = False,
    progress: options.ShowProgress = None,
    checkpoint: options.Checkpoint = None,
    cluster: options.Cluster = None,
    maxima: options.Max = None,
) -> None:
    """Print the number of solutions.

    \b
    Examples:
      puzzlec count queens-8 --distinct
      puzzlec count queens-8 --sweep board=1..12
      puzzlec count calendar --set "holes=[]" --set gaps=2 --by gaps
      puzzlec count queens-8 --set board=14 --stats
      puzzlec count queens-8 --set board=20 --estimate
      puzzlec count queens-8 --set board=15 --checkpoint queens.db --progress
    """
    request = Request(
        backend,
        distinct=distinct,
        timeout=timeout,
        jobs=jobs,
        seed=seed,
        checkpoint=checkpoint,
        cluster=cluster,
        progress=watcher(progress),
    )
    if by and estimate:
        raise UsageError("--by needs the whole search; leave out --estimate")
    question: Question = partial(_count, by=cast(By | None, by and by.value), stats=stats)
    if estimate:
        question = _estimate
    if members := series_of(specs, sweep, settings, maxima):
        series = Series(members, form, Destination(), blocks=bool(by or estimate))
        raise typer.Exit(series.ask(question, request))
    reply = Reply(form, Destination())
    try:
        puzzle, job = outcome.open_job(specs[0], settings, maxima, request)
        status = question(puzzle, job, reply)
    except Unfinished as error:  # while reading, or estimating
        if form is Format.TEXT:
            raise
        reply.fields(outcome.unanswered(request, error.status))
        status = outcome.EXIT[error.status]
    raise typer.Exit(status)


def _count(puzzle: Puzzle, job: Job, reply: Reply, *, by: By | None, stats: bool) -> int:
    groups = None  # a partial table would pass for counts, so a run that is cut short has none
    with outcome.attempting(puzzle, reply):
        if by is None:
            job.count()
        else:
            groups = job.count_by(by)
    if reply.form is not Format.TEXT:
        fields = outcome.summary(puzzle, job, stats=stats)
        if by is not None:
            rows = [{"key": key, "count": count} for key, count in (groups or {}).items()]
            fields["groups"] = None if groups is None else rows
        reply.fields(fields)
        return outcome.EXIT[job.status]
    if groups is not None:
        reply.write(_table(groups))
        reply.note(f"{plural(job.found, 'solution')} in {plural(len(groups), 'group')}")
    elif job.status == "complete":
        reply.row(str(job.found))
    elif not reply.is_alone:
        reply.row(job.status)
    outcome.report(puzzle, job, reply, counting=True, stats=stats)
    return outcome.EXIT[job.status]


def _table(groups: dict[tuple[str, ...], int]) -> str:
    between = ", " if any(" " in label for key in groups for label in key) else " "
    names = [printable(between.join(key)).replace("\n", " ") or "(none)" for key in groups]
    width = max(map(len, names), default=0)
    rows = zip(names, groups.values(), strict=True)
    return "".join(f"{name:{width}}  {count}\n" for name, count in rows)


def _estimate(puzzle: Puzzle, job: Job, reply: Reply) -> int:
    from puzzlec.estimating import estimate

    if job.request.checkpoint or job.request.cluster:
        reply.note("note: an estimate is of the whole count, and uses no checkpoint or cluster")
    guess = estimate(job)
    figures = {"solutions": guess.solutions, "nodes": guess.nodes, "seconds": guess.seconds}
    if reply.form is Format.TEXT:
        for name, spread in figures.items():
            reply.row(f"{name}: about {spread}" if spread.mean else f"{name}: too few to estimate")
        outcome.note_optimum(job.optimum, reply.note)
        caveat = "an estimate and its standard error, not a count"
        reply.note(f"{caveat}; one core; engine: {guess.engine}")
        if guess.merges:
            reply.note("the count itself merges equal states, and may take far less time")
    else:
        fields = {name: spread._asdict() for name, spread in figures.items()}
        found = {**fields, "engine": guess.engine, "merges": guess.merges}
        result = {"status": "estimate", "count": None, "backend": str(job.backend)}
        reply.fields({**result, "estimate": found, **optimum_field(job.optimum)})
    return 0
