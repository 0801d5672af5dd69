import random
from itertools import combinations

import numpy as np
import pytest

from puzzlec.compiler.model.arrays import components
from puzzlec.compiler.model.graphs import adjacency, distances, floods
from puzzlec.compiler.passes.blocks import _blocks


def random_graph(rng, size, edges):
    """With loops, doubled edges and lone nodes."""
    return np.array([rng.choices(range(size), k=edges) for _ in range(2)])


@pytest.mark.parametrize(("size", "edges"), [(9, 7), (60, 70), (900, 2000)])
def test_each_distance_is_one_more_than_the_nearest_neighbours(size, edges):
    tails, heads = random_graph(random.Random(size), size, edges)
    source = int(tails[0])
    distance = distances(adjacency(size, tails, heads), source)
    expected = np.full(size, size)
    np.minimum.at(expected, tails, distance[heads] + 1)
    np.minimum.at(expected, heads, distance[tails] + 1)
    expected[source] = 0
    assert distance.tolist() == expected.tolist()


@pytest.mark.parametrize(("size", "edges"), [(9, 7), (60, 50)])
def test_floods_are_the_components_with_the_nearest_nodes_first(size, edges):
    tails, heads = random_graph(random.Random(size), size, edges)
    graph, least = adjacency(size, tails, heads), components(size, tails, heads)
    found = [*floods(range(size), lambda node: graph.columns(node).tolist())]
    assert [flood[0] for flood in found] == sorted({*least.tolist()})
    for flood in found:
        assert sorted(flood) == np.flatnonzero(least == flood[0]).tolist()
        assert (np.diff(distances(graph, flood[0])[flood]) >= 0).all()


def test_two_edges_share_a_block_if_no_node_parts_them():
    for seed in range(150):
        rng = random.Random(seed)
        size = rng.randint(1, 9)
        tails, heads = random_graph(rng, size, rng.randint(1, 12))
        sides = []
        for gone in range(size + 1):
            stays = (tails != gone) & (heads != gone)
            side = components(size, tails[stays], heads[stays])
            sides.append(side[np.where(tails == gone, heads, tails)])
        block = _blocks(tails, heads)
        for one, other in combinations(range(len(tails)), 2):
            is_loop = tails[one] == heads[one] or tails[other] == heads[other]
            together = not is_loop and all(side[one] == side[other] for side in sides)
            assert (block[one] == block[other]) == together
