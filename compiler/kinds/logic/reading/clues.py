"""Reads clues: their patterns, the words that fit those, and the numbers outside the board."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from puzzlec.compiler.errors import Position, SpecError, listed, plural, quoted
from puzzlec.compiler.kinds.logic.keys import LogicKeys
from puzzlec.compiler.kinds.logic.puzzle import ARROWS, INWARDS, OUTSIDE, Clue, places_outside
from puzzlec.compiler.kinds.logic.sentences import Cell, Value
from puzzlec.compiler.reading.schema import fault, node_of, number, position_of, words_of

_WILDCARDS = {"N": r"(?P<number>[0-9]{1,18}|\?)", ">": r"(?P<arrow>[\^v<>])"}
_COLOURED = re.compile(r"([0-9]{1,9}|\?)([^0-9].*)")


@dataclass(frozen=True)
class CluePattern:
    text: str
    expression: re.Pattern[str]

    @classmethod
    def read(cls, text: str) -> "CluePattern":
        if text in ("", ".", "#") or re.search(r"[\s,]", text):
            cure = 'write one such as N, N> or w, with no blank or comma; "." and "#" are taken'
            raise fault(text, f"{quoted(text)} cannot be a clue's pattern; {cure}")
        if text.count("N") > 1 or text.count(">") > 1:
            cure = "name two clues, and join them in a cell with a comma"
            raise fault(text, f'a pattern has at most one "N" and one ">"; {cure}')
        return cls(text, re.compile("".join(_WILDCARDS.get(c, re.escape(c)) for c in text)))

    @property
    def has_number(self) -> bool:
        return "N" in self.text

    @property
    def has_direction(self) -> bool:
        return ">" in self.text


def clues_in(
    word: str, place: Cell, position: Position | None, patterns: Mapping[str, CluePattern]
) -> list[Clue]:
    """The clues that a word of the board stands for: none, unless all of it is clues."""

    def fitting(text: str) -> list[Clue]:
        fits = {
            name: found.groupdict()
            for name, pattern in patterns.items()
            if (found := pattern.expression.fullmatch(text))
        }
        if len(fits) > 1:
            message = f"{quoted(text)} fits the clues {listed(fits)}; change a pattern"
            raise SpecError(message, position)
        clues = []
        for name, fit in fits.items():
            numbers = (_number(fit["number"]),) if "number" in fit else ()
            direction = ARROWS.get(fit.get("arrow", ""))
            clues.append(Clue(str(name), place, numbers, direction, text, position))
        return clues

    found: list[list[Clue]] = []
    for text in word.split(","):
        whole = fitting(text)
        if not whole and text.count("\\") == 1 and text != "\\":
            halves = zip(text.split("\\"), "v>", strict=True)
            found += [fitting(half + arrow) for half, arrow in halves if half]
        else:
            found.append(whole)
    return [clue for clues in found for clue in clues] if all(found) else []


def _number(text: str) -> int | None:
    return None if text == "?" else int(text)


def entries_of(keys: LogicKeys, side: str) -> list[str | list[str]] | None:
    """One for each row or column. Without brackets, each word is one."""
    written = getattr(keys, side)
    return [*words_of(written)] if isinstance(written, str) else written


def refuse_grouped_words(keys: LogicKeys) -> None:
    """`left: 1 2, 3` is three rows, or two. That matters if nothing else gives the board's size."""
    for side in INWARDS:
        written = getattr(keys, side)
        if isinstance(written, str) and (node := node_of(written)):
            # YAML may have folded the lines into one, so they are counted in the source.
            first, end = node.start.line + (node.style == ">"), node.end[0] + bool(node.end[1])
            lines = [] if node.style == "|" else node.start.source.lines[first:end]
            groups = re.split(r"[\n,\uff0c\u3001]", written)
            count = max(sum(bool(text.strip()) for text in texts) for texts in (lines, groups))
            if 1 < count < len(words_of(written)):
                cure = f'write a list, as in "{side}: [1 2, 3]"'
                raise fault(written, f"without brackets, each number is a clue of its own; {cure}")


def outside_clues(
    keys: LogicKeys,
    size: tuple[int, int],
    patterns: Mapping[str, CluePattern],
    values: Mapping[str, Value],
) -> Iterator[Clue]:
    for side, direction in INWARDS.items():
        entries = entries_of(keys, side)
        if entries is None:
            continue
        places, noun = places_outside(size, direction), "column" if direction[0] else "row"
        if len(entries) != len(places):
            found = f'"{side}" is for {plural(len(entries), noun)}, but the board has {len(places)}'
            raise fault(keys, f'{found}; write "." for a {noun} without a clue', side)
        for place, entry in zip(places, entries, strict=True):
            position = position_of(entry) or position_of(keys, side)
            words = words_of(entry) if isinstance(entry, str) else entry
            if words == ["."]:
                continue
            clue = Clue(OUTSIDE, place, (), direction, " ".join(words), position)
            if named := clues_in(",".join(words), place, position, patterns):
                for own in named:
                    yield replace(clue, numbers=own.numbers, text=own.text, sort=own.name)
            else:
                yield _with_entry(clue, words, values)


def _with_entry(clue: Clue, words: list[str], values: Mapping[str, Value]) -> Clue:
    """Numbers; a value's name; or numbers with colours, which are values' names or their starts."""
    names = [name for name, value in values.items() if isinstance(value, str)]
    if clue.text in names and not re.fullmatch(r"[0-9]+|\?", clue.text):
        return replace(clue, values=(values[clue.text],))
    found = [*filter(None, map(_COLOURED.fullmatch, words))] if names else []
    if not found:
        return replace(clue, numbers=_outside_numbers(words, clue.position))
    if len(found) < len(words):
        raise SpecError("some of these numbers have no colour; give each one", clue.position)
    colours: list[str] = []
    for word in found:
        meant = [word[2]] if word[2] in names else [x for x in names if x.startswith(word[2])]
        if len(meant) != 1:
            cure = f"write a number and {listed(meant or names, 'or')}"
            raise SpecError(f"{quoted(word[0])} does not name one colour; {cure}", clue.position)
        colours += meant
    numbers = _outside_numbers([word[1] for word in found], clue.position)
    if numbers == (0,):
        raise SpecError("no stretch has the length 0; write 0 without a colour", clue.position)
    return replace(clue, numbers=numbers, values=tuple(colours))


def _outside_numbers(words: list[str], position: Position | None) -> tuple[int | None, ...]:
    if not words:
        raise SpecError('this entry is empty; write "." for no clue, or 0', position)
    try:
        numbers = tuple(None if word == "?" else number(word, "a clue") for word in words)
    except SpecError as error:
        raise SpecError(f'{error.message}; "." is no clue', position) from None
    if len(numbers) > 1 and 0 in numbers:
        raise SpecError("no stretch has the length 0; remove it, or leave it alone", position)
    return numbers
