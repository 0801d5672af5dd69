"""clingo: answer set programs with cardinality constraints. Models are counted, not printed."""

from clingo import Control
from problems import Option, Placement, main

QUEENS = """
{ queen(1..n, 1..n) }.
:- R = 1..n, not 1 { queen(R, 1..n) } 1.
:- C = 1..n, not 1 { queen(1..n, C) } 1.
:- D = 2..2*n, 2 { queen(R, D-R) : R = 1..n }.
:- D = 1-n..n-1, 2 { queen(R, R-D) : R = 1..n }.
#show queen/2.
"""
COVER = """
{ chosen(O) } :- covers(O, _).
item(I) :- covers(_, I).
:- item(I), not 1 { chosen(O) : covers(O, I) } 1.
"""
COLOURS = """
shown(Edge, Colour, Cell) :- chosen(O), shows(O, Edge, Colour, Cell).
side(Edge, Cell) :- shows(_, Edge, _, Cell).
:- shown(Edge, Colour, _), side(Edge, Cell), not shown(Edge, Colour, Cell).
"""


def grounded(program: str, models: int) -> Control:
    control = Control([f"--models={models}"])
    control.add(program)
    control.ground()
    return control


def count(program: str) -> int:
    control = grounded(program, models=0)
    control.solve()
    return int(control.statistics["summary"]["models"]["enumerated"])


def queens(n: int, first: range) -> int:
    barred = "".join(f":- queen(1, {c + 1})." for c in range(n) if c not in first)
    return count(f"#const n = {n}. {QUEENS} {barred}")


def first_queens(n: int) -> list[int]:
    control = grounded(f"#const n = {n}. {QUEENS}", models=1)
    with control.solve(yield_=True) as models:
        atoms = next(iter(models)).symbols(shown=True)
        return [atom.arguments[1].number - 1 for atom in sorted(atoms)]


def facts(options: list[Option]) -> str:
    return "".join(f'covers({o}, "{item}").' for o, items in enumerate(options) for item in items)


def packings(options: list[Option]) -> int:
    return count(facts(options) + COVER)


def framed(placements: list[Placement]) -> int:
    shows = "".join(
        f'shows({o}, {edge}, {colour}, "{p.cell}").'
        for o, p in enumerate(placements)
        for edge, colour in p.shows.items()
    )
    return count(facts([[p.cell, f"t{p.tile}"] for p in placements]) + shows + COVER + COLOURS)


if __name__ == "__main__":
    main(queens, first_queens, packings, packings, framed)
