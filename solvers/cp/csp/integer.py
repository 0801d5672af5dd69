"""The integer model for python-constraint, in the library's own constraints.

The library checks forward only when a constraint has one variable left. So whatever can be said of
two variables is, in one function for each pair. A helper that a table ties to a decision gets no
variable: the decision speaks for it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from constraint import (
    AllDifferentConstraint,
    FunctionConstraint,
    OptimizedBacktrackingSolver,
    Problem,
)

from puzzlec.compiler.integer.model import (
    Circuit,
    Extension,
    Graphs,
    IntegerModel,
    Literal,
    Regular,
    Rule,
    Term,
)
from puzzlec.compiler.model import UNBOUNDED
from puzzlec.compiler.rules.records import AllDifferent, Clause, Linear
from puzzlec.solvers.cp.csp import predicates
from puzzlec.solvers.cp.csp.predicates import Predicate

Poll = Callable[[], None]
_LONGEST = 200  # variables of an at-most-one rule that is split into pairs


class Reading(NamedTuple):
    """A number that follows from one of the library's variables."""

    variable: int
    value_of: dict[int, int]

    def plus(self, offset: int) -> "Reading":
        return Reading(self.variable, {own: n + offset for own, n in self.value_of.items()})


class FewestFirst(OptimizedBacktrackingSolver):  # type: ignore[misc]
    """The library's search, which would sort the variables only once, and has no time limit."""

    def __init__(self, poll: Poll) -> None:
        super().__init__(forwardcheck=True)
        self._poll = poll

    def getSortedVariables(self, domains: dict[int, list[int]], _: object) -> Iterable[int]:
        self._domains = domains
        return self

    def __iter__(self) -> Iterator[int]:
        """The search takes the first that has no value yet."""
        self._poll()
        domains = self._domains
        return iter(sorted(domains, key=lambda variable: len(domains[variable])))


def solutions(
    integer: IntegerModel, poll: Poll, adapt: Callable[[Any], Any] = lambda solver: solver
) -> Iterable[list[int]]:
    """The values of all the variables, lazily. `poll` is called often, and may raise."""
    translation = _Translation(integer, poll)
    if translation.is_hopeless:
        return []
    if not translation.domains:  # the library would say that no variables have no solution
        return [[]]
    readings = translation.readings
    return (
        [value_of[assignment[variable]] for variable, value_of in readings]
        for assignment in translation.problem(adapt(FewestFirst(poll))).getSolutionIter()
    )


class _Translation:
    def __init__(self, integer: IntegerModel, poll: Poll) -> None:
        self._poll = poll
        self.readings = [
            Reading(number, {value: value for value in variable.values})
            for number, variable in enumerate(integer.variables)
        ]
        decisions = set(integer.decisions)
        for table in (rule for rule in integer.rules if isinstance(rule, Extension)):
            for variable, column in _columns(table):
                if variable not in decisions:
                    self.readings[variable] = column
        own = [number for number, reading in enumerate(self.readings) if reading.variable == number]
        self.domains = {v: [*integer.variables[v].values] for v in (*integer.decisions, *own)}
        #: For two variables, and each value of the first, the second's bad values as bits.
        self._clashes: dict[tuple[int, int], dict[int, int]] = defaultdict(lambda: defaultdict(int))
        self._constraints: list[tuple[Any, Sequence[int]]] = []
        self._is_false = False
        for rule in integer.rules:
            poll()
            self._add(rule)

    @property
    def is_hopeless(self) -> bool:
        return self._is_false or not all(self.domains.values())

    def problem(self, solver: Any) -> Problem:
        problem = Problem(solver)
        for variable, domain in self.domains.items():
            problem.addVariable(variable, domain[::-1])  # the last value is tried first
        for pair, clashes in self._clashes.items():
            self._poll()
            problem.addConstraint(lambda a, b, bad=clashes: not bad[a] >> b & 1, pair)
        for constraint, variables in self._constraints:
            problem.addConstraint(constraint, variables)
        return problem

    def _add(self, rule: Rule) -> None:
        match rule:
            case Clause():
                self._linear(Linear(tuple((x, 1) for x in rule.literals), 1, len(rule.literals)))
            case Linear():
                self._linear(rule)
            case AllDifferent():
                self._all_different(rule)
            case Extension():
                for variable, column in _columns(rule):
                    if column != self.readings[variable]:
                        self._equal(column, self.readings[variable])
            case Regular():
                self._check(predicates.accepted(rule), self._read(rule.variables))
            case Circuit():
                self._all_different(AllDifferent(rule.variables, (0,) * len(rule.variables)))
                self._check(predicates.one_cycle, self._read(rule.variables))
            case Graphs():
                truths = [self._weights([(literal, 1)])[0] for literal in rule.literals]
                self._check(predicates.connected(rule.connections), truths)

    def _read(self, variables: Iterable[int]) -> list[Reading]:
        return [self.readings[variable] for variable in variables]

    def _all_different(self, rule: AllDifferent) -> None:
        if not any(rule.offsets) and all(variable in self.domains for variable in rule.variables):
            self._constraints.append((AllDifferentConstraint(), rule.variables))
            return
        pairs = zip(self._read(rule.variables), rule.offsets, strict=True)
        self._differ([reading.plus(offset) for reading, offset in pairs])

    def _differ(self, readings: list[Reading]) -> None:
        readings = sorted(readings, key=lambda reading: reading.variable)
        for place, other in enumerate(readings):
            self._poll()
            bits = _takers(other)
            for one in readings[:place]:
                self._forbid(one, other, bits.__getitem__)

    def _equal(self, one: Reading, other: Reading) -> None:
        one, other = sorted((one, other), key=lambda reading: reading.variable)
        bits = _takers(other)
        self._forbid(one, other, lambda value: ~bits[value])

    def _linear(self, rule: Linear[Literal]) -> None:
        terms, lo, hi, when = rule
        if when:
            for side in rule.unconditional():
                self._linear(side)
            return
        weights = self._weights(terms)
        room = hi - sum(min(reading.value_of.values()) for reading in weights)
        steps = sorted(map(_least_step, weights))
        if len(weights) == 2:
            one, other = sorted(weights, key=lambda reading: reading.variable)
            bad = _takers(other).items()
            self._forbid(
                one, other, lambda a: sum(bits for b, bits in bad if not lo <= a + b <= hi)
            )
            return
        if 2 < len(weights) <= _LONGEST and steps[0] + steps[1] > room:  # at most one may gain
            self._at_most_one(weights, room)
            hi = UNBOUNDED
        least, most = ([end(r.value_of.values()) for r in weights] for end in (min, max))
        if sum(least) < lo or sum(most) > hi:
            self._check(predicates.within(least, most, lo, hi), weights)

    def _at_most_one(self, weights: list[Reading], room: int) -> None:
        gains = []
        for variable, weight_of in weights:
            least = min(weight_of.values())
            self._restrict(variable, [v for v, w in weight_of.items() if w - least <= room])
            gains.append(Reading(variable, {v: 1 for v, w in weight_of.items() if w > least}))
        self._differ([reading for reading in gains if reading.value_of])

    def _weights(self, terms: Sequence[Term]) -> list[Reading]:
        """What each of the library's variables adds to the sum."""
        weights: dict[int, dict[int, int]] = {}
        for (number, value, holds), weight in terms:
            variable, value_of = self.readings[number]
            if variable not in weights:
                weights[variable] = dict.fromkeys(value_of, 0)
            is_direct = holds and variable == number
            for own in [value] if is_direct else value_of:
                weights[variable][own] += weight * ((value_of[own] == value) == holds)
        return [Reading(*pair) for pair in weights.items()]

    def _forbid(self, one: Reading, other: Reading, bad: Callable[[int], int]) -> None:
        """`bad` gives, for what one reads, the values that the other's variable may not have."""
        if one.variable == other.variable:
            fine = [own for own, value in one.value_of.items() if not bad(value) >> own & 1]
            self._restrict(one.variable, fine)
            return
        clashes = self._clashes[one.variable, other.variable]
        for own, value in one.value_of.items():
            clashes[own] |= bad(value)

    def _check(self, holds: Predicate, readings: Sequence[Reading]) -> None:
        """A constraint that is asked of partial assignments too."""
        variables = list(dict.fromkeys(reading.variable for reading in readings))
        place = {variable: number for number, variable in enumerate(variables)}
        lookups = [(place[variable], value_of.get) for variable, value_of in readings]

        def function(*values: int) -> bool:
            return holds([read(values[place]) for place, read in lookups])

        if len(variables) > 1:
            self._constraints.append((FunctionConstraint(function, assigned=False), variables))
        elif variables:
            self._restrict(variables[0], filter(function, self.domains[variables[0]]))
        else:  # to the library, no variables mean all of them
            self._is_false |= not function()

    def _restrict(self, variable: int, allowed: Iterable[int]) -> None:
        kept = set(allowed)
        self.domains[variable] = [value for value in self.domains[variable] if value in kept]


def _columns(table: Extension) -> Iterator[tuple[int, Reading]]:
    """Each variable but the first, as a function of the first."""
    for place, variable in enumerate(table.variables[1:], 1):
        yield variable, Reading(table.variables[0], {row[0]: row[place] for row in table.rows})


def _takers(reading: Reading) -> dict[int, int]:
    """For each value that may be read, the variable's values that give it, as bits."""
    bits: dict[int, int] = defaultdict(int)
    for own, value in reading.value_of.items():
        bits[value] |= 1 << own
    return bits


def _least_step(weights: Reading) -> int:
    least, *others = sorted(set(weights.value_of.values()))
    return others[0] - least if others else UNBOUNDED
