"""The short search before the passes changes no answer."""

import json
import random

import pytest

import puzzlec
from puzzlec import Request
from puzzlec.compiler.spec import kind_named
from puzzlec.solvers.methods import engines

ATTEMPTED = "a short search was enough, with no simplifying"


def job(puzzle, **request):
    return puzzle.job(Request(jobs=1, series=True, **request))


@pytest.mark.parametrize("kind", ["cover", "latin", "maze", "packing", "queens", "tiles"])
def test_a_series_has_the_answers_of_the_plain_engine(kind):
    rng, attempted = random.Random(1), 0
    for _ in range(6):
        try:
            puzzle = puzzlec.from_dict({"kind": kind, **kind_named(kind).random_keys(rng)})
        except puzzlec.SpecError:
            continue
        counting = job(puzzle)
        if counting.count() < 300:
            truth = [*job(puzzle, backend="backtrack:engine=plain").solutions()]
            assert counting.found == len(truth)
            assert sorted(map(repr, job(puzzle).solutions())) == sorted(map(repr, truth))
            first = [*job(puzzle).solutions(2)]
            assert len(first) == min(2, len(truth)) and all(one in truth for one in first)
            attempted += counting.stats()["choices"][-1:] == [ATTEMPTED]
    assert attempted


def test_an_attempt_that_is_cut_short_counts_for_nothing(monkeypatch):
    monkeypatch.setattr(engines, "_ATTEMPT", -1)
    puzzle = puzzlec.from_dict({"kind": "queens", "board": 9})
    counting = job(puzzle)
    assert counting.count() == 352 and ATTEMPTED not in counting.stats()["choices"]
    solutions = [*map(repr, job(puzzle).solutions())]
    assert len(solutions) == len(set(solutions)) == 352


@pytest.mark.parametrize(
    ("asked", "count"), [({"distinct": True}, 1), ({"backend": "sat"}, 4), ({"passes": False}, 4)]
)
def test_a_request_for_another_search_is_obeyed(asked, count):
    counting = job(puzzlec.from_dict({"kind": "queens", "board": 6}), **asked)
    assert counting.count() == count and ATTEMPTED not in counting.stats()["choices"]


def test_a_huge_model_gets_one_for_its_first_solution():
    puzzle = puzzlec.from_dict({"kind": "latin", "board": 40})
    solving = puzzle.job()
    [square] = solving.solutions(1)
    assert puzzle._kind.judge(square) is None
    assert solving.stats()["choices"][-1:] == [ATTEMPTED]


def test_a_long_sweep_is_a_series(cli):
    out = cli("count", "queens-8", "--sweep", "board=1..10", "--format", "json", "--stats").out
    results = json.loads(out)["results"]
    assert [result["count"] for result in results] == [1, 0, 0, 2, 10, 4, 40, 92, 352, 724]
    assert results[7]["stats"]["choices"][-1:] == [ATTEMPTED]
