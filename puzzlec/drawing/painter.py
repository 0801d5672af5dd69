"""What every painter provides, and the parts that those with a board share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from puzzlec.compiler.board import WALL as WALL_MARK
from puzzlec.compiler.board import Board
from puzzlec.compiler.grids import SQUARE
from puzzlec.compiler.kind import Data, Lowering
from puzzlec.compiler.pieces import Bounds
from puzzlec.drawing.colours import (
    DARK_SQUARE,
    INK,
    LIGHT_SQUARE,
    PAPER,
    QUIET,
    RULE,
    WALL,
    Colour,
    colours_of,
    mixed,
)
from puzzlec.drawing.plan import Plan
from puzzlec.drawing.scene import Area, Lines, Picture, Point, Shape, Text, box, column, written

_MOST_COPIES = 12  # of one piece, drawn for cutting out


class Highlight(NamedTuple):
    """A stretch of a solution's text, and the colour behind it in a terminal."""

    start: int
    end: int
    colour: Colour


class Painter(ABC):
    """Draws one puzzle."""

    #: Of each label, piece or region.
    colours: Mapping[str, Colour] = {}
    #: The number of cells in a picture, a measure of its cost.
    cells: int

    @abstractmethod
    def board(self) -> Picture:
        """The puzzle before anything is placed."""

    @abstractmethod
    def solution(self, data: Data) -> Picture:
        """A solution; or part of one, where its data can say where the parts lie."""

    @abstractmethod
    def placement(self, lowering: Lowering, option: int) -> list[Shape]:
        """One option, by its number in the lowering, to be laid over `board()`."""

    def pieces(self) -> list[Picture]:
        """What is to be placed, at the scale of the board."""
        return []

    def rules(self) -> list[str]:
        """What a solver must know that neither the picture nor the conventions tell."""
        return []

    def highlights(self, data: Data, text: str) -> Iterable[Highlight]:
        """The parts of a solution's text to colour, in order."""
        return words_in(text, self.colours)


class BoardPainter(Painter):
    unit: ClassVar[float] = 48

    def __init__(self, board: Board) -> None:
        self._board, self.cells = board, board.picture.size

    @cached_property
    def plan(self) -> Plan:
        board = self._board
        frame = board.picture.shape if board.grid is SQUARE else None
        return Plan(board.grid, board.centres, self.unit, frame=frame)

    def cell_at(self, address: Sequence[int]) -> int:
        return self._board.numbered[tuple(address)]

    def floor(self, fills: Sequence[Colour], seams: Colour | None = RULE) -> list[Shape]:
        """The cells, each in its colour."""
        plan, by_colour = self.plan, dict[Colour, list[int]]()
        for cell, colour in enumerate(fills):
            by_colour.setdefault(colour, []).append(cell)
        shapes: list[Shape] = [Area(plan.polygons(c), fill) for fill, c in by_colour.items()]
        return shapes + ([Lines(plan.seams(plan.cells), seams, 1)] if seams else [])

    def rim(self) -> Lines:
        return Lines(self.plan.outline(self.plan.cells), INK, 2.5)

    def chequered(self) -> list[Colour]:
        return [(LIGHT_SQUARE, DARK_SQUARE)[sum(at) % 2] for at in self._board.numbered]

    def fences(self, regions: Iterable[Sequence[int]]) -> Lines:
        return Lines([side for cells in regions for side in self.plan.outline(cells)], INK, 2.5)

    def labels(self) -> list[Shape]:
        """The names of cells. A hole keeps its own, so that a calendar shows its date."""
        board, plan = self._board, self.plan
        shapes: list[Shape] = []
        for label, addresses in board.labels.items():
            for address in addresses:
                text = None
                if address in board.numbered:
                    text = Text(label, plan.centres[board.numbered[address]], 15, QUIET)
                elif board.grid is SQUARE:
                    text = Text(label, self.square_at(address), 18, face="bold")
                shapes += [text.within(0.8 * plan.unit)] if text else []
        return shapes

    def square_at(self, address: Sequence[int]) -> Point:
        return self.plan.origin + self.unit * complex(address[1], address[0])

    def walls(self) -> Area:
        """A dark square wherever the board's rectangle has no cell."""
        square = self.unit * (1 + 1j)
        addresses = np.argwhere(self._board.picture == WALL_MARK).tolist()
        return Area([box(self.square_at(at) - square / 2, square) for at in addresses], WALL)


def region_colours(labels: Iterable[str]) -> dict[str, Colour]:
    """Pale, so that what stands on a region is easy to see."""
    return {label: mixed(colour, PAPER, 0.5) for label, colour in colours_of(labels).items()}


def captioned(picture: Picture, caption: str) -> Picture:
    return column([picture, written(Text(caption, 0, 13, QUIET))], 3)


def copies_of(piece: Picture, copies: Bounds) -> list[Picture]:
    """Each copy to cut out; or one, with their number."""
    if copies.lo == copies.hi <= _MOST_COPIES:
        return [piece] * copies.hi
    return [captioned(piece, f"copies: {copies}")]


def words_in(text: str, colours: Mapping[str, Colour]) -> Iterator[Highlight]:
    """Each of these words, wherever it stands alone."""
    if colours:
        words = "|".join(map(re.escape, sorted(colours, key=len, reverse=True)))
        for found in re.finditer(rf"(?<![^\s|])(?:{words})(?![^\s|,])", text):
            yield Highlight(*found.span(), colours[found[0]])


def cells_in(text: str, fills: Iterable[Colour | None]) -> Iterator[Highlight]:
    """The words of a board's text that stand for cells, each with the blank after it."""
    words = re.finditer(r"[^\s#|+-]+ ?", text)
    for word, fill in zip(words, fills, strict=False):
        if fill:
            yield Highlight(*word.span(), fill)
