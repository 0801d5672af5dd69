"""Why a puzzle has no solution, what is open in one with several, what is spare in one with one.

Each finding is recorded once it is proved. When time runs out, the others stay unknown.
"""

import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from copy import copy, deepcopy
from dataclasses import dataclass, field
from functools import partial
from itertools import filterfalse, islice
from typing import Any, Literal

from puzzlec.compiler.errors import listed, plural, printable
from puzzlec.compiler.kind import Data, Kind
from puzzlec.compiler.model import Model
from puzzlec.compiler.passes.switches import Switch
from puzzlec.compiler.pieces import Likeness
from puzzlec.job import Job
from puzzlec.job.request import Request, Unfinished
from puzzlec.puzzle import Puzzle, spec_of
from puzzlec.solvers import tasks
from puzzlec.solvers.backend import Backend
from puzzlec.solvers.optimum import Incumbent
from puzzlec.solvers.run import Run, Stopped
from puzzlec.solvers.tasks.switching import Options, Questions, shrink
from puzzlec.teaching.conflict import Conflict
from puzzlec.teaching.sketching import LEGEND, OPEN, sketch
from puzzlec.teaching.words import Demand, Demands, words_for

TIMEOUT = 60.0
_MOST_TARGETS = 5  # solutions for which clues are sought, since not every one has any
_ONE_CLASS = [
    "The solution is unique up to symmetry, as --distinct counts.",
    "There are several, but only by turning, mirroring or exchanging look-alikes. Here are two:",
]
_SEVERAL_CLASSES = [
    'There are several solutions, even up to symmetry; "solve --all --distinct" lists those.',
    "Here are two, which may be the same one turned or mirrored:",
]


@dataclass
class Explanation:
    """A field is None if it does not apply, or is unknown. `str` says it all in sentences."""

    verdict: Literal["none", "unique", "several", "unknown"] = "unknown"
    #: "complete", or why some findings are unknown: "timeout", "memory" or "interrupted".
    status: str = "interrupted"
    #: The unique solution, or two that differ.
    solutions: list[Data] = field(default_factory=list)
    #: Why there is none: "number", "area", "chequerboard", "weights" or "conflict".
    argument: str | None = None
    #: Givens, pieces and cells that conflict. No fewer do, if the status is "complete".
    conflict: list[str] | None = None
    #: The cells of each of those. A clue outside the board lies one step off it.
    conflict_at: list[Any] | None = None
    #: The placements in every solution, apart from the givens.
    shared: list[str] | None = None
    #: As the facts of steps: what every solution has, and what only some have.
    forced: list[dict[str, Any]] | None = None
    possible: list[dict[str, Any]] | None = None
    #: The cells at which the solutions differ.
    differing: list[Any] | None = None
    #: Placements that only one solution has all of.
    suggested: list[str] | None = None
    #: The same as facts.
    suggested_facts: list[dict[str, Any]] | None = None
    #: Clues of the puzzle's own sorts that leave one solution: `name`, `key`, `at` and `text`.
    clues: list[dict[str, Any]] | None = None
    #: The givens of which any one can go, and the solution stays the only one.
    not_needed: list[str] | None = None
    not_needed_at: list[Any] | None = None
    #: Some of those that can all go at once.
    removable: list[str] | None = None
    lines: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return printable("\n".join(self.lines))


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with what had been proved by then."""

    def __init__(self, explanation: Explanation) -> None:
        super().__init__()
        self.explanation = explanation


class _Explainer:
    """It works on a thread of its own, so that a timeout or Ctrl-C is answered at once."""

    def __init__(self, kind: Kind[Any], backend: str | Backend, timeout: float | None) -> None:
        self.kind = kind
        self.job = Job(self.kind, Request(backend, timeout=timeout, jobs=1))
        self.explanation, self.best = Explanation(), Incumbent()
        self.conflict: Conflict | None = None
        #: What is being asked now, and what after it.
        self.open = ["whether there is a solution"]

    def proved(self) -> Explanation:
        """What is known by now."""
        unknown, result = "; ".join(self.open), deepcopy(self.explanation)
        result.status = self.job.status
        if self.conflict:
            conflict = copy(self.conflict)
            conflict.core = list(conflict.core)
            result.conflict = [demand.name for demand in conflict.core]
            result.conflict_at = self._places(conflict.core)
            result.lines += conflict.lines()
        if (optimum := self.best.optimum) is not None and optimum.value is not None:
            result.lines += ["", f"The {optimum}."]
        if unknown:
            result.lines += ["", f"Unknown ({result.status}): {unknown}."]
        if result.lines[:1] == [""]:
            del result.lines[0]
        return result

    def explain(self, run: Run) -> None:
        result, self.run, self.words = self.explanation, run, words_for(self.kind)
        if argument := self.words.refutation():
            result.verdict, result.argument, self.open = "none", argument.name, []
            self._say("There is no solution.", *argument.lines)
            return
        model = tasks.settled(self.words.whole, self.job.backend, run, self.best)
        questions = self._questions(Demands(model, []))
        found = questions.solutions([], 2)
        result.solutions = [self.words.decode(sorted(solution)) for solution in found]
        if not found:
            self._none()
        elif len(found) == 1:
            self._unique(found[0])
        else:
            self._several(questions, *found)

    def _questions(self, demands: Demands) -> Questions:
        model, switches, lowered = demands
        shown = self.words.model.n_options if self.words.whole is not self.words.model else None
        return Questions(model, switches, self.job.backend, self.run, shown, lowered)

    def _none(self) -> None:
        result = self.explanation
        result.verdict, result.argument, self.open = "none", "conflict", ["a minimal conflict"]
        self._say("There is no solution.")
        self.conflict = Conflict(self.words)
        self.conflict.minimise(self._questions(self.conflict.demands))
        self.open = []

    def _unique(self, solution: Options) -> None:
        result, noun = self.explanation, self.words.given_noun
        result.verdict, self.open = "unique", [f"which {noun}s are not needed"]
        self._say("The solution is unique:", *self._shown(solution))
        cuts = self.words.cuts(result.solutions[0])
        questions = self._questions(cuts)
        spare = _spare(cuts.all, solution, questions)
        result.not_needed = [given.name for given in spare]
        result.not_needed_at = self._places(spare)
        if spare:
            self._say("", "Take away any one of these, and the solution stays unique:")
            self._say(*_indented(result.not_needed))
        elif cuts.all:
            self._say("", f"Every {noun} is needed.")
        if cuts.all and getattr(self.kind, "likeness", None) is Likeness.ALWAYS:
            self._say("A piece that a given names counts as different here, even without it.")
        self.open, kept = ["which of them can go together"], list(cuts.all)
        shrink(kept, spare, partial(questions.proof, solution))
        result.removable, self.open = [given.name for given in spare if given not in kept], []
        if result.removable != result.not_needed:
            self._say("", "They cannot all go together, but these can:")
            self._say(*_indented(result.removable))
        elif len(spare) > 1:
            self._say("They can all go together.")

    def _several(self, questions: Questions, one: Options, other: Options) -> None:
        result = self.explanation
        result.verdict = "several"
        self.open = ["what all solutions share", "which givens would make it unique"]
        self.open += ["whether they differ only by symmetry"]
        self._say("There are several solutions. Here are two:")
        self._say(*self._shown(one), "", *self._shown(other), "")
        for which, own in (("first", one - other), ("second", other - one)):
            if names := self._names(self._placements(own)):
                self._say(f"Only the {which} has {listed(names, most=6)}.")
        questions.met += one, other
        forced = questions.forced(filter(self._is_told, one & other), [])
        result.shared = self._names(self._placements(filterfalse(self.words.is_given, forced)))
        besides = ", besides the givens" if self.words.givens else ""
        share = plural(len(result.shared), "placement")
        heading = f"All solutions share {share}{besides}:"
        self._answer(heading if result.shared else f"No placement is in every solution{besides}.")
        if self.words.has_steps:
            self._draw(
                self.words.visible.keys() & forced, questions.possible(self.words.visible, [])
            )
        else:
            self._say(*_indented(result.shared))
        self._suggest(questions, one, other)
        if self._is_one_class():
            result.lines[:1] = _ONE_CLASS
        elif len(list(islice(self.words.lowering.symmetries(), 2))) > 1:
            result.lines[:1] = _SEVERAL_CLASSES
        self.open = []

    def _draw(self, forced: set[int], possible: set[int] | None) -> None:
        result, words = self.explanation, self.words
        result.forced = [words.fact(option, True) for option in sorted(forced)]
        if possible is not None:
            result.possible = [words.fact(option, True) for option in sorted(possible - forced)]
            cells = {cell for option in possible - forced for cell in words.claim(option).cells}
            result.differing = list(map(list, sorted(cells)))
        self._say(
            *_indented(sketch(words, forced, words.visible if possible is None else possible))
        )
        self._say(LEGEND if possible is not None else f'"{OPEN}" marks all that is not forced.')

    def _suggest(self, questions: Questions, one: Options, other: Options) -> None:
        result, words = self.explanation, self.words
        given, kept = self._singling_out(one, questions)
        result.suggested = self._names(given)
        if words.has_steps:
            result.suggested_facts = [words.fact(o, True) for o in given if o in words.visible]

        def solve(model: Model) -> list[Options]:
            return self._questions(Demands(model, [])).solutions([], 2)

        for target in islice(dict.fromkeys([kept, *questions.met]), _MOST_TARGETS):
            if clues := words.clues(words.decode(sorted(target)), solve, self.run):
                result.clues, kept = clues, target
                break
        names = [clue["name"] for clue in result.clues or ()] or result.suggested
        more = plural(len(names), "more clue" if result.clues else "more given")
        which = "the first" if kept == one else "the second" if kept == other else "one"
        self._answer(f"{more} would leave only {which} solution:")
        self._say(*_indented(names))
        if not result.clues and (unstated := self._names(filterfalse(words.can_be_given, given))):
            self._say(f"A spec cannot give {listed(unstated, 'or', most=3)}; a clue must force it.")

    def _places(self, demands: Iterable[Demand]) -> list[Any]:
        return [list(map(list, self.words.cells_of(demand))) for demand in demands]

    def _singling_out(self, target: Options, questions: Questions) -> tuple[list[int], Options]:
        """Options that only one solution has all of, with none to spare; and that solution."""
        given: list[Switch] = []
        rivals = [other for other in questions.met if other != target]
        while (rival := questions.another(target, given).solution) is not None:
            if rival > target:  # no given could rule it out, so it becomes the one to keep
                target = rival
                continue
            kills = Counter(option for other in rivals for option in target - other)
            option = max(sorted(self._worth_giving(target - rival)), key=kills.__getitem__)
            given.append(Switch(forced=[option]))
            rivals = [other for other in rivals if option in other]
        shrink(given, list(given), partial(questions.proof, target))
        return sorted(option for switch in given for option in switch.forced), target

    def _is_one_class(self) -> bool:
        left = self.run.deadline - time.monotonic()
        if left <= 0:
            raise Stopped
        job = Job(self.kind, Request(self.job.backend, distinct=True, timeout=left, jobs=1))
        try:
            return len(list(job.solutions(2))) == 1
        except Unfinished as early:
            raise (Stopped if early.status == "timeout" else MemoryError) from None

    def _is_told(self, option: int) -> bool:
        return self.words.is_visible(option) or self.words.is_placement(option)

    def _placements(self, options: Iterable[int]) -> Options:
        return frozenset(filter(self.words.is_placement, options))

    def _worth_giving(self, options: Options) -> Options:
        placements = self._placements(options)
        return frozenset(filter(self.words.can_be_given, placements)) or placements or options

    def _names(self, options: Iterable[int]) -> list[str]:
        return [self.words.option(option) for option in sorted(options)]

    def _shown(self, solution: Options) -> list[str]:
        return _indented(self.kind.show(self.words.decode(sorted(solution))).split("\n"))

    def _answer(self, line: str) -> None:
        del self.open[0]
        self._say("", line)

    def _say(self, *lines: str) -> None:
        self.explanation.lines += lines


def _spare(cuts: list[Demand], solution: Options, questions: Questions) -> list[Demand]:
    """Those that can each go alone. A proof shows that of all the cuts that it does not use."""
    unused: set[Demand] = set()
    for cut in cuts:
        if cut not in unused and cut.part_of not in unused:
            proof = questions.proof(solution, [other for other in cuts if other is not cut])
            unused.update(() if proof is None else set(cuts).difference(proof))
    return [cut for cut in cuts if cut in unused and cut.part_of not in unused]


def _indented(lines: Iterable[Any]) -> list[str]:
    return [f"  {line}" for line in lines]


def explain(
    puzzle: Puzzle, backend: str | Backend = "auto", *, timeout: float | None = TIMEOUT
) -> Explanation:
    """Explain a puzzle. What cannot be settled in time is reported as unknown."""
    explainer = _Explainer(spec_of(puzzle).kind, backend, timeout)
    try:
        with suppress(Unfinished):
            explainer.job.perform(explainer.explain)
    except KeyboardInterrupt:
        raise Interrupted(explainer.proved()) from None
    return explainer.proved()
