"""What the parts of a puzz.link address describe, and the keys of a spec that they become."""

import re
from collections.abc import Callable, Iterable
from itertools import product
from string import ascii_uppercase
from typing import Any

from puzzlec.compiler.kinds.logic.judge.scopes import beside, groups
from puzzlec.compiler.kinds.logic.puzzle import INWARDS
from puzzlec.importers.draft import Block, OnePerLine, merged, picture
from puzzlec.importers.puzzlink.codes import EMPTY, Damaged, PlaceWords, Unsupported

Cell = tuple[int, int]
Pair = tuple[Cell, Cell]
#: Reads the words of so many places, which a message calls by this noun.
Read = Callable[[int, str], PlaceWords]
HOLE = "#"
_POOLS = {
    "kind": "logic",
    "cells": ["air", "water"],
    "look": {"values": {"air": "blank", "water": "wave"}},
    "rules": [
        {"each": "outside", "in": "ray", "count": "water", "is": "clue"},
        {"each": "region", "size": "any", "say": "Thick lines are the walls of tanks"},
    ],
}
_FLOW = {"any": [{"first": "air"}, {"all": "water"}], "say": "Connected water finds one level"}


def scopes_of(scopes: Iterable[Iterable[Cell]]) -> list[dict[str, Any]]:
    """For a rule's `each`. Unlike paths, they are not drawn."""
    return [{"cells": [[*cell] for cell in scope]} for scope in scopes]


def _shape(text: str) -> str:
    """Its width, its height, and five cells to a character. A full row becomes its length."""
    width, height = int(text[0], 36), int(text[1], 36)
    bits = "".join(f"{int(character, 32):05b}" for character in text[2:]).ljust(width * height, "0")
    shape = "/".join(bits[row * width : (row + 1) * width] for row in range(height))
    if "1" not in shape:
        raise Damaged("it has a shape with no cell")
    return str(width) if shape == "1" * width else shape.replace("1", "#").replace("0", ".")


class LayeredPuzzle:
    """A puzzle, built up by the methods that `into` names in the table of genres."""

    def __init__(self, rows: int, columns: int) -> None:
        self.height, self.width = rows, columns
        self.words: dict[Cell, str] = {}
        self.fences: set[Pair] | None = None
        self.region_size = 0  # if the genre has only one
        self.more: dict[str, Any] = {}
        self.notes: list[str] = []

    def cells(self, read: Read) -> None:
        cells = self.all_cells()
        self._write(cells, read(len(cells), "cells"))

    def rooms(self, read: Read) -> None:
        """A number for each region, which goes in its first cell."""
        firsts = [min(region) for region in self._regions()]
        self._write(firsts, read(len(firsts), "regions"))

    def regions(self, read: Read) -> None:
        if self._fence(read):
            self.notes.append("a border that ends inside a region is left out")

    def borders(self, read: Read) -> None:
        """Regions, in a genre whose rules speak of the borders themselves."""
        if loose := self._fence(read):
            raise Unsupported(f"a border that ends inside a region, beside {min(loose)[0]}")

    def barriers(self, read: Read) -> None:
        """Regions, in which no black figure crosses a border that ends inside."""
        if loose := sorted(self._fence(read)):
            self.more["paths"] = {"x": [[[*one], [*other]] for one, other in loose]}
            rule = {"each": "x", "count": "black", "is": "0..1", "say": "No figure crosses an x"}
            self.more["rules"] = OnePerLine([rule])

    def walls(self, read: Read) -> None:
        """Borders that are given between parts."""
        if walls := self._marked_sides(read):
            raise Unsupported(f"a given border, beside {min(walls)[0]}")

    def outside(self, read: Read, sides: Iterable[str] = INWARDS) -> None:
        lengths = {side: self.width if side in ("top", "bottom") else self.height for side in sides}
        words = iter(read(sum(lengths.values()), "outside numbers"))
        for side, length in lengths.items():
            entries = [next(words) for _ in range(length)]
            if set(entries) != {EMPTY}:
                self.more[side] = entries

    def headers(self, read: Read) -> None:
        self.outside(read, ("top", "left"))

    def runs(self, read: Read) -> None:
        """Each line has places for the most runs that fit it, the last run first."""
        above, beside = (self.height + 1) // 2, (self.width + 1) // 2
        words = iter(read(self.width * above + self.height * beside, "outside numbers"))
        for side, lines, places in (("top", self.width, above), ("left", self.height, beside)):
            stacks = [[next(words) for _ in range(places)] for _ in range(lines)]
            runs = [[word for word in reversed(stack) if word != EMPTY] for stack in stacks]
            self.more[side] = [" ".join(lengths) or "0" for lengths in runs]

    def margin(self, read: Read) -> None:
        """The sums of one more row above and column to the left, where an open cell follows."""
        above = [(-1, c) for c in range(self.width) if (0, c) not in self.words]
        beside = [(r, -1) for r in range(self.height) if (r, 0) not in self.words]
        sums = read(len(above) + len(beside), "sums")
        words = dict.fromkeys(product(range(-1, self.height), [-1]), "\\")
        words |= dict.fromkeys(product([-1], range(self.width)), "\\")
        for cell, total in zip(above + beside, sums, strict=True):
            words[cell] = f"{total}\\" if cell[0] < 0 else f"\\{total}"
        words |= self.words
        open_cells = set(self.all_cells()) - set(words)
        self.words = {}
        for (r, c), word in words.items():  # the site ignores a sum that faces no open cell
            sums_and_cells = zip(word.split("\\"), [(r + 1, c), (r, c + 1)], strict=True)
            kept = [total if cell in open_cells else "" for total, cell in sums_and_cells]
            self.words[r + 1, c + 1] = "\\".join(kept) if any(kept) else HOLE
        self.height, self.width = self.height + 1, self.width + 1

    def signs(self, read: Read) -> None:
        """Between two cells: which is less, or how far they differ."""
        pairs = [pair for pairs in self.sides() for pair in pairs]
        paths: dict[str, list[list[list[int]]]] = {}
        for (one, other), word in zip(pairs, read(len(pairs), "signs"), strict=True):
            if word != EMPTY:
                path = [[*other], [*one]] if word == ">" else [[*one], [*other]]
                paths.setdefault("less" if word in "<>" else f"gap{word}", []).append(path)
        if paths:
            self.more["paths"] = OnePerLine(dict(sorted(paths.items())))
        if gaps := sorted(int(name.removeprefix("gap")) for name in paths if name != "less"):
            say = "Two digits with {0} between them differ by {0}".format
            rules = [{"each": f"gap{gap}", "difference": gap, "say": say(gap)} for gap in gaps]
            self.more["rules"] = OnePerLine(rules)
            self.more["look"] = {"paths": {f"gap{gap}": "text" for gap in gaps}}

    def stars(self, read: Read) -> None:
        self.more["numbers"] = {"stars": int(*read(1, "numbers of stars"))}

    def letters(self, read: Read) -> None:
        if not 1 <= (count := int(*read(1, "numbers of letters"))) <= 15:
            raise Unsupported(f"{count} letters")
        self.more["cells"] = [*ascii_uppercase[:count], "empty"]

    def divider(self, read: Read) -> None:
        read(1, "slashes")

    def corners(self, read: Read) -> None:
        self._finer("corners", LayeredPuzzle(self.height + 1, self.width + 1), read)

    def points(self, read: Read) -> None:
        """The centres of the cells, and the sides and corners between them."""
        self._finer("points", LayeredPuzzle(2 * self.height - 1, 2 * self.width - 1), read)

    def poles(self, read: Read) -> None:
        """For each column, and then each row, the numbers of - and of +."""
        words = read(2 * (self.width + self.height), "outside numbers")
        self.outside(lambda *_: words[1::2] + words[::2], ("top", "left", "bottom", "right"))
        self.region_size = 2

    def tanks(self, read: Read) -> None:
        """Regions in which water finds one level only where it is connected below that level."""
        self.borders(read)
        levels = [(row, tank) for tank in self._regions() for row in sorted({r for r, _ in tank})]
        pools = [(row, groups((c for c in tank if c[0] >= row), beside)) for row, tank in levels]
        if any(len(found) > 1 for _, found in pools):  # else that is the genre's rule
            scopes = [
                [cell, *(other for other in pool if other != cell)]
                for row, found in pools
                for pool in found
                for cell in pool
                if cell[0] == row
            ]
            self.more |= merged(_POOLS, {"rules": [{"each": scopes_of(scopes)} | _FLOW]})

    def fleet(self, read: Read) -> None:
        """Names or lengths that `words` gave for a letter, or shapes after their number."""
        [bank] = read(1, "lists of shapes")
        if bank.startswith("//") or bank == "/0":
            raise Unsupported(f'the list of shapes "{bank}"')
        if bank.startswith("/") and int(bank.split("/")[1]) != len(shapes := bank.split("/")[2:]):
            raise Damaged("it lists another number of shapes than it announces")
        self.more["fleet"] = [*map(_shape, shapes)] if bank.startswith("/") else bank.split()

    def ships(self, read: Read) -> None:
        self.fleet(read)
        if not all(re.fullmatch(r"[0-9]+|#(/#)*", ship) for ship in self.more["fleet"]):
            raise Unsupported("a ship that is not straight")

    def _finer(self, key: str, grid: "LayeredPuzzle", read: Read) -> None:
        grid.cells(read)
        self.more[key] = grid.picture(grid.words)

    def keys(self) -> dict[str, Any]:
        size = f"{self.height}x{self.width}"
        keys: dict[str, Any] = {"board": self.picture(self.words) if self.words else size}
        if self.region_size and {*map(len, self._regions())} != {self.region_size}:
            raise Unsupported(f"a region that does not have {self.region_size} cells")
        if self.fences is not None:
            numbered = enumerate(self._regions(), 1)
            labels = {cell: str(number) for number, region in numbered for cell in region}
            keys["regions"] = self.picture(labels, HOLE)
        return keys | self.more

    def all_cells(self) -> list[Cell]:
        return list(product(range(self.height), range(self.width)))

    def _write(self, cells: Iterable[Cell], words: PlaceWords) -> None:
        self.words |= {c: word for c, word in zip(cells, words, strict=True) if word != EMPTY}

    def sides(self) -> tuple[list[Pair], list[Pair]]:
        """The cells that lie side by side, and those that lie one above the other."""
        cells = self.all_cells()
        across = [((r, c), (r, c + 1)) for r, c in cells if c + 1 < self.width]
        return across, [((r, c), (r + 1, c)) for r, c in cells if r + 1 < self.height]

    def sides_without(self, marks: Iterable[Iterable[Cell]]) -> list[Pair]:
        marked = {tuple(sorted(mark)) for mark in marks}
        return [pair for pairs in self.sides() for pair in pairs if pair not in marked]

    def _marked_sides(self, read: Read) -> set[Pair]:
        marked = set()
        for pairs in self.sides():
            words = read(len(pairs), "borders")
            marked |= {pair for pair, word in zip(pairs, words, strict=True) if word != EMPTY}
        return marked

    def _fence(self, read: Read) -> list[Pair]:
        """Read the borders, and return those that have one region on both sides."""
        self.fences = self._marked_sides(read)
        owner = {cell: n for n, region in enumerate(self._regions()) for cell in region}
        return [(one, other) for one, other in self.fences if owner[one] == owner[other]]

    def _regions(self) -> list[list[Cell]]:
        """By their first cells, in reading order."""
        cells = [cell for cell in self.all_cells() if self.words.get(cell) != HOLE]
        fences = self.fences or ()

        def joined(cell: Cell) -> list[Cell]:
            return [near for near in beside(cell) if tuple(sorted((cell, near))) not in fences]

        return groups(cells, joined)

    def picture(self, words: dict[Cell, str], blank: str = EMPTY) -> Block:
        # With no blank in it, a picture has a cell for each character.
        if self.width == 1 and any(len(word) > 1 for word in words.values()):
            raise Unsupported("a single column with a clue of several characters")
        return picture((self.height, self.width), words, blank)
