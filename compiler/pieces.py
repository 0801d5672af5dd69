"""Collections of pieces or tiles: how many of each, which look alike, and what a motion does.

`copies: most` gives a piece any number of copies and a *goal*. A kind reads both from the same
text, with `read_copies` and `goal_of`, and its lowering calls `seek_copies`.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Annotated, Generic, Literal, NamedTuple, TypeVar

import numpy as np

from puzzlec.compiler.builder import Builder
from puzzlec.compiler.errors import listed, plural, quoted
from puzzlec.compiler.kind import Grouping
from puzzlec.compiler.model import UNBOUNDED, Model, bounds_text
from puzzlec.compiler.model.arrays import Ints, grouped
from puzzlec.compiler.reading.schema import BOOLEANS, LARGEST, about, fault

Look = TypeVar("Look", bound=Hashable)
#: A word that stands for a number: the solutions are those at that extreme.
Goal = Literal["most", "fewest"]
_GOALS: dict[str, Goal] = {"most": "most", "fewest": "fewest"}
#: The keys that tiles and packings share.
Copies = Annotated[str | None, about("A number, a range such as 0..2, any, most or fewest")]
Interchangeable = Annotated[
    str | None, about("true: look-alikes are copies of one; never: not even under --distinct")
]


class Bounds(NamedTuple):
    lo: int
    hi: int

    def __str__(self) -> str:
        return bounds_text(self.lo, self.hi)

    @classmethod
    def sum(cls, terms: Iterable[tuple["Bounds", int]]) -> "Bounds":
        """Of bounds, each times a factor."""
        scaled = [(bounds.lo * factor, bounds.hi * factor) for bounds, factor in terms]
        return cls(sum(lo for lo, _ in scaled), min(UNBOUNDED, sum(hi for _, hi in scaled)))

    def of(self, noun: str) -> str:
        if self.hi >= UNBOUNDED:
            return f"at least {plural(self.lo, noun)}"
        return (f"{self.lo:,} to " if self.lo < self.hi else "") + plural(self.hi, noun)

    def allows(self, number: int) -> bool:
        return self.lo <= number <= self.hi


def goal_of(text: str) -> Goal | None:
    return _GOALS.get(text.strip().casefold())


def read_bounds(text: str, what: str, goals: Collection[Goal] = ()) -> Bounds:
    """A number, a range such as `0..2` or `1..any`, or `any`. One of `goals` allows any number."""
    if text.strip().casefold() == "any" or goal_of(text) in goals:
        return Bounds(0, UNBOUNDED)
    found = re.fullmatch(r"([0-9]{1,10})(?:\s*\.\.\s*([0-9]{1,10}|any))?", text.strip().casefold())
    if not found:
        forms = f"a number, a range such as 0..2, or {listed(map(quoted, ['any', *goals]), 'or')}"
        raise fault(text, f"{what} must be {forms}, not {quoted(text)}")
    lo, hi = int(found[1]), UNBOUNDED if found[2] == "any" else int(found[2] or found[1])
    if lo > hi:
        raise fault(text, f"this range runs backwards; write {hi}..{lo}")
    if lo > LARGEST:
        raise fault(text, f"{what} is too big; the most is {LARGEST:,}")
    return Bounds(lo, hi)


def read_copies(text: str) -> Bounds:
    return read_bounds(text, '"copies"', _GOALS.values())


def refuse_two_goals(texts: Iterable[str | None]) -> None:
    """Of all the numbers of a spec, as they were read. Pieces that share one word have one goal."""
    goals = [*{id(text): text for text in texts if text and goal_of(text)}.values()]
    if len(goals) > 1:
        cure = 'give the others a number, a range or "any"'
        raise fault(goals[1], f'only one number of a spec may be "most" or "fewest"; {cure}')


class Likeness(Enum):
    """The key `interchangeable`: when pieces that look alike are copies of one."""

    ALWAYS = "true"
    IF_DISTINCT = "false"
    NEVER = "never"

    @classmethod
    def read(cls, text: str | None) -> "Likeness":
        word = "false" if text is None else text.strip().casefold()
        if word == "never":
            return cls.NEVER
        if word not in BOOLEANS:
            raise fault(text, f'"interchangeable" must be true, false or never, not {quoted(word)}')
        return cls.ALWAYS if BOOLEANS[word] else cls.IF_DISTINCT

    def merges(self, *, distinct: bool) -> bool:
        return self is Likeness.ALWAYS or (distinct and self is Likeness.IF_DISTINCT)

    @property
    def distinct_convention(self) -> str:
        if self is Likeness.NEVER:
            return "look-alikes keep their names"
        return "look-alikes are interchangeable"


@dataclass(frozen=True)
class Piece(Generic[Look]):
    name: str
    looks: tuple[Look, ...]  # its allowed orientations, each once, the one as written first
    copies: Bounds
    rotate: bool
    flip: bool
    goal: Goal | None = None  # for the total of the copies of all pieces that have one


@dataclass(frozen=True)
class Stock(Generic[Look]):
    """Pieces that the model does not tell apart."""

    pieces: tuple[Piece[Look], ...]
    pinned: bool  # a mark or a given names it

    @property
    def name(self) -> str:
        return self.pieces[0].name

    @property
    def looks(self) -> tuple[Look, ...]:
        return self.pieces[0].looks

    @property
    def goal(self) -> Goal | None:
        return self.pieces[0].goal

    @cached_property
    def copies(self) -> Bounds:
        return Bounds.sum((piece.copies, 1) for piece in self.pieces)

    def deal(self, used: int) -> list[int]:
        """Which of the pieces each of `used` copies is, so that all are within their bounds."""
        spare = used - self.copies.lo
        dealt: list[int] = []
        for place, piece in enumerate(self.pieces):
            extra = max(0, min(spare, piece.copies.hi - piece.copies.lo))
            spare -= extra
            dealt += [place] * min(used - len(dealt), piece.copies.lo + extra)
        # Any left over are too many: only in a faulty solution, which the rules will name.
        return dealt + [len(self.pieces) - 1] * (used - len(dealt))


def stocks_of(
    pieces: Sequence[Piece[Look]], pinned: Collection[str], *, merged: bool
) -> list[Stock[Look]]:
    def sort(piece: Piece[Look]) -> Hashable:
        """The goal counts the copies of some pieces only, which sets those apart."""
        is_alike = merged and piece.name not in pinned
        return (frozenset(piece.looks), piece.goal) if is_alike else piece.name

    groups = grouped((sort(piece), piece) for piece in pieces if piece.copies.hi)
    return [Stock(tuple(group), group[0].name in pinned) for group in groups.values()]


def stock_images(stocks: Sequence[Stock[Look]], move: Callable[[Look], Look]) -> list[int] | None:
    """The stock that a motion turns each stock into; None if it changes the collection."""
    seen: Counter[Hashable] = Counter()
    tags = []
    for stock in stocks:
        # Look-alikes are paired in order, which makes the images of all motions a group.
        sort = (frozenset(stock.looks), stock.copies, stock.goal)
        tags.append(stock.name if stock.pinned else (stock.copies, stock.goal, seen[sort]))
        seen[sort] += not stock.pinned
    tagged = list(zip(stocks, tags, strict=True))
    number = {(frozenset(stock.looks), tag): n for n, (stock, tag) in enumerate(tagged)}
    images = []
    for stock, tag in tagged:
        if (image := number.get((frozenset(map(move, stock.looks)), tag))) is None:
            return None
        images.append(image)
    return images


def seek_copies(build: Builder, stocks: Sequence[Stock[Look]], stock_of: Ints, noun: str) -> None:
    """Make `copies: most` or `fewest` the model's extreme. `stock_of` is for options 0, 1, ..."""
    sought = [n for n, stock in enumerate(stocks) if stock.goal]
    if sought:
        name = _sought_name([piece for stock in stocks for piece in stock.pieces], noun)
        [item] = build.items("total", [name], 0, UNBOUNDED)
        build.cover(np.flatnonzero(np.isin(stock_of, sought)), item)
        build.seek(int(item), most=stocks[sought[0]].goal == "most")


def by_pieces(model: Model, noun: str) -> Grouping:
    """For `count --by pieces`. Their items have names such as "tile 3"."""
    items = [item for item in model.family("piece") if model.item_names[item].startswith(noun)]
    labels = [model.item_names[item].removeprefix(f"{noun} ") for item in items]
    return Grouping(labels, model.uses(np.array(items, np.int64)))


def goal_conventions(pieces: Sequence[Piece[Look]], noun: str) -> list[str]:
    goals = {piece.goal for piece in pieces if piece.goal}
    return [f"the {goal} {_sought_name(pieces, noun)}" for goal in goals]


def _sought_name(pieces: Sequence[Piece[Look]], noun: str) -> str:
    """What is counted: "pieces", "copies of piece T" or "copies of pieces L and T"."""
    names = sorted(piece.name for piece in pieces if piece.goal)
    if len(names) == sum(bool(piece.copies.hi) for piece in pieces):
        return f"{noun}s"
    return f"copies of {noun}{'s' if len(names) > 1 else ''} {listed(names, most=5)}"


def look_alike_notes(
    pieces: Sequence[Piece[Look]], pinned: Collection[str], noun: str
) -> list[str]:
    return [
        f"{noun}s {listed(piece.name for piece in stock.pieces)} look alike but count as "
        'different; "interchangeable: true" makes them copies of one'
        for stock in stocks_of(pieces, pinned, merged=True)
        if len(stock.pieces) > 1
    ]


def motion_conventions(pieces: Sequence[Piece[Look]], noun: str, flip: str = "flip") -> list[str]:
    def may(verb: str, allowed: list[bool]) -> str:
        if all(allowed) or not any(allowed):
            return f"{noun}s may {'' if any(allowed) else 'not '}{verb}"
        return f"some {noun}s may {verb}"

    return [may("turn", [p.rotate for p in pieces]), may(flip, [p.flip for p in pieces])]


def miscounted(pieces: Sequence[Piece[Look]], names: list[str], noun: str) -> str | None:
    """For the rules: a piece that is used too often or too seldom."""
    used = Counter(names)
    for piece in pieces:
        if not piece.copies.allows(used[piece.name]):
            return f"{noun} {piece.name} is used {used[piece.name]} times, not {piece.copies}"
    return None
