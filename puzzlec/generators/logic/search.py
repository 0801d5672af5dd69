"""Looks for a draft with one solution, by small changes that leave less in doubt.

A solution is drawn at random and *hidden*. Clues are read off it. While the solver finds *rivals*,
the draft is edited so that the judge still accepts the hidden solution and rejects a rival. Where
no edit does that, the hidden solution is drawn anew around the cells that are in doubt.
"""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice
from math import inf
from random import Random
from typing import NamedTuple

from puzzlec.compiler.kinds.logic.judge.scopes import Filled, beside
from puzzlec.compiler.kinds.logic.lowering.origins import Origin
from puzzlec.compiler.kinds.logic.sentences import Cell
from puzzlec.generators.logic import layouts
from puzzlec.generators.logic.draft import Draft, cells_of, draft_of, puzzle_of
from puzzlec.generators.logic.marking import faults, marked, read
from puzzlec.generators.logic.recipe import Recipe, filled
from puzzlec.generators.logic.solver import Answers, Question, Solver, TooHard
from puzzlec.generators.quasigroups import latin_square
from puzzlec.solvers.run import Run

Cost = tuple[float, float]
_PATIENCE = 20  # changes in a row that bring nothing, for each row, before it starts again
_EDITS = 12  # to try for one fault or rival
_MENDED = 0.1  # of the changes to a finished draft, those whose rivals are worth removing


class State(NamedTuple):
    draft: Draft
    hidden: Answers
    faults: list[list[Cell]]  # where the hidden solution does not fit the draft
    rivals: list[Answers]
    doubts: list[Question]  # what some rival answers differently

    @property
    def cost(self) -> tuple[int, int]:
        return len(self.faults), len(self.doubts)


class Search:
    def __init__(self, recipe: Recipe, random: Random, run: Run) -> None:
        self.recipe, self.random, self.run = recipe, random, run
        self._rules = recipe.edited_rules(recipe.kind)
        self._wanted_rules = recipe.edited_rules(recipe.wanted)
        #: Whether shaping clues are scattered first, with `?`, and a solution drawn around them.
        self._scatters = False
        self.failures = 0  # starts that have led to nothing
        self._drawer = lru_cache(maxsize=2)(self._new_drawer)

    def start(self) -> State | None:
        """None if this layout has no solution."""
        recipe, draft = self.recipe, layouts.scattered(self.recipe, self.random)
        orbits = []
        if labels := [name for name in recipe.labels if name in recipe.full]:
            # As a Latin square, so that no label repeats until an edit needs it to.
            square = latin_square(self.random, max(recipe.size), self.run.check)
            slots = recipe.slots(labels[0], puzzle_of(draft, recipe.kind))
            for clue in (clue for clue in slots if clue.place not in draft.walls):
                draft = draft.plus(
                    replace(clue, numbers=(square[clue.place[0]][clue.place[1]] + 1,))
                )
        elif recipe.shaping and not recipe.labels:  # some rules suit one way, some the other
            is_symmetric = recipe.symmetry != "none" and not recipe.unclued
            self._scatters = recipe.making.scatter or is_symmetric or self.failures % 2 == 1
            orbits = [*layouts.clues(recipe, draft, self.random)] if self._scatters else []
        for fewer in range(1 + len(orbits) // 4):  # a few may have to go
            if state := self._begun(draft.plus(*chain.from_iterable(orbits[fewer:]))):
                return state
        return None

    def _begun(self, draft: Draft) -> State | None:
        drawer = self._drawer_of(draft)
        hidden = self._drawn(drawer, self._wishes(drawer, list(drawer.options)))
        return self._judged(self._mended(draft, hidden), hidden) if hidden else None

    def solved(self) -> State | None:
        """A new draft with one solution; None if this start led to none."""
        state = self.start()
        state = state and self.settled(state, _PATIENCE * max(self.recipe.size))
        if state is None or any(state.cost):
            self.failures += 1
            return None
        return state

    def varied(self, state: State, spots: Iterable[object]) -> State:
        """Likewise, but much like this one: changed near one of the spots, if there are any."""
        on_board: dict[object, Cell] = {cell: cell for cell in self.recipe.cells}
        cells = [*filter(None, map(on_board.get, spots))] or [*self.recipe.cells]
        for _ in range(_PATIENCE):
            # Most changes that work do so at once, and the first rival shows that one does not.
            worst = (inf, inf) if self.random.random() < _MENDED else (0, 0)
            varied = self._retouched(state, cells, worst) if self.random.random() < 0.5 else None
            if varied := varied or self._shaken(state, worst, [cells]):
                varied = self.settled(varied, _PATIENCE // 4 * any(worst))
                if not any(varied.cost) and not varied.draft.is_like(state.draft):
                    return varied
        return state

    def _retouched(self, state: State, cells: list[Cell], worst: Cost) -> State | None:
        """With the same hidden solution. A clue that is read anew may be of another sort."""
        draft, hidden, spot = state.draft, state.hidden, self.random.choice(cells)
        near = next((region for region in draft.regions if spot in region), (spot,))
        loose = (c for c in draft.clues if c.place in near and c.name not in self.recipe.shaping)
        reread = marked(self.recipe, draft.without(loose), hidden, self.random)
        for edited in chain([reread], self._edits(draft, hidden, cells)):
            if not edited.is_like(draft) and not any(self.faults(edited, hidden)):
                return self._judged(edited, hidden, worst)
        return None

    def settled(self, state: State, patience: int) -> State:
        """A state without faults or rivals; or, if it gets stuck, the best that it met."""
        best, idle, promise = state, 0, 1.0  # the share of recent edits that helped
        while any(state.cost) and idle < patience:
            self.run.check()
            faults, doubts = state.cost
            # The longer nothing improves, the more of a setback it will take to get out.
            slack = int(self.random.expovariate(1) * min(idle, 60) / 20)
            worst = (faults + slack // 4, inf) if faults else (0, doubts + slack)
            parts = state.rivals and self.random.random() < promise + 0.1
            trouble = state.faults or [[*at] for _, at in state.doubts]
            trial = self._parted(state, worst) if parts else self._shaken(state, worst, trouble)
            if parts:
                promise = 0.7 * promise + 0.3 * bool(trial and trial.cost < state.cost)
            idle += 1
            if trial and trial.cost <= worst:
                state = trial
                if state.cost < best.cost:
                    best, idle = state, 0
        return best

    # Drawing the hidden solution.

    def _drawer_of(self, draft: Draft) -> Solver:
        walls = draft.walls if self.recipe.has_walls_first else frozenset()
        shaping = [c for c in draft.clues if self._scatters and c.name in self.recipe.shaping]
        unread = tuple(replace(c, numbers=(None,) * bool(c.numbers)) for c in shaping)
        return self._drawer(draft._replace(walls=walls, marks=unread))

    def _new_drawer(self, layout: Draft) -> Solver:
        """Random regions seldom allow a solution. So each may go unmet, to be mended later."""

        def region(origin: Origin) -> Hashable:
            return origin.cells if origin.scope in ("region", "border") else None

        recipe, passing = self.recipe, self.recipe.unclued
        rules = recipe.wanted.puzzle.rules if self._scatters else recipe.drawing_rules
        puzzle = replace(puzzle_of(layout, recipe.kind), rules=rules)
        pairs = ((cell, image) for cell in recipe.cells for image in recipe.orbit(cell)[1:2])
        ties = [(passing, *pair) for pair in pairs] if passing else []
        return Solver(puzzle, recipe.kind.limits, self.run, region, ties)

    def _wishes(self, drawer: Solver, questions: list[Question]) -> list[tuple[Question, Hashable]]:
        """A random answer to each question, in a random order."""
        wishes = []
        for question in self.random.sample(questions, len(questions)):
            values = list(drawer.options[question])
            odds = [self.recipe.odds.get((question[0], value), 1) for value in values]
            wishes.append((question, self.random.choices(values, odds)[0]))
        return wishes

    def _drawn(self, drawer: Solver, wishes: list[tuple[Question, Hashable]]) -> Answers | None:
        switches = self.random.sample(list(drawer.switches.values()), len(drawer.switches))
        return drawer.granting(switches + drawer.saying(wishes))

    def _shaken(self, state: State, worst: Cost, trouble: list[list[Cell]]) -> State | None:
        """With the hidden solution, and perhaps a border, drawn anew around a spot of trouble."""
        random, draft = self.random, state.draft
        spot, reach = random.choice(random.choice(trouble)), random.choice((0, 1, 1, 2, 3))
        if draft.regions and (state.faults or random.random() < 0.7):
            draft = self._with_new_border(draft, spot)
        drawer = self._drawer_of(draft)

        def distance(question: Question) -> int:
            return min(abs(row - spot[0]) + abs(column - spot[1]) for row, column in question[1])

        questions = sorted(drawer.options, key=lambda q: (-distance(q), random.random()))
        kept = [(q, state.hidden.get(q)) for q in questions if distance(q) > reach]
        wishes = self._wishes(drawer, questions[len(kept) :])
        news = [wish for wish in wishes if wish[1] != state.hidden.get(wish[0])]
        news.sort(key=lambda wish: wish[0] not in state.doubts)
        wishes = news[: draft is state.draft] + kept + wishes
        if state.rivals and random.random() < 0.15:  # a rival may be the easier to single out
            wishes = list(random.choice(state.rivals).items())
        hidden = self._drawn(drawer, wishes)
        if hidden is None or (hidden, draft) == (state.hidden, state.draft):
            return None
        return self._judged(self._mended(draft, hidden), hidden, worst)

    # Editing the draft.

    def _with_new_border(self, draft: Draft, cell: Cell) -> Draft:
        tries = (
            layouts.redrawn(self.recipe, draft.regions, cell, self.random) for _ in range(_EDITS)
        )
        return draft._replace(regions=next(filter(None, tries), draft.regions))

    def _seen(self, draft: Draft, answers: Answers) -> Filled:
        return filled(puzzle_of(draft, self.recipe.kind), answers, self.recipe.blank)

    def faults(self, draft: Draft, hidden: Answers) -> Iterator[list[Cell]]:
        recipe = self.recipe
        yield from faults(self._seen(draft, hidden), self._wanted_rules)
        if recipe.symmetry != "none":
            shaping = [cells_of(clue) for clue in draft.clues if clue.name in recipe.shaping]
            shaping += [] if recipe.has_walls_first else [(wall,) for wall in sorted(draft.walls)]
            taken = {*map(frozenset, shaping)}
            for images in map(recipe.images, shaping):
                yield from [] if taken.issuperset(map(frozenset, images)) else [[*chain(*images)]]
        if any("region" in recipe.views(name) for name in recipe.full if name in recipe.anchored):
            places = {clue.place for clue in draft.clues}
            yield from ([*region] for region in draft.regions if places.isdisjoint(region))

    def _edits(self, draft: Draft, hidden: Answers, cells: list[Cell]) -> Iterator[Draft]:
        """Some drafts that differ from this one at one of the cells."""
        for cell in self.random.choices(cells, k=_EDITS):
            if edited := cell in self.recipe.cells and self._edit(draft, hidden, cell):
                yield marked(self.recipe, edited, hidden, self.random)

    def _edit(self, draft: Draft, hidden: Answers, cell: Cell) -> Draft | None:
        recipe, random = self.recipe, self.random
        sorts: dict[str, object] = {"clue": recipe.shaping, "arrow": recipe.turning}
        sorts |= {"border": draft.regions, "wall": recipe.moves_walls}
        match random.choice([sort for sort, has in sorts.items() if has] or ["none"]):
            case "border":
                regions = layouts.redrawn(recipe, draft.regions, cell, random)
                return draft._replace(regions=regions) if regions else None
            case "wall":
                return draft._replace(walls=draft.walls.symmetric_difference(recipe.orbit(cell)))
            case "arrow":  # one that is taken away comes back, pointing any way
                arrows = [clue for clue in draft.clues if clue.name in recipe.turning]
                lined = [c for c in arrows if c.place[0] == cell[0] or c.place[1] == cell[1]]
                return draft.without([random.choice(lined)]) if lined else None
            case "clue":
                return self._reclued(draft, hidden, cell)
        return None

    def _reclued(self, draft: Draft, hidden: Answers, cell: Cell) -> Draft | None:
        """With a shaping clue changed, taken away, added, or moved here."""
        recipe, random, orbit = self.recipe, self.random, self.recipe.orbit(cell)
        shaping = [clue for clue in draft.clues if clue.name in recipe.shaping]
        here = [clue for clue in shaping if any(c in orbit for c in cells_of(clue))]
        if here and here[0].name in recipe.full:
            label = random.randint(1, max(recipe.size))
            old = next((clue for clue in here if clue.place == cell), here[0])
            return (
                None if recipe.unlike else draft.without([old]).plus(replace(old, numbers=(label,)))
            )
        if here:
            return draft.without(here)
        slots = [c for cells, some in recipe.shaping_slots.items() if cell in cells for c in some]
        slots = [clue for clue in slots if draft.walls.isdisjoint(cells_of(clue))]
        if not (true := [*read(recipe, self._seen(draft, hidden), slots)]):
            return None
        clue = random.choice(true)
        around = {far for near in beside(cell) for far in (near, *beside(near))}
        nearby = [other for other in shaping if other.place in around]
        if nearby and len(orbit) == 1 and random.random() < 0.5:
            draft = draft.without([random.choice(nearby)])
        _, *images = dict.fromkeys(map(frozenset, recipe.images(cells_of(clue))))
        added = [clue, *(random.choice(recipe.shaping_slots[image]) for image in images)]
        labels = [(random.randint(1, max(recipe.size)),) for _ in added]
        return draft.plus(
            *(
                replace(c, numbers=label) if c.name in recipe.labels else c
                for c, label in zip(added, labels, strict=True)
            )
        )

    def _mended(self, draft: Draft, hidden: Answers) -> Draft:
        """Edited for as long as that leaves fewer faults."""
        draft = marked(self.recipe, draft, hidden, self.random)
        wrong, hopeless = list(self.faults(draft, hidden)), []
        while todo := [cells for cells in wrong if cells not in hopeless]:
            self.run.check()
            cells = min(todo, key=len)
            for edited in self._edits(draft, hidden, cells):
                if len(left := list(islice(self.faults(edited, hidden), len(wrong)))) < len(wrong):
                    draft, wrong = edited, left
                    break
            else:
                hopeless.append(cells)
        return draft

    def _parted(self, state: State, worst: Cost) -> State | None:
        """Edited so that some rivals fail; None if no such edit was found."""
        draft, hidden = state.draft, state.hidden

        def allows(draft: Draft, rival: Answers) -> bool:
            return not any(faults(self._seen(draft, rival), self._rules))

        for rival in self.random.sample(state.rivals, len(state.rivals)):
            if allows(draft, rival):
                cells = [cell for q in rival if hidden.get(q) != rival[q] for cell in q[1]]
                fitting = (d for d in self._edits(draft, hidden, cells) if not allows(d, rival))
                edited = next((d for d in fitting if not any(self.faults(d, hidden))), None)
                draft = edited or draft
                if edited is None or self.random.random() < 2 / len(state.rivals):
                    break
        return None if draft is state.draft else self._judged(draft, hidden, worst)

    # Asking the solver.

    def _judged(self, draft: Draft, hidden: Answers, worst: Cost = (inf, inf)) -> State | None:
        """None if it is too hard to solve, or as soon as it is past the `worst` that will do."""
        state = State(draft, hidden, list(self.faults(draft, hidden)), [], [])
        if state.faults:
            return state
        solver = Solver(puzzle_of(draft, self.recipe.kind), self.recipe.kind.limits, self.run)
        solver.prefer(hidden)
        sure = {q: hidden.get(q, self.recipe.blank) for q in solver.options}
        try:
            while rival := solver.solution(unlike=sure):
                state.rivals.append(rival)
                state.doubts.extend(q for q in sure if rival[q] != sure[q])
                sure = {q: value for q, value in sure.items() if rival[q] == value}
                if state.cost > worst:
                    return None
        except TooHard:
            return None
        return state


class Filling(Search):
    """The same for a puzzle that stays as it is, but for the numbers that stand for its `?`."""

    def start(self) -> State | None:
        return self._begun(Draft())

    def _drawer_of(self, draft: Draft) -> Solver:
        return self._drawer(Draft())

    def _new_drawer(self, layout: Draft) -> Solver:
        return Solver(self.recipe.example, self.recipe.kind.limits, self.run)

    def _with_new_border(self, draft: Draft, cell: Cell) -> Draft:
        return draft

    def _edit(self, draft: Draft, hidden: Answers, cell: Cell) -> None:
        return None

    def faults(self, draft: Draft, hidden: Answers) -> Iterator[list[Cell]]:
        yield from faults(self._seen(draft, hidden), self._rules)
        yield from ([clue.place] for clue in draft.clues if None in clue.numbers)

    def _mended(self, draft: Draft, hidden: Answers) -> Draft:
        recipe, draft = self.recipe, draft_of(self.recipe.example)
        true = read(recipe, self._seen(draft, hidden), list(draft.clues))
        known = {replace(clue, numbers=(), values=()): clue for clue in true}
        for clue in (clue for clue in draft.clues if None in clue.numbers):
            choices = [known.get(replace(clue, numbers=(), values=()), clue)]
            if clue.name in recipe.labels:
                labels = self.random.sample(range(1, max(recipe.size) + 1), max(recipe.size))
                choices = [replace(clue, numbers=(label,)) for label in labels]
            drafts = (draft.without([clue]).plus(choice) for choice in choices)
            draft = next(
                (d for d in drafts if not any(faults(self._seen(d, hidden), self._rules))), draft
            )
        return draft
