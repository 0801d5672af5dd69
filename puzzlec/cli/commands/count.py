"""`puzzlec count`."""

from functools import partial
from typing import get_args

from puzzlec.cli import flags, replies
from puzzlec.cli.flags import Asked, flag, takes
from puzzlec.cli.replies import EXIT, Reply
from puzzlec.cli.series import Question, Series, series_of
from puzzlec.compiler.errors import UsageError, plural
from puzzlec.job import By, Job
from puzzlec.job.request import Unfinished
from puzzlec.puzzle import Puzzle
from puzzlec.solvers.optimum import optimum_field


@takes(
    flag("--by", "A count for each set of empty cells, or of pieces used.", choices=get_args(By)),
    flag("--estimate", "Only guess the count, and how long it would take."),
    *flags.SEARCH,
)
def count(asked: Asked) -> int:
    """Print the number of solutions.

    Examples:
      puzzlec count queens-8 --distinct
      puzzlec count queens-8 --sweep board=1..12
      puzzlec count calendar --set "holes=[]" --set gaps=2 --by gaps
      puzzlec count queens-8 --set board=14 --stats
      puzzlec count queens-8 --set board=20 --estimate
      puzzlec count queens-8 --set board=15 --checkpoint queens.db --progress
    """
    if asked.by and asked.estimate:
        raise UsageError("--by needs the whole search; leave out --estimate")
    request, reply = replies.request_of(asked), Reply(asked.format)
    question: Question = partial(_count, by=asked.by, stats=asked.stats)
    if asked.estimate:
        question = _estimate
    if members := series_of(asked):
        series = Series(members, asked.format, blocks=bool(asked.by or asked.estimate))
        return series.ask(question, request)
    try:
        return question(*replies.open_job(asked, asked.specs[0], request), reply)
    except Unfinished as error:  # while reading, or estimating
        if asked.format == "text":
            raise
        reply.fields(replies.unanswered(request, error.status))
        return EXIT[error.status]


def _count(puzzle: Puzzle, job: Job, reply: Reply, *, by: By | None, stats: bool) -> int:
    groups = None  # a partial table would pass for counts, so a run that is cut short has none
    with replies.attempting(puzzle, reply):
        if by is None:
            job.count()
        else:
            groups = job.count_by(by)
    if reply.form != "text":
        fields = replies.summary(puzzle, job, stats=stats)
        if by is not None:
            rows = [{"key": key, "count": count} for key, count in (groups or {}).items()]
            fields["groups"] = None if groups is None else rows
        reply.fields(fields)
        return EXIT[job.status]
    if groups is not None:
        reply.write(_table(groups))
        reply.note(f"{plural(job.found, 'solution')} in {plural(len(groups), 'group')}")
    elif job.status == "complete":
        reply.row(str(job.found))
    elif not reply.is_alone:
        reply.row(job.status)
    replies.report(puzzle, job, reply, counting=True, stats=stats)
    return EXIT[job.status]


def _table(groups: dict[tuple[str, ...], int]) -> str:
    from puzzlec.tables import text_table

    between = ", " if any(" " in label for key in groups for label in key) else " "
    rows = [(between.join(key) or "(none)", str(number)) for key, number in groups.items()]
    return text_table(rows) + "\n" if rows else ""


def _estimate(puzzle: Puzzle, job: Job, reply: Reply) -> int:
    from puzzlec.estimating import estimate

    if job.request.checkpoint or job.request.cluster or job.request.gpu:
        reply.note("note: an estimate is of the whole count, with no checkpoint, cluster or GPU")
    guess = estimate(job)
    figures = {"solutions": guess.solutions, "nodes": guess.nodes, "seconds": guess.seconds}
    if reply.form == "text":
        for name, spread in figures.items():
            reply.row(f"{name}: about {spread}" if spread.mean else f"{name}: too few to estimate")
        replies.note_optimum(job.optimum, reply.note)
        caveat = "an estimate and its standard error, not a count"
        reply.note(f"{caveat}; one core; engine: {guess.engine}")
        if guess.merges:
            reply.note("the real count can reuse its work here, and may take far less time")
    else:
        fields = {name: spread._asdict() for name, spread in figures.items()}
        found = {**fields, "engine": guess.engine, "merges": guess.merges}
        result = {"status": "estimate", "count": None, "backend": str(job.backend)}
        reply.fields({**result, "estimate": found, **optimum_field(job.optimum)})
    return 0
