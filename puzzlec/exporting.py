"""A puzzle in the language of another solver."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

import puzzlec
from puzzlec.compiler import settings
from puzzlec.compiler.cnf.formula import Cnf
from puzzlec.compiler.errors import UsageError, quoted, suggestion
from puzzlec.compiler.export import comment, dimacs, dlx, listing, minizinc, minizinc_integer, xcsp3
from puzzlec.compiler.model import Model
from puzzlec.solvers.cp import VIEW, integer_model
from puzzlec.solvers.run import Run
from puzzlec.solvers.sat import Sat

Writer = Callable[[Model, Run], Iterable[str]]
#: The one target that is written from the spec, and not from its model.
ADDRESS = "puzzlink"


def _cnf(model: Model, run: Run, projection: str = "show", **encodings: str) -> Iterable[str]:
    sat = Sat(**encodings)
    return dimacs.lines(Cnf(model, sat["amo"], sat["card"]), (), run.check, projection=projection)


def _minizinc(model: Model, run: Run, view: str = VIEW.default) -> Iterable[str]:
    if view != "integer":
        return minizinc.lines(model)
    return minizinc_integer.lines(model, integer_model(model, run, connected=True))


_ENCODINGS = {key: Sat.settings[key].choices for key in ("amo", "card")}
#: Each target's writer, and the values of its options.
_TARGETS: dict[str, tuple[Writer, Mapping[str, Collection[str]]]] = {
    "model": (lambda model, run: listing.lines(model), {}),
    "dlx": (lambda model, run: dlx.lines(model), {}),
    "xcsp3": (lambda model, run: xcsp3.lines(model, integer_model(model, run)), {}),
    "minizinc": (_minizinc, {"view": VIEW.choices}),
    "cnf": (_cnf, {**_ENCODINGS, "projection": dimacs.PROJECTIONS}),
}
#: Each target's ending for a file, and how it writes a comment.
_FORMS: dict[str, tuple[str, Callable[[str], str]]] = {
    "model": ("txt", partial(comment, "#")),
    "dlx": ("dlx", partial(comment, "|")),
    "xcsp3": ("xml", xcsp3.xml_comment),
    "minizinc": ("mzn", partial(comment, "%")),
    "cnf": ("cnf", partial(comment, "c")),
}


def _name_of(target: str) -> str:
    return settings.split(target)[0].casefold()


def suffix_of(target: str) -> str:
    """It refuses a target that there is not."""
    if target.strip().casefold() == ADDRESS:
        return "txt"
    writer_for(target)
    return _FORMS[_name_of(target)][0]


def signed(lines: Iterator[str], target: str, spec: Sequence[str]) -> Iterator[str]:
    """With a comment that names our version, the spec and its overrides. An address has none."""
    name = _name_of(target)
    first = list(islice(lines, 1))  # a refusal comes before any line
    if name in _FORMS:
        origin = _FORMS[name][1](f"From puzzlec {puzzlec.__version__}: {' '.join(spec)}")
        first.insert(name in ("dlx", "xcsp3"), origin)  # their first line says what they are
    yield from first
    yield from lines


def writer_for(target: str) -> Writer:
    """For a target as `--to` names it."""
    name, chosen = settings.split(target)
    if (name := name.casefold()) not in _TARGETS:
        cure = "it takes no settings" if name == ADDRESS else suggestion(name, [*_TARGETS, ADDRESS])
        raise UsageError(f"cannot compile to {quoted(target if name == ADDRESS else name)}; {cure}")
    writer, choices = _TARGETS[name]
    settings.check(name, chosen, choices)
    return partial(writer, **chosen)
