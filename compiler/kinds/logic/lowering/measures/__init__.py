"""Each measure as demands on one area."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice
from typing import Any

from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.lowering.areas import (
    Area,
    Figure,
    Members,
    demand_figure,
    opposite,
)
from puzzlec.compiler.kinds.logic.lowering.facts import Facts
from puzzlec.compiler.kinds.logic.lowering.figures import has_shape, placements
from puzzlec.compiler.kinds.logic.lowering.grid import SIDES, Grid, edge, is_static, moved, outline
from puzzlec.compiler.kinds.logic.lowering.measures import arithmetic, sequences
from puzzlec.compiler.kinds.logic.lowering.targets import Wanted, demand_total
from puzzlec.compiler.model.arrays import grouped
from puzzlec.compiler.rules.records import FALSE, TRUE, AllDifferent, Lit, Term
from puzzlec.compiler.rules.writer import When

Targeted = s.Count | s.Arithmetic | s.Weighted | s.Visible | s.Runs | s.Lines | s.Length | s.Borders

_RING = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))


class Measures:
    def __init__(self, grid: Grid, facts: Facts) -> None:
        self.grid, self.write, self.facts = grid, grid.write, facts
        self._rank = {value: rank for rank, value in enumerate(grid.puzzle.values)}
        #: What a certain `shape` has left of some members, for later rules about the same.
        self.figures: dict[tuple[tuple[s.Cell, Lit], ...], dict[Figure, Lit]] = {}

    def demand(self, measure: s.Measure, area: Area) -> None:
        if not (self._by_figures(measure, area) or self._by_combination(measure, area)):
            self._demand(measure, area)

    def _demand(self, measure: s.Measure, area: Area) -> None:
        write, members, when = self.write, area.members, area.when
        match measure:
            case s.All(passing):
                for cell, member in members.items():
                    write.require([-member, self.grid.passes(passing, cell)], when)
            case s.First(passing):
                begun = FALSE
                for cell, member in members.items():
                    write.require([begun, -member, self.grid.passes(passing, cell)], when)
                    if (begun := write.any_of([begun, member])) == TRUE:
                        break
            case s.Has():
                entries = self.entries(members, "value")
                for number, often in Counter(n for n in area.numbers if n is not None).items():
                    write.count([x.get(number, FALSE) for x in entries], often, len(entries), when)
            case s.Complete():
                entries = self.entries(members, "value")
                for value in self.grid.puzzle.values:
                    write.require([entry.get(value, FALSE) for entry in entries], when)
            case s.Consecutive():
                self._distinct("value", area)
                arithmetic.demand_consecutive(write, self.entries(members, "value"), when)
            case s.EqualSums(by):
                sequences.demand_equal_sums(write, self._labelled(members, by), when)
            case s.Enclosed():
                sequences.demand_enclosed(write, self._ranks(members), when)
            case s.Ring(passing, lengths):
                assert area.anchor
                cells = [moved(area.anchor, step) for step in _RING]
                ring = [
                    write.both(members[c], self.grid.passes(passing, c)) if c in members else FALSE
                    for c in cells
                ]
                sequences.demand_ring(write, ring, Wanted(lengths, area.numbers), when)
            case s.Symmetric():
                write.require(members.values(), when)
                for cell, member in members.items():
                    write.require([-member, members.get(opposite(cell, area.point), FALSE)], when)
            case s.Distinct(of):
                self._distinct(of, area)
            case s.Equal(of):
                write.count(map(write.any_of, self._takers(members, of)), 0, 1, when)
            case s.Order(strict):
                sequences.demand_order(write, self._ranks(members), strict, when)
            case s.Shape():
                self._shape(measure, area)
            case s.Either(measures):
                write.require([self._holds(one, area) for one in measures], when)
            case s.Differ() | s.Fleet():
                raise ValueError("only a whole rule can compare its scopes")
            case _:
                for wanted, rest, case in self._cases(measure.target, area):
                    self._reach(measure, wanted, rest, when + case)

    def _holds(self, measure: s.Measure, area: Area) -> Lit:
        with self.write.collecting() as met:
            self.demand(measure, area._replace(when=()))
        return self.write.all_of(met)

    def _cases(self, target: s.Target, area: Area) -> Iterator[tuple[Wanted, Members, When]]:
        """For each size and first value that the target asks about: the cells to measure."""
        write, members = self.write, area.members
        colours = area.clue.values if area.clue and s.target_has(target, "clue") else ()
        if isinstance(target, s.Span) or target == "clue":
            yield Wanted(target, area.numbers, colours=colours), members, ()
            return
        sizes = write.how_many(members.values()) if s.target_has(target, "half") else {0: TRUE}
        firsts: dict[Any, Lit] = {None: TRUE}
        if s.target_has(target, "first"):
            firsts, members = self._split_first(members)
        for size, has_size in sizes.items():
            for first, is_first in firsts.items():
                number = first if isinstance(first, int) else None
                wanted = Wanted(target, area.numbers, size, number, colours)
                yield wanted, members, (has_size, is_first)

    def _split_first(self, members: Members) -> tuple[dict[Any, Lit], Members]:
        """Whether the first member has each value, or None; and the other members."""
        write, begun = self.write, FALSE
        ways: list[tuple[Any, Lit]] = []
        rest = {}
        for cell, member in members.items():
            is_first = write.both(member, -begun)
            for value, holds in self.grid.holds.get(cell, {None: TRUE}).items():
                ways.append((value, write.both(is_first, holds)))
            if begun != FALSE:
                rest[cell] = write.both(member, begun)
            begun = write.any_of([begun, member])
        firsts = write.any_by_key([*ways, (None, -begun)])
        return {value: literal for value, literal in firsts.items() if literal != FALSE}, rest

    def _reach(self, measure: Targeted, wanted: Wanted, members: Members, when: When) -> None:
        write, passes = self.write, self.grid.passes
        match measure:
            case s.Count(passing):
                terms = [(write.both(m, passes(passing, cell)), 1) for cell, m in members.items()]
                demand_total(write, terms, wanted, when)
            case s.Lines():
                demand_total(write, list(self._crossings(members)), wanted, when)
            case s.Length():
                demand_total(write, list(self._crossings(members, within=True)), wanted, when)
            case s.Weighted(weights):
                places = [self.entries({cell: TRUE}, "value") or [{}] for cell in members]
                arithmetic.demand_weighted(
                    write, [place for [place] in places], weights, wanted, when
                )
            case s.Arithmetic(operation, _, of):
                arithmetic.demand_result(write, self.entries(members, of), operation, wanted, when)
            case s.Visible():
                sequences.demand_visible(write, self._ranks(members), wanted, when)
            case s.Runs(passing):
                word = [self._marks(*x, passing, bool(wanted.colours)) for x in members.items()]
                sequences.demand_runs(write, word, wanted, when)
            case s.Borders():
                region = self.grid.puzzle.region_of
                regions = [{region.get(cell, ""): member} for cell, member in members.items()]
                sequences.demand_borders(write, regions, wanted, when)

    def _marks(
        self, cell: s.Cell, member: Lit, passing: s.Filter, coloured: bool
    ) -> dict[Hashable, Lit]:
        both, passes = self.write.both, self.grid.passes(passing, cell)
        if not coloured or cell not in self.grid.holds:
            return {True: both(member, passes), False: both(member, -passes)}
        marks: dict[Hashable, Lit] = {False: both(member, -passes)}
        for value, holds in self.grid.holds[cell].items():
            marks[(value,)] = both(member, both(holds, self.grid.passes_with(passing, cell, value)))
        return marks

    def _labelled(self, members: Members, by: str) -> list[dict[tuple[Hashable, int], Lit]]:
        puzzle, word = self.grid.puzzle, []
        height, width = puzzle.box or puzzle.size
        cells = [cell for cell in members if cell in self.grid.holds]
        for (row, column), entry in zip(cells, self.entries(members, "value"), strict=True):
            label: Hashable = row // height, column // width
            if by == "region":
                label = puzzle.region_of.get((row, column), "")
            word.append({(label, number): literal for number, literal in entry.items()})
        return word

    def entries(self, members: Members, of: s.Of) -> list[dict[Any, Lit]]:
        """For each value or clue's number in the cells, whether it is a member and what it is."""
        both, holds, clues_at = self.write.both, self.grid.holds, self.grid.puzzle.clues_at
        if of == "clue":
            clues = ((clue, m) for cell, m in members.items() for clue in clues_at.get(cell, ()))
            return [{clue.number: member} for clue, member in clues if clue.number is not None]
        return [
            {value: both(member, literal) for value, literal in holds[cell].items()}
            for cell, member in members.items()
            if cell in holds
        ]

    def _ranks(self, members: Members) -> list[dict[int, Lit]]:
        entries = self.entries(members, "value")
        return [{self._rank[value]: x for value, x in entry.items()} for entry in entries]

    def _takers(self, members: Members, of: s.Of) -> list[list[Lit]]:
        """For each value, the literals that put it in the area."""
        return [*grouped(x for entry in self.entries(members, of) for x in entry.items()).values()]

    def _distinct(self, of: s.Of, area: Area) -> None:
        if of == "value" and area.is_fixed and self.write.is_certain(area.when):
            cells = [cell for cell in area.members if cell in self.grid.holds]
            rule = AllDifferent(tuple(self.grid.variables[cell] for cell in cells))
            self.write.add(rule, sum(len(self.grid.holds[cell]) for cell in cells))
            return
        for literals in self._takers(area.members, of):
            self.write.count(literals, 0, 1, area.when)

    def _crossings(self, members: Members, *, within: bool = False) -> Iterator[Term]:
        """The lines with a member on one side, or with members on both."""
        grid, write = self.grid, self.write
        counts = write.both if within else write.differ
        for cell, member in members.items():
            for step, side in zip(SIDES, outline(cell), strict=True):
                other = moved(cell, step)
                ends = side if grid.puzzle.lines == "sides" else edge(cell, other)
                widths = grid.widths.get(ends)
                if widths and not (other < cell and other in members):
                    is_crossing = counts(member, members.get(other, FALSE))
                    for width in range(1, len(widths)):
                        yield write.both(is_crossing, widths[width]), width

    def _shape(self, shape: s.Shape, area: Area) -> None:
        write, members = self.write, area.members
        if area.is_fixed:
            write.require([TRUE] if has_shape(frozenset(members), shape) else [], area.when)
            return
        figures = self.laid(shape, members)
        if write.is_certain(area.when):
            chosen = demand_figure(write, members, figures)
            if not self.facts.is_plain:
                self.figures[tuple(members.items())] = chosen
            return
        write.require([self.is_exactly(members, figure) for figure in figures], area.when)

    def laid(self, shape: s.Shape, room: Members) -> list[Figure]:
        figures, size = [], 0
        laid = placements(shape, room)
        while some := list(islice(laid, 1000)):
            figures += some
            size += sum(map(len, some))
            self.write.expect(3 * size)
        return figures

    def is_exactly(self, members: Members, figure: Figure) -> Lit:
        has_more = self.write.at_least([(x, 1) for x in members.values()], len(figure) + 1)
        return self.write.all_of([-has_more, *map(members.__getitem__, figure)])

    def _by_figures(self, measure: s.Measure, area: Area) -> bool:
        """If the figures are known and they alone settle the measure, rule out those that fail."""
        if area.figures is None:
            return False
        match measure:
            case s.Shape():
                failing = [
                    x for figure, x in area.figures.items() if not has_shape(figure, measure)
                ]
            case s.Count(passing, target) if is_static(passing) and not s.reads_order(measure):
                cells = {cell for cell in area.members if self.grid.passes(passing, cell) == TRUE}
                failing = [
                    literal
                    for figure, literal in area.figures.items()
                    if not Wanted(target, area.numbers, len(figure)).fits(len(figure & cells))
                ]
            case _:
                return False
        self.write.count(failing, 0, 0, area.when)
        return True

    def _by_combination(self, measure: s.Measure, area: Area) -> bool:
        """If only sums of fixed cells are asked for, choose the numbers first."""
        if not isinstance(measure, s.Arithmetic | s.Either):
            return False
        measures: Sequence[s.Measure] = getattr(measure, "members", [measure])
        sums = [one for one in measures if isinstance(one, s.Arithmetic) and one.of == "value"]
        is_simple = len(sums) == len(measures) and not s.reads_order(measure)
        if not (is_simple and area.is_fixed and self.write.is_certain(area.when)):
            return False
        wants = [(x.operation, Wanted(x.target, area.numbers, len(area.members))) for x in sums]
        numbers = self.entries(area.members, "value")
        distinct = self.facts.are_distinct(area.members)
        return arithmetic.demand_combination(self.write, numbers, wants, distinct=distinct)
