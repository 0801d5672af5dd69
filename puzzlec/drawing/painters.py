"""The painter for each kind. A kind from another package is drawn as its text."""

from importlib import import_module

from puzzlec.compiler.kind import Data, Lowering
from puzzlec.drawing.painter import Painter
from puzzlec.drawing.scene import Picture, Shape, Text, column, written
from puzzlec.puzzle import Puzzle

#: The most cells in one file or page.
MOST_CELLS = 50_000

#: The kind `Maze`, in `kinds.maze`, has the painter `MazePainter`, in `drawing.maze`.
_PAINTED = ("cover", "latin", "maze", "packing", "permutation", "queens", "tiles")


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
    """Only the one that is needed is imported, since `solve` waits for it at a terminal."""
    kind = type(puzzle._kind)  # exactly: a subclass may give its solutions another form
    name = kind.__module__.removeprefix("puzzlec.compiler.kinds.")
    if name == kind.__module__ or name not in _PAINTED:
        return TextPainter(puzzle)
    module = import_module(f"puzzlec.drawing.{name}")
    painter: Painter = getattr(module, f"{kind.__name__}Painter")(puzzle._kind)
    return painter
