"""Chess pieces on a board: n queens, fairy pieces, peaceable armies, domination, Star Battle."""

from random import Random
from typing import Any, Literal

import numpy as np
from msgspec.structs import replace

from puzzlec.compiler.errors import listed, plural
from puzzlec.compiler.geometry.board import FREE
from puzzlec.compiler.geometry.grids import HEX
from puzzlec.compiler.kind import Data, Grouping, Lowering
from puzzlec.compiler.kinds.common.stencils import BoardStencil
from puzzlec.compiler.kinds.queens.judge import judge
from puzzlec.compiler.kinds.queens.lowering import QueensLowerer
from puzzlec.compiler.kinds.queens.pieces import BLOCKED, Sort, WrittenMoves
from puzzlec.compiler.kinds.queens.reading import QueensKeys, QueensSetup, Quota
from puzzlec.compiler.model.arrays import Sparse
from puzzlec.compiler.model.batch import PAD, Batch
from puzzlec.compiler.model.decoding import Decoder, Printer
from puzzlec.compiler.model.names import address
from puzzlec.compiler.pieces import Bounds

__all__ = ["Queens", "QueensKeys", "Quota"]


class Queens(QueensSetup):
    Keys = QueensKeys
    view = "puzzlec.views.queens:QueensView"
    starter = """\
kind: queens
title: Six queens, one of them given
# A size (6, 6x8 or 4x4x4) or a picture: . is free, x takes no piece, # is a wall, Q is given.
board: |
  .Q....
  ......
  ......
  ......
  ......
  .....x
# queen, rook, bishop, knight, king or amazon, and how many: {queen: 2..3, knight: most};
# or your own: {nightrider: {rides: [[1, 2]], number: 4}}
pieces: {queen: 6}
# peaceful: true     # no piece attacks another
# armies: 2          # each has all the pieces, and only enemies must not attack
# dominate: false    # true: every cell is occupied or attacked; total: attacked
# per_row: 1         # a quota; also per_column, and per_region with a picture in regions
"""

    def lower(self, *, merged: bool = False) -> Lowering:
        lowerer = QueensLowerer(self)
        return self.rules.on(lowerer.lowering(), lowerer.puts, symmetric=merged)

    def judge(self, solution: Data) -> str | None:
        held = ((piece["at"], piece["piece"]) for piece in solution)
        return judge(self, solution) or self.rules.broken_by(held)

    def word_for(self, sort: Sort) -> str:
        """Two armies are Q and q. More are Q1, Q2, Q3."""
        if sort.mark and len(self.armies) <= 2:
            return sort.mark
        return f"{sort.man.mark.upper()}{sort.army}"

    def show(self, solution: Data) -> str:
        board = self.board
        words = np.where(board.marks == BLOCKED, BLOCKED, ".").tolist()
        for piece in solution:
            words[board.numbers[tuple(piece["at"])]] = self.word_for(self.sort_of(piece))
        return board.text(words)

    def printer(self, decoder: Decoder) -> Printer:
        board, marks = self.board, [self.word_for(sort) for sort in self.sorts]
        stencil = BoardStencil(
            board, [".", BLOCKED, *marks], np.where(board.marks == BLOCKED, 1, 0)
        )
        cell_of = decoder.lookup(lambda piece: board.numbers[tuple(piece["at"])], np.intp, PAD)
        word_of = decoder.lookup(lambda p: 2 + self.sorts.index(self.sort_of(p)), np.intp, PAD)

        def texts(entries: Batch) -> list[str]:
            is_piece = entries != PAD
            rows = np.repeat(np.arange(len(entries)), is_piece.sum(axis=1))
            pieces = entries[is_piece].astype(np.intp)
            return stencil.stamped(len(entries), rows, cell_of(pieces), word_of(pieces))

        return texts

    def conventions(self) -> list[str]:
        armies = self.keys.armies
        army = listed(
            f"the {man.goal} {man.plural}" if man.goal else man.counted(man.number)
            for man in self.men
        )
        if armies:
            army = f"{armies} armies, each of {army}" if armies > 1 else f"1 army of {army}"
        rules = [army, *(f"the {m.name} {_moving(m.own)}" for m in self.men if m.own)]
        if not self.keys.peaceful:
            rules.append("pieces may attack")
        else:
            rules.append("no piece attacks " + ("one of another army" if armies else "another"))
        if self.dominates:
            rules.append(f"every cell is {'' if self.totally else 'occupied or '}attacked")
        if self.board.wrap:
            rules.append(f"on a {self.board.surface}")
        return rules + self.rules.conventions()

    def distinct_conventions(self) -> list[str]:
        return ["armies keep their colours"] if len(self.armies) > 1 else []

    def notes(self) -> list[str]:
        total = Bounds.sum((man.number, len(self.armies)) for man in self.men)
        room = int((self.board.marks != BLOCKED).sum())
        notes = []
        if total.lo > room:
            notes.append(f"{plural(total.lo, 'piece')} cannot stand on {plural(room, 'cell')}")
        for quota in self.quotas:
            wanted = quota.total
            if total.hi < wanted.lo or (total.lo > wanted.hi and quota.groups.min() >= 0):
                notes.append(f"the {quota.noun}s take {wanted.of('piece')}, not {total}")
        return notes

    def grouping(self, lowering: Lowering, by: Literal["gaps", "pieces"]) -> Grouping | None:
        if by != "pieces":
            return None
        options = np.arange(int((self.board.marks != BLOCKED).sum()) * len(self.sorts))
        sorts, once = options % len(self.sorts), np.ones_like(options)
        uses = Sparse.of_sorted(lowering.model.n_options, options, sorts, once)
        return Grouping([sort.name for sort in self.sorts], uses)

    def givens_in(self, solution: Data) -> list[Data]:
        """Its pieces; and its empty cells, where the pieces alone might not single it out."""
        board = self.board
        if board.picture.shape[:-2] == (1,):  # the picture of one layer would be a flat board
            return []
        marks = {tuple(piece["at"]): self.sort_of(piece).mark for piece in solution}
        is_open = any(not man.goal and man.number.lo < man.number.hi for man in self.men)
        if is_open or None in marks.values():
            marks = dict.fromkeys(board.numbered, BLOCKED) | marks
        return [
            {"mark": mark, "at": list(at)}
            for at, mark in marks.items()
            if mark and board.picture[at] == FREE
        ]

    def keys_giving(self, givens: list[Data]) -> dict[str, Any]:
        board = self.board_of(replace(self.keys, holes=[]))  # the key "holes" stays in the spec
        picture = board.picture.copy()
        for given in givens:
            picture[tuple(given["at"])] = given["mark"]
        if board.grid is HEX and len(picture) > 1:
            picture[np.indices(picture.shape).sum(axis=0) % 2 != board.parity] = " "
        layers = picture.reshape(-1, *picture.shape[-2:]).tolist()
        drawn = ("".join("".join(row).rstrip() + "\n" for row in layer) for layer in layers)
        return {"board": "//\n".join(drawn)}

    @classmethod
    def random_keys(cls, rng: Random) -> dict[str, Any]:
        from puzzlec.compiler.kinds.queens.random_specs import random_keys

        return random_keys(rng)


def _moving(pace: WrittenMoves) -> str:
    ways = (("rides", pace.rides), ("leaps", pace.leaps))
    moves = [f"{verb} {listed(map(address, steps))}" for verb, steps in ways if steps]
    if not moves:
        return "attacks nothing"
    return " and ".join(moves) + (" in any direction" if pace.rotate else " only")
