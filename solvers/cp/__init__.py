"""The option `view` of the backends and exports that can take an integer model."""

from __future__ import annotations

from typing import TYPE_CHECKING

from puzzlec.compiler.model import Model
from puzzlec.solvers.backend import Setting
from puzzlec.solvers.run import Run

if TYPE_CHECKING:
    from puzzlec.compiler.integer.model import IntegerModel

VIEW = Setting(
    "options",
    "a yes or no for each placement, or whole numbers with all-different and the like",
    ("options", "boolean", "integer"),
)


def integer_model(
    model: Model, run: Run, *, connected: bool = False, boolean: bool = False
) -> IntegerModel:
    """The model lifted, and counted for `--stats`. The first cube with variables is counted.

    Connections become clauses, unless the caller takes the rule `Graphs`.
    """
    from puzzlec.compiler.integer.lifting import lifted, without_connected

    with run.stats.stage("encoding" if boolean else "lifting"):
        integer = lifted(model, run.check, boolean=boolean)
        if not connected:
            integer = without_connected(integer, run.check)
    if not boolean and integer.variables and "integer variables" not in run.stats.counters:
        for counter, amount in integer.census().items():
            run.stats.add(counter, amount)
    return integer
