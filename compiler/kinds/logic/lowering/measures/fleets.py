"""`shape: fleet`: a literal for each place where a shape may lie, and a count for each shape."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from puzzlec.compiler.geometry.grids import SQUARE
from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.lowering.areas import Area, Figure
from puzzlec.compiler.kinds.logic.lowering.figures import form
from puzzlec.compiler.kinds.logic.lowering.grid import Edge
from puzzlec.compiler.kinds.logic.lowering.measures import Measures
from puzzlec.compiler.kinds.logic.lowering.origins import Origin
from puzzlec.compiler.kinds.logic.lowering.scopes.networks import Network
from puzzlec.compiler.model.arrays import grouped
from puzzlec.compiler.rules.records import Lit
from puzzlec.compiler.rules.writer import Writer


def demand_fleet(measures: Measures, fleet: s.Fleet, areas: Iterable[Area]) -> None:
    write, laid = measures.write, list[tuple[Figure, Lit]]()
    for area in areas:
        figures = measures.laid(s.Shape(fleet.figures), area.members)
        ways = [write.all_of([measures.is_exactly(area.members, x), *area.when]) for x in figures]
        write.require([-write.any_of(area.members.values()), *ways], area.when)
        laid += zip(figures, ways, strict=True)
    _count(write, fleet, laid)


def demand_fleet_of(measures: Measures, fleet: s.Fleet, network: Network, origin: Origin) -> None:
    """Groups or parts need no areas. Each cell, and each link, lies in exactly one figure."""
    write, beside = measures.write, measures.grid.beside
    shape = s.Shape(tuple(x for x in fleet.figures if SQUARE.is_connected(np.array([*x]))))
    laid = [(figure, write.boolean()) for figure in measures.laid(shape, network.inside)]
    over: dict[s.Cell | Edge, list[Lit]] = defaultdict(list)
    for figure, literal in laid:
        for cell in sorted(figure):
            over[cell].append(literal)
            for other in figure.intersection(beside[cell]):
                over[cell, other].append(literal)
    _count(write, fleet, laid)
    for cell, inside in network.inside.items():
        write.reason = replace(origin, cells=(cell,), anchor=cell)
        write.count([-inside, *over[cell]], 1, 1)
        for other in beside[cell]:
            if other > cell:
                is_link = write.both(inside, network.step(cell, other))
                write.count([-is_link, *over[cell, other]], 1, 1)


def _count(write: Writer, fleet: s.Fleet, laid: Iterable[tuple[Figure, Lit]]) -> None:
    by_form = grouped((form(figure), literal) for figure, literal in laid)
    for shape, copies in Counter(map(form, fleet.figures)).items():
        write.count(by_form[shape], copies, copies)
