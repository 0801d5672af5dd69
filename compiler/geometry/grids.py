"""Grids and their motions.

A cell has an *address*, its row and column in a picture, and a *centre*, a point with whole
coordinates (down, right) on which every turn and mirror is a matrix. On the hex and triangle
grids one step right is sqrt(3) times shorter than one step down.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations, product

import numpy as np

from puzzlec.compiler.model.arrays import Bools, Ints
from puzzlec.compiler.model.graphs import floods

Point = tuple[int, ...]
Shape = tuple[Point, ...]  # centres in order, moved to a standard place


@dataclass(frozen=True, eq=False)
class Motion:
    name: str
    doubled: Ints  # twice the matrix, which keeps a sixth of a turn in whole numbers
    mirror: bool
    turned: bool  # it is neither the identity nor the plain left-right mirror

    def __call__(self, points: Ints) -> Ints:
        moved: Ints = points @ self.doubled.T // 2
        return moved


def motion_name(mirror: bool, turn: int) -> str:
    if not turn:
        return "mirror" if mirror else "identity"
    return f"mirror, turn {turn}" if mirror else f"turn {turn}"


def axes_name(axes: Iterable[int], signs: Iterable[int]) -> str:
    """A solid's axes in a new order, some reversed: "+z-x+y"."""
    return "".join("+-"[sign < 0] + "zyx"[axis] for axis, sign in zip(axes, signs, strict=True))


class Grid:
    """The square grid. The others override what differs."""

    name = "square"
    dimensions = 2
    steps: Ints = np.array([(-1, 0), (0, 1), (1, 0), (0, -1)])  # across each side, clockwise
    side_names: tuple[str, ...] = ("top", "right", "bottom", "left")
    _turn = np.array([(0, 2), (-2, 0)])

    @cached_property
    def motions(self) -> list[Motion]:
        """The turns clockwise from the identity; then the mirror, followed by each turn."""
        motions = []
        for mirror in (False, True):
            doubled = np.diag([2, -2 if mirror else 2])
            for turns in range(len(self.steps)):
                name = motion_name(mirror, 360 * turns // len(self.steps))
                motions.append(Motion(name, doubled, mirror, turns > 0))
                doubled = self._turn @ doubled // 2
        return motions

    def allowed(self, *, rotate: bool, flip: bool) -> list[Motion]:
        return [m for m in self.motions if (rotate or not m.turned) and (flip or not m.mirror)]

    def centres(self, addresses: Ints) -> Ints:
        return addresses

    def addresses(self, centres: Ints) -> Ints:
        """Where these centres are drawn. A point that is no centre gets a neighbour's address."""
        return centres

    def sides(self, centres: Ints) -> Bools:
        """For each cell, which of `steps` cross one of its sides."""
        return np.ones((len(centres), len(self.steps)), bool)

    def home(self, centre: Ints) -> Ints:
        """The standard cell that a shift of the grid can carry this one to."""
        return np.zeros_like(centre)

    def shape(self, centres: Ints) -> Shape:
        points = centres[np.lexsort(centres.T[::-1])]
        return tuple(map(tuple, (points - points[0] + self.home(points[0])).tolist()))

    def moved(self, motion: Motion, shape: Shape) -> Shape:
        return self.shape(motion(np.array(shape)))

    def orientations(self, shape: Shape, motions: Iterable[Motion]) -> tuple[Shape, ...]:
        return tuple(dict.fromkeys(self.moved(motion, shape) for motion in motions))

    def is_connected(self, centres: Ints) -> bool:
        cells = set(map(tuple, centres.tolist()))
        parts = floods(cells, lambda cell: cells & {*map(tuple, (self.steps + cell).tolist())})
        return len(next(parts)) == len(cells)

    @cached_property
    def side_images(self) -> dict[Motion, list[int]]:
        """For each motion, the side that each side is carried to."""
        steps = self.steps.tolist()
        return {m: [*map(steps.index, m(self.steps).tolist())] for m in self.motions}


class Hexagons(Grid):
    name = "hex"
    steps = np.array([(-1, 1), (0, 2), (1, 1), (1, -1), (0, -2), (-1, -1)])
    side_names = ("upper right", "right", "lower right", "lower left", "left", "upper left")
    _turn = np.array([(1, 1), (-3, 1)])


class Triangles(Grid):
    """A cell points up where row + column is even, and then has the even-numbered sides."""

    name = "triangle"
    steps = np.array([(-1, 3), (1, 3), (2, 0), (1, -3), (-1, -3), (-2, 0)])
    side_names = ("right", "right", "bottom", "left", "left", "top")
    _turn = np.array([(1, 1), (-3, 1)])

    def centres(self, addresses: Ints) -> Ints:
        centres = 3 * addresses
        centres[..., 0] += 2 - addresses.sum(axis=-1) % 2
        return centres

    def addresses(self, centres: Ints) -> Ints:
        return centres // 3

    def sides(self, centres: Ints) -> Bools:
        sides: Bools = (centres[:, :1] % 3 == 2) == (np.arange(6) % 2 == 0)
        return sides

    def home(self, centre: Ints) -> Ints:
        return np.array((2, 0) if centre[0] % 3 == 2 else (1, 3))


class Cubes(Grid):
    name = "cubic"
    dimensions = 3
    steps = np.concatenate([np.eye(3, dtype=np.int64), -np.eye(3, dtype=np.int64)])
    side_names = ("back", "bottom", "right", "front", "top", "left")

    @cached_property
    def motions(self) -> list[Motion]:
        motions = []
        for axes, signs in product(permutations(range(3)), product((1, -1), repeat=3)):
            matrix = np.eye(3, dtype=np.int64)[list(axes)] * np.array(signs)[:, None]
            name = axes_name(axes, signs)
            mirror = int(np.cross(matrix[0], matrix[1]) @ matrix[2]) < 0
            motions.append(Motion(name, 2 * matrix, mirror, name[:4] != "+z+y"))
        return motions


class Spheres(Grid):
    """Square layers of balls, each in the hollows of the one before: half a ball down and right.

    A centre is (layer, 2 * row + layer, 2 * column + layer). Seen along the diagonals of a layer,
    the balls are every second cell of the cubic grid, and so they have its motions.
    """

    name = "spheres"
    dimensions = 3
    steps = np.array(
        [(0, -2, 0), (0, 0, 2), (0, 2, 0), (0, 0, -2), *product((1, -1), repeat=3)], np.int64
    )
    side_names = ()

    @cached_property
    def motions(self) -> list[Motion]:
        from_cubes = np.array([(1, 0, 0), (0, 1, -1), (0, 1, 1)])
        to_cubes_doubled = np.array([(2, 0, 0), (0, 1, 1), (0, -1, 1)])
        motions = []
        for motion in CUBIC.motions:
            doubled = from_cubes @ motion.doubled @ to_cubes_doubled // 2
            turned = doubled[:2].tolist() != [[2, 0, 0], [0, 2, 0]]
            motions.append(Motion(motion.name, doubled, motion.mirror, turned))
        return motions

    def centres(self, addresses: Ints) -> Ints:
        centres: Ints = addresses * (1, 2, 2) + addresses[..., :1] * (0, 1, 1)
        return centres

    def addresses(self, centres: Ints) -> Ints:
        addresses = centres.copy()
        addresses[..., 1:] = (centres[..., 1:] - centres[..., :1]) // 2
        return addresses


SQUARE, HEX, TRIANGLE, CUBIC, SPHERES = Grid(), Hexagons(), Triangles(), Cubes(), Spheres()
GRIDS = {grid.name: grid for grid in (SQUARE, HEX, TRIANGLE)}
