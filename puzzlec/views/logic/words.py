"""A logic puzzle's decisions in words: "row 2, column 3 is sea"."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from puzzlec.compiler.kind import Data, Lowering
from puzzlec.compiler.kinds.logic.kind import Logic
from puzzlec.compiler.kinds.logic.lowering import Decision, LogicLowering, RuledLowering, lowered
from puzzlec.compiler.kinds.logic.puzzle import LINE_WORDS
from puzzlec.compiler.kinds.logic.text import ACROSS, DOWN, marks_of
from puzzlec.compiler.model import Model, Sweep
from puzzlec.compiler.model.names import address
from puzzlec.solvers.backtrack.events import Search
from puzzlec.solvers.backtrack.plain import State
from puzzlec.solvers.run import Run
from puzzlec.teaching.propagation import CheckedSearch, surface
from puzzlec.teaching.words import Claim, Demand, Demands, Rulebook, Spot, Words
from puzzlec.views.logic.demands import caveats, cuts, demands, plainest
from puzzlec.views.logic.rules import MOST_PLAIN, checker_of
from puzzlec.views.logic.scoped import cells_at, may_grow, scoped_rules
from puzzlec.views.logic.suggesting import Suggester

#: For each value of a decision that is not a cell's.
_CHOICES = {"line": LINE_WORDS, "join": ("a border", "no border")}
#: Between two cells or corners, one above the other and then side by side.
_STROKES = {"line": (DOWN, ACROSS), "join": ("- ", "| ")}
_MOST_PLAIN_STEPS = 3_000_000  # entries
_TAGS = {"line": ("no", "line", "double", "triple", "four"), "join": ("cut", "join")}


def _said(decision: Decision, words: Mapping[str, tuple[str, ...]]) -> str:
    sort, _, value = decision
    return words[sort][value] if sort in words and isinstance(value, int) else str(value)


class LogicWords(Words[Logic]):
    has_steps = True

    def __init__(self, kind: Logic, lowering: Lowering) -> None:
        assert isinstance(lowering, LogicLowering)
        self.puzzle, self.decisions = kind.puzzle, lowering.decisions
        n_items = len({decision[:2] for decision in self.decisions})
        visible = surface(lowering.model, len(self.decisions), n_items)
        super().__init__(kind, replace(lowering, model=visible))
        self.lowering = self._ruled = lowering
        self.whole = lowering.model
        self._options = {decision: option for option, decision in enumerate(self.decisions)}
        self._marks: dict[Any, str] = marks_of(self.puzzle.values, kind.look)
        self.given_noun = "clue" if self.puzzle.clues else "given"
        self.givens = {self.covers(o)[0][0] for o in range(len(self.decisions)) if self.is_given(o)}

    def item(self, item: int) -> str:
        decision = self.decisions[self.model.coverers.columns(item)[0]]
        if decision.sort == "cell":
            return "row {}, column {}".format(*decision.at[0])
        return self._place(decision)

    def choice(self, item: int, option: int) -> str:
        return _said(self.decisions[option], _CHOICES)

    def step(self, item: int, option: int) -> str:
        verb = "is" if self.decisions[option].sort == "cell" else "has"
        return f"{self.item(item)} {verb} {self.choice(item, option)}"

    def option(self, option: int) -> str:
        decision = self.decisions[option]
        if decision.sort == "cell":
            return f"{decision.value} at {address(decision.at[0])}"
        place = self._place(decision).removeprefix("the way ").removeprefix("the side ")
        return f"{self.choice(0, option)} {place.replace('the ', 'along the ')}"

    def tag(self, item: int, option: int) -> str:
        return _said(self.decisions[option], _TAGS)

    def _place(self, decision: Decision) -> str:
        one, other = decision.at
        if decision.sort == "join":
            return f"the side between {address(one)} and {address(other)}"
        if self.puzzle.lines == "centres":
            return f"the way from {address(one)} to {address(other)}"
        (row, column), is_across = one, one[0] == other[0]
        if one in self.puzzle.board.numbered:
            return f"the {'top' if is_across else 'left'} of {address(one)}"
        behind = (row - 1, column) if is_across else (row, column - 1)
        return f"the {'bottom' if is_across else 'right'} of {address(behind)}"

    # The search

    def search(self, settled: Model) -> Search:
        """Givens come first."""
        lowering = plainest(lowered, self.puzzle, self.kind.limits, MOST_PLAIN) or self._ruled
        checker = checker_of(lowering, self.model, "the rule that borders divide parts")
        if self.whole.extreme:
            checker = checker.aiming(settled, self.whole.extreme.item)
        order = sorted(self.model.decisions.tolist(), key=lambda item: item not in self.givens)
        model = replace(self.model, sweeps=(Sweep("givens first", np.array(order, np.int64)),))
        return CheckedSearch(model, checker, filter(self._defies_given, range(model.n_options)))

    def is_bookkeeping(self, state: State) -> bool:
        return self.is_given(state.chosen[-1])

    def is_tried(self, state: State, item: int, option: int) -> bool:
        return not self._defies_given(option)

    def _defies_given(self, option: int) -> bool:
        sort, at, value = self.decisions[option]
        return sort == "cell" and self.puzzle.givens.get(at[0], value) != value

    # Explanations

    def demands(self) -> Demands:
        return demands(self.kind, self.whole)

    def cuts(self, solution: Data) -> Demands:
        return cuts(self.kind, self.whole, solution)

    def caveats(self, conflict: Collection[Demand]) -> list[str]:
        return caveats(self.puzzle, conflict)

    def refutation(self) -> None:
        return None

    def is_placement(self, option: int) -> bool:
        """What a solver would write down: a value, a line or a border."""
        sort, _, value = self.decisions[option]
        return sort == "cell" or bool(value) == (sort == "line")

    def can_be_given(self, option: int) -> bool:
        return self.decisions[option].sort == "cell"

    def options_giving(self, given: Data) -> list[int]:
        row, column, value = given
        return [self._options[Decision("cell", ((row, column),), value)]]

    def is_given(self, option: int) -> bool:
        sort, at, value = self.decisions[option]
        return sort == "cell" and self.puzzle.givens.get(at[0]) == value

    # Steps

    def is_visible(self, option: int) -> bool:
        return True

    def claim(self, option: int) -> Claim:
        decision = sort, at, _ = self.decisions[option]
        value, cells = _said(decision, _CHOICES), cells_at(self.puzzle, decision)
        if sort == "cell":
            return Claim(address(at[0]), "be", value, cells)
        if sort == "line" and self.puzzle.lines == "sides":
            return Claim(self._place(decision), "have", value, cells)
        return Claim(("-" if sort == "line" else "|").join(map(address, at)), "have", value, cells)

    def fact(self, option: int, is_chosen: bool) -> dict[str, Any]:
        sort, at, value = self.decisions[option]
        place = {"at": list(at[0])} if sort == "cell" else {sort: list(map(list, at))}
        return place | {"is" if is_chosen else "not": value}

    def background(self) -> dict[Spot, str]:
        marks = {(2 * row + 1, 2 * column + 1): "." for row, column in self.puzzle.cells}
        if self.puzzle.lines == "sides":
            marks |= {(y + dy, x + dx): "+" for y, x in marks for dy in (-1, 1) for dx in (-1, 1)}
        for (row, column), clues in self.puzzle.clues_at.items():
            marks[2 * row + 1, 2 * column + 1] = ",".join(clue.text for clue in clues)
        return marks

    def marks(self, option: int) -> dict[Spot, str]:
        sort, at, value = self.decisions[option]
        (top, left), (bottom, right) = at[0], at[-1]
        shift = int(sort != "line" or self.puzzle.lines == "centres")
        if sort == "cell":
            mark = self._marks[value]
            if at[0] in self.puzzle.clues_at and mark.isalnum() and isinstance(value, int):
                mark = f":{mark}"
        else:
            assert isinstance(value, int)
            mark = _STROKES[sort][top == bottom][value]
        return {(top + bottom + shift, left + right + shift): mark}

    def clues(
        self, target: Data, solve: Callable[[Model], list[frozenset[int]]], run: Run
    ) -> list[dict[str, Any]] | None:
        return Suggester(self.kind, solve, run.check).clues(target)

    def rulebook(self, is_unique: Callable[[], bool]) -> Rulebook:
        """What several rules say of one group or part is too dear to take apart."""
        puzzle, limits = self.puzzle, self.kind.limits

        def book(lowering: RuledLowering) -> Rulebook:
            return Rulebook(lowering.model, scoped_rules(lowering, puzzle, self.decisions))

        def plain() -> Rulebook | None:
            lowering = plainest(lowered, puzzle, limits, _MOST_PLAIN_STEPS)
            return book(lowering) if lowering else None

        if not any(getattr(one, "uses", ()) for one in self._ruled.modelling.written.reasons):
            return book(self._ruled)
        if self._ruled.routing and not self._ruled.routing.filling:
            return book(lowered(puzzle, limits, stepwise=True, unique=is_unique()))
        stepwise = book(lowered(puzzle, limits, stepwise=True))
        return stepwise if any(map(may_grow, puzzle.scopes)) else stepwise._replace(plain=plain)
