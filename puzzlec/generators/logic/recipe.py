"""What puzzles like an example are made of. The key `making` says it, or the example shows it."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, product
from random import Random
from typing import Any

from msgspec import structs

from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.judge import broken_rule
from puzzlec.compiler.kinds.logic.judge.scopes import Filled, beside, groups
from puzzlec.compiler.kinds.logic.keys import MakingKeys
from puzzlec.compiler.kinds.logic.kind import Logic
from puzzlec.compiler.kinds.logic.puzzle import (
    ARROWS,
    OUTSIDE,
    Clue,
    LogicPuzzle,
    Step,
    places_outside,
)
from puzzlec.compiler.kinds.logic.sentences import Cell
from puzzlec.generators.logic.draft import Cells, cells_of, draft_of, every_cell, puzzle_of
from puzzlec.generators.logic.solver import Answers
from puzzlec.views.logic.demands import ClueUses

_COMPARING = s.Differ | s.Distinct | s.Equal
ODDS = {"line": ("no line", "line", "double line"), "join": ("cut", "join")}


def filled(puzzle: LogicPuzzle, answers: Answers, blank: Any = None) -> Filled:
    """A solution as the judge sees it. A cell that it does not know holds `blank`."""
    values: Any = {cell: answers.get(("cell", (cell,)), blank) for cell in puzzle.domains}
    drawn: Any = answers.items() if puzzle.lines else ()
    lines = [(at[0], at[1], width) for (sort, at), width in drawn if sort == "line" and width]

    def joined(cell: Cell) -> list[Cell]:
        return [c for c in beside(cell) if answers.get(("join", (min(cell, c), max(cell, c))))]

    parts = groups(puzzle.cells, joined) if puzzle.parts else []
    return Filled(puzzle, values, lines, {c: k for k, part in enumerate(parts) for c in part})


def with_sorts(example: LogicPuzzle, most: int, random: Random) -> LogicPuzzle:
    """With so many of its sorts of path and outside clue; with all, if that is 0."""
    sorts = [name for name, paths in example.paths.items() if paths]
    sorts += dict.fromkeys(clue.sort for clue in example.clues if clue.sort)
    if not 0 < most < len(sorts):
        return example
    dropped = random.sample(sorts, len(sorts) - most)
    clues = tuple(clue for clue in example.clues if clue.sort not in dropped)
    paths = {name: () if name in dropped else paths for name, paths in example.paths.items()}
    return replace(example, clues=clues, paths=paths)


def is_anchored(scope: s.Scope, name: str) -> bool:
    return isinstance(scope, s.Anchors) and scope.at == s.HasClue(name)


@dataclass(eq=False)
class Recipe:
    example: LogicPuzzle
    solution: Answers  # of the example
    kind: Logic  # an empty board of the new size
    wanted: Logic  # the same, with the rules of `making` too
    making: MakingKeys
    symmetry: str

    @cached_property
    def size(self) -> tuple[int, int]:
        return self.kind.puzzle.size

    @cached_property
    def cells(self) -> Cells:
        return every_cell(self.size)

    def images(self, cells: Cells) -> list[Cells]:
        """Under the symmetry, starting with the cells themselves."""
        last_row, last_column = (side - 1 + self.has_margin for side in self.size)
        images = [cells]
        for _ in range({"none": 0, "90": 3}.get(self.symmetry, 1)):
            if self.symmetry == "90":
                cells = tuple((column, last_row - row) for row, column in cells)
            else:
                flips = self.symmetry == "180"
                cells = tuple((last_row - r if flips else r, last_column - c) for r, c in cells)
            images.append(cells)
        return images

    def orbit(self, cell: Cell) -> list[Cell]:
        return [image for (image,) in self.images((cell,))]

    # The solution.

    @cached_property
    def odds(self) -> dict[tuple[str, Hashable], float]:
        """How likely each answer is. Digits are all alike, but shading is as in the example."""
        shown = Counter((sort, value) for (sort, _), value in self.solution.items())
        odds: dict[tuple[str, Hashable], float] = {}
        if not self._has_digits:
            odds |= {("cell", value): shown["cell", value] + 1 for value in self.example.values}
        odds |= {(sort, k): shown[sort, k] + 1 for sort in ODDS for k in range(3)}
        names = {str(value): ("cell", value) for value in self.kind.puzzle.values}
        names |= {word: (sort, k) for sort, words in ODDS.items() for k, word in enumerate(words)}
        stated = self.making.odds.items()
        return odds | {names[word]: weight for word, weight in stated if word in names}

    @property
    def _has_digits(self) -> bool:
        return all(isinstance(value, int) for value in self.example.values)

    @cached_property
    def blank(self) -> Hashable:
        """What a clue without a value displaces: what is drawn blank, or else the commonest."""
        shown = Counter(value for (sort, _), value in self.solution.items() if sort == "cell")
        looks = self.kind.look.values
        return max(shown, key=lambda v: (looks.get(str(v)) == "blank", shown[v]), default=None)

    @cached_property
    def _bare(self) -> LogicPuzzle:
        """The example without what is only added once there is a solution."""
        walls = self._walls if self.has_walls_first else frozenset()
        draft = draft_of(self.example)._replace(walls=walls).without(self.example.clues)
        return puzzle_of(draft, self.kind, self.example)

    @cached_property
    def unclued(self) -> s.Filter | None:
        """If the lines decide where clues or walls must stand, the cells that need none."""
        needed = [
            name for name in self.anchored if name in self.shaping + self.kind.all_keys.excepted
        ]
        marked = self._walls | {clue.place for clue in self.example.clues if clue.name in needed}
        if not marked or self.example.lines != "centres":
            return None
        seen = filled(self._bare, self.solution, self.blank)
        words: list[s.Filter] = ["straight", "turn", s.Not("visited")]
        words += map(s.HasValue, self.example.values[:3])
        filters = (s.AnyOf(some) for count in (1, 2, 3) for some in combinations(words, count))
        return max(filters, key=lambda passing: len(marked ^ {*seen.passing(passing)}))

    @cached_property
    def drawing_rules(self) -> tuple[s.Rule, ...]:
        """Those that a solution can keep before there are clues, as that of the example does."""
        bare = replace(self._bare, paths=dict.fromkeys(self._bare.paths, ()))
        needs_clues = [
            rule.say
            for rule in self.example.rules
            if broken_rule(filled(replace(bare, rules=(rule,)), self.solution, self.blank))
        ]
        return tuple(rule for rule in self.wanted.puzzle.rules if rule.say not in needs_clues)

    # The board.

    @cached_property
    def _holes(self) -> set[Cell]:
        return {*every_cell(self.example.size)} - {*self.example.cells}

    @cached_property
    def on_walls(self) -> list[str]:
        """The clues that are walls with something written on them."""
        return self.kind.all_keys.excepted if self._holes else []

    @cached_property
    def _walls(self) -> frozenset[Cell]:
        return frozenset(
            self._holes | {c.place for c in self.example.clues if c.name in self.on_walls}
        )

    @cached_property
    def wall_share(self) -> float:
        """Of the cells, not counting a margin."""
        rows, columns = self.example.size
        margin = (rows + columns - 1) * self.has_margin
        shown = (len(self._walls) - margin) / (rows * columns - margin)
        return shown if self.making.walls is None else self.making.walls.percent / 100

    @cached_property
    def has_margin(self) -> bool:
        """Whether the top row and the left column are all walls, as in a crossword of sums."""
        return self._walls >= {cell for cell in every_cell(self.example.size) if 0 in cell}

    @cached_property
    def has_walls_first(self) -> bool:
        """Otherwise walls go where the lines of the solution do not."""
        return bool(self._walls) and bool(self.example.values or self.example.parts)

    @cached_property
    def moves_walls(self) -> bool:
        """Whether an edit may build a wall or take one down."""
        return bool(self._walls) and not self.has_margin

    @cached_property
    def region_sizes(self) -> list[int]:
        """To choose from. None at all if there are no regions."""
        shown = [len(region) for region in self.example.regions.values()]
        if {*shown} == {max(self.example.size)}:
            return [max(self.size)]
        return self.making.regions or shown

    @cached_property
    def has_region_a_row(self) -> bool:
        """A rule that treats rows and regions alike needs as many of each."""
        return any({"row", "region"} <= {*each.scopes} for each in self.each)

    @cached_property
    def has_rectangles(self) -> bool:
        if self.making.rectangles is not None:
            return self.making.rectangles
        regions = self.example.regions.values()
        spans = ({*product(*map(set, zip(*region, strict=True)))} for region in regions)
        is_boxy = all(len(span) == len(region) for span, region in zip(spans, regions, strict=True))
        return is_boxy and len(self.region_sizes) > 1 and max(map(len, regions)) > 3

    @cached_property
    def strips(self) -> list[str]:
        """The names of the paths that cover the board."""
        area, paths = len(self.example.cells), self.example.paths
        if any(isinstance(each.measure, s.Weighted) for each in self.each):
            return []  # a path with weights cannot be of any length
        return [
            name
            for name in paths
            if sum(map(len, paths[name])) == area == len({*sum(paths[name], ())})
        ]

    # The clues.

    @cached_property
    def each(self) -> list[s.Each]:
        return [r.sentence for r in self.kind.puzzle.rules if isinstance(r.sentence, s.Each)]

    @cached_property
    def anchored(self) -> dict[str, list[tuple[s.Each, s.Scope]]]:
        """For each sort of clue that the example has, the rules that start from it."""
        return {
            name: [(e, scope) for e in self.each for scope in e.scopes if is_anchored(scope, name)]
            for name in dict.fromkeys(
                [*(clue.name for clue in self.example.clues), *self.making.clues]
            )
        }

    def views(self, name: str) -> set[s.View]:
        return {view for _, scope in self.anchored[name] for view in getattr(scope, "views", ())}

    @cached_property
    def counting(self) -> set[s.Measure]:
        """The measures that read a clue's number."""
        measures = (e.measure for e in self.each if not isinstance(e.measure, _COMPARING))
        return {measure for measure in measures if "clue" in s.terms_in(measure)}

    @cached_property
    def labels(self) -> list[str]:
        """The clues whose numbers count nothing, but are compared or added."""
        counting = [n for n, rules in self.anchored.items() if "clue" in s.terms_in(tuple(rules))]
        numbered = dict.fromkeys(clue.name for clue in self.example.clues if clue.numbers)
        return [name for name in numbered if name not in [*counting, OUTSIDE]]

    @cached_property
    def alike(self) -> list[s.Scope]:
        """The scopes in which labels are equal."""
        return [scope for e in self.each if e.measure == s.Equal("clue") for scope in e.scopes]

    @cached_property
    def unlike(self) -> list[s.Scope]:
        """The scopes of which no two have the same labels."""
        unique = s.Differ("clue", touching=False)
        return [scope for each in self.each if each.measure == unique for scope in each.scopes]

    @cached_property
    def shaping(self) -> list[str]:
        """The clues that other rules see. Any other can stand wherever it is true."""
        filtered = ClueUses(self.kind.puzzle).filtered
        return [name for name in self.anchored if name in filtered or name in self.labels]

    @cached_property
    def turning(self) -> list[str]:
        """The clues that have a cell to themselves, and may point any way."""
        loose = (name for name in self.kind.all_keys.excepted if name not in self.on_walls)
        return [name for name in loose if ">" in self.kind.all_keys.clues[name]]

    @cached_property
    def are_stacked(self) -> bool:
        """Whether an arrow may share its cell with another clue."""
        return any(len(clues) > 1 for clues in self.example.clues_at.values())

    @cached_property
    def full(self) -> list[str]:
        """The clues that stand in every place that there is for one, even if they can be spared."""
        taken = {clue.point or clue.place for clue in self.example.clues}
        slots = {name: self._slots(name, self.example) for name in self.anchored}
        full = [name for name in slots if taken >= {c.point or c.place for c in slots[name]}]
        return full if self.making.full is None else self.making.full

    @cached_property
    def has_givens(self) -> bool:
        example = self.example
        has_others = example.clues or example.regions or self._holes or any(example.paths.values())
        return bool(self.making.givens or example.givens or not has_others)

    @cached_property
    def can_be_symmetric(self) -> bool:
        """Whether there are clues whose places are a matter of choice."""
        placed = [name for name in self.anchored if "region" not in self.views(name)]
        placed = [name for name in placed if not (name == OUTSIDE and name in self.full)]
        return bool(self._walls or self.has_givens or placed)

    def slots(self, name: str, puzzle: LogicPuzzle) -> list[Clue]:
        """Each clue of this name that might stand somewhere, with `?` for its number."""
        is_fixed = "region" not in self.views(name)
        return self._fixed_slots[name] if is_fixed else self._slots(name, puzzle)

    @cached_property
    def _fixed_slots(self) -> dict[str, list[Clue]]:
        return {name: self._slots(name, self.kind.puzzle) for name in self.anchored}

    @cached_property
    def shaping_slots(self) -> dict[frozenset[Cell], list[Clue]]:
        """By the cells that they stand on or touch."""
        slots: dict[frozenset[Cell], list[Clue]] = {}
        for clue in (clue for name in self.shaping for clue in self._fixed_slots[name]):
            slots.setdefault(frozenset(cells_of(clue)), []).append(clue)
        return slots

    def _slots(self, name: str, puzzle: LogicPuzzle) -> list[Clue]:
        shown = [clue for clue in self.example.clues if clue.name == name]
        if name == OUTSIDE:
            sorts = dict.fromkeys((clue.direction, clue.sort) for clue in shown)
            return [
                Clue(name, place, (None,), step, sort=sort)
                for step, sort in sorts
                for place in (places_outside(puzzle.size, step) if step else ())
            ]
        pattern, cells = self.kind.all_keys.clues[name], puzzle.cells
        steps: list[Step | None] = [*ARROWS.values()] if ">" in pattern else [None]
        if name in self.on_walls:
            steps = [*dict.fromkeys(clue.direction for clue in shown)]
        if "region" in self.views(name):
            cells = tuple(map(min, puzzle.regions.values()))
        unread = (None,) * ("N" in pattern)
        clues = [Clue(name, cell, unread, step) for cell in cells for step in steps]
        if not any(clue.point for clue in shown):
            return clues
        has_corners = all(c.point and c.point[0] % 2 == c.point[1] % 2 == 0 for c in shown)
        margin, pitch, clues = (0, 2, []) if has_corners else (1, 1, clues)
        for down, right in product(
            *(range(margin, 2 * n + 1 - margin, pitch) for n in puzzle.size)
        ):
            near = product(
                sorted({(down - 1) // 2, down // 2}), sorted({(right - 1) // 2, right // 2})
            )
            touched = tuple(cell for cell in near if cell in cells)
            if touched and not down % 2 == right % 2 == 1:
                on_point = Clue(name, touched[0], unread, point=(down, right), cells=touched)
                clues += [replace(on_point, direction=step) for step in steps]
        return clues

    def edited_rules(self, kind: Logic) -> list[s.Rule]:
        """The rules, each at those of its scopes, that an edit or the lack of clues may break."""
        moves_cells = bool(self._walls or self.kind.all_keys.excepted)

        def reads_draft(term: Any) -> bool:
            is_word = term in ("region", "border", "clue")
            return is_word or isinstance(term, s.HasClue | s.Paths | s.Steps | s.Borders)

        rules = []
        for rule in kind.puzzle.rules:
            each = rule.sentence
            if moves_cells or rule not in self.drawing_rules:
                rules.append(rule)
            elif isinstance(each, s.Each):
                parts = ((scope, each.only, each.measure) for scope in each.scopes)
                scopes = tuple(part[0] for part in parts if any(map(reads_draft, s.terms_in(part))))
                if scopes and isinstance(each.measure, s.Differ | s.Fleet):
                    rules.append(rule)
                elif scopes:
                    rules.append(replace(rule, sentence=structs.replace(each, scopes=scopes)))
            elif any(map(reads_draft, s.terms_in(each))):
                rules.append(rule)
        return rules
