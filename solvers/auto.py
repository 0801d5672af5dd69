"""The default backend."""

from puzzlec.solvers.backtrack import Backtrack


class Auto(Backtrack):
    """Backtracking."""

    name = "auto"
