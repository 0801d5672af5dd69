"""Challenge cards: a spec with givens added until it has one solution, and none to spare.

A solution is drawn, and all its facts are given. Then they are dropped in a random order, each if
the rest still leave no other solution. No step looks at the clock, so a seed always gives one card.
In a logic puzzle, each `?` is filled in first.
"""

from collections.abc import Collection, Generator, Iterator
from contextlib import closing
from functools import partial
from itertools import count
from random import Random

from puzzlec import arguments
from puzzlec.arguments import seconds, whole
from puzzlec.compiler.errors import UsageError
from puzzlec.compiler.kind import Kind
from puzzlec.compiler.passes.switches import Switch
from puzzlec.compiler.spec import Spec
from puzzlec.generators import logic
from puzzlec.generators.batches import in_order
from puzzlec.generators.grading import Grader
from puzzlec.generators.random_draw import Draw, in_time, one_of
from puzzlec.puzzle import Puzzle, loads, spec_of
from puzzlec.setting.grading import GRADES
from puzzlec.solvers import tasks
from puzzlec.solvers.backend import backend_from
from puzzlec.solvers.run import Run
from puzzlec.solvers.tasks.switching import Options, Questions, shrink
from puzzlec.teaching.words import words_for
from puzzlec.yaml_text import YamlText

_MOST_MISSES = 50  # draws in a row that give no new card
_MOST_TRIES, _MOST_FAILURES = 60, 8  # of random placements in one draw


def challenges(
    puzzle: Puzzle,
    *,
    seed: int = 0,
    timeout: float | None = None,
    grade: str | None = None,
    jobs: int = 1,
) -> Iterator[str]:
    """The texts of different cards, lazily, until no new one turns up. There is at least one."""
    if type(spec_of(puzzle).kind).givens_in is Kind.givens_in:
        raise UsageError(f"a puzzle of the kind {puzzle.kind} has no givens, so none can be added")
    grade = None if grade is None else one_of(grade, GRADES, "grade")
    make = partial(_card, puzzle, whole(seed, "the seed", least=0), grade, seconds(timeout))
    return _different(in_order(make, count(), arguments.jobs(jobs)))


def _different(cards: Generator[str | UsageError, None, None]) -> Iterator[str]:
    seen: set[str] = set()
    misses = 0
    with closing(cards):
        for card in cards:
            if isinstance(card, UsageError) and not seen:
                raise card
            if isinstance(card, str) and card not in seen:
                seen.add(card)
                misses = 0
                yield card
            elif (misses := misses + 1) == _MOST_MISSES or isinstance(card, UsageError):
                return


def _card(
    puzzle: Puzzle, seed: int, grade: str | None, timeout: float | None, number: int
) -> str | UsageError:
    spec, random = spec_of(puzzle), Random(f"{seed} {number}")

    def work(run: Run) -> str | UsageError:
        grader = Grader(draw := Draw(random, "", {}, True, run, grade=grade, limits=spec.limits))
        return card_of(spec, draw, grader, _MOST_MISSES) or grader.failure(
            f"no givens single out any of {_MOST_MISSES} random solutions: with all that can be "
            "given, others are left. Fix the number of pieces or make them differ; or, since "
            "lines and borders cannot be given, add a clue"
        )

    return in_time(work, timeout)


def card_of(spec: Spec, draw: Draw, grader: Grader, tries: int) -> str | None:
    setter = None
    for _ in range(tries):
        filled = logic.filled_in(spec, draw)
        if setter is None or filled is not spec:
            setter = _Setter(filled, draw.random, draw.run)
        if card := setter.card(grader):
            return card
    return None


class _Setter:
    def __init__(self, spec: Spec, random: Random, run: Run) -> None:
        self._spec, self._random, self._run = spec, random, run
        self._words, self._text = words_for(spec.kind), YamlText.of(spec)
        backend = backend_from("auto")
        model = tasks.settled(self._words.whole, backend, run)
        self._questions = Questions(model, [], backend, run, self._words.model.n_options)
        if not (found := self._questions.solutions([], 1)):
            raise UsageError('this spec has no solution to give away; "puzzlec explain" says why')
        self._solution = found[0]

    def card(self, grader: Grader) -> str | None:
        """None if the solution that is drawn has a rival with all its facts, or another grade."""
        solution, words = self._drawn(), self._words
        givens = self._spec.kind.givens_in(words.decode(sorted(solution)))
        facts = {Switch(forced=words.options_giving(given)): given for given in givens}

        def text(kept: Collection[Switch]) -> str:
            givens = [given for fact, given in facts.items() if fact in kept]
            keys = self._spec.kind.keys_giving(givens) if givens else {}
            return self._text.with_keys(keys | {"expect": {"solutions": 1}})

        def proof(kept: list[Switch]) -> Collection[Switch] | None:
            if all(fact.forced for fact in facts):
                return self._questions.proof(solution, kept)
            return kept if self._is_unique(text(set(kept))) else None

        kept = self._random.sample(list(facts), len(facts))
        if proof(kept) is None:
            return None
        order = list(kept)
        shrink(kept, order, proof)
        spare = [fact for fact in order if fact not in kept]
        fit = grader.fitted(spare, lambda more: text({*kept, *more}))
        grader.misses += [fit] if fit.excess else []
        return None if fit.excess else fit.text

    def _drawn(self) -> Options:
        """The solution that is left by random placements, each of which is kept if it can be."""
        model, random = self._words.model, self._random
        facts: list[Switch] = []
        failures = 0
        for option in random.sample(range(model.n_options), min(model.n_options, _MOST_TRIES)):
            is_left_out = model.addable[option] and random.random() < 0.5
            fact = Switch(banned=[option]) if is_left_out else Switch(forced=[option])
            if (found := self._questions.solution([*facts, fact]).solution) is not None:
                self._solution = found
                facts.append(fact)
            elif (failures := failures + 1) == _MOST_FAILURES:
                break
        return self._solution

    def _is_unique(self, card: str) -> bool:
        """Of the very text that would be printed."""
        model = spec_of(loads(card, limits=self._spec.limits)).kind.lower().model
        found = Questions(model, [], backend_from("auto"), self._run).solutions([], 2)
        if not found:
            raise RuntimeError("givens that were taken from a solution leave none")
        return len(found) == 1
