"""Walks through graphs. One of a million nodes is a `Sparse`, with little Python for each."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from heapq import heapify, heappop, heappush
from typing import TypeVar

import numpy as np

from puzzlec.compiler.model.arrays import Ints, Sparse, distinct, ranges

Node = TypeVar("Node", bound=Hashable)
_WIDE = 50  # nodes in a rim, from which arrays are quicker than a loop


def floods(
    starts: Iterable[Node], neighbours: Callable[[Node], Iterable[Node]]
) -> Iterator[list[Node]]:
    """What each start reaches, the nearest first, unless an earlier start has reached it."""
    seen: set[Node] = set()
    for start in starts:
        if start not in seen:
            seen.add(start)
            reached = [start]
            for node in reached:
                for other in neighbours(node):
                    if other not in seen:
                        seen.add(other)
                        reached.append(other)
            yield reached


def adjacency(size: int, tails: Ints, heads: Ints) -> Sparse:
    """A row for each node, whose columns are its neighbours in order, each once."""
    return Sparse.of_pairs(size, np.concatenate([tails, heads]), np.concatenate([heads, tails]))


def preorder(graph: Sparse) -> Ints:
    """The nodes that have a neighbour, as a depth-first search meets them."""
    start, neighbours = graph.start.data, graph.column.data
    seen, order = bytearray(len(graph)), []
    stack: list[int] = np.flatnonzero(graph.lengths)[::-1].tolist()
    while stack:
        node = stack.pop()
        if not seen[node]:
            seen[node] = True
            order.append(node)
            stack += neighbours[start[node] : start[node + 1]]
    return np.array(order, np.int32)


def eliminated(
    joined: dict[int, dict[int, int]], kept: int | None = None
) -> Iterator[tuple[int, dict[int, int]]]:
    """Takes every node but `kept` out of `joined`, always one with the fewest neighbours.

    Each comes with its entry, and the caller joins those neighbours before it asks for the next.
    """
    queue = [(len(joins), node) for node, joins in joined.items()]
    heapify(queue)
    while queue:
        degree, node = heappop(queue)
        if node != kept and node in joined and degree == len(joined[node]):
            yield node, (joins := joined.pop(node))
            for neighbour in joins:
                del joined[neighbour][node]
                heappush(queue, (len(joined[neighbour]), neighbour))


def distances(graph: Sparse, source: int) -> Ints:
    """Edges from the source to each node; the number of nodes where it cannot be reached."""
    unreached = len(graph)
    distance = np.full(unreached, unreached)
    start, neighbours, known = graph.start.data, graph.column.data, distance.data
    distance[source], rim, steps = 0, [source], 0
    while rim:
        steps += 1
        if len(rim) >= _WIDE:
            nodes = np.array(rim)
            near = graph.column[ranges(graph.start[nodes], graph.lengths[nodes])]
            new = distinct(near[distance[near] == unreached])
            distance[new], rim = steps, new.tolist()
            continue
        old, rim = rim, []
        for node in old:
            for other in neighbours[start[node] : start[node + 1]]:
                if known[other] == unreached:
                    known[other] = steps
                    rim.append(other)
    return distance
