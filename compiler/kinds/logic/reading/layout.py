"""Reads where things lie: the board and its words, regions, boxes, paths and given values."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from math import isqrt

import numpy as np

from puzzlec.compiler.errors import Position, SpecError, listed, plural, quoted
from puzzlec.compiler.geometry.board import FREE, WALL, Board
from puzzlec.compiler.geometry.grids import SQUARE
from puzzlec.compiler.kinds.logic.keys import LogicKeys, PathKeys, WrittenPaths
from puzzlec.compiler.kinds.logic.puzzle import Clue, LogicPuzzle
from puzzlec.compiler.kinds.logic.reading.clues import (
    CluePattern,
    clues_in,
    entries_of,
    refuse_grouped_words,
)
from puzzlec.compiler.kinds.logic.reading.vocabulary import Vocabulary
from puzzlec.compiler.kinds.logic.sentences import Cell, Value
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.model.arrays import grouped
from puzzlec.compiler.reading.boards import (
    Address,
    Regions,
    read_cell,
    read_size,
    with_labels_and_holes,
)
from puzzlec.compiler.reading.picture import Drawing, TextPicture
from puzzlec.compiler.reading.schema import fault, position_of, words_of

#: The words of a picture but for its dots, in reading order.
CellWords = dict[Cell, tuple[str, Position]]
_ENTRIES_PER_CELL = 16  # a huge board is refused before its cells are listed


def read_words(
    drawing: Drawing, key: str, limits: Limits, *, is_column: bool = False
) -> tuple[tuple[int, int], CellWords]:
    """Without blanks each character is a cell, unless the picture is known to be one column."""
    picture = TextPicture.read(drawing, key, words=True, slashes="\n" not in drawing)
    rows = picture.flat(f'"{key}"')
    worded = is_column or any(len(row.text.split()) > 1 for row in rows)
    widths = [len(row.text.split() if worded else row.text.strip()) for row in rows]
    limits.enforce("model", _ENTRIES_PER_CELL * sum(widths), picture.start)
    words = {}
    for r, row in enumerate(rows):
        if widths[r] != widths[0]:
            found = f"this row has {plural(widths[r], 'cell')}, and the first has {widths[0]}"
            raise SpecError(f'{found}; write "." for an empty cell and "#" for none', row.start)
        for c, word in enumerate(re.finditer(r"\S+" if worded else r"\S", row.text)):
            if word[0] != FREE:
                words[r, c] = word[0], row.position(word.start())
    return (len(rows), widths[0]), words


def read_layout(
    keys: LogicKeys, regions: Regions | None, limits: Limits
) -> tuple[Board, CellWords]:
    """The board, and the words on its cells."""
    words: CellWords = {}
    size: tuple[int, ...] | None
    if keys.board is None:
        size = _implied_size(keys, regions, limits)
    elif "\n" in keys.board or (size := read_size(keys.board)) is None:
        size, words = read_words(keys.board, "board", limits)
    if len(size) > 2:
        raise fault(keys, "a logic puzzle is flat; write rows x columns, as in 6x10", "board")
    limits.enforce("model", _ENTRIES_PER_CELL * size[0] * size[-1], position_of(keys, "board"))
    picture = np.full((size[0], size[-1]), FREE)
    for cell in [cell for cell, (word, _) in words.items() if word == WALL]:
        picture[cell] = words.pop(cell)[0]
    board = with_labels_and_holes(Board(SQUARE, picture), keys)
    for cell, (_, position) in words.items() if keys.holes else ():
        if not board.has(cell):
            raise SpecError('this cell is among the "holes"; remove one of the two', position)
    return board, words


def _implied_size(keys: LogicKeys, regions: Regions | None, limits: Limits) -> tuple[int, int]:
    if regions:
        return regions.size()
    rows = entries_of(keys, "left") or entries_of(keys, "right")
    columns = entries_of(keys, "top") or entries_of(keys, "bottom")
    if rows and columns:
        refuse_grouped_words(keys)
        return len(rows), len(columns)
    if keys.given is not None:
        return read_words(keys.given, "given", limits)[0]
    if keys.corners is not None and min(size := read_words(keys.corners, "corners", limits)[0]) > 1:
        return size[0] - 1, size[1] - 1
    if keys.points is not None:
        size = read_words(keys.points, "points", limits)[0]
        return size[0] // 2 + 1, size[1] // 2 + 1
    raise fault(keys, 'the spec needs the key "board"; add a picture, or a size such as 5x5')


def clues_between(
    keys: LogicKeys, puzzle: LogicPuzzle, names: Vocabulary, limits: Limits
) -> Iterator[Clue]:
    """Those of `corners` and `points`. A point is in half cells, so a centre's numbers are odd."""
    for key, pitch, margin in (("corners", 2, 0), ("points", 1, 1)):
        if (drawing := getattr(keys, key)) is None:
            continue
        wanted = tuple(2 * (side - margin) // pitch + 1 for side in puzzle.size)
        size, words = read_words(drawing, key, limits, is_column=wanted[1] == 1)
        if size != wanted:
            sizes = "{}x{}, and a board of {}x{} has {}x{}".format(*size, *puzzle.size, *wanted)
            raise fault(drawing, f'"{key}" is {sizes}; write "." where there is no clue')
        for (row, column), (word, position) in words.items():
            point = pitch * row + margin, pitch * column + margin
            around = product(*(sorted({(half - 1) // 2, half // 2}) for half in point))
            cells = tuple((r, c) for r, c in around if (r, c) in puzzle.board.numbered)
            if not cells:
                raise SpecError('this clue touches no cell; write "."', position)
            if not (found := clues_in(word, cells[0], position, names.clues)):
                cure = listed(['"."', *(clue.text for clue in names.clues.values())], "or")
                raise SpecError(f"{quoted(word)} is no clue; write {cure}", position)
            is_centre = point[0] % 2 and point[1] % 2
            yield from found if is_centre else (replace(x, point=point, cells=cells) for x in found)


def cells_by_region(regions: Regions, board: Board) -> dict[str, tuple[Cell, ...]]:
    labels, numbers = regions.on(board)
    cells = [(row, column) for row, column in board.cells.tolist()]
    members = grouped(zip(numbers.tolist(), cells, strict=True))
    return {label: tuple(members[number]) for number, label in enumerate(labels)}


def refuse_other_boards(keys: LogicKeys, puzzle: LogicPuzzle) -> None:
    """The key `boards`. A row that was left out would otherwise make another puzzle."""
    wanted = keys.boards if isinstance(keys.boards, list) else [keys.boards]
    rows, columns = puzzle.size
    found = f"this board has {plural(rows, 'row')} of {plural(columns, 'cell')}"
    cure = 'correct it, or add "boards: any" if it is meant'
    if "square" in wanted and rows != columns:
        raise fault(keys, f"{found}, but must be square; {cure}", "board")
    if "even" in wanted and (rows % 2 or columns % 2):
        raise fault(keys, f"{found}, but both numbers must be even; {cure}", "board")
    for label, cells in puzzle.regions.items() if "regions of n" in wanted else ():
        if len(cells) != max(rows, columns):
            sizes = f"{plural(len(cells), 'cell')}, not {max(rows, columns)}"
            raise fault(keys, f"region {label} has {sizes}; {cure}", "regions")


def read_box(keys: LogicKeys, size: tuple[int, int]) -> tuple[int, int] | None:
    """None for `boxes: none`. By default a box has as many cells as the board's longer side."""

    def tiles(height: int, width: int) -> bool:
        return size[0] % height == 0 and size[1] % width == 0

    board = f"this board of {size[0]}x{size[1]}"
    if keys.boxes is None:
        cells = max(size)
        for height in range(isqrt(cells), 1, -1):
            if cells % height == 0 and tiles(height, cells // height):
                return height, cells // height
        cure = 'draw it row by row, or state "boxes", as in "boxes: 2x3" or "boxes: none"'
        raise fault(keys, f"a rule reads boxes, and none suit {board}; {cure}", "board")
    if isinstance(keys.boxes, str) and keys.boxes.casefold() == "none":
        return None
    box = read_size(keys.boxes)
    if box is None or len(box) > 2 or not tiles(box[0], box[-1]):
        raise fault(keys.boxes, f'boxes must tile {board}; write rows x columns, or "none"')
    return box[0], box[-1]


def with_paths(puzzle: LogicPuzzle, written: WrittenPaths) -> LogicPuzzle:
    board = puzzle.board

    def cells_of(path: list[Address]) -> tuple[Cell, ...]:
        if not path:
            raise fault(path, "this path is empty; list its cells, as in [[0, 0], [0, 1]]")
        if not board.labels and isinstance(path[0], str):
            cure = "each name has a list of paths, as in [[[0, 0], [0, 1]]]"
            raise fault(path, f"a path is a list of cells [row, column]; {cure}")
        numbers = [read_cell(address, board) for address in path]
        if len({*numbers}) < len(numbers):
            raise fault(path, "this path has a cell twice; remove one")
        return tuple((row, column) for row, column in board.cells[numbers].tolist())

    paths, clues = {}, {}
    for name, entries in written.items():
        paths[str(name)] = tuple(
            cells_of(x.cells if isinstance(x, PathKeys) else x) for x in entries
        )
        for place, (entry, cells) in enumerate(zip(entries, paths[name], strict=True)):
            if isinstance(entry, PathKeys) and (text := entry.clue) != "?":
                if not re.fullmatch(r"[0-9]{1,9}([\s,]+[0-9]{1,9})*", text):
                    raise fault(text, f'{quoted(text)} is no number; write one, several, or "?"')
                numbers = tuple(map(int, words_of(text)))
                clues[str(name), place] = Clue(
                    str(name), cells[0], numbers, None, str(text), position_of(text)
                )
    return replace(puzzle, paths=paths, path_clues=clues)


# Reads the values that are given: on the board, or in the picture `given`.


def read_givens(
    keys: LogicKeys, on_board: CellWords, puzzle: LogicPuzzle, names: Vocabulary, limits: Limits
) -> dict[Cell, Value]:
    givens = {
        cell: _given(word, cell, position, puzzle, names, names.clues)
        for cell, (word, position) in on_board.items()
    }
    if keys.given is None:
        return givens
    size, words = read_words(keys.given, "given", limits, is_column=puzzle.size[1] == 1)
    if size != puzzle.size:
        sizes = "{}x{}, and the board is {}x{}".format(*size, *puzzle.size)
        raise fault(keys.given, f'"given" is {sizes}; write "." for a cell without a value')
    for cell, (word, position) in words.items():
        if word == WALL and cell in puzzle.domains:
            cure = 'write its value or ".", or remove the cell in "board" or "holes"'
            raise SpecError(f'"#" is no cell, but the board has one here; {cure}', position)
        if word != WALL:
            value = _given(word, cell, position, puzzle, names, {})
            if givens.setdefault(cell, value) != value:
                raise SpecError(f"the board gives {givens[cell]} here; remove one", position)
    return dict(sorted(givens.items()))


def _given(
    word: str,
    cell: Cell,
    position: Position,
    puzzle: LogicPuzzle,
    names: Vocabulary,
    clues: Mapping[str, CluePattern],
) -> Value:
    if word not in names.values:
        choices = ['"." for an empty cell', '"#" for none']
        if clues:
            choices.append(f"a clue ({listed((clue.text for clue in clues.values()), 'or')})")
        if puzzle.values:
            choices.append(f"a value ({_values_text(puzzle.values)})")
        raise SpecError(
            f"{quoted(word)} means nothing here; write {listed(choices, 'or')}", position
        )
    if cell not in puzzle.domains:
        raise SpecError('this cell holds no value; write "."', position)
    if names.values[word] not in puzzle.domains[cell]:
        raise SpecError(f"this cell holds {_values_text(puzzle.domains[cell])}", position)
    return names.values[word]


def _values_text(values: tuple[Value, ...]) -> str:
    first, last = values[0], values[-1]
    if isinstance(first, int) and isinstance(last, int) and last - first == len(values) - 1 > 1:
        return f"{first} to {last}"
    return listed(values, "or")
