"""A spec before it is text, and the way that a person would lay it out."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from puzzlec.compiler.errors import printable

_PLAIN = re.compile(r"\w[\w.+-]*(?:(?: |:)[\w.+-]+)*|\.")
_WIDTH = 100


@dataclass(frozen=True)
class Block:
    """A picture."""

    rows: Sequence[str]


def picture(size: tuple[int, int], words: Mapping[tuple[int, int], str], blank: str = ".") -> Block:
    """Words in their cells, in columns of one width."""
    rows = [[words.get((r, c), blank) for c in range(size[1])] for r in range(size[0])]
    width = max(len(word) for row in rows for word in row)
    return Block([" ".join(word.ljust(width) for word in row).rstrip() for row in rows])


@dataclass(frozen=True)
class OnePerLine:
    """A list or a mapping with one entry a line. Any other is written in brackets."""

    entries: Sequence[Any] | Mapping[str, Any]


class SpecDraft(NamedTuple):
    keys: Mapping[str, Any]
    notes: tuple[str, ...] = ()  # what was assumed or left out

    def text(self) -> str:
        comments = (f"# {note}" for note in self.notes)
        keys = dict(self.keys)
        for key in ("paths", "rules"):
            if isinstance(keys.get(key), list | dict):
                keys[key] = OnePerLine(keys[key])
        return "\n".join([*comments, *_entries(keys, "")]) + "\n"


def entry_text(key: str, value: Any) -> str:
    """One key of a spec. A picture is a block, and a list of mappings has one on a line."""
    if isinstance(value, str) and "\n" in value:
        value = Block(value.splitlines())
    elif isinstance(value, list) and any(isinstance(entry, dict) for entry in value):
        value = OnePerLine(value)
    return SpecDraft({key: value}).text()


def merged(keys: Mapping[str, Any], more: Mapping[str, Any]) -> dict[str, Any]:
    """Lists are joined, mappings are merged, and any other value in `more` replaces its rival."""
    result = dict(keys)
    for key, value in more.items():
        if isinstance(value, dict):
            value = merged(keys.get(key, {}), value)
        result[key] = keys.get(key, []) + value if isinstance(value, list) else value
    return result


def _entries(entries: Sequence[Any] | Mapping[str, Any], margin: str) -> Iterator[str]:
    if not isinstance(entries, Mapping):
        yield from (f"{margin}- {_inline(entry)}" for entry in entries)
        return
    for key, value in entries.items():
        head = f"{margin}{_inline(key)}:"
        if isinstance(value, Block):
            # YAML takes the margin from the first row, unless it is told.
            yield f"{head} |2" if value.rows[0].startswith(" ") else f"{head} |"
            yield from (f"{margin}  {row}" for row in value.rows)
        elif isinstance(value, OnePerLine) and value.entries:
            yield head
            yield from _entries(value.entries, margin + "  ")
        else:
            yield from _folded(
                head, value.entries if isinstance(value, OnePerLine) else value, margin
            )


def _folded(head: str, value: Any, margin: str) -> Iterator[str]:
    """A value in brackets, broken between its entries where it is too long for a line."""
    if not isinstance(value, list | dict) or not value:
        yield f"{head} {_inline(value)}"
        return
    opening, closing = "[]" if isinstance(value, list) else "{}"
    first, *rest = _parts(value)
    line = f"{head} {opening}{first}"
    for part in rest:
        if len(line) + len(part) + 3 > _WIDTH:
            yield line + ","
            line = f"{margin}  {part}"
        else:
            line += f", {part}"
    yield line + closing


def _parts(value: list[Any] | dict[str, Any]) -> list[str]:
    if isinstance(value, list):
        return [_inline(entry) for entry in value]
    return [f"{_inline(key)}: {_inline(entry)}" for key, entry in value.items()]


def _inline(value: Any) -> str:
    if isinstance(value, list | dict):
        return ("[{}]" if isinstance(value, list) else "{{{}}}").format(", ".join(_parts(value)))
    if isinstance(value, str):
        # A spec's reader never guesses a type, so `no` and `0110` need no quotes.
        plain = _PLAIN.fullmatch(value)
        return value if plain else json.dumps(printable(value), ensure_ascii=False)
    return json.dumps(value)
