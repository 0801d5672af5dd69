"""How long the pieces of a run should be, from what they are for and from the measured rate.

Cubes are cut for three reasons: so that several workers end together, so that a kill loses
little, and so that a long count can tell its progress. With none of them, nothing is cut.
"""

from math import inf

from puzzlec.solvers.backend import Plan
from puzzlec.solvers.runner.orders import Report

# All in seconds of one worker.
_SLICE = 0.05  # the work that comes before any cutting, and the least that a cube should be
_GRAIN = 0.5  # a cube whose loss is borne, or that is worth a new solver
_LONG = 10.0  # a count that is worth cutting for its progress alone
_UNDIVIDED = 30.0  # how long a plan that is fastest whole may stay so
_SETUP = 2e-5  # for each entry of the model: ten times what translating it takes

_CUBES_A_WORKER = 8  # in the work that is left, so that all end together
_CUBES_FOR_PROGRESS = 200
_ORDERS_A_SECOND = 100  # that one runner can serve
_OVERRUN = 3  # grains, after which a cube is given up


class Pace:
    def __init__(self, plan: Plan, *, in_order: bool, losable: bool, shared: bool) -> None:
        """`losable`: a kill may take the cubes under way. `shared`: there are several workers."""
        self._plan, self._losable = plan, losable
        # A listing on one thread keeps its order, and so is not cut at a time of the clock.
        is_long = plan.effort_is_nodes and plan.seconds > _LONG and not in_order
        self.cuts = losable or shared or is_long
        # A plan that is not threaded builds a new solver for each cube.
        self._finest = _SLICE if plan.threaded else max(_GRAIN, plan.model.size * _SETUP)
        self._effort = self._seconds = 0.0  # of the finished work
        self._wasted = 0.0
        #: Seconds for a unit of effort, once it is known.
        self.rate: float | None = None

    def learn(self, report: Report, effort: float) -> None:
        """`effort` was expected of the finished cubes; it is 0 before they were estimated."""
        spent = report.seconds + report.wasted
        self._wasted += report.wasted
        if self._plan.effort_is_nodes:  # the truth gives a better rate than any estimate
            effort = report.nodes + report.finished
        if effort:
            self._effort += effort
            self._seconds += spent
        if self._effort and self._seconds:
            self.rate = self._seconds / self._effort
        elif report.nodes and spent:  # an engine's efforts are nodes, if only roughly
            self.rate = spent / report.nodes

    @property
    def slice(self) -> float:
        """The first order's budget and patience."""
        return self._finest if self.cuts else 2 * _GRAIN

    def grain(self, left: float, workers: int) -> float:
        """The seconds that an order should take, with so much effort left."""
        seconds = left * (self.rate or 0)
        if self._losable:
            grain = max(_GRAIN, workers / _ORDERS_A_SECOND)
        else:
            grain = max(_GRAIN, (self._seconds + seconds) / _CUBES_FOR_PROGRESS)
        if workers > 1 and self.rate:
            grain = min(grain, seconds / workers / _CUBES_A_WORKER)
        return max(grain, self._finest)

    def load(self, left: float, workers: int) -> float:
        """The same in effort."""
        if self.rate:
            return self.grain(left, workers) / self.rate
        return left / workers / _CUBES_A_WORKER if workers > 1 else inf

    def patience(self, left: float, workers: int, *, first: bool) -> float:
        if not self.cuts:
            return inf
        if not self._plan.divisible:
            usual = _UNDIVIDED if self._losable else inf
        elif first:
            return self.slice
        elif self._losable:
            usual = _OVERRUN * max(_GRAIN, self.grain(left, workers))
        elif workers > 1:  # only a cube that would keep the others waiting
            usual = max(_OVERRUN * _GRAIN, left * (self.rate or 0) / workers)
        else:
            return inf
        # Waste beyond a tenth of the work makes us more patient, so that a run always gets on.
        return max(usual, (self._wasted - self._seconds / 10) / 3)
