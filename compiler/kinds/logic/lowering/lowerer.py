"""Writes a puzzle's sentences as rules over variables.

Any sentence can be lowered as a measure on each of its areas. Some need no areas at all, or only
a few: those are tried first.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import prod

from puzzlec.compiler.builder import HEAVIEST
from puzzlec.compiler.errors import SpecError
from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.lowering import plane
from puzzlec.compiler.kinds.logic.lowering.areas import Area, Cells, listed_cells, strips
from puzzlec.compiler.kinds.logic.lowering.crossings import forbid_crossings
from puzzlec.compiler.kinds.logic.lowering.facts import Facts, Joining, is_plain_target
from puzzlec.compiler.kinds.logic.lowering.grid import Grid, is_static
from puzzlec.compiler.kinds.logic.lowering.measures import Measures
from puzzlec.compiler.kinds.logic.lowering.measures.comparisons import Comparisons
from puzzlec.compiler.kinds.logic.lowering.measures.fleets import demand_fleet, demand_fleet_of
from puzzlec.compiler.kinds.logic.lowering.origins import Origin
from puzzlec.compiler.kinds.logic.lowering.relatives import Relatives
from puzzlec.compiler.kinds.logic.lowering.scopes import Scopes, joining_of
from puzzlec.compiler.kinds.logic.lowering.scopes.components import LITERALS_A_MEMBER
from puzzlec.compiler.kinds.logic.lowering.scopes.networks import Network
from puzzlec.compiler.kinds.logic.lowering.scopes.unlike_sizes import demand_unlike_sizes
from puzzlec.compiler.kinds.logic.lowering.targets import Wanted, spans
from puzzlec.compiler.kinds.logic.puzzle import LogicPuzzle
from puzzlec.compiler.kinds.logic.wording import cells_that
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.rules.records import TRUE, Connected, Lit, Loop, Objective
from puzzlec.compiler.rules.writer import TooWide, Writer

_ENTRIES_A_LITERAL = 5  # a rule is held in Python, which takes that much more memory than a model
_LITERALS_A_LINK = 15


class Lowerer:
    def __init__(
        self, puzzle: LogicPuzzle, limits: Limits, *, plain: bool = False, stepwise: bool = False
    ) -> None:
        self.puzzle, self.limits = puzzle, limits
        self._rule: s.Rule | None = None
        self._cuts_divide = False
        self.write = Writer(limits.model // _ENTRIES_A_LITERAL, self._refuse)
        self._expect_board()
        self.grid = Grid(puzzle, self.write)
        self.facts = Facts(self.grid, is_plain=plain, is_stepwise=stepwise)
        self.scopes, self.measures = Scopes(self.grid, self.facts), Measures(self.grid, self.facts)

    def _expect_board(self) -> None:
        """What follows from the board's size alone is refused before anything is built."""
        puzzle, cells = self.puzzle, len(self.puzzle.board)
        lines = 2 * (puzzle.width + 1) * bool(puzzle.lines) + 4 * puzzle.parts
        self.write.expect(size := sum(map(len, puzzle.domains.values())) + lines * cells)
        for rule in puzzle.rules:
            self._rule, sentence = rule, rule.sentence
            if isinstance(sentence, s.Each):
                size += sum(listed_cells(scope, puzzle.size, cells) for scope in sentence.scopes)
            elif not isinstance(sentence, s.Connected):
                size += _LITERALS_A_LINK * 2 * (cells - sum(puzzle.size))
            self.write.expect(size)
        self._rule = None

    def _refuse(self, literals: int) -> None:
        what = "this rule" if self._rule else "this board"
        raise SpecError(
            f"too big: {what} takes the model to {_ENTRIES_A_LITERAL * literals:,} entries or "
            f"more, and the limit is {self.limits.model:,}; raise it with --max model=NUMBER",
            (self._rule and self._rule.position) or self.puzzle.position,
        )

    def lower(self) -> None:
        puzzle, write = self.puzzle, self.write
        self._expect_paths()
        for cell, value in puzzle.givens.items():
            write.reason = Origin(None, cells=(cell,))
            write.require([self.grid.holds[cell][value]])
        # Comparisons come last, since they gain from the shapes that other rules have listed.
        for rule in sorted(puzzle.rules, key=_compares):
            self._rule, write.reason = rule, Origin(rule)
            self.facts.used.clear()
            try:
                self._sentence(rule)
            except TooWide:
                raise SpecError(
                    f"too big: this rule may count at most {HEAVIEST:,} cells at once; "
                    'let "each" name fewer cells, or write one range and no "any"',
                    rule.position or puzzle.position,
                ) from None
        if not self.facts.is_plain:
            forbid_crossings(self.grid)
        self._rule = write.reason = None
        if puzzle.parts and not self._cuts_divide:  # no cut may end inside a part
            self.scopes.components("part").each(once=False)
        if sought := puzzle.most or puzzle.fewest:
            self._seek(sought)

    def _expect_paths(self) -> None:
        """Paths that must be told apart, and that nothing bounds, may each take any cell.

        That is refused here, since the rules that come before it take seconds on such a board.
        """
        cells = len(self.puzzle.board)
        if self.puzzle.lines != "centres" or cells < prod(self.puzzle.size):
            return
        paths = self.facts.profile("line group")
        if paths.seeds and (paths.equal_clues or paths.apart) and not paths.sizes:
            self._rule = next(iter(paths.rules))
            number, room = len(paths.seeds) // paths.fewest_seeds, cells - len(paths.seeds)
            self.write.expect(LITERALS_A_MEMBER * number * room)

    def _seek(self, passing: s.Filter) -> None:
        write, literals = self.write, []
        for literal in self.grid.passing(passing).values():
            if literal == TRUE:
                write.define(literal := write.boolean())
            literals.append(literal)
        terms = tuple((literal, 1) for literal in literals)
        write.written.objective = Objective(cells_that(passing), terms, bool(self.puzzle.most))

    def _sentence(self, rule: s.Rule) -> None:
        match rule.sentence:
            case s.Connected(of):
                network = Network(self.grid, s.Group(of))
                network.connect(network.inside)
            case s.Paired() as paired:
                plane.demand_pairs(self.grid, paired, Origin(rule))
            case s.Rectangles(of):
                plane.demand_rectangles(self.grid, of, Origin(rule))
            case "no loop":
                plane.forbid_loops(self.grid)
            case s.Each((s.Group() | "part" as joining,), "cell", s.Fleet() as fleet):
                network = Network(self.grid, joining)
                demand_fleet_of(self.measures, fleet, network, Origin(rule, joining))
                self._cuts_divide |= joining == "part" and not self.facts.is_plain
            case s.Each(scopes, only, s.Fleet() as fleet):
                demand_fleet(self.measures, fleet, self._areas(scopes, only, fleet))
            case s.Each(scopes, only, s.Differ() as differ):
                self._compare(rule, scopes, only, differ)
            case s.Each(scopes, only, measure):
                for scope in scopes:
                    if only != "cell" or not self._without_areas(rule, scope, measure):
                        self._each(rule, scope, only, measure)
            case word:
                self._lines(is_loop=word == "loop")

    def _each(self, rule: s.Rule, scope: s.Scope, only: s.Filter, measure: s.Measure) -> None:
        used = self.facts.used
        for area, bound in Relatives(self.scopes, only, measure).areas(scope):
            origin = Origin(rule, scope, tuple(area.members), area.anchor, area.clue)
            self.write.reason = origin
            self.measures.demand(bound, area)
            if used:
                origin.uses = tuple(other for other in used if other is not rule)

    def _compare(
        self, rule: s.Rule, scopes: tuple[s.Scope, ...], only: s.Filter, differ: s.Differ
    ) -> None:
        origin = self.write.reason = Origin(rule)
        of_parts = (scopes, only, differ) == (("part",), "cell", s.Differ("size", touching=True))
        if of_parts and not self.facts.is_plain:
            demand_unlike_sizes(self.scopes.components("part"))
            self._cuts_divide = True  # the sizes on their two sides differ
        else:
            is_set = (scopes, only, differ.by) == (("part",), "cell", "clue")  # such as of dominoes
            comparisons = Comparisons(self.measures, differ, self._areas(scopes, only, differ))
            origin.uses = tuple(self.facts.used)
            comparisons.demand(origin, cover=len(self.grid.cells) * is_set)
        origin.uses = tuple(self.facts.used)

    def _areas(self, scopes: tuple[s.Scope, ...], only: s.Filter, measure: s.Measure) -> list[Area]:
        """Each of a rule's scopes once."""
        relatives = Relatives(self.scopes, only, measure)
        return [area for scope in scopes for area, _ in relatives.areas(scope, once=True)]

    def _lines(self, *, is_loop: bool) -> None:
        grid, write = self.grid, self.write
        place = {point: k for k, point in enumerate(grid.lines_at)}
        nodes = tuple(map(write.any_of, grid.lines_at.values()))
        links = tuple((place[a], place[b], grid.line(a, b)) for a, b in grid.widths)
        size = _LITERALS_A_LINK * len(links)
        write.add(Loop(nodes, links) if is_loop else Connected(nodes, links), size)
        for widths in grid.widths.values() if is_loop else ():
            write.count(widths[2:], 0, 0)

    def _without_areas(self, rule: s.Rule, scope: s.Scope, measure: s.Measure) -> bool:
        self.write.reason = Origin(rule, scope)
        if joining := joining_of(scope):
            return self._of_components(joining, measure)
        return isinstance(scope, s.Run) and self._of_runs(rule, scope, measure)

    def _of_components(self, joining: Joining, measure: s.Measure) -> bool:
        network, passes = Network(self.grid, joining), self.grid.passes
        most = len(network.inside)
        match measure:
            case s.All(passing):
                for cell, inside in network.inside.items():
                    self.write.require([passes(passing, cell)], (inside,))
            case s.Count(passing, s.Span(0, 0)):
                return self._of_components(joining, s.All(s.Not(passing)))
            case s.Count(passing, s.Span(1, limit)) if limit is None or limit >= most:
                network.connect(network.inside, self.grid.passing(passing))
            case s.Shape((), True, _, False) if joining != "line group":
                network.demand_rectangles()
            case s.Shape((), False, _, True) if joining != "line group":
                network.demand_elbows()
                self._cuts_divide |= joining == "part" and not self.facts.is_plain
            case _:
                return False
        return True

    def _of_runs(self, rule: s.Rule, run: s.Run, measure: s.Measure) -> bool:
        """An upper bound on what the board fixes: no shortest strip that exceeds it may pass."""
        if is_static(run.through) or not isinstance(measure, s.Borders | s.Count):
            return False
        if isinstance(measure, s.Count) and not is_static(measure.passing):
            return False
        fitting = spans(Wanted(measure.target), max(self.puzzle.size))
        if not is_plain_target(measure.target) or len(fitting) != 1 or fitting[0][0]:
            return False
        passing = self.grid.passing(run.through)
        for strip in strips(passing):
            for cells in self._too_much(strip, measure, fitting[0][1]):
                self.write.reason = Origin(rule, run, cells)
                self.write.require([-passing[cell] for cell in cells])
        return True

    def _too_much(self, strip: Cells, measure: s.Borders | s.Count, most: int) -> Iterator[Cells]:
        regions = map(self.puzzle.region_of.get, strip)
        if isinstance(measure, s.Borders):
            marks = [(k, k + 1) for k, (a, b) in enumerate(pairwise(regions)) if a != b]
        else:
            counted: list[Lit] = [self.grid.passes(measure.passing, cell) for cell in strip]
            marks = [(k, k) for k, literal in enumerate(counted) if literal == TRUE]
        for (start, _), (_, end) in zip(marks, marks[most:], strict=False):
            yield strip[start : end + 1]


def _compares(rule: s.Rule) -> bool:
    return isinstance(rule.sentence, s.Each) and isinstance(rule.sentence.measure, s.Differ)
