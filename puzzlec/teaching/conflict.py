"""A minimal set of demands that cannot be met together: an unsatisfiable core."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from textwrap import TextWrapper
from typing import Any

from puzzlec.compiler.errors import listed
from puzzlec.solvers.tasks.switching import Questions, shrink
from puzzlec.teaching.words import Chosen, Demand, Demands, Words

_MOST_REASONS = 16
_MOST_CELLS = 4
_WRAPPER = TextWrapper(100, "  ", "    ", break_long_words=False, break_on_hyphens=False)


def _without_extreme(demands: Demands) -> Demands:
    """Any solution ends a conflict, and not only the best."""
    model, every, lowered = demands
    plain = partial(replace, extreme=None)
    return Demands(plain(model), every, (lambda off: plain(lowered(off))) if lowered else None)


class Conflict:
    """Of a puzzle that is known to have no solution. `core` conflicts at every moment."""

    def __init__(self, words: Words[Any]) -> None:
        self.words, self.demands = words, _without_extreme(words.demands())
        self.core = self._evident() or list(self.demands.all)
        self.is_minimal = False

    def minimise(self, questions: Questions) -> None:
        """The givens go first, because they are what a designer would change."""
        for is_given in (True, False):
            among = [demand for demand in self.core if demand.is_given == is_given]
            shrink(self.core, among, questions.clash)
        self.is_minimal = True

    def lines(self) -> Iterator[str]:
        core = self.core
        if not core:
            yield self.words.impossibility()
            return
        if len(core) == 1:
            yield "This cannot be done:"
        elif self.is_minimal:
            yield "These cannot all be done, though any fewer can:"
        elif len(core) < len(self.demands.all):
            yield "These cannot all be done; whether fewer conflict is unknown:"
        else:
            yield "Which givens, pieces or cells conflict is unknown."
            return
        by_duty = defaultdict(list)
        for demand in sorted(core, key=lambda d: (not d.is_given, d.item or 0)):
            by_duty[demand.duty].append(demand)
        for duty, demands in by_duty.items():
            if demands[0].family == "rule":  # each is a sentence
                yield from (f"  {demand.name} {duty}" for demand in demands)
                continue
            agreeing = duty if len(demands) > 1 else duty.replace(" each", "")
            yield from _WRAPPER.wrap(f"{self._together(demands, duty)} {agreeing}")
        yield from self._reasons()
        yield from self.words.caveats(core)

    def _together(self, demands: list[Demand], duty: str) -> str:
        """A list of every cell tells a reader less than "all 9 cells" does."""
        names = [demand.name for demand in demands]
        is_all = len(names) == sum(demand.duty == duty for demand in self.demands.all)
        if is_all and len(names) > _MOST_CELLS and all(d.family == "cell" for d in demands):
            return f"all {len(names):,} cells"
        return listed(names, most=len(names))

    def _options(self, demand: Demand) -> list[int]:
        if demand.item is None:
            return []
        options: list[int] = self.words.model.coverers.columns(demand.item).tolist()
        return options

    def _forced(self, demands: list[Demand]) -> dict[int, Demand]:
        """The options that are the only way to meet a demand."""
        ways = ((self._options(demand), demand) for demand in demands)
        return {options[0]: demand for options, demand in ways if len(options) == 1}

    def _is_blocked(self, demand: Demand, chosen: Chosen) -> bool:
        return demand.item is not None and all(
            option not in chosen and self.words.clash(option, chosen)
            for option in self._options(demand)
        )

    def _evident(self) -> list[Demand]:
        """A conflict that a person sees at once: the givens leave some demand no option."""
        every = self.demands.all
        forced = self._forced([demand for demand in every if demand.is_given])
        for demand in every:
            if demand.item is not None and self._is_blocked(demand, ()):
                return [demand]
        chosen: Chosen = ()
        for option in forced:
            if clash := self.words.clash(option, chosen):
                return [forced[culprit] for culprit in (*clash.others, option)] + self._rules()
            chosen += (option,)
        blocked = next((d for d in every if chosen and self._is_blocked(d, chosen)), None)
        return [] if blocked is None else [*forced.values(), *self._rules(), blocked]

    def _rules(self) -> list[Demand]:
        return [demand for demand in self.demands.all if demand.shared]

    def _reasons(self) -> Iterator[str]:
        """Why, if all demands but one have a single option and these block the last."""
        words = self.words
        placed = [demand for demand in self.core if demand.item is not None]
        if not placed or len(placed) > _MOST_REASONS:
            return
        *others, last = sorted(placed, key=lambda demand: len(self._options(demand)))
        chosen, options = tuple(self._forced(others)), self._options(last)
        if len(chosen) < len(others) or not self._is_blocked(last, chosen):
            return
        assert last.item is not None
        if not options:
            yield "There is no way to do so, whatever else is done."
        elif len(options) == len(chosen) == 1 and (clash := words.clash(options[0], chosen)):
            yield f"That is because {words.pair(chosen[0], options[0], clash)}."
        elif len(options) <= _MOST_REASONS:
            yield f"Every choice for {last.name} fails:"
            for option in options:
                yield f"  {words.choice(last.item, option)}: {words.objection(option, chosen)}"
