"""What a study stores: its conditions, its instances, and a row for each run."""

import struct
from typing import Any, Literal

from msgspec import Struct

from puzzlec.solvers.optimum import Optimum
from puzzlec.solvers.run import Breaking

Task = Literal["first", "count", "all"]
Status = Literal["complete", "limit", "timeout", "memory", "crash", "wrong"]
#: Which run of a study this is: instance, backend and repeat.
Key = tuple[str, str, int]

#: Of `study.json`, `runs.jsonl` and `runs.json`. Version 1 has no `symmetry`, `terms` or `optimum`.
VERSION = 2
#: From a worker that forks: False and the fork's id as it begins, True and its status as it ends.
NEWS = struct.Struct("?i")
#: What a run records of how it was made.
TERMS = ("library", "solver", "engine", "gpu", "view", "symmetry", "seed", "slicing")
STAGES = ("total", "lowering", "passes", "encoding", "compiling", "solving")
#: The stages that make up each phase of a run. Releases up to 0.2.0 did not time "compiling".
PHASES = {
    "translation": ("lowering", "passes", "encoding"),
    "compilation": ("compiling",),
    "search": ("solving",),
}
TIMES = ("time", *PHASES)


class Conditions(Struct, frozen=True, kw_only=True):
    """What all runs of a study share. Rows under other conditions cannot be compared."""

    task: Task = "count"
    distinct: bool = False
    timeout: float = 60.0
    memory: int = 4 << 30
    jobs: int = 1
    passes: bool = True
    symmetry: Breaking | None = "same"  # None in version 1
    seed: int = 0
    gpu: bool = False  # some backend may use one

    @property
    def clock(self) -> Literal["cpu", "wall"]:
        """CPU time shrugs off other load, but would hide what threads or a GPU gain."""
        return "cpu" if self.jobs == 1 and not self.gpu else "wall"


class Instance(Struct, frozen=True, kw_only=True):
    """One spec with one value for each swept key."""

    name: str
    spec: str
    title: str
    kind: str
    hash: str
    parameters: dict[str, str]
    meta: Any
    expected: int | None  # what the spec says that the task should find


class Axes(Struct, frozen=True):
    """What the curves show. It has no bearing on the runs."""

    x: str | None = None  # a parameter or a key of `meta`; by default the first swept key
    y: tuple[str, ...] = ("time",)  # or phases, "solvable" or counters


class Design(Struct, frozen=True, kw_only=True):
    """The content of `study.json`."""

    version: int = VERSION
    title: str
    conditions: Conditions
    backends: list[str]
    repeat: int
    instances: list[Instance]
    versions: dict[str, str]
    axes: Axes = Axes()

    @property
    def size(self) -> int:
        return len(self.instances) * len(self.backends) * self.repeat


class Measurement(Struct, kw_only=True):
    """How a run went. What a killed process took with it is left empty."""

    status: Status
    count: int | None = None  # only of a complete run
    found: int | None = None
    optimum: Optimum | None = None
    cpu: dict[str, float] = {}  # seconds, by stage
    wall: dict[str, float] = {}
    peak_memory: int | None = None
    counters: dict[str, int] = {}
    choices: list[str] = []
    terms: dict[str, list[str]] = {}  # all that was used, in order; it outlives a kill
    message: str = ""
    machine: str = ""

    @property
    def solved(self) -> bool:
        return self.status in ("complete", "limit")


class RunRecord(Measurement, kw_only=True):
    instance: str
    backend: str
    repeat: int
    seed: int

    @property
    def key(self) -> Key:
        return self.instance, self.backend, self.repeat
