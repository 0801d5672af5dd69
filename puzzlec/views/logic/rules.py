"""Written rules in `trace` and `explain`: which one a try breaks, also on another kind."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache, partial
from typing import Any

from puzzlec.compiler.errors import UsageError
from puzzlec.compiler.kind import Data, Kind, Lowering
from puzzlec.compiler.kinds.logic.lowering import Origin, RuledLowering
from puzzlec.compiler.kinds.logic.lowering.attaching import AttachedLowering, with_rules
from puzzlec.compiler.model import Model
from puzzlec.compiler.model.names import address
from puzzlec.compiler.passes.switches import Switch, switched_off
from puzzlec.solvers.backtrack.events import Search
from puzzlec.teaching.propagation import CheckedSearch, RuleChecker, Violation
from puzzlec.teaching.words import Demands, Rulebook, Words
from puzzlec.views.logic.demands import RuleSwitches, clue_name, plainest
from puzzlec.views.logic.scoped import scoped_rules

_MOST_ENTRIES = 500_000  # the checker reads them all, several times for each try
MOST_PLAIN = 250_000  # as the limit `model` reckons them


def checker_of(lowering: RuledLowering, surface: Model, unwritten: str) -> RuleChecker:
    model = lowering.model.essential()
    if model.size > _MOST_ENTRIES:
        raise UsageError(
            f"the rules of this puzzle take {model.size:,} entries, and a trace takes at most "
            f"{_MOST_ENTRIES:,}; try a smaller board"
        )

    @cache
    def blame(cause: int) -> list[Violation]:
        if model.extreme and cause == model.extreme.item:
            goal = "most" if model.extreme.most else "fewest"
            return [Violation(f"the aim of the {goal} {model.item_names[cause]}")]
        if cause < model.n_items:
            origin = lowering.item_origin(cause)
        else:
            origin = lowering.connection_origin(cause - model.n_items)
        if origin is None or origin.rule is None:
            return []
        return [Violation(f'"{rule.say}"', _where(origin)) for rule in (origin.rule, *origin.uses)]

    return RuleChecker(model, surface.n_options, surface.n_items, blame, Violation(unwritten))


def _where(origin: Origin) -> str:
    if origin.clue:
        return f"for {clue_name(origin.clue)}"
    if origin.anchor:
        return f"at {address(origin.anchor)}"
    if origin.scope in ("row", "column", "box", "region"):
        return f"in {origin.where}"
    return origin.where and f"at {origin.where}"


class UnderRules(Words[Any]):
    """Mixed into a kind's words, which see only its own options and items."""

    def __init__(self, kind: Kind[Any], lowering: Lowering) -> None:
        assert isinstance(lowering, AttachedLowering)
        super().__init__(kind, lowering.base)
        self.attached, self.whole = lowering, lowering.model.essential()
        self._lower = partial(with_rules, lowering.base, puts=lowering.puts)

    def search(self, settled: Model) -> Search:
        old = self.attached
        plain = plainest(self._lower, old.puzzle, self.kind.limits, MOST_PLAIN) or old
        checker, size = checker_of(plain, self.model, "the rules"), self.model.n_items
        own = self.model.with_bounds(settled.lo[:size], settled.hi[:size])
        return CheckedSearch(replace(own, extreme=None), checker, ())

    def demands(self) -> Demands:
        """A rule is built in: even switched off, it would give each cell of a sudoku a digit."""
        old, own = self.attached, super().demands()
        switches = RuleSwitches(self._lower, old.puzzle, self.kind.limits, old.model, built_in=True)
        rules = switches.rules()

        def lowered(off: Collection[Switch]) -> Model:
            model = switches.lowered([rule for rule in rules if rule in off])
            return switched_off(_loosened(model, own.model), set(off).difference(rules))

        return Demands(_loosened(switches.model, own.model), own.all + rules, lowered)

    def cuts(self, solution: Data) -> Demands:
        model, demands, _ = super().demands()
        return Demands(_loosened(self.whole, model), [d for d in demands if d.is_given])

    def rulebook(self, is_unique: Callable[[], bool]) -> Rulebook:
        old, (model, demands, _) = self.attached, super().demands()
        plain = plainest(self._lower, old.puzzle, self.kind.limits, MOST_PLAIN) or old
        rules = [*map(self.scoped, demands), *scoped_rules(plain, old.puzzle, [])]
        return Rulebook(_loosened(plain.model, model), rules)


def _loosened(model: Model, own: Model) -> Model:
    """A kind may have lowered its own bounds, so that a demand can be waived."""
    lo = model.lo.copy()
    lo[: own.n_items] = own.lo
    return model.with_bounds(lo, model.hi).essential()


def under_rules(words: type[Words[Any]]) -> type[Words[Any]]:
    return type(words.__name__, (UnderRules, words), {})
