"""How a command declares its flags, those that commands share, and what they stand for."""

import time
from argparse import BooleanOptionalAction, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from puzzlec import arguments, files
from puzzlec.compiler.errors import UsageError
from puzzlec.compiler.limits import Limits
from puzzlec.job.request import Unfinished
from puzzlec.puzzle import Puzzle, load
from puzzlec.solvers.run import Run, Stopped
from puzzlec.solvers.threads import awaited

T = TypeVar("T")
Asked = Namespace  # the value of each flag, by its name
_SHORTEST_READ = 0.5  # seconds; with the spec read, a command can say more about its timeout


class Flag(NamedTuple):
    """The arguments of argparse's `add_argument`."""

    names: list[str]
    details: dict[str, Any]
    heading: str | None = None  # in the help, if it does not stand among the common ones

    @property
    def is_switch(self) -> bool:
        return self.details.get("action") in ("store_true", BooleanOptionalAction)

    @property
    def spellings(self) -> list[str]:
        """None for an operand."""
        if self.details.get("action") is BooleanOptionalAction:
            return [*self.names, f"--no-{self.names[0][2:]}"]
        return [name for name in self.names if name.startswith("-")]


class Command(NamedTuple):
    run: Callable[[Asked], int | None]  # returns the exit status, unless that is 0
    flags: tuple[Flag, ...]

    @property
    def summary(self) -> str:
        return (self.run.__doc__ or "").partition("\n")[0]

    @property
    def spellings(self) -> list[str]:
        return [spelling for flag in self.flags for spelling in flag.spellings]

    @property
    def operands(self) -> list[str]:
        return [flag.details["metavar"] for flag in self.flags if not flag.spellings]


def takes(*flags: Flag) -> Callable[[Callable[[Asked], int | None]], Command]:
    return lambda run: Command(run, flags)


def flag(usage: str, help: str, **details: Any) -> Flag:
    """As the help shows it: "--all", "--limit N" or "--out -o FILE"."""
    names = usage.split()
    if not names[-1].startswith("-"):
        details["metavar"] = names.pop()
    elif "choices" not in details:
        details.setdefault("action", "store_true")
    return Flag(names, details | {"help": help})


def repeated(usage: str, help: str, **details: Any) -> Flag:
    return flag(usage, help, action="append", default=[], **details)


def either(name: str, help: str, default: bool | None = None) -> Flag:
    """--name or --no-name."""
    return flag(name, help, action=BooleanOptionalAction, default=default)


def under(heading: str, *flags: Flag) -> list[Flag]:
    """These stand apart in the help."""
    return [each._replace(heading=heading) for each in flags]


def operand(name: str, usage: str, help: str) -> Flag:
    """As the help shows it: "SPEC", "[SPEC]", "SPEC..." or "[SPEC...]"."""
    if usage.startswith("["):
        nargs: str | None = "*" if "..." in usage else "?"
    else:
        nargs = "+" if "..." in usage else None
    return Flag([name], {"metavar": usage, "help": help, "nargs": nargs})


SPEC = operand("spec", "SPEC", 'A YAML file, a name from "puzzlec examples", or - for stdin.')
SPECS = 'YAML files, folders, names from "puzzlec examples", or - for stdin.'
BACKEND = flag(
    "--backend NAME[:key=value,...]", 'The solver; "puzzlec backends" lists them.', default="auto"
)
BACKENDS = repeated(
    "--backend NAME[:key=value,...]", "One for each solver; by default backtrack, sat and csp."
)
DISTINCT = flag("--distinct", "Take turned and mirrored solutions as one.")
SET = repeated("--set KEY=VALUE", "Change a key of the spec for this run, as in board=12.")
MAX = repeated("--max NAME=N", "Raise a limit on a spec's size: file, nesting, values or model.")
TIMEOUT = flag("--timeout SECONDS", "Stop after this long.", type=float)
JOBS = flag("--jobs N", "How many threads; by default one for each core.", type=int)
SEED = flag("--seed N", "Seed for random choices; by default 0.", type=int, default=0)
FORMAT = flag("--format", "By default text.", choices=("text", "json", "jsonl"), default="text")
CLUSTER = flag("--cluster ADDRESS", 'Use a Dask cluster, or "local" for processes on this machine.')
_LONG_RUNS = (
    JOBS,
    either("--progress", "Print progress as lines for a log, or hide it."),
    flag("--checkpoint FILE", "Save the work there; the same command resumes.", type=Path),
    either("--gpu", "Search on an NVIDIA card, or say why not. It is off by default."),
    *(CLUSTER, MAX),
)
#: Those of `solve` and `count`.
SEARCH = (
    operand("specs", "SPEC...", SPECS),
    repeated("--sweep KEY=VALUES", "Run once for each value: board=4..12 or board=6,8."),
    *(BACKEND, DISTINCT, SET, TIMEOUT, SEED, FORMAT),
    flag("--stats", "Say how it searched, how much work that was, and how long it took."),
    *under("long runs", *_LONG_RUNS),
)


def open_spec(asked: Asked, spec: str) -> Puzzle:
    return load(spec, asked.set, limits=Limits.parse(asked.max))


def open_in_time(asked: Asked, spec: str) -> tuple[Puzzle, float | None]:
    """The puzzle, and what reading it has left of the timeout."""
    return in_time(lambda: open_spec(asked, spec), asked.timeout)


def check_page(path: str) -> None:
    """Of the flag `--html`."""
    if path.lower().endswith((".png", ".svg", ".pdf", ".gif")):
        raise UsageError(f"--html writes a page, not a picture; give {path} the ending .html")
    files.check(path)


def in_time(work: Callable[[], T], timeout: float | None) -> tuple[T, float | None]:
    """The result of work that does not look at the clock, and the time that it has left."""
    if timeout is None:
        return work(), None
    seconds = arguments.seconds(timeout)
    deadline = time.monotonic() + seconds
    run = Run().child(max(seconds, _SHORTEST_READ))
    try:
        result = awaited(lambda _: work(), run)
    except Stopped:
        raise Unfinished("timeout", 0) from None
    return result, max(deadline - time.monotonic(), 1e-6)
