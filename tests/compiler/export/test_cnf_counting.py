from itertools import product

import pytest
from pysat.solvers import Solver

from puzzlec.compiler.cnf.counting import AMO, CARD, Counting
from puzzlec.compiler.errors import UsageError


def assert_exact(weights, lo, hi, **encodings):
    """Variables beyond the terms are in use too, and must be left alone."""
    size = len(weights)
    counting = Counting(size + 5, **encodings)
    clauses = list(counting.between(list(enumerate(weights, 1)), lo, hi))
    used = {abs(literal) for clause in clauses for literal in clause}
    assert all(type(variable) is int for variable in used)
    assert counting.top >= max(used | {size + 5}) and not used & {*range(size + 1, size + 6)}
    with Solver(name="minisat22", bootstrap_with=clauses) as solver:
        for values in product((0, 1), repeat=size):
            total = sum(value * weight for value, weight in zip(values, weights, strict=True))
            assumed = [x if value else -x for x, value in enumerate(values, 1)]
            assert solver.solve(assumed) == (lo <= total <= hi), (lo, hi, values)


@pytest.mark.parametrize("amo", AMO)
def test_at_most_one(amo):
    for size, lo in product([0, 1, 2, 3, 4, 5, 11], [0, 1]):
        assert_exact([1] * size, lo, 1, amo=amo)


@pytest.mark.parametrize("card", CARD)
def test_every_bound_also_trivial_and_impossible_ones(card):
    for lo, hi in [(0, 0), (0, 8), (0, 99), (9, 9), (5, 3), (1, 7), *((k, k) for k in range(9))]:
        assert_exact([1] * 8, lo, hi, card=card, amo="ladder")


@pytest.mark.parametrize("weights", [[2, 2, 2, 2], [1, 2, 3, 5, 8], [6, 4, 10, 4], [2, 1, 1, 1, 1]])
def test_weights(weights):
    for lo, spare in product(range(sum(weights) + 2), [0, 3]):
        assert_exact(weights, lo, lo + spare)


@pytest.mark.parametrize(
    ("encodings", "hi"), [({"amo": "pairwise"}, 1), ({"card": "totalizer"}, 9)]
)
def test_a_quadratic_encoding_of_a_huge_item_is_refused(encodings, hi):
    terms = [(variable, 1) for variable in range(1, 10_000)]
    with pytest.raises(UsageError, match="choose another with amo= or card="):
        next(Counting(10_000, **encodings).between(terms, 0, hi))
