"""Cards, with a coloured part for each edge or corner; and the words for laying them."""

from cmath import phase
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from math import degrees

import numpy as np

from puzzlec.compiler.errors import listed, plural
from puzzlec.compiler.kind import Data, Lowering
from puzzlec.compiler.kinds.tiles import Given, Tiles
from puzzlec.compiler.kinds.tiles.labels import Look, Match
from puzzlec.compiler.kinds.tiles.lowering import points_of
from puzzlec.compiler.kinds.tiles.text import MISFIT, face, in_a_row
from puzzlec.compiler.model import UNBOUNDED, Family
from puzzlec.compiler.model.names import address
from puzzlec.compiler.pieces import Bounds, Piece, stocks_of
from puzzlec.drawing.colours import ACCENT, INK, PAPER, QUIET, SHADE, colours_of, ink_on
from puzzlec.drawing.mesh import MARGIN, Mesh
from puzzlec.drawing.painter import Highlight, InHand, Move, copies_of
from puzzlec.drawing.scene import Area, Disc, Lines, Picture, Point, Shape, Text, closed, row
from puzzlec.solvers.backtrack.plain import State
from puzzlec.teaching.words import Chosen, Claim, Clash, LayingWords
from puzzlec.views.hosting import HostPainter, HostView

Sides = list[tuple[Point, Point]]
_SHORT = 2  # characters; a label this short stays upright
_ALARM = "#d0021b"
_MOST_IN_HAND = 25  # a longer row of tiles is no help to a reader


class TilesPainter(HostPainter[Tiles]):
    aim = "Lay a tile on every cell, so that the tiles fit where they touch"
    unsaid = ("look-alike tiles are interchangeable",)

    def __init__(self, kind: Tiles) -> None:
        super().__init__(kind, kind.board)
        self._stocks = stocks_of(
            kind.tiles, kind.pinned, merged=kind.likeness.merges(distinct=False)
        )
        labels = kind.match.labels + (kind.border.labels if kind.border.by_side else [])
        self.colours = colours_of([*dict.fromkeys(labels)], _kin(kind.match), kind.keys.colours)
        longest = max(Text(word, 0, 15).length for word in [*self.colours, *kind.turns])
        if kind.match.by_corners:  # a label has only a quarter of the card
            longest *= 1.7
        self.unit = min(200, max(112, round(1.6 * longest)))

    def board(self) -> Picture:
        shapes = [*self.floor([SHADE] * len(self._board)), self.rim(), *self.labels()]
        shapes += self.paths()
        if self.kind.border.by_side:
            for demand in self.kind.border.demands():
                shapes += self._strip(*demand)
        shapes += [shape for given in self.kind.givens for shape in self._given(given)]
        return Picture(shapes + self._outlines(), self.mesh.size)

    def _side(self, cell: int, side: int) -> tuple[Point, Point]:
        """The ends of a side, which has the number of the grid's step across it."""
        sides = self.mesh.sides(cell)
        return sides[side * len(sides) // len(self.kind.grid.steps)]

    def _strip(self, cell: int, side: int, label: str) -> list[Shape]:
        """What the border wants, along the inside of an empty cell."""
        centre, (start, end) = self.mesh.centres[cell], self._side(cell, side)
        depth = 26 / abs(centre - (start + end) / 2)
        inner = [corner + depth * (centre - corner) for corner in (end, start)]
        strip = Area([(start, end, *inner)], self.colours[label])
        return [strip, Lines([(start, end)], INK, 2.5), self._label(label, centre, start, end)]

    def _given(self, given: Given) -> list[Shape]:
        if given.look is None:
            return self._badge(given.tile, self.mesh.centres[given.cell])
        name = face(given.tile, self.kind.turn_of(given.tile, given.look))
        return self._card(self.mesh, given.cell, name, given.look)

    def _outlines(self) -> list[Shape]:
        paths = [closed(self.mesh.polygon(given.cell)) for given in self.kind.givens]
        return [Lines(paths, PAPER, 9), Lines(paths, ACCENT, 6)] if paths else []

    def solution(self, data: Data) -> Picture:
        marks = [shape for laid in data for shape in self._misfit_marks(laid)]
        picture = self.board().plus([*self._laid(data), *self._outlines(), *marks])
        return picture.padded(6) if marks and self._board.wrap else picture  # marks on the rim

    def placement(self, lowering: Lowering, option: int) -> list[Shape]:
        return self._laid(lowering.decode([option]))

    def moves(self, lowering: Lowering) -> Iterator[Move]:
        """Also those that show the wrong label at the border, which the model leaves out."""
        kind, settled = self.kind, {given.cell for given in self.kind.givens if given.look}
        stock_of = {tile.name: stock.name for stock in self._stocks for tile in stock.pieces}
        options = {}
        for option in range(lowering.model.n_options):
            for laid in lowering.decode([option]):
                look = kind.turns[laid["tile"]][laid["turn"]]
                options[stock_of[laid["tile"]], tuple(laid["at"]), look] = option
        sides = kind.grid.sides(self._board.centres).tolist()
        for name, look in ((stock.name, look) for stock in self._stocks for look in stock.looks):
            turn = kind.turn_of(name, look)
            pose = len(turn) - 1, ord(turn[0]) - ord("a")
            for at, cell in self._board.numbered.items():
                if cell not in settled and sides[cell] == [*map(bool, look)]:
                    card = partial(self._card, self.mesh, cell, face(name, turn), look)
                    yield Move("piece", (at,), name, options.get((name, at, look)), card, pose=pose)

    def hand(self) -> dict[str, InHand]:
        laid = Counter(given.tile for given in self.kind.givens if given.look)
        return {
            stock.name: InHand(stock.copies.hi - laid[stock.name], self._faces(stock.pieces[0]))
            for stock in self._stocks
        }

    def _laid(self, data: Data) -> list[Shape]:
        shapes = []
        for laid in data:
            name = face(laid["tile"], laid["turn"])
            shapes += self._card(self.mesh, self.cell_at(laid["at"]), name, laid["edges"])
        return shapes

    def _misfit_marks(self, laid: Data) -> list[Shape]:
        """A red bar along each seam that does not fit, with a cross near either end."""
        cell, look = self.cell_at(laid["at"]), self.kind.turns[laid["tile"]][laid["turn"]]
        shapes: list[Shape] = []
        for side, name in enumerate(self.kind.grid.side_names):
            if look[side] and name in laid.get("misfits", []):
                start, end = self._side(cell, side)
                bar = [start + share * (end - start) for share in (0.2, 0.8)]
                crosses = [(at - arm, at + arm) for at in bar for arm in (3 + 3j, 3 - 3j)]
                shapes += [Lines([bar], PAPER, 9), *(Disc(at, 9, PAPER) for at in bar)]
                shapes += [Lines([bar], _ALARM, 6), *(Disc(at, 7.5, _ALARM) for at in bar)]
                shapes.append(Lines(crosses, PAPER, 2))
        return shapes

    def pieces(self) -> list[Picture]:
        """Those that the board does not show. Of a given without a turn, it shows only the name."""
        laid = Counter(given.tile for given in self.kind.givens if given.look)
        pictures = []
        for tile in self.kind.tiles:
            lo, hi = (n if n >= UNBOUNDED else max(0, n - laid[tile.name]) for n in tile.copies)
            pictures += copies_of(self._faces(tile), Bounds(lo, hi))
        return pictures

    def _faces(self, tile: Piece[Look]) -> Picture:
        """Its front; and beside that its back, if it has one."""
        grid = self.kind.grid
        mesh = Mesh(grid, grid.centres(np.zeros((1, 2), np.int64)), self.unit)
        names = [tile.name, f"{tile.name}'"] if tile.flip else [tile.name]
        faces = zip(names, self.kind.faces[tile.name], strict=False)
        cards = [Picture(self._card(mesh, 0, name, look), mesh.size) for name, look in faces]
        return row(cards, -2 * MARGIN) if len(cards) > 1 else cards[0]

    def rules(self) -> list[str]:
        return [f"{one} fits {other}" for one, other in self.kind.match.pairs]

    def highlights(self, data: Data, text: str) -> Iterable[Highlight]:
        """A label may stand next to the mark of a misfit, or before a list of them."""
        if self.kind.misfits.hi:
            text = text.replace(MISFIT, "|").replace(";", ",")
        return super().highlights(data, text)

    def _card(self, mesh: Mesh, cell: int, name: str, edges: Sequence[str]) -> list[Shape]:
        centre, sides = mesh.centres[cell], mesh.sides(cell)
        parts = self._quarters if self.kind.match.by_corners else self._wedges
        if self.kind.keys.loop is not None:
            return self._arcs(centre, sides, name, [*filter(None, edges)])
        shapes = parts(centre, sides, [*filter(None, edges)])
        return [*shapes, Lines([closed(mesh.polygon(cell))], INK, 2.5), *self._badge(name, centre)]

    def _arcs(self, centre: Point, sides: Sides, name: str, labels: list[str]) -> list[Shape]:
        """A line between the two edges of each label, with the loop's on top."""
        corners, width = [start for start, _ in sides], 0.13 * self.unit
        shapes: list[Shape] = [Area([corners], SHADE)]
        for label in sorted(dict.fromkeys(labels), key=lambda label: label == self.kind.keys.loop):
            ends = [sum(side) / 2 for side, own in zip(sides, labels, strict=True) if own == label]
            if len(ends) == 2:
                arc = [_bezier(ends[0], centre, ends[1], step / 16) for step in range(17)]
                shapes += [
                    Lines([arc[2:-2]], SHADE, width + 5),
                    Lines([arc], self.colours[label], width),
                ]
        for (start, end), label in zip(sides, labels, strict=True):
            text = self._label(label, centre, start, end)
            shapes += [Disc(text.at, width * 0.7, self.colours[label]), text]
        tag = Text(name, centre + 0.76 * (corners[0] - centre), 11, QUIET).within(0.2 * self.unit)
        return [*shapes, Lines([closed(corners)], INK, 2.5), tag]

    def _wedges(self, centre: Point, sides: Sides, labels: list[str]) -> list[Shape]:
        edges = list(zip(sides, labels, strict=True))
        shapes: list[Shape] = [Area([(centre, *ends)], self.colours[e]) for ends, e in edges]
        shapes.append(Lines([(centre, start) for start, _ in sides], QUIET, 0.8))
        return shapes + [self._label(label, centre, *ends) for ends, label in edges]

    def _quarters(self, centre: Point, sides: Sides, labels: list[str]) -> list[Shape]:
        middles = [(start + end) / 2 for start, end in sides]
        shapes: list[Shape] = []
        for side, ((corner, _), label) in enumerate(zip(sides, labels, strict=True)):
            before, after, colour = middles[side - 1], middles[side], self.colours[label]
            size = 17 if len(label) <= _SHORT else 15
            text = Text(label, centre + 0.58 * (corner - centre), size, ink_on(colour))
            shapes.append(Area([(centre, before, corner, after)], colour))
            shapes.append(text.within(0.36 * self.unit))
        return [*shapes, Lines([(centre, middle) for middle in middles], QUIET, 0.8)]

    def _label(self, label: str, centre: Point, start: Point, end: Point) -> Text:
        """Along its edge, and never upside down."""
        along = end - start
        angle = round(degrees(phase(along)))
        angle = 0 if len(label) <= _SHORT else angle if abs(angle) <= 90 else angle % 360 - 180
        inwards = centre - (start + end) / 2
        at = (start + end) / 2 + inwards / abs(inwards) * 14
        size = 17 if len(label) <= _SHORT else 15
        text = Text(label, at, size, ink_on(self.colours[label]), angle=angle)
        return text.within(abs(along) * (1 - 20 / abs(inwards)))

    def _badge(self, name: str, centre: Point) -> list[Shape]:
        """A disc, stretched for a long name."""
        text = Text(name, centre, 15, face="bold").within(self.unit - 66)
        reach = max(0, text.length / 2 - 12)
        if not reach:
            return [Disc(centre, 17, INK), Disc(centre, 16, PAPER), text]
        spine = [(centre - reach - 4, centre + reach + 4)]
        return [Lines(spine, INK, 26), Lines(spine, PAPER, 24), text]


def _bezier(start: Point, towards: Point, end: Point, share: float) -> Point:
    return (1 - share) ** 2 * start + 2 * share * (1 - share) * towards + share**2 * end


def _kin(match: Match) -> dict[str, str]:
    """Two labels that fit only each other share a colour: that of `cat` rather than `-cat`."""
    return {
        label: min(label, *partners, key=lambda one: (one.startswith("-"), one))
        for label, partners in match.partners.items()
        if len(partners) == 1 and match.partners[min(partners)] == {label}
    }


class TilesWords(LayingWords[Tiles]):
    """Where seams may misfit, some options lay no tile, but say which labels meet on a seam."""

    filler = "tile"
    uncounted = ("given", "seam", "misfit", "total")

    def __init__(self, kind: Tiles, lowering: Lowering) -> None:
        super().__init__(kind, lowering)
        self.across = kind.board.neighbours(kind.grid.steps).tolist()
        stocks = stocks_of(kind.tiles, kind.pinned, merged=kind.likeness.merges(distinct=False))
        #: By the item that counts its copies.
        self.stocks = dict(zip(self.model.family("piece"), stocks, strict=True))
        self.seams, self.misfits = (set(self.model.family(name)) for name in ("seam", "misfit"))

    def noun(self, family: Family) -> str:
        return "tile" if family.name == "piece" else family.name

    def choice(self, item: int, option: int) -> str:
        if item in self.seams:
            meeting = self.option(option).rpartition(" at the seam ")[0]
            return f"{meeting}, a misfit" if self._is_misfit(option) else meeting
        return self._face(option) if self.family(item).name == "cell" else self.option(option)

    def tag(self, item: int, option: int) -> str:
        if self.is_placement(option):
            return self._face(option)
        return "misfit" if self._is_misfit(option) else "fit"

    def position(self, chosen: Chosen) -> str:
        """The tiles laid, a dash, and those in hand as they were written: `1a 2d - 3a 4a`."""
        if max(len(self.pieces), len(self.kind.board)) > _MOST_IN_HAND:
            return ""
        used = Counter(piece for option in chosen for piece in self._pieces(option))
        hand = []
        for piece, stock in self.stocks.items():
            left = self.model.hi[piece] - used[piece]
            if left == 1 or self.model.hi[piece] >= UNBOUNDED:
                hand.append(face(stock.name, "a"))
            elif left:
                hand.append(f"{face(stock.name, 'a')}*{left}")
        laid = map(self._face, filter(self.is_placement, chosen))
        return f"{in_a_row(laid)} - {in_a_row(hand)}".strip()

    def is_placement(self, option: int) -> bool:
        return not any(item in self.seams for item, _ in self.covers(option))

    def is_bookkeeping(self, state: State) -> bool:
        """That a seam between two laid tiles fits goes without saying."""
        option = state.chosen[-1]
        if self.is_placement(option) or self._is_misfit(option):
            return False
        _, coloured = self.holders(state.chosen[:-1])
        return all(edge in coloured for edge, _ in self.colours(option))

    def is_tried(self, state: State, item: int, option: int) -> bool:
        """Nobody tries a seam with other labels than it shows."""
        if self.is_placement(option):
            return super().is_tried(state, item, option)
        _, coloured = self.holders(state.chosen)
        return all(
            shown == label
            for edge, label in self.colours(option)
            for _, shown in coloured.get(edge, ())
        )

    def dead_end(self, state: State, item: int) -> str:
        if item in self.seams:  # any two labels can meet, so nothing else stops a seam
            return "one misfit too many"
        return "too few misfits" if item in self.misfits else super().dead_end(state, item)

    def objection(self, option: int, chosen: Chosen) -> str | None:
        """The model does not know how few the fewest misfits are, so it may see no clash."""
        clash = self.clash(option, chosen)
        is_spent = clash is None or (not clash.is_shared and clash.over in self.misfits)
        if is_spent and self._is_misfit(option):
            return "one too many"
        return clash and self.reason(option, clash)

    def reason(self, option: int, clash: Clash) -> str:
        if clash.is_shared and self.kind.match.by_corners:
            return self._corner_reason(option, clash)
        if clash.is_shared and not self.seams:
            return self._edge_reason(option, clash)
        if not clash.is_shared and self.family(clash.over).name == "clash":
            parts = "corners" if self.kind.match.by_corners else "opposite edges"
            return f"its {parts} meet round the {self.kind.board.surface}, and do not fit"
        return super().reason(option, clash)

    def demand(self, item: int) -> str:
        if item in self.misfits:
            return f"at least {plural(int(self.model.lo[item]), 'seam')}"
        return super().demand(item)

    def duty(self, family: Family) -> str:
        if family.name == "seam":
            return "must fit, or count as a misfit"
        return "must misfit" if family.name == "misfit" else super().duty(family)

    def claim(self, option: int) -> Claim:
        cell = tuple(self.laid(option)["at"])
        return Claim(address(cell), "have", self._face(option), (cell,))

    def _edge_reason(self, option: int, clash: Clash) -> str:
        (cell, look), (other, theirs) = self._lie(option), self._lie(clash.others[0])
        partners, half = self.kind.match.partners, len(look) // 2
        side, faced = next(
            (side, theirs[side - half])
            for side, label in enumerate(look)
            if label and self.across[cell][side] == other
            if label not in partners[theirs[side - half]]
        )
        wanted = listed(sorted(partners[faced]), "or") or f"a match for {faced}, which has none"
        return f"{self.kind.grid.side_names[side]} edge {look[side]}, needs {wanted}"

    def _corner_reason(self, option: int, clash: Clash) -> str:
        cell, look = self._lie(option)
        corner = self._points[cell].index(clash.over)
        wanted = self.kind.match.labels[dict(self.colours(clash.others[0]))[clash.over]]
        return f"{self.kind.place_names[corner]} corner {look[corner]}, needs {wanted}"

    @cached_property
    def _points(self) -> list[list[int]]:
        points: list[list[int]] = points_of(self.kind.board).tolist()
        return points

    def _is_misfit(self, option: int) -> bool:
        return any(item in self.misfits for item, _ in self.covers(option))

    def _face(self, option: int) -> str:
        laid = self.laid(option)
        return face(laid["tile"], laid["turn"])

    def _lie(self, option: int) -> tuple[int, Look]:
        laid = self.laid(option)
        cell = self.kind.board.numbered[tuple(laid["at"])]
        return cell, self.kind.turns[laid["tile"]][laid["turn"]]


class TilesView(HostView):
    painter = TilesPainter
    words = TilesWords
