"""Clues of a puzzle's own sorts that leave it just one of its solutions.

The judge picks each: it must accept the clue for that solution, and reject it for a rival. A clue
may also let in new solutions, as an island's number does, so the puzzle is then solved anew.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any

from puzzlec.compiler.geometry.board import FREE, Board
from puzzlec.compiler.kind import Data
from puzzlec.compiler.kinds.logic.judge import by_cell, judge
from puzzlec.compiler.kinds.logic.kind import Logic
from puzzlec.compiler.kinds.logic.lowering import lowered
from puzzlec.compiler.kinds.logic.puzzle import (
    ARROWS,
    INWARDS,
    OUTSIDE,
    Clue,
    LogicPuzzle,
    places_outside,
)
from puzzlec.compiler.kinds.logic.sentences import Anchors, Cell, HasClue
from puzzlec.compiler.model import Model
from puzzlec.views.logic.demands import clue_name

Solve = Callable[[Model], list[frozenset[int]]]  # gives two solutions, if there are so many
_MOST_CLUES = 20
_MOST_JUDGED = 100_000  # cells, over all the boards that the judge sees


class Suggester:
    def __init__(self, kind: Logic, solve: Solve, check: Callable[[], None]) -> None:
        self._kind, self._solve, self._check = kind, solve, check
        self._tries = _MOST_JUDGED // len(kind.puzzle.cells)

    def clues(self, target: Data) -> list[dict[str, Any]] | None:
        """With none to spare. None if no such clues were found."""
        added: list[Clue] = []
        while (rival := self._rival(added, target)) is not None:
            clue = next(self._parting(added, target, rival), None)
            if clue is None or len(added) == _MOST_CLUES:
                return None
            added.append(clue)
        for clue in added[:-1]:
            fewer = [other for other in added if other is not clue]
            if not judge(self._with(fewer), target) and self._rival(fewer, target) is None:
                added = fewer
        return [_as_data(clue) for clue in sorted(added, key=lambda clue: clue.place)]

    def _with(self, added: list[Clue]) -> LogicPuzzle:
        """A clue takes the place of a `?`, or of a hole."""
        puzzle, slots = self._kind.puzzle, {_slot(clue) for clue in added}
        kept = [clue for clue in puzzle.clues if _slot(clue) not in slots]
        inside = (clue.place for clue in added if clue.name != OUTSIDE)
        if holes := [place for place in inside if place not in puzzle.board.numbered]:
            picture = puzzle.board.picture.copy()
            picture[tuple(zip(*holes, strict=True))] = FREE
            puzzle = replace(puzzle, board=Board(puzzle.board.grid, picture))
        return replace(puzzle, clues=(*kept, *added))

    def _rival(self, added: list[Clue], target: Data) -> Data | None:
        lowering = lowered(self._with(added), self._kind.limits)
        found = (lowering.decode(sorted(chosen)) for chosen in self._solve(lowering.model))
        return next((solution for solution in found if solution != target), None)

    def _parting(self, added: list[Clue], target: Data, rival: Data) -> Iterator[Clue]:
        """A `?` first, and then the places nearest to where the two differ."""
        puzzle, differing = self._with(added), _marked(target) ^ _marked(rival)

        def distance(clue: Clue) -> int:
            return min(abs(clue.place[0] - r) + abs(clue.place[1] - c) for (r, c), _ in differing)

        def fits(clue: Clue, solution: Data) -> bool:
            self._check()
            self._tries -= 1
            return judge(self._with([*added, clue]), solution) is None

        largest = max([*puzzle.size, *(2 * (clue.number or 0) for clue in puzzle.clues)])
        unknown = [clue for clue in puzzle.clues if clue.numbers == (None,) and not clue.point]
        for blank in unknown + sorted(self._blanks(puzzle), key=distance):
            if self._tries > 0 and fits(blank, target):
                numbered = (
                    replace(blank, numbers=(n,), text=blank.text.replace("?", str(n)))
                    for n in range(min(largest, self._tries) + 1)
                )
                clue = (
                    next((c for c in numbered if fits(c, target)), None) if blank.numbers else blank
                )
                if clue and not fits(clue, rival):
                    yield clue

    def _blanks(self, puzzle: LogicPuzzle) -> Iterator[Clue]:
        """Wherever a clue could stand, with `?` for its number."""
        keys, (rows, columns) = self._kind.all_keys, puzzle.size
        taken = {*puzzle.clues_at, *puzzle.givens}
        for name, pattern in () if keys.points else keys.clues.items():
            places = set(puzzle.cells)
            if name in keys.excepted:
                places = set(product(range(rows), range(columns))) - places
            if Anchors(HasClue(name), ("region",)) in puzzle.scopes:  # one clue for each
                regions = puzzle.regions.values()
                places &= {cells[0] for cells in regions if taken.isdisjoint(cells)}
            for place, arrow in product(sorted(places - taken), ARROWS if ">" in pattern else [""]):
                text = pattern.replace(">", arrow).replace("N", "?")
                yield Clue(name, place, (None,) * ("N" in pattern), ARROWS.get(arrow), text)
        outside = (c for c in puzzle.clues if c.name == OUTSIDE and not (c.sort or c.values))
        for step in dict.fromkeys(clue.direction for clue in outside):
            assert step
            for place in sorted(set(places_outside(puzzle.size, step)) - taken):
                yield Clue(OUTSIDE, place, (None,), step, "?")


def _slot(clue: Clue) -> object:
    return clue.name, clue.place, clue.direction, clue.point


def _marked(solution: Data) -> set[tuple[Cell, Any]]:
    """What it shows at each cell. Parts have no names, so a cell shows which sides it joins."""
    parts = by_cell(solution.get("parts", []))
    marks: set[tuple[Cell, Any]] = {*by_cell(solution.get("cells", [])).items()}
    marks |= {((a[0], a[1]), (*b, width)) for a, b, width in solution.get("lines", [])}
    for (row, column), part in parts.items():
        joined = part == parts.get((row + 1, column)), part == parts.get((row, column + 1))
        marks.add(((row, column), joined))
    return marks


def _as_data(clue: Clue) -> dict[str, Any]:
    sides = (
        side for side, step in INWARDS.items() if (clue.name, clue.direction) == (OUTSIDE, step)
    )
    key = next(sides, "board")
    return {"name": clue_name(clue), "key": key, "at": list(clue.place), "text": clue.text}
