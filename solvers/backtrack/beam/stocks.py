"""What may be laid on each site, as bit masks, and the counters that limit it.

A *stock* is the item that a placement draws on. A state has a bit for each stock, which is cleared
when a stock of one is taken. A site's placements lie in *planes* of such bits, so that one `and`
finds those that are left:

                 stocks  a b c
    plane 0              a b c     each stock's first placement on this site
    plane 1              a . c     its second: the same piece, turned

A beam cannot go back, so it must not use up what later sites need. If 4 corners can only take the
5 pieces of some set, a counter lets the other sites have 1 of them. Another counter limits what is
taken beyond the stocks' lower bounds, and a stock of several has its own.
"""

import numpy as np

from puzzlec.compiler.model.arrays import Bools, Ints, Sparse, marked, totals
from puzzlec.solvers.backtrack.beam.sites import Sites, require, require_room
from puzzlec.solvers.jit.words import Words, packed_sets, ranks

LANES = 4  # a plane is a whole number of vectors of this many words


class Stocks:
    """A *slot* is a plane and a stock. Sites of one *sort* can take the same stocks."""

    def __init__(self, sites: Sites) -> None:
        self.sites = sites
        self._split(*_drawn(sites))
        site, n_stocks = sites.site[self.placement], len(self.copies)
        self.words = -(-n_stocks // (64 * LANES)) * LANES
        plane = ranks(site * n_stocks + self.stock)
        self.planes = 1 + int(plane.max())
        require_room(len(sites) * self.planes * self.words * 64)
        require_room(len(sites.mate) * sites.n_labels * self.planes * self.words)
        slot = plane * self.words * 64 + self.stock
        self.placement_at = np.zeros((len(sites), self.planes * self.words * 64), np.int32)
        self.placement_at[site, slot] = self.placement

        takes = np.zeros((len(sites), n_stocks), bool)
        takes[site, self.stock] = True
        sorts: dict[bytes, int] = {}
        self.sort = np.array([sorts.setdefault(row.tobytes(), len(sorts)) for row in takes])
        is_barred = self._count(np.array([np.frombuffer(row, bool) for row in sorts]))
        is_open = ~is_barred[self.sort[site], self.stock]
        #: For each site, how many stocks it may take, and which slots.
        self.choice = (takes & ~is_barred[self.sort]).sum(axis=1)
        self.open = self._masks(len(sites), site[is_open], slot[is_open])
        #: For each port and each label of its mate, the slots that fit.
        self.fitting = self._fitting(slot)

    def _split(self, placement: Ints, item: Ints) -> None:
        """An item of 2 to 5 becomes a stock of 2, which must be used, and a spare one of 3."""
        model, plenty = self.sites.model, len(self.sites)
        lo, hi = np.append(model.lo, 0), np.append(model.hi, plenty)
        copies = np.concatenate([lo, np.minimum(hi - lo, plenty)])
        part = np.concatenate([item, item + len(lo)])
        is_stock = marked(len(copies), part) & (copies > 0)
        self.placement = np.tile(placement, 2)[is_stock[part]]
        require(len(self.placement), "it has no solution")
        self.stock = (np.cumsum(is_stock) - 1)[part[is_stock[part]]]
        self.copies, self.is_spare = copies[is_stock], np.flatnonzero(is_stock) >= len(lo)

    def _count(self, takes: Bools) -> Bools:
        """Sets the counters. Returns, by sort and stock, whether one at zero forbids it."""
        n_sites, n_sorts = len(self.sites), len(takes)
        sizes = totals(self.sort, n_sorts)
        several = np.flatnonzero((self.copies > 1) & (self.copies < n_sites))
        require_room(takes.size * (len(several) + n_sorts + 1))
        counters = [(np.arange(len(self.copies)) == s, self.copies[s]) for s in several]
        needed = self.copies[~self.is_spare].sum()
        require(needed <= n_sites <= self.copies.sum(), "it has no solution")
        counters.append((self.is_spare, n_sites - needed))
        for wanted in takes:
            is_within = ~(takes & ~wanted).any(axis=1)
            slack = self.copies[wanted].sum() - sizes[is_within].sum()
            require(slack >= 0, "it has no solution")
            counters.append((wanted & ~is_within[:, None], slack))
        spends = np.stack([takes & spenders for spenders, _ in counters], axis=2)
        starts = np.array([start for _, start in counters])
        can_run_out = (starts > 0) & (starts < sizes @ spends.any(axis=1))
        self.counters = starts[can_run_out]
        row, counter = np.nonzero(spends[:, :, can_run_out].reshape(takes.size, -1))
        #: For each sort and stock, the counters that it takes one from.
        self.spends = Sparse.of_sorted(takes.size, row, counter, counter)
        is_barred: Bools = np.any(spends[:, :, starts <= 0], axis=2)
        return is_barred

    def _masks(self, height: int, row: Ints, slot: Ints) -> Words:
        return packed_sets(height, self.planes * self.words, row, slot)

    def _fitting(self, slot: Ints) -> Ints:
        sites = self.sites
        shown = sites.model.colours.take(sites.options[self.placement])
        rows = shown.column * sites.n_labels + shown.value
        showing = self._masks(len(sites.mate) * sites.n_labels, rows, slot[shown.row])
        port, own, other = np.nonzero(sites.fits)
        fitting = np.zeros_like(showing)
        first = port * sites.n_labels
        np.bitwise_or.at(fitting, first + other, showing[first + own])
        return fitting

    def contents(self) -> Sparse:
        """For each stock, the (port, label)s of the placement that shows the most of it."""
        sites = self.sites
        order = np.lexsort((-sites.degree[sites.site[self.placement]], self.stock))
        first = np.searchsorted(self.stock[order], np.arange(len(self.copies)))
        return sites.model.colours.take(sites.options[self.placement[order[first]]])


def _drawn(sites: Sites) -> tuple[Ints, Ints]:
    """The placements worth having, and the item that each draws on: `n_items` if there is none.

    An item that only one site can cover needs no counting. If it is needed, that site must do so.
    """
    model = sites.model
    covers = model.covers.take(sites.options)
    item, site = covers.column, sites.site[covers.row]
    require((covers.value == 1).all(), "it has weights")
    home = np.zeros(model.n_items, np.int64)
    home[item] = site
    is_drawn = marked(model.n_items, item[home[item] != site])
    is_needed = marked(model.n_items, item) & ~is_drawn & (model.lo > 0)
    require((model.lo[is_needed] == 1).all(), "it has no solution")
    n_met = totals(covers.row[is_needed[item]], len(covers))
    is_worthy = n_met == totals(home[is_needed], len(sites))[sites.site]
    is_worthy[covers.row[model.hi[item] == 0]] = False

    draws = covers.keep(is_drawn[item])
    require(draws.lengths.max() <= 1, "an option draws on several items")
    drawn = np.full(len(covers), model.n_items)
    drawn[draws.row] = draws.column
    is_supplied = marked(model.n_items + 1, drawn[is_worthy])[:-1]
    require(is_supplied[is_drawn & (model.lo > 0)].all(), "it has no solution")
    return np.flatnonzero(is_worthy), drawn[is_worthy]
