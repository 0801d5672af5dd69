"""Where the parts of a model come from, for whoever speaks of them in the rules' own words."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from puzzlec.compiler.kinds.logic.puzzle import OUTSIDE, Clue
from puzzlec.compiler.kinds.logic.sentences import Cell, Rule, Scope
from puzzlec.compiler.model.names import address


class Decision(NamedTuple):
    """What a visible option says."""

    sort: Literal["cell", "line", "join"]
    #: The cell; a line's two ends; or two cells side by side, which are in one part or not.
    at: tuple[Cell, ...]
    value: Hashable  # the cell's value; the line's width, 0 for none; whether they are in one part


@dataclass(slots=True, eq=False)
class Origin:
    """One rule in one scope; or, with no rule, the given value of the one cell."""

    rule: Rule | None
    scope: Scope | None = None  # None if the rule speaks of all its scopes at once
    cells: tuple[Cell, ...] = ()  # those that the scope may have
    anchor: Cell | None = None  # or the cell that a group, part or run is known by
    clue: Clue | None = None
    #: Other rules that were taken for granted. There are none in a plain lowering.
    uses: tuple[Rule, ...] = ()
    label: str = ""  # in place of a scope: what the rule says of one sort of them

    @property
    def family(self) -> str:
        """Scopes that share no cell are one family, so that counting arguments can use them."""
        if self.rule is None:
            return "given"
        if self.scope == "collinear" and len(self.cells) > 1:
            (top, left), (row, column) = self.cells[:2]
            sort = "row" if row == top else "column" if column == left else None
        else:
            sort = self.scope if self.scope in ("row", "column", "box", "region") else None
        name = f'rule "{self.rule.say}"'  # or "say: piece" would join the family of the pieces
        return f"{name} (each {sort})" if sort else name

    def __str__(self) -> str:
        if self.rule is None:
            return f"the given at {address(self.cells[0])}"
        return f"{self.rule.say}: {self.where}" if self.where else self.rule.say

    @property
    def where(self) -> str:
        if self.clue and self.clue.name == OUTSIDE and self.clue.direction:
            (row, column), is_across = self.clue.place, self.clue.direction[0] == 0
            return f"{self.clue.text} at " + (f"row {row}" if is_across else f"column {column}")
        if self.clue:
            return f"{self.clue.text or self.clue.name} at {self.clue.where}"
        if self.anchor:
            return f"at {address(self.anchor)}"
        if not self.cells or self.scope == "board":
            return self.label
        first, last = self.cells[0], self.cells[-1]
        if self.scope in ("row", "column"):
            return f"{self.scope} {first[self.scope == 'column']}"
        if self.scope in ("box", "region"):
            return f"the {self.scope} at {address(first)}"
        return address(first) if first == last else f"{address(first)} to {address(last)}"
