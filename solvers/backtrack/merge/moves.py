"""The levels of a merged search, and their moves. Each level makes exactly one of its moves.

States hardly merge until some item has ended, so a few small decisions that lead up to that are
taken as one. A maze asks of each cell whether to go right, whether to go down, and whether to
leave it out. That is one level here, with five moves: right, down, both, neither, and leaving out.
"""

import numpy as np

from puzzlec.compiler.builder import Entries
from puzzlec.compiler.model import Model, Sweep
from puzzlec.compiler.model.arrays import Bools, Ints, Sparse, marked, ranges, totals
from puzzlec.solvers.backend import Unfit
from puzzlec.solvers.backtrack.layout.levels import SKIP, Levels, spans

_MOST_COMBINATIONS = 32
_HEAVIEST = 2**31 - 1  # a move; an entry of a table has 32 bits


class Moves:
    """Its tables are the model's, with a row for each move, less what one level can settle."""

    def __init__(self, model: Model, sweep: Sweep) -> None:
        self.model, self.sweep = model, sweep
        #: For each move, its level and its options.
        self.level, self.options = _combinations(Levels(model, sweep, may_jump=False))
        self.n_levels = int(self.level[-1]) + 1
        size = len(self.level)
        covers = self._rows(model.covers)
        if totals(covers.row, size, covers.value).max() > _HEAVIEST:
            raise Unfit("its forced options weigh too much together")
        self.covers = Entries.of(covers).summed(size)
        self.colours, torn = Entries.of(self._rows(model.colours)).agreed(size)
        self.edges = None if model.edges is None else self._rows(model.edges)
        #: For each item, the first and the last level that could cover it; -1 if none could.
        self.first, self.last = spans(self.covers.transposed(model.n_items), self.level)
        self._keep(self._fit_their_level() & ~marked(size, torn))
        self.covers = self.covers.keep((self.first < self.last)[self.covers.column])
        #: For each level, its first move.
        self.start = np.searchsorted(self.level, np.arange(self.n_levels + 1))

    def _rows(self, table: Sparse) -> Sparse:
        """For each move, the entries of all its options."""
        rows = table.take(self.options.column)
        return Sparse(rows.start[self.options.start], rows.column, rows.value)

    def _fit_their_level(self) -> Bools:
        """No item is covered too often, and those that no other level covers are often enough."""
        model, size = self.model, len(self.level)
        move, item, weight = self.covers.row, self.covers.column, self.covers.value
        is_due = (self.first == self.last) & (self.first >= 0) & (model.lo > 0)
        n_due = totals(self.first[is_due], self.n_levels)
        n_met = totals(move[is_due[item] & (weight >= model.lo[item])], size)
        fits: Bools = (n_met == n_due[self.level]) & ~marked(size, move[weight > model.hi[item]])
        return fits

    def _keep(self, is_kept: Bools) -> None:
        kept = np.flatnonzero(is_kept)
        self.level, self.options = self.level[kept], self.options.take(kept)
        self.covers, self.colours = self.covers.take(kept), self.colours.take(kept)
        self.edges = None if self.edges is None else self.edges.take(kept)


def _combinations(levels: Levels) -> tuple[Ints, Sparse]:
    """Each way to take one move from every level of a group: its group, and its options.

    They are counted in a mixed radix. With levels of 2 and 3 moves, number 5 takes move 5 % 2 of
    the first, and move 5 // 2 % 3 of the second.
    """
    sizes = np.diff(levels.start)
    group, place_value = _groups(levels, sizes)
    n_members = totals(group, int(group[-1]) + 1)
    last_member = np.cumsum(n_members) - 1
    n_combinations = (place_value * sizes)[last_member]
    level = np.repeat(np.arange(len(n_members)), n_combinations)
    number = ranges(np.zeros_like(n_combinations), n_combinations)
    # From here on, an entry for each member level of each combination.
    combination = np.repeat(np.arange(len(level)), n_members[level])
    member = ranges((last_member + 1 - n_members)[level], n_members[level])
    digit = number[combination] // place_value[member] % sizes[member]
    option = levels.option[levels.start[member] + digit]
    is_option = option != SKIP
    return level, Sparse.of_pairs(len(level), combination[is_option], option[is_option])


def _groups(levels: Levels, sizes: Ints) -> tuple[Ints, Ints]:
    """For each level, its group, and the number of combinations of those before it there."""
    first, last = spans(levels.model.colourers, levels.owner)
    first, last = np.append(levels.first, first), np.append(levels.last, last)
    ends_an_item = marked(len(levels), last[first < last]).tolist()
    groups, place_values = [], []
    group, combinations, is_closed = -1, 1, True
    for size, ends in zip(sizes.tolist(), ends_an_item, strict=True):
        if is_closed or combinations * size > _MOST_COMBINATIONS:
            group, combinations = group + 1, 1
        groups.append(group)
        place_values.append(combinations)
        combinations, is_closed = combinations * size, ends
    return np.array(groups), np.array(place_values)
