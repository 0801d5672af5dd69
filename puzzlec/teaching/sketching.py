"""A board that is partly decided, as text: what is forced, and what is still possible.

1     2/3   2/3        ? stands for a line that is open, or for more than three values
4     ?     .
"""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from puzzlec.compiler.geometry.board import padded, width
from puzzlec.teaching.words import Spot, Words

OPEN = "?"
LEGEND = f'The solutions differ at each "{OPEN}", and where a cell has a choice such as 2/3.'
_MOST_SHOWN = 3


def sketch(words: Words[Any], forced: Collection[int], possible: Collection[int]) -> list[str]:
    """`possible` has the forced options too."""
    marks, ways = words.background(), defaultdict[Spot, dict[str, bool]](dict)
    for option in sorted(possible):
        for spot, mark in words.marks(option).items():
            ways[spot][mark] = ways[spot].get(mark, False) or option in forced
    for spot, found in ways.items():
        is_short = 1 < len(found) <= _MOST_SHOWN and all(map(str.isalnum, found))
        open_mark = "/".join(found) if is_short else OPEN
        mark = next((mark for mark, is_forced in found.items() if is_forced), open_mark)
        printed = marks.get(spot, ".")
        marks[spot] = mark if printed == "." else printed + mark.strip(".")
    rows, columns = (sorted({spot[axis] for spot in marks}) for axis in (0, 1))
    size = {x: max(width(marks.get((y, x), "")) for y in rows) for x in columns}
    lines = (" ".join(padded(marks.get((y, x), ""), size[x]) for x in columns) for y in rows)
    return [line.rstrip() for line in lines]
