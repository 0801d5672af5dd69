"""The one place that decides what runs next. `methods/` has the table of who takes part.

Several methods work on one question in short steps, and the first to finish has the answer. The
method that has had least of its share goes next (`Lane.turn`). A plan that is worth it goes to the
runner, which gives it every core and the checkpoint. It stays in the race, and so do its rivals.

Seconds are reckoned from the work done (`Run.spend`), so with one job, one seed gives one course.
"""

import threading
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import inf

from puzzlec.compiler.errors import UsageError
from puzzlec.compiler.model.batch import Batch
from puzzlec.solvers.backend import WORTH_THREADS, Advance, Unfit
from puzzlec.solvers.race.lane import HandOver, Lane
from puzzlec.solvers.race.question import Counted, Event, Forecast, Found, Method, Question, Saved
from puzzlec.solvers.run import Meter, Run, Stopped
from puzzlec.solvers.threads import POLL, ended, started

OPENING = 0.7  # seconds, after which even a guess is acted on
REMEMBERED = 20_000  # solutions; the first method to list so many goes on alone
_AHEAD = 4  # times its share, on an idle core; even there it slows the others a little
_BACKLOG = 16  # events that the caller has not taken yet
_PADDING = b"\xff"  # the bytes of PAD, with which no option begins


class Race:
    """Other threads may read `found` and `leader`."""

    def __init__(
        self,
        methods: Sequence[Method],
        question: Question,
        run: Run,
        hand_over: HandOver | None = None,
        patience: float = inf,
    ) -> None:
        """After `patience` seconds some plan is handed over, even if none is worth it."""
        self._outer, self._run = run, replace(run.child(), meter=Meter(run.meter))
        self._question, self._hand_over, self._patience = question, hand_over, patience
        claims = ((method, method.claim(question)) for method in methods)
        self._entered = [Lane(*pair, question, self._run) for pair in claims if pair[1].share]
        self._lanes = list(self._entered)  # those still in the race; the first goes next
        self._holder: Lane | None = None  # the latest to be handed over, which has the checkpoint
        self._listed: set[bytes] = set()
        self._is_settled = False  # the lead can no longer change hands
        self._news = deque[Event | BaseException]()
        self._lock, self._wake = threading.RLock(), threading.Event()
        self.winner: Lane | None = None

    @property
    def found(self) -> int:
        """A lower bound on the count; and the count, once there is a winner."""
        return self._question.found

    @property
    def leader(self) -> Lane | None:
        """The winner; or, of those that are ready to search, the next to go."""
        return self.winner or next((lane for lane in self._lanes if lane.plan), None)

    def events(self) -> Generator[Event, None, None]:
        """Each solution once, and a pause after each step. With no `winner`, all have withdrawn."""
        try:
            while self._lanes:
                self._outer.check()
                if lane := self._next_here():
                    self._step(lane)
                elif not self._news:
                    self._wake.wait(POLL)
                    self._wake.clear()
                yield from self._told()
            yield from self._told()
        finally:
            self._close()

    def _told(self) -> Iterator[Event]:
        while self._news:
            if isinstance(event := self._news[0], BaseException):
                raise event
            yield event
            self._news.popleft()  # only now, so that no lane runs ahead of a caller who has enough
        yield None

    # Who goes next.

    def _next_here(self) -> Lane | None:
        """The lane that is to take a step on the caller's thread."""
        with self._lock:
            self._schedule()
            if not self._lanes or self._lanes[0].thread:
                return None
            self._lanes[0].is_busy = True
            return self._lanes[0]

    def _schedule(self) -> None:
        """The first in turn goes. Native lanes go beside it, on threads, while cores are idle."""
        turns = self._turns()
        self._lanes = lanes = sorted(self._lanes, key=turns.__getitem__)
        has_enough = self.found >= (self._question.wanted or inf)
        is_held_up = len(self._news) >= (1 if has_enough else _BACKLOG)
        idle = self._run.jobs if self._run.meter.seconds > WORTH_THREADS else 1
        for lane in lanes:
            is_near = lane is not lanes[0] and turns[lane] < _AHEAD * turns[lanes[0]]
            fits = is_near and lane.is_native and lane.threads <= idle
            goes_aside = fits or (len(lanes) > 1 and not lane.claim.pauses)
            if goes_aside and not (lane.thread or lane.is_busy):
                lane.thread = started(partial(self._serve, lane))
            if goes := goes_aside or lane is lanes[0]:
                idle -= self._run.jobs if lane.claim.is_wide else lane.threads
            lane.allow(goes and not is_held_up)

    def _turns(self) -> dict[Lane, float]:
        steady = [lane for lane in self._lanes if lane.is_steady]
        favourite = min(steady, key=lambda lane: lane.expected / lane.claim.share, default=None)
        spent = sum(lane.spent for lane in self._entered)

        def turn(lane: Lane) -> float:
            if lane is favourite:
                return 0 if self._is_starved(lane) else lane.turn_as_favourite
            return inf if spent < lane.claim.after else lane.turn

        return {lane: turn(lane) for lane in self._lanes}

    def _is_starved(self, favourite: Lane) -> bool:
        """However long the best forecast is, it has half of the time after the opening."""
        rivals = self._run.meter.seconds - favourite.spent
        if rivals < OPENING + favourite.spent / favourite.threads:
            return False
        return all(favourite.expected <= lane.expected for lane in self._lanes if lane.forecast)

    def _is_worth_the_runner(self, lane: Lane) -> bool:
        """It starts the search again, so that must be the smaller part."""
        if lane.is_handed_over or not lane.plan or self._is_settled:
            return False
        if lane.claim.is_alone:
            return True
        if [lane] != self._lanes[:1]:
            return False
        spent, holder = self._run.meter.seconds, self._holder
        if holder is None and spent >= self._patience:
            return True
        if not (lane.forecast and lane.plan.divisible and (lane.is_steady or spent > OPENING)):
            return False
        beats_holder = not (holder and holder.is_steady) or lane.expected < holder.expected
        return beats_holder and lane.forecast - lane.spent > WORTH_THREADS + 2 * lane.searched

    # A step, and what comes of it.

    def _serve(self, lane: Lane) -> None:
        try:
            while lane.wait() and lane in self._lanes:
                self._step(lane)
                with self._lock:
                    self._schedule()
                    if self._news or (self._lanes and not self._lanes[0].thread):
                        self._wake.set()
        except BaseException as error:
            self._news.append(error)
        finally:
            self._wake.set()
            lane.close()

    def _step(self, lane: Lane) -> None:
        with self._lock:
            if self._hand_over and self._is_worth_the_runner(lane):
                self._holder = lane
                lane.begin_again(self._hand_over)
        try:
            event = lane.step()
        except Unfit as reason:
            self._withdraw(lane, reason)
        except Stopped:
            if self.winner is None:
                raise
        else:
            with self._lock:
                lane.is_busy = False
                if lane in self._lanes:
                    self._take_in(lane, event)

    def _withdraw(self, lane: Lane, reason: Unfit) -> None:
        if lane.claim.is_alone:
            problem = f"the {lane.name} engine cannot do this: {reason}"
            raise UsageError(f"{problem}; try engine=auto") from None
        self._run.stats.say(f"{lane.name} is not used: {reason}")
        with self._lock:
            self._keep([rival for rival in self._lanes if rival is not lane])

    def _take_in(self, lane: Lane, event: Event) -> None:
        question = self._question
        match event:
            case Forecast():
                question.estimated = max(question.estimated, event.solutions)
            case Counted():
                question.found = max(question.found, event.total)
            case Found() if len(batch := self._unseen(event.batch, lane)):
                question.found += len(batch)
                self._news.append(Found(batch))
            case Saved() if lane is self._holder:
                self._news.append(event)
            case Advance():
                self._news.append(event)
        if lane.has_finished:
            self._finish(lane)

    def _unseen(self, batch: Batch, finder: Lane) -> Batch:
        """Rivals find the same solutions. To remember them has an end: one keeps the lead."""
        if not len(batch) or (self._is_settled and not self._listed):
            return batch
        rows = [row.tobytes().lstrip(_PADDING) for row in batch.astype(">i4")]
        # A method that repeats itself is at fault, and `check` must see that.
        is_new = [row in finder.listed or row not in self._listed for row in rows]
        if self._is_settled:
            self._listed.difference_update(rows)
        else:
            finder.listed.update(rows)
            self._listed.update(rows)
            if len(finder.listed) > REMEMBERED:
                self._keep([finder])
                self._listed, self._is_settled = self._listed - finder.listed, True
        return batch[is_new]

    def _finish(self, winner: Lane) -> None:
        if winner.found != self.found:
            raise RuntimeError(f"{winner.name} found {winner.found}, but a rival {self.found}")
        self.winner = winner
        self._keep([])
        self._run.stop()

    def _keep(self, lanes: list[Lane]) -> None:
        """The others leave the race."""
        before, self._lanes = self._lanes, lanes
        for lane in before:
            if lane not in lanes:
                lane.allow(True)  # so that its thread ends

    def _close(self) -> None:
        with self._lock:
            leader = self.leader
            self._keep([])
        self._run.stop()
        for lane in self._entered:
            if lane.thread is None:
                lane.close()
        ended([lane.thread for lane in self._entered if lane.thread], POLL)
        if leader and leader.plan and (self.winner or self._question.goal != "optimum"):
            leader.plan.announce(self._run)
