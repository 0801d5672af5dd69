"""Measures the race's prices, beside those in use: python benchmarks/costs.py

The values in use stand in solvers/backtrack/costs.py. Only their ratios steer the race, so a
machine that is faster at everything needs no change.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import puzzlec
from puzzlec.compiler.model import Model
from puzzlec.compiler.model.batch import solutions_in
from puzzlec.compiler.passes.cubes import WHOLE, Cube, restrict
from puzzlec.compiler.passes.tighten import tighten
from puzzlec.puzzle import spec_of
from puzzlec.solvers.backend import backend_from
from puzzlec.solvers.backtrack import costs
from puzzlec.solvers.backtrack.bitset.engine import Bitset
from puzzlec.solvers.backtrack.engine import Engine
from puzzlec.solvers.backtrack.fewest.engine import Fewest
from puzzlec.solvers.backtrack.merge.engine import Merging
from puzzlec.solvers.backtrack.queens import Queens
from puzzlec.solvers.backtrack.stepwise import Plain
from puzzlec.solvers.backtrack.table.engine import Table
from puzzlec.solvers.backtrack.table.orders import narrowest_first
from puzzlec.solvers.run import Run

PUZZLES: dict[str, dict[str, Any]] = {
    "8 queens": {"kind": "queens", "board": 8},
    "14 queens": {"kind": "queens", "board": 14},
    "latin square": {"kind": "latin", "board": 16, "boxes": "4x4"},
    "pentominoes": {"kind": "packing", "board": "6x10", "pieces": "pentominoes"},
    "dominoes": {"kind": "packing", "board": 16, "pieces": "dominoes", "copies": "any"},
    "domination": {
        "kind": "queens",
        "board": 13,
        "pieces": {"queen": 7},
        "peaceful": False,
        "dominate": True,
    },
    "4 queens": {"kind": "queens", "board": 24, "pieces": {"queen": 4}},
    "permutations": {"kind": "permutation", "items": 12},
    "edge matching": {
        "kind": "tiles",
        "board": 6,
        "tiles": ["abcd", "abdc", "acbd"],
        "copies": "any",
    },
}


class Price(NamedTuple):
    name: str
    puzzle: str
    used: float
    measured: float


def model_of(puzzle: str) -> Model:
    return tighten(spec_of(puzzlec.from_dict(PUZZLES[puzzle])).kind.lower().model)


def table_of(model: Model) -> Table:
    engine = Table(model, narrowest_first(model, Run())[0], "auto", Run())
    engine.prepare(Run())
    return engine


def seconds_each(work: Callable[[], float]) -> float:
    """CPU time for each unit that `work` says it did. The best of three leaves out compiling."""
    times = []
    for _ in range(3):
        start = time.process_time()
        units = work()
        times.append((time.process_time() - start) / units)
    return min(times)


def once(work: Callable[[], object]) -> float:
    def one() -> int:
        work()
        return 1

    return seconds_each(one)


def searching(engine: Engine, counter: str, calls: int = 12) -> float:
    """For each node, state or solution of the start of a count."""

    def work() -> int:
        run = Run()
        solutions = sum(islice(engine.count(WHOLE, run), calls))
        return {"solutions": solutions, **run.stats.counters}[counter]

    return seconds_each(work)


def touching(engine: Fewest | Bitset) -> float:
    """For each unit of work that the kernel reports."""

    def work() -> int:
        with engine.borrowed(Run()) as kernel:
            kernel.start(WHOLE)
            return sum(kernel["work"] for _ in islice(kernel.steps(Run()), 12))

    return seconds_each(work)


def starting(engine: Table) -> float:
    """For a cube that holds just one solution, and so next to no search."""
    batches = Fewest(engine.model).batches(WHOLE, Run(wanted=1))
    first = solutions_in(next(filter(len, batches)))[0]
    return once(lambda: sum(engine.count(Cube(tuple(first[1:])), Run())))


def encoding(model: Model) -> float:
    """For each entry of the model."""
    run = Run(wanted=1)
    next(backend_from("sat").solutions(model, run))
    return run.stats.cpu["encoding"] / model.size


def search_prices() -> Iterator[Price]:
    for puzzle in ("8 queens", "pentominoes"):
        model = model_of(puzzle)
        used = costs.plain_node(model.n_items, model.n_options)
        yield Price("plain_node", puzzle, used, searching(Plain(model), "nodes"))
    for puzzle in ("permutations", "14 queens", "pentominoes"):
        table = table_of(model_of(puzzle))
        if table.layout.jump:
            yield Price("JUMPING_NODE", puzzle, costs.JUMPING_NODE, searching(table, "nodes"))
        else:
            yield Price("TABLE_NODE", puzzle, costs.TABLE_NODE, searching(table, "nodes"))
    queens = Queens(model_of("14 queens"), "auto")
    yield Price("QUEENS_NODE", "14 queens", costs.QUEENS_NODE, searching(queens, "nodes"))
    for puzzle in ("14 queens", "pentominoes"):
        yield Price("FEWEST_ENTRY", puzzle, costs.FEWEST_ENTRY, touching(Fewest(model_of(puzzle))))
    for puzzle in ("domination", "4 queens"):
        measured = touching(Bitset(model_of(puzzle), "auto"))
        yield Price("BITSET_STEP", puzzle, costs.BITSET_STEP, measured)
    for puzzle in ("14 queens", "dominoes"):
        measured = searching(Fewest(model_of(puzzle)), "solutions")
        yield Price("FEWEST_SOLUTION", puzzle, costs.FEWEST_SOLUTION, measured)
    model = model_of("dominoes")
    merging = Merging(model, 2048, "auto", Run())
    yield Price("MERGED_STATE", "dominoes", costs.MERGED_STATE, searching(merging, "states", 100))


def planning_prices() -> Iterator[Price]:
    for puzzle in ("14 queens", "pentominoes"):
        model = model_of(puzzle)
        table = table_of(model)
        laying_out = once(partial(Table, model, table.sweep, "auto", Run()))
        yield Price("layout", puzzle, costs.layout(model.size), laying_out)
        for width in (200, 1500):
            used = costs.probe(len(table.layout), len(table.layout.level), width, 1)
            probing = once(partial(table.estimate_all, [WHOLE], width, 0, Run()))
            yield Price(f"probe, {width} wide", puzzle, used, probing)
        yield Price("TABLE_CUBE", puzzle, costs.TABLE_CUBE, starting(table))
    model = model_of("edge matching")
    tightening = once(partial(tighten, restrict(model, Cube((model.n_options // 2,)))))
    yield Price("tightening", "edge matching", costs.tightening(model.size), tightening)
    yield Price("SAT_ENTRY", "latin square", costs.SAT_ENTRY, encoding(model_of("latin square")))


def main() -> None:
    print("| price | on | in use (s) | measured (s) | ratio |\n|---|---|---:|---:|---:|")
    for prices in (search_prices(), planning_prices()):
        for name, puzzle, used, measured in prices:
            print(f"| {name} | {puzzle} | {used:.1e} | {measured:.1e} | {measured / used:.2f} |")


if __name__ == "__main__":
    main()
