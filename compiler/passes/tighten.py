"""Drops options that are in no solution, and narrows bounds. The solutions stay the same.

Eight queens in eight columns must use every column, so each becomes exactly-once. A given queen
then kills the options that it attacks, which may leave some row with one option, and so on.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import permutations

import numpy as np

from puzzlec.compiler.model import Family, Model, Sweep
from puzzlec.compiler.model.arrays import Bools, Ints, distinct, marked, numbered_pairs, totals
from puzzlec.compiler.passes.blocks import stranded_edges
from puzzlec.compiler.passes.margins import Margins
from puzzlec.compiler.passes.slack import SMALL_SHARE

_ROUNDS = 25  # stopping early is sound, and keeps the pass linear
_GRAPH_ROUNDS = 2  # the search for blocks is slow, and later rounds seldom gain from it
Equation = tuple[slice, slice, Ints]


class _Unsolvable(Exception):
    pass


def tighten(model: Model, check: Callable[[], None] = lambda: None) -> Model:
    """`check` is called before each round, and may raise to end the work."""
    try:
        for turn in range(_ROUNDS):
            check()
            equations = _equations(model)
            model = _balanced(model, equations)
            forced, dead = _by_bounds(model)
            dead |= _by_colours(model, forced)
            if turn < _GRAPH_ROUNDS:
                dead |= stranded_edges(model, forced) | _by_connections(model, forced, dead)
            if not dead.any():
                break
            model, equations = model.pruned(dead), []
    except _Unsolvable:
        return model.contradicted()
    if model.connections:
        model = replace(model, connections=model.connections.without())
    return _without_idle_items(model, equations)


def relaxed(model: Model, sweep: Sweep) -> Model:
    """Without lower bounds that follow from the decisions: full cells have used every piece."""
    lo, decided = model.lo.copy(), marked(model.n_items, sweep.items)
    for a, b, sizes in _equations(model):
        most = model.capacity[b]
        if decided[a].all() and not decided[b].any() and lo[a].sum() >= most @ sizes:
            lo[b] = np.where(most >= lo[b], 0, lo[b])
    return model.with_bounds(lo, model.hi)


def _by_bounds(model: Model) -> tuple[Bools, Bools]:
    """The options that some item cannot do without, and those that no longer fit beside them."""
    margins = Margins(model, model.forced)
    if model.is_hopeless or margins.broken.any():
        raise _Unsolvable
    return model.forced, marked(model.n_options, margins.too_heavy()[0])


def _by_connections(model: Model, forced: Bools, dead: Bools) -> Bools:
    """The options that nothing could connect."""
    if model.connections is None:
        return dead
    cut_off = model.connections.ruled_out(forced, forced | ~dead)
    if cut_off is None:
        raise _Unsolvable
    return cut_off


def _by_colours(model: Model, forced: Bools) -> Bools:
    """The options with a colour that some choice rules out.

    A choice *binds* a shared item if all its options colour that item. Say that a seam is bound by
    the cell on its left, whose options offer red and blue, and by the one on its right, which
    offers blue and green. Only blue is offered by both, so the red and green options are dead.
    """
    dead = np.zeros(model.n_options, bool)
    # These arrays, and the next three, have an entry for each use of a shared item.
    option, shared, colour = model.colours.row, model.colours.column, model.colours.value
    if not len(option):
        return dead
    choice_of, choice_size = _choices(model, forced)
    choice = choice_of[option]
    pair, _, pair_shared = numbered_pairs(choice, shared)
    hue, *_ = numbered_pairs(shared, colour)

    binds = np.bincount(pair)[pair] == choice_size[choice]
    binders = totals(pair_shared[distinct(pair[binds])], model.n_shared)  # for each shared item
    *_, offered_hues = numbered_pairs(pair[binds], hue[binds])
    offers = totals(offered_hues, int(hue.max()) + 1)  # for each hue, the binders that offer it
    dead[option[offers[hue] < binders[shared]]] = True
    return dead


def _choices(model: Model, forced: Bools) -> tuple[Ints, Ints]:
    """Sets of options of which a solution has one: a required decision's, or one that is forced.

    Returns the set of each option, and the size of each set; -1 if a solution may have none of it.
    """
    decisions, owner = model.decisions, model.owners(model.decisions)
    owned = totals(owner, len(decisions))
    certain = (model.lo[decisions] > 0) & (owned == model.supply[decisions])
    alone = len(decisions) + np.arange(model.n_options)
    sizes = np.concatenate([np.where(certain, owned, -1), np.ones(model.n_options, np.int64)])
    return np.where(forced, alone, owner), sizes


def _entries(model: Model, family: Family) -> tuple[Ints, Ints, Ints]:
    """The options, items (numbered within the family) and weights of a family's entries."""
    table, items = model.coverers, family.items
    span = slice(table.start[items.start], table.start[items.stop])
    members = np.repeat(
        np.arange(len(items), dtype=np.int32), table.lengths[items.start : items.stop]
    )
    return table.column[span], members, table.value[span]


def _may_be_a_side(model: Model, family: Family) -> bool:
    """Every option must cover the family. This looks only at the total, and at two options."""
    supply = model.supply[family.items.start : family.items.stop].sum()
    if family.implied or not 0 < model.n_options <= supply:
        return False
    ends = model.covers[0], model.covers[model.n_options - 1]
    return all(any(item in family.items for item, _ in entries) for entries in ends)


def _equations(model: Model) -> list[Equation]:
    """Counting arguments (A, B, sizes): the cover of all of A is that of B, weighed by sizes.

    The cells covered are the pieces used, weighed by their areas.
    """
    loads, members = {}, {}
    families = [family for family in model.families if _may_be_a_side(model, family)]
    for family in families if len(families) > 1 else ():
        option, item, weight = _entries(model, family)
        load = totals(option, model.n_options, weight)
        if load.all():
            loads[family] = load
            if load.max() == 1:
                members[family] = np.empty_like(item)
                members[family][option] = item
    equations: list[Equation] = []
    for one, other in permutations(loads, 2):
        if other in members:
            sizes = np.zeros(len(other.items), np.int64)
            sizes[members[other]] = loads[one]
            if np.array_equal(sizes[members[other]], loads[one]):
                spans = (slice(family.items.start, family.items.stop) for family in (one, other))
                equations.append((next(spans), next(spans), sizes))
    return equations


def _balanced(model: Model, equations: list[Equation]) -> Model:
    """Where one side of an equation can only just reach the other, both are pinned."""
    lo, hi = model.lo.copy(), model.hi.copy()
    for a, b, sizes in equations:
        most = np.minimum(hi, model.supply)
        for full, bare, slack in (
            (a, b, most[a].sum() - lo[b] @ sizes),
            (b, a, most[b] @ sizes - lo[a].sum()),
        ):
            if slack < 0 or (most < lo).any():
                raise _Unsolvable
            if slack == 0:
                lo[full], hi[bare] = most[full], lo[bare]
                break
        else:  # a piece for which the others leave little room gets a bound, and so is counted
            room = most[a].sum()
            copies = lo[b] + (room - lo[b] @ sizes) // np.maximum(sizes, 1)
            is_scarce = (sizes > 0) & (copies < most[b]) & (copies * sizes < SMALL_SHARE * room)
            hi[b] = np.where(is_scarce, copies, hi[b])
    if np.array_equal(lo, model.lo) and np.array_equal(hi, model.hi):
        return model
    return model.with_bounds(lo, hi)


def _without_idle_items(model: Model, equations: list[Equation]) -> Model:
    """Without items that can never be broken, and totals that the other items settle."""
    idle = (model.lo == 0) & (model.hi >= model.supply)
    exact = model.lo == model.capacity
    for a, b, sizes in equations:
        used = np.flatnonzero(sizes) + b.start
        if len(used) == 1 and exact[a].all() and model.supply[a].astype(bool).sum() > 1:
            times, left = divmod(int(model.lo[a].sum()), int(sizes.max()))
            idle[used] |= not left and model.lo[used[0]] <= times <= model.hi[used[0]]
    for sweep in model.sweeps:
        idle[sweep.items] = False
    if model.edges is not None:
        idle[model.edges.column] = idle[model.edges.value] = False
    if model.extreme is not None:
        idle[model.extreme.item] = False
    return model.without(np.flatnonzero(idle))
