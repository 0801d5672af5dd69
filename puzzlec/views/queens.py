"""A chessboard with its pieces, or regions with Star Battle's stars; and a chess player's words."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property, partial
from itertools import count
from typing import NamedTuple

import numpy as np

from puzzlec.compiler.errors import listed, plural
from puzzlec.compiler.geometry.grids import HEX, SQUARE
from puzzlec.compiler.kind import Data, Lowering
from puzzlec.compiler.kinds.logic.added import EMPTY
from puzzlec.compiler.kinds.queens import Queens
from puzzlec.compiler.kinds.queens.lines import attacks_of, directions
from puzzlec.compiler.kinds.queens.pieces import BLOCKED, LETTERS, Moves, Sort, forward
from puzzlec.compiler.model import UNBOUNDED, Family
from puzzlec.compiler.model.names import address
from puzzlec.compiler.pieces import Bounds
from puzzlec.drawing.chessmen import chessman, token
from puzzlec.drawing.colours import (
    ACCENT,
    DARK_SQUARE,
    INK,
    LIGHT_SQUARE,
    PAPER,
    QUIET,
    RULE,
    Colour,
    colours_of,
    mixed,
)
from puzzlec.drawing.painter import Highlight, Move, captioned, cells_in, copies_of, region_colours
from puzzlec.drawing.scene import Area, Disc, Picture, Point, Shape, Text, box, cross, outlined
from puzzlec.solvers.backtrack.plain import State
from puzzlec.teaching.words import Claim, Clash, LayingWords, Spot
from puzzlec.views.hosting import HostPainter, HostView

_ATTACKED = "#882255"  # as in the lesson's legend
_WRONG_SIZE = "that is not the number sought"


class QueensPainter(HostPainter[Queens]):
    def __init__(self, kind: Queens) -> None:
        super().__init__(kind, kind.board)
        self.regions = {
            str(label): np.flatnonzero(quota.groups == number).tolist()
            for quota in kind.quotas
            if quota.noun == "region"
            for number, label in enumerate(quota.labels)
        }
        self.colours = region_colours(self.regions)
        first, *others = kind.sorts
        are_kings = not others and first.name == "king" and not first.man.own
        self.starry = bool(kind.quotas) and kind.keys.peaceful and are_kings
        army, *_ = self.unsaid = (kind.conventions()[0],)  # the aim says it
        self.aim = f"Place {army.replace('king', 'star') if self.starry else army}"
        self._given = {sort.mark: sort for sort in kind.sorts}
        self._army_colours = [PAPER, INK, *colours_of(map(str, kind.armies[2:])).values()]

    @cached_property
    def _fills(self) -> list[Colour]:
        board = self._board
        if self.regions:
            fills = [PAPER] * len(board)
        elif board.grid is HEX:  # three cells meet at a corner
            tones = LIGHT_SQUARE, mixed(LIGHT_SQUARE, DARK_SQUARE, 0.5), DARK_SQUARE
            fills = [tones[column % 3] for _, column in board.numbered]
        else:
            fills = self.chequered()
        for label, cells in self.regions.items():
            for cell in cells:
                fills[cell] = self.colours[label]
        return fills

    def board(self) -> Picture:
        shapes: list[Shape] = [self.walls()] if self._board.grid is SQUARE else []
        shapes += self.floor(self._fills, QUIET if self.regions else None)
        shapes += [self.fences(self.regions.values()), self.rim(), *self.labels()]
        shapes += self.region_names(self.regions) + self.mesh.captions() + self.paths()
        for cell, mark in enumerate(self._board.marks.tolist()):
            if mark == BLOCKED:
                shapes.append(cross(self.mesh.centres[cell], 0.17 * self.unit, QUIET, 3))
            elif mark in self._given:
                shapes += self._piece(self._given[mark], cell)
        return Picture(shapes, self.mesh.size)

    def solution(self, data: Data) -> Picture:
        return self.board().plus(self._pieces(data))

    def placement(self, lowering: Lowering, option: int) -> list[Shape]:
        return self._pieces(lowering.decode([option]))

    def moves(self, lowering: Lowering) -> Iterator[Move]:
        marks = self._board.marks.tolist()
        cells = [(at, cell) for at, cell in self._board.numbered.items() if marks[cell] != BLOCKED]
        options = count()
        for at, cell in cells:
            laid = zip(self.kind.sorts, options, strict=False)
            moves = [Move("cell", (at,), s.name, o, partial(self._piece, s, cell)) for s, o in laid]
            if marks[cell] not in self._given:
                yield from moves
                yield Move("cell", (at,), EMPTY, None, partial(self._dot, cell), is_blank=True)

    def _dot(self, cell: int) -> list[Shape]:
        return [Disc(self.mesh.centres[cell], 3, QUIET)]

    def shadow(self, lowering: Lowering, option: int) -> list[Shape]:
        """The cells that the piece attacks."""
        shapes: list[Shape] = []
        for piece in lowering.decode([option]):
            start = np.array([self.cell_at(piece["at"])])
            cells = attacks_of(self._board, self.kind.moves[piece["piece"]], start).column
            shapes.append(Area(self.mesh.polygons(cells.tolist()), _ATTACKED))
        return shapes

    def _pieces(self, data: Data) -> list[Shape]:
        pieces = ((self.kind.sort_of(piece), self.cell_at(piece["at"])) for piece in data)
        return [shape for sort, cell in pieces for shape in self._piece(sort, cell)]

    def _piece(self, sort: Sort, cell: int) -> list[Shape]:
        centre, is_given = self.mesh.centres[cell], self._board.marks[cell] in self._given
        if is_given and sort.army:  # its colour tells its army
            ring: list[Shape] = [
                Disc(centre, 0.49 * self.unit, ACCENT),
                Disc(centre, 0.43 * self.unit, self._fills[cell]),
            ]
            return ring + self._figure(sort, centre, INK, self._fills[cell])
        return self._figure(sort, centre, ACCENT if is_given else INK, self._fills[cell])

    def _figure(self, sort: Sort, centre: Point, colour: Colour, ground: Colour) -> list[Shape]:
        man, edge = sort.man, None
        if sort.army:
            colour, edge = self._army_colours[sort.army - 1], INK
            ground = PAPER if colour == INK else INK
        if man.name.casefold() in (*LETTERS, "pawn"):
            name = "star" if self.starry else man.name.casefold()
            shapes = chessman(name, centre, self.unit, colour, ground, edge)
        else:
            shapes = token(man.mark, centre, self.unit, colour, edge)
        if len(self.kind.armies) > 2:  # too many to tell by colour alone
            corner = centre + self.unit * (0.38 + 0.33j)
            shapes.append(Text(str(sort.army), corner, 10, face="bold"))
        return shapes

    def pieces(self) -> list[Picture]:
        pictures = []
        size = self.unit * (1 + 1j)
        for sort in self.kind.sorts:
            shapes = outlined([box(0, size)], PAPER, RULE, 1)
            card = Picture(shapes + self._figure(sort, size / 2, INK, PAPER), size)
            given = int((self._board.marks == (sort.mark or "")).sum())
            if sort.man.goal:
                pictures.append(captioned(card, f"the {sort.man.goal}"))
            else:
                lo, hi = sort.man.number
                hi = hi if hi == UNBOUNDED else max(0, hi - given)
                pictures += copies_of(card, Bounds(max(0, lo - given), hi))
        return pictures

    def rules(self) -> list[str]:
        rules = [f"Each {quota.noun} has {quota.each.of('piece')}" for quota in self.kind.quotas]
        if self.starry:
            rules.append("A star attacks as a king does")
        return rules

    def highlights(self, data: Data, text: str) -> Iterable[Highlight]:
        numbers = self._board.numbers
        in_text = numbers.swapaxes(0, 1) if numbers.ndim == 3 else numbers  # layers stand abreast
        return cells_in(text, [self._fills[cell] for cell in in_text[in_text >= 0].tolist()])


def _spoken(family: str) -> str:
    """What a player calls the items of a family: a "row line" is a row, a "(1,2) line" a line."""
    noun = family.removesuffix(" line").removeprefix("anti")
    return noun if noun.isalpha() else "line"


class _Relation(NamedTuple):
    of_one: str
    of_both: str


def _sharing(noun: str) -> _Relation:
    return _Relation(f"shares a {noun} with", f"share a {noun}")


class QueensWords(LayingWords[Queens]):
    uncounted = ("given", "guard", "size", "total")

    def __init__(self, kind: Queens, lowering: Lowering) -> None:
        super().__init__(kind, lowering)
        self._attacked = cache(
            lambda moves, cell: attacks_of(kind.board, moves, np.array([cell])).column
        )
        #: The numbers of the rows and columns that have a cell.
        self.ranks = {
            noun: sorted(set(kind.board.cells[:, axis].tolist()))
            for axis, noun in enumerate(("row", "column"))
            if kind.board.grid.dimensions == 2
        }

    def noun(self, family: Family) -> str:
        noun = _spoken(family.name)
        if family.name == "piece":
            return self.kind.men[0].name if len(self.kind.men) == 1 else noun
        if noun in self.ranks and len(family.items) > len(self.ranks[noun]):
            return f"{noun} segment"  # walls cut the lines
        return noun

    def item(self, item: int) -> str:
        family = self.family(item)
        if (noun := self.noun(family)) in self.ranks:
            return f"{noun} {self.ranks[noun][item - family.items.start]}"
        return super().item(item)

    def tag(self, item: int, option: int) -> str:
        if not self.is_placement(option):
            return self.option(option).rpartition(" ")[2]
        word = self.kind.word_for(self._sort(option)) if len(self.kind.sorts) > 1 else ""
        return word + address(self.laid(option)["at"])

    def is_placement(self, option: int) -> bool:
        """All place a piece, but for those that choose the size of equal armies."""
        return bool(self.decode([option]))

    def is_tried(self, state: State, item: int, option: int) -> bool:
        return True

    def dead_end(self, state: State, item: int) -> str:
        family = self.family(item).name
        if family == "total":
            return _WRONG_SIZE
        if family == "piece":
            return f"no place is left for {self.model.lo[item] - state.covered[item]} more"
        return "nothing is left that could guard it" if family == "guard" else "no square is free"

    def reason(self, option: int, clash: Clash) -> str:
        if not self.is_placement(option):
            return _WRONG_SIZE
        if self._is_shortage(clash):
            return f"no {self._sort(option).name} is left"
        if clash.others and (relation := self._relation(option, clash)):
            return f"{relation.of_one} {self._the(clash.others)}"
        return f"{self.item(clash.over)} is full"

    def pair(self, one: int, other: int, clash: Clash) -> str:
        if self.is_placement(one) and (relation := self._relation(other, clash)):
            return f"{self._the([one, other])} {relation.of_both}"
        return super().pair(one, other, clash)

    def demand(self, item: int) -> str:
        family, least = self.family(item), int(self.model.lo[item])
        if family.name == "piece":
            sort = self.kind.sorts[item - family.items.start]
            if sort.man.goal and len(self.kind.armies) > 1:
                return f"as many {sort.naming(sort.man.plural)} as of the others"
            return sort.naming(sort.man.counted(Bounds(least, least)))
        if family.name == "guard":
            return address(self.kind.board.cells[item - family.items.start])
        return super().demand(item) if item in self.givens else self.item(item)

    def duty(self, family: Family) -> str:
        if family.name == "guard":
            return "must be attacked" if self.kind.totally else "must be occupied or attacked"
        if family.name in ("size", "total"):
            return "must be kept"
        if family.name in ("piece", "given"):
            return super().duty(family)
        pieces = next(other for other in self.model.families if other.name == "piece")
        least, most = (int(bound[family.items.start]) for bound in (self.model.lo, self.model.hi))
        held = plural(least, self.noun(pieces))
        return f"must each hold {held}" if least == most else f"must each hold at least {held}"

    def claim(self, option: int) -> Claim:
        cell, name = tuple(self.laid(option)["at"]), self._sort(option).name
        article = "an" if name[0] in "aeiou" else "a"
        return Claim(address(cell), "have", f"{article} {name}", (cell,))

    def marks(self, option: int) -> dict[Spot, str]:
        return dict.fromkeys(super().marks(option), self.kind.word_for(self._sort(option)))

    def _relation(self, option: int, clash: Clash) -> _Relation | None:
        if clash.is_shared:
            return self._attack(option, clash.others[0])
        family = self.family(clash.over).name
        if self.model.hi[clash.over] != 1 or family in ("piece", "size", "total"):
            return None
        if family == "block":
            return _Relation("touches", "touch")
        return _sharing(_spoken(family))

    def _attack(self, one: int, other: int) -> _Relation | None:
        """How either of two pieces attacks the other."""
        for attacker, victim in ((one, other), (other, one)):
            name = self._sort(attacker).man.name
            rides, leaps = self.kind.moves[name]
            for step, noun in directions(self.kind.board, rides).items():
                ways = frozenset(ride for ride in rides if forward(ride) == step)
                if self._hits(attacker, Moves(ways, frozenset()), victim):
                    return _sharing(_spoken(noun))
            if self._hits(attacker, Moves(frozenset(), leaps), victim):
                name = "knight" if name == "amazon" else name
                return _Relation(f"is a {name}'s move from", f"are a {name}'s move apart")
        return None

    def _hits(self, attacker: int, moves: Moves, victim: int) -> bool:
        board = self.kind.board
        here, there = (board.numbered[tuple(self.laid(o)["at"])] for o in (attacker, victim))
        return there in self._attacked(moves, here)

    def _sort(self, option: int) -> Sort:
        return self.kind.sort_of(self.laid(option))

    def _the(self, options: list[int]) -> str:
        first, *others = set(map(self._sort, options))
        if len(options) > 1 and not others:
            places = listed(address(self.laid(option)["at"]) for option in options)
            return f"the {first.naming(first.man.plural)} at {places}"
        return listed(f"the {self.option(option)}" for option in options)


class QueensView(HostView):
    painter = QueensPainter
    words = QueensWords
