"""The MiniZinc backend: any of its solvers, on the model that `compile --to minizinc` writes.

A search is complete only if the solver says so. One that cannot enumerate is started again for each
solution, with a constraint against those before.
"""

import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing

from puzzlec.compiler.errors import UsageError, listed, quoted
from puzzlec.compiler.export import minizinc, minizinc_integer
from puzzlec.compiler.model import Model
from puzzlec.solvers.backend import BASIC_RULES, Advance, Backend, Setting
from puzzlec.solvers.cp import integer_model
from puzzlec.solvers.cp.minizinc_program import Search, installation
from puzzlec.solvers.programs import Workspace
from puzzlec.solvers.run import Run

_FEW = 1000  # solutions that are worth asking for by number
#: Those that leave a search complete. Limits and restarts, for two, would not.
_FLAGS = ("-f", "--free-search", "-O0", "-O1", "-O2", "--two-pass")
_VARIABLES = ("input_order", "first_fail", "anti_first_fail", "smallest", "largest", "dom_w_deg")
_VALUES = ("indomain_min", "indomain_max", "indomain_median", "indomain_random", "indomain_split")


class MiniZinc(Backend):
    """Any solver that MiniZinc has, such as Gecode or Chuffed."""

    name = library = "minizinc"
    starts_programs = True
    side_rules = BASIC_RULES | {"connections"}
    settings = {
        "solver": Setting("", "one of MiniZinc's, by default its own choice"),
        "view": Setting(
            "integer",
            "integers and global constraints, or a Boolean for each placement",
            ("integer", "boolean", "options"),
        ),
        "variables": Setting("", "which variable the search takes next", _VARIABLES),
        "values": Setting("", "which value it tries first", _VALUES),
        "flags": Setting("", f"MiniZinc's own, with blanks between: {' '.join(_FLAGS)}"),
    }

    def __init__(self, **chosen: str) -> None:
        super().__init__(**chosen)
        installation().solver(self["solver"])
        for flag in (flag for flag in self["flags"].split() if flag not in _FLAGS):
            raise UsageError(
                f"minizinc's flag {quoted(flag)} is refused, since it is not known to keep every "
                f"solution; use {listed(_FLAGS, 'or')}"
            )

    def ordered(self, line: str) -> str:
        """A line of the model. The one that names the search gets the orders that were chosen."""
        if not (found := re.match(r"(solve :: \w+\(\w+), (\w+), (\w+)(.*)", line)):
            return line
        variables, values = self["variables"] or found[2], self["values"] or found[3]
        return f"{found[1]}, {variables}, {values}{found[4]}"

    def version(self) -> str:
        installed = installation()
        solvers = [installed.solver(self["solver"])] if self["solver"] else installed.solvers
        return f"{installed.version} with " + ", ".join(f"{s.name} {s.version}" for s in solvers)

    def solutions(self, model: Model, run: Run) -> Iterator[Sequence[int]]:
        with closing(Workspace()) as space:
            problem = _Problem(self, model, space, run)
            yield from map(problem.options, problem.solutions())

    def improve(self, model: Model, run: Run) -> Iterator[Advance]:
        with closing(Workspace()) as space:
            problem = _Problem(self, model, space, run)
            search = problem.search("--intermediate")
            for printed in search.solutions(run):
                yield Advance(problem.options(printed))
            search.require_exhausted()


class _Problem:
    """A model in a file. A solution is `printed` as its values, or as its options from 1."""

    def __init__(self, backend: MiniZinc, model: Model, space: Workspace, run: Run) -> None:
        self._space, self._run, self._n_options = space, run, model.n_options
        self._solver = solver = installation().solver(backend["solver"])
        run.stats.say(f"solver: {solver.name} {solver.version} (MiniZinc {installation().version})")
        self._integer, self._flags = None, backend["flags"].split()
        lines = minizinc.lines(model)
        if backend["view"] == "integer":
            self._integer = integer_model(model, run, connected=True)
            lines = minizinc_integer.lines(model, self._integer)
        with run.stats.stage("encoding"):
            self._file = space.write("model.mzn", self._paced(map(backend.ordered, lines)))

    def options(self, printed: list[int]) -> list[int]:
        return self._integer.options(printed) if self._integer else [n - 1 for n in printed]

    def search(self, *arguments: str) -> Search:
        return Search(self._solver, [self._file, *self._flags, *arguments], self._space)

    def solutions(self) -> Iterator[list[int]]:
        run, flags, found = self._run, self._solver.flags, list[list[int]]()
        if "-a" not in flags:
            run.stats.say(f"{self._solver.name} cannot enumerate, so it runs for each solution")
            while (yield from self._next(1, found)):
                pass
            return
        # A solver that ends by itself reports its counters; one that is stopped does not.
        is_short = run.wanted == 1 or ("-n" in flags and (run.wanted or _FEW) < _FEW)
        if is_short and not (yield from self._next(run.wanted or 1, found)):
            return
        search = self.search("--all-solutions", self._against(found))
        yield from search.solutions(run)
        search.require_exhausted()

    def _next(self, wanted: int, found: list[list[int]]) -> Generator[list[int], None, bool]:
        """So many more solutions, which are added to `found`. Returns whether there may be more."""
        number = ["--num-solutions", str(wanted)] if wanted > 1 else []
        search, before = self.search(*number, self._against(found)), len(found)
        for printed in search.solutions(self._run):
            found.append(printed)
            if len(found) < before + wanted:
                yield printed
        if len(found) < before + wanted:
            search.require_exhausted()
        yield from found[before + wanted - 1 :]  # the caller may not ask again, so it comes last
        return not search.is_exhausted

    def _against(self, found: list[list[int]]) -> str:
        """A file that rules out these solutions."""
        return self._space.write("found.mzn", map(self._nogood, found))

    def _nogood(self, printed: list[int]) -> str:
        if self._integer:
            changes = [f"v{variable} != {value}" for variable, value in enumerate(printed)]
        else:
            chosen, numbers = set(printed), range(1, self._n_options + 1)
            changes = [f"not x[{n}]" if n in chosen else f"x[{n}]" for n in numbers]
        return f"constraint exists([{', '.join(changes) or 'false'}]);"

    def _paced(self, lines: Iterator[str]) -> Iterator[str]:
        for line in lines:
            self._run.check()
            yield line
