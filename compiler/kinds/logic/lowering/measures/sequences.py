"""The measures that read a scope in order, each as an automaton."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cache
from itertools import permutations, product

from puzzlec.compiler.kinds.logic.lowering.targets import Wanted
from puzzlec.compiler.kinds.logic.sentences import Lengths, Other, Span, Target
from puzzlec.compiler.rules.automata import demand_accepted
from puzzlec.compiler.rules.records import FALSE, TRUE, Lit
from puzzlec.compiler.rules.writer import When, Writer

#: The last label, the sum of each stretch before it, and that of this one.
_Sums = tuple[Hashable, int | None, int]
Ranks = Sequence[Mapping[int, Lit]]
#: Whether a cell passes. For a clue with colours, a cell that passes shows its value in a tuple.
Shading = Sequence[Mapping[Hashable, Lit]]


def demand_order(write: Writer, word: Ranks, strict: bool, when: When) -> None:
    def step(last: int, rank: int) -> int | None:
        return rank if rank >= last + strict else None

    demand_accepted(write, word, -1, step, lambda last: True, when)


def demand_enclosed(write: Writer, word: Ranks, when: When) -> None:
    """A state is the first rank, the inner one that is farthest from it, and the last so far."""

    def step(state: tuple[int, ...], rank: int) -> tuple[int, ...] | None:
        if len(state) < 2:
            return *state, rank
        first, *inner = state
        if min(inner) <= first <= max(inner):
            return None
        return first, max(inner, key=lambda other: abs(other - first)), rank

    def accepts(state: tuple[int, ...]) -> bool:
        return len(state) < 3 or state[0] < state[1] < state[2] or state[0] > state[1] > state[2]

    start: tuple[int, ...] = ()
    demand_accepted(write, word, start, step, accepts, when)


def demand_equal_sums(
    write: Writer, word: Sequence[Mapping[tuple[Hashable, int], Lit]], when: When
) -> None:
    """A symbol is a cell's box or region, and its number."""
    is_natural = all(number >= 0 for place in word for _, number in place)

    def step(state: _Sums, symbol: tuple[Hashable, int]) -> _Sums | None:
        (last, wanted, so_far), (label, number) = state, symbol
        if last not in (None, label):
            if wanted not in (None, so_far):
                return None
            wanted, so_far = so_far, 0
        is_over = is_natural and wanted is not None and so_far + number > wanted
        return None if is_over else (label, wanted, so_far + number)

    start: _Sums = None, None, 0
    demand_accepted(write, word, start, step, lambda state: state[1] in (None, state[2]), when)


def demand_ring(write: Writer, ring: Sequence[Lit], wanted: Wanted, when: When) -> None:
    """The eight cells are few enough to list all that they may be."""
    choices = [(x == TRUE,) if x in (TRUE, FALSE) else (False, True) for x in ring]
    rows = [row for row in product(*choices) if _fits_in_any_order(_lengths_round(row), wanted)]
    if write.is_certain(when):
        write.table(ring, [tuple(k for k, passes in enumerate(row) if passes) for row in rows])
    else:
        ways = ([x if passes else -x for x, passes in zip(ring, row, strict=True)] for row in rows)
        write.require([*map(write.all_of, ways)], when)


@cache
def _lengths_round(row: tuple[bool, ...]) -> tuple[int, ...]:
    before, _, after = "".join("x" if passes else " " for passes in row).partition(" ")
    return tuple(sorted(map(len, (after + before).split())))


def _fits_in_any_order(lengths: tuple[int, ...], wanted: Wanted) -> bool:
    members: Sequence[Target]
    match wanted.target:
        case Other(member):
            return not _fits_in_any_order(lengths, wanted.of(member))
        case "any":
            return True
        case "clue" if len(wanted.clue) > 1:
            members = ["any" if n is None else Span(n, n) for n in wanted.clue]
        case Lengths(listed):
            members = listed
        case _:
            return len(lengths) < 2 and wanted.fits(sum(lengths))
    return len(members) == len(lengths) and any(
        all(wanted.of(member).fits(n) for member, n in zip(members, order, strict=True))
        for order in permutations(lengths)
    )


def demand_visible(write: Writer, word: Ranks, wanted: Wanted, when: When) -> None:
    ceiling = wanted.ceiling

    def step(state: tuple[int, int], rank: int) -> tuple[int, int]:
        tallest, seen = state
        return (rank, min(seen + 1, ceiling)) if rank > tallest else state

    demand_accepted(write, word, (-1, 0), step, lambda state: wanted.fits(state[1]), when)


def demand_borders(
    write: Writer, word: Sequence[Mapping[str, Lit]], wanted: Wanted, when: When
) -> None:
    ceiling = wanted.ceiling

    def step(state: tuple[str | None, int], region: str) -> tuple[str | None, int]:
        last, crossed = state
        return region, min(crossed + (last not in (None, region)), ceiling)

    start: tuple[str | None, int] = None, 0
    demand_accepted(write, word, start, step, lambda state: wanted.fits(state[1]), when)


def demand_runs(write: Writer, word: Shading, wanted: Wanted, when: When) -> None:
    lengths: Sequence[Target]
    match wanted.target:
        case Other(member):
            with write.collecting() as met:
                demand_runs(write, word, wanted.of(member), ())
            write.require([-literal for literal in met], when)
            return
        case "any":
            return
        case "clue" if wanted.clue == (None,) and not wanted.colours:
            return
        case "clue":
            lengths = ["any" if n is None else Span(n, n) for n in wanted.clue]
            may_be_none = wanted.clue == (0,)
        case Lengths(members):
            lengths, may_be_none = members, False
        case target:
            lengths, may_be_none = [target], wanted.fits(0)
    _demand_stretches(write, word, [wanted.of(length) for length in lengths], may_be_none, when)


def _demand_stretches(
    write: Writer, word: Shading, wants: list[Wanted], may_be_none: bool, when: When
) -> None:
    """A state is the number of finished stretches, and the length of the one that is under way."""
    ceilings = [max(1, wanted.ceiling) for wanted in wants]
    marks = [(wanted.colours[k],) if wanted.colours else True for k, wanted in enumerate(wants)]

    def step(state: tuple[int, int], mark: Hashable) -> tuple[int, int] | None:
        done, length = state
        if length and mark != marks[done]:
            if not wants[done].fits(length):
                return None
            done, length = done + 1, 0
        if not mark:
            return done, 0
        goes_on = done < len(wants) and mark == marks[done]
        return (done, min(length + 1, ceilings[done])) if goes_on else None

    def accepts(state: tuple[int, int]) -> bool:
        return step(state, False) == (len(wants), 0) or (may_be_none and state == (0, 0))

    demand_accepted(write, word, (0, 0), step, accepts, when)
