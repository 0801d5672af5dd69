"""Region queens and Star Battle: square grids of letters or numbers, one after another.

The pieces are kings, since they may not touch but may share a long diagonal.
"""

from collections import Counter
from collections.abc import Iterator, Mapping

from puzzlec.compiler.errors import Source, listed, plural, quoted
from puzzlec.compiler.limits import Limits
from puzzlec.importers.draft import Block, Draft
from puzzlec.importers.reader import Format, Line, Option, rows_of

_ONE_STAR = (
    "one piece in each row, column and region is assumed; for a two-star Star Battle, "
    "use --from regions:stars=2"
)


def read(source: Source, options: Mapping[str, str], limits: Limits) -> Iterator[Draft]:
    stars = int(options.get("stars", 1))
    for lines in _grids(source):
        keys = {"kind": "queens", "pieces": "king", "per_row": stars, "per_column": stars}
        yield Draft(keys | {"regions": _picture(lines)}, () if options else (_ONE_STAR,))


def _labels(line: Line) -> list[str]:
    words = line.entries()
    return words if len(words) > 1 else list(words[0])


def _grids(source: Source) -> Iterator[list[Line]]:
    """The length of a grid's first row says how many rows it has."""
    lines, start = rows_of(source), 0
    while start < len(lines):
        side = len(_labels(lines[start]))
        yield lines[start : start + side]
        start += side


def _picture(lines: list[Line]) -> Block:
    grid = [_labels(line) for line in lines]
    side = len(grid[0])
    for line, labels in zip(lines, grid, strict=True):
        if len(labels) != side:
            raise line.fault(
                f"this row has {plural(len(labels), 'label')}, and line {lines[0].number + 1} "
                f'has {side}; give one a cell, and start a title or a comment with "#"'
            )
        if stray := next((label for label in labels if not label.isalnum()), None):
            raise line.fault(f"{quoted(stray)} is not a label; use letters or numbers", stray)
    if len(grid) != side:
        raise lines[0].fault(f"this grid has {plural(len(grid), 'row')}; a square needs {side}")
    regions = Counter(label for labels in grid for label in labels)
    if len(regions) != side:
        sizes = listed(f"{label} on {size}" for label, size in regions.items())
        raise lines[0].fault(f"a grid of side {side} needs {side} regions; its cells have {sizes}")
    width = max(map(len, regions))
    gap = " " if width > 1 else ""
    return Block([gap.join(label.ljust(width) for label in labels).rstrip() for labels in grid])


def resembles(source: Source) -> bool:
    grids = [[_labels(line) for line in lines] for lines in _grids(source)]
    return bool(grids) and all(map(_is_map, grids))


def _is_map(grid: list[list[str]]) -> bool:
    """Square, with no more labels than one typing error would give."""
    labels = {label for row in grid for label in row}
    square = all(len(row) == len(grid) > 1 for row in grid)
    return square and len(labels) <= len(grid) + 1 and "".join(labels).isalnum()


FORMAT = Format(
    read, resembles, {"stars": Option(r"[1-9][0-9]?", "the pieces in each row, such as 2")}
)
