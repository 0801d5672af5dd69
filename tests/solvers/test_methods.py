import json
import re

import pytest

import puzzlec
from puzzlec.job import Job
from puzzlec.job.request import Request

PENTOMINOES = {"kind": "packing", "board": "4x15", "pieces": "pentominoes"}
CHOICES = [
    ({"kind": "queens", "board": 6}, 4, "plain"),
    ({"kind": "queens", "board": 12}, 14200, "queens"),
    ({"kind": "queens", "board": 13, "pieces": "amazon"}, 1876, "queens"),  # OEIS A051223
    ({"kind": "latin", "board": 6}, 812851200, "(table|merge|fewest)"),
    (PENTOMINOES, 1472, "table"),
    (
        {"kind": "packing", "board": 12, "pieces": "dominoes", "copies": "any"},
        53060477521960000,
        "merge",
    ),
    ({"kind": "maze", "board": 7, "start": [0, 0], "goal": [6, 6]}, 575780564, "merge"),
]


@pytest.mark.parametrize(("keys", "count", "engine"), CHOICES)
def test_the_race_picks_the_engine_and_says_so(keys, count, engine):
    job = Job(puzzlec.from_dict(keys)._kind, Request("backtrack"))
    assert job.count() == count
    assert any(re.match(f"engine: {engine}", choice) for choice in job.stats()["choices"])


@pytest.mark.parametrize("engine", ["table", "fewest"])
def test_counts_and_sets_do_not_depend_on_jobs(engine):
    puzzle, backend = puzzlec.load("queens-8", {"board": 10}), f"backtrack:engine={engine}"
    listings = [list(puzzle.solutions(backend, jobs=jobs)) for jobs in (1, 2, 5)]
    assert [len(found) for found in listings] == [724] * 3
    assert len(set().union(*listings)) == 724
    assert {puzzle.count(backend, jobs=jobs) for jobs in (1, 2, 5)} == {724}


def test_an_engine_that_cannot_do_the_task_says_why(cli):
    status, _, err = cli("count", "four-cards", "--backend", "backtrack:engine=queens")
    assert status == 2 and "one queen in each row" in err
    status, _, err = cli("solve", "queens-8", "--backend", "backtrack:engine=queens")
    assert status == 2 and "cannot list" in err


@pytest.mark.parametrize(
    "keys",
    [
        {"kind": "queens", "board": 200},
        {"kind": "maze", "board": 101, "start": [0, 0], "goal": [100, 100]},
        {"kind": "maze", "board": 12, "moves": "knight", "visit": "all", "loop": True},
        {"kind": "latin", "board": 16, "boxes": "4x4"},
    ],
)
def test_first_solutions_of_large_puzzles(keys):
    assert puzzlec.from_dict(keys).solve(timeout=120).fault() is None


def test_merged_states_can_show_that_there_is_nothing_to_list():
    assert (
        puzzlec.load("mutilated-board", {"board": 14, "holes": [[0, 0], [13, 13]]}).solve(
            timeout=120
        )
        is None
    )


@pytest.mark.parametrize("engine", ["queens", "table", "fewest"])
def test_an_estimate_is_near_the_truth(engine):
    puzzle, backend = puzzlec.load("queens-8", {"board": 11}), f"backtrack:engine={engine}"
    guess, job = puzzle.estimate(backend), Job(puzzle._kind, Request(backend, jobs=1))
    assert guess.solutions.mean == pytest.approx(job.count(), rel=0.3)
    assert guess.nodes.mean == pytest.approx(job.stats()["counters"]["nodes"], rel=0.3)
    assert 0 < guess.solutions.error < guess.solutions.mean


def test_an_estimate_is_never_a_count(cli):
    status, out, _ = cli("count", "queens-8", "--set", "board=17", "--estimate", "--format", "json")
    result = json.loads(out)
    assert (status, result["status"], result["count"]) == (0, "estimate", None)
    assert result["estimate"]["solutions"]["mean"] == pytest.approx(95815104, rel=0.5)


def test_an_estimate_says_that_it_keeps_no_checkpoint(cli, tmp_path):
    status, _, err = cli("count", "queens-8", "--estimate", "--checkpoint", tmp_path / "saved")
    assert (status, list(tmp_path.iterdir())) == (0, [])
    assert "with no checkpoint" in err
