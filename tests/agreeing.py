"""Holds an engine against the known solutions of its model."""

import numpy as np
from card import IS_REAL
from small_models import in_order

import puzzlec
from puzzlec.compiler.model.batch import solutions_in
from puzzlec.compiler.passes.cubes import WHOLE, Cube
from puzzlec.solvers.backtrack.batched import Batched
from puzzlec.solvers.gpu.driver import card
from puzzlec.solvers.gpu.sharing import Task, Warps
from puzzlec.solvers.jit.batches import Start
from puzzlec.solvers.run import Run

PATHS = ["auto", "avx2", "none"]
#: Whether the kernels that can run on a card are held against it too.
uses_card = IS_REAL


def lowered(**keys):
    return puzzlec.from_dict(keys)._kind.lower().model


def listed(engine, cube=WHOLE):
    batches = list(engine.batches(cube, Run()))
    assert all((np.diff(batch) >= 0).all() for batch in batches)
    return in_order(solution for batch in batches for solution in solutions_in(batch))


def assert_the_card_agrees(engine, cubes):
    """On the solutions and the nodes of each cube, with all of them under way at once."""
    expected, every = {}, {}
    for cube in cubes:
        if isinstance(start := engine.start(cube), Start):
            found = sum(engine.count(cube, run := Run()))
            expected[task := Task(start)] = found, run.stats.counters["nodes"]
            if start.program not in every:
                every[start.program] = Warps(card(), start)
            every[start.program].add(task)
    left = len(expected)
    while left:
        for warps in every.values():
            warps.launch()
            left -= len(warps.collect())
    assert [(task.found, task.nodes) for task in expected] == list(expected.values())


def assert_agrees(engine, truth, rng, *, lists=True):
    """On the whole model, on random cubes, and on the parts of a split."""
    options = range(engine.model.n_options)
    cubes = [WHOLE]
    for _ in range(3 if options else 0):
        pool = list(rng.choice(truth)) if truth and rng.random() < 0.7 else options
        forced = rng.sample(pool, min(len(pool), rng.randint(0, 2)))
        cubes.append(
            Cube(tuple(forced), tuple(rng.sample(options, min(len(options), rng.randint(0, 2)))))
        )
    if uses_card and isinstance(engine, Batched):
        assert_the_card_agrees(engine, cubes)
    for cube in cubes:
        wanted = [s for s in truth if set(cube.forced) <= set(s) and not set(cube.banned) & set(s)]
        assert sum(engine.count(cube, Run())) == len(wanted)
        if lists:
            assert listed(engine, cube) == wanted
        if (parts := engine.split(cube, Run())) is not None:
            assert sum(sum(engine.count(part, Run())) for part in parts) == len(wanted)
