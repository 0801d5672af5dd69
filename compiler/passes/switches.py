"""Parts of a model that can be switched off: a rule at one scope, a clue, a known fact.

Switching off never loses a solution. A cell that need not be covered may stay empty, but it still
takes no second piece. `switched_off` makes such a model. `switchable` makes one model for all the
settings, in which each switch is a pair of options, "on" and "off". Then "2 of a b c d" becomes

    a + b + c + d + 2 off >= 2        a + b + c + d + 2 on <= 4
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from puzzlec.compiler.model import UNBOUNDED, Model, Sweep
from puzzlec.compiler.model.arrays import Ints, distinct, marked
from puzzlec.compiler.model.connections import ALWAYS, Connections, Switches


@dataclass(frozen=True, eq=False, kw_only=True)
class Switch:
    """What holds while it is on. A part that several switches have holds if all of them are on."""

    lower: Sequence[int] = ()  # the lower bounds of these items
    upper: Sequence[int] = ()
    connections: Sequence[int] = ()
    shared: Sequence[int] = ()  # agreement on these; only in a switch that `is_built_in`
    #: A known fact is no part of the model, and needs no place in `switchable`.
    forced: Sequence[int] = ()
    banned: Sequence[int] = ()
    #: Only another model can do without it, as when the lowering has reasoned from it.
    is_built_in: bool = False


def switched_off(model: Model, off: Collection[Switch]) -> Model:
    lo, hi = model.lo.copy(), model.hi.copy()
    lo[[item for switch in off for item in switch.lower]] = 0
    hi[[item for switch in off for item in switch.upper]] = UNBOUNDED
    is_free = marked(model.n_shared, [shared for switch in off for shared in switch.shared])
    colours = model.colours.keep(~is_free[model.colours.column])
    model = replace(model, lo=lo, hi=hi, colours=colours)
    return model.waiving(connection for switch in off for connection in switch.connections)


def switchable(model: Model, switches: Sequence[Switch]) -> Model:
    """The options "on" of the switches follow the model's own, and then come the options "off"."""
    size, height = len(switches), model.n_options + 2 * len(switches)
    on, off = np.arange(model.n_options, height).reshape(2, size)
    pairs = model.n_items + np.arange(size)
    freed, ones = switched_off(model, switches), np.ones(size, np.int64)
    entries: list[tuple[Ints, Ints, Ints]] = [(on, pairs, ones), (off, pairs, ones)]
    lo, hi = [freed.lo, ones], [freed.hi, ones]

    def copied(members: Iterable[Sequence[int]], options: Ints, weight: Ints) -> tuple[Ints, Ints]:
        """Copy each item that has a weight, and put that on the options of its switches."""
        owners, items = _owners(members)
        owners, items = owners[weight[items] > 0], items[weight[items] > 0]
        originals, first = distinct(items), sum(map(len, lo))
        terms, copies = model.coverers.take(originals), np.searchsorted(originals, items)
        entries.append((terms.column, first + terms.row, terms.value))
        entries.append((options[owners], first + copies, weight[items]))
        return originals, np.bincount(copies, minlength=len(originals))

    items, _ = copied((switch.lower for switch in switches), off, model.lo)
    lo.append(model.lo[items])
    hi.append(np.full(len(items), UNBOUNDED))
    excess = model.supply - model.hi
    items, n_switches = copied((switch.upper for switch in switches), on, excess)
    lo.append(np.zeros(len(items), np.int64))
    hi.append(model.hi[items] + n_switches * excess[items])

    return replace(
        model,
        lo=np.concatenate(lo),
        hi=np.concatenate(hi),
        covers=model.covers.plus(height, *entries),
        colours=model.colours.plus(height),
        edges=model.edges and model.edges.plus(height),
        connections=model.connections and _with_hubs(model.connections, switches, off, height),
        sweeps=(Sweep("switches last", np.concatenate([model.decisions, pairs])),),
        item_names=model.item_names.plus(["a switch"] * sum(map(len, lo[1:]))),
        option_names=model.option_names.plus(["on"] * size + ["off"] * size),
        origin=np.concatenate([model.origin, len(model.option_names) + np.arange(2 * size)]),
        symmetries=(),
        numbers=None,
        statement=None,
    )


def _with_hubs(
    graph: Connections, switches: Sequence[Switch], off: Ints, height: int
) -> Connections:
    """A connection that is off has a hub: one more node, a root, which is linked to all others."""
    owners, connections = _owners(switch.connections for switch in switches)
    hubs, spokes = graph.n_nodes + connections, np.flatnonzero(np.isin(graph.owner, connections))
    n_nodes, n_links = graph.n_nodes + len(graph), len(graph.tails) + len(spokes)

    def extended(old: Switches, size: int, options: Ints, new: Ints) -> Switches:
        always = np.flatnonzero(old.always)
        options = np.concatenate([old.by_option.row, np.full(len(always), ALWAYS), options])
        places = np.concatenate([old.by_option.column, always, new])
        return Switches.of(height, size, options, places)

    is_rooted, new_links = graph.rooted[connections], np.arange(len(graph.tails), n_links)
    return replace(
        graph,
        owner=np.concatenate([graph.owner, np.arange(len(graph))]),
        tails=np.concatenate([graph.tails, spokes]),
        heads=np.concatenate([graph.heads, graph.n_nodes + graph.owner[spokes]]),
        nodes=extended(graph.nodes, n_nodes, off[owners], hubs),
        roots=extended(graph.roots, n_nodes, off[owners][is_rooted], hubs[is_rooted]),
        links=extended(graph.links, n_links, np.full(len(spokes), ALWAYS), new_links),
    )


def _owners(members: Iterable[Sequence[int]]) -> tuple[Ints, Ints]:
    """From [[7, 8], [7]] to [0, 0, 1] and [7, 8, 7]."""
    pairs = [(owner, member) for owner, own in enumerate(members) for member in own]
    owners, flat = np.array(pairs, np.int64).reshape(-1, 2).T
    return owners, flat
