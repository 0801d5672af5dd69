"""What is done on the board, as changes to the spec's text.

Nothing here knows what a word means. It is written in its cell, and the reader accepts the new text
or says why not.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, count, product, zip_longest
from string import ascii_letters
from typing import Any

from puzzlec.compiler.errors import SpecError, UsageError, quoted
from puzzlec.compiler.geometry.board import FREE, WALL, Board
from puzzlec.compiler.geometry.grids import SQUARE, TRIANGLE
from puzzlec.compiler.kinds.logic.puzzle import INWARDS, places_outside
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.reading.boards import read_size
from puzzlec.compiler.reading.document import parse
from puzzlec.compiler.reading.picture import Drawing, TextPicture
from puzzlec.compiler.reading.source import clean
from puzzlec.puzzle import Puzzle, loads, spec_of
from puzzlec.yaml_text import YamlText

Cell = tuple[int, int]
Place = tuple[float, float]  # a cell, or halfway between some; or one step off the board


def board_of(puzzle: Puzzle) -> Board | None:
    """None unless it has a flat one."""
    kind = spec_of(puzzle).kind
    board = getattr(getattr(kind, "puzzle", kind), "board", None)
    return board if isinstance(board, Board) and board.picture.ndim == 2 else None


def other_places(puzzle: Puzzle, board: Board) -> dict[Place, tuple[str, Any]]:
    """Where other keys than `board` have a clue: the key, and its index or its row and column."""
    (rows, columns), keys = board.picture.shape, spec_of(puzzle).kind.keys
    places: dict[Place, tuple[str, Any]] = {}
    for side, step in INWARDS.items():
        places |= {at: (side, n) for n, at in enumerate(places_outside((rows, columns), step))}
    if getattr(keys, "corners", None):
        corners = product(range(rows + 1), range(columns + 1))
        places |= {(r - 0.5, c - 0.5): ("corners", (r, c)) for r, c in corners}
    if getattr(keys, "points", None):
        points = product(range(2 * rows - 1), range(2 * columns - 1))
        places |= {(r / 2, c / 2): ("points", (r, c)) for r, c in points}
    return {at: entry for at, entry in places.items() if getattr(keys, entry[0], None)}


def with_word(text: str, at: Cell, typed: str) -> tuple[str, str]:
    """The new text, and the word that was taken: "q" may mean "Q", and "57" in a sudoku "7"."""
    puzzle, typed = loads(text), " ".join(typed.split()) or FREE
    if (board := board_of(puzzle)) is None:
        raise UsageError("this puzzle has no flat board; change it in the text")
    faults = []
    for word in dict.fromkeys([typed, typed.upper(), typed[-1], typed[-1].upper()]):
        try:
            new = board_of(loads(changed := _written(puzzle, board, at, word)))
        except SpecError as fault:
            faults.append(fault.message)
            continue
        if new and _marks_beside(new, at) == _marks_beside(board, at):
            return changed, word
        faults.append(f"{quoted(word)} would shift the other cells; type one mark")
    raise UsageError(faults[0])


def _marks_beside(board: Board, at: Cell) -> dict[tuple[int, ...], str]:
    return {cell: board.picture[cell] for cell in board.numbered if cell != at}


def with_words(text: str, words: Iterable[tuple[Sequence[int], str]]) -> str:
    for (row, column), word in words:
        text, _ = with_word(text, (row, column), word)
    return text


def with_facts(text: str, facts: Sequence[Mapping[str, Any]]) -> str:
    """With these facts of a solution as givens: values in cells, or pieces that are laid."""
    kind: Any = spec_of(loads(text)).kind
    if any("lies" in fact for fact in facts):
        givens = kind.givens_in(facts)
    else:
        givens = [[*fact["at"], fact["is"]] for fact in facts if "at" in fact]
        if hasattr(kind, "all_keys") and not kind.all_keys.clues:  # so a word can only be a value
            return with_words(text, ((at, str(value)) for *at, value in givens))
    return YamlText(text).with_keys(kind.keys_giving(givens) if givens else {}, comments=True)


def _written(puzzle: Puzzle, board: Board, at: Cell, word: str) -> str:
    spec = YamlText(spec_of(puzzle).source.text)
    key, index = other_places(puzzle, board).get(at, ("board", at))
    if isinstance(index, int):
        return spec.with_entry(key, index, word)
    return spec.with_keys(_keys_with(puzzle, board, key, index, word), comments=True)


def _keys_with(puzzle: Puzzle, board: Board, key: str, at: Cell, word: str) -> dict[str, Any]:
    """A word for the board may belong in another key's picture, or be a given."""
    kind = spec_of(puzzle).kind
    keys: Any = kind.keys
    if key == "board" and getattr(keys, "points", None) and word != WALL and board.has(at):
        key, at = "points", (2 * at[0], 2 * at[1])
    if key != "board":
        return {key: _Rows(getattr(keys, key), board, is_overlay=True).text_with(at, word)}
    if hasattr(keys, "tiles") and word != WALL and board.has(at):
        others = [one for one in kind.keys_giving([])["given"] if one["at"] != list(at)]
        return {"given": others + _tile(word, at, keys.tiles)}
    if word == FREE and isinstance(given := getattr(keys, "given", None), str):
        key = "given" if _Rows(given, board).word(at) not in (FREE, WALL) else key
    drawing = getattr(keys, key)
    if drawing is None or _is_size(drawing, board):
        text = spec_of(puzzle).source.text
        whole = board_of(loads(text, {"holes": []})) if getattr(keys, "holes", 0) else None
        drawing = _blank(whole or board)
    rows = _Rows(drawing, board)
    is_zeroed = word == FREE and puzzle.kind == "latin" and "0" in chain(*rows.words)
    return {key: rows.text_with(at, "0" if is_zeroed else word)}


def _is_size(drawing: Drawing, board: Board) -> bool:
    """A Latin square's "1200003400000000" is none."""
    with suppress(SpecError):
        if "\n" not in drawing and (size := read_size(drawing)):
            return board.grid is not SQUARE or (size[0], size[-1]) == board.picture.shape
    return False


def _tile(word: str, at: Cell, tiles: Any) -> list[dict[str, Any]]:
    """A tile's name, and perhaps its turn, as a solution shows them: "3b"."""
    turned = re.fullmatch(r"(.+?) ?([a-f]'?)", word)
    if turned and word not in tiles:
        return [{"at": list(at), "tile": turned[1], "turn": turned[2]}]
    return [] if word == FREE else [{"at": list(at), "tile": word}]


def _blank(board: Board) -> str:
    def mark(row: int, column: int) -> str:
        if board.grid is SQUARE:
            return f"{FREE} "
        if not board.has((row, column)):
            return " "
        return "^v"[(row + column + board.parity) % 2] if board.grid is TRIANGLE else FREE

    rows, columns = map(range, board.picture.shape)
    return "".join("".join(mark(r, c) for c in columns).rstrip() + "\n" for r in rows)


class _Rows:
    """A picture as words, each with the blanks before it, so that it keeps its layout."""

    def __init__(self, drawing: Drawing, board: Board, *, is_overlay: bool = False) -> None:
        """An overlay, such as `regions` or `corners`, need not have the board's size."""
        height, width = board.picture.shape
        text = (drawing if isinstance(drawing, str) else "\n".join(drawing)).replace("\t", " ")
        is_square = board.grid is SQUARE
        has_slashes = "\n" not in text or sum(map(bool, text.split("\n"))) != height
        picture = TextPicture.read(str(text), "board", square=is_square, slashes=has_slashes)
        lines = [row.text for row in picture.rows]
        if (
            len(lines) == 1 < height
            and len(marks := re.findall(r"\S", lines[0])) == height * width > width
        ):
            lines = ["".join(marks[at : at + width]) for at in range(0, len(marks), width)]
        has_blanks = any(len(line.split()) > 1 for line in lines)
        if is_overlay or all(len(line.split()) == width for line in lines):
            pattern = r"( *)(\S+)" if has_blanks or width == 1 else r"( *)(\S)"
        elif all(len(line.replace(" ", "")) == width for line in lines):
            pattern = r"( *)(\S)"
        else:  # a blank is a place too
            stride = 2 if is_square and picture.is_spaced else 1
            lines = [line.ljust(stride * (width - 1) + 1) for line in lines]
            pattern = r"(^|.)(.)" if stride == 2 else r"()(.)"
        found = [re.findall(pattern, line) for line in lines]
        self._gaps = [[gap for gap, _ in row] for row in found]
        self.words = [[word for _, word in row] for row in found]

    def word(self, at: Cell) -> str:
        return str(self.words[at[0]][at[1]])

    def text_with(self, at: Cell, word: str) -> str:
        is_aligned = len(word) == len(self.word(at))
        self.words[at[0]][at[1]] = word
        widths = [max(map(len, column)) for column in zip_longest(*self.words, fillvalue="")]

        def line(gaps: list[str], words: list[str]) -> str:
            if is_aligned:
                return "".join(map(str.__add__, gaps, words))
            return " ".join(map(str.ljust, words, widths))

        return "".join(f"{row.rstrip()}\n" for row in map(line, self._gaps, self.words))


class RegionLabels:
    """The key `regions`. On the way to other regions, the text may well be faulty."""

    def __init__(self, text: str, board: Board) -> None:
        source = clean("<text>", text)
        root = parse(source, Limits())
        if not (node := root and root.shape == "mapping" and root.get("regions")):
            raise UsageError('this spec has no "regions"')
        self._spec = YamlText(source.text)
        self._rows = _Rows([row.text for row in node.children] or node.text, board, is_overlay=True)
        self._places = dict(self._laid_over(board))

    def _laid_over(self, board: Board) -> Iterator[tuple[Cell, Cell]]:
        cells = [[c for c, mark in enumerate(row) if mark != WALL] for row in board.picture]
        rows = [r for r, row in enumerate(cells) if row or len(self._rows.words) == len(cells)]
        for index, (row, words) in enumerate(zip(rows, self._rows.words, strict=False)):
            for nth, column in enumerate(cells[row]):
                if (place := nth if len(words) == len(cells[row]) else column) < len(words):
                    yield (row, column), (index, place)

    def labels(self) -> dict[Cell, str]:
        return {cell: self._rows.word(place) for cell, place in self._places.items()}

    def joined(self, cell: Cell, other: Cell | None) -> str:
        """The text with a cell in another's region, or in a new one."""
        labels = self.labels()
        if not {cell, other or cell} <= labels.keys():
            raise UsageError("only the board's cells lie in regions")
        names = chain(ascii_letters[26:], ascii_letters[:26], map(str, count()))
        label = labels[other] if other else next(n for n in names if n not in labels.values())
        picture = self._rows.text_with(self._places[cell], label)
        return self._spec.with_keys({"regions": picture}, comments=True)
