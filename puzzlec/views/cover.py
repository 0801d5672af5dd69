"""Exact cover as Knuth's matrix: a row for each option, a column for each item."""

from collections.abc import Iterator, Sequence
from functools import partial

from puzzlec.compiler.kind import Data, Lowering
from puzzlec.compiler.kinds.cover import Cover
from puzzlec.drawing.colours import ACCENT, INK, PAPER, QUIET, SHADE, colours_of, ink_on, mixed
from puzzlec.drawing.painter import Address, Move, Painter
from puzzlec.drawing.scene import Area, Disc, Lines, Path, Picture, Point, Shape, Text, box
from puzzlec.teaching.words import Words
from puzzlec.views import View

_ROW, _LONGEST_NAME = 28, 200
_MOST_ROWS = 40  # with more options than this, a solution shows only its own
_CHOSEN = mixed(ACCENT, PAPER, 0.82)


class CoverPainter(Painter[Cover]):
    aim = "Choose rows that cover each column once, or as often as it says"

    def __init__(self, kind: Cover) -> None:
        super().__init__(kind)
        self.options = list(kind.options)
        self.columns = {name: n for n, name in enumerate([*kind.items, *kind.shared])}
        self.cells = len(self.options) * len(self.columns)
        uses = (use for option in kind.options.values() for use in option.shared.values())
        self.colours = colours_of(filter(None, uses))
        self.pitch = min(64, max(_ROW, _longest([*self.colours], 12) + 10))
        self.sideways = _longest([*self.columns], 14) > self.pitch - 4
        top = _longest([*self.columns], 14) + 12 if self.sideways else _ROW
        self.corner = complex(_longest(self.options, 14) + 18, top)
        self.width = self.corner.real + len(self.columns) * self.pitch

    @property
    def cell_width(self) -> float:
        return self.pitch

    def board(self) -> Picture:
        return self._matrix(self.options)

    def solution(self, data: Data) -> Picture:
        names = self.options if len(self.options) <= _MOST_ROWS else data
        rows = (self._row(name, names.index(name), chosen=True) for name in data)
        return self._matrix(names).plus(shape for row in rows for shape in row)

    def placement(self, lowering: Lowering, option: int) -> list[Shape]:
        return self._row(self.options[option], option, chosen=True)

    def places(self) -> dict[Address, Path]:
        size = complex(self.width, _ROW)
        return {
            (n,): box(1j * (self.corner.imag + n * _ROW), size) for n in range(len(self.options))
        }

    def moves(self, lowering: Lowering) -> Iterator[Move]:
        for row, name in enumerate(self.options):
            yield Move("cell", ((row,),), "chosen", row, partial(self._row, name, row, chosen=True))

    def rules(self) -> list[str]:
        shared = "Right of the line, a column takes at most one dot, or labels that agree"
        return [shared] if self.kind.shared else []

    def _matrix(self, names: Sequence[str]) -> Picture:
        bottom = self.corner.imag + len(names) * _ROW
        shapes: list[Shape] = []
        for item, number in self.columns.items():
            shapes.append(self._heading(item, self._centre(-1, number)))
            if (bounds := self.kind.items.get(item)) and bounds != (1, 1):
                text = Text(str(bounds), self._centre(len(names), number), 12, QUIET)
                shapes.append(text.within(self.pitch - 2))
        shapes += [s for row, name in enumerate(names) for s in self._row(name, row, chosen=False)]
        rules = [(1j * y + 2, 1j * y + self.width) for y in (self.corner.imag, bottom)]
        shapes += self._divider(4, self.corner.imag)
        footer = _ROW if any(bounds != (1, 1) for bounds in self.kind.items.values()) else 2
        return Picture([*shapes, Lines(rules, INK, 1.5)], complex(self.width + 2, bottom + footer))

    def _divider(self, top: float, bottom: float) -> list[Shape]:
        """The shared items stand to the right of it."""
        x = self.corner.real + len(self.kind.items) * self.pitch
        return [Lines([(x + 1j * top, x + 1j * bottom)], INK, 1.5)] if self.kind.shared else []

    def _heading(self, item: str, centre: Point) -> Text:
        if not self.sideways:
            return Text(item, centre, 14, face="bold")
        text = Text(item, centre + 8j, 14, face="bold", centred=False, angle=-90)
        return text.within(_LONGEST_NAME)

    def _centre(self, row: int, column: int) -> Point:
        return self.corner + complex((column + 0.5) * self.pitch, (row + 0.5) * _ROW)

    def _row(self, name: str, row: int, *, chosen: bool) -> list[Shape]:
        option, top = self.kind.options[name], 1j * (self.corner.imag + row * _ROW)
        label = Text(name, top + complex(8, _ROW / 2), 14, INK if chosen else QUIET, centred=False)
        band = box(top + 2 + 1.5j, complex(self.width - 2, _ROW - 3))
        shapes: list[Shape] = [Area([band], _CHOSEN if chosen else SHADE)]
        shapes += [label.within(_LONGEST_NAME), *self._divider(top.imag, top.imag + _ROW)]
        for item, colour in (dict.fromkeys(option.items) | option.shared).items():
            centre = self._centre(row, self.columns[item])
            if colour is None:
                shapes.append(Disc(centre, 7 if chosen else 5, ACCENT if chosen else QUIET))
            else:
                fill, reach = self.colours[colour], self.pitch / 2 - 13
                shapes.append(Lines([(centre - reach, centre + reach)], fill, 20))
                shapes.append(Text(colour, centre, 12, ink_on(fill)).within(self.pitch - 10))
        return shapes


def _longest(names: Sequence[str], size: float) -> float:
    lengths = (Text(name, 0, size, face="bold").length for name in names)
    return min(_LONGEST_NAME, max(lengths, default=0))


class CoverWords(Words[Cover]):
    def __init__(self, kind: Cover, lowering: Lowering) -> None:
        super().__init__(kind, lowering)
        self.names = list(kind.options)

    def tag(self, item: int, option: int) -> str:
        return self.names[option]


class CoverView(View):
    painter = CoverPainter
    words = CoverWords
