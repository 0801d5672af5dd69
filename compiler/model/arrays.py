"""Array types, and the sparse table that holds a model of a million options."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


def totals(groups: Ints, size: int, weights: ArrayLike | None = None) -> Ints:
    """The sum of the weights in each group."""
    return np.bincount(groups, weights, size).astype(np.int64)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each pair, end to end."""
    before = np.cumsum(lengths) - lengths
    joined: Ints = np.repeat(starts - before, lengths) + np.arange(lengths.sum())
    return joined


def run_starts(values: Ints) -> Ints:
    """Where each run of equal values begins."""
    first = np.ones(len(values), bool)
    first[1:] = values[1:] != values[:-1]
    return np.flatnonzero(first)


def distinct(values: Ints) -> Ints:
    """The different values, in order. Plain `np.unique` is slower, and imports `numpy.ma`."""
    ordered = np.sort(values, axis=None)
    return ordered[run_starts(ordered)]


def paired(first: Ints, second: Ints) -> Ints:
    """One number for each pair, which `halves` takes apart. Pairs sort by `first`."""
    pairs: Ints = first.astype(np.int64) << 32 | second.astype(np.uint32)
    return pairs


def halves(pairs: Ints) -> tuple[Ints, Ints]:
    """A second half that was negative comes back 2**32 greater."""
    return pairs >> 32, pairs & 0xFFFFFFFF


def numbered_pairs(first: Ints, second: Ints) -> tuple[Ints, Ints, Ints]:
    """Numbers the different pairs. Gives each pair's number, and each number's two halves.

    The pairs (0, 7), (1, 5), (0, 7) give [0, 1, 0], and then [0, 1] and [7, 5].
    """
    pairs, number = np.unique(paired(first, second), return_inverse=True)
    return number, *halves(pairs)


def groups(*keys: Ints) -> list[Ints]:
    """The places at which all the keys are equal. The keys [7, 5, 7] give [1] and [0, 2]."""
    order = np.lexsort(keys[::-1])
    is_new = np.diff(np.stack(keys)[:, order]).any(axis=0)
    return np.split(order, np.flatnonzero(is_new) + 1) if len(order) else []


def grouped(pairs: Iterable[tuple[Key, Value]]) -> defaultdict[Key, list[Value]]:
    """The values of each key, in order. Any other key has none."""
    values = defaultdict(list)
    for key, value in pairs:
        values[key].append(value)
    return values


def marked(size: int, members: ArrayLike) -> Bools:
    """For each number below `size`, whether it is a member."""
    flags = np.zeros(size, bool)
    flags[np.asarray(members, np.int64)] = True
    return flags


def components(size: int, tails: Ints, heads: Ints) -> Ints:
    """For each node of a graph, the least node that it is connected to.

    Each round hangs trees under their least neighbours, and flattens them. With five nodes, the
    edges 3-1 and 4-3 give [0, 1, 2, 1, 3] and then [0, 1, 2, 1, 1].
    """
    parent = np.arange(size)
    while len(tails):
        np.minimum.at(parent, np.maximum(tails, heads), np.minimum(tails, heads))
        while ((above := parent[parent]) != parent).any():
            parent = above
        tails, heads = parent[tails], parent[heads]
        apart = tails != heads
        tails, heads = tails[apart], heads[apart]
    return parent


@dataclass(frozen=True, eq=False)
class Sparse:
    """A table with few entries, stored by rows: entry `k` is `value[k]` in `column[k]`."""

    start: Ints
    column: Ints
    value: Ints

    @classmethod
    def of(cls, height: int, row: Ints, column: Ints, value: Ints) -> Self:
        """From entries in any order. Those of one row keep theirs."""
        # Numbers of 16 bits are sorted by radix, which is several times as fast.
        order = np.argsort(row.astype(np.min_scalar_type(height)), kind="stable")
        return cls.of_sorted(height, row, column[order], value[order])

    @classmethod
    def of_sorted(cls, height: int, row: Ints, column: Ints, value: Ints) -> Self:
        """From columns and values that are in the order of their rows already."""
        start = np.concatenate([[0], np.cumsum(np.bincount(row, minlength=height))])
        return cls(start, column.astype(np.int32, copy=False), value.astype(np.int32, copy=False))

    @classmethod
    def of_pairs(cls, height: int, row: Ints, column: Ints) -> Self:
        """With the value 0 at each different pair."""
        pairs = distinct(paired(row, column))
        return cls.of_sorted(height, *halves(pairs), np.zeros_like(pairs))

    def __len__(self) -> int:
        return len(self.start) - 1

    def __getitem__(self, row: int) -> list[tuple[int, int]]:
        span = slice(self.start[row], self.start[row + 1])
        return list(zip(self.column[span].tolist(), self.value[span].tolist(), strict=True))

    @cached_property
    def lengths(self) -> Ints:
        return self.start[1:] - self.start[:-1]

    @cached_property
    def row(self) -> Ints:
        """The row of each entry."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    def columns(self, row: int) -> Ints:
        return self.column[self.start[row] : self.start[row + 1]]

    def values(self, row: int) -> Ints:
        return self.value[self.start[row] : self.start[row + 1]]

    def lists(self) -> list[list[tuple[int, int]]]:
        """Every row as plain (column, value) pairs."""
        pairs = list(zip(self.column.tolist(), self.value.tolist(), strict=True))
        return [pairs[a:b] for a, b in pairwise(self.start.tolist())]

    def blocks(self) -> Iterator[tuple[Ints, Ints]]:
        """The rows of each length, shortest first: their numbers, and a matrix of their columns."""
        for rows in groups(self.lengths):
            yield rows, self.column[self.start[rows, None] + np.arange(self.lengths[rows[0]])]

    def plus(self, height: int, *entries: tuple[ArrayLike, ArrayLike, ArrayLike]) -> "Sparse":
        """With this height, and more rows, columns and values. Each three broadcast."""
        parts = [(self.row, self.column, self.value), *(np.broadcast_arrays(*x) for x in entries)]
        return Sparse.of(height, *(np.concatenate(x, axis=None) for x in zip(*parts, strict=True)))

    def transposed(self, width: int) -> "Sparse":
        return Sparse.of(width, self.column, self.row, self.value)

    def take(self, rows: Ints) -> "Sparse":
        entries = ranges(self.start[rows], self.lengths[rows])
        start = np.concatenate([[0], np.cumsum(self.lengths[rows])])
        return Sparse(start, self.column[entries], self.value[entries])

    def keep(self, entries: Bools) -> "Sparse":
        start = self.start - np.searchsorted(np.flatnonzero(~entries), self.start)
        return Sparse(start, self.column[entries], self.value[entries])
