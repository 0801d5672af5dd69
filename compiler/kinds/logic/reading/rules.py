"""Reads a rule, and refuses one that makes no sense. `terms.py` reads the words in it."""

from collections import Counter
from typing import get_args

from puzzlec.compiler.errors import listed, plural, quoted
from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.keys import MeasureKeys, RuleKeys
from puzzlec.compiler.kinds.logic.puzzle import DIAGONALS, OUTSIDE
from puzzlec.compiler.kinds.logic.reading.shapes import read_shape
from puzzlec.compiler.kinds.logic.reading.terms import (
    members_of,
    read_filter,
    read_lengths,
    read_scopes,
    read_target,
    read_two_filters,
)
from puzzlec.compiler.kinds.logic.reading.vocabulary import Vocabulary
from puzzlec.compiler.kinds.logic.wording import worded
from puzzlec.compiler.reading.schema import Term, fault, folded, node_of, position_of, read

_MEASURES = [name for name in MeasureKeys.__struct_fields__ if name not in ("is_", "of", "weights")]
_OF_WHOLE_BOARD = {"connected", "loop", "paired", "rectangles"}
_OPERATIONS: tuple[s.Operation, ...] = get_args(s.Operation)


def read_rule(keys: RuleKeys, names: Vocabulary) -> s.Rule:
    sentence = _each(keys, names) if keys.each is not None else _of_whole_board(keys, names)
    say = " ".join((keys.say or "").split()).removesuffix(".")
    return s.Rule(sentence, say or worded(sentence), position_of(keys))


def _written(keys: MeasureKeys) -> list[str]:
    fields = keys.__struct_fields__
    return [name.rstrip("_") for name in fields if getattr(keys, name) is not None]


def _of_whole_board(keys: RuleKeys, names: Vocabulary) -> s.Sentence:
    written = [name for name in _written(keys) if name != "say"]
    if not _OF_WHOLE_BOARD & {*written}:
        cure = 'add one, as in "each: board", or write "connected" or "loop"'
        raise fault(keys, f'this rule has no "each"; {cure}')
    if len(written) > 1:
        raise fault(keys, f"{listed(map(quoted, written))} do not go together; write two rules")
    if keys.loop is not None:
        if keys.loop or not names.values.keys() & DIAGONALS.keys():
            names.require(keys, "loop", "lines")
        return "loop" if keys.loop else "no loop"
    if keys.paired is not None:
        return s.Paired(*read_two_filters(keys.paired, names))
    if keys.rectangles is not None:
        names.require(keys.rectangles, "rectangles", "triangles")
        return s.Rectangles(read_filter(keys.rectangles, names))
    if isinstance(keys.connected, str) and folded(keys.connected) == "lines":
        names.require(keys.connected, "connected: lines", "lines")
        return "connected lines"
    return s.Connected(read_filter(keys.connected, names))


def _each(keys: RuleKeys, names: Vocabulary) -> s.Each:
    for name in sorted(_OF_WHOLE_BOARD & {*_written(keys)}):
        raise fault(keys, f'"{name}" speaks of the whole board; remove "each"', name)
    scopes = read_scopes(keys.each, keys.in_, names)
    anchored = _are_anchored(scopes)
    only = "cell" if keys.only is None else read_filter(keys.only, names, has_anchor=anchored)
    if keys.between is not None:
        _require_order(keys, "between", "between", scopes)
        one, other = read_two_filters(keys.between, names, has_anchor=anchored)
        only = s.Between(one, other, only)
    measure = _measure(keys, scopes, names)
    at_clues = all(isinstance(getattr(scope, "at", None), s.HasClue) for scope in scopes)
    if "facing" in s.filters_in(s.Each((), only, measure)) and not at_clues:
        raise fault(keys.each, 'a diagonal faces a clue on a corner; let "each" name one')
    if only != "cell" and any(isinstance(term, s.Weighted) for term in s.terms_in(measure)):
        raise fault(keys, '"weights" are for all the cells of a path; remove "only" or "between"')
    for scope in scopes:
        if isinstance(scope, s.Listed) and len({*scope.cells}) < len(scope.cells):
            if len(scopes) > 1 or not isinstance(measure, s.Weighted):
                raise fault(keys.each, 'only a sum with "weights" takes a cell twice; remove one')
            return _each_once(scope, measure)
    return s.Each(scopes, only, measure)


def _each_once(scope: s.Listed, measure: s.Weighted) -> s.Each:
    """A cell that is listed twice has both weights."""
    weights: Counter[s.Cell] = Counter()
    for cell, weight in zip(scope.cells, measure.weights, strict=True):
        weights[cell] += weight
    texts = dict(zip(scope.cells, scope.names, strict=True))
    once = s.Listed(tuple(texts), tuple(texts.values()))
    return s.Each((once,), "cell", s.Weighted(tuple(weights.values()), measure.target))


def _are_anchored(scopes: tuple[s.Scope, ...]) -> bool:
    return all(isinstance(scope, s.Anchors) for scope in scopes)


def _require_order(keys: MeasureKeys, key: str, word: str, scopes: tuple[s.Scope, ...]) -> None:
    if not all(map(_has_order, scopes)):
        cure = "use it on rows, columns, runs, paths or one ray"
        raise fault(keys, f'"{word}" needs cells that have an order; {cure}', key)


def _measure(keys: MeasureKeys, scopes: tuple[s.Scope, ...], names: Vocabulary) -> s.Measure:
    written = [name for name in _written(keys) if name in _MEASURES]
    if not written:
        raise fault(keys, f"this rule does not say what must hold; add {listed(_MEASURES, 'or')}")
    if len(written) > 1:
        found = listed(map(quoted, written))
        raise fault(keys, f"{found} cannot share a rule; give each a rule of its own", written[1])
    (name,) = written
    if name in ("count", "runs") and keys.is_ is None:
        raise fault(keys, f'"{name}" needs a number to compare with; add one, as in "is: 1"', name)
    if name not in ("count", "runs") and keys.is_ is not None:
        cure = 'remove it, and write the number as in "sum: 10"'
        raise fault(keys.is_, f'"is" goes only with "count" and "runs"; {cure}')
    if name not in _OPERATIONS and keys.of is not None:
        raise fault(keys, f'"of" goes only with {listed(_OPERATIONS)}; remove it', "of")
    if keys.weights is not None and (name != "sum" or keys.of == "clue"):
        raise fault(keys.weights, '"weights" go only with the "sum" of the values; remove them')
    if name == "any":
        return _either(keys.any, scopes, names)
    measure = _plain_measure(name, keys, names, has_anchor=_are_anchored(scopes))
    term = getattr(keys, name) if keys.is_ is None else keys.is_
    if target := getattr(measure, "target", None):
        _check_target(term if node_of(term) else keys, target, scopes, names)
    is_negative = any(isinstance(x, s.Span) and x.least < 0 for x in s.terms_in(target))
    if is_negative and not isinstance(measure, s.Arithmetic):
        raise fault(term, f'"{name}" cannot be negative; write 0 or more')
    match measure:
        case s.All("clue") | s.First("clue"):
            _check_target(term, "clue", scopes, names)
        case s.Runs(passing, lengths) if all(getattr(x, "views", 0) == ("around",) for x in scopes):
            if s.target_has(lengths, "first", "half"):
                raise fault(term, 'stretches round a cell take numbers or "clue"; write one')
            return s.Ring(passing, lengths)
        case s.Arithmetic(_, total) if keys.weights is not None:
            return _weighted(keys.weights, total, scopes, names)
        case s.Symmetric() if not _are_anchored(scopes) or s.HasClue(OUTSIDE) in s.terms_in(scopes):
            cure = 'let "each" name a clue, as in "each: centre, in: part"'
            raise fault(term, f"a symmetric shape needs a clue or a cell as its centre; {cure}")
    if s.reads_order(measure):
        word = name if name in ("order", "visible", "runs", "borders") else "first"
        is_named = isinstance(measure, s.Differ | s.EqualSums)
        _require_order(keys, name, term if is_named else word, scopes)
    return measure


def _weighted(
    term: Term, target: s.Target, scopes: tuple[s.Scope, ...], names: Vocabulary
) -> s.Weighted:
    if not isinstance(term, list) or not all(isinstance(entry, str) for entry in term):
        raise fault(term, '"weights" is a list of numbers; write one such as [10, 1, -1]')
    if s.target_has(target, "first", "half"):
        raise fault(term, '"weights" go with numbers or "clue"; for "first", use the weight -1')
    for scope in scopes:
        if not isinstance(scope, s.Paths | s.Listed):
            raise fault(term, '"weights" are for paths; let "each" name some, or {cells: [...]}')
        paths = names.puzzle.paths[scope.name] if isinstance(scope, s.Paths) else [scope.cells]
        for cells in paths:
            if len(cells) != len(term):
                found = f"{plural(len(term), 'weight')} for {plural(len(cells), 'cell')}"
                raise fault(term, f"this is {found}; write one for each")
    return s.Weighted(tuple(names.whole_number(entry, entry) for entry in term), target)


def _either(term: Term, scopes: tuple[s.Scope, ...], names: Vocabulary) -> s.Either:
    members = []
    for member in members_of(term, "measure"):
        node = node_of(member)
        assert node is not None
        measure = _measure(read(node, MeasureKeys, 'an entry of "any"'), scopes, names)
        if isinstance(measure, s.Differ | s.Fleet):
            cure = "give it a rule of its own"
            raise fault(
                member,
                f'this compares sets of cells with each other, so it cannot be in "any"; {cure}',
            )
        members.append(measure)
    return s.Either(tuple(members))


def _plain_measure(
    name: str, keys: MeasureKeys, names: Vocabulary, *, has_anchor: bool
) -> s.Measure:
    def passing() -> s.Filter:
        if name in ("all", "first") and isinstance(term, str) and folded(term) == "clue":
            names.require(term, f"{name}: clue", "cells")
            return "clue"
        return read_filter(term, names, has_anchor=has_anchor)

    term = getattr(keys, name)
    where = (node := node_of(keys)) and node.get(name)
    for operation in _OPERATIONS:
        if name == operation:
            _require_numbers(where, name, keys.of or "value", names)
            return s.Arithmetic(operation, read_target(term, names), keys.of or "value")
    if name in ("order", "visible") or term in ("value", "values"):
        names.require(where, name, "cells")
    if name in ("distinct", "equal", "unlike", "unique") and term == "clue":
        _require_numbers(where, f"{name}: clue", "clue", names)
    match name:
        case "count":
            return s.Count(passing(), read_target(keys.is_, names))
        case "runs":
            return s.Runs(passing(), read_lengths(keys.is_, names))
        case "all":
            return s.All(passing())
        case "none":
            return s.Count(passing(), s.Span(0, 0))
        case "first":
            return s.First(passing())
        case "has" if term == "value":
            return s.Complete()
        case "consecutive" | "has":
            names.require_numbers(where, name)
            return s.Has() if name == "has" else s.Consecutive()
        case "equal" if term == "region sums":
            names.require_numbers(where, term)
            names.require(where, term, "regions")
            return s.EqualSums("region")
        case "equal" if term == "box sums":
            names.require_numbers(where, term)
            if names.host:
                raise fault(where, f'the kind {names.host} has no boxes; write "kind: logic"')
            names.read.add("box")
            return s.EqualSums("box")
        case "size":
            return s.Count("cell", read_target(term, names))
        case "distinct" | "equal":
            return s.Distinct(term) if name == "distinct" else s.Equal(term)
        case "order":
            return s.Enclosed() if term == "between" else s.Order(strict=term == "rising")
        case "visible":
            return s.Visible(read_target(term, names))
        case "lines" | "length":
            names.require(where, name, "lines")
            return (s.Lines if name == "lines" else s.Length)(read_target(term, names))
        case "borders":
            names.require(where, name, "regions")
            return s.Borders(read_target(term, names))
        case "shape":
            return read_shape(term, names)
    return s.Differ(term, touching=name == "unlike")


def _require_numbers(where: object, word: str, of: s.Of, names: Vocabulary) -> None:
    if of == "clue":
        names.require(where, word, "clues")
        names.read |= {name for name, pattern in names.clues.items() if pattern.has_number}
    else:
        names.require_numbers(where, word, ', or "of: clue"')


def _check_target(
    term: Term, target: s.Target, scopes: tuple[s.Scope, ...], names: Vocabulary
) -> None:
    if s.target_has(target, "first"):
        _require_numbers(term, "first", "value", names)
    if not s.target_has(target, "clue"):
        return
    for scope in scopes:
        if isinstance(scope, s.Paths):
            continue
        at = scope.at if isinstance(scope, s.Anchors) else None
        if not isinstance(at, s.HasClue):
            cure = 'let "each" name a clue, or write a number'
            raise fault(term, f'"clue" is the number of a clue, and there is none here; {cure}')
        if at.name != OUTSIDE and not names.clues[at.name].has_number:
            cure = 'put "N" in its pattern, or write a number'
            raise fault(term, f"the clue {quoted(at.name)} has no number; {cure}")


def _has_order(scope: s.Scope) -> bool:
    if isinstance(scope, s.Anchors):
        return len(scope.views) == 1 and (scope.views == ("ray",) or type(scope.views[0]) is s.Ray)
    return scope in ("row", "column") or isinstance(scope, s.Run | s.Paths | s.Steps | s.Listed)
