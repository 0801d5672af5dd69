"""Puzzles whose rules ask only which *ends* the lines join, and not by what way.

There a path may take a short cut where it runs beside itself, and a corner may drop into a free
cell. Both moves keep a solution one, and each leaves a cell free:

    a-b-c      a-b c          a-b      . b
        |  to    |     and    |    to    |
    f-e-d      f-e d          c .      c-d

They cannot go on for ever, so every solution leads to a *detour-free* one, which allows neither.
If none of those has a free cell, then no solution needed a move: all are so, and fill the board.

A rule that some cells must be visited is waived for that argument, since a move may break it.
"""

from collections.abc import Iterator
from itertools import chain, combinations, product
from typing import NamedTuple

from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.lowering.facts import anchors, is_plain_target
from puzzlec.compiler.kinds.logic.lowering.grid import Grid, is_static, moved
from puzzlec.compiler.kinds.logic.lowering.origins import Origin
from puzzlec.compiler.kinds.logic.lowering.scopes import Scopes
from puzzlec.compiler.kinds.logic.lowering.targets import Wanted
from puzzlec.compiler.rules.records import Lit

Clause = tuple[Lit, ...]
Placed = tuple[s.Cell, Clause]

_END, _WAY, _WALL = {1}, {0, 2}, {0}  # the numbers of lines that a cell may have
_DOWN, _UP = 1, -1
_ANY_PATH = s.Each(("line group",), "cell", s.Count("cell", s.Span(0, None)))
_NO_SHORT_CUT = "No path runs beside itself, or a short cut would be a second solution"
_NO_FLIP = "Inside a corner is another corner or an end, or cutting it would be a second solution"
_NO_BULGE = "No line runs along two free cells, or a bend through them would be a second solution"


class Routing(NamedTuple):
    scopes: Scopes
    #: For each cell that a path may run through, whether one does.
    visits: dict[s.Cell, Lit]
    filling: set[s.Rule]  # the rules that ask for some of those
    has_longest: bool  # whether a rule keeps paths short

    def degrees(self) -> Iterator[Clause]:
        """Clauses for what those rules may have said besides: such a cell has two lines or none."""
        for cell in self.visits if self.filling else ():
            lines = self.scopes.grid.lines_at[cell]
            yield from ((-line, *{*lines} - {line}) for line in lines)
            yield from combinations([-line for line in lines], 3)

    def no_detour(self) -> Iterator[Clause]:
        """Clauses that the detour-free solutions keep."""
        return (clause for _, clause in chain(self._no_short_cut(), self._no_flip(_DOWN)))

    def forbid_detours(self) -> None:
        """Unless cells must be visited, that loses no solution which is the only one."""
        for clause in [] if self.filling else list(self.no_detour()):
            self.scopes.grid.write.define(*clause)

    def forbid_moves(self) -> None:
        """Any move, forth or back, would turn the only solution into a second one."""
        write = self.scopes.grid.write
        for say, clauses in (
            (_NO_SHORT_CUT, self._no_short_cut()),
            (_NO_FLIP, chain(self._no_flip(_DOWN), self._no_flip(_UP))),
            (_NO_BULGE, [] if self.has_longest else self._no_bulge()),
        ):
            rule = s.Rule(_ANY_PATH, say)
            for cell, clause in list(clauses):
                write.reason = Origin(rule, anchor=cell)
                write.require(clause)

    def _no_short_cut(self) -> Iterator[Placed]:
        grid = self.scopes.grid
        for path in self.scopes.components("line group").built:
            for one, other in grid.widths:
                if one in path.members and other in path.members:
                    yield one, (-path.members[one], -path.members[other], grid.line(one, other))
        for cell in grid.cells:
            below, beside, far = (moved(cell, step) for step in ((1, 0), (0, 1), (1, 1)))
            square = (grid.line(corner, end) for corner in (cell, far) for end in (below, beside))
            yield from ((cell, three) for three in combinations([-side for side in square], 3))

    def _no_flip(self, down: int) -> Iterator[Placed]:
        """The cell inside a corner is not free, and it makes no U-turn: so it turns alike."""
        line = self.scopes.grid.line
        for cell, sideways in product(self.scopes.grid.cells, (1, -1)):
            steps = (down, 0), (0, sideways)
            if (inside := moved(cell, (down, sideways))) in self.visits:
                no_corner = [-line(cell, moved(cell, step)) for step in steps]
                for step in steps:
                    yield cell, (*no_corner, line(inside, moved(inside, step)))

    def _no_bulge(self) -> Iterator[Placed]:
        grid, visits = self.scopes.grid, self.visits
        for (one, other), side in product(grid.widths, (1, -1)):
            step = (side, 0) if one[0] == other[0] else (0, side)
            if (near := moved(one, step)) in visits and (far := moved(other, step)) in visits:
                yield one, (-grid.line(one, other), visits[near], visits[far])


def routing_of(scopes: Scopes) -> Routing | None:
    grid, puzzle = scopes.grid, scopes.grid.puzzle
    decides_more = puzzle.values or puzzle.parts or puzzle.most or puzzle.fewest
    if puzzle.lines != "centres" or puzzle.width > 1 or decides_more:
        return None
    if any(clue.point for clue in puzzle.clues):
        return None
    degrees = {cell: set(range(5)) for cell in grid.cells}
    of_paths, filling = [], set[s.Rule]()
    for rule in puzzle.rules:
        if not isinstance(sentence := rule.sentence, s.Each) or sentence.only != "cell":
            return None
        for scope in sentence.scopes:
            match scope, sentence.measure:
                case "line group", measure:
                    of_paths.append(measure)
                case s.Anchors(at, ("itself",)), s.Lines(target) if is_static(at):
                    if not is_plain_target(target):
                        return None
                    for cell, clue in anchors(grid, scope):
                        wanted = Wanted(target, clue.numbers if clue else ())
                        allowed = set(filter(wanted.fits, range(5)))
                        if allowed == _WAY - _WALL:
                            filling.add(rule)
                            allowed = _WAY
                        degrees[cell] &= allowed
                case s.Anchors(at, ("itself",)), s.All("visited") if is_static(at):
                    filling.add(rule)
                case _:
                    return None
    ends = {cell for cell, allowed in degrees.items() if allowed == _END}
    if any(allowed not in (_END, _WAY, _WALL) for allowed in degrees.values()):
        return None
    if not all(_survives_moves(grid, measure, ends) for measure in of_paths):
        return None
    ways = [
        cell
        for cell, allowed in degrees.items()
        if allowed == _WAY and sum(degrees[other] != _WALL for other in grid.beside[cell]) > 1
    ]
    visits = {cell: grid.passes("visited", cell) for cell in ways}
    counts = (term for term in s.terms_in(tuple(of_paths)) if isinstance(term, s.Count))
    return Routing(scopes, visits, filling, any(count.passing == "cell" for count in counts))


def _survives_moves(grid: Grid, measure: s.Measure, ends: set[s.Cell]) -> bool:
    """Whether it reads only the ends of a path, or only keeps it short."""
    match measure:
        case s.Count("cell", s.Span(least, _)):
            return least <= 2
        case s.Count(passing, target) if is_static(passing) and is_plain_target(target):
            return ends.issuperset(grid.passing(passing))
        case s.Arithmetic(_, target, "clue") if is_plain_target(target):
            return _survives_moves(grid, s.Equal("clue"), ends)
        case s.Equal("clue") | s.Distinct("clue"):
            numbered = (clue.place for clue in grid.puzzle.clues if clue.number is not None)
            return ends.issuperset(numbered)
        case s.Either(members):
            return all(_survives_moves(grid, member, ends) for member in members)
    return False
