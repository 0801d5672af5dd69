"""The paths that the chosen edges make so far. Only their ends matter."""

from collections.abc import Mapping
from typing import NamedTuple


class Paths(NamedTuple):
    mates: Mapping[int, int] = {}  # for each end of a path, its other end
    closed: bool = False
    broken: bool = False  # a cycle has closed, and some edge is not on it

    @property
    def is_one_cycle(self) -> bool:
        return self.closed and not self.broken

    @property
    def tip(self) -> int | None:
        """The end that was extended last."""
        return next(reversed(list(self.mates)), None)

    def joining(self, tail: int, head: int) -> "Paths":
        mates = dict(self.mates)
        if head in mates and tail not in mates:
            tail, head = head, tail
        one, other = mates.pop(tail, tail), mates.pop(head, head)
        if one == head:
            return Paths(mates, True, self.closed or bool(mates))
        mates[one], mates[other] = other, one
        return Paths(mates, self.closed, self.closed)
