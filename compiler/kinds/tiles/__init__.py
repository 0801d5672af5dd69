"""Edge matching: cards, Wang tiles, MacMahon's squares, on any flat grid."""

from random import Random
from typing import Any, Literal

from puzzlec.compiler.kind import Data, Grouping, Lowering
from puzzlec.compiler.kinds.tiles import text
from puzzlec.compiler.kinds.tiles.judge import judge
from puzzlec.compiler.kinds.tiles.lowering import TilesLowerer
from puzzlec.compiler.kinds.tiles.reading import Given, TilesKeys, TilesSetup, notes
from puzzlec.compiler.pieces import (
    Likeness,
    by_pieces,
    goal_conventions,
    goal_of,
    motion_conventions,
)

__all__ = ["Given", "Tiles", "TilesKeys"]


class Tiles(TilesSetup):
    Keys = TilesKeys
    view = "puzzlec.views.tiles:TilesView"
    starter = """\
kind: tiles
title: Heads and tails
board: 2x2
# same, opposite (cat fits -cat), or a list of fitting pairs such as [[head, tail]]
match: opposite
tiles:                  # edges clockwise from the top
  1: cat owl -dog -cat
  2: dog cat -owl -owl
  3: dog -cat -owl cat
  4: owl dog -dog cat
# rotate: true          # tiles may be turned
# flip: false           # or turned over
# border: grey          # the label of every outward edge
# misfits: fewest       # seams that need not fit
# given: [{at: [0, 0], tile: 1, turn: a}]
"""

    def lower(self, *, merged: bool = False) -> Lowering:
        lowerer = TilesLowerer(self, self.likeness.merges(distinct=merged))
        return self.rules.on(lowerer.lowering(), lowerer.puts, symmetric=merged)

    def judge(self, solution: Data) -> str | None:
        held = ((laid["at"], laid["tile"]) for laid in solution)
        return judge(self, solution) or self.rules.broken_by(held)

    show = text.show

    def conventions(self) -> list[str]:
        rules = [*motion_conventions(self.tiles, "tile"), self.match.convention]
        if any(len(faces) > 1 for faces in self.faces.values()):
            rules.append("a tile with a back shows it when flipped")
        rules += self.border.conventions() + goal_conventions(self.tiles, "tile")
        if self.keys.loop is not None:
            rules.append(f"the lines of {self.keys.loop} are one loop")
        if goal_of(self.keys.misfits):
            rules.append("the fewest misfits")
        elif self.misfits.hi:
            rules.append(f"with {self.misfits.of('misfit')}")
        if self.likeness is Likeness.ALWAYS:
            rules.append("look-alike tiles are interchangeable")
        if self.board.wrap:
            rules.append(f"on a {self.board.surface}")
        return rules + self.rules.conventions()

    def distinct_conventions(self) -> list[str]:
        return [self.likeness.distinct_convention]

    def notes(self) -> list[str]:
        return list(notes(self))

    def grouping(self, lowering: Lowering, by: Literal["gaps", "pieces"]) -> Grouping | None:
        return by_pieces(lowering.model, "tile") if by == "pieces" else None

    def givens_in(self, solution: Data) -> list[Data]:
        settled = {given.cell for given in self.givens if given.look}
        return [
            {"at": laid["at"], "tile": laid["tile"], "turn": laid["turn"]}
            for laid in solution
            if self.board.numbered[tuple(laid["at"])] not in settled
        ]

    def keys_giving(self, givens: list[Data]) -> dict[str, Any]:
        own: list[Data] = []
        for cell, tile, look in self.givens:
            own.append({"at": self.board.cells[cell].tolist(), "tile": tile})
            if look:
                own[-1]["turn"] = self.turn_of(tile, look)
        return {"given": own + givens}

    @classmethod
    def random_keys(cls, rng: Random) -> dict[str, Any]:
        from puzzlec.compiler.kinds.tiles.random_specs import random_keys

        return random_keys(rng)
