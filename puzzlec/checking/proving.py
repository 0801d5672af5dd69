"""Makes a proof that a list of solutions is complete.

Any backend finds the solutions. Then a fresh CaDiCaL refutes the formula that asks for one more,
and writes down how. Nothing here needs to be trusted: `verifying.py` checks all of it.
"""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import msgspec

from puzzlec import __version__
from puzzlec.checking import proof_claim as claim
from puzzlec.checking import proof_folder as files
from puzzlec.checking.proof_folder import Entry, Flaw, Manifest, Proof
from puzzlec.compiler.kind import Lowering
from puzzlec.compiler.translate import dimacs
from puzzlec.job import Job
from puzzlec.puzzle import Puzzle
from puzzlec.solvers import tasks
from puzzlec.solvers.backend import Backend
from puzzlec.solvers.run import Run
from puzzlec.solvers.sat_library import Library
from puzzlec.solvers.threads import awaited

_PROVER = "cadical195"  # the proofs of some other solvers do not verify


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
    job = Job(puzzle._kind, backend, timeout=timeout)
    try:
        with files.drafting(Path(out)) as draft, job.running() as run:
            count = awaited(lambda run: _write(puzzle, job, draft, run), run)
    except Flaw as flaw:
        return Proof(None, str(flaw))
    return Proof(count, None, tuple(puzzle.conventions()), puzzle._settings)


def _write(puzzle: Puzzle, job: Job, folder: Path, run: Run) -> int:
    lowering, solutions = _solved(job, run)
    files.write_lines(folder / files.SOLUTIONS, _entries(job, lowering, solutions, run))
    files.write_lines(folder / files.FORMULA, claim.formula(lowering.model, solutions, run))
    with closing(Library(_PROVER, run, proof=True)) as solver:
        solver.add(dimacs.clauses(files.read_lines(folder / files.FORMULA)))
        if (literals := solver.solve()) is not None:
            chosen = [x - 1 for x in literals[: lowering.model.n_options] if x > 0]
            missed = job.kind.show(lowering.decode(chosen))
            raise Flaw(f"the backend {job.backend} missed this solution:\n{missed}")
        files.write_lines(folder / files.REFUTATION, solver.refutation())
    manifest = Manifest(files.VERSION, __version__, [*puzzle._settings], len(solutions))
    files.write_lines(folder / files.SPEC, [puzzle._source.text.removesuffix("\n")])
    files.write_lines(folder / files.MANIFEST, [msgspec.json.encode(manifest).decode()])
    return len(solutions)


def _solved(job: Job, run: Run) -> tuple[Lowering, list[list[int]]]:
    """The solutions in the options of the lowering, in an order that no backend affects."""
    lowering, model = job.prepare(run)
    found = []
    for solution in tasks.solutions(model, job.backend, run):
        run.check()
        found.append(sorted(model.origin[list(solution)].tolist()))
        job.found += 1
    found.sort()
    for _, reason in claim.misfits(lowering.model, found, run):
        raise Flaw(f"the backend {job.backend} found something that is no solution: {reason}")
    if len(set(map(tuple, found))) < len(found):
        raise Flaw(f"the backend {job.backend} found a solution twice")
    return lowering, found


def _entries(job: Job, lowering: Lowering, solutions: list[list[int]], run: Run) -> Iterator[str]:
    for chosen in solutions:
        run.check()
        data = lowering.decode(chosen)
        if broken := job.kind.judge(data):
            raise Flaw(f"a solution of the model breaks the rules: {broken}")
        yield msgspec.json.encode(Entry(data, [option + 1 for option in chosen])).decode()
