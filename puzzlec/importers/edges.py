"""Edge-matching lists in the style of Eternity II: a tile a line, with 0 for the border.

The files do not say in which order they list a tile's edges, and some do not give the board's
size. The zeros often tell both: there are as many as the rim is long, and a corner's two are
neighbours. Where they do not tell, the user must.
"""

import re
from collections.abc import Iterator, Mapping
from math import isqrt
from typing import NamedTuple

from puzzlec.compiler.errors import Source, plural
from puzzlec.compiler.limits import Limits
from puzzlec.importers.draft import Draft, Lines
from puzzlec.importers.reader import Format, Line, Option, rows_of

Size = tuple[int, int]
_CLOCKWISE = "nesw"
_CUSTOMARY = (_CLOCKWISE, "nswe")
_SIDES = {
    word: side
    for side, words in zip(
        _CLOCKWISE, ("north top up", "east right", "south bottom down", "west left"), strict=True
    )
    for word in (side, *words.split())
}


class Tile(NamedTuple):
    line: Line
    edges: list[int]  # as written

    def clockwise(self, order: str) -> list[int]:
        return [self.edges[order.index(side)] for side in _CLOCKWISE]

    def is_strip(self, order: str) -> bool:
        """Whether it has borders on opposite sides, which fits only a board one cell wide."""
        north, east, south, west = self.clockwise(order)
        return not (north or south) or not (east or west)


def read(source: Source, options: Mapping[str, str], limits: Limits) -> Iterator[Draft]:
    header, titled, rows = _parts(source)
    if not rows:
        return
    tiles = _tiles(rows)
    zeros = sum(tile.edges.count(0) for tile in tiles.values())
    if "size" in options:
        sides = [int(side) for side in options["size"].split("x")]
        size = (sides[0], sides[-1])
    else:
        size = _size(header, rows, zeros)
    if size[0] * size[1] != len(tiles):
        message = f"a board of {size[0]}x{size[1]} does not take {plural(len(tiles), 'tile')}"
        raise (header or rows[0]).fault(f"{message}; correct the list, or use edges:size=RxC")
    framed = zeros == 2 * sum(size) and options.get("border") != "none"
    if zeros and not framed and "border" not in options:
        raise rows[0].fault(
            f"the rim has {2 * sum(size)} edges, but the tiles show 0 on {zeros}; correct the "
            "list, or say what 0 is with edges:border=0 or edges:border=none"
        )
    order = _order([*tiles.values()], options.get("order", titled), framed and min(size) > 1)
    keys = {"kind": "tiles", "board": f"{size[0]}x{size[1]}"}
    keys |= {"border": "0"} if framed or options.get("border") == "0" else {}
    laid = {name: " ".join(map(str, tile.clockwise(order))) for name, tile in tiles.items()}
    note = f"the file's edges were read in the order {order}; here they run clockwise from the top"
    yield Draft({**keys, "tiles": Lines(laid)}, (note,))


def _parts(source: Source) -> tuple[Line | None, str | None, list[Line]]:
    """The line with the size, the order that column titles give, and the lines of tiles."""
    rows = rows_of(source)
    header = rows.pop(0) if rows and len(rows[0].entries()) <= 2 else None
    titles = [word.casefold() for word in rows[0].entries()] if rows else []
    order = "".join(_SIDES.get(title, "?") for title in titles[-4:])
    if sorted(order) == sorted(_CLOCKWISE):
        return header, order, rows[1:]
    return header, None, rows


def _tiles(rows: list[Line]) -> dict[str, Tile]:
    tiles: dict[str, Tile] = {}
    width = 5 if len(rows[0].entries()) == 5 else 4
    for count, line in enumerate(rows, 1):
        words = line.entries()
        if len(words) != width:
            raise line.fault(
                f"this line has {plural(len(words), 'number')}, not {width}; give every tile "
                'four edges, after an id or not, and start a comment with "#"'
            )
        name = str(line.whole(words[0].rstrip(":.") or words[0], "an id") if width == 5 else count)
        if name in tiles:
            first = tiles[name].line.number + 1
            raise line.fault(f"the id {name} is on line {first} too; change one")
        tiles[name] = Tile(line, [line.whole(word, "an edge") for word in words[-4:]])
    return tiles


def _size(header: Line | None, rows: list[Line], zeros: int) -> Size:
    """Rows and columns may come out swapped, which only turns the puzzle: its tiles turn too."""
    if header:
        words = [part for word in header.entries() for part in re.split("[xX×]", word, maxsplit=1)]
        sides = [header.whole(word, "the board's size") for word in words]
        if len(sides) > 2:
            raise header.fault("the board's size is one number or two")
        if sides != [len(rows)]:  # some programs start with the number of tiles
            return sides[0], sides[-1]
    for height in range(isqrt(len(rows)), 0, -1):
        width, spare = divmod(len(rows), height)
        if not spare and (zeros == 2 * (height + width) or (not zeros and height == width)):
            return height, width
    raise rows[0].fault(
        f"{plural(len(rows), 'tile')} with 0 on {plural(zeros, 'edge')} do not show the board's "
        "size; correct the list, or give it as in --from edges:size=4x6"
    )


def _order(tiles: list[Tile], stated: str | None, has_corners: bool) -> str:
    orders = [stated] if stated else list(_CUSTOMARY)
    fitting = [o for o in orders if not (has_corners and any(t.is_strip(o) for t in tiles))]
    if not fitting:
        raise next(tile.line for tile in tiles if tile.is_strip(orders[0])).fault(
            f"in the order {orders[0]}, this tile has 0 on opposite sides and fits nowhere; "
            "correct it, or give the file's order as in --from edges:order=nswe"
        )
    if len(fitting) > 1:
        raise tiles[0].line.fault(
            "the file does not show in which order it lists the edges; say so with "
            "--from edges:order=nesw (north, east, south, west), edges:order=nswe or the like"
        )
    return fitting[0]


def resembles(source: Source) -> bool:
    rows = [line.entries() for line in _parts(source)[2]]
    return bool(rows) and all(len(row) in (4, 5) and "".join(row[-4:]).isdigit() for row in rows)


FORMAT = Format(
    read,
    resembles,
    {
        "order": Option(r"(?!.*(.).*\1)[nesw]{4}", "the four sides as listed, such as nswe"),
        "size": Option(r"[1-9][0-9]{0,5}(x[1-9][0-9]{0,5})?", "rows by columns, such as 4x6"),
        "border": Option(r"0|none", "0 if that is the border, none if it is a colour"),
    },
)
