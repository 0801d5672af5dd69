"""A look is one way that a piece can lie: its shape, and the colour that each cell shows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, cast

import numpy as np

from puzzlec.compiler.geometry.grids import Grid, Motion, Shape
from puzzlec.compiler.model.arrays import Ints
from puzzlec.compiler.pieces import Piece

NO_COLOUR = "."


class Look(NamedTuple):
    shape: Shape
    colours: tuple[str, ...] = ()  # in the order of `shape`; empty if no cell has one

    @classmethod
    def of(cls, grid: Grid, centres: Ints, colours: Sequence[str] = ()) -> "Look":
        """From cells in any order and at any place."""
        if set(colours) <= {NO_COLOUR}:
            return cls(grid.shape(centres))
        return cls(grid.shape(centres), tuple(colours[n] for n in np.lexsort(centres.T[::-1])))

    @property
    def shown(self) -> tuple[str, ...]:
        """A colour for every cell."""
        return self.colours or (NO_COLOUR,) * len(self.shape)

    def moved(self, grid: Grid, motion: Motion) -> "Look":
        return Look.of(grid, motion(np.array(self.shape)), self.colours)


@lru_cache(256)  # the puzzles of a series often have the same pieces
def looks_of(grid: Grid, front: Look, back: Look, *motions: Motion) -> tuple[Look, ...]:
    """Each once. A mirror turns a flat piece over, and so shows its back."""
    return tuple(dict.fromkeys((back if m.mirror else front).moved(grid, m) for m in motions))


def uncoloured(piece: Piece[Look]) -> Piece[Shape]:
    """For arguments that need only its shapes."""
    shapes = tuple(dict.fromkeys(look.shape for look in piece.looks))
    return replace(cast("Piece[Shape]", piece), looks=shapes)
