"""`puzzlec count`."""

import typer

from puzzlec.cli import options, outcome
from puzzlec.cli.console import as_json, say
from puzzlec.cli.options import Format
from puzzlec.job import Job


def command(
    spec: options.Spec,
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
      puzzlec count queens-8 --set board=14 --stats
      puzzlec count queens-8 --set board=15 --checkpoint queens.db --progress
    """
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
    with outcome.attempting(puzzle, job, progress):
        job.count()
    if form is not Format.TEXT:
        say(as_json(outcome.summary(puzzle, job, stats=stats)))
    else:
        if job.status == "complete":
            say(str(job.found))
        outcome.report(puzzle, job, stats=stats)
    raise typer.Exit(outcome.EXIT[job.status])
