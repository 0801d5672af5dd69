"""`puzzlec prove`."""

import shlex
from pathlib import Path

import puzzlec
from puzzlec.checking.proofs.storage import TRUSTED, Proof
from puzzlec.cli import flags, replies
from puzzlec.cli.console import as_json, note, note_conventions, say
from puzzlec.cli.flags import Asked, flag, operand, takes
from puzzlec.cli.replies import EXIT
from puzzlec.compiler.errors import UsageError, printable
from puzzlec.compiler.limits import Limits
from puzzlec.job.request import Unfinished
from puzzlec.solvers.optimum import optimum_field

_CLAIMS = {0: "there is no solution", 1: "there is exactly one solution"}


@takes(
    operand("spec", "[SPEC]", "The puzzle. With --verify, the proof must be about it."),
    flag("--out DIR", "Write a proof here.", type=Path),
    flag("--verify DIR", "Check this proof.", type=Path),
    flag("--checker PROGRAM", "With --verify: a DRAT checker, such as drat-trim."),
    *(flags.BACKEND, flags.SET, flags.TIMEOUT, flags.FORMAT, flags.MAX),
)
def prove(asked: Asked) -> int:
    """Prove that there are exactly so many solutions, or verify such a proof.

    Examples:
      puzzlec prove queens-8 --out proof
      puzzlec prove --verify proof
      puzzlec prove --verify proof --checker drat-trim
    """
    spec, out, verify, checker = asked.spec, asked.out, asked.verify, asked.checker
    if spec is None and asked.set:
        raise UsageError("--set needs a SPEC; a proof folder records its own overrides")
    if checker is not None and not verify:
        raise UsageError('--checker is for verifying; write "prove --verify DIR --checker PROGRAM"')
    try:
        puzzle, timeout = (None, asked.timeout) if spec is None else flags.open_in_time(asked, spec)
        if verify and not out:
            limits = Limits.parse(asked.max)
            proof = puzzlec.verify(verify, puzzle, timeout=timeout, limits=limits, checker=checker)
        elif puzzle and out and not verify:
            proof = puzzlec.prove(puzzle, out, asked.backend, timeout=timeout)
        else:
            raise UsageError('write "prove SPEC --out DIR", or "prove --verify DIR"')
        status = "complete"
    except (Unfinished, KeyboardInterrupt) as error:
        status = error.status if isinstance(error, Unfinished) else "interrupted"
        proof = Proof(None, f"the run did not finish ({status})")
    if asked.format == "text":
        _report(proof, out, checker)
    else:
        fields = {key: value for key, value in vars(proof).items() if key != "optimum"}
        fields |= optimum_field(proof.optimum) | ({"checker": checker} if checker else {})
        say(as_json({"status": status, "proved": bool(proof), **fields, "trusted": TRUSTED}))
    return EXIT[status] or int(not proof)


def _report(proof: Proof, out: Path | None, checker: str | None) -> None:
    verdict = "proved" if out else "verified"
    if proof.count is None:
        say(printable(f"not {verdict}: {proof.fault}"))
        return
    say(f"{verdict}: {_CLAIMS.get(proof.count, f'there are exactly {proof.count:,} solutions')}")
    replies.note_optimum(proof.optimum)
    if checker:
        note(printable(f"the refutation was checked by {checker}"))
    if proof.afresh:
        note("proved afresh: this release builds another formula than the stored one")
    if proof.overrides:
        note("overrides: " + "; ".join(proof.overrides))
    note_conventions(proof.conventions)
    note(f"trusted, not proved: {TRUSTED}")
    if out:
        note(f"to check it: puzzlec prove --verify {shlex.quote(str(out))}")
