"""New logic puzzles, from the rules of an example and the sorts of clue that it has.

recipe    what such puzzles are made of
layouts   random walls and regions
marking   the clues that are true of a solution
search    changes a draft until it has one solution
thinning  takes away the clues that it can spare
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import chain
from math import inf
from typing import Any

from msgspec import structs

from puzzlec.compiler.errors import SpecError, UsageError, quoted
from puzzlec.compiler.kinds.logic.keys import MakingKeys
from puzzlec.compiler.kinds.logic.kind import Logic
from puzzlec.compiler.kinds.logic.puzzle import INWARDS, OUTSIDE
from puzzlec.compiler.reading.schema import number
from puzzlec.compiler.spec import Spec
from puzzlec.generators.grading import Fit, Grader
from puzzlec.generators.logic.draft import Draft, keys_of
from puzzlec.generators.logic.recipe import ODDS, Recipe, with_sorts
from puzzlec.generators.logic.search import Filling, Search, State
from puzzlec.generators.logic.solver import Answers, Solver
from puzzlec.generators.logic.thinning import Orbit, Order, head_starts, thinned
from puzzlec.generators.random_draw import Draw
from puzzlec.importers.draft import picture
from puzzlec.puzzle import loads, spec_of
from puzzlec.solvers.run import Run
from puzzlec.yaml_text import YamlText

SYMMETRIES = ("none", "180", "90", "mirror")
_SIDES = 3, 30
_MOST_STARTS, _MOST_GRADED, _MOST_IDLE = 40, 400, 60
_MOST_UNAIDED = 30  # tries, after which a puzzle that is too hard may get givens


def like(
    example: Spec, draw: Draw, symmetry: str = "none", write: Callable[[Draft], str] | None = None
) -> str:
    """A new puzzle as YAML: the example with other clues, or as `write` has it."""
    recipe, blank = _recipe(example, draw, symmetry)
    search, grader = Search(recipe, draw.random, draw.run), Grader(draw)

    def text(draft: Draft, spare: list[Orbit]) -> str:
        draft = draft.plus(*chain.from_iterable(spare))
        return write(draft) if write else blank.with_keys(keys_of(draft, recipe.kind))

    def fitted(state: State, order: Order, is_too_hard: bool) -> Fit:
        starts: list[Orbit] = []
        if is_too_hard and (full := grader.fit(text(state.draft, []))).excess > 0:
            if len(grader.misses) >= _MOST_UNAIDED and not write:
                starts = head_starts(search, state, full.spots)
            if not starts:
                return full  # it is so with all its marks, so they need not be thinned
        draft, spare = thinned(search, state, order)
        return grader.fitted(spare + starts, partial(text, draft))

    # While the grade is off, it goes on from the nearest puzzle so far, with a small change.
    nearest, order, best, idle = None, Order(), Fit(""), 0
    for _ in range(_MOST_GRADED if draw.grade else _MOST_STARTS):
        if search.failures == _MOST_STARTS:
            break
        if idle == _MOST_IDLE:
            nearest, order, best, idle = None, Order(), Fit(""), 0
        state = search.varied(nearest, best.spots) if nearest else search.solved()
        fit, other = Fit(""), {key: k for key, k in order.items() if draw.random.random() < 0.9}
        if state:
            with suppress(SpecError):  # the reader refuses some clues that the judge lets pass
                fit = fitted(state, other, best.excess > 0 if nearest else draw.grade == "easy")
        if not fit.excess:
            return fit.text
        grader.misses.append(fit)
        idle = (idle + 1) * (fit.miss >= best.miss)
        if fit.miss <= best.miss and fit.excess < inf:
            nearest, order, best = state, other, fit
    cure = "another size" if symmetry == "none" else "another size, or another symmetry"
    raise grader.failure(
        f"none of {_MOST_STARTS} tries gave a puzzle with just one solution; try {cure}"
    )


def usual_size(example: Spec) -> str:
    """Empty if that is the example's own."""
    making = example.kind.all_keys.making if isinstance(example.kind, Logic) else None
    return making.size if making else ""


def _recipe(example: Spec, draw: Draw, symmetry: str) -> tuple[Recipe, YamlText]:
    """And the example without its clues, on a board of the new size."""
    kind = example.kind
    if not isinstance(kind, Logic):
        raise UsageError(f'the kind {kind.keys.kind} has no clues to make anew; use "--from"')
    if kind.puzzle.most or kind.puzzle.fewest:
        raise UsageError('puzzles with "most" or "fewest" cannot be made anew; use "--from"')
    making = kind.all_keys.making or MakingKeys()
    answers = [*map(str, kind.puzzle.values), *chain(*ODDS.values())]
    making.refuse_unfit(answers, [*kind.all_keys.clues, OUTSIDE])
    draw.size = draw.size or "{}x{}".format(*kind.puzzle.size)
    size = rows, columns = draw.rectangle(*_SIDES)
    if symmetry == "90" and rows != columns:
        raise UsageError("only a square board can have the symmetry 90; use 180 or mirror")
    gone = (
        "title",
        "source",
        "meta",
        "expect",
        "given",
        "holes",
        "labels",
        "corners",
        "points",
        *INWARDS,
    )
    keys: dict[str, Any] = dict.fromkeys(gone) | {"board": f"{rows}x{columns}"}
    if kind.puzzle.regions:
        keys["regions"] = picture(
            size, {(r, c): str(r) for r in range(rows) for c in range(columns)}
        )
    if kind.keys.paths:
        keys["paths"] = {n: [] for n in kind.keys.paths}
    if kind.puzzle.box and size != kind.puzzle.size:
        keys["boxes"] = None
    for side, changes in making.sides.items() if size != kind.puzzle.size else ():
        if number(side, "a side") <= min(size):
            keys |= changes
    try:
        blank = spec_of(loads(YamlText.of(example).with_keys(keys), limits=example.limits))
    except SpecError as error:
        reason = error.message.partition("; ")[0]
        raise UsageError(f"the size {quoted(draw.size)} will not do: {reason}") from None
    empty = blank.kind
    assert isinstance(empty, Logic)
    wanted = structs.replace(empty.keys, rules=[*empty.keys.rules, *making.rules])
    solution = _solution(kind, draw.run)
    shown = with_sorts(kind.puzzle, making.sorts, draw.random)
    recipe = Recipe(shown, solution, empty, Logic(wanted, empty.limits), making, symmetry)
    if symmetry != "none" and not recipe.can_be_symmetric:
        raise UsageError("these puzzles have no clues that could be laid out so; drop --symmetry")
    return recipe, YamlText.of(blank)


def _solution(kind: Logic, run: Run) -> Answers:
    if (solution := Solver(kind.puzzle, kind.limits, run).solution(budget=inf)) is None:
        raise UsageError('this spec has no solution to go by; "puzzlec explain" says why')
    return solution


def filled_in(spec: Spec, draw: Draw) -> Spec:
    """With a number for each `?`, chosen so as to leave few solutions."""
    kind = spec.kind
    if not isinstance(kind, Logic) or not any(None in clue.numbers for clue in kind.puzzle.clues):
        return spec
    recipe = Recipe(kind.puzzle, _solution(kind, draw.run), kind, kind, MakingKeys(), "none")
    search = Filling(recipe, draw.random, draw.run)
    state = search.start()
    if state is None or (state := search.settled(state, _MOST_IDLE)).faults:
        raise UsageError('found no numbers for the "?" that a solution fits; write some in')
    keys = keys_of(state.draft, kind) | {"holes": None, "expect": None}
    del keys["regions"], keys["paths"]
    return spec_of(loads(YamlText.of(spec).with_keys(keys), limits=spec.limits))
