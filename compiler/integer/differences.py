"""All-different, from items that are covered at most once.

Let some variables' options each cover one item of a family. The variables then differ in their
items. Often the item is the value plus an offset for the variable, as a diagonal is the column plus
the row. If it is not, as with the tile of a turned tile, a helper variable names the item.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence

from puzzlec.compiler.integer.draft import Draft
from puzzlec.compiler.integer.model import Literal
from puzzlec.compiler.model import Model
from puzzlec.compiler.model.graphs import floods
from puzzlec.compiler.rules.records import AllDifferent

#: For each variable, the item of each value that has one.
Scope = dict[int, dict[int, int]]


def from_items(draft: Draft, model: Model, items: Sequence[int], noun: str) -> list[int]:
    """Rules for these at-most-once items of one family. Gives those that they say all about."""
    said = []
    for takers in _layers(draft, model, items):
        for scope in _scopes(takers):
            used = {item for item_of in scope.values() for item in item_of.values()}
            if len(scope) > 1 and len(used) > 1 and differ(draft, scope, noun):
                is_full = len(scope) == len(used) and _is_total(draft, scope)
                said += [item for item in used if is_full or not model.lo[item]]
    return said


def differ(draft: Draft, scope: Scope, noun: str) -> bool:
    """Say that no two of the variables have the same item, if an all-different can."""
    if (offsets := _offsets(draft, scope)) is None:
        if not _is_total(draft, scope):
            return False
        first = min(min(item_of.values()) for item_of in scope.values())
        offsets = {}
        for variable, item_of in scope.items():
            name, values, _ = draft.variables[variable]
            column = [item_of[value] - first + 1 for value in values]
            helper = draft.helper(f"the {noun} of {name}", column)
            draft.derive(helper, variable, column)
            offsets[helper] = 0
    variables, least = tuple(sorted(offsets)), min(offsets.values())
    draft.rules.append(AllDifferent(variables, tuple(offsets[v] - least for v in variables)))
    return True


def _layers(draft: Draft, model: Model, items: Sequence[int]) -> Iterator[dict[int, list[Literal]]]:
    """Runs of items that share no option, each item with its literals."""
    layer: dict[int, list[Literal]] = {}
    seen: set[int] = set()
    for item in items:
        options = model.coverers.columns(item).tolist()
        if not seen.isdisjoint(options):
            yield layer
            layer, seen = {}, set()
        seen.update(options)
        layer[item] = [draft.literals[option][0] for option in options]
    yield layer


def _scopes(takers: Mapping[int, list[Literal]]) -> Iterator[Scope]:
    """The variables that compete for items. Each shares one with some variable before it."""
    whole: Scope = defaultdict(dict)
    for item, literals in takers.items():
        for variable, value, _ in literals:
            whole[variable][value] = item
    unseen = dict(takers)

    def rivals(variable: int) -> list[int]:
        return [x.variable for item in whole[variable].values() for x in unseen.pop(item, ())]

    return ({variable: whole[variable] for variable in scope} for scope in floods(whole, rivals))


def _is_total(draft: Draft, scope: Scope) -> bool:
    return all(len(item_of) == len(draft.variables[v].values) for v, item_of in scope.items())


def _offsets(draft: Draft, scope: Scope) -> dict[int, int] | None:
    """Offsets with which two variables are equal just if they have the same item."""
    offsets: dict[int, int] = {}
    sum_of: dict[Hashable, int] = {}
    for variable, item_of in scope.items():
        known = (sum_of[item] - value for value, item in item_of.items() if item in sum_of)
        offset = offsets[variable] = next(known, 0)
        for value in draft.variables[variable].values:
            # A value without an item, such as a corner's diagonal, must equal no other.
            item = item_of.get(value, (variable, value))
            if sum_of.setdefault(item, value + offset) != value + offset:
                return None
    return offsets if len({*sum_of.values()}) == len(sum_of) else None
