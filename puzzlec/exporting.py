"""A puzzle in the language of another solver."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from typing import Any

from puzzlec.compiler.errors import UsageError, quoted, suggestion
from puzzlec.compiler.kind import Kind
from puzzlec.compiler.model import Model
from puzzlec.compiler.translate import dimacs, dlx, listing, minizinc
from puzzlec.compiler.translate.cnf import Cnf
from puzzlec.job import Job
from puzzlec.solvers.backend import backend_from
from puzzlec.solvers.run import Run
from puzzlec.solvers.threads import merged

Writer = Callable[[Model, Run], Iterable[str]]
_WRITERS = {"model": listing.lines, "dlx": dlx.lines, "minizinc": minizinc.lines}
_ENCODINGS = {"amo", "card"}


def exported(
    kind: Kind[Any], target: str, *, passes: bool = True, timeout: float | None = None
) -> Generator[str, None, None]:
    """The lines of the file. A refusal comes before the first of them."""
    writer = _writer(target)
    job = Job(kind, timeout=timeout, passes=passes)

    def lines(run: Run) -> Iterable[str]:
        return writer(job.prepare(run)[1], run)

    with job.running() as run, closing(merged([lines], 1, run)) as stream:
        yield from stream


def _writer(target: str) -> Writer:
    name, _, settings = target.strip().partition(":")
    name = name.casefold()
    if name == "cnf":
        sat = backend_from(f"sat:{settings}")
        if not _ENCODINGS.issuperset(sat.chosen):
            raise UsageError("cnf takes only amo= and card=, as in cnf:amo=ladder,card=totalizer")
        return lambda model, run: dimacs.lines(Cnf(model, sat["amo"], sat["card"]), (), run.check)
    if name not in _WRITERS:
        cure = suggestion(name, [*_WRITERS, "cnf"])
        raise UsageError(f"cannot compile to {quoted(name)}; {cure}")
    if settings:
        raise UsageError(f"{name} has no options; write just {name}")
    return lambda model, run: _WRITERS[name](model)
