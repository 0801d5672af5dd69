"""Where only a few cells can stay empty, fills them with pieces of one cell.

Pieces with an area of 41 leave two of 43 cells empty. A search that may skip any cell learns only
at the end that it has skipped three. So each cell that may stay empty gets a *filler*, an option
that covers just that cell and one of two units of slack. Then every cell must be covered.

The fillers follow from the other options, so the solutions correspond one to one.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from puzzlec.compiler.model import Family, Model, Symmetry
from puzzlec.compiler.model.arrays import Bools, Ints, grouped, marked, totals
from puzzlec.compiler.passes.stocks import find_stocks

#: Of the cells. Slack beyond this share prunes too little to be worth a counter.
SMALL_SHARE = 0.3
_MOST_SLACK, _LARGEST = 255, 1_000_000  # what a table can count; entries


class Slack(NamedTuple):
    cells: Ints  # the items that may stay uncovered
    most: int  # of them that do, in any solution


def find_slack(model: Model) -> Slack | None:
    """None unless the stocks' least area leaves few of the optional decisions uncovered."""
    decisions = model.decisions[((model.supply > 0) & (model.hi == 1))[model.decisions]]
    is_packing = model.supply[decisions].sum() > model.n_options and not model.lo[decisions].all()
    if not is_packing or model.edges is not None or model.connections or model.size > _LARGEST:
        return None
    if (model.covers.value != 1).any():
        return None
    stocks = find_stocks(model)
    is_cell = marked(model.n_items, decisions) & ~marked(model.n_items, stocks)
    for family in model.families:  # givens are decisions too, but would only blur the areas
        span = slice(family.items.start, family.items.stop)
        is_cell[span] &= not model.lo[span][is_cell[span]].all()
    areas = totals(model.covers.row[is_cell[model.covers.column]], model.n_options)
    least = sum(int(model.lo[s]) * int(areas[model.coverers.columns(s)].min()) for s in stocks)
    cells, most = np.flatnonzero(is_cell & (model.lo == 0)), max(0, int(is_cell.sum()) - least)
    is_small = most < min(len(cells), SMALL_SHARE * is_cell.sum(), _MOST_SLACK)
    return Slack(cells, most) if is_small and areas.max() > 1 else None


def filled(model: Model, slack: Slack) -> Model:
    """With a filler for each cell, after the model's own options. Those keep their numbers."""
    cells, count, counter = slack.cells, len(slack.cells), model.n_items
    fillers, height = model.n_options + np.arange(count), model.n_options + count
    is_filled: Bools = marked(model.n_items, cells)
    return replace(
        model,
        lo=np.append(np.where(is_filled, 1, model.lo), 0),
        hi=np.append(model.hi, slack.most),
        covers=model.covers.plus(height, (fillers, cells, 1), (fillers, counter, 1)),
        colours=model.colours.plus(height),
        families=(*model.families, Family("slack", range(counter, counter + 1))),
        item_names=model.item_names.plus(["the slack"]),
        option_names=model.option_names.plus([f"nothing on {model.item_names[c]}" for c in cells]),
        origin=np.append(model.origin, len(model.option_names) + np.arange(count)),
        symmetries=_extended(model, cells),
    )


def _extended(model: Model, cells: Ints) -> tuple[Symmetry, ...]:
    """A filler's image is that of the cell whose options are the images of its cell's.

    Cells with the same options keep their order. If one has no image, the symmetries are lost.
    """

    def fillers_by_options(image: Ints) -> dict[bytes, list[int]]:
        options = (np.sort(image[model.coverers.columns(cell)]) for cell in cells.tolist())
        return grouped((x.astype(np.int64).tobytes(), filler) for filler, x in enumerate(options))

    extended, targets = [], fillers_by_options(np.arange(model.n_options))
    for symmetry in model.symmetries:
        image = np.zeros(len(cells), np.int64)
        for options, fillers in fillers_by_options(symmetry.image).items():
            if len(targets.get(options, ())) != len(fillers):
                return ()
            image[fillers] = targets[options]
        extended.append(symmetry._replace(image=np.append(symmetry.image, model.n_options + image)))
    return tuple(extended)
