"""The queens kernel: counts one-in-each-row placements with bit masks, many states at a time.

A state has a mask of the columns that are taken and one for each family of diagonals. Shifting
a diagonal mask by the row lines it up with the columns, so the free squares of any row are

    allowed[row] & ~(columns | rising >> row | falling >> (last - row))

and rows can be filled in any order. A child is dropped as soon as one of the next few rows has
no free square. Pieces that also leap, such as amazons, fill the rows from top to bottom and
remember the two pieces before.

Limit: the open columns, and each family's open diagonals, must fit in 64 bits. Up to 33
diagonals, a vector holds twice as many states.
"""

from functools import reduce
from math import prod
from operator import and_, or_
from random import Random

import numpy as np
from numpy.typing import NDArray

from puzzlec.compiler.model import Model
from puzzlec.compiler.passes.cubes import Cube
from puzzlec.compiler.passes.shifts import recognise
from puzzlec.solvers.backend import Unfit
from puzzlec.solvers.backtrack import costs
from puzzlec.solvers.backtrack.batched import Batched
from puzzlec.solvers.backtrack.engine import Estimate
from puzzlec.solvers.backtrack.plain import members
from puzzlec.solvers.jit import batches
from puzzlec.solvers.jit.batches import Program, Start, State
from puzzlec.solvers.jit.staging import Kernel, Value
from puzzlec.solvers.run import Run

LOOK_AHEAD = 3  # rows
_ROW = (1 << 64) - 1


def kernel(
    k: Kernel, bits: int, lines: int, leaps: tuple[tuple[int, int], ...], listing: bool
) -> None:
    """A state is its free squares in this row, a mask for each line, and the pieces before."""
    remembered = max((down for down, _ in leaps), default=1) - 1
    dtype = np.dtype(f"u{bits // 8}")
    search = batches.Describer(k, 1 + lines + remembered, dtype, k.lanes(bits), listing)
    table, depths = k.array("rows", np.uint64), k.array("depths", np.int64)[0]

    def row_at(depth: Value) -> tuple[Value, Value, list[Value]]:
        """Its allowed squares, its number, and the shift of each line's mask."""
        entry = table.after(depth * (2 + lines))
        return entry[0], entry[1], [entry[2 + line] for line in range(lines)]

    def stepper(depth: Value) -> batches.Stepper:
        _, row, shifts = row_at(depth)
        earlier = [k.choose(depth > n, depth - n - 1, 0) for n in range(remembered)]
        behind = [row, *(row_at(its_depth)[1] for its_depth in earlier)]
        # Past the last row lies a spare entry, and `judge` ignores what comes of it.
        ahead = [
            row_at(k.choose(depth + n < depths, depth + n, depths))
            for n in range(1, LOOK_AHEAD + 1)
        ]

        def take(state: State) -> tuple[State, Value, State]:
            free, taken, before = state[0], state[1 : 1 + lines], state[1 + lines :]
            queen = free.lowest_bit()
            masks = [mask | queen << shift for mask, shift in zip(taken, shifts, strict=True)]
            pieces = [queen, *before]
            frees: list[Value] = []
            for allowed, next_row, next_shifts in ahead:
                attacked = masks[0]
                for mask, shift in zip(masks[1:], next_shifts[1:], strict=True):
                    attacked |= mask >> shift
                for age, (piece, its_row) in enumerate(zip(pieces, behind, strict=True)):
                    for down, right in leaps:
                        if down > age + len(frees) and abs(right) < bits:
                            squares = piece << right if right > 0 else piece >> -right
                            attacked |= squares & k.choose(next_row - its_row == down, -1, 0)
                frees.append(allowed & ~attacked)
            child = [frees[0], *masks, *pieces[:remembered], *frees[1:]]
            return [free ^ queen, *state[1:]], free != queen, child

        def judge(child: State) -> tuple[Value, Value]:
            frees = enumerate([child[0], *child[search.fields :]], 1)
            is_open = reduce(and_, ((free != 0) | (depth + n >= depths) for n, free in frees))
            return is_open, depth + 1 == depths

        return batches.Stepper(take, [], judge)

    search.describe(depths, stepper)


class Queens(Batched):
    """A set of squares is one Python integer, with 64 bits for each row."""

    name = "queens"
    seconds_a_node = costs.QUEENS_NODE

    def __init__(self, model: Model, vectors: str) -> None:
        super().__init__(model, vectors)
        shifts = recognise(model)
        if shifts is None:
            raise Unfit("the puzzle is not one queen in each row")
        self.shifts = shifts
        self.height, self.width = int(shifts.row.max()) + 1, int(shifts.column.max()) + 1
        if self.height + self.width - 1 > 64:
            raise Unfit("the board has more than 64 diagonals each way")
        self.row: list[int] = shifts.row.tolist()
        self.square: list[int] = (64 * shifts.row + shifts.column).tolist()
        self.option_at = {square: option for option, square in enumerate(self.square)}
        self.everywhere = sum(1 << square for square in self.square)
        attacked = np.zeros((model.n_options, 64 * self.height), bool)
        attacked[:, self.square] = shifts.conflicts
        packed = np.packbits(attacked, axis=1, bitorder="little")
        self.spared = [~int.from_bytes(squares, "little") for squares in packed]
        # Middle rows are crossed by the most diagonals, so filling them first prunes soonest.
        self.order = sorted(
            range(self.height), key=lambda r: r if shifts.leaps else abs(2 * r + 1 - self.height)
        )
        self._depths = list(np.arange(self.height + 1)[:, None])  # each as an array
        self._tables: dict[tuple[int, ...], NDArray[np.uint64]] = {}

    def _open(self, cube: Cube) -> tuple[tuple[int, ...], int]:
        """The rows that are left to fill, and the squares that are free."""
        free = self.everywhere
        for option in cube.banned:
            free &= ~(1 << self.square[option])
        for option in set(cube.forced):
            if not free >> self.square[option] & 1:
                return tuple(self.order), 0
            free &= self.spared[option]
        filled = {self.row[option] for option in cube.forced}
        return tuple(row for row in self.order if row not in filled), free

    def _options(self, free: int, row: int) -> list[int]:
        return [self.option_at[64 * row + column] for column in members(free >> 64 * row & _ROW)]

    def start(self, cube: Cube) -> Start | int:
        rows, free = self._open(cube)
        masks = [free >> 64 * row & _ROW for row in rows]
        if len(rows) < 2 or not all(masks):
            return prod(mask.bit_count() for mask in masks)
        columns = reduce(or_, masks)
        margin = (columns & -columns).bit_length() - 1
        width, height = columns.bit_length() - margin, max(rows) - min(rows) + 1
        # The last diagonal is one corner square, so its bit may fall off the end.
        bits = 32 if width + height - 2 <= 32 and height <= 32 else 64
        table, lines, leaps = self._table(rows).copy(), len(self.shifts.slopes), self.shifts.leaps
        table[:-1, 0] = [mask >> margin for mask in masks]
        fields = lines + max((down for down, _ in leaps), default=1)
        program = Program(kernel, (bits, lines, leaps), self.height, fields, f"u{bits // 8}")
        root = [masks[0] >> margin, *[0] * (fields - 1)]
        return Start(program, {"rows": table, "depths": self._depths[len(rows)]}, root)

    def _table(self, rows: tuple[int, ...]) -> NDArray[np.uint64]:
        """The kernel's entry for each row, with its allowed squares left blank; and a spare."""
        if rows not in self._tables:
            shift = {
                0: [0] * len(rows),
                1: [r - min(rows) for r in rows],
                -1: [max(rows) - r for r in rows],
            }
            columns = [[0] * len(rows), rows, *(shift[slope] for slope in self.shifts.slopes)]
            self._tables[rows] = np.zeros((len(rows) + 1, len(columns)), np.uint64)
            self._tables[rows][:-1] = np.transpose(columns)
        return self._tables[rows]

    def split(self, cube: Cube, run: Run) -> list[Cube] | None:
        rows, free = self._open(cube)
        return [cube.forcing(option) for option in self._options(free, rows[0])] if rows else None

    def estimate(self, cube: Cube, probes: int, seed: int, run: Run) -> Estimate:
        rows, start = self._open(cube)
        random, nodes, solutions = Random(seed), 0.0, 0.0
        for _ in range(probes):
            run.check()
            free, paths = start, 1 / probes
            for depth, row in enumerate(rows):
                if not all(free >> 64 * later & _ROW for later in rows[depth : depth + LOOK_AHEAD]):
                    break
                options = self._options(free, row)
                paths *= len(options)
                nodes += paths
                free &= self.spared[random.choice(options)]
            else:
                solutions += paths
        return Estimate(nodes, solutions, nodes * costs.QUEENS_NODE)
