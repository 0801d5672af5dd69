"""Laid pieces as text: each cell shows the name of the piece on it.

If pieces have colours, the board follows once more with those: two solutions may differ in no more.
"""

from collections import Counter
from collections.abc import Callable
from itertools import cycle
from string import ascii_letters

import numpy as np

from puzzlec.compiler.kind import Data
from puzzlec.compiler.kinds.common.dealing import ranks
from puzzlec.compiler.kinds.common.stencils import BoardStencil
from puzzlec.compiler.kinds.packing.looks import NO_COLOUR
from puzzlec.compiler.kinds.packing.reading import PackingSetup
from puzzlec.compiler.model.batch import Batch
from puzzlec.compiler.model.decoding import Decoder, Lookup, Printer

_COLOURS = "\ncolours:\n"


def words(solution: Data) -> list[str]:
    """Each laid piece's name, with a letter to tell copies apart."""
    used = Counter(laid["piece"] for laid in solution)
    letters = {name: cycle(ascii_letters if n > 1 else [""]) for name, n in used.items()}
    return [laid["piece"] + next(letters[laid["piece"]]) for laid in solution]


def show(puzzle: PackingSetup, solution: Data) -> str:
    board = puzzle.board
    marks, colours = ["."] * len(board), [NO_COLOUR] * len(board)
    for name, laid in zip(words(solution), solution, strict=True):
        for place, colour in zip(laid["covers"], colours_in(laid), strict=True):
            cell = board.numbers[tuple(place)]
            marks[cell], colours[cell] = name, colour
    return board.text(marks) + (_COLOURS + board.text(colours) if puzzle.shown else "")


def colours_in(laid: Data) -> list[str]:
    """What a laid piece shows on each cell that it covers."""
    return laid.get("colours") or [NO_COLOUR] * len(laid["covers"])


def printer(puzzle: PackingSetup, decoder: Decoder) -> Printer:
    board, pieces, palette = puzzle.board, puzzle.pieces, [NO_COLOUR, *sorted(puzzle.shown)]
    has_copies = any(piece.copies.hi > 1 for piece in pieces)
    letters = ["", *ascii_letters] if has_copies else [""]
    stencil = BoardStencil(board, [".", *(p.name + letter for p in pieces for letter in letters)])
    plain_word = {piece.name: 1 + n * len(letters) for n, piece in enumerate(pieces)}

    colour_stencil = BoardStencil(board, palette)

    word_of = decoder.lookup(lambda laid: plain_word[laid["piece"]], np.intp, 0)
    area_of = decoder.lookup(lambda laid: len(laid["covers"]), np.intp, 0)
    cells_of = _by_cell(decoder, lambda laid: [board.numbers[tuple(at)] for at in laid["covers"]])
    colours_of = _by_cell(decoder, lambda laid: [*map(palette.index, colours_in(laid))])

    def texts(entries: Batch) -> list[str]:
        names, areas = word_of(entries), area_of(entries)
        if has_copies:
            rank, used = ranks(names)
            names += np.where(used > 1, 1 + rank % len(ascii_letters), 0)
        rows = np.repeat(np.arange(len(entries)), areas.sum(axis=1))
        count, cells = len(entries), cells_of(entries)
        boards = stencil.stamped(count, rows, cells, np.repeat(names.ravel(), areas.ravel()))
        if not puzzle.shown:
            return boards
        colours = colour_stencil.stamped(count, rows, cells, colours_of(entries))
        return [*map(_COLOURS.join, zip(boards, colours, strict=True))]

    return texts


def _by_cell(decoder: Decoder, numbers: Callable[[Data], list[int]]) -> Lookup:
    """From entries to a number for each cell that they cover, end to end.

    Pieces differ in area, and bytes of any lengths are joined quickly.
    """
    packed = decoder.lookup(lambda laid: np.array(numbers(laid), np.intp).tobytes(), object, b"")
    return lambda entries: np.frombuffer(b"".join(packed(entries).ravel().tolist()), np.intp)
