"""Sums, products, differences and quotients."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, combinations, combinations_with_replacement
from math import comb, gcd, prod

from puzzlec.compiler.kinds.logic.lowering.targets import Wanted, demand_total, spans
from puzzlec.compiler.kinds.logic.sentences import Span
from puzzlec.compiler.rules.automata import demand_accepted
from puzzlec.compiler.rules.records import FALSE, Lit
from puzzlec.compiler.rules.writer import When, Writer

Numbers = Sequence[Mapping[int, Lit]]  # for each place, whether it holds each number
Sum = tuple[str, Wanted]  # an operation, and what it must give
_MOST_TRIED = 15_000  # multisets
_MOST_ROWS = 300
_MOST_EDGES = 20_000  # of the automaton for a sum
_HEAVIEST = 100_000  # a total that can still be an item's


def demand_result(
    write: Writer, numbers: Numbers, operation: str, wanted: Wanted, when: When
) -> None:
    """An automaton carries the largest number so far, and the sum or product of the others."""
    terms = [(literal, number) for place in numbers for number, literal in place.items()]
    is_natural = all(number >= 0 for _, number in terms)
    total, ceiling = sum(number for _, number in terms), wanted.ceiling
    if operation == "sum" and is_natural and total < _HEAVIEST:
        is_small = len(terms) * min(total, ceiling) <= _MOST_EDGES
        if not is_small or all(sum(map(bool, place)) < 2 for place in numbers):
            demand_total(write, terms, wanted, when)
            if not is_small and write.is_certain(when):
                _bound_shortfall(write, numbers, wanted)
            return
    adds, has_largest = operation in ("sum", "difference"), operation in ("difference", "quotient")
    if has_largest:  # beyond this, the others give a negative number or a fraction
        ceiling = max((number for _, number in terms), default=0) - wanted.floor

    def step(state: tuple[int | None, int], number: int) -> tuple[int | None, int]:
        largest, rest = state
        if has_largest:
            if largest is None:
                return number, rest
            largest, number = max(largest, number), min(largest, number)
        rest = rest + number if adds else rest * number
        return largest, min(rest, ceiling) if is_natural else rest

    def accepts(state: tuple[int | None, int]) -> bool:
        return wanted.fits(_finished(operation, *state))

    start: tuple[int | None, int] = None, int(not adds)
    demand_accepted(write, numbers, start, step, accepts, when)


def demand_weighted(
    write: Writer, numbers: Numbers, weights: Sequence[int], wanted: Wanted, when: When
) -> None:
    """An automaton carries the sum so far. A place holds a number, or never does.

    It takes the units before the tens, and so on. Where one total is wanted, it stops when the
    places to come cannot make up the rest, since that is too far or no multiple of their weights.
    """
    pairs = [pair for pair in zip(weights, numbers, strict=True) if all(pair)]
    order = sorted(pairs, key=lambda pair: gcd(pair[0], 10**9))
    word = [
        {(k, weight * n): x for n, x in place.items()} for k, (weight, place) in enumerate(order)
    ]
    gains = [[gain for _, gain in place] for place in word][::-1]
    least, most = ([*accumulate(map(end, gains), initial=0)] for end in (min, max))
    units = [*accumulate((gcd(*place) for place in gains), gcd, initial=0)]
    total = wanted.clue[0] if wanted.target == "clue" else None
    if isinstance(wanted.target, Span) and wanted.target.least == wanted.target.most:
        total = wanted.target.least

    def step(so_far: int, symbol: tuple[int, int]) -> int | None:
        to_come, so_far = len(word) - 1 - symbol[0], so_far + symbol[1]
        if total is None:
            return so_far
        rest = total - so_far
        is_in_reach = least[to_come] <= rest <= most[to_come] and rest % (units[to_come] or 1) == 0
        return so_far if is_in_reach else None

    demand_accepted(write, word, 0, step, wanted.fits, when)


def demand_consecutive(write: Writer, numbers: Numbers, when: When) -> None:
    """They differ already. Only one of them lacks the number before it."""
    pool = sorted({number for place in numbers for number in place})
    is_there = {n: write.any_of([place[n] for place in numbers if n in place]) for n in pool}
    write.count([write.both(is_there[n], -is_there.get(n - 1, FALSE)) for n in pool], 0, 1, when)
    write.expect(len(pool) ** 2)
    for low, high in combinations(pool, 2):  # these only prune
        if high - low >= len(numbers):
            write.require([-is_there[low], -is_there[high]], when)


def _bound_shortfall(write: Writer, numbers: Numbers, wanted: Wanted) -> None:
    """Three digits that add up to 25 or more fall short of 9 9 9 by 2 at most. This only prunes.

    The sum's own item does not know that a place holds one number, and so hopes for too much.
    """
    largest = [max(place, default=0) for place in numbers]
    if fitting := spans(wanted, sum(largest)):
        shortfalls = [
            (literal, most - number)
            for place, most in zip(numbers, largest, strict=True)
            for number, literal in place.items()
        ]
        with write.implying():
            write.bound(shortfalls, 0, sum(largest) - fitting[0][0])


def _finished(operation: str, largest: int | None, rest: int) -> int | None:
    if operation in ("sum", "product"):
        return rest
    if largest is None:
        return None
    if operation == "difference":
        return largest - rest
    return largest // rest if rest and largest % rest == 0 else None


def demand_combination(
    write: Writer, numbers: Numbers, sums: Sequence[Sum], *, distinct: bool
) -> bool:
    """Choose which numbers the places hold, in any order, so that one of the sums comes out.

    Every place holds a number. False if there are too many ways, and nothing was demanded.
    """
    pool = tuple(sorted({number for place in numbers for number in place}))
    ways = _combinations(pool, len(numbers), tuple(sums), distinct)
    if ways is None:
        return False
    # A column says that a number is there more than so often.
    columns: dict[tuple[int, int], Lit] = {}
    for number in pool:
        terms = [(place[number], 1) for place in numbers if number in place]
        most = max((way[number] for way in ways), default=0)
        if not (distinct and most):
            write.bound(terms, 0, most)
        columns |= {(number, k): write.at_least(terms, k + 1) for k in range(most)}
    rows = [tuple(k for k, (n, often) in enumerate(columns) if way[n] > often) for way in ways]
    write.table(list(columns.values()), rows)
    return True


@lru_cache(maxsize=1024)
def _combinations(
    pool: tuple[int, ...], size: int, sums: tuple[Sum, ...], distinct: bool
) -> list[Counter[int]] | None:
    if not size or comb(len(pool) + (0 if distinct else size - 1), size) > _MOST_TRIED:
        return None
    choose = combinations if distinct else combinations_with_replacement
    fitting = set()
    for operation, wanted in sums:
        by_result: dict[int | None, list[tuple[int, ...]]] = {}
        for way in choose(pool, size):
            rest = way if operation in ("sum", "product") else way[:-1]
            folded = sum(rest) if operation in ("sum", "difference") else prod(rest)
            by_result.setdefault(_finished(operation, way[-1], folded), []).append(way)
        fitting |= {
            way for result, ways in by_result.items() if wanted.fits(result) for way in ways
        }
    return None if len(fitting) > _MOST_ROWS else [Counter(way) for way in sorted(fitting)]
