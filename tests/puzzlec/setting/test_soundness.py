"""Every fact holds in every solution, and a step names just the rules that it needs."""

from collections import Counter
from random import Random

import pytest

import puzzlec
from puzzlec.compiler.spec import kind_named
from puzzlec.puzzle import spec_of
from puzzlec.setting.grading import deduced
from puzzlec.setting.graphs import FALSE
from puzzlec.setting.inference import SEARCHED
from puzzlec.setting.ordering import Outliner
from puzzlec.solvers.backend import backend_from
from puzzlec.solvers.tasks.switching import Questions

MOST_SOLUTIONS, MOST_ENTRIES = 300, 1500


def holds(fact, solution):
    """By the data of a solution alone."""
    if "lies" in fact:
        keys = [key for key in ("at", "covers", "edges", "colours", "army") if key in fact]
        keys += ["piece"] * ("covers" not in fact and "piece" in fact)
        alike = [laid for laid in solution if all(laid.get(key) == fact[key] for key in keys)]
        named = any(
            laid.get("piece") == fact.get("piece") and laid.get("tile") == fact.get("tile")
            for laid in alike
        )
        return bool(alike) if fact["lies"] else not named
    if "at" in fact:
        rows = solution["cells"] if isinstance(solution, dict) else solution
        found = rows[fact["at"][0]][fact["at"][1]]
    elif "line" in fact:
        found = sum(width for *ends, width in solution["lines"] if ends == fact["line"])
    else:
        found = len({solution["parts"][row][column] for row, column in fact["join"]}) == 1
    return found == fact["is"] if "is" in fact else found != fact["not"]


def check_rules(deducer, tally):
    """Each question goes to a model of its own, which the steps have never seen."""
    deducer.deduce()
    outliner = Outliner(deducer)
    book = outliner.book
    questions = Questions(book.model, book.rules, backend_from("sat"), deducer.run)
    known = list(deducer.givens)

    def follows(facts, rules):
        denials = ([] if fact == FALSE else [fact ^ 1] for fact in facts)
        return not any(questions.solutions([*rules, deducer.switch(known + d)], 1) for d in denials)

    for draft in outliner.outline():
        if SEARCHED not in draft.facts.values() and tally[draft.level] < tally["wanted"]:
            loops = {rule.say for rule in draft.rules if rule.is_loop and rule.connections}
            assert follows(draft.facts, draft.rules + [r for r in book.rules if r.say in loops])
            for spared in draft.rules:
                assert not follows(draft.facts, [r for r in draft.rules if r is not spared])
            tally[draft.level] += 1
        known += draft.facts


def check(puzzle, tally):
    solutions = [one.data for one in puzzle.solutions("sat", limit=MOST_SOLUTIONS, jobs=1)]
    if len(solutions) == MOST_SOLUTIONS:
        return
    found, grade = puzzlec.steps(puzzle), puzzlec.grade(puzzle)
    facts = [fact for step in found.steps for fact in step.facts]
    assert all(holds(fact, solution) for fact in facts for solution in solutions)
    assert len({str(fact) for fact in facts}) == len(facts)
    assert (found.solved, grade.solutions) == (len(solutions) == 1, min(len(solutions), 2))
    assert (found.difficulty, found.grade) == (grade.difficulty, grade.grade)
    assert (grade.grade is not None) == found.solved
    assert [bool(step.facts) for step in found.steps[:-1]] == [True] * (len(found.steps) - 1)
    assert bool(solutions) == all(step.facts for step in found.steps)
    tally[f"{grade.solutions} solutions"] += 1
    tally["facts"] += len(facts) * len(solutions)
    deduced(puzzle, None, lambda deducer: check_rules(deducer, tally))


def random_puzzles(name, rng, number):
    """Most random specs are wide open, so each comes once more with some of a solution given."""
    for _ in range(number):
        keys = {"kind": name} | kind_named(name).random_keys(rng)
        try:
            puzzle = puzzlec.from_dict(keys)
        except puzzlec.SpecError:  # such as a board of nothing but holes
            continue
        if spec_of(puzzle).kind.lower().model.size > MOST_ENTRIES:
            continue
        yield puzzle
        kind, solution = spec_of(puzzle).kind, puzzle.solve("sat")
        if solution and (givens := kind.givens_in(solution.data)):
            some = rng.sample(givens, (len(givens) + 1) // 2)
            yield puzzlec.from_dict(keys | kind.keys_giving(some))


@pytest.mark.parametrize(
    ("name", "number"),
    [("logic", 25), ("latin", 6), ("queens", 12), ("tiles", 14), ("packing", 10)],
)
def test_random_specs(name, number):
    tally = Counter(wanted=25)
    for puzzle in random_puzzles(name, Random(25), number):
        check(puzzle, tally)
    assert tally["1 solutions"] and tally["facts"] and tally[1]


@pytest.mark.parametrize("genre", ["slitherlink", "masyu", "nurikabe", "shikaku"])
def test_steps_of_several_rules(genre):
    tally = Counter(wanted=4)
    check(puzzlec.loads(puzzlec.starter(genre)), tally)
    assert tally[2]


@pytest.mark.parametrize(
    ("genre", "size"), [("dominosa", "4x5"), ("fillomino", 4), ("numberlink", 5), ("yajilin", 5)]
)
def test_steps_through_helpers(genre, size):
    tally = Counter(wanted=6)
    check(puzzlec.loads(puzzlec.generate(genre, size=size)), tally)
    assert tally["1 solutions"] and tally[1]


def test_given_cells_may_belong_to_two_copies():
    given = [{"piece": "I", "covers": [[0, 0], [0, 1]]}]
    keys = {"kind": "packing", "board": "2x2", "pieces": {"I": "##"}, "copies": "any"}
    puzzle, tally = puzzlec.from_dict(keys | {"given": given}), Counter(wanted=25)
    check(puzzle, tally)
    assert tally[f"{puzzle.count()} solutions"]


def test_a_loop_across_tiles():
    given = [{"at": [0, 0], "tile": "3", "turn": "b"}, {"at": [0, 1], "tile": "1", "turn": "a"}]
    keys = {"tiles": ["abab", "aabb", "bbcc"], "copies": "any", "loop": "b", "given": given}
    tally = Counter(wanted=25)
    check(puzzlec.from_dict({"kind": "tiles", "board": "2x3"} | keys), tally)
    assert tally["facts"]
