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
from typing import NoReturn

from puzzlec.bench import machine
from puzzlec.bench.records import STAGES, Conditions, Measurement
from puzzlec.bench.study import Trial
from puzzlec.compiler.kind import Data
from puzzlec.job import Job, Unfinished
from puzzlec.puzzle import loads

_GRACE = 2  # seconds between asking a run to stop and killing it
_START_UP = 30  # seconds for loading a solver's libraries
_WARM_UP = "kind: queens\nboard: 5"


def run(trial: Trial) -> Measurement:
    conditions = trial.conditions
    _kill_after(conditions.timeout + _START_UP, conditions)
    # Importing a solver can take longer than a small run, and is no part of solving.
    loads(_WARM_UP).count(trial.backend, jobs=1)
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
    if conditions.clock == "cpu":
        signal.signal(signal.SIGPROF, lambda *_: job.run.stop())
        signal.setitimer(signal.ITIMER_PROF, conditions.timeout)
    first = None
    with suppress(Unfinished):
        first = _work(job, conditions)
    measurement = _measured(job, conditions)
    _kill_after(conditions.timeout + _START_UP, conditions)
    if first is not None and (broken := trial.puzzle._kind.judge(first)):
        measurement.status, measurement.count, measurement.message = "wrong", None, broken
    return measurement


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


def _measured(job: Job, conditions: Conditions) -> Measurement:
    stats = job.stats()
    in_time = stats[conditions.clock]["total"] <= conditions.timeout
    status = job.status if job.status != "interrupted" and in_time else "timeout"
    return Measurement(
        status=status,
        count=job.found if status == "complete" else None,
        found=job.found,
        cpu=_by_stage(stats["cpu"]),
        wall=_by_stage(stats["wall"]),
        peak_memory=machine.resident_bytes(os.getpid()),
        counters={name: int(value) for name, value in stats["counters"].items()},
        choices=stats["choices"],
    )


def _by_stage(seconds: dict[str, float]) -> dict[str, float]:
    """Whatever a backend does to prepare its search, such as compiling, is its encoding."""
    times = {stage: seconds.get(stage, 0.0) for stage in ("total", "lowering", "passes")}
    times["solving"] = seconds["search"]
    times["encoding"] = sum(t for stage, t in seconds.items() if stage not in (*times, "search"))
    return {stage: round(float(times[stage]), 6) for stage in STAGES}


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
    os.killpg(os.getpid(), signal.SIGKILL)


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
