"""Every engine must agree with the plain one, on every path, and on any cube."""

import random
import sys
from dataclasses import replace
from itertools import islice
from math import factorial

import numpy as np
import pytest
from agreeing import PATHS, assert_agrees, listed, lowered
from small_models import in_order, solved_models

from puzzlec.compiler.builder import Builder
from puzzlec.compiler.model import UNBOUNDED, Sweep
from puzzlec.compiler.passes.cubes import WHOLE, Cube
from puzzlec.compiler.passes.tighten import tighten
from puzzlec.solvers.backend import Unfit
from puzzlec.solvers.backtrack import plain
from puzzlec.solvers.backtrack.fewest.engine import Fewest
from puzzlec.solvers.backtrack.merge.engine import Merging
from puzzlec.solvers.backtrack.queens import Queens
from puzzlec.solvers.backtrack.stepwise import Plain
from puzzlec.solvers.backtrack.table.engine import Table
from puzzlec.solvers.backtrack.table.sieves import ByBytes, ByKey
from puzzlec.solvers.jit.native import compiled
from puzzlec.solvers.run import Run

DOMINOES = {"pieces": "dominoes", "copies": "any"}


def table(model, sweep=0, vectors="auto"):
    engine = Table(model, model.sweeps[sweep % len(model.sweeps)], vectors, Run())
    engine.prepare(Run())
    return engine


def merging(model, sweep=0, vectors="auto"):
    only = model.sweeps[sweep % len(model.sweeps)]
    return Merging(replace(model, sweeps=(only,)), 64, vectors, Run())


def random_cover(rng):
    """Mostly exactly-once items, so that layouts jump; with counters, guards and colours."""
    build = Builder()
    size = rng.randint(3, 7)
    cells = build.items(
        "cell", list(map(str, range(size))), [rng.random() < 0.8 for _ in range(size)], 1
    )
    lo = [rng.choice([0, 0, 1, 2]) for _ in range(3)]
    others = build.items(
        "other", list("abc"), lo, [n + rng.choice([0, 1, 2, UNBOUNDED - n]) for n in lo]
    )
    shared = build.shared(list("xy"))
    for option in build.options(list(map(str, range(rng.randint(6, 22))))):
        build.cover(option, rng.sample(list(cells), rng.choice([1, 1, 2, 3])))
        for item in rng.sample(list(others), rng.randint(0, 2)):
            build.cover(option, item, rng.choice([1, 1, 1, 2]))
        if rng.random() < 0.3:
            build.colour(option, rng.choice(shared), rng.randrange(4))
    build.decide("shuffled", cells[rng.sample(range(size), size)])
    return build.build()


def random_tiles(rng):
    rows, columns = rng.choice([(2, 2), (2, 3), (1, 4)])
    tiles = ["".join(rng.choices("abc", k=4)) for _ in range(rows * columns + rng.randint(0, 1))]
    copies = "0..1" if len(tiles) > rows * columns else rng.choice(["1", "1", "0..2"])
    rotate = copies == "1" or columns < 3
    return lowered(kind="tiles", board=[rows, columns], tiles=tiles, copies=copies, rotate=rotate)


def random_packing(rng):
    board = ["".join(rng.choices(".?#", [9, 1, 1], k=3)) + "." for _ in range(3)]
    pieces = {"i": "##", "l": "##/#.", "g": "#.#", "t": "###/.#."}
    chosen = {
        n: {"shape": pieces[n], "copies": rng.choice(["any", "0..2", "1"])}
        for n in rng.sample(list(pieces), 3)
    }
    return lowered(kind="packing", board=board, pieces=chosen)


def random_maze(rng):
    keys = rng.choice([{}, {"loop": True}, {"start": [0, 0]}, {"start": [0, 0], "goal": [2, 2]}])
    board = [".." + rng.choice(".#"), rng.choice(".#") + "..", "..."]
    return lowered(kind="maze", board=board, visit=rng.choice(["any", "all"]), **keys)


@pytest.mark.parametrize("make", [random_cover, random_tiles, random_packing, random_maze])
def test_engines_agree_with_the_plain_one(make, seeds=range(6)):
    for seed in seeds:
        rng = random.Random(seed)
        model = tighten(make(rng)) if seed % 2 else make(rng)
        truth = in_order(plain.solutions(model, Run()))
        assert_agrees(Fewest(model), truth, rng)
        assert_agrees(merging(model, seed, PATHS[seed % 3]), truth, rng)
        if model.edges is None:
            assert_agrees(table(model, seed, PATHS[seed % 3]), truth, rng)


def test_engines_agree_with_trying_every_set(seeds=6):
    rng = random.Random(0)
    for model, truth in solved_models(seeds):
        assert in_order(plain.solutions(model, Run())) == truth
        assert_agrees(Plain(model), truth, rng)
        assert_agrees(Fewest(model), truth, rng)
        assert_agrees(merging(model), truth, rng)
        if model.edges is None:
            assert_agrees(table(model), truth, rng)


@pytest.mark.parametrize("vectors", PATHS)
@pytest.mark.parametrize(("piece", "side"), [("queen", 8), ("rook", 5), ("amazon", 10)])
def test_the_queens_kernel_with_blocked_cells_and_givens(vectors, piece, side, seeds=range(4)):
    for seed in seeds:
        rng = random.Random(seed)
        board = [rng.choices(".x", [12, seed % 4], k=side) for _ in range(side)]
        if seed % 4 == 3:
            board[rng.randrange(side)][rng.randrange(side)] = piece[0].upper()
        model = tighten(lowered(kind="queens", board=[*map("".join, board)], pieces=piece))
        if model.n_options:
            truth = in_order(plain.solutions(model, Run()))
            assert_agrees(Queens(model, vectors), truth, rng, lists=False)


@pytest.mark.parametrize("keys", [{"wrap": True}, {"holes": [[2, 2]]}, {"pieces": {"queen": 5}}])
def test_the_queens_kernel_refuses_other_conflicts(keys):
    with pytest.raises(Unfit):
        Queens(tighten(lowered(kind="queens", board=7, **keys)), "auto")


@pytest.mark.parametrize("vectors", PATHS)
@pytest.mark.parametrize("bits", [31, 32, 33, 34, 63, 64, 65])
def test_the_queens_kernel_at_its_widths(vectors, bits):
    columns = bits - 2  # three rows, with pieces only near the two ends
    model = tighten(lowered(kind="queens", board=["..." + "x" * (columns - 6) + "..."] * 3))
    if bits > 64:
        with pytest.raises(Unfit, match="64 diagonals"):
            Queens(model, vectors)
    else:
        assert (
            sum(Queens(model, vectors).count(WHOLE, Run()))
            == len([*plain.solutions(model, Run())])
            > 0
        )


@pytest.mark.parametrize("vectors", ["auto", "none"])
@pytest.mark.parametrize("bits", [63, 64, 65])
class TestWordEdges:
    def agree(self, model, vectors, shape):
        rng, truth = random.Random(0), in_order(plain.solutions(model, Run()))
        engine = table(model, 0, vectors)
        assert truth and isinstance(engine.sieve.shape, shape)
        assert_agrees(engine, truth, rng)
        assert_agrees(merging(model), truth, rng)

    def test_levels(self, vectors, bits):
        pieces = {
            "long": {"shape": "#" * 20, "copies": "any"},
            "short": {"shape": "#", "copies": "3..5"},
        }
        self.agree(lowered(kind="packing", board=[1, bits], pieces=pieces), vectors, ByBytes)

    def test_pieces(self, vectors, bits):
        chain = [["top", (n + 1) % bits, "foot", n] for n in range(bits)]
        self.agree(
            lowered(kind="tiles", board=[1, 4], tiles=chain, rotate=False, copies="0..1"),
            vectors,
            ByKey,
        )

    def test_candidates(self, vectors, bits):
        options = [f"a c{n} c{(n + 1) % bits}" for n in range(bits)] + [
            f"b c{n}" for n in (0, 5, bits - 1)
        ]
        model = lowered(
            kind="cover", items=["a", "b"], shared=[f"c{n}" for n in range(bits)], options=options
        )
        self.agree(model, vectors, (ByKey, ByBytes))


def every_engine(model):
    return [Fewest(model), table(model), merging(model)]


def test_forcing_an_option_twice_is_forcing_it_once():
    model = tighten(lowered(kind="queens", board=6))
    solution = in_order(plain.solutions(model, Run()))[0]
    cube, engines = Cube(solution[:1] * 2), every_engine(model)
    for engine in [*engines, Queens(model, "auto")]:
        assert sum(engine.count(cube, Run())) == 1
    for engine in engines[:2]:
        assert listed(engine, cube) == [solution]


def test_bounds_that_cross_leave_no_solution():
    model = tighten(lowered(kind="queens", board=6))
    model = model.bounded(int(model.decisions[0]), 2, 1)
    for engine in every_engine(model):
        assert sum(engine.count(WHOLE, Run())) == 0
    assert tighten(model).n_options == 0
    with pytest.raises(Unfit):
        Queens(model, "auto")


@pytest.mark.parametrize("weight", [0, -1, 2**32 + 1])
def test_a_weight_that_an_entry_cannot_hold_is_refused(weight):
    build = Builder()
    with pytest.raises(ValueError, match="a weight must be"):
        build.cover(build.options(["a"]), build.items("load", ["load"]), weight)


def test_weights_that_add_up_to_more_than_an_entry_holds_are_refused():
    build = Builder()
    build.cover(build.options(["a"]), build.items("load", ["load"]), [2**20] * 2**11)
    with pytest.raises(ValueError, match="over 32 bits"):
        build.build()


@pytest.mark.parametrize("vectors", PATHS)
def test_a_leap_wider_than_a_lane(vectors):
    build, far = Builder(), 33
    grid = build.options([str(n) for n in range(3 * (far + 1))]).reshape(3, -1)
    build.cover(grid, build.items("row", list("abc"))[:, None])
    build.cover(grid, build.items("column", [str(n) for n in range(far + 1)], 0, 1))
    build.cover([grid[:2, 0], grid[1:, far]], build.items("leap", ["upper", "lower"], 0, 1))
    engine = Queens(build.build(), vectors)
    assert engine.shifts.leaps == ((1, far),)
    assert sum(engine.count(WHOLE.banning(grid[:, 5:].ravel().tolist()), Run())) == 5 * 4 * 3


@pytest.mark.parametrize("vectors", PATHS)
def test_a_listing_longer_than_many_batches(vectors):
    model = tighten(lowered(kind="permutation", items=7))
    found = listed(table(model, 0, vectors))
    assert len(set(found)) == len(found) == factorial(7)
    assert found == listed(Fewest(model))


@pytest.mark.parametrize("make", [Plain, Fewest, table])
def test_an_engine_reports_while_it_finds_nothing(make):
    model = lowered(kind="packing", board=12, holes=[[0, 0], [11, 11]], **DOMINOES)
    engine = make(model)
    assert list(islice(engine.count(WHOLE, Run()), 3)) == [0, 0, 0]
    assert [len(batch) for batch in islice(engine.batches(WHOLE, Run()), 3)] == [0, 0, 0]
    # What the abandoned searches left in their buffers must not reach the next.
    assert sum(engine.count(Cube((0,), (0,)), Run())) == 0


@pytest.mark.parametrize("make", [Fewest, table])
def test_dense_solutions_come_by_the_thousand(make):
    engine = make(tighten(lowered(kind="permutation", items=8)))
    next(engine.batches(WHOLE, Run()))  # abandoned
    sizes = [len(batch) for batch in engine.batches(WHOLE, Run())]
    assert sum(sizes) == factorial(8) and 2000 < max(sizes) < 10_000


def test_the_plain_search_goes_deeper_than_python_can_recurse():
    depth = sys.getrecursionlimit() + 100
    build = Builder()
    names = [str(n) for n in range(depth)]
    items = build.items("item", names)
    build.cover(build.options(names), items)
    build.decide("in order", items)
    assert listed(Plain(build.build())) == [tuple(range(depth))]


def test_a_staged_value_has_no_truth_while_describing():
    with pytest.raises(TypeError, match="not known until"):
        compiled(lambda k: k.finish(1 if k.fuel > 0 else 2), "none")


def test_a_kernel_refuses_an_array_of_another_type():
    def total(k):
        numbers, result = k.array("numbers", np.int32), k.variable(0)
        for index in k.range(0, k.fuel):
            result.now += numbers[index]
        k.finish(result.now)

    assert compiled(total, "none").bound(numbers=np.arange(-2, 8, dtype=np.int32))(10) == 25
    with pytest.raises(TypeError, match="int32"):
        compiled(total, "none").bound(numbers=np.arange(10))


@pytest.mark.parametrize("vectors", PATHS)
def test_pockets_are_seen_in_a_copy_of_the_flags(vectors):
    pieces = {"L": {"shape": "###/#..", "copies": "any"}, "V": "##/#.", "D": "##"}
    model = tighten(lowered(kind="packing", board="3x3x2", holes=[[0, 0, 0]], pieces=pieces))
    shuffled = Sweep("shuffled", np.random.default_rng(0).permutation(model.decisions))
    engine = table(replace(model, sweeps=(model.sweeps[0], shuffled)), 1, vectors)
    truth = in_order(listed(Fewest(model), WHOLE))
    assert engine.pockets.first_word and truth
    assert_agrees(engine, truth, random.Random(0))


@pytest.mark.parametrize("reach", [63, 64, 65, 128, 129])
def test_an_option_may_reach_words_ahead(reach):
    """Cell i pairs with the next, or with one far on; some cells may also stand alone."""
    build, size = Builder(), reach + 7
    cells = build.items("cell", list(map(str, range(size))))
    shapes = [[i, i + 1] for i in range(size - 1)] + [[i, i + reach] for i in range(7)]
    shapes += [[0], [3], [size - 1]]
    for option, shape in zip(build.options(list(map(str, shapes))), shapes, strict=True):
        build.cover(option, cells[shape])
    engine = table(model := build.build())
    assert engine.sieve.shape.ahead == -(-reach // 8)
    assert_agrees(engine, in_order(plain.solutions(model, Run())), random.Random(0))
