"""Runs one trial in a process of its own, and turns any end of that process into a row."""

import os
import pickle
import signal
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from msgspec.structs import asdict

from puzzlec.bench import machine
from puzzlec.bench.records import Measurement, Row
from puzzlec.bench.study import Trial

_POLL = 0.02  # seconds between looks at the memory
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


def measure(trial: Trial) -> Row:
    """A cluster's workers call this too. The files have no names, so a kill leaves none."""
    with TemporaryFile() as question, TemporaryFile() as answer, TemporaryFile() as log:
        pickle.dump(trial, question)
        question.seek(0)
        start = time.perf_counter()
        ending, peak = _run(question, answer, log, trial.conditions.memory)
        answer.seek(0)
        if ending == 0 and (pickled := answer.read()):
            measurement: Measurement = pickle.loads(pickled)
        else:
            measurement = _post_mortem(ending, log)
            measurement.wall = {"total": round(time.perf_counter() - start, 6)}
    measurement.peak_memory = max(peak, measurement.peak_memory or 0)
    if measurement.peak_memory > trial.conditions.memory and measurement.status != "wrong":
        measurement.status, measurement.count, measurement.message = "memory", None, ""
    measurement.machine = machine.description()
    instance, backend, repeat = trial.key
    return Row(
        instance=instance, backend=backend, repeat=repeat, seed=trial.seed, **asdict(measurement)
    )


def _run(question: IO[bytes], answer: IO[bytes], log: IO[bytes], memory: int) -> tuple[int, int]:
    """The worker's exit status and its peak of memory. It keeps to the time limit by itself."""
    files = question.fileno(), answer.fileno()
    search_path = os.pathsep.join(str(Path(folder).absolute()) for folder in sys.path)
    peak = 0
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "puzzlec.bench.worker", *map(str, files)],
        stdin=subprocess.PIPE,  # its closing tells the worker that we are gone
        stdout=log,
        stderr=log,
        pass_fds=files,
        env=os.environ | _ONE_THREAD | {"PYTHONPATH": search_path, "PYTHONHASHSEED": "0"},
        start_new_session=True,  # so that Ctrl-C is not recorded as a crash
    ) as worker:
        tree = machine.ProcessTree(worker.pid)
        try:
            while worker.poll() is None and peak <= memory:
                peak = max(peak, tree.resident_bytes())
                time.sleep(_POLL)
        finally:
            tree.kill()
    return worker.returncode, peak


def _post_mortem(ending: int, log: IO[bytes]) -> Measurement:
    if -ending in (signal.SIGALRM, signal.SIGXCPU):
        clock = "wall-clock" if -ending == signal.SIGALRM else "CPU"
        return Measurement(status="timeout", message=f"killed at the hard limit of {clock} time")
    log.seek(max(0, log.seek(0, os.SEEK_END) - 2000))
    last_words = log.read().decode(errors="replace").strip().rpartition("\n")[2][:300]
    if "MemoryError" in last_words or "bad_alloc" in last_words:
        return Measurement(status="memory", message=last_words)
    cause = f"exit status {ending}" if ending >= 0 else signal.strsignal(-ending)
    return Measurement(status="crash", message=": ".join(filter(None, [cause, last_words])))
