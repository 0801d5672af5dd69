"""The SAT backend: encode the model, then solve, block the solution, and solve again."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice

from puzzlec.compiler.model import Model
from puzzlec.compiler.translate.cnf import Cnf
from puzzlec.compiler.translate.cnf_counting import AMO, CARD
from puzzlec.solvers.backend import Backend, Setting
from puzzlec.solvers.run import Run
from puzzlec.solvers.sat_library import SOLVERS, Library
from puzzlec.solvers.threads import merged


class Sat(Backend):
    """A SAT solver, on the model in conjunctive normal form."""

    name = "sat"
    library = "python-sat"
    settings = {
        "solver": Setting("cadical195", "one of python-sat's solvers", SOLVERS),
        "amo": Setting("auto", "the encoding of at-most-one", AMO),
        "card": Setting("auto", "the encoding of other counts", CARD),
    }

    def solutions(self, model: Model, run: Run) -> Iterator[Sequence[int]]:
        if threading.current_thread() is threading.main_thread():
            # There python-sat takes over Ctrl-C, and does not give it back.
            with closing(merged([lambda run: self.solutions(model, run)], 1, run)) as found:
                yield from found
            return
        with closing(Library(self["solver"])) as solver:
            with run.stats.stage("encoding"):
                cnf = Cnf(model, self["amo"], self["card"])
                clauses = cnf.clauses(lazy=True)
                while batch := list(islice(clauses, 2000)):
                    run.check()
                    solver.add(batch)
                    run.stats.add("CNF clauses", len(batch))
            run.stats.add("CNF variables", cnf.n_variables)
            while (literals := solver.solve(run)) is not None:
                chosen = cnf.chosen(literals)
                if cuts := cnf.cuts(chosen):
                    run.stats.add("subtour cuts", len(cuts))
                else:
                    yield chosen
                solver.add(cuts or [cnf.blocking(chosen)])
