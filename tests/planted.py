"""Backends with one planted fault each. None uses symmetry, so its fault happens once."""

import time
from itertools import islice

from puzzlec.compiler.errors import UsageError
from puzzlec.compiler.passes.cubes import WHOLE
from puzzlec.solvers.backend import Backend, Plan
from puzzlec.solvers.backtrack import plain


class Honest(Backend):
    def plan(self, model, run, *, listing):
        return Plan(self, model, [WHOLE])

    def solutions(self, model, run):
        return plain.solutions(model, run)


class Loses(Honest):
    def solutions(self, model, run):
        return islice(super().solutions(model, run), 1, None)


class Repeats(Honest):
    def solutions(self, model, run):
        yield from islice(super().solutions(model, run), 1)
        yield from super().solutions(model, run)


class RepeatsOneForAnother(Honest):
    def solutions(self, model, run):
        found = list(super().solutions(model, run))
        return iter(found[1:2] + found[1:])


class Swaps(Honest):
    """Its count is right, but one solution is the first few options."""

    def solutions(self, model, run):
        for place, found in enumerate(super().solutions(model, run)):
            yield found if place else range(len(found))


class Miscounts(Honest):
    def plan(self, model, run, *, listing):
        class OneTooMany(Plan):
            def count(self, cube, run):
                return iter([1, *super().count(cube, run)])

        return OneTooMany(self, model, [WHOLE])


class Crashes(Honest):
    def solutions(self, model, run):
        raise KeyError("planted")


class Refuses(Honest):
    def solutions(self, model, run):
        raise UsageError("this model does not fit")


class Stalls(Honest):
    """Out of time after one solution."""

    def solutions(self, model, run):
        yield from islice(super().solutions(model, run), 1)
        while True:
            run.check()
            time.sleep(0.01)
