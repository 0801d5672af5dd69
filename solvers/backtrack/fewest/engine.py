"""Drives the fewest-candidates kernel: counting, listing, restarts and probes."""

from collections.abc import Iterator, Sequence
from itertools import count
from random import Random

import numpy as np

from puzzlec.compiler.model import Model
from puzzlec.compiler.model.arrays import Ints, Sparse
from puzzlec.compiler.model.batch import Batch, batch_of_runs
from puzzlec.compiler.passes.cubes import WHOLE, Cube
from puzzlec.solvers.backtrack import costs
from puzzlec.solvers.backtrack.engine import (
    MOST_PATHS,
    DepthFirst,
    Estimate,
    Workspace,
    probes_each,
)
from puzzlec.solvers.backtrack.fewest import flood, kernel
from puzzlec.solvers.backtrack.fewest.routes import NONE
from puzzlec.solvers.jit.native import compiled
from puzzlec.solvers.jit.rows import Buffers, buffers_of
from puzzlec.solvers.run import Run

_FUEL = 10_000_000  # entries to touch in one call: some tens of milliseconds
_GROWTH = 1.3  # of patience, from one restart to the next
_ENTRIES_A_PROBE = 100_000  # on average; a large model gets fewer probes than were asked for
_LONGEST_DIVE = kernel.OUTPUT // 2  # branches
LARGE = 1000  # required items, from which it does not pay to look at them all for each node
_MOST_RESTARTS = 10  # in a search that will have to be finished anyway


class Fewest(DepthFirst["_Workspace"]):
    name = "fewest"

    def __init__(self, model: Model) -> None:
        super().__init__(model, _Workspace)
        nothing = Sparse(np.zeros(model.n_options + 1, np.int64), *np.zeros((2, 0), np.int32))
        edges = nothing if model.edges is None else model.edges
        self.n_edges = len(edges.column)
        #: No option leaves a node out, so the cycle passes through all.
        self.is_tour = bool(edges.lengths.all())
        self.tables: Buffers = {
            "required": np.flatnonzero(model.lo).astype(np.int32),
            "heaviest": _heaviest(model),
            **buffers_of("covers", model.covers),
            **buffers_of("coverers", model.coverers),
            **buffers_of("colours", model.colours),
            **buffers_of("colourers", model.colourers),
            **buffers_of("edges", edges),
        }
        self.counters = np.array([model.lo, model.hi, model.supply], np.int64)
        self.too_heavy: list[int] = model.too_heavy.tolist()
        self.is_hopeless = model.is_hopeless

    def threads(self, run: Run) -> int:
        """For a few solutions, restarts do more than threads would."""
        return super().threads(run) if run.wanted is None else 1

    def batches(self, cube: Cube, run: Run) -> Iterator[Batch]:
        """Restart, with new luck and more patience, until the first solution is found.

        One early mistake can cost a search for ever. The start that succeeds then runs on, so the
        listing is still complete.
        """
        if run.seed:
            run.stats.say("seed: breaks ties")
        with self.borrowed(run) as work:
            for restarts in count():
                work.start(cube, listing=1, random=_luck(run, restarts), wanted=_wanted(run))
                patience = self._patience(cube, restarts, run)
                for _ in work.steps(run):
                    yield work.batch()
                    patience = float("inf") if work["found"] else patience - work["work"]
                    if patience < 0 and not work.done:
                        run.stats.add("restarts")
                        break
                else:
                    return

    def _patience(self, cube: Cube, restarts: int, run: Run) -> float:
        """The entries that a start may touch without finding a solution."""
        must_finish = run.wanted is None and (cube != WHOLE or restarts >= _MOST_RESTARTS)
        if must_finish or (self.n_edges and not self.is_tour):  # the flood keeps a route safe
            return float("inf")
        return (_FUEL + 10 * self.model.size) * _GROWTH**restarts

    def split(self, cube: Cube, run: Run) -> list[Cube] | None:
        """By the first item at which the search itself has a choice."""
        with self.borrowed(run) as work:
            work.start(cube, dive=kernel.TO_FORK)
            item = NONE
            while item == NONE and not work.done:
                work.call(_FUEL, run)
                item = work["fork"]
            if item == NONE:  # a dead end, or nothing more is needed
                return super().split(cube, run)
            options = self.model.coverers.columns(item)
            live = options[work.live[options] > 0].tolist()
        if self.model.hi[item] == 1:
            return [cube.forcing(option) for option in live]
        return [cube.forcing(option).banning(live[:place]) for place, option in enumerate(live)]

    def estimate(self, cube: Cube, probes: int, seed: int, run: Run) -> Estimate:
        lucks = (_seeded(seed * 1_000_003 + dive) for dive in count())
        return self._mean_of_dives(cube, probes, lucks, run)

    def nodes_in(self, cubes: Sequence[Cube], seed: int, run: Run) -> list[float]:
        random = Random(hash((seed, *(cube.forced for cube in cubes))))
        lucks = (random.getrandbits(62) | 1 for _ in count())
        return [self._mean_of_dives(cube, probes_each(cubes), lucks, run).nodes for cube in cubes]

    def _mean_of_dives(self, cube: Cube, probes: int, lucks: Iterator[int], run: Run) -> Estimate:
        dives, spent = list[Estimate](), 0
        with self.borrowed(run) as work:
            work.start(cube)
            while len(dives) < probes and spent < probes * _ENTRIES_A_PROBE:
                work.restart(dive=kernel.AT_RANDOM, random=next(lucks))
                forecast, entries = work.dive(run)
                dives.append(forecast)
                spent += entries
        return Estimate(*(sum(figures) / len(dives) for figures in zip(*dives, strict=True)))


def _heaviest(model: Model) -> Ints:
    """For each item, the most that one option covers it."""
    heaviest, heavy = np.ones(model.n_items, np.int32), np.flatnonzero(model.covers.value > 1)
    np.maximum.at(heaviest, model.covers.column[heavy], model.covers.value[heavy])
    return heaviest


def _wanted(run: Run) -> int:
    return min(run.wanted or kernel.FAR, kernel.FAR)


def _luck(run: Run, restarts: int) -> int:
    """The first start with the seed 0 keeps to the model's order."""
    number = run.seed * 1000 + restarts
    return _seeded(number) if number else 0


def _seeded(number: int) -> int:
    return int(np.random.default_rng(number).integers(1 << 62)) | 1


class _Workspace(Workspace):
    def __init__(self, engine: Fewest) -> None:
        super().__init__(kernel.REGISTERS + kernel.REPORTS, _FUEL)
        self.engine, model = engine, engine.model
        options, items = model.n_options, model.n_items
        self.script, self.lines = np.zeros(2 * options, np.int32), 0
        self.sizes = np.array([options, items, len(engine.tables["required"])], np.int64)
        self.distance = np.zeros(items, np.int32)
        self.output = np.empty(kernel.OUTPUT + options + 2, np.int64)
        self.counters = np.zeros((3, items), np.int64)
        self.live, self.mate = np.zeros(options, np.uint8), np.zeros(items + 2, np.int32)
        lengths = {
            "trail": options + 1,
            "frames": kernel.FRAME * (options + 1),
            "changes": kernel.CHANGES_AN_EDGE * engine.n_edges,
            "queue": items,
        }
        has_colours, has_routes = len(model.colours.column) > 0, model.edges is not None
        graphs = flood.buffers(model.connections) if model.connections else {}
        is_large = len(engine.tables["required"]) >= LARGE
        code = compiled(kernel.Describer, "none", has_colours, has_routes, bool(graphs), is_large)
        self.step = code.bound(
            **engine.tables,
            **graphs,
            **{name: np.zeros(length, np.int32) for name, length in lengths.items()},
            **dict(zip(("need", "room", "supply"), self.counters, strict=True)),
            sizes=self.sizes,
            ranking=np.zeros(2 * items if is_large else items + model.size + 1, np.int64),
            distance=self.distance,
            script=self.script,
            output=self.output,
            saved=self.saved,
            live=self.live,
            mate=self.mate,
        )

    def start(self, cube: Cube, **registers: int) -> None:
        forced = dict.fromkeys(cube.forced)
        banned = dict.fromkeys([*self.engine.too_heavy, *cube.banned])
        self.lines = len(forced) + len(banned)
        self.script[: self.lines] = [*forced, *(~option for option in banned)]
        self.distance.fill(0)
        self.restart(**registers)

    def restart(self, **registers: int) -> None:
        """From the top of the same cube."""
        engine, self.done = self.engine, False
        self.counters[:] = engine.counters
        self.live.fill(1)
        self.mate[:2], self.mate[2:] = 0, NONE
        self.saved.fill(0)
        registers.update(script=self.lines, tour=engine.is_tour, failed=engine.is_hopeless)
        for name, value in registers.items():
            self.saved[self.places[name]] = value

    def call(self, fuel: int, run: Run) -> None:
        run.check()
        self.done = bool(self.step(fuel))
        run.spend(costs.KERNEL_CALL + costs.FEWEST_ENTRY * self["work"])

    def dive(self, run: Run) -> tuple[Estimate, int]:
        """What one random path says of the whole tree, and the entries that it touched.

        At each branch the kernel writes the number of choices, negative if it banned the option,
        and its work so far. A branch taken with chance p stands for 1/p times as many paths.
        """
        paths, nodes, entries = 1.0, 0.0, 0.0
        spent = branches = found = 0
        while not self.done and branches < _LONGEST_DIVE:
            self.call(_FUEL, run)
            written, before = self.output[: self["written"]].tolist(), 0
            for choices, work in zip(written[::2], written[1::2], strict=True):
                entries += paths * (work - before)
                before = work
                paths *= choices if choices > 0 else choices / (choices + 1)
                paths = min(paths, MOST_PATHS)
                if choices > 0:
                    nodes += paths
            entries += paths * (self["work"] - before)
            spent += self["work"]
            found += self["found"]
            branches += len(written) // 2
        return Estimate(nodes, paths * found, entries * costs.FEWEST_ENTRY), spent

    def batch(self) -> Batch:
        """What the last call wrote: 9 4 7 END 5 2 END becomes [[4, 7, 9], [PAD, 2, 5]]."""
        written = self.output[: self["written"]]
        is_end = written == kernel.END
        lengths = np.diff(np.flatnonzero(is_end), prepend=-1) - 1
        return batch_of_runs(lengths, written[~is_end])
