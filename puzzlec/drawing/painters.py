"""The painter for each kind. A kind from another package is drawn as its text."""

from collections.abc import Callable
from typing import Any

from puzzlec.compiler.kind import Data, Lowering
from puzzlec.compiler.kinds.cover import Cover
from puzzlec.compiler.kinds.latin import Latin
from puzzlec.compiler.kinds.maze import Maze
from puzzlec.compiler.kinds.packing import Packing
from puzzlec.compiler.kinds.permutation import Permutation
from puzzlec.compiler.kinds.queens import Queens
from puzzlec.compiler.kinds.tiles import Tiles
from puzzlec.drawing.cover import CoverPainter
from puzzlec.drawing.latin import LatinPainter
from puzzlec.drawing.maze import MazePainter
from puzzlec.drawing.packing import PackingPainter
from puzzlec.drawing.painter import Painter
from puzzlec.drawing.permutation import PermutationPainter
from puzzlec.drawing.queens import QueensPainter
from puzzlec.drawing.scene import Picture, Shape, Text, column, written
from puzzlec.drawing.tiles import TilesPainter
from puzzlec.puzzle import Puzzle

#: The most cells in one file or page.
MOST_CELLS = 50_000

_PAINTERS: dict[type, Callable[[Any], Painter]] = {
    Cover: CoverPainter,
    Latin: LatinPainter,
    Maze: MazePainter,
    Packing: PackingPainter,
    Permutation: PermutationPainter,
    Queens: QueensPainter,
    Tiles: TilesPainter,
}


class TextPainter(Painter):
    """The spec stands for the puzzle, and `Kind.show` for a solution."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle, self.cells = puzzle, 1

    def board(self) -> Picture:
        overrides = [f"--set {setting}" for setting in self.puzzle._settings]
        return _typed("\n".join([self.puzzle._source.text.rstrip(), *overrides]))

    def solution(self, data: Data) -> Picture:
        return _typed(self.puzzle._kind.show(data))

    def placement(self, lowering: Lowering, option: int) -> list[Shape]:
        return []


def _typed(text: str) -> Picture:
    lines = text.expandtabs().split("\n")
    texts = [Text(line, 0, 16, face="mono", centred=False) for line in lines]
    return column([*map(written, texts)], 0, align=0).padded(4)


def painter_of(puzzle: Puzzle) -> Painter:
    # By exact type: a subclass may give its solutions another form.
    make = _PAINTERS.get(type(puzzle._kind))
    return make(puzzle._kind) if make else TextPainter(puzzle)
