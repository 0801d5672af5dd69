"""Thousands of warps at work on a few searches.

Each warp has batches of its own. A launch steps them all for some milliseconds. Then each warp
that has fallen idle takes a new search; or, if none waits, half of another's shallowest batch:

    depth    0  1  2  3                0  1  2  3
    busy     0  6 90 40       to       0  3 90 40
    idle     0  0  0  0                0  3  0  0

The host reads only those sizes. The states stay on the card, where a second kernel moves them.
"""

import time
from collections import deque
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from puzzlec.compiler.errors import CardFault
from puzzlec.compiler.model.arrays import Ints
from puzzlec.solvers.gpu.driver import LANES, Buffer, Card, Loaded
from puzzlec.solvers.gpu.warps import assembly_of
from puzzlec.solvers.jit.batches import FOUND, NODES, REGISTERS, WARP_ROOM, Start
from puzzlec.solvers.jit.staging import Kernel

_WARPS_A_MULTIPROCESSOR = 16
_MOST_TABLES = 1 << 29  # bytes, for the searches in hand
_HALVINGS = 8  # of one warp's batches, between two launches
_LEAST_FUEL, _MOST_FUEL = 1 << 9, 1 << 22  # states for a warp to step in one launch
_LAUNCH = 0.02  # seconds; the card may also drive a display


@dataclass(eq=False)
class Task:
    """A search, and what it has come to when it is handed back."""

    start: Start
    stops_early: bool = False  # once it has a solution
    found: int = 0
    nodes: int = 0
    tables: list["_Table"] = field(default_factory=list)  # on the card, while it is searched


class _Table(Buffer):
    def __init__(self, card: Card, array: NDArray[Any]) -> None:
        super().__init__(card, array.nbytes)
        self.array = array  # so that no other array gets its `id`
        self.write(array)


class Gifts(NamedTuple):
    """Each moves `number` states of one depth, from the place `first` on, to an empty batch."""

    giver: Ints
    taker: Ints
    depth: Ints
    first: Ints
    number: Ints


def shared_out(sizes: Ints) -> Gifts:
    """Updates the `sizes`, which have a row for each warp. No warp both gives and takes."""
    busy, idle = np.flatnonzero(sizes.any(1)), np.flatnonzero(~sizes.any(1))
    rounds = [np.zeros((len(Gifts._fields), 0), np.int64)]
    while len(idle) and len(rounds) <= _HALVINGS:
        able = busy[sizes[busy].sum(1) > 1]
        depth = (sizes[able] > 0).argmax(1)
        best = np.lexsort((-sizes[able, depth], depth))[: len(idle)]
        giver, depth, taker, idle = able[best], depth[best], idle[: len(best)], idle[len(best) :]
        number = np.maximum(1, sizes[giver, depth] // 2)
        sizes[giver, depth] -= number
        sizes[taker, depth] = number
        rounds.append(np.array([giver, taker, depth, sizes[giver, depth], number]))
    return Gifts(*np.concatenate(rounds, axis=1))


def moving(k: Kernel, dtype: str, fields: int) -> None:
    """A warp copies some states. Its `move` has their place, their new place and their number."""
    states, move = k.array("states", dtype), k.array("move", np.int64)
    source, target, count = states.after(move[0]), states.after(move[1]), move[2]
    for first in k.range(0, count, LANES):
        with k.when((state := first + k.lane_numbers(LANES, 64)) < count):
            for row in range(0, fields * WARP_ROOM, WARP_ROOM):
                target.after(row)[state] = source.after(row)[state]
    k.finish(0)


class Warps:
    """All those that run one kernel. They take up to half of the card's free memory."""

    def __init__(self, card: Card, example: Start) -> None:
        self._card = card
        self._program = program = example.program
        self._batch = program.fields * WARP_ROOM  # elements, like the next
        self._stack = (program.depths + 1) * self._batch
        self._itemsize = np.dtype(program.dtype).itemsize
        self.size, self._most_tasks = self._fitted(example)

        search = assembly_of(program.describe, *program.shape, False)
        self._search, self._names = Loaded(card, search.ptx), list(search.arrays)
        self._move = Loaded(card, assembly_of(moving, program.dtype, program.fields).ptx)
        #: After the last warp's stack, the roots of new searches lie in batches of their own.
        self._roots = np.zeros(
            (-(-self.size // WARP_ROOM), program.fields, WARP_ROOM), program.dtype
        )
        self._states = Buffer(card, self.size * self._stack * self._itemsize + self._roots.nbytes)
        #: For each warp, its registers and then the sizes of its batches.
        self._ledger = np.zeros((self.size, REGISTERS + program.depths + 2), np.int64)
        self._sizes = self._ledger[:, REGISTERS:]
        self._ledger_there = Buffer(card, self._ledger.nbytes)
        self._pointers = Buffer(card, 8 * self.size * len(self._names))
        self._moves = Buffer(card, 8 * self.size * 3)

        self._waiting = deque[Task]()
        self._tables = WeakValueDictionary[int, _Table]()
        #: The tasks under way have slots, and each warp works for one.
        self._tasks: dict[int, Task] = {}
        self._slot = np.zeros(self.size, np.int64)
        self._addresses = np.zeros((len(self._names), self.size), np.int64)  # of a slot's tables
        self._tallies = np.zeros((self.size, 2), np.int64)  # a slot's solutions and nodes
        self._fuel, self._launched = _LEAST_FUEL, 0.0

    def _fitted(self, example: Start) -> tuple[int, int]:
        """How many warps and how many tasks there is room for."""
        room = self._card.free_bytes // 2
        a_task = sum(table.nbytes for table in example.tables.values())
        a_warp = (self._stack + self._batch) * self._itemsize
        tasks = max(1, min(room // 2, _MOST_TABLES) // a_task)
        warps = (room - tasks * a_task) // a_warp
        if warps < 1:
            needed = -(-2 * (a_task + a_warp) // 2**20)
            raise CardFault(f"it has too little free memory, and this search needs {needed:,} MB")
        warps = min(warps, _WARPS_A_MULTIPROCESSOR * self._card.multiprocessors)
        return warps, min(tasks, warps)

    @property
    def has_room(self) -> bool:
        return len(self._tasks) + len(self._waiting) < self._most_tasks

    def add(self, task: Task) -> None:
        self._waiting.append(task)

    def launch(self) -> None:
        """It returns while the card works. `collect` must be next, but for `add`."""
        roots, firsts = self._admitted()
        if not self._tasks:
            return
        gifts = shared_out(self._sizes)
        self._slot[gifts.taker] = self._slot[gifts.giver]
        depth = gifts.depth * self._batch
        given = gifts.giver * self._stack + depth + gifts.first, gifts.taker * self._stack + depth
        moves = [(roots, firsts * self._stack, np.ones_like(roots)), (*given, gifts.number)]
        self._carry(np.concatenate(moves, axis=1).T.copy())
        busy = np.flatnonzero(self._sizes.any(1))
        self._ledger[:, :REGISTERS] = 0  # so each begins at its shallowest batch
        self._ledger_there.write(self._ledger)
        ledger = self._ledger_there.address + busy * self._ledger.strides[0]
        states = self._states.address + busy * self._stack * self._itemsize
        own = {"states": states, "registers": ledger, "sizes": ledger + 8 * REGISTERS}
        tables = zip(self._names, self._addresses[:, self._slot[busy]], strict=True)
        self._pointers.write(np.array([own.get(name, row) for name, row in tables]))
        self._search.launch(len(busy), self._pointers, self._fuel)
        self._launched = time.monotonic()

    def _admitted(self) -> tuple[Ints, Ints]:
        """Waiting tasks go to idle warps. Returns the places of their roots, and those warps."""
        warps = np.flatnonzero(~self._sizes.any(1))[: len(self._waiting)]
        slots = (slot for slot in range(self.size) if slot not in self._tasks)
        batch, place = np.divmod(np.arange(len(warps)), WARP_ROOM)
        for n, (warp, slot) in enumerate(zip(warps, slots, strict=False)):
            self._tasks[slot] = task = self._waiting.popleft()
            self._slot[warp], self._tallies[slot], self._sizes[warp, 0] = slot, 0, 1
            self._roots[batch[n], :, place[n]] = task.start.root
            for name, array in task.start.tables.items():
                table = self._tables.get(id(array)) or _Table(self._card, array)
                self._tables[id(array)] = table
                self._addresses[self._names.index(name), slot] = table.address
                task.tables.append(table)
        if len(warps):
            self._states.write(self._roots, self.size * self._stack * self._itemsize)
        return self.size * self._stack + batch * self._batch + place, warps

    def _carry(self, moves: Ints) -> None:
        if len(moves):
            self._moves.write(moves)
            own = self._moves.address + np.arange(len(moves)) * moves.strides[0]
            self._pointers.write(np.array([np.full_like(own, self._states.address), own]))
            self._move.launch(len(moves), self._pointers, 0)

    def collect(self) -> list[Task]:
        """Waits for the launch. Returns the tasks that are over."""
        if not self._tasks:
            return []
        self._ledger_there.read(self._ledger)
        np.add.at(self._tallies, self._slot, self._ledger[:, [FOUND, NODES]])
        is_busy = self._sizes.any(1)
        self._refuel(time.monotonic() - self._launched, 1 - is_busy.mean())
        slots = np.array(list(self._tasks))
        stops_early = np.array([task.stops_early for task in self._tasks.values()])
        is_over = ~np.isin(slots, self._slot[is_busy])
        is_over |= stops_early & (self._tallies[slots, 0] > 0)
        return self._ended(slots[is_over].tolist())

    def _refuel(self, seconds: float, idle: float) -> None:
        """Sharing takes time between the launches, and idle warps waste it within them."""
        if seconds > _LAUNCH or idle > 1 / 4:
            self._fuel = max(_LEAST_FUEL, self._fuel // 2)
        elif seconds < _LAUNCH / 2 and idle < 1 / 8:
            self._fuel = min(_MOST_FUEL, self._fuel * 2)

    def drop(self, unwanted: Container[Task]) -> None:
        self._waiting = deque(task for task in self._waiting if task not in unwanted)
        self._ended([slot for slot, task in self._tasks.items() if task in unwanted])

    def _ended(self, slots: list[int]) -> list[Task]:
        self._sizes[np.isin(self._slot, slots)] = 0
        tasks = [self._tasks.pop(slot) for slot in slots]
        for task, tally in zip(tasks, self._tallies[slots].tolist(), strict=True):
            (task.found, task.nodes), task.tables = tally, []
        return tasks
