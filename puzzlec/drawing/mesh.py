"""Where the cells of a grid lie on paper."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from math import pi, sqrt, tan

import numpy as np

from puzzlec.compiler.geometry.grids import HEX, SPHERES, SQUARE, TRIANGLE, Grid
from puzzlec.compiler.model.arrays import Ints
from puzzlec.drawing.colours import QUIET
from puzzlec.drawing.scene import Path, Point, Shape, Text, extent

MARGIN = 3  # room for half of an outline
#: The lengths of one step down and one step right, for cells that look about as large.
_STRIDES = {SQUARE: (1, 1), HEX: (0.55 * sqrt(3), 0.55), TRIANGLE: (sqrt(3) / 4, 1 / 4)}
_CAPTION = 22


class Mesh:
    """Cells as polygons, `unit` pixels across. A solid's layers lie side by side, front first.

    A `frame` is a number of rows and columns of squares to leave room for, cells or not.
    """

    def __init__(
        self,
        grid: Grid,
        centres: Ints,
        unit: float,
        *,
        frame: Sequence[int] | None = None,
        captioned: bool = True,
    ) -> None:
        self.unit = unit
        self._layers: list[Point] = []
        pitch = 2 if grid is SPHERES else 1  # a layer of balls is shifted by half of one
        if grid.dimensions == 3:
            grid, centres, corners = SQUARE, *_unstacked(centres, pitch)
            self._layers = [unit * corner / pitch for corner in corners if captioned]
        down, right = (unit * stride / pitch for stride in _STRIDES[grid])
        self._steps = [(pitch * d, pitch * r) for d, r in grid.steps.tolist()]
        self._keys = [(d, r) for d, r in centres.tolist()]
        self._sides = grid.sides(centres).tolist()
        half_side = 1j * tan(pi / sum(self._sides[0]))
        towards = [complex(r * right, d * down) / 2 for d, r in self._steps]
        self._ends = [(step * (1 - half_side), step * (1 + half_side)) for step in towards]
        self.centres = [complex(r * right, d * down) for d, r in self._keys]
        points = [corner for cell in self.cells for corner in self.polygon(cell)]
        if frame:
            points = [unit * (p - 0.5 - 0.5j) for p in (0, complex(frame[1], frame[0]))]
        corner, size = extent(points + [layer + 1j * _CAPTION for layer in self._layers])
        #: Where the grid's own origin lies.
        self.origin = complex(MARGIN, MARGIN) - corner
        self.size = size + complex(2 * MARGIN, 2 * MARGIN)
        self.centres = [centre + self.origin for centre in self.centres]

    @property
    def cells(self) -> range:
        return range(len(self._keys))

    def sides(self, cell: int) -> list[tuple[Point, Point]]:
        """The ends of each side, clockwise in the grid's order."""
        centre = self.centres[cell]
        return [(centre + a, centre + b) for a, b in compress(self._ends, self._sides[cell])]

    def polygon(self, cell: int) -> Path:
        return [start for start, _ in self.sides(cell)]

    def polygons(self, cells: Iterable[int]) -> list[Path]:
        return [self.polygon(cell) for cell in cells]

    def outline(self, cells: Sequence[int]) -> list[Path]:
        """The sides that part these cells from all else."""
        return [side for side, _, inner in self._borders(cells) if not inner]

    def seams(self, cells: Sequence[int]) -> list[Path]:
        """The sides between two of these cells."""
        return [side for side, step, inner in self._borders(cells) if inner and step > (0, 0)]

    def _borders(self, cells: Sequence[int]) -> Iterator[tuple[Path, tuple[int, int], bool]]:
        inside = {self._keys[cell] for cell in cells}
        for cell in cells:
            down, right = self._keys[cell]
            steps = compress(self._steps, self._sides[cell])
            for side, step in zip(self.sides(cell), steps, strict=True):
                yield side, step, (down + step[0], right + step[1]) in inside

    def space_for(self, length: float, cells: Sequence[int]) -> tuple[Point, float]:
        """The middle and the length of a place to write: a central cell, or a long run of them."""
        centres = [self.centres[cell] for cell in cells]
        mean = sum(centres) / len(cells)
        if length <= self.unit:
            return min(centres, key=lambda centre: round(abs(centre - mean), 3)), self.unit
        runs: list[list[Point]] = []
        for centre in (self.centres[cell] for cell in sorted(cells)):
            if not runs or abs(centre - runs[-1][-1] - self.unit) > 0.2 * self.unit:
                runs.append([])
            runs[-1].append(centre)
        run = max(runs, key=len)
        return (run[0] + run[-1]) / 2, len(run) * self.unit

    def captions(self) -> list[Shape]:
        return [
            Text(f"layer {number}", self.origin + below + 0.7j * _CAPTION, 13, QUIET)
            for number, below in enumerate(self._layers)
        ]


def _unstacked(centres: Ints, pitch: int) -> tuple[Ints, list[Point]]:
    """A solid's cells on one plane, and the middle of each layer's lower edge."""
    layer, *_ = (cells := centres - centres.min(axis=0)).T
    depth, height, width = (cells.max(axis=0) + np.array([1, pitch, pitch])).tolist()
    abreast = -(-depth // -(-depth // max(1, 24 * pitch // (width + pitch))))
    row, place = np.divmod(np.arange(depth), abreast)
    corners = np.stack([row * (height + pitch), place * (width + pitch)], axis=1)
    to_edge = complex((width - pitch) / 2, height - pitch / 2)
    below = [complex(left, top) + to_edge for top, left in corners.tolist()]
    return cells[:, 1:] + corners[layer], below
