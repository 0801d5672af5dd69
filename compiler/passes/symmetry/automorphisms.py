"""Finds renamings that leave a model as it is, by refining the colours of its graph.

The graph's nodes are the options, the items, the shared items and their colours. Each node gets a
*shade*, a hash of its neighbours' shades, again and again until no more nodes are told apart. To
carry one option to another, each is marked in a copy of its own, and nodes of one shade are paired
in order. Every pairing is verified, so a hash can lose a renaming but never invent one.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from puzzlec.compiler.model import Model
from puzzlec.compiler.model.arrays import Ints, Sparse, distinct, numbered_pairs

Shades = NDArray[np.uint64]
_MOST_MARKS = 12
_A_ROUND = 2000  # arcs that could be visited in the time that numpy's calls take


class Exhausted(Exception):
    """The work that was allowed is done."""


class Budget:
    def __init__(self, arcs: int) -> None:
        self.left = arcs

    def spend(self, arcs: int) -> None:
        self.left -= arcs + _A_ROUND
        if self.left < 0:
            raise Exhausted


def _mixed(numbers: Shades) -> Shades:
    numbers = (numbers ^ numbers >> 31) * np.uint64(0x9E3779B97F4A7C15)
    return (numbers ^ numbers >> 29) * np.uint64(0xBF58476D1CE4E5B9)


class Graph:
    """Of a model that has only items and shared items. The options are its first nodes."""

    def __init__(self, model: Model, budget: Budget) -> None:
        self._budget, self._n_options = budget, model.n_options
        covers, uses = model.covers, model.colours
        hue, owners, _ = numbered_pairs(uses.column, uses.value)
        sizes = model.n_options, model.n_items, model.n_shared, len(owners)
        items, shared, colours, n_nodes = np.cumsum(sizes).tolist()
        every_hue = np.arange(colours, n_nodes)
        tails = np.concatenate([covers.row, uses.row, every_hue])
        heads = np.concatenate([items + covers.column, colours + hue, shared + owners])
        weights = np.append(covers.value, np.ones(len(hue) + len(owners), np.int32))
        #: For each node: (neighbour, weight).
        self._arcs = Sparse.of(
            n_nodes, np.append(tails, heads), np.append(heads, tails), np.tile(weights, 2)
        )
        #: For each node, what no renaming may change: its sort, and an item's bounds.
        self._facts = np.zeros((3, n_nodes), np.uint64)
        self._facts[0] = np.repeat(range(1, 5), sizes)
        self._facts[1:, items:shared] = model.lo, model.hi

    def shades(self) -> Iterator[Shades]:
        """Finer and finer. Nodes of two shades are never renamed to each other."""
        sort, lo, hi = self._facts
        return self._refined(_mixed(_mixed(_mixed(sort) + lo) + hi))

    def renaming(self, shades: Shades, one: int, other: int) -> Ints | None:
        """An image for each node, `other` being that of `one`; None if none is found."""
        ours = theirs = shades
        for _ in range(_MOST_MARKS):
            ours, theirs = self._marking(ours, one), self._marking(theirs, other)
            our_order, their_order = (np.argsort(side, kind="stable") for side in (ours, theirs))
            if not np.array_equal(ours[our_order], theirs[their_order]):
                return None
            image = np.empty_like(our_order)
            image[our_order] = their_order
            faults = self._faults(image)
            if not len(faults):
                return image
            _, shade, sizes = np.unique(ours, return_inverse=True, return_counts=True)
            one = int(faults[np.argmax(sizes[shade[faults]] > 1)])
            other = int(image[one])
        return None

    def extension(self, first_images: Ints) -> Ints | None:
        """The only renaming with these images of the first options; None if none is found."""
        *_, shades = self.shades()
        ours, theirs = shades.copy(), shades.copy()
        marks = _mixed(np.arange(1, len(first_images) + 1, dtype=np.uint64))
        ours[: len(marks)] += marks
        theirs[first_images] += marks
        (*_, ours), (*_, theirs) = self._refined(ours), self._refined(theirs)
        image = np.empty(len(shades), np.int64)
        image[np.argsort(ours)] = np.argsort(theirs)
        is_only = len(distinct(ours[: self._n_options])) == self._n_options
        is_right = np.array_equal(image[: len(marks)], first_images)
        is_right = is_right and not len(self._faults(image))
        return image[: self._n_options] if is_only and is_right else None

    def _marking(self, shades: Shades, node: int) -> Shades:
        marked = shades.copy()
        marked[node] = ~marked[node]
        *_, finest = self._refined(marked)
        return finest

    def _refined(self, shades: Shades) -> Iterator[Shades]:
        arcs, before, now = self._arcs, 0, 1
        weights = arcs.value.astype(np.uint64)
        while now > before:
            self._budget.spend(len(weights))
            sums = np.append(np.uint64(0), np.cumsum(_mixed(shades[arcs.column] + weights)))
            shades = _mixed(shades + np.diff(sums[arcs.start]))
            yield shades
            before, now = now, len(distinct(shades))

    def _faults(self, image: Ints) -> Ints:
        """The nodes at which the pairing fails. It is a renaming just if there are none."""
        arcs, size = self._arcs, len(image)
        self._budget.spend(4 * len(arcs.value))
        pairs = arcs.row.astype(np.int64) * size + arcs.column
        order = np.argsort(pairs)
        moved = image[arcs.row] * size + image[arcs.column]
        found = order[np.searchsorted(pairs[order], moved).clip(max=len(order) - 1)]
        is_lost = (pairs[found] != moved) | (arcs.value[found] != arcs.value)
        is_changed = (self._facts[:, image] != self._facts).any(axis=0)
        return np.append(arcs.row[is_lost], np.flatnonzero(is_changed))
