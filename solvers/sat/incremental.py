"""One SAT solver for many questions about one model. What it learns for one serves the next.

The model is encoded once, with its switches. A question only *assumes* which of them are on. If
there is no solution, the solver names the assumptions that it needed: a *core*.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from puzzlec.compiler.cnf.formula import Cnf
from puzzlec.compiler.model import Model
from puzzlec.compiler.passes.switches import Switch, switchable
from puzzlec.solvers.run import Run
from puzzlec.solvers.sat.library import Library

Options = frozenset[int]
_A_ROUND = 1e-3  # seconds for a round of cuts


class Answer(NamedTuple):
    solution: Options | None
    #: If there is none: switches that are on, and that rule it out without the others.
    core: Collection[Switch] = ()


class Incremental:
    """Not for the main thread. Options from `shown` on are helpers, which answers leave out."""

    def __init__(self, model: Model, switches: Iterable[Switch], shown: int, run: Run) -> None:
        own = [switch for switch in switches if switch.lower or switch.upper or switch.connections]
        self._cnf = cnf = Cnf(switchable(model, own), lazy=True)
        self._literals: list[int] = cnf.literals[:shown].tolist()
        self._is_on = dict(zip(own, cnf.literals[model.n_options :].tolist(), strict=False))
        self._solver = Library("minisat22", run)
        self._solver.add(cnf.clauses())
        self._differs: dict[tuple[Options, bool], int] = {}

    def answer(
        self,
        on: Collection[Switch],
        unlike: Options | None,
        seconds: float,
        *,
        is_part: bool = False,
    ) -> Answer | None:
        """None if so many seconds do not settle it. They are reckoned from work, not measured.

        If what it must be `unlike` is only part of a solution, it lacks one of those options.
        """
        cnf, solver = self._cnf, self._solver
        meanings = {literal: switch for switch in on for literal in self._assumed(switch)}
        assumptions = [*meanings, *(-x for x in self._is_on.values() if x not in meanings)]
        if unlike is not None:
            assumptions.append(self._differing(unlike, is_part))
        limit = solver.seconds + seconds
        while solver.seconds <= limit:
            satisfiable = solver.advance(assumptions)
            if satisfiable is False:
                core = (meanings[literal] for literal in solver.core() if literal in meanings)
                return Answer(None, {*core, *(switch for switch in on if switch.is_built_in)})
            if satisfiable:
                chosen = cnf.chosen(solver.assignment())
                if not solver.add(cnf.cuts(chosen)):
                    return Answer(frozenset(o for o in chosen if o < len(self._literals)))
                limit -= _A_ROUND
        return None

    def prefer(self, options: Iterable[int]) -> None:
        """Where the solver has the choice, it takes these."""
        self._solver.prefer([self._literals[option] for option in options])

    def _assumed(self, switch: Switch) -> list[int]:
        literals = [self._literals[option] for option in switch.forced]
        literals += [-self._literals[option] for option in switch.banned]
        return [*literals, self._is_on[switch]] if switch in self._is_on else literals

    def _differing(self, solution: Options, is_part: bool) -> int:
        """A literal that rules out this solution, and no other."""
        if (solution, is_part) not in self._differs:
            [differs] = self._cnf.counting.fresh(1)
            changes = [-self._literals[option] for option in sorted(solution)]
            if not is_part:
                changes += (x for o, x in enumerate(self._literals) if o not in solution)
            self._solver.add([[-differs, *dict.fromkeys(changes)]])
            self._differs[solution, is_part] = differs
        return self._differs[solution, is_part]
