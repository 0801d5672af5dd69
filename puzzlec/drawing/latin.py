"""A sudoku as newspapers print it: givens in bold, and the solver's digits in blue."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from puzzlec.compiler.kind import Data, Lowering
from puzzlec.compiler.kinds.latin import SYMBOLS, Latin
from puzzlec.drawing.colours import ACCENT, INK, PAPER, QUIET, RULE, Colour, mixed
from puzzlec.drawing.painter import BoardPainter, Highlight, cells_in, region_colours
from puzzlec.drawing.scene import Picture, Shape, Text


class LatinPainter(BoardPainter):
    unit = 44

    def __init__(self, puzzle: Latin) -> None:
        super().__init__(puzzle.board)
        self.puzzle, self.givens = puzzle, puzzle.givens.tolist()
        self.colours = region_colours(self._groups("region"))

    def _groups(self, sort: str) -> dict[str, list[int]]:
        return {name: cells.tolist() for name, cells in self.puzzle.groups.get(sort, {}).items()}

    @cached_property
    def _fills(self) -> list[Colour]:
        regions = self._groups("region").items()
        fill = {cell: self.colours[name] for name, cells in regions for cell in cells}
        for cell in {cell for cells in self._groups("diagonal").values() for cell in cells}:
            fill[cell] = mixed(fill.get(cell, PAPER), INK, 0.12)
        return [fill.get(cell, PAPER) for cell in range(self.cells)]

    def board(self) -> Picture:
        fenced = self._groups("box") or self._groups("region")
        shapes = [*self.floor(self._fills, QUIET), self.fences(fenced.values()), self.rim()]
        shapes += self.region_names(self._groups("region"))
        shapes += [self._digit(cell, digit) for cell, digit in enumerate(self.givens) if digit]
        return Picture(shapes, self.plan.size)

    def solution(self, data: Data) -> Picture:
        digits = enumerate(digit for row in data for digit in row)
        return self.board().plus(self._digit(c, digit) for c, digit in digits if not self.givens[c])

    def placement(self, lowering: Lowering, option: int) -> list[Shape]:
        cell, digit = divmod(option, self.puzzle.side)
        return [] if self.givens[cell] else [self._digit(cell, digit + 1)]

    def _digit(self, cell: int, digit: int) -> Text:
        symbol = SYMBOLS[digit - 1] if self.puzzle.side <= len(SYMBOLS) else str(digit)
        text = Text(symbol, self.plan.centres[cell], 26, INK, "bold")
        if not self.givens[cell]:
            text = replace(text, colour=mixed(ACCENT, INK, 0.3 * bool(self.colours)), face="plain")
        return text.within(0.8 * self.unit)

    def highlights(self, data: Data, text: str) -> Iterable[Highlight]:
        if self.colours:
            return cells_in(text, self._fills)
        return cells_in(text, (RULE if given else None for given in self.givens))
