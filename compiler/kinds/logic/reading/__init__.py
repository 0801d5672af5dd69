"""From the keys of a logic puzzle, with those of its genre among them, to its records."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from msgspec import structs

from puzzlec.compiler.errors import (
    Position,
    Source,
    listed,
    plural,
    quoted,
)
from puzzlec.compiler.geometry.board import FREE, WALL
from puzzlec.compiler.kinds.logic.keys import LogicKeys
from puzzlec.compiler.kinds.logic.puzzle import INWARDS, LINE_WORDS, OUTSIDE, Clue, LogicPuzzle
from puzzlec.compiler.kinds.logic.reading import layout
from puzzlec.compiler.kinds.logic.reading.anchors import refuse_unfit_clues, with_lists
from puzzlec.compiler.kinds.logic.reading.clues import CluePattern, clues_in, outside_clues
from puzzlec.compiler.kinds.logic.reading.rules import read_rule
from puzzlec.compiler.kinds.logic.reading.shapes import read_fleet
from puzzlec.compiler.kinds.logic.reading.terms import read_filter
from puzzlec.compiler.kinds.logic.reading.vocabulary import (
    Vocabulary,
    is_number,
    read_numbers,
    refuse_bad_names,
)
from puzzlec.compiler.kinds.logic.sentences import Anchors, Cell, Each, Rule, Value, terms_in
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.reading.boards import Regions
from puzzlec.compiler.reading.document import Node, parse
from puzzlec.compiler.reading.schema import (
    fault,
    folded,
    known_name,
    node_of,
    number,
    position_of,
    read,
)

_ENTRIES_PER_VALUE = 4


def read_puzzle(keys: LogicKeys, limits: Limits) -> LogicPuzzle:
    _refuse_bad_decisions(keys)
    regions = None if keys.regions is None else Regions(keys.regions)
    board, words = layout.read_layout(keys, regions, limits)
    puzzle = LogicPuzzle(
        board,
        lines=keys.lines,
        width=keys.width or 1,
        parts=bool(keys.parts),
        regions=layout.cells_by_region(regions, board) if regions else {},
        position=position_of(keys, "board"),
    )
    puzzle = layout.with_paths(puzzle, keys.paths)
    layout.refuse_other_boards(keys, puzzle)
    names = _vocabulary(keys, puzzle)
    values = _read_values(keys, puzzle, names, limits)
    names.values = {str(value): value for value in values}

    clues: list[Clue] = []
    given: layout.CellWords = {}
    for cell, (word, position) in words.items():
        if found := clues_in(word, cell, position, names.clues):
            clues += found
        else:
            given[cell] = word, position
    clues += layout.clues_between(keys, puzzle, names, limits)
    clues += outside_clues(keys, puzzle.size, names.outside, names.values)
    puzzle = replace(puzzle, values=values, clues=tuple(clues))
    puzzle = replace(puzzle, domains=_domains(keys, puzzle, names))
    puzzle = replace(
        puzzle,
        givens=layout.read_givens(keys, given, puzzle, names, limits),
        rules=tuple(read_rule(rule, names) for rule in keys.rules),
        most=None if keys.most is None else read_filter(keys.most, names),
        fewest=None if keys.fewest is None else read_filter(keys.fewest, names),
    )
    _refuse_unread(keys, puzzle, names)
    puzzle = with_lists(puzzle)
    refuse_unfit_clues(puzzle, [*keys.outside.values()])
    if "box" not in names.read:
        return puzzle
    if box := layout.read_box(keys, puzzle.size):
        return replace(puzzle, box=box)
    return replace(puzzle, rules=tuple(_without_boxes(puzzle.rules)))


def _refuse_bad_decisions(keys: LogicKeys) -> None:
    if keys.cells is None and keys.lines is None and not keys.parts:
        cure = 'add "cells: [white, black]", "cells: 1..9", "lines: centres" or "parts: true"'
        raise fault(keys, f"nothing is to be decided; {cure}", "kind")
    if keys.width is not None and (keys.lines is None or not 0 < keys.width < len(LINE_WORDS)):
        raise fault(keys, '"width" is 1 to 4, and needs "lines"; correct or remove it', "width")
    if keys.most is not None and keys.fewest is not None:
        raise fault(keys.fewest, 'a spec has "most" or "fewest", not both; remove one')
    for key, written in (("except", keys.except_), ("given", keys.given)):
        if written is not None and keys.cells is None:
            raise fault(written, f'"{key}" speaks of values; add "cells", or remove it')


def _vocabulary(keys: LogicKeys, puzzle: LogicPuzzle) -> Vocabulary:
    values = keys.cells if isinstance(keys.cells, list) else []
    clues = [*keys.clues, *keys.outside]
    refuse_bad_names(
        {"value": values, "clue": clues, "path": [*keys.paths], "number": [*keys.numbers]}
    )
    return Vocabulary(
        puzzle,
        clues={name: CluePattern.read(text) for name, text in keys.clues.items()},
        outside={name: CluePattern.read(text) for name, text in keys.outside.items()},
        numbers=read_numbers(keys.numbers, puzzle.size),
        regions=keys.regions is not None,
        fleet=None if keys.fleet is None else read_fleet(keys.fleet),
        has_loop=any(rule.loop for rule in keys.rules),
    )


def _ends_in_region(cells: object) -> bool:
    return isinstance(cells, str) and folded(cells.rpartition("..")[2]) == "region"


def _read_values(
    keys: LogicKeys, puzzle: LogicPuzzle, names: Vocabulary, limits: Limits
) -> tuple[Value, ...]:
    written = keys.cells
    if written is None:
        return ()
    if isinstance(written, list) and written:
        return _listed_values(written)
    ends = re.split(r"\s*\.\.\s*", written) if isinstance(written, str) else []
    if len(ends) != 2 or not all(ends):
        raise fault(written, '"cells" is a list such as [white, black], or a range such as 1..9')
    least = names.whole_number(ends[0], written)
    if _ends_in_region(written):
        names.require(written, str(written), "regions")
        most = max([least, *map(len, puzzle.regions.values())])
    elif folded(ends[1]) == "board":
        most = len(puzzle.board)
    else:
        most = names.whole_number(ends[1], written)
    if least > most:
        raise fault(written, f"this range runs backwards; write {most}..{least}")
    entries = _ENTRIES_PER_VALUE * len(puzzle.board) * (most - least + 1)
    limits.enforce("model", entries, position_of(written))
    return tuple(range(least, most + 1))


def _listed_values(written: list[str]) -> tuple[Value, ...]:
    for name in written:
        if name in ("", FREE, WALL) or ".." in name or len(name.split()) > 1:
            cure = 'a name is one word, not "." or "#", and a range has no brackets'
            raise fault(name, f"{quoted(name)} cannot be a value; {cure}")
    if not all(map(is_number, written)):
        return tuple(map(str, written))
    numbers = sorted({number(name, "a value") for name in written})
    if len(numbers) < len(written):
        raise fault(written, "a number is listed twice; remove one")
    return tuple(numbers)


def _domains(
    keys: LogicKeys, puzzle: LogicPuzzle, names: Vocabulary
) -> dict[Cell, tuple[Value, ...]]:
    if not puzzle.values:
        return {}
    excepted = [known_name(name, names.clues, "{} is not a clue") for name in keys.excepted]
    names.read.update(excepted)
    bare = {clue.place for clue in puzzle.clues if clue.name in excepted and not clue.point}
    cells = [cell for cell in puzzle.cells if cell not in bare]
    if not _ends_in_region(keys.cells):
        return dict.fromkeys(cells, puzzle.values)
    domains, least = {}, int(puzzle.values[0])
    for cell in cells:
        size = len(puzzle.regions.get(puzzle.region_of.get(cell, ""), ()))
        if size < max(least, 1):
            cure = f"put it in a region of at least {plural(max(least, 1), 'cell')}"
            raise fault(keys, f"the cell {[*cell]} can hold no value; {cure}", "regions")
        domains[cell] = puzzle.values[: size - least + 1]
    return domains


def refuse_unread(names: Vocabulary, written: Mapping[str, Iterable[str]]) -> None:
    """Of the names of each sort. One that no rule reads is misspelt, or its rule is missing."""
    for sort, of_sort in written.items():
        for name in of_sort:
            if name not in names.read:
                others = [other for other in of_sort if other in names.read]
                cure = "add a rule that does, or remove it"
                if others:
                    cure = f"the rules read {listed(map(quoted, others))}, so correct it, {cure}"
                raise fault(name, f"no rule reads the {sort} {quoted(name)}; {cure}")


def _refuse_unread(keys: LogicKeys, puzzle: LogicPuzzle, names: Vocabulary) -> None:
    refuse_unread(names, {"clue": keys.clues, "path": keys.paths, "number": keys.numbers})
    refuse_unread(names, {"clue": keys.outside})
    if any(isinstance(scope, Anchors) and (scope.side or scope.sort) for scope in puzzle.scopes):
        names.read.add(OUTSIDE)  # each clue is asked for its own rule later
    if names.fleet and names.fleet not in terms_in(tuple(rule.sentence for rule in puzzle.rules)):
        raise fault(keys.fleet, 'no rule reads "fleet"; add one with "shape: fleet", or remove it')
    readers = dict.fromkeys(INWARDS, OUTSIDE)
    for key, scope in (readers | {"regions": "region", "boxes": "box"}).items():
        if getattr(keys, key) is not None and scope not in names.read:
            raise fault(
                keys, f'no rule reads "{key}"; add one with "each: {scope}", or remove it', key
            )


def _without_boxes(rules: Iterable[Rule]) -> Iterable[Rule]:
    for rule in rules:
        if not isinstance(rule.sentence, Each):
            yield rule
        elif scopes := tuple(scope for scope in rule.sentence.scopes if scope != "box"):
            yield replace(rule, sentence=structs.replace(rule.sentence, scopes=scopes))


def with_genre(keys: LogicKeys, genre: str, genre_keys: str) -> LogicKeys:
    """The genre's keys seem to be written at its name, since only the spec can be mended."""
    root, name = _parsed(genre, genre_keys), node_of(keys.kind)
    base = read(_moved(root, name.start) if name else root, LogicKeys)
    changes: dict[str, Any] = {
        field: getattr(base, field)
        for field in LogicKeys.__struct_fields__
        if getattr(keys, field) is None
    }
    if keys.most is not None or keys.fewest is not None:
        changes |= {"most": keys.most, "fewest": keys.fewest}
    if base.look and keys.look:
        changes["look"] = base.look.under(keys.look)
    for field in ("clues", "outside", "numbers", "paths"):
        own, inherited = getattr(keys, field), getattr(base, field)
        # Without the genre's key, so that an error about the name points at the spec's.
        changes[field] = {name: inherited[name] for name in inherited if name not in own} | own
    merged = structs.replace(keys, **changes, rules=[*base.rules, *keys.rules])
    vars(merged).update(vars(keys))
    return merged


@cache
def _parsed(genre: str, keys: str) -> Node:
    root = parse(Source(genre, f"kind: logic\n{keys}"), Limits())
    assert root is not None
    return root


def _moved(node: Node, start: Position) -> Node:
    place = (start.line, start.column)
    children = tuple(_moved(child, start) for child in node.children)
    return replace(node, start=start, end=place, lead=place, style='"', children=children)
