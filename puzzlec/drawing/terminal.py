"""A solution's text in the colours of its picture. Only colour is added, never a character."""

from collections.abc import Callable
from functools import cache

from rich.console import COLOR_SYSTEMS, Console
from rich.style import Style

from puzzlec.compiler.kind import Data
from puzzlec.drawing.colours import Colour, ink_on
from puzzlec.drawing.painters import MOST_CELLS, painter_of
from puzzlec.puzzle import Puzzle


def coloured(puzzle: Puzzle) -> Callable[[Data], str]:
    """Like `Kind.show`, in as many colours as standard output has."""
    painter, system = painter_of(puzzle), Console().color_system
    if system is None or painter.cells > MOST_CELLS:
        return puzzle._kind.show

    @cache
    def style(colour: Colour) -> Style:
        return Style(color=ink_on(colour), bgcolor=colour)

    def show(data: Data) -> str:
        text, parts, done = puzzle._kind.show(data), [], 0
        for start, end, colour in painter.highlights(data, text):
            painted = style(colour).render(text[start:end], color_system=COLOR_SYSTEMS[system])
            parts += [text[done:start], painted]
            done = end
        return "".join(parts) + text[done:]

    return show
