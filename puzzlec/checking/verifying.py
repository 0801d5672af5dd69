"""Checks a proof folder, believing none of it.

The solutions are judged by the puzzle's rules. The formula is built again from the spec. The
refutation is replayed by dratify, a DRAT checker that shares no code with us or with CaDiCaL.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

import dratify
import msgspec

from puzzlec import __version__
from puzzlec.checking import proof_claim as claim
from puzzlec.checking import proof_folder as files
from puzzlec.checking.proof_folder import Entry, Flaw, Manifest, Proof
from puzzlec.compiler.kind import Lowering
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.translate import dimacs
from puzzlec.job import Job
from puzzlec.puzzle import Puzzle, load
from puzzlec.solvers.run import Run
from puzzlec.solvers.threads import awaited

Step = tuple[str, Sequence[int]]


def verify(
    folder: str | Path,
    puzzle: Puzzle | None = None,
    *,
    timeout: float | None = None,
    limits: Limits | None = None,
) -> Proof:
    """Check a folder that `prove` wrote, as a proof about `puzzle` or else about its own spec."""
    path = Path(folder)
    try:
        manifest = files.read_manifest(path)
        subject = puzzle or load(path / files.SPEC, manifest.overrides, limits=limits)
        with Job(subject._kind, timeout=timeout).running() as run:
            count = awaited(lambda run: _check(path, manifest, subject, run), run)
    except Flaw as flaw:
        return Proof(None, str(flaw))
    return Proof(count, None, tuple(subject.conventions()), subject._settings)


def _check(folder: Path, manifest: Manifest, puzzle: Puzzle, run: Run) -> int:
    lowering = puzzle._kind.lower()
    entries = list(files.read_entries(folder))
    if len(entries) != manifest.count:
        raise Flaw(
            f"{files.SOLUTIONS} lists {len(entries)}, and {files.MANIFEST} claims {manifest.count}"
        )
    solutions = [[variable - 1 for variable in entry.variables] for entry in entries]
    for place, reason in claim.misfits(lowering.model, solutions, run):
        raise Flaw(f"{files.SOLUTIONS}:{place + 1}: {reason}")
    _judge(puzzle, lowering, entries, run)
    rebuilt = claim.formula(lowering.model, solutions, run)
    _replay(_compared(rebuilt, folder, manifest, run), folder, run)
    return len(entries)


def _judge(puzzle: Puzzle, lowering: Lowering, entries: list[Entry], run: Run) -> None:
    lines: dict[bytes, int] = {}
    for line, entry in enumerate(entries, 1):
        run.check()
        data = lowering.decode([variable - 1 for variable in entry.variables])
        text = msgspec.json.encode(data, order="sorted")
        if text != msgspec.json.encode(entry.solution, order="sorted"):
            raise Flaw(f"{files.SOLUTIONS}:{line}: this solution is not what its variables say")
        if broken := puzzle._kind.judge(data):
            raise Flaw(f"{files.SOLUTIONS}:{line}: {broken}")
        if (first := lines.setdefault(text, line)) != line:
            raise Flaw(f"{files.SOLUTIONS}:{line}: this repeats line {first}")


def _compared(rebuilt: Iterable[str], folder: Path, manifest: Manifest, run: Run) -> dratify.CNF:
    """The rebuilt formula, if the stored one is the same: an outside checker will read that."""
    formula = dratify.CNF()
    stored = files.read_lines(folder / files.FORMULA)
    for ours, theirs in zip_longest(dimacs.uncommented(rebuilt), dimacs.uncommented(stored)):
        run.check()
        if ours != theirs:
            reason = f"{files.FORMULA} is not the formula of this spec and these solutions"
            if manifest.puzzlec != __version__:
                reason += f"; it was made by puzzlec {manifest.puzzlec}, so verify it with that"
            raise Flaw(reason)
        for clause in dimacs.clauses([ours]):
            formula.add_dimacs(clause)
    return formula


def _replay(formula: dratify.CNF, folder: Path, run: Run) -> None:
    text = (folder / files.REFUTATION).read_text("utf-8", "replace")
    try:
        steps = dratify.parse_proof(text)
    except ValueError as error:
        raise Flaw(f"{files.REFUTATION} is damaged: {error}") from None
    # The checker would pass an empty file where unit propagation is enough.
    if ("a", ()) not in steps:
        raise Flaw(f"{files.REFUTATION} does not derive the empty clause")
    result = dratify.DRATChecker(formula).check(_paced(steps, formula.nvars + len(text), run))
    if not result.ok:
        raise Flaw(f"{files.REFUTATION} is rejected at step {result.steps}: {result.reason}")


def _paced(steps: Iterable[Step], most_variables: int, run: Run) -> Iterator[Step]:
    for step in steps:
        run.check()
        # The checker sizes its tables by the largest variable.
        if abs(dratify.to_dimacs(max(step[1], default=0))) > most_variables:
            raise Flaw(f"{files.REFUTATION} names a variable far beyond the formula's")
        yield step
