"""Latin squares and sudoku. An option writes one digit in one cell."""

import re
from collections.abc import Iterator, Sequence
from math import isqrt
from random import Random
from typing import Annotated, Any

import numpy as np

from puzzlec.compiler.builder import Builder
from puzzlec.compiler.errors import SpecError, listed, plural, quoted
from puzzlec.compiler.geometry.board import FREE, Board
from puzzlec.compiler.geometry.grids import SQUARE
from puzzlec.compiler.kind import Data, Kind, Lowering, SpecKeys
from puzzlec.compiler.kinds.common.stencils import SLOT, Stencil
from puzzlec.compiler.kinds.logic.added import AddedRules
from puzzlec.compiler.kinds.logic.keys import NamedNumbers, NamedPaths, Rules
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.model import Symmetry
from puzzlec.compiler.model.arrays import Ints
from puzzlec.compiler.model.batch import PAD, Batch
from puzzlec.compiler.model.decoding import Decoder, Printer
from puzzlec.compiler.model.names import Pattern, address, texts
from puzzlec.compiler.reading.boards import Regions, read_size
from puzzlec.compiler.reading.picture import Drawing, Row, TextPicture
from puzzlec.compiler.reading.schema import about, fault

SYMBOLS = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
Mark = tuple[str, Row, int]  # with the column of the row at which it stands


class LatinKeys(SpecKeys, kw_only=True):
    board: Annotated[Drawing | None, about("A side, or a picture with . for open cells")] = None
    boxes: Annotated[Drawing | None, about("The size of a box, such as 3x3, or none")] = None
    regions: Annotated[Drawing | None, about("A picture with one label a cell")] = None
    diagonals: Annotated[bool, about("Both long diagonals hold every digit")] = False
    rules: Rules = []
    paths: NamedPaths = {}
    numbers: NamedNumbers = {}


class Latin(Kind[LatinKeys]):
    Keys = LatinKeys
    view = "puzzlec.views.latin:LatinView"
    starter = """\
kind: latin
title: A small sudoku
boxes: 2x2          # rows by columns; "none" for a plain Latin square
board: |
  1...
  ..2.
  .3..
  ...4
# diagonals: true   # the long diagonals hold every digit too
# regions: AABB/AABB/CCDD/CCDD
"""

    def __init__(self, keys: LatinKeys, limits: Limits) -> None:
        super().__init__(keys, limits)
        regions = None if keys.regions is None else Regions(keys.regions)
        #: The digit in each cell, or 0.
        self.givens = self._read_givens(regions)
        self.side = side = isqrt(len(self.givens))
        self.board = Board(SQUARE, np.full((side, side), FREE))
        if side in (4, 6, 9, 16) and self.givens.any() and keys.boxes is None and not regions:
            box = f"{isqrt(side)}x{side // isqrt(side)}"
            cure = f'state "boxes: {box}" or "regions", or "boxes: none" for a plain Latin square'
            raise fault(keys, f"is this a sudoku? {cure}", "board")
        self.box = self._read_box()
        #: By sort, then by name: cells that hold every digit once.
        self.groups = self._read_groups(regions)
        self.rules = AddedRules(keys, self.board, range(1, side + 1), limits)

    def _read_givens(self, regions: Regions | None) -> Ints:
        drawing = self.keys.board
        if drawing is None and regions is None:
            raise fault(self.keys, 'the spec needs the key "board"; add a side, as in "board: 4"')
        size: tuple[int, ...] | None = regions.size() if regions and drawing is None else None
        if drawing is not None and not _is_picture(drawing):
            size = read_size(drawing)
        if size is None and drawing is not None:
            return self._read_picture(drawing)
        if size is None or len(size) > 2 or size[0] != size[-1]:
            raise fault(self.keys, "a Latin square is square; give its side, as in 9", "board")
        self.expect_size(7 * size[0] ** 3)
        return np.zeros(size[0] ** 2, np.int64)

    def _read_picture(self, drawing: Drawing) -> Ints:
        rows = TextPicture.read(drawing, "board", words=True).flat("this board")
        side = len(rows)
        self.expect_size(7 * max(side, *(isqrt(len(row.text)) for row in rows)) ** 3)
        if side == 1 and len(marks := _marks(rows[0], 0)) in (16, 81):
            side = isqrt(len(marks))
        else:
            marks = []
            for row in rows:
                if len(found := _marks(row, side)) != side:
                    cure = f"a board of {plural(side, 'row')} needs {side}, and one line 16 or 81"
                    raise SpecError(f"this row has {plural(len(found), 'mark')}; {cure}", row.start)
                marks += found
        if {".", "0"} <= {text for text, _, _ in marks}:
            where = next(row.position(column) for text, row, column in marks if text == "0")
            raise SpecError('open cells are "." or "0", not both; digits start at 1', where)
        return np.array([_digit(mark, side) for mark in marks])

    def _read_box(self) -> tuple[int, int] | None:
        boxes = self.keys.boxes
        if boxes is None or (isinstance(boxes, str) and boxes.casefold() == "none"):
            return None
        size = read_size(boxes)
        if size is None or len(size) > 2 or size[0] * size[-1] != self.side:
            cure = 'write rows x columns, or "none"'
            raise fault(boxes, f"a box must have {self.side} cells; {cure}")
        return size[0], size[-1]

    def _read_groups(self, regions: Regions | None) -> dict[str, dict[str, Ints]]:
        def by(labels: Sequence[object], group: Ints) -> dict[str, Ints]:
            return {str(label): (group == n).nonzero()[0] for n, label in enumerate(labels)}

        side, (row, column) = self.side, self.board.cells.T
        groups = {"row": by(range(side), row), "column": by(range(side), column)}
        if self.box:
            height, width = self.box
            groups["box"] = by(range(side), row // height * height + column // width)
        if self.keys.diagonals:
            groups["diagonal"] = by(["down"], row - column) | by(["up"], row + column + 1 - side)
        if regions:
            labels, region = regions.on(self.board)
            for label, size in zip(labels, np.bincount(region[region >= 0]).tolist(), strict=True):
                if size != side:
                    message = f"region {label} has {plural(size, 'cell')}; give it {side}"
                    raise fault(self.keys, message, "regions")
            groups["region"] = by(labels, region)
        return groups

    def lower(self, *, merged: bool = False) -> Lowering:
        build, side, cells = Builder(), self.side, self.board.cells
        cell, digit = np.divmod(np.arange(side**3), side)
        options = build.options(Pattern("{} at {}", digit + 1, cells[cell])).reshape(-1, side)
        cell_items = build.items("cell", Pattern("cell {}", cells))
        build.cover(options, cell_items[:, None])
        build.number(options.ravel(), digit + 1)
        for sort, groups in self.groups.items():
            group, wanted = np.divmod(np.arange(len(groups) * side), side)
            names = Pattern(f"the {{}} in {sort} {{}}", wanted + 1, texts(groups)[group])
            items = build.items(sort, names).reshape(-1, 1, side)
            build.cover(options[np.array([*groups.values()], int).reshape(-1, side)], items)
        given = np.flatnonzero(self.givens)
        names = Pattern("the given {} at {}", self.givens[given], cells[given])
        givens = build.items("given", names)
        build.cover(options[given, self.givens[given] - 1], givens)
        for name, order in self.board.sweeps():
            build.decide(name, givens, cell_items[order])

        def symmetries() -> Iterator[Symmetry]:
            every = [group for groups in self.groups.values() for group in groups.values()]
            kept = {frozenset(group.tolist()) for group in every}
            for motion, image in self.board.symmetries():
                moved = {frozenset(image[group].tolist()) for group in every}
                if moved == kept and np.array_equal(self.givens[image], self.givens):
                    yield Symmetry(motion.name, motion.mirror, options[image].ravel())

        decode = Decoder(side**3, lambda chosen: (chosen % side + 1).tolist(), row_length=side)
        lowering = Lowering(build.build(), decode, symmetries)
        return self.rules.on(lowering, lambda: (options.ravel(), cell, digit + 1), symmetric=merged)

    def judge(self, solution: Data) -> str | None:
        if [len(row) for row in solution] != [self.side] * self.side:
            return "the cells do not hold one digit each"
        digits = [digit for row in solution for digit in row]
        for cell, given in enumerate(self.givens.tolist()):
            if given not in (0, digits[cell]):
                return f"the given {given} at {address(divmod(cell, self.side))} is changed"
        for sort, groups in self.groups.items():
            for name, cells in groups.items():
                if sorted(digits[cell] for cell in cells) != list(range(1, self.side + 1)):
                    return f"{sort} {name} does not hold every digit once"
        return self.rules.broken_by(zip(self.board.cells.tolist(), digits, strict=True))

    def show(self, solution: Data) -> str:
        return self._laid_out([[*map(self._symbol, row)] for row in solution])

    def _symbol(self, digit: int) -> str:
        return SYMBOLS[digit - 1] if self.side <= len(SYMBOLS) else f"{digit:3}"

    def _laid_out(self, rows: list[list[str]]) -> str:
        height, width = self.box or (self.side, self.side)
        lines = []
        for index, row in enumerate(rows):
            line = " | ".join(" ".join(row[n : n + width]) for n in range(0, len(row), width))
            if index and index % height == 0:
                lines.append("".join("+" if mark == "|" else "-" for mark in line))
            lines.append(line)
        return "\n".join(lines)

    def printer(self, decoder: Decoder) -> Printer:
        side = self.side
        symbols = [self._symbol(digit) for digit in range(1, side + 1)]
        slot = SLOT * len(symbols[0])
        stencil = Stencil(self._laid_out([[slot] * side] * side).replace(slot, SLOT), symbols)

        def squares(options: Batch) -> list[str] | None:
            is_whole = options.shape[1] == side * side and options.min() != PAD
            return stencil.filled(options % side) if is_whole else None

        return squares

    def conventions(self) -> list[str]:
        own = [
            f"each {listed(self.groups)} holds every digit once",
            "swapped digits count separately",
        ]
        return own + self.rules.conventions()

    def givens_in(self, solution: Data) -> list[Data]:
        """[row, column, digit] for each open cell."""
        places = self.board.cells[self.givens == 0].tolist()
        return [[row, column, solution[row][column]] for row, column in places]

    def keys_giving(self, givens: list[Data]) -> dict[str, Any]:
        digits = self.givens.reshape(self.side, self.side).copy()
        for row, column, digit in givens:
            digits[row, column] = digit
        blank = ".".rjust(len(self._symbol(1)))
        rows = (" ".join(self._symbol(d) if d else blank for d in row) for row in digits.tolist())
        keys = {"board": "".join(f"{row.strip()}\n" for row in rows)}
        if self.keys.boxes is None and self.keys.regions is None:
            keys["boxes"] = "none"  # with givens, it might be taken for a sudoku
        return keys

    @classmethod
    def random_keys(cls, rng: Random) -> dict[str, Any]:
        from puzzlec.compiler.kinds.common.chance import some
        from puzzlec.compiler.kinds.logic.random_rules import with_random_rules

        side = rng.choice([2, 3, 3, 4, 4, 4, 5, 6])
        height = 2 if side in (4, 6) else 1
        digits = rng.sample("123456"[:side], side)
        shown = rng.choice([0, 0.15, 0.3]) + side // 5 * 0.25
        starts = (side // height * (row % height) + row // height for row in range(side))
        solved = ([digits[(start + column) % side] for column in range(side)] for start in starts)
        rows = ["".join(digit if rng.random() < shown else "." for digit in row) for row in solved]
        labels = [label for label in "abcdef"[:side] for _ in range(side)]
        one, other = rng.sample(range(len(labels)), 2)
        labels[one], labels[other] = labels[other], labels[one]
        regions = "/".join("".join(labels[row * side :][:side]) for row in range(side))
        keys = {
            "board": "/".join(rows) if shown else side,
            "boxes": rng.choice(["none", f"{height}x{side // height}"]),
        } | some(rng, 0.2, diagonals=[True], regions=[regions])
        return with_random_rules(rng, keys, range(1, side + 1))


def _is_picture(drawing: Drawing) -> bool:
    """Whether digits alone draw a board, where elsewhere they would give a size."""
    if isinstance(drawing, str):
        return len(drawing.strip()) > 8
    return (len(drawing) > 2 or len(set(drawing)) > 1) and all(
        len(row) == len(drawing) for row in drawing
    )


def _marks(row: Row, side: int) -> list[Mark]:
    words = [(word[0], row, word.start()) for word in re.finditer(r"\S+", row.text)]
    # "10 1 2 ..." with a number missing must not pass for the marks 1, 0, 1, 2.
    if len(words) == side > 1 or (side > 9 and len({len(word) for word, _, _ in words}) > 1):
        return words
    return [(mark, row, n) for n, mark in enumerate(row.text) if mark != " "]


def _digit(mark: Mark, side: int) -> int:
    text, row, column = mark
    if text in (".", "0"):
        return 0
    if text.isascii() and text.isdigit() and len(text) < 9:
        digit = int(text)
    else:
        digit = SYMBOLS.find(text.upper()) + 1 if len(text.upper()) == 1 else 0
    if not 1 <= digit <= side:
        last = SYMBOLS[side - 1] if side <= len(SYMBOLS) else side
        cure = f'use 1 to {last}, and "." for an open cell'
        message = f"{quoted(text)} is not a symbol of a board of side {side}; {cure}"
        raise SpecError(message, row.position(column))
    return digit
