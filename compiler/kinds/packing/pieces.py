"""Reads the pieces of a packing: named sets, parts of them, and pictures with their colours."""

from collections.abc import Iterator, Sequence
from math import prod

import numpy as np

from puzzlec.compiler.errors import Position, SpecError, listed, plural, quoted
from puzzlec.compiler.geometry.board import Board
from puzzlec.compiler.geometry.grids import CUBIC, HEX, SPHERES, SQUARE, TRIANGLE, Grid
from puzzlec.compiler.geometry.polyforms import SETS
from puzzlec.compiler.kinds.packing.keys import PackingKeys, PieceKeys, PieceSource, SetKeys
from puzzlec.compiler.kinds.packing.looks import NO_COLOUR, Look, looks_of
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.model.arrays import Bools, Ints
from puzzlec.compiler.pieces import Piece, goal_of, read_copies
from puzzlec.compiler.reading.boards import marks_of, parity_of, read_size
from puzzlec.compiler.reading.picture import Drawing, Row, TextPicture
from puzzlec.compiler.reading.schema import (
    fault,
    keyword,
    known_name,
    node_of,
    position_of,
    read,
    refuse_stray_keys,
)

#: Keys of the spec that may name pieces too.
_ALSO_NAMES = {"colours", "match", "numbers", "paths", "rules", "wrap"}
#: The customary names of pieces, but for O and X, with which people draw cells.
_NAMES = set("FIJLNPSTUVWYZ")


def written_pieces(keys: PackingKeys) -> dict[str, PieceKeys]:
    """Every piece by name, with the sets spelt out."""
    pieces: dict[str, PieceKeys] = {}
    for source in keys.pieces if isinstance(keys.pieces, list) else [keys.pieces]:
        more = dict(_expanded(source, keys))
        if clash := [name for name in more if name in pieces]:
            raise fault(
                source,
                f"both sets have {listed(clash)}; rename, or use prefix, "
                'as in "{set: pentominoes, prefix: p}"',
            )
        pieces |= more
    if not pieces:
        raise fault(keys.pieces, 'there are no pieces; write "pieces: pentominoes", or draw some')
    return pieces


def _expanded(source: PieceSource, keys: PackingKeys) -> Iterator[tuple[str, PieceKeys]]:
    if isinstance(source, str):
        yield from _from_set(SetKeys(set=source), keys)
    elif (node := node_of(source)) and node.get("set"):
        yield from _from_set(read(node, SetKeys), keys)
    else:
        refuse_stray_keys(source, keys, "piece", allowed=_ALSO_NAMES)
        for name, piece in source.items():
            yield str(name), piece if isinstance(piece, PieceKeys) else PieceKeys(shape=piece)


def _from_set(part: SetKeys, keys: PackingKeys) -> Iterator[tuple[str, PieceKeys]]:
    name = keyword(part.set, list(SETS), "a set of pieces")
    grid, pictures, one_sided = SETS[name].grid, SETS[name].pictures, SETS[name].one_sided
    needed = grid.name.replace("cubic", "square")
    if needed != keys.grid and not (grid is SQUARE and keys.grid == "spheres"):
        raise fault(part.set, f'{name} do not lie on the {keys.grid} grid; write "grid: {needed}"')
    if one_sided and (keys.flip if part.flip is None else part.flip):
        raise fault(part.set, f'{name} do not flip; remove "flip", or give this set "flip: false"')
    wanted = list(pictures) if part.only is None else part.only
    for index, letter in enumerate(wanted):
        known_name(letter, pictures, name + " has no {}")
        if letter in wanted[:index]:
            raise fault(letter, f'{quoted(letter)} is listed twice; use "copies" for more of it')
    flip = False if one_sided else part.flip
    for letter in wanted:
        piece = PieceKeys(shape=pictures[letter], copies=part.copies, rotate=part.rotate, flip=flip)
        yield part.prefix + letter, piece


def read_piece(
    name: str, piece: PieceKeys, keys: PackingKeys, board: Board, limits: Limits
) -> tuple[Piece[Look], Look | None]:
    """The piece, and how it looks turned over if that shows a back of its own."""
    grid, is_flat = board.grid, board.grid.dimensions == 2
    rotate = keys.rotate if piece.rotate is None else piece.rotate
    flip = next(f for f in (piece.flip, keys.flip, rotate and is_flat) if f is not None)
    where = position_of(piece.shape) or position_of(piece.box) or position_of(keys.pieces)
    if piece.shape is not None and piece.box is None:
        is_cell, centres = _read_shape(name, piece.shape, board, limits, where)
    elif piece.box is not None and piece.shape is None:
        is_cell, centres = _read_box(name, piece.box, board, limits, where)
    else:
        raise fault(piece, f'piece {name} needs the key "shape" or "box", and only one of them')

    def face(key: str, drawing: Drawing | None) -> Look:
        if drawing is None:
            return Look.of(grid, centres)
        return Look.of(grid, centres, read_colours(drawing, key, grid, is_cell, f"piece {name}"))

    if piece.back is not None and not is_flat:
        raise fault(piece.back, 'in a solid, a piece has no "back": its colours go through')
    front = face("colours", piece.colours)
    back = front if piece.back is None else face("back", piece.back)
    looks = looks_of(grid, front, back, *grid.allowed(rotate=rotate, flip=flip))
    copies = keys.copies if piece.copies is None else piece.copies
    over = None
    if piece.back is not None and flip:
        over = back.moved(grid, next(motion for motion in grid.motions if motion.mirror))
    return Piece(name, looks, read_copies(copies), rotate, flip, goal_of(copies)), over


def _read_box(
    name: str, box: Drawing, board: Board, limits: Limits, where: Position | None
) -> tuple[Bools, Ints]:
    grid, size = board.grid, read_size(box)
    if grid in (HEX, TRIANGLE):
        raise fault(box, f'the {grid.name} grid has no boxes; draw piece {name} as a "shape"')
    if size is None or len(size) == 1:
        raise fault(box, '"box" needs two or three lengths, as in 2x3 or 1x2x4')
    size = (1, *size)[-3:]
    if grid is not CUBIC and size[0] > 1:  # lay it down
        size = tuple(sorted(size, key=lambda length: length > 1))
    if grid is SPHERES and size[0] > 1:
        raise fault(box, f'balls do not stack into a box; draw piece {name} as a "shape"')
    _check_room(name, size[0], prod(size), board, limits, where)
    is_cell = np.ones(size, bool)
    return is_cell, grid.centres(np.argwhere(is_cell)[:, -grid.dimensions :])


def _check_room(
    name: str, layers: int, area: int, board: Board, limits: Limits, where: Position | None
) -> None:
    if layers > 1 and board.grid.dimensions == 2:
        cure = "give it layers, as in 3x3x3"
        raise SpecError(f"piece {name} is solid, but the board is flat; {cure}", where)
    limits.enforce("model", len(board) * area, where)


def _refuse_no_picture(name: str, drawing: Drawing, picture: TextPicture) -> None:
    """Any one mark draws a cell, so `2`, `[3, 3]` and `L` would all pass for pictures."""
    rows = [row.text.strip() for row in picture.rows]
    if rows[0] == name:
        return
    if len(rows) == 1 and rows[0] in _NAMES:
        cure = f'draw it with "#", or take it as in "{{set: pentominoes, only: [{rows[0]}]}}"'
        raise fault(drawing, f"piece {name} needs a picture, not a name; {cure}")
    are_lengths = len(rows) <= 3 and rows != ["1"] and set(rows) <= set("123456789")
    if are_lengths or (len(set("".join(rows))) > 1 and read_size(drawing)):
        cure = 'draw 2x3 as "###/###", or write "{box: 2x3}"; a number of copies is "copies: 2"'
        raise fault(drawing, f"piece {name} needs a picture, not a size; {cure}")


def _read_shape(
    name: str, drawing: Drawing, board: Board, limits: Limits, where: Position | None
) -> tuple[Bools, Ints]:
    """Which places of the picture are cells, and their centres."""
    grid, in_squares = board.grid, board.grid not in (HEX, TRIANGLE)
    picture = TextPicture.read(drawing, name, square=in_squares)
    area = sum(len(row.text) - row.text.count(" ") - row.text.count(".") for row in picture.rows)
    _check_room(name, len(picture.layers), area, board, limits, where)
    _refuse_no_picture(name, drawing, picture)
    picture = picture.unspaced() if in_squares else picture
    _check_marks(name, picture, grid)
    marks = marks_of(picture, limits)
    is_cell = (marks != " ") & (marks != ".")
    cells = np.argwhere(is_cell)[:, -grid.dimensions :]
    cells[:, -1] += parity_of(picture, marks, grid, " .")
    centres = grid.centres(cells)
    if not (marks == ".").any() and not grid.is_connected(centres):
        message = f'piece {name} falls apart; if that is meant, draw its gaps with "."'
        raise SpecError(message, picture.start)
    return is_cell, centres


def _check_marks(name: str, picture: TextPicture, grid: Grid) -> None:
    used = "^v" if grid is TRIANGLE else ""
    for row in picture.rows:
        for column, mark in enumerate(row.text):
            if mark in " ." or mark in used:
                continue
            if used:
                cure = 'draw its cells as "^" and "v"'
                if grid is not TRIANGLE:
                    cure = f'it uses both "{used}" and "{mark}"; use one mark, and "." for gaps'
                raise SpecError(f"in piece {name}, {cure}", row.position(column))
            used = mark
    if not used:
        message = f'piece {name} has no cell: in a piece "." is empty; draw cells with "#"'
        raise SpecError(message, picture.start)


# Reads a picture of colours that lies over a board or a piece.
#
# It is drawn like that, with a letter on each cell. Or it has letters or words, and a row gives one
# to each of its cells, or to each of its columns. These all colour the piece "##/.#" alike:
#
#     rg/.b        rg/b        r g / . b


_BLANKS = (NO_COLOUR, "#")  # where there is no cell. On a cell, "#" is a colour like any other
_COLOUR_NAMES = {
    *("red", "green", "blue", "yellow", "orange", "purple", "pink", "brown"),
    *("black", "white", "grey", "gray", "cyan", "magenta", "gold", "silver"),
}


def read_colours(drawing: Drawing, key: str, grid: Grid, is_cell: Bools, owner: str) -> list[str]:
    """The colour of each cell, in reading order. `owner` is "the board", or names a piece."""
    picture = TextPicture.read(drawing, key, square=grid not in (HEX, TRIANGLE), words=True)
    rows = is_cell.reshape(-1, is_cell.shape[-1])
    if len(picture.rows) != len(rows):
        rows = rows[rows.any(axis=1)]
    if len(picture.rows) != len(rows):
        found = plural(len(picture.rows), "row")
        raise SpecError(f'"{key}" has {found}, but {owner} has {len(rows)}', picture.start)

    def laid(labels: Sequence[Sequence[str]]) -> list[str]:
        lines = zip(labels, rows, picture.rows, strict=True)
        return [colour for line in lines for colour in _on_cells(*line, key, owner)]

    words = [row.text.split() for row in picture.rows]
    has_blanks = any(len(row) > 1 for row in words) or is_cell.shape[-1] == 1
    long_words = [word for row in words for word in row if len(word) > 1]
    are_words = has_blanks and not any(NO_COLOUR in word for word in long_words)
    drawn = [*map(_drawn_over, picture.rows, rows)]
    has_a_word_a_cell = [*map(len, words)] == rows.sum(axis=1).tolist()
    if are_words and (has_a_word_a_cell or None in drawn):
        return laid(words)
    for word in _COLOUR_NAMES.intersection(map(str.casefold, long_words)):
        cure = f'write "{word}" on each cell, with blanks between, and "." where there is none'
        raise SpecError(f'"{word}" would be read as a letter for each cell; {cure}', picture.start)
    if None in drawn:
        return laid(["".join(row) for row in words])
    return [colour for row in drawn for colour in row or ()]


def _drawn_over(row: Row, is_cell: Bools) -> list[str] | None:
    """None unless the row has a mark on every cell, and no colour elsewhere."""
    if " " in row.text[len(is_cell) :]:  # "red . ." is three words, not three letters and no more
        return None
    text, columns = row.text.ljust(len(is_cell)), np.flatnonzero(is_cell).tolist()
    colours = [text[column] for column in columns]
    elsewhere = {text[column] for column in set(range(len(text))).difference(columns)}
    return colours if " " not in colours and elsewhere <= {" ", *_BLANKS} else None


def _on_cells(labels: Sequence[str], is_cell: Bools, row: Row, key: str, owner: str) -> list[str]:
    columns = np.flatnonzero(is_cell).tolist()
    if len(labels) != len(columns):
        if not max(columns, default=0) < len(labels) <= len(is_cell):
            raise SpecError(
                f'this row of "{key}" has {plural(len(labels), "colour")}, but {owner} has '
                f'{plural(len(columns), "cell")} in it; give one a cell, and "." for none',
                row.start,
            )
        # A board's pattern may run on over its walls. A piece's is more likely drawn askew.
        astray = [x for n, x in enumerate(labels) if not is_cell[n] and x not in _BLANKS]
        if astray and owner != "the board":
            message = f'{owner} has no cell under the colour {quoted(astray[0])}; write "." there'
            raise SpecError(message, row.start)
        labels = [labels[column] for column in columns]
    return [*labels]
