import threading
import time
from collections import Counter
from itertools import count
from pathlib import Path

import pytest
from dawdling import Dawdles, hurry

import puzzlec
from puzzlec import Request
from puzzlec.compiler.passes.cubes import WHOLE
from puzzlec.solvers.backend import Plan
from puzzlec.solvers.run import Run
from puzzlec.solvers.runner import pace
from puzzlec.solvers.runner.orders import Order, Report, carry_out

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
    return puzzle.job(Request(backend, progress=lambda progress: None, **settings))


@pytest.fixture
def ticking(monkeypatch):
    """A clock that gains a hundredth of a second whenever it is read, and only then."""
    own = threading.local()

    def clock():
        return next(vars(own).setdefault("ticks", count())) / 100

    monkeypatch.setattr(Plan, "clock", staticmethod(clock))


@pytest.fixture
def splits(monkeypatch):
    calls, split = [], Plan.split
    monkeypatch.setattr(Plan, "split", lambda *both: calls.append(both) or split(*both))
    return calls


@pytest.mark.parametrize("distinct", [False, True])
@pytest.mark.parametrize("case", SMALL)
def test_splitting_and_giving_up_change_no_answer(case, distinct, monkeypatch, ticking):
    puzzle = puzzlec.load(CASES / f"{case}.yaml")
    expected = [repr(s.data) for s in puzzle.solutions(Dawdles(), distinct=distinct, jobs=1)]
    hurry(monkeypatch)
    assert watched(puzzle, Dawdles(), distinct=distinct, jobs=3).count() == len(expected)
    listed = watched(puzzle, Dawdles(), distinct=distinct, jobs=2).solutions()
    assert sorted(map(repr, listed)) == sorted(expected)
    some = watched(puzzle, Dawdles(), distinct=distinct, jobs=2).solutions(limit=1000)
    assert sorted(map(repr, some)) == sorted(expected)


def five_queens():
    model = puzzlec.load("queens-4", {"board": 5})._kind.lower().model
    return Dawdles().plan(model, Run(), listing=True)


@pytest.mark.parametrize("listing", [False, True])
def test_a_cube_that_is_given_up_leaves_nothing_behind(listing, ticking):
    plan, report = five_queens(), Report()
    order = Order([WHOLE], patience=0.4, holds=True)
    assert all(step is None for step in carry_out(plan, listing, order, report, Run()))
    assert plan.backend.met > 0
    assert (report.gave_up, report.finished, report.found, report.batches) == (True, 0, 0, [])


def test_a_cube_whose_solutions_are_out_is_not_given_up(ticking):
    plan, report = five_queens(), Report()
    steps = carry_out(plan, True, Order([WHOLE], patience=0.4), report, Run())
    batches = [step for step in steps if step is not None]
    assert (sum(map(len, batches)), report.gave_up, report.finished) == (10, False, 1)


def test_progress_changes_nothing_that_is_run(monkeypatch, ticking, splits):
    hurry(monkeypatch)
    puzzle = puzzlec.load("queens-4", {"board": 6})
    seen, unseen = watched(puzzle, Dawdles(), jobs=1), puzzle.job(Request(Dawdles(), jobs=1))
    assert seen.count() == unseen.count() == 4
    assert seen.stats()["counters"] == unseen.stats()["counters"]
    assert not splits


def test_a_run_within_the_first_slice_takes_no_more_threads_for_more_jobs(monkeypatch, splits):
    monkeypatch.setattr(Plan, "clock", staticmethod(lambda: 0.0))
    threads, start = Counter(), threading.Thread.start
    for jobs in (1, 64):
        counted = lambda thread, jobs=jobs: threads.update([jobs]) or start(thread)  # noqa: E731
        monkeypatch.setattr(threading.Thread, "start", counted)
        assert puzzlec.load("queens-4", {"board": 6}).count(Dawdles(), jobs=jobs) == 4
    assert threads[64] == threads[1] > 0
    assert not splits


def test_a_count_cut_short_keeps_what_its_open_cube_had_found():
    with pytest.raises(puzzlec.Unfinished, match="partial count: at least") as ending:
        puzzlec.load("queens-8").count(Dawdles(lasting=1), jobs=1)
    assert 1 <= ending.value.found <= 8


def test_a_cube_with_no_choice_left_gets_all_the_time_it_needs(monkeypatch):
    hurry(monkeypatch)
    assert watched(puzzlec.load("queens-4", {"board": 1}), Dawdles(0.1)).count() == 1


def test_an_indivisible_plan_is_split_only_after_long_and_for_a_reason(
    monkeypatch, tmp_path, ticking, splits
):
    hurry(monkeypatch)
    puzzle, backend = puzzlec.load("queens-4", {"board": 5}), Dawdles(divisible=False)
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


def test_orders_shrink_towards_the_end_but_not_for_the_number_of_workers():
    plan = five_queens()
    measured = pace.Pace(plan, in_order=False, losable=False, shared=True)
    assert measured.rate is None
    measured.learn(Report(finished=1, seconds=2.0), effort=500)
    assert measured.rate == 2.0 / 500
    assert measured.grain(1e9, 4) > measured.grain(10_000, 4) > measured.grain(100, 4)
    assert measured.grain(100, 4) == measured.grain(100, 1024)
