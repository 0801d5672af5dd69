"""How each engine takes part in a race: how it gets ready, and what it forecasts.

Engines are imported where they are first needed, since LLVM alone takes longer to load than
eight queens take to solve.
"""

from collections.abc import Iterator
from dataclasses import replace
from math import inf
from typing import TYPE_CHECKING

import numpy as np

from puzzlec.compiler.errors import UsageError, plural
from puzzlec.compiler.model import Model
from puzzlec.compiler.model.batch import batch_of
from puzzlec.compiler.passes.cubes import WHOLE, Cube
from puzzlec.compiler.passes.symmetry import orbit_cubes, symmetric_cubes
from puzzlec.solvers.backend import Unfit, common_cubes
from puzzlec.solvers.backtrack import costs
from puzzlec.solvers.backtrack.engine import Engine, Estimate
from puzzlec.solvers.race.question import Forecast, Found, Question, Steps, searched
from puzzlec.solvers.run import Run

if TYPE_CHECKING:
    from puzzlec.solvers.backtrack.merge.engine import Merging
    from puzzlec.solvers.backtrack.table.orders import Choice

_PROBES, _ROUNDS = 16, 6  # in a round; rounds before their mean is believed
_AGREED = 2  # times; rounds agree if none is further above their median
_PROBING_SHARE = 0.2  # of a search, until they do
_STEADY_SHARE = 0.05  # of a tree; a forecast for less of it is a guess
_ENDLESS = 1e8  # solutions; a longer listing is judged by how it starts
_TELLING_LAYER = 5_000  # merged states; a smaller layer says little of the later ones
_UNMERGED = 50_000  # states in a layer, by which their paths should have begun to meet
_SOON = 0.5  # seconds
_WIDE_GAP = 16  # values between the best solution and the bound
_ATTEMPT, _ATTEMPT_AN_ENTRY = 0.015, 4e-8  # seconds: about what passes and a plan cost


def plain(question: Question, run: Run) -> Steps:
    """It has the time that compiling would take, less what the run has spent on earlier searches.

    So the terms of a count, or the questions of a bisection, do not each wait for it.
    """
    from puzzlec.solvers.backtrack.stepwise import Plain

    model, backend = question.model, question.backend
    engine = Plain(model, backend["variables"], backend["values"])
    if _is_named(question):
        yield from _begun(engine, _mirror_cubes(question), question, run)
        return
    budget = max(costs.COMPILING / 10, costs.COMPILING - run.meter.whole.seconds)
    least_depth = np.count_nonzero(model.lo) / model.covers.lengths.max(initial=1)
    if least_depth * engine.seconds_a_node > budget:
        raise Unfit("the search is deep")
    if question.wanted is None and engine.looks_longer_than(2 * budget, run):
        raise Unfit("the search looks long")
    yield from _within(budget, _begun(engine, [WHOLE], question, run), run)


def attempt(question: Question, run: Run) -> Steps:
    """The `fewest` kernel needs no preparing, so it ends an easy search before the passes could."""
    from puzzlec.solvers.backtrack.fewest.engine import Fewest

    engine = Fewest(question.model)
    budget = _ATTEMPT + _ATTEMPT_AN_ENTRY * question.model.size
    yield from _within(budget, _begun(engine, [WHOLE], question, run), run)


def fewest(question: Question, run: Run) -> Steps:
    """Probes that miss the few heavy branches fall far short, and then they disagree."""
    from puzzlec.solvers.backtrack.fewest.engine import Fewest

    engine, rounds = Fewest(question.model), list[Estimate]()
    probing, is_steady = 0.0, False
    for event in _begun(engine, _mirror_cubes(question), question, run):
        yield event
        searching = run.meter.seconds - probing
        is_due = len(rounds) < _ROUNDS or probing < _PROBING_SHARE * searching
        if question.wanted is not None or is_steady or not is_due:
            continue
        rounds.append(
            engine.estimate_all(engine.cubes, _PROBES, run.seed * 1000 + len(rounds), run)
        )
        probing = run.meter.seconds - searching
        _, solutions, seconds = np.mean(rounds, axis=0).tolist()
        left = max(0, seconds - searching)
        if len(rounds) < _ROUNDS:
            yield Forecast(left * (len(rounds) / _ROUNDS) ** 2)
        else:
            is_steady = left > 0 and _are_steady(rounds, question)
            yield Forecast(left, is_steady, solutions=solutions)


def _are_steady(rounds: list[Estimate], question: Question) -> bool:
    """A deep search may widen again below where its probes die, so they must reach a solution."""
    seconds = sorted(guess.seconds for guess in rounds)
    reach_the_end = 2 * sum(guess.solutions > 0 for guess in rounds) > len(rounds)
    agree = seconds[-1] < _AGREED * seconds[len(rounds) // 2]
    return reach_the_end or (agree and not question.is_deep)


def queens(question: Question, run: Run) -> Steps:
    from puzzlec.compiler.passes.shifts import recognise

    if question.goal != "count":
        raise Unfit("it counts, and cannot list solutions")
    if (shifts := recognise(question.model)) is None:
        raise Unfit("the puzzle is not one queen in each row")
    from puzzlec.solvers.backtrack.queens import Queens

    with run.stats.stage("planning"):
        model, cubes = _own_model(question, run), None
        engine = Queens(model, question.backend["vectors"])
        if len(model.symmetries) > 1:
            items = model.covers.columns(int(np.argmin(shifts.row))).tolist()
            top = next(i for i in items if not shifts.row[model.coverers.columns(i)].any())
            cubes = orbit_cubes(model, top) if model.lo[top] == 1 else None
        if cubes is not None:
            symmetries = len(model.symmetries)
            run.stats.say(f"{symmetries} symmetries limit the outer rows and columns")
        cubes = [WHOLE] if cubes is None else cubes
        guess = engine.estimate_all(cubes, 30, run.seed, run)
    forecast = Forecast(guess.seconds, True, solutions=guess.solutions)
    yield from _begun(engine, cubes, question, run, forecast)


def bitset(question: Question, run: Run) -> Steps:
    from puzzlec.solvers.backtrack.bitset.engine import Bitset

    with run.stats.stage("planning"):
        model, vectors = _own_model(question, run), question.backend["vectors"]
        engine = Bitset(model, vectors, if_suited=not _is_named(question))
        cubes, seconds = engine.cubes_and_seconds(run)
    if question.wanted is None:
        yield from _begun(engine, cubes, question, run, Forecast(seconds, True))
        return
    for event in _begun(engine, cubes, question, run):
        yield event
        if _SOON < run.meter.seconds < seconds:  # it has had no luck, and may need the whole tree
            yield Forecast(seconds - run.meter.seconds)


def table(question: Question, run: Run) -> Steps:
    """Its forecast falls as it tries more orders."""
    from puzzlec.solvers.backtrack.table.orders import Chooser

    def forecast(seconds: float, solutions: float) -> Forecast:
        wanted = question.wanted or (_ENDLESS if question.goal == "list" else inf)
        share = min(1, wanted / max(1, solutions)) if wanted < inf else 1
        # A fixed order may take for ever to its first solution, however many there are in all.
        is_steady = share >= _STEADY_SHARE and (solutions > 0 or not question.is_deep)
        return Forecast(seconds * share, is_steady, solutions=solutions)

    model = _own_model(question, run)
    chooser = Chooser(model, run, question.backend["vectors"])
    if question.goal == "count" and not _is_named(question):
        yield forecast(*chooser.first_guess())
    for best in _staged(chooser.choices(), run):
        yield forecast(best.seconds, best.solutions)
    say, probes = run.stats.say, plural(chooser.probes, "trial")
    say(f"{best.engine}: about {best.seconds:.2g} s, the best of {probes}")
    if best.item is not None:
        symmetries, name = len(model.symmetries), model.item_names[best.item]
        say(f"{symmetries} symmetries limit {name} to {plural(len(best.cubes), 'case')}")
    yield from _begun(best.engine, best.cubes, question, run, forecast(*best[:2]))


def for_a_gpu(question: Question, run: Run) -> Steps:
    """The first engine that has a kernel for a GPU, and takes the model."""
    from puzzlec.solvers.gpu.driver import card

    card()  # before any planning, since there may be none
    for steps in (queens, table):
        if question.backend["engine"] in ("auto", steps.__name__):
            try:
                return (yield from steps(question, run))
            except Unfit as unfit:
                reason = str(unfit)
    raise UsageError(f"this search does not fit a GPU: {reason}; leave out --gpu")


def merge(question: Question, run: Run) -> Steps:
    """Even for a listing it counts first, which is cheaper and may show that there is nothing."""
    from puzzlec.solvers.backtrack.merge.engine import Merging

    backend = question.backend
    with run.stats.stage("planning"):
        engine = Merging(question.model, int(backend["memory"]), backend["vectors"], run)
    if not _is_named(question):
        yield from _layers(engine, run)
    # What is left is at worst the same again, with the arcs between the states.
    rest = Forecast(None) if _is_named(question) else Forecast(run.meter.seconds, True)
    if question.goal == "optimum":
        yield rest
        yield from engine.improve(run)
    else:
        yield from _begun(engine, [WHOLE], question, run, rest)


def _layers(engine: "Merging", run: Run) -> Steps:
    """Make the layers of a count, and tell from each what the later ones will need."""
    tally, frontier = engine.tally, engine.frontier
    most = frontier.most_states * costs.MERGED_STATE + frontier.n_levels * costs.KERNEL_CALL
    most = most if engine.model.edges is None else inf  # it leaves out a route's mates
    if most < _SOON:
        yield Forecast(most, is_steady=True, plan=engine)
        yield from tally.grow(run)
        return
    yield Forecast(2 * costs.COMPILING, plan=engine)  # a frontier is cheap, but its kernel is not
    states = 0
    for _ in tally.grow(run):
        if tally.is_finished or tally.states == states:
            yield None
            continue
        states, size, paths = tally.states, tally.waiting[-1].size, tally.paths_a_state
        # The guess holds while paths meet. If they do not, each layer is many times the last.
        doubt = max(1, size / _UNMERGED / paths**2)
        if len(tally.waiting) > 1:  # split for want of memory, which costs it dearly
            doubt *= 10
        left = tally.states_left * costs.MERGED_STATE * doubt**2 if size > _TELLING_LAYER else 0
        yield Forecast(min(most, left), is_steady=doubt == 1 and paths >= 2)


def beam(question: Question, run: Run) -> Steps:
    """It finds good solutions, and can never tell that there are no more."""
    from puzzlec.solvers.backtrack.beam.sites import Sites

    sites, backend = Sites(question.model), question.backend
    from puzzlec.solvers.backtrack.beam.engine import Beam

    run.stats.say("a beam search looks for few misfits")
    for advance in Beam(sites, int(backend["memory"]), backend["vectors"], run).improve(run):
        if question.goal != "optimum" and advance.solution is not None:
            yield Found(batch_of([advance.solution]))
            raise Unfit("it finds only one solution")
        if question.goal == "optimum":
            yield advance
            yield Forecast(run.meter.seconds * (_WIDE_GAP / _gap(question)) ** 2)
        else:
            yield None


def _gap(question: Question) -> int:
    """How many values are still open. The fewer, the more hope that a rival proves the best."""
    known = question.best.optimum
    if known is None or known.value is None or known.bound is None:
        return _WIDE_GAP
    return min(max(1, abs(known.value - known.bound)), _WIDE_GAP)


def _begun(
    engine: Engine, cubes: list[Cube], question: Question, run: Run, known: Forecast | None = None
) -> Steps:
    """The engine is ready: its forecast, and then its search."""
    engine.cubes = cubes
    if not _breaks_its_own_way(run):
        engine.model, engine.cubes = question.model, common_cubes(question.model, run)
    yield (known or Forecast(None))._replace(plan=engine)
    yield from searched(engine, question, run)


def _staged(choices: Iterator["Choice"], run: Run) -> Iterator["Choice"]:
    while True:
        with run.stats.stage("planning"):
            choice = next(choices, None)
        if choice is None:
            return
        yield choice


def _within(budget: float, steps: Steps, run: Run) -> Steps:
    for event in steps:
        yield event
        if run.meter.seconds > budget:
            raise Unfit("the search is long enough to be worth preparing")


def _is_named(question: Question) -> bool:
    return question.backend["engine"] != "auto"


def _breaks_its_own_way(run: Run) -> bool:
    return run.symmetry == "own" and run.passes


def _own_model(question: Question, run: Run) -> Model:
    """Without symmetries, if all backends are to break them alike."""
    return question.model if _breaks_its_own_way(run) else replace(question.model, symmetries=())


def _mirror_cubes(question: Question) -> list[Cube]:
    return symmetric_cubes(question.model) if question.wanted is None else [WHOLE]
