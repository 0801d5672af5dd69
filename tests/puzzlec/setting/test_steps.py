"""What `steps` and `grade` say."""

import json
import os
import subprocess
import sys

import pytest

import puzzlec
from puzzlec.setting import deducing

CARDS = """
kind: tiles
board: 2x2
tiles: {1: a b c d, 2: e f g b, 3: c h i j, 4: g k l h}
given: [{at: [0, 0], tile: 1, turn: a}]
"""


def starter(genre):
    return puzzlec.loads(puzzlec.starter(genre))


def test_a_step_has_its_facts_and_its_rule_at_its_scope(cli):
    status, out, _ = cli("steps", "-", "--format", "json", stdin="kind: akari\nboard: 0../.#.")
    found = json.loads(out)
    assert status == 0 and list(found) == ["solved", "difficulty", "grade", "steps"]
    assert found["steps"][0] == {
        "level": 1,
        "text": "(0,1) and (1,0) are empty. A number counts the bulbs beside it: the 0 at (0,0).",
        "because": [
            {"say": "A number counts the bulbs beside it", "cells": [[0, 0], [0, 1], [1, 0]]}
        ],
        "facts": [{"at": [0, 1], "is": "empty"}, {"at": [1, 0], "is": "empty"}],
    }
    assert (found["solved"], found["grade"], found["steps"][-1]["facts"]) == (False, None, [])


@pytest.mark.parametrize("genre", ["akari", "kakuro", "hashi", "lits", "yin-yang"])
def test_the_facts_of_a_solved_puzzle_settle_all_of_it(genre):
    found, solution = puzzlec.steps(starter(genre)), starter(genre).solve().data
    facts = [fact for step in found.steps for fact in step.facts if "is" in fact]
    cells = enumerate(solution.get("cells", []))
    wanted = {(r, c): value for r, row in cells for c, value in enumerate(row) if value}
    wanted = {cell: value for cell, value in wanted.items() if cell not in givens_of(genre)}
    assert {tuple(fact["at"]): fact["is"] for fact in facts if "at" in fact} == wanted
    lines = [[*fact["line"], fact["is"]] for fact in facts if "line" in fact and fact["is"]]
    assert found.solved and sorted(lines) == solution.get("lines", [])


def givens_of(genre):
    return puzzlec.puzzle.spec_of(starter(genre)).kind.puzzle.givens


def test_a_sum_names_the_rule_against_repeats_only_where_it_needs_it():
    spec = "kind: kakuro\nboard: |\n  #  4\\ 3\\\n  \\3 . .\n  \\4 . .\n"
    steps = puzzlec.steps(puzzlec.loads(spec)).steps
    assert {len(step.because) for step in steps} == {1, 2}
    assert all(step.level == len(step.because) for step in steps)


def test_cards_are_laid_one_by_one():
    lines = str(puzzlec.steps(puzzlec.loads(CARDS))).split("\n")
    assert "(0,1) has 2a. Cell (0,1) must be covered, and no other tile fits." in "".join(lines)
    assert lines[-1].startswith("3 steps, no guessing. Each needs one rule. Grade: easy")


def test_several_solutions_end_in_the_board_after_the_chains():
    text = str(puzzlec.steps(puzzlec.load("queens-4")))
    assert "Suppose that (1,1) has a queen.\n   Then (0,3) has a queen. Row 0 must hold" in text
    assert "several solutions:\n  . ? ? .\n  ? . . ?\n  ? . . ?\n  . ? ? .\n" in text


def test_a_counting_argument_is_the_one_step():
    [step] = puzzlec.steps(puzzlec.load("mutilated-board")).steps
    assert "chequerboard" in step.text and step.facts == []


def test_a_search_is_called_one(monkeypatch):
    monkeypatch.setattr(deducing, "_MOST_WORK", 0)
    found = puzzlec.steps(starter("cave"))
    assert found.solved and found.grade == "expert"
    assert "of them by a search" in found.ending and "no guessing" not in found.ending


def test_a_path_is_taken_to_be_direct_only_where_there_is_one_solution():
    def reasons(board):
        puzzle = puzzlec.from_dict({"kind": "numberlink", "board": board})
        return puzzle.count(), " ".join(step.text for step in puzzlec.steps(puzzle).steps)

    count, text = reasons("12.2.../.4...5./...6.../1.....3/3.4..../.....6./7.75...")
    assert (count, "second solution" in text, "Only a search" in text) == (1, True, False)
    count, text = reasons("1 2 2/. . ./. . 1")
    assert count > 1 and text and "second solution" not in text


def test_a_domino_with_one_place_left_takes_one_rule():
    board = "1 1 4 0 4 3/0 0 2 3 4 3/2 2 2 0 0 4/3 1 4 1 2 3/2 1 1 4 3 0"
    found = puzzlec.steps(puzzlec.from_dict({"kind": "dominosa", "board": board}))
    assert any(step.text.endswith("just one has 3/3.") for step in found.steps)
    assert (found.grade, {step.level for step in found.steps}) == ("easy", {1})


def test_grades_in_a_row_for_each_spec(cli):
    status, out, _ = cli("grade", "star-battle", "queens-4", "maze", "--format", "jsonl")
    easy, several, refused = map(json.loads, out.splitlines())
    assert (easy["spec"], easy["grade"]) == ("star-battle", "easy") and 1 < easy["difficulty"] < 2
    assert (several["difficulty"], several["grade"]) == (None, None)
    assert status == 2 and "has no steps and no grade" in refused["error"]


def test_taking_clues_away_makes_a_puzzle_harder():
    hard = puzzlec.load("sudoku")
    digits = [digit for row in hard.solve().data for digit in row]
    givens = puzzlec.puzzle.spec_of(hard).kind.givens.tolist()
    boards = (
        "".join(
            str(d) if given or place % gap == 0 else "."
            for place, (d, given) in enumerate(zip(digits, givens, strict=True))
        )
        for gap in (2, 7)
    )
    half, few = (puzzlec.grade(puzzlec.load("sudoku", {"board": board})) for board in boards)
    assert half.grade == "easy" and half.difficulty < few.difficulty


def test_out_of_time_is_no_grade():
    with pytest.raises(puzzlec.Unfinished):
        puzzlec.grade(puzzlec.load("sudoku"), timeout=0.01)


def test_a_grade_does_not_depend_on_the_process():
    command = [sys.executable, "-m", "puzzlec", "steps", "-"]
    spec, environment = puzzlec.starter("fillomino"), os.environ | {"PYTHONHASHSEED": "1"}
    done = subprocess.run(command, input=spec, capture_output=True, text=True, env=environment)
    assert done.stdout.rstrip("\n") == str(puzzlec.steps(starter("fillomino")))
