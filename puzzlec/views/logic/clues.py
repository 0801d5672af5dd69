"""Clues as they are printed: in a cell, in its corner, on a diagonal, or outside the board."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import copysign

from puzzlec.compiler.kinds.logic.keys import ClueLook, PathLook
from puzzlec.compiler.kinds.logic.puzzle import ARROWS, Clue
from puzzlec.compiler.kinds.logic.sentences import Cell
from puzzlec.drawing.colours import INK, PAPER, RULE, WALL, Colour, ink_on
from puzzlec.drawing.scene import Area, Disc, Lines, Path, Point, Shape, Text, box, closed
from puzzlec.views.logic.frame import UNIT, Frame, towards
from puzzlec.views.logic.marks import arrowhead, figure, hull, ring

FILLS: dict[str, Colour] = {"grey cell": RULE, "black cell": WALL, "diagonal": WALL}
DISCS = ("white disc", "black disc")
SIZE = 22
_OPERATORS = str.maketrans({"x": "×", "*": "×", "/": "÷", "-": "\N{MINUS SIGN}"})


def label(clue: Clue) -> str:
    """Without its direction, which is drawn; and `12x` as 12×."""
    text = clue.text
    if clue.direction:
        arrow = next(arrow for arrow, step in ARROWS.items() if step == clue.direction)
        text = "".join(text.rsplit(arrow, 1))
    return text.translate(_OPERATORS) if re.fullmatch(r"[\d?]+[-x*/]", text) else text


def disc(look: ClueLook, centre: Point) -> list[Shape]:
    return ring(centre, 0.35 * UNIT, PAPER if look == "white disc" else INK)


def inside(look: ClueLook, clues: Sequence[Clue], centre: Point, fill: Colour) -> Iterator[Shape]:
    """The clues of one cell that have one look, on a cell of this colour."""
    if look == "corner":
        yield from _in_corner(", ".join(clue_text(clue) for clue in clues), centre, fill)
    elif look == "diagonal":
        yield from _on_diagonal(clues, centre)
    elif look in DISCS:
        numbered = [clue for clue in clues if clue.numbers or clue.direction]
        yield from _in_middle(numbered, centre, 0.7, PAPER if look == "black disc" else INK)
    elif look in ("tree", "wave"):
        yield from figure(look, centre, INK)
    elif look in ("ship end", "ship middle", "submarine"):
        yield from hull(centre, _joins(look, clues[0]), INK)
    elif look == "circle":
        yield from ring(centre, 0.44 * UNIT)
        known = (clue for clue in clues if clue.numbers != (None,))
        yield from _in_middle(_bare(known), centre, 0.9, INK)
    elif look == "white cell":
        yield Lines([closed(box(centre - UNIT * (0.46 + 0.46j), UNIT * (0.92 + 0.92j)))], INK, 2.2)
        yield from _in_middle(_bare(clues), centre, 1, ink_on(fill))
    elif look in FILLS:
        yield from _in_middle(_bare(clues), centre, 1, ink_on(fill))
    else:
        yield from _in_middle(clues, centre, 1, ink_on(fill))


def _bare(clues: Iterable[Clue]) -> list[Clue]:
    """Without their letters, where the look says as much."""
    shown = (clue for clue in clues if clue.numbers or clue.direction)
    return [replace(clue, text=re.sub(r"(?!v)[^\W\d]", "", clue.text)) for clue in shown]


def at_point(look: ClueLook, clues: Sequence[Clue], centre: Point) -> Iterator[Shape]:
    """On a side or a corner, where there is room for a small disc."""
    fill = INK if look == "black disc" else PAPER
    words = [*map(label, _bare(clues) if look in DISCS else clues)]
    yield from ring(centre, (0.27 if words else 0.2) * UNIT, fill)
    if words:
        yield Text(",".join(words), centre, 14, ink_on(fill), "bold").within(0.42 * UNIT)


def on_path(look: PathLook, words: str, path: Sequence[Cell], frame: Frame) -> Iterator[Shape]:
    """The number that a path carries."""
    points = [*map(frame.centre, path)]
    if look == "circle":
        middle = sum(points) / len(points)
        yield from ring(middle, 0.3 * UNIT)
        yield Text("".join(words.split()), middle, 12, INK, "bold").within(0.5 * UNIT)
    elif look == "pointer":
        inwards = frame.centre((0, 0)) - points[0]  # a path of one cell lies in a corner
        diagonal = UNIT * complex(copysign(1, inwards.real), copysign(1, inwards.imag))
        stride = points[1] - points[0] if path[1:] else diagonal
        heading, tip = stride / abs(stride), points[0] - 0.54 * stride
        yield Lines([[tip - 9 * heading, tip], arrowhead(tip, heading, 4)], INK, 1.4)
        yield Text(words, tip - 19 * heading, 14, INK, "bold").within(0.5 * UNIT)
    elif words:
        yield from _in_corner(words, frame.centre(min(path)), PAPER)


def _joins(look: ClueLook, clue: Clue) -> list[Point]:
    """A ship's end is round on the side that its arrow points to."""
    if look == "ship middle":
        return [1, -1]
    return [-towards(clue.direction or (0, -1))] if look == "ship end" else []


def backing(centre: Point, fill: Colour) -> Disc:
    """Keeps a line off a number."""
    return Disc(centre, 0.3 * UNIT, fill)


def clue_text(clue: Clue) -> str:
    return clue.text if clue.direction else label(clue)


def _in_corner(words: str, centre: Point, fill: Colour) -> Iterator[Shape]:
    start = centre - UNIT * (0.43 + 0.31j)
    text = Text(words, start, 11.5, ink_on(fill), "bold", centred=False).within(0.85 * UNIT)
    yield Area([box(start - 0.8 - 5j, text.length + 0.8 + 10j)], fill)  # a gap in the cage
    yield text


def _on_diagonal(clues: Sequence[Clue], centre: Point) -> Iterator[Shape]:
    """Sums that run right stand above the diagonal, and those that run down below it."""
    half = UNIT * (0.5 + 0.5j)
    yield Lines([[centre - half, centre + half]], RULE, 1)
    for way, steps in ((1, ((0, 1), (-1, 0), None)), (-1, ((1, 0), (0, -1)))):
        ours = [clue for clue in clues if clue.direction in steps]
        words = ",".join(label(c) if c.direction == steps[0] else clue_text(c) for c in ours)
        if words:
            at = centre + way * UNIT * (0.2 - 0.22j)
            yield Text(words, at, 14, PAPER, "bold").within(0.48 * UNIT)


def _in_middle(clues: Sequence[Clue], centre: Point, scale: float, ink: Colour) -> Iterator[Shape]:
    """Several share the cell, two to a row."""
    clues = [replace(clue, text=text) for clue in clues for text in clue.text.split(",")]
    if len(clues) > 1:
        scale /= max(1.6, (len(clues) + 1) // 2 * 0.8)
    rows = [clues[start : start + 2] for start in range(0, len(clues), 2)]
    for down, row in enumerate(rows):
        for right, clue in enumerate(row):
            offset = complex(right - (len(row) - 1) / 2, down - (len(rows) - 1) / 2)
            yield from _one(clue, centre + 0.7 * scale * UNIT * offset, scale, ink)


def _one(clue: Clue, centre: Point, scale: float, ink: Colour) -> Iterator[Shape]:
    words, unit = label(clue), scale * UNIT
    if clue.direction is None:
        yield Text(words, centre, SIZE * scale, ink, "bold").within(0.8 * unit)
        return
    heading = towards(clue.direction)
    aside = (1 if heading.imag else -1j) * unit if words else 0  # to the right, or above
    middle, reach = centre + 0.27 * aside, 0.28 * unit * heading
    head = arrowhead(middle + reach, heading, 0.13 * unit)
    yield Lines([[middle - reach, middle + reach], head], ink, 1.6)
    if words:
        text = Text(words, centre - 0.11 * aside, 0.9 * SIZE * scale, ink, "bold")
        yield text.within(0.56 * unit)


def outside(clue: Clue, frame: Frame, colours: Mapping[str, Colour]) -> Iterator[Shape]:
    """The number that its ray meets first stands farthest out, so they read as the line does."""
    assert clue.direction is not None
    inwards, stride = towards(clue.direction), _stride(clue)
    edge = frame.centre(clue.place) + inwards * (UNIT / 2 - 3)
    texts = ["?" if number is None else str(number) for number in clue.numbers]
    for place, words in enumerate(reversed([clue.text] if clue.sort or not texts else texts)):
        at, fill = edge - inwards * stride * (place + 0.5), PAPER
        if texts and clue.values:
            fill = colours.get(str(clue.values[-1 - place]), WALL)
            yield Area([box(at - 11 - 11j, 22 + 22j)], fill)
        room = 0.9 * UNIT if inwards.imag else stride - 3
        yield Text(words, at, 19, ink_on(fill), "bold").within(room)


def outline(clue: Clue, frame: Frame) -> Path:
    """Of all the numbers of a clue outside."""
    assert clue.direction is not None
    near = frame.side(clue.place, clue.direction)
    return [*near, *(end - depth(clue) * towards(clue.direction) for end in reversed(near))]


def depth(clue: Clue) -> float:
    """The room that a clue needs outside the board."""
    return _stride(clue) * max(1, len(clue.numbers)) + 3


def _stride(clue: Clue) -> float:
    return 24 if clue.direction in ((1, 0), (-1, 0)) else 28
