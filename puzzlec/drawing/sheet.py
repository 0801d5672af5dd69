"""A sheet is what goes in one file: a heading, groups of pictures, and some small print."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from html import escape
from math import sqrt

from puzzlec.compiler.errors import printable
from puzzlec.drawing import svg
from puzzlec.drawing.colours import INK, PAPER, QUIET
from puzzlec.drawing.scene import Picture, Text, column, flow, paragraphs

_GAP, _MARGIN = 16, 12
_PAGE_WIDTH = 660  # with the margins, this prints unscaled on A4 and on Letter
_SLIDE = 16 / 9
_PAGE = """\
<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
body {{ margin: 24px; font: 14px/1.4 {font}; color: {ink}; background: {paper} }}
h1 {{ font-size: 22px }}
p {{ color: {quiet}; max-width: 50em }}
section {{ display: flex; flex-wrap: wrap; align-items: end; gap: {gap}px; margin: 24px 0 }}
svg {{ flex: none; break-inside: avoid }}
@media print {{ body {{ margin: 0 }} }}
</style>
<h1>{title}</h1>
{body}</html>
"""


@dataclass(frozen=True)
class Sheet:
    title: str
    groups: Sequence[Sequence[Picture]]
    #: A sheet without these is a bare picture for a slide, and does not show its title.
    remarks: Sequence[str] = ()
    #: How many times their own size the pictures must be on paper, if that matters.
    zoom: float | None = None

    @property
    def scale(self) -> float:
        return self.zoom or 1

    def picture(self) -> Picture:
        room, gap = self._room(), _GAP / self.scale
        parts = [flow(group, gap, room, align=0) for group in self.groups if group]
        if self.remarks:
            # The words and the page keep their size on paper, whatever the pictures' is.
            width = max([440 / self.scale, *(part.width for part in parts)])
            heading = paragraphs([self.title], width, Text("", 0, 20 / self.scale, INK, "bold"))
            small_print = paragraphs(self.remarks, width, Text("", 0, 13 / self.scale, QUIET))
            parts = [heading, *parts, small_print]
        return column(parts, gap, align=0).padded(_MARGIN / self.scale)

    def _room(self) -> float:
        """As wide as a page, for a board with pieces that one holds; or else shaped as a slide."""
        pictures = [picture for group in self.groups for picture in group]
        gap, page = _GAP / self.scale, _PAGE_WIDTH / self.scale
        area = sum((picture.width + gap) * (picture.height + gap) for picture in pictures)
        widest = max(picture.width for picture in pictures)
        if len(self.groups) > 1 and area < 2 * page**2:
            return max(widest, page)
        return max(1, round(sqrt(area * _SLIDE) / (widest + gap))) * (widest + gap)

    def svg(self) -> str:
        return svg.document(self.picture(), self.title, self.zoom)

    def html(self) -> str:
        """Each picture is an element of its own, so that a printer splits none of them."""
        element = partial(svg.document, zoom=self.zoom)
        sections = ("".join(map(element, group)) for group in self.groups if group)
        body = [f"<section>\n{section}</section>\n" for section in sections]
        body += [f"<p>{escape(printable(remark))}</p>\n" for remark in self.remarks]
        return _PAGE.format(
            title=escape(printable(self.title)),
            body="".join(body),
            font=svg.SANS,
            ink=INK,
            paper=PAPER,
            quiet=QUIET,
            gap=_GAP,
        )
