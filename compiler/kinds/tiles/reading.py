"""The keys of a tiles spec, how they are read, and notes on what the spec may not mean."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import chain
from typing import Annotated, Literal, NamedTuple

import numpy as np

from puzzlec.compiler.errors import listed, plural, quoted
from puzzlec.compiler.geometry.board import Board
from puzzlec.compiler.geometry.grids import GRIDS, TRIANGLE, Grid, Motion
from puzzlec.compiler.kind import Kind
from puzzlec.compiler.kinds.logic.added import AddedRules
from puzzlec.compiler.kinds.logic.keys import NamedNumbers, NamedPaths, Rules
from puzzlec.compiler.kinds.tiles.labels import (
    OPPOSITES,
    Look,
    Match,
    corner_names,
    moved,
    refuse_halves,
)
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.model.arrays import Bools
from puzzlec.compiler.pieces import (
    Bounds,
    Copies,
    Interchangeable,
    Likeness,
    Piece,
    goal_of,
    look_alike_notes,
    read_bounds,
    read_copies,
    refuse_two_goals,
)
from puzzlec.compiler.reading.boards import Address, WrapKeys, read_board, read_cell
from puzzlec.compiler.reading.schema import (
    Keys,
    about,
    fault,
    keyword,
    known_name,
    node_of,
    refuse_stray_keys,
    words_of,
)

_LATER_KEYS = {"colours", "loop", "misfits", "numbers", "paths", "rules"}
Edges = str | list[str]
BorderKeys = str | dict[str, Edges]


class TileKeys(Keys):
    edges: Annotated[Edges, about("Labels, clockwise")]
    copies: Copies = None
    rotate: Annotated[bool | None, about("It may be turned")] = None
    flip: Annotated[bool | None, about("It may be turned over")] = None
    back: Annotated[Edges | None, about("The other face's labels, clockwise when it is up")] = None


class GivenTileKeys(Keys):
    at: Annotated[Address, about("The cell")]
    tile: Annotated[str, about("The tile's name")]
    turn: Annotated[str | None, about("Its orientation, such as b or c'")] = None


class TilesKeys(WrapKeys, kw_only=True):
    tiles: Annotated[
        list[Edges | TileKeys] | dict[str, Edges | TileKeys], about("The tiles, listed or named")
    ]
    grid: Annotated[Literal["square", "hex", "triangle"], about("The shape of a cell")] = "square"
    match: Annotated[str | list[list[str]], about("same, opposite, corners, or fitting pairs")] = (
        "same"
    )
    border: Annotated[
        BorderKeys | None, about("The label of every outward edge, or labels by side")
    ] = None
    misfits: Annotated[str, about("Seams that do not fit: a number, a range or fewest")] = "0"
    loop: Annotated[str | None, about("A label whose lines across the tiles make one loop")] = None
    colours: Annotated[dict[str, str], about("How labels are painted: {rot: red}")] = {}
    rotate: Annotated[bool, about("Tiles may be turned")] = True
    flip: Annotated[bool, about("Tiles may be turned over")] = False
    copies: Copies = "1"
    given: Annotated[list[GivenTileKeys], about("Tiles that are already laid")] = []
    interchangeable: Interchangeable = None
    rules: Rules = []
    paths: NamedPaths = {}
    numbers: NamedNumbers = {}


def outward_sides(board: Board) -> Bools:
    """For each cell, which of the grid's steps cross a side that has no cell beyond it."""
    return board.grid.sides(board.centres) & (board.neighbours(board.grid.steps) < 0)


class Border:
    def __init__(self, written: BorderKeys | None, board: Board, match: Match) -> None:
        self._board, self._match = board, match
        self.by_side = isinstance(written, dict)
        #: For the name of a side: one label, or one for each outward edge in reading order.
        self.sides: dict[str, Edges] = {}
        if isinstance(written, dict):
            for name, labels in written.items():
                self._read_side(name, labels)
        elif written is not None:
            if not written:
                raise fault(written, '"border" needs a label; write one, or remove the key')
            self.sides = dict.fromkeys(board.grid.side_names, match.spelling(written))
        lists = ([labels] if isinstance(labels, str) else labels for labels in self.sides.values())
        self.labels = list(dict.fromkeys(label for labels in lists for label in labels))

    def _read_side(self, name: str, written: Edges) -> None:
        side = keyword(name, [*dict.fromkeys(self._board.grid.side_names)], "a side of this grid")
        if side in self.sides:
            raise fault(name, f"the {side} side is given twice; remove one")
        edges = len(self._edges(side))
        if not edges:
            raise fault(name, f"the board has no outward {side} edge; remove {quoted(name)}")
        if isinstance(written, list):
            words = written
        else:  # blanks separate labels, as in a tile, unless a tile shows a label with them
            words = [written] if written in self._match.labels else words_of(written)
        labels = [self._match.spelling(" ".join(word.split())) for word in words]
        if not labels or not all(labels):
            raise fault(written, f"the {side} side needs a label; write one, or leave the side out")
        if len(labels) == 1 and isinstance(written, str):
            self.sides[side] = labels[0]
        elif self._match.by_corners:
            cure = 'with "match: corners", give a side one label for all its corners'
            raise fault(written, f"a list names edges; {cure}")
        elif len(labels) != edges:
            count = f"{plural(edges, 'outward edge')}, but its list has {len(labels)}"
            cure = "give each edge a label, or write one label without brackets"
            raise fault(written, f"the {side} side has {count}; {cure}")
        else:
            self.sides[side] = labels

    def _edges(self, side: str) -> list[list[int]]:
        is_named = np.array(self._board.grid.side_names) == side
        edges: list[list[int]] = np.argwhere(outward_sides(self._board) & is_named).tolist()
        return edges

    def demands(self) -> Iterator[tuple[int, int, str]]:
        """A cell, one of its sides, and the label that it must show there."""
        for name, labels in self.sides.items():
            for place, (cell, side) in enumerate(self._edges(name)):
                yield cell, side, labels if isinstance(labels, str) else labels[place]

    def conventions(self) -> list[str]:
        if not self.by_side:
            return [f"outward edges show {label}" for label in self.labels]
        return [
            f"the {side} side shows {labels if isinstance(labels, str) else ', '.join(labels)}"
            for side, labels in self.sides.items()
        ]


class Given(NamedTuple):
    cell: int
    tile: str
    look: Look | None


def letter_of(grid: Grid, motion: Motion) -> str:
    letter = "abcdef"[grid.motions.index(motion) % len(grid.steps)]
    return f"{letter}'" if motion.mirror else letter


def _written_tiles(keys: TilesKeys) -> dict[str, TileKeys]:
    tiles = keys.tiles
    if not tiles:
        raise fault(tiles, 'there are no tiles; list them, as in "tiles: [abcd, abab]"')
    if isinstance(tiles, dict):
        refuse_stray_keys(tiles, keys, "tile", allowed=_LATER_KEYS)
    named = tiles.items() if isinstance(tiles, dict) else enumerate(tiles, 1)
    return {str(n): tile if isinstance(tile, TileKeys) else TileKeys(tile) for n, tile in named}


class TilesSetup(Kind[TilesKeys]):
    """The puzzle as its spec states it: what the lowering, the judge and the text start from."""

    def __init__(self, keys: TilesKeys, limits: Limits) -> None:
        super().__init__(keys, limits)
        self.grid = GRIDS[keys.grid]
        self.board = read_board(keys, limits, grid=self.grid)
        written = _written_tiles(keys)
        faces = {name: self._read_faces(name, tile) for name, tile in written.items()}
        shown = [label for both in faces.values() for face in both for label in face]
        if len(self.board) > 1 and node_of(keys.match) is None:
            refuse_halves(shown, keys.tiles)
        self.match = Match(keys.match, shown)
        self.border = Border(keys.border, self.board, self.match)
        self.rules = AddedRules(keys, self.board, written, limits)
        self.likeness = self.rules.likeness(keys.interchangeable)
        self.misfits = read_bounds(keys.misfits, '"misfits"', ["fewest"])
        if self.misfits.hi and self.match.by_corners:
            cure = "remove it, or match edges instead"
            raise fault(keys.misfits, f'"misfits" counts seams, but corners meet at points; {cure}')
        #: For each tile, its labels as written: the front, and the back if it has one.
        self.faces = {name: [*map(self._look, both)] for name, both in faces.items()}
        #: For each tile, the look that each allowed orientation gives.
        self.turns: dict[str, dict[str, Look]] = {}
        self.tiles = [self._read_tile(name, tile) for name, tile in written.items()]
        refuse_two_goals([keys.misfits, *map(self._copies, written.values())])
        per_side = 1 if self.match.is_simple or self.misfits.hi else len(self.match.labels)
        looks = sum(len(tile.looks) for tile in self.tiles)
        self.expect_size(len(self.board) * looks * (3 + len(self.grid.steps) * per_side))
        self.givens = list(dict.fromkeys(map(self._read_given, keys.given)))
        self.pinned = {given.tile for given in self.givens}
        if keys.loop is not None:
            self._refuse_bad_loop(keys.loop)
        if keys.colours:
            self._refuse_bad_colours()

    def _refuse_bad_loop(self, label: str) -> None:
        known_name(label, self.match.labels, "no tile shows {}")
        if self.match.by_corners or self.misfits.hi or self.match.partners[label] != {label}:
            cure = 'write "match: same", and no "misfits"'
            raise fault(label, f"a loop runs on where two edges show its label; {cure}")
        for name, faces in self.faces.items():
            if ends := {face.count(label) for face in faces} - {0, 2}:
                found = f"tile {name} shows it on {plural(min(ends), 'edge')}"
                raise fault(label, f"a line joins two edges of a tile, and {found}; correct that")

    def _refuse_bad_colours(self) -> None:
        from PIL.ImageColor import colormap

        labels = self.match.labels + self.border.labels
        for label, colour in self.keys.colours.items():
            known_name(label, labels, "no tile shows {}")
            name = "".join(colour.casefold().split())
            if name not in colormap and not re.fullmatch(r"#([0-9a-f]{3}){1,2}", name):
                cure = 'write an English name such as red, or "#f80" with its quotes'
                raise fault(colour, f"{quoted(colour)} is not a colour; {cure}")

    @property
    def place_names(self) -> tuple[str, ...]:
        """Where each label of a look lies."""
        return corner_names(self.grid) if self.match.by_corners else self.grid.side_names

    def moved(self, look: Look, motion: Motion) -> Look:
        return moved(look, self.grid, motion, corners=self.match.by_corners)

    def turn_of(self, tile: str, look: Look) -> str:
        """The first orientation that gives a tile this look."""
        return next(turn for turn, shown in self.turns[tile].items() if shown == look)

    def _read_faces(self, name: str, tile: TileKeys) -> list[list[str]]:
        faces = [self._read_edges(f"tile {name}", tile.edges)]
        if tile.back is not None:
            faces.append(self._read_edges(f"the back of tile {name}", tile.back))
        return faces

    def _read_edges(self, face: str, edges: Edges) -> list[str]:
        wanted = 3 if self.grid is TRIANGLE else len(self.grid.steps)
        labels = words_of(edges) if isinstance(edges, str) else list(edges)
        signed = bool(labels) and bool(re.match(r"[-+]\w\w", labels[0]))
        if len(labels) == 1 and not signed:  # "-cat" is one edge, not four
            labels = list(labels[0])
        if len(labels) != wanted or not all(label.strip() for label in labels):
            count = plural(sum(bool(label.strip()) for label in labels), "edge")
            cure = 'list them clockwise, and quote a label that starts with "#"'
            if len(labels) > wanted:
                cure = 'put no blank inside a label, or quote it in a list: ["red cat", ...]'
            raise fault(edges, f"{face} has {count}, not {wanted}; {cure}")
        return [" ".join(label.split()) for label in labels]

    def _look(self, edges: list[str]) -> Look:
        look = tuple(map(self.match.spelling, edges))
        return (look[0], "", look[1], "", look[2], "") if self.grid is TRIANGLE else look

    def _copies(self, tile: TileKeys) -> str:
        return next(text for text in (tile.copies, self.keys.copies, "1") if text is not None)

    def _read_tile(self, name: str, tile: TileKeys) -> Piece[Look]:
        front, *back = self.faces[name]
        rotate = self.keys.rotate if tile.rotate is None else tile.rotate
        flip = (self.keys.flip or bool(back)) if tile.flip is None else tile.flip
        # A flip starts with a mirror, so a back is mirrored beforehand to come up as written.
        mirror = self.grid.motions[len(self.grid.steps)]
        under = self.moved(back[0], mirror) if back else front
        self.turns[name] = turns = {
            letter_of(self.grid, motion): self.moved(under if motion.mirror else front, motion)
            for motion in self.grid.allowed(rotate=rotate, flip=flip)
        }
        looks, copies = tuple(dict.fromkeys(turns.values())), self._copies(tile)
        return Piece(name, looks, read_copies(copies), rotate, flip, goal_of(copies))

    def _read_given(self, given: GivenTileKeys) -> Given:
        cell = read_cell(given.at, self.board)
        tile = known_name(given.tile, self.turns, "there is no tile {}")
        if given.turn is None:
            return Given(cell, tile, None)
        sides = self.grid.sides(self.board.centres[[cell]])[0].tolist()
        turns = self.turns[tile]
        fitting = [turn for turn, look in turns.items() if [*map(bool, look)] == sides]
        typed = given.turn.replace("’", "'") if "’" in given.turn else given.turn
        return Given(cell, tile, turns[keyword(typed, fitting, "a way it can lie here")])


_MOST_COMPARED = 20  # lonely labels; comparing spellings is slow


def notes(puzzle: TilesSetup) -> Iterator[str]:
    tiles, cells, border = puzzle.tiles, len(puzzle.board), puzzle.border
    if puzzle.likeness is Likeness.IF_DISTINCT:
        yield from look_alike_notes(tiles, puzzle.pinned, "tile")
    total = Bounds.sum((tile.copies, 1) for tile in tiles)
    if not total.allows(cells):
        yield f"the board has {plural(cells, 'cell')}, but the spec has {total.of('tile')}"
    if cells > 1 and not puzzle.misfits.hi and not puzzle.match.by_corners:
        is_framed = border.labels and not border.by_side
        free_rim = not is_framed and puzzle.board.surface != "torus"
        yield from _label_notes(tiles, puzzle.match, border.labels, free_rim=free_rim)
    if unknown := [label for label in border.labels if label not in puzzle.match.labels]:
        yield f"no tile shows the border label {listed(map(quoted, unknown), 'or')}"


def _label_notes(
    tiles: Sequence[Piece[Look]], match: Match, border: Sequence[str], *, free_rim: bool
) -> Iterator[str]:
    """On a free rim, a colour that occurs once is ordinary, unless it is nearly another."""
    lonely = [label for label in _lonely(tiles, match) if label not in border]
    if free_rim and match.rule == "same" and len(lonely) <= _MOST_COMPARED:
        lonely = [label for label in lonely if _resembles_another(label, match.labels)]
    if lonely and match.rule == "opposite" and not any(match.partners.values()):
        yield f"no label fits any other; {OPPOSITES}"
    elif lonely:
        yield f"no label on another tile fits {listed(map(quoted, lonely), 'or')}"


def _lonely(tiles: Sequence[Piece[Look]], match: Match) -> list[str]:
    """Labels that can only face outwards."""
    showing: Counter[str] = Counter()
    for tile in tiles:
        showing.update(dict.fromkeys(chain(*tile.looks), tile.copies.hi))
    lonely = []
    for tile in tiles:
        own = dict.fromkeys(chain(*tile.looks))
        for label in filter(None, own if tile.copies.hi else ()):
            if not any(showing[other] > (other in own) for other in match.partners[label]):
                lonely.append(label)
    return list(dict.fromkeys(lonely))


def _resembles_another(label: str, labels: Sequence[str]) -> bool:
    others = [other.casefold()[:40] for other in labels if other != label]
    return bool(get_close_matches(label.casefold()[:40], others, n=1, cutoff=0.65))
