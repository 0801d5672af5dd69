"""`puzzlec trace`."""

import sys

import puzzlec
from puzzlec import files
from puzzlec.cli import flags, replies
from puzzlec.cli.console import note, say
from puzzlec.cli.flags import Asked, flag, takes
from puzzlec.teaching.tracing import MOST_STEPS


@takes(
    flags.SPEC,
    flag("--all", "Go on after the first solution."),
    flag("--verbose", "Add each rejected try, and why."),
    flag(
        "--order",
        "Go in reading order (the default), or to where the choices are fewest.",
        choices=("textbook", "fewest"),
        default="textbook",
    ),
    flag(
        "--steps N", f"Stop after N steps; by default {MOST_STEPS}.", type=int, default=MOST_STEPS
    ),
    flag("--html FILE", "Write a page that plays the search."),
    *(flags.SET, flags.TIMEOUT, flags.MAX),
)
def trace(asked: Asked) -> None:
    """Show backtracking step by step, as a textbook does.

    Examples:
      puzzlec trace queens-4
      puzzlec trace four-cards --verbose
      puzzlec trace queens-8 --order fewest --html queens.html
    """
    if (html := asked.html) is not None:
        flags.check_page(html)
    puzzle, timeout = flags.open_in_time(asked, asked.spec)
    search = puzzlec.trace(
        puzzle,
        order=asked.order,
        every=asked.all,
        verbose=asked.verbose,
        steps=min(asked.steps, sys.maxsize - 1),
        timeout=timeout,
    )
    replies.note_doubts(puzzle)
    if html is None:
        for line in search.lines():
            say(line)
    else:
        with files.writing(html) as file:
            file.write(search.html())
        note("\n".join([*search.summary(), f"wrote {html}"]))
    if search.status == "limit":
        note("note: --steps N raises the limit")
