"""Items and options in the words of their puzzle, and why one option does not fit with others.

`Words` speaks with the names that the lowering gave, so it serves any kind, a plug-in's too.
The built-in kinds refine it in their views.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from puzzlec.compiler.errors import listed, plural
from puzzlec.compiler.geometry.board import Board
from puzzlec.compiler.kind import Data, Kind, Lowering
from puzzlec.compiler.model import Family, Model
from puzzlec.compiler.passes.switches import Switch
from puzzlec.solvers.backtrack.events import Search
from puzzlec.solvers.backtrack.plain import State
from puzzlec.solvers.run import Run
from puzzlec.teaching.counting import Argument, by_number, by_weights

K = TypeVar("K", bound=Kind[Any])
Chosen = tuple[int, ...]
Cells = tuple[tuple[int, ...], ...]
Spot = tuple[int, int]  # in a sketch, where the cell (r, c) lies at (2r + 1, 2c + 1)
#: For each item or shared item, the chosen options on it, each with its weight or colour.
Holders = dict[int, list[tuple[int, int]]]
_A_LAYER = 1 << 20


class Clash(NamedTuple):
    """An option would overfill an item, or disagrees on a shared item."""

    over: int
    is_shared: bool
    others: list[int]  # the chosen options that are in its way


@dataclass(frozen=True, eq=False)
class Demand(Switch):
    """That a given holds, a piece is used, a cell is covered or a rule is kept."""

    name: str
    duty: str = "must be kept"
    family: str = "given"
    item: int | None = None  # if it is just this item's lower bound
    part_of: "Demand | None" = None  # as a clue's number is of the clue
    cells: Cells = ()  # unless its item tells

    @property
    def is_given(self) -> bool:
        return self.family == "given"


class Demands(NamedTuple):
    model: Model
    all: list[Demand]
    #: The model without some of them, if they cannot all be switched off in this one.
    lowered: Callable[[Collection[Switch]], Model] | None = None


@dataclass(frozen=True, eq=False)
class ScopedRule(Switch):
    """One rule at one scope, as a step names it."""

    say: str
    where: str = ""  # "the 3 at (0,1)"
    cells: Cells = ()
    is_loop: bool = False  # of its connection
    uses: tuple[str, ...] = ()  # the `say` of the rules that it takes for granted
    choice: str = ""  # of a demand, what there must be one of: a "place", or for a cell a "tile"
    is_last_value: bool = False  # it only says that a cell holds a value


class Rulebook(NamedTuple):
    """What no rule has of the model goes without saying, as that pieces do not overlap."""

    model: Model
    rules: list[ScopedRule]
    #: If some take others for granted: the same without that, unless it would be too large.
    plain: "Callable[[], Rulebook | None] | None" = None


class Claim(NamedTuple):
    """An option as a sentence. Those with one subject exclude each other."""

    subject: str  # "(2,3)"
    verb: Literal["be", "have", "lie on"]
    value: str  # "sea"
    cells: Cells


class Words(Generic[K]):
    #: Whether it has a `claim` and a `fact` for each of its `visible` options.
    has_steps = False
    #: What the puzzle calls the things that a designer might take away.
    given_noun = "given"
    skipped = "left uncovered"
    #: What a cell holds.
    filler = "piece"
    #: What may be done to a piece.
    used = "used"
    #: The families whose size says nothing about the number of pieces.
    uncounted: tuple[str, ...] = ("given",)

    def __init__(self, kind: K, lowering: Lowering) -> None:
        self.kind, self.lowering = kind, lowering
        self.model, self.decode = lowering.model.essential(), lowering.decode
        #: With written rules, `model` is only the surface of this; see `propagation`.
        self.whole = self.model
        self.covers = cache(self.model.covers.__getitem__)
        self.colours = cache(self.model.colours.__getitem__)
        self.holders = lru_cache(256)(self._holders)
        self.pieces, self.givens = (set(self.model.family(name)) for name in ("piece", "given"))

    # Names

    def family(self, item: int) -> Family:
        return next(family for family in self.model.families if item in family.items)

    def noun(self, family: Family) -> str:
        return family.name

    def item(self, item: int) -> str:
        return "given" if item in self.givens else self.model.item_names[item]

    def option(self, option: int) -> str:
        return self.model.name(option)

    def choice(self, item: int, option: int) -> str:
        """An option as one of the ways to cover an item."""
        return self.option(option)

    def step(self, item: int, option: int) -> str:
        return f"{self.item(item)}: {self.choice(item, option)}"

    def tag(self, item: int, option: int) -> str:
        """The same in a few characters, for a node of the search tree."""
        return self.option(option)

    # The search

    def search(self, settled: Model) -> Search:
        """Of `whole`, once its `most` or `fewest` is a number."""
        return Search(settled)

    def in_order(self, search: Search, state: State) -> int | None:
        return search.in_order(state)

    def position(self, chosen: Chosen) -> str:
        """The table in one line, where the textbook has a notation for it."""
        return ""

    def is_bookkeeping(self, state: State) -> bool:
        """Whether the latest option only completes the model's account of what is plain to see."""
        return False

    def is_tried(self, state: State, item: int, option: int) -> bool:
        """Whether a person would try an option at all. Nobody tries a piece that is in use."""
        return all(state.covered[piece] < self.model.hi[piece] for piece in self._pieces(option))

    def dead_end(self, state: State, item: int) -> str:
        return "nothing fits"

    def objection(self, option: int, chosen: Chosen) -> str | None:
        """Why an option cannot join the chosen ones; None if it can."""
        clash = self.clash(option, chosen)
        return clash and self.reason(option, clash)

    def clash(self, option: int, chosen: Chosen) -> Clash | None:
        covered, coloured = self.holders(chosen)
        full = [
            Clash(item, False, [other for other, _ in covered.get(item, ())])
            for item, weight in self.covers(option)
            if weight + sum(taken for _, taken in covered.get(item, ())) > self.model.hi[item]
        ]
        torn = [
            Clash(shared, True, others)
            for shared, colour in self.colours(option)
            if (others := [other for other, theirs in coloured.get(shared, ()) if theirs != colour])
        ]
        # That the pieces have run out is the least telling of reasons.
        return min(full + torn, key=self._is_shortage, default=None)

    def reason(self, option: int, clash: Clash) -> str:
        others = listed(map(self.option, clash.others), most=3)
        if clash.is_shared:
            return f"disagrees with {others} on {self.model.shared_names[clash.over]}"
        name = self.model.item_names[clash.over]
        if not clash.others:
            return f"there is no room in {name}"
        return f"{name} is {'used' if self._is_shortage(clash) else 'taken'} by {others}"

    # Explanations

    def pair(self, one: int, other: int, clash: Clash) -> str:
        """Why two options exclude each other, as a sentence."""
        return f"{self.option(other)} cannot join {self.option(one)}: {self.reason(other, clash)}"

    def demand(self, item: int) -> str:
        """An item that must be covered, as a member of a list."""
        name, least = self.model.item_names[item], int(self.model.lo[item])
        return name if least == 1 else f"{name} ({plural(least, 'time')})"

    def duty(self, family: Family) -> str:
        """What the demands of a family have in common."""
        return {"piece": f"must be {self.used}", "given": "must be kept"}.get(
            family.name, "must be covered"
        )

    def demands(self) -> Demands:
        """What the puzzle asks for, in parts that can be waived."""
        return self.demands_of(self.model)

    def demands_of(self, model: Model) -> Demands:
        """The givens first, and then the hardest to meet."""
        demands = []
        for family in model.families:
            if items := [item for item in family.items if model.lo[item]]:
                duty = self.duty(family)
                demands += [Demand(self.demand(i), duty, family.name, i, lower=[i]) for i in items]
        demands += self.other_demands()
        demands.sort(key=lambda demand: -1 if demand.is_given else int(model.supply[demand.item]))
        return Demands(model, demands)

    def other_demands(self) -> list[Demand]:
        """The givens that are no item's lower bound."""
        return []

    def cuts(self, solution: Data) -> Demands:
        """What a designer might take away from a puzzle that has just this solution."""
        model, demands, _ = self.demands()
        return Demands(model, [demand for demand in demands if demand.is_given])

    def caveats(self, conflict: Collection[Demand]) -> list[str]:
        """What a reader must know about the demands that a conflict leaves out."""
        return []

    def refutation(self) -> Argument | None:
        """Why there is no solution, if that needs no search."""
        return by_number(self.model, self.noun, self.uncounted) or self.weighing()

    def weighing(self, board: Board | None = None) -> Argument | None:
        """An argument by any weights. Where there are givens, a conflict among them says more."""
        return None if self.givens else by_weights(self.model, board)

    def impossibility(self) -> str:
        """What to say if there is no solution even with every demand waived."""
        return "The rules cannot be kept, whatever is left out."

    def is_placement(self, option: int) -> bool:
        """Whether a person would call an option a placement."""
        return True

    def can_be_given(self, option: int) -> bool:
        """Whether a spec could state an option."""
        return True

    def options_giving(self, given: Data) -> list[int]:
        """What one of `Kind.givens_in` forces; none if it does more, as a named piece may."""
        return []

    def is_given(self, option: int) -> bool:
        """Whether the givens spell an option out: no other meets all those that it meets."""
        met = [item for item, _ in self.covers(option) if item in self.givens]
        ways = [set(self.model.coverers.columns(item).tolist()) for item in met]
        return bool(ways) and set.intersection(*ways) == {option}

    # Steps

    @cached_property
    def visible(self) -> dict[int, None]:
        """The options that a player decides."""
        return dict.fromkeys(filter(self.is_visible, range(self.model.n_options)))

    def is_visible(self, option: int) -> bool:
        return self.is_placement(option)

    def is_known(self, option: int) -> bool:
        """From the start. Cells that are given to a piece with copies may go to several of them."""
        if not self.is_given(option):
            return False
        supply = (self.model.supply[item] for item, _ in self.covers(option) if item in self.givens)
        return 1 in supply or all(self.model.hi[piece] == 1 for piece in self._pieces(option))

    def claim(self, option: int) -> Claim:
        raise NotImplementedError

    def fact(self, option: int, is_chosen: bool) -> dict[str, Any]:
        """As JSON."""
        raise NotImplementedError

    def cells_of(self, demand: "Demand | ScopedRule") -> Cells:
        """Of an item: those that all its options cover, or else any of them."""
        if demand.cells or demand.upper or not (demand.lower and self.has_steps):
            return demand.cells
        options = self.model.coverers.columns(demand.lower[0]).tolist()
        cells = [{*self.claim(o).cells} for o in options if o in self.visible] or [set()]
        return tuple(sorted(set.intersection(*cells) or set.union(*cells)))

    def background(self) -> dict[Spot, str]:
        """What a sketch shows before anything is decided."""
        return {spot: "." for option in self.visible for spot in self.marks(option)}

    def marks(self, option: int) -> dict[Spot, str]:
        """What an option puts in a sketch. Layers lie one below the other."""
        subject, verb, value, cells = self.claim(option)
        mark = subject.removeprefix("piece ") if verb == "lie on" else value
        return {(_A_LAYER * sum(at[:-2]) + 2 * at[-2] + 1, 2 * at[-1] + 1): mark for at in cells}

    def clues(
        self, target: Data, solve: Callable[[Model], list[frozenset[int]]], run: Run
    ) -> list[dict[str, Any]] | None:
        """Clues, other than givens, that would leave only this solution; None if none are found."""
        return None

    def rulebook(self, is_unique: Callable[[], bool]) -> Rulebook:
        """Further rules may hold if there is just one solution."""
        model, demands, _ = self.demands()
        names = enumerate(model.connections.names if model.connections else ())
        joined = (
            ScopedRule(f"All of {name} is in one piece", connections=[k]) for k, name in names
        )
        return Rulebook(model, [*map(self.scoped, demands), *joined])

    def scoped(self, demand: Demand) -> ScopedRule:
        say = f"{demand.name} {demand.duty.replace(' each', '')}"
        choice = self.filler if demand.family == "cell" else "place"
        return ScopedRule(say[0].upper() + say[1:], lower=demand.lower, choice=choice)

    def _pieces(self, option: int) -> Sequence[int]:
        return [item for item, _ in self.covers(option) if item in self.pieces]

    def _is_shortage(self, clash: Clash) -> bool:
        return not clash.is_shared and clash.over in self.pieces

    def _holders(self, chosen: Chosen) -> tuple[Holders, Holders]:
        covered: Holders = defaultdict(list)
        coloured: Holders = defaultdict(list)
        for option in chosen:
            for table, entries in ((covered, self.covers), (coloured, self.colours)):
                for column, value in entries(option):
                    table[column].append((option, value))
        return covered, coloured


class LayingWords(Words[K]):
    """Kinds whose solutions are lists of things laid on cells."""

    has_steps = True
    skipped = "left empty"
    used = "placed"

    def __init__(self, kind: K, lowering: Lowering) -> None:
        super().__init__(kind, lowering)
        self.laid = cache(lambda option: self.decode([option])[0])

    def fact(self, option: int, is_chosen: bool) -> dict[str, Any]:
        return {**self.laid(option), "lies": is_chosen}


def words_for(kind: Kind[Any]) -> Words[Any]:
    view = kind.loaded_view()
    words: Words[Any] = (view.words_of if view else Words)(kind, kind.lower())
    return words
