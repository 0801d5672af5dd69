"""The names that a puzzle's rules may use, and which of them they did use."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import get_args

from puzzlec.compiler.errors import quoted
from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.puzzle import DIAGONALS, OUTSIDE, TRIANGLES, LogicPuzzle
from puzzlec.compiler.kinds.logic.reading.clues import CluePattern
from puzzlec.compiler.model import UNBOUNDED
from puzzlec.compiler.pieces import read_bounds
from puzzlec.compiler.reading.schema import fault, folded

SCOPES: tuple[s.ScopeWord, ...] = tuple(w for w in get_args(s.ScopeWord) if w != "line group")
VIEWS: tuple[s.ViewWord, ...] = get_args(s.ViewWord)
FILTERS: tuple[s.FilterWord, ...] = get_args(s.FilterWord)
TARGETS: tuple[s.TargetWord, ...] = get_args(s.TargetWord)
#: No word joins these, since specs may use it as a name. Other words give way to names.
RESERVED = {*SCOPES, *VIEWS, *FILTERS, *TARGETS, OUTSIDE, "lines"}
WINDOW = re.compile(r"([0-9]{1,9})\s*[xX×]\s*([0-9]{1,9})")

_EXAMPLES = {"lines": ' with "centres" or "sides"', "clues": ' with an "N" in a pattern'}
_CURES = {
    "diagonals": 'list "/" and "\\" in "cells"',
    "triangles": f'list {" ".join(map(str, TRIANGLES))} in "cells"',
    "a loop": 'add the rule "loop: true"',
}


def is_number(text: str) -> bool:
    return text.isascii() and text.isdigit()


@dataclass
class Vocabulary:
    #: So far only its board, paths and regions, and what is decided.
    puzzle: LogicPuzzle
    #: By their spelling.
    values: Mapping[str, s.Value] = field(default_factory=dict)
    clues: Mapping[str, CluePattern] = field(default_factory=dict)
    outside: Mapping[str, CluePattern] = field(default_factory=dict)
    numbers: Mapping[str, s.Target] = field(default_factory=dict)
    regions: bool = False
    fleet: s.Fleet | None = None
    has_loop: bool = False
    #: The kind, if it is not `logic` and so has no keys for clues, lines or parts.
    host: str | None = None
    #: The names of clues, paths and numbers that a rule has read, and the words for its scopes.
    read: set[str] = field(default_factory=set)

    @property
    def is_numeric(self) -> bool:
        return any(isinstance(value, int) for value in self.values.values())

    def require(self, term: object, word: str, key: str, example: str = "") -> None:
        """Refuse a word that speaks of what the puzzle lacks. `key` would provide that."""
        present = {
            "cells": self.values,
            "lines": self.puzzle.lines,
            "lines: centres": self.puzzle.lines == "centres",
            "parts: true": self.puzzle.parts,
            "fleet": self.fleet,
            "a loop": self.has_loop,
            "diagonals": self.values.keys() & DIAGONALS.keys(),
            "triangles": self.values.keys() & TRIANGLES.keys(),
            "regions": self.regions,
            "clues": any(pattern.has_number for pattern in self.clues.values()),
        }
        if not present[key]:
            cure = _CURES.get(key) or f'add "{key}"{example or _EXAMPLES.get(key, "")}'
            if self.host:
                cure = f'the kind {self.host} has none, so write the puzzle as "kind: logic"'
            raise fault(term, f"{quoted(word)} needs {key.removesuffix(': true')}; {cure}")
        if key == "regions":
            self.read.add("region")

    def require_numbers(self, term: object, word: str, example: str = "") -> None:
        self.require(term, word, "cells", example)
        if not self.is_numeric:
            cure = 'use "count"' if self.host else 'write a range such as "cells: 1..9"'
            raise fault(term, f'"{word}" needs numbers, and the cells hold names; {cure}')

    def whole_number(self, text: str, term: object) -> int:
        """An end of a range: a number, or the name of one."""
        if is_number(digits := text.removeprefix("-")) and text not in self.numbers:
            if len(digits) > 9:
                raise fault(term, "this number is too big; the most is 999,999,999")
            return int(text)
        named = self.numbers.get(text)
        if not isinstance(named, s.Span) or named.least != named.most:
            cure = f'write one, or add "numbers: {{{text}: 3}}"'
            raise fault(term, f"{quoted(text)} is not a whole number, nor the name of one; {cure}")
        self.read.add(text)
        return named.least


def read_numbers(written: Mapping[str, str], size: tuple[int, int]) -> dict[str, s.Target]:
    numbers: dict[str, s.Target] = {"n": s.Span(max(size), max(size))}
    for name, text in written.items():
        least, most = read_bounds(text, f"the number {quoted(name)}")
        is_any = folded(text) == "any"
        numbers[name] = "any" if is_any else s.Span(least, None if most == UNBOUNDED else most)
    return numbers


def refuse_bad_names(names: Mapping[str, list[str]], values: Iterable[str] = ()) -> None:
    """Of the names of each sort: "value", "clue", "path" or "number". `values` are taken."""
    seen = dict.fromkeys(values, "value")
    for sort, of_sort in names.items():
        for name in of_sort:
            if folded(name) in RESERVED or WINDOW.fullmatch(name):
                raise fault(name, f"{quoted(name)} is a word of the rules; rename the {sort}")
            if sort != "value" and (is_number(name) or ".." in name):
                raise fault(name, f"{quoted(name)} would be read as a number; rename the {sort}")
            if name in seen:
                uses = f"two {sort}s" if seen[name] == sort else f"a {seen[name]} and a {sort}"
                raise fault(name, f"{quoted(name)} names {uses}; rename one")
            seen[name] = sort
