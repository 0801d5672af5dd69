"""From a rule set to a model: an option for each literal that is used, and an item for each sum.

Symmetries of the visible options need not carry the helpers along. To be sure that they do,
everything but the visible variables can be built once for each symmetry, reading the board as that
symmetry turns it. A symmetry then only permutes those copies.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from puzzlec.compiler.builder import Builder
from puzzlec.compiler.model import UNBOUNDED, Model, Statement, Symmetry
from puzzlec.compiler.model.arrays import Bools, Ints, Sparse, marked
from puzzlec.compiler.model.connections import ALWAYS
from puzzlec.compiler.model.names import Pattern, texts
from puzzlec.compiler.passes.symmetry.automorphisms import Budget, Exhausted, Graph
from puzzlec.compiler.rules.decomposition import NO_RULE, Decomposition
from puzzlec.compiler.rules.records import (
    FALSE,
    TRUE,
    AllDifferent,
    Automaton,
    Connected,
    Linear,
    Lit,
    Loop,
    Rule,
    RuleSet,
    Table,
    Variable,
)

#: A symmetry of the options that the builder had already, and the image of each visible option.
Turn = tuple[Symmetry, Ints]
_MOST_ARCS = 10_000_000  # to visit in a search for the images of helpers: a tenth of a second
_NEVER = -2  # in place of an option
_GLOBAL = {AllDifferent, Automaton, Loop, Table}
_LARGEST_NUMBER = 1000  # that the integer view takes as a value


def _is_global(rule: Rule) -> bool:
    """Whether the rule says more plainly what its items say."""
    return type(rule) in _GLOBAL or (type(rule) is Linear and bool(rule.when))


class StandIns(NamedTuple):
    """Options that the builder has already, of which one is chosen just if a visible option is.

    Sums count those instead, and so prune a search that decides them.
    """

    known: Bools  # for each visible option, whether it has such; there may be none
    options: Sparse


class Modelling:
    """Adds a rule set to a builder.

    Each of `images` permutes the visible options, counted from 0. They are a group, the identity
    first; or there are none.
    """

    def __init__(
        self,
        written: RuleSet,
        build: Builder,
        images: Sequence[Ints] = (),
        stand_ins: StandIns | None = None,
    ) -> None:
        self.written, self._build, self._stand_ins = written, build, stand_ins
        self._parts, self._first_item = Decomposition(written), build.n_items
        #: The items to decide, the visible variables' first.
        self.decisions: list[Ints] = []
        #: For each connection, the place of its rule.
        self.connection_rules: list[int] = []
        self._item_rules: list[tuple[Ints, Ints]] = []
        self._reasons = np.fromiter((x or "a definition" for x in written.reasons), object)
        variables = [variable for variable in written.variables if variable.name]
        self._number_options(variables)
        #: If the stand-ins do for everything, no option is added, and `visible` is only a range.
        self.adds_options = stand_ins is None or not self._suffice(stand_ins)
        if self.adds_options:
            self.visible = self._add_visible(variables)
        else:
            self.visible, images = np.arange(len(self._order)), ()
        self._is_copied = len(images) > 0
        self._images = list({image.tobytes(): image for image in images}.values())
        self._images = self._images or [np.arange(len(self.visible))]
        self._helpers = [self._add_copy(k, image) for k, image in enumerate(self._images)]

    def option(self, literal: Lit) -> int | None:
        """The option that is chosen just if a literal holds. Every value of a variable has one."""
        place = self._place[literal]
        return int(self._options[place]) if place >= 0 and self.adds_options else None

    def with_clauses(self, model: Model, clauses: Iterable[Sequence[Lit]], name: str) -> Model:
        """The built model with more items. The literals are constants, or have options."""
        kept = [{*clause} - {FALSE} for clause in clauses if TRUE not in clause]
        places = self._place[np.fromiter(chain.from_iterable(kept), np.int64)]
        assert (places >= 0).all()
        items = np.repeat(np.arange(len(kept)), list(map(len, kept)))
        names = Pattern("{} [{}]", [name] * len(kept), range(1, len(kept) + 1))
        return model.demanding(names, self._options[places], items, UNBOUNDED)

    @cached_property
    def _options(self) -> Ints:
        return np.concatenate([self.visible, self._helpers[0]])

    def item_rules(self, n_items: int) -> Ints:
        """For each item of the model, the place of its rule, or `NO_RULE`."""
        rules = np.full(n_items, NO_RULE)
        for items, places in self._item_rules:
            rules[items] = places
        return rules

    def stated(self, model: Model) -> Model:
        """The model that the builder made, with the rules that the integer view takes whole."""
        rules = {place: rule for place, rule in enumerate(self.written.rules) if _is_global(rule)}
        if not rules or not self.adds_options:
            return model
        item_rules = np.full(model.n_items, NO_RULE)
        items, places = self._item_rules[0]  # the other copies read the board in a mirror
        item_rules[items] = places
        statement = Statement(
            rules=rules,
            variables=self.written.variables,
            option=np.append(self._options, _NEVER)[self._place],
            states=self._parts.states,
            connections={rule: number for number, (_, rule) in enumerate(self._graphs)},
            items=range(self._first_item, model.n_items),
            item_rules=item_rules,
            lo=model.lo,
            hi=model.hi,
            covers=model.covers,
        )
        return replace(model, statement=statement)

    def symmetries(self, model: Model, turns: Iterable[Turn]) -> Iterator[Symmetry]:
        """Those of a group that can carry the helpers along, the identity first."""
        if self._is_copied or not len(self._helpers[0]):
            for turn, image in turns:
                yield turn._replace(image=np.concatenate([turn.image, self._extended(image)]))
            return
        (identity, _), *others = turns
        yield identity._replace(image=np.arange(model.n_options))
        if others and model.connections is None:
            with suppress(Exhausted):
                yield from self._renamings(model, others)

    def _renamings(self, model: Model, turns: list[Turn]) -> list[Symmetry]:
        """The turns that take helpers to helpers, as they do for the sums of a magic square."""
        graph, found = Graph(model, Budget(_MOST_ARCS)), []
        for turn, image in turns:
            whole = graph.extension(np.concatenate([turn.image, self.visible[image]]))
            if whole is not None:
                found.append(turn._replace(image=whole))
        return found

    def _extended(self, image: Ints) -> Ints:
        """The images of all the options that were added, from those of the visible."""
        if not len(self._helpers[0]):
            return self.visible[image] if self.adds_options else image[:0]
        copy_of = {other.tobytes(): k for k, other in enumerate(self._images)}
        copies = [self._helpers[copy_of[image[other].tobytes()]] for other in self._images]
        return np.concatenate([self.visible[image], *copies])

    def _suffice(self, stand_ins: StandIns) -> bool:
        if self._domain_sizes or self._graphs:
            return False
        return bool(stand_ins.known[self._place[self._literals]].all())

    def _add_visible(self, variables: list[Variable]) -> Ints:
        sizes = [len(variable.values) for variable in variables]
        owner = np.repeat(np.arange(len(variables)), sizes)
        values = [value for variable in variables for value in variable.values]
        names = texts(variable.name for variable in variables)
        options = self._build.options(Pattern("{}: {}", names[owner], values))
        items = np.zeros(len(variables), np.int64)
        for family in dict.fromkeys(variable.family for variable in variables):
            places = [k for k, variable in enumerate(variables) if variable.family == family]
            items[places] = self._build.items(family, names[places].tolist())
        self._build.cover(options, items[owner])
        if all(isinstance(value, int) and 0 < value < _LARGEST_NUMBER for value in set(values)):
            self._build.number(options, np.array(values))
        self.decisions.append(items)
        return options

    def _number_options(self, variables: list[Variable]) -> None:
        """Give each literal that needs an option a place, and gather the helpers' domains."""
        parts = self._parts
        visible = [literal for variable in variables for literal in variable.literals]
        domains = [v.literals for v in self.written.variables[len(variables) :]]
        domains += [(-state, state) for state in range(self.written.top + 1, parts.top + 1)]
        own = [literal for literals in domains for literal in literals]
        self._literals = np.array(parts.literals, np.int64)
        self._graphs = [(_Network(graph), rule) for graph, rule in parts.graphs]

        # "Not 3" is no value of a variable with more than two. It becomes a value of a new helper.
        used = np.concatenate([self._literals, *(graph.literals for graph, _ in self._graphs)])
        is_denial = marked(2 * parts.top + 1, used)  # a negative literal counts from the end
        is_denial[[TRUE, FALSE, *visible, *own]] = False
        denials = np.flatnonzero(is_denial) - len(is_denial)
        opposites = parts.top + 1 + np.arange(len(denials))
        self._ties = np.column_stack([denials, -denials])

        self._domain_sizes = [*map(len, domains), *[2] * len(denials)]
        pairs = np.column_stack([denials, opposites]).ravel()
        self._domains = np.concatenate([np.array(own, np.int64), pairs])
        self._order = np.concatenate([np.array(visible, np.int64), self._domains])
        self._place = np.full(len(is_denial) + len(denials), -1)
        self._place[self._order] = np.arange(len(self._order))

    def _add_copy(self, copy: int, image: Ints) -> Ints:
        build, n_visible = self._build, len(self.visible)
        literals, mark = self._order[n_visible:], "'" * copy
        signs = texts(["", "not "]).take(literals < 0)
        helpers = build.options(Pattern("{}h{}" + mark, signs, abs(literals)))
        option = np.append(np.concatenate([self.visible[image], helpers]), _NEVER)[self._place]
        option[TRUE] = ALWAYS
        if sizes := self._domain_sizes:
            items = build.items("helper", Pattern("helper {}" + mark, range(1, len(sizes) + 1)))
            build.cover(option[self._domains], np.repeat(items, sizes))
            self.decisions.append(items)
        if len(ties := self._ties):
            names = Pattern("h{} or not" + mark, ties[:, 1])
            build.cover(option[ties], build.items("denial", names)[:, None])
        self._add_sums(option, mark)
        for graph, rule in self._graphs:
            self.connection_rules.append(rule)
            graph.add(build, option, f"{self._reasons[rule]} [{len(self.connection_rules)}{mark}]")
        return helpers

    def _add_sums(self, option: Ints, mark: str) -> None:
        parts, objective = self._parts, self.written.objective
        ends, lo, hi, rules = np.array(parts.sums, np.int64).reshape(-1, 4).T
        families: dict[str, int] = {}
        of_reason = {
            reason: families.setdefault(reason.family if reason else "definition", len(families))
            for reason in dict.fromkeys(self.written.reasons)
        }
        family_of = np.array([*map(of_reason.get, self.written.reasons), -1])[rules]
        items = np.zeros(len(ends), np.int64)
        is_implied = np.isin(rules, list(self.written.implied))
        family_of[is_implied] = implied = families.setdefault("implied", len(families))
        for family, number in families.items():
            if len(sums := np.flatnonzero(family_of == number)):
                names = Pattern("{} [{}" + mark + "]", self._reasons[rules[sums]], sums + 1)
                bounds = lo[sums], hi[sums]
                items[sums] = self._build.items(family, names, *bounds, implied=number == implied)
        if objective:
            items[-1:] = self._build.items("objective", [objective.name + mark], lo[-1], hi[-1])
            if not mark:
                self._build.seek(int(items[-1]), most=objective.most)
        weights = np.ones(len(self._literals), np.int64)
        weights[list(parts.weights)] = list(parts.weights.values())
        self._cover(option[self._literals], np.repeat(items, np.diff(ends, prepend=0)), weights)
        self._item_rules.append((items, rules))

    def _cover(self, options: Ints, items: Ints, weights: Ints) -> None:
        if (stand_ins := self._stand_ins) and len(self.visible):
            rest = ~np.isin(options, self.visible[stand_ins.known], kind="table")
            others = stand_ins.options.take(options[~rest] - self.visible[0])
            entries = np.flatnonzero(~rest)[others.row]
            self._build.cover(others.column, items[entries], weights[entries])
            options, items, weights = options[rest], items[rest], weights[rest]
        self._build.cover(options, items, weights)


class _Network:
    """A `Connected` as arrays."""

    def __init__(self, graph: Connected) -> None:
        self.rooted = graph.roots is not None
        self.nodes = np.array(graph.nodes, np.int64)
        self.roots = np.array(graph.roots or [FALSE] * len(graph.nodes), np.int64)
        self.tails, self.heads, self.links = np.array(graph.links, np.int64).reshape(-1, 3).T
        self.literals = np.concatenate([self.nodes, self.roots, self.links])

    def add(self, build: Builder, option: Ints, name: str) -> None:
        [connection] = build.connections([name], rooted=self.rooted)
        nodes = build.nodes(np.full(len(self.nodes), connection))
        may = self.nodes != FALSE
        build.present(option[self.nodes[may]], nodes[may])
        may = self.roots != FALSE
        build.root(option[self.roots[may]], nodes[may])
        may = self.links != FALSE
        build.link(option[self.links[may]], nodes[self.tails[may]], nodes[self.heads[may]])
