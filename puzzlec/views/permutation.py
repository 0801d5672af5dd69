"""Items as coloured discs in numbered places: in a row, or clockwise round a table."""

from cmath import rect
from collections.abc import Iterator
from functools import partial
from itertools import product
from math import pi, sin

from puzzlec.compiler.errors import listed
from puzzlec.compiler.kind import Data, Lowering
from puzzlec.compiler.kinds.permutation import PHRASES, Permutation
from puzzlec.compiler.model import Family
from puzzlec.compiler.pieces import Bounds
from puzzlec.drawing.colours import INK, LIGHT_SQUARE, QUIET, RULE, SHADE, colours_of, ink_on
from puzzlec.drawing.mesh import MARGIN
from puzzlec.drawing.painter import Address, InHand, Move, Painter, copies_of
from puzzlec.drawing.scene import Disc, Path, Picture, Point, Shape, Text, box
from puzzlec.solvers.backtrack.plain import State
from puzzlec.teaching.words import Clash, Demand, Words
from puzzlec.views import View

_GAP, _ABREAST = 8, 20


def _pair_rules(kind: Permutation) -> list[str]:
    return [f"{one} {PHRASES[rule]} {other}" for rule, one, other in kind.pairs]


class PermutationPainter(Painter[Permutation]):
    aim = "Put one item in each place"
    unsaid = ("in a row", "repeated items are interchangeable")

    def __init__(self, kind: Permutation) -> None:
        super().__init__(kind)
        self.cells = kind.size
        self.colours = colours_of(kind.copies)
        longest = max((self._name(item, 0).length for item in kind.copies), default=0)
        self.radius = min(48, max(24, longest / 2 + 8))
        self.round = kind.keys.circle and kind.size > 2
        pitch = 2 * self.radius + _GAP
        if self.round:
            self.table = max(3.3 * self.radius, pitch / 2 / sin(pi / kind.size))
            self.size = 2 * (self.table + self.radius + MARGIN) * (1 + 1j)
            spokes = [rect(1, 2 * pi * n / kind.size) * -1j for n in range(kind.size)]
            self.seats = [self.size / 2 + self.table * spoke for spoke in spokes]
            self.numbers = [self.size / 2 + (self.table - self.radius - 18) * s for s in spokes]
        else:
            rows = [divmod(n, _ABREAST) for n in range(kind.size)]
            corners = [complex(across * pitch, down * (pitch + 20)) for down, across in rows]
            self.seats = [corner + pitch * (0.5 + 0.5j) for corner in corners]
            self.numbers = [place + 1j * (self.radius + 13) for place in self.seats]
            height = -(-kind.size // _ABREAST) * (pitch + 20)
            self.size = complex(min(kind.size, _ABREAST) * pitch, height)

    @property
    def cell_width(self) -> float:
        return 2 * self.radius

    def board(self) -> Picture:
        shapes: list[Shape] = []
        if self.round:
            shapes.append(Disc(self.size / 2, self.table - self.radius - 5, LIGHT_SQUARE))
        for number, (place, beside) in enumerate(zip(self.seats, self.numbers, strict=True), 1):
            shapes += [Disc(place, self.radius, RULE), Disc(place, self.radius - 1.5, SHADE)]
            shapes.append(Text(str(number), beside, 13, QUIET))
        return Picture(shapes, self.size)

    def solution(self, data: Data) -> Picture:
        seated = zip(data, self.seats, strict=False)
        return self.board().plus(shape for seat in seated for shape in self._item(*seat))

    def placement(self, lowering: Lowering, option: int) -> list[Shape]:
        [item] = lowering.decode([option])
        return self._item(item, self.seats[option // len(self.kind.copies)])

    def places(self) -> dict[Address, Path]:
        corner = (self.radius + 2) * (1 + 1j)
        return {(n,): box(seat - corner, 2 * corner) for n, seat in enumerate(self.seats, 1)}

    def moves(self, lowering: Lowering) -> Iterator[Move]:
        for option, (at, item) in enumerate(product(self.places(), self.kind.copies)):
            yield Move("piece", (at,), item, option, partial(self.placement, lowering, option))

    def hand(self) -> dict[str, InHand]:
        size = 2 * self.radius * (1 + 1j)
        return {
            item: InHand(copies, Picture(self._item(item, size / 2), size))
            for item, copies in self.kind.copies.items()
        }

    def pieces(self) -> list[Picture]:
        hand = self.hand().values()
        return [copy for copies, disc in hand for copy in copies_of(disc, Bounds(copies, copies))]

    def rules(self) -> list[str]:
        places = (("in", self.kind.at), ("not in", self.kind.not_at))
        return [
            f"{item} is {where} place {listed(sorted(numbers), 'or')}"
            for where, rule in places
            for item, numbers in rule.items()
        ] + [f"{one} is {PHRASES[rule]} {other}" for rule, one, other in self.kind.pairs]

    def _name(self, item: str, centre: Point) -> Text:
        return Text(item, centre, 17, ink_on(self.colours[item]), "bold")

    def _item(self, item: str, centre: Point) -> list[Shape]:
        return [
            Disc(centre, self.radius, INK),
            Disc(centre, self.radius - 2, self.colours[item]),
            self._name(item, centre).within(2 * self.radius - 10),
        ]


class PermutationWords(Words[Permutation]):
    used = "placed"

    def __init__(self, kind: Permutation, lowering: Lowering) -> None:
        super().__init__(kind, lowering)
        #: Each rule has one shared item for each place, in this order.
        self.rules = [f'the rule "{rule}"' for rule in _pair_rules(kind)]

    def item(self, item: int) -> str:
        return self.model.item_names[item]

    def choice(self, item: int, option: int) -> str:
        return self.tag(item, option) if self.family(item).name == "place" else self.option(option)

    def tag(self, item: int, option: int) -> str:
        return str(self.decode([option])[0])

    def dead_end(self, state: State, item: int) -> str:
        return "none is left" if item in self.givens else super().dead_end(state, item)

    def reason(self, option: int, clash: Clash) -> str:
        if not clash.is_shared:
            return super().reason(option, clash)
        rule = self.rules[clash.over // self.kind.size]
        return f"breaks {rule}, with {self.option(clash.others[0])}"

    def duty(self, family: Family) -> str:
        return "must be filled" if family.name == "place" else super().duty(family)

    def other_demands(self) -> list[Demand]:
        size = self.kind.size
        return [
            Demand(rule, shared=range(n * size, (n + 1) * size), is_built_in=True)
            for n, rule in enumerate(self.rules)
        ]


class PermutationView(View):
    painter = PermutationPainter
    words = PermutationWords
