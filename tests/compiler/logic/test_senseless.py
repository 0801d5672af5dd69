"""Specs that make no sense are refused at their line, with the cure."""

import pytest

import puzzlec

NAMES = "kind: logic\ncells: [white, black]\nboard: 2x3\n"
DIGITS = "kind: logic\ncells: 1..3\nboard: 3\n"
CLUED = "kind: logic\ncells: [white, black]\nclues: {mark: w}\nboard: w../...\n"
LOOP = "kind: logic\nlines: sides\nboard: 2\n"


def rule(text):
    return f"rules:\n  - {{{text}}}"


#: A spec, the line that the error points at, and part of the message.
REFUSALS = [
    ("kind: nurikbe", 1, 'did you mean "nurikabe"'),
    ("kind: crossword", 1, 'a genre that "puzzlec new" lists'),
    ("kind: logic\nboard: 3", 1, "nothing is to be decided"),
    ("kind: nurikabe", 1, 'needs the key "board"'),
    ("kind: logic\nboard: 3\ncells: black", 3, "a list such as"),
    ("kind: logic\nboard: 3\ncells: [1..4]", 3, "a range has no brackets"),
    ("kind: logic\nboard: 3\ncells: 4..1", 3, "runs backwards"),
    ("kind: logic\nboard: 3\ncells: 1..m", 3, 'add "numbers: {m: 3}"'),
    ("kind: logic\nboard: 3\ncells: 1..region", 3, 'add "regions"'),
    ("kind: logic\nboard: 3\ncells: 1..999999999", 3, "--max model="),
    ("kind: logic\nboard: 3\ncells: [a, a]", 3, "names two values"),
    ("kind: logic\nboard: 3\ncells: [a, Row]", 3, "a word of the rules"),
    ("kind: logic\nboard: 99999\nparts: true", 2, "--max model="),
    ("kind: logic\nboard: 2x2x2\nparts: true", 2, "is flat"),
    (NAMES + "clues: {black: b}", 4, "a value and a clue"),
    (NAMES + "clues: {two: N-N}", 4, 'at most one "N"'),
    (NAMES + "clues: {number: N}", 4, 'no rule reads the clue "number"'),
    (NAMES + "paths: {snake: [[[0, 0]]]}", 4, 'no rule reads the path "snake"'),
    (NAMES + "regions: aab/abb", 4, 'no rule reads "regions"'),
    (NAMES + "top: [1, 1, 1]", 4, 'no rule reads "top"'),
    (NAMES + "boxes: 1x3", 4, 'no rule reads "boxes"'),
    (NAMES + "width: 2", 4, 'needs "lines"'),
    (NAMES + "most: black\nfewest: white", 5, "not both"),
    (NAMES + "except: number", 4, '"number" is not a clue'),
    (NAMES + "given: black .", 4, "is 1x2, and the board is 2x3"),
    (NAMES + rule("count: black, is: 1"), 5, 'has no "each"'),
    (NAMES + rule("each: row"), 5, "does not say what must hold"),
    (NAMES + rule("each: row, count: black"), 5, 'as in "is: 1"'),
    (NAMES + rule("each: row, size: 2, is: 2"), 5, '"is" goes only with'),
    (NAMES + rule("each: row, all: black, size: 2"), 5, "a rule of its own"),
    (NAMES + rule("each: row, all: black, of: clue"), 5, '"of" goes only with'),
    (NAMES + rule("each: rows, all: black"), 5, 'did you mean "row"'),
    (NAMES + rule("each: row, all: blak"), 5, 'did you mean "black"'),
    (NAMES + rule("each: row, all: black, say: One, or two"), 5, "quote the text"),
    (NAMES + rule("each: row, count: black, is: clue"), 5, 'let "each" name a clue'),
    (NAMES + rule("each: row, count: black, is: -1"), 5, "cannot be negative"),
    (NAMES + rule("each: row, count: black, is: []"), 5, "this list is empty"),
    (NAMES + rule("each: row, count: black, is: first"), 5, "needs numbers"),
    (NAMES + rule("each: row, sum: 3"), 5, "the cells hold names"),
    (NAMES + rule("each: row, in: around, all: black"), 5, "looks out from one cell"),
    (NAMES + rule("each: row, connected: black"), 5, 'remove "each"'),
    (NAMES + rule("each: row, distinct: clue"), 5, "needs clues"),
    (NAMES + rule("each: row, lines: 2"), 5, 'add "lines"'),
    (NAMES + rule("each: row, borders: 1"), 5, 'add "regions"'),
    (NAMES + rule("each: row, all: outside"), 5, "each: outside, in: ray"),
    (NAMES + rule("each: row, runs: black, is: [1, 0]"), 5, "the length 0"),
    (NAMES + rule("each: row, shape: tetrominos"), 5, 'did you mean "tetrominoes"'),
    (NAMES + rule("each: row, shape: .."), 5, 'draw a shape with "#"'),
    (NAMES + rule("each: row, any: [{unique: size}]"), 5, "a rule of its own"),
    (NAMES + rule("each: {group: black}, order: rising"), 5, "have an order"),
    (NAMES + rule("each: {pair: [0, 0]}, all: black"), 5, "write [1, 2]"),
    (NAMES + rule("each: long diagonal, all: black"), 5, "only a square board"),
    (NAMES + rule("each: part, size: 2"), 5, 'add "parts: true"'),
    (NAMES + rule("each: outside, all: black"), 5, 'write "in: ray"'),
    (NAMES + rule("loop: true"), 5, 'add "lines"'),
    (DIGITS + rule("each: board, sum: first"), 5, '"first" needs cells that have an order'),
    (DIGITS + rule("each: 2x2, unique: values"), 5, '"values" needs cells that have an order'),
    (CLUED + rule("each: mark, size: clue"), 6, 'put "N" in its pattern'),
    (CLUED + rule("each: mark, in: ray, size: 1"), 6, "has a direction"),
    (LOOP + rule("each: row, all: turn"), 5, 'add "lines: centres"'),
    (NAMES + rule("loop: false"), 5, 'add "lines"'),
    (LOOP + rule("each: row, distinct: value"), 5, 'add "cells"'),
    ("kind: nurikabe\nboard: |\n  1 .\n  . x", 4, "a clue (N) or a value (land or sea)"),
    ("kind: nurikabe\nboard: |\n  1 .\n  . . .", 4, "has 3 cells, and the first has 2"),
    ("kind: nurikabe\nboard: 1./..\nholes: [[0, 0]]", 2, 'among the "holes"'),
    ("kind: nurikabe\nboard: 1./..\nclues: {one: 1}", 2, "fits the clues"),
    ("kind: akari\nboard: 1./..\ngiven: bulb . / . .", 3, "holds no value"),
    ("kind: sudoku\nboard: 1.../..../..../...0", 2, "a value (1 to 4)"),
    ("kind: sudoku\nboard: 1..............4", 2, "1 row of 16 cells"),
    ("kind: sudoku\nboard: 4\nboxes: 3x1", 3, "must tile"),
    ("kind: sudoku\nboard: 4\npaths: {thermo: [[0, 0], [0, 1]]}", 3, "a list of paths"),
    ("kind: sudoku\nboard: 4\npaths: {termo: [[[0, 0]]]}", 3, 'the rules read "thermo"'),
    ("kind: sudoku\nboard: 4\npaths: {thermo: [[[0, 0], [0, 0]]]}", 3, "a cell twice"),
    ("kind: suguru\nboard: 3./..\nregions: aa/bb", 2, "a value (1 or 2)"),
    ("kind: suguru\nregions: aa/b.", 2, "can hold no value"),
    ("kind: star-battle\nregions: ab/ab\nnumbers: {strs: 2}", 3, 'the rules read "stars"'),
    ("kind: skyscrapers\nboard: 2\ntop: [1]", 3, "for 1 column, but the board has 2"),
    ("kind: skyscrapers\nboard: 2\ntop: [1 2, .]", 3, 'only "runs" reads several'),
    ("kind: nonogram\nleft: [1]\ntop: [x]", 3, "must be a whole number"),
    ("kind: nonogram\ntop: [1, 1, 2]\nleft: 1 1, 2", 3, '"left: [1 2, 3]"'),
    ("kind: nonogram\ntop: [1, 1, 2]\nleft: |\n  1 1\n  2\n", 3, "without brackets"),
    ("kind: nonogram\ntop: [1, 1, 2]\nleft:\n  1 1\n  2\n", 4, "a clue of its own"),
    ("kind: star-battle\nregions: |\n  A,A,B\n  A,B,B", 3, "would be read as a label"),
    ("kind: norinori\nregions: A, A, B / A, B, B", 2, "with blanks between them"),
    ("kind: nurikabe\nboard: 1./..\ngiven: |\n  . #\n  . .", 4, "the board has one here"),
    # What a genre's own rule lacks is the fault of the spec that names the genre.
    ("board: 4\nkind: jigsaw", 2, 'add "regions"'),
    ("board: 4\nkind: nurikabe\ncells: [white, black]", 2, '"land" is not a filter'),
    ("kind: queens\nboard: 4\nwrap: true\n" + rule("each: row, size: 4"), 5, "not joined"),
    ("kind: queens\nboard: 4\n" + rule("each: part, size: 4"), 4, 'as "kind: logic"'),
    ("kind: queens\nboard: 4\n" + rule("each: row, none: rook"), 4, "is not a filter"),
    ("kind: latin\nboard: 3\nnumbers: {k: 1}", 3, "no rule reads the number"),
    (
        "kind: tiles\nboard: 1\ntiles: [abcd]\ninterchangeable: true\n" + rule("connected: 1"),
        4,
        "know pieces by name",
    ),
    ("kind: tiles\nboard: 1\ntiles: {rim: abcd}\n" + rule("connected: rim"), 5, "rename the piece"),
    (NAMES + rule("each: row, all: below"), 5, "compares a cell with another"),
    (NAMES + rule("each: black, all: {same: row}"), 5, '"same" takes'),
    (NAMES + rule("each: row, all: inside"), 5, 'add the rule "loop: true"'),
    (NAMES + rule("each: row, shape: symmetric"), 5, "as its centre"),
    (NAMES + rule("each: row, shape: fleet"), 5, 'add "fleet"'),
    (NAMES + "fleet: [2]", 4, 'no rule reads "fleet"'),
    (NAMES + rule("paired: black"), 5, "two filters belong here"),
    (NAMES + rule("rectangles: white"), 5, "needs triangles"),
    (
        NAMES + rule("each: 2x2, between: [black, black], size: 1"),
        5,
        '"between" needs cells that have an order',
    ),
    (
        NAMES + "top: 1 . .\nleft: 1 .\n" + rule("each: top, in: ray, size: clue"),
        5,
        "no rule reads",
    ),
    (DIGITS + rule("each: row, sum: 3, weights: [1, 2, 3]"), 5, '"weights" are for paths'),
    (DIGITS + rule("each: {cells: [[0, 0]]}, sum: 3, weights: [1, 2]"), 5, "2 weights for 1 cell"),
    (DIGITS + rule("each: {cells: [[0, 0], [0, 0]]}, sum: 3"), 5, "takes a cell twice"),
    ("kind: sudoku\nboard: 4\npaths: {thermo: [{clue: 3, cells: [[0, 0]]}]}", 3, 'the clue "3"'),
    ("kind: variant-sudoku\nboard: 4\nleft: 5 . . .", 3, 'write "sN" or "xN"'),
    ("kind: slant\nboard: 2\ncorners: 1. / ..", 3, "a board of 2x2 has 3x3"),
    ("kind: slant\nboard: 1. / ..", 2, 'put this one in "corners"'),
    ("kind: tapa\ncorners: 1. / ..", 2, 'put it in "board"'),
    ("kind: tents\nboard: 1x2\nleft: tent", 3, "reads the number of this clue"),
    ("kind: easy-as-abc\nboard: 2\nleft: 1 .", 3, "for a cell's value"),
    ("kind: colour-nonogram\ntop: [1b]\nleft: [1]", 2, "a number and black or blue"),
    ("kind: colour-nonogram\ntop: [1r 1]\nleft: [1]", 2, "have no colour"),
    ("kind: nonogram\ncells: [white, black, red]\ntop: [1r]\nleft: [1]", 3, "sees only black"),
    ("kind: tiles\nboard: 1\ntiles: [aaab]\nloop: a", 4, "shows it on 3 edges"),
    ("kind: tiles\nboard: 1\ntiles: [aaab]\ncolours: {a: rot}", 4, '"rot" is not a colour'),
]


@pytest.mark.parametrize(("spec", "line", "words"), REFUSALS, ids=[r[2] for r in REFUSALS])
def test_refusal(spec, line, words):
    with pytest.raises(puzzlec.SpecError) as refusal:
        puzzlec.loads(spec)
    assert words in refusal.value.message
    assert str(refusal.value).startswith(f"<text>:{line}:")


@pytest.mark.parametrize("left", ["1 2", "1, 2,", "|\n  1\n  2", "\n  1\n  2", "|\n  1 2"])
def test_single_numbers_need_no_brackets(left):
    puzzle = puzzlec.loads(f"kind: nonogram\nleft: {left}\ntop: 2 1\n")._kind.puzzle
    assert [clue.numbers for clue in puzzle.clues] == [(2,), (1,), (1,), (2,)]
