"""The one model that every kind lowers to and every backend solves.

It is exact cover with colours and multiplicities (Knuth, TAOCP 7.2.2.1). A solution is a set of
options such that

- each *item* is covered between `lo` and `hi` times, counting weights;
- the options agree on the colour of each *shared item*;
- if the model has `edges`, those of the chosen options form one cycle;
- if it has `connections`, what the chosen options put in each hangs together.

Four queens has an option for each cell. The option "queen at (1,3)" covers the items "row 1",
"column 3" and two diagonals.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from puzzlec.compiler.model.arrays import Bools, Ints, Sparse, distinct, marked, totals
from puzzlec.compiler.model.connections import Connections
from puzzlec.compiler.model.names import NameBlock, Names

UNBOUNDED = 1 << 40


class Family(NamedTuple):
    """Items of one sort, such as the rows. Counting arguments compare two families."""

    name: str
    items: range
    implied: bool = False  # follows from the rest: it prunes, and may be ignored


class Sweep(NamedTuple):
    """An order of decisions: items covered at most once, of which every option covers one."""

    name: str
    items: Ints


class Symmetry(NamedTuple):
    """A permutation of the options that carries solutions to solutions."""

    name: str
    mirror: bool
    image: Ints


class Extreme(NamedTuple):
    """An item to be covered as often, or as seldom, as can be."""

    item: int
    most: bool


class Statement(NamedTuple):
    """The rules that some items spell out, for solvers that can take them whole.

    Options and items are numbered as in the lowering. A rule is known by its place.
    """

    rules: Mapping[int, Any]  # records of `rules.records`, which is built on the model
    variables: Sequence[Any]
    option: Ints  # for each literal, its option or a negative number; -1 is the last literal
    states: dict[int, list[dict[int, int]]]  # for each automaton and layer, each state's literal
    connections: dict[int, int]  # of the loops
    items: range  # all that the rule set gave, its variables included
    item_rules: Ints  # for each item of the model
    #: The model as it was built. A rule stands for its items only while they are like this.
    lo: Ints
    hi: Ints
    covers: Sparse


@dataclass(frozen=True, eq=False)
class Model:
    """Options, items and shared items are numbered from 0. Nothing may change its arrays."""

    lo: Ints
    hi: Ints
    covers: Sparse  # for each option: (item, weight)
    colours: Sparse  # for each option: (shared item, colour)
    edges: Sparse | None  # for each option: (node, node); a node is an item covered twice
    families: tuple[Family, ...]
    sweeps: tuple[Sweep, ...]  # the first is the textbook order
    item_names: Names
    shared_names: Names
    option_names: Names  # by the numbers of the lowering, as in `origin`
    origin: Ints  # each option's number before any pass
    symmetries: tuple[Symmetry, ...] = ()  # a group, the identity first; or none
    extreme: Extreme | None = None  # of a backend's methods, only `improve` sees one
    connections: Connections | None = None
    settled: Extreme | None = None  # a hint: this item's bounds are at its extreme
    #: A hint, by the numbers of the lowering: each option's value in the integer view, or 0.
    numbers: Ints | None = None
    statement: Statement | None = None  # a hint: the rules that some of the items spell out

    @property
    def n_options(self) -> int:
        return len(self.covers)

    @property
    def n_items(self) -> int:
        return len(self.lo)

    @property
    def n_shared(self) -> int:
        return len(self.shared_names)

    @property
    def size(self) -> int:
        """The number of entries."""
        return len(self.covers.column) + len(self.colours.column)

    @property
    def side_rules(self) -> set[str]:
        """What the model asks for. A backend must know each: see `Backend.side_rules`."""
        used = {
            "bounds": True,
            "colours": self.n_shared > 0,
            "cycle": self.edges is not None,
            "connections": self.connections is not None,
        }
        return {rule for rule, is_used in used.items() if is_used}

    @property
    def decisions(self) -> Ints:
        """The items that the textbook search decides, in its order."""
        return self.sweeps[0].items

    @property
    def has_optional_decisions(self) -> bool:
        """Whether half of them or more may be left out, as the cells are when pieces are few."""
        return 2 * int(np.count_nonzero(self.lo[self.decisions])) <= len(self.decisions)

    @cached_property
    def coverers(self) -> Sparse:
        """For each item: (option, weight)."""
        return self.covers.transposed(self.n_items)

    @cached_property
    def colourers(self) -> Sparse:
        """For each shared item: (option, colour)."""
        return self.colours.transposed(self.n_shared)

    @cached_property
    def supply(self) -> Ints:
        """How often each item would be covered if every option were chosen."""
        return totals(self.covers.column, self.n_items, self.covers.value)

    @property
    def capacity(self) -> Ints:
        """The most that each item can be covered."""
        return np.minimum(self.hi, self.supply)

    @property
    def is_hopeless(self) -> bool:
        """Whether some item needs more cover than there is, or than it may have."""
        return bool((self.capacity < self.lo).any())

    @cached_property
    def forced(self) -> Bools:
        """For each option, whether some item cannot do without it."""
        is_needed = (self.supply - self.lo)[self.covers.column] < self.covers.value
        return marked(self.n_options, self.covers.row[is_needed])

    @cached_property
    def graphs(self) -> list[Connections]:
        """The connections, and the route as one more. Besides, a route needs some edge."""
        graphs = [self.connections] if self.connections else []
        if (edges := self.edges) is not None:
            ends = np.concatenate([edges.column, edges.value])
            visitors = Sparse.of_pairs(self.n_items, ends, np.tile(edges.row, 2)).lengths
            is_certain = (self.lo > 0) & (visitors == self.coverers.lengths) & (visitors > 0)
            graphs.append(Connections.of_cycle(edges, is_certain))
        return graphs

    @property
    def is_pair(self) -> Bools:
        """For each item, whether it takes exactly one of two options: a truth value."""
        exact = (self.lo == 1) & (self.hi == 1)
        pairs: Bools = exact & (self.supply == 2) & (self.coverers.lengths == 2)
        return pairs

    @cached_property
    def addable(self) -> Bools:
        """For each option, whether it covers no exact item, and so might join a solution."""
        exact = (self.lo == self.hi)[self.covers.column] & (self.covers.value > 0)
        return ~marked(self.n_options, self.covers.row[exact])

    @property
    def too_heavy(self) -> Ints:
        """The options that cover some item too often all by themselves."""
        return distinct(self.covers.row[self.covers.value > self.hi[self.covers.column]])

    @property
    def total(self) -> int | None:
        """The item at its extreme; or one that counts most options, where the decisions do not."""
        if self.settled:
            return self.settled.item
        if self.extreme or not (self.n_items and self.has_optional_decisions):
            return None
        item = int(np.argmax(self.coverers.lengths))
        counts_most = 2 * self.coverers.lengths[item] > self.n_options
        return item if counts_most and self.hi[item] > 1 else None

    def worths(self, item: int) -> Ints:
        """How often each option covers an item."""
        return totals(self.coverers.columns(item), self.n_options, self.coverers.values(item))

    def uses(self, items: Ints) -> Sparse:
        """For each option: (place in `items`, weight)."""
        place = np.full(self.n_items, -1, np.int32)
        place[items] = np.arange(len(items))
        covers = self.covers.keep(place[self.covers.column] >= 0)
        return replace(covers, column=place[covers.column])

    def name(self, option: int) -> str:
        return self.option_names[int(self.origin[option])]

    def family(self, name: str) -> list[int]:
        return [item for family in self.families if family.name == name for item in family.items]

    def owners(self, decisions: Ints) -> Ints:
        """For each option, the place in `decisions` of the first one that it covers."""
        place = np.full(self.n_items, len(decisions))
        place[decisions] = np.arange(len(decisions))
        if not self.n_options:
            return place[:0]
        return np.minimum.reduceat(place[self.covers.column], self.covers.start[:-1])

    def keeping(self, live: Bools) -> "Model":
        """With only the live options. The symmetries stay if they respect the choice."""
        if live.all():
            return self
        kept = np.flatnonzero(live)
        number = np.where(live, np.cumsum(live) - 1, -1)
        respected = all(live[symmetry.image[kept]].all() for symmetry in self.symmetries)
        return replace(
            self,
            covers=self.covers.take(kept),
            colours=self.colours.take(kept),
            edges=None if self.edges is None else self.edges.take(kept),
            connections=self.connections and self.connections.renumbered(number, len(kept)),
            origin=self.origin[kept],
            symmetries=tuple(
                symmetry._replace(image=number[symmetry.image[kept]])
                for symmetry in (self.symmetries if respected else ())
            ),
        )

    def pruned(self, dead: Bools) -> "Model":
        """Without these options, which are in no solution; and so neither are their images."""
        live = ~dead
        for symmetry in self.symmetries:
            live[symmetry.image[~live]] = False
        return self.keeping(live)

    def contradicted(self) -> "Model":
        """With no option, and an item that needs one."""
        empty = self.keeping(np.zeros(self.n_options, bool))
        return empty.requiring(["a contradiction"], np.zeros(0, np.int64))

    def bounded(self, item: int, lo: int, hi: int) -> "Model":
        """With new bounds on one item."""
        new_lo, new_hi = self.lo.copy(), self.hi.copy()
        new_lo[item], new_hi[item] = lo, hi
        return self.with_bounds(new_lo, new_hi)

    def with_bounds(self, lo: Ints, hi: Ints) -> "Model":
        """The tables that were worked out for this model hold for that one too."""
        model = replace(self, lo=lo, hi=hi)
        for table in {"coverers", "colourers", "supply"} & vars(self).keys():
            vars(model)[table] = vars(self)[table]
        return model

    def without(self, items: Iterable[int]) -> "Model":
        """With no demands on these items. None may be a decision or a node."""
        gone = marked(self.n_items, list(items))
        if not gone.any():
            return self
        return replace(
            self,
            lo=np.where(gone, 0, self.lo),
            hi=np.where(gone, UNBOUNDED, self.hi),
            covers=self.covers.keep(~gone[self.covers.column]),
        )

    def waiving(self, connections: Iterable[int]) -> "Model":
        """With no demand that these hang together. The others keep their numbers."""
        rest = self.connections and self.connections.without(connections)
        return replace(self, connections=rest, symmetries=())

    def essential(self) -> "Model":
        """Without the items that only prune."""
        return self.without(i for family in self.families if family.implied for i in family.items)

    def requiring(self, names: NameBlock, options: Ints) -> "Model":
        """With one more exactly-once item for each name, covered by the option beside it."""
        return self.demanding(names, options, np.arange(len(options)), 1)

    def demanding(
        self, names: NameBlock, options: Ints, items: Ints, hi: int, *, implied: bool = False
    ) -> "Model":
        """With an item for each name, to be covered 1 to `hi` times. `items` count from 0."""
        new = range(self.n_items, self.n_items + len(names))
        return replace(
            self,
            lo=np.append(self.lo, np.full(len(names), 1)),
            hi=np.append(self.hi, np.full(len(names), hi)),
            covers=self.covers.plus(self.n_options, (options, new.start + items, 1)),
            families=(*self.families, Family("either" if implied else "required", new, implied)),
            item_names=self.item_names.plus(names),
            symmetries=self.symmetries if implied else (),
        )


class Dominance(NamedTuple):
    """Models with the same options that are easier to search, since they allow no detour."""

    tight: Model  # its solutions are among the model's
    loose: Model  # only a test: if it has no solution, `tight` has them all
    rest: Model  # has some of the model's solutions, if there are any and `tight` has none


def bounds_text(lo: int, hi: int) -> str:
    """Bounds as a spec writes them."""
    if hi >= UNBOUNDED:
        return f"{lo}..any" if lo else "any"
    return str(lo) if lo == hi else f"{lo}..{hi}"
