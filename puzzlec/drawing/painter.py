"""What every painter provides, the parts that they share, and which one a puzzle gets."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, Literal, NamedTuple, TypeVar

import numpy as np

from puzzlec.compiler.geometry.board import WALL as WALL_MARK
from puzzlec.compiler.geometry.board import Board
from puzzlec.compiler.geometry.grids import SQUARE
from puzzlec.compiler.kind import Data, Kind, Lowering
from puzzlec.compiler.pieces import Bounds
from puzzlec.compiler.spec import Spec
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
from puzzlec.drawing.mesh import Mesh
from puzzlec.drawing.scene import (
    Area,
    Lines,
    Path,
    Picture,
    Point,
    Shape,
    Text,
    box,
    column,
    extent,
    outlined,
    written,
)

Address = tuple[int, ...]
K = TypeVar("K", bound=Kind[Any])
_MOST_COPIES = 32  # of one piece, drawn for cutting out


class Move(NamedTuple):
    """A value in a cell, a line, a border or its absence, or a piece laid in one way."""

    sort: Literal["cell", "line", "join", "piece"]
    #: The cell; a line's ends; two neighbours; or the cells of a piece, in its own order.
    at: tuple[Address, ...]
    #: The value; the line's width; 1 if the two are in one part; or the piece's name.
    value: str | int
    #: What it chooses in the lowering. None if it is only a note, or is never right.
    option: int | None
    shapes: Callable[[], Iterable[Shape]]
    #: It says that nothing is there, so a solution is complete without it.
    is_blank: bool = False
    #: Of the stroke that draws a line or a border.
    ends: Path = ()
    #: The side of a piece that is up, and the number of its turn.
    pose: tuple[int, int] = (0, 0)


class InHand(NamedTuple):
    copies: int  # the most that may be laid
    picture: Picture


class Highlight(NamedTuple):
    """A stretch of a solution's text, and the colour behind it in a terminal."""

    start: int
    end: int
    colour: Colour


class Painter(ABC, Generic[K]):
    """Draws one puzzle."""

    #: Of each label, piece or region.
    colours: Mapping[str, Colour] = {}
    #: The number of cells in a picture, a measure of its cost.
    cells = 1
    #: What a player is to do.
    aim = ""
    #: The kind's conventions that a player can do without, such as how solutions are counted.
    unsaid: tuple[str, ...] = ()

    def __init__(self, kind: K) -> None:
        self.kind = kind

    @property
    def cell_width(self) -> float | None:
        """The pixels across one cell, from left to right: what `draw --size` measures."""
        return None

    @abstractmethod
    def board(self) -> Picture:
        """The puzzle before anything is placed."""

    @abstractmethod
    def solution(self, data: Data) -> Picture:
        """A solution; or part of one, where its data can say where the parts lie."""

    def places(self) -> Mapping[Address, Path]:
        """The outline on `board()` of each cell, for a page to point at."""
        return {}

    def margins(self) -> Mapping[Address, Path]:
        """The same for the clues that stand outside the board."""
        return {}

    def placement(self, lowering: Lowering, option: int) -> list[Shape]:
        """One option, by its number in the lowering, to be laid over `board()`."""
        return []

    def shadow(self, lowering: Lowering, option: int) -> list[Shape]:
        """What an option rules out or reaches. A trace shows it faintly, under all placements."""
        return []

    def pieces(self) -> list[Picture]:
        """What is to be placed, at the scale of the board."""
        return []

    def legend(self) -> list[Picture]:
        """The signs on the board that the rules speak of, each with its name."""
        return []

    def rules(self) -> list[str]:
        """What a solver must know that neither the picture nor the conventions tell."""
        return []

    def instructions(self) -> list[str]:
        """The aim, the rules and the conventions that matter to a player, as sentences."""
        conventions = (one for one in self.kind.conventions() if one not in self.unsaid)
        rules = (re.sub(r'^The rule "(.*)" holds$', r"\1", capital(one)) for one in conventions)
        return [_sentence(rule) for rule in (self.aim, *self.rules(), *rules) if rule]

    def moves(self, lowering: Lowering) -> Iterable[Move]:
        """All that a player may do, right or wrong, where the givens leave a choice."""
        return ()

    def overlay(self) -> list[Shape]:
        """What of `board()` stays on top of all moves, such as a sign between two cells."""
        return []

    def hand(self) -> Mapping[str, InHand]:
        """The pieces that the moves lay, by name."""
        return {}

    def highlights(self, data: Data, text: str) -> Iterable[Highlight]:
        """The parts of a solution's text to colour, in order."""
        return words_in(text, self.colours)


def capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def _sentence(rule: str) -> str:
    return rule if rule.endswith((".", "!", "?")) else f"{rule}."


class BoardPainter(Painter[K]):
    unit: float = 48  # pixels across a cell

    def __init__(self, kind: K, board: Board) -> None:
        super().__init__(kind)
        self._board, self.cells = board, board.picture.size

    @cached_property
    def mesh(self) -> Mesh:
        board = self._board
        frame = board.picture.shape if board.grid is SQUARE else None
        return Mesh(board.grid, board.centres, self.unit, frame=frame)

    @property
    def cell_width(self) -> float:
        _, size = extent(self.mesh.polygon(0))
        return size.real

    def places(self) -> Mapping[Address, Path]:
        return {at: self.mesh.polygon(cell) for at, cell in self._board.numbered.items()}

    def cell_at(self, address: Sequence[int]) -> int:
        return self._board.numbered[tuple(address)]

    def floor(self, fills: Sequence[Colour], seams: Colour | None = RULE) -> list[Shape]:
        """The cells, each in its colour."""
        mesh, by_colour = self.mesh, dict[Colour, list[int]]()
        for cell, colour in enumerate(fills):
            by_colour.setdefault(colour, []).append(cell)
        shapes: list[Shape] = [Area(mesh.polygons(c), fill) for fill, c in by_colour.items()]
        return shapes + ([Lines(mesh.seams(mesh.cells), seams, 1)] if seams else [])

    def rim(self) -> Lines:
        """Dashed across a wrapped axis, since the board does not end there."""
        *_, rows_wrap, columns_wrap = self._board.wraps
        paths: list[Path] = []
        for a, b in self.mesh.outline(self.mesh.cells):
            is_upright = abs((b - a).imag) > abs((b - a).real)
            if columns_wrap if is_upright else rows_wrap:
                paths += [[a + t * (b - a) for t in dash] for dash in ((0.1, 0.4), (0.6, 0.9))]
            else:
                paths.append((a, b))
        return Lines(paths, INK, 2.5)

    def chequered(self) -> list[Colour]:
        return [(LIGHT_SQUARE, DARK_SQUARE)[sum(at) % 2] for at in self._board.numbered]

    def fences(self, regions: Iterable[Sequence[int]]) -> Lines:
        return Lines([side for cells in regions for side in self.mesh.outline(cells)], INK, 2.5)

    def region_names(self, regions: Mapping[str, Sequence[int]]) -> list[Shape]:
        """In the corner of a region's first cell; or of every cell, if it lies in several parts."""
        board, inset = self._board, self.unit * (0.44 + 0.36j)
        return [
            Text(name, self.mesh.centres[cell] - inset, 9, centred=False).within(0.8 * self.unit)
            for name, cells in regions.items()
            for cell in (cells[:1] if board.grid.is_connected(board.centres[[*cells]]) else cells)
        ]

    def labels(self) -> list[Shape]:
        """The names of cells. A hole keeps its own, so that a calendar shows its date."""
        board, room = self._board, 0.8 * self.unit
        shapes: list[Shape] = []
        for label, addresses in board.labels.items():
            for at in addresses:
                if at in board.numbered:
                    centre = self.mesh.centres[board.numbered[at]]
                    shapes.append(Text(label, centre, 15, QUIET).within(room))
                elif board.grid is SQUARE:
                    shapes += outlined([self._square(at)], PAPER, INK, 2.5)
                    shapes.append(Text(label, self._middle(at), 18, face="bold").within(room))
        return shapes

    def walls(self) -> Area:
        """A dark square wherever the board's rectangle has no cell."""
        addresses = np.argwhere(self._board.picture == WALL_MARK).tolist()
        return Area([*map(self._square, addresses)], WALL)

    def _middle(self, address: Sequence[int]) -> Point:
        return self.mesh.origin + self.unit * complex(address[1], address[0])

    def _square(self, address: Sequence[int]) -> Path:
        size = self.unit * (1 + 1j)
        return box(self._middle(address) - size / 2, size)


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
        for found in re.finditer(rf"(?<![^\s|:])(?:{words})(?![^\s|,])", text):
            yield Highlight(*found.span(), colours[found[0]])


def cells_in(text: str, fills: Iterable[Colour | None]) -> Iterator[Highlight]:
    """The words of a board's text that stand for cells, each with the blank after it."""
    words = re.finditer(r"[^\s#|+-]+ ?", text)
    for word, fill in zip(words, fills, strict=False):
        if fill:
            yield Highlight(*word.span(), fill)


#: The most cells in one file or page.
MOST_CELLS = 50_000


class TextPainter(Painter[Kind[Any]]):
    """The spec stands for the puzzle, and `Kind.show` for a solution."""

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec.kind)
        self.spec = spec

    def board(self) -> Picture:
        overrides = [f"--set {setting}" for setting in self.spec.settings]
        return _typed("\n".join([self.spec.source.text.rstrip(), *overrides]))

    def solution(self, data: Data) -> Picture:
        return _typed(self.kind.show(data))


def _typed(text: str) -> Picture:
    lines = text.expandtabs().split("\n")
    texts = [Text(line, 0, 16, face="mono", centred=False) for line in lines]
    return column([*map(written, texts)], 0, align=0).padded(4)


class _PlugIn(Painter[Kind[Any]]):
    """Another package's painter, of which only the documented members are asked for.

    So it may use any other name, such as `places` or `moves`, for its own ends.
    """

    def __init__(self, kind: Kind[Any], own: Painter[Any]) -> None:
        super().__init__(kind)
        self._own = own
        for name in ("cells", "colours", "highlights", "pieces", "placement", "rules", "shadow"):
            setattr(self, name, getattr(own, name))

    @property
    def cell_width(self) -> float | None:
        return self._own.cell_width

    def board(self) -> Picture:
        return self._own.board()

    def solution(self, data: Data) -> Picture:
        return self._own.solution(data)


def painter_of(spec: Spec) -> Painter[Any]:
    view = spec.kind.loaded_view()
    if view is None or view.painter is None:
        return TextPainter(spec)
    painter: Painter[Any] = view.painter(spec.kind)
    is_ours = view.painter.__module__.startswith("puzzlec.views.")
    return painter if is_ours else _PlugIn(spec.kind, painter)
