"""A puzzle in the making, and the keys that write it down."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import product, zip_longest
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np

from puzzlec.compiler.geometry.board import FREE, WALL, Board
from puzzlec.compiler.geometry.grids import SQUARE
from puzzlec.compiler.kinds.logic.kind import Logic
from puzzlec.compiler.kinds.logic.puzzle import (
    ARROWS,
    INWARDS,
    OUTSIDE,
    Clue,
    LogicPuzzle,
    places_outside,
)
from puzzlec.compiler.kinds.logic.sentences import Cell, Value
from puzzlec.importers.draft import OnePerLine, picture

Cells = tuple[Cell, ...]
_ARROW_OF = {step: arrow for arrow, step in ARROWS.items()}


class Given(NamedTuple):
    place: Cell
    value: Value


class Path(NamedTuple):
    name: str
    cells: Cells
    clue: Clue | None = None


Mark = Clue | Given | Path


class Draft(NamedTuple):
    walls: frozenset[Cell] = frozenset()  # holes, except where a clue stands on one
    regions: tuple[Cells, ...] = ()
    strips: tuple[Path, ...] = ()  # paths that cover the board
    marks: tuple[Mark, ...] = ()

    @property
    def clues(self) -> tuple[Clue, ...]:
        return tuple(mark for mark in self.marks if isinstance(mark, Clue))

    def paths(self, name: str) -> list[Path]:
        paths = (mark for mark in self.strips + self.marks if isinstance(mark, Path))
        return sorted((path for path in paths if path.name == name), key=cells_of)

    def without(self, marks: Iterable[Mark]) -> "Draft":
        gone = set(marks)
        return self._replace(marks=tuple(mark for mark in self.marks if mark not in gone))

    def is_like(self, other: "Draft") -> bool:
        """Whether they differ only in order."""
        return all({*mine} == {*theirs} for mine, theirs in zip(self, other, strict=True))

    def plus(self, *marks: Mark) -> "Draft":
        return self._replace(marks=self.marks + marks)


def every_cell(size: tuple[int, int]) -> Cells:
    return tuple(product(range(size[0]), range(size[1])))


def cells_of(mark: Mark) -> Cells:
    if isinstance(mark, Path) or (isinstance(mark, Clue) and mark.point):
        return mark.cells
    return (mark.place,)


def draft_of(puzzle: LogicPuzzle) -> Draft:
    holes = frozenset(every_cell(puzzle.size)).difference(puzzle.cells)
    paths = (
        Path(name, cells, puzzle.path_clues.get((name, k)))
        for name, every in puzzle.paths.items()
        for k, cells in enumerate(every)
    )
    givens = (Given(*given) for given in puzzle.givens.items())
    return Draft(holes, tuple(puzzle.regions.values()), (), (*puzzle.clues, *givens, *paths))


def puzzle_of(draft: Draft, kind: Logic, frame: LogicPuzzle | None = None) -> LogicPuzzle:
    """The draft under the rules of a `frame` of its size, by default the kind's own puzzle."""
    frame, clues, cells = frame or kind.puzzle, draft.clues, kind.all_keys.cells
    holes = draft.walls.difference(clue.place for clue in clues)
    bare = holes.union(clue.place for clue in clues if clue.name in kind.all_keys.excepted)
    values, every = frame.values, every_cell(frame.size)
    domains = {cell: values for cell in every if values and cell not in bare}
    if isinstance(cells, str) and cells.casefold().endswith("region"):
        ranges = {r: tuple(range(int(values[0]), len(r) + 1)) for r in draft.regions}
        domains = {cell: ranges[r] for r in draft.regions for cell in r if cell in domains}
        values = max(ranges.values(), key=len, default=values)
    paths = {name: draft.paths(name) for name in frame.paths}
    return replace(
        frame,
        board=_board(frame.size, holes),
        values=values,
        domains=domains,
        clues=clues,
        givens={mark.place: mark.value for mark in draft.marks if isinstance(mark, Given)},
        regions={str(number): region for number, region in enumerate(draft.regions)},
        paths={name: tuple(path.cells for path in every) for name, every in paths.items()},
        path_clues={(n, k): p.clue for n in paths for k, p in enumerate(paths[n]) if p.clue},
    )


@lru_cache(maxsize=64)
def _board(size: tuple[int, int], holes: frozenset[Cell]) -> Board:
    picture = np.full(size, FREE)
    for cell in holes:
        picture[cell] = WALL
    return Board(SQUARE, picture)


def keys_of(draft: Draft, kind: Logic) -> dict[str, Any]:
    """None stands for a key that the draft does without."""
    size = rows, columns = kind.puzzle.size
    puzzle, keys = puzzle_of(draft, kind), dict[str, Any]()
    words = dict.fromkeys(draft.walls, WALL)
    words |= {cell: _word(clues, kind) for cell, clues in puzzle.clues_at.items()}
    for side, step in INWARDS.items():
        entries = [words.pop(place, FREE) for place in places_outside(size, step)]
        keys[side] = entries if {*entries} != {FREE} else None
    points = {clue.point: _word([clue], kind) for clue in draft.clues if clue.point}
    keys |= {"corners": None, "points": None}
    if points and all(row % 2 == column % 2 == 0 for row, column in points):
        corners = {(row // 2, column // 2): word for (row, column), word in points.items()}
        keys["corners"] = picture((rows + 1, columns + 1), corners)
    elif points:
        inner = {(row - 1, column - 1): word for (row, column), word in points.items()}
        inner |= {(2 * r, 2 * c): words.pop((r, c)) for r, c in [*words] if words[r, c] != WALL}
        keys["points"] = picture((2 * rows - 1, 2 * columns - 1), inner)
    givens = {cell: str(value) for cell, value in puzzle.givens.items()}
    if not kind.all_keys.clues:
        words, givens = words | givens, {}
    labels = {c: _label(k) for k, region in enumerate(sorted(draft.regions)) for c in region}
    for key, shown in ("board", words), ("given", givens), ("regions", labels):
        keys[key] = picture(size, shown) if shown else None
    if not (words or labels or points):
        keys["board"] = f"{rows}x{columns}"
    paths = {name: [*map(_entry, draft.paths(name))] for name in puzzle.paths}
    listed = {n: OnePerLine(every) for n, every in paths.items() if every or n in kind.keys.paths}
    return keys | {"paths": OnePerLine(listed) if listed else None}


def _entry(path: Path) -> object:
    cells = [*map(list, path.cells)]
    return {"clue": " ".join(map(str, path.clue.numbers)), "cells": cells} if path.clue else cells


def _word(clues: list[Clue], kind: Logic) -> str:
    patterns, words = kind.all_keys.clues | kind.all_keys.outside, []
    for clue in clues:
        pattern = patterns.get(clue.sort or clue.name, "N")
        pattern = pattern.replace(">", _ARROW_OF[clue.direction] if clue.direction else "")
        numbers = ["?" if number is None else str(number) for number in clue.numbers]
        entries = zip_longest(numbers, map(str, clue.values), fillvalue="")
        words += [pattern.replace("N", "".join(entry)) for entry in entries] or [pattern]
    return (" " if clues[0].name == OUTSIDE and not clues[0].sort else ",").join(words)


def _label(number: int) -> str:
    """A to Z, then AA, AB and so on."""
    before, last = divmod(number, len(ascii_uppercase))
    return (_label(before - 1) if before else "") + ascii_uppercase[last]
