"""A logic puzzle's pictures, one decision laid over them, and its colours in a terminal."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, partial

from puzzlec.compiler.errors import listed
from puzzlec.compiler.geometry.board import width
from puzzlec.compiler.kind import Data, Lowering
from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.kind import Logic
from puzzlec.compiler.kinds.logic.lowering import Decision, LogicLowering
from puzzlec.compiler.kinds.logic.sentences import Cell, Value
from puzzlec.drawing.colours import ACCENT, INK, PAPER, QUIET, RULE, WALL, WARM, Colour, mixed
from puzzlec.drawing.painter import Address, Highlight, Move, Painter, capital, region_colours
from puzzlec.drawing.scene import Area, Lines, Path, Picture, Shape, cross
from puzzlec.views.logic import clues
from puzzlec.views.logic.drawing import Drawing
from puzzlec.views.logic.frame import UNIT
from puzzlec.views.logic.marks import GLOW

_LIT = mixed(ACCENT, PAPER, 0.6)
_FIGURES = {
    **dict.fromkeys(("mercury", "mine"), WARM),
    **dict.fromkeys(("bulb", "star", "tent", "sun"), GLOW),
    **dict.fromkeys(("black disc", "ship"), INK),
}
_INSET = 1.5  # keeps a cell's colour off the borders


class LogicPainter(Painter[Logic]):
    def __init__(self, kind: Logic) -> None:
        super().__init__(kind)
        self.puzzle, self.drawing = kind.puzzle, Drawing(kind.puzzle, kind.look)
        self.cells, self.colours = self.puzzle.board.picture.size, self.drawing.colours
        self.unsaid = (
            "swapped values count separately",
            "lines have no direction",
            "parts have no names",
        )
        if self.puzzle.box:
            self.unsaid += ("a box is {}x{}".format(*self.puzzle.box),)
        self.aim = capital(listed(_tasks(self.drawing))) if self.puzzle.rules else ""

    def board(self) -> Picture:
        return self.drawing.picture()

    def solution(self, data: Data) -> Picture:
        return self.drawing.picture(data)

    def places(self) -> Mapping[Address, Path]:
        return {cell: self.drawing.frame.square(cell) for cell in self.puzzle.cells}

    def margins(self) -> Mapping[Address, Path]:
        drawing = self.drawing
        return {clue.place: clues.outline(clue, drawing.frame_of(clue)) for clue in drawing.outside}

    def placement(self, lowering: Lowering, option: int) -> list[Shape]:
        assert isinstance(lowering, LogicLowering)
        return list(_decided(self.drawing, lowering.decisions[option]))

    def moves(self, lowering: Lowering) -> Iterator[Move]:
        assert isinstance(lowering, LogicLowering)
        drawing = self.drawing
        for option, decision in enumerate(lowering.decisions):
            sort, at, value = decision
            assert isinstance(value, int | str)
            shapes = partial(_decided, drawing, decision)
            if sort == "line":
                yield Move(sort, at, value, option, shapes, not value, drawing.ends(*at))
            elif sort == "join":
                side = drawing.frame.side(at[0], (at[1][0] - at[0][0], at[1][1] - at[0][1]))
                yield Move(sort, at, int(value), option, shapes, bool(value), side)
            elif at[0] not in self.puzzle.givens:
                is_blank = drawing.look.values[str(value)] == "blank"
                yield Move(sort, at, value, option, shapes, is_blank)

    def overlay(self) -> list[Shape]:
        return list(self.drawing.between())

    @property
    def cell_width(self) -> float:
        return UNIT

    def rules(self) -> list[str]:
        said = [rule.say for rule in self.puzzle.rules if self._applies(rule)]
        shown, every = " ".join(said), " ".join(rule.say for rule in self.puzzle.rules)
        return said + [
            f"{name}: {number}"
            for name, number in self.kind.all_keys.numbers.items()
            if number != "any" and (name in shown or name not in every)
        ]

    def legend(self) -> list[Picture]:
        return self.drawing.legend()

    def _applies(self, rule: s.Rule) -> bool:
        """A plain sudoku's sheet need not speak of thermometers, nor any sheet of "any number"."""
        match rule.sentence:
            case s.Each(measure=s.Count(target="any" | s.Span(0, None))):
                return False
            case s.Each(scopes=scopes):
                return any(map(self._occurs, scopes))
        return True

    def _occurs(self, scope: s.Scope) -> bool:
        match scope:
            case s.Paths(name) | s.Steps(name):
                return bool(self.puzzle.paths[name])
            case s.Anchors(s.HasClue()):
                return bool(self.puzzle.clues_of(scope))
        return True

    def highlights(self, data: Data, text: str) -> Iterable[Highlight]:
        if self.puzzle.lines or self.puzzle.parts:
            strokes = re.finditer(r'(?P<shade>X)|[-+=|"~%]+', text)
            return (Highlight(*at.span(), WALL if at["shade"] else _LIT) for at in strokes)
        return self._cells_in(data, text)

    def _cells_in(self, data: Data, text: str) -> Iterator[Highlight]:
        """The text has a word of one width for each place, and a blank between any two."""
        start, columns = 0, self.puzzle.size[1]
        for row, line in enumerate(text.split("\n")):
            pitch, rest = divmod(len(line) + 1, columns)
            for column in range(0 if rest or width(line) != len(line) else columns):
                if (colour := self._colour((row, column), data["cells"][row][column])) != PAPER:
                    end = min((column + 1) * pitch, len(line))
                    yield Highlight(start + column * pitch, start + end, colour)
            start += len(line) + 1

    def _colour(self, cell: Cell, value: Value | None) -> Colour:
        if cell not in self.puzzle.board.numbered:
            return WALL
        drawn = "blank" if value is None else self.drawing.look.values[str(value)]
        if drawn in _FIGURES:
            return _FIGURES[drawn]
        if (fill := self.drawing.fill(cell, value)) != PAPER:
            return fill
        if cell in self.puzzle.givens:
            return RULE
        return self._regions.get(self.puzzle.region_of.get(cell, ""), PAPER)

    @cached_property
    def _regions(self) -> dict[str, Colour]:
        """Text has no borders."""
        return region_colours(self.puzzle.regions)


def _tasks(drawing: Drawing) -> Iterator[str]:
    """What the rules take for granted."""
    puzzle, looks = drawing.puzzle, drawing.look.values
    shown = [name for name, look in looks.items() if look != "blank"]
    if len(shown) == len(looks) > 2 and all(map(str.isdigit, shown)):
        yield (
            "put a number in each empty cell"
            if len(set(puzzle.domains.values())) > 1
            else f"fill the cells with {shown[0]} to {shown[-1]}"
        )
    elif len(shown) == len(looks) > 0:
        yield f"mark each cell as {listed((_symbol(name, looks[name]) for name in shown), 'or')}"
    elif len(shown) == 1 and looks[shown[0]] in ("shade", "grey"):
        yield f"shade the {shown[0]} cells"
    elif len(shown) == 1 and looks[shown[0]] in ("bulb", "mine", "ship", "star", "tent"):
        yield f"place {looks[shown[0]]}s"
    elif shown:
        yield f"mark the {listed(shown)} cells"
    if puzzle.lines:
        way = "from cell to cell" if puzzle.lines == "centres" else "along the sides of cells"
        yield f"draw lines {way}"
    if puzzle.parts:
        yield "divide the board into parts"


def _symbol(name: str, look: str) -> str:
    return f"a {look}" if look in ("white disc", "black disc", "sun", "moon") else name


def _decided(drawing: Drawing, decision: Decision) -> Iterator[Shape]:
    sort, at, value = decision
    assert isinstance(value, int | str)
    if sort == "cell":
        yield from _value(drawing, at[0], value)
    elif sort == "line":
        yield from _line(drawing, at[0], at[1], int(value))
    else:
        start, end = map(drawing.frame.centre, at)
        middle, half = (start + end) / 2, (end - start) / 2
        if value:
            yield Lines([[middle - 0.25 * half, middle + 0.25 * half]], ACCENT, 2)
        else:
            yield Lines([[middle - 1j * half, middle + 1j * half]], INK, 3)


def _value(drawing: Drawing, cell: Cell, value: Value) -> Iterator[Shape]:
    if cell in drawing.puzzle.givens:
        return
    if (fill := drawing.fill(cell, value)) != drawing.fill(cell, None):
        yield Area([drawing.frame.square(cell, _INSET)], fill)
        yield from drawing.pearls(cell)
        yield from drawing.clues(cell, fill)
    yield from drawing.mercury(cell, value)
    yield from drawing.value(cell, value)
    if drawing.look.values[str(value)] == "blank":
        yield drawing.tick(cell)
    elif drawing.look.values[str(value)] == "ship":  # a given part of one stays as it is
        yield from drawing.clues(cell, fill)


def _line(drawing: Drawing, one: Cell, other: Cell, width: int) -> Iterator[Shape]:
    if not width:
        yield cross(sum(drawing.ends(one, other)) / 2, 3, QUIET, 1.3)
        return
    yield drawing.line((one, other, width))
    for cell in (one, other) if drawing.puzzle.lines == "centres" else ():
        yield from drawing.clues(cell, drawing.fill(cell, None), is_crossed=True)
