"""Chooses the order of a merged search. Its work grows exponentially with the frontier's width."""

from collections.abc import Iterator

import numpy as np

from puzzlec.compiler.model import Model, Sweep
from puzzlec.compiler.model.arrays import Ints
from puzzlec.compiler.model.graphs import floods
from puzzlec.compiler.passes.tighten import relaxed
from puzzlec.solvers.backend import Unfit
from puzzlec.solvers.backtrack import costs
from puzzlec.solvers.backtrack.layout.levels import narrowest_first
from puzzlec.solvers.backtrack.merge.frontier import Frontier
from puzzlec.solvers.run import Run

_ENTRIES_LAID_OUT, _MOST_ORDERS = 30_000, 8
_STATES_AN_ENTRY = 20  # so few cost no more than laying out another order
_LARGEST_SEARCHED = 100_000  # entries
_COMMON = 8  # times the median supply; such an item says nothing of what is near what


def narrowest(model: Model, run: Run) -> Frontier:
    """The frontier that could have the fewest states."""
    found: list[Frontier] = []
    refusals: list[Unfit] = []
    for sweep in _candidates(model, run):
        run.check()
        run.spend(costs.layout(model.size))
        try:
            found.append(Frontier(relaxed(model, sweep), sweep))
        except Unfit as reason:
            refusals.append(reason)
        if found and found[-1].most_states < _STATES_AN_ENTRY * model.size:
            break
    if not found:
        raise refusals[0]
    return min(found, key=lambda frontier: frontier.most_states)


def _candidates(model: Model, run: Run) -> Iterator[Sweep]:
    affordable = 2 + _ENTRIES_LAID_OUT // (1 + model.size)
    yield from narrowest_first(model, run)[: min(_MOST_ORDERS, affordable)]
    if len(model.sweeps) == 1 and model.size <= _LARGEST_SEARCHED:
        yield _breadth_first(model)


def _breadth_first(model: Model) -> Sweep:
    """Outwards from an item on the rim. On a board that gives diagonals, however it was listed."""
    colours = model.colours  # shared items follow the others
    uses = model.covers.plus(model.n_options, (colours.row, model.n_items + colours.column, 0))
    reached, users = (
        [[column for column, _ in row] for row in table.lists()]
        for table in (uses, uses.transposed(model.n_items + model.n_shared))
    )
    most = _COMMON * np.median([len(options) for options in users if len(options) > 1] or [1])
    users = [options if len(options) <= most else [] for options in users]

    def visited(starts: list[int]) -> list[int]:
        parts = floods(starts, lambda item: (x for option in users[item] for x in reached[option]))
        return [item for part in parts for item in part]

    decisions = model.decisions.tolist()
    place: Ints = np.zeros(len(users), np.int64)
    order = visited([item for item in visited(decisions)[::-1] if users[item]])  # from the rim
    place[order] = np.arange(len(order))
    return Sweep("breadth first", model.decisions[np.argsort(place[decisions], kind="stable")])
