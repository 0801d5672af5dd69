"""A multiset of solutions in bounded memory.

Each solution's 128-bit hash is added to one of a few thousand buckets. Sums do not depend on
order, and unlike an exclusive or they do not cancel a repeat. The solutions themselves are kept
for as long as there is room.
"""

import json
from collections import Counter
from hashlib import blake2b

from puzzlec.compiler.kind import Data

BUCKETS = 4096
_OVERHEAD = 100  # bytes that a kept solution takes, beside its text
_encoder = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False)


def text_of(solution: Data) -> str:
    return _encoder.encode(solution)


class Tally:
    def __init__(self, room: float, only: int | None = None) -> None:
        """Keep `room` bytes of solutions; with `only`, those of that bucket alone."""
        self.room, self.only = room, only
        self.counts, self.sums = [0] * BUCKETS, [0] * BUCKETS
        #: None once there are too many.
        self.kept: Counter[str] | None = Counter() if room else None

    def add(self, text: str) -> int:
        """Record a solution, and return its bucket."""
        digest = int.from_bytes(blake2b(text.encode(), digest_size=16).digest())
        bucket = digest % BUCKETS
        self.counts[bucket] += 1
        self.sums[bucket] += digest
        if self.kept is not None and self.only in (None, bucket):
            self.kept[text] += 1
            self.room -= len(text) + _OVERHEAD
            if self.room < 0:
                self.kept = None
        return bucket

    def differing(self, other: "Tally") -> int | None:
        """The first bucket that is not the same in both."""
        if self.sums == other.sums and self.counts == other.counts:
            return None
        return next(
            bucket
            for bucket in range(BUCKETS)
            if (self.counts[bucket], self.sums[bucket])
            != (other.counts[bucket], other.sums[bucket])
        )
