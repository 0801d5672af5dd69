"""Time puzzlec against C yardsticks and its peers, and check every answer.

Every figure is of a whole process, with default flags, by the wall clock. `--one-core` puts the
time with one job beside it. Only ratios from one run, on a quiet machine, mean anything.
The exit status is 1 if any program gave a wrong answer or failed; a missed target is only reported.

    python benchmarks/run.py
    python benchmarks/run.py --section targets --only 'pentominoes-*' --repeat 3
    python benchmarks/run.py --section wild --baseline ../released/.venv/bin/python --own-limit 12
    python benchmarks/run.py --section field --peer mine queens-14 './queens 14' --json out.json
"""

import argparse
import compileall
import json
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import asdict
from fnmatch import fnmatch
from functools import partial
from importlib import metadata
from pathlib import Path

from measuring import Timing, measure, median, numbers
from report import Race, Result, field_table, seconds, targets_table
from suite import FIELD, PEER_NOTES, PEERS, TARGETS, Target, Y
from workload import HERE, Workload

TITLES = {
    "targets": "Targets",
    "untuned": "Boards that the engines were not tuned on",
    "wild": "One step away from those",
    "cliffs": "Puzzles that once were slow",
    "short": "Short runs",
    "long": "Long runs",
    "field": "The field",
    "direct": "Against direct models for the same library",
    "cores": "Every core",
    "gpu": "A GPU against every core",
}
BASELINE = "baseline"
CC = ["cc", "-O3", "-march=native"]
YARDSTICK_LIMIT = 1800  # CPU seconds

Command = Sequence[str]


class Runner:
    """Times each program once on each workload, however many tables show it."""

    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self.folder, self.options = folder, options
        self.timings: dict[tuple[str, Workload], Timing] = {}

    def time(self, who: str, work: Workload, once: Callable[[], Timing]) -> Timing:
        if (who, work) not in self.timings:
            timing = median(once, self.options.repeat)
            print(
                f"{work.name} {work.flags}, {who}: {seconds(timing)} {timing.output}",
                file=sys.stderr,
            )
            self.timings[who, work] = timing
        return self.timings[who, work]

    def ours(self, work: Workload, baseline: str | None = None) -> Timing:
        def once() -> Timing:
            command, limit = (
                work.command(self.folder, baseline or sys.executable),
                self.options.own_limit,
            )
            return measure(command, work.accepts_ours, limit, "", work.exits, work.score)

        return self.time(BASELINE if baseline else "puzzlec", work, once)

    def peer(self, name: str, work: Workload, command: Command) -> Timing:
        once = partial(measure, command, work.accepts_peer, self.options.limit)
        return self.time(name, work, once)

    def yardstick(self, work: Workload) -> Timing:
        kind, expected = work.spec["kind"], work.spec["expect"]["solutions"]
        program = self.folder / f"{'domination' if work.spec.get('dominate') else kind}_baseline"
        if not program.exists():
            subprocess.run([*CC, HERE / f"{program.name}.c", "-o", program], check=True)
        # An argument would put the tiles yardstick into its batched mode.
        command = [str(program), *([str(work.spec["board"])] if kind == "queens" else [])]
        tiles = "\n".join(work.spec.get("tiles", []))

        def is_right(output: str) -> bool:
            return expected in numbers(output)[:2]

        once = partial(measure, command, is_right, YARDSTICK_LIMIT, tiles)
        return self.time("C yardstick", work, once)

    def result(self, target: Target) -> Result:
        work, python = target.workload, self.options.baseline
        if target.direct:
            reference = self.direct(work, target.direct)
        elif target.unit:
            reference = self.ours(target.unit)
        else:
            reference = self.yardstick(work if target.against else Y)
        one_core = self.ours(work.having("--jobs 1")) if self.options.one_core else None
        return Result(
            target, self.ours(work), reference, python and self.ours(work, python), one_core
        )

    def direct(self, work: Workload, script: str) -> Timing:
        command, kind = [sys.executable, str(HERE / "peers" / script)], work.spec["kind"]
        if work.mode != "count":
            return self.time(script, Y, partial(measure, command, bool, self.options.limit))
        problem = {"queens": "queens", "latin": "sudoku", "tiles": "framed"}[kind]
        instance = work.spec["board"] if kind == "queens" else work.path
        return self.peer(script, work, [*command, problem, str(instance)])

    def installable(self, name: str, work: Workload) -> Timing:
        distribution, script = PEERS[name]
        if version(distribution) is None:
            return Timing("not installed")
        command = [sys.executable, str(HERE / "peers" / script)]
        if name == "xcover":  # numba compiles each of its two algorithms on first use
            small = ["dominoes", "2"] if FIELD[work][0] == "dominoes" else ["queens", "4"]
            subprocess.run([*command, *small], capture_output=True, check=False)
        return self.peer(name, work, [*command, *FIELD[work]])

    def race(self, work: Workload, names: Sequence[str], others: Sequence[Command]) -> Race:
        peers = {name: self.installable(name, work) for name in names if FIELD[work]}
        for name, workload, line in others:
            if workload == work.name:
                peers[name] = self.peer(name, work, ["sh", "-c", line])
        return Race(work.name, work.mode, self.ours(work.having("--jobs 1")), peers)


def version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None


def machine() -> dict[str, str]:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    packages = ["puzzlec", "llvmlite", "numpy", *(package for package, _ in PEERS.values())]
    return {
        "CPU": model[1] if model else platform.machine(),
        "cc": subprocess.check_output([CC[0], "--version"], text=True).splitlines()[0],
        "Python": platform.python_version(),
        **{package: version(package) or "not installed" for package in packages},
    }


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add(
        "--section",
        action="append",
        choices=TITLES,
        help="repeatable; default: all but long, direct and cores",
    )
    add("--only", action="append", metavar="PATTERN", help="workloads, such as 'queens-1?'")
    add("--repeat", type=int, default=1, metavar="N", help="take the median of N runs")
    add("--limit", type=int, default=20, metavar="SECONDS", help="of CPU for a peer; default: 20")
    add("--own-limit", type=int, default=600, metavar="SECONDS", help="of CPU for puzzlec")
    add("--one-core", action="store_true", help="also time each workload with --jobs 1")
    add("--baseline", metavar="PYTHON", help="also time the puzzlec that this interpreter has")
    add("--without", action="append", default=[], choices=PEERS, help="leave out this peer")
    add(
        "--peer",
        action="append",
        default=[],
        nargs=3,
        metavar=("NAME", "WORKLOAD", "COMMAND"),
        help="a shell command that exits 0 and prints the raw or the distinct count "
        "(for queens-1000, each row's column, from 0); repeatable",
    )
    add("--json", type=Path, metavar="FILE", help="also write the figures there")
    return parser


def select(options: argparse.Namespace) -> tuple[dict[str, list[Target]], list[Workload]]:
    """The targets of each chosen section, and the chosen rows of the field."""
    sections = options.section or ["targets", "untuned", "wild", "cliffs", "short", "field"]

    def chosen(section: str, work: Workload) -> bool:
        patterns = options.only or ["*"]
        return section in sections and any(fnmatch(work.path.stem, p) for p in patterns)

    targets = {s: [t for t in TARGETS[s] if chosen(s, t.workload)] for s in TARGETS}
    named = {workload for _, workload, _ in options.peer}
    field = [w for w in FIELD if chosen("field", w) and (FIELD[w] or w.name in named)]
    return {s: ts for s, ts in targets.items() if ts}, field


def objection(options: argparse.Namespace) -> str | None:
    """What is wrong with the options: better said now than after the runs."""
    rows = [work.name for work in FIELD]
    seen = set()
    for name, workload, _ in options.peer:
        if workload not in rows:
            return f"--peer: the workload {workload!r} is not one of {', '.join(rows)}"
        if name in PEERS or (name, workload) in seen:
            return f"--peer: the name {name!r} is taken on {workload}"
        seen.add((name, workload))
    if min(options.repeat, options.limit, options.own_limit) < 1:
        return "--repeat and the limits must be at least 1"
    if options.json and not options.json.parent.is_dir():
        return f"--json: there is no folder {options.json.parent}"
    if not any(select(options)):
        return "--only matches no workload of the chosen sections"
    return None if shutil.which(CC[0]) else "the yardsticks need a C compiler named cc"


def run(runner: Runner, options: argparse.Namespace) -> dict[str, object]:
    """Print each table as it is finished, and return the same figures for JSON."""
    targets, field = select(options)
    facts = machine()
    figures: dict[str, object] = {"version": 1, "machine": facts, "repeat": options.repeat}
    print("; ".join(f"{name}: {value}" for name, value in facts.items()) + ".")
    print(f"\nRuns of each: {options.repeat}. C is built with `{' '.join(CC)}`.", end=" ")
    print("Y is the time of `queens_baseline.c` for 16 queens.", flush=True)
    for section, chosen in targets.items():
        results = [runner.result(target) for target in chosen]
        print(f"\n## {TITLES[section]}\n\n{targets_table(results)}", flush=True)
        figures[section] = [asdict(r) | {"ratio": r.ratio, "met": r.met} for r in results]
    if field:
        names = [name for name in PEERS if name not in options.without]
        races = [runner.race(work, names, options.peer) for work in field]
        print(f"\n## {TITLES['field']}\n\n{field_table(races)}\n")
        print("Seconds on one core (and as a multiple of puzzlec's). Bold: the peer is faster.")
        print(f"\n{PEER_NOTES}")
        figures["field"] = [asdict(race) for race in races]
    return figures


def main(arguments: Sequence[str]) -> int:
    options = parser().parse_args(arguments)
    if message := objection(options):
        parser().error(message)
    # An editable install may lack the bytecode that pip writes for any other.
    for source in ("puzzlec", "compiler", "solvers"):
        compileall.compile_dir(HERE.parent / source, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        runner = Runner(Path(folder), options)
        figures = run(runner, options)
    if options.json:
        options.json.write_text(json.dumps(figures, indent=1) + "\n", encoding="utf-8")
    statuses = {t.status for (who, _), t in runner.timings.items() if who != BASELINE}
    return int(bool(statuses & {"wrong", "failed"}))


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
