"""A sudoku as newspapers print it: givens in bold, and the solver's digits in blue."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from puzzlec.compiler.kind import Data, Lowering
from puzzlec.compiler.kinds.latin import SYMBOLS, Latin
from puzzlec.compiler.model import Family
from puzzlec.compiler.model.names import address
from puzzlec.drawing.colours import ACCENT, INK, PAPER, QUIET, RULE, Colour, mixed
from puzzlec.drawing.painter import Highlight, Move, cells_in, region_colours
from puzzlec.drawing.scene import Picture, Shape, Text
from puzzlec.teaching.words import Claim, Clash, Demand, ScopedRule, Words
from puzzlec.views.hosting import HostPainter, HostView


def _symbol(kind: Latin, digit: int) -> str:
    return SYMBOLS[digit - 1] if kind.side <= len(SYMBOLS) else str(digit)


class LatinPainter(HostPainter[Latin]):
    unit = 44
    unsaid = ("swapped digits count separately",)

    def __init__(self, kind: Latin) -> None:
        super().__init__(kind, kind.board)
        self.givens = kind.givens.tolist()
        self.colours = region_colours(self._groups("region"))
        self.aim = f"Fill the cells with 1 to {_symbol(kind, kind.side)}"

    def _groups(self, sort: str) -> dict[str, list[int]]:
        return {name: cells.tolist() for name, cells in self.kind.groups.get(sort, {}).items()}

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
        shapes += self.region_names(self._groups("region")) + self.paths()
        shapes += [self._digit(cell, digit) for cell, digit in enumerate(self.givens) if digit]
        return Picture(shapes, self.mesh.size)

    def solution(self, data: Data) -> Picture:
        digits = enumerate(digit for row in data for digit in row)
        return self.board().plus(self._digit(c, digit) for c, digit in digits if not self.givens[c])

    def placement(self, lowering: Lowering, option: int) -> list[Shape]:
        cell, digit = divmod(option, self.kind.side)
        return [] if self.givens[cell] else [self._digit(cell, digit + 1)]

    def moves(self, lowering: Lowering) -> Iterator[Move]:
        for at, cell in self._board.numbered.items():
            for digit in range(0 if self.givens[cell] else self.kind.side):
                option = cell * self.kind.side + digit
                shapes = partial(self.placement, lowering, option)
                yield Move("cell", (at,), digit + 1, option, shapes)

    def _digit(self, cell: int, digit: int) -> Text:
        symbol, centre = _symbol(self.kind, digit), self.mesh.centres[cell]
        if self.givens[cell]:
            return Text(symbol, centre, 26, INK, "bold").within(0.8 * self.unit)
        blue = mixed(ACCENT, INK, 0.3 if self.colours else 0)
        return Text(symbol, centre, 26, blue).within(0.8 * self.unit)

    def highlights(self, data: Data, text: str) -> Iterable[Highlight]:
        if self.colours:
            return cells_in(text, self._fills)
        return cells_in(text, (RULE if given else None for given in self.givens))


class LatinWords(Words[Latin]):
    has_steps = True
    filler = "digit"

    def choice(self, item: int, option: int) -> str:
        return self.tag(item, option) if self.family(item).name == "cell" else self.option(option)

    def tag(self, item: int, option: int) -> str:
        return _symbol(self.kind, option % self.kind.side + 1)

    def reason(self, option: int, clash: Clash) -> str:
        other, group = clash.others[0], self._group(clash.over)
        digit, cell = self.tag(clash.over, other), self._cell(other)
        return f"{group} has its {digit} at {cell}" if group else f"{cell} holds {digit}"

    def pair(self, one: int, other: int, clash: Clash) -> str:
        cells = f"{self._cell(one)} and {self._cell(other)}"
        return f"the {self.tag(clash.over, one)}s at {cells} share a {self.family(clash.over).name}"

    def duty(self, family: Family) -> str:
        if family.name == "given":
            return super().duty(family)
        return "must be filled" if family.name == "cell" else "must be placed"

    def options_giving(self, given: Data) -> list[int]:
        row, column, digit = given
        return [self.kind.board.numbered[row, column] * self.kind.side + digit - 1]

    def scoped(self, demand: Demand) -> ScopedRule:
        return replace(super().scoped(demand), is_last_value=demand.family == "cell")

    def claim(self, option: int) -> Claim:
        cell = divmod(option // self.kind.side, self.kind.side)
        return Claim(address(cell), "be", self.tag(0, option), (cell,))

    def fact(self, option: int, is_chosen: bool) -> dict[str, Any]:
        [cell], digit = self.claim(option).cells, option % self.kind.side + 1
        return {"at": list(cell), "is" if is_chosen else "not": digit}

    def _group(self, item: int) -> str | None:
        """The row, box or other group that an item belongs to. Each has one item a digit."""
        family = self.family(item)
        if family.name not in self.kind.groups:
            return None
        names = list(self.kind.groups[family.name])
        return f"{family.name} {names[family.items.index(item) // self.kind.side]}"

    def _cell(self, option: int) -> str:
        return address(self.kind.board.cells[option // self.kind.side])


class LatinView(HostView):
    painter = LatinPainter
    words = LatinWords
