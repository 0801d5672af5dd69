"""A logic puzzle as the reader leaves it: what is decided, what is given, and the rules.

A solution is a dict with a key for each thing decided, in this order:

    cells   rows of values, with None at holes and at cells that hold no value
    lines   a sorted list of [[row, column], [row, column], width], the lesser end first
    parts   rows of numbers, from 1 in reading order, with None at holes

`--distinct` merges by those of `Board.symmetries` that carry onto themselves: the clues, with their
names, numbers, places and directions; the givens; the regions and the paths of each name, as sets
of cells; and each rule's own scopes. Scopes are compared in order where `reads_order` says that the
measure reads it. For that a `Run` counts as the rows and the columns. Where a rule reads `below`,
the sides of outside clues, diagonals or triangles, those must keep their directions too.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from puzzlec.compiler.errors import Position
from puzzlec.compiler.geometry.board import Board
from puzzlec.compiler.kinds.logic.sentences import (
    Anchors,
    Cell,
    Each,
    Filter,
    HasClue,
    Rule,
    Scope,
    Value,
)
from puzzlec.compiler.model.arrays import grouped
from puzzlec.compiler.model.names import address

Step = tuple[int, int]
OUTSIDE = "outside"
ARROWS: dict[str, Step] = {"^": (-1, 0), "v": (1, 0), "<": (0, -1), ">": (0, 1)}
INWARDS: dict[str, Step] = {"top": (1, 0), "bottom": (-1, 0), "left": (0, 1), "right": (0, -1)}
#: Values that some words read as figures, with the way from the centre to a diagonal's upper end,
DIAGONALS: dict[Value, Step] = {"\\": (-1, -1), "/": (-1, 1)}
#: or to the right angle of a black triangle.
TRIANGLES: dict[Value, Step] = {"◤": (-1, -1), "◥": (-1, 1), "◣": (1, -1), "◢": (1, 1)}
LINE_WORDS = ("no line", "a line", "a double line", "a triple line", "a quadruple line")


def places_outside(size: tuple[int, int], step: Step) -> list[Cell]:
    """Of the clues that look this way."""
    rows, columns = size
    if step[0]:
        return [(-1 if step[0] > 0 else rows, column) for column in range(columns)]
    return [(row, -1 if step[1] > 0 else columns) for row in range(rows)]


@dataclass(frozen=True)
class Clue:
    name: str
    #: Its cell. A clue `outside` lies one step off the picture, as (-1, 2) does above column 2.
    place: Cell
    #: None stands for `?`. Only `runs` and `has` read several. Those of a clue `outside` are in the
    #: order in which its ray meets them.
    numbers: tuple[int | None, ...] = ()
    direction: Step | None = None
    text: str = field(default="", compare=False)  # as written; `17\23` gives "17v" and "23>"
    position: Position | None = field(default=None, compare=False)
    #: Only in a question of `explain`: filters still see it, but it is no rule's anchor.
    is_muted: bool = False
    #: Only `outside`: the colour of each number, or a letter that stands alone;
    values: tuple[Value, ...] = ()
    sort: str = ""  # and the name of the pattern that it fits, if any
    #: Only on a side or a corner: where it lies, in half cells from the picture's top left corner;
    point: Cell | None = None
    cells: tuple[Cell, ...] = ()  # and the cells that it touches, of which `place` is the first

    @property
    def number(self) -> int | None:
        return self.numbers[0] if len(self.numbers) == 1 else None

    @property
    def where(self) -> str:
        """Of a clue on the board: "(0,1)", or "the top left of (0,1)"."""
        if self.point is None:
            return address(self.place)
        down, right = (half - 2 * whole for half, whole in zip(self.point, self.place, strict=True))
        words = ("top", "", "bottom")[down], ("left", "", "right")[right]
        return f"the {' '.join(filter(None, words))} of {address(self.place)}"


@dataclass(frozen=True, eq=False)
class LogicPuzzle:
    #: On the square grid, with no marks but FREE and WALL. It numbers the cells in reading order.
    board: Board
    rules: tuple[Rule, ...] = ()

    #: In rising order, as `order` and `visible` see it. Empty if cells are not decided.
    values: tuple[Value, ...] = ()
    #: For each cell that holds a value, those it may hold: the first so many of `values`, and at
    #: least one. A given does not narrow this.
    domains: Mapping[Cell, tuple[Value, ...]] = field(default_factory=dict)
    #: `centres`: a line may join any two cells that share a side. `sides`: one may run along any
    #: side of any cell, and its ends are corners, named by the cell whose top left they are.
    lines: Literal["centres", "sides"] | None = None
    width: int = 1  # 1 to 4, the widest line
    #: Whether all the cells, with or without a value, are cut into connected parts.
    parts: bool = False
    #: At most one of the two is set.
    most: Filter | None = None
    fewest: Filter | None = None

    #: Those on the board in reading order, then on its sides and corners, then outside it.
    clues: tuple[Clue, ...] = ()
    #: Each is in its cell's domain.
    givens: Mapping[Cell, Value] = field(default_factory=dict)
    #: By label, in reading order. A cell may lie in none, and a region need not be connected.
    regions: Mapping[str, tuple[Cell, ...]] = field(default_factory=dict)
    #: The rows and columns of a box, if a rule reads boxes. They tile the picture.
    box: tuple[int, int] | None = None
    #: A path has at least one cell and none twice. Its cells need not touch.
    paths: Mapping[str, tuple[tuple[Cell, ...], ...]] = field(default_factory=dict)
    #: For the paths that carry a number, by their name and their place among those of that name.
    path_clues: Mapping[tuple[str, int], Clue] = field(default_factory=dict)
    #: Where the board is written, for an error about the puzzle's size.
    position: Position | None = None

    @property
    def size(self) -> tuple[int, int]:
        """The rows and columns of the picture, holes included."""
        rows, columns = self.board.picture.shape
        return rows, columns

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """In reading order."""
        return tuple((row, column) for row, column in self.board.cells.tolist())

    @cached_property
    def scopes(self) -> set[Scope]:
        """Those of all its rules."""
        sentences = (rule.sentence for rule in self.rules)
        return {scope for each in sentences if isinstance(each, Each) for scope in each.scopes}

    @cached_property
    def region_of(self) -> dict[Cell, str]:
        return {cell: label for label, cells in self.regions.items() for cell in cells}

    @cached_property
    def clues_at(self) -> dict[Cell, list[Clue]]:
        """By place; a place without a clue is absent, as are the clues on sides and corners."""
        return dict(grouped((clue.place, clue) for clue in self.clues if clue.point is None))

    @cached_property
    def marks(self) -> set[tuple[str, Cell]]:
        """The name of each clue, with each cell that holds or touches it."""
        return {(clue.name, cell) for clue in self.clues for cell in clue.cells or [clue.place]}

    def clues_of(self, scope: Scope) -> list[Clue]:
        """Those that are its anchors."""
        if not (isinstance(scope, Anchors) and isinstance(scope.at, HasClue)):
            return []
        named = (c for c in self.clues if (c.name, c.sort) == (scope.at.name, scope.sort))
        return [clue for clue in named if scope.side in (None, clue.direction)]
