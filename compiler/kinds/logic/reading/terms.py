"""Reads the small words of a rule: filters, scopes, views and targets."""

import re
from typing import Any

from puzzlec.compiler.errors import SpecError, listed, quoted, suggestion
from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.puzzle import INWARDS, OUTSIDE
from puzzlec.compiler.kinds.logic.reading.vocabulary import (
    FILTERS,
    SCOPES,
    TARGETS,
    VIEWS,
    WINDOW,
    Vocabulary,
    is_number,
)
from puzzlec.compiler.model.names import address
from puzzlec.compiler.reading.boards import read_cell
from puzzlec.compiler.reading.schema import Term, fault, folded, keyword, number

_NEEDS = {
    "value": "cells",
    "group": "cells",
    "visited": "lines: centres",
    "straight": "lines: centres",
    "turn": "lines: centres",
    "linked": "lines: centres",
    "part": "parts: true",
    "region": "regions",
    "border": "regions",
    "inside": "a loop",
    "facing": "diagonals",
}
#: A value or a clue may have one of these names, and is then meant.
_UNRESERVED: tuple[s.Filter, ...] = ("inside", "below", "facing")


def members_of(term: Term, noun: str) -> list[Any]:
    """A list's members, also those of lists within it. Anything else is its only member."""
    if not isinstance(term, list):
        return [term]
    if not term:
        raise fault(term, f"this list is empty; put a {noun} in it")
    return [member for entry in term for member in members_of(entry, noun)]


def _tagged(term: dict[str, Any], tags: list[str], noun: str) -> tuple[str, Any]:
    """The two halves of `{not: black}`."""
    if len(term) != 1:
        forms = listed((f"{{{tag}: ...}}" for tag in tags), "or")
        raise fault(term, f"a {noun} in braces has one key; write {forms}")
    ((tag, argument),) = term.items()
    return keyword(tag, tags, f"a key of a {noun}"), argument


def _unknown(term: str, noun: str, known: list[str]) -> SpecError:
    if not term:
        return fault(term, f'a {noun} is missing here; quote one that starts with "#"')
    return fault(term, f"{quoted(term)} is not a {noun}; {suggestion(term, known)}")


def _require(term: str, names: Vocabulary) -> None:
    word = folded(term)
    if term in names.values:  # another kind's piece
        raise fault(term, f"{quoted(term)} is also a word of the rules; rename the piece")
    if word in _NEEDS:
        names.require(term, word, _NEEDS[word])


def read_filter(term: Term, names: Vocabulary, *, has_anchor: bool = False) -> s.Filter:
    passing = _filter(term, names)
    if not has_anchor and any(map(s.is_relative, (passing, *s.filters_in(passing)))):
        cure = 'let "each" name a clue or a value, and use this in "only" or as in "count"'
        raise fault(term, f"this compares a cell with another, and names no other; {cure}")
    return passing


def read_two_filters(term: Term, names: Vocabulary, *, has_anchor: bool = False) -> list[s.Filter]:
    if not isinstance(term, list) or len(term) != 2:
        raise fault(term, "two filters belong here; write them as in [black, white]")
    return [read_filter(member, names, has_anchor=has_anchor) for member in term]


def _filter(term: Term, names: Vocabulary) -> s.Filter:
    if isinstance(term, list):
        return s.AnyOf(tuple(_filter(member, names) for member in members_of(term, "filter")))
    if isinstance(term, dict):
        return _filter_in_braces(term, names)
    for word in FILTERS:
        if folded(term) == word:
            _require(term, names)
            return word
    if term in names.values:
        return s.HasValue(names.values[term])
    if term in names.clues:
        names.read.add(term)
        return s.HasClue(str(term))
    if term in names.numbers and names.is_numeric:
        return s.HasValue(names.whole_number(term, term))
    for later in _UNRESERVED:
        if folded(term) == later:
            _require(term, names)
            return later
    if folded(term) == OUTSIDE:
        raise fault(term, 'no cell holds a clue "outside"; write "each: outside, in: ray"')
    raise _unknown(term, "filter", [*names.clues, *FILTERS, *names.values])


def _filter_in_braces(term: dict[str, Any], names: Vocabulary) -> s.Filter:
    tag, argument = _tagged(term, ["not", "same", "plus", "within"], "filter")
    if tag == "not":
        return s.Not(_filter(argument, names))
    if tag == "plus":
        names.require_numbers(term, tag)
        target = read_target(argument, names)
        if s.target_has(target, "clue", "half", "first"):
            raise fault(argument, '"plus" takes numbers; write one such as 1, or [-1, 1]')
        return s.Plus(target)
    word = folded(argument) if isinstance(argument, str) else ""
    if tag == "within" and word == "value":
        names.require_numbers(term, "within: value")
        return s.Within(None)
    if tag == "within":
        if not word:
            raise fault(argument, '"within" takes a number of steps, or "value"; write one')
        return s.Within(names.whole_number(argument, argument))
    for same in (s.Same("value"), s.Same("region"), s.Same("part")):
        if word == same.of:
            names.require(argument, word, _NEEDS[word])
            return same
    raise fault(argument, '"same" takes "value", "region" or "part"; write one')


def read_scopes(each: Term, view: Term, names: Vocabulary) -> tuple[s.Scope, ...]:
    scopes = []
    for term in members_of(each, "scope"):
        scope = _scope(term, names)
        if isinstance(scope, s.Anchors):
            scope = s.Anchors(scope.at, _views(view, term, scope.at, names), scope.sort, scope.side)
        elif view is not None:
            cure = 'remove it, or let "each" name a clue or a value, as in "each: number"'
            raise fault(view, f'"in" looks out from one cell, and this "each" names none; {cure}')
        scopes.append(scope)
    return tuple(scopes)


def _scope(term: Term, names: Vocabulary) -> s.Scope:
    if isinstance(term, dict):
        return _scope_in_braces(term, names)
    for word in SCOPES:
        if folded(term) == word:
            _require(term, names)
            if word == "long diagonal" and len({*names.puzzle.size}) > 1:
                raise fault(term, 'only a square board has long diagonals; try "diagonal"')
            names.read.add(word)
            return word
    if window := WINDOW.fullmatch(term):
        if not int(window[1]) * int(window[2]):
            raise fault(term, "a window has at least one row and one column; write one as 2x2")
        return s.Window(int(window[1]), int(window[2]))
    if term in names.puzzle.paths:
        names.read.add(term)
        return s.Paths(str(term))
    if folded(term) == OUTSIDE and not names.host:
        names.read.add(OUTSIDE)
        return s.Anchors(s.HasClue(OUTSIDE))
    if term in names.values or term in names.clues or folded(term) in FILTERS:
        return s.Anchors(read_filter(term, names))
    if term in names.outside:
        names.read.add(term)
        return s.Anchors(s.HasClue(OUTSIDE), sort=str(term))
    if folded(term) in INWARDS and not names.host:
        return s.Anchors(s.HasClue(OUTSIDE), side=INWARDS[folded(term)])
    if folded(term) in _UNRESERVED or (term in names.numbers and names.is_numeric):
        return s.Anchors(read_filter(term, names))
    known = [*names.clues, *names.outside, *names.puzzle.paths, *SCOPES, *FILTERS, *names.values]
    raise _unknown(term, "scope", known)


def _listed(term: Term, names: Vocabulary) -> s.Listed:
    """A cell may be there twice. Only weights can use that."""
    board, cells, texts = names.puzzle.board, [], []
    if not isinstance(term, list) or not term:
        raise fault(term, "list the cells by their labels, or as in [[0, 0], [0, 1]]")
    for entry in term:
        if isinstance(entry, dict) or not all(isinstance(part, str) for part in entry):
            raise fault(entry, "a cell is a label or [row, column]; write one")
        cells.append(names.puzzle.cells[read_cell(entry, board)])
        texts.append(str(entry) if isinstance(entry, str) else address(cells[-1]))
    return s.Listed(tuple(cells), tuple(texts))


def _path_name(term: Term, tag: str, names: Vocabulary) -> str:
    if not isinstance(term, str) or term not in names.puzzle.paths:
        raise fault(term, f'"{tag}" takes a name in "paths"; write one')
    names.read.add(term)
    return str(term)


def _scope_in_braces(term: dict[str, Any], names: Vocabulary) -> s.Scope:
    tags = ["pair", "run", "group", "not", "steps", "unmarked", "cells"]
    tag, argument = _tagged(term, tags, "scope")
    if tag == "cells":
        return _listed(argument, names)
    if tag == "steps":
        return s.Steps(_path_name(argument, tag, names))
    if tag == "unmarked":
        return s.Unmarked(tuple(_path_name(x, tag, names) for x in members_of(argument, "name")))
    if tag == "pair":
        is_two = isinstance(argument, list) and [isinstance(a, str) for a in argument] == [True] * 2
        steps = [number(step, "a distance") for step in argument] if is_two else []
        if not any(steps):
            raise fault(argument, "a pair lies some rows and columns apart; write [1, 2]")
        return s.Pair(*steps)
    if tag == "run":
        return s.Run(read_filter(argument, names))
    if tag == "not":
        return s.Anchors(read_filter(term, names))
    if isinstance(argument, str) and folded(argument) == "lines":
        names.require(argument, "{group: lines}", "lines: centres")
        return "line group"
    return s.Group(read_filter(argument, names))


def _views(written: Term, anchor: Term, at: s.Filter, names: Vocabulary) -> tuple[s.View, ...]:
    terms = [] if written is None else members_of(written, "view")
    views = tuple(_view(term, names) for term in terms) or ("itself",)
    rays = [view == "ray" or isinstance(view, s.Ray) for view in views]
    if at == s.HasClue(OUTSIDE):
        if not all(rays):
            cure = 'write "in: ray" or "in: {ray: FILTER}"'
            raise fault(written or anchor, f'a clue "outside" has only its ray; {cure}')
    elif isinstance(at, s.HasClue) and names.clues[at.name].has_direction:
        return views
    elif "behind" in views:
        raise fault(
            written, 'only a clue with a direction has a cell behind it; put ">" in its pattern'
        )
    elif any(rays):
        cure = 'put ">" in the clue\'s pattern, or look all four ways with {sight: FILTER}'
        raise fault(written, f"a ray starts at a clue that has a direction; {cure}")
    return views


def _view(term: Term, names: Vocabulary) -> s.View:
    if isinstance(term, dict):
        tag, argument = _tagged(term, ["ray", "sight"], "view")
        through = read_filter(argument, names)
        return s.Ray(through) if tag == "ray" else s.Sight(through)
    for word in VIEWS:
        if folded(term) == word:
            if word in _NEEDS:
                names.require(term, word, _NEEDS[word])
            return word
    if folded(term) == "behind":
        return "behind"
    raise _unknown(term, "view", [*VIEWS, "behind", "{ray: FILTER}", "{sight: FILTER}"])


def read_target(term: Term, names: Vocabulary) -> s.Target:
    if isinstance(term, list):
        return s.OneOf(tuple(read_target(member, names) for member in members_of(term, "target")))
    if isinstance(term, dict):
        return s.Other(read_target(_tagged(term, ["not"], "target")[1], names))
    for word in TARGETS:
        if folded(term) == word:
            return word
    if term in names.numbers:
        names.read.add(term)
        return names.numbers[term]
    ends = re.split(r"\s*\.\.\s*", term)
    if len(ends) > 2 or not all(ends) or (len(ends) == 1 and not is_number(term.removeprefix("-"))):
        known = [*names.numbers, *TARGETS, "a number", "a range such as 0..2 or 1..any"]
        raise _unknown(term, "target", known)
    least = names.whole_number(ends[0], term)
    most = None if folded(ends[-1]) == "any" else names.whole_number(ends[-1], term)
    if most is not None and least > most:
        raise fault(term, f"this range runs backwards; write {most}..{least}")
    return s.Span(least, most)


def read_lengths(term: Term, names: Vocabulary) -> s.Target:
    """The target of `runs`, where a list is the lengths in order."""
    if isinstance(term, dict):
        return s.Other(read_lengths(_tagged(term, ["not"], "target")[1], names))
    if not isinstance(term, list):
        return read_target(term, names)
    lengths = tuple(read_target(member, names) for member in term)
    if lengths == (s.Span(0, 0),):
        return s.Lengths(())
    if s.Span(0, 0) in lengths:
        raise fault(term, "no stretch has the length 0; remove it, or leave it alone")
    return s.Lengths(lengths)
