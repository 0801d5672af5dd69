"""One beam: it fills the sites along a schedule, keeping the best `width` states at each."""

from dataclasses import replace
from math import log

import numpy as np

from puzzlec.compiler.model.arrays import Ints, totals
from puzzlec.solvers.backtrack.beam import kernel
from puzzlec.solvers.backtrack.beam.schedules import SITE, Outlook, Schedule
from puzzlec.solvers.backtrack.beam.sites import require, require_room
from puzzlec.solvers.backtrack.beam.stocks import Stocks
from puzzlec.solvers.jit import native
from puzzlec.solvers.jit.rows import Buffers, buffers_of

_WIDEST, _MOST_SLOTS = 1 << 22, 1 << 20  # the kernel has 24 bits for a parent, and 20 for a slot
_PRICE = 1.3  # of a misfit, beyond the logarithm of the number of label classes


class Tables:
    """What all the beams of one model share."""

    def __init__(self, stocks: Stocks, schedules: list[Schedule], vectors: str) -> None:
        self.stocks, self.vectors, sites = stocks, vectors, stocks.sites
        require(stocks.placement_at.shape[1] <= _MOST_SLOTS, "a site has too many options")
        (classes, awaited), contents = sites.label_classes(), stocks.contents()
        is_endless = stocks.copies >= len(sites)
        copies = np.where(is_endless, 1, stocks.copies)[contents.row]
        #: For each class, how many of its labels the stocks hold.
        self.supply = totals(classes[contents.value], 1 + int(np.max([classes, awaited])), copies)
        self.n_registers = max(schedule.n_registers for schedule in schedules)
        require_room((1 + int(self.supply.max())) * (1 + self.n_registers))
        contents = replace(contents, value=classes[contents.value].astype(np.int32))
        contents = contents.keep(~is_endless[contents.row])
        numbers = {
            "placement_at": stocks.placement_at,
            "labels": sites.labels,
            "awaited": awaited,
            "sorts": stocks.sort,
            "copies": stocks.copies,
        }
        self.arrays: Buffers = {n: np.ascontiguousarray(a, np.int32) for n, a in numbers.items()}
        self.arrays |= buffers_of("spends", stocks.spends) | buffers_of("contents", contents)

    def outlook(self, estimate: Outlook) -> Ints:
        """As the kernel reads it: a tally is `left * (n_registers + 1) + waiting`."""
        left, waiting = np.ogrid[: 1 + int(self.supply.max()), : 1 + self.n_registers]
        return np.rint(kernel.UNIT * estimate(left, waiting)).astype(np.int32)

    def first_state(self, schedule: Schedule) -> tuple[Ints, Ints]:
        """The record of the empty board; and where its tallies, registers and counters start."""
        head = np.concatenate([[0, 0], np.full(2 * self.stocks.words, -1)])
        tallies = self.supply * (1 + self.n_registers)
        parts = head, tallies, np.zeros(schedule.n_registers), self.stocks.counters
        record = np.concatenate(parts).astype(np.int32)
        padding = -len(record) % kernel.RECORD_LANES
        return np.pad(record, (0, padding)), np.cumsum([len(part) for part in parts[:-1]])

    def widest(self, schedule: Schedule, memory: int) -> int:
        """The width that fits in so many bytes."""
        record, _ = self.first_state(schedule)
        each = 2 * record.nbytes + 8 * kernel.CHILD_ROOM + 8 * len(schedule.levels)
        return max(1, min(_WIDEST, memory // each))


class Descent:
    def __init__(
        self, tables: Tables, schedule: Schedule, outlook: Ints, width: int, seed: int
    ) -> None:
        stocks, sites = tables.stocks, tables.stocks.sites
        self._stocks, self._schedule = stocks, schedule
        record, starts = tables.first_state(schedule)
        self._states = np.zeros((2, width, len(record)), np.int32)
        self._states[0, 0] = record
        #: For each level and state, its parent and the slot that it took.
        self._trail = np.empty((len(sites), width, 2), np.int32)
        self._job = np.zeros(kernel.JOB_SIZE, np.int64)
        job = {
            kernel.N_STATES: 1,
            kernel.CUT: kernel.N_SCORES,
            kernel.BEST_STEP: kernel.NO_STEP,
            kernel.N_LEVELS: len(sites),
            kernel.WIDTH: width,
            kernel.SEED: seed,
            kernel.PRICE: round(kernel.UNIT * (_PRICE + log(np.count_nonzero(tables.supply) or 1))),
            kernel.MOST_MISFITS: sites.model.hi[sites.spared],
            kernel.N_LABELS: sites.n_labels,
            kernel.N_STOCKS: len(stocks.copies),
            kernel.WORDS: stocks.words,
            kernel.PLANES: stocks.planes,
            kernel.SIDES: sites.labels.shape[1],
            kernel.RECORD: len(record),
            kernel.TALLIES: starts[0],
            kernel.REGISTERS: starts[1],
            kernel.COUNTERS: starts[2],
            kernel.ONE_LEFT: 1 + tables.n_registers,
        }
        self._job[list(job)] = list(job.values())
        #: `step(fuel)` returns whether there is more to do.
        self.step = native.compiled(kernel.describe, tables.vectors).bound(
            job=self._job,
            states=self._states,
            bits=self._states.view(np.uint64),
            children=np.empty(kernel.CHILD_ROOM * width, np.int64),
            trail=self._trail,
            histogram=np.zeros(kernel.N_SCORES + kernel.RECORD_LANES, np.int32),
            hits=np.zeros(stocks.words, np.uint64),
            levels=schedule.levels,
            outlook=outlook,
            open=stocks.open,
            fitting=stocks.fitting,
            **tables.arrays,
        )

    @property
    def n_unfilled(self) -> int:
        """Once it has ended: the sites that were left when its last state died; 0 if one lives."""
        left = len(self._trail) + 1 - int(self._job[kernel.LEVEL])
        return 0 if self._job[kernel.N_STATES] else left

    def best(self) -> tuple[int, Ints]:
        """Of a beam that filled every site: the fewest misfits, and each site's placement."""
        misfits = self._states[len(self._trail) % 2, : self._job[kernel.N_STATES], kernel.MISFITS]
        state = int(misfits.argmin())
        placements = np.zeros(len(self._trail), np.int64)
        for site, steps in zip(self._schedule.levels[::-1, SITE], self._trail[::-1], strict=True):
            state, slot = steps[state]
            placements[site] = self._stocks.placement_at[site, slot]
        return int(misfits.min()), placements
