"""What some rules say that makes others cheaper to lower. Only their structure is read.

If every island has one number, only the numbers' islands need be built; if a number is its island's
area, that island stays near it. A *plain* lowering knows none of this, so each of its items follows
from one rule alone. A *stepwise* one uses what the rules say of one scope, such as an island, but
draws nothing from its neighbours.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.lowering.areas import fixed_scopes, point_of, strips
from puzzlec.compiler.kinds.logic.lowering.grid import Grid, is_static
from puzzlec.compiler.kinds.logic.lowering.targets import Wanted, spans
from puzzlec.compiler.kinds.logic.puzzle import Clue

#: What joins cells into components. `equal values` serves `in: group` where the value is open.
Joining = s.Group | Literal["part", "line group", "equal values"]


@dataclass
class Profile:
    """What holds of the components of one joining."""

    rules: dict[s.Rule, None] = field(default_factory=dict)  # that say so
    seeds: set[s.Cell] | None = None  # every component has some of these:
    fewest_seeds: int = 0  # so many
    seeded_by: s.Rule | None = None
    sized_by: dict[s.Cell | None, s.Rule] = field(default_factory=dict)  # by an anchor
    apart: set[s.Cell] = field(default_factory=set)  # no component has two of these
    equal_clues: bool = False
    unlike_sizes: bool = False
    #: By a cell in the component; None is any cell.
    sizes: dict[s.Cell | None, list[Wanted]] = field(default_factory=dict)
    shapes: dict[s.Cell | None, s.Shape] = field(default_factory=dict)
    #: The point about which the component is symmetric, by each cell that touches that point.
    centres: dict[s.Cell, s.Cell] = field(default_factory=dict)

    def shape_at(self, cell: s.Cell) -> s.Shape | None:
        return self.shapes.get(cell) or self.shapes.get(None)

    def sizes_at(self, cell: s.Cell, most: int) -> Sequence[int]:
        """Ascending. A range where that will do, since it may be as long as the board is large."""
        wants = *self.sizes.get(None, ()), *self.sizes.get(cell, ())
        fitting = [spans(wanted, most) for wanted in wants]
        if not all(fitting):
            return ()
        sizes: Sequence[int]
        if (shape := self.shape_at(cell)) and not (shape.rectangle or shape.elbow):
            sizes = sorted({len(figure) for figure in shape.figures})
        else:
            least = max([1, *(stretches[0][0] for stretches in fitting)])
            largest = min([most, *(stretches[-1][1] for stretches in fitting)])
            sizes = range(least, largest + 1)
            fitting = [stretches for stretches in fitting if len(stretches) > 1]
        for stretches in fitting:
            sizes = [size for size in sizes if any(lo <= size <= hi for lo, hi in stretches)]
        return sizes

    @cached_property
    def are_anchors_apart(self) -> bool:
        """Whether no component has two of the cells that the rules name."""
        return bool(self.apart) and self.apart >= (self.seeds or {*self.sizes} - {None})


def is_plain_target(target: s.Target) -> bool:
    """Whether it does not depend on the scope's cells."""
    return not s.target_has(target, "half", "first")


def anchors(grid: Grid, scope: s.Anchors) -> Iterator[tuple[s.Cell, Clue | None]]:
    if isinstance(scope.at, s.HasClue):
        return ((clue.place, clue) for clue in grid.puzzle.clues_of(scope) if not clue.is_muted)
    return ((cell, None) for cell in grid.passing(scope.at))


class Facts:
    def __init__(self, grid: Grid, *, is_plain: bool, is_stepwise: bool) -> None:
        self.grid, self.is_plain, self.is_stepwise = grid, is_plain, is_stepwise
        self._said = [
            (rule, scope, rule.sentence.measure)
            for rule in (() if is_plain else grid.puzzle.rules)
            if isinstance(rule.sentence, s.Each) and rule.sentence.only == "cell"
            for scope in rule.sentence.scopes
        ]
        #: The rules that have been relied on since this was last cleared.
        self.used: dict[s.Rule, None] = {}

    @cached_property
    def _values(self) -> dict[s.Cell, tuple[s.Value, s.Rule | None]]:
        known: dict[s.Cell, tuple[s.Value, s.Rule | None]] = {}
        if not self.is_plain:
            known |= {cell: (value, None) for cell, value in self.grid.puzzle.givens.items()}
        for rule, scope, measure in self._said:
            match scope, measure:
                case s.Anchors(at, ("itself",)), s.All(s.HasValue(value)) if is_static(at):
                    known |= {cell: (value, rule) for cell, _ in anchors(self.grid, scope)}
        return known

    def value_at(self, cell: s.Cell) -> s.Value | None:
        """The value that a cell has in every solution, if that is plain to see."""
        value, rule = self._values.get(cell, (None, None))
        if rule:
            self.used[rule] = None
        return value

    def joining(self, view: s.View, at: s.Filter, anchor: s.Cell) -> Joining:
        """What the view `part` or `group` follows."""
        if view == "part":
            return "part"
        value = at.value if isinstance(at, s.HasValue) else self.value_at(anchor)
        return "equal values" if value is None else s.Group(s.HasValue(value))

    @cached_property
    def _distinct(self) -> dict[s.Cell, list[tuple[frozenset[s.Cell], s.Rule]]]:
        """For each cell, the sets with it in which no value repeats."""
        found = defaultdict(list)
        for rule, scope, measure in self._said:
            if measure == s.Distinct("value"):
                is_word = scope == s.Run("value")
                for cells in strips(self.grid.holds) if is_word else fixed_scopes(self.grid, scope):
                    entry = frozenset(cells), rule
                    for cell in cells:
                        found[cell].append(entry)
        return found

    def are_distinct(self, cells: Collection[s.Cell]) -> bool:
        """Whether some rule says that no value repeats in them."""
        valued = [cell for cell in cells if cell in self.grid.holds]
        around = self._distinct.get(valued[0], ()) if valued else ()
        rules = [rule for others, rule in around if others.issuperset(valued)]
        self.used |= dict.fromkeys(rules)
        return bool(rules)

    def profile(self, joining: Joining) -> Profile:
        profile = Profile()
        for rule, scope, measure in self._said:
            seeds = profile.seeds
            if scope == joining and self._learn(profile, measure):
                profile.rules[rule] = None
                profile.seeded_by = profile.seeded_by if profile.seeds is seeds else rule
            for cell, clue in self._anchors_in(scope, joining):
                if _learn_extent(profile, measure, cell, clue):
                    profile.rules[rule], profile.sized_by[cell] = None, rule
        return profile

    def _anchors_in(
        self, scope: s.Scope, joining: Joining
    ) -> Iterator[tuple[s.Cell | None, Clue | None]]:
        """The anchors whose scope is their component. None stands for all the cells."""
        match scope:
            case s.Anchors(s.HasValue() as at, ("group",)) if joining == s.Group(at):
                yield None, None
            case s.Anchors(at, ("group" | "part" as view,)) if is_static(at):
                for cell, clue in anchors(self.grid, scope):
                    if self.joining(view, at, cell) == joining:
                        yield cell, clue

    def _learn(self, profile: Profile, measure: s.Measure) -> bool:
        match measure:
            case s.Equal("clue"):
                profile.equal_clues = True
            case s.Differ("size"):
                profile.unlike_sizes = True
            case s.Count(at, target) if at != "cell" and is_static(at) and is_plain_target(target):
                cells = set(self.grid.passing(at))
                fitting = spans(Wanted(target), len(cells)) or ((0, len(cells)),)
                if fitting[0][0] and (profile.seeds is None or len(cells) < len(profile.seeds)):
                    profile.seeds, profile.fewest_seeds = cells, fitting[0][0]
                if fitting[-1][1] <= 1 and len(cells) > len(profile.apart):
                    profile.apart = cells
            case _:
                return _learn_extent(profile, measure, None, None)
        return True


def _learn_extent(
    profile: Profile, measure: s.Measure, cell: s.Cell | None, clue: Clue | None
) -> bool:
    match measure:
        case s.Symmetric() if cell:
            profile.centres |= dict.fromkeys((clue and clue.cells) or [cell], point_of(cell, clue))
        case _ if clue and clue.point:  # its view may be empty
            return False
        case s.Shape():
            profile.shapes.setdefault(cell, measure)
        case s.Count("cell", target) if is_plain_target(target):
            profile.sizes.setdefault(cell, []).append(Wanted(target, clue.numbers if clue else ()))
        case _:
            return False
    return True
