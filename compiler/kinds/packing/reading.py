"""Reads a packing spec (board, colours, gaps, pieces, givens), and notes what it may not mean."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from puzzlec.compiler.errors import plural, quoted, suggestion
from puzzlec.compiler.geometry.board import WALL, Board
from puzzlec.compiler.geometry.grids import GRIDS, SPHERES, Shape
from puzzlec.compiler.kind import Kind
from puzzlec.compiler.kinds.logic.added import AddedRules
from puzzlec.compiler.kinds.packing.keys import PackingKeys
from puzzlec.compiler.kinds.packing.looks import NO_COLOUR, Look, uncoloured
from puzzlec.compiler.kinds.packing.pieces import read_colours, read_piece, written_pieces
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.model import UNBOUNDED
from puzzlec.compiler.pieces import (
    Bounds,
    Likeness,
    Piece,
    goal_of,
    look_alike_notes,
    read_bounds,
    refuse_two_goals,
)
from puzzlec.compiler.reading.boards import Marks, read_board, read_cell, with_labels_and_holes
from puzzlec.compiler.reading.schema import BOOLEANS, fault, known_name

OPTIONAL = "?"
_ANY_NUMBER = Bounds(0, UNBOUNDED)


class PackingSetup(Kind[PackingKeys]):
    """The puzzle as its spec states it: what the lowering, the judge and the text start from."""

    def __init__(self, keys: PackingKeys, limits: Limits) -> None:
        super().__init__(keys, limits)
        self.written = written = written_pieces(keys)
        refuse_two_goals([*(piece.copies or keys.copies for piece in written.values()), keys.gaps])
        taken = ".#?/ " + ("^v" if keys.grid == "triangle" else "")
        letters = [name for name in written if len(name) == 1 and name not in taken]
        grid = SPHERES if keys.grid == "spheres" else GRIDS[keys.grid]
        marks = OPTIONAL + "".join(letters)
        whole = read_board(keys, limits, marks, grid=grid, solid=True, bare=True)
        self.board = board = with_labels_and_holes(whole, keys)
        self.rules = AddedRules(keys, board, written, limits)
        self.likeness = self.rules.likeness(keys.interchangeable)
        self.pieces: list[Piece[Look]] = []
        #: The two-sided pieces, turned over.
        self.backs: dict[str, Look] = {}
        entries = 0
        for name, piece_keys in written.items():
            piece, back = read_piece(name, piece_keys, keys, board, limits)
            self.pieces.append(piece)
            if back:
                self.backs[name] = back
            entries += len(board) * len(piece.looks) * (len(piece.looks[0].shape) + 1)
            self.expect_size(entries)
        self._read_gaps()
        self.expect_size(entries + 2 * len(board) * self.counts_gaps)
        #: Of each cell.
        self.colours = self._read_colours(whole)
        #: The colours that the pieces can show.
        self.shown = {c for p in self.pieces for look in p.looks for c in look.colours}
        self.shown.discard(NO_COLOUR)
        #: A piece's colour, and another that it may lie on.
        self.matches = set(self._read_matches())
        #: Cells, each with the piece that must cover it.
        self.givens = sorted({*self._marked(letters), *self._read_givens()})
        #: For each cell, whether it may stay empty.
        self.optional = self.spare.copy()
        self.optional[[cell for cell, _ in self.givens]] = False
        self.pinned = {name for _, name in self.givens}

    @cached_property
    def plain_pieces(self) -> list[Piece[Shape]]:
        """Without their colours."""
        return [*map(uncoloured, self.pieces)]

    @property
    def room(self) -> Bounds:
        """How many cells the pieces must cover, and may."""
        most_gaps = min(self.gaps.hi, int(self.optional.sum()))
        return Bounds(len(self.board) - most_gaps, len(self.board) - self.gaps.lo)

    def _read_gaps(self) -> None:
        """A number counts the cells marked `?`, if there are any; `true` frees every cell."""
        text = "false" if self.keys.gaps is None else self.keys.gaps
        marked = self.board.marks == OPTIONAL
        self.gap_goal = goal_of(text)
        if text.casefold() in BOOLEANS:
            self.gaps, self.gaps_anywhere = _ANY_NUMBER, BOOLEANS[text.casefold()]
        else:
            self.gaps = read_bounds(text, '"gaps", unless true or false,', ("most", "fewest"))
            self.gaps_anywhere = not marked.any()
        self.counts_gaps = bool(self.gap_goal) or self.gaps != _ANY_NUMBER
        #: For each cell, whether it could stay empty if nothing were given.
        self.spare = marked | self.gaps_anywhere

    def _read_colours(self, whole: Board) -> Marks:
        """They lie over the board as it is drawn, so that `holes` do not shift them."""
        if self.keys.colours is None:
            return np.broadcast_to(NO_COLOUR, len(self.board))
        is_cell = whole.picture != WALL
        colours = read_colours(self.keys.colours, "colours", whole.grid, is_cell, "the board")
        kept: Marks = np.array(colours, object)[whole.numbers[self.board.picture != WALL]]
        return kept

    def _read_matches(self) -> Iterator[tuple[str, str]]:
        if not self.keys.match:
            return
        on_board = set(self.colours.tolist()) - {NO_COLOUR}
        known = sorted(on_board | self.shown)
        for pair in self.keys.match:
            if len(pair) != 2:
                raise fault(pair, "a match is two colours, [the piece's, the board's]")
            for colour in pair:
                if colour not in known:
                    cure = suggestion(colour, known) if known else 'draw some with "colours"'
                    raise fault(colour, f"no cell shows the colour {quoted(colour)}; {cure}")
            over, under = map(str, pair)
            if over not in self.shown and under not in on_board:
                raise fault(pair, f"the piece's colour comes first; write [{under}, {over}]")
            yield over, under

    def _marked(self, letters: list[str]) -> Iterator[tuple[int, str]]:
        cells = np.flatnonzero(np.isin(self.board.marks, letters))
        return zip(cells.tolist(), self.board.marks[cells].tolist(), strict=True)

    def _read_givens(self) -> Iterator[tuple[int, str]]:
        for given in self.keys.given:
            name = known_name(given.piece, self.written, "there is no piece {}")
            if not given.covers:
                raise fault(given.covers, '"covers" is empty; list cells, as in [[0, 0], [0, 1]]')
            for cell in given.covers:
                yield read_cell(cell, self.board), name


def notes(puzzle: PackingSetup) -> Iterator[str]:
    for piece in puzzle.plain_pieces:
        if puzzle.written[piece.name].back is not None and not piece.flip:
            yield f'piece {piece.name} may not flip, so its "back" never shows'
    if puzzle.likeness is Likeness.IF_DISTINCT:
        yield from look_alike_notes(puzzle.pieces, puzzle.pinned, "piece")
    yield from _area_notes(puzzle)
    yield from _colour_notes(puzzle)


def _colour_notes(puzzle: PackingSetup) -> Iterator[str]:
    if puzzle.keys.colours is None:
        return
    if not puzzle.shown:
        yield 'no piece has "colours", so those of the board rule nothing out'
    on_board = set(puzzle.colours.tolist())
    matched = {over for over, under in puzzle.matches if under in on_board}
    if NO_COLOUR not in on_board:
        for colour in sorted(puzzle.shown - on_board - matched):
            yield f'the colour {quoted(colour)} fits no cell of the board; see "match"'


def _area_notes(puzzle: PackingSetup) -> Iterator[str]:
    pieces, room = puzzle.plain_pieces, puzzle.room
    area = Bounds.sum((piece.copies, len(piece.looks[0])) for piece in pieces)
    if room.lo > room.hi:
        can = plural(int(puzzle.optional.sum()), "cell")
        yield f'"gaps" asks for {puzzle.gaps.of("empty cell")}, but only {can} may stay empty'
    elif area.lo > room.hi or area.hi < room.lo:
        besides = " besides its gaps" if puzzle.counts_gaps else ""
        yield f"the pieces cover {area.of('cell')}, but the board has {room.of('cell')}{besides}"
    elif not _can_cover(pieces, room):
        yield f"no choice of these pieces covers exactly {room.of('cell')}"


def _can_cover(pieces: Sequence[Piece[Shape]], room: Bounds) -> bool:
    from puzzlec.compiler.passes.refute.certificates import Part, may_cancel

    areas = [Part((len(piece.looks[0]),), *piece.copies) for piece in pieces]
    return may_cancel([*areas, Part((-1,), *room)])
