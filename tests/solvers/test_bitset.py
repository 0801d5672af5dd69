"""The bitset engine, and its cubes, against brute force and the plain engine."""

import random
from itertools import combinations
from math import comb

import numpy as np
import pytest
from agreeing import PATHS, assert_agrees, listed, lowered
from small_models import in_order, is_solution, solved_colourings, solved_models

import puzzlec
from puzzlec.compiler.builder import Builder
from puzzlec.compiler.model import UNBOUNDED
from puzzlec.compiler.model.batch import solutions_in
from puzzlec.compiler.passes.cubes import WHOLE, Cube
from puzzlec.compiler.passes.symmetry import subset_cubes, with_images
from puzzlec.solvers.backend import Unfit
from puzzlec.solvers.backtrack.bitset import engine as bitset
from puzzlec.solvers.backtrack.bitset import tables as bitset_tables
from puzzlec.solvers.backtrack.bitset.engine import Bitset
from puzzlec.solvers.backtrack.fewest.engine import Fewest
from puzzlec.solvers.backtrack.stepwise import Plain
from puzzlec.solvers.run import Run

COVERING = {"kind": "queens", "peaceful": False, "dominate": True}


@pytest.fixture
def few_kernels(monkeypatch):
    """A kernel that allows for weights is right without them, and one is quicker to compile."""
    shape = bitset_tables.Shape
    monkeypatch.setattr(
        bitset_tables, "Shape", lambda *sizes, **has: shape(*sizes, **has | {"has_weights": True})
    )


def counted(engine, cube=WHOLE):
    return sum(engine.count(cube, Run()))


def set_cover(rng, options, needs, budget, density):
    """With clashes, colours and a weighted quota."""
    build = Builder()
    chosen = build.options(list(map(str, range(options))))
    guards = build.items("need", list(map(str, range(needs))), 1, UNBOUNDED)
    build.cover(chosen, build.items("budget", ["budget"], rng.choice([0, budget]), budget))
    meets = np.random.default_rng(rng.getrandbits(32)).random((options, needs)) < density
    build.cover(chosen[meets.nonzero()[0]], guards[meets.nonzero()[1]])
    for clash in build.items("clash", list("abc"), 0, 1):
        build.cover(rng.sample(list(chosen), options // 5), clash)
    some = rng.sample(list(chosen), options // 2)
    quota = build.items("quota", ["quota"], rng.randint(0, 2), 3)
    build.cover(some, quota, rng.choices([1, 1, 2], k=len(some)))
    build.colour(some, build.shared(["x"]), rng.choices(range(2), k=len(some)))
    return build.build()


def test_small_models_against_brute_force(few_kernels):
    rng = random.Random(0)
    models = [pair for pair in solved_models(25) if pair[0].edges is None] + solved_colourings(40)
    for model, truth in models:
        assert_agrees(Bitset(model, "auto"), truth, rng)


@pytest.mark.parametrize("vectors", PATHS)
def test_medium_covers_against_plain(vectors, few_kernels):
    rng, solutions = random.Random(vectors), 0
    for _ in range(4):
        model = set_cover(rng, rng.randint(14, 24), rng.randint(5, 20), rng.randint(3, 5), 0.35)
        truth = listed(Plain(model))
        assert_agrees(Bitset(model, vectors), truth, rng)
        solutions += len(truth)
    assert solutions > 20


@pytest.mark.parametrize(
    ("options", "needs", "vectors"),
    [
        *((size, size, "none") for size in (63, 64, 65)),
        (257, 257, "avx2"),
        (256, 256, "none"),
        (257, 257, "none"),
        (513, 257, "auto"),
    ],
)
def test_the_boundaries_of_words(options, needs, vectors, few_kernels):
    rng = random.Random(options)
    model = set_cover(rng, options, needs, 3, 1 - ((5 if needs < 100 else 11) / needs) ** (1 / 3))
    truth = triples_covering(model)
    assert len(truth) > 3
    engine = Bitset(model, vectors)
    assert counted(engine) == len(truth)
    assert listed(engine) == in_order(truth)


def triples_covering(model):
    """For a model of `set_cover` in which no two options meet every need."""
    options, needs = range(model.n_options), model.family("need")
    coverers = {need: sum(1 << o for o in model.coverers.columns(need).tolist()) for need in needs}
    misses = [{need for need in needs if not coverers[need] >> o & 1} for o in options]
    triples = []
    for one, two in combinations(options, 2):
        thirds = -2 << two
        for need in misses[one] & misses[two]:
            if not (thirds := thirds & coverers[need]):
                break
        else:
            triples += [(one, two, three) for three in options if thirds >> three & 1]
    return [triple for triple in triples if is_solution(model, triple)]


def test_rivals_that_are_too_many_to_merge(monkeypatch, few_kernels):
    monkeypatch.setattr(bitset_tables, "MOST_MERGED", 0)
    rng = random.Random(1)
    for _ in range(4):
        model = set_cover(rng, 20, 8, 4, 0.35)
        engine = Bitset(model, "none")
        assert not engine.tables.shape.is_merged
        assert_agrees(engine, listed(Plain(model)), rng)


@pytest.mark.parametrize(
    "keys",
    [
        COVERING | {"board": 5, "pieces": {"queen": 3}},
        COVERING | {"board": 5, "pieces": {"queen": "2..3"}, "wrap": True},
        COVERING | {"board": "3x3x3", "pieces": {"rook": 5}},
        {"kind": "queens", "board": 4, "pieces": {"queen": 2}, "armies": 2},
        {"kind": "queens", "board": 4, "pieces": {"knight": 6}},
    ],
)
def test_cubes_and_their_images_hold_every_solution_once(keys, few_kernels):
    model = puzzlec.from_dict(keys)._kind.lower().symmetric(10**6)
    engine, rng = Bitset(model, "auto"), random.Random(0)
    truth = listed(Fewest(model))

    def next_option(cube):
        return rng.choice([*set(range(model.n_options)) - {*cube.banned, *cube.forced}] or [None])

    for most in (1, 1000):
        cubes = subset_cubes(model, next_option, most, engine.tables.roles.depth)
        assert any(cube.images for cube in cubes) or most == 1
        batches = (with_images(model, c, b) for c in cubes for b in engine.batches(c, Run()))
        assert in_order(s for batch in batches for s in solutions_in(batch)) == truth != []


def test_a_wide_branch_splits_into_few_parts_and_a_listing_into_batches(monkeypatch):
    monkeypatch.setattr(bitset, "_OUTPUT", 100)
    engine = Bitset(
        lowered(kind="queens", board=9, pieces={"queen": "0..2"}, peaceful=False), "auto"
    )
    parts = engine.split(WHOLE, Run())
    assert len(parts) < 81
    assert sum(counted(engine, part) for part in parts) == 1 + 81 + comb(81, 2)
    assert listed(engine) == sorted(s for n in range(3) for s in combinations(range(81), n))
    assert counted(engine, Cube((0, 1, 2))) == 0


def test_probes_are_right_on_average():
    engine, run = Bitset(lowered(**COVERING, board=6, pieces={"queen": 4}), "auto"), Run()
    solutions = sum(engine.count(WHOLE, run))
    guess = engine.estimate(WHOLE, 1500, 0, run)
    assert guess.solutions == pytest.approx(solutions, rel=0.25)
    assert guess.nodes == pytest.approx(run.stats.counters["nodes"], rel=0.15)


def test_the_last_level_is_counted_and_not_visited():
    run = Run()
    engine = Bitset(lowered(kind="queens", board=30, pieces={"queen": 2}), "auto")
    assert sum(engine.count(WHOLE, run)) == 30 * 29 * 28 * 89 // 6
    assert run.stats.counters["nodes"] <= 901


def test_what_is_left_bounds_a_cover():
    run = Run()
    engine = Bitset(lowered(**COVERING, board=11, pieces={"queen": 5}), "auto")
    assert sum(engine.count(WHOLE, run)) == 2  # OEIS A002564
    assert run.stats.counters["nodes"] < 20_000


def test_models_that_are_unfit_or_unsuited():
    with pytest.raises(Unfit, match="connected"):
        Bitset(solved_models(25)[25][0], "auto")
    with pytest.raises(Unfit, match="free of any limit"):
        Bitset(lowered(**COVERING, board=8, pieces={"king": "any"}), "auto", if_suited=True)
