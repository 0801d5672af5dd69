"""Written rules one scope at a time, as steps name them: "The sea has no pools: the block at"."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from puzzlec.compiler.kinds.logic import sentences as s
from puzzlec.compiler.kinds.logic.lowering import Decision, Origin, RuledLowering
from puzzlec.compiler.kinds.logic.lowering.scopes import joining_of
from puzzlec.compiler.kinds.logic.puzzle import LogicPuzzle
from puzzlec.compiler.model.names import address
from puzzlec.teaching.words import Cells, ScopedRule
from puzzlec.views.logic.demands import clue_name


def scoped_rules(
    lowering: RuledLowering, puzzle: LogicPuzzle, decisions: Sequence[Decision]
) -> list[ScopedRule]:
    """A rule of the whole board falls into its connection, and what it says of each spot."""
    model = lowering.model
    places: dict[Hashable, tuple[Origin, str, Cells]] = {}
    items, connections = defaultdict(list), defaultdict(list)

    def key_of(origin: Origin, spot: Cells | None) -> Hashable:
        clue = None if origin.scope == "line group" else origin.clue  # a path may name its end
        key = id(origin.rule), id(clue), origin.anchor or origin.cells or origin.label or spot
        if key not in places:
            places[key] = origin, *(_at_spot(puzzle, spot) if spot else _at_scope(puzzle, origin))
        return key

    for item in range(model.n_items):
        if (origin := lowering.item_origin(item)) and origin.rule:
            spot: Cells = ()
            if not (origin.cells or origin.anchor or origin.label):
                options = model.coverers.columns(item).tolist()
                spot = _spot([decisions[option] for option in options if option < len(decisions)])
            items[key_of(origin, spot)].append(item)
    for connection in range(len(model.connections or ())):
        if (origin := lowering.connection_origin(connection)) and origin.rule:
            connections[key_of(origin, None)].append(connection)
    return [
        ScopedRule(
            origin.rule.say,
            where,
            cells,
            origin.rule.sentence == "loop",
            tuple(rule.say for rule in origin.uses),
            lower=items[key],
            upper=items[key],
            connections=connections[key],
        )
        for key, (origin, where, cells) in places.items()
        if origin.rule
    ]


def may_grow(scope: s.Scope) -> bool:
    """Whether it is a group or a part, whose cells are yet to be found."""
    return bool(joining_of(scope) or {"part", "group"} & {*getattr(scope, "views", ())})


def cells_at(puzzle: LogicPuzzle, decision: Decision) -> Cells:
    """Those that it is about. A line along a side has one on either hand."""
    if decision.sort != "line" or puzzle.lines != "sides":
        return decision.at
    (row, column), (other_row, _) = decision.at
    behind = (row - 1, column) if row == other_row else (row, column - 1)
    return tuple(cell for cell in (behind, (row, column)) if cell in puzzle.board.numbered)


def _spot(decisions: list[Decision]) -> Cells:
    """The point where they all meet, if there is one; else all their points."""
    points = [set(decision.at) for decision in decisions]
    return tuple(sorted(set.intersection(*points) or set.union(*points))) if points else ()


def _at_spot(puzzle: LogicPuzzle, spot: Cells) -> tuple[str, Cells]:
    if puzzle.lines != "sides" or len(spot) > 1:
        return f"at {' '.join(map(address, spot))}" if len(spot) < 5 else "", spot
    [(row, column)] = spot
    corners = {
        (row - up, column - back): f"{('top', 'bottom')[up]} {('left', 'right')[back]}"
        for up in (0, 1)
        for back in (0, 1)
    }
    cells = tuple(cell for cell in corners if cell in puzzle.board.numbered)
    return f"the {corners[cells[0]]} corner of {address(cells[0])}", tuple(sorted(cells))


def _at_scope(puzzle: LogicPuzzle, origin: Origin) -> tuple[str, Cells]:
    scope, clue = origin.scope, origin.clue
    anchor = [origin.anchor] if origin.anchor in puzzle.board.numbered else []
    cells = tuple(
        dict.fromkeys([*filter(None, anchor), *(() if scope and may_grow(scope) else origin.cells)])
    )
    if clue and clue.numbers:
        return clue_name(clue).replace("the clue", "the", 1), cells
    if origin.anchor:
        return f"at {address(origin.anchor)}", cells
    if isinstance(scope, s.Window) and min(scope.rows, scope.columns) > 1:
        return f"the block at {address(cells[0])}", cells
    return origin.where.replace(" to ", " and " if len(cells) == 2 else " to "), cells
