"""Packing polyominoes, polycubes, polyhexes, polyiamonds and balls."""

from random import Random
from typing import Any, Literal

from puzzlec.compiler.errors import listed
from puzzlec.compiler.kind import Data, Grouping, Lowering
from puzzlec.compiler.kinds.packing import text
from puzzlec.compiler.kinds.packing.judge import judge
from puzzlec.compiler.kinds.packing.keys import PackingKeys
from puzzlec.compiler.kinds.packing.lowering import PackingLowerer, by_gaps
from puzzlec.compiler.kinds.packing.reading import OPTIONAL, PackingSetup, notes
from puzzlec.compiler.pieces import Likeness, by_pieces, goal_conventions, motion_conventions
from puzzlec.compiler.reading.boards import read_cell

__all__ = ["OPTIONAL", "Packing", "PackingKeys"]


class Packing(PackingSetup):
    Keys = PackingKeys
    view = "puzzlec.views.packing:PackingView"
    starter = """\
kind: packing
title: Four pieces in a box
# A size (4x5, or 3x3x3 for a solid) or a picture: . must be covered, ? may be, # is no cell.
board: 4x5
pieces:
  - {set: pentominoes, only: [L, P, Y]}
  - corner: |
      ###
      #..
      #..
# rotate: true     # pieces may be turned
# flip: true       # and turned over
# copies: 1        # or a range such as 0..2, or any
# gaps: false      # or true, a number of empty cells, or fewest
# grid: square     # or hex, triangle or spheres
"""

    def lower(self, *, merged: bool = False) -> Lowering:
        lowerer = PackingLowerer(self, self.likeness.merges(distinct=merged))
        return self.rules.on(lowerer.lowering(), lowerer.puts, symmetric=merged)

    def judge(self, solution: Data) -> str | None:
        held = ((cell, laid["piece"]) for laid in solution for cell in laid["covers"])
        return judge(self, solution) or self.rules.broken_by(held)

    show, printer, words = text.show, text.printer, staticmethod(text.words)

    def conventions(self) -> list[str]:
        flip = "be mirrored" if self.board.grid.dimensions == 3 else "flip"
        rules = motion_conventions(self.pieces, "piece", flip)
        if self.likeness is Likeness.ALWAYS:
            rules.append("look-alike pieces are interchangeable")
        if self.board.wrap:
            rules.append(f"the board is a {self.board.surface}")
        if self.shown and self.keys.colours is not None:
            pairs = [f"{over} may lie on {under}" for over, under in sorted(self.matches)]
            rules.append("colours must match" + (f" ({listed(pairs)})" if pairs else ""))
        if self.backs:
            rules.append("a flipped piece shows its back")
        if self.board.grid.dimensions == 3:
            rules.append("whether a packing can be taken apart is not checked")
        rules += self._gap_conventions() + goal_conventions(self.pieces, "piece")
        return rules + self.rules.conventions()

    def _gap_conventions(self) -> list[str]:
        if not self.counts_gaps:
            return ["cells may stay empty"] if self.gaps_anywhere else []
        where = "" if self.gaps_anywhere else f' among the cells marked "{OPTIONAL}"'
        return [(f"the {self.gap_goal} gaps" if self.gap_goal else self.gaps.of("gap")) + where]

    def distinct_conventions(self) -> list[str]:
        return [self.likeness.distinct_convention]

    def notes(self) -> list[str]:
        return list(notes(self))

    def grouping(self, lowering: Lowering, by: Literal["gaps", "pieces"]) -> Grouping:
        model = lowering.model
        return by_gaps(self, model) if by == "gaps" else by_pieces(model, "piece")

    def givens_in(self, solution: Data) -> list[Data]:
        """Each laid piece that is not given whole already."""
        given = {(name, *self.board.cells[cell].tolist()) for cell, name in self.givens}
        return [
            {"piece": laid["piece"], "covers": laid["covers"]}
            for laid in solution
            if not given.issuperset((laid["piece"], *place) for place in laid["covers"])
        ]

    def keys_giving(self, givens: list[Data]) -> dict[str, Any]:
        own = []
        for given in self.keys.given:
            cells = [read_cell(address, self.board) for address in given.covers]
            own.append({"piece": str(given.piece), "covers": self.board.cells[cells].tolist()})
        return {"given": own + givens}

    @classmethod
    def random_keys(cls, rng: Random) -> dict[str, Any]:
        from puzzlec.compiler.kinds.packing.random_specs import random_keys

        return random_keys(rng)
