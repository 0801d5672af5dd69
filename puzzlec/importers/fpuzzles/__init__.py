"""Variant sudokus from f-puzzles: its JSON, or an address that holds that JSON packed.

`constraints.yaml` says what each key means. Any other key might be a rule, and is refused.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from math import isqrt
from typing import Any
from urllib.parse import unquote

import msgspec

from puzzlec.compiler.errors import Source, listed, quoted
from puzzlec.compiler.limits import Limits
from puzzlec.importers.draft import SpecDraft, merged
from puzzlec.importers.fpuzzles.lz import unpacked
from puzzlec.importers.fpuzzles.marks import Cells, Constraint, Entry, Sudoku
from puzzlec.importers.puzzlink.codes import Unsupported
from puzzlec.importers.puzzlink.layers import Cell
from puzzlec.importers.reader import NAMED, Format, FormatOption, Line, sound, uncommented

#: Packed JSON starts with N4I.
_PACKED = re.compile(r"(?:\?load=|fpuz(?:zles)?|^[\s\"']*)(N4I[A-Za-z0-9+/]*)")
_SITE = re.compile(r"f-puzzles\.com/|sudokupad\.|crackingthecryptic\.com/", re.IGNORECASE)
_DRAWINGS = ("line", "cage", "text", "circle", "rectangle")
_DOTS = ("difference", "ratio", "xv")  # read first, since other rules ask where they are missing
_NO_RULES = ("solution", "highlightConflicts", "disabledlogic", "truecandidatesoptions")


class Square(msgspec.Struct, forbid_unknown_fields=True, rename="camel"):
    value: int | None = None
    given: bool | None = None
    region: int | msgspec.UnsetType | None = msgspec.UNSET  # None is no region
    parity: str | None = None
    given_pencil_marks: list[int] | None = None
    center_pencil_marks: Any = None
    corner_pencil_marks: Any = None
    c: Any = None  # its colour
    c_array: Any = None
    highlight: Any = None


class Puzzle(msgspec.Struct):
    size: int
    grid: list[list[Square]]
    title: str | None = None
    author: str | None = None
    ruleset: str | None = None
    negative: list[str] | None = None


@cache
def constraints() -> dict[str, Constraint | None]:
    table = files(__package__).joinpath("constraints.yaml").read_bytes()
    return msgspec.yaml.decode(table, type=dict[str, Constraint | None])


def read(source: Source, options: Mapping[str, str], limits: Limits) -> Iterator[SpecDraft]:
    for line, text in _texts(uncommented(source), limits):
        try:
            draft = _draft(msgspec.json.decode(text, type=dict[str, Any]), options)
        except (msgspec.DecodeError, RecursionError) as error:
            raise line.fault(f"this JSON cannot be imported as f-puzzles': {error}") from None
        except Unsupported as error:
            raise line.fault(f"this puzzle cannot be imported, since it has {error}") from None
        yield sound(draft, line, limits)


def _texts(lines: list[Line], limits: Limits) -> Iterator[tuple[Line, str]]:
    if lines and lines[0].text.lstrip().startswith("{"):
        yield lines[0], "\n".join(line.text for line in lines)
        return
    for line in lines:
        found = _PACKED.findall(unquote(line.text))
        if not found and ("://" in line.text or _SITE.search(line.text)):
            cure = 'open it in f-puzzles, and export the long address, with "?load="'
            raise line.fault(f"this address does not hold an f-puzzles sudoku; {cure}")
        yield from ((line, unpacked(packed, line, limits)) for packed in found)


def _draft(data: dict[str, Any], options: Mapping[str, str]) -> SpecDraft:
    puzzle = msgspec.convert(data, Puzzle, strict=False)  # other programs write "5" or 5.0
    side = puzzle.size
    if not 1 <= side <= 16 or {len(puzzle.grid), *map(len, puzzle.grid)} != {side}:
        raise Unsupported("a grid that is not a square of its size, from 1 to 16")
    squares = {(r, c): x for r, row in enumerate(puzzle.grid) for c, x in enumerate(row)}
    notes = _left_out(data, [*squares.values()], options)
    regions, layout = _regions(side, squares)
    sudoku = Sudoku(side, regions, _marks(data, puzzle, squares))
    for key in sorted(sudoku.marks, key=lambda key: key not in _DOTS):
        irregular = f"{key} irregular" if "regions" in layout else ""
        constraint = constraints().get(irregular, constraints()[key])
        if not constraint or constraint.side not in (0, side):
            raise Unsupported(f'"{key}" on a board of this size or with these regions')
        sudoku.add(key, constraint)
    for cell, square in squares.items():
        if digits := square.given_pencil_marks:
            sudoku.rule([[cell]], sum=digits, say=f"{cell} holds {listed(digits, 'or')}")
    keys: dict[str, Any] = {
        "kind": "variant-sudoku",
        "title": puzzle.title,
        "source": puzzle.author,
    }
    takes_all = options.get("entered") == "given"
    givens = {
        cell: str(x.value) for cell, x in squares.items() if x.value and (x.given or takes_all)
    }
    keys["board"] = sudoku.grid.picture(sudoku.grid.words or givens)
    keys["given"] = sudoku.grid.words and givens and sudoku.grid.picture(givens)
    if side != 9 and "whisper" in sudoku.keys.get("paths", ()):
        keys["numbers"] = {"gap": (side + 1) // 2}
    keys = merged(merged(keys, layout), sudoku.keys)
    if puzzle.ruleset:
        keys["meta"] = {"rules": " ".join(puzzle.ruleset.split())}
        notes.append('the rules in words are kept in "meta" and not read; add any that has no mark')
    return SpecDraft({key: value for key, value in keys.items() if value}, tuple(notes))


def _left_out(data: dict[str, Any], squares: list[Square], options: Mapping[str, str]) -> list[str]:
    """Notes on what may or may not be part of the puzzle, if the user has said which."""
    drawn = []
    for key in _DRAWINGS:
        entries = msgspec.convert(data.get(key) or [], list[dict[str, Any]])
        if not all(x.get("fromConstraint") or x.get("isNewConstraint") for x in entries):
            drawn.append(f'a drawn "{key}"')
    drawn += ["coloured cells"] * any(x.c or x.c_array or x.highlight for x in squares)
    drawn += ["pencil marks"] * any(x.center_pencil_marks or x.corner_pencil_marks for x in squares)
    if drawn and "drawings" not in options:
        cure = "if no rule depends on that, use --from fpuzzles:drawings=ignore"
        raise Unsupported(f"{listed(drawn)}, whose meaning the file does not give; {cure}")
    if any(x.value and not x.given for x in squares):
        if "entered" not in options:
            cure = "use --from fpuzzles:entered=given, or entered=ignore"
            raise Unsupported(f"digits that are entered and not given; {cure}")
        drawn += ["entered digits"] * (options["entered"] == "ignore")
    return [f"left out: {listed(drawn)}"] if drawn else []


def _regions(side: int, squares: dict[Cell, Square]) -> tuple[list[Cells], dict[str, Any]]:
    """The regions, and the keys that say them. A cell names its own only if that is not its box."""
    height = max(rows for rows in range(1, isqrt(side) + 1) if side % rows == 0)
    boxes = {(r, c): r // height * height + c // (side // height) for r, c in squares}
    own = {cell: x.region for cell, x in squares.items() if x.region is not msgspec.UNSET}
    labels = {cell: str(n + 1) for cell, n in (boxes | own).items() if n is not None}
    regions = [[c for c in labels if labels[c] == label] for label in sorted({*labels.values()})]
    if any(len(region) != side for region in regions):
        raise Unsupported(f"a region that does not have {side} cells")
    if height > 1 and boxes | own == boxes:
        return regions, {}
    rule = {"each": "region", "distinct": "value", "say": "No digit repeats in a region"}
    picture = Sudoku(side, [], {}).grid.picture(labels)
    return regions, {"boxes": "none", "regions": picture, "rules": [rule]}


def _marks(
    data: dict[str, Any], puzzle: Puzzle, squares: dict[Cell, Square]
) -> dict[str, list[Entry]]:
    """The entries of each constraint. One that is only switched on has a single, empty entry."""
    others = (*Puzzle.__struct_fields__, *_DRAWINGS, *_NO_RULES)
    written = {key: value for key, value in data.items() if value and key not in others}
    written |= {f"negative {key}": True for key in puzzle.negative or []}
    for (r, c), square in squares.items():
        if square.parity:
            written = merged(written, {square.parity.lower(): [{"cell": f"R{r + 1}C{c + 1}"}]})
    if unknown := [quoted(key) for key in written if key not in constraints()]:
        raise Unsupported(f"the constraint {listed(unknown)}")
    marks = {k: msgspec.convert([{}] if v is True else v, list[Entry]) for k, v in written.items()}
    if "negative ratio" in marks and any(x.text not in ("", "2") for x in marks.get("ratio", [])):
        raise Unsupported('"negative ratio" beside a ratio other than 2')
    return marks


def likeness(source: Source) -> float:
    lines = [unquote(line.text) for line in uncommented(source)]
    if lines and lines[0].lstrip().startswith("{"):
        is_ours = '"size"' in source.text and re.search(r'"grid"\s*:\s*\[\s*\[\s*\{', source.text)
        return NAMED if is_ours else 0
    addresses = sum(1 for line in lines if _PACKED.search(line) or _SITE.search(line))
    return NAMED if 3 * addresses >= len(lines) > 0 else 0


FORMAT = Format(
    read,
    likeness,
    {
        "drawings": FormatOption("ignore", "ignore, if no rule depends on drawings or colours"),
        "entered": FormatOption("given|ignore", "given or ignore, for digits that are not givens"),
    },
)
