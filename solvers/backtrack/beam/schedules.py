"""Orders in which to fill the sites, and estimates of how much promise a partial solution has.

The *frontier* is the ports of filled sites whose mates are still empty. A state keeps their labels,
each in a *register* that is used again once its link is closed.

For each class of labels, a state also has a *tally* of two numbers: how many of them the stocks
have left, and how many ports of the frontier wait for one. An *outlook* is a table that gives,
for a tally, the logarithm of the number of ways to go on without a misfit, give or take a constant.
"""

from collections.abc import Callable
from itertools import count
from math import lgamma

import numpy as np

from puzzlec.compiler.model.arrays import Ints, marked
from puzzlec.solvers.backtrack.beam.sites import MOST_PORTS, Sites
from puzzlec.solvers.backtrack.beam.stocks import Stocks
from puzzlec.solvers.jit.words import Floats

#: The columns of `Schedule.levels`. A port has two: itself, or its side if ahead; and its register.
SITE, N_BEHIND, N_PORTS, LEAST_MISFITS, PORTS = range(5)
LEVEL_SIZE = PORTS + 2 * MOST_PORTS
Outlook = Callable[[Ints, Ints], Floats]
_SHORTAGE = 2.0  # for each pair of labels that wait in vain


class Schedule:
    """An order of the sites, a level for each. Ports that face filled sites are listed first."""

    def __init__(self, sites: Sites, order: Ints) -> None:
        level_of = np.argsort(order)
        level = level_of[sites.home[sites.ports]]
        is_ahead = level < level_of[sites.home[sites.mate[sites.ports]]]
        self.levels = np.zeros((len(order), LEVEL_SIZE), np.int32)
        self.levels[:, SITE], self.levels[:, N_PORTS] = order, sites.degree[order]
        self.levels[:, N_BEHIND] = np.bincount(level[~is_ahead], minlength=len(order))
        # To end with enough misfits, a state must have those that the links ahead cannot give.
        n_ahead = len(sites.ports) // 2 - np.cumsum(self.levels[:, N_BEHIND])
        self.levels[:, LEAST_MISFITS] = sites.model.lo[sites.spared] - n_ahead

        turn = np.lexsort((is_ahead, level))
        ports, level, is_ahead = sites.ports[turn], level[turn], is_ahead[turn]
        registers = _registers(ports.tolist(), sites.mate[ports].tolist())
        self.n_registers = 1 + max(registers)
        column = PORTS + 2 * (np.arange(len(ports)) - np.searchsorted(level, level))
        self.levels[level, column] = np.where(is_ahead, sites.side[ports], ports)
        self.levels[level, column + 1] = registers


def schedules_of(stocks: Stocks) -> list[Schedule]:
    """The orders in which the model's sweeps meet the sites, with some sites brought forward.

    A site with one stock always comes first, or its neighbours would be filled in ignorance of it.
    Those with few are hard to fill from leftovers, so they may come next.
    """
    sites = stocks.sites
    is_site = marked(sites.model.n_items, sites.items)
    met = (sweep.items[is_site[sweep.items]] for sweep in sites.model.sweeps)
    swept = [np.searchsorted(sites.items, items) for items in met if len(items) == len(sites)]
    is_free, is_wide = stocks.choice > 1, 2 * stocks.choice > stocks.choice.max()
    orders = (
        order[np.argsort(rank[order], kind="stable")]
        for rank in (is_free, is_free + is_wide.astype(int))
        for order in swept
    )
    different = {order.tobytes(): order for order in orders}
    return [Schedule(sites, order) for order in different.values()]


def _registers(ports: list[int], mates: list[int]) -> list[int]:
    """The first port of a link takes a free register, and the second gives it back."""
    held: dict[int, int] = {}
    free: list[int] = []
    fresh = count()
    for port, mate in zip(ports, mates, strict=True):
        if mate in held:
            held[port] = held[mate]
            free.append(held[mate])
        else:
            held[port] = free.pop() if free else next(fresh)
    return list(held.values())


def using_all(left: Ints, waiting: Ints) -> Floats:
    """Every label that is left must be matched, so it pays to finish off the rare ones.

    With 7 left and 3 waiting, the other 4 make 2 links: there are 7! / 2! ways to deal them out.
    """
    half_factorial = np.array([lgamma(1 + n / 2) for n in range(2 * int(left.max()) + 1)])
    beyond = left - waiting
    pairings = np.where(beyond >= 0, half_factorial[beyond.clip(0)], -_SHORTAGE * beyond / 2)
    ways: Floats = half_factorial[2 * left] - pairings
    return ways


def using_some(left: Ints, waiting: Ints) -> Floats:
    """Pieces will be left over, so it pays to wait for common labels."""
    ways: Floats = waiting * np.log(left + 0.5)
    return ways
