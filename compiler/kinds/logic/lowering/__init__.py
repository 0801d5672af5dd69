"""From a logic puzzle to rules over variables, and from those to the model.

grid      the visible variables, and a literal for each filter and cell
scopes/   a scope's *areas*: its cells, each with a literal that says whether it belongs
measures/ what must hold of an area, as clauses, sums, tables and automata
facts     what one rule says that makes another cheaper
lowerer   all that for each sentence
routing   what a search may take for granted where the rules ignore a path's way
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from puzzlec.compiler.builder import Builder
from puzzlec.compiler.kind import Lowering
from puzzlec.compiler.kinds.logic.lowering.lowerer import Lowerer
from puzzlec.compiler.kinds.logic.lowering.origins import Decision, Origin
from puzzlec.compiler.kinds.logic.lowering.routing import Routing, routing_of
from puzzlec.compiler.kinds.logic.lowering.symmetries import carriers
from puzzlec.compiler.kinds.logic.puzzle import LogicPuzzle
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.model import Dominance, Symmetry
from puzzlec.compiler.model.arrays import Ints
from puzzlec.compiler.rules.decomposition import NO_RULE
from puzzlec.compiler.rules.modelling import Modelling

__all__ = ["Decision", "LogicLowering", "Origin", "RuledLowering", "lowered"]


@dataclass(frozen=True, kw_only=True)
class RuledLowering(Lowering):
    #: `written` has the variables and the rules; `option` leads from a literal to the model.
    modelling: Modelling

    def item_origin(self, item: int) -> Origin | None:
        """None for an item that only says what a variable is. Those must not be waived."""
        return self._origin(int(self._item_rules[item]))

    def connection_origin(self, connection: int) -> Origin | None:
        return self._origin(self.modelling.connection_rules[connection])

    @cached_property
    def _item_rules(self) -> Ints:
        return self.modelling.item_rules(self.model.n_items)

    def _origin(self, rule: int) -> Origin | None:
        reason = None if rule == NO_RULE else self.modelling.written.reasons[rule]
        return reason if isinstance(reason, Origin) else None


@dataclass(frozen=True, kw_only=True)
class LogicLowering(RuledLowering):
    #: The first options are the visible ones, and this is what each of them says.
    decisions: list[Decision]
    routing: Routing | None = None

    def dominance(self) -> Dominance | None:
        if self.routing is None:
            return None
        routing, with_clauses = self.routing, self.modelling.with_clauses
        direct = with_clauses(self.model, routing.no_detour(), "no detour")
        tight = with_clauses(direct, [[visit] for visit in routing.visits.values()], "no free cell")
        if routing.filling:
            origins = enumerate(map(self.item_origin, range(self.model.n_items)))
            waived = [item for item, origin in origins if origin and origin.rule in routing.filling]
            direct = with_clauses(direct.without(waived), routing.degrees(), "two lines or none")
        loose = with_clauses(direct, [[-visit for visit in routing.visits.values()]], "a free cell")
        return Dominance(tight, loose, self.model if routing.filling else loose)


def lowered(
    puzzle: LogicPuzzle,
    limits: Limits,
    *,
    symmetric: bool = False,
    plain: bool = False,
    stepwise: bool = False,
    unique: bool = False,
) -> LogicLowering:
    """The model of a puzzle.

    Only if `symmetric` is it sure to have all the puzzle's symmetries, which can make it eight
    times as large. If `plain`, no rule is simplified by what another says; if `stepwise`, only
    by what others say of the same scope. If `unique`, it may take it that there is one solution.
    """
    lowerer, build = Lowerer(puzzle, limits, plain=plain, stepwise=stepwise), Builder()
    lowerer.lower()
    grid, routing = lowerer.grid, routing_of(lowerer.scopes)
    if unique and routing:
        routing.forbid_moves()
    images = [carrier.options() for carrier in carriers(grid)] if symmetric else []
    lowerer.write.expect_copies(len({image.tobytes() for image in images}))
    modelling = Modelling(lowerer.write.written, build, images)
    build.decide("reading order", *modelling.decisions)
    model = modelling.stated(build.build())

    def symmetries() -> Iterator[Symmetry]:
        nothing = np.zeros(0, np.int64)
        turns = (
            (Symmetry(carrier.motion.name, carrier.motion.mirror, nothing), carrier.options())
            for carrier in carriers(grid)
        )
        return modelling.symmetries(model, turns)

    return LogicLowering(
        model,
        grid.decode,
        symmetries,
        decisions=grid.decisions,
        modelling=modelling,
        routing=routing,
    )
