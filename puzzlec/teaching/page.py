"""A trace as one page: the board beside the search tree. The page's script grows the tree."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from puzzlec import web
from puzzlec.compiler.spec import Spec
from puzzlec.drawing import svg
from puzzlec.drawing.output import title_of
from puzzlec.drawing.painter import painter_of
from puzzlec.teaching.steps import TraceStep
from puzzlec.teaching.words import Words

_SCRIPTS = ("board.js", "stepper.js", "tree.js", "quiz.js", "lesson.js")
_MOST_IN_HAND = 40
_ANSWERS = 40  # of an item's first options, to offer a student besides those that the search takes


def page(spec: Spec, words: Words[Any], steps: Sequence[TraceStep], summary: list[str]) -> str:
    painter, lowering = painter_of(spec), words.lowering
    options = {step.option for step in steps if step.option is not None}
    hand = painter.hand() if len(painter.hand()) <= _MOST_IN_HAND else {}
    moves = painter.moves(lowering) if hand else ()
    items = _items(words, steps)
    offered = {option for item in items.values() for option, _ in item["tries"]}
    data = {
        "start": words.position(()),
        "steps": [*map(_row, steps)],
        "placements": {o: svg.fragment(painter.placement(lowering, o)) for o in sorted(options)},
        "shadows": {o: svg.fragment(painter.shadow(lowering, o)) for o in sorted(options)},
        "hand": [(name, held.copies) for name, held in hand.items()],
        "uses": {move.option: move.value for move in moves if move.option in offered},
        "items": items,
        "skipped": words.skipped,
    }
    pictures = (svg.document(held.picture, name) for name, held in hand.items())
    parts = {
        "summary": web.as_text(" ".join(summary)),
        "board": web.board(painter, coordinates=True),
        "hand": "".join(f"<div>{picture}</div>" for picture in pictures),
    }
    return web.page("lesson", title_of(spec), data, _SCRIPTS, "backtracking", **parts)


def _row(step: TraceStep) -> list[Any]:
    tries = [(text, is_try) for _, text, is_try in step.way_here()]
    told = step.event, step.depth, step.text, step.position
    return [*told, step.option, step.tag, step.item, tries]


def _items(words: Words[Any], steps: Sequence[TraceStep]) -> dict[int, Any]:
    """What the steps decide, each with the answers that a student may choose from."""
    taken = defaultdict(set)
    for step in steps:
        if step.item is not None:
            taken[step.item].add(step.option)
    items = {}
    for item, chosen in taken.items():
        options = enumerate(words.model.coverers.columns(item).tolist())
        tries = [(o, words.choice(item, o)) for n, o in options if n < _ANSWERS or o in chosen]
        items[item] = {"name": words.item(item), "tries": tries}
    return items
