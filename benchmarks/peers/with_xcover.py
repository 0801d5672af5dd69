"""xcover: exact cover with colours, by Knuth's dancing cells under numba."""

from collections.abc import Iterator

from problems import Option, Placement, main
from xcover import covers


def queens_covers(n: int, first: range) -> Iterator[list[tuple[int, int]]]:
    cells = [(r, c) for r in range(n) for c in (range(n) if r else first)]
    options = [[f"r{r}", f"c{c}", f"a{r + c}", f"b{r - c}"] for r, c in cells]
    middle_out = sorted(range(n), key=lambda i: abs(2 * i - n + 1))  # Knuth's organ-pipe order
    lines = [f"{line}{i}" for i in middle_out for line in "rc"]
    diagonals = sorted({item for option in options for item in option[2:]})
    return ([cells[i] for i in cover] for cover in covers(options, lines, diagonals))


def queens(n: int, first: range) -> int:
    return sum(1 for _ in queens_covers(n, first))


def first_queens(n: int) -> list[int]:
    return [c for _, c in sorted(next(queens_covers(n, range(n))))]


def items(options: list[Option]) -> list[str]:
    return sorted({item for option in options for item in option})


def packings(options: list[Option]) -> int:
    return sum(1 for _ in covers(options, items(options), []))


def dominoes(options: list[Option]) -> int:
    # Not its memoised ZDD: read as a count, that gave 12,947,715 for the 12,988,816 of 8x8.
    return sum(1 for _ in covers(options, items(options), []))


def framed(placements: list[Placement]) -> int:
    options = [[p.cell, f"t{p.tile}", *map(":".join, p.shows.items())] for p in placements]
    primary = items([option[:2] for option in options])
    edges = items([list(p.shows) for p in placements])
    return sum(1 for _ in covers(options, primary, edges, colored=True))


if __name__ == "__main__":
    main(queens, first_queens, packings, dominoes, framed)
