"""Solving by deductions, the easiest first.

A *decision* settles a cell, a line or a piece. A *note* only rules out one of several values or
places. Notes that one rule forces are made at once; all else is done one step at a time:

    0. what one rule forces
    1. what up to 3 rules force, also by supposing the opposite
    2. the same with up to 10
    3. any supposition that ends in a clash
    4. the same with further suppositions inside it, up to a budget; then what only a solver shows
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain, takewhile
from random import Random
from typing import Any, NamedTuple

from puzzlec.compiler.passes.switches import Switch
from puzzlec.setting.graphs import FALSE, Lit
from puzzlec.setting.inference import ANY, FIRST_RULE, KNOWN, SEARCHED, Inference, Inferring, Limits
from puzzlec.solvers import tasks
from puzzlec.solvers.backend import Backend
from puzzlec.solvers.optimum import Incumbent
from puzzlec.solvers.run import Run
from puzzlec.solvers.tasks.switching import Options, Questions
from puzzlec.teaching.counting import Argument
from puzzlec.teaching.words import Claim, Rulebook, ScopedRule, Words

#: The most rules that a step of each level needs.
LEVELS = 1, 3, 10, ANY
_MOST_ORDERS, _REHEARSED = 4, 3000  # a larger board, of more decisions, needs fewer orders
_A_CASE = 3  # each is as hard as so many more rules
_CASES = 2, 6, 24  # suppositions inside one, in turn
#: Work: for each of those turns, and in all before suppositions are given up.
_WORK, _MOST_WORK = 2_000_000, 60_000_000


class Moment(NamedTuple):
    """What a player has before them when they look for the next step."""

    size: int  # of the easiest, in rules
    decided: int
    #: The ways to an equally easy fact. That a cell has one value left takes notes to see.
    in_sight: int
    share: float  # it may be one of several orders


class Deducer:
    """Not for the main thread."""

    def __init__(self, words: Words[Any], backend: Backend, run: Run) -> None:
        self.words, self.backend, self.run = words, backend, run
        best = Incumbent()
        self._whole = tasks.settled(words.whole, backend, run, best)
        self._optimum = best.optimum.value if best.optimum else None
        self.book = _aiming(words.rulebook(self._is_unique), self._optimum)
        self._claim = cache(words.claim)
        self.limits = Limits(self.book)
        self.state = Inferring(self.limits)
        literal, self._visible = self.limits.literal, words.visible
        #: What each visible literal says: an option, and whether it is chosen.
        self.meaning = {literal[o] ^ 1: (o, False) for o in self._visible}
        self.meaning |= {literal[o]: (o, True) for o in self._visible}
        self.decisions = {literal[option] for option in self._visible}
        self._undecided = list(dict.fromkeys(literal[option] & ~1 for option in self._visible))
        #: The facts of each need the same rules. `FALSE` is the clash.
        self.deductions: list[dict[Lit, Inference]] = []
        self.moments: list[Moment] = []
        self._random = Random(0).random
        places = enumerate(self.book.rules, FIRST_RULE)
        self._by_notes = {0, *(1 << place for place, rule in places if rule.is_last_value)}
        self._cases = 0  # that the supposition in hand may still have
        self._ready: dict[Lit, list[Inference]] = {}  # the easiest way first
        self._possible: set[Lit] = set()  # in a solution that has been met
        #: 0 or 1; 2 for more; None until it is known.
        self.solutions: int | None = None
        self.givens = [literal[o] for o in self._visible if words.is_known(o)]

    def deduce(self, *, only_unique: bool = False, reach: Callable[[], int] = lambda: 4) -> None:
        """It stops where a step would be further down the list above than `reach()`."""
        state = self.state
        for given in self.givens:
            if state.is_open(given):
                state.take(given, KNOWN)
        while True:
            self._propagate()
            self._rehearse()
            while self._ready_within(1):
                if not self._step():
                    return
                self._propagate()
            if not self._is_finished():
                if self._count() != 1 and only_unique:
                    return
                if not self.solutions and self.argument:
                    return
                if not reach():
                    return
                self._look_further(reach())
            if not self._ready:
                break
            self._refresh()
            self.moments.append(self._moment(self.decided, 1))
            if not self._step():
                return
        if self._count() == 0:
            self.deductions.append({FALSE: SEARCHED})

    def _rehearse(self) -> None:
        """Take the steps of one rule in some random orders, only to see how many are in sight."""
        state, mark, told = self.state, len(self.state.trail), len(self.deductions)
        queue, ready, first = state.queue, self._ready, self.decided
        orders = max(1, min(_MOST_ORDERS, _REHEARSED // (1 + len(self.decisions))))
        for _ in range(orders):
            state.queue, state.most = [], 1
            self._ready = {x: ways for x, ways in ready.items() if ways[0].size <= 1}
            decided = first
            while (easy := list(self._ready)) and all(map(state.is_open, easy)):
                self.moments.append(self._moment(decided, 1 / orders))
                literal = easy[int(self._random() * len(easy))]
                decided += literal in self.decisions
                state.take(literal, KNOWN)
                self._propagate()
            state.back_to(mark)
        state.queue, state.most, self._ready = queue, ANY, ready
        del self.deductions[told:]

    def _moment(self, decided: int, share: float) -> Moment:
        easiest = min((ways[0] for ways in self._ready.values()), key=self._effort)
        most = next((most for most in LEVELS if easiest.size <= most), easiest.size)
        ways = (way for ways in self._ready.values() for way in ways if way.size <= most)
        in_sight = sum(way.rules not in self._by_notes for way in ways)
        return Moment(max(easiest.size, 1 + easiest.is_supposed), decided, in_sight, share)

    @property
    def decided(self) -> int:
        return len(self.decisions.intersection(self.state.trail))

    @cached_property
    def argument(self) -> Argument | None:
        """That there is no solution, by counting. It says more than any steps could."""
        return self.words.refutation()

    def claim(self, literal: Lit) -> Claim:
        return self._claim(self.meaning[literal][0])

    def plain_book(self) -> Rulebook:
        plain = self.book.plain and self.book.plain()
        return _aiming(plain, self._optimum) if plain else self.book

    def standing(self) -> tuple[set[int], set[int]]:
        """The visible options that are chosen, and those that are not ruled out."""
        literal, why = self.limits.literal, self.state.why
        chosen = {option for option in self._visible if why[literal[option]]}
        return chosen, {option for option in self._visible if not why[literal[option] ^ 1]}

    def _propagate(self) -> None:
        """All that one rule forces. Decisions wait for their turn."""
        state = self.state
        self.run.check()
        for literal, inference in state.consequences(1):
            if literal == FALSE or literal in self.decisions:
                self._offer(literal, inference)
            elif literal in self.meaning and inference.size:
                self.deductions.append({literal: inference})
                state.take(literal, KNOWN)
            else:
                state.take(literal, inference)
        self._ready = {x: ways for x, ways in self._ready.items() if state.why[x] is None}

    def _offer(self, literal: Lit, inference: Inference) -> None:
        ways = self._ready.get(literal, ())
        if all(way.rules != inference.rules for way in ways):
            self._ready[literal] = sorted([*ways, inference], key=self._effort)

    def _effort(self, way: Inference) -> tuple[int, bool]:
        return max(way.size, 1), way.rules in self._by_notes

    def _ready_within(self, most: int) -> bool:
        return any(ways[0].size <= most for ways in self._ready.values())

    def _next(self) -> Lit:
        return min(
            self._ready, key=lambda x: (self._effort(self._ready[x][0]), x not in self.decisions)
        )

    def _refresh(self) -> None:
        """Suppose the next one again, since what has been found meanwhile may shorten its chain."""
        state, waiting = self.state, self.state.queue
        old = self._ready[literal := self._next()][0]
        if old.is_supposed and old.size > 1 and state.is_open(literal):
            cases = (old.size - old.rules.bit_count()) // _A_CASE
            new = self._refuted(literal ^ 1, old.size, cases, list(waiting))
            self._ready[literal] = [new if new and new.size <= old.size else old]
            state.queue = waiting

    def _step(self) -> bool:
        """The easiest that is ready, with all that its rules show. False if that is a clash."""
        state, ready = self.state, {literal: ways[0] for literal, ways in self._ready.items()}
        first = self._next()
        first = FALSE if FALSE in ready and ready[FALSE].size <= ready[first].size else first
        easiest = ready[first]
        if first != FALSE and (opposite := state.why[first ^ 1]):
            grounds = {first: easiest, first ^ 1: opposite}
            first, easiest = FALSE, easiest._replace(rule=0, grounds=grounds, began=0)
        if first == FALSE:
            self.deductions.append({FALSE: easiest})
            self.solutions = 0
            return False
        alike = [x for x, way in ready.items() if way.rules == easiest.rules]
        self.deductions.append({})
        for literal in [first, *(alike if 0 < easiest.size <= LEVELS[1] else ())]:
            if state.is_open(literal):
                state.take(literal, KNOWN)
                self.deductions[-1][literal] = ready[literal]
        return True

    def undecided(self) -> list[Lit]:
        why = self.state.why
        self._undecided = [x for x in self._undecided if why[x] is None and why[x ^ 1] is None]
        return self._undecided

    def _is_finished(self) -> bool:
        """Whether all is decided. If so, and all the helpers follow, that is the one solution."""
        if self.undecided():
            return False
        self.state.look_afar()
        if clash := self.state.clash(ANY):
            self._offer(FALSE, clash)
        elif not any(map(self.state.is_open, self.limits.literal)):
            self.solutions = 1
        return True

    # When one rule does not do

    def _look_further(self, reach: int) -> None:
        state, mark, waiting = self.state, len(self.state.trail), self.state.queue
        effect: dict[Lit, int] = {}
        for most in LEVELS[1 : 1 + reach]:
            if self._ready_within(most):
                break
            state.queue, state.most = list(waiting), most
            state.look_afar()
            for literal, inference in state.consequences(most):
                if literal == FALSE or (literal in self.meaning and inference.size):
                    self._offer(literal, inference)
                else:
                    state.take(literal, inference)
            if not self._ready_within(most):
                effect = self._suppose_each(self._doubtful(), most, 0, _MOST_WORK)
            if most == ANY and reach == len(LEVELS) and not self._ready:
                self._suppose_deeply(sorted(self._doubtful(), key=lambda x: -effect.get(x, 0)))
            state.back_to(mark)
        state.queue, state.most = waiting, ANY

    def _doubtful(self) -> list[Lit]:
        """The open literals, less those that a solution is known to have."""
        return [y for x in self.undecided() for y in (x, x ^ 1) if y not in self._possible]

    def _suppose_each(self, literals: list[Lit], most: int, cases: int, end: int) -> dict[Lit, int]:
        """Until the work reaches an `end`. Returns how much followed from each."""
        state, effect = self.state, {}
        for literal in takewhile(lambda _: state.work < end, literals):
            self.run.check()
            work = state.work
            if found := self._refuted(literal, most, cases, []):
                self._offer(literal ^ 1, found)
            effect[literal] = state.work - work
        return effect

    def _suppose_deeply(self, literals: list[Lit]) -> None:
        """Of several solutions, a long argument is only worth following to a decision."""
        decisive = (x for x in literals if x ^ 1 in self.decisions and self._is_impossible(x))
        last = next(chain(decisive, literals[: self.solutions == 1]), None) if self.solutions else 0
        literals = [literal for literal in literals if literal not in self._possible]
        for cases in _CASES if last is not None else _CASES[:-1]:
            self._suppose_each(literals, ANY, cases, min(self.state.work + _WORK, _MOST_WORK))
            if self._ready:
                return
        if last:
            self._offer(last ^ 1, SEARCHED)

    def _refuted(
        self, supposed: Lit, most: int, cases: int, queue: list[Inference]
    ) -> Inference | None:
        self._cases, self.state.queue = cases, queue
        found = self._refutation(supposed, most)
        return found and found._replace(size=found.size + _A_CASE * (cases - self._cases))

    def _refutation(self, supposed: Lit, most: int) -> Inference | None:
        state, mark = self.state, len(self.state.trail)
        began = state.suppose(supposed)
        clash = state.clash(most)
        while not clash and self._cases:
            self._cases -= 1
            case = self._scarcest(supposed, mark)
            if case is None or not (inner := self._refutation(case, most)):
                break
            state.queue = [inner]
            clash = state.clash(most)
        state.back_to(mark)
        return clash and state.refuted(supposed, began, clash)

    def _scarcest(self, supposed: Lit, mark: int) -> Lit | None:
        """One of the fewest ways to keep a limit that a supposition has narrowed; or one nearby."""
        state, limits = self.state, self.limits
        narrowed = (limit for x in state.trail[mark:] for limit, _ in limits.watchers[x])
        for limit in sorted(dict.fromkeys(narrowed), key=state.room.__getitem__):
            for literal, _ in limits.terms[limit] if state.room[limit] else ():
                if literal ^ 1 in self.decisions and state.is_open(literal):
                    return literal ^ 1
        return min(
            filter(state.is_open, self._undecided), key=lambda x: abs(x - supposed), default=None
        )

    # The solver

    @cached_property
    def _questions(self) -> Questions:
        """Where no solution has room for a detour, only those without one are searched."""
        model, dominance = self._whole, self.words.lowering.dominance()
        if dominance and not model.settled:
            is_tight = tasks.any_solution(self.backend, dominance.loose, self.run) is None
            model = dominance.tight if is_tight else model
        return Questions(model, [], self.backend, self.run, self.words.model.n_options)

    @property
    def _taken(self) -> list[Lit]:
        return [literal for literal in self.state.trail if self.state.why[literal] is KNOWN]

    def switch(self, literals: Iterable[Lit]) -> Switch:
        """That the visible ones hold."""
        facts = [self.meaning[x] for x in literals if x in self.meaning]
        forced = [option for option, is_chosen in facts if is_chosen]
        return Switch(forced=forced, banned=[o for o, is_chosen in facts if not is_chosen])

    def _is_unique(self) -> bool:
        one = self._questions.solution([]).solution
        return one is not None and self._questions.another(one, []).solution is None

    def _count(self) -> int:
        if self.solutions is None:
            known = [self.switch(self._taken)]
            one = self._meet(self._questions.solution(known).solution)
            other = None if one is None else self._questions.another(one, known).solution
            self.solutions = (one is not None) + (self._meet(other) is not None)
        return self.solutions

    def _meet(self, solution: Options | None) -> Options | None:
        if solution is not None:
            literal = self.limits.literal
            self._possible.update(literal[o] ^ (o not in solution) for o in self._visible)
        return solution

    def _is_impossible(self, literal: Lit) -> bool:
        if literal in self._possible or self.solutions == 1:
            return literal not in self._possible
        supposing = self.switch([*self._taken, literal])
        return self._meet(self._questions.solution([supposing]).solution) is None


def _aiming(book: Rulebook, optimum: int | None) -> Rulebook:
    """With `most` or `fewest` as one more rule."""
    if (extreme := book.model.extreme) is None:
        return book
    model = replace(book.model, extreme=None)
    if optimum is None:
        return book._replace(model=model)
    item, goal = extreme.item, "most" if extreme.most else "fewest"
    say = f"The {goal} {model.item_names[item]} that can be had is {optimum}"
    rules = [rule for rule in book.rules if item not in rule.lower]
    rules.append(ScopedRule(say, lower=[item], upper=[item]))
    return book._replace(model=model.bounded(item, optimum, optimum), rules=rules)
