"""How the entries of each constraint become paths, clues and rules."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import combinations, pairwise
from typing import Any

import msgspec

from puzzlec.compiler.errors import quoted
from puzzlec.importers.draft import merged
from puzzlec.importers.puzzlink.codes import EMPTY, Unsupported
from puzzlec.importers.puzzlink.layers import Cell, LayeredPuzzle, scopes_of

Cells = list[Cell]
SCOPES: dict[str, Callable[[Cells], Iterable[Iterable[Cell]]]] = {
    "": lambda line: [],
    "pairs": lambda line: combinations(line, 2),
    "threes": lambda line: [line[i : i + 3] for i in range(max(1, len(line) - 2))],
    "mirrored": lambda line: [(line[i], line[~i]) for i in range(len(line) // 2)],
}


class Entry(msgspec.Struct, forbid_unknown_fields=True, rename="camel"):
    """One mark of a constraint. Its cells are named as in `R1C2`."""

    cell: str = ""
    cells: list[str] = []
    clone_cells: list[str] = []
    lines: list[list[str]] = []
    direction: str = ""
    value: str | int | None = None
    values: list[int] = []
    outline_c: Any = None  # colours
    font_c: Any = None

    @property
    def text(self) -> str:
        return " ".join(map(str, self.values)) if self.value is None else str(self.value).strip()


class Constraint(msgspec.Struct, forbid_unknown_fields=True):
    into: str = ""
    name: str = ""
    value: str = ""
    usual: dict[str, str] = {}
    scopes: str = ""
    rules: list[dict[str, Any]] = []
    keys: dict[str, Any] = {}
    unless: list[str] = []
    side: int = 0


def place(name: str) -> Cell:
    if not (found := re.fullmatch(r"R([0-9]{1,2})C([0-9]{1,2})", name, re.IGNORECASE)):
        raise Unsupported(f"a cell named {quoted(name)}")
    return int(found[1]) - 1, int(found[2]) - 1


class Sudoku:
    """Each method that `into` names takes one entry, and the name that the entry has here."""

    def __init__(self, side: int, regions: list[Cells], marks: dict[str, list[Entry]]) -> None:
        self.side, self.regions, self.marks = side, regions, marks
        self.grid = LayeredPuzzle(side, side)
        self.keys: dict[str, Any] = {}
        self.names = defaultdict[str, list[str]](list)  # those that each key's entries have here
        self.constraint = Constraint()
        self.scopes: list[Iterable[Cell]] = []

    def add(self, key: str, constraint: Constraint) -> None:
        self.constraint, self.scopes = constraint, []
        for entry in self.marks[key]:
            if not re.fullmatch(constraint.value, entry.text):
                raise Unsupported(f'"{key}" with the value {quoted(entry.text)}')
            name = constraint.usual.get(entry.text) or constraint.name.replace("$", entry.text)
            self.names[key].append(name)
            if constraint.into:
                getattr(self, constraint.into)(entry, name)
            if entry.text not in constraint.usual:
                template = msgspec.json.encode(constraint.keys)
                self._add(msgspec.json.decode(template.replace(b"$", entry.text.encode())))
        for rule in constraint.rules:
            self.rule(self.scopes, **rule)

    def rule(self, scopes: list[Iterable[Cell]], **keys: Any) -> None:
        if scopes:
            self._add({"rules": [{"each": scopes_of(scopes)} | keys]})

    def paths(self, entry: Entry, name: str) -> None:
        for line in self._draw(name, entry.lines or [entry.cells]):
            self.scopes += SCOPES[self.constraint.scopes](line)

    def steps(self, entry: Entry, name: str) -> None:
        """Only neighbours on a line matter, so one that meets itself can be cut into its steps."""
        for line in entry.lines:
            self._draw(name, [line] if len({*line}) == len(line) else [*map(list, pairwise(line))])

    def sets(self, entry: Entry, name: str) -> None:
        """The order does not matter, so a line that meets itself has that cell once."""
        entry.lines = [[*dict.fromkeys(line)] for line in entry.lines]
        self.paths(entry, name)

    def numbered_paths(self, entry: Entry, name: str) -> None:
        path = {"cells": [[*cell] for cell in self._cells(entry.cells)], "clue": entry.text or "?"}
        self._add({"paths": {name: [path]}})

    def diagonals(self, entry: Entry, name: str) -> None:
        if entry.direction not in ("UL", "UR", "DL", "DR"):
            raise Unsupported(f"a diagonal in the direction {quoted(entry.direction)}")
        down, across = (1 if letter in "DR" else -1 for letter in entry.direction)
        r, c = place(entry.cell)
        ray = [(r + down * step, c + across * step) for step in range(1, self.side + 1)]
        entry.cells = [f"R{r + 1}C{c + 1}" for r, c in ray if self._has((r, c))]
        self.numbered_paths(entry, name)

    def rising_diagonal(self, entry: Entry, name: str) -> None:
        self._add({"paths": {name: [[[self.side - 1 - i, i] for i in range(self.side)]]}})

    def falling_diagonal(self, entry: Entry, name: str) -> None:
        self._add({"paths": {name: [[[i, i] for i in range(self.side)]]}})

    def clues(self, entry: Entry, name: str) -> None:
        [cell] = self._cells([entry.cell])
        self.grid.words[cell] = ",".join(filter(None, [self.grid.words.get(cell), name]))

    def outside(self, entry: Entry, name: str) -> None:
        r, c = place(entry.cell)
        sides = {"top": r == -1, "bottom": r == self.side, "left": c == -1, "right": c == self.side}
        found = [side for side in sides if sides[side]]
        index = c if sides["top"] or sides["bottom"] else r
        if len(found) != 1 or not 0 <= index < self.side:
            raise Unsupported(f"a clue at {entry.cell}, which faces no row or column")
        words = self.keys.setdefault(found[0], [EMPTY] * self.side)
        words[index] = f"{words[index]} {name}".removeprefix(f"{EMPTY} ")

    def arrows(self, entry: Entry, name: str) -> None:
        """A line starts in the circle. A pill is a circle of several cells, read as one number."""
        pill = sorted(entry.cells, key=place)
        for line in entry.lines:
            if not set(line[:1]) & set(pill) or len(line) < 2:
                raise Unsupported("an arrow that does not leave its circle")
            [path] = self._draw(name if len(pill) == 1 else "pill arrow", [pill + line[1:]])
            if len(pill) > 1:
                if self.side > 9:
                    raise Unsupported("an arrow from a pill, with digits above 9")
                weights = [10**power for power in reversed(range(len(pill)))] + [-1] * len(line[1:])
                self.rule([path], weights=weights, sum=0, say="An arrow adds up to its pill")
                say = f"A pill arrow starts with a number of {len(pill)} digits"
                self._add({"rules": [{"each": "pill arrow", "size": "any", "say": say}]})

    def double_arrows(self, entry: Entry, name: str) -> None:
        for line in self._draw(name, entry.lines):
            weights = [1, *[-1] * (len(line) - 2), 1]
            self.rule([line], weights=weights, sum=0, say="A line adds up to its two circles")

    def zippers(self, entry: Entry, name: str) -> None:
        for line in self._draw(name, entry.lines):
            pairs = [[*pair] for pair in SCOPES["mirrored"](line)]
            middle = [[line[len(line) // 2]]] * (len(line) % 2)
            for one, other in pairwise(pairs + middle):
                weights, say = (
                    [1, 1, *[-1] * len(other)],
                    "A zipper's pairs and middle have one sum",
                )
                self.rule([one + other], weights=weights, sum=0, say=say)

    def indexers(self, entry: Entry, name: str) -> None:
        """If the cell in column 5 holds 3, column 3 holds 5: so not 3 and then any other digit."""
        [cells], base = self._draw(name, [entry.cells]), self.side + 1
        noun, axis = name.split()[0], int(name.startswith("column"))
        say = f"An indexer in {noun} n names the {noun} in which its line holds the digit n"
        for own, digit in (
            (a, b) for a in sorted({c[axis] for c in cells}) for b in range(1, base)
        ):
            pointers = [cell for cell in cells if cell[axis] == own]
            pairs = [[(r, c), (r, digit - 1) if axis else (digit - 1, c)] for r, c in pointers]
            others = [digit * base + other for other in range(1, base) if other != own + 1]
            if digit != own + 1:
                self.rule([*pairs], weights=[base, 1], sum={"not": others}, say=say)

    def clones(self, entry: Entry, name: str) -> None:
        one, other = self._draw(name, [entry.cells, entry.clone_cells])
        if len(one) != len(other):
            raise Unsupported("a clone of another size than its cage")
        self.scopes += [pair for pair in zip(one, other, strict=True) if pair[0] != pair[1]]

    def places_in_boxes(self, entry: Entry, name: str) -> None:
        self.scopes += zip(*self.regions, strict=True)

    def unmarked(self, entry: Entry, name: str) -> None:
        names = [name for key in self.constraint.unless for name in self.names[key]]
        each = {"unmarked": sorted({*names})} if names else {"pair": [0, 1]}
        self._add({"rules": [{"each": each} | rule for rule in self.constraint.rules]})

    def _has(self, cell: Cell) -> bool:
        return 0 <= min(cell) <= max(cell) < self.side

    def _cells(self, names: list[str]) -> Cells:
        if not names or not all(map(self._has, map(place, names))):
            raise Unsupported(f"a mark on {quoted(' '.join(names))}, which is not on the board")
        return [*map(place, names)]

    def _draw(self, name: str, lines: list[list[str]]) -> list[Cells]:
        paths = [*map(self._cells, lines)]
        self._add({"paths": {name: [[[*cell] for cell in path] for path in paths]}})
        return paths

    def _add(self, keys: dict[str, Any]) -> None:
        rules = [rule for rule in keys.get("rules", []) if rule not in self.keys.get("rules", [])]
        self.keys = merged(self.keys, keys | {"rules": rules})
