"""Solutions travel many at a time, as the rows of one array.

A row holds a solution's options in ascending order. A solution with fewer options than the others
is padded at the front, so {4, 7, 9} and {2, 5} are

    [[ 4, 7, 9],
     [-1, 2, 5]]
"""

from collections.abc import Iterable, Sequence

import numpy as np

from puzzlec.compiler.model.arrays import Ints

Batch = Ints
PAD = -1


def batch_of(solutions: Iterable[Sequence[int]]) -> Batch:
    """From solutions whose options are in any order."""
    rows = [sorted(solution) for solution in solutions]
    width = max(map(len, rows), default=0)
    padded = [[PAD] * (width - len(row)) + row for row in rows]
    return np.array(padded, np.int32).reshape(len(rows), width)


def batch_of_runs(lengths: Ints, options: Ints) -> Batch:
    """The same from the solutions end to end."""
    batch = np.full((len(lengths), lengths.max(initial=0)), PAD, np.int32)
    batch[np.arange(batch.shape[1]) < lengths[:, None]] = options
    return np.sort(batch, axis=1)


def solutions_in(batch: Batch) -> list[list[int]]:
    rows: list[list[int]] = batch.tolist()
    if batch.size and batch[:, 0].min() == PAD:
        return [row[row.count(PAD) :] for row in rows]
    return rows


def renumbered(batch: Batch, numbers: Ints) -> Batch:
    """With `numbers[option]` in the place of each option."""
    table = np.append(numbers, PAD).astype(np.int32)  # the index PAD finds the last entry
    return np.sort(table[batch], axis=1)


def trimmed(batch: Batch) -> Batch:
    """Without the columns that hold nothing but padding."""
    unused = np.count_nonzero(batch.max(axis=0, initial=PAD) == PAD)
    return np.ascontiguousarray(batch[:, unused:])


def joined(batches: Sequence[Batch]) -> Batch:
    """The rows of one or more batches, in one."""
    width = max(batch.shape[1] for batch in batches)
    whole = np.full((sum(map(len, batches)), width), PAD, np.int32)
    row = 0
    for batch in batches:
        whole[row : row + len(batch), width - batch.shape[1] :] = batch
        row += len(batch)
    return whole
