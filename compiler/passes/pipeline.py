"""The passes that rewrite a model before it is searched, in their order.

tighten      drops dead options, and pins bounds
priced       where a total is all that can be, forbids every waste
interchange  for a count, makes the choices that are all alike, and multiplies
slack        fills the few cells that can stay empty with pieces of one cell
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Literal

import numpy as np

from puzzlec.compiler.errors import plural
from puzzlec.compiler.model import Model
from puzzlec.compiler.model.arrays import Ints
from puzzlec.compiler.model.batch import PAD, Batch, renumbered, trimmed
from puzzlec.compiler.passes.cubes import WHOLE, Cube, numbers_in, restrict
from puzzlec.compiler.passes.slack import filled, find_slack
from puzzlec.compiler.passes.tighten import tighten

#: An export keeps the solutions as they are. A trial, one of many like questions, is not priced.
Purpose = Literal["export", "trial", "list", "count"]


@dataclass(frozen=True)
class Reduction:
    """A smaller model, and the way back to the whole."""

    whole: Model
    model: Model
    #: The whole has `times` as many solutions as have these options, which the model forces.
    forced: tuple[int, ...] = ()
    times: int = 1
    remarks: tuple[str, ...] = ()  # for `--stats`

    @cached_property
    def numbers(self) -> Ints:
        """For each option, its number in the whole. A filler has PAD."""
        numbers = numbers_in(self.whole, self.model)
        return np.where(numbers < self.whole.n_options, numbers, PAD)

    def way_back(self) -> Callable[[Batch], Batch]:
        """From solutions of the model to those of the whole."""
        numbers = self.numbers
        if np.array_equal(numbers, np.arange(len(numbers))):
            return lambda batch: batch
        return lambda batch: trimmed(renumbered(batch, numbers))

    def inward(self, cube: Cube) -> Cube | None:
        """A cube of the whole as one of the model; None if it forces a dead option."""
        numbers = np.full(self.whole.n_options + 1, PAD)
        numbers[self.numbers] = np.arange(self.model.n_options)
        forced, banned = (numbers[list(options)].tolist() for options in cube[:2])
        live = tuple(option for option in banned if option != PAD)
        return None if PAD in forced else Cube(tuple(forced), live, cube.images)

    def outward(self, cube: Cube) -> list[Cube]:
        """The same solutions in cubes of the whole, which has no fillers.

        To force a cell's filler is to ban its other options. To ban it is to force one of them.
        """
        numbers = self.numbers

        def own(options: tuple[int, ...] | Ints) -> list[int]:
            return [number for number in numbers[list(options)].tolist() if number != PAD]

        def rivals(options: tuple[int, ...]) -> list[list[int]]:
            cells = (self.model.covers.columns(o)[0] for o in options if numbers[o] == PAD)
            return [own(self.model.coverers.columns(cell)) for cell in cells]

        banned = set(own(cube.banned)).union(*rivals(cube.forced))
        part = Cube(tuple(own(cube.forced)), tuple(sorted(banned)), cube.images)
        return [part.forcing(*covers) for covers in product(*rivals(cube.banned))]


def reduced(
    whole: Model,
    purpose: Purpose,
    check: Callable[[], None],
    alike: tuple[Cube, int] | None = None,
) -> Reduction:
    """`alike` is an interchange that was settled earlier: a cube of the whole, and its factor."""
    model, remarks = tighten(whole, check), []
    if purpose != "trial" and model.total is not None:
        from puzzlec.compiler.passes.prices import priced

        if (narrow := priced(model, model.total, check)) is not model:
            model = tighten(narrow, check)
            remarks.append("a linear programming bound rules out some placements")
    cube, times = WHOLE, 1
    if alike is not None:
        inner = Reduction(whole, model).inward(alike[0])
        model, cube, times = (model, inner, alike[1]) if inner else (model.contradicted(), cube, 1)
    elif purpose == "count":
        from puzzlec.compiler.passes.symmetry.interchange import interchange

        cube, times = interchange(model, check)
    forced = tuple(numbers_in(whole, model)[list(cube.forced)].tolist())
    if forced:
        model = tighten(restrict(model, cube), check)
        remarks.append(f"symmetry: one solution in {times:,} is counted; the rest are renamings")
    if purpose != "export" and (slack := find_slack(model)):
        with_fillers = filled(model, slack)
        if len(with_fillers.symmetries) == len(model.symmetries):  # a stored cube may name them
            model = with_fillers
            remarks.append(f"at most {plural(slack.most, 'cell')} can stay empty")
    return Reduction(whole, model, forced, times, tuple(remarks))
