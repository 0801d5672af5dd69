"""Turns efforts into seconds: how large to cut the work, when to give a cube up, what is left."""

import time
from collections import deque
from math import inf

from puzzlec.solvers.longrun.worker import Order, Report

_WARM_UP = 0.05  # seconds of finished work before its rate is believed
_GRAIN = 0.5  # seconds that an order should take when a kill would lose it
_OVERRUN = 3  # a cube is given up after this many grains
_FINEST, _COARSEST = 0.1, 5.0
_UNDIVIDED = 30.0  # seconds that a plan which is fastest whole may stay so
_SETUP = 2e-5  # seconds an entry of the model: ten times what a translation takes
_MEMORY = 60.0  # seconds over which the crew's strength is averaged


class _Sample:
    effort = seconds = 0.0

    def add(self, effort: float, seconds: float) -> None:
        self.effort += effort
        self.seconds += seconds


class Pace:
    def __init__(self, survey: Report, size: int, *, fine: bool, spread: bool) -> None:
        """`fine`: orders must stay short. `spread`: even an indivisible plan gains by a split."""
        self.threaded, self.divisible = survey.threaded, survey.divisible
        # A plan that is not threaded builds a new solver for each cube.
        self._finest = _FINEST if self.threaded else max(_GRAIN, size * _SETUP)
        self._coarsest = _GRAIN if fine else _COARSEST
        self._undivided = _UNDIVIDED if spread else inf
        self._warm_up, self._since = _Sample(), _Sample()
        self._rate = self._warm_up
        self._forbearance = 0.0  # patience that was learnt from cubes that were given up
        self._busy = deque([(time.monotonic(), 0.0)])

    @property
    def known(self) -> bool:
        return self._warm_up.seconds >= _WARM_UP

    @property
    def trusted(self) -> bool:
        return self._rate is self._since

    def seconds(self, effort: float) -> float:
        """Of one worker's time."""
        return effort / self._rate.effort * self._rate.seconds

    def effort(self, seconds: float) -> float:
        return seconds / self._rate.seconds * self._rate.effort

    def learn(self, order: Order, report: Report) -> None:
        self._measure(report)
        # Giving up makes us more patient and finishing less, so about a tenth is wasted at worst.
        if report.wasted:
            self._forbearance = max(self._forbearance, 1.5 * order.patience)
        self._forbearance = max(0, self._forbearance - report.searching / 30)
        now = time.monotonic()
        self._busy.append((now, self._busy[-1][1] + report.busy))
        while len(self._busy) > 20 and self._busy[0][0] < now - _MEMORY:
            self._busy.popleft()

    def _measure(self, report: Report) -> None:
        effort = sum(piece.effort for piece in report.finished)
        if not self.known:
            self._warm_up.add(effort, report.searching)
        else:
            self._since.add(effort, report.searching + report.wasted)
            # The warm-up took the lightest cubes, and may have compiled code: it is no fair sample.
            if self._since.effort and self._since.seconds >= _WARM_UP:
                self._rate = self._since

    def grain(self, left: float, slots: int) -> float:
        """Seconds for the next order: fewer towards the end, so that all finish together."""
        if not self.known:
            return self._finest
        # Short orders at first give a larger sample. But one scheduler serves every slot.
        coarsest = min(self._coarsest, self._since.seconds / slots / 20)
        coarsest = max(coarsest, _GRAIN, slots / 100)
        return max(self._finest, min(coarsest, self.seconds(left) / slots / 12))

    def trifling(self, grain: float) -> float:
        """An effort whose parts are unlikely to overrun, however unequal they are."""
        return self.effort(3 * _OVERRUN * max(grain, _GRAIN)) if self.known else inf

    def budget(self, grain: float) -> float:
        return grain if self.known else _WARM_UP

    def patience(self, grain: float) -> float:
        usual = _OVERRUN * (max(grain, _GRAIN) if self.known else grain)
        return max(usual if self.divisible else self._undivided, self._forbearance)

    def time_left(self, left: float, slots: int) -> float:
        (then, before), (now, after) = self._busy[0], self._busy[-1]
        strength = (after - before) / (now - then) if now - then > 3 else slots
        return self.seconds(left) / min(strength, slots)
