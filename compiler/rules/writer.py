"""Writes a `RuleSet`: folds constants, and defines helper variables as functions of others."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations
from operator import neg

from puzzlec.compiler.builder import HEAVIEST
from puzzlec.compiler.model.arrays import Key, grouped
from puzzlec.compiler.rules.records import (
    FALSE,
    TRUE,
    Clause,
    Linear,
    Lit,
    Reason,
    Rule,
    RuleSet,
    Table,
    Term,
    Variable,
)

When = tuple[Lit, ...]  # conditions, which all hold
LITERALS_A_TALLY = 6  # times the square of the number of literals that it counts
_FEW = 5  # literals; a count of so few is spelt out in clauses


class TooWide(Exception):
    """A sum under a condition, which would have to outweigh more terms than an option can."""


class Writer:
    """`require` and `bound` make demands. Methods that return a literal only define it."""

    def __init__(self, most: int, too_big: Callable[[int], None]) -> None:
        self.written = RuleSet()
        self.reason: Reason | None = None  # of the demands to come
        self._size, self._most, self._too_big = 0, most, too_big
        self._gates: dict[Hashable, Lit] = {}
        self._domains: set[tuple[Lit, ...]] = set()
        self._collected: list[Lit] | None = None

    def expect(self, literals: int) -> None:
        """Call `too_big` if the rules cannot take so many more."""
        if self._size + literals > self._most:
            self._too_big(self._size + literals)

    def expect_copies(self, copies: int) -> None:
        self.expect((copies - 1) * self._size)

    def add(self, rule: Rule, size: int, *, defines: bool = False) -> None:
        if isinstance(rule, Linear) and rule.when and len(rule.terms) > HEAVIEST:
            raise TooWide
        self._write(rule, size, None if defines else self.reason)

    def _write(self, rule: Rule, size: int, reason: Reason | None) -> None:
        self._size += size
        if self._size > self._most:
            self._too_big(self._size)
        self.written.rules.append(rule)
        self.written.reasons.append(reason)

    def variable(
        self, values: Sequence[Hashable], name: str = "", family: str = "helper"
    ) -> Variable:
        first = self.written.top + 1
        literals = (-first, first) if len(values) == 2 else tuple(range(first, first + len(values)))
        self.written.top = literals[-1]
        self._size += len(values)
        if name:
            self._domains.add(literals)
        self.written.variables.append(Variable(tuple(values), literals, name, family))
        return self.written.variables[-1]

    def boolean(self) -> Lit:
        self.written.top = literal = self.written.top + 1
        self._size += 2
        self.written.variables.append(Variable((False, True), (-literal, literal)))
        return literal

    def is_domain(self, literals: tuple[Lit, ...]) -> bool:
        """Whether these are all the literals of a visible variable, so that one of them holds."""
        return literals in self._domains

    # Demands.

    def is_certain(self, when: When) -> bool:
        """Whether a demand under these conditions holds in every solution."""
        return self._collected is None and all(literal == TRUE for literal in when)

    @contextmanager
    def collecting(self) -> Iterator[list[Lit]]:
        """Demands are not made; for each, the list gets a literal that says whether it is met."""
        outer, self._collected = self._collected, []
        try:
            yield self._collected
        finally:
            self._collected = outer

    @contextmanager
    def implying(self) -> Iterator[None]:
        """The demands follow from others, and only help a search that goes by the items."""
        first = len(self.written.rules)
        yield
        self.written.implied.update(range(first, len(self.written.rules)))

    def require(self, literals: Iterable[Lit], when: When = ()) -> None:
        """One of the literals holds."""
        clause = (*literals, *map(neg, when))
        if self._collected is None:
            self._clause(clause, self.reason)
        else:
            self._collected.append(self.any_of(clause))

    def define(self, *literals: Lit) -> None:
        """A clause that is part of a helper's definition."""
        self._clause(literals, None)

    def _clause(self, literals: tuple[Lit, ...], reason: Reason | None) -> None:
        if TRUE not in literals:
            if FALSE in literals:
                literals = tuple(literal for literal in literals if literal != FALSE)
            self._write(Clause(literals), len(literals), reason)

    def count(self, literals: Iterable[Lit], lo: int, hi: int, when: When = ()) -> None:
        self.bound([(literal, 1) for literal in literals], lo, hi, when)

    def bound(self, terms: Sequence[Term], lo: int, hi: int, when: When = ()) -> None:
        """The true terms weigh from `lo` to `hi`."""
        terms, sure, total = without_constants(terms)
        lo, hi = max(lo - sure, 0), min(hi - sure, total)
        if FALSE in when or (lo, hi) == (0, total):
            return
        when = tuple(literal for literal in when if literal != TRUE)
        if lo > hi:
            self.require((), when)
        elif self._collected is not None:
            enough, too_much = self.at_least(terms, lo), self.at_least(terms, hi + 1)
            self.require([self.all_of([enough, -too_much])], when)
        elif when and total == len(terms) and (total <= _FEW or hi == 0 or lo == total):
            literals = [literal for literal, _ in terms]
            for some in combinations(literals, total - lo + 1):
                self.require(some, when)
            for some in combinations(literals, hi + 1):
                self.require((), when + some)
        else:
            self.add(Linear(tuple(terms), lo, hi, when), len(terms) + len(when))

    def avoid(self, terms: Sequence[Term], lo: int, hi: int, when: When = ()) -> None:
        """The true terms do not weigh from `lo` to `hi`."""
        terms, sure, total = without_constants(terms)
        lo, hi = max(lo - sure, 0), hi - sure
        if len(terms) == total <= _FEW:
            for number in range(lo, min(hi, total) + 1):
                for some in combinations(range(total), number):
                    self.require([-x if k in some else x for k, (x, _) in enumerate(terms)], when)
        else:
            self.require([-self.at_least(terms, lo), self.at_least(terms, hi + 1)], when)

    def table(self, literals: Sequence[Lit], rows: Sequence[tuple[int, ...]]) -> tuple[Lit, ...]:
        """Demand for certain that the true literals are those of a row. Says which row it is."""
        if not rows:
            self.require(())
            return ()
        row = self.variable(rows)
        self.add(Table(tuple(literals), row), len(literals) + sum(map(len, rows)))
        return row.literals

    # Definitions.

    def any_of(self, literals: Iterable[Lit]) -> Lit:
        inputs = set(literals)
        if TRUE in inputs:
            return TRUE
        inputs.discard(FALSE)
        if len(inputs) < 2:
            return inputs.pop() if inputs else FALSE
        key = tuple(sorted(inputs))
        if key not in self._gates:
            if not inputs.isdisjoint(map(neg, key)):
                return TRUE
            gate = self._gates[key] = self.boolean()
            self.define(-gate, *key)
            for literal in key:
                self.define(-literal, gate)
        return self._gates[key]

    def any_by_key(self, pairs: Iterable[tuple[Key, Lit]]) -> dict[Key, Lit]:
        """For each key, whether one of its literals holds."""
        return {key: self.any_of(literals) for key, literals in grouped(pairs).items()}

    def all_of(self, literals: Iterable[Lit]) -> Lit:
        return -self.any_of(map(neg, literals))

    def both(self, one: Lit, other: Lit) -> Lit:
        if one == TRUE or other == FALSE:
            return other
        return one if other == TRUE or one == FALSE else -self.any_of((-one, -other))

    def and_any(self, one: Lit, others: Sequence[Lit]) -> Lit:
        """`both(one, any_of(others))`, in one variable."""
        gate = self.boolean()
        self.define(-gate, one)
        self.define(-gate, *others)
        for other in others:
            self.define(-one, -other, gate)
        return gate

    def differ(self, one: Lit, other: Lit) -> Lit:
        one, other = sorted((one, other), key=abs)
        if abs(one) == TRUE:
            return -one * other
        if abs(one) == abs(other):
            return FALSE if one == other else TRUE
        if (key := ("differ", one, other)) not in self._gates:
            gate = self._gates[key] = self.boolean()
            for sign in (1, -1):
                self.define(-gate, sign * one, sign * other)
                self.define(gate, sign * one, -sign * other)
        return self._gates[key]

    def at_least(self, terms: Sequence[Term], least: int) -> Lit:
        terms, sure, total = without_constants(terms)
        least -= sure
        if not 0 < least <= total:
            return TRUE if least <= 0 else FALSE
        if all(weight >= least for _, weight in terms):
            return self.any_of(literal for literal, _ in terms)
        if least == total:
            return self.all_of(literal for literal, _ in terms)
        if (key := ("at least", least, *terms)) not in self._gates:
            gate = self._gates[key] = self.boolean()
            self.add(Linear(tuple(terms), least, total, (gate,)), len(terms), defines=True)
            self.add(Linear(tuple(terms), 0, least - 1, (-gate,)), len(terms), defines=True)
        return self._gates[key]

    def counted(self, tally: Sequence[Lit], literal: Lit) -> list[Lit]:
        """A tally with one more literal. `tally[k]` says that more than k hold."""
        longer = []
        for had, nearly in zip([*tally, FALSE], [TRUE, *tally], strict=True):
            if TRUE in (abs(had), abs(nearly), abs(literal)):
                longer.append(self.any_of([had, self.both(nearly, literal)]))
                continue
            if (key := ("counted", had, nearly, literal)) not in self._gates:
                gate = self._gates[key] = self.boolean()
                self.define(-had, gate)
                self.define(-nearly, -literal, gate)
                self.define(-gate, had, literal)
                self.define(-gate, nearly)
            longer.append(self._gates[key])
        return longer

    def exactly(self, tally: Sequence[Lit]) -> dict[int, Lit]:
        """For each number that a tally may stand for, whether it does."""
        pairs = enumerate(zip([TRUE, *tally], [*tally, FALSE], strict=True))
        numbers = {number: self.both(reached, -passed) for number, (reached, passed) in pairs}
        return {number: literal for number, literal in numbers.items() if literal != FALSE}

    def how_many(self, literals: Iterable[Lit]) -> dict[int, Lit]:
        """For each possible number, whether so many of the literals hold."""
        terms, sure, total = without_constants([(literal, 1) for literal in literals])
        self.expect(LITERALS_A_TALLY * total**2)
        tally: list[Lit] = []
        for literal, _ in terms:
            tally = self.counted(tally, literal)
        return {sure + number: literal for number, literal in self.exactly(tally).items()}


def without_constants(terms: Sequence[Term]) -> tuple[list[Term], int, int]:
    """The open terms, the weight of the true ones, and the weight of the open ones."""
    rest, sure, total = [], 0, 0
    for term in terms:
        literal, weight = term
        if literal == TRUE:
            sure += weight
        elif literal != FALSE and weight:
            rest.append(term)
            total += weight
    return rest, sure, total
