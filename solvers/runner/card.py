"""A GPU as the workers. It counts many cubes at once, and the processor checks a few.

A card only counts. For a listing it stops a cube at the first solution, and the processor lists
that cube if it is small. Otherwise the cube's parts go back to the card, until one is.
"""

import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from math import inf
from random import Random

from puzzlec.compiler.errors import CardFault, UsageError
from puzzlec.compiler.model.batch import Batch
from puzzlec.compiler.passes.cubes import Cube
from puzzlec.solvers.backend import Plan
from puzzlec.solvers.backtrack.batched import Batched
from puzzlec.solvers.gpu.driver import Card, card
from puzzlec.solvers.gpu.sharing import Task, Warps
from puzzlec.solvers.jit.batches import Program, Start
from puzzlec.solvers.run import Meter, Run, Stats
from puzzlec.solvers.runner.orders import Order, Report
from puzzlec.solvers.runner.workers import News, Workers

_FIRST_CHECKS, _ORDERS_A_CHECK = 3, 50
_SMALL = 4  # calls of the processor's kernel, within which it lists a small cube
_FEEDING, _IDLE = 0.005, 0.001  # seconds: to make cubes ready during a launch; to wait for orders


@dataclass(eq=False)
class _Tally:
    """What has come of one cube of an order."""

    parts: int = 1  # that are not finished
    found: int = 0
    nodes: int = 0
    batches: list[Batch] = field(default_factory=list)


class _Errand:
    """An order under way."""

    def __init__(self, order: Order, report: Report) -> None:
        self.report, self.holds, self.patience = report, order.holds, order.patience
        self.tallies = [_Tally() for _ in order.cubes]
        self.open, self.seconds = len(order.cubes), 0.0

    def closed(self) -> Report:
        """Only the cubes before the first unfinished one count. The agenda keeps the others."""
        tallies, report = self.tallies, self.report
        report.finished = next((n for n, one in enumerate(tallies) if one.parts), len(tallies))
        done, rest = tallies[: report.finished], tallies[report.finished :]
        report.found, report.gave_up = sum(one.found for one in done), bool(rest)
        report.batches = [batch for one in done for batch in one.batches]
        report.nodes = sum(one.nodes for one in tallies)
        report.wasted = self.seconds * sum(one.nodes for one in rest) / max(1, report.nodes)
        report.seconds = self.seconds - report.wasted
        return report


@dataclass(eq=False)
class _Part:
    """A cube of an order, or a part of one."""

    cube: Cube
    tally: _Tally
    errand: _Errand

    def end(self, found: int = 0, parts: int = 0) -> None:
        """It has so many solutions, and so many parts take its place."""
        self.tally.parts += parts - 1
        self.tally.found += self.cube.weight * found
        self.errand.report.found += self.cube.weight * found
        self.errand.open += parts - 1


def on_card(plan: Plan, listing: bool, run: Run) -> Workers:
    """Raises `UsageError` if there is no card, or the plan cannot use one."""
    if not isinstance(plan, Batched):
        raise UsageError(f"the {plan} engine has no kernel for it")
    return _OnCard(plan, listing, run, card())


class _OnCard(Workers):
    size = 1
    orders_each = 2  # so that the warps which one leaves idle find work in the next
    keeps_order = False

    def __init__(self, plan: Batched, listing: bool, run: Run, card: Card) -> None:
        super().__init__(run)
        self._plan, self._listing, self._card, self._run = plan, listing, card, self.channel.run
        self._random, self._orders = Random(run.seed), 0
        self._inbox = deque[tuple[Order, Report, list[Task]]]()
        # The rest belongs to the thread that serves the card.
        self._warps: dict[Program, Warps] = {}
        self._errands: list[_Errand] = []
        self._waiting = deque[_Part]()
        self._parts: dict[Task, _Part] = {}  # that are on the card
        self._leads: list[_Part] = []  # that have a solution to be listed
        self._checks: dict[Task, Task] = {}  # each with the processor's result
        run.stats.say(f"gpu: {card.name}")
        self.channel.start(self._serve)

    def begin(self, order: Order, report: Report) -> None:
        due = int(self._orders % _ORDERS_A_CHECK == 0) if self._orders else _FIRST_CHECKS
        cubes = self._random.choices(order.cubes, k=due) if order.cubes else []
        self._inbox.append((order, report, [*filter(None, map(self._searched_here, cubes))]))
        self._orders += 1

    def _searched_here(self, cube: Cube) -> Task | None:
        """On a random path down from the cube, the largest part that one call here can count."""
        plan, path, largest = self._plan, [cube], None
        while parts := plan.split(path[-1], self._run):
            path.append(self._random.choice(parts))
        for part in reversed(path):
            if isinstance(start := plan.start(part), Start):
                run = replace(self._run, stats=Stats(), meter=Meter())
                found, *more = islice(plan.count(part, run), 2)
                if more:
                    break
                largest = Task(start, found=found, nodes=run.stats.counters["nodes"])
        return largest

    def _serve(self, run: Run) -> Iterator[News]:
        try:
            while True:
                self._take_orders()
                run.pause(0 if self._errands else _IDLE)
                self._launch()
                if self._leads:
                    yield from self._follow(self._leads.pop())
                if not self._checks:
                    yield from self._reports()
        finally:
            self._warps.clear()  # which frees the card's memory

    def _take_orders(self) -> None:
        while self._inbox:
            order, report, results = self._inbox.popleft()
            self._errands.append(errand := _Errand(order, report))
            pairs = zip(order.cubes, errand.tallies, strict=True)
            self._waiting += (_Part(cube, tally, errand) for cube, tally in pairs)
            for result in results:
                self._checks[self._added(Task(result.start))] = result

    def _added(self, task: Task) -> Task:
        if (program := task.start.program) not in self._warps:
            with self._run.stats.stage("compiling"):
                self._warps[program] = Warps(self._card, task.start)
        self._warps[program].add(task)
        return task

    def _launch(self) -> None:
        launched, began = list(self._warps.values()), self._clock()
        for warps in launched:
            warps.launch()
        if not self._checks:  # they come first, so that a faulty card is found out at once
            self._feed()
        for task in [task for warps in launched for task in warps.collect()]:
            if task in self._checks:
                self._check(task)
                began = self._clock()
            else:
                self._counted(self._taken_back(task), task.found)
        self._run.spend(seconds := 0 if self._checks else self._clock() - began)
        for errand in self._errands:
            errand.seconds += seconds / len(self._errands)

    def _clock(self) -> float:
        return time.monotonic() - self._run.stats.wall.get("compiling", 0)

    def _feed(self) -> None:
        until = time.monotonic() + _FEEDING
        while self._waiting and time.monotonic() < until:
            if not all(warps.has_room for warps in self._warps.values()):
                return
            part = self._waiting.popleft()
            if isinstance(start := self._plan.start(part.cube), Start):
                self._parts[self._added(Task(start, stops_early=self._listing))] = part
            else:
                self._counted(part, start)

    def _check(self, task: Task) -> None:
        ours = self._checks.pop(task)
        self._run.stats.add("parts checked on the processor")
        if (task.found, task.nodes) != (ours.found, ours.nodes):
            raise CardFault(
                f"in one part it found {task.found:,} solutions in {task.nodes:,} nodes, "
                f"but the processor {ours.found:,} in {ours.nodes:,}"
            )

    def _taken_back(self, task: Task) -> _Part:
        part = self._parts.pop(task)
        part.tally.nodes += task.nodes
        self._run.stats.add("nodes", task.nodes)
        return part

    def _counted(self, part: _Part, found: int) -> None:
        if self._listing and found:
            self._leads.append(part)
        else:
            part.end(found)

    def _follow(self, lead: _Part) -> Iterator[Batch]:
        plan, errand = self._plan, lead.errand
        steps = plan.all_batches(lead.cube, self._run)
        batches = list(islice(steps, _SMALL + 1))
        if len(batches) > _SMALL and (cubes := plan.split(lead.cube, self._run)) is not None:
            self._waiting.extendleft(replace(lead, cube=cube) for cube in cubes)
            lead.end(parts=len(cubes))
            return
        if not (batches := [batch for batch in (*batches, *steps) if len(batch)]):
            raise CardFault("it found a solution where the processor finds none")
        if errand.holds:
            lead.tally.batches += batches
        else:
            errand.patience = inf  # to give up now would be to list these twice
            yield from batches
        lead.end()

    def _reports(self) -> Iterator[Report]:
        for errand in [e for e in self._errands if not e.open or e.seconds > e.patience]:
            self._errands.remove(errand)
            self._waiting = deque(part for part in self._waiting if part.errand is not errand)
            self._leads = [part for part in self._leads if part.errand is not errand]
            unfinished = {task for task, part in self._parts.items() if part.errand is errand}
            for warps in self._warps.values():
                warps.drop(unfinished)
            for task in unfinished:
                self._taken_back(task)
            yield errand.closed()
