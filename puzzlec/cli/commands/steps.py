"""`puzzlec steps` and `puzzlec grade`."""

import puzzlec
from puzzlec import files
from puzzlec.cli import flags, replies
from puzzlec.cli.console import as_json, note, say
from puzzlec.cli.flags import Asked, flag, operand, takes
from puzzlec.cli.replies import Reply
from puzzlec.cli.series import Series
from puzzlec.compiler.limits import Limits
from puzzlec.job import Job
from puzzlec.job.request import Request
from puzzlec.puzzle import Puzzle
from puzzlec.sweeping import variants


@takes(
    flags.SPEC,
    flag("--html FILE", "Also write a page that shows each step."),
    flags.SET,
    flags.TIMEOUT,
    flags.FORMAT,
    flags.MAX,
)
def steps(asked: Asked) -> None:
    """Solve as a person does: by deductions, the easiest first.

    Examples:
      puzzlec steps star-battle
      puzzlec steps sudoku --format json
      puzzlec steps sudoku --html steps.html
    """
    if asked.html is not None:
        flags.check_page(asked.html)
    puzzle, left = flags.open_in_time(asked, asked.spec)
    replies.note_doubts(puzzle)
    found = puzzlec.steps(puzzle, timeout=left)
    say(str(found) if asked.format == "text" else as_json(found.as_dict()))
    if asked.html is not None:
        files.write_bytes(asked.html, puzzlec.steps_page(puzzle, found).encode())
        note(f"wrote {asked.html}")


@takes(
    operand("specs", "SPEC...", flags.SPECS),
    *(flags.SET, flags.TIMEOUT, flags.FORMAT, flags.MAX),
)
def grade(asked: Asked) -> int:
    """Say how hard each puzzle is for a person.

    Examples:
      puzzlec grade sudoku star-battle
      puzzlec grade my-puzzles/ --format jsonl
    """
    members = variants(*asked.specs, overrides=asked.set, limits=Limits.parse(asked.max))
    return Series(members, asked.format, blocks=False).ask(_grade, Request(timeout=asked.timeout))


def _grade(puzzle: Puzzle, job: Job, reply: Reply) -> int:
    replies.note_doubts(puzzle, reply.note)
    found = puzzlec.grade(puzzle, timeout=job.request.timeout)
    if reply.form != "text":
        reply.fields({"difficulty": found.difficulty, "grade": found.grade})
    elif found.grade:
        reply.row(f"{found.difficulty:5.2f}  {found.grade}")
    else:
        reply.row(f"no grade: {'several solutions' if found.solutions else 'no solution'}")
    return 0
