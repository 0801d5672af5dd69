import os
import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest
import yaml
from numpy import sign

import puzzlec
from puzzlec.compiler import genres
from puzzlec.compiler.kinds.logic.lowering import lowered
from puzzlec.generators.grading import Grader
from puzzlec.generators.logic.solver import Solver
from puzzlec.generators.random_draw import Draw
from puzzlec.job import Job
from puzzlec.job.request import Request
from puzzlec.puzzle import spec_of
from puzzlec.setting.grading import GRADES
from puzzlec.solvers.run import Run
from puzzlec.solvers.threads import awaited

#: Genres that puzzlec does not know: their rules, and an example that need not even be unique.
OWN = {
    "mosaic": """
cells: [white, black]
clues: {number: N}
rules: [{each: number, in: [itself, around], count: black, is: clue}]
board: 4..0/.5../..4./0..3
""",
    "every V": """
cells: 1..n
paths: {V: [[[0, 1], [0, 2]], [[1, 1], [1, 0]], [[0, 1], [1, 1]], [[1, 0], [2, 0]]]}
rules:
  - {each: [row, column], distinct: value}
  - {each: V, sum: 5}
  - {each: {unmarked: V}, sum: {not: 5}}
board: 1../.../...
""",
    "detour": """
lines: centres
clues: {number: N}
rules:
  - {loop: true}
  - {each: board, all: visited}
  - {each: number, in: region, count: turn, is: clue}
board: 2.../..../..../....
regions: AABB/ACCB/DDEE/DDEF
""",
    "orchard": """
cells: [grass, tree]
rules:
  - {each: region, count: tree, is: 1}
  - {each: tree, in: around, none: tree}
  - {each: outside, in: ray, count: tree, is: clue}
top: [1, ., 1, .]
left: [2, ., ., .]
regions: AABB/ACBB/CCDD/CCDD
""",
}


def logic_of(text):
    return spec_of(puzzlec.loads(text)).kind.puzzle


def body(text):
    return text.partition("\nkind:")[2]


@pytest.mark.parametrize("genre", genres.names())
def test_every_genre_gives_a_new_puzzle_with_one_solution(genre):
    text = puzzlec.generate(genre, size=side(genre))
    puzzle = puzzlec.loads(text)
    assert (puzzle.kind, puzzle.count("sat"), puzzle.expect) == (genre, 1, {"solutions": 1})


def side(genre):
    return "{}x{}".format(*logic_of(genres.starter_of(genre)).size)


@pytest.mark.parametrize("genre", genres.names())
def test_the_solver_of_drafts_finds_the_solution_of_each_starter_and_no_other(genre):
    kind = spec_of(puzzlec.loads(genres.starter_of(genre))).kind

    def ask(run):
        solver = Solver(kind.puzzle, kind.limits, run)
        answers = solver.solution(budget=100)
        return answers, solver.solution(unlike=answers, budget=100) is not None

    answers, has_rival = awaited(ask, Run())
    lowering = lowered(kind.puzzle, kind.limits)
    chosen = [k for k, d in enumerate(lowering.decisions) if answers[d.sort, d.at] == d.value]
    assert (kind.judge(lowering.decode(chosen)), has_rival) == (None, False)


def test_every_word_of_a_crossword_has_its_total():
    puzzles = [logic_of(puzzlec.generate("kakuro", size=6, seed=seed)) for seed in range(2)]
    for puzzle in puzzles:
        starts = {
            ((row - down, column - right), (down, right))
            for row, column in puzzle.domains
            for down, right in ((0, 1), (1, 0))
            if (row - down, column - right) not in puzzle.domains
        }
        assert {(clue.place, clue.direction) for clue in puzzle.clues} == starts
    assert any(len(puzzle.clues) > len(puzzle.clues_at) for puzzle in puzzles)


@pytest.mark.parametrize("name", OWN)
def test_like_needs_only_rules_and_an_example(name):
    example = "kind: logic" + OWN[name]
    text = puzzlec.generate(puzzlec.loads(example), size=6, seed=1)
    old, new = logic_of(example), logic_of(text)
    assert puzzlec.loads(text).count("sat") == 1
    assert (new.size, new.rules, bool(new.regions)) == ((6, 6), old.rules, bool(old.regions))
    assert {clue.name for clue in new.clues} == {clue.name for clue in old.clues}


@pytest.mark.parametrize("genre", ["slitherlink", "minesweeper", "futoshiki"])
def test_no_clue_can_be_spared(genre):
    kind = spec_of(puzzlec.loads(puzzlec.generate(genre, size=4))).kind
    puzzle = kind.puzzle
    fewer = [
        replace(puzzle, clues=tuple(c for c in puzzle.clues if c is not clue), domains=domains)
        for clue in puzzle.clues
        for domains in [{**puzzle.domains, clue.place: puzzle.values} if puzzle.values else {}]
    ]
    for path in puzzle.paths.get("less", ()):
        fewer.append(replace(puzzle, paths={"less": tuple({*puzzle.paths["less"]} - {path})}))
    assert len(fewer) > 2
    for less in fewer:
        kind.puzzle = less
        assert len(list(Job(kind, Request()).solutions(2))) == 2


@pytest.mark.parametrize(
    ("genre", "symmetry", "image"),
    [
        ("sudoku", 180, lambda r, c: (5 - r, 5 - c)),
        ("akari", "90", lambda r, c: (c, 5 - r)),
        ("nurikabe", "mirror", lambda r, c: (r, 5 - c)),
        ("hashi", "180", lambda r, c: (5 - r, 5 - c)),
    ],
)
def test_symmetry(genre, symmetry, image):
    puzzle = logic_of(puzzlec.generate(genre, size=6, symmetry=symmetry))
    for cells in {*puzzle.givens, *puzzle.clues_at}, {*puzzle.cells}:
        assert cells
        assert {image(*cell) for cell in cells} == cells


@pytest.mark.parametrize(
    ("name", "size", "grade"),
    [
        ("sudoku", 9, "easy"),
        ("slitherlink", 4, "medium"),
        ("regions", 6, "easy"),
        ("cards", 2, "easy"),
    ],
)
def test_the_grade_is_the_one_asked_for(name, size, grade):
    assert (
        puzzlec.grade(puzzlec.loads(puzzlec.generate(name, size=size, grade=grade))).grade == grade
    )


def test_past_a_budget_of_work_a_puzzle_of_the_right_grade_keeps_its_clues(monkeypatch):
    lean = puzzlec.generate("slitherlink", size=6, grade="easy")
    monkeypatch.setattr("puzzlec.generators.grading._MOST_WORK", 10**5)
    hasty = puzzlec.generate("slitherlink", size=6, grade="easy")
    assert puzzlec.grade(puzzlec.loads(hasty)).grade == "easy"
    assert len(logic_of(hasty).clues) > len(logic_of(lean).clues)


@pytest.mark.parametrize("seed", range(4))
def test_a_variant_sudoku_has_a_few_variants_and_its_cages_lie_apart(seed):
    puzzle = logic_of(puzzlec.generate("variant-sudoku", seed=seed))
    sorts = {name for name, paths in puzzle.paths.items() if paths}
    assert 0 < len(sorts | {clue.sort for clue in puzzle.clues}) <= 3
    caged = [cell for cage in puzzle.paths["cage"] for cell in cage]
    assert len(caged) == len(set(caged))


def test_a_puzzle_that_stays_too_hard_gets_the_givens_that_its_grade_needs(monkeypatch):
    monkeypatch.setattr("puzzlec.generators.logic._MOST_UNAIDED", 0)
    text = puzzlec.generate("magnets", size=6, grade="easy")
    assert puzzlec.grade(puzzlec.loads(text)).grade == "easy"
    rows = yaml.safe_load(text)["board"].split("\n")
    givens = logic_of(text).givens
    assert givens
    for row, column in givens:
        fewer = [line.split() for line in rows if line]
        fewer[row][column] = "."
        keys = yaml.safe_load(text) | {"board": "\n".join(map(" ".join, fewer))}
        assert puzzlec.grade(puzzlec.from_dict(keys)).grade != "easy"


@pytest.mark.parametrize("genre", ["slitherlink", "binairo", "hashi"])
def test_grading_that_stops_early_agrees_with_the_whole(genre):
    """Only for an expert puzzle does it try a supposition inside another."""
    for seed in range(3):
        text = puzzlec.generate(genre, size=6, seed=seed)
        whole = puzzlec.steps(puzzlec.loads(text))
        is_nested = any(step.text.count("Suppose") > 1 for step in whole.steps)
        for place, wanted in enumerate(GRADES):
            draw = Draw(Random(0), "", {}, True, Run().child(60), grade=wanted)
            is_given_up = is_nested and wanted != "expert"
            excess = 1 if is_given_up else GRADES.index(whole.grade) - place
            assert sign(Grader(draw).fit(text).excess) == sign(excess)


def test_a_grade_out_of_reach_is_said(cli, monkeypatch):
    monkeypatch.setattr("puzzlec.generators.logic._MOST_GRADED", 5)
    outcome = cli("generate", "sudoku", "--size", 4, "--grade", "expert")
    assert (outcome.status, outcome.out) == (2, "")
    assert "could be made expert: the nearest was easy" in outcome.err


def test_from_fills_in_each_question_mark_and_leaves_the_rest():
    spec = "kind: nurikabe  # mine\nboard: |\n  ? . . 1\n  . . . .\n  . ? . .\n  . . . ?\n"
    card = next(puzzlec.challenges(puzzlec.loads(spec)))
    clues = {clue.place: clue.number for clue in logic_of(card).clues}
    assert clues.keys() == {(0, 0), (0, 3), (2, 1), (3, 3)}
    assert clues[0, 3] == 1
    assert "?" not in card
    assert "# mine" in card
    assert puzzlec.loads(card).count("sat") == 1


def test_a_card_has_the_grade():
    card = next(puzzlec.challenges(puzzlec.loads("kind: latin\nboard: 6"), grade="easy"))
    assert puzzlec.grade(puzzlec.loads(card)).grade == "easy"


def test_a_batch_is_the_same_in_any_number_of_processes(cli, tmp_path):
    """Each process also hashes strings in its own way."""
    flags = ["kenken", "--size", "4", "--seed", "5", "--count", "3", "--jobs", "2", "--out"]
    command = [sys.executable, "-m", "puzzlec", "generate", *flags, tmp_path]
    subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": "1"})
    texts = [path.read_text() for path in sorted(tmp_path.iterdir())]
    assert texts == list(puzzlec.generate_many("kenken", 3, size=4, seed=5, jobs=1))
    assert len({*map(body, texts)}) == 3
    assert cli(*puzzlec.loads(texts[1]).source.split()[1:]).out == texts[1]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("nurikabee", 2, 'did you mean "nurikabe"'),
        ("binairo --size 7", 2, "must be even"),
        ("sudoku --size 7", 2, "none suit this board"),
        ("masyu --size 99", 2, "from 3 to 30"),
        ("masyu --size 5x6 --symmetry 90", 2, "only a square"),
        ("masyu --holes 3", 2, "it takes size, grade, symmetry and seed"),
        ("lits --symmetry 180", 2, "drop --symmetry"),
        ("queens --grade easy", 2, 'has no "grade"'),
        ("cards --grade easy --unplanted", 2, "no grade"),
        ("--like soma", 2, '"--from"'),
        ("masyu --like kropki", 2, "one of the two"),
        ("lits --size 30 --timeout 0.05", 3, "in time"),
    ],
)
def test_refusals(cli, arguments, status, words):
    outcome = cli("generate", *arguments.split())
    assert (outcome.status, outcome.out) == (status, "")
    assert words in outcome.err


def test_a_puzzle_like_one_of_ours_does_not_pile_up_their_titles():
    text = puzzlec.generate("akari", size=4)
    for seed in (1, 2):
        text = puzzlec.generate(puzzlec.loads(text), size=5, seed=seed)
    assert puzzlec.loads(text).title == "Like Akari, size 5, seed 2"


@pytest.mark.parametrize("start", ["---\n", "# mine\n--- # akari\n", "%YAML 1.1\n---\n"])
def test_a_puzzle_like_one_that_marks_its_start_can_be_read(start):
    example = puzzlec.loads(start + puzzlec.starter("akari"))
    assert puzzlec.loads(puzzlec.generate(example, size=4)).count() == 1
