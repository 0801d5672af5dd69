"""The rules of a logic puzzle, as the reader leaves them: frozen records with no text to parse.

    {each: number, in: neighbours, count: bulb, is: clue}

is `Each((Anchors(HasClue("number"), ("neighbours",)),), "cell", Count(HasValue("bulb"), "clue"))`.

A word that takes no argument stays that word. Named numbers are replaced by what they name. The
reader has refused every sentence that makes no sense, so what a docstring here requires is so.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec import Struct, structs

from puzzlec.compiler.errors import Position

Cell = tuple[int, int]  # row, column
Value = int | str  # all of one puzzle's values are numbers, or all are names


# Filters: which cells pass.


class HasValue(Struct, frozen=True):
    value: Value


class HasClue(Struct, frozen=True):
    name: str


class AnyOf(Struct, frozen=True):
    members: tuple[Filter, ...]


class Not(Struct, frozen=True):
    member: Filter


class Same(Struct, frozen=True):
    """The cell has the anchor's value, region or part. Having none is not having the same."""

    of: Literal["value", "region", "part"]


class Plus(Struct, frozen=True):
    """The cell's number less the anchor's fits."""

    target: Target


class Within(Struct, frozen=True):
    """At most so many steps across sides from the anchor; None stands for the anchor's number."""

    steps: int | None


class Between(Struct, frozen=True):
    """Only as a rule's `only`: what passes `only`, with `one` on one side and `other` on the other.

    The sides are those in the order of the scope, before anything is dropped.
    """

    one: Filter
    other: Filter
    only: Filter


class Bound(Struct, frozen=True):
    """Only within a lowering: a relative filter whose anchor is known."""

    literal: Callable[[Cell], int]


#: These compare a cell with the anchor, and stand only in `only` and in measures. The value of a
#: clue `outside` is that of the cell next to it. `below`: in the anchor's row or a lower one.
#: `facing`: holds a diagonal that ends at the anchor, a clue on a corner. `clue`, only as the whole
#: of `All` or `First`: holds the clue's letter or number; any cell does if that is `?`.
RelativeWord = Literal["below", "facing", "clue"]
Relative = RelativeWord | Same | Plus | Within

#: A hole is no cell, so it passes no filter. `value`: holds one. `rim`: fewer than four cells lie
#: beside it. With lines between centres, `visited`: a line ends there; `straight` and `turn`: lines
#: go in exactly two directions and have one width, opposite or at a right angle.
FilterWord = Literal["cell", "value", "rim", "visited", "straight", "turn"]
#: `inside`, only beside the rule `loop`: not visited, and with an odd number of lines above it.
Filter = (
    FilterWord | Literal["inside"] | HasValue | HasClue | AnyOf | Not | Relative | Between | Bound
)

# Views: the cells that an anchor stands for.


class Ray(Struct, frozen=True):
    """In the clue's direction, nearest first, until a hole or a cell that fails. No anchor."""

    through: Filter


class Sight(Struct, frozen=True):
    """The same in all four directions, from any anchor that is a cell."""

    through: Filter


#: `ray` runs to the edge of the picture, nearest first, over holes and without the anchor.
#: `region` is empty for a cell in none. `group` is only the anchor if that holds no value.
#: `linked` leaves out the anchor, and needs lines between centres.
ViewWord = Literal[
    "itself", "neighbours", "corners", "around", "region", "part", "group", "linked", "ray"
]
#: `behind` is the cell next to a clue that its direction points away from.
View = ViewWord | Literal["behind"] | Ray | Sight

# Scopes: the lists of cells that a rule speaks of.


class Window(Struct, frozen=True):
    """Every rectangle of cells of this size, and of the turned size if that is another."""

    rows: int
    columns: int


class Pair(Struct, frozen=True):
    """Every two cells so far apart, turned and mirrored, each two once, whatever lies between."""

    rows: int
    columns: int


class Paths(Struct, frozen=True):
    """Each path of this name, in the order in which it is written, with its clue if it has one."""

    name: str


class Steps(Struct, frozen=True):
    """Each two cells that follow each other on a path of this name."""

    name: str


class Unmarked(Struct, frozen=True):
    """Each two cells that share a side, and are no step of a path with one of these names."""

    names: tuple[str, ...]


class Listed(Struct, frozen=True):
    """One scope: these cells, in this order."""

    cells: tuple[Cell, ...]
    names: tuple[str, ...]  # their labels or addresses, for words


class Run(Struct, frozen=True):
    """Every longest strip of passing cells, rightwards and downwards. A hole ends a strip.

    Each passing cell lies in one of each sort, so a lone cell is two scopes.
    """

    through: Filter


class Group(Struct, frozen=True):
    """Every largest set of passing cells that are joined by their sides."""

    of: Filter


class Anchors(Struct, frozen=True):
    """One scope for each anchor: the cells of all the views, each cell once.

    If `at` is a `HasClue`, every clue of that name is an anchor, so a cell may be several. Only
    such an anchor has a number and a direction, and `HasClue("outside")` occurs only here, with
    rays for views. With any other filter, every passing cell is an anchor.

    A clue on a side or a corner has two views. `itself` is the cells that it touches, and `part`
    is the part that has all of those, or else empty.
    """

    at: Filter
    views: tuple[View, ...] = ("itself",)
    #: Of the clues `outside`: those that fit the pattern of this name, or that fit none;
    sort: str = ""
    side: Cell | None = None  # and only those that point this way


#: Rows run rightwards and columns downwards. They, boxes and diagonals skip holes, and one with no
#: cell is no scope; a diagonal may have one cell. `collinear`: all the cells on a straight line, if
#: they are two or more. `border`: here and in `Borders`, the cells in no region are one more
#: region. `line group` is `{group: lines}`: cells joined by lines between centres, two or more.
ScopeWord = Literal[
    "board",
    "row",
    "column",
    "box",
    "region",
    "diagonal",
    "long diagonal",
    "collinear",
    "border",
    "part",
    "line group",
]
Scope = ScopeWord | Window | Pair | Paths | Steps | Unmarked | Listed | Run | Group | Anchors

# Targets: which numbers fit.


class Span(Struct, frozen=True):
    """From `least` to `most`, both included; `3` is `Span(3, 3)`, and `1..any` has no `most`."""

    least: int
    most: int | None


class OneOf(Struct, frozen=True):
    members: tuple[Target, ...]


class Other(Struct, frozen=True):
    """Exactly what `member` does not fit."""

    member: Target


class Lengths(Struct, frozen=True):
    """Only for `Runs`: as many stretches as members, each fitting its own. May have none."""

    members: tuple[Target, ...]


#: `any` fits everything, also a measure that gives no number; so does a `clue` that is `?`.
#: `half` is half of the cells that `only` left, and fits nothing if they are odd. `first` is the
#: value of the first of those cells, and fits nothing if there is no such cell or value. A measure
#: whose target has `first` anywhere in it leaves that cell out, though `half` still counts it.
TargetWord = Literal["any", "clue", "half", "first"]
Target = TargetWord | Span | OneOf | Other | Lengths

# Measures: what must hold of a scope's cells.

#: `value`: the values of those cells that hold one. `clue`: the numbers of all the clues in the
#: cells, passing over each `?` and each clue without a number.
Of = Literal["value", "clue"]
Operation = Literal["sum", "product", "difference", "quotient"]


class Count(Struct, frozen=True):
    """So many cells pass. `size: T` is `Count("cell", T)`, and `none: F` has the target 0."""

    passing: Filter
    target: Target


class All(Struct, frozen=True):
    passing: Filter


class Arithmetic(Struct, frozen=True):
    """Of no numbers the sum is 0 and the product 1; the other two give no number.

    A difference is the largest less all the others, and may be negative. A quotient is the largest
    divided by all the others, and gives no number unless that is a whole number.
    """

    operation: Operation
    target: Target
    of: Of = "value"


class First(Struct, frozen=True):
    """The first cell passes, if there is one."""

    passing: Filter


class Weighted(Struct, frozen=True):
    """The sum of the values, each times its weight. Every scope is fixed, with a cell for each."""

    weights: tuple[int, ...]
    target: Target


class Has(Struct, frozen=True):
    """Each of the clue's numbers is among the values, at least as often as it is written."""

    target: Literal["clue"] = "clue"


class Complete(Struct, frozen=True):
    """`has: value`: each of the puzzle's values is there."""


class Consecutive(Struct, frozen=True):
    """The numbers differ, and leave no gap."""


class EqualSums(Struct, frozen=True):
    """Cut wherever the next number lies in another box or region, the stretches have one sum.

    With `boxes: none` there is one stretch.
    """

    by: Literal["box", "region"]


class Enclosed(Struct, frozen=True):
    """`order: between`: all other values lie strictly between the first and the last."""


class Distinct(Struct, frozen=True):
    of: Of


class Equal(Struct, frozen=True):
    of: Of


class Order(Struct, frozen=True):
    """The values rise, or if not `strict` never fall, by their places in the puzzle's values."""

    strict: bool


class Visible(Struct, frozen=True):
    """So many values exceed all before them, by the same places."""

    target: Target


class Runs(Struct, frozen=True):
    """The lengths of the stretches of passing cells that follow each other in the scope.

    A hole that the scope skips, or a cell that `only` drops, does not end a stretch. `Lengths`,
    `any` and `Other` speak of the whole list. So does `clue`: its numbers are the lengths, a lone 0
    is none, a lone `?` fits any list, and a `?` among others is one stretch. Any other target needs
    one stretch that fits it, or none if it fits 0.

    If a clue's numbers have colours, a stretch also ends where the value changes, and has its own.
    """

    passing: Filter
    target: Target


class Ring(Struct, frozen=True):
    """`runs` in the view `around`: the stretches go round the anchor, and fit in any order.

    A place without a cell of the scope ends a stretch. A lone `?` is one stretch or none.
    """

    passing: Filter
    lengths: Target


class Length(Struct, frozen=True):
    """The total width of the lines with both ends in the scope, or with it on both sides."""

    target: Target


class Lines(Struct, frozen=True):
    """The total width of the lines with one end in the scope, or with it on just one side."""

    target: Target


class Borders(Struct, frozen=True):
    """So many cells lie in another region than the one before them in the scope."""

    target: Target


@dataclass(frozen=True)
class Shape:
    """Turned or mirrored, the cells are one of `figures`, or a full rectangle if that is allowed.

    A figure is as it was drawn, moved to touch row 0 and column 0. An empty scope has no shape.
    """

    figures: tuple[frozenset[Cell], ...]
    rectangle: bool = False
    names: tuple[str, ...] = field(default=(), compare=False)  # as written, for words
    elbow: bool = False  # `L`: two straight arms of any length, one cell wide, that share an end


class Symmetric(Struct, frozen=True):
    """There are cells, and half a turn about the anchor carries them onto themselves."""


class Fleet(Struct, frozen=True):
    """The rule's scopes that have cells are these figures, turned or mirrored, one for each."""

    figures: tuple[frozenset[Cell], ...]


class Differ(Struct, frozen=True):
    """`unique`, or with `touching` `unlike`: every two of the rule's scopes that have cells differ.

    Two scopes are two even if they have the same cells. They touch if a cell of one lies beside a
    cell of the other. Shapes are alike if turning or mirroring makes them so. `clue` compares the
    clues' numbers, in any order.
    """

    by: Literal["size", "shape", "values", "clue"]
    touching: bool


class Either(Struct, frozen=True):
    """`any`: at least one holds. No member is a `Differ` or a `Fleet`."""

    members: tuple[Measure, ...]


Measure = (
    Count
    | All
    | Arithmetic
    | Distinct
    | Equal
    | Order
    | Visible
    | Runs
    | Lines
    | Borders
    | Shape
    | Differ
    | Either
    | First
    | Weighted
    | Has
    | Complete
    | Consecutive
    | EqualSums
    | Enclosed
    | Ring
    | Length
    | Symmetric
    | Fleet
)

# Sentences and rules.


class Each(Struct, frozen=True):
    """The measure holds of every scope of every member, less the cells that fail `only`."""

    scopes: tuple[Scope, ...]
    only: Filter  # "cell" if none is written
    measure: Measure


class Connected(Struct, frozen=True):
    """The passing cells are at most one group."""

    of: Filter


class Paired(Struct, frozen=True):
    """The cells that pass either filter can be paired off, each with a neighbour, so that in every
    pair one cell passes `one` and the other `other`. Which pairs they are is no part of a solution.
    """

    one: Filter
    other: Filter


class Rectangles(Struct, frozen=True):
    """The white of the board falls into rectangles, upright or standing on a corner.

    A cell that holds a triangle is white in its other half, and any other cell if it passes.
    """

    of: Filter


#: `connected lines`: the lines, of either sort, are at most one network. `loop`: there are lines,
#: none is double, they are one network, and two meet wherever one ends.
#: `no loop`: the lines close none; nor, in a puzzle without lines, do the diagonals in the cells.
Sentence = Each | Connected | Paired | Rectangles | Literal["connected lines", "loop", "no loop"]


@dataclass(frozen=True)
class Rule:
    sentence: Sentence
    say: str  # the user's words or else ours, as a sentence without its full stop
    position: Position | None = field(default=None, compare=False)


def target_has(target: Target, *words: TargetWord) -> bool:
    return any(term in words for term in terms_in(target))


def reads_order(measure: Measure) -> bool:
    """If so, every scope is a row, a column, a `Run`, a list of cells, or has one ray to view."""
    match measure:
        case Either(members):
            return any(map(reads_order, members))
        case Order() | Visible() | Runs() | Borders() | Differ("values"):
            return True
        case First() | Weighted() | EqualSums() | Enclosed():
            return True
        case Count(_, target) | Arithmetic(_, target) | Lines(target) | Length(target):
            return target_has(target, "first")
    return False


def terms_in(record: Any) -> Iterator[Any]:
    """A record, and all that it is made of."""
    yield record
    members = structs.astuple(record) if isinstance(record, Struct) else record
    for member in members if isinstance(members, tuple) else ():
        yield from terms_in(member)


def filters_in(record: Any) -> Iterator[Filter]:
    """The filters of a sentence or of a piece of one, and those that they are made of."""
    for term in terms_in(record):
        match term:
            case AnyOf(members):
                yield from members
            case Between(one, other, only):
                yield from (one, other, only)
            case Paired(one, other):
                yield from (one, other)
            case Each(_, x) | Anchors(x) | Not(x) | Ray(x) | Sight(x) | Run(x) | Group(x):
                yield x
            case Count(x) | All(x) | First(x) | Runs(x) | Ring(x) | Connected(x) | Rectangles(x):
                yield x


def is_relative(passing: Filter) -> bool:
    """Of this filter itself, and not of its members."""
    return isinstance(passing, Same | Plus | Within) or passing in ("below", "facing", "clue")
