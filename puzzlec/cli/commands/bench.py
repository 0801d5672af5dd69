"""`puzzlec bench`."""

import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any, get_args

import puzzlec
from puzzlec.bench import report
from puzzlec.bench.records import Task
from puzzlec.bench.report import tables
from puzzlec.bench.results import Results
from puzzlec.cli import flags
from puzzlec.cli.console import note, say
from puzzlec.cli.failures import INTERRUPTED
from puzzlec.cli.flags import Asked, either, flag, operand, repeated, takes, under
from puzzlec.cli.progress import counter
from puzzlec.compiler.errors import UsageError
from puzzlec.compiler.limits import Limits
from puzzlec.solvers.run import Breaking
from puzzlec.tables import one_line

_OUT = Path("bench-results")
_RUNS = (
    *("backends", "sweep", "task", "distinct", "repeat", "timeout"),
    *("memory", "jobs", "passes", "symmetry", "seed", "cluster", "gpu"),
)


@takes(
    operand("specs", "[SPEC...]", "Specs, folders of specs, or one study."),
    flags.BACKENDS,
    repeated("--sweep --set KEY=VALUES", "Run each value: board=4..14, 10..50..10 or 8,12."),
    flag("--task", "Find one solution, count (the default), or list all.", choices=get_args(Task)),
    flags.DISTINCT,
    flag("--repeat N", "Runs of each backend on each spec; by default 1.", type=int),
    flag("--out DIR", f"The folder for the results; by default {_OUT}.", type=Path),
    *under(
        "the conditions of each run",
        flag("--timeout SECONDS", "Its CPU time; by default 60.", type=float),
        flag("--memory SIZE", "Its memory; by default 4G."),
        flag("--jobs N", "Its threads. With several, time is taken by the wall clock.", type=int),
        either("--gpu", "Our own search runs on an NVIDIA card, and is timed by the wall clock."),
        either("--passes", "Simplify the puzzle before any backend gets it; on by default."),
        flag(
            "--symmetry",
            "How to save work on turned and mirrored solutions: in the same way for every "
            "backend (the default), not at all, or each in its own way.",
            choices=get_args(Breaking),
        ),
        flag("--seed N", "For the order of the runs, and the solvers' random choices.", type=int),
    ),
    *under(
        "figures",
        flag("--x KEY", "The horizontal axis: a key of --sweep, or one under a spec's meta."),
        repeated(
            "--y WHAT",
            "The vertical axis: time (the default), translation, compilation, search, solvable, "
            "or a counter such as nodes.",
        ),
        flag("--report DIR", "Run nothing; redraw this study's report.", type=Path),
    ),
    *under("large studies", flags.CLUSTER, flags.MAX),
)
def bench(asked: Asked) -> int:
    """Time several solvers, and write tables, figures and a report.

    Each run is a process under its own limits. The same command resumes a study that was cut
    short. Three studies come with puzzlec: "encodings", "phase-transition" and "blocked-queens".

    Examples:
      puzzlec bench queens-8 --sweep board=4..12 --backend backtrack --backend sat:amo=ladder
      puzzlec bench encodings --out study
      puzzlec bench study/repeat.yaml --out again
      puzzlec bench --report study --y nodes --y conflicts
    """
    asked.backends, asked.distinct = asked.backend, asked.distinct or None
    given = {name: vars(asked)[name] for name in _RUNS if vars(asked)[name] not in (None, [])}
    folder, axes = asked.report or asked.out or _OUT, {"x": asked.x, "y": asked.y or None}
    if asked.report is None:
        try:
            results = _run(asked.specs, folder, limits=Limits.parse(asked.max), **given, **axes)
        except KeyboardInterrupt:
            note(f"interrupted; the finished runs are in {folder}, and the same command resumes")
            return INTERRUPTED
    elif asked.specs or given or asked.out:
        raise UsageError("--report only redraws a study; give it no specs, and only --x and --y")
    else:
        results = puzzlec.benchmark_report(folder, **axes)
    _show(results, folder)
    return 1 if results.disagreements else 0


def _run(specs: list[str], folder: Path, **given: Any) -> Results:
    has_begun = False

    def tell(done: int, total: int) -> None:
        nonlocal has_begun
        if not has_begun:
            earlier = f", of which {folder} already has {done:,}" if done else ""
            note(f"{total:,} runs{earlier}")
        has_begun = True
        show(done, total)

    with counter("runs") as show:
        return puzzlec.benchmark(specs, folder, progress=tell, **given)


def _show(results: Results, folder: Path) -> None:
    for warning in report.warnings(results):
        say(one_line(warning))
    details = tables.by_point(results) or [tables.by_instance(results)]
    say("\n\n".join(map(tables.as_text, [*details, *report.comparisons_of(results)])))
    facts = [one_line(f"{name}: {text}") for name, text in tables.summary(results)]
    for text in [*report.failures(results), *facts]:
        note(text)
    files = "runs, tables and figures" if report.can_draw() else "runs and tables"
    note(f"wrote {folder / 'report.html'}, with the {files} beside it")
    if not report.can_draw():
        note(report.NO_FIGURES.format(_for_the_shell(folder)))


def _for_the_shell(folder: Path) -> str:
    if sys.platform == "win32":
        return subprocess.list2cmdline([folder])
    return shlex.quote(str(folder))
