"""A puzzle as one page that a person can solve.

The page knows no rule. It has the options of each solution, or else, where solutions are many, the
model as clauses, which it solves under the player's moves. So every right answer is accepted.
"""

from collections.abc import Collection
from contextlib import closing
from itertools import islice
from typing import Any
from zlib import crc32

from puzzlec import web
from puzzlec.compiler.cnf.formula import Cnf
from puzzlec.compiler.errors import UsageError
from puzzlec.compiler.kind import Data
from puzzlec.compiler.model import Model
from puzzlec.drawing import svg
from puzzlec.drawing.colours import PAPER
from puzzlec.drawing.output import checked_painter, title_of
from puzzlec.drawing.painter import Painter
from puzzlec.drawing.scene import Area, box
from puzzlec.job.request import Request
from puzzlec.publishing.stepping import as_moves
from puzzlec.puzzle import Puzzle, spec_of
from puzzlec.setting.telling import steps
from puzzlec.solvers import tasks
from puzzlec.solvers.run import Run
from puzzlec.teaching.words import words_for

MOST_LISTED = 100  # solutions
MOST_CLAUSES = 1_000_000
_SCRIPTS = ("board.js", "moves.js", "clauses.js", "game.js", "pens.js", "pieces.js", "play.js")


def play(puzzle: Puzzle, *, timeout: float | None = None) -> str:
    """The HTML of a page that needs no other file. It has hints, and says when it is solved."""
    spec, job = spec_of(puzzle), puzzle.job(Request(timeout=timeout, jobs=1))
    painter = checked_painter(spec)

    def gathered(run: Run) -> tuple[dict[str, Any], str]:
        lowering, model = job.settle(run)
        if not (moves := web.moves_of(painter, lowering)):
            raise UsageError("this puzzle has nothing for a player to do on a page")
        with closing(tasks.solutions(model, job.backend, run)) as found:
            solutions = list(islice(found, MOST_LISTED + 1))
        if not solutions:
            raise UsageError('this puzzle has no solution to play for; "puzzlec explain" says why')
        visible, are_all = {move.option for move in moves}, len(solutions) <= MOST_LISTED
        words, is_unique = words_for(spec.kind), len(solutions) == 1
        # With several solutions little is forced, and it takes long to show that no more is.
        deduced = steps(puzzle, timeout=timeout) if words.has_steps and is_unique else None
        data: dict[str, Any] = web.as_data(painter, moves) | {
            "hand": [(name, held.copies) for name, held in painter.hand().items()],
            "solutions": sorted({_shown(solution, visible) for solution in solutions}),
            "clauses": None if are_all else _clauses(model),
            "answer": _answer(painter, lowering.decode(sorted(solutions[0]))) if is_unique else "",
            "steps": as_moves(deduced, words, moves) if deduced else [],
        }
        several = "any solution will do" if len(data["solutions"]) > 1 else ""
        return data, (deduced and deduced.grade) or several

    data, subtitle = job.perform(gathered)
    board = web.board(painter, coordinates=True)
    data["fingerprint"] = crc32(f"{board}{data['moves']}".encode(errors="replace"))
    parts = {
        "subtitle": subtitle,
        "rules": "".join(f"<li>{web.as_text(rule)}</li>" for rule in painter.instructions()),
        "legend": "".join(map(svg.document, painter.legend())),
    }
    return web.page("play", title_of(spec), data, _SCRIPTS, board=board, **parts)


def _shown(solution: list[int], visible: Collection[int | None]) -> tuple[int, ...]:
    return tuple(sorted(option for option in solution if option in visible))


def _answer(painter: Painter[Any], solution: Data) -> str:
    """To cover a solved board. A whole picture shows more than its moves do, as a ship's shape."""
    picture = painter.solution(solution)
    paper = Area([box(0, picture.size)], PAPER)
    return svg.fragment([paper, *picture.shapes]) if picture.size == painter.board().size else ""


def _clauses(model: Model) -> list[list[int]]:
    """Variable `k + 1` says that option `k` is chosen."""
    clauses = list(islice(Cnf(model).clauses(), MOST_CLAUSES + 1))
    if len(clauses) > MOST_CLAUSES:
        raise UsageError(
            f"this puzzle has over {MOST_LISTED} solutions, and a page would need over "
            f"{MOST_CLAUSES:,} clauses to know them all; add clues, or try a smaller board"
        )
    return [[*map(int, clause)] for clause in clauses]
