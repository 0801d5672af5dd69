"""The model in MiniZinc: a Boolean for each option, and a sum for each item.

The options determine every other variable, so a solver finds each solution once. It prints the
numbers of the chosen options, which comments in the file explain.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from puzzlec.compiler.export import comment
from puzzlec.compiler.model import Model
from puzzlec.compiler.model.arrays import grouped
from puzzlec.compiler.model.connections import Connections, Switches


def lines(model: Model) -> Iterator[str]:
    model = model.essential()
    for option in range(model.n_options):
        yield comment("%", f"x[{option + 1}]: {model.name(option)}")
    yield f"array[1..{model.n_options}] of var bool: x;"
    yield from _items(model)
    yield from _colours(model)
    if model.edges is not None:
        yield "% the route has an edge"
        yield f"constraint {_any(dict.fromkeys(model.edges.row.tolist())) or 'false'};"
    for number, graph in enumerate(model.graphs):
        yield from connection_lines(graph.without(), "_" * number)
    yield ""
    yield f"solve :: bool_search(x, dom_w_deg, indomain_max) {_goal(model)};"
    yield 'output [show([option | option in index_set(x) where fix(x[option])]), "\\n"];'


def _goal(model: Model) -> str:
    if model.extreme is None:
        return "satisfy"
    terms = _terms(model.coverers[model.extreme.item]) or "0"
    return f"{'maximize' if model.extreme.most else 'minimize'} sum([{terms}])"


def _terms(entries: Iterable[tuple[int, int]]) -> str:
    return ", ".join(f"{w} * " * (w != 1) + f"x[{option + 1}]" for option, w in entries)


def _any(options: Iterable[int]) -> str:
    return " \\/ ".join(f"x[{option + 1}]" for option in options)


def _items(model: Model) -> Iterator[str]:
    for item, entries in enumerate(model.coverers.lists()):
        lo, hi, supply = int(model.lo[item]), int(model.hi[item]), int(model.supply[item])
        bounds = [f"= {lo}"] if lo == hi else [f">= {lo}"] * (lo > 0) + [f"<= {hi}"] * (hi < supply)
        terms = _terms(entries)
        if lo > min(hi, supply):
            yield from (comment("%", model.item_names[item]), "constraint false;")
        elif entries and bounds:
            yield comment("%", model.item_names[item])
            yield from (f"constraint sum([{terms}]) {bound};" for bound in bounds)


def _colours(model: Model) -> Iterator[str]:
    for shared, entries in enumerate(model.colourers.lists()):
        givers = grouped((colour, option) for option, colour in entries)
        if len(givers) > 1:
            yield comment("%", f"the colour of {model.shared_names[shared]}, or 0 for none")
            yield f"var 0..{len(givers)}: colour{shared};"
            for number, options in enumerate(givers.values(), 1):
                yield f"constraint colour{shared} = {number} <-> {_any(options)};"


def connection_lines(rule: Connections, mark: str = "") -> Iterator[str]:
    """Each present node has its distance from a root. Without roots, the first one serves.

    No sum stands under a condition: MiniZinc 2.6 has lost solutions of such a model.
    """
    far = rule.n_nodes
    places, absent, plain, depth = (name + mark for name in ("Place", "absent", "plain", "depth"))
    present, roots, links = map(_conditions, (rule.nodes, rule.roots, rule.links))
    members = grouped((owner, node) for node, owner in enumerate(rule.owner.tolist()))
    if members:
        yield f"set of int: {places} = 0..{far - 1};  % the nodes of all connections"
        yield f"array[{places}] of var bool: {absent};"
        yield f"array[{places}] of var bool: {plain};  % not a root"
        yield f"array[{places}] of var 0..{far}: {depth};  % steps from a root; {far} if absent"
        yield f"constraint forall(place in {places})({absent}[place] <-> {depth}[place] = {far});"
    for connection, nodes in members.items():
        yield comment("%", rule.names[connection])
        for before, node in pairwise([-1, *nodes]):
            yield f"constraint {absent}[{node}] <-> not {present[node]};"
            if rule.rooted[connection]:
                yield f"constraint {plain}[{node}] <-> not {roots[node]};"
            else:
                earlier = "false" if before < 0 else f"{plain}[{before}] \\/ not {absent}[{before}]"
                yield f"constraint {plain}[{node}] <-> {earlier};"
            ways = [f"{far} * {plain}[{node}]"]
            ways += [f"{depth}[{n}] + {far + 1} - {far} * {links[k]}" for n, k in rule.around[node]]
            nearest = f"min([{', '.join(ways)}])"
            yield f"constraint {depth}[{node}] = max({far} * {absent}[{node}], {nearest});"


def _conditions(switches: Switches) -> list[str]:
    return [
        "true" if always else f"({_any(option for option, _ in options) or 'false'})"
        for always, options in zip(switches.always, switches.options.lists(), strict=True)
    ]
