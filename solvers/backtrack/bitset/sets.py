"""Sets of options or items inside a kernel: runs of 64-bit words, a vector at a time."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from operator import and_
from typing import Any

from puzzlec.solvers.jit.cpu import WIDTHS
from puzzlec.solvers.jit.staging import BIT, Array, Kernel, Value

NONE = -1
_UNROLLED = 4  # steps; a longer loop stays a loop, which compiles sooner


def words_for(members: int) -> int:
    """A long set is a whole number of the widest vectors."""
    words, widest = max(1, -(-members // 64)), max(WIDTHS.values()) // 64
    return words if words <= _UNROLLED else -(-words // widest) * widest


def steps(k: Kernel, stop: int, step: int = 1) -> Iterable[Any]:
    """`range(0, stop, step)`: unrolled while describing if it is short, and else a loop."""
    return range(0, stop, step) if stop <= _UNROLLED * step else k.range(0, stop, step)


class Bitsets:
    """Operations on sets of one length. `a & b` is spelt `(a, b)`, and is never stored."""

    def __init__(self, k: Kernel, words: int) -> None:
        self.k, self.words = k, words
        self.lanes = k.lanes(64) if words > _UNROLLED else 1
        #: The steps that one operation takes.
        self.cost = words // self.lanes

    def row(self, table: Array, number: Value | int) -> Array:
        return table.after(number * self.words)

    def assign(self, target: Array, combine: Callable[..., Value], *sets: Array) -> None:
        for word in steps(self.k, self.words, self.lanes):
            target.write(word, combine(*(each.vector(word, self.lanes) for each in sets)))

    def copy(self, target: Array, source: Array) -> None:
        self.assign(target, lambda a: a, source)

    def intersect(self, target: Array, one: Array, other: Array) -> None:
        self.assign(target, lambda a, b: a & b, one, other)

    def subtract(self, target: Array, one: Array, other: Array) -> None:
        self.assign(target, lambda a, b: a & ~b, one, other)

    def size(self, *sets: Array) -> Value:
        total = self.k.variable(self.k.lane_numbers(self.lanes, 64) & 0)
        for word in steps(self.k, self.words, self.lanes):
            total.now += reduce(and_, (x.vector(word, self.lanes) for x in sets)).bit_count()
        return total.now.across("add")

    def first(self, members: Array) -> Value:
        """The least member, or NONE."""
        least = self.k.variable(NONE)
        for step in steps(self.k, self.words):
            word = self.words - 1 - step
            bits = members[word]
            least.now = self.k.choose(bits != 0, bits.trailing_zeros() + 64 * word, least.now)
        return least.now

    def last(self, members: Array, below: Value) -> Value:
        """The greatest member. There must be one, and none may lie in a word above `below`'s."""
        word = self.k.variable(below >> 6)
        with self.k.loop(lambda: members[word.now] == 0):
            word.now -= 1
        return 64 * word.now + 63 - self.k.intrinsic("ctlz", members[word.now].code, BIT(0))

    def each(self, *sets: Array) -> Iterator[Value]:
        for word in self.k.range(0, self.words):
            for bit in self.k.ones(reduce(and_, (members[word] for members in sets))):
                yield 64 * word + bit

    def has(self, members: Array, member: Value) -> Value:
        return members[member >> 6] >> (member & 63) & 1

    def remove(self, members: Array, member: Value) -> None:
        members[member >> 6] &= ~(1 << (member & 63))
