"""What is run, and how fast it should be."""

from dataclasses import dataclass
from typing import Literal

from workload import Workload


@dataclass(frozen=True)
class Target:
    """At most `most` times Y; or `least` times as fast as `against`, on the same work."""

    workload: Workload
    most: float | None = None
    against: Literal["C"] | None = None
    least: float | None = None
    megabytes: int | None = None
    score: int | None = None  # the most that the best solution found may have
    unit: Workload | None = None  # puzzlec's time on this stands for Y
    direct: str | None = None  # the time of this script in peers/ stands for Y


Y = Workload("queens-16")  # the unit of time is the C yardstick's on this
BY_TABLE = "--backend backtrack:engine=table"

# A backend, the script that models for its library directly, and workloads of a second or more.
DIRECT = [
    ("sat", "with_pysat.py", ["queens-12", "sudoku-2-less", "framed-6x6-7"]),
    ("csp:view=integer", "with_constraint.py", ["queens-11", "sudoku-1-less", "framed-6x6-8"]),
    ("cpsat:view=integer", "with_cpsat.py", ["queens-11", "sudoku-2-less", "framed-6x6-7"]),
]

TARGETS = {
    "targets": [
        Target(Workload("queens-17"), against="C", least=10),
        Target(Workload("framed-8x8"), against="C", least=3),
        Target(Workload("pentominoes-3x4x5"), most=1.5),
        Target(Workload("pentominoes-6x10"), most=0.25),
        Target(Workload("hexiamonds-6x6"), most=0.25),
        Target(Workload("dominoes-10"), most=0.5),
        Target(Workload("tetrominoes-8"), most=0.5),
        Target(Workload("corner-to-corner-8"), most=0.5),
        Target(Workload("knight-loops-6"), most=0.5),
        Target(Workload("macmahon-4x6"), most=2),
        Target(Workload("queens-1000", "solve"), most=1, megabytes=1000),
    ],
    # Each has the target of the workload that it resembles, where one is of its size.
    "untuned": [
        Target(Workload("untuned/queens-15"), against="C"),
        Target(Workload("untuned/queens-16-blocked")),
        Target(Workload("untuned/queens-18-givens")),
        Target(Workload("untuned/queens-12-wall")),
        Target(Workload("untuned/amazons-17")),
        Target(Workload("untuned/queens-13-torus")),
        Target(Workload("untuned/pentominoes-5x12"), most=0.25),
        Target(Workload("untuned/pentominoes-4x15"), most=0.25),
        Target(Workload("untuned/pentominoes-8x8-centre"), most=0.25),
        Target(Workload("untuned/pentominoes-8x8-scattered"), most=0.25),
        Target(Workload("untuned/pentominoes-2x5x6"), most=1.5),
        Target(Workload("untuned/framed-8x8-a"), against="C", least=3),
        Target(Workload("untuned/framed-8x8-b"), against="C", least=3),
        Target(Workload("untuned/dominoes-10-holes"), most=0.5),
    ],
    "wild": [
        Target(Workload("wild/corner-to-corner-12"), most=0.25),
        Target(Workload("wild/corner-to-corner-14"), most=1.2, megabytes=1000),
        Target(Workload("wild/dominoes-20"), most=0.5),
        Target(Workload("wild/dominoes-10-distinct", "distinct"), most=0.3),
        Target(Workload("wild/latin-6"), most=0.3),
        Target(Workload("wild/torus-dominoes-8-as-cover"), most=0.2),
        Target(Workload("wild/dominoes-2x2501"), most=0.3),
        Target(Workload("wild/shortest-42"), most=0.3),
        Target(Workload("wild/two-queens-100"), most=0.5),
        Target(Workload("wild/one-tromino-100"), most=0.5),
        Target(Workload("wild/dominating-queens-11"), most=0.3),
        Target(Workload("wild/dominating-queens-12"), most=0.3),
        Target(Workload("wild/dominating-queens-13"), against="C", least=1),
        Target(Workload("wild/dominating-knights-8"), most=0.5),
        Target(Workload("wild/most-knights-12"), most=0.5),
        Target(Workload("wild/most-kings-20", "solve"), most=0.3),
        Target(Workload("wild/calendar-all-dates"), most=0.25),
        Target(Workload("wild/gaps-9x9", "solve"), most=0.25),
        Target(Workload("wild/odd-dominoes-21", "solve"), most=0.2),
        Target(Workload("wild/mutilated-20", "solve"), most=0.2),
        Target(Workload("wild/hexominoes-14x15", "solve"), most=0.2),
        Target(Workload("wild/knight-loop-9", "solve"), most=0.2),
        Target(Workload("wild/open-maze-300", "solve"), most=0.4),
        Target(Workload("wild/open-maze-999", "solve"), most=2),
        Target(Workload("wild/bedlam", "distinct"), most=0.8),
        Target(Workload("wild/y-pentacubes", "distinct"), most=1.5),
        Target(Workload("wild/sudokus", "many"), most=0.5),
        Target(Workload("queens-14", "list"), most=0.5),
        Target(Workload("queens-14", "list jsonl"), most=0.5),
    ],
    "cliffs": [
        Target(Workload("long/magic-6", "solve"), most=0.5),
        Target(Workload("long/magic-4"), most=0.5),
        Target(Workload("short/empty-sudoku", "solve", "--random"), most=0.5),
    ],
    "short": [
        Target(Workload("queens-8", "solve"), most=1.5, direct="imports.py"),
        Target(Workload("wild/sudokus", "solve"), most=2, direct="imports.py"),
        Target(Workload("short/slitherlink-10", "solve"), most=2, direct="imports.py"),
    ],
    "long": [
        Target(Workload("queens-19"), most=8, unit=Workload("queens-18")),
        Target(Workload("wild/misfits-12", "best"), score=9),
        Target(Workload("wild/misfits-16", "best"), score=27),
    ],
    "direct": [
        Target(
            Workload(f"direct/{name}", flags=f"--jobs 1 --backend {backend}"),
            most=1.5,
            direct=script,
        )
        for backend, script, names in DIRECT
        for name in names
    ],
    "cores": [
        *(
            Target(Workload(name, flags=flags), most=1, unit=Workload(name, flags="--jobs 1"))
            for name in ("long/cards-5x5", "long/cards-6x6")
            for flags in ("", "--checkpoint", "--jobs 16")
        ),
        *(
            Target(Workload(name), most=1.2, unit=Workload(name, flags=BY_TABLE))
            for name in ("long/framed-8x8-9", "long/one-sided-6x15")
        ),
        *(
            Target(work, most=0.56, unit=work.having("--jobs 1"))
            for work in (Workload("queens-18"), Workload("one-sided-5x18", "distinct"))
        ),
    ],
    "gpu": [
        Target(Workload(name, flags="--gpu"), most=1, unit=Workload(name))
        for name in ("long/framed-8x8-9", "long/framed-7x7-7", "long/one-sided-9x10", "queens-19")
    ],
}

# The rows on which peers run, with the arguments that the scripts in peers/ take for each.
FIELD = {
    Workload("queens-12"): ["queens", "12"],
    Workload("queens-14"): ["queens", "14"],
    Workload("queens-17"): ["queens", "17"],
    Workload("pentominoes-6x10", "distinct"): ["pentominoes", "6x10"],
    Workload("pentominoes-3x4x5"): ["pentominoes", "3x4x5"],
    Workload("framed-8x8"): ["framed", str(Workload("framed-8x8").path)],
    Workload("dominoes-8"): ["dominoes", "8"],
    Workload("queens-1000", "solve"): ["first-queens", "1000"],
    # Only for peers that are named on the command line.
    Workload("queens-18"): [],
    Workload("queens-19"): [],
    Workload("wild/corner-to-corner-12"): [],
    Workload("wild/corner-to-corner-14"): [],
}

# Each installable peer's distribution, and its script in peers/.
PEERS = {
    "xcover": ("xcover", "with_xcover.py"),
    "CP-SAT": ("ortools", "with_cpsat.py"),
    "python-constraint": ("python-constraint2", "with_constraint.py"),
    "clingo": ("clingo", "with_clingo.py"),
}

PEER_NOTES = """\
The models of xcover, CP-SAT, python-constraint and clingo are in `benchmarks/peers/`. Each runs on
one thread with default settings, and all break the same symmetries: the first row's queen stays in
the left half, the X pentomino takes one place from each class under the box's symmetries, and one
corner tile is fixed. numba's cache is filled before xcover is timed.
puzzlec is given the plain spec and finds the symmetries itself."""
