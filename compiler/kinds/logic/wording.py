"""Our own words for a rule that has no `say`."""

from collections.abc import Iterable

from puzzlec.compiler.errors import listed
from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.puzzle import INWARDS

_FILTERS = {
    "cell": "on the board",
    "value": "filled",
    "rim": "on the rim",
    "visited": "on a line",
    "straight": "passed straight through",
    "turn": "turned in",
    "inside": "inside the loop",
    "below": "level with it or lower",
    "facing": "pointing at it",
    "clue": "what the clue says",
}
_SCOPES = {
    "board": "the board",
    "collinear": "each straight line",
    "border": "each pair across a border",
    "line group": "each network of lines",
}
_VIEWS = {
    "itself": "the cell",
    "neighbours": "the neighbours",
    "corners": "the diagonal neighbours",
    "around": "the surroundings",
    "behind": "the cell at the back",
    "linked": "the linked cells",
}


def worded(sentence: s.Sentence) -> str:
    if sentence == "loop":
        return "The lines are one loop"
    if sentence == "connected lines":
        return "The lines are in one piece"
    if sentence == "no loop":
        return "The lines close no loop"
    if isinstance(sentence, s.Paired):
        one, other = cells_that(sentence.one), cells_that(sentence.other)
        return f"The {one} pair off with {other} beside them"
    if isinstance(sentence, s.Rectangles):
        return f"With the triangles' white halves, the {cells_that(sentence.of)} make rectangles"
    if isinstance(sentence, s.Connected):
        return f"The {cells_that(sentence.of)} are in one piece"
    where = listed(map(_scope, sentence.scopes))
    if sentence.only != "cell":
        where += f", taking only the {cells_that(sentence.only)}"
    return f"In {where}, {_measure(sentence.measure)}"


def cells_that(passing: s.Filter) -> str:
    return "cells" if passing == "cell" else f"cells that are {_filter(passing)}"


def _either(texts: Iterable[str]) -> str:
    return listed(texts, "or")


def _filter(passing: s.Filter) -> str:
    match passing:
        case s.HasValue(value):
            return str(value)
        case s.HasClue(name):
            return f"marked {name}"
        case s.AnyOf(members):
            return _either(map(_filter, members))
        case s.Not(s.AnyOf(members)) if len(members) > 1:
            return f"neither {listed(map(_filter, members), 'nor')}"
        case s.Not(member):
            return f"not {_filter(member)}"
        case s.Same(of):
            return "of its value" if of == "value" else f"in its {of}"
        case s.Plus(target):
            return f"its value plus {_target(target)}"
        case s.Within(steps):
            return "no farther away than its value" if steps is None else f"at most {steps} away"
        case s.Between(one, other, only):
            between = f"between one that is {_filter(one)} and one that is {_filter(other)}"
            return between if only == "cell" else f"{_filter(only)} and {between}"
    return _FILTERS[str(passing)]


def _scope(scope: s.Scope) -> str:
    match scope:
        case s.Window(rows, columns):
            return f"each {rows}x{columns} window"
        case s.Pair(rows, columns):
            return f"each pair of cells {rows} by {columns} apart"
        case s.Paths(name):
            return f"each path {name}"
        case s.Steps(name):
            return f"each step of a path {name}"
        case s.Unmarked(names):
            return f"each pair of neighbours with no {listed(names, 'or')} between them"
        case s.Listed(_, names):
            return listed(names)
        case s.Run(through):
            return f"each strip of {cells_that(through)}"
        case s.Group(of):
            return f"each group of {cells_that(of)}"
        case s.Anchors(at, views):
            anchor = "each cell" if at == "cell" else f"each cell that is {_filter(at)}"
            if isinstance(at, s.HasClue):
                sides = (side for side, way in INWARDS.items() if way == scope.side)
                anchor = f"each {next(sides, scope.sort or at.name)} clue"
            return anchor if views == ("itself",) else f"{listed(map(_view, views))} of {anchor}"
    return _SCOPES.get(scope, f"each {scope}")


def _view(view: s.View) -> str:
    if isinstance(view, str):
        return _VIEWS.get(view, f"the {view}")
    noun = "ray" if isinstance(view, s.Ray) else "sight"
    return f"the {noun} (over {cells_that(view.through)})"


def _target(target: s.Target) -> str:
    match target:
        case s.Span(least, None):
            return f"at least {least}"
        case s.Span(least, most):
            if least == most:
                return str(least)
            return f"{least} to {most}" if least else f"at most {most}"
        case s.OneOf(members):
            return _either(map(_target, members))
        case s.Lengths(members):
            return " then ".join(map(_target, members)) or "0"
        case s.Other(member):
            return f"anything but {_target(member)}"
        case "clue":
            return "the clue's number"
        case "half":
            return "half the number of cells"
        case "first":
            return "the first cell's value"
    return "anything"


def _measure(measure: s.Measure) -> str:
    match measure:
        case s.Count(passing, s.Span(0, 0)) if passing != "cell":
            return f"no cell is {_filter(passing)}"
        case s.Count(passing, target):
            return f"the number of {cells_that(passing)} is {_target(target)}"
        case s.All(passing):
            return f"every cell is {_filter(passing)}"
        case s.Arithmetic(operation, target, of):
            return f"the {operation} of the {of}s is {_target(target)}"
        case s.First(passing):
            return f"the first cell is {_filter(passing)}"
        case s.Weighted(weights, target):
            return f"the values times {listed(weights)} add up to {_target(target)}"
        case s.Has():
            return "the clue's numbers are among the values"
        case s.Complete():
            return "every value is there"
        case s.Consecutive():
            return "the values are consecutive, in any order"
        case s.EqualSums(by):
            return f"the stretches within a {by} have equal sums"
        case s.Enclosed():
            return "the other values lie between the first and the last"
        case s.Ring(passing, lengths):
            return (
                f"the stretches of {cells_that(passing)} measure {_target(lengths)}, in any order"
            )
        case s.Length(target):
            return f"the number of lines within is {_target(target)}"
        case s.Symmetric():
            return "the shape is the same after half a turn about it"
        case s.Fleet():
            return "the shape is one of the fleet, and all of the fleet is there"
        case s.Distinct(of):
            return f"no {of} repeats"
        case s.Equal(of):
            return f"all {of}s are equal"
        case s.Order(strict):
            return "the values rise" if strict else "the values never fall"
        case s.Visible(target):
            return f"the number of values that exceed all before them is {_target(target)}"
        case s.Runs(passing, target):
            return f"the stretches of {cells_that(passing)} measure {_target(target)}"
        case s.Lines(target):
            return f"the number of lines at the outline is {_target(target)}"
        case s.Borders(target):
            return f"the number of borders crossed is {_target(target)}"
        case s.Shape(names=names):
            return f"the shape is {_either(map(_shape, names))}"
        case s.Differ(by, touching):
            differ = {"values": "values differ", "clue": "clues differ"}.get(by, f"{by} differs")
            return f"the {differ} from every other{' that it touches' if touching else ''}"
        case s.Either(members):
            return ", or ".join(map(_measure, members))


def _shape(name: str) -> str:
    if name == "rectangle":
        return "a rectangle"
    if name == "l":
        return "an L"
    return f"one of the {name}" if name.isalpha() else name
