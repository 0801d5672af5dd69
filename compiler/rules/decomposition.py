"""Each rule as bounded sums of literals, for items, and as graphs, for connections."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from puzzlec.compiler.model import UNBOUNDED
from puzzlec.compiler.model.arrays import grouped
from puzzlec.compiler.rules.records import (
    FALSE,
    TRUE,
    AllDifferent,
    Automaton,
    Clause,
    Connected,
    Linear,
    Lit,
    Loop,
    Rule,
    RuleSet,
    Table,
    Term,
)

NO_RULE = -1


class Decomposition:
    """The sums lie end to end in `literals`. Literals above the rule set's `top` are its own."""

    def __init__(self, written: RuleSet) -> None:
        self.top, self._variables = written.top, written.variables
        self.literals: list[Lit] = []
        self.weights: dict[int, int] = {}  # by place in `literals`; most are 1
        self.sums: list[int] = []  # for each: where it ends, lo, hi, its rule
        self.graphs: list[tuple[Connected, int]] = []
        #: For each automaton, by its place, and each layer: the literal of each state after it.
        self.states: dict[int, list[dict[int, Lit]]] = defaultdict(list)
        for self._rule, rule in enumerate(written.rules):
            if type(rule) is Clause:  # as nearly all are
                self._sum(rule.literals, 1, UNBOUNDED)
            else:
                self._decompose(rule)
        if written.objective:
            self._rule = NO_RULE
            self._weighted(written.objective.terms, 0, UNBOUNDED)

    def _decompose(self, rule: Rule) -> None:
        match rule:
            case Linear():
                self._linear(rule)
            case AllDifferent():
                self._all_different(rule)
            case Table():
                self._table(rule)
            case Automaton():
                self._automaton(rule)
            case Connected():
                self.graphs.append((rule, self._rule))
            case Loop():
                self._loop(rule)

    def _sum(self, literals: Iterable[Lit], lo: int, hi: int) -> None:
        self.literals += literals
        self.sums += len(self.literals), lo, hi, self._rule

    def _weighted(self, terms: Sequence[Term], lo: int, hi: int) -> None:
        for place, (_, weight) in enumerate(terms, len(self.literals)):
            if weight != 1:
                self.weights[place] = weight
        self._sum([literal for literal, _ in terms], lo, hi)

    def _clause(self, *literals: Lit) -> None:
        if TRUE not in literals:
            self._sum(filter(FALSE.__ne__, literals), 1, UNBOUNDED)

    def _linear(self, rule: Linear[Lit]) -> None:
        for terms, lo, hi, _ in rule.unconditional():
            self._weighted(terms, lo, UNBOUNDED if rule.when else hi)

    def _all_different(self, rule: AllDifferent) -> None:
        variables = map(self._variables.__getitem__, rule.variables)
        takers = grouped(pair for x in variables for pair in zip(x.values, x.literals, strict=True))
        takes_all = len(takers) <= len(rule.variables)
        for literals in takers.values():
            if takes_all or len(literals) > 1:
                self._sum(literals, int(takes_all), 1)

    def _table(self, rule: Table) -> None:
        """An exact cover: a literal is false, or else the chosen row has it."""
        rows_with: list[list[Lit]] = [[] for _ in rule.literals]
        for places, chosen in zip(rule.row.values, rule.row.literals, strict=True):
            assert isinstance(places, tuple)
            for place in places:
                rows_with[place].append(chosen)
        for literal, rows in zip(rule.literals, rows_with, strict=True):
            if abs(literal) != TRUE:
                self._sum([*rows, -literal], 1, 1)
            elif literal == FALSE or len(rows) < len(rule.row.values):
                self._sum(rows, int(literal == TRUE), int(literal == TRUE))

    def _automaton(self, rule: Automaton) -> None:
        """A literal for each state, which holds just if the word so far leads there."""
        before, accepts = {0: TRUE}, rule.accepts
        for depth, layer in enumerate(rule.layers, 1):
            states = dict.fromkeys(after for _, _, after in layer)
            if depth == len(rule.layers):
                now = dict.fromkeys(states, accepts)
            elif len(states) == 1 and accepts == TRUE:
                now = dict.fromkeys(states, TRUE)
            else:
                now = {state: self.top + k for k, state in enumerate(states, 1)}
                self.top += len(states)
            self._layer([(before[a], literal, now[b]) for a, literal, b in layer], accepts)
            self.states[self._rule].append(now)
            before = now

    def _layer(self, edges: list[tuple[Lit, Lit, Lit]], accepts: Lit) -> None:
        ways_in: dict[Lit, dict[Lit, list[Lit]]] = defaultdict(lambda: defaultdict(list))
        ways_out = defaultdict(list)
        for state, literal, after in edges:
            self._clause(-state, -literal, after)
            ways_in[after][literal].append(state)
            ways_out[state].append((literal, after))
        for after, ways in ways_in.items():
            self._clause(-after, *ways)
            for literal, states in ways.items():
                self._clause(-after, -literal if len(ways) > 1 else FALSE, *states)
            if len(ways) > 1:
                self._clause(-after, *{state for states in ways.values() for state in states})
        for state, exits in ways_out.items():  # these only prune
            self._clause(-accepts, -state, *{after for _, after in exits})

    def _loop(self, rule: Loop) -> None:
        at = grouped((end, literal) for *ends, literal in rule.links for end in ends)
        for _, literals in sorted(at.items()):
            for place, literal in enumerate(literals):
                self._clause(-literal, *literals[:place], *literals[place + 1 :])
            for three in combinations(literals, 3):
                self._clause(*(-literal for literal in three))
        self._clause(*rule.nodes)
        self.graphs.append((Connected(rule.nodes, rule.links), self._rule))
