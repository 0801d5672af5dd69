"""The model in conjunctive normal form. For four queens, the item "row 0" becomes

    (1 2 3 4)  (-1 -2) (-1 -3) (-1 -4) (-2 -3) (-2 -4) (-3 -4)

Variable `k + 1` says that option `k` is chosen. The other variables are auxiliary, and a solution
may have many values for them. Items of one shape, such as "two of these four", are encoded once and
then copied. Clauses are made as they are read, so that a large formula is never held in Python.

A *lazy* formula is for a solver that takes clauses as it goes. There, options that are equal or
opposite share a variable, and routes and connections wait for their `cuts`.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, compress, count, pairwise

import numpy as np

from puzzlec.compiler.cnf.colours import ColourAtoms
from puzzlec.compiler.cnf.connections import ConnectionRule
from puzzlec.compiler.cnf.counting import Clause, Clauses, Counting
from puzzlec.compiler.cnf.cuts import Cuts
from puzzlec.compiler.cnf.sums import Shape, Sums
from puzzlec.compiler.model import Model
from puzzlec.compiler.model.arrays import Ints, components, grouped, marked
from puzzlec.compiler.model.names import Names

_LONGEST_COPIED = 200  # options of an item; the clauses of a longer one are not held in memory
_CHUNK = 20_000  # clauses to make at a time


class Cnf:
    """One formula, whose clauses can be read once."""

    def __init__(
        self, model: Model, amo: str = "auto", card: str = "auto", *, lazy: bool = False
    ) -> None:
        self.model = model = model.essential()
        self._is_lazy, self._colours = lazy, ColourAtoms(model)
        #: For each option and then each colour, the literal that says that it is on.
        self.literals = self._merged() if lazy else np.arange(1, self._colours.end + 1)
        self._n_own = int(abs(self.literals[: model.n_options]).max(initial=0))
        self.counting = Counting(int(abs(self.literals).max(initial=0)), amo, card)
        self.rules = [ConnectionRule(graph, self.literals, self.counting) for graph in model.graphs]
        self._cuts = [Cuts(rule, model.forced) for rule in self.rules]
        self._first_counter = self.counting.top + 1
        #: For each shape in turn: its auxiliary variables, and the things that share them equally.
        self._counters: list[tuple[range, Names, Ints]] = []
        # For each solution in turn, lists are quicker than arrays.
        own = self.literals[: model.n_options]
        self._own: list[int] = own.tolist()
        self._negated: list[int] = (-own * ~model.forced if lazy else -own).tolist()
        self._addable: list[int] = np.flatnonzero(model.addable).tolist()

    @property
    def n_variables(self) -> int:
        return self.counting.top

    def clauses(self) -> Clauses:
        model, literals, sums = self.model, self.literals, Sums(self.model)
        if model.is_hopeless:
            yield []
        yield from literals[np.flatnonzero(model.forced), None].tolist()
        for block in chain(
            self._equations(), sums.clauses(literals), self._colours.clauses(literals)
        ):
            for start in range(0, len(block), _CHUNK):
                yield from block[start : start + _CHUNK].tolist()
        if model.edges is not None:
            yield literals[np.flatnonzero(model.edges.lengths)].tolist()
        for rule in self.rules:
            yield from rule.basis()
        for shape in sums.shapes():
            yield from self._counted(shape, model.item_names)
        for shape in self._colours.rivals():
            yield from self._counted(shape, model.shared_names)
        for rule in () if self._is_lazy else self.rules:
            yield from rule.complete()

    def meanings(self) -> Iterator[tuple[range, str]]:
        """What all the variables are for, in order, once the clauses have been read. Not lazy."""
        model, colours = self.model, self._colours
        for option in range(model.n_options):
            yield range(option + 1, option + 2), model.name(option)
        for shared, (start, end) in enumerate(pairwise(colours.palettes.start + colours.first + 1)):
            yield range(start, end), f"auxiliary: the colour of {model.shared_names[shared]}"
        variables = range(colours.end + 1, self._first_counter)
        yield variables, "auxiliary: what is in a route or a connection"
        for variables, names, owners in self._counters:
            each = len(variables) // len(owners)
            for row, owner in enumerate(owners.tolist()):
                yield variables[row * each : (row + 1) * each], f"auxiliary: counts {names[owner]}"
        yield range(variables.stop, self.n_variables + 1), "auxiliary: what is connected to what"

    def chosen(self, assignment: Sequence[int]) -> list[int]:
        """The options of an assignment, which lists variables in order and may stop early."""
        true = {*assignment[: self._n_own], *range(-self._n_own, -len(assignment))}
        return list(compress(count(), map(true.__contains__, self._own)))

    def cuts(self, chosen: Sequence[int]) -> list[Clause]:
        """Clauses of the whole formula that these options break; none if they are a solution."""
        size = self.model.n_options
        return [clause for cuts in self._cuts for clause in cuts.against(marked(size, chosen))]

    def blocking(self, chosen: Sequence[int]) -> Clause:
        """The clause that rules out this solution and no other, not even one that contains it."""
        clause = list(filter(None, map(self._negated.__getitem__, chosen)))  # 0: forced
        if self._addable:
            taken = set(chosen)
            clause += [self._own[option] for option in self._addable if option not in taken]
        return list(dict.fromkeys(clause))

    @cached_property
    def _equals(self) -> Ints:
        """Pairs of nodes that are equal. Node 2k says that atom k is true, and 2k + 1 false."""
        model, colours = self.model, self._colours
        pairs = model.coverers.take(np.flatnonzero(model.is_pair)).column.reshape(-1, 2)
        opposites = np.concatenate([pairs, colours.opposites()])
        return np.concatenate([2 * colours.equals(), 2 * opposites + np.arange(2)])

    def _merged(self) -> Ints:
        """A literal for each atom, with one variable for all that are equal or opposite."""
        size = self._colours.end
        tails, heads = np.concatenate([self._equals, self._equals ^ 1]).T
        leader, is_negated = np.divmod(components(2 * size, tails, heads)[::2], 2)
        variable = np.cumsum(leader == np.arange(size))[leader]
        return np.where(is_negated, -variable, variable)

    def _equations(self) -> Iterator[Ints]:
        """Blocks of clauses for the equal nodes that do not share a literal."""
        atoms, is_negated = np.divmod(self._equals, 2)
        pairs = np.where(is_negated, -self.literals[atoms], self.literals[atoms])
        pairs = pairs[pairs[:, 0] != pairs[:, 1]]
        yield pairs * [1, -1]
        yield pairs * [-1, 1]

    def _counted(self, shape: Shape, names: Names) -> Clauses:
        first = self.counting.top + 1
        yield from self._alike(self.literals[shape.atoms], shape.weights, shape.lo, shape.hi)
        self._counters.append((range(first, self.counting.top + 1), names, shape.owners))

    def _alike(self, literals: Ints, weights: list[int], lo: int, hi: int) -> Clauses:
        """Each row weighs from `lo` to `hi`: copies of a pattern whose variables are 1, 2, 3..."""
        counting = self.counting
        if (
            len(literals) == 1
            or not 0 < len(weights) <= _LONGEST_COPIED
            or lo > min(hi, sum(weights))
        ):
            for row in literals.tolist():
                yield from counting.between(list(zip(row, weights, strict=True)), lo, hi)
            return
        local = Counting(len(weights), counting.amo, counting.card)
        by_width = grouped((len(x), x) for x in local.between(list(enumerate(weights, 1)), lo, hi))
        blocks = [np.array(clauses, np.int64) for clauses in by_width.values()]
        step = 1 + _CHUNK // (1 + sum(map(len, blocks)))
        for start in range(0, len(literals), step):
            own = literals[start : start + step]
            fresh = counting.fresh(len(own) * (local.top - len(weights)))
            variables = np.hstack([own, np.arange(fresh.start, fresh.stop).reshape(len(own), -1)])
            for block in blocks:
                copies = variables[:, abs(block) - 1] * np.sign(block)
                yield from copies.reshape(len(own) * len(block), -1).tolist()
