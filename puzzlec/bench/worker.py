"""The process that makes one run: it reads a trial, keeps to its limits, and measures.

The time limit has two stages. At the timeout the run is asked to stop, which keeps its
counters. If it does not, the kernel kills the process, which needs no help from a stuck solver.
"""

import gc
import math
import os
import pickle
import resource
import signal
import sys
import threading
import time
from contextlib import closing, suppress
from importlib import import_module
from typing import NoReturn

from puzzlec.bench import machine
from puzzlec.bench.records import STAGES, Conditions, Measurement
from puzzlec.bench.study import Trial
from puzzlec.compiler.kind import Data
from puzzlec.job import Job, Unfinished
from puzzlec.puzzle import loads
from puzzlec.solvers.backend import Backend
from puzzlec.solvers.backtrack import Backtrack

_GRACE = 2  # seconds between asking a run to stop and killing it
_START_UP = 30  # seconds for loading a solver's libraries


def run(trial: Trial) -> Measurement:
    conditions = trial.conditions
    _kill_after(conditions.timeout + _START_UP, conditions)
    _warm_up(trial.backend)
    job = Job(
        trial.puzzle._kind,
        trial.backend,
        distinct=conditions.distinct,
        timeout=conditions.timeout if conditions.clock == "wall" else None,
        jobs=conditions.jobs,
        seed=trial.seed,
        passes=conditions.passes,
    )
    _kill_after(conditions.timeout + _GRACE, conditions)
    outside = machine.ended_children_cpu()
    if conditions.clock == "cpu":
        spent = time.process_time() + outside
        threading.Thread(target=_stop_in_time, args=(job, conditions, spent), daemon=True).start()
    first = None
    with suppress(Unfinished):
        first = _work(job, conditions)
    measurement = _measured(job, conditions, machine.ended_children_cpu() - outside)
    _kill_after(conditions.timeout + _START_UP, conditions)
    if first is not None and (broken := trial.puzzle._kind.judge(first)):
        measurement.status, measurement.count, measurement.message = "wrong", None, broken
    return measurement


def _warm_up(backend: Backend) -> None:
    """Importing a solver can take longer than a small run, and is no part of solving."""
    loads("kind: queens\nboard: 5").count(backend, jobs=1)
    if isinstance(backend, Backtrack) and backend["engine"] != "plain":
        import_module("llvmlite.binding")  # so small a puzzle did not need it


def _work(job: Job, conditions: Conditions) -> Data | None:
    """Do the task. If it lists solutions, return the first, to be judged off the clock."""
    if conditions.task == "count":
        job.count()
        return None
    with closing(job.solutions(1 if conditions.task == "first" else None)) as solutions:
        first = next(solutions, None)
        for _ in solutions:
            pass
    return first


def _measured(job: Job, conditions: Conditions, outside: float) -> Measurement:
    """`outside` is the CPU time of other programs that the backend ran."""
    stats = job.stats()
    for stage in "search", "total":
        stats["cpu"][stage] += outside
    in_time = stats[conditions.clock]["total"] <= conditions.timeout
    status = job.status if job.status != "interrupted" and in_time else "timeout"
    return Measurement(
        status=status,
        count=job.found if status == "complete" else None,
        found=job.found,
        cpu=_by_stage(stats["cpu"]),
        wall=_by_stage(stats["wall"]),
        peak_memory=machine.ProcessTree(os.getpid()).resident_bytes(),
        counters={name: int(value) for name, value in stats["counters"].items()},
        choices=stats["choices"],
    )


def _by_stage(seconds: dict[str, float]) -> dict[str, float]:
    """Whatever a backend does to prepare its search, such as planning, is its encoding."""
    times = {stage: seconds.get(stage, 0.0) for stage in ("total", "lowering", "passes")}
    times["solving"] = seconds["search"]
    times["encoding"] = sum(t for stage, t in seconds.items() if stage not in (*times, "search"))
    return {stage: round(float(times[stage]), 6) for stage in STAGES}


def _stop_in_time(job: Job, conditions: Conditions, spent_before: float) -> None:
    """One core spends no more than a second a second, so a run that ends early is never read."""
    left = conditions.timeout
    while left > 0:
        time.sleep(max(left, 0.05))
        ended = machine.ended_children_cpu()
        living = machine.ProcessTree(os.getpid()).living_children_cpu()
        left = conditions.timeout + spent_before - time.process_time() - ended - living
    job.run.stop()


def _kill_after(seconds: float, conditions: Conditions) -> None:
    if conditions.clock == "cpu":
        _, most = resource.getrlimit(resource.RLIMIT_CPU)
        limit = math.ceil(time.process_time() + seconds)
        limit = limit if most == resource.RLIM_INFINITY else min(limit, most)
        resource.setrlimit(resource.RLIMIT_CPU, (limit, most))
        seconds *= 10  # a run that sleeps spends no CPU, and one on a busy machine little
    signal.setitimer(signal.ITIMER_REAL, seconds)


def _die_with_the_study() -> None:
    os.read(sys.stdin.fileno(), 1)
    machine.ProcessTree(os.getpid()).kill()


def main(question: int, answer: int) -> NoReturn:
    threading.Thread(target=_die_with_the_study, daemon=True).start()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for limit in signal.SIGALRM, signal.SIGXCPU:
        signal.signal(limit, signal.SIG_DFL)
    gc.set_threshold(50_000)  # as the command line runs
    with os.fdopen(question, "rb") as file:
        trial = pickle.load(file)
    with os.fdopen(answer, "wb") as file:
        pickle.dump(run(trial), file)
    os._exit(0)  # a solver's thread may still be running


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
