"""The model of a packing.

An option lays one piece in one look at one place. It covers its cells and its piece. Colours only
rule places out. Where gaps are counted, a gap is one more piece, of one cell: so the areas of the
pieces still add up to the board's.
"""

from collections.abc import Iterator
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np

from puzzlec.compiler.builder import Builder
from puzzlec.compiler.geometry.grids import Motion
from puzzlec.compiler.kind import Data, Grouping, Lowering
from puzzlec.compiler.kinds.common.dealing import Dealer
from puzzlec.compiler.kinds.packing.looks import NO_COLOUR, Look
from puzzlec.compiler.kinds.packing.reading import PackingSetup
from puzzlec.compiler.model import Model, Symmetry
from puzzlec.compiler.model.arrays import Bools, Ints, paired
from puzzlec.compiler.model.batch import PAD, Batch
from puzzlec.compiler.model.decoding import Decoder
from puzzlec.compiler.model.names import Pattern, address, texts
from puzzlec.compiler.pieces import Piece, by_pieces, seek_copies, stock_images, stocks_of

GAPS = "gaps"  # the name of the item that counts them


class _Pose(NamedTuple):
    """One stock in one look, at every place where it fits."""

    stock: int
    look: Look
    options: Ints
    cells: Ints  # for each option, in the order of the look's shape


class _Places(NamedTuple):
    """The same before repeats are dropped: round a torus, two places may be one option."""

    anchors: Ints  # the cell under the look's first, ascending
    options: Ints


class PackingLowerer:
    def __init__(self, puzzle: PackingSetup, merged: bool) -> None:
        self.puzzle, self.board, self.build = puzzle, puzzle.board, Builder()
        self.stocks = stocks_of(puzzle.pieces, puzzle.pinned, merged=merged)
        self.takes = cache(self._takes)
        self.beside = cache(lambda *step: self.board.neighbours(np.array([step])))
        self.poses: list[_Pose] = []
        self.places: dict[tuple[int, Look], _Places] = {}
        for stock in range(len(self.stocks)):
            self._lay(stock)
        self.gap_cells = np.flatnonzero(puzzle.spare & puzzle.counts_gaps)
        self.gaps = self.build.options(Pattern("gap on {}", self.board.cells[self.gap_cells]))
        self.shown_by = cache(self._shown_by)  # a listing asks again and again
        sizes = np.array([len(pose.options) for pose in self.poses], np.int64)
        self.pose_of = np.repeat(np.arange(len(self.poses)), sizes)
        self.stock_of = np.array([pose.stock for pose in self.poses], np.int64)[self.pose_of]
        self.dealer = Dealer(self.stocks, self.stock_of)

    def _lay(self, stock: int) -> None:
        known: dict[frozenset[tuple[int, str]], int] = {}
        for look in self.stocks[stock].looks:
            cells = self._fitting(look)
            if not self.board.wrap:
                self.places[stock, look] = _Places(cells[:, 0], self._pose(stock, look, cells))
                continue
            shown = [frozenset(zip(row, look.shown, strict=True)) for row in cells.tolist()]
            new = {one: row for row, one in enumerate(shown) if one not in known}
            known |= zip(new, self._pose(stock, look, cells[[*new.values()]]).tolist(), strict=True)
            options = np.array([known[one] for one in shown], np.int64)
            self.places[stock, look] = _Places(cells[:, 0], options)

    def _fitting(self, look: Look) -> Ints:
        """The cells under a look, for each place where it may lie."""
        points = np.array(look.shape)
        cells = np.concatenate([self.beside(*step) for step in (points - points[0]).tolist()], 1)
        sides = self.board.grid.sides
        points_alike = (sides(self.board.centres) == sides(points[:1])).all(axis=1)  # triangles
        fits = points_alike & (cells >= 0).all(axis=1)
        if self.board.wrap:  # a long piece may meet its own tail
            fits &= np.diff(np.sort(cells, axis=1), axis=1).all(axis=1)
        for column, colour in enumerate(look.colours):
            fits &= self.takes(colour)[cells[:, column]]
        fitting: Ints = cells[fits]
        return fitting

    def _takes(self, colour: str) -> Bools:
        """For each cell, whether this colour may lie on it."""
        partners = [under for over, under in self.puzzle.matches if over == colour]
        return np.isin(self.puzzle.colours, [NO_COLOUR, colour, *partners]) | (colour == NO_COLOUR)

    def _pose(self, stock: int, look: Look, cells: Ints) -> Ints:
        """New options, one for each row of cells."""
        form = "{} on" + " {}" * len(look.shape)
        places = self.board.cells[np.sort(cells, axis=1)].swapaxes(0, 1)
        columns = [[self.stocks[stock].name] * len(cells), *places]
        if look.colours:
            form += " showing" + " {}" * len(look.shape)
            columns += [*texts(look.colours)[np.argsort(cells, axis=1)].T]
        options = self.build.options(Pattern(form, *columns))
        self.poses.append(_Pose(stock, look, options, cells))
        return options

    def lowering(self) -> Lowering:
        puzzle, build, board, givens = self.puzzle, self.build, self.board, self.puzzle.givens
        needs_cover = ~puzzle.optional | puzzle.counts_gaps
        cells = build.items("cell", Pattern("cell {}", board.cells), needs_cover)
        bounds = {f"piece {stock.name}": stock.copies for stock in self.stocks}
        if puzzle.counts_gaps:
            bounds[GAPS] = puzzle.gaps
        lo, hi = ([copies[end] for copies in bounds.values()] for end in (0, 1))
        pieces = build.items("piece", [*bounds], lo, hi)
        names = [f"the given piece {name} on {address(board.cells[cell])}" for cell, name in givens]
        given_items = build.items("given", names)
        for pose in self.poses:
            build.cover(pose.options[:, None], cells[pose.cells])
            build.cover(pose.options, pieces[pose.stock])
        if puzzle.counts_gaps:
            build.cover(self.gaps, cells[self.gap_cells])
            build.cover(self.gaps, pieces[-1])
        if puzzle.gap_goal:
            build.seek(int(pieces[-1]), most=puzzle.gap_goal == "most")
        seek_copies(build, self.stocks, self.stock_of, "piece")
        self._cover_givens(given_items)
        for name, order in board.sweeps():
            build.decide(name, cells[order], given_items)
        decode = Decoder(self.dealer.size, self._describe, self._entries)
        return Lowering(build.build(), decode, self._symmetries)

    def puts(self) -> tuple[Ints, Ints, list[str]]:
        laid = [np.broadcast_arrays(pose.options[:, None], pose.cells) for pose in self.poses]
        options, cells = np.hstack([np.zeros((2, 0), int), *(np.reshape(a, (2, -1)) for a in laid)])
        return options, cells, [self.stocks[stock].name for stock in self.stock_of[options]]

    def _cover_givens(self, items: Ints) -> None:
        item_at = {name: np.full(len(self.board), -1) for name in self.puzzle.pinned}
        for item, (cell, name) in zip(items, self.puzzle.givens, strict=True):
            item_at[name][cell] = item
        for pose in self.poses:
            if (name := self.stocks[pose.stock].name) in item_at:
                met = item_at[name][pose.cells]
                self.build.cover(pose.options[np.nonzero(met >= 0)[0]], met[met >= 0])

    def _shown_by(self, option: int) -> tuple[Ints, list[str]]:
        """The addresses that an option covers, in order, and the colours that it shows there."""
        pose = self.poses[self.pose_of[option]]
        cells = pose.cells[option - pose.options[0]]
        order, colours = np.argsort(cells), pose.look.colours
        return self.board.cells[cells[order]], [colours[n] for n in order] if colours else []

    @cached_property
    def _sort_keys(self) -> Ints:
        """Each option, with its first cell in the high 32 bits. A gap's key is PAD, as is PAD's."""
        firsts = [paired(pose.cells.min(axis=1), pose.options) for pose in self.poses]
        return np.concatenate([*firsts, np.full(len(self.gaps) + 1, PAD)])

    def _entries(self, batch: Batch) -> Batch:
        """Pieces are listed, and look-alikes named, in the order of their first cells."""
        options = np.sort(self._sort_keys.take(batch), axis=1).astype(np.int32)
        if len(self.gaps):
            options = options[:, (options != PAD).any(axis=0)]
        return self.dealer.entries(options)

    def _describe(self, entries: Ints) -> list[Data]:
        options, pieces = self.dealer.split(entries)
        return [*map(self._laid, options.tolist(), pieces)]

    def _laid(self, option: int, piece: Piece[Look]) -> Data:
        places, colours = self.shown_by(option)
        laid = {"piece": piece.name, "covers": places.tolist()}
        return laid | {"colours": [*colours]} if colours else laid

    def _symmetries(self) -> Iterator[Symmetry]:
        """Most are products of two earlier ones, and their images follow at once."""
        found: list[tuple[Motion, Ints, Ints]] = []  # with the images of the cells and the options
        factors: dict[tuple[bytes, bytes], tuple[Ints, Ints]] = {}
        for motion, cells in self.board.symmetries():
            if pair := factors.get((motion.doubled.tobytes(), cells.tobytes())):
                options: Ints | None = pair[0][pair[1]]
            else:
                options = self._worked_out(motion, cells)
            if options is not None:
                yield Symmetry(motion.name, motion.mirror, options)
                found.append((motion, cells, options))
                for earlier, its_cells, its_options in found:
                    product = motion.doubled @ earlier.doubled // 2
                    factors[product.tobytes(), cells[its_cells].tobytes()] = options, its_options

    def _worked_out(self, motion: Motion, image: Ints) -> Ints | None:
        """The image of each option; None if the motion changes the puzzle."""
        puzzle = self.puzzle
        marks = [puzzle.spare if puzzle.counts_gaps else puzzle.optional, puzzle.colours]
        givens = sorted((int(image[cell]), name) for cell, name in puzzle.givens)
        if givens != puzzle.givens or not all(np.array_equal(m[image], m) for m in marks):
            return None
        stocks = stock_images(self.stocks, partial(Look.moved, grid=self.board.grid, motion=motion))
        return None if stocks is None else self._images(motion, image, stocks)

    def _images(self, motion: Motion, image: Ints, stocks: list[int]) -> Ints:
        images = []
        for pose in self.poses:
            target = self.places[stocks[pose.stock], pose.look.moved(self.board.grid, motion)]
            points = motion(np.array(pose.look.shape)).tolist()
            anchors = image[pose.cells[:, points.index(min(points))]]
            images.append(target.options[np.searchsorted(target.anchors, anchors)])
        gaps = self.gaps[np.searchsorted(self.gap_cells, image[self.gap_cells])]
        return np.concatenate([*images, gaps])


def by_gaps(puzzle: PackingSetup, model: Model) -> Grouping:
    """For `count --by gaps`. A cell goes by its label, or else by its address."""
    board, cells = puzzle.board, np.flatnonzero(puzzle.optional)
    label_at = {place: label for label, places in board.labels.items() for place in places}
    places = map(tuple, board.cells[cells].tolist())
    labels = [label_at.get(place) or address(place) for place in places]
    uses = model.uses(np.array(model.family("cell"))[cells])
    lays_piece = by_pieces(model, "piece").uses.lengths > 0  # a counted gap has an option too
    return Grouping(labels, uses.keep(lays_piece[uses.row]), unused=True)
