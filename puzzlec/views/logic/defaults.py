"""The look of whatever a puzzle's `look` leaves out, guessed from its names and its rules."""

from typing import get_args

from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.keys import ClueLook, GridLook, LookKeys, PathLook, ValueLook
from puzzlec.compiler.kinds.logic.puzzle import DIAGONALS, OUTSIDE, TRIANGLES, Clue, LogicPuzzle
from puzzlec.compiler.kinds.logic.sentences import Value
from puzzlec.drawing.colours import named

_BY_NAME: dict[str, ValueLook] = {look: look for look in get_args(ValueLook)}
_BY_NAME |= dict.fromkeys(("empty", "white", "none", "off", "unshaded"), "blank")
_BY_NAME |= dict.fromkeys(("black", "shaded", "wall", "filled"), "shade")


def completed(look: LookKeys, puzzle: LogicPuzzle) -> LookKeys:
    """With an entry for every value, clue and path, and every other key set."""
    values = _values(puzzle.values, look.values)
    samples = {clue.name: clue for clue in puzzle.clues if clue.name != OUTSIDE}
    has_marks = not set(values.values()) <= {"blank", "shade", "grey"}
    guess = LookKeys(
        values=values,
        clues={name: _clue(clue, puzzle, has_marks=has_marks) for name, clue in samples.items()},
        paths={name: _path(name, puzzle) for name in puzzle.paths},
        grid=_grid(puzzle),
        regions="cages" if puzzle.box or puzzle.parts else "borders",
        parts="borders",
    )
    return guess.under(look)


def _values(values: tuple[Value, ...], stated: dict[str, ValueLook]) -> dict[str, ValueLook]:
    looks = {str(value): stated.get(str(value)) or _value(value) for value in values}
    if len(values) == 2:  # one is the paper, and the other shows on it
        for name, look in looks.items():
            looks[name] = look or ("shade" if "blank" in looks.values() else "blank")
    return {name: look or "colour" for name, look in looks.items()}


def _value(value: Value) -> ValueLook | None:
    if value in DIAGONALS or value in TRIANGLES:
        return "slant"
    if isinstance(value, int) or len(value) <= 2:
        return "text"
    return _BY_NAME.get(value.casefold()) or ("colour" if named(value) else None)


def _clue(clue: Clue, puzzle: LogicPuzzle, *, has_marks: bool) -> ClueLook:
    if clue.name == "tree" and not clue.numbers:
        return "tree"
    if clue.place in puzzle.domains and has_marks:
        return "corner"  # the middle is for the value
    if not clue.numbers and not clue.direction and clue.name in ("white", "black"):
        return "white disc" if clue.name == "white" else "black disc"
    if puzzle.values and clue.place not in puzzle.domains and has_marks:
        return "grey cell"
    if puzzle.lines == "centres" and s.Anchors(s.HasClue(clue.name), ("region",)) in puzzle.scopes:
        return "corner"
    return "plain"


def _path(name: str, puzzle: LogicPuzzle) -> PathLook:
    rules = (rule.sentence for rule in puzzle.rules if isinstance(rule.sentence, s.Each))
    measures = [rule.measure for rule in rules if s.Paths(name) in rule.scopes]
    are_pairs = all(map(is_domino, puzzle.paths[name]))
    if any(isinstance(measure, s.Order) for measure in measures):
        return "sign" if are_pairs and s.Order(strict=True) in measures else "thermometer"
    if any(isinstance(m, s.Arithmetic) and s.target_has(m.target, "first") for m in measures):
        return "arrow"
    if are_pairs and name in ("white", "black"):
        return "white dot" if name == "white" else "black dot"
    return "text" if are_pairs and len(name) <= 2 else "line"


def is_domino(path: tuple[tuple[int, int], ...]) -> bool:
    return len(path) == 2 and abs(complex(*path[0]) - complex(*path[1])) == 1


def _grid(puzzle: LogicPuzzle) -> GridLook:
    if puzzle.lines == "sides" and not puzzle.values:
        return "dots"
    return "dashed" if puzzle.parts or puzzle.lines == "sides" else "solid"
