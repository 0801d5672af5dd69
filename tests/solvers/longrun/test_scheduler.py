import time
from math import inf
from pathlib import Path

import pytest
from dawdling import Dawdles, hurry

import puzzlec
from puzzlec.compiler.passes.cubes import WHOLE
from puzzlec.job import Job
from puzzlec.solvers.backend import Plan
from puzzlec.solvers.longrun import pace
from puzzlec.solvers.longrun.worker import Assignment, Order, Piece, Report, Verb, Worker
from puzzlec.solvers.run import Run

CASES = Path(__file__).parents[2] / "data" / "cases"
SMALL = [
    "cover/colours",
    "cover/empty",
    "cover/unconstrained",
    "cover/uncoverable",
    "latin/two-answers",
    "maze/loops-3",
    "packing/labels",
    "permutation/order",
    "queens/3",
    "queens/5",
    "tiles/half-turn-symmetric",
]


def watched(puzzle, backend, **settings):
    return Job(puzzle._kind, backend, progress=lambda progress: None, **settings)


@pytest.mark.parametrize("distinct", [False, True])
@pytest.mark.parametrize("case", SMALL)
def test_splitting_and_giving_up_change_no_answer(case, distinct, monkeypatch):
    puzzle = puzzlec.load(CASES / f"{case}.yaml")
    expected = [repr(s.data) for s in puzzle.solutions(Dawdles(), distinct=distinct, jobs=1)]
    hurry(monkeypatch)
    assert watched(puzzle, Dawdles(), distinct=distinct, jobs=3).count() == len(expected)
    listed = watched(puzzle, Dawdles(), distinct=distinct, jobs=2).solutions()
    assert sorted(map(repr, listed)) == sorted(expected)


def test_a_cube_that_overruns_is_split_and_its_solutions_count_once():
    model, run = puzzlec.load("queens-4", {"board": 5})._kind.lower().model, Run()
    worker = Worker(Assignment(model, Dawdles(0.02)), run)
    report = worker.carry_out(Order(Verb.SEARCH, [Piece(WHOLE)], inf, patience=0.1), run)
    assert (report.found, report.finished) == (0, [])
    assert report.wasted and len(report.open) >= 8
    rest = Order(Verb.SEARCH, report.open, budget=inf, patience=inf)
    assert worker.carry_out(rest, run).found == 10


def test_a_cube_with_no_choice_left_gets_all_the_time_it_needs(monkeypatch):
    hurry(monkeypatch)
    assert watched(puzzlec.load("queens-4", {"board": 1}), Dawdles(0.1)).count() == 1


def test_an_indivisible_plan_is_split_only_after_long_and_for_a_reason(monkeypatch, tmp_path):
    hurry(monkeypatch)
    splits, split = [], Plan.split
    monkeypatch.setattr(Plan, "split", lambda *both: splits.append(both) or split(*both))
    puzzle, backend = puzzlec.load("queens-4", {"board": 5}), Dawdles(0.02, divisible=False)
    assert puzzle.count(backend, jobs=2, checkpoint=tmp_path / "a") == 10
    monkeypatch.setattr(pace, "_UNDIVIDED", 0.01)
    assert watched(puzzle, backend, jobs=2).count() == 10
    assert not splits
    assert puzzle.count(backend, jobs=2, checkpoint=tmp_path / "b") == 10
    assert splits


def test_a_plan_that_is_not_threaded_runs_one_cube_at_a_time(monkeypatch):
    class Alone(Dawdles):
        busy = False

        def solutions(self, model, run):
            assert not self.busy
            self.busy = True
            time.sleep(0.002)
            self.busy = False
            return super().solutions(model, run)

    hurry(monkeypatch)
    assert (
        watched(puzzlec.load("queens-4", {"board": 5}), Alone(threaded=False), jobs=4).count() == 10
    )


def test_a_fault_in_a_backend_is_raised_and_is_no_count():
    with pytest.raises(KeyError):
        watched(puzzlec.load("queens-8"), Dawdles(lasting=5, ending=KeyError), jobs=2).count()


def test_time_left_is_the_open_effort_at_the_measured_rate():
    measured = pace.Pace(Report(threaded=True), 100, fine=False, spread=False)
    assert not measured.known
    measured.learn(Order(Verb.SEARCH, []), Report(finished=[Piece(WHOLE, 500)], searching=2.0))
    assert measured.time_left(left=10_000, slots=4) == 10
    measured.learn(Order(Verb.SEARCH, []), Report(finished=[Piece(WHOLE, 5e5)], searching=1000.0))
    assert measured.time_left(left=10_000, slots=4) == pytest.approx(5)  # the warm-up is dropped
    assert measured.grain(1e9, 4) > measured.grain(10_000, 4) > measured.grain(100, 4)
