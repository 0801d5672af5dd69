"""An integer model in the making. It folds constants, and drops rules that cannot fail."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from puzzlec.compiler.integer.model import (
    NO_OPTION,
    Extension,
    Integer,
    IntegerModel,
    Literal,
    Rule,
    Term,
)
from puzzlec.compiler.model.arrays import grouped
from puzzlec.compiler.rules.records import Clause, Linear, Objective


class Draft:
    def __init__(self, n_options: int) -> None:
        self.variables: list[Integer] = []
        self.decisions: list[int] = []
        self.rules: list[Rule] = []
        #: For each option, literals of which one holds if it is chosen, and none otherwise.
        #: Only an edge has two: one for each direction.
        self.literals: list[tuple[Literal, ...]] = [()] * n_options
        #: For each variable, those that are functions of it, with a value for each of its own.
        self._columns: dict[int, dict[int, Sequence[int]]] = defaultdict(dict)

    def decision(self, name: str, option_of: Mapping[int, int]) -> int:
        """A variable to search on, from the option of each value."""
        values = tuple(sorted(option_of))
        self.decisions.append(len(self.variables))
        self.variables.append(Integer(name, values, tuple(map(option_of.__getitem__, values))))
        return len(self.variables) - 1

    def helper(self, name: str, values: Iterable[int]) -> int:
        """A variable that the caller's rules must determine."""
        domain = tuple(sorted(set(values)))
        self.variables.append(Integer(name, domain, (NO_OPTION,) * len(domain)))
        return len(self.variables) - 1

    def derive(self, helper: int, source: int, column: Sequence[int]) -> None:
        """The helper takes the entry of `column` that stands beside the source's value."""
        self._columns[source][helper] = column

    def any_of(self, name: str, literals: Sequence[Literal]) -> Literal:
        if len(literals) == 1:
            return literals[0]
        flag = Literal(self.helper(name, (0, 1)), 1)
        self.clause([-flag, *literals])
        self.bound([(literal, 1) for literal in literals], 0, 0, (-flag,))
        return flag

    def terms(self, entries: Iterable[tuple[int, int]]) -> list[Term]:
        """From pairs (option, weight)."""
        return [(literal, weight) for o, weight in entries for literal in self.literals[o]]

    def same(self, these: Sequence[Literal], those: Sequence[Literal]) -> None:
        """As many of these hold as of those."""
        terms = [(literal, 1) for literal in (*these, *(-literal for literal in those))]
        self.bound(terms, len(those), len(those))

    def clause(self, literals: Iterable[Literal]) -> None:
        still_open = []
        for literal in literals:
            if not self._is_fixed(literal):
                still_open.append(literal)
            elif literal.holds:
                return
        self.rules.append(Clause(tuple(still_open)))

    def bound(self, terms: Sequence[Term], lo: int, hi: int, when: Sequence[Literal] = ()) -> None:
        """If all of `when` hold, the true terms weigh from `lo` to `hi`."""
        if any(self._is_fixed(literal) and not literal.holds for literal in when):
            return
        when = [literal for literal in when if not self._is_fixed(literal)]
        sure = sum(w for literal, w in terms if literal.holds and self._is_fixed(literal))
        terms = [term for term in terms if not self._is_fixed(term[0])]
        total = sum(weight for _, weight in terms)
        lo, hi = max(lo - sure, 0), min(hi - sure, total)
        unless = [-literal for literal in when]
        if lo > hi:
            self.clause(unless)
        elif hi == total and 0 < lo <= min((weight for _, weight in terms), default=0):
            self.clause([*unless, *(literal for literal, _ in terms)])
        elif self._can_fail(terms, lo, hi):
            self.rules.append(Linear(tuple(terms), lo, hi, tuple(when)))

    def finished(self, objective: Objective[Literal] | None = None) -> IntegerModel:
        tables = [
            Extension(
                (source, *columns),
                tuple(zip(self.variables[source].values, *columns.values(), strict=True)),
            )
            for source, columns in self._columns.items()
        ]
        rules = (*tables, *self.rules)
        return IntegerModel(tuple(self.variables), tuple(self.decisions), rules, objective)

    def _is_fixed(self, literal: Literal) -> bool:
        return len(self.variables[literal.variable].values) == 1

    def _can_fail(self, terms: Sequence[Term], lo: int, hi: int) -> bool:
        """One queen in each of eight rows is eight queens, whatever the values."""
        least = most = sum(weight for literal, weight in terms if not literal.holds)
        for variable, literals in grouped((term[0].variable, term) for term in terms).items():
            gains: dict[int, int] = defaultdict(int)  # what each value adds to that
            for (_, value, holds), weight in literals:
                gains[value] += weight if holds else -weight
            other = [0] if len(gains) < len(self.variables[variable].values) else []
            least += min([*gains.values(), *other])
            most += max([*gains.values(), *other])
        return least < lo or most > hi
