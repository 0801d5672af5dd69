"""What makes a comparison fair: symmetry, seeds and slicing. And the heuristics."""

from dataclasses import replace
from itertools import product

import pytest

import puzzlec
from puzzlec.compiler.passes.cubes import WHOLE
from puzzlec.solvers import heuristics, sat
from puzzlec.solvers.backend import Plan
from puzzlec.solvers.backtrack.stepwise import Plain

PUZZLES = {
    "queens": "kind: queens\nboard: 6",
    "kings": "kind: queens\nboard: 3\npieces: {king: 2}",
    "dominoes": "kind: packing\nboard: 3x4\npieces: {d: {shape: '##', copies: any}}",
    "loops": puzzlec.load("loops-6", {"board": 4}),
    "cards": puzzlec.load("four-cards"),
}


def puzzle(name):
    return puzzlec.loads(PUZZLES[name]) if isinstance(PUZZLES[name], str) else PUZZLES[name]


def job_of(puzzle, backend, seed=0, distinct=False, **terms):
    job = puzzle.job(puzzlec.Request(backend, jobs=1, seed=seed, distinct=distinct))
    job.run = replace(job.run, **terms)
    return job


def said(job, topic):
    return [choice for choice in job.stats()["choices"] if choice.startswith(f"{topic}: ")]


def listing(job):
    return [str(solution) for solution in job.solutions()]


@pytest.mark.parametrize("name", [*PUZZLES, "latin"])
def test_the_same_symmetry_is_the_same_on_every_backend(name):
    spec = puzzlec.loads("kind: latin\nboard: 4") if name == "latin" else puzzle(name)
    expected, ways = spec.count(passes=False), []
    for backend in "backtrack", "backtrack:engine=plain", "sat", "csp":
        same, none = (job_of(spec, backend, symmetry=use) for use in ("same", "none"))
        assert same.count() == none.count() == expected
        assert said(none, "symmetry") == []
        ways.append(said(same, "symmetry"))
    assert ways[1:] == ways[:-1]
    assert ways[0] or name in ("kings", "loops")


@pytest.mark.parametrize("engine", ["auto", "queens", "table", "merge"])
def test_an_engine_gives_up_its_own_symmetry(engine):
    job = job_of(
        puzzlec.load("queens-8", {"board": 9}), f"backtrack:engine={engine}", symmetry="same"
    )
    assert job.count() == 352
    assert said(job, "symmetry") == ["symmetry: 5 of 9 branches are searched"]


def test_a_race_searches_the_very_cubes_that_sat_does(monkeypatch):
    by_sat, by_plain = [], []
    count, batches = Plan.count, Plain.batches
    monkeypatch.setattr(Plain, "batches", lambda s, c, r: by_plain.append(c) or batches(s, c, r))
    assert len(set(listing(job_of(puzzle("queens"), "backtrack", symmetry="same")))) == 4
    monkeypatch.setattr(Plan, "count", lambda s, c, r: by_sat.append(c) or count(s, c, r))
    job_of(puzzle("queens"), "sat", symmetry="same").count()
    assert by_plain == by_sat != [WHOLE]


@pytest.mark.parametrize("use", ["same", "none"])
def test_classes_are_still_counted(use):
    for backend in "backtrack", "sat":
        job = job_of(puzzlec.load("queens-8", {"board": 7}), backend, distinct=True, symmetry=use)
        assert job.count() == len(listing(job)) == 6
        assert bool(said(job, "symmetry")) == (use == "same")


@pytest.mark.parametrize(
    "backend",
    ["sat", "sat:solver=cadical195", "csp", "backtrack:engine=plain"],
)
def test_a_seed_changes_the_search_and_not_the_solutions(backend):
    spec = puzzlec.load("queens-8", {"board": 7})
    zero, one, again, two = (listing(job_of(spec, backend, s, passes=False)) for s in (0, 1, 1, 2))
    assert zero != one == again != two
    assert sorted(zero) == sorted(one) == sorted(two) and len(set(zero)) == 40


@pytest.mark.parametrize("name", ["kings", "loops", "cards"])
def test_a_shuffled_formula_takes_cuts_and_blocking_clauses(name):
    seeded, plain = (listing(job_of(puzzle(name), "sat", seed)) for seed in (5, 0))
    assert sorted(seeded) == sorted(plain)


@pytest.mark.parametrize("solver", ["cadical195", "minisat22"])
def test_an_unsliced_solver_is_called_once(solver, monkeypatch):
    calls, advance = [], sat.Library.advance
    monkeypatch.setattr(sat.Library, "advance", lambda self: calls.append(0) or advance(self))
    pigeons = puzzlec.loads("kind: queens\nboard: 6\npieces: {rook: 7}")
    for unsliced in False, True:
        calls.clear()
        job = job_of(pigeons, f"sat:solver={solver}", passes=False, unsliced=unsliced)
        assert job.count() == 0 and job.stats()["counters"]["conflicts"] > 20
        assert (len(calls) == 1) == unsliced == (said(job, "slicing") == ["slicing: none"])


def test_a_solver_that_shares_its_time_stays_sliced():
    job = job_of(puzzle("queens"), "sat", unsliced=True)
    assert job.run.child().unsliced and not job.run.child(5).unsliced
    list(sat.Sat().steps(job.prepare(job.run)[1], job.run))
    assert said(job, "slicing") == ["slicing: by budgets of conflicts"]


ORDERS = list(product(*(setting.choices[1:] for setting in heuristics.SETTINGS.values())))


@pytest.mark.parametrize("name", PUZZLES)
@pytest.mark.parametrize("backend", ["backtrack:", "csp:", "csp:view=integer,"])
def test_every_heuristic_finds_the_same_solutions(backend, name):
    expected = sorted(listing(job_of(puzzle(name), "sat")))
    for variables, values in ORDERS if name == "queens" else ORDERS[::5]:
        job = job_of(puzzle(name), f"{backend}variables={variables},values={values}", passes=False)
        assert sorted(listing(job)) == expected, (variables, values)


@pytest.mark.parametrize("backend", ["backtrack:", "csp:", "csp:view=integer,"])
def test_heuristics_do_what_their_names_say(backend):
    def first(orders, board=8):
        job = job_of(puzzlec.load("queens-8", {"board": board}), backend + orders, passes=False)
        [queens] = job.solutions(1)
        return [queen["at"][1] for queen in queens], job.stats()["counters"]["nodes"]

    assert first("variables=listed,values=listed")[0] == [0, 4, 7, 5, 2, 6, 1, 3]
    assert first("variables=listed,values=reversed")[0] == [7, 3, 0, 2, 5, 1, 6, 4]
    nodes = {
        v: first(f"variables={v}", 10)[1] for v in heuristics.SETTINGS["variables"].choices[1:]
    }
    assert nodes["mrv"] < nodes["listed"] and len(set(nodes.values())) >= 3
    # The second option leaves both ways to cover q, and the first only one.
    spec = puzzlec.loads("kind: cover\nitems: {p: 1, q: 1, r: 0..1}\noptions: [p r, p, q, q r]")
    listed, lcv = (
        spec.solve(f"{backend}variables=listed,values={values}", passes=False).data
        for values in ("listed", "lcv")
    )
    assert (listed, lcv) == (["1", "3"], ["2", "3"])


def test_a_native_engine_refuses_heuristics():
    with pytest.raises(puzzlec.UsageError, match="table engine has its own orders"):
        puzzle("queens").count("backtrack:engine=table,values=lcv")
