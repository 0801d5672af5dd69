"""The plain engine's steps, told as a teacher tells them.

The engine takes back one choice at a time. A teacher says "back to the first row", so a run of
such steps is told as one. Where tries are rejected on the way back, the step back to them is told
among them. Nothing else is merged, and nothing is told that the engine did not do.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

from puzzlec.compiler.errors import listed
from puzzlec.compiler.kind import Data
from puzzlec.solvers.backtrack import events
from puzzlec.solvers.backtrack.events import Event, Search
from puzzlec.solvers.backtrack.plain import State
from puzzlec.solvers.run import Run
from puzzlec.teaching.propagation import CheckedSearch, broken
from puzzlec.teaching.words import Words

Order = Literal["textbook", "fewest"]


class Rejected(NamedTuple):
    depth: int
    text: str


class TraceStep(NamedTuple):
    event: Literal["place", "skip", "dead end", "back", "solution"]
    depth: int  # the choices that stand after this step
    text: str
    rejected: tuple[Rejected, ...] = ()  # the tries since the step before
    position: str = ""
    solution: Data = None
    option: int | None = None
    tag: str = ""
    item: int | None = None  # what is decided, or gone back to
    #: The steps back to where some of the rejected tries are made, one for a depth.
    backs: tuple[Rejected, ...] = ()

    def way_here(self) -> Iterator[tuple[int, str, bool]]:
        """The rejected tries and the steps back among them, each with whether it is a try."""
        backs = dict(self.backs)
        for depth, text in self.rejected:
            if depth in backs:
                yield depth, backs.pop(depth), False
            yield depth, text, True


@dataclass
class _Level:
    """One entry of the engine's stack."""

    state: State
    depth: int
    item: int | None = None  # what is being decided here
    tried: int = -1  # the option reached so far


class Tracer:
    def __init__(self, search: Search, words: Words[Any], order: Order, *, verbose: bool) -> None:
        self.search, self.words, self.order, self.verbose = search, words, order, verbose
        self.levels = [_Level(search.start(), 0)]
        self.rejected: list[Rejected] = []
        self.backs: list[Rejected] = []
        self.retreating = False
        self.solutions = 0
        self.owners = search.model.owners(search.model.decisions)
        self.cells = set(search.model.family("cell"))

    def steps(self, run: Run) -> Iterator[TraceStep]:
        search = self.search
        choose = search.fewest if self.order == "fewest" else partial(self.words.in_order, search)
        for step in search.steps(choose):
            run.check()
            if step.event is Event.BACK:
                self._leave()
                continue
            if self.retreating and (item := self.levels[-1].item) is not None:
                yield self._step("back", f"back to {self.words.item(item)}", item)
            self.retreating = False
            yield from self._tell(step)
        if self.retreating:
            self._reject_before(search.model.n_options)
            yield self._step("back", "back to the start: nothing is left to try")

    def _tell(self, step: events.Step) -> Iterator[TraceStep]:
        words, (event, state, item) = self.words, step
        self.levels[-1].item = item
        if event is Event.SOLUTION:
            self.solutions += 1
            told = self._step("solution", f"solution {self.solutions}")
            yield told._replace(solution=words.decode(sorted(state.chosen)))
        elif item is None:
            yield self._step("dead end", f"dead end: {self._unsolved(state)}")
        elif event is Event.PLACE or state.is_broken:
            yield from self._place(state, item)
        else:
            self._reject_before(self.search.model.n_options)
            if event is Event.SKIP:
                self.levels.append(_Level(state, self.levels[-1].depth + 1))
                told = self._step("skip", f"{words.item(item)}: {words.skipped}", item)
                yield told._replace(tag="-")
            else:
                why = self._breaches(state, item) or words.dead_end(state, item)
                yield self._step("dead end", f"{words.item(item)}: dead end, {why}", item)

    def _place(self, state: State, item: int) -> Iterator[TraceStep]:
        words, option = self.words, state.chosen[-1]
        self._reject_before(option)
        hidden = words.is_bookkeeping(state)
        self.levels.append(_Level(state, self.levels[-1].depth + (not hidden)))
        if not hidden:
            yield self._step("place", words.step(item, option), item)._replace(
                position=words.position(state.chosen), option=option, tag=words.tag(item, option)
            )
        if state.is_broken:  # the engine does not enter this branch, so will not leave it
            why = "the route closes too soon" if state.paths.broken else "a part is cut off"
            yield self._step("dead end", f"dead end: {why}")
            self._leave()

    def _unsolved(self, state: State) -> str:
        """Why a state is no solution, though nothing is left to decide."""
        if self.search.model.edges is not None:
            return "there is no route"
        fault = self.words.kind.judge(self.words.decode(sorted(state.chosen)))
        return fault or "another solution is better"

    def _breach(self, state: State, option: int) -> str:
        search = self.search
        violations = search.breach(state, option) if isinstance(search, CheckedSearch) else None
        return "passed over before" if violations is None else f"breaks {broken(violations)}"

    def _breaches(self, state: State, item: int) -> str:
        """What each choice would break, if only written rules are in the way."""
        choices = defaultdict(list)
        if isinstance(search := self.search, CheckedSearch):
            for option in search.fitting(state, item):
                rule = broken(search.breach(state, option) or [])
                choices[rule].append(self.words.choice(item, option))
        return "; ".join(f"{listed(names, 'or')} breaks {rule}" for rule, names in choices.items())

    def _leave(self) -> None:
        self._reject_before(self.search.model.n_options)
        self.levels.pop()
        self.retreating = True

    def _step(self, event: Any, text: str, item: int | None = None) -> TraceStep:
        rejected, self.rejected = tuple(self.rejected), []
        backs, self.backs = tuple(self.backs), []
        return TraceStep(event, self.levels[-1].depth, text, rejected, item=item, backs=backs)

    def _reject_before(self, option: int) -> None:
        """Note the options that the engine passed over on its way to this one."""
        level, words = self.levels[-1], self.words
        state, item, first = level.state, level.item, len(self.rejected)
        if self.verbose and item is not None:
            for other in self.search.model.coverers.columns(item).tolist():
                if level.tried < other < option and self._is_tried(state, item, other):
                    why = words.objection(other, state.chosen) or self._breach(state, other)
                    text = f"{words.choice(item, other)}: {why}"
                    self.rejected.append(Rejected(level.depth, text))
            if self.retreating and self.rejected[first:]:
                self.backs.append(Rejected(level.depth, f"back to {words.item(item)}"))
        level.tried = option

    def _is_tried(self, state: State, item: int, option: int) -> bool:
        model = self.search.model
        if self.order == "textbook" and item in self.cells and model.edges is None:
            first = int(model.decisions[self.owners[option]])
            if first != item and first in self.cells:  # it would reach back over filled cells
                return False
        return option not in state.chosen and self.words.is_tried(state, item, option)
