"""Checks a proof folder, believing none of it.

The listed solutions are judged by the puzzle's rules, and the refutation is replayed on the stored
formula. That proves the list complete only if the formula says what the spec says, so it is built
again. If it comes out differently, as it may in another release, the stored one proves nothing:
the claim is then proved afresh, with this release's formula, and that refutation is replayed too.
"""

import os
from collections.abc import Callable, Iterable
from itertools import zip_longest
from pathlib import Path

import msgspec

from puzzlec.checking.proofs import claim, proving, refutation, storage
from puzzlec.checking.proofs.refutation import OutsideChecker
from puzzlec.checking.proofs.storage import Entry, Flaw, Manifest, Proof
from puzzlec.compiler.cnf.counting import Clause
from puzzlec.compiler.export import dimacs
from puzzlec.compiler.kind import Data, Lowering
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.model import Model
from puzzlec.job import Job
from puzzlec.job.request import Request
from puzzlec.puzzle import Puzzle, load, spec_of
from puzzlec.solvers.optimum import Optimum, optimum_at
from puzzlec.solvers.run import Run

Replay = Callable[[list[Clause], str, str, Run], None]  # as `refutation.replay`
Lines = dict[bytes, int]  # for the `_identity` of each listed solution, its line
#: What a judge may raise when it is given data that no solution of its kind resembles.
_MALFORMED = (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError)


def verify(
    folder: str | Path,
    puzzle: Puzzle | None = None,
    *,
    timeout: float | None = None,
    limits: Limits | None = None,
    checker: str | None = None,
) -> Proof:
    """Check a folder that `prove` wrote, as a proof about `puzzle` or else about its own spec.

    `checker` is the command of a program, such as drat-trim, that is to check the refutation.
    """
    path = Path(folder)
    replay = refutation.replay if checker is None else OutsideChecker(os.fspath(checker)).replay
    try:
        manifest = storage.read_manifest(path)
        subject = puzzle or load(path / storage.SPEC, manifest.overrides, limits=limits)
        job = subject.job(Request(timeout=timeout))

        def check(run: Run) -> tuple[bool, Optimum | None]:
            """Whether the claim had to be proved afresh, and its optimum."""
            entries = storage.read_entries(path, manifest)
            lines = _judged(job, entries, run)
            stored = _replayed(path, manifest, entries, replay, run)
            lowering = job.kind.lower()
            if _is_current(lowering, entries, stored, run):
                first = [[variable - 1 for variable in entry.variables] for entry in entries[:1]]
                return False, optimum_at(lowering.model, first)
            if puzzle is not None:
                own = load(path / storage.SPEC, manifest.overrides, limits=limits)
                _require_alike(lowering.model, spec_of(own).kind.lower().model, run)
            _prove_afresh(job, lines, replay, run)
            return True, job.optimum

        afresh, optimum = job.perform(check)
    except Flaw as flaw:
        return Proof(None, str(flaw))
    conventions = tuple(subject.conventions())
    return Proof(manifest.count, None, conventions, spec_of(subject).settings, afresh, optimum)


def _judged(job: Job, entries: list[Entry], run: Run) -> Lines:
    """Every entry obeys the rules, and none repeats another."""
    lines: Lines = {}
    for line, entry in enumerate(entries, 1):
        run.check()
        try:
            broken = job.kind.judge(entry.solution)
        except _MALFORMED:
            broken = "this does not have the form of a solution"
        if broken:
            raise Flaw(f"{storage.SOLUTIONS}:{line}: {broken}")
        if (first := lines.setdefault(_identity(entry.solution), line)) != line:
            raise Flaw(f"{storage.SOLUTIONS}:{line}: this repeats line {first}")
    return lines


def _replayed(
    folder: Path, manifest: Manifest, entries: list[Entry], replay: Replay, run: Run
) -> list[Clause]:
    """The stored formula, once the files are known to agree. No lowering has a part in this."""
    clauses = storage.read_formula(folder, run.check)
    if len(clauses) < len(entries):
        raise Flaw(f"{storage.FORMULA} has fewer clauses than there are solutions")
    blocking = clauses[len(clauses) - len(entries) :]
    for line, (entry, clause) in enumerate(zip(entries, blocking, strict=True), 1):
        if entry.variables != [-literal for literal in clause if literal < 0]:
            raise Flaw(f"{storage.SOLUTIONS}:{line}: {storage.FORMULA} has no clause against this")
    text = (folder / storage.REFUTATION).read_text("utf-8", "replace")
    replay(clauses, text, storage.REFUTATION, run)
    for name, digest in storage.digests(folder, manifest.overrides).items():
        if manifest.sha256.get(name, digest) != digest:
            raise Flaw(f"{name} does not match {storage.MANIFEST}; one of them was changed")
    return clauses


def _is_current(lowering: Lowering, entries: list[Entry], stored: list[Clause], run: Run) -> bool:
    """Whether this release gives the solutions these variables, and builds this formula."""
    solutions = [[variable - 1 for variable in entry.variables] for entry in entries]
    if any(claim.misfits(lowering.model, solutions, run)):
        return False
    for chosen, entry in zip(solutions, entries, strict=True):
        run.check()
        if _identity(lowering.decode(chosen)) != _identity(entry.solution):
            return False
    return _equal(dimacs.clauses(claim.formula(lowering.model, solutions, run)), stored, run)


def _require_alike(named: Model, own: Model, run: Run) -> None:
    ours, theirs = (dimacs.clauses(claim.formula(model, [], run)) for model in (named, own))
    if not _equal(ours, theirs, run):
        raise Flaw(f"the proof is about another puzzle, the one in its {storage.SPEC}")


def _prove_afresh(job: Job, lines: Lines, replay: Replay, run: Run) -> None:
    """A search finds the options of the listed solutions. Like any search, it is not trusted."""
    lowering, found = proving.search(job, run)
    unmatched, solutions = dict(lines), []
    for chosen in found:
        data = lowering.decode(chosen)
        if _identity(data) not in lines:
            raise Flaw(f"{storage.SOLUTIONS} lacks this solution:\n{job.kind.show(data)}")
        if unmatched.pop(_identity(data), None) is None:
            raise Flaw(f"the backend {job.backend} found a solution twice")
        solutions.append(chosen)
    if unmatched:
        line = min(unmatched.values())
        raise Flaw(f"{storage.SOLUTIONS}:{line}: this is not among the puzzle's solutions")
    solutions.sort()
    proving.require_solutions(job, lowering, solutions, run)
    clauses = list(dimacs.clauses(claim.formula(lowering.model, solutions, run)))
    steps = proving.refuted(job, lowering, clauses, run)
    replay(clauses, "\n".join(steps), "the fresh refutation", run)


def _equal(ours: Iterable[Clause], theirs: Iterable[Clause], run: Run) -> bool:
    for one, other in zip_longest(ours, theirs):
        run.check()
        if one != other:
            return False
    return True


def _identity(solution: Data) -> bytes:
    """The same for a solution as it is decoded and as it is read back from JSON."""
    return msgspec.json.encode(msgspec.to_builtins(solution, str_keys=True), order="sorted")
