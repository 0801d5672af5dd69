"""Builds a model from whole arrays at a time, so that a million options take no Python loop."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from puzzlec.compiler.model import Extreme, Family, Model, Sweep
from puzzlec.compiler.model.arrays import Bools, Ints, Sparse, distinct, marked
from puzzlec.compiler.model.connections import Connections, Switches, linked
from puzzlec.compiler.model.names import NameBlock, Names, Pattern

HEAVIEST = 1 << 20  # entries have 32 bits, and those of one option and item are added up


class Entries:
    """Triples of numbers, gathered in any order. The three arguments of `add` broadcast."""

    def __init__(self) -> None:
        self._parts: list[list[Ints]] = [[np.zeros(0, np.int32)] for _ in range(3)]

    @classmethod
    def of(cls, table: Sparse, new_rows: Ints | None = None) -> "Entries":
        entries, row = cls(), table.row if new_rows is None else new_rows[table.row]
        entries.add(row, table.column, table.value)
        return entries

    def add(self, *triple: ArrayLike) -> None:
        shape = np.broadcast(*triple).shape
        for part, numbers in zip(self._parts, triple, strict=True):
            part.append(np.full(shape, np.asarray(numbers), np.int32).ravel())

    def arrays(self) -> tuple[Ints, Ints, Ints]:
        for part in self._parts:
            part[:] = [np.concatenate(part)] if len(part) > 1 else part
        [first], [second], [third] = self._parts
        return first, second, third

    def _in_order(self) -> tuple[Ints, Ints, Ints, Bools]:
        """The triples by row and column, and which begin a new pair. This empties the store."""
        order = self._order()
        row, column, value = (part.pop()[order] for part in self._parts)
        is_new = np.ones(len(row), bool)
        is_new[1:] = (row[1:] != row[:-1]) | (column[1:] != column[:-1])
        return row, column, value, is_new

    def _order(self) -> Ints:
        row, column, _ = self.arrays()
        key = np.left_shift(row, 32, dtype=np.int64)
        key |= column
        return np.argsort(key, kind="stable")

    def summed(self, height: int) -> Sparse:
        row, column, value, is_new = self._in_order()
        if is_new.all():
            return Sparse.of_sorted(height, row, column, value)
        sums = np.add.reduceat(value, np.flatnonzero(is_new), dtype=np.int64)
        if sums.max() > np.iinfo(np.int32).max:
            raise ValueError("the weights of one option on one item add up to over 32 bits")
        return Sparse.of_sorted(height, row[is_new], column[is_new], sums)

    def agreed(self, height: int) -> tuple[Sparse, Ints]:
        """The table, and the rows that give one column two values."""
        row, column, value, is_new = self._in_order()
        torn = row[1:][~is_new[1:] & (value[1:] != value[:-1])]
        return Sparse.of_sorted(height, row[is_new], column[is_new], value[is_new]), distinct(torn)


class Builder:
    """Methods that make things return their numbers. Those that relate them take arrays."""

    def __init__(self) -> None:
        self._options, self._items, self._shared = Names(), Names(), Names()
        self._lo: list[Ints] = [np.zeros(0, np.int64)]
        self._hi: list[Ints] = [np.zeros(0, np.int64)]
        self._covers, self._colours = Entries(), Entries()
        self._edges: Entries | None = None
        self._connections = Names()
        self._rooted: list[bool] = []
        self._owners: list[Ints] = [np.zeros(0, np.int64)]
        self._n_nodes = 0
        self._presences, self._roots, self._links = Entries(), Entries(), Entries()
        self._families: list[Family] = []
        self._sweeps: list[Sweep] = []
        self._extreme: Extreme | None = None
        self._numbers: list[tuple[ArrayLike, ArrayLike]] = []

    @classmethod
    def extending(cls, model: Model) -> "Builder":
        """A builder that holds a model as it was built, so that more can be added."""
        if model.edges is not None or model.connections is not None:
            raise ValueError("a model with edges or connections cannot be extended")
        build = cls()
        build._options, build._items = model.option_names, model.item_names
        build._shared, build._extreme = model.shared_names, model.extreme
        build._lo, build._hi = [model.lo], [model.hi]
        build._families, build._sweeps = list(model.families), list(model.sweeps)
        build._covers, build._colours = Entries.of(model.covers), Entries.of(model.colours)
        if model.numbers is not None:
            build.number(np.arange(model.n_options), model.numbers)
        return build

    @property
    def n_items(self) -> int:
        return len(self._items)

    def options(self, names: NameBlock) -> Ints:
        self._options = self._options.plus(names)
        return np.arange(len(self._options) - len(names), len(self._options))

    def items(
        self,
        family: str,
        names: NameBlock,
        lo: ArrayLike = 1,
        hi: ArrayLike = 1,
        *,
        implied: bool = False,
    ) -> Ints:
        """A family of items, each to be covered `lo` to `hi` times."""
        numbers = range(len(self._items), len(self._items) + len(names))
        self._items = self._items.plus(names)
        self._lo.append(np.full(len(names), lo, np.int64))
        self._hi.append(np.full(len(names), hi, np.int64))
        self._families.append(Family(family, numbers, implied))
        return np.arange(numbers.start, numbers.stop)

    def family_of(self, item: int) -> str:
        return next(family.name for family in self._families if item in family.items)

    def shared(self, names: NameBlock) -> Ints:
        self._shared = self._shared.plus(names)
        return np.arange(len(self._shared) - len(names), len(self._shared))

    def cover(self, options: ArrayLike, items: ArrayLike, weight: ArrayLike = 1) -> None:
        weight = np.asarray(weight)
        if weight.min(initial=1) < 1 or weight.max(initial=1) > HEAVIEST:
            raise ValueError(f"a weight must be from 1 to {HEAVIEST}")
        self._covers.add(options, items, weight)

    def colour(self, options: ArrayLike, shared: ArrayLike, colour: ArrayLike) -> None:
        self._colours.add(options, shared, colour)

    def exclude(self, names: NameBlock, these: tuple[Ints, Ints], those: tuple[Ints, Ints]) -> None:
        """For each name: none of these options together with any of those.

        Each side is (options, the place in `names` of each one's exclusion).
        """
        shared = self.shared(names)
        for colour, (options, places) in enumerate((these, those)):
            self.colour(options, shared[places], colour)

    def connect(self, options: ArrayLike, tails: ArrayLike, heads: ArrayLike) -> None:
        """Give options edges between items that are covered exactly twice: the nodes."""
        self._edges = self._edges or Entries()
        self._edges.add(options, tails, heads)
        self.cover(options, tails)
        self.cover(options, heads)

    def connections(self, names: NameBlock, *, rooted: bool = False) -> Ints:
        """Graphs that each have at most one component; or, if rooted, a root in every component.

        In `present`, `link` and `root`, the option `connections.ALWAYS` stands for no condition.
        """
        self._connections = self._connections.plus(names)
        self._rooted += [rooted] * len(names)
        return np.arange(len(self._rooted) - len(names), len(self._rooted))

    def nodes(self, connections: ArrayLike) -> Ints:
        """A new node in each of these connections, in an array of the same shape."""
        owners = np.asarray(connections, np.int64)
        self._owners.append(owners.ravel())
        self._n_nodes += owners.size
        return np.arange(self._n_nodes - owners.size, self._n_nodes).reshape(owners.shape)

    def present(self, options: ArrayLike, nodes: ArrayLike) -> None:
        """A node is present if any of the options given for it is chosen."""
        self._presences.add(options, nodes, 0)

    def link(self, options: ArrayLike, tails: ArrayLike, heads: ArrayLike) -> None:
        """Two present nodes of a connection are joined if any option given for them is chosen."""
        self._links.add(options, tails, heads)

    def root(self, options: ArrayLike, nodes: ArrayLike) -> None:
        """A present node is a root if any of the options given for it is chosen."""
        self._roots.add(options, nodes, 0)

    def decide(self, name: str, *items: Ints) -> None:
        """Offer an order of at-most-once items to search in. The first is the textbook's."""
        self._sweeps.append(Sweep(name, np.concatenate(items)))

    def decide_also(self, *items: Ints) -> None:
        """Append these to every order."""
        self._sweeps = [Sweep(s.name, np.concatenate([s.items, *items])) for s in self._sweeps]

    def number(self, options: ArrayLike, values: ArrayLike) -> None:
        """The values, from 1, by which the integer view knows these options, such as digits."""
        self._numbers.append((options, values))

    def seek(self, item: int, *, most: bool) -> None:
        """Keep only the solutions that cover `item` most, or least."""
        self._extreme = Extreme(item, most)

    def build(self) -> Model:
        """The model. The builder is spent."""
        height = len(self._options)
        colours, torn = self._colours.agreed(height)
        if len(torn):
            self.cover(torn, self.items("clash", ["an option that clashes with itself"], 0, 0))
        if not self._sweeps:
            self.decide("as listed", np.flatnonzero(np.concatenate(self._hi) <= 1))
        self._decide_the_rest()
        return Model(
            lo=np.concatenate(self._lo),
            hi=np.concatenate(self._hi),
            covers=self._covers.summed(height),
            colours=colours,
            edges=Sparse.of(height, *self._edges.arrays()) if self._edges else None,
            families=tuple(self._families),
            sweeps=tuple(_distinct(self._sweeps)),
            item_names=self._items,
            shared_names=self._shared,
            option_names=self._options,
            origin=np.arange(height),
            extreme=self._extreme,
            connections=self._built_connections(height) if self._rooted else None,
            numbers=self._built_numbers(height) if self._numbers else None,
        )

    def _built_numbers(self, height: int) -> Ints:
        numbers = np.zeros(height, np.int32)
        for options, values in self._numbers:
            numbers[np.asarray(options)] = values
        return numbers

    def _built_connections(self, height: int) -> Connections:
        owner, rooted, size = np.concatenate(self._owners), np.array(self._rooted), self._n_nodes
        options, tails, heads = self._links.arrays()
        if (owner[tails] != owner[heads]).any():
            raise ValueError("a link must join two nodes of one connection")
        if not rooted[owner[self._roots.arrays()[1]]].all():
            raise ValueError("only a rooted connection has roots")
        tails, heads, links = linked(height, options, tails, heads)
        return Connections(
            names=self._connections,
            rooted=rooted,
            owner=owner,
            tails=tails,
            heads=heads,
            nodes=Switches.of(height, size, *self._presences.arrays()[:2]),
            roots=Switches.of(height, size, *self._roots.arrays()[:2]),
            links=links,
        )

    def _decide_the_rest(self) -> None:
        """An option that covers no decision is a decision of its own: take it or leave it."""
        option, item, _ = self._covers.arrays()
        is_decision = marked(len(self._items), self._sweeps[0].items)
        loose = np.flatnonzero(~marked(len(self._options), option[is_decision[item]]))
        if len(loose):
            names = Pattern("whether {}", [self._options[o] for o in loose.tolist()])
            own = self.items("choice", names, 0, 1)
            self.cover(loose, own)
            self.decide_also(own)


def _distinct(sweeps: Iterable[Sweep]) -> Iterable[Sweep]:
    first: dict[bytes, Sweep] = {}
    for sweep in sweeps:
        first.setdefault(sweep.items.tobytes(), sweep)
    return first.values()
