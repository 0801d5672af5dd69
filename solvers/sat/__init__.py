"""The SAT backend: encode the model, then solve, block the solution, and solve again.

An assignment whose route or connection falls apart is no solution. It gets cuts instead.
"""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from puzzlec.compiler.cnf.counting import AMO, CARD
from puzzlec.compiler.cnf.formula import Cnf
from puzzlec.compiler.errors import UsageError
from puzzlec.compiler.model import Model
from puzzlec.solvers.backend import BASIC_RULES, Backend, Setting
from puzzlec.solvers.run import Run
from puzzlec.solvers.sat.library import SOLVERS, Library
from puzzlec.solvers.sat.shuffle import Shuffled
from puzzlec.solvers.threads import awaited, merged

if TYPE_CHECKING:
    from puzzlec.solvers.sat.program import Program

_LARGE = 200_000  # entries; beyond, one slice of CaDiCaL can keep Ctrl-C waiting
_SHORT_BLOCKS = 3_000  # options; with more, blocking clauses are long, and MiniSat lists faster
_A_ROUND, _A_VALUE = 1e-3, 3e-7  # seconds for a round of cuts, and more for each variable


class Sat(Backend):
    """A SAT solver, which gets the puzzle as a Boolean formula."""

    name = "sat"
    library = "python-sat"
    side_rules = BASIC_RULES | {"connections"}
    settings = {
        "solver": Setting("auto", "one of python-sat's", ("auto", *SOLVERS)),
        "amo": Setting("auto", "the encoding of at-most-one", AMO),
        "card": Setting("auto", "the encoding of other counts", CARD),
        "command": Setting("", "a program that solves DIMACS files, to use instead"),
    }

    def __init__(self, **chosen: str) -> None:
        super().__init__(**chosen)
        if "command" in chosen:
            if "solver" in chosen:
                raise UsageError("sat takes either solver= or command=; remove one")
            from puzzlec.solvers.sat.program import command_line

            command_line(chosen["command"])

    def solutions(self, model: Model, run: Run) -> Iterator[Sequence[int]]:
        if threading.current_thread() is threading.main_thread():
            # There python-sat takes over Ctrl-C, and does not give it back.
            yield from merged([lambda run: self.solutions(model, run)], run, backlog=1)
            return
        yield from (chosen for chosen in self._slices(model, run) if chosen is not None)

    def steps(self, model: Model, run: Run) -> Iterator[Sequence[int] | None]:
        """The same, with None after each slice of work that finds no solution."""
        slices = self._slices(model, replace(run, unsliced=False))
        while threading.current_thread() is threading.main_thread():
            if not (some := awaited(lambda _: list(islice(slices, 1)), run)):
                return
            yield some[0]
        yield from slices

    def _slices(self, model: Model, run: Run) -> Iterator[Sequence[int] | None]:
        stats, spent = run.stats, 0.0
        with closing(self._solver(model, run)) as solver:
            with stats.stage("encoding"):
                cnf = Cnf(model, self["amo"], self["card"], lazy=True)
                stats.add("CNF clauses", solver.add(cnf.clauses()))
                stats.add("CNF variables", cnf.n_variables)
            satisfiable = None
            while satisfiable is not False:
                satisfiable = solver.advance()
                run.spend(solver.seconds - spent)
                spent = solver.seconds
                chosen = cnf.chosen(solver.assignment()) if satisfiable else None
                if chosen is not None and (cuts := cnf.cuts(chosen)):
                    rule = "connection" if model.edges is None else "subtour"
                    stats.add(f"{rule} cuts", solver.add(cuts))
                    run.spend(_A_ROUND + _A_VALUE * cnf.n_variables)
                    chosen = None
                yield chosen
                if chosen is not None:
                    solver.add([cnf.blocking(chosen)])

    def _solver(self, model: Model, run: Run) -> "Library | Program | Shuffled":
        command = self["command"]
        name = _default(model, run) if self["solver"] == "auto" else self["solver"]
        run.stats.say(f"solver: {command or name}")
        solver: Library | Program
        if command:
            from puzzlec.solvers.sat import program

            solver = program.Program(command, run)
        else:
            run.stats.say(f"slicing: {'none' if run.unsliced else 'by budgets of conflicts'}")
            solver = Library(name, run)
        if not run.seed:
            return solver
        run.stats.say("seed: shuffles the variables and clauses")
        return Shuffled(solver, run)


def _default(model: Model, run: Run) -> str:
    """By `benchmarks/sat_solvers.py`, and on published logic puzzles."""
    is_small = model.size <= _LARGE if model.connections else model.n_options <= _SHORT_BLOCKS
    if run.wanted is None and (run.unsliced or is_small):
        return "cadical195"  # it copes best with many blocking clauses and cuts
    if model.connections or model.statement:
        return "glucose4"  # written rules take long searches, where it needs the fewest conflicts
    return "minisat22"
