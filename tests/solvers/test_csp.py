import random
from collections import Counter
from itertools import combinations

import pytest

import puzzlec
from puzzlec.compiler.builder import Builder
from puzzlec.compiler.translate import csp
from puzzlec.solvers.csp import Csp
from puzzlec.solvers.run import Run, Stopped


def listed(model):
    return sorted(tuple(sorted(found)) for found in Csp().solutions(model, Run()))


def is_one_cycle(edges):
    reached = set(edges[0]) if edges else set()
    for _ in edges:
        reached.update(node for edge in edges if reached & set(edge) for node in edge)
    degrees = Counter(node for edge in edges for node in edge)
    return reached == set(degrees) and set(degrees.values()) == {2}


def is_solution(model, options):
    covered, colours = Counter(), set()
    for option in options:
        covered.update(dict(model.covers[option]))
        colours.update(model.colours[option])
    return (
        all(model.lo[item] <= covered[item] <= model.hi[item] for item in range(model.n_items))
        and len(colours) == len(dict(colours))
        and (model.edges is None or is_one_cycle([e for o in options for e in model.edges[o]]))
    )


def brute_force(model):
    options = range(model.n_options)
    subsets = (s for size in range(len(options) + 1) for s in combinations(options, size))
    return sorted(subset for subset in subsets if is_solution(model, subset))


def weighted_model(rng):
    build = Builder()
    options = build.options([str(n) for n in range(rng.randint(1, 7))])
    lo = [rng.choice([0, 0, 1, 1, 2]) for _ in range(3)]
    items = build.items("item", list("abc"), lo, [n + rng.choice([0, 0, 1, 3]) for n in lo])
    shared = build.shared(list("xy"))
    for option in options:
        for item in rng.sample(list(items), rng.randint(1, 2)):
            build.cover(option, item, rng.choice([1, 1, 1, 2]))
        if rng.random() < 0.6:
            build.colour(option, rng.choice(shared), rng.randrange(3))
    return build.build()


def graph_model(rng):
    """Options carry one edge or two, and some nodes may be left out."""
    build = Builder()
    nodes = list(build.items("node", list("abcdef")[: rng.randint(3, 6)], 2, 2))
    for option in build.options([str(n) for n in range(6)]):
        for _ in range(rng.choice([1, 1, 2])):
            build.connect(option, *rng.sample(nodes, 2))
    for node in rng.sample(nodes, 3):
        build.cover(build.options(["skip"]), node, 2)
    return build.build()


@pytest.mark.parametrize("generate", [weighted_model, graph_model])
def test_random_models_match_brute_force(generate):
    solvable = 0
    for seed in range(120):
        model = generate(random.Random(seed))
        expected = brute_force(model)
        assert listed(model) == expected, seed
        solvable += bool(expected)
    assert solvable > 20


@pytest.mark.parametrize(
    ("spec", "count"),
    [
        ("items: {a: 0..1}\noptions: []", 1),  # no variables
        ("items: [a]\noptions: []", 0),
        ("items: [a, b]\noptions: [a]", 0),  # an empty domain
        ("items: {a: 1, b: 0..1}\noptions: [a]", 1),  # an empty scope
        ("items: {a: 1, b: 2}\noptions: [a b, a b]", 0),  # one variable, ruled out as a whole
        ("items: {a: 1, b: 0}\noptions: [a b, a, a b]", 1),
        ("items: [a]\noptions: [a, a]", 2),  # equal options are different values
        ("items: {a: 1, b: 1, c: 2}\noptions: [a c, a c, b c, a b c]", 2),  # a variable twice in c
        ("items: ['1/0', 'exit()']\noptions: [['1/0'], ['exit()']]", 1),  # text is never code
    ],
)
def test_the_library_s_traps(spec, count):
    model = puzzlec.loads("kind: cover\n" + spec)._kind.lower().model
    assert len(listed(model)) == count


def test_forward_checking_prunes():
    polls = []
    model = puzzlec.load("queens-8")._kind.lower().model
    assert len(list(csp.assignments(model, lambda: polls.append(None)))) == 92
    assert len(polls) < 15_720 / 4  # the queens that backtracking without it tries


def test_a_search_that_finds_nothing_still_stops():
    class Impatient(Run):
        polls = iter(range(50))

        def check(self):
            if next(self.polls, None) is None:
                raise Stopped

    torus = puzzlec.loads("kind: queens\nboard: 20\nwrap: true")._kind.lower().model
    with pytest.raises(Stopped):
        next(Csp().solutions(torus, Impatient()))


def test_counts_up_to_symmetry():
    assert puzzlec.load("queens-8").count("csp", distinct=True) == 12
    loops = puzzlec.loads("kind: maze\nboard: 4\nloop: true")
    assert (loops.count("csp"), loops.count("csp", distinct=True)) == (
        213,
        loops.count("backtrack", distinct=True),
    )
