"""What one rule says may shorten another's lowering, but never changes the solutions."""

import json
from collections import Counter
from itertools import pairwise, permutations

import pytest

import puzzlec
from puzzlec.compiler.kinds.logic.lowering import Decision, lowered, measures
from puzzlec.compiler.kinds.logic.lowering.measures import arithmetic
from puzzlec.compiler.kinds.logic.lowering.scopes import extents
from puzzlec.compiler.limits import Limits
from puzzlec.solvers import tasks
from puzzlec.solvers.backend import backend_from
from puzzlec.solvers.run import Run

SHADED = "kind: logic\ncells: [a, b]\n"
PARTS = "kind: logic\nparts: true\n"
SPECS = [
    "kind: nurikabe\nboard: |\n  3 . . .\n  . . . .\n  . . . 4",
    "kind: nurikabe\nboard: |\n  2 . . ?\n  . . . .\n  . . 1 .",
    "kind: fillomino\nboard: |\n  3 . .\n  . . 3\n  . 1 .",
    "kind: fillomino\nboard: |\n  4 4 .\n  . ? .\n  # . 2",
    "kind: shikaku\nboard: |\n  4 . . .\n  . . ? .\n  . 2 . .",
    "kind: numberlink\nboard: |\n  1 . . 2\n  . . . .\n  . 1 . 2",
    "kind: numberlink\nboard: |\n  1 . ?\n  . . .\n  1 . 2",
    "kind: numberlink\nboard: |\n  1 . 1\n  . . .\n  1 . 1",
    "kind: killer\nboard: |\n  3 . 7 .\n  . . . .\n  . . . .\n  . . . .\n"
    "regions: aabb/cccc/dddd/eeee",
    "kind: lits\nregions: aaabbb/aaabbb",
    "kind: cave\nboard: |\n  . . .\n  . 3 .\n  . . .",
    "kind: dominosa\nboard: 0011/0221/1220",
    "kind: dominosa\nboard: 0013/0221/1220",
    "kind: sashigane\nboard: 4.../..../....",
    "kind: galaxies\npoints: ..o..../......./..o...o/......./..o....",
    "kind: yin-yang\nboard: 3x4",
    "kind: yin-yang\nboard: |\n  . . # .\n  . # . .\n  . . . .",
    "kind: logic\ncells: [a, b, c]\nboard: 2x3\nrules: [{connected: a}, {connected: {not: a}}]",
    "kind: logic\ncells: [a, b, c]\nboard: 2x3\nrules: [{connected: a}, {connected: c}]",
    SHADED + "board: 2x3\nrules: [{each: {group: b}, size: [1, 3]}]",
    SHADED + "board: 3\nrules: [{each: b, in: group, shape: '##/#.'}]",
    PARTS + "board: 2x4\nrules: [{each: part, shape: tetrominoes}]",
    PARTS + "board: 2x3\nrules: [{each: part, size: 1..3}, {each: part, unique: size}]",
]


def puzzle_of(text):
    return puzzlec.loads(text + "\n")._kind.puzzle


def solutions(text, **how):
    lowering = lowered(puzzle_of(text), Limits(), **how)
    found = tasks.solutions(lowering.model, backend_from("sat"), Run(jobs=1))
    return Counter(json.dumps(lowering.decode(sorted(chosen))) for chosen in found)


@pytest.mark.parametrize("text", SPECS, ids=range(len(SPECS)))
def test_every_lowering_has_the_same_solutions(text, monkeypatch):
    plain = solutions(text, plain=True)
    assert set(plain.values()) == {1}
    assert solutions(text) == plain
    monkeypatch.setattr(extents, "_MOST_FIGURES", 1)  # as on a large board
    monkeypatch.setattr(extents, "_MOST_PLACEMENTS", 1)
    assert solutions(text) == plain


def origins(lowering):
    found = map(lowering.item_origin, range(lowering.model.n_items))
    return [origin for origin in found if origin]


def test_the_model_says_where_its_parts_come_from():
    lowering = lowered(puzzle_of("kind: akari\nboard: |\n  . 1\n  bulb ."), Limits())
    assert lowering.decisions[:2] == [Decision("cell", ((0, 0),), v) for v in ("empty", "bulb")]
    assert lowering.model.name(1) == "(0,0): bulb"
    [counted] = [origin for origin in origins(lowering) if origin.clue]
    assert (counted.clue.place, counted.cells) == ((0, 1), ((0, 0), (1, 1)))
    assert str(counted) == "A number counts the bulbs beside it: 1 at (0,1)"
    assert "the given at (1,0)" in map(str, origins(lowering))


def test_only_a_plain_lowering_takes_no_rule_for_granted():
    puzzle = puzzle_of(SPECS[0])
    assert any(origin.uses for origin in origins(lowered(puzzle, Limits())))
    plain = lowered(puzzle, Limits(), plain=True)
    assert not any(origin.uses for origin in origins(plain))
    connections = map(plain.connection_origin, range(len(plain.model.connections)))
    assert [origin.rule.say for origin in connections if origin] == ["The sea is in one piece"]


@pytest.mark.parametrize(
    "rule",
    [
        "{each: collinear, size: any}",
        "{each: a, in: group, size: 1..99}",
        "{each: a, in: {sight: a}, size: 3}",
        "{each: {run: a}, size: 3}",
        "{each: {group: a}, size: 1..99}",
    ],
)
def test_a_rule_that_is_too_big_is_refused_at_its_line(rule):
    puzzle = puzzle_of(f"{SHADED}board: 40\nrules:\n  - {rule}")
    with pytest.raises(puzzlec.SpecError, match=r"(?s):5:\d+: too big: this rule.*--max model="):
        lowered(puzzle, Limits(model=500_000))


def test_a_count_too_wide_for_a_condition_is_refused_at_its_line(monkeypatch):
    monkeypatch.setattr("puzzlec.compiler.rules.writer.HEAVIEST", 8)
    head = f"{SHADED}board: 3\nrules:\n  - "
    lowered(puzzle_of(head + "{each: board, count: a, is: 0..2}"), Limits())
    either = "{each: board, any: [{count: a, is: 0..2}, {count: a, is: 7..9}]}"
    with pytest.raises(puzzlec.SpecError, match=r":5:\d+: too big: this rule may count at most"):
        lowered(puzzle_of(head + either), Limits())


def least_image(columns):
    ways = [columns, tuple(map(columns.index, range(5)))]
    ways += [way[::-1] for way in ways]
    return min(ways + [tuple(4 - column for column in way) for way in ways])


@pytest.mark.parametrize(
    ("rule", "adds_options"),
    [
        ("{each: 2x2, count: rook, is: 0..1}", False),
        ("{each: rook, in: corners, none: rook}", True),
    ],
)
def test_rules_on_another_kind_keep_the_solutions_that_obey_them(rule, adds_options):
    puzzle = puzzlec.loads(f"kind: queens\nboard: 5\npieces: {{rook: 5}}\nrules: [{rule}]\n")
    kept = [p for p in permutations(range(5)) if all(abs(a - b) > 1 for a, b in pairwise(p))]
    assert puzzle._kind.lower().modelling.adds_options == adds_options
    assert puzzle.count(backend="sat", jobs=1) == len(kept) == 14
    assert puzzle.count(backend="sat", jobs=1, distinct=True) == len(set(map(least_image, kept)))


def magic(side):
    total = side * (side**2 + 1) // 2
    rules = [{"each": "board", "distinct": "value"}]
    rules.append({"each": ["row", "column", "long diagonal"], "sum": total})
    return puzzlec.from_dict(
        {"kind": "logic", "cells": f"1..{side**2}", "board": side, "rules": rules}
    )


def test_helpers_that_are_alike_keep_the_symmetries():
    model = magic(3)._kind.lower().symmetric()
    found = {tuple(sorted(s)) for s in tasks.solutions(model, backend_from("sat"), Run(jobs=1))}
    first = list(min(found))
    assert {tuple(sorted(s.image[first])) for s in model.symmetries} == found and len(found) == 8


def test_an_automaton_that_reads_one_way_keeps_only_the_turns_that_suit_it():
    spec = SHADED + "board: 4\nrules: [{each: [row, column], runs: a, is: [1, 1]}]"
    puzzle = puzzlec.loads(spec)
    assert len(puzzle._kind.lower().symmetric().symmetries) < 8
    assert puzzle.count(backend="sat", jobs=1) == solutions(spec, plain=True).total()


def test_a_large_sum_is_bounded_from_below_too(monkeypatch):
    monkeypatch.setattr(arithmetic, "_MOST_EDGES", 0)
    monkeypatch.setattr(measures.arithmetic, "demand_combination", lambda *_, **__: False)
    assert [family.implied for family in magic(3)._kind.lower().model.families][-1]
    assert magic(3).count(backend="backtrack:engine=plain", jobs=1) == 8
