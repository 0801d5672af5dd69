"""Spots a decision that has been walled in, such as an empty cell between pieces.

The model has no geometry, so we derive each decision's *neighbours*: a few others, of which
every option that covers it covers one. If it is open and they are all closed, the state is dead.
On a board the neighbours lie at the same few distances in the order, so shifting a word of flags
by each distance tests 64 decisions at once.
"""

from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from puzzlec.compiler.arrays import Bools, ranges, totals
from puzzlec.solvers.backtrack.layout import Layout, Words
from puzzlec.solvers.backtrack.staging import Array, Value

_MOST_DISTANCES, _FARTHEST = 8, 31


class Pockets(NamedTuple):
    distances: list[int]
    #: For each level, as bits from it on: the decisions to test, then for each distance those
    #: that have a neighbour there.
    masks: Words

    def spares(self, level: int, states: Words) -> Bools:
        """The kernel's test in numpy, for states that have every level before this one closed."""
        word, shift = divmod(level, 64)
        flags = states[:, word] >> shift
        if shift and word + 1 < states.shape[1]:
            flags |= states[:, word + 1] << 64 - shift
        unfilled = ~flags
        walled = unfilled & self.masks[level, 0]
        for distance, mask in zip(self.distances, self.masks[level, 1:], strict=True):
            walled &= ~((unfilled >> distance if distance > 0 else unfilled << -distance) & mask)
        spared: Bools = walled == 0
        return spared


def find_pockets(layout: Layout) -> Pockets:
    model, count = layout.model, len(layout.levels) - 1
    decisions = np.array([level.item for level in layout.levels[:-1]])
    place = np.full(model.n_items, -1)
    place[decisions] = range(count)
    covers = model.covers.keep(place[model.covers.column] >= 0)
    here = place[covers.column]
    lengths = covers.lengths[covers.row]
    entry = np.repeat(np.arange(len(here)), lengths)
    apart = here[ranges(covers.start[covers.row], lengths)] - here[entry]
    near = (apart != 0) & (abs(apart) <= _FARTHEST)
    entry, apart = entry[near], apart[near]
    alone = np.ones(len(here), bool)  # entries whose option has no chosen neighbour yet
    distances, flags = list[int](), list[Bools]()
    while len(entry) and len(distances) < _MOST_DISTANCES:
        distances.append(int(np.bincount(apart + _FARTHEST).argmax()) - _FARTHEST)
        helped = entry[apart == distances[-1]]
        flags.append(totals(here[helped], count) > 0)
        alone[helped] = False
        entry, apart = entry[alone[entry]], apart[alone[entry]]
    testable = (totals(here[alone], count) == 0) & (model.lo[decisions] > 0)
    padded = np.pad(np.array([testable, *flags]), ((0, 0), (0, 64)))
    windows = np.lib.stride_tricks.sliding_window_view(padded, 64, axis=1).swapaxes(0, 1).copy()
    for index, distance in enumerate(distances, 1):  # a neighbour beyond the word is unknown
        reach = np.arange(64) + distance
        windows[:, 0] &= ~(windows[:, index] & (reach > 63))
        windows[:, index] &= reach >= 0
    return Pockets(distances, np.packbits(windows, axis=2, bitorder="little").view("<u8")[..., 0])


def walled_in(unfilled: Value, masks: Array, at: Value, distances: Sequence[Value]) -> Value:
    """The open decisions with no open neighbour. A distance is a rotation to the right."""
    helped = (unfilled.rotated(by) & masks[at + n] for n, by in enumerate(distances, 1))
    return unfilled & masks[at] & ~reduce(or_, helped, unfilled & 0)
