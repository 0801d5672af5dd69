"""The styles, scripts and pictures that all pages share. It knows no kind.

    page("steps", "Four cards", data, ["board.js", "steps.js"], board=board(painter), ending="")

`base.css` has the colours, light and dark, and the controls. `board.js` finds and marks the cells
and edges of a picture.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from importlib.resources import files
from itertools import islice
from string import Template
from typing import Any

from puzzlec.compiler.errors import UsageError, printable
from puzzlec.compiler.kind import Lowering
from puzzlec.drawing import svg
from puzzlec.drawing.colours import QUIET
from puzzlec.drawing.painter import Address, Move, Painter
from puzzlec.drawing.scene import Path, Picture, Point, Text, extent, transformed

MOST_MOVES = 30_000
_RULER = 0.045  # the height of a coordinate, as a share of the picture's longer side


def _assets(*names: str) -> str:
    return "\n".join(files(__package__).joinpath(name).read_text("utf-8") for name in names)


def as_text(words: str) -> str:
    """A user's words, as HTML."""
    return escape(printable(words))


def page(
    name: str, title: str, data: Any, scripts: Iterable[str], topic: str = "", **parts: str
) -> str:
    """One file, which may fetch nothing. The scripts find `data` under that name.

    Its body is NAME.html, with HTML in place of each `$part`, and its style is NAME.css.
    """
    parts |= {"title": as_text(title), "controls": _assets("stepper.html")}
    compact = printable(json.dumps(data, ensure_ascii=False, separators=(",", ":")))
    return Template(_assets("frame.html")).substitute(
        title=as_text(f"{title}: {topic}" if topic else title),
        style=_assets("base.css") + _assets("stage.css", f"{name}.css"),
        body=Template(_assets(f"{name}.html")).substitute(parts),
        data=compact.replace("<", "\\u003c"),  # so that no name can end the script element
        script=_assets(*scripts),
    )


def board(
    painter: Painter[Any],
    picture: Picture | None = None,
    *,
    coordinates: bool = False,
    more: Mapping[Address, Path] | None = None,
) -> str:
    """The empty board, or a picture of the same layout, as the SVG that `board.js` takes.

    Over it lies an unseen `<polygon data-at="row,column">` for each of the painter's `places`
    and `margins`, and for any `more`.
    """
    picture, places = picture or painter.board(), painter.places()
    size = max(picture.width, picture.height) * _RULER
    rulers = [*_rulers(places, min(size, 0.4 * (painter.cell_width or 0)))] if coordinates else []
    margin = 2 * rulers[0].size if rulers else 0
    corner = margin * (1 + 1j)
    frame = svg.points([-corner, picture.size + corner])
    outlines = (
        f'<polygon data-at="{",".join(map(str, at))}" points="{svg.points(outline)}"/>'
        for at, outline in {**(more or {}), **places, **painter.margins()}.items()
    )
    return (
        f'<svg viewBox="{frame}" role="img" aria-label="The board" font-family="{svg.SANS}">\n'
        f'<g class="picture">\n{svg.fragment(picture.shapes)}</g>\n'
        f'<g class="rulers{" beside-clues" * bool(painter.margins())}">{svg.fragment(rulers)}</g>\n'
        f'<g class="places" fill="none">{"".join(outlines)}</g>\n</svg>'
    )


def _rulers(places: Mapping[Address, Path], size: float) -> Iterator[Text]:
    """The number of each row at the left, and of each column above."""
    rows, columns = {}, {}
    for at, outline in places.items():
        if len(at) == 2:
            corner, span = extent(outline)
            rows[at[0]], columns[at[1]] = (corner + span / 2).imag, (corner + span / 2).real
    yield from (Text(str(row), complex(-size, y), size, QUIET) for row, y in rows.items())
    yield from (Text(str(column), complex(x, -size), size, QUIET) for column, x in columns.items())


def moves_of(painter: Painter[Any], lowering: Lowering) -> list[Move]:
    moves = list(islice(painter.moves(lowering), MOST_MOVES + 1))
    if len(moves) > MOST_MOVES:
        raise UsageError(f"a page takes at most {MOST_MOVES:,} moves; try a smaller board")
    return moves


def as_data(painter: Painter[Any], moves: Iterable[Move]) -> dict[str, Any]:
    """For `moves.js`. Moves that look alike share one drawing, each at an origin of its own."""
    places, drawings, rows = painter.places(), dict[str, int](), []
    for move in moves:
        outline = move.ends or places[move.at[0]]
        origin = sum(outline) / len(outline)
        drawing = svg.fragment(transformed(shape, -origin) for shape in move.shapes())
        number, points = drawings.setdefault(drawing, len(drawings)), _pairs([origin, *move.ends])
        rows.append([*move[:4], int(move.is_blank), move.pose, number, points])
    return {"moves": rows, "drawings": [*drawings], "overlay": svg.fragment(painter.overlay())}


def _pairs(points: Sequence[Point]) -> list[tuple[float, float]]:
    return [(round(point.real, 1), round(point.imag, 1)) for point in points]
