"""Chooses the table engine's order, and the symmetry to break, by probing.

Both matter: on a 3x4x5 box the best and the worst are a thousand times apart. Probing costs time
too, so we try the most promising choices first and stop when we have spent a small share of the
time that the best one so far is expected to take.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from puzzlec.compiler.model import Model, Sweep
from puzzlec.compiler.passes.cubes import WHOLE, Cube
from puzzlec.compiler.passes.symmetry import fixed_items, mirrored, orbit_cubes
from puzzlec.solvers.backtrack.engine import Unfit
from puzzlec.solvers.backtrack.levels import frontier
from puzzlec.solvers.backtrack.table import Table
from puzzlec.solvers.run import Run

_SHARE, _MOST_SECONDS = 0.1, 3.0
_MOST_CUBES, _MOST_ITEMS = 200, 5

#: An item that breaks the symmetry, and the cubes that it gives.
Break = tuple[int | None, list[Cube]]


class Choice(NamedTuple):
    seconds: float
    engine: Table
    cubes: list[Cube]
    item: int | None  # the one that breaks the symmetry


def narrowest_first(model: Model) -> list[Sweep]:
    """The orders, less those that a symmetry turns into an earlier one."""
    seen, sweeps = set[bytes](), []
    for sweep in model.sweeps:
        level = model.owners(sweep.items)
        if level.tobytes() not in seen:
            sweeps.append(sweep)
        seen.update(level[symmetry.image].tobytes() for symmetry in model.symmetries)
    return sorted(sweeps, key=lambda sweep: frontier(model, sweep))


class Chooser:
    """Time is reckoned from the work done, not read from a clock, so a seed gives one plan."""

    def __init__(self, model: Model, run: Run, vectors: str) -> None:
        self.model, self.run, self.vectors = model, run, vectors
        self.spent, self.probes = 0.0, 0
        self.best = float("inf")
        self.sweeps = narrowest_first(model)
        self._engines: dict[str, Table | Unfit] = {}

    @property
    def budget(self) -> float:
        return min(_MOST_SECONDS, _SHARE * self.best)

    def first_guess(self) -> float:
        """The seconds that the narrowest order would take, before any time goes into choosing."""
        engine = self._engine(self.sweeps[0])
        if isinstance(engine, Unfit):
            return float("inf")
        return self._cost(engine, [WHOLE], 1) / max(1, len(self.model.symmetries))

    def choose(self) -> Choice:
        choices = []
        for sweep, (item, cubes) in self._candidates():
            if self.spent > self.budget:
                break
            if isinstance(engine := self._engine(sweep), Table):
                choices.append(self._tried(engine, item, cubes))
                self.best = min(self.best, choices[-1].seconds)
        for choice in sorted(choices, key=lambda choice: choice.seconds):
            try:
                choice.engine.prepare()
            except Unfit as reason:
                self._engines[choice.engine.sweep.name] = reason
            else:
                return self._turned(choice)
        raise next(reason for reason in self._engines.values() if isinstance(reason, Unfit))

    def _candidates(self) -> list[tuple[Sweep, Break]]:
        """Both lists start with their best, and the order counts for more than the break."""
        breaks = self._breaks()
        pairs = product(range(len(self.sweeps)), range(len(breaks)))
        ranked = sorted(pairs, key=lambda pair: (max(pair[0], pair[1] // 2), pair))
        return [(self.sweeps[sweep], breaks[broken]) for sweep, broken in ranked]

    def _tried(self, engine: Table, item: int | None, cubes: list[Cube]) -> Choice:
        if len(cubes) <= _MOST_CUBES:
            cubes = [self._images(engine, cube)[0] for cube in cubes]
        seconds = self._cost(engine, cubes, 1)
        if seconds < self.best and self.spent < _SHARE * seconds:  # it may be luck: look again
            seconds = (seconds + 2 * self._cost(engine, cubes, 2)) / 3
        return Choice(seconds, engine, cubes, item)

    def _breaks(self) -> list[Break]:
        """Items that could break the symmetry, and their cubes."""
        model, found = self.model, list[Break]()
        if len(model.symmetries) > 1:
            first = [item for item in model.decisions[:1].tolist() if model.lo[item] == 1]
            for item in fixed_items(model)[:_MOST_ITEMS] or first:
                cubes = orbit_cubes(model, item, 50 * _MOST_CUBES * len(model.symmetries))
                if cubes is not None and len(cubes) <= (_MOST_CUBES if found else 50 * _MOST_CUBES):
                    found.append((item, cubes))
        return found if found and len(found[0][1]) <= 8 else [*found, (None, [WHOLE])]

    def _engine(self, sweep: Sweep) -> Table | Unfit:
        if sweep.name not in self._engines:
            self.spent += 2e-3 + 2e-7 * self.model.size
            try:
                self._engines[sweep.name] = Table(self.model, sweep, self.vectors)
            except Unfit as reason:
                self._engines[sweep.name] = reason
        return self._engines[sweep.name]

    def _images(self, engine: Table, cube: Cube) -> list[Cube]:
        """The cube as each symmetry turns it. Those that the order meets soonest come first."""
        level = engine.layout.owner
        return sorted(
            mirrored(self.model, cube), key=lambda c: sorted(level[list(c.forced)].tolist())
        )

    def _cost(self, engine: Table, cubes: list[Cube], care: int) -> float:
        self.run.check()
        self.probes += 1
        width = care * (200 if self.best < 30 else 400)
        self.spent += len(engine.layout) * (5e-5 + 2e-7 * width) + 1e-4 * len(cubes)
        setting_up = len(cubes) * (3e-4 if engine.layout.jump else 2e-2)
        return setting_up + engine.estimate_all(cubes, width, self.run.seed + self.probes).seconds

    def _turned(self, choice: Choice) -> Choice:
        """In a long search it pays to ask, for each cube, which of its images is the easiest."""
        each = len(choice.engine.layout) * 1.2e-4 * len(self.model.symmetries)
        if not choice.engine.layout.jump or each * len(choice.cubes) > self.budget:
            return choice
        costs = []
        for cube in choice.cubes:
            images = self._images(choice.engine, cube)
            seconds = [self._cost(choice.engine, [image], 4) for image in images]
            costs.append((min(seconds), images[int(np.argmin(seconds))]))
        return choice._replace(seconds=sum(s for s, _ in costs), cubes=[cube for _, cube in costs])
