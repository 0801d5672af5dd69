"""Estimates the size of a search without doing it."""

from collections.abc import Sequence

from puzzlec.compiler.model import Model
from puzzlec.compiler.passes.cubes import Cube


def rough_efforts(model: Model, cubes: Sequence[Cube]) -> list[float]:
    """With nothing better to go on, each forced option divides the work by its rivals."""
    rivals = model.supply[model.decisions][model.owners(model.decisions)]
    return [float(1 / rivals[list(cube.forced)].astype(float).prod()) for cube in cubes]
