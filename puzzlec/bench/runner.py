"""Runs a study, here or on a cluster, and keeps its folder up to date."""

import time
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from puzzlec.bench import curves, journals, repeating, report, study
from puzzlec.bench.process import measure, measure_all
from puzzlec.bench.records import RunRecord, Task
from puzzlec.bench.report import ShownResults
from puzzlec.bench.results import Results
from puzzlec.bench.sources import SpecLike
from puzzlec.bench.study import Trial
from puzzlec.compiler.errors import UsageError
from puzzlec.compiler.limits import Limits
from puzzlec.puzzle import as_yaml
from puzzlec.solvers.backend import Backend
from puzzlec.solvers.run import Breaking
from puzzlec.solvers.runner.cluster import Cluster, connected, result_of, submit

_AHEAD = 1000  # trials in the scheduler's hands
#: Told the runs that are done and the runs in all, at the start and after each run.
RunCounter = Callable[[int, int], None]


def benchmark(
    specs: SpecLike | Sequence[SpecLike],
    out: str | Path,
    *,
    backends: Sequence[str | Backend] | None = None,
    sweep: Mapping[str, Any] | Iterable[str] = (),
    task: Task | None = None,
    distinct: bool | None = None,
    repeat: int | None = None,
    timeout: float | None = None,
    memory: str | int | None = None,
    jobs: int | None = None,
    passes: bool | None = None,
    symmetry: Breaking | None = None,
    seed: int | None = None,
    x: str | None = None,
    y: str | Sequence[str] | None = None,
    cluster: Cluster | None = None,
    gpu: bool | None = None,
    limits: Limits | None = None,
    progress: RunCounter = lambda done, total: None,
) -> Results:
    """Run or resume a study in the folder `out`, and write its report there.

    `specs` are puzzles, paths, folders or gallery names, or one study. `sweep` is
    `{"board": range(4, 15)}`, or `["board=4..14"]` as on the command line. An option that is
    None comes from the study's file, or else has its default. The result has `runs`, the rows
    of `runs.json`, and `disagreements`, which is empty if all is well.
    """
    planned = study.plan(
        [specs] if isinstance(specs, SpecLike) else specs,
        _settings(sweep),
        limits or Limits(),
        backends=[backends] if isinstance(backends, str) else backends,
        task=task,
        distinct=distinct,
        repeat=repeat,
        timeout=timeout,
        memory=memory,
        jobs=jobs,
        passes=passes,
        symmetry=symmetry,
        seed=seed,
        gpu=gpu,
        x=x,
        y=y,
    )
    folder, design = Path(out), planned.design
    with journals.opened(folder, design) as journal:
        repeating.write(planned, folder)
        done = {row.key for row in journal.rows}
        trials = [trial for trial in planned.trials() if trial.key not in done]
        progress(len(done), design.size)
        here = cluster is None or not trials
        rows = measure_all(trials) if here else _on_cluster(trials, cluster)
        next_export = 0.0
        try:
            with closing(rows):
                for row in rows:
                    journal.add(row)
                    if (start := time.monotonic()) > next_export:
                        report.write_runs(Results(design, journal.rows), folder)
                        next_export = start + 20 * (time.monotonic() - start)  # 5% of the time
                    progress(len(journal.rows), design.size)
        except KeyboardInterrupt:
            report.write_runs(journals.load(folder), folder)
            raise
        return benchmark_report(folder)


def benchmark_report(
    folder: str | Path, *, x: str | None = None, y: str | Sequence[str] | None = None
) -> Results:
    """Write a study's tables, figures and page again, from the runs that its folder has.

    `x` and `y` stand in for the study's own, for this drawing.
    """
    stored = journals.load(Path(folder))
    axes = curves.axes_for(stored.design.instances, stored.design.axes, x, y)
    results = ShownResults(replace(stored.design, axes=axes), stored.rows)
    if y is not None and (problems := report.unknown_counters(results)):
        raise UsageError(problems[0])
    report.write(results, Path(folder))
    return results


def _settings(sweep: Mapping[str, Any] | Iterable[str]) -> Iterable[str]:
    if not isinstance(sweep, Mapping):
        return sweep
    return [
        f"{key}={v if isinstance(v, str) else as_yaml(v).removeprefix('[').removesuffix(']')}"
        for key, v in sweep.items()
    ]


def _on_cluster(trials: list[Trial], cluster: Cluster) -> Generator[RunRecord, None, None]:
    """A row for each trial, as it ends in a process of its own. Dask reruns a lost worker's."""
    with connected(cluster) as client:
        distributed = import_module("distributed")
        futures = (submit(client, measure, trial, priority=-n) for n, trial in enumerate(trials))
        ending = distributed.as_completed(list(islice(futures, _AHEAD)), loop=client.loop)
        try:
            for future in ending:
                yield result_of(future)
                ending.update(list(islice(futures, 1)))
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            cure = "the finished runs are kept, and the same command resumes"
            raise UsageError(f"the cluster failed ({error}); {cure}") from None
        finally:
            ending.clear()  # which releases the trials that have not begun
