"""Names for colours that a file gives as red, green and blue."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import dist

_COMMON_COLOURS = {
    "red": (255, 0, 0),
    "green": (0, 192, 0),
    "blue": (0, 0, 255),
    "yellow": (255, 255, 0),
    "orange": (255, 128, 0),
    "purple": (128, 0, 160),
    "cyan": (0, 255, 255),
    "magenta": (255, 0, 255),
    "brown": (128, 64, 0),
    "black": (0, 0, 0),
    "grey": (128, 128, 128),
    "white": (255, 255, 255),
}


def hue_names(
    colours: Iterable[Sequence[int]], known: Mapping[str, Sequence[int]] = _COMMON_COLOURS
) -> list[str]:
    """Each after the nearest known colour. A second red is `red2`."""
    names, used = [], Counter[str]()
    for channels in colours:
        name = min(known, key=lambda name: dist(known[name], channels))
        used[name] += 1
        names.append(name if used[name] == 1 else f"{name}{used[name]}")
    return names
