"""Reads boards: sizes, pictures, labels, holes, regions and the addresses of cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import prod
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from puzzlec.compiler.errors import SpecError, listed, plural, quoted
from puzzlec.compiler.geometry.board import FREE, WALL, Board
from puzzlec.compiler.geometry.grids import CUBIC, HEX, SPHERES, SQUARE, TRIANGLE, Grid
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.model.arrays import Ints, grouped
from puzzlec.compiler.reading.picture import Drawing, Row, TextPicture
from puzzlec.compiler.reading.schema import (
    BOOLEANS,
    SpecKeys,
    about,
    fault,
    known_name,
    number,
    position_of,
)

#: `[row, column]`, `[layer, row, column]` or a label.
Address = str | list[str]
Marks = NDArray[np.str_]
_ALL_AXES = (-3, -2, -1)
_SQUARED = (SQUARE, SPHERES)  # the grids that are drawn in rows and columns
_CYLINDERS = {"left-right": (-1,), "top-bottom": (-2,)}
_WITH_COMMAS = re.compile(r"\s*(?:[^\s,;]+\s*[,;]\s*)+[^\s,;]+[,;]?")
_ENTRIES_PER_CELL = 4  # no model has fewer, so a huge board is refused before it is drawn


class BoardKeys(SpecKeys, kw_only=True):
    board: Annotated[Drawing | None, about("A size such as 8 or 6x10, or a picture")] = None
    holes: Annotated[list[Address], about("Cells to remove")] = []
    labels: Annotated[Drawing | None, about("A picture of words that name the cells")] = None


class WrapKeys(BoardKeys, kw_only=True):
    """The keys of a board whose sides may be joined. Ask the board, not the key, if they are."""

    wrap: Annotated[
        str, about("Join opposite sides: true for a torus, left-right or top-bottom for a cylinder")
    ] = "false"


def read_size(written: Drawing) -> tuple[int, ...] | None:
    """The numbers in `8`, `6x10` or `[6, 10]`; None for anything else."""
    parts = re.split(r"\s*[xX×]\s*", written.strip()) if isinstance(written, str) else written
    if not 1 <= len(parts) <= 3 or not all(re.fullmatch(r"-?[0-9]{1,99}", p) for p in parts):
        return None
    if min(size := tuple(map(int, parts))) < 1:
        raise fault(written, "a size is at least 1; write one such as 8 or 6x10")
    return size


def read_board(
    keys: BoardKeys,
    limits: Limits,
    marks: str = "",
    *,
    grid: Grid = SQUARE,
    solid: bool = False,
    blank: str = WALL,
    size: tuple[int, ...] | None = None,
    bare: bool = False,
) -> Board:
    """The board of a spec. `marks` are the kind's own, and `size` serves if none is written.

    A `bare` one is still to get its labels and holes.
    """
    joined = _read_wrap(keys.wrap) if isinstance(keys, WrapKeys) else ()
    if joined and grid is not SQUARE:
        raise fault(keys, '"wrap" needs the square grid; remove it', "wrap")
    if keys.board is not None:
        size = read_size(keys.board)
    if size is not None and grid is SPHERES:
        board = _pyramid(size, keys, limits)
    elif size is not None:
        board = _sized(size, keys, limits, grid, solid and grid is SQUARE)
    elif keys.board is not None:
        board = _drawn(keys.board, limits, marks, grid, solid and grid in _SQUARED, blank)
    else:
        raise fault(keys, 'the spec needs the key "board"; add a size, as in "board: 8"')
    axes = board.picture.ndim
    wrapped = tuple(axes + axis for axis in joined if axes + axis >= 0)
    board = replace(board, wrapped=wrapped)
    return board if bare else with_labels_and_holes(board, keys)


def _read_wrap(written: str) -> tuple[int, ...]:
    """The wrapped axes, counted from the last."""
    if written.casefold() in BOOLEANS:
        return _ALL_AXES if BOOLEANS[written.casefold()] else ()
    if written.casefold() not in _CYLINDERS:
        choices = "true or false, or left-right or top-bottom for a cylinder"
        raise fault(written, f'"wrap" must be {choices}, not {quoted(written)}')
    return _CYLINDERS[written.casefold()]


def _sized(
    size: tuple[int, ...], keys: BoardKeys, limits: Limits, grid: Grid, solid: bool
) -> Board:
    if len(size) == 3 and not solid:
        raise fault(
            keys, "only a packing or queens on the square grid can be solid; write RxC", "board"
        )
    if grid is SQUARE:
        shape = size * 2 if len(size) == 1 else size
    elif len(size) == 1:
        side = size[0]
        shape = (2 * side - 1, 4 * side - 3) if grid is HEX else (2 * side, 4 * side - 1)
    else:
        shape = (size[0], size[0] + 2 * size[1] - (2 if grid is HEX else 1))
    limits.enforce("model", _ENTRIES_PER_CELL * prod(shape), position_of(keys, "board"))
    if grid is SQUARE:
        return Board(CUBIC if len(size) == 3 else grid, np.broadcast_to(FREE, shape))
    row, column = np.indices(shape, sparse=True)
    if len(size) == 1:
        indent = abs(2 * row - (shape[0] - 1)) // 2
        inside = (indent <= column) & (column < shape[1] - indent)
    else:
        indent = row if grid is HEX else shape[0] - 1 - row
        inside = (indent <= column) & (column < indent + 2 * size[1])
    parity = int(indent[0, 0]) % 2
    if grid is HEX:
        inside &= (row + parity) % 2 == column % 2
    return Board(grid, np.where(inside, FREE, WALL), parity)


def _pyramid(size: tuple[int, ...], keys: BoardKeys, limits: Limits) -> Board:
    """Balls piled on a base of this size, as high as they go."""
    if len(size) == 3:
        raise fault(keys, "a pile of balls has the size of its base, as in 5 or 4x5", "board")
    rows, columns = size[0], size[-1]
    shape = (min(rows, columns), rows, columns)
    limits.enforce("model", _ENTRIES_PER_CELL * prod(shape), position_of(keys, "board"))
    layer, row, column = np.indices(shape, sparse=True)
    return Board(SPHERES, np.where((layer + row < rows) & (layer + column < columns), FREE, WALL))


def _drawn(
    drawing: Drawing, limits: Limits, marks: str, grid: Grid, solid: bool, blank: str
) -> Board:
    picture = TextPicture.read(drawing, "board", marks, square=grid in _SQUARED)
    if grid in _SQUARED:
        _refuse_stray_blanks(drawing, picture)
        picture = picture.unspaced()
    if not solid:
        picture.flat("this board")
    known = [*("^v" if grid is TRIANGLE else ""), FREE, WALL, *marks]
    for row in picture.rows:
        if unknown := set(row.text) - {*known, " "}:
            column = min(map(row.text.index, unknown))
            sizes = ", and a size looks like 8 or 6x10" if row.text[column].isdigit() else ""
            raise SpecError(
                f"{quoted(row.text[column])} is not a mark of this board; "
                f"the marks are {listed(map(quoted, known), most=80)}{sizes}",
                row.position(column),
            )
    drawn = marks_of(picture, limits)
    parity = parity_of(picture, drawn, grid, " " + WALL)
    if grid is TRIANGLE:
        drawn[(drawn == "^") | (drawn == "v")] = FREE
    drawn[drawn == " "] = blank
    if grid is SPHERES:
        return Board(grid, drawn)
    return Board(CUBIC, drawn) if len(drawn) > 1 else Board(grid, drawn[0], parity)


def _refuse_stray_blanks(drawing: Drawing, picture: TextPicture) -> None:
    """`..../ ..../ ....` is a square typed loosely, or a board with its first row shifted."""
    first, *rest = (row.text for row in picture.rows)
    inline = isinstance(drawing, str) and "\n" not in drawing.strip()
    if inline and rest and all(re.match(r" \S", t) and len(t) == len(first) + 1 for t in rest):
        raise SpecError(
            'a blank after "/" shifts the row; remove it, or draw the gap with "#"',
            picture.rows[1].start,
        )


def marks_of(picture: TextPicture, limits: Limits) -> Marks:
    """The marks by layer, row and column, padded with blanks."""
    width = picture.width
    shape = (len(picture.layers), max(map(len, picture.layers)), width)
    limits.enforce("model", _ENTRIES_PER_CELL * prod(shape), picture.start)
    marks = np.full(shape, " ")
    for layer, rows in zip(marks, picture.layers, strict=True):
        lines = np.array([row.text.ljust(width) for row in rows])
        layer[: len(rows)] = lines.view("U1").reshape(len(rows), width)
    return marks


def parity_of(picture: TextPicture, marks: Marks, grid: Grid, empty: str) -> int:
    """How a hex or triangle picture lies on its grid, checking that all of it does."""
    if grid is HEX:
        places = np.argwhere(~np.isin(marks[0], list(empty)))
        parities = places.sum(axis=1) % 2
        cure = "on the hex grid, cells are two columns apart and rows are staggered"
    elif grid is TRIANGLE:
        places = np.argwhere((marks[0] == "^") | (marks[0] == "v"))
        parities = (places.sum(axis=1) + (marks[0][tuple(places.T)] == "v")) % 2
        cure = '"^" and "v" take turns along a row, and "v" lies under "^"'
        if not len(places):
            raise SpecError('on the triangle grid, draw cells as "^" and "v"', picture.start)
    else:
        return 0
    for row, column in places[parities != parities[:1]][:1]:
        raise SpecError(f"this cell is off the grid: {cure}", picture.rows[row].position(column))
    return int(parities[0]) if len(places) else 0


def with_labels_and_holes(board: Board, keys: BoardKeys) -> Board:
    if keys.labels is not None:
        board = replace(board, labels=_read_labels(keys.labels, board))
    picture = board.picture.copy() if keys.holes else board.picture
    for hole in keys.holes:
        place = _read_address(hole, board)
        if board.picture[place] not in (FREE, "x", "?"):
            raise fault(hole, f'this hole is on the mark "{board.picture[place]}"; remove one')
        picture[place] = WALL
    board = replace(board, picture=picture)
    if not len(board):
        message = 'the board has no free cell: in a board "." is a cell and "#" is not'
        raise fault(keys, message, "board")
    return board


def read_cell(written: Address, board: Board) -> int:
    """The number of the cell at an address or with a label."""
    return int(board.numbers[_read_address(written, board)])


def _read_address(written: Address, board: Board) -> tuple[int, ...]:
    form = "[layer, row, column]" if board.grid.dimensions == 3 else "[row, column]"
    if isinstance(written, str):
        if not board.labels:
            raise fault(written, f"a cell is written {form}, and a list of cells [{form}, ...]")
        places = board.labels[known_name(written, board.labels, "no cell has the label {}")]
        if len(places) > 1:
            raise fault(written, f"{len(places)} cells have this label; write {form} instead")
        place = list(places[0])
    else:
        place = [number(part, "a coordinate") for part in written]
    if not board.has(place):
        last = [n - 1 for n in board.picture.shape]
        raise fault(
            written,
            f"{place} is not a cell; write {form}, from {[0] * len(last)} to {last}, "
            "and avoid the holes",
        )
    return tuple(place)


def _read_labels(drawing: Drawing, board: Board) -> dict[str, list[tuple[int, ...]]]:
    picture = TextPicture.read(drawing, "labels", words=True)
    words = [row.text.split() for row in picture.rows]
    return dict(grouped(_laid_over(board, picture, words, "labels")))


def _laid_over(
    board: Board, picture: TextPicture, words: Sequence[Sequence[str]], key: str
) -> Iterator[tuple[str, tuple[int, ...]]]:
    """Pair words with addresses. A row has a word for each of its cells, or for each column."""
    rows = [(index, board.picture[index]) for index in np.ndindex(board.picture.shape[:-1])]
    if len(words) != len(rows):
        rows = [(index, marks) for index, marks in rows if (marks != WALL).any()]
    if len(words) != len(rows):
        message = f'"{key}" has {plural(len(words), "row")}, not {len(rows)}; match the board'
        raise SpecError(message, picture.start)
    for (index, marks), row, drawn in zip(rows, words, picture.rows, strict=True):
        columns = np.flatnonzero(marks != WALL).tolist()
        if len(row) != len(columns):
            if not max(columns, default=0) < len(row) <= len(marks):
                raise _wrong_length(drawn, key, len(row), len(columns))
            row = [row[column] for column in columns]
        for word, column in zip(row, columns, strict=True):
            if word not in (FREE, WALL):
                yield word, (*index, column)


def _wrong_length(row: Row, key: str, found: int, wanted: int) -> SpecError:
    message = f'this row of "{key}" has {plural(found, "label")}, not {wanted}; give one a cell'
    return SpecError(message, row.start)


class Regions:
    """A picture with one label a cell, where `.` and `#` mean no region."""

    def __init__(self, drawing: Drawing) -> None:
        self._picture = TextPicture.read(drawing, "regions", words=True)
        rows = [row.text for row in self._picture.flat('"regions"')]
        if all(map(_WITH_COMMAS.fullmatch, rows)):
            cure = 'write labels with blanks between them, and rows on lines or with "/"'
            raise SpecError(f'a "," or ";" would be read as a label; {cure}', self._picture.start)
        worded = any(len(row.split()) > 1 for row in rows)
        self._words = [row.split() if worded else row.strip() for row in rows]

    def size(self) -> tuple[int, int]:
        for row, words in zip(self._picture.rows, self._words, strict=True):
            if len(words) != len(self._words[0]):
                raise _wrong_length(row, "regions", len(words), len(self._words[0]))
        return len(self._words), len(self._words[0])

    def on(self, board: Board) -> tuple[list[str], Ints]:
        """The regions' labels, and the region of each cell or -1."""
        numbers: dict[str, int] = {}
        regions = np.full(len(board), -1)
        for word, place in _laid_over(board, self._picture, self._words, "regions"):
            regions[board.numbers[place]] = numbers.setdefault(word, len(numbers))
        return list(numbers), regions
