"""The backend on python-constraint."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import partial
from typing import Any

import numpy as np

from puzzlec.compiler.libraries import loading
from puzzlec.compiler.model import Model
from puzzlec.solvers import heuristics
from puzzlec.solvers.backend import BASIC_RULES, Backend, Plan, Setting, common_cubes
from puzzlec.solvers.cp import VIEW, integer_model
from puzzlec.solvers.run import Run

_VIEW = Setting("auto", f"{VIEW.help}; auto chooses", ("auto", *VIEW.choices))


class Csp(Backend):
    """A constraint solver, python-constraint, with forward checking."""

    name = "csp"
    library = "python-constraint2"
    settings = {"view": _VIEW, **heuristics.SETTINGS}
    side_rules = BASIC_RULES | {"connections"}

    def plan(self, model: Model, run: Run, *, listing: bool) -> Plan:
        """All the cubes have the view of the whole model."""
        viewed = copy(self)
        viewed.chosen = self.chosen | {"view": self._view(model, run)}
        return Plan(viewed, model, common_cubes(model, run))

    def solutions(self, model: Model, run: Run) -> Iterator[Sequence[int]]:
        search = self._of_integers if self._view(model, run) == "integer" else self._of_options
        return search(model, run)

    def _view(self, model: Model, run: Run) -> str:
        if (view := self["view"]) == "auto":
            view = "integer" if _suits_integers(model, run) else "options"
            run.stats.say(f"view: {view}")
        return view

    def _of_integers(self, model: Model, run: Run) -> Iterator[Sequence[int]]:
        with loading(self.library):
            from puzzlec.solvers.cp.csp.integer import solutions

        integer = integer_model(model, run, connected=True)
        with run.stats.stage("translation"):
            found = solutions(integer, run.check, self._adapter(run))
        yield from map(integer.options, found)

    def _of_options(self, model: Model, run: Run) -> Iterator[Sequence[int]]:
        with loading(self.library):
            from puzzlec.solvers.cp.csp import options

        with run.stats.stage("translation"):
            found = options.assignments(model, run.check, self._adapter(run))
        for assignment in found:
            yield options.options_of(model, assignment)

    def _adapter(self, run: Run) -> Callable[[Any], Any]:
        """Gives a search of the library this run's seed, heuristics and counter."""
        from puzzlec.solvers.cp.csp.search import solver_for

        run.stats.add("nodes", 0)
        return partial(solver_for, run, self["variables"], self["values"])


def _suits_integers(model: Model, run: Run) -> bool:
    """Whether tables, or an all-different on most of the variables, carry the model.

    The library prunes little for routes, connections, written rules, or a piece on several cells.
    """
    from puzzlec.compiler.integer.lifting import lifted
    from puzzlec.compiler.integer.model import Extension
    from puzzlec.compiler.rules.records import AllDifferent

    if model.side_rules - {"bounds", "colours"} or (model.statement and not model.n_shared):
        return False
    for family in model.families:
        decisions = model.decisions[np.isin(model.decisions, family.items)]
        if np.bincount(model.coverers.take(decisions).column).max(initial=0) > 1:
            return False
    with run.stats.stage("lifting"):
        integer = lifted(model, run.check)
    undecided = sum(len(integer.variables[v].values) > 1 for v in integer.decisions)
    return any(
        isinstance(rule, Extension)
        or (isinstance(rule, AllDifferent) and 2 * len(rule.variables) > undecided)
        for rule in integer.rules
    )
