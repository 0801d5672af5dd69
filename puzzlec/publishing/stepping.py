"""The steps of a deduction as moves on a board: for a page of their own, and for hints."""

import json
from collections.abc import Sequence
from typing import Any

from puzzlec import web
from puzzlec.drawing.output import checked_painter, title_of
from puzzlec.drawing.painter import Move
from puzzlec.puzzle import Puzzle, spec_of
from puzzlec.setting.telling import Steps, steps
from puzzlec.teaching.words import Words, words_for

_SCRIPTS = ("board.js", "moves.js", "stepper.js", "steps.js")


def steps_page(puzzle: Puzzle, found: Steps | None = None, *, timeout: float | None = None) -> str:
    """The HTML of a page that goes through the steps, which may have been `found` already."""
    spec = spec_of(puzzle)
    painter, found = checked_painter(spec), found or steps(puzzle, timeout=timeout)
    words = words_for(spec.kind)
    moves = web.moves_of(painter, words.lowering)
    data = web.as_data(painter, moves) | {
        "steps": as_moves(found, words, moves),
        "solved": found.solved,
        "endsInClash": any(not step.facts for step in found.steps),
    }
    board = web.board(painter, coordinates=True)
    ending = web.as_text(found.ending.split("\n")[0].rstrip(":"))
    return web.page("steps", title_of(spec), data, _SCRIPTS, "steps", board=board, ending=ending)


def as_moves(found: Steps, words: Words[Any], moves: Sequence[Move]) -> list[dict[str, Any]]:
    """Each step with the numbers of the moves that it makes `sure`, and that it rules `out`."""
    numbers = {
        holds: {
            json.dumps(words.fact(move.option, holds)): number
            for number, move in enumerate(moves)
            if move.option is not None
        }
        for holds in (True, False)
    }
    rows = []
    for step in found.steps:
        facts = [*map(json.dumps, step.facts)]
        sure, out = ([table[f] for f in facts if f in table] for table in numbers.values())
        cells = sorted({tuple(cell) for reason in step.because for cell in reason["cells"]})
        rows.append({"text": step.text, "sure": sure, "out": out, "cells": cells})
    return rows
