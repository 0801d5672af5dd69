"""Counting and listing with any backend: extremes, passes, symmetry and threads."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from puzzlec.compiler.model import Model
from puzzlec.compiler.passes.cubes import Cube
from puzzlec.compiler.passes.symmetry import fixed_models, least_image, with_images
from puzzlec.compiler.passes.tighten import tighten
from puzzlec.solvers.backend import Backend, Plan
from puzzlec.solvers.run import Run
from puzzlec.solvers.threads import merged

_QUIET = 0.05  # seconds


class Term(NamedTuple):
    """A count is sum(times * the model's count) / sum(times). A raw count has one term."""

    name: str
    times: int
    model: Model


def prepared(model: Model, backend: Backend, run: Run) -> Model:
    """The model as a backend gets it: its extreme settled, and then the passes run."""
    model = settled(model, backend, run)
    with run.stats.stage("passes"):
        return tighten(model) if run.passes else model.essential()


def settled(model: Model, backend: Backend, run: Run) -> Model:
    """With `most` or `fewest` turned into a number, by asking for better until none is left."""
    if model.extreme is None:
        return model
    item, most = model.extreme
    model = best = replace(model, extreme=None)
    weights = np.zeros(model.n_options, np.int64)
    for option, weight in model.coverers[item]:
        weights[option] = weight
    lo, hi = int(model.lo[item]), int(min(model.hi[item], model.supply[item]))
    while lo <= hi:
        trial = prepared(replace(model, symmetries=()).bounded(item, lo, hi), backend, run)
        found = first_solution(trial, backend, run)
        if found is None:
            break
        value = int(weights[np.searchsorted(model.origin, trial.origin[list(found)])].sum())
        if not lo <= value <= hi:
            raise RuntimeError(f"{backend} broke the bounds of {model.item_names[item]}")
        best = model.bounded(item, value, value)
        lo, hi = (value + 1, hi) if most else (lo, value - 1)
    if best is not model:
        run.stats.say(
            f"the {'most' if most else 'fewest'} {model.item_names[item]}: {best.lo[item]}"
        )
    return best


def first_solution(model: Model, backend: Backend, run: Run) -> Sequence[int] | None:
    run = replace(run.child(), wanted=1)
    try:
        return next(solutions(model, backend, run), None)
    finally:
        run.stop()


def terms(model: Model, run: Run, *, distinct: bool) -> list[Term]:
    if not distinct:
        return [Term("identity", 1, model)]
    with run.stats.stage("passes"):
        return [
            Term(name, times, tighten(fixed) if run.passes and fixed is not model else fixed)
            for name, times, fixed in fixed_models(model)
        ]


def counts(model: Model, backend: Backend, run: Run) -> Iterator[int]:
    """Numbers that add up to the count of a prepared model."""
    plan = backend.plan(model, run, listing=False)

    def weighed(cubes: list[Cube], run: Run) -> Iterator[int]:
        """Sums of some milliseconds' work, since each one wakes the waiting threads."""
        total, told = 0, 0.0
        for cube in cubes:
            for found in plan.count(cube, run):
                total += cube.weight * found
                if total and (not plan.threaded or time.monotonic() > told + _QUIET):
                    yield total
                    total, told = 0, time.monotonic()
        yield total

    if not plan.threaded or run.jobs == 1:
        return weighed(plan.cubes, run)
    cubes = _shared_out(plan, run)
    count = min(len(cubes), 300 * run.jobs)
    shares = [cubes[first::count] for first in range(count)]
    return merged([partial(weighed, share) for share in shares], run.jobs, run)


def solutions(model: Model, backend: Backend, run: Run) -> Iterator[Sequence[int]]:
    """Every solution of a prepared model."""
    plan = backend.plan(model, run, listing=True)

    def listed(cube: Cube, run: Run) -> Iterator[Sequence[int]]:
        for solution in plan.solutions(cube, run):
            yield from with_images(model, cube, solution)

    if not plan.threaded or run.jobs == 1:
        for cube in plan.cubes:
            yield from listed(cube, run)
    else:
        parts = [partial(listed, cube) for cube in _shared_out(plan, run)]
        with closing(merged(parts, run.jobs, run)) as found:
            yield from found


def one_of_each_class(
    model: Model, found: Iterator[Sequence[int]], run: Run
) -> Iterator[Sequence[int]]:
    """A full listing keeps each class's least member. A short one cannot wait for that."""
    seen: set[tuple[int, ...]] = set()
    for solution in found:
        least = least_image(model, solution)
        if run.wanted is None:
            if least == tuple(sorted(solution)):
                yield least
        elif least not in seen:
            seen.add(least)
            yield least


def _shared_out(plan: Plan, run: Run) -> list[Cube]:
    """The plan's cubes, split until none is a large part of one thread's work; large ones first."""
    if len(plan.cubes) > 100 * run.jobs:
        return plan.cubes
    with run.stats.stage("splitting"):
        cubes = dict(zip(plan.cubes, plan.effort(plan.cubes), strict=True))
        thread = sum(cubes.values()) / run.jobs
        for _ in range(16 * run.jobs):
            run.check()
            largest = max(cubes, key=cubes.__getitem__, default=None)
            if (
                largest is None
                or cubes[largest] < thread / 30
                or (parts := plan.split(largest)) is None
            ):
                break
            effort = cubes.pop(largest)
            if effort > thread / 2:
                cubes.update(zip(parts, plan.effort(parts), strict=True))
            else:  # no part can hold up the end for long, so probing them would not pay
                cubes.update((part, effort / len(parts)) for part in parts)
    run.stats.say(f"{len(cubes)} cubes on {run.jobs} threads")
    return sorted(cubes, key=cubes.__getitem__, reverse=True)
