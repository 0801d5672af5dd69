"""Takes away the marks that a draft with one solution can spare."""

from collections import Counter
from collections.abc import Callable, Container, Hashable
from contextlib import suppress
from itertools import pairwise

from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.lowering.origins import Origin
from puzzlec.compiler.kinds.logic.puzzle import Clue
from puzzlec.generators.logic.draft import Draft, Given, Mark, Path, cells_of, puzzle_of
from puzzlec.generators.logic.recipe import filled
from puzzlec.generators.logic.search import Search, State
from puzzlec.generators.logic.solver import Answers, Solver, TooHard

Orbit = tuple[Mark, ...]  # marks that the symmetry keeps together
Order = dict[Hashable, float]  # for the places of each orbit, when it is tried


def thinned(search: Search, state: State, turns: Order) -> tuple[Draft, list[Orbit]]:
    """The draft with nothing to spare, and what was taken, the last first.

    Marks that have no turn yet are given a random one.
    """
    recipe, draft, taken = search.recipe, state.draft, []
    often = Counter(getattr(mark, "name", "") for mark in draft.marks)
    orbits: dict[Hashable, Orbit] = {}
    for mark in draft.marks:
        if not (isinstance(mark, Clue) and mark.name in recipe.full):
            key = frozenset(map(frozenset, recipe.images(cells_of(mark)))), isinstance(mark, Given)
            orbits[key] = (*orbits.get(key, ()), mark)
            # Givens go first and rare clues last, since those give a puzzle its character.
            lateness = -1 if isinstance(mark, Given) else 1 / often[mark.name]
            turns.setdefault(key, lateness * search.random.random())
    order = [orbits[key] for key in sorted(orbits, key=turns.__getitem__)]
    is_unique = None  # for this draft, and for those that only lack switches
    for orbit in order:
        fewer, test = draft.without(orbit), is_unique
        if not all(_is_switch(search, mark) for mark in orbit):
            if any(search.faults(fewer, state.hidden)):
                continue
            test = _uniqueness(search, fewer, state.hidden)
        elif test is None:
            test = is_unique = _uniqueness(search, draft, state.hidden)
        with suppress(TooHard):
            if test(fewer):
                draft, is_unique = fewer, test
                taken.append(orbit)
    return draft, taken[::-1]


def head_starts(search: Search, state: State, spots: Container[object]) -> list[Orbit]:
    """Givens that the draft lacks, the most telling first: at the spots, and not blank."""
    recipe, draft, hidden = search.recipe, state.draft, state.hidden
    puzzle = puzzle_of(draft, recipe.kind)
    free = [c for c in puzzle.domains if c not in puzzle.givens and c not in puzzle.clues_at]
    values = filled(puzzle, hidden, recipe.blank).values
    givens = {cell: Given(cell, values[cell]) for cell in free}
    search.random.shuffle(free)
    free.sort(key=lambda cell: (cell not in spots, givens[cell].value == recipe.blank))
    orbits = dict.fromkeys(tuple(sorted({*recipe.orbit(cell)})) for cell in free)
    return [tuple(map(givens.__getitem__, o)) for o in orbits if givens.keys() >= {*o}]


def _is_switch(search: Search, mark: Mark) -> bool:
    """Whether the mark is no more than the scopes that start from it."""
    recipe = search.recipe
    if isinstance(mark, Path):
        scopes = (scope for each in recipe.each for scope in each.scopes)
        return not any(isinstance(x, s.Unmarked) and mark.name in x.names for x in scopes)
    if not isinstance(mark, Clue):
        return True
    has_value = mark.name not in recipe.kind.all_keys.excepted or mark.name in recipe.on_walls
    is_alone = mark.name not in recipe.shaping and not recipe.views(mark.name) & {"group", "part"}
    return has_value and is_alone


def _uniqueness(search: Search, draft: Draft, hidden: Answers) -> Callable[[Draft], bool]:
    """One solver answers for the draft with any of its switches off."""
    kind, blank = search.recipe.kind, search.recipe.blank
    owners: dict[Hashable, Mark] = {c: c for c in draft.clues if _is_switch(search, c)}
    for path in (mark for mark in draft.marks if isinstance(mark, Path)):
        owners |= {(path.name, cells): path for cells in (path.cells, *pairwise(path.cells))}

    def owner(origin: Origin) -> Mark | None:
        scope = origin.scope
        return owners.get(
            (scope.name, origin.cells) if isinstance(scope, s.Paths | s.Steps) else origin.clue
        )

    givens = [mark for mark in draft.marks if isinstance(mark, Given)]
    solver = Solver(puzzle_of(draft.without(givens), kind), kind.limits, search.run, owner)
    switches = dict(solver.switches)
    for given in givens:
        [switches[given]] = solver.saying([(("cell", (given.place,)), given.value)])
    whole = {question: hidden.get(question, blank) for question in solver.options}
    solver.prefer(hidden)
    return lambda fewer: not solver.solution([*filter(None, map(switches.get, fewer.marks))], whole)
