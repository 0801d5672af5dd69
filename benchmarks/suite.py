"""What is run, and how fast it should be."""

import json
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import yaml
from measuring import is_queens_solution, numbers

HERE = Path(__file__).resolve().parent
Mode = Literal["count", "distinct", "solve"]


@dataclass(frozen=True)
class Workload:
    """A spec in workloads/ and the question that is put about it."""

    name: str
    mode: Mode = "count"

    @property
    def path(self) -> Path:
        return HERE / "workloads" / f"{self.name}.yaml"

    @cached_property
    def spec(self) -> dict[str, Any]:
        return dict(yaml.safe_load(self.path.read_text(encoding="utf-8")))

    def command(self, jobs: int) -> list[str]:
        verb = {"count": ["count"], "distinct": ["count", "--distinct"], "solve": ["solve"]}
        options = ["--jobs", str(jobs), "--format", "json"]
        return [sys.executable, "-P", "-m", "puzzlec", *verb[self.mode], str(self.path), *options]

    def accepts_ours(self, output: str) -> bool:
        """Is puzzlec's JSON, among any notes, the right answer?"""
        lines = [line for line in output.splitlines() if line.startswith("{")]
        if len(lines) != 1:
            return False
        answer = json.loads(lines[0])
        if self.mode == "solve":
            cells = [queen["at"] for solution in answer["solutions"] for queen in solution]
            return is_queens_solution(cells, self.spec["board"])
        expected = self.spec["expect"]["distinct" if self.mode == "distinct" else "solutions"]
        return bool(answer["status"] == "complete" and answer["count"] == expected)

    def accepts_peer(self, output: str) -> bool:
        """Does the output hold the raw or the distinct count, or end with the queens' columns?"""
        if self.mode == "solve":
            side = self.spec["board"]
            return is_queens_solution(list(enumerate(numbers(output)[-side:])), side)
        return not set(self.spec["expect"].values()).isdisjoint(numbers(output))


@dataclass(frozen=True)
class Target:
    """At most `most` times Y; or `least` times as fast as `against`, on the same work."""

    workload: Workload
    most: float | None = None
    against: Literal["C", "1 job"] | None = None
    least: float | None = None
    megabytes: int | None = None


Y = Workload("queens-16")  # the unit of time is the C yardstick's on this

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
        Target(Workload("queens-8", "solve"), most=0.12),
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
    "jobs": [
        Target(Workload("queens-18"), against="1 job", least=1.8),
        Target(Workload("one-sided-5x18", "distinct"), against="1 job", least=1.8),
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
