"""Judges a solution by the rules as they are written. It shares nothing with the lowering."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby, pairwise, permutations
from math import prod

from puzzlec.compiler.kind import Data
from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.judge import plane
from puzzlec.compiler.kinds.logic.judge.scopes import Filled, Place, beside, groups, is_in, moved
from puzzlec.compiler.kinds.logic.puzzle import LogicPuzzle
from puzzlec.compiler.kinds.logic.sentences import Cell
from puzzlec.compiler.model.names import address

_CLOCKWISE = ((-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1))


def judge(puzzle: LogicPuzzle, solution: Data) -> str | None:
    decided = {"cells": puzzle.values, "lines": puzzle.lines, "parts": puzzle.parts}
    wanted = [key for key, present in decided.items() if present]
    if not isinstance(solution, dict) or {*solution} != {*wanted}:
        return f"a solution has exactly the keys {wanted}"
    for key in {"cells", "parts"} & {*wanted}:
        if [len(row) for row in solution[key]] != [puzzle.size[1]] * puzzle.size[0]:
            return f"the {key} do not have the size of the board"
    values, parts = by_cell(solution.get("cells", [])), by_cell(solution.get("parts", []))
    lines = [((a[0], a[1]), (b[0], b[1]), width) for a, b, width in solution.get("lines", [])]
    return (
        _bad_value(puzzle, values)
        or _bad_line(puzzle, lines)
        or _bad_part(puzzle, parts)
        or broken_rule(Filled(puzzle, values, lines, parts))
    )


def by_cell(rows: Data) -> dict[Cell, Data]:
    entries = (((r, c), entry) for r, row in enumerate(rows) for c, entry in enumerate(row))
    return {cell: entry for cell, entry in entries if entry is not None}


def _bad_value(puzzle: LogicPuzzle, values: dict[Cell, s.Value]) -> str | None:
    for cell in (*puzzle.domains, *values):
        if values.get(cell) not in puzzle.domains.get(cell, ()):
            return f"the cell {address(cell)} cannot hold {values.get(cell, 'nothing')}"
    for cell, given in puzzle.givens.items():
        if values[cell] != given:
            return f"the given {given} at {address(cell)} is changed"
    return None


def _bad_line(puzzle: LogicPuzzle, lines: list[tuple[Cell, Cell, int]]) -> str | None:
    cells = {*puzzle.cells}
    for one, other, width in lines:
        (row, column), is_across = one, one[0] == other[0]
        if puzzle.lines == "centres":
            is_on_board = one in cells and other in cells
        else:
            behind = (row - 1, column) if is_across else (row, column - 1)
            is_on_board = one in cells or behind in cells
        is_step = other in ((row, column + 1), (row + 1, column))
        if not (is_step and is_on_board and 1 <= width <= puzzle.width):
            return f"no line of width {width} can run from {address(one)} to {address(other)}"
    ends = [line[:2] for line in lines]
    return None if ends == sorted({*ends}) else "the lines are not listed once each, in order"


def _bad_part(puzzle: LogicPuzzle, parts: dict[Cell, int]) -> str | None:
    if not puzzle.parts:
        return None
    if {*parts} != {*puzzle.cells}:
        return "the parts do not cover exactly the board"

    def joined(cell: Cell) -> list[Cell]:
        return [near for near in beside(cell) if parts.get(near) == parts[cell]]

    for number, group in enumerate(groups(puzzle.cells, joined), 1):
        if parts[group[0]] != number:
            return f"the part at {address(group[0])} is in pieces, or is not numbered in order"
    return None


def broken_rule(filled: Filled) -> str | None:
    """The first rule that is broken, in its own words."""
    for rule in filled.puzzle.rules:
        if (where := _breach(rule.sentence, filled)) is not None:
            return f'the rule "{rule.say}" is broken{where}'
    return None


def _breach(sentence: s.Sentence, filled: Filled) -> str | None:
    """Words for where the sentence fails, which may be none; None if it holds."""
    if isinstance(sentence, s.Each):
        place = _failing(sentence, filled)
        if place is None:
            return None
        cell = place.anchor or next(iter(place.cells), None)
        return f" at {address(cell)}" if cell else ""
    if isinstance(sentence, s.Paired):
        return _at(plane.first_unpaired(filled, sentence))
    if isinstance(sentence, s.Rectangles):
        return _at(plane.first_crooked(filled, sentence.of))
    if sentence == "no loop":
        return _at(plane.first_loop(filled))
    if isinstance(sentence, s.Connected):
        pieces = groups(filled.passing(sentence.of), beside)
    else:
        pieces = filled.networks()
    if sentence == "loop":
        for end, links in filled.links.items():
            if [*links.values()] != [1, 1]:
                return f" at {address(end)}"
        if not pieces:
            return ""
    return f" at {address(pieces[1][0])}" if len(pieces) > 1 else None


def _at(cell: Cell | None) -> str | None:
    return None if cell is None else f" at {address(cell)}"


def _failing(sentence: s.Each, filled: Filled) -> Place | None:
    places = (
        filled.kept(place, sentence.only)
        for scope in sentence.scopes
        for place in filled.places(scope)
    )
    if isinstance(sentence.measure, s.Differ):
        return first_alike(sentence.measure, places, filled)
    if isinstance(sentence.measure, s.Fleet):
        return _first_stray(sentence.measure, places)
    return next((place for place in places if not holds(sentence.measure, place, filled)), None)


# The judge's measures: whether one holds of a scope of a solution.


def holds(measure: s.Measure, place: Place, filled: Filled) -> bool:
    """Of any measure but `Differ` and `Fleet`, which speak of all the scopes at once."""
    cells = place.cells
    if s.target_has(getattr(measure, "target", "any"), "first"):
        cells = cells[1:]

    def fits(found: int | None, target: s.Target) -> bool:
        return _fits(found, target, place, filled)

    match measure:
        case s.Count(passing, target):
            return fits(sum(filled.passes(cell, passing, place) for cell in cells), target)
        case s.All(passing):
            return all(filled.passes(cell, passing, place) for cell in cells)
        case s.First(passing):
            return not cells or filled.passes(cells[0], passing, place)
        case s.Weighted(weights, target):
            pairs = zip(weights, cells, strict=True)
            return fits(sum(weight * int(filled.values.get(c, 0)) for weight, c in pairs), target)
        case s.Has():
            asked = Counter(n for n in (place.clue.numbers if place.clue else ()) if n is not None)
            return asked <= Counter(_held(cells, "value", filled))
        case s.Complete():
            return {*_held(cells, "value", filled)} == {*filled.puzzle.values}
        case s.Consecutive():
            numbers = sorted(map(int, _held(cells, "value", filled)))
            return all(b == a + 1 for a, b in pairwise(numbers))
        case s.EqualSums(by):
            return len({*_stretch_sums(cells, by, filled)}) <= 1
        case s.Enclosed():
            ranks = _ranks(cells, filled)
            return all((rank - ranks[0]) * (rank - ranks[-1]) < 0 for rank in ranks[1:-1])
        case s.Arithmetic(operation, target, of):
            return fits(_result(operation, [*map(int, _held(cells, of, filled))]), target)
        case s.Distinct(of):
            held = _held(cells, of, filled)
            return len({*held}) == len(held)
        case s.Equal(of):
            return len({*_held(cells, of, filled)}) <= 1
        case s.Order(strict):
            return all(a < b if strict else a <= b for a, b in pairwise(_ranks(cells, filled)))
        case s.Visible(target):
            ranks = _ranks(cells, filled)
            seen = [rank for n, rank in enumerate(ranks) if rank > max(ranks[:n], default=-1)]
            return fits(len(seen), target)
        case s.Runs(passing, target):
            marks = [
                (filled.values.get(c),) if filled.passes(c, passing, place) else () for c in cells
            ]
            return _marks_fit(marks, target, place, filled)
        case s.Ring(passing, lengths):
            return _ring_fits(stretches_round(passing, place, filled), lengths, place, filled)
        case s.Length(target):
            return fits(_lines_at({*cells}, filled, within=True) // 2, target)
        case s.Symmetric():
            down, right = place.point
            return bool(cells) and {*cells} == {(down - 1 - r, right - 1 - c) for r, c in cells}
        case s.Lines(target):
            return fits(_lines_at({*cells}, filled), target)
        case s.Borders(target):
            regions = map(filled.puzzle.region_of.get, cells)
            return fits(sum(a != b for a, b in pairwise(regions)), target)
        case s.Shape(figures, rectangle, _, elbow):
            if not cells:
                return False
            if (rectangle and plane.is_rectangle(cells)) or (elbow and plane.is_elbow(cells)):
                return True
            alike = (figure for figure in figures if len(figure) == len(cells))
            return plane.shape_of(cells) in map(plane.shape_of, alike)
        case s.Either(members):
            return any(holds(member, place, filled) for member in members)
    raise ValueError(measure)


def first_alike(measure: s.Differ, places: Iterable[Place], filled: Filled) -> Place | None:
    """The first scope that fails to differ from one before it."""
    covered: dict[Hashable, set[Cell]] = {}
    for place in places:
        if not place.cells:
            continue
        look: Hashable = len(place.cells)
        if measure.by == "shape":
            look = plane.shape_of(place.cells)
        elif measure.by == "clue":
            look = tuple(sorted(_held(place.cells, "clue", filled)))
        elif measure.by == "values":
            look = tuple(_held(place.cells, "value", filled))
        alike = covered.setdefault(look, set())
        touches = any(near in alike for cell in place.cells for near in beside(cell))
        if touches if measure.touching else alike:
            return place
        alike.update(place.cells)
    return None


def _first_stray(fleet: s.Fleet, places: Iterable[Place]) -> Place | None:
    """The first scope that the fleet has no shape left for; an empty one if it has too many."""
    left = Counter(map(plane.shape_of, fleet.figures))
    for place in places:
        if place.cells:
            left[shape := plane.shape_of(place.cells)] -= 1
            if left[shape] < 0:
                return place
    return Place([]) if left.total() else None


def _fits(found: int | None, target: s.Target, place: Place, filled: Filled) -> bool:
    def fits_word(word: s.Target) -> bool:
        if word == "clue":
            return place.clue is None or place.clue.number in (None, found)
        if word == "half":
            return found is not None and 2 * found == len(place.cells)
        first = filled.values.get(place.cells[0]) if place.cells else None
        return found is not None and found == first

    return is_in(found, target, fits_word)


def _marks_fit(
    marks: Sequence[tuple[s.Value | None, ...]], target: s.Target, place: Place, filled: Filled
) -> bool:
    """A cell that passes is marked with its value."""
    if isinstance(target, s.Other):
        return not _marks_fit(marks, target.member, place, filled)
    colours = place.clue.values if place.clue and target == "clue" else ()
    stretches = [(mark, len([*x])) for mark, x in groupby(marks, None if colours else bool) if mark]
    if colours and [mark for mark, _ in stretches] != [(colour,) for colour in colours]:
        return False
    return _lengths_fit([length for _, length in stretches], target, place, filled)


def stretches_round(passing: s.Filter, place: Place, filled: Filled) -> list[int]:
    assert place.anchor
    ring = (moved(place.anchor, step) for step in _CLOCKWISE)
    marks = [cell in place.cells and filled.passes(cell, passing, place) for cell in ring]
    start = 0 if all(marks) else marks.index(False)
    return [len([*stretch]) for passes, stretch in groupby(marks[start:] + marks[:start]) if passes]


def _ring_fits(lengths: list[int], target: s.Target, place: Place, filled: Filled) -> bool:
    if isinstance(target, s.Other):
        return not _ring_fits(lengths, target.member, place, filled)
    if target == "clue" and place.clue and place.clue.numbers == (None,):
        return len(lengths) <= 1
    return any(_lengths_fit([*order], target, place, filled) for order in permutations(lengths))


def _stretch_sums(cells: Sequence[Cell], by: str, filled: Filled) -> list[int]:
    def label(cell: Cell) -> object:
        if by == "region":
            return filled.puzzle.region_of.get(cell)
        height, width = filled.puzzle.box or filled.puzzle.size
        return cell[0] // height, cell[1] // width

    stretches = groupby((cell for cell in cells if cell in filled.values), label)
    return [sum(int(filled.values[cell]) for cell in stretch) for _, stretch in stretches]


def _lengths_fit(lengths: list[int], target: s.Target, place: Place, filled: Filled) -> bool:
    match target:
        case "any":
            return True
        case s.Other(member):
            return not _lengths_fit(lengths, member, place, filled)
        case "clue":
            numbers = place.clue.numbers if place.clue else (None,)
            if numbers in ((None,), (0,)):
                return numbers == (None,) or not lengths
            wanted = tuple(s.Span(n or 0, n) for n in numbers)  # "?" is 0 or more
            return _lengths_fit(lengths, s.Lengths(wanted), place, filled)
        case s.Lengths(members):
            pairs = zip(lengths, members, strict=False)
            return len(lengths) == len(members) and all(_fits(*p, place, filled) for p in pairs)
    return len(lengths) <= 1 and _fits(sum(lengths), target, place, filled)


def _held(cells: Sequence[Cell], of: s.Of, filled: Filled) -> list[s.Value]:
    if of == "value":
        return [filled.values[cell] for cell in cells if cell in filled.values]
    clues = (clue for cell in cells for clue in filled.puzzle.clues_at.get(cell, ()))
    return [clue.number for clue in clues if clue.number is not None]


def _ranks(cells: Sequence[Cell], filled: Filled) -> list[int]:
    return [*map(filled.puzzle.values.index, _held(cells, "value", filled))]


def _result(operation: str, numbers: list[int]) -> int | None:
    if operation in ("sum", "product"):
        return sum(numbers) if operation == "sum" else prod(numbers)
    if not numbers:
        return None
    *others, largest = sorted(numbers)
    if operation == "difference":
        return largest - sum(others)
    divisor = prod(others)
    return largest // divisor if divisor and largest % divisor == 0 else None


def _lines_at(cells: set[Cell], filled: Filled, *, within: bool = False) -> int:
    """A line within the cells counts twice."""
    total = 0
    for cell in cells:
        for near in {*beside(cell)} & cells if within else {*beside(cell)} - cells:
            one, other = cell, near
            if filled.puzzle.lines == "sides":  # the side between them starts at the later's corner
                one = max(cell, near)
                other = (one[0], one[1] + 1) if cell[1] == near[1] else (one[0] + 1, one[1])
            total += filled.links.get(one, {}).get(other, 0)
    return total
