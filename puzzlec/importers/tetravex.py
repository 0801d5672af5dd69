"""Tetravex: a tile a line, as the digits north, west, east, south. `@` fixes one where it is."""

import re
from collections.abc import Iterator, Mapping
from math import isqrt

from puzzlec.compiler.errors import Source, plural
from puzzlec.compiler.limits import Limits
from puzzlec.importers.draft import Draft, Lines
from puzzlec.importers.reader import Format, rows_of


def read(source: Source, options: Mapping[str, str], limits: Limits) -> Iterator[Draft]:
    if not (lines := rows_of(source)):
        return
    side = isqrt(len(lines))
    tiles, given = {}, []
    for index, line in enumerate(lines):
        if not (found := re.fullmatch(r"([0-9]{4})(@?)", "".join(line.entries()))):
            raise line.fault('a tile is four digits, leading zeros too, then "@" if it is fixed')
        north, west, east, south = list(found[1])
        tiles[str(index + 1)] = f"{north} {east} {south} {west}"
        if found[2]:
            given.append({"at": list(divmod(index, side)), "tile": index + 1})
    if side * side != len(lines):
        message = f"a square board cannot take {plural(len(lines), 'tile')}"
        raise lines[-1].fault(f"{message}; give {side**2} or {(side + 1) ** 2}")
    keys = {"kind": "tiles", "board": f"{side}x{side}", "rotate": False, "tiles": Lines(tiles)}
    yield Draft(keys | ({"given": Lines(given)} if given else {}))


def resembles(source: Source) -> bool:
    texts = [" ".join(line.entries()) for line in rows_of(source)]
    return bool(texts) and all(re.fullmatch(r"[0-9]{4} ?@?", text) for text in texts)


FORMAT = Format(read, resembles)
