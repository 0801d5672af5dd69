"""Nonograms: what `.non` files and webpbn's XML share."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import cycle
from typing import Any, NamedTuple

from puzzlec.importers.draft import SpecDraft
from puzzlec.importers.hues import hue_names
from puzzlec.importers.reader import Line

BLACK = "black"
_HEX = re.compile(r"#?((?:[0-9a-f]{3}){1,2})", re.IGNORECASE)
_SPARE = ("f00", "0c0", "00f", "ff0", "f80", "80a", "0ff", "f0f", "840", "888")


class Run(NamedTuple):
    length: int
    colour: str = BLACK


Lines = list[list[Run]]


def draft(
    start: Line, rows: Lines, columns: Lines, palette: Mapping[str, str], credits: Mapping[str, str]
) -> SpecDraft:
    """`palette` has hex codes. `credits` has texts, under "title" and any other names."""
    if not rows or not columns:
        raise start.fault("this nonogram needs the numbers of its rows and of its columns")
    across, down = _totals(rows), _totals(columns)
    for colour in (across - down) + (down - across):
        found = f"the rows have {across[colour]} {colour} cells, and the columns {down[colour]}"
        raise start.fault(f"{found}; look for a line that is lost or mistyped")
    texts = {name: " ".join(text.split()) for name, text in credits.items()}
    keys: dict[str, Any] = {"kind": "nonogram", "title": texts.pop("title", "")}
    keys["source"] = "; ".join(filter(None, texts.values()))
    names = dict.fromkeys(across, "")
    if len(across) > 1:
        names = _colour_names(sorted(across), palette)
        keys |= {"kind": "colour-nonogram", "cells": ["white", *names.values()]}
    for side, lines in (("top", columns), ("left", rows)):
        keys[side] = [
            " ".join(f"{n}{names[colour]}" for n, colour in line) or "0" for line in lines
        ]
    return SpecDraft({key: value for key, value in keys.items() if value})


def _colour_names(colours: list[str], palette: Mapping[str, str]) -> dict[str, str]:
    """White is the background. Colours without a code are told apart by those of `_SPARE`."""
    from PIL.ImageColor import colormap, getrgb

    css = {name: getrgb(name) for name in reversed(colormap)}  # of twins, "cyan" and not "aqua"
    codes = []
    for colour, spare in zip(colours, cycle(_SPARE)):
        found = _HEX.fullmatch(palette.get(colour, "000" if colour == BLACK else ""))
        codes.append(getrgb(f"#{found[1] if found else spare}"))
    return dict(zip(colours, hue_names([css["white"], *codes], css)[1:], strict=True))


def _totals(lines: Lines) -> Counter[str]:
    totals = Counter[str]()
    for line in lines:
        for run in line:
            totals[run.colour] += run.length
    return totals
