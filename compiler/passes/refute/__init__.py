"""Looks for a counting argument that rules a model out: by area, by a colouring, or by shortage.

Each way of looking only proposes weights for the items. `certificates.py` checks them.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from puzzlec.compiler.model import Model
from puzzlec.compiler.model.arrays import Bools, Ints, marked, totals
from puzzlec.compiler.passes.refute.certificates import Certificate
from puzzlec.compiler.passes.refute.colourings import colourings
from puzzlec.compiler.passes.stocks import find_stocks

_LARGEST = 2_000_000  # entries
_MOST_FAMILIES, _MOST_STOCKS, _MOST_LOOSE_COLOURINGS = 8, 60, 24
_STEPS_A_ROUND, _MOST_ROUNDS, _MOST_WORK = 40, 100, 50_000_000  # work is entries times steps
_SCALES = (1, 2, 3, 6, 60, 100_000)  # the greatest weight, once they are rounded
_FEASIBLE = 0.05  # of cover, missing or in excess


def refutation(model: Model, check: Callable[[], None] = lambda: None) -> Certificate | None:
    """None says nothing: there may still be no solution."""
    for certificate in attempts(model):
        if certificate is not None:
            return _plainest(certificate, model)
        check()
    return None


def attempts(model: Model) -> Iterator[Certificate | None]:
    """The same in short steps of work, the cheapest first: None after each that found nothing."""
    if not 0 < model.size <= _LARGEST:
        return
    stocks = find_stocks(model)
    for search in (_areas, _exact_colourings, _loose_colourings, _shortages):
        for proposal in search(model, stocks):
            yield proposal if proposal is not None and proposal.refutes(model) else None


def _plainest(certificate: Certificate, model: Model) -> Certificate:
    """The weights 1 and 1,023 modulo 1,024 may do as 1 and -1, with no modulus."""
    weights, stocks, modulus = certificate
    signed = Certificate(weights - modulus * (2 * weights > modulus), stocks)
    return signed if signed.refutes(model) else certificate


def _areas(model: Model, stocks: Ints) -> Iterator[Certificate]:
    """Every item of one family weighs 1."""
    for family in model.families[:_MOST_FAMILIES] if len(stocks) <= _MOST_STOCKS else ():
        weights = np.zeros(model.n_items, np.int64)
        weights[family.items.start : family.items.stop] = 1
        weights[stocks] = 0
        if weights.any():
            yield Certificate(weights, stocks)


def _exact_colourings(model: Model, stocks: Ints) -> Iterator[Certificate | None]:
    """Under which every option weighs 0, and the items that have an exact cover do not."""
    exact = _only(model, model.lo == model.capacity)
    for colouring in colourings(exact, _sizes(exact, stocks)):
        if colouring is not None and colouring[0] @ model.lo % colouring[1]:
            yield Certificate(colouring[0], stocks[:0], colouring[1])
        yield None


def _loose_colourings(model: Model, stocks: Ints) -> Iterator[Certificate | None]:
    """Those that would hold if no cell stayed empty. A few gaps may not make up the difference."""
    is_exact = model.lo == model.capacity
    is_cell = marked(model.n_items, model.decisions) & ~marked(model.n_items, stocks)
    cells = _only(model, is_exact | is_cell)
    sizes = _sizes(cells, stocks)
    has_gaps = not is_exact[is_cell].all() or (sizes == 1).any()
    if not has_gaps or model.supply[is_cell].sum() <= model.n_options:
        return
    pieces, tried = replace(cells, symmetries=()).keeping(sizes > 1), 0
    for colouring in colourings(pieces, sizes):
        yield colouring and Certificate(colouring[0], stocks, colouring[1])
        if (tried := tried + bool(colouring)) == _MOST_LOOSE_COLOURINGS:
            return


def _only(model: Model, items: Bools) -> Model:
    return replace(model, covers=model.covers.keep(items[model.covers.column]))


def _sizes(model: Model, stocks: Ints) -> Ints:
    """For each option, its cover of all but the stocks."""
    counted = ~marked(model.n_items, stocks)[model.covers.column]
    return totals(model.covers.row, model.n_options, model.covers.value * counted)


def _shortages(model: Model, stocks: Ints) -> Iterator[Certificate | None]:
    """Let options be chosen in part, and come as near to the bounds as can be.

    What each item then still lacks is a weight under which no option helps (Farkas's lemma). The
    method is gradient descent on the squares of what is lacking, with Nesterov's momentum.
    """
    option, item, times = model.covers.row, model.covers.column, model.covers.value.astype(float)
    supply = np.maximum(model.supply, 1)
    step = times / np.maximum(totals(option, model.n_options, times), 1)[option]
    parts = ahead = np.zeros(model.n_options)
    for turn in range(min(_MOST_ROUNDS * _STEPS_A_ROUND, _MOST_WORK // (1 + len(item)))):
        cover = np.bincount(item, times * ahead.take(option), model.n_items)
        lacking = np.minimum(np.maximum(cover, model.lo), model.hi) - cover
        weights = lacking / supply
        moved = ahead + np.bincount(option, step * weights.take(item), model.n_options)
        before, parts = parts, np.minimum(np.maximum(moved, 0), 1)
        ahead = parts + turn / (turn + 6) * (parts - before)
        if turn % 8 == 0:
            if abs(lacking).sum() < _FEASIBLE:
                return
            yield None
        if turn % _STEPS_A_ROUND == _STEPS_A_ROUND - 1 and weights.any():
            yield from _rounded(model, weights / abs(weights).max())


def _rounded(model: Model, weights: NDArray[np.float64]) -> Iterator[Certificate]:
    """The roundings under which the items need more weight than all the options have."""
    covers, most = model.covers, model.capacity
    for scale in _SCALES:
        whole = np.rint(weights * scale).astype(np.int64)
        offered = totals(covers.row, model.n_options, whole[covers.column] * covers.value)
        if whole @ np.where(whole > 0, model.lo, most) > offered[offered > 0].sum():
            yield Certificate(whole, whole[:0])
