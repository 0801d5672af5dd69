"""Outlined polyforms. A solid is shown layer by layer, and in perspective."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial

import numpy as np
from msgspec import structs

from puzzlec.compiler.geometry.grids import CUBIC, SPHERES, TRIANGLE
from puzzlec.compiler.kind import Data, Lowering
from puzzlec.compiler.kinds.packing import Packing
from puzzlec.compiler.kinds.packing.judge import ways_to_lie
from puzzlec.compiler.kinds.packing.looks import NO_COLOUR, Look
from puzzlec.compiler.kinds.packing.text import colours_in
from puzzlec.compiler.pieces import Piece, stocks_of
from puzzlec.drawing.colours import (
    INK,
    PALETTE,
    PAPER,
    QUIET,
    RULE,
    SHADE,
    Colour,
    colours_of,
    ink_on,
    mixed,
    named,
)
from puzzlec.drawing.mesh import Mesh
from puzzlec.drawing.painter import Highlight, InHand, Move, captioned, copies_of
from puzzlec.drawing.scene import Area, Disc, Lines, Picture, Shape, Text, column, outlined, row
from puzzlec.drawing.solids import Voxel, camera_for
from puzzlec.views.hosting import HostPainter

_BARE = "#e4d9c3"  # a cell with no colour, on a piece of a puzzle that has some
_MOST_EXPLODED = 64  # pieces; more are shown assembled only


class PackingPainter(HostPainter[Packing]):
    unit = 40
    aim = "Fill the board with the pieces"
    unsaid = (
        "look-alike pieces are interchangeable",
        "whether a packing can be taken apart is not checked",
    )

    def __init__(self, kind: Packing) -> None:
        super().__init__(kind, kind.board)
        self._stocks = stocks_of(
            kind.pieces, kind.pinned, merged=kind.likeness.merges(distinct=False)
        )
        self.grid, self.is_solid = kind.board.grid, kind.board.grid.dimensions == 3
        self.colours = colours_of(piece.name for piece in kind.pieces)
        self.camera = camera_for(self.grid, 0.8 * self.unit)
        #: For the colours that the spec gives to cells.
        self.paints = _paints(sorted({*kind.colours.tolist(), *kind.shown} - {NO_COLOUR}))

    def board(self) -> Picture:
        mesh, optional, under = self.mesh, self.kind.optional.tolist(), self.kind.colours.tolist()
        fills = [
            mixed(self.paints[colour], PAPER, 0.45)
            if colour in self.paints
            else (SHADE, PAPER)[may]
            for colour, may in zip(under, optional, strict=True)
        ]
        loose = [(cell, name) for cell, name in self.kind.givens if name not in self.fixed]
        for cell, name in loose if not self.paints else ():
            fills[cell] = self.colours[name]
        if self.grid is SPHERES:
            shapes = self._balls(mesh, mesh.cells, fills, RULE)
        else:
            shapes = [*self.floor(fills), self.rim(), *self.paths()]
        shapes += [
            *self.labels(),
            *mesh.captions(),
            *self._colour_names(mesh, mesh.cells, under, fills),
        ]
        if not self._board.labels:
            dotted = (cell for cell in mesh.cells if optional[cell])
            shapes += [Disc(mesh.centres[cell], 2, QUIET) for cell in dotted]
            shapes += [self._name(mesh, [cell], name, fills[cell]) for cell, name in loose]
        for name, laid in self.fixed.items():
            shapes += self._laid(laid, name, self._fill(laid))
        return Picture(shapes, mesh.size)

    @cached_property
    def fixed(self) -> dict[str, Data]:
        """The pieces that are given whole, so that a solver need not place them."""
        board, fixed = self._board, {}
        for piece in self.kind.pieces:
            cells = [cell for cell, name in self.kind.givens if name == piece.name]
            if piece.copies.hi == 1 and len(cells) == len(piece.looks[0].shape):
                places = tuple(map(tuple, board.cells[cells].tolist()))
                if len(ways := ways_to_lie(board, piece.looks, places)) == 1:
                    [colours] = ways
                    fixed[piece.name] = {"piece": piece.name, "covers": places, "colours": colours}
        return fixed

    def solution(self, data: Data) -> Picture:
        pieces = [*zip(data, self.kind.words(data), self._fills(data), strict=True)]
        layers = self.board().plus(shape for one in pieces for shape in self._laid(*one))
        if not self.is_solid or not data:
            return layers
        solids = [self._solid(*one) for one in pieces]
        views = [self.camera.whole(cell._replace(word="") for cells in solids for cell in cells)]
        if 1 < len(solids) <= _MOST_EXPLODED:
            views.append(self.camera.exploded(solids))
        return row([column([layers, views[0]], self.unit / 2), *views[1:]], self.unit, align=0)

    def placement(self, lowering: Lowering, option: int) -> list[Shape]:
        for laid in lowering.decode([option]):
            return self._laid(laid, laid["piece"], self._fill(laid))
        return []  # a gap

    def moves(self, lowering: Lowering) -> Iterator[Move]:
        board, sides = self._board, self.grid.sides
        stock_of = {piece.name: stock.name for stock in self._stocks for piece in stock.pieces}
        taken = {at for laid in self.fixed.values() for at in laid["covers"]}
        options = {}
        for option in range(lowering.model.n_options):
            for laid in lowering.decode([option]):
                coloured = zip(map(tuple, laid["covers"]), colours_in(laid), strict=True)
                options[stock_of[laid["piece"]], frozenset(coloured)] = option
        for stock in self._stocks:
            for look, pose in self._poses(stock.pieces[0]).items():
                points = np.array(look.shape)
                places = board.neighbours(points - points[0])
                points_alike = (sides(board.centres) == sides(points[:1])).all(axis=1)  # triangles
                for cells in places[points_alike & (places >= 0).all(axis=1)]:
                    at = tuple(map(tuple, board.cells[cells].tolist()))
                    way = stock.name, frozenset(zip(at, look.shown, strict=True))
                    if way in options and taken.isdisjoint(at):
                        laid = {"piece": stock.name, "covers": at, "colours": look.shown}
                        shapes = partial(self._laid, laid, stock.name, self.colours[stock.name])
                        yield Move("piece", at, stock.name, options[way], shapes, pose=pose)

    def _poses(self, piece: Piece[Look]) -> dict[Look, tuple[int, int]]:
        """Its looks are listed turn by turn, those of its front first."""
        turns = (motion for motion in self.grid.motions if not motion.mirror)
        fronts = {piece.looks[0].moved(self.grid, motion) for motion in turns}
        return {look: (int(look not in fronts), n) for n, look in enumerate(piece.looks)}

    def hand(self) -> dict[str, InHand]:
        return {
            stock.name: InHand(stock.copies.hi, self._piece(stock.pieces[0]))
            for stock in self._stocks
            if stock.name not in self.fixed
        }

    def _fills(self, data: Data) -> list[Colour]:
        """In a solid, only colour shows at a glance which parts of two layers are one piece."""
        has_copies = len({laid["piece"] for laid in data}) < len(data)
        if self.is_solid and has_copies and not any(map(named, self.colours)):
            return list(colours_of(map(str, range(len(data)))).values())
        return [*map(self._fill, data)]

    def _fill(self, laid: Data) -> Colour:
        """The colour of its name; but with only one sort of piece, of its orientation."""
        name, pieces = laid["piece"], self.kind.plain_pieces
        shape = self.grid.shape(self._board.centres[[*map(self.cell_at, laid["covers"])]])
        if len(pieces) > 1 or named(name):
            return self.colours[name]
        looks = pieces[0].looks  # one that lies across joined sides is none of them
        return PALETTE[(looks.index(shape) if shape in looks else len(looks)) % len(PALETTE)]

    def _cell_fills(self, colours: Sequence[str], fill: Colour) -> list[Colour]:
        """Where the spec colours cells, a piece's own colour would pass for one of those."""
        return [self.paints.get(colour, _BARE) if self.paints else fill for colour in colours]

    def _solid(self, laid: Data, word: str, fill: Colour) -> list[Voxel]:
        """Only its nearest cell bears its name, since nothing hides that one."""
        centres = self._board.centres[[*map(self.cell_at, laid["covers"])]].tolist()
        fills = self._cell_fills(colours_in(laid), fill)
        nearest = max(centres, key=self.camera.nearness)
        return [
            Voxel(at, f, word if at is nearest else "")
            for at, f in zip(centres, fills, strict=True)
        ]

    def _laid(self, laid: Data, word: str, fill: Colour) -> list[Shape]:
        """A piece in several parts has `word` on every cell, which tells it from its copies."""
        mesh, cells = self.mesh, [*map(self.cell_at, laid["covers"])]
        if self.is_solid or not self.grid.is_connected(self._board.centres[cells]):
            return self._polyform(mesh, cells, colours_in(laid), fill, word, everywhere=True)
        name = laid["piece"] if len(self.kind.pieces) > 1 else ""
        return self._polyform(mesh, cells, colours_in(laid), fill, name)

    def _polyform(
        self,
        mesh: Mesh,
        cells: Sequence[int],
        colours: Sequence[str],
        fill: Colour,
        name: str,
        *,
        everywhere: bool = False,
    ) -> list[Shape]:
        fills = self._cell_fills(colours, fill)
        fill_of = dict(zip(cells, fills, strict=True))
        if self.grid is SPHERES:
            shapes = self._balls(mesh, cells, fills, INK)
        else:
            shapes = [
                Area(mesh.polygons(cell for cell in cells if fill_of[cell] == one), one)
                for one in dict.fromkeys(fills)
            ]
            shapes.append(Lines(mesh.seams(cells), mixed(fills[0], ink_on(fills[0]), 0.15), 1))
            shapes.append(Lines(mesh.outline(cells), INK, 4.5 if self.paints else 2.5))
        shapes += self._colour_names(mesh, cells, colours, fills)
        parts = [[cell] for cell in cells] if everywhere else [[*cells]]
        for part in parts if name else ():
            if len(set(fills)) > 1:  # a name stays on one colour
                part = [min(part, key=lambda c: abs(mesh.centres[c] - mesh.space_for(0, cells)[0]))]
            shapes.append(self._name(mesh, part, name, fill_of[part[0]]))
        return shapes

    def _balls(
        self, mesh: Mesh, cells: Sequence[int], fills: Sequence[Colour], edge: Colour
    ) -> list[Shape]:
        rims: list[Shape] = [Disc(mesh.centres[cell], mesh.unit / 2, edge) for cell in cells]
        balls = zip(cells, fills, strict=True)
        return rims + [Disc(mesh.centres[cell], mesh.unit / 2 - 1.5, fill) for cell, fill in balls]

    def _colour_names(
        self, mesh: Mesh, cells: Sequence[int], colours: Sequence[str], fills: Sequence[Colour]
    ) -> list[Shape]:
        """Small, for readers who cannot tell the colours apart."""
        below = 1j * mesh.unit * (0.2 if self.grid is TRIANGLE else 0.3)
        return [
            Text(colour, mesh.centres[cell] + below, 8, ink_on(fill)).within(24)
            for cell, colour, fill in zip(cells, colours, fills, strict=True)
            if colour != NO_COLOUR
        ]

    def _name(self, mesh: Mesh, cells: Sequence[int], name: str, fill: Colour) -> Text:
        text = Text(name, 0, 0.42 * mesh.unit, ink_on(fill), "bold")
        at, room = mesh.space_for(text.length, cells)
        return structs.replace(text, at=at).within(room - 6)

    def pieces(self) -> list[Picture]:
        return [
            copy
            for piece in self.kind.pieces
            if piece.name not in self.fixed
            for copy in copies_of(self._piece(piece), piece.copies)
        ]

    def _piece(self, piece: Piece[Look]) -> Picture:
        name, front = piece.name, piece.looks[0]
        if self.grid is CUBIC:
            return self._solid_piece(name, min(piece.looks, key=_hidden))
        if self.is_solid and len({layer for layer, *_ in front.shape}) > 1:
            return self._solid_piece(name, front)
        if name not in self.kind.backs:
            return self._flat_piece(name, front)
        back = captioned(self._flat_piece(name, self.kind.backs[name]), "back")
        return row([captioned(self._flat_piece(name, front), "front"), back], 8)

    def _flat_piece(self, name: str, look: Look) -> Picture:
        """A bar joins the parts of one that is not connected."""
        centres, colours = np.array(look.shape), look.shown
        mesh = Mesh(self.grid, centres, self.unit, captioned=False)
        whole = self.grid.is_connected(centres)
        shapes: list[Shape] = [] if whole else [Lines([mesh.centres], RULE, 6)]
        fill = self.colours[name]
        shapes += self._polyform(mesh, mesh.cells, colours, fill, name, everywhere=not whole)
        return Picture(shapes, mesh.size)

    def _solid_piece(self, name: str, look: Look) -> Picture:
        """In perspective; and since that may hide a cell, in layers too."""
        fills = self._cell_fills(look.shown, self.colours[name])
        views = [camera_for(self.grid, self.unit).whole(map(Voxel, look.shape, fills))]
        places = self.grid.addresses(np.array(look.shape))
        places = places - places.min(axis=0)
        if places[:, 0].any():
            size = places.max(axis=0) + 1
            frame = self.grid.centres(np.argwhere(np.ones(size)))
            mesh = Mesh(self.grid, frame, 12, captioned=False)
            shapes = outlined(mesh.polygons(mesh.cells), PAPER, RULE, 1)
            for cell, fill in zip(np.ravel_multi_index(places.T, size), fills, strict=True):
                shapes += outlined([mesh.polygon(cell)], fill, INK, 1)
            views.append(Picture(shapes, mesh.size))
        return captioned(column(views, 6), name)

    def rules(self) -> list[str]:
        if self.kind.gaps_anywhere or not self.kind.optional.any():
            return []
        return ["Dotted cells may stay empty" if self.paints else "White cells may stay empty"]

    def highlights(self, data: Data, text: str) -> Iterable[Highlight]:
        """The text runs row by row, and within a row layer by layer."""
        pieces = zip(data, self.kind.words(data), self._fills(data), strict=True)
        cells = [(at[-2], at, word, fill) for laid, word, fill in pieces for at in laid["covers"]]
        end = 0
        for _, _, word, fill in sorted(cells):
            start = text.index(word, end)
            end = start + len(word)
            yield Highlight(start, end + text.startswith(" ", end), fill)


def _paints(colours: Sequence[str]) -> dict[str, Colour]:
    """Pale enough that outlines show on them. Beside `w` alone, `b` is black."""
    if set(colours) <= {"b", "w"}:
        paints = {name[0]: paint for name, paint in colours_of(["black", "white"]).items()}
    else:
        paints = colours_of(colours)
    return {colour: mixed(paints[colour], PAPER, 0.4) for colour in colours}


def _hidden(look: Look) -> int:
    """How often one cube stands in front of another, seen from the upper right."""
    cubes = set(look.shape)
    fronts = ((0, 0), (-1, 0), (0, 1), (-1, 1))
    return sum((z - 1, y + down, x + right) in cubes for z, y, x in cubes for down, right in fronts)
