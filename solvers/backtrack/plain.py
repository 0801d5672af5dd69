"""Backtracking as the textbook has it, in plain Python.

Pick an item, such as a row of the chessboard. Try each option that could cover it, and go on
from there with the options that still fit. When an item that needs covering has none left, step
back and try the next option of the item before. For four queens:

    row 0: (0,0)
      row 1: (1,2)
        row 2: dead end
      row 1: (1,3)
        row 2: (2,1)
          row 3: dead end
    row 0: (0,1) ...

A set of options is a Python integer with one bit for each.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from puzzlec.compiler.model import Model
from puzzlec.solvers.backtrack.paths import Paths
from puzzlec.solvers.run import Run

OptionSet = int


class State(NamedTuple):
    chosen: tuple[int, ...]
    live: OptionSet  # the options that still fit
    covered: list[int]  # how often, for each item
    paths: Paths  # only mazes have any


class Event(Enum):
    PLACE = "place"  # the last chosen option is new
    SKIP = "skip"  # an item that may stay uncovered does
    DEAD_END = "dead end"
    SOLUTION = "solution"
    BACK = "back"  # the latest PLACE or SKIP is taken back


class Step(NamedTuple):
    event: Event
    state: State
    item: int | None  # the item that was decided, or could not be


class Search:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.lo: list[int] = model.lo.tolist()
        self.hi: list[int] = model.hi.tolist()
        self.decisions: list[int] = model.decisions.tolist()
        self.required = [item for item, lo in enumerate(self.lo) if lo]
        self.heavier = cache(self._heavier)
        self.disagreeing = cache(self._disagreeing)

    def steps(self, choose: Callable[[State], int | None]) -> Iterator[Step]:
        """The whole search. The stack holds, for each depth, the branches still to try."""
        stack: list[tuple[Step | None, Iterator[Step]]] = [
            (None, self.branches(self.start(), choose))
        ]
        while stack:
            entered_by, branches = stack[-1]
            step = next(branches, None)
            if step is None:
                stack.pop()
                if entered_by:
                    yield entered_by._replace(event=Event.BACK)
                continue
            yield step
            if step.event in (Event.PLACE, Event.SKIP):
                stack.append((step, self.branches(step.state, choose)))

    def branches(self, state: State, choose: Callable[[State], int | None]) -> Iterator[Step]:
        item = choose(state)
        if item is None:
            solved = self.model.edges is None or state.paths.is_one_cycle
            yield Step(Event.SOLUTION if solved else Event.DEAD_END, state, None)
            return
        candidates = self.candidates(state, item)
        if not candidates:
            yield Step(Event.DEAD_END, state, item)
        for option in members(candidates):
            # Later branches do without this option, so that no solution is found twice.
            state = state._replace(live=state.live ^ 1 << option)
            after = self.place(state, option)
            yield Step(Event.DEAD_END if after.paths.broken else Event.PLACE, after, item)
        if not self.need(state, item):
            yield Step(Event.SKIP, state, item)

    def start(self) -> State:
        live = (1 << self.model.n_options) - 1 & ~bits(self.model.too_heavy.tolist())
        return State((), live, [0] * self.model.n_items, Paths())

    def place(self, state: State, option: int) -> State:
        live, covered, paths = state.live, state.covered.copy(), state.paths
        for item, weight in self.model.covers[option]:
            covered[item] += weight
            live &= ~self.heavier(item, self.hi[item] - covered[item])
        for shared, colour in self.model.colours[option]:
            live &= ~self.disagreeing(shared, colour)
        for tail, head in self.model.edges[option] if self.model.edges else ():
            paths = paths.joining(tail, head)
        if paths.closed:
            live &= ~self.with_edges
        return State((*state.chosen, option), live, covered, paths)

    def candidates(self, state: State, item: int) -> OptionSet:
        return state.live & self.heavier(item, 0)

    def need(self, state: State, item: int) -> int:
        return max(0, self.lo[item] - state.covered[item])

    def in_order(self, state: State) -> int | None:
        """The textbook's choice: the route's end, the first open decision, or an item missed."""
        if state.paths.tip is not None:
            return state.paths.tip
        for item in self.decisions:
            if self.need(state, item) or self.candidates(state, item):
                return item
            for missed in self.last_chances.get(item, ()):
                if self.need(state, missed):
                    return missed
        return next((item for item in self.required if self.need(state, item)), None)

    def fewest(self, state: State) -> int | None:
        """The item with the fewest candidates among those that need covering."""
        covered, live, options = state.covered, state.live, self.heavier
        needy = [item for item in self.required if covered[item] < self.lo[item]]
        if not needy:
            return self.in_order(state)
        best = min(needy, key=lambda item: (live & options(item, 0)).bit_count())
        tip = state.paths.tip
        return best if tip is None or self.candidates(state, best).bit_count() < 2 else tip

    @cached_property
    def last_chances(self) -> dict[int, list[int]]:
        """For a decision, the other required items that no later decision can cover."""
        model, chances = self.model, defaultdict(list)
        last = np.full(model.n_items, -1)
        np.maximum.at(last, model.covers.column, model.owners(model.decisions)[model.covers.row])
        for item in sorted(set(self.required) - set(self.decisions)):
            if last[item] >= 0:
                chances[self.decisions[last[item]]].append(item)
        return chances

    @cached_property
    def with_edges(self) -> OptionSet:
        return bits(self.model.edges.row.tolist() if self.model.edges else ())

    def _heavier(self, item: int, room: int) -> OptionSet:
        """The options that cover an item more than `room` times."""
        return bits(option for option, weight in self.model.coverers[item] if weight > room)

    def _disagreeing(self, shared: int, colour: int) -> OptionSet:
        return bits(option for option, other in self.model.colourers[shared] if other != colour)


def bits(options: Iterable[int]) -> OptionSet:
    flags = np.bincount(np.fromiter(options, np.int64)) > 0
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def members(options: OptionSet) -> Iterator[int]:
    while options:
        lowest = options & -options
        yield lowest.bit_length() - 1
        options ^= lowest


def solutions(model: Model, run: Run) -> Iterator[tuple[int, ...]]:
    search = Search(model)
    for step in search.steps(search.fewest):
        if step.event is Event.SOLUTION:
            yield step.state.chosen
        elif step.event is Event.PLACE:
            run.check()
            run.stats.add("nodes")
