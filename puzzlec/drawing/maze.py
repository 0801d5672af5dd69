"""A route as a line through the middles of its cells, from a green start to a red goal."""

from collections.abc import Iterable

from puzzlec.compiler.kind import Data, Lowering
from puzzlec.compiler.kinds.maze import Maze
from puzzlec.drawing.colours import ACCENT, GO, INK, PALETTE, PAPER, RULE, WARM, Colour
from puzzlec.drawing.painter import BoardPainter, Highlight, cells_in
from puzzlec.drawing.scene import Disc, Lines, Picture, Shape, Text


class MazePainter(BoardPainter):
    unit = 44

    def __init__(self, puzzle: Maze) -> None:
        super().__init__(puzzle.board)
        self.puzzle = puzzle
        #: Lines may cross, so the stops are numbered.
        self.numbered = puzzle.keys.moves != "step"

    def board(self) -> Picture:
        return self._ground().plus(self._ends(self.puzzle.start, self.puzzle.goal))

    def _ground(self) -> Picture:
        if self.puzzle.keys.moves == "knight":
            floor = self.floor(self.chequered(), None)
        else:
            floor = self.floor([PAPER] * len(self._board))
        return Picture([self.walls(), *floor, self.rim(), *self.labels()], self.plan.size)

    def solution(self, data: Data) -> Picture:
        route, loop = [*map(self.cell_at, data)], self.puzzle.keys.loop
        shapes: list[Shape] = [self._line(route + route[:loop])]
        if self.numbered:
            for number, (cell, fill) in enumerate(self._stops(route, PAPER).items(), 1):
                shapes += self._stop(cell, str(number), fill)
        elif not loop:
            shapes += self._ends(route[0], route[-1])
        return self._ground().plus(shapes)

    def placement(self, lowering: Lowering, option: int) -> list[Shape]:
        """A move covers two cells. An end covers one once, and leaving it out covers it twice."""
        covers = lowering.model.covers
        entries = slice(covers.start[option], covers.start[option + 1])
        weights = zip(covers.column[entries].tolist(), covers.value[entries].tolist(), strict=True)
        cells = {item: weight for item, weight in weights if item < len(self._board)}
        if len(cells) == 2:
            ends = [end if end in cells else None for end in (self.puzzle.start, self.puzzle.goal)]
            return [self._line([*cells]), *self._ends(*ends)]
        [(cell, weight)] = cells.items()
        if weight == 2:
            return [Disc(self.plan.centres[cell], 4, RULE)]
        starts = lowering.model.name(option).startswith("start")
        return self._ends(cell, None) if starts else self._ends(None, cell)

    def _line(self, cells: list[int]) -> Lines:
        return Lines([[self.plan.centres[c] for c in cells]], ACCENT, 3 if self.numbered else 9)

    def _stops(self, route: list[int], fill: Colour) -> dict[int, Colour]:
        ends = {} if self.puzzle.keys.loop else {route[0]: GO, route[-1]: WARM}
        return dict.fromkeys(route, fill) | ends

    def _ends(self, start: int | None, goal: int | None) -> list[Shape]:
        ends = (start, "S", GO), (goal, "G", WARM)
        return [s for cell, *look in ends if cell is not None for s in self._stop(cell, *look)]

    def _stop(self, cell: int, word: str, fill: Colour) -> list[Shape]:
        centre, plain = self.plan.centres[cell], fill == PAPER
        text = Text(word, centre, 12 if word.isdigit() else 17, INK if plain else PAPER, "bold")
        ring = Disc(centre, 12 if plain else 15, ACCENT if plain else fill)
        return [ring, Disc(centre, 10.5, fill), text.within(19)]

    def highlights(self, data: Data, text: str) -> Iterable[Highlight]:
        stops = self._stops([*map(self.cell_at, data)], PALETTE[0])
        return cells_in(text, map(stops.get, range(len(self._board))))
