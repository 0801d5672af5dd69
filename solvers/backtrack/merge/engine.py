"""What merged states can answer: a count, the solutions themselves, draws, and an optimum."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from random import Random

import numpy as np

from puzzlec.compiler.model import UNBOUNDED, Extreme, Model
from puzzlec.compiler.model.arrays import totals
from puzzlec.compiler.model.batch import Batch, batch_of, renumbered, solutions_in
from puzzlec.compiler.passes.cubes import WHOLE, Cube, numbers_in, restrict
from puzzlec.solvers.backend import Advance, Unfit
from puzzlec.solvers.backtrack.engine import Engine
from puzzlec.solvers.backtrack.merge.diagram import Diagram
from puzzlec.solvers.backtrack.merge.frontier import Frontier
from puzzlec.solvers.backtrack.merge.layers import Layers, Scoring
from puzzlec.solvers.backtrack.merge.narrowing import narrowest
from puzzlec.solvers.backtrack.merge.tally import Tally
from puzzlec.solvers.run import Run


class Merging(Engine):
    """Work on the whole model is kept, so a search that was stopped goes on where it was.

    An extreme's item is not counted in the states, which would multiply them. Each state keeps
    only its best ways instead.
    """

    name = "merge"
    divisible = threaded = estimates = False  # it starts threads of its own

    def __init__(self, model: Model, megabytes: int, vectors: str, run: Run) -> None:
        super().__init__(model)
        if model.connections:
            raise Unfit("the puzzle has cells or lines that must be connected")
        self._megabytes, self._vectors = megabytes, vectors
        self._goal = model.extreme or model.settled
        self.frontier = narrowest(_loosened(model), run)
        self._scoring = self._goal and _scoring(self.frontier, model, self._goal)

    def __str__(self) -> str:
        return f"merge, by {self.frontier.sweep.name}"

    @cached_property
    def tally(self) -> Tally:
        return Tally(Layers(self.frontier, self._scoring, self._vectors), self._megabytes << 20)

    @cached_property
    def _diagram(self) -> Diagram:
        layers = Layers(self.frontier, self._scoring, self._vectors, linked=True)
        return Diagram(layers, self._megabytes << 20)

    def share_done(self) -> float | None:
        return self.tally.share_done

    def count(self, cube: Cube, run: Run) -> Iterator[int]:
        if cube != WHOLE:
            yield from self._of(restrict(self.model, cube), run).count(WHOLE, run)
            return
        for _ in self.tally.grow(run):
            yield 0
        if self._is_beaten(self.tally.score):
            yield from self._unscored(run).count(WHOLE, run)
        else:
            yield self.tally.total

    def batches(self, cube: Cube, run: Run) -> Iterator[Batch]:
        if cube != WHOLE:
            part = restrict(self.model, cube)
            for batch in self._of(part, run).batches(WHOLE, run):
                yield renumbered(batch, numbers_in(self.model, part))
            return
        if self.tally.is_finished and not self.tally.total:
            return
        for _ in self._diagram.grow(run):
            yield batch_of([])
        if self._is_beaten(self._diagram.score):
            yield from self._unscored(run).batches(WHOLE, run)
        else:
            yield from self._diagram.batches(run)

    def sample(self, random: Random, run: Run) -> Iterator[Sequence[int]] | None:
        try:
            for _ in self._diagram.grow(run):
                pass
        except Unfit as reason:
            run.stats.say(f"no draws by merge: {reason}")
            return None
        if self._is_beaten(self._diagram.score):
            return self._unscored(run).sample(random, run)
        return (row for batch in self._diagram.draws(random, run) for row in solutions_in(batch))

    def improve(self, run: Run) -> Iterator[Advance]:
        """An empty advance after each layer, and then a best solution, if there is any."""
        for _ in self._diagram.grow(run):
            yield Advance()
        if (best := next(self._diagram.batches(run), None)) is not None:
            assert self._goal is not None
            [solution] = solutions_in(best)
            yield Advance(solution, int(self.model.worths(self._goal.item)[solution].sum()))

    def _of(self, model: Model, run: Run) -> "Merging":
        return Merging(model, self._megabytes, self._vectors, run)

    def _is_beaten(self, score: int | None) -> bool:
        """Whether the settled value was a limit of the puzzle's own, which had to be kept."""
        return self._scoring is not None and score is not None and score > self._scoring.floors[-1]

    def _unscored(self, run: Run) -> "Merging":
        return self._of(replace(self.model, settled=None), run)


def _loosened(model: Model) -> Model:
    """Without the bounds that scores take the place of."""
    goal = model.extreme or model.settled
    if goal is None:
        return model
    lo, hi = int(model.lo[goal.item]), int(model.hi[goal.item])
    is_settled = model.extreme is None
    drops_lo, drops_hi = is_settled or goal.most, is_settled or not goal.most
    # A decision must stay an item that is covered at most once.
    return model.bounded(goal.item, 0 if drops_lo else lo, UNBOUNDED if drops_hi and hi > 1 else hi)


def _scoring(frontier: Frontier, model: Model, goal: Extreme) -> Scoring:
    """Scores are negated for `fewest`, so that more is always better."""
    sign, options = 1 if goal.most else -1, frontier.options
    worth = model.worths(goal.item)
    gains = sign * totals(options.row, len(options), worth[options.column])
    best = np.full(frontier.n_levels, gains.min(initial=0))
    np.maximum.at(best, frontier.level, gains)
    least = model.lo[goal.item] if goal.most else -model.hi[goal.item]
    return Scoring(gains, least - (best.sum() - np.cumsum(best)))
