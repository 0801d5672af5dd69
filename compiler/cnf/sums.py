"""Sorts the items by the clauses that they need, so that each sort can be encoded as one array.

Forced options are taken off the bounds first. An item whose options are `a b c` may then be

    a clause             at least one of them         (a b c)
    a star               at most one, and `b c` are rivals in a decision already     (-a -b) (-a -c)
    any other shape      left to `Counting`
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from puzzlec.compiler.model import Model
from puzzlec.compiler.model.arrays import Ints, grouped, groups, marked, totals


class Shape(NamedTuple):
    """Sums that differ only in what they add up."""

    owners: Ints  # the item of each, or the shared item
    atoms: Ints  # a row of options, or of colours, for each
    weights: list[int]
    lo: int
    hi: int


class Sums:
    def __init__(self, model: Model) -> None:
        self.model, table = model, model.coverers
        is_forced = model.forced[table.column]
        taken = totals(table.row[is_forced], model.n_items, table.value[is_forced])
        self.table, self.supply = table.keep(~is_forced), model.supply - taken
        self.lo = np.where(model.is_pair, 0, np.maximum(model.lo - taken, 0))
        self.hi = np.where(model.is_pair, self.supply, np.minimum(model.hi - taken, self.supply))
        too_light = self.table.value < self.lo[self.table.row]
        self._is_clause = (self.lo > 0) & ~marked(model.n_items, self.table.row[too_light])
        self._stars, self._centres = self._find_stars()

    def _find_stars(self) -> tuple[Ints, Ints]:
        """Those items, and the odd option of each."""
        model = self.model
        may_be = (self.hi == 1) & (self.supply == self.table.lengths) & (self.supply > 2)
        items = np.flatnonzero(may_be)
        rows, owners = self.table.take(items), model.owners(model.decisions)
        first, second, third = (owners[rows.column[rows.start[:-1] + k]] for k in range(3))
        common = np.where(first == second, first, third)
        is_odd = owners[rows.column] != common[rows.row]
        is_star = totals(rows.row[is_odd], len(items)) == 1
        # A decision must keep its own clauses, since those of the stars rest on them.
        is_star &= ~marked(model.n_items, model.decisions)[items]
        return items[is_star], rows.column[is_odd & is_star[rows.row]]

    def clauses(self, literals: Ints) -> Iterator[Ints]:
        """Blocks of clauses, given the literal of each option."""
        for _, options in self.table.take(np.flatnonzero(self._is_clause)).blocks():
            yield literals[options]
        stars = self.table.take(self._stars)
        pairs = np.column_stack([self._centres[stars.row], stars.column])
        yield -literals[pairs[pairs[:, 0] != pairs[:, 1]]]

    def shapes(self) -> Iterator[Shape]:
        """What those clauses leave to be said."""
        lo, hi, table = np.where(self._is_clause, 0, self.lo), self.hi.copy(), self.table
        hi[self._stars] = self.supply[self._stars]
        items = np.flatnonzero((lo > 0) | (hi < self.supply))
        for places in groups(*(key[items] for key in (table.lengths, self.supply, lo, hi))):
            item, entries = items[places[0]], table.take(items[places])
            size = len(places), table.lengths[item]
            options, weights = entries.column.reshape(size), entries.value.reshape(size)
            for rows in _equal_rows(weights):
                bounds = int(lo[item]), int(hi[item])
                yield Shape(items[places[rows]], options[rows], weights[rows[0]].tolist(), *bounds)


def _equal_rows(matrix: Ints) -> list[Ints]:
    if (matrix == matrix[0]).all():
        return [np.arange(len(matrix))]
    by_row = grouped((row.tobytes(), place) for place, row in enumerate(matrix))
    return [np.array(places) for places in by_row.values()]
