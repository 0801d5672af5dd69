"""Sudoku, 9 by 9: a puzzle a line, or a row a line, with or without rules between the boxes."""

import re
from collections.abc import Iterator, Mapping

from puzzlec.compiler.errors import Source, plural, quoted
from puzzlec.compiler.limits import Limits
from puzzlec.importers.draft import Block, Draft
from puzzlec.importers.reader import Format, Line, every_line

SIDE = 9
_CELLS = SIDE * SIDE
_MARK = r"[0-9._*?xX-]"
#: The first long field, even a mistyped one: a later one may be the solution.
_PUZZLE = re.compile(rf"""[^\s,;:|"']{{{_CELLS // 2},}}""")
_RULE = re.compile(r"\D*(?:[-=─━═]{3}|-\+-)\D*")
_PUNCTUATION = re.compile(r"""[\s,;|!│┃║"'\[\](){}]""")


def read(source: Source, options: Mapping[str, str], limits: Limits) -> Iterator[Draft]:
    rows: list[tuple[Line, str]] = []
    for line, marks in _marked(source):
        if stray := re.sub(_MARK, "", marks):
            cure = 'use 1 to 9, and "." or 0 for an open cell'
            raise line.fault(f"{quoted(stray[0])} is not a mark of a sudoku; {cure}", stray[0])
        if len(marks) != SIDE and (rows or len(marks) != _CELLS):
            cure = f"a row needs {SIDE}" + ("" if rows else f", and a whole puzzle {_CELLS}")
            raise line.fault(f"this line has {plural(len(marks), 'mark')}; {cure}")
        rows.append((line, marks))
        if len(cells := "".join(marks for _, marks in rows)) == _CELLS:
            yield _draft(rows[0][0], cells)
            rows = []
    if rows:
        raise rows[0][0].fault(f"this grid has {plural(len(rows), 'row')}; give it {SIDE}")


def _marked(source: Source) -> Iterator[tuple[Line, str]]:
    """The lines that hold cells, each with its marks."""
    lines = [(line, _spreadsheet_row(line)) for line in every_line(source)]
    # A row of empty cells is part of a grid only if that is how the file writes open cells.
    empty_is_open = any(cells and any(cells) and not all(cells) for _, cells in lines)
    for line, cells in lines:
        marks = _PUNCTUATION.sub("", line.text)
        if _is_decoration(line.text):
            continue
        if puzzle := _PUZZLE.search(line.text):
            yield line, puzzle[0]
        elif cells and empty_is_open:
            yield line, "".join(cell or "." for cell in cells)
        elif marks:
            yield line, marks


def _spreadsheet_row(line: Line) -> list[str] | None:
    cells = [cell.strip(' "') for cell in re.split(r"[,;\t]", line.text)]
    return cells if len(cells) == SIDE and all(len(cell) <= 1 for cell in cells) else None


def _is_decoration(text: str) -> bool:
    """A rule between boxes, or a title such as `Grid 01`."""
    if len(text) > 2 * _CELLS or "." * SIDE in text:
        return False
    if _RULE.fullmatch(text):
        return True
    return bool(re.search(r"[^\W\d_xX]{3}", text)) and len(re.findall(r"[0-9.]", text)) < SIDE


def _draft(start: Line, cells: str) -> Draft:
    if "0" in cells and not cells.isdigit():
        raise start.fault("open cells are 0 or another mark, not both; digits start at 1")
    cells = re.sub(r"[^1-9]", ".", cells)
    rows = [cells[first : first + SIDE] for first in range(0, _CELLS, SIDE)]
    return Draft({"kind": "latin", "boxes": "3x3", "board": Block(rows)})


def resembles(source: Source) -> bool:
    found = [marks for _, marks in _marked(source)]
    whole = bool(found) and sum(map(len, found)) % _CELLS == 0
    return whole and all(len(m) in (SIDE, _CELLS) and re.fullmatch(f"{_MARK}+", m) for m in found)


FORMAT = Format(read, resembles)
