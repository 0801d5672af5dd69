"""Finds the structure that a beam needs: sites, joined in pairs by links.

Both are exactly-once items, and every option belongs to one of them. A *port* is a shared item
that the options of one site and of one link colour; its colours are *labels*. A link has two ports,
and an option for each pair of labels. A pair *misfits* if its option covers the item to be spared.

    site A --- port --- link --- port --- site B

So the sites' options settle those of the links, and a search need only choose the former.
"""

import numpy as np

from puzzlec.compiler.model import Model
from puzzlec.compiler.model.arrays import Bools, Ints, components, distinct, marked, totals
from puzzlec.solvers.backend import Unfit
from puzzlec.solvers.jit.words import ranks

MOST_PORTS = 7  # of a site, since the kernel counts misfits in three bits
_LARGEST_TABLE = 1 << 25  # entries


def require(is_met: object, lack: str) -> None:
    if not is_met:
        raise Unfit(lack)


def require_room(entries: int) -> None:
    require(entries <= _LARGEST_TABLE, "its tables would be too large")


class Sites:
    """A *placement* is an option of a site. Sites and placements have numbers of their own."""

    def __init__(self, model: Model) -> None:
        require(model.side_rules == {"bounds", "colours"}, "it needs colours, and no other rule")
        require(model.n_options and not model.is_hopeless, "it has no solution")
        require(model.colours.value.min(initial=0) >= 0, "some colours are negative")
        self.model = model = model.essential()
        self.spared = _spared_item(model)
        decisions = model.decisions[np.argsort(-model.supply[model.decisions], kind="stable")]
        owner = decisions[model.owners(decisions)]  # of an option's decisions, the widest
        is_owner = marked(model.n_items, owner)
        is_whole = (model.supply == totals(owner, model.n_items)) & (model.lo == 1)
        require(is_whole[is_owner].all(), "its decisions overlap or are optional")
        pays = marked(model.n_options, model.coverers.columns(self.spared))
        is_link = is_owner & _are_links(model, owner, pays)
        require(is_link[owner[pays]].all(), "what it spares is not only on links")

        #: For each site its item, and for each placement its option and its site.
        self.items = np.flatnonzero(is_owner & ~is_link)
        self.options = np.flatnonzero(~is_link[owner])
        self.site = np.searchsorted(self.items, owner[self.options])
        self.n_labels = 1 + int(model.colours.value.max())
        require_room(model.n_shared * self.n_labels**2)
        self._read_links(np.flatnonzero(is_link[owner]), owner, pays)
        self._read_ports()

    def __len__(self) -> int:
        return len(self.items)

    def _read_links(self, options: Ints, owner: Ints, pays: Bools) -> None:
        model, entries = self.model, self.model.colours.take(options)
        ports, labels = entries.column.reshape(-1, 2), entries.value.reshape(-1, 2)
        pairs = distinct(owner[options, None].astype(np.int64) << 32 | ports)
        self.ports = distinct(ports)
        n_links = len(distinct(owner[options]))
        require(len(pairs) == len(self.ports) == 2 * n_links, "its links do not pair off the ports")
        #: The port at the other end of each port's link.
        self.mate = np.full(model.n_shared, -1)
        self.mate[ports] = ports[:, ::-1]
        #: The link's option, by a port, its label and its mate's label.
        self.meeting = np.full((model.n_shared, self.n_labels, self.n_labels), -1, np.int32)
        self.meeting[ports, labels, labels[:, ::-1]] = options[:, None]
        self.fits = (self.meeting >= 0) & ~pays[self.meeting]

    def _read_ports(self) -> None:
        model, entries = self.model, self.model.colours.take(self.options)
        #: The site of each port.
        self.home = np.full(model.n_shared, -1)
        self.home[entries.column] = self.site[entries.row]
        is_private = (self.home[entries.column] == self.site[entries.row]).all()
        is_paired = ((self.home >= 0) == (self.mate >= 0)).all()
        require(is_private and is_paired, "some colours are not between a site and a link")
        homes = self.home[self.ports]
        require((homes != self.home[self.mate[self.ports]]).all(), "a site is linked to itself")
        self.degree = totals(homes, len(self))
        require(self.degree.max() <= MOST_PORTS, f"a site has over {MOST_PORTS} links")
        require((entries.lengths == self.degree[self.site]).all(), "a port may stay blank")

        #: Each port's place among those of its site, and each placement's labels in that order.
        self.side = np.zeros(model.n_shared, np.int64)
        self.side[self.ports] = ranks(homes)
        self.labels = np.zeros((len(self.options), self.degree.max()), np.int32)
        self.labels[entries.row, self.side[entries.column]] = entries.value
        occurs = np.zeros((model.n_shared, self.n_labels), bool)
        occurs[entries.column, entries.value] = True
        may_meet = occurs[:, :, None] & occurs[self.mate][:, None, :]
        require((self.meeting[may_meet] >= 0).all(), "some labels may not meet at all")

    def label_classes(self) -> tuple[Ints, Ints]:
        """For each label its class, and the class that it waits for. All that it fits are in that.

        If a fits a, and b fits c, the classes are [0, 1, 2] and they wait for [0, 2, 1].
        """
        own, other = np.nonzero(self.fits.any(axis=0))
        least = components(2 * self.n_labels, own, self.n_labels + other)
        classes = np.searchsorted(distinct(least), least)
        return classes[: self.n_labels], classes[self.n_labels :]

    def solution(self, placements: Ints) -> list[int]:
        """The options of the sites and of the links, from a placement for each site in turn."""
        near = self.ports[self.ports < self.mate[self.ports]]
        one, other = (
            self.labels[placements[self.home[ports]], self.side[ports]]
            for ports in (near, self.mate[near])
        )
        return [*self.options[placements].tolist(), *self.meeting[near, one, other].tolist()]


def _spared_item(model: Model) -> int:
    """The extreme's item; or the one that most options which join two colours have in common."""
    joins = (model.colours.lengths == 2) & (model.covers.lengths == 2)
    uses = totals(model.covers.column[joins[model.covers.row]], model.n_items)
    uses[model.decisions] = 0
    uses[uses != model.supply] = 0
    item = int(uses.argmax()) if model.extreme is None else model.extreme.item
    require(uses[item], "it counts no misfits")
    require(model.extreme is None or not model.extreme.most, "it seeks the most of something")
    return item


def _are_links(model: Model, owner: Ints, pays: Bools) -> Bools:
    """For each item, whether its options only join two colours.

    So may those of a site with two ports. Of two such neighbours, the link is the one that pays.
    """
    only_joins = (model.colours.lengths == 2) & (model.covers.lengths == 1 + pays)
    could_be = ~marked(model.n_items, owner[~only_joins])
    is_paying = marked(model.n_items, owner[pays])
    colourer, port = owner[model.colours.row], model.colours.column
    is_taken = marked(model.n_shared, port[is_paying[colourer]])
    return could_be & (is_paying | ~marked(model.n_items, colourer[is_taken[port]]))
