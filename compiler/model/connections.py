"""The rule that things hang together: shaded cells, the lines of a loop, the cells of an island.

A *connection* is a graph that the chosen options switch on. A node is *present* if one of its
options is chosen. A link joins two present nodes if one of its options is chosen. What is present
must make at most one component; or, if the connection is *rooted*, every component must have a
present node that is a *root*, again by one of its options. Any of these may hold always instead.

For shaded cells that are connected, each cell is a node with the option "shaded", and neighbours
are always linked. If every group of them must reach the rim, the rim's nodes are always roots.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from puzzlec.compiler.model.arrays import Bools, Ints, Sparse, components, marked, numbered_pairs
from puzzlec.compiler.model.names import Names

ALWAYS = -1  # in place of an option


@dataclass(frozen=True, eq=False)
class Switches:
    """Things that are on if one of their options is chosen, or always."""

    always: Bools
    by_option: Sparse  # for each option: (switch, 0)

    @classmethod
    def of(cls, n_options: int, size: int, options: Ints, switches: Ints) -> "Switches":
        """From pairs in any order, which may repeat. An option may be `ALWAYS`."""
        always = marked(size, switches[options == ALWAYS])
        needed = ~always[switches]
        return cls(always, Sparse.of_pairs(n_options, options[needed], switches[needed]))

    def __len__(self) -> int:
        return len(self.always)

    @cached_property
    def options(self) -> Sparse:
        """For each switch: (option, 0)."""
        return self.by_option.transposed(len(self))

    def on(self, chosen: Bools) -> Bools:
        on = self.always.copy()
        on[self.by_option.column[chosen[self.by_option.row]]] = True
        return on

    def renumbered(self, number: Ints, n_options: int) -> "Switches":
        table = self.by_option.keep(number[self.by_option.row] >= 0)
        return Switches(self.always, Sparse.of_pairs(n_options, number[table.row], table.column))

    def keeping(self, kept: Bools) -> "Switches":
        table = self.by_option.keep(kept[self.by_option.column])
        number = np.cumsum(kept, dtype=np.int32) - 1
        return Switches(self.always[kept], replace(table, column=number[table.column]))


def linked(n_options: int, options: Ints, tails: Ints, heads: Ints) -> tuple[Ints, Ints, Switches]:
    """The tails, heads and switches of the different links among these. A loop is none."""
    lesser, greater, is_link = np.minimum(tails, heads), np.maximum(tails, heads), tails != heads
    links, tails, heads = numbered_pairs(lesser[is_link], greater[is_link])
    return tails, heads, Switches.of(n_options, len(tails), options[is_link], links)


class Pieces(NamedTuple):
    """The graph that some options switch on. Each array has an entry for each node."""

    present: Bools
    component: Ints  # named by its least node; a node that is not present is alone
    has_root: Bools  # whether its component has


@dataclass(frozen=True, eq=False)
class Connections:
    """All of a model's connections. Their nodes are numbered together, and so are their links."""

    names: Names
    rooted: Bools  # for each connection
    owner: Ints  # for each node, its connection
    tails: Ints  # for each link, the lesser of its two nodes; no two links have the same
    heads: Ints
    nodes: Switches
    roots: Switches  # one for each node
    links: Switches

    @classmethod
    def of_cycle(cls, edges: Sparse, certain: Bools) -> "Connections":
        """Edges that meet in twos make one cycle if there are any, and they hang together.

        `certain` says of each node whether every solution visits it.
        """
        height, size, known = len(edges), len(certain), np.flatnonzero(certain)
        options = np.concatenate([edges.row, edges.row, np.full(len(known), ALWAYS)])
        nodes = Switches.of(
            height, size, options, np.concatenate([edges.column, edges.value, known])
        )
        tails, heads, links = linked(height, edges.row, edges.column, edges.value)
        return cls(
            names=Names().plus(["the route"]),
            rooted=np.zeros(1, bool),
            owner=np.zeros(size, np.int64),
            tails=tails,
            heads=heads,
            nodes=nodes,
            roots=Switches.of(height, size, known[:0], known[:0]),
            links=links,
        )

    def __len__(self) -> int:
        return len(self.rooted)

    @property
    def n_nodes(self) -> int:
        return len(self.owner)

    @cached_property
    def around(self) -> Sparse:
        """For each node: (neighbour, link)."""
        ends = np.concatenate([self.tails, self.heads]), np.concatenate([self.heads, self.tails])
        return Sparse.of(self.n_nodes, *ends, np.tile(np.arange(len(self.tails)), 2))

    def pieces(self, chosen: Bools) -> Pieces:
        present = self.nodes.on(chosen)
        joins = self.links.on(chosen) & present[self.tails] & present[self.heads]
        component = components(self.n_nodes, self.tails[joins], self.heads[joins])
        has_root = marked(self.n_nodes, component[present & self.roots.on(chosen)])
        return Pieces(present, component, has_root[component])

    def stranded(self, pieces: Pieces, sure: Bools) -> Bools:
        """The present nodes that reach no root; or, without roots, not the first sure node."""
        home = np.full(len(self), self.n_nodes)
        np.minimum.at(home, self.owner[sure], pieces.component[sure])
        home = home[self.owner]
        astray = (home < self.n_nodes) & (pieces.component != home)
        return pieces.present & np.where(self.rooted[self.owner], ~pieces.has_root, astray)

    def broken(self, chosen: Bools) -> list[int]:
        """The connections that exactly these options break."""
        pieces = self.pieces(chosen)
        return sorted(set(self.owner[self.stranded(pieces, pieces.present)].tolist()))

    def ruled_out(self, taken: Bools, possible: Bools) -> Bools | None:
        """The options with a node that even all the possible ones would not connect.

        None if the taken options, which are among the possible, have such a node already.
        """
        sure = self.nodes.on(taken)
        stranded = self.stranded(self.pieces(possible), sure)
        if (stranded & sure).any():
            return None
        table = self.nodes.by_option
        return marked(len(possible), table.row[stranded[table.column]])

    def renumbered(self, number: Ints, n_options: int) -> "Connections":
        """With a new number for each option. Several may get the same, and -1 drops one."""
        nodes, roots, links = (
            switches.renumbered(number, n_options)
            for switches in (self.nodes, self.roots, self.links)
        )
        return replace(self, nodes=nodes, roots=roots, links=links)

    def without(self, waived: Iterable[int] = ()) -> "Connections":
        """Without the nodes of these connections, and the nodes and links that are never on.

        Connections keep their numbers.
        """
        everything = np.ones(len(self.nodes.by_option), bool)
        is_waived = marked(len(self), list(waived))
        nodes = self.nodes.on(everything) & ~is_waived[self.owner]
        links = self.links.on(everything) & nodes[self.tails] & nodes[self.heads]
        number = np.cumsum(nodes) - 1
        return replace(
            self,
            owner=self.owner[nodes],
            tails=number[self.tails[links]],
            heads=number[self.heads[links]],
            nodes=self.nodes.keeping(nodes),
            roots=self.roots.keeping(nodes),
            links=self.links.keeping(links),
        )
