"""Colours as literals. A shared item has a truth value for each colour that it may get.

An option implies its colours, and a shared item has at most one. A decision *binds* a shared item
if all its options colour it; then each colour also needs one of those that give it, its *support*.
Where that is a single option, the two are equal.
"""

from collections.abc import Iterator

import numpy as np

from puzzlec.compiler.cnf.sums import Shape
from puzzlec.compiler.model import Model
from puzzlec.compiler.model.arrays import Ints, Sparse, numbered_pairs, ranges, totals


class ColourAtoms:
    """Those truth values are numbered after the options, and both are called atoms."""

    def __init__(self, model: Model) -> None:
        table = model.colours
        colour, shared, _ = numbered_pairs(table.column, table.value)
        self.first, self.end = model.n_options, model.n_options + len(shared)
        atoms = np.arange(self.first, self.end)
        #: For each shared item, its colours.
        self.palettes = Sparse.of_sorted(model.n_shared, shared, atoms, atoms)
        matters = self.palettes.lengths[table.column] > 1
        self.option, self.colour = table.row[matters], atoms[colour[matters]]
        self._bind(model, table.column[matters])

    def _bind(self, model: Model, shared: Ints) -> None:
        decision = model.decisions[model.owners(model.decisions)][self.option]
        pair, binder, bound = numbered_pairs(decision, shared)
        sizes = totals(pair, len(bound))
        binds = (model.lo[binder] > 0) & (sizes == model.coverers.lengths[binder])
        first_colour = self.first + self.palettes.start[bound]
        n_rows = self.palettes.lengths[bound] * binds
        row = (np.cumsum(n_rows) - n_rows - first_colour)[pair] + self.colour
        options = self.option[binds[pair]]
        #: For each binding decision and each colour of what it binds: the colour, and its support.
        self.supported = ranges(first_colour, n_rows)
        self.supports = Sparse.of(len(self.supported), row[binds[pair]], options, options)
        pair_of_row = np.repeat(np.arange(len(bound)), n_rows)
        n_given = totals(pair_of_row, len(bound), self.supports.lengths > 0)
        #: The shared items whose colours are the options of one decision.
        self.mirrored = bound[n_given == sizes]

    def opposites(self) -> Ints:
        """Pairs of atoms of which one is true: where there are two colours, one may as well be."""
        return self.palettes.take(np.flatnonzero(self.palettes.lengths == 2)).column.reshape(-1, 2)

    def equals(self) -> Ints:
        """Pairs of a colour and its only support, or the only option that gives it."""
        rows = np.flatnonzero(self.supports.lengths == 1)
        is_sole = totals(self.colour, self.end) == 1
        one, other = self.opposites().T
        is_sole[other] &= ~is_sole[one]  # both options may be left out
        sole = is_sole[self.colour]
        colours = np.concatenate([self.supported[rows], self.colour[sole]])
        options = np.concatenate([self.supports.take(rows).column, self.option[sole]])
        return np.column_stack([colours, options])

    def clauses(self, literals: Ints) -> Iterator[Ints]:
        """Blocks of clauses, given the literal of each atom."""
        option, colour = literals[self.option], literals[self.colour]
        yield np.column_stack([-option, colour])[option != colour]
        for rows, options in self.supports.blocks():
            if options.shape[1] != 1:
                yield np.column_stack([-literals[self.supported[rows]], literals[options]])

    def rivals(self) -> Iterator[Shape]:
        """At most one colour of each shared item, where nothing else says so."""
        is_open = self.palettes.lengths > 2
        is_open[self.mirrored] = False
        shared = np.flatnonzero(is_open)
        for rows, colours in self.palettes.take(shared).blocks():
            yield Shape(shared[rows], colours, [1] * colours.shape[1], 0, 1)
