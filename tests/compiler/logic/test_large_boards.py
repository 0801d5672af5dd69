"""The methods for large boards, made to run on small ones, where the truth is known."""

import json
from collections import Counter
from random import Random

import pytest
from brute.logic import truth_of

import puzzlec
from puzzlec.compiler.kinds.logic.lowering import lowered
from puzzlec.compiler.kinds.logic.lowering.scopes import extents, unlike_sizes
from puzzlec.job import Job
from puzzlec.job.request import Request
from puzzlec.solvers import tasks
from puzzlec.solvers.backend import backend_from
from puzzlec.solvers.run import Run

UNLIKE = {"each": "part", "unlike": "size"}
AREA = {"each": "number", "in": "part", "size": "clue"}
ENDS = {"each": "number", "lines": 1}
WAYS = {"each": {"not": "number"}, "lines": [0, 2]}
FILLED = {"each": "cell", "all": "visited"}
RIM = {"each": "rim", "all": "visited"}
PATH = {"each": {"group": "lines"}}
PAIRED = [PATH | {"count": "number", "is": 2}, PATH | {"equal": "clue"}]


def picture(rng, size, words):
    cells = [*words, *"." * (size[0] * size[1] - len(words))]
    rng.shuffle(cells)
    return "/".join(" ".join(cells[k : k + size[1]]) for k in range(0, len(cells), size[1]))


def random_parts(rng, size):
    words = rng.choices("1234", k=1) + rng.choices("123456?#", k=rng.randint(0, 2))
    more = rng.choice([[], [], [{"each": "part", "count": "rim", "is": "0..4"}]])
    keys = {"parts": True, "clues": {"number": "N"}, "rules": [AREA, UNLIKE, *more]}
    return {"kind": "logic", "board": picture(rng, size, words), **keys}


def random_routes(rng, size):
    words = [*"11223344"[: 2 * rng.randint(1, min(size) - 1)], *"#" * rng.randint(0, 2)]
    of_paths = rng.choice(
        [
            PAIRED,
            PAIRED,
            PAIRED[:1],
            PAIRED[1:],
            [PAIRED[0], PATH | {"distinct": "clue"}],
            [PAIRED[0], PATH | {"sum": "2..3", "of": "clue"}],
            [*PAIRED, PATH | {"size": f"{rng.randint(1, 4)}..{rng.randint(4, 7)}"}],
        ]
    )
    ways = rng.choice([[WAYS], [WAYS], [WAYS, FILLED], [WAYS | {"lines": 2}], [WAYS, RIM]])
    keys = {"lines": "centres", "clues": {"number": "N"}, "rules": [ENDS, *ways, *of_paths]}
    return {"kind": "logic", "board": picture(rng, size, words), **keys}


def found(puzzle, limit=None, **request):
    job = Job(puzzle._kind, Request("sat", jobs=1, **request))
    return Counter(map(json.dumps, job.solutions(limit)))


@pytest.fixture
def binary_sizes(monkeypatch):
    monkeypatch.setattr(unlike_sizes, "WIDE", 0)
    monkeypatch.setattr(unlike_sizes, "SMALL", 2)


@pytest.mark.parametrize("seed", range(8))
def test_binary_sizes_give_each_solution_once(seed, binary_sizes):
    spec = random_parts(Random(seed), (2, 4))
    truth, puzzle = truth_of(spec), puzzlec.from_dict(spec)
    assert found(puzzle) == Counter(truth.solutions)
    if len(truth.motions) > 1:
        classes = set(map(truth.orbit, truth.solutions))
        assert puzzle.count(backend="sat", jobs=1, distinct=True) == len(classes)


def test_binary_sizes_count_a_part_with_a_hole(binary_sizes):
    spec = {"kind": "logic", "parts": True, "board": ". . ./. # ./. . .", "rules": [UNLIKE]}
    assert found(puzzlec.from_dict(spec)) == Counter(truth_of(spec).solutions)


def test_a_wide_empty_board_costs_little_for_each_cell():
    puzzle = puzzlec.from_dict({"kind": "logic", "parts": True, "board": 10, "rules": [UNLIKE]})
    assert puzzle._kind.lower().model.size < 100 * 3000


@pytest.mark.parametrize("seed", range(30))
def test_leaving_out_detours_loses_no_solution(seed):
    puzzle = puzzlec.from_dict(random_routes(Random(seed), (3, 4)))
    every = found(puzzle, passes=False)
    assert found(puzzle) == every
    first = found(puzzle, limit=1)
    assert len(first) == min(1, len(every)) and first <= every


def test_no_move_leads_from_the_only_solution():
    rng, with_free_cells = Random(1), 0
    for _ in range(300):
        puzzle = puzzlec.from_dict(random_routes(rng, (3, 4)))
        kind, only = puzzle._kind, list(puzzle.solutions("sat", limit=2, jobs=1))
        if len(only) == 1 and (routing := kind.lower().routing) and not routing.filling:
            model = lowered(kind.puzzle, kind.limits, stepwise=True, unique=True).model
            assert tasks.any_solution(backend_from("sat"), model, Run(jobs=1)) is not None
            visited = {tuple(end) for line in only[0].data["lines"] for end in line[:2]}
            with_free_cells += len(kind.puzzle.cells) - len(visited) > 1
    assert with_free_cells > 3


def routes(board, *more, rules=(ENDS, WAYS, *PAIRED)):
    keys = {"lines": "centres", "clues": {"number": "N"}, "rules": [*rules, *more]}
    return puzzlec.from_dict({"kind": "logic", "board": board, **keys})


def test_a_path_that_must_be_short_may_run_along_free_cells():
    assert puzzlec.steps(routes("1 . 1/. . .", PATH | {"size": "2..3"})).solved


@pytest.mark.parametrize(
    ("board", "tight", "loose", "count"),
    [
        ("1 . 2/. . ./1 2 .", 0, 1, 5),
        ("1 2 ./. 2 ./. . 1", 0, 1, 2),
        ("1 . ./2 2 ./3 3 1", 1, 0, 1),
    ],
)
def test_the_detour_free_solutions_are_shared_out(board, tight, loose, count):
    puzzle = routes(board)
    parts = puzzle._kind.lower().dominance()[:2]
    listed = [list(tasks.solutions(part, backend_from("sat"), Run(jobs=1))) for part in parts]
    assert list(map(len, listed)) == [tight, loose]
    assert puzzle.count(jobs=1) == len(found(puzzle, passes=False)) == count


@pytest.mark.parametrize(
    "rule",
    [
        PATH | {"size": "3..any"},
        PATH | {"count": "turn", "is": 2},
        PATH | {"count": "rim", "is": 2},
        {"each": "row", "count": "visited", "is": "1..3"},
        {"each": "rim", "lines": "1..2"},
    ],
)
def test_a_rule_that_a_short_cut_could_break_keeps_the_detours(rule):
    assert routes("1 . ./. . ./. . 1", rule)._kind.lower().dominance() is None


@pytest.mark.parametrize("rules", [(WAYS, FILLED), (WAYS | {"lines": 2},)])
@pytest.mark.parametrize(("board", "count"), [("1 . ./. . ./. . 1", 2), ("1 . ./2 2 ./3 3 1", 1)])
def test_a_board_that_must_be_filled_may_need_a_detour(rules, board, count):
    puzzle = routes(board, rules=(ENDS, *rules, *PAIRED))
    assert puzzle._kind.lower().dominance() is not None
    every = found(puzzle, passes=False)
    assert found(puzzle) == every and len(every) == count
    [first] = found(puzzle, limit=1)
    assert first in every


def test_narrowing_costs_the_same_for_each_clue_of_a_tall_board(monkeypatch):
    widths, narrow = [], extents.Extent.narrow

    def watched(extent):
        widths.append(extent.room.bit_length())
        narrow(extent)

    monkeypatch.setattr(extents.Extent, "narrow", watched)
    puzzle = puzzlec.from_dict({"kind": "shikaku", "board": "/".join(["4 .", ". ."] * 100)})
    assert puzzle.count(backend="sat", jobs=1) == 1
    assert len(widths) < 5 * 100 and max(widths) < 30
