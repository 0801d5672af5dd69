"""A cycle stays within one biconnected block of its graph, so a maze's dead ends are no use."""

import numpy as np

from puzzlec.compiler.arrays import Bools, Ints, Sparse, distinct
from puzzlec.compiler.model import Model


def stranded_edges(model: Model, forced: Bools) -> Bools:
    """The options with a bridge, or with an edge outside the block of a forced one."""
    dead = np.zeros(model.n_options, bool)
    edges = model.edges
    if edges is None or not len(edges.row):
        return dead
    block = _blocks(model.n_items, edges.column, edges.value)
    stranded = (np.bincount(block)[block] == 1) & (edges.column != edges.value)
    for needed in distinct(block[forced[edges.row]])[:2]:
        stranded |= block != needed
    dead[edges.row[stranded]] = True
    return dead


def _blocks(size: int, tails: Ints, heads: Ints) -> Ints:
    """The block of each edge (Hopcroft and Tarjan), without recursion."""
    numbers = np.tile(np.arange(len(tails)), 2)
    ends = np.concatenate([tails, heads]), np.concatenate([heads, tails])
    adjacent = Sparse.of(size, *ends, numbers).lists()
    depth, low, block = [0] * size, [0] * size, list(range(len(tails)))
    pending: list[int] = []
    for root in distinct(tails).tolist():
        if depth[root]:
            continue
        depth[root] = low[root] = 1
        path = [(root, -1, 0, iter(adjacent[root]))]
        while path:
            node, came_by, mark, ways = path[-1]
            for other, edge in ways:
                if not depth[other]:
                    depth[other] = low[other] = depth[node] + 1
                    path.append((other, edge, len(pending), iter(adjacent[other])))
                    pending.append(edge)
                    break
                if edge != came_by and depth[other] < depth[node]:
                    low[node] = min(low[node], depth[other])
                    pending.append(edge)
            else:
                path.pop()
                if path:
                    parent = path[-1][0]
                    low[parent] = min(low[parent], low[node])
                    if low[node] >= depth[parent]:
                        for edge in pending[mark:]:
                            block[edge] = came_by
                        del pending[mark:]
    return np.array(block)
