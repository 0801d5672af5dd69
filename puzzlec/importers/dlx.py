"""The input of Knuth's DLX1, DLX2 and DLX3: a line of items, then one option a line.

| a comment
a 2|b 0:3|c | x y
a b x:R
"""

from collections.abc import Iterator, Mapping

from puzzlec.compiler.errors import Position, Source, listed, plural, quoted, suggestion
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.model import bounds_text
from puzzlec.importers.draft import Draft, Lines
from puzzlec.importers.reader import Format, Line, lines_of

_LONGEST_NAME = 100  # Knuth's programs stop at 8, and other solvers do not


def read(source: Source, options: Mapping[str, str], limits: Limits) -> Iterator[Draft]:
    if not (lines := _lines(source)):
        return
    limits.enforce("values", sum(len(line.text.split()) for line in lines), Position(source))
    primary, secondary = _items(lines[0])
    kept, dropped = [], []
    for line in lines[1:]:
        words = _option(line, primary, secondary)
        if any(word in primary for word in words):
            # A spec separates words by commas too, so a name with one needs a list.
            kept.append(words if "," in line.text else " ".join(words))
        else:
            dropped.append(line.number + 1)
    keys = {"kind": "cover", "items": list(primary) if {*primary.values()} == {"1"} else primary}
    keys |= {"shared": list(secondary)} if secondary else {}
    note = (
        f"left out, as Knuth's programs do: {plural(len(dropped), 'option')} with no primary "
        f"item (line {listed(dropped)})"
    )
    yield Draft({**keys, "options": Lines(kept)}, (note,) if dropped else ())


def _lines(source: Source) -> list[Line]:
    return [line for line in lines_of(source, None) if not line.text.lstrip().startswith("|")]


def _items(line: Line) -> tuple[dict[str, str], dict[str, str]]:
    """The primary and the secondary items, each with its bounds."""
    primary: dict[str, str] = {}
    secondary: dict[str, str] = {}
    side = primary
    for word in line.text.split():
        if word == "|" and side is primary:
            side = secondary
            continue
        bounds, bar, name = word.rpartition("|")
        if not 0 < len(name) <= _LONGEST_NAME or ":" in name or (bar and side is secondary):
            raise line.fault(
                f"{quoted(word)} is not an item; write name, 2|name or 0:3|name for each "
                'primary item, then one "|" between blanks, then the secondary names',
                word,
            )
        if name in primary or name in secondary:
            raise line.fault(f"the item {quoted(name)} is listed twice; remove one", word)
        side[name] = _bounds(line, bounds) if bar else "1"
    return primary, secondary


def _bounds(line: Line, text: str) -> str:
    lower, colon, upper = text.partition(":")
    lo, hi = line.whole(lower, "a bound"), line.whole(upper if colon else lower, "a bound")
    if lo > hi:
        raise line.fault(f"these bounds run backwards; write {hi}:{lo}", text)
    return bounds_text(lo, hi)


def _option(line: Line, primary: Mapping[str, str], secondary: Mapping[str, str]) -> list[str]:
    words, seen = line.text.split(), set()
    for word in words:
        name, colon, colour = word.partition(":")
        if name not in primary and name not in secondary:
            cure = suggestion(name, [*primary, *secondary])
            raise line.fault(f"{quoted(name)} is not on the line of items; {cure}", word)
        if colon and (name in primary or not colour):
            raise line.fault(f"{quoted(word)}: write name:colour, for a secondary item", word)
        if name in seen:
            raise line.fault(f"this option names {quoted(name)} twice; remove one", word)
        seen.add(name)
    return words


def resembles(source: Source) -> bool:
    if source.name.removesuffix(".gz").endswith(".dlx"):
        return True
    items, *options = [line.text.split() for line in _lines(source)] or [[]]
    names = {word.rpartition("|")[2] for word in items}
    used = {word.partition(":")[0] for words in options for word in words}
    return len(names) == len(items) > 1 and bool(used) and used <= names


FORMAT = Format(read, resembles)
