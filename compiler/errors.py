"""Errors that a user can cure, and the positions they point at."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

#: Characters that would drive a terminal, or reorder the text around them.
CONTROL = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_EXCERPT = 120


@dataclass(frozen=True)
class Source:
    """A text, and what to call it in a message."""

    name: str
    text: str

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def line(self, number: int) -> str:
        return self.lines[number] if 0 <= number < len(self.lines) else ""


@dataclass(frozen=True, slots=True)
class Position:
    """A place in a source. Both numbers count from 0, and are shown from 1."""

    source: Source
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line + 1}:{self.column + 1}"

    def excerpt(self) -> str:
        """The line, with a caret under the column."""
        start = max(0, self.column - _EXCERPT // 2)
        text = self.source.line(self.line).replace("\t", " ")[start : start + _EXCERPT]
        if not text.strip():
            return ""
        number = str(self.line + 1)
        return f"\n  {number} | {text}\n  {' ' * len(number)} | {' ' * (self.column - start)}^"


class PuzzlecError(Exception):
    """The base of every error that puzzlec raises on purpose."""

    def __str__(self) -> str:
        return printable(super().__str__())


class UsageError(PuzzlecError):
    """A request that cannot be carried out as it was made."""


class CannotStart(UsageError):
    """A library or a thread that this machine cannot provide. The message names it."""


class CardFault(PuzzlecError):
    """The GPU has failed in the way that the argument says, so the run has no answer."""

    def __str__(self) -> str:
        return f"the GPU failed: {self.args[0]}. The run is unfinished; --no-gpu does without it"


class SpecError(PuzzlecError):
    """A fault in a user's file. The message names the cure."""

    def __init__(self, message: str, position: Position | None = None) -> None:
        super().__init__(message, position)
        self.message = message
        self.position = position

    def __str__(self) -> str:
        if self.position is None:
            return printable(self.message)
        return printable(f"{self.position}: {self.message}{self.position.excerpt()}")


def printable(text: str) -> str:
    return CONTROL.sub("\ufffd", text)


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'


def listed(words: Iterable[object], last: str = "and", most: int = 20) -> str:
    """Words as a sentence lists them: "I, L and T"."""
    texts = [str(word) for word in words]
    if len(texts) > most:
        texts = [*texts[:most], f"{len(texts) - most} more"]
    return f" {last} ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def suggestion(word: str, known: Iterable[str]) -> str:
    """The cure for a word that is not known: the one that it misspells, or else all of them.

    A word that is merely similar means something else: a nightrider is no knight, heptominoes are
    no hexominoes, and queens-9 is not queens-8.
    """

    def is_slip(typed: str, meant: str) -> bool:
        """One letter too many, too few or wrong, or the right letters out of order."""
        if min(len(typed), len(meant)) < 3 or abs(len(typed) - len(meant)) > 1:
            return False
        if re.findall(r"\d+", typed) != re.findall(r"\d+", meant):
            return False
        same = sum(1 for _ in takewhile(bool, map(str.__eq__, typed, meant)))
        typed, meant = typed[same:], meant[same:]
        one_edit = meant == typed[1:] or meant[1:] in (typed, typed[1:])
        return one_edit or sorted(typed) == sorted(meant)

    names, folded = list(dict.fromkeys(known)), word.casefold()
    near = [name for name in names if name.casefold() == folded]
    near = near or [name for name in names if is_slip(folded, name.casefold())]
    if len(near) == 1:
        return f"did you mean {quoted(near[0])}?"
    return f"choose from {listed(names)}" if names else "there is none to choose from"
