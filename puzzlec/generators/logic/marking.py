"""Reads clues, givens and paths off a solution, and finds where a draft does not fit one."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement, count, groupby, pairwise
from math import comb
from random import Random
from typing import Any

from msgspec import structs

from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.judge import broken_rule, first_alike, holds, stretches_round
from puzzlec.compiler.kinds.logic.judge.scopes import Filled, Place, beside, moved
from puzzlec.compiler.kinds.logic.puzzle import Clue
from puzzlec.compiler.kinds.logic.sentences import Cell
from puzzlec.generators.logic.draft import (
    Cells,
    Draft,
    Given,
    Mark,
    Path,
    cells_of,
    draft_of,
    puzzle_of,
)
from puzzlec.generators.logic.recipe import Recipe, filled
from puzzlec.generators.logic.solver import Answers

Measured = list[tuple[s.Measure, Place]]
_LARGEST = 1000  # cells of a scope
_WALKS = 4000  # to try for paths


def marked(recipe: Recipe, draft: Draft, hidden: Answers, random: Random) -> Draft:
    """With its shaping clues read anew, and with every other mark that is true."""
    shaping = [clue for clue in draft.clues if clue.name in recipe.shaping]
    bare = draft._replace(marks=tuple(shaping))
    seen = filled(puzzle_of(bare, recipe.kind), hidden, recipe.blank)
    shaping = _labelled(recipe, shaping, seen, random)
    candidates = [*_candidates(recipe, draft, seen)]
    random.shuffle(candidates)
    old = {(clue.name, clue.sort, clue.place, clue.direction) for clue in draft.clues}
    candidates.sort(key=lambda c: (c.name, c.sort, c.place, c.direction) not in old)
    slots: dict[object, Mark] = {}
    for clue in read(recipe, seen, shaping + candidates):
        is_beside = recipe.are_stacked and bool(clue.direction)
        way = clue.direction if clue.name in recipe.on_walls else is_beside
        slots.setdefault((clue.place, clue.point, way), clue)
    marks = [*slots.values(), *_paths(recipe, seen, random)]
    if recipe.has_givens:
        clued = {mark.place for mark in marks if isinstance(mark, Clue) and not mark.point}
        marks += [Given(*given) for given in seen.values.items() if given[0] not in clued]
    if recipe.symmetry != "none":
        taken = {frozenset(cells_of(mark)) for mark in marks}
        marks = [
            mark
            for mark in marks
            if getattr(mark, "name", None) in recipe.shaping + recipe.on_walls
            or taken.issuperset(map(frozenset, recipe.images(cells_of(mark))))
        ]
    return draft._replace(marks=tuple(marks))


def _labelled(recipe: Recipe, clues: list[Clue], seen: Filled, random: Random) -> list[Clue]:
    """With new labels, where the rules say that those of a scope are equal or unlike all others."""
    labels: dict[Cell, int] = {}
    for number, place in enumerate((p for scope in recipe.alike for p in seen.places(scope)), 1):
        labels |= dict.fromkeys(place.cells, number)
    if scopes := [place.cells for scope in recipe.unlike for place in seen.places(scope)]:
        size, least = len(scopes[0]), min(clue.number or 0 for clue in recipe.example.clues)
        most = next(n for n in count(1) if comb(n + size - 1, size) >= len(scopes))
        left = [*combinations_with_replacement(range(least, least + most), size)]
        random.shuffle(left)
        had = {clue.place: clue.number or 0 for clue in clues}
        hands = {tuple(sorted(had.get(cell, 0) for cell in cells)): cells for cells in scopes}
        kept = [cells for hand, cells in hands.items() if hand in left]
        left = [hand for hand in left if hand not in hands]
        for cells in (cells for cells in scopes if cells not in kept):
            labels |= zip(cells, random.sample(left.pop(), size), strict=False)
    return [
        replace(c, numbers=(labels[c.place],))
        if c.name in recipe.labels and c.place in labels
        else c
        for c in clues
    ]


def _candidates(recipe: Recipe, draft: Draft, seen: Filled) -> Iterator[Clue]:
    for name in (name for name in recipe.anchored if name not in recipe.shaping):
        for clue in recipe.slots(name, seen.puzzle):
            if name in recipe.on_walls:
                has_room = clue.place in draft.walls and not clue.point
            elif name in recipe.kind.all_keys.excepted:
                has_room = seen.values.get(clue.place) == recipe.blank
            else:
                has_room = draft.walls.isdisjoint(cells_of(clue))
            if has_room:
                yield clue


def read(recipe: Recipe, seen: Filled, clues: list[Clue]) -> Iterator[Clue]:
    """Those that can be true, each with its number."""
    places: dict[int, Measured] = {id(clue): [] for clue in clues}
    seen.puzzle = replace(seen.puzzle, clues=tuple(clues))
    for each, scope in (pair for rules in recipe.anchored.values() for pair in rules):
        for place in () if isinstance(each.measure, s.Differ | s.Fleet) else seen.places(scope):
            places[id(place.clue)].append((each.measure, seen.kept(place, each.only)))
    return filter(None, (_true(recipe, clue, places[id(clue)], seen) for clue in clues))


def _true(recipe: Recipe, clue: Clue, measured: Measured, seen: Filled) -> Clue | None:
    """The clue, saying what makes these measures hold; None if nothing does."""
    counting = [pair for pair in measured if pair[0] in recipe.counting]
    if not all(holds(*pair, seen) for pair in measured if pair not in counting):
        return None
    if not counting:
        return clue
    least, most = recipe.making.cells.get(clue.name) or (0 if clue.sort else 1, _LARGEST)
    fitting = (pair for pair in counting if least <= len(pair[1].cells) <= most)
    for said in filter(None, (_said(recipe, *pair, seen) for pair in fitting)):
        numbers = tuple(word for word in said if isinstance(word, int))
        true = replace(clue, numbers=numbers, values=tuple(w for w in said if isinstance(w, str)))
        if true.values and len(numbers) not in (0, len(true.values)):
            continue  # a stretch without a colour
        if all(holds(measure, place._replace(clue=true), seen) for measure, place in counting):
            return true
    return None


def _said(recipe: Recipe, measure: Any, place: Place, seen: Filled) -> Sequence[s.Value | None]:
    """The numbers, and the letters or colours, for which this measure holds."""
    held = [seen.values.get(cell) for cell in place.cells]
    match measure:
        case s.Either(members):
            return next(filter(None, (_said(recipe, one, place, seen) for one in members)), ())
        case s.First("clue") | s.All("clue"):
            return held[:1]
        case s.Has():
            return sorted(held[: len(place.clue.numbers) if place.clue else 1], key=str)
        case s.Ring(passing):
            return sorted(stretches_round(passing, place, seen)) or [0]
        case s.Runs(passing):
            marks = (seen.passes(cell, passing, place) for cell in place.cells)
            is_coloured = any(clue.values for clue in recipe.example.clues)
            pairs = zip(marks, held if is_coloured else [None] * len(held), strict=True)
            stretches = [
                (len([*run]), colour) for (passes, colour), run in groupby(pairs) if passes
            ]
            return [word for words in zip(*stretches, strict=True) for word in words] or [0]
    if getattr(measure, "target", None) != "clue":
        return ()

    def is_at_most(most: int) -> bool:
        return holds(structs.replace(measure, target=s.Span(0, most)), place, seen)

    most = next((4**k for k in range(1, 11) if is_at_most(4**k)), None)
    return () if most is None else [bisect_left(range(most), True, key=is_at_most)]


def _paths(recipe: Recipe, seen: Filled, random: Random) -> Iterator[Path]:
    """Like those of the example. Only the signs between two cells may share one."""
    taken: set[object] = set()
    shown = [mark for mark in draft_of(recipe.example).marks if isinstance(mark, Path)]
    shown = [path for path in shown if path.name not in recipe.strips]
    for model in random.choices(shown, k=_WALKS) if shown else ():
        cells = _walk(recipe, model.cells, random)
        room = [frozenset(cells)] if len(cells) == 2 and not model.clue else cells
        if taken.isdisjoint(room) and len(seen.on_board.intersection(cells)) == len(model.cells):
            lists: dict[s.Scope, list[Cells]] = {s.Paths(model.name): [cells]}
            lists[s.Steps(model.name)] = [*pairwise(cells)]
            measured: Measured = [
                (each.measure, seen.kept(Place([*some], model.clue), each.only))
                for each in recipe.each
                for scope in each.scopes
                for some in lists.get(scope, ())
                if model.clue or each.measure not in recipe.counting
                if not isinstance(each.measure, s.Differ | s.Fleet)
            ]
            if clue := _true(recipe, Clue(model.name, cells[0]), measured, seen):
                taken.update(room)
                yield Path(model.name, cells, model.clue and clue)


def _walk(recipe: Recipe, model: Cells, random: Random) -> Cells:
    """As long as the model. If that has leaps, it is copied; and it keeps its ends on the rim."""
    walk = [random.choice(recipe.cells)]
    if all(cell in beside(before) for before, cell in pairwise(model)):
        for _ in model[1:]:
            walk.append(random.choice([c for c in beside(walk[-1]) if c not in walk] or walk))
        return tuple(walk)
    (top, left), down, right = model[0], random.choice((1, -1)), random.choice((1, -1))
    walk = [moved(walk[0], (down * (row - top), right * (column - left))) for row, column in model]

    def spans(cells: Sequence[Cell], size: tuple[int, int]) -> bool:
        return all(r in (0, size[0] - 1) or c in (0, size[1] - 1) for r, c in (cells[0], cells[-1]))

    return tuple(walk) if spans(walk, recipe.size) >= spans(model, recipe.example.size) else ()


def faults(seen: Filled, rules: Iterable[s.Rule]) -> Iterator[list[Cell]]:
    """The cells of each scope in which a rule is broken."""
    puzzle = seen.puzzle
    yield from ([cell] for cell, value in seen.values.items() if value not in puzzle.domains[cell])
    if puzzle.lines == "centres":
        yield from ([end] for end in seen.links if end not in seen.on_board)
    for rule in rules:
        each = rule.sentence
        if not isinstance(each, s.Each) or isinstance(each.measure, s.Fleet):
            seen.puzzle = replace(puzzle, rules=(rule,))
            yield from [list(puzzle.cells)] if broken_rule(seen) else ()
            continue
        places = [
            (place, seen.kept(place, each.only)) for o in each.scopes for place in seen.places(o)
        ]
        if isinstance(each.measure, s.Differ):
            rest = [kept for _, kept in places]
            while alike := first_alike(each.measure, rest, seen):
                rest.remove(alike)
                yield alike.cells
        elif isinstance(each.measure, s.All):
            cells = ((cell, kept) for _, kept in places for cell in kept.cells)
            yield from ([c] for c, kept in cells if not seen.passes(c, each.measure.passing, kept))
        else:
            broken = (place for place, kept in places if not holds(each.measure, kept, seen))
            yield from (
                [*dict.fromkeys(filter(None, [p.anchor, *p.cells]))] or [*puzzle.cells]
                for p in broken
            )
