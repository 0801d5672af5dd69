"""Propagation that knows which rules it needed, and tries the fewest first.

Literal 2v says that variable v holds, and 2v + 1 that it does not. Each bound of an item becomes a
*limit* on the weight of some literals: "2 of a b c" is "at most 2 of a b c" and "at most 1 of
their opposites". A limit with no room left forces the rest of its literals false.

An inference has a set of rules, as bits: that of its limit, and those of its grounds. The queue
gives out the smallest set first, as Dijkstra's algorithm does with distances.
"""

from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

import numpy as np

from puzzlec.compiler.cnf.colours import ColourAtoms
from puzzlec.compiler.model import Model
from puzzlec.compiler.model.arrays import Ints, Sparse, halves, paired
from puzzlec.setting.graphs import FALSE, TRUE, Lit, Network, networks
from puzzlec.teaching.words import Rulebook

ANY = 1 << 30  # number of rules
#: More rules that stand for the effort of seeing what a whole connection cannot reach.
FAR = 0b111
FIRST_RULE = FAR.bit_length()  # the place of its bit
_A_LITERAL, _A_NODE = 20, 6  # work


class Inference(NamedTuple):
    size: int  # how many rules it needs
    serial: int
    rules: int
    rule: int  # the last of them; 0 for what goes without saying
    grounds: dict[Lit, "Inference"]
    forced: list[Lit]  # `FALSE`, in a clash
    #: If the opposite was supposed, the serial of that moment. Its one ground is then the clash.
    began: int = 0

    @property
    def is_supposed(self) -> bool:
        return self.began > 0


#: Told apart by identity. What is `SEARCHED` has been shown by a solver, with all the rules.
KNOWN, SUPPOSED, SEARCHED = (Inference(size, 0, 0, 0, {}, []) for size in (0, 0, ANY))


def places_of(rules: int) -> list[int]:
    """In the rulebook."""
    return [k for k, bit in enumerate(reversed(f"{rules >> FIRST_RULE:b}")) if bit == "1"]


def premises(why: Inference) -> list[Lit]:
    """The known facts that an inference rests on."""
    found, seen = dict[Lit, None](), set()
    for inference in (queue := [why]):
        for literal, ground in inference.grounds.items():
            if ground is KNOWN:
                found[literal] = None
            elif id(ground) not in seen:
                seen.add(id(ground))
                queue.append(ground)
    return [literal for literal in found if literal != TRUE]


class Limits:
    """A rulebook as limits on literals."""

    def __init__(self, book: Rulebook) -> None:
        model, atoms = book.model, ColourAtoms(book.model)
        #: For each item or connection, its rule's place from `FIRST_RULE`, or 0.
        lower, upper = np.zeros((2, model.n_items), np.int64)
        joining: dict[int, tuple[int, bool]] = {}
        for place, rule in enumerate(book.rules, FIRST_RULE):
            lower[list(rule.lower)], upper[list(rule.upper)] = place, place
            joining |= dict.fromkeys(rule.connections, (place, rule.is_loop))

        # Two options of which one must be chosen are a variable and its opposite.
        pairs = model.decisions[(model.is_pair & (lower + upper == 0))[model.decisions]]
        first, second = model.coverers.take(pairs).column.reshape(-1, 2).T
        literal = 2 * np.arange(1, atoms.end + 1)
        literal[first] = literal[second] + 1
        self.literal: list[Lit] = literal[: model.n_options].tolist()
        self.size = 2 * (atoms.end + 1)

        is_own = np.ones(model.n_items, bool)
        is_own[pairs] = False
        capped = np.flatnonzero(is_own & (model.hi < model.supply))
        needy = np.flatnonzero(is_own & (model.lo > 0))
        self._parts: list[tuple[Sparse, Ints, Ints]] = []
        self._add(model.coverers.take(capped), literal, model.hi[capped], upper[capped])
        spare = (model.supply - model.lo)[needy]
        self._add(model.coverers.take(needy), literal ^ 1, spare, lower[needy])
        self._add_complements(model, needy, literal, lower)
        self._add_colours(atoms, literal)
        self.networks = networks(model, self._any_of, joining)
        self._index()

    def _add(self, table: Sparse, literal: Ints, room: Ints, rule: Ints) -> None:
        self._parts.append((Sparse(table.start, literal[table.column], table.value), room, rule))

    def _add_complements(self, model: Model, needy: Ints, literal: Ints, rule: Ints) -> None:
        """From "x, or row 1 or 2 of a table" follows "x, or none of its other rows"."""
        items = needy[(model.lo[needy] == 1) & (model.supply[needy] > 0)]
        rows, sizes = model.coverers.take(items), model.coverers.lengths
        if not len(items):
            return
        owner = model.decisions[model.owners(model.decisions)][rows.column]
        widest = halves(np.maximum.reduceat(paired(sizes[owner], owner), rows.start[:-1]))[1]
        odd = rows.keep(owner != widest[rows.row])
        chosen = np.flatnonzero((odd.lengths < 2) & (sizes[widest] > 2) & (widest != items))
        rows, odd, others = rows.take(chosen), odd.take(chosen), model.coverers.take(widest[chosen])
        is_named = np.isin(paired(others.row, others.column), paired(rows.row, rows.column))
        others = others.keep(~is_named)
        literals = np.concatenate([literal[others.column], literal[odd.column] ^ 1])
        table = Sparse.of(
            len(chosen), np.concatenate([others.row, odd.row]), literals, np.ones_like(literals)
        )
        self._parts.append((table, odd.lengths, rule[items[chosen]]))

    def _add_colours(self, atoms: ColourAtoms, literal: Ints) -> None:
        """An option gives its colours, and a shared item has one at most."""
        n_pairs, palettes = len(atoms.option), atoms.palettes
        pairs = np.column_stack([literal[atoms.option], literal[atoms.colour] ^ 1]).ravel()
        for start, column in (
            (2 * np.arange(n_pairs + 1), pairs),
            (palettes.start, literal[palettes.column]),
        ):
            ones = np.ones(len(start) - 1, np.int64)
            self._parts.append((Sparse(start, column, np.ones_like(column)), ones, 0 * ones))

    def _any_of(self, options: list[int]) -> Lit:
        """A literal that holds just if one of them is chosen."""
        literals = [self.literal[option] for option in options]
        if len(literals) < 2:
            return literals[0] if literals else FALSE
        gate, size, self.size = self.size, len(literals), self.size + 2
        column = np.array([*literals, gate ^ 1, *(literal ^ 1 for literal in literals), gate])
        weights = np.ones_like(column)
        weights[size] = size
        table = Sparse((size + 1) * np.arange(3), column, weights)
        self._parts.append((table, np.full(2, size), np.zeros(2, np.int64)))
        return gate

    def _index(self) -> None:
        tables, rooms, rules = zip(*self._parts, strict=True)
        start = np.cumsum(np.concatenate([[0], *(table.lengths for table in tables)]))
        table = Sparse(
            start,
            np.concatenate([table.column for table in tables]),
            np.concatenate([table.value for table in tables]),
        )
        heaviest = np.zeros(len(table), np.int64)
        np.maximum.at(heaviest, table.row, table.value)
        self.terms = table.lists()
        self.watchers = table.transposed(self.size).lists()
        self.heaviest: list[int] = heaviest.tolist()
        self.room: list[int] = np.concatenate(rooms).tolist()
        self.rule: list[int] = np.concatenate(rules).tolist()


class Inferring:
    """What is true so far, and why. Nothing in the queue is true until it is asserted."""

    def __init__(self, limits: Limits) -> None:
        self.limits, self.room = limits, list(limits.room)
        self.why: list[Inference | None] = [None] * limits.size
        self.trail: list[Lit] = []
        self.queue: list[Inference] = []
        #: No inference may need more rules than this.
        self.most = ANY
        #: How many limits, terms and nodes have been looked at.
        self.work = 0
        self._serials = count(1)
        self._eased: list[tuple[int, Lit, Inference]] = []  # when, and the reason until then
        self._touched: dict[tuple[Network, int], None] = {}
        self._narrowed: dict[Network, None] = dict.fromkeys(limits.networks)
        self._nodes = defaultdict(list)
        for network in limits.networks:
            for literal, node in network.watched():
                self._nodes[literal].append((network, node))
        self.take(TRUE, KNOWN)
        for limit, room in enumerate(self.room):
            if room < limits.heaviest[limit]:
                self._enforce(limit)

    def is_open(self, literal: Lit) -> bool:
        return self.why[literal] is None and self.why[literal ^ 1] is None

    def take(self, literal: Lit, why: Inference) -> None:
        self.why[literal] = why
        self.trail.append(literal)
        self.work += _A_LITERAL + len(self.limits.watchers[literal])
        room, heaviest = self.room, self.limits.heaviest
        for limit, weight in self.limits.watchers[literal]:
            room[limit] = left = room[limit] - weight
            if left < heaviest[limit]:
                self._enforce(limit, not why.size)
        for network, node in self._nodes.get(literal, ()):
            self._touched[network, node] = self._narrowed[network] = None

    def _ease(self, literal: Lit, old: Inference, new: Inference) -> None:
        """A helper that took a rule is by now plain to see, so later steps need not name that."""
        self._eased.append((len(self.trail), literal, old))
        self.why[literal] = new
        for limit, _ in self.limits.watchers[literal]:
            if self.room[limit] < self.limits.heaviest[limit]:
                self._enforce(limit, may_ease=True)
        self._touched |= dict.fromkeys(self._nodes.get(literal, ()))

    def back_to(self, mark: int) -> None:
        """Take back the trail from there on, and empty the queue."""
        room, watchers = self.room, self.limits.watchers
        while self._eased and self._eased[-1][0] > mark:
            _, literal, old = self._eased.pop()
            self.why[literal] = old
        for literal in self.trail[mark:]:
            self.why[literal] = None
            for limit, weight in watchers[literal]:
                room[limit] += weight
        del self.trail[mark:]
        self.queue, self._touched, self._narrowed = [], {}, {}

    def consequences(self, most: int) -> Iterator[tuple[Lit, Inference]]:
        """Each open literal that so many rules force, the easiest first; `FALSE` for a clash."""
        why, size = self.why, 0
        while True:
            if self._touched and not (self.queue and self.queue[0].size <= size):
                self._glance()
            if not (self.queue and self.queue[0].size <= most):
                if not (self._narrowed and most > FIRST_RULE):
                    return
                self._flood()
                continue
            inference = heappop(self.queue)
            size = inference.size
            for literal in inference.forced:
                if (old := why[literal]) is not None:
                    if old.size and not size:
                        self._ease(literal, old, inference)
                elif literal == FALSE or (opposite := why[literal ^ 1]) is None:
                    yield literal, inference
                else:
                    self.infer(inference.rule, inference.grounds | {literal ^ 1: opposite}, [FALSE])

    def clash(self, most: int) -> Inference | None:
        """Take all the consequences, up to the first clash."""
        for literal, inference in self.consequences(most):
            if literal == FALSE:
                return inference
            self.take(literal, inference)
        return None

    def look_afar(self) -> None:
        """Have every connection flooded, when the queue next runs dry."""
        self._narrowed = dict.fromkeys(self.limits.networks)

    def infer(
        self, rule: int, grounds: dict[Lit, Inference], forced: list[Lit], rules: int = 0
    ) -> None:
        if rule:
            rules |= 1 << rule
        for ground in grounds.values():
            rules |= ground.rules
        if (size := rules.bit_count()) <= self.most:
            heappush(self.queue, Inference(size, next(self._serials), rules, rule, grounds, forced))

    def suppose(self, literal: Lit) -> int:
        """Returns the serial of this moment."""
        began = next(self._serials)
        self.take(literal, SUPPOSED)
        return began

    def refuted(self, supposed: Lit, began: int, clash: Inference) -> Inference:
        serial, grounds = next(self._serials), {FALSE: clash}
        return Inference(clash.size, serial, clash.rules, 0, grounds, [supposed ^ 1], began)

    def _enforce(self, limit: int, may_ease: bool = False) -> None:
        why, room, rule = self.why, self.room[limit], self.limits.rule[limit]
        grounds, forced, may_ease = {}, [], may_ease and not rule
        self.work += len(self.limits.terms[limit])
        for literal, weight in self.limits.terms[limit]:
            if (ground := why[literal]) is not None:
                grounds[literal] = ground
            elif weight > room and ((old := why[literal ^ 1]) is None or (may_ease and old.size)):
                forced.append(literal ^ 1)
        if forced or room < 0:
            self.infer(rule, grounds, [FALSE] if room < 0 else forced)

    def _glance(self) -> None:
        touched, self._touched = self._touched, {}
        seen: dict[Network, set[int]] = defaultdict(set)
        self.work += _A_NODE * len(touched)
        for network, node in touched:
            for grounds, forced in network.glance(node, self.why, seen[network]):
                self.infer(network.rule, self._reasons(grounds), forced)

    def _flood(self) -> None:
        narrowed, self._narrowed = self._narrowed, {}
        for network in narrowed:
            self.work += _A_NODE * len(network.nodes)
            for grounds, forced in network.flood(self.why):
                self.infer(network.rule, self._reasons(grounds), forced, FAR)

    def _reasons(self, literals: list[Lit]) -> dict[Lit, Inference]:
        return {literal: why for literal in literals if (why := self.why[literal])}
