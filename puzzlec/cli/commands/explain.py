"""`puzzlec explain`."""

from dataclasses import asdict

import puzzlec
from puzzlec.cli import flags, replies
from puzzlec.cli.console import as_json, note_conventions, say
from puzzlec.cli.flags import Asked, flag, takes
from puzzlec.cli.replies import EXIT
from puzzlec.teaching.explaining import TIMEOUT, Interrupted


@takes(
    flags.SPEC,
    flag(
        "--timeout SECONDS",
        f"Stop then, and say what is known; by default {TIMEOUT:g}.",
        type=float,
        default=TIMEOUT,
    ),
    *(flags.BACKEND, flags.SET, flags.FORMAT, flags.MAX),
)
def explain(asked: Asked) -> int:
    """Say why a puzzle has no solution, several, or just one.

    Examples:
      puzzlec explain mutilated-board
      puzzlec explain queens-4 --set board=Q.../.Q../..../....
      puzzlec explain queens-nauck --format json
    """
    puzzle, left = flags.open_in_time(asked, asked.spec)
    replies.note_doubts(puzzle)
    try:
        explanation = puzzlec.explain(puzzle, asked.backend, timeout=left)
    except Interrupted as interruption:
        explanation = interruption.explanation
    if asked.format == "text":
        say(str(explanation))
        note_conventions(puzzle.conventions())
    else:
        say(as_json(asdict(explanation)))
    return EXIT[explanation.status]
