"""A puzzle as a puzz.link address, by the importer's own table of genres and its own codes.

The address is read back, and given out only if it is the same puzzle. So whatever the site cannot
say, such as a further rule, is refused and never dropped.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any

from numpy import base_repr

from puzzlec.compiler.errors import Source, SpecError, UsageError, listed
from puzzlec.compiler.kind import Kind
from puzzlec.compiler.kinds.logic.kind import Logic
from puzzlec.compiler.kinds.logic.puzzle import INWARDS, OUTSIDE, LogicPuzzle
from puzzlec.compiler.kinds.logic.reading.shapes import read_fleet
from puzzlec.compiler.spec import read_spec
from puzzlec.importers.puzzlink import SITE, BodyLayer, Genre, genres, layers_for, read
from puzzlec.importers.puzzlink.codes import EMPTY, HIDDEN, PlaceWords, Unsupported, spelt
from puzzlec.importers.puzzlink.layers import HOLE, Cell, LayeredPuzzle


def address_of(kind: Kind[Any]) -> str:
    known = {genre.kind: genre for genre in genres().values()}
    if not isinstance(kind, Logic) or kind.genre not in known:
        raise UsageError(
            f"a puzzle of the kind {kind.keys.kind.strip()} has no puzz.link address; "
            f"those that have one are {listed(sorted(known), most=99)}"
        )
    genre = known[kind.genre]
    refusal = (
        f"puzz.link's {genre.name} cannot have this puzzle's {{}}; change or remove that".format
    )
    flags = ["", *(f"{flag}/" for flag, effect in genre.flags.items() if isinstance(effect, dict))]
    differences = []
    try:
        rest = _size_and_body(kind, genre)
        for address in (f"{SITE}{genre.name}/{flag}{rest}" for flag in flags):
            [draft] = read(Source("<address>", address), {}, kind.limits)
            again = read_spec(Source("<address>", draft.text()), (), kind.limits)
            assert isinstance(again, Logic)
            ours, theirs = _meaning(kind.puzzle, genre), _meaning(again.puzzle, genre)
            differences.append([part for part in ours if ours[part] != theirs[part]])
            if not differences[-1]:
                return address
    except Unsupported as error:
        raise UsageError(refusal(error)) from None
    except SpecError as error:
        raise UsageError(f"this puzzle has no puzz.link address: {error.message}") from None
    differences.sort(key=len)
    raise UsageError(refusal(listed(differences[0])))


def _size_and_body(kind: Logic, genre: Genre) -> str:
    layers, body, end = _Layers(kind, genre), "", 0
    for layer in layers_for(genre.layers, ""):
        for words in getattr(layers, layer.into)():
            words = [_their_word(word, layer) for word in words]
            body += spelt(layer.code, words)
            if not layer.optional or set(words) - {EMPTY} or layer is genre.layers[0]:
                end = len(body)
    return f"{layers.grid.width}/{layers.grid.height}/{body[:end]}"


def _their_word(word: str, layer: BodyLayer) -> str:
    """The way back through a layer's `words`. A layer of bits has only its own."""
    for theirs, ours in layer.words.items():
        if ours and theirs == "N" and word.endswith(ours[1:]):
            return word.removesuffix(ours[1:])
        if word == ours != EMPTY:
            return theirs
    is_packed = layer.code in ("bits", "trits") and layer.words
    return EMPTY if is_packed or (word == HOLE and layer.code != "walls") else word


def _meaning(puzzle: LogicPuzzle, genre: Genre) -> dict[str, Any]:
    """By what a message calls each part. A region's number may stand in any of its cells."""
    has_rooms = any(layer.into == "rooms" for layer in genre.layers)
    homes = {cell: cells[0] for cells in puzzle.regions.values() for cell in cells if has_rooms}
    return {
        "holes": (puzzle.size, puzzle.cells),
        "values": (puzzle.domains, puzzle.lines, puzzle.width, puzzle.parts),
        "clues": {replace(clue, place=homes.get(clue.place, clue.place)) for clue in puzzle.clues},
        "givens": puzzle.givens,
        "regions": set(puzzle.regions.values()),
        "boxes": puzzle.box,
        "paths": {name: set(paths) for name, paths in puzzle.paths.items() if paths},
        "rules": ({rule.sentence for rule in puzzle.rules}, puzzle.most, puzzle.fewest),
    }


def _shape(figure: frozenset[Cell]) -> str:
    height, width = (max(axis) + 1 for axis in zip(*figure, strict=True))
    cells = ["1" if cell in figure else EMPTY for cell in product(range(height), range(width))]
    return f"{base_repr(width, 36)}{base_repr(height, 36)}".lower() + spelt("bits", cells)


class _Layers:
    """The words that each method of `LayeredPuzzle` reads, in the lists in which it reads them."""

    def __init__(self, kind: Logic, genre: Genre) -> None:
        self.kind, self.puzzle = kind, kind.puzzle
        self.has_margin = any(layer.into == "margin" for layer in genre.layers)
        self.grid = LayeredPuzzle(*(side - self.has_margin for side in self.puzzle.size))

    def cells(self) -> Iterator[PlaceWords]:
        word = self._sums if self.has_margin else self._word
        yield [word((r + self.has_margin, c + self.has_margin)) for r, c in self.grid.all_cells()]

    def rooms(self) -> Iterator[PlaceWords]:
        regions = sorted(self.puzzle.regions.values())
        yield [max(map(self._word, cells), key=lambda word: word != EMPTY) for cells in regions]

    def regions(self) -> Iterator[PlaceWords]:
        label, loose = self.puzzle.region_of.get, self.puzzle.paths.get("x", ())
        for pairs in self.grid.sides():
            yield ["1" if label(a) != label(b) or (a, b) in loose else EMPTY for a, b in pairs]

    borders = barriers = walls = tanks = regions

    def outside(self, sides: Iterable[str] = INWARDS) -> Iterator[PlaceWords]:
        yield [" ".join(line) or EMPTY for side in sides for line in self._outside(side)]

    def headers(self) -> Iterator[PlaceWords]:
        return self.outside(("top", "left"))

    def poles(self) -> Iterator[PlaceWords]:
        pairs = zip(*self.outside(("bottom", "right")), *self.headers(), strict=True)
        yield [word for pair in pairs for word in pair]

    def runs(self) -> Iterator[PlaceWords]:
        words = []
        for side, length in (("top", self.grid.height), ("left", self.grid.width)):
            for line in self._outside(side):
                stack = [run for run in reversed(line) if run != "0"]
                if not line or len(stack) > (length + 1) // 2:
                    raise Unsupported(f"line with {len(line)} numbers at the {side}")
                words += stack + [EMPTY] * ((length + 1) // 2 - len(stack))
        yield words

    def margin(self) -> Iterator[PlaceWords]:
        rows, columns = self.puzzle.size
        above = [self._sums((0, c)) for c in range(1, columns) if (1, c) in self.puzzle.domains]
        beside = [self._sums((r, 0)) for r in range(1, rows) if (r, 1) in self.puzzle.domains]
        yield [word.split("\\")[0] for word in above] + [word.split("\\")[-1] for word in beside]

    def signs(self) -> Iterator[PlaceWords]:
        words: dict[tuple[Cell, ...], str] = {}
        for name, paths in self.puzzle.paths.items():
            for path in paths:
                sign = "<>"[path[0] > path[-1]] if name == "less" else name.removeprefix("gap")
                words[tuple(sorted(path))] = sign
        yield [words.get(pair, EMPTY) for pairs in self.grid.sides() for pair in pairs]

    def stars(self) -> Iterator[PlaceWords]:
        yield [str(self.kind.all_keys.numbers["stars"])]

    def letters(self) -> Iterator[PlaceWords]:
        yield [str(len(self.puzzle.values) - 1)]

    def divider(self) -> Iterator[PlaceWords]:
        yield ["/"]

    def corners(self) -> Iterator[PlaceWords]:
        rows, columns = (range(0, 2 * side + 1, 2) for side in self.puzzle.size)
        return self._at_points(product(rows, columns))

    def points(self) -> Iterator[PlaceWords]:
        return self._at_points(product(*(range(1, 2 * side) for side in self.puzzle.size)))

    def fleet(self) -> Iterator[PlaceWords]:
        written = self.kind.all_keys.fleet
        shapes = [*map(_shape, read_fleet(written).figures)]
        is_named = written in ("pentominoes", "tetrominoes")
        yield [str(written) if is_named else "/".join(["", str(len(shapes)), *shapes])]

    ships = fleet

    def _at_points(self, points: Iterable[tuple[int, ...]]) -> Iterator[PlaceWords]:
        """They are in half cells from the top left corner."""
        texts: dict[object, str] = {
            clue.point or (2 * clue.place[0] + 1, 2 * clue.place[1] + 1): clue.text
            for clue in self.puzzle.clues
        }
        yield [texts.get(point, EMPTY) for point in points]

    def _word(self, cell: Cell) -> str:
        if cell not in self.puzzle.board.numbered:
            return HOLE
        clues = sorted(self.puzzle.clues_at.get(cell, ()), key=lambda clue: len(clue.numbers))
        return ",".join(clue.text for clue in clues) or str(self.puzzle.givens.get(cell, EMPTY))

    def _sums(self, cell: Cell) -> str:
        """Down, and then across."""
        if cell in self.puzzle.domains:
            return EMPTY
        sums = {clue.direction: clue.number for clue in self.puzzle.clues_at.get(cell, ())}
        return "\\".join(str(sums.get(step) or "") for step in ((1, 0), (0, 1)))

    def _outside(self, side: str) -> list[PlaceWords]:
        """For each row or column, its numbers on this side."""
        inwards, across = INWARDS[side], int(side in ("top", "bottom"))
        lines: list[PlaceWords] = [[] for _ in range(self.puzzle.size[across])]
        for clue in self.puzzle.clues:
            if clue.name == OUTSIDE and clue.direction == inwards:
                lines[clue.place[across]] = [
                    HIDDEN if n is None else str(n) for n in clue.numbers or clue.values
                ]
        return lines
