"""The plain search as one of the planner's engines."""

from collections.abc import Iterator, Sequence
from random import Random

from puzzlec.compiler.model import Model
from puzzlec.compiler.passes.cubes import WHOLE, Cube, numbers_in, restrict
from puzzlec.solvers.backtrack import plain
from puzzlec.solvers.backtrack.engine import Engine, Estimate
from puzzlec.solvers.backtrack.plain import Event
from puzzlec.solvers.run import Run


class Plain(Engine):
    name = "plain"

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.seconds_a_node = (
            1.5e-5 + 1e-7 * model.n_items + 1e-10 * model.n_items * model.n_options
        )
        self._known: tuple[list[Sequence[int]], int] | None = None

    def suffices(self, seconds: float, wanted: int | None) -> bool:
        """Whether the work of about so many seconds finds all that is wanted."""
        nodes, found = 0, list[Sequence[int]]()
        search = plain.Search(self.model)
        for step in search.steps(search.fewest):
            nodes += step.event in (Event.PLACE, Event.SKIP)
            if step.event is Event.SOLUTION:
                found.append(step.state.chosen)
            if len(found) == wanted or nodes * self.seconds_a_node > seconds:
                return len(found) == wanted
        self._known = found, nodes
        return True

    def solutions(self, cube: Cube, run: Run) -> Iterator[Sequence[int]]:
        if cube == WHOLE and self._known is not None:
            run.stats.add("nodes", self._known[1])
            return iter(self._known[0])
        part = restrict(self.model, cube)
        numbers = numbers_in(self.model, part)
        return (numbers[list(found)].tolist() for found in plain.solutions(part, run))

    def estimate(self, cube: Cube, probes: int, seed: int) -> Estimate:
        search, random = plain.Search(restrict(self.model, cube)), Random(seed)
        nodes = solutions = 0.0
        for _ in range(probes):
            state, paths = search.start(), 1 / probes
            while True:
                steps = list(search.branches(state, search.fewest))
                solutions += paths * sum(step.event is Event.SOLUTION for step in steps)
                onward = [step for step in steps if step.event in (Event.PLACE, Event.SKIP)]
                if not onward:
                    break
                state, paths = random.choice(onward).state, paths * len(onward)
                nodes += paths
        return Estimate(nodes, solutions, nodes * self.seconds_a_node)
