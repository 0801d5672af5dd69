"""Makes a proof that a list of solutions is complete.

Any backend finds the solutions. Then a fresh CaDiCaL refutes the formula that asks for one more,
and writes down how. Nothing here needs to be trusted: `verifying.py` checks all of it.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from puzzlec import __version__
from puzzlec.checking.proofs import claim, storage
from puzzlec.checking.proofs.refutation import refute
from puzzlec.checking.proofs.storage import Entry, Flaw, Manifest, Proof
from puzzlec.compiler.cnf.counting import Clause
from puzzlec.compiler.export import dimacs
from puzzlec.compiler.kind import Lowering
from puzzlec.compiler.spec import Spec
from puzzlec.files import write_lines
from puzzlec.job import Job
from puzzlec.job.request import Request
from puzzlec.puzzle import Puzzle, spec_of
from puzzlec.solvers import tasks
from puzzlec.solvers.backend import Backend
from puzzlec.solvers.run import Run


def prove(
    puzzle: Puzzle,
    out: str | Path,
    backend: str | Backend = "auto",
    *,
    timeout: float | None = None,
) -> Proof:
    """Write a folder with all the solutions, and a refutation of there being any more.

    Nothing is written if the backend proves wrong, or if this raises `Unfinished`.
    """
    spec = spec_of(puzzle)
    job = puzzle.job(Request(backend, timeout=timeout))
    text = spec.source.text.removesuffix("\n")
    try:
        with storage.drafting(Path(out), text) as draft:
            count = job.perform(lambda run: _write(spec, job, draft, run))
    except Flaw as flaw:
        return Proof(None, str(flaw))
    return Proof(count, None, tuple(puzzle.conventions()), spec.settings, optimum=job.optimum)


def search(job: Job, run: Run) -> tuple[Lowering, Iterator[list[int]]]:
    """The lowering, and what the backend takes for its solutions, as ascending options."""
    lowering, model = job.prepare(run)

    def found() -> Iterator[list[int]]:
        for solution in tasks.solutions(model, job.backend, run):
            run.check()
            job.found += 1
            yield sorted(model.origin[list(solution)].tolist())

    return lowering, found()


def require_solutions(job: Job, lowering: Lowering, found: list[list[int]], run: Run) -> None:
    """What the backend found must be solutions of the model, all different."""
    for _, reason in claim.misfits(lowering.model, found, run):
        raise Flaw(f"the backend {job.backend} found something that is no solution: {reason}")
    if len(set(map(tuple, found))) < len(found):
        raise Flaw(f"the backend {job.backend} found a solution twice")


def refuted(job: Job, lowering: Lowering, formula: Iterable[Clause], run: Run) -> list[str]:
    """The refutation of the formula that asks for one more solution."""

    def missed(literals: list[int]) -> str:
        chosen = [literal - 1 for literal in literals[: lowering.model.n_options] if literal > 0]
        solution = job.kind.show(lowering.decode(chosen))
        return f"the backend {job.backend} missed this solution:\n{solution}"

    return refute(formula, run, missed)


def _write(spec: Spec, job: Job, folder: Path, run: Run) -> int:
    lowering, found = search(job, run)
    solutions = sorted(found)  # an order that no backend affects
    require_solutions(job, lowering, solutions, run)
    write_lines(folder / storage.SOLUTIONS, _entries(job, lowering, solutions, run))
    write_lines(folder / storage.FORMULA, claim.formula(lowering.model, solutions, run))
    formula = dimacs.clauses(storage.read_lines(folder / storage.FORMULA))
    write_lines(folder / storage.REFUTATION, refuted(job, lowering, formula, run))
    overrides = list(spec.settings)
    digests = storage.digests(folder, overrides)
    manifest = Manifest(storage.VERSION, __version__, overrides, len(solutions), sha256=digests)
    write_lines(folder / storage.MANIFEST, [msgspec.json.encode(manifest).decode()])
    return len(solutions)


def _entries(job: Job, lowering: Lowering, solutions: list[list[int]], run: Run) -> Iterator[str]:
    for chosen in solutions:
        run.check()
        data = lowering.decode(chosen)
        if broken := job.kind.judge(data):
            raise Flaw(f"a solution of the model breaks the rules: {broken}")
        yield msgspec.json.encode(Entry(data, [option + 1 for option in chosen])).decode()
