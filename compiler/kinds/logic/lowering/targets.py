"""Which numbers fit a target."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.rules.records import Term
from puzzlec.compiler.rules.writer import When, Writer


class Wanted(NamedTuple):
    """A target, and what its words stand for in one case of one scope."""

    target: s.Target
    clue: tuple[int | None, ...] = ()
    size: int = 0
    first: int | None = None
    colours: tuple[s.Value, ...] = ()  # of the clue's numbers

    def of(self, target: s.Target) -> "Wanted":
        return self._replace(target=target)

    def fits(self, number: int | None) -> bool:
        match self.target:
            case s.Span(least, most):
                return number is not None and least <= number and (most is None or number <= most)
            case s.OneOf(members):
                return any(self.of(member).fits(number) for member in members)
            case s.Other(member):
                return not self.of(member).fits(number)
            case "clue":
                return self.clue == (None,) or self.clue == (number,)
            case "half":
                return number is not None and 2 * number == self.size
            case "first":
                return number is not None and number == self.first
        return True

    @property
    def ceiling(self) -> int:
        """From here on, all numbers fit or none does."""
        match self.target:
            case s.Span(least, most):
                return max(0, least if most is None else most + 1)
            case s.OneOf(members) | s.Lengths(members):
                return max((self.of(member).ceiling for member in members), default=0)
            case s.Other(member):
                return self.of(member).ceiling
            case "clue":
                return max((number + 1 for number in self.clue if number is not None), default=0)
            case "half":
                return self.size // 2 + 1
            case "first":
                return max(0, (self.first or 0) + 1)
        return 0

    @property
    def floor(self) -> int:
        """From here down, all numbers fit or none does."""
        ends = (term.least for term in s.terms_in(self.target) if isinstance(term, s.Span))
        return min([0, self.first or 0, *ends]) - 1


@lru_cache(maxsize=4096)
def spans(wanted: Wanted, most: int) -> tuple[tuple[int, int], ...]:
    """The stretches of numbers that fit, from 0 to `most`."""
    last = min(most, wanted.ceiling)
    stretches = [list(numbers) for fit, numbers in groupby(range(last + 1), wanted.fits) if fit]
    return tuple((x[0], most if x[-1] == last else x[-1]) for x in stretches)


def demand_total(write: Writer, terms: Sequence[Term], wanted: Wanted, when: When) -> None:
    fitting = spans(wanted, sum(weight for _, weight in terms))
    if not fitting:
        write.require((), when)
        return
    write.bound(terms, fitting[0][0], fitting[-1][1], when)
    for (_, below), (above, _) in pairwise(fitting):
        write.avoid(terms, below + 1, above - 1, when)
