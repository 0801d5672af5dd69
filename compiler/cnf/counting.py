"""Clauses that bound how many literals are true, or what they weigh.

Every encoding here is exact once its auxiliary variables are projected away. Variables are
numbered from 1, and a negative number is a negated variable, as in DIMACS.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from math import comb, gcd, isqrt

from puzzlec.compiler.errors import UsageError

Clause = list[int]
Clauses = Iterator[Clause]
Term = tuple[int, int]  # a literal and its weight

AMO = ("auto", "pairwise", "sequential", "ladder", "bitwise", "commander")
CARD = ("auto", "seqcounter", "totalizer", "mtotalizer", "kmtotalizer", "sortnetwrk", "cardnetwrk")
MOST_CLAUSES = 20_000_000  # for one constraint
_FEW_CLAUSES = 40  # up to here, forbidding each bad combination beats auxiliary variables
_FEW_NODES = 200_000


class Counting:
    """Hands out auxiliary variables, and encodes with the chosen encodings."""

    def __init__(self, top: int, amo: str = "auto", card: str = "auto") -> None:
        self.top = top  # the highest variable in use
        self.amo, self.card = amo, card

    def fresh(self, count: int) -> range:
        self.top += count
        return range(self.top - count + 1, self.top + 1)

    def between(self, terms: Sequence[Term], lo: int, hi: int) -> Clauses:
        """The true literals weigh from `lo` to `hi`."""
        yield from ([-literal] for literal, weight in terms if weight > hi)
        terms = [term for term in terms if term[1] <= hi]
        yield from self.at_most(terms, hi)
        if lo > 0 and all(weight >= lo for _, weight in terms):
            yield [literal for literal, _ in terms]
        elif lo > 0:
            spare = sum(weight for _, weight in terms) - lo
            yield from self.at_most([(-literal, weight) for literal, weight in terms], spare)

    def at_most(self, terms: Sequence[Term], most: int) -> Clauses:
        weights = [weight for _, weight in terms]
        if most < 0:
            yield []
        elif sum(weights) <= most:
            return
        elif min(weights) == max(weights):
            yield from self._at_most_of([literal for literal, _ in terms], most // weights[0])
        else:
            unit = gcd(*weights)
            yield from self._diagram([(x, weight // unit) for x, weight in terms], most // unit)

    def at_most_one(self, literals: Sequence[int]) -> Clauses:
        if len(literals) < 2:
            return iter(())
        encodings = {
            "auto": self._product,
            "pairwise": _pairwise,
            "sequential": self._sequential,
            "ladder": self._ladder,
            "bitwise": self._bitwise,
            "commander": self._commander,
        }
        return encodings[self.amo](literals)

    def _at_most_of(self, literals: list[int], most: int) -> Clauses:
        size = len(literals)
        if most == 1:
            return self.at_most_one(literals)
        few = self.card == "auto" and size < 20 and comb(size, most + 1) <= _FEW_CLAUSES
        if few or most in (0, size - 1):
            return map(list, combinations([-literal for literal in literals], most + 1))
        if self.card == "auto" and most * (size - most) <= _FEW_NODES:
            return self._diagram([(literal, 1) for literal in literals], most)
        return self._network(literals, most)

    def _network(self, literals: list[int], most: int) -> Clauses:
        """One of python-sat's encodings. It must not be given a trivial or impossible bound."""
        from pysat.card import CardEnc, EncType

        size = len(literals)
        name = "kmtotalizer" if self.card == "auto" else self.card
        clauses = {"seqcounter": 2 * most * (size - most), "totalizer": size * size // 2}
        _afford(clauses.get(name, 0), f"card={name}")
        encoded = CardEnc.atmost(literals, most, top_id=self.top, encoding=getattr(EncType, name))
        self.top = max(self.top, encoded.nv)
        yield from encoded.clauses

    def _diagram(self, terms: Sequence[Term], most: int) -> Clauses:
        """A decision diagram. A node says: the terms from here on weigh at most `room`."""
        rest = sum(weight for _, weight in terms)
        layer = {most: self.fresh(1)[0]}
        yield [layer[most]]
        first = self.top
        for literal, weight in sorted(terms, key=lambda term: -term[1]):
            rest -= weight
            rooms = sorted({r for room in layer for r in (room, room - weight) if 0 <= r < rest})
            below = dict(zip(rooms, self.fresh(len(rooms)), strict=True))
            if 2 * (self.top - first) > MOST_CLAUSES:
                raise UsageError("these weights are too large for CNF; use the backend cpsat")
            for room, node in layer.items():
                if room in below:
                    yield [-node, below[room]]
                if room < weight:
                    yield [-node, -literal]
                elif room - weight in below:
                    yield [-node, -literal, below[room - weight]]
            layer = below

    def _product(self, literals: Sequence[int]) -> Clauses:
        """Chen's: the literals fill a grid, of which at most one row and one column are used."""
        if comb(len(literals), 2) <= _FEW_CLAUSES:
            yield from _pairwise(literals)
            return
        width = isqrt(len(literals) - 1) + 1
        rows, columns = self.fresh(-(-len(literals) // width)), self.fresh(width)
        for place, literal in enumerate(literals):
            yield [-literal, rows[place // width]]
            yield [-literal, columns[place % width]]
        yield from self._product(rows)
        yield from self._product(columns)

    def _sequential(self, literals: Sequence[int]) -> Clauses:
        """Sinz's: `seen[i]` follows from any of the literals up to `i`."""
        seen = self.fresh(len(literals) - 1)
        yield from ([-this, following] for this, following in pairwise(seen))
        for (literal, following), flag in zip(pairwise(literals), seen, strict=True):
            yield [-literal, flag]
            yield [-flag, -following]

    def _ladder(self, literals: Sequence[int]) -> Clauses:
        """Gent and Nightingale's: a literal is true just where a ladder turns from on to off."""
        rungs = self.fresh(len(literals) + 1)
        yield [rungs[0]]
        for literal, (lower, upper) in zip(literals, pairwise(rungs), strict=True):
            yield from ([-upper, lower], [-literal, lower], [-literal, -upper])
            yield [literal, -lower, upper]

    def _bitwise(self, literals: Sequence[int]) -> Clauses:
        """Frisch's: a true literal spells its place in binary."""
        bits = self.fresh((len(literals) - 1).bit_length())
        for place, literal in enumerate(literals):
            yield from ([-literal, bit if place >> k & 1 else -bit] for k, bit in enumerate(bits))

    def _commander(self, literals: Sequence[int]) -> Clauses:
        """Klieber and Kwon's: groups of three, of whose commanders at most one is true."""
        while len(literals) > 3:
            groups = [literals[start : start + 3] for start in range(0, len(literals), 3)]
            literals = self.fresh(len(groups))
            for commander, group in zip(literals, groups, strict=True):
                yield from _pairwise(group)
                yield from ([-literal, commander] for literal in group)
                yield [-commander, *group]
        yield from _pairwise(literals)


def _pairwise(literals: Sequence[int]) -> Clauses:
    _afford(comb(len(literals), 2), "amo=pairwise")
    return map(list, combinations([-literal for literal in literals], 2))


def _afford(clauses: int, encoding: str) -> None:
    if clauses > MOST_CLAUSES:
        raise UsageError(
            f"too big: {encoding} needs {clauses:,} clauses for one count, and the limit is "
            f"{MOST_CLAUSES:,}; choose another with amo= or card="
        )
