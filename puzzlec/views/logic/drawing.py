"""A logic puzzle as it is printed, with or without its answer. The answer's ink is blue.

From the bottom up, a picture has: the cells' colours, paths, the grid with its borders, pearls,
lines, values, clues, and the marks between cells.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from puzzlec.compiler.kind import Data
from puzzlec.compiler.kinds.logic.judge import by_cell
from puzzlec.compiler.kinds.logic.judge.scopes import moved
from puzzlec.compiler.kinds.logic.keys import ClueLook, LookKeys
from puzzlec.compiler.kinds.logic.puzzle import OUTSIDE, Clue, LogicPuzzle
from puzzlec.compiler.kinds.logic.sentences import Cell, Fleet, Value
from puzzlec.drawing.colours import (
    ACCENT,
    INK,
    PAPER,
    QUIET,
    RULE,
    SHADE,
    WALL,
    WARM,
    Colour,
    colours_of,
    ink_on,
    mixed,
)
from puzzlec.drawing.painter import captioned
from puzzlec.drawing.scene import Area, Disc, Lines, Path, Picture, Shape, Text
from puzzlec.views.logic import clues, marks
from puzzlec.views.logic.defaults import completed
from puzzlec.views.logic.frame import STEPS, TILE_INSET, UNIT, Frame, towards
from puzzlec.views.logic.grid import grid_lines

Line = tuple[Cell, Cell, int]  # its ends and its width
_MARGIN = 4
_GREY = "#b3bac5"


class Drawing:
    def __init__(self, puzzle: LogicPuzzle, look: LookKeys) -> None:
        self.puzzle, self.look = puzzle, completed(look, puzzle)
        coloured = [name for name, drawn in self.look.values.items() if drawn == "colour"]
        greys = {name: _GREY for name, drawn in self.look.values.items() if drawn == "grey"}
        self.colours = colours_of(coloured) | greys
        self.path_colours = colours_of(n for n, drawn in self.look.paths.items() if drawn == "line")
        self.outside = [clue for clue in puzzle.clues if clue.name == OUTSIDE]
        has_pointers = any(self.look.paths[name] == "pointer" for name, _ in self._paths())
        self._pointer_room = 0.7 * UNIT * has_pointers
        top, left, bottom, right = map(self._room, ((1, 0), (0, 1), (-1, 0), (0, -1)))
        self.frame = Frame(complex(left, top))
        self.size = self.frame.corner(puzzle.size) + complex(right, bottom)
        self._tubes: dict[Cell, list[tuple[Sequence[Cell], int]]] = defaultdict(list)
        for name, path in self._paths():
            if self.look.paths[name] == "tube":
                for place, cell in enumerate(path):
                    self._tubes[cell].append((path, place))

    def picture(self, solution: Data = None) -> Picture:
        solution = solution or {}
        values = {**self.puzzle.givens, **by_cell(solution.get("cells", ()))}
        parts = by_cell(solution.get("parts", ()))
        lines = [(tuple(a), tuple(b), width) for a, b, width in solution.get("lines", ())]
        fills = {cell: self.fill(cell, values.get(cell)) for cell in self.puzzle.cells}
        shapes = [*self._floor(fills), *self.along()]
        shapes += [shape for item in values.items() for shape in self.mercury(*item)]
        shapes += grid_lines(self.puzzle, self.look, self.frame)
        shapes += [*self._parts(parts), *self._labels()]
        shapes += [shape for cell in fills for shape in self.pearls(cell)]
        shapes += map(self.line, lines)
        shapes += [shape for item in values.items() for shape in self.value(*item)]
        shapes += self._ships(values)
        crossed = {end for line in lines for end in line[:2] if self.puzzle.lines == "centres"}
        for cell, fill in fills.items():
            shapes += self.clues(cell, fill, is_crossed=cell in crossed)
        for clue in self.outside:
            shapes += clues.outside(clue, self.frame_of(clue), self.colours)
        return Picture([*shapes, *self.between()], self.size)

    def frame_of(self, outside: Clue) -> Frame:
        """Such a clue stands beyond the numbers that point along diagonals."""
        assert outside.direction
        return Frame(self.frame.origin - self._pointer_room * towards(outside.direction))

    def legend(self) -> list[Picture]:
        """The names of the coloured lines, and the fleet, which the rules speak of."""
        frame, size = Frame(0), UNIT * (2 + 1j)
        lines = [
            captioned(Picture(marks.along("line", frame, [(0, 0), (0, 1)], colour), size), name)
            for name, colour in self.path_colours.items()
            if self.puzzle.paths[name]
        ]
        measures = (getattr(rule.sentence, "measure", None) for rule in self.puzzle.rules)
        fleet = next((measure.figures for measure in measures if isinstance(measure, Fleet)), ())
        return [*lines, *map(_small, fleet)]

    def fill(self, cell: Cell, value: Value | None) -> Colour:
        """A value's colour, or else a clue's."""
        drawn = None if value is None else self.look.values[str(value)]
        if drawn == "shade":
            return WALL
        if drawn == "grey":
            return _GREY
        if drawn == "colour":
            return self.colours[str(value)]
        if drawn == "mercury" and cell not in self._tubes:
            return WARM
        for look in self._clues_at(cell):
            if look == "white cell":
                return PAPER
            if look in clues.FILLS:
                return clues.FILLS[look]
        is_given_stone = cell in self.puzzle.givens and drawn in (*clues.DISCS, "sun", "moon")
        return SHADE if is_given_stone else PAPER

    def mercury(self, cell: Cell, value: Value) -> Iterator[Shape]:
        if self.look.values[str(value)] == "mercury":
            for path, place in self._tubes.get(cell, ()):
                yield from marks.mercury(self.frame, path, place)

    def value(self, cell: Cell, value: Value) -> list[Shape]:
        """What stands on the cell's colour."""
        drawn, centre = self.look.values[str(value)], self.frame.centre(cell)
        is_given = cell in self.puzzle.givens
        if drawn == "text":
            is_shown = (
                "black cell" in self._clues_at(cell)
                and self.puzzle.clues_at[cell][0].number == value
            )
            return [] if is_shown else [self._written(str(value), cell, is_given=is_given)]
        if drawn == "slant":
            return marks.slant(value, centre, INK if is_given else ACCENT)
        if drawn == "colour" and set(self._clues_at(cell)) <= {"corner"}:  # for the colour-blind
            ink = ink_on(self.colours[str(value)])
            return [Text(str(value), centre, 12, ink).within(0.85 * UNIT)]
        if drawn == "blank" and is_given and "wave" not in self._clues_at(cell):
            return [self.tick(cell)]
        return marks.figure(drawn, centre, INK if is_given else ACCENT)

    def tick(self, cell: Cell) -> Disc:
        """A solver's dot, for a cell that is known to stay blank. It keeps clear of a clue."""
        aside = 0.33 * UNIT * (1 + 1j) if cell in self.puzzle.clues_at else 0
        return Disc(self.frame.centre(cell) + aside, 2.5, QUIET)

    def ends(self, one: Cell, other: Cell) -> Path:
        place = self.frame.centre if self.puzzle.lines == "centres" else self.frame.corner
        return [place(one), place(other)]

    def line(self, line: Line) -> Lines:
        (start, end), width = self.ends(*line[:2]), line[2]
        if width == 1:
            return Lines([[start, end]], ACCENT, 4 if self.puzzle.width == 1 else 2.6)
        aside = (0.1j if width == 2 else 0.07j) * (end - start)
        shifts = [aside * step for step in range(width - 1, -width, -2)]
        return Lines([[start + shift, end + shift] for shift in shifts], ACCENT, 2.6)

    def pearls(self, cell: Cell) -> Iterator[Shape]:
        for look in self._clues_at(cell):
            if look in clues.DISCS and any(clue.point for clue in self.puzzle.clues):  # one size
                yield from clues.at_point(look, self.puzzle.clues_at[cell], self.frame.centre(cell))
            elif look in clues.DISCS:
                yield from clues.disc(look, self.frame.centre(cell))

    def clues(self, cell: Cell, fill: Colour, *, is_crossed: bool = False) -> Iterator[Shape]:
        centre = self.frame.centre(cell)
        for look, alike in self._clues_at(cell).items():
            if is_crossed and look in ("plain", "grey cell", "black cell"):
                yield clues.backing(centre, fill)
            yield from clues.inside(look, alike, centre, fill)

    def between(self) -> Iterator[Shape]:
        for name, path in self._paths():
            if (drawn := self.look.paths[name]) in marks.BETWEEN:
                number = re.search(r"\d+$", name)
                yield from marks.between(drawn, self.frame, path, number[0] if number else name)
        for name, paths in self.puzzle.paths.items():
            for place, path in enumerate(paths):
                clue = self.puzzle.path_clues.get((name, place))
                words = clue.text if clue else ""
                yield from clues.on_path(self.look.paths[name], words, path, self.frame)
        at_points = defaultdict(list)
        for clue in self.puzzle.clues:
            at_points[clue.point].append(clue)
        for point, alike in at_points.items():
            if point:
                centre = self.frame.corner((0, 0)) + towards(point) * self.frame.unit / 2
                yield from clues.at_point(self.look.clues[alike[0].name], alike, centre)

    def _written(self, words: str, cell: Cell, *, is_given: bool) -> Text:
        centre, size = self.frame.centre(cell), 24
        if "corner" in self.look.clues.values():
            centre, size = centre + 3j, 21
        if self.look.grid == "tiles":
            size = 20
        if is_given:
            return Text(words, centre, size, INK, "bold").within(0.75 * UNIT)
        return Text(words, centre, size, ACCENT).within(0.75 * UNIT)

    def _floor(self, fills: Mapping[Cell, Colour]) -> Iterator[Shape]:
        rows, columns = map(range, self.puzzle.size)
        holes = [cell for cell in product(rows, columns) if cell not in fills]
        by_colour, inset = defaultdict(list), TILE_INSET if self.look.grid == "tiles" else 0
        for cell, fill in fills.items():
            by_colour[fill].append(self.frame.square(cell, inset))
        yield from (Area(squares, fill) for fill, squares in by_colour.items() if fill != PAPER)
        if not holes or self.look.grid in ("dots", "tiles"):
            return
        squares = [*map(self.frame.square, holes)]
        if "shade" in self.look.values.values():  # a hole must not pass for a shaded cell
            yield Area(squares, mixed(RULE, PAPER, 0.4))
            yield Lines([square[n::2] for square in squares for n in (0, 1)], _GREY, 1)
        else:
            yield Area(squares, WALL)

    def along(self) -> Iterator[Shape]:
        for name, path in self._paths():
            colour = self.path_colours.get(name, RULE)
            yield from marks.along(self.look.paths[name], self.frame, path, colour)

    def _labels(self) -> Iterator[Shape]:
        for label, places in self.puzzle.board.labels.items():
            for row, column in filter(self.puzzle.board.has, places):
                at = self.frame.centre((row, column)) - 0.36j * UNIT
                yield Text(label, at, 9, QUIET).within(0.92 * UNIT)

    def _parts(self, parts: Mapping[Cell, Value]) -> Iterator[Shape]:
        members = defaultdict(list)
        for cell, part in parts.items():
            members[part].append(cell)
        if members:
            borders = [side for cells in members.values() for side in self.frame.outline(cells)]
            yield Lines(borders, INK, 3)
        if self.look.parts == "sizes":
            for cell, part in parts.items():
                if cell not in self.puzzle.clues_at and cell not in self.puzzle.domains:
                    yield self._written(str(len(members[part])), cell, is_given=False)

    def _ships(self, values: Mapping[Cell, Value]) -> Iterator[Shape]:
        """What joins the round cells of `value` into ships."""
        afloat = {cell for cell, value in values.items() if self.look.values[str(value)] == "ship"}
        for cell in sorted(afloat):
            joins = [towards(step) for step in STEPS if moved(cell, step) in afloat]
            ink = INK if cell in self.puzzle.givens else ACCENT
            yield from marks.hull(self.frame.centre(cell), joins, ink)

    def _clues_at(self, cell: Cell) -> dict[ClueLook, list[Clue]]:
        by_look = defaultdict(list)
        for clue in self.puzzle.clues_at.get(cell, ()):
            by_look[self.look.clues[clue.name]].append(clue)
        return by_look

    def _paths(self) -> Iterator[tuple[str, Sequence[Cell]]]:
        return ((name, path) for name, alike in self.puzzle.paths.items() for path in alike)

    def _room(self, direction: Cell) -> float:
        depths = (clues.depth(clue) for clue in self.outside if clue.direction == direction)
        has_points = any(clue.point and clue.numbers for clue in self.puzzle.clues)
        return _MARGIN + self._pointer_room + max([0.25 * UNIT * has_points, *depths])


def _small(figure: frozenset[Cell]) -> Picture:
    frame, (rows, columns) = Frame(0, UNIT / 2), map(max, zip(*figure, strict=True))
    squares = [frame.square(cell, 1) for cell in sorted(figure)]
    return Picture([Area(squares, WALL)], frame.corner((rows + 1, columns + 1)))
