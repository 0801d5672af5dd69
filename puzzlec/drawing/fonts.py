"""Fonts for PNG: the computer's own where it has one that fits, or else Pillow's."""

from contextlib import suppress
from functools import cache, lru_cache

from PIL import ImageFont

from puzzlec.compiler.errors import UsageError

Font = ImageFont.FreeTypeFont

#: File names on Linux, Windows and macOS, which Pillow seeks in the system's font folders.
_FILES = {
    "plain": ("LiberationSans-Regular.ttf", "arial.ttf", "Arial.ttf"),
    "bold": ("LiberationSans-Bold.ttf", "arialbd.ttf", "Arial Bold.ttf", "DejaVuSans-Bold.ttf"),
    "mono": ("DejaVuSansMono.ttf", "LiberationMono-Regular.ttf", "consola.ttf", "Menlo.ttc"),
}
_BROAD = ("DejaVuSans.ttf", "NotoSansCJK-Regular.ttc", "Arial Unicode.ttf", "msyh.ttc")
_BUILT_IN = ""
_PROBE = 24  # a size at which any two glyphs differ


@cache
def _opened(file: str) -> Font | None:
    with suppress(OSError):
        font = ImageFont.truetype(file, _PROBE) if file else ImageFont.load_default(_PROBE)
        if isinstance(font, Font):
            return font
    return None


@cache
def _has(font: Font, character: str) -> bool:
    """Pillow cannot be asked, but it draws all that a font lacks as it draws a non-character."""
    return character == " " or bytes(font.getmask(character)) != bytes(font.getmask("\uffff"))


@lru_cache(maxsize=256)
def sized(font: Font, size: float) -> Font:
    return font.font_variant(size=size)


def font_for(text: str, face: str) -> tuple[Font, set[str]]:
    """The first font that has the most of a text's characters, and those that it lacks."""
    tried = []
    for font in filter(None, map(_opened, (*_FILES[face], *_BROAD, _BUILT_IN))):
        tried.append((font, lacking := {c for c in text if not _has(font, c)}))
        if not lacking:
            break
    if not tried:
        raise UsageError("this Pillow was built without FreeType; reinstall it, or draw to .svg")
    return min(tried, key=lambda one: len(one[1]))
