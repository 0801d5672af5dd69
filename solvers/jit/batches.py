"""Backtracking in batches, which both table and queens kernels are built on.

A backtracker spends most of its time on branches that the processor guesses wrong: is there
another candidate, did that one fit? So we keep a *batch* of states at each depth, and make one
pass over it that does the same to every state:

    take its lowest candidate, which gives a child;
    write the child to the next batch, and step past it only if it has candidates of its own;
    write the state back, and step past it only if it has candidates left.

No branch depends on the data, and a vector can hold many states. The search goes deeper when
the next batch is full, and comes back when this one runs low.

Where a child takes table lookups, the pass is split into stages, each a loop of its own over
drafts of the children. Otherwise each state would wait for the lookups of the one before, which
decide where that child is written. A GPU needs no drafts: other warps work while one waits.

To list solutions, each child also notes its parent and its move in a log. A log entry must last
as long as any descendant, so then a batch is emptied before it is filled again.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from puzzlec.solvers.jit.staging import Array, Kernel, Value, Variable
from puzzlec.solvers.run import Run

BATCH = 512
_ROOM = 2 * BATCH + 48  # two batches and a spare vector; not a power of two, for the cache's sake
_WARP_BATCH, WARP_ROOM = 128, 320  # the same on a GPU, where thousands of warps share the cache
_FUEL = 1 << 22  # states to step in one call: some tens of milliseconds at most
_LINKS = 2  # in a listing, a draft also has its parent's entry in the log, and its move
_KEYS = 4  # a draft may have so many more fields than a state, for its lookups
_LOG = 3  # in a listing, a batch also has each state's entry, and the log's parents and moves
_MOST_ROWS, _MOST_NUMBERS = 4096, 1 << 18  # a call of a listing returns once it has so many
_ENDS = _MOST_ROWS + _ROOM  # the last pass may add a batch of solutions
#: Registers, kept between calls. The caller sets the length of a solution's row, and their quota.
REGISTERS = 6
_DEPTH, _TOP, FOUND, NODES, _ROW_LENGTH, _QUOTA = range(REGISTERS)


State = Sequence[Value]


class Stage(NamedTuple):
    """Turns the draft of a child into a further one, of which it may drop the hopeless."""

    refine: Callable[[State], State] = list
    keep: Callable[[State], Value] | None = None
    one_by_one: bool = False  # it does not work on vectors


class Stepper(NamedTuple):
    """How the states of one depth are stepped. Each function takes a vector of them."""

    #: The parent less its lowest candidate, whether it has more, and a draft of the child.
    #: For a listing, the draft ends with the move.
    take: Callable[[State], tuple[State, Value, State]]
    stages: Sequence[Stage]
    #: Whether a finished child has candidates, and whether it is a solution if so.
    judge: Callable[[State], tuple[Value, Value]]


class Describer:
    """Describes the search. A state is `fields` numbers of `dtype`."""

    def __init__(self, k: Kernel, fields: int, dtype: DTypeLike, lanes: int, listing: bool) -> None:
        self.k, self.fields, self.lanes, self.listing = k, fields, lanes, listing
        self.states, self.sizes = k.array("states", dtype), k.array("sizes", np.int64)
        self.batch, self.room = (_WARP_BATCH, WARP_ROOM) if k.is_warp else (BATCH, _ROOM)
        if not k.is_warp:
            drafts = k.array("drafts", dtype)
            self.drafts = [drafts.after(field * _ROOM) for field in range(fields + _LINKS + _KEYS)]
        self.registers = k.array("registers", np.int64)
        self.lane = k.lane_numbers(lanes, 8 * np.dtype(dtype).itemsize)
        self.found, self.nodes = k.variable(0), k.variable(0)
        self.links = _LINKS if listing else 0
        if listing:  # each solution's links, and then its whole row
            self.ends, self.moves = k.array("ends", dtype), k.array("moves", np.int32)

    def describe(self, depths: Value, stepper_at: Callable[[Value], Stepper]) -> None:
        """Returns 1 from the kernel when the search is over, and 0 if it needs more fuel."""
        k, sizes, registers = self.k, self.sizes, self.registers
        depth = k.variable(registers[_DEPTH])
        top = k.variable(registers[_TOP])  # every batch above it is spent
        with k.loop(lambda: (top.now < depths) & (self.nodes.now < k.fuel)) as loop:
            here, below = sizes[depth.now], sizes[depth.now + 1]
            # Down if the next batch is full, on if this one is spent, and up if it runs low.
            with k.when((below >= self.batch) | ((here == 0) & (below > 0) & self.listing)):
                depth.now += 1
                loop.again()
            with k.when((depth.now == top.now) & (here == 0)):
                depth.now = top.now = top.now + 1
                loop.again()
            with k.when((depth.now > top.now) & (here < (1 if self.listing else self.batch // 2))):
                depth.now -= 1
                loop.again()
            self._pass(depth.now, stepper_at(depth.now))
            if self.listing:
                with k.when(self.found.now >= registers[_QUOTA]):
                    loop.leave()
        k.sync()
        for register, variable in enumerate((depth, top, self.found, self.nodes)):
            registers[register] = variable.now
        k.finish(top.now >= depths)

    def _batch(self, depth: Value) -> list[Array]:
        """The fields, then for a listing: each state's entry in the log, and the log itself."""
        width = self.fields + _LOG if self.listing else self.fields
        batch = self.states.after(depth * (width * self.room))
        return [batch.after(field * self.room) for field in range(width)]

    def _pass(self, depth: Value, stepper: Stepper) -> None:
        """Step the top of a batch once."""
        k, size, found_before = self.k, self.sizes[depth], self.found.now
        first = k.choose(size > self.batch, size - self.batch + self.lanes - 1 & -self.lanes, 0)
        here = self._batch(depth)[: self.fields + self.listing]
        parents, children = k.variable(first), k.variable(self.sizes[depth + 1])
        has_drafts = stepper.stages and not k.is_warp
        k.sync()
        for field in here if self.lanes > 1 else ():
            field.fill(size, field[size - 1], self.lanes)  # so that no lane looks up nonsense
        for index, real in self._vectors(first, size, self.lanes):
            state = _read(here, index, self.lanes)
            parent, has_more, draft = stepper.take(state[: self.fields])
            _push(here, parents, [*parent, *state[self.fields :]], has_more & real)
            links = [state[-1], draft[-1]] if self.listing else []
            if has_drafts:
                _write(self.drafts, index - first, [*links, *draft])
                continue
            for stage in stepper.stages:
                draft = stage.refine(draft)
                real = stage.keep(draft) & real if stage.keep else real
            self._settle(depth, children, stepper, [*links, *draft], real)
        if has_drafts:
            width, count = len(links) + len(draft), size - first
            for stage in stepper.stages:
                width, count = self._refine(stage, width, count)
            for index, real in self._vectors(0, count, self.lanes):
                draft = _read(self.drafts[:width], index, self.lanes)
                self._settle(depth, children, stepper, draft, real)
        self.sizes[depth], self.sizes[depth + 1] = parents.now, children.now
        self.nodes.now += size - first
        for solution in k.range(found_before, self.found.now) if self.listing else ():
            self._trace_back(solution, depth)

    def _vectors(
        self, start: Value | int, stop: Value, lanes: int
    ) -> Iterator[tuple[Value, Value | bool]]:
        """A loop over vectors, each with the lanes that do not reach past the end."""
        for index in self.k.range(start, stop, lanes):
            yield index, self.lane < stop - index if lanes > 1 else True

    def _refine(self, stage: Stage, width: int, count: Value) -> tuple[int, Value]:
        """Run a stage over the drafts. Returns their new width, and how many are left."""
        lanes = 1 if stage.one_by_one else self.lanes
        links, kept = self.links, self.k.variable(0)
        for index, real in self._vectors(0, count, lanes):
            before = _read(self.drafts[:width], index, lanes)
            after = [*before[:links], *stage.refine(before[links:])]
            if stage.keep:
                _push(self.drafts, kept, after, stage.keep(after[links:]) & real)
            else:
                for n, (field, value) in enumerate(zip(self.drafts, after, strict=False)):
                    if n >= width or value is not before[n]:
                        field.write(index, value)
        return len(after), kept.now if stage.keep else count

    def _settle(
        self, depth: Value, children: Variable, stepper: Stepper, draft: State, real: Value | bool
    ) -> None:
        """Count the children that are solutions, and add the other open ones to the next batch."""
        links, child = draft[: self.links], draft[self.links :]
        below = self._batch(depth + 1)
        is_open, is_complete = stepper.judge(child)
        is_solution, is_open = is_open & real & is_complete, is_open & real & ~is_complete
        if self.listing:
            self.k.pack([self.ends, self.ends.after(_ENDS)], self.found.now, links, is_solution)
            entries, *log = below[self.fields :]
            self.k.pack(log, children.now, links, is_open)
            entries.write(children.now, self.lane + children.now)
        self.found.now += self.k.how_many(is_solution)
        _push(below, children, child[: self.fields], is_open)

    def _trace_back(self, solution: Value, depth: Value) -> None:
        """Write a solution's row: its number of moves, and then the moves."""
        k = self.k
        row = self.moves.after(solution * self.registers[_ROW_LENGTH])
        entry = k.variable(self.ends[solution])
        row[0], row[depth + 1] = depth + 1, self.ends[_ENDS + solution]
        for climbed in k.range(0, depth):
            *_, parents, moves = self._batch(depth - climbed)
            row[depth - climbed] = moves[entry.now]
            entry.now = parents[entry.now]


def _read(fields: Sequence[Array], index: Value, lanes: int) -> State:
    return [field.vector(index, lanes) for field in fields]


def _write(fields: Sequence[Array], index: Value, values: State) -> None:
    for field, value in zip(fields, values, strict=False):
        field.write(index, value)


def _push(fields: Sequence[Array], end: Variable, values: Sequence[Value], keep: Value) -> None:
    end.now += end.k.pack(fields, end.now, values, keep)


def aligned(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Zeros that start on a cache line, so that a vector need not straddle two."""
    size = prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + 64, np.uint8)
    return raw[-raw.ctypes.data % 64 :][:size].view(dtype).reshape(shape)


class Program(NamedTuple):
    """The kernel `describe(k, *shape, listing)`, and the room that its states need."""

    describe: Callable[..., None]
    shape: tuple[Hashable, ...]
    depths: int
    fields: int
    dtype: str


class Start(NamedTuple):
    """All that one search needs, on any target."""

    program: Program
    tables: dict[str, NDArray[Any]]  # which it only reads
    root: list[int]  # a number for each field


class Memory:
    """The arrays of one search, which can be used for one root after another."""

    def __init__(self, program: Program, listing: bool) -> None:
        *_, depths, fields, dtype = program
        self.states = aligned((depths + 1, fields + _LOG if listing else fields, _ROOM), dtype)
        self.drafts = aligned((fields + _LINKS + _KEYS, _ROOM), dtype)
        self.sizes = np.zeros(depths + 2, np.int64)
        self.registers = np.array([0, 0, 0, 0, depths + 1, 0], np.int64)
        self.ends = np.zeros(2 * _ENDS, dtype)
        self.most_rows = min(_MOST_ROWS, max(BATCH, _MOST_NUMBERS // depths))
        self.moves = np.zeros((self.most_rows + _ROOM if listing else 0, depths + 1), np.int32)

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {
            "states": self.states,
            "drafts": self.drafts,
            "sizes": self.sizes,
            "registers": self.registers,
            "ends": self.ends,
            "moves": self.moves,
        }

    def search(
        self, step: Callable[[int], int], root: Sequence[int], seconds_a_node: float, run: Run
    ) -> Iterator[int]:
        """The solutions found by each call. In a listing, so many rows of `moves` have them."""
        self.states[0, : len(root), 0] = root
        self.sizes[:] = self.registers[:NODES] = 0
        self.sizes[0] = 1
        self.registers[_QUOTA] = min(self.most_rows, max(BATCH, run.wanted or self.most_rows))
        done = False
        while not done:
            run.check()
            done = bool(step(_FUEL))
            run.stats.add("nodes", int(self.registers[NODES]))
            run.spend(seconds_a_node * int(self.registers[NODES]))
            yield int(self.registers[FOUND])
