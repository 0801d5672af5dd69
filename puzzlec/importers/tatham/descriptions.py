"""The codes of the part of an ID that follows the colon, and what its layers describe.

A description is read with a comma after it, so that every layer ends in one.
"""

from string import ascii_letters, digits

from puzzlec.importers.puzzlink import MOST_SIDE
from puzzlec.importers.puzzlink.codes import EMPTY, Code, Damaged, PlaceWords, Token, gap
from puzzlec.importers.puzzlink.layers import LayeredPuzzle, Pair, Read

_STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
_OPERATIONS = {"a": "+", "s": "-", "m": "x", "d": "/"}


def _after_gap(text: str) -> PlaceWords:
    """`_` is a mark, `a` an empty place and a mark, and so on. A number repeats that."""
    empty = 0 if text[0] == "_" else ord(text[0]) - ord("a") + 1
    return ([EMPTY] * empty + ["1"]) * int(text[1:] or 1)


def _stone(letter: str) -> PlaceWords:
    """`a` is 0, `b` an empty place and 0, and so on. Capitals end in 1."""
    return [EMPTY] * (ord(letter.lower()) - ord("a")) + [str(int(letter.isupper()))]


def _character(text: str) -> PlaceWords:
    """A number up to 61, or a full stop for none. Commas divide the sides of a board."""
    if text in ".,":
        return [EMPTY] * (text == ".")
    return [str((digits + ascii_letters).index(text))]


def _list(text: str) -> PlaceWords:
    return [text[:-1].replace(".", " ") or EMPTY]


_LONG_GAP = Token("[zZ]", lambda text: [EMPTY] * 25)
_STONES = [Token("[a-yA-Y]", _stone), _LONG_GAP]
_MOST_POINTS = (2 * MOST_SIDE) ** 2
CODES = {
    "numbers": Code([Token(r"\d{1,9}_?", lambda text: [text.rstrip("_")]), gap("a")]),
    "digits": Code([Token("[0-9A-Z]", list), gap("a")]),
    "one character": Code([Token("[0-9a-zA-Z.,]", _character)]),
    "bracketed": Code([Token(r"\d|\[\d{1,9}\]", lambda text: [text.strip("[]")])]),
    "halves": Code([Token("[LRTB*]", list)]),
    # The last dot ends them, however many places are left.
    "dots": Code([*_STONES, Token(",", lambda text: [EMPTY] * _MOST_POINTS)], _MOST_POINTS),
    "lists": Code([Token(r"(\d{1,9}(\.\d{1,9})*)?[/,]", _list)]),
    "gaps": Code([Token("[_a-y]", _after_gap), _LONG_GAP]),
    "counted gaps": Code([Token(r"[_a-y]\d{0,4}", _after_gap), _LONG_GAP]),
    "stones": Code(_STONES),
    "operations": Code([Token(r"[asmd]\d{1,18}", lambda text: [text[1:] + _OPERATIONS[text[0]]])]),
    "pointing": Code([Token(r"\d{1,9}[UDLR]*,", lambda text: [text[:-1]]), gap("a")]),
}


class Board(LayeredPuzzle):
    """A layer of marks has one more after its last place, which closes the last gap."""

    def givens(self, read: Read) -> None:
        """Values, on a board whose numbers are clues."""
        self.cells(read)
        if self.words:
            self.more["given"] = self.picture(self.words)
        self.words = {}

    def stones(self, read: Read) -> None:
        self.cells(_closed(read))

    def given_stones(self, read: Read) -> None:
        self.givens(_closed(read))

    def regions(self, read: Read) -> None:
        """The borders row by row, and then column by column."""
        across, down = self.sides()
        pairs = across + sorted(down, key=lambda pair: pair[0][::-1])
        words = _closed(read)(len(pairs), "borders")
        self.fences = {pair for pair, word in zip(pairs, words, strict=True) if word != EMPTY}

    def cages(self, read: Read) -> None:
        """On a board that has regions too."""
        cages = Board(self.height, self.width)
        cages.regions(read)
        self.caged = cages._regions()

    def totals(self, read: Read) -> None:
        self.cells(read)
        totals = [" ".join(filter(None, map(self.words.get, cage))) for cage in self.caged]
        pairs = zip(totals, self.caged, strict=True)
        cages = [{"clue": total or "?", "cells": [*map(list, cage)]} for total, cage in pairs]
        self.more["paths"], self.words = {"cage": cages}, {}

    def all_sides(self, read: Read) -> None:
        self.outside(read, ("top", "left", "bottom", "right"))

    def plates(self, read: Read) -> None:
        """Each cell is the left, right, top or bottom half of one, or `*` if it is alone."""
        cells = self.all_cells()
        halves = dict(zip(cells, read(len(cells), "cells"), strict=True))
        plates = [
            (one, other)
            for pairs, letters in zip(self.sides(), ("LR", "TB"), strict=True)
            for one, other in pairs
            if halves[one] + halves[other] == letters
        ]
        if 2 * len(plates) != sum(half != "*" for half in halves.values()):
            raise Damaged("a plate lacks its other half")
        self.fences = {*self.sides_without(plates)}

    def greater(self, read: Read) -> None:
        self.more["paths"] = {"less": [[[*other], [*one]] for one, other in self._pointers(read)]}

    def adjacent(self, read: Read) -> None:
        dots = sorted({tuple(sorted(pair)) for pair in self._pointers(read)})
        self.more["paths"] = {"dot": [[*map(list, dot)] for dot in dots]}

    def _pointers(self, read: Read) -> list[Pair]:
        """Each cell has a digit or 0, and the directions of the neighbours that it points at."""
        cells, pairs = self.all_cells(), []
        for (r, c), word in zip(cells, read(len(cells), "cells"), strict=True):
            if digit := word.rstrip("UDLR.").lstrip("0"):
                self.words[r, c] = digit
            steps = [_STEPS[letter] for letter in word if letter in _STEPS]
            pairs += [((r, c), (r + down, c + across)) for down, across in steps]
        return pairs


def _closed(read: Read) -> Read:
    def words(places: int, noun: str) -> PlaceWords:
        *found, last = read(places + 1, noun)
        if last == EMPTY:
            raise Damaged(f"it has more than the {places:,} {noun} that its size allows")
        return found

    return words
