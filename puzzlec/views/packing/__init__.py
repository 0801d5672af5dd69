"""The words for laying pieces, and why they cannot fill a board. The picture is in `painter`."""

from dataclasses import replace

import numpy as np

from puzzlec.compiler.errors import plural
from puzzlec.compiler.geometry.grids import SPHERES
from puzzlec.compiler.kinds.packing import Packing
from puzzlec.compiler.kinds.packing.lowering import GAPS
from puzzlec.compiler.model import Family
from puzzlec.solvers.backtrack.plain import State
from puzzlec.teaching.counting import Argument, by_area, by_colours
from puzzlec.teaching.words import Claim, Clash, Demands, LayingWords
from puzzlec.views.hosting import HostView
from puzzlec.views.packing.painter import PackingPainter


class PackingWords(LayingWords[Packing]):
    def choice(self, item: int, option: int) -> str:
        return self.option(option) if self.is_visible(option) else self.skipped

    def tag(self, item: int, option: int) -> str:
        return str(self.laid(option)["piece"]) if self.is_visible(option) else "gap"

    def reason(self, option: int, clash: Clash) -> str:
        if self.family(clash.over).name == "cell":
            other = clash.others[0]
            name = self.laid(other)["piece"] if self.is_visible(other) else "the gap"
            return f"overlaps {name} in {self.item(clash.over)}"
        if self.item(clash.over) == GAPS:
            return f"at most {plural(int(self.model.hi[clash.over]), 'cell')} may stay empty"
        return super().reason(option, clash)

    def dead_end(self, state: State, item: int) -> str:
        return "nothing fits, in shape and colour" if self.kind.shown else "nothing fits"

    def demand(self, item: int) -> str:
        if self.item(item) == GAPS:
            return plural(int(self.model.lo[item]), "gap")
        return super().demand(item)

    def duty(self, family: Family) -> str:
        if family.name == "cell" and self.kind.counts_gaps:
            return "must be covered or count as a gap"
        return super().duty(family)

    def is_visible(self, option: int) -> bool:
        return bool(self.decode([option]))

    def claim(self, option: int) -> Claim:
        name, cells = self.laid(option)["piece"], tuple(map(tuple, self.laid(option)["covers"]))
        return Claim(f"piece {name}", "lie on", self.option(option)[len(f"{name} on ") :], cells)

    def refutation(self) -> Argument | None:
        kind, board = self.kind, self.kind.board
        if kind.room.lo > kind.room.hi:
            can = plural(int(kind.optional.sum()), "cell")
            asked = f"The puzzle asks for {kind.gaps.of('gap')}, but only {can} may stay empty."
            return Argument("area", [asked])
        if argument := by_area(kind.room, kind.plain_pieces):
            return argument
        if argument := self._misfit():
            return argument
        # Three balls touch each other, and an odd ring has two like colours side by side.
        if board.grid is SPHERES or any(board.picture.shape[axis] % 2 for axis in board.wrapped):
            return self.weighing(board)
        return by_colours(board, kind.optional, kind.plain_pieces) or self.weighing(board)

    def _misfit(self) -> Argument | None:
        """A coloured piece that is needed, but has no place."""
        model = self.model
        stuck = {model.item_names[i] for i in self.pieces if model.lo[i] and not model.supply[i]}
        for piece in self.kind.pieces:
            if f"piece {piece.name}" in stuck and any(look.colours for look in piece.looks):
                line = f"Piece {piece.name} fits nowhere on the board, in shape and colour."
                return Argument("colours", [line])
        return None

    def demands(self) -> Demands:
        """A given makes an optional cell a required one. That must go when the given does."""
        lo = self.model.lo.copy()
        if not self.kind.counts_gaps:
            lo[np.array(self.model.family("cell"))[self.kind.spare]] = 0
        return self.demands_of(replace(self.model, lo=lo))


class PackingView(HostView):
    painter = PackingPainter
    words = PackingWords
