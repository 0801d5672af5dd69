"""The keys of a logic puzzle, of one of its rules, and of its `look`."""

from collections.abc import Collection
from typing import Annotated, Literal

from msgspec import field

from puzzlec.compiler.errors import quoted, suggestion
from puzzlec.compiler.reading.boards import Address, BoardKeys
from puzzlec.compiler.reading.picture import Drawing
from puzzlec.compiler.reading.schema import Keys, Term, about, fault, known_name

# The key `look`: what a picture needs beyond the rules. It never changes a solution.
#
#     look:
#       values: {bulb: bulb}
#       clues: {number: black cell}
#
# Whatever it leaves out gets a default from the puzzle itself.


ValueLook = Literal[
    "blank", "text", "shade", "grey", "colour", "mercury", "white disc", "black disc", "dot",
    "cross", "star", "bulb", "mine", "tent", "tree", "ship", "wave", "sun", "moon", "slant",
]  # fmt: skip
ClueLook = Literal[
    "plain", "corner", "circle", "white disc", "black disc", "grey cell", "black cell", "diagonal",
    "tree", "wave", "ship end", "ship middle", "submarine", "white cell",
]  # fmt: skip
PathLook = Literal[
    "line", "thermometer", "tube", "arrow", "cage", "sign", "white dot", "black dot", "text",
    "circle", "dumbbell", "pointer",
]  # fmt: skip
GridLook = Literal["solid", "dashed", "dots", "fives", "tiles", "none"]
RegionLook = Literal["borders", "cages"]
PartLook = Literal["borders", "sizes"]


class LookKeys(Keys):
    values: Annotated[dict[str, ValueLook], about("How each value is drawn")] = {}
    clues: Annotated[dict[str, ClueLook], about("How each clue is drawn")] = {}
    paths: Annotated[dict[str, PathLook], about("How the paths of each name are drawn")] = {}
    grid: Annotated[GridLook | None, about("The lines between cells")] = None
    regions: Annotated[RegionLook | None, about("Thick borders, or dashed cages")] = None
    parts: Annotated[PartLook | None, about("Borders alone, or with each part's size")] = None

    def under(self, own: "LookKeys") -> "LookKeys":
        """A genre's look, with the changes that a spec makes to it."""
        return LookKeys(
            values=self.values | own.values,
            clues=self.clues | own.clues,
            paths=self.paths | own.paths,
            grid=own.grid or self.grid,
            regions=own.regions or self.regions,
            parts=own.parts or self.parts,
        )

    def refuse_unknown(
        self, values: Collection[str], clues: Collection[str], paths: Collection[str]
    ) -> None:
        """A misspelt name would silently get the default. Ask this of the spec's own look."""
        for drawn, known, noun in (
            (self.values, values, "value"),
            (self.clues, clues, "clue"),
            (self.paths, paths, "path"),
        ):
            for name in drawn:
                if name not in known:
                    cure = suggestion(name, known) if known else "remove it"
                    raise fault(name, f"there is no {noun} {quoted(name)} to draw; {cure}")


Difference = Literal["size", "shape", "values", "clue"]


class MeasureKeys(Keys):
    count: Annotated[Term, about("A filter; so many cells pass it as `is` says")] = None
    runs: Annotated[Term, about("A filter; `is` gives the lengths of its stretches")] = None
    is_: Annotated[Term, about("The target of count or runs")] = field(default=None, name="is")
    all: Annotated[Term, about("A filter that every cell passes")] = None
    none: Annotated[Term, about("A filter that no cell passes")] = None
    size: Annotated[Term, about("A target for the number of cells")] = None
    sum: Annotated[Term, about("A target for the sum of the values")] = None
    product: Annotated[Term, about("A target for the product of the values")] = None
    difference: Annotated[Term, about("A target for the largest value less the others")] = None
    quotient: Annotated[Term, about("A target for the largest value over the others")] = None
    of: Annotated[Literal["value", "clue"] | None, about("What is added or multiplied")] = None
    weights: Annotated[Term, about("For sum: a factor for each cell of a path")] = None
    distinct: Annotated[Literal["value", "clue"] | None, about("No two are equal")] = None
    equal: Annotated[
        Literal["value", "clue", "box sums", "region sums"] | None, about("All are equal")
    ] = None
    consecutive: Annotated[Literal["value"] | None, about("They differ, and leave no gap")] = None
    has: Annotated[Literal["value", "clue"] | None, about("Every value, or the clue's numbers")] = (
        None
    )
    first: Annotated[Term, about("A filter that the first cell passes, or clue")] = None
    order: Annotated[
        Literal["rising", "never falling", "between"] | None, about("Of the values")
    ] = None
    visible: Annotated[Term, about("A target for the values that exceed all before them")] = None
    lines: Annotated[Term, about("A target for the lines that leave or outline the scope")] = None
    length: Annotated[Term, about("A target for the lines that lie within the scope")] = None
    borders: Annotated[Term, about("A target for the steps into another region")] = None
    shape: Annotated[Term, about("rectangle, L, a picture, a named set, symmetric or fleet")] = None
    unlike: Annotated[Difference | None, about("How scopes that touch differ")] = None
    unique: Annotated[Difference | None, about("How all scopes differ")] = None
    any: Annotated[Term, about("A list of measures, of which one must hold")] = None


class RuleKeys(MeasureKeys):
    each: Annotated[Term, about("The scopes, such as row, 2x2 or a clue's name")] = None
    in_: Annotated[Term, about("An anchor's cells, such as around")] = field(
        default=None, name="in"
    )
    only: Annotated[Term, about("A filter; the cells that fail it are dropped")] = None
    between: Annotated[Term, about("Two filters; only the cells between them are kept")] = None
    paired: Annotated[Term, about("Two filters, whose cells pair off with neighbours")] = None
    rectangles: Annotated[Term, about("A filter; with triangles, it makes rectangles")] = None
    connected: Annotated[Term, about("A filter, or lines: they are in one piece")] = None
    loop: Annotated[bool | None, about("The lines are one loop; or, if false, close none")] = None
    say: Annotated[str | None, about("The rule in words, for messages and pictures")] = None


class PathKeys(Keys):
    cells: Annotated[list[Address], about("The path's cells, in order")]
    clue: Annotated[str, about("The number that it carries, or several")]


#: The keys that other kinds take too.
Rules = Annotated[list[RuleKeys], about("Rules, such as {each: row, distinct: value}")]
WrittenPaths = dict[str, list[list[Address] | PathKeys]]
NamedPaths = Annotated[WrittenPaths, about("Names with lists of cell lists")]
NamedNumbers = Annotated[dict[str, str], about("Names with a number or a range")]
Outside = Annotated[
    str | list[str | list[str]] | None, about("Clues on this side: numbers, a value, or .")
]
BoardWord = Literal["any", "square", "even", "regions of n"]


class WallKeys(Keys):
    percent: Annotated[int, about("Their share of the cells")]
    runs: Annotated[list[int], about("The fewest and the most cells between two walls")] = []


class MakingKeys(Keys):
    """What `generate` needs beyond the rules and an example. It never changes a solution."""

    size: Annotated[str, about("The usual size of a board")] = ""
    sides: Annotated[
        dict[str, dict[str, Term]], about("Keys that change for boards from each side on")
    ] = {}
    rules: Annotated[list[RuleKeys], about("More rules for the hidden solution")] = []
    odds: Annotated[dict[str, int], about("How likely each value, line or join is")] = {}
    clues: Annotated[list[str], about("Clues to use besides those of the example")] = []
    full: Annotated[list[str] | None, about("Clues that stay even if they could be spared")] = None
    sorts: Annotated[int, about("How many sorts of path or outside clue to use; 0 is all")] = 0
    scatter: Annotated[bool, about("Clues are placed before there is a solution")] = False
    givens: Annotated[bool, about("Values are given where the clues do not suffice")] = False
    regions: Annotated[list[int], about("The sizes of regions, to choose from")] = []
    rectangles: Annotated[bool | None, about("Whether all regions are rectangles")] = None
    walls: Annotated[WallKeys | None, about("How many walls there are, and how far apart")] = None
    cells: Annotated[
        dict[str, list[int]], about("The fewest and the most cells that each clue speaks of")
    ] = {}

    def refuse_unfit(self, answers: Collection[str], clues: Collection[str]) -> None:
        """`answers` are the words that `odds` may have."""
        named = (self.odds, answers), ([*self.clues, *self.cells, *(self.full or ())], clues)
        for name, known in ((name, known) for names, known in named for name in names):
            known_name(name, known, "{} means nothing here")
        for pair in *self.cells.values(), *([self.walls.runs] if self.walls else ()):
            if pair and (len(pair) != 2 or not 0 <= pair[0] <= pair[1]):
                raise fault(pair, "write the fewest and the most, as in [2, 5]")
        for key, numbers in ("odds", self.odds.values()), ("regions", self.regions):
            if min(numbers, default=1) < 1:
                raise fault(self, f'the numbers of "{key}" are 1 or more; correct them', key)


class LogicKeys(BoardKeys, kw_only=True):
    cells: Annotated[str | list[str] | None, about("A list of names, or a range: 1..9")] = None
    except_: Annotated[str | list[str] | None, about("Clues whose cells hold no value")] = field(
        default=None, name="except"
    )
    lines: Annotated[Literal["centres", "sides"] | None, about("Where lines may run")] = None
    width: Annotated[int | None, about("The most lines side by side: 1 to 4")] = None
    parts: Annotated[bool | None, about("The board is cut into connected parts")] = None
    boards: Annotated[
        BoardWord | list[BoardWord] | None, about("The boards that the rules are for")
    ] = None
    most: Annotated[Term, about("A filter that as many cells pass as can")] = None
    fewest: Annotated[Term, about("A filter that as few cells pass as can")] = None
    given: Annotated[Drawing | None, about("A picture of given values")] = None
    clues: Annotated[dict[str, str], about("Names with patterns, such as {arrow: N>}")] = {}
    corners: Annotated[Drawing | None, about("A picture of the clues on the cells' corners")] = None
    points: Annotated[Drawing | None, about("Of those on centres, sides and inner corners")] = None
    outside: Annotated[dict[str, str], about("Names with patterns for the clues outside")] = {}
    top: Outside = None
    bottom: Outside = None
    left: Outside = None
    right: Outside = None
    regions: Annotated[Drawing | None, about("A picture with one label a cell")] = None
    boxes: Annotated[Drawing | None, about("The size of a box, such as 3x3, or none")] = None
    paths: NamedPaths = {}
    numbers: NamedNumbers = {}
    fleet: Annotated[Term, about("The shapes that shape: fleet asks for, with their numbers")] = (
        None
    )
    rules: Rules = []
    look: Annotated[LookKeys | None, about("How the puzzle is drawn")] = None
    making: Annotated[MakingKeys | None, about("How new puzzles are made")] = None

    @property
    def excepted(self) -> list[str]:
        return [self.except_] if isinstance(self.except_, str) else self.except_ or []
