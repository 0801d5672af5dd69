"""The rules of a model's statement, each in place of the items that spell it out.

A solver then works on the automaton and not on its clauses, so `check` compares the two. A rule is
left to its items where that could change the solutions: if they have been loosened or merged, or if
a cube has taken hold of an automaton's states.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cached_property

import numpy as np

from puzzlec.compiler.integer import circuits, differences
from puzzlec.compiler.integer.draft import Draft
from puzzlec.compiler.integer.model import NO_OPTION, Literal, Regular
from puzzlec.compiler.model import Model, Statement
from puzzlec.compiler.model.arrays import Bools, Ints, groups, marked, totals
from puzzlec.compiler.rules import records as written
from puzzlec.compiler.rules.records import FALSE, TRUE, Lit

_DEAD, _NEVER_BUILT = -1, -2  # in place of an option


def is_intact(model: Model, statement: Statement) -> bool:
    """Whether its items are as built, but for dead options, idle items and narrower bounds."""
    if model.n_options and model.origin[-1] >= len(statement.covers):
        return False
    built, items = statement.covers.take(model.origin), statement.items
    lo, hi = statement.lo[items], statement.hi[items]
    supply = totals(built.column, len(statement.lo), built.value)[items]
    is_idle = (lo == 0) & (hi >= supply)
    matters = marked(model.n_items, np.array(items, np.int64)[~is_idle])
    then, now = (covers.keep(matters[covers.column]) for covers in (built, model.covers))
    return (
        bool((is_idle | ((model.lo[items] >= lo) & (model.hi[items] <= hi))).all())
        and np.array_equal(then.start, now.start)
        and np.array_equal(then.column, now.column)
        and np.array_equal(then.value, now.value)
    )


class Stated:
    """First `hide_states`; then, once the other options have their variables, `add`."""

    def __init__(self, draft: Draft, model: Model, statement: Statement) -> None:
        self.draft, self.model, self.statement = draft, model, statement
        number = np.full(len(statement.covers), _DEAD)
        number[model.origin] = np.arange(model.n_options)
        built = statement.option
        self._option: list[int] = np.where(built < 0, _NEVER_BUILT, number[built]).tolist()
        size = len(statement.lo)
        # An item whose bounds a pass has narrowed stays: the pass may have dropped another for it.
        as_built = (model.lo[:size] == statement.lo) & (model.hi[:size] == statement.hi)
        items = np.flatnonzero(as_built | (model.supply[:size] == 0))
        rules = statement.item_rules[items]
        self._items: dict[int, list[int]] = defaultdict(list)
        for places in groups(rules):
            self._items[int(rules[places[0]])] = items[places].tolist()
        self._automata: set[int] = set()
        #: The connections that a circuit stands for.
        self.circuits: list[int] = []

    def hide_states(self, said: Bools) -> Ints:
        """The options that need no variable, since the word of an automaton gives them."""
        hidden, is_decision = [], marked(self.model.n_items, self.model.decisions)
        for place, rule in self.statement.rules.items():
            if isinstance(rule, written.Automaton) and rule.accepts == TRUE:
                states = [x for layer in self.statement.states[place] for x in layer.values()]
                options = self._live([s * x for x in states if x != TRUE for s in (1, -1)])
                items = set(self.model.covers.take(np.array(options, np.int64)).column.tolist())
                others = items.difference(self._items[place])
                if all(is_decision[item] or said[item] for item in others):
                    self._automata.add(place)
                    hidden += options
                    said[[*items]] = True
        return np.array(hidden, np.int64)

    def add(self, said: Bools, check: Callable[[], None]) -> None:
        for place, rule in self.statement.rules.items():
            check()
            if self._add(place, rule):
                said[self._items[place]] = True

    def _add(self, place: int, rule: written.Rule) -> bool:
        match rule:
            case written.Linear():
                terms = [(self._literal(x), weight) for x, weight in rule.terms]
                self.draft.bound(terms, rule.lo, rule.hi, [*map(self._literal, rule.when)])
                return True
            case written.AllDifferent():
                return self._all_different(rule)
            case written.Table():
                return self._table(rule)
            case written.Automaton() if place in self._automata:
                self._automaton(rule, self.statement.states[place])
                return True
            case written.Loop():
                return self._loop(rule, self.statement.connections[place])
        return False

    def _all_different(self, rule: written.AllDifferent) -> bool:
        scope: differences.Scope = {}
        key: dict[Hashable, int] = {}
        for number in rule.variables:
            if (own := self._variable(self.statement.variables[number])) is None or own[0] in scope:
                return False
            scope[own[0]] = {value: key.setdefault(v, len(key)) for value, v in own[1].items()}
        return len(scope) > 1 and differences.differ(self.draft, scope, "value")

    def _table(self, rule: written.Table) -> bool:
        if (own := self._variable(rule.row)) is None:
            return False
        draft, (source, row_of) = self.draft, own
        rows = [row_of[value] for value in draft.variables[source].values]
        used = {source}
        for place, literal in enumerate(map(self._literal, rule.literals)):
            has = [isinstance(row, tuple) and place in row for row in rows]
            values = draft.variables[literal.variable].values
            if len(values) != 2 or literal.variable in used:
                pairs = zip(draft.variables[source].values, has, strict=True)
                draft.same([Literal(source, value) for value, it in pairs if it], [literal])
                continue
            used.add(literal.variable)
            other = sum(values) - literal.value
            column = [literal.value if it == literal.holds else other for it in has]
            draft.derive(literal.variable, source, column)
        return True

    def _automaton(self, rule: written.Automaton, states: list[dict[int, Lit]]) -> None:
        word, steps, options = [], [], [tuple[int, ...]()]
        before = {0: 0}
        for layer, literal_of in zip(rule.layers, states, strict=True):
            variable, values_of = self._symbol({literal for _, literal, _ in layer})
            word.append(variable)
            now = {}
            for state, literal in literal_of.items():
                facts = [literal, *(-x for x in literal_of.values() if x != literal)]
                facts = [x for x in facts if x != TRUE]
                if len(chosen := self._live(facts)) == len(facts):
                    now[state] = len(options)
                    options.append(tuple(chosen))
            reached = [(before[a], x, now[b]) for a, x, b in layer if a in before and b in now]
            if not (new := [(a, value, b) for a, x, b in reached for value in values_of[x]]):
                self.draft.clause([])
                return
            steps += new
            before = now
        self.draft.rules.append(Regular(tuple(word), tuple(steps), tuple(options)))

    def _symbol(self, symbols: set[Lit]) -> tuple[int, dict[Lit, list[int]]]:
        """A variable that says which of these exclusive literals holds, and its values for each."""
        draft = self.draft
        literals = {x: self._literal(x) for x in sorted(symbols)}
        possible = {x: literal for x, literal in literals.items() if literal != -self._true}
        values_of: dict[Lit, list[int]] = {x: [] for x in symbols}
        if len({literal.variable for literal in possible.values()}) == 1:
            for x, (variable, value, holds) in possible.items():
                values = draft.variables[variable].values
                values_of[x] = [v for v in values if (v == value) == holds]
            return variable, values_of
        variable = draft.helper("a symbol of an automaton", range(len(literals)))
        for value, (x, literal) in enumerate(literals.items()):
            draft.same([Literal(variable, value)], [literal])
            values_of[x] = [value]
        return variable, values_of

    def _loop(self, rule: written.Loop, connection: int) -> bool:
        draft, connections = self.draft, self.model.connections
        if connections is None or connection not in connections.owner:
            return False  # it has been waived
        links = [(a, b, self._literal(x)) for a, b, x in rule.links]
        links = [link for link in links if link[2] != -self._true]
        nodes = {node: self._literal(rule.nodes[node]) for a, b, _ in links for node in (a, b)}
        names = {node: f"node {node} of a loop" for node in sorted(nodes)}
        certain = [node for node, literal in nodes.items() if literal == self._true]
        ends = [(a, b) for a, b, _ in links]
        arcs, absent = circuits.circuit(draft, names, ends, certain, [NO_OPTION] * len(ends), {})
        for ways, (_, _, literal) in zip(arcs, links, strict=True):
            draft.same(ways, [literal])
        for node, literal in absent.items():
            draft.same([-literal], [nodes[node]])
        self.circuits.append(connection)
        return True

    def _variable(self, variable: written.Variable) -> tuple[int, dict[int, Hashable]] | None:
        """Its number, and what each of its values was written as; None if it has no number."""
        pairs = zip(variable.literals, variable.values, strict=True)
        own = {self.draft.literals[o][0]: value for x, value in pairs for o in self._live([x])}
        numbers = {literal.variable for literal in own}
        if len(numbers) != 1 or len(self.draft.variables[min(numbers)].values) != len(own):
            return None
        return min(numbers), {literal.value: value for literal, value in own.items()}

    def _live(self, literals: list[Lit]) -> list[int]:
        return [self._option[x] for x in literals if self._option[x] >= 0]

    def _literal(self, literal: Lit) -> Literal:
        if literal in (TRUE, FALSE):
            return self._true if literal == TRUE else -self._true
        option = self._option[literal]
        if option == _NEVER_BUILT:  # "not 3", which no item needed
            return -self._literal(-literal)
        if option == _DEAD:
            return -self._true
        own = self.draft.literals[option][0]
        return own if len(self.draft.variables[own.variable].values) > 1 else self._true

    @cached_property
    def _true(self) -> Literal:
        return Literal(self.draft.helper("a constant", [1]), 1)
