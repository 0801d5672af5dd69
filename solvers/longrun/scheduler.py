"""Hands out one model's cubes in orders of about equal length, splitting them as it must.

Cubes are taken at random, so that the finished ones are a fair sample of the rest. With many
open, the newest are taken first, so that a run of weeks needs no more memory than one of minutes.
"""

from collections.abc import Generator
from math import inf
from random import Random
from typing import NamedTuple

from puzzlec.compiler.passes.cubes import Cube
from puzzlec.solvers.longrun.crew import Crew
from puzzlec.solvers.longrun.pace import Pace
from puzzlec.solvers.longrun.worker import Order, Piece, Report, Verb

_FRONTIER = 2000  # open cubes beyond which the newest go first
_BATCH = 2000  # cubes in one order, at most


class Outlook(NamedTuple):
    work: float  # seconds of one worker that are left
    time: float  # seconds on the clock


class Scheduler:
    def __init__(self, crew: Crew, *, fine: bool, spread: bool) -> None:
        self.crew, self._fine, self._spread = crew, fine, spread
        #: Another thread may read this.
        self.outlook: Outlook | None = None
        self._waiting: list[Piece] = []  # the last is next
        self._sent: dict[int, Order] = {}
        self._random = Random(crew.run.seed)

    def reports(self, cubes: list[Cube]) -> Generator[list[tuple[Order, Report]], None, None]:
        """Search the cubes. No new order goes out until the latest reports have been taken."""
        self._send(Order(Verb.SURVEY, [Piece(cube) for cube in cubes]))
        reports = self._await()
        size = self.crew.assignment.model.size
        pace = Pace(reports[0][1], size, fine=self._fine, spread=self._spread)
        while True:
            for order, report in reports:
                self._take_in(order, report, pace)
            yield reports
            if not self._waiting and not self._sent:
                return
            self._hand_out(pace)
            reports = self._await()

    def _send(self, order: Order) -> None:
        self._sent[id(order)] = order
        self.crew.send(order)

    def _await(self) -> list[tuple[Order, Report]]:
        """Reports; or none if the crew has grown, since there is then room for more orders."""
        slots = self.crew.slots
        while True:
            self.crew.run.check()
            reports = self.crew.reports()
            if reports or (self._waiting and self.crew.slots > slots):
                return reports

    def _take_in(self, order: Order, report: Report, pace: Pace) -> None:
        del self._sent[id(order)]
        was_known = pace.known
        if order.verb is not Verb.SURVEY:
            pace.learn(order, report)
        pieces = report.open[::-1]
        if pace.known or len(pieces) > _FRONTIER // 20:
            self._random.shuffle(pieces)
        self._waiting += pieces
        if not pace.known:  # the lightest go first, to measure the rate without waste
            self._waiting.sort(key=lambda piece: -piece.effort)
        elif not was_known or len(self._waiting) < _FRONTIER:
            self._random.shuffle(self._waiting)

    def _hand_out(self, pace: Pace) -> None:
        slots = max(1, self.crew.slots)
        under_way = [piece for order in self._sent.values() for piece in order.pieces]
        left = sum(piece.effort for piece in self._waiting + under_way)
        grain = pace.grain(left, slots)
        if pace.known:
            self.outlook = Outlook(pace.seconds(left), pace.time_left(left, slots))
            heaviest = load = pace.effort(grain)
        else:
            heaviest, load = left / (8 * slots) if slots > 1 else inf, left / (2 * slots)
        heaviest = heaviest if pace.divisible else inf
        terms = Order(
            Verb.SEARCH,
            [],
            heaviest,
            pace.trifling(grain),
            pace.budget(grain),
            pace.patience(grain),
        )
        # A second order for each slot is at hand the moment that the first is done.
        while self._waiting and len(self._sent) < slots * (1 + pace.known):
            if pace.trusted and len(self._waiting) < _FRONTIER // 2:
                self._bring_forward(heaviest)
            self._send(self._next(terms, load))

    def _bring_forward(self, heaviest: float) -> None:
        """Split early what must be split: a few rough estimates would outweigh all the rest."""
        efforts = [0 if piece.atomic else piece.effort for piece in self._waiting]
        if max(efforts) > heaviest:
            self._waiting.append(self._waiting.pop(efforts.index(max(efforts))))

    def _next(self, terms: Order, load: float) -> Order:
        """An order to split the next piece, or to search as many as make up the load."""

        def too_heavy(piece: Piece) -> bool:
            return piece.effort > terms.heaviest and not piece.atomic

        pieces = [self._waiting.pop()]
        if too_heavy(pieces[0]):
            return terms._replace(verb=Verb.SPLIT, pieces=pieces)
        load -= pieces[0].effort
        while self._waiting and len(pieces) < _BATCH:
            load -= self._waiting[-1].effort
            if load < 0 or too_heavy(self._waiting[-1]):
                break
            pieces.append(self._waiting.pop())
        return terms._replace(pieces=pieces)
