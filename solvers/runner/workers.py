"""Whoever carries out the orders: threads here, a GPU, or the workers of a cluster."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import partial

from puzzlec.compiler.model.batch import Batch
from puzzlec.solvers.backend import Plan
from puzzlec.solvers.run import Run
from puzzlec.solvers.runner.orders import Order, Report, carry_out
from puzzlec.solvers.threads import Channel

#: Solutions as they are found, each report once it is filled in, and None for a pause.
News = Batch | Report | None


class Workers(ABC):
    #: How many orders can be carried out at once, as far as is known now.
    size: int
    #: How many to hand to each at a time.
    orders_each = 1
    #: Whether one of them lists a cube's solutions in the same order every time.
    keeps_order = True

    def __init__(self, run: Run) -> None:
        self.channel = Channel[News](run, backlog=16)

    @abstractmethod
    def begin(self, order: Order, report: Report) -> None:
        """What comes of it goes to the channel."""

    def news(self, orders: list[tuple[Order, Report]], *, alone: bool) -> Iterator[News]:
        """Begin these orders, and tell what has come of any. `alone`: no other is under way."""
        for order in orders:
            self.begin(*order)
        yield from self.channel.receive()
        yield None

    def close(self) -> None:
        self.channel.close()


class Threads(Workers):
    def __init__(self, plan: Plan, listing: bool, run: Run) -> None:
        super().__init__(run)
        self._carry_out = partial(carry_out, plan, listing)
        self.size = plan.threads(run)

    def begin(self, order: Order, report: Report) -> None:
        def work(run: Run) -> Iterator[News]:
            yield from (news for news in self._carry_out(order, report, run) if news is not None)
            yield report

        self.channel.start(work)

    def news(self, orders: list[tuple[Order, Report]], *, alone: bool) -> Iterator[News]:
        if alone and len(orders) == 1:  # a short run never needs a thread
            [(order, report)] = orders
            yield from self._carry_out(order, report, self.channel.run)
            yield report
        else:
            yield from super().news(orders, alone=alone)
