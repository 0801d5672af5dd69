"""A logic puzzle's rules, clues and givens as switches.

In a plain lowering no rule relies on another, so each rule at each scope is a switch. A rule is all
its scopes, and a clue is the scopes that start from it. What is more than that is *built in*, and
the puzzle is lowered again without it. A clue can be taken away in three ways:

    muted    it stays in its cell, but no rule starts from it or compares its number
    erased   the puzzle is as if it had never been written
    hidden   its number becomes `?`

Only muting never loses a solution, so conflicts are minimal by that. Erasing an island's number,
say, leaves an island without one. The other two are what a designer can do to a spare clue.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from typing import Any

from msgspec import Struct, structs

from puzzlec.compiler.errors import SpecError
from puzzlec.compiler.kind import Data
from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.judge import judge
from puzzlec.compiler.kinds.logic.kind import Logic
from puzzlec.compiler.kinds.logic.lowering import Origin, RuledLowering, lowered
from puzzlec.compiler.kinds.logic.puzzle import OUTSIDE, Clue, LogicPuzzle
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.model import Model
from puzzlec.compiler.model.names import address
from puzzlec.compiler.passes.switches import Switch
from puzzlec.teaching.words import Demand, Demands

Lower = Callable[..., RuledLowering]  # takes a puzzle, `limits` and `plain`
Parts = dict[int, list[tuple[Origin, int]]]
_SIDES = {(1, 0): "above", (-1, 0): "below", (0, 1): "left of", (0, -1): "right of"}
#: A plain lowering may pass the usual one by this factor, and a little. Else lowering again pays.
_GROWTH, _LITTLE = 20, 20_000


def plainest(lower: Lower, puzzle: LogicPuzzle, limits: Limits, most: int) -> RuledLowering | None:
    """A plain lowering knows no more than a player does, but may be a hundred times as large."""
    try:
        return lower(puzzle, limits=replace(limits, model=min(limits.model, most)), plain=True)
    except SpecError:
        return None


class RuleSwitches:
    """Makes the demands of one puzzle, each with the change that takes it away."""

    def __init__(
        self,
        lower: Lower,
        puzzle: LogicPuzzle,
        limits: Limits,
        usual: Model,
        *,
        built_in: bool = False,
    ) -> None:
        self._lower, self._puzzle, self._limits = lower, puzzle, limits
        most = _LITTLE + _GROWTH * usual.size
        self._plain = plain = None if built_in else plainest(lower, puzzle, limits, most)
        self.model = plain.model if plain else usual
        #: By the `id` of a rule, of a clue or of a given's cell. Two of them may be equal.
        self._items: Parts = {}
        self._connections: Parts = {}
        self._changes: dict[Switch, tuple[int, Clue | None]] = {}
        if plain:
            self._items = _by_subject(map(plain.item_origin, range(self.model.n_items)))
            size = len(self.model.connections or ())
            self._connections = _by_subject(map(plain.connection_origin, range(size)))

    def rules(self) -> list[Demand]:
        rules = self._puzzle.rules
        return [self.add(Demand(_name(rule), "must hold", "rule"), rule) for rule in rules]

    def givens(self) -> list[Demand]:
        givens = self._puzzle.givens.items()
        named = ((f"the given {value} at {address(cell)}", cell) for cell, value in givens)
        return [self.add(Demand(name, cells=(cell,)), cell) for name, cell in named]

    def add(
        self,
        demand: Demand,
        subject: object,
        instead: Clue | None = None,
        *,
        is_local: bool = True,
        rules: Collection[s.Rule] | None = None,
    ) -> Demand:
        """If it `is_local`, the demand is the subject's scopes, in these rules or in all."""

        def own(parts: Parts) -> list[int]:
            return [n for origin, n in parts[id(subject)] if rules is None or origin.rule in rules]

        if isinstance(subject, Clue):
            demand = replace(demand, cells=(subject.place,))
        if self._plain and is_local:
            items, connections = own(self._items), own(self._connections)
            demand = replace(demand, lower=items, upper=items, connections=connections)
        else:
            demand = replace(demand, is_built_in=True)
        self._changes[demand] = id(subject), instead
        return demand

    def lowered(self, off: Collection[Switch]) -> Model:
        """With less to narrow it, a model may pass the limit. Then the answer is unknown."""
        puzzle, changes = self._puzzle, dict(self._changes[demand] for demand in off)

        def changed(subjects: Iterable[Any]) -> tuple[Any, ...]:
            return tuple(filter(None, (changes.get(id(old), old) for old in subjects)))

        givens = {cell: puzzle.givens[cell] for cell in changed(puzzle.givens)}
        clues, rules = changed(puzzle.clues), changed(puzzle.rules)
        try:
            less = replace(puzzle, givens=givens, clues=clues, rules=rules)
            return self._lower(less, limits=self._limits).model
        except SpecError:
            raise MemoryError from None


def _by_subject(origins: Iterable[Origin | None]) -> Parts:
    parts: Parts = defaultdict(list)
    for number, origin in enumerate(origins):
        if origin:
            for subject in filter(None, (origin.rule or origin.cells[0], origin.clue)):
                parts[id(subject)].append((origin, number))
    return parts


def demands(kind: Logic, usual: Model) -> Demands:
    """The givens, the clues, which can be muted, and the rules."""
    switches, uses = RuleSwitches(lowered, kind.puzzle, kind.limits, usual), ClueUses(kind.puzzle)
    every = switches.givens()
    for clue in kind.puzzle.clues:
        numbers = clue.numbers if uses.adds else ()  # without one, a sum would be another sum
        muted, demand = replace(clue, is_muted=True, numbers=numbers), Demand(clue_name(clue))
        every.append(switches.add(demand, clue, muted, is_local=uses.mutes_locally(clue)))
    return Demands(switches.model, every + switches.rules(), switches.lowered)


def cuts(kind: Logic, usual: Model, solution: Data) -> Demands:
    """The givens, the clues that the solution can do without, and the numbers."""
    puzzle, valueless = kind.puzzle, kind.all_keys.excepted
    switches, uses = RuleSwitches(lowered, puzzle, kind.limits, usual), ClueUses(puzzle)

    def keeps_solution(clue: Clue) -> bool:
        """If its cell comes to hold a value, the solutions are others."""
        if [x for x in puzzle.clues_at.get(clue.place, ()) if x.name in valueless] == [clue]:
            return False
        rest = (other for other in puzzle.clues if other is not clue)
        return uses.erases_locally(clue) or not judge(replace(puzzle, clues=tuple(rest)), solution)

    every = switches.givens()
    for clue in puzzle.clues:
        whole = switches.add(Demand(clue_name(clue)), clue, is_local=uses.erases_locally(clue))
        if keeps_solution(clue):
            every.append(whole)
        if clue.name != OUTSIDE and clue.number is not None:
            number = Demand(f"the number of {whole.name}, which would become ?", part_of=whole)
            hidden, is_local = replace(clue, numbers=(None,)), uses.hides_locally
            every.append(switches.add(number, clue, hidden, is_local=is_local, rules=uses.counting))
    return Demands(switches.model, every, switches.lowered)


def caveats(puzzle: LogicPuzzle, conflict: Collection[Demand]) -> list[str]:
    names = {demand.name for demand in conflict}
    others = {clue.name for clue in puzzle.clues if clue_name(clue) not in names}
    uses = ClueUses(replace(puzzle, rules=tuple(r for r in puzzle.rules if _name(r) in names)))
    if others & uses.filtered or (others and uses.adds):
        return ["A clue that is not listed asks for nothing, but these rules still see it."]
    return []


def _name(rule: s.Rule) -> str:
    return f'the rule "{rule.say}"'


def clue_name(clue: Clue) -> str:
    if clue.name != OUTSIDE:
        return f"the clue {clue.text} at {clue.where}"
    assert clue.direction is not None
    line = f"column {clue.place[1]}" if clue.direction[0] else f"row {clue.place[0]}"
    return f"the clue {clue.text} {_SIDES[clue.direction]} {line}"


class ClueUses:
    """How the rules read clues. A change is *local* if it only drops scopes that start there."""

    def __init__(self, puzzle: LogicPuzzle) -> None:
        parts = list(_parts([puzzle.most, puzzle.fewest, [rule.sentence for rule in puzzle.rules]]))
        #: The names of the clues that some filter looks for.
        self.filtered = {part.name for part in parts if isinstance(part, s.HasClue)}
        readers = [part for part in parts if getattr(part, "of", getattr(part, "by", 0)) == "clue"]
        self.adds = any(isinstance(reader, s.Arithmetic | s.Differ) for reader in readers)
        self._compares = any(not isinstance(reader, s.Arithmetic) for reader in readers)
        each = {rule: rule.sentence for rule in puzzle.rules if isinstance(rule.sentence, s.Each)}
        joint = (one.scopes for one in each.values() if isinstance(one.measure, s.Differ | s.Fleet))
        self._compared = {a.at for scopes in joint for a in scopes if isinstance(a, s.Anchors)}
        #: The rules that ask for nothing where the clue is `?`.
        self.counting = {rule for rule, one in each.items() if _counts_to_clue(one.measure)}
        others = _parts([one.measure for rule, one in each.items() if rule not in self.counting])
        self.hides_locally = not readers and "clue" not in others

    def mutes_locally(self, clue: Clue) -> bool:
        return not self._compares and s.HasClue(clue.name) not in self._compared

    def erases_locally(self, clue: Clue) -> bool:
        return self.mutes_locally(clue) and not self.adds and clue.name not in self.filtered


def _counts_to_clue(measure: s.Measure) -> bool:
    if isinstance(measure, s.Either):
        return any(map(_counts_to_clue, measure.members))
    return getattr(measure, "target", None) == "clue"


def _parts(record: Any) -> Iterator[Any]:
    """All that a sentence is made of, but for a clue that is an anchor and no filter."""
    yield record
    if isinstance(record, s.Anchors) and isinstance(record.at, s.HasClue):
        record = record.views
    elif isinstance(record, Struct):
        record = structs.astuple(record)
    for member in record if isinstance(record, list | tuple) else ():
        yield from _parts(member)
