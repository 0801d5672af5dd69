"""Routes and loops: mazes, tours, self-avoiding walks.

Each cell is a node, covered twice: by two moves, or by the option that leaves it out. A route
becomes a cycle through one more node, the hub, which its two ends are joined to. The ends say
which way it runs, so moves need no direction.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import Annotated, Literal

import numpy as np

from puzzlec.compiler.builder import Builder
from puzzlec.compiler.geometry.board import FREE
from puzzlec.compiler.kind import Data, Grouping, Kind, Lowering
from puzzlec.compiler.kinds.common.chance import (
    RawKeys,
    random_board,
    random_cell,
    random_size,
    some,
)
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.model import Symmetry
from puzzlec.compiler.model.arrays import Ints, Sparse
from puzzlec.compiler.model.graphs import adjacency, distances
from puzzlec.compiler.model.names import Pattern, address, texts
from puzzlec.compiler.reading.boards import Address, BoardKeys, read_board, read_cell
from puzzlec.compiler.reading.schema import about, fault

FORWARD = {
    "step": np.array([(0, 1), (1, 0)]),
    "king": np.array([(0, 1), (1, -1), (1, 0), (1, 1)]),
    "knight": np.array([(1, -2), (1, 2), (2, -1), (2, 1)]),
}
#: For the rules: the squared lengths of the legal moves.
_LENGTHS = {"step": (1,), "king": (1, 2), "knight": (5,)}
#: What an option does: join two cells, begin or end the route on one, or leave one out.
MOVE, START, GOAL, SKIP = range(4)
_FORMS = ["{} - {}", "start at {}", "end at {}", "leave out {}"]
_ROLES = ["move", "start", "end", "leave out"]
_ARROWS = {(-1, 0): "^", (0, 1): ">", (1, 0): "v", (0, -1): "<"}


class MazeKeys(BoardKeys, kw_only=True):
    start: Annotated[Address | None, about("The first cell, if no S is drawn")] = None
    goal: Annotated[Address | None, about("The last cell, if no G is drawn")] = None
    moves: Annotated[Literal["step", "king", "knight"], about("How to move")] = "step"
    visit: Annotated[Literal["any", "all"], about("The cells to visit")] = "any"
    length: Annotated[Literal["any", "shortest"], about("The routes to keep")] = "any"
    loop: Annotated[bool, about("Closed routes, with no direction")] = False


class Maze(Kind[MazeKeys]):
    Keys = MazeKeys
    view = "puzzlec.views.maze:MazeView"
    starter = """\
kind: maze
title: A small maze
# S is the start, G the goal, # a wall; . and blanks are floor.
board: |
  S..#.
  .#...
  ...#G
# moves: step      # or king, or knight
# visit: any       # or all cells
# length: any      # or shortest
# loop: false      # true for closed routes, without S and G
"""

    def __init__(self, keys: MazeKeys, limits: Limits) -> None:
        super().__init__(keys, limits)
        self.board = read_board(keys, limits, "SG", blank=FREE)
        self.expect_size(len(self.board) * 5 * (len(FORWARD[keys.moves]) + 3))
        self.start = self._read_end("start", "S", keys.start)
        self.goal = self._read_end("goal", "G", keys.goal)
        ends = [end for end in (self.start, self.goal) if end is not None]
        if keys.loop and ends:
            raise fault(keys, 'a loop has no start or goal; remove them, or "loop"', "loop")
        if len(set(ends)) < len(ends):
            message = 'the start is the goal; for a closed route write "loop: true"'
            raise fault(keys, message, "goal")
        if keys.length == "shortest" and len(ends) < 2:
            raise fault(keys, '"shortest" needs both ends; mark S and G', "length")
        if keys.length == "shortest" and keys.visit == "all":
            cure = 'routes that visit all cells are equally long; remove "length"'
            raise fault(keys, cure, "length")

    def _read_end(self, key: str, mark: str, written: Address | None) -> int | None:
        cells = set(np.flatnonzero(self.board.marks == mark).tolist())
        if written is not None:
            cells.add(read_cell(written, self.board))
        if len(cells) > 1:
            message = f'there are {len(cells)} {key}s; keep one "{mark}", or the key "{key}"'
            raise fault(self.keys, message, "board" if written is None else key)
        return cells.pop() if cells else None

    def lower(self, *, merged: bool = False) -> Lowering:
        return _Lowerer(self).lowering()

    def judge(self, solution: Data) -> str | None:
        keys, cells = self.keys, self.board.numbered
        route = [tuple(place) for place in solution]
        if len(set(route)) < len(route) or not all(place in cells for place in route):
            return "the route visits a cell twice, or leaves the floor"
        if len(route) < (3 if keys.loop else 2):
            return "the route is too short, or in several parts"
        for here, there in pairwise(route + route[:1] if keys.loop else route):
            if (here[0] - there[0]) ** 2 + (here[1] - there[1]) ** 2 not in _LENGTHS[keys.moves]:
                return f"no move leads from {address(here)} to {address(there)}"
        if self.start not in (None, cells[route[0]]) or self.goal not in (None, cells[route[-1]]):
            return "the route does not run from the start to the goal"
        if keys.visit == "all" and len(route) < len(cells):
            return "the route misses a cell"
        if keys.length == "shortest" and route[-1] in self._within(route[0], len(route) - 2):
            return "there is a shorter route"
        return None

    def _within(self, start: tuple[int, ...], moves: int) -> set[tuple[int, ...]]:
        near = range(-2, 3)
        steps = [(r, c) for r in near for c in near if r * r + c * c in _LENGTHS[self.keys.moves]]
        reached, rim = {start}, {start}
        for _ in range(moves):
            rim = {(row + r, column + c) for row, column in rim for r, c in steps}
            rim = (rim & self.board.numbered.keys()) - reached
            reached |= rim
        return reached

    def show(self, solution: Data) -> str:
        words = ["."] * len(self.board)
        for index, (here, there) in enumerate(pairwise(solution + solution[:1])):
            word = _ARROWS.get((there[0] - here[0], there[1] - here[1]), "?")
            if self.keys.moves != "step":
                word = str(index + 1)
            elif not self.keys.loop and index in (0, len(solution) - 1):
                word = "G" if index else "S"
            words[self.board.numbered[tuple(here)]] = word
        return self.board.text(words)

    def conventions(self) -> list[str]:
        keys = self.keys
        rules = [
            {"step": "moves in four directions"}.get(keys.moves, f"{keys.moves}'s moves"),
            "a loop has no direction" if keys.loop else "a route and its reverse are different",
        ]
        if keys.visit == "all":
            rules.append("every cell is visited")
        if keys.length == "shortest":
            rules.append("shortest routes only")
        return rules

    def grouping(self, lowering: Lowering, by: Literal["gaps", "pieces"]) -> Grouping | None:
        """The gaps are the cells that a route leaves out."""
        if by != "gaps":
            return None
        roles = _Lowerer(self)
        skips = np.flatnonzero(roles.role == SKIP)
        uses = Sparse.of(len(roles.role), skips, roles.tail[skips], np.ones_like(skips))
        return Grouping([address(place) for place in self.board.cells.tolist()], uses)

    @classmethod
    def random_keys(cls, rng: Random) -> RawKeys:
        moves = rng.choice(["step", "step", "step", "king", "knight"])
        sides = {"step": [1, 2, 3, 3, 4], "king": [1, 2, 2, 3], "knight": [3, 3, 4]}
        size = random_size(rng, sides[moves])
        spec = random_board(rng, size, "###" + rng.choice(["", "", "S", "G"]))
        spec |= {} if moves == "step" else {"moves": moves}
        if rng.random() < 0.3:
            return spec | {"loop": True} | some(rng, 0.3, visit=["all"])
        ends = some(rng, 0.75, start=[random_cell(rng, size)], goal=[random_cell(rng, size)])
        return spec | ends | some(rng, 0.3, visit=["all"], length=["shortest"])


class _Lowerer:
    """An option is a role with a tail and a head. Only a move's head differs from its tail."""

    def __init__(self, puzzle: Maze) -> None:
        self.puzzle, self.board, self.build = puzzle, puzzle.board, Builder()
        keys, size = puzzle.keys, len(puzzle.board)
        reached = self.board.neighbours(FORWARD[keys.moves])
        tails, way = np.nonzero(reached >= 0)
        heads = reached[tails, way]
        self.to_goal: Ints = np.zeros(size, np.int64)
        if puzzle.goal is not None:
            graph = adjacency(size, tails, heads)
            self.to_goal = distances(graph, puzzle.goal)
        keep = np.ones(len(tails), bool)
        if keys.length == "shortest" and puzzle.start is not None:
            length = self.to_goal + distances(graph, puzzle.start)
            on_route = length == self.to_goal[puzzle.start]
            keep = on_route[tails] & on_route[heads] & (self.to_goal[tails] != self.to_goal[heads])
        # Moves towards the goal come first, so that the first route found is a short one.
        nearness = np.where(keep, self.to_goal[tails] + self.to_goal[heads], 2 * size + 1)
        moves = np.argsort(nearness, kind="stable")[: keep.sum()]
        every = np.arange(size)
        fixed = () if keys.loop else (puzzle.start, puzzle.goal)
        ends = [every if end is None else every[[end]] for end in fixed] or [every[:0]] * 2
        others = [*ends, every if keys.visit == "any" else every[:0]]
        self.tail, self.head = (np.concatenate([cells[moves], *others]) for cells in (tails, heads))
        self.role = np.repeat(range(4), [len(moves), *map(len, others)])

    def _having(self, *roles: int) -> Ints:
        return np.flatnonzero(np.isin(self.role, roles))

    def lowering(self) -> Lowering:
        build, cells, tail = self.build, self.board.cells, self.tail
        for role, form in enumerate(_FORMS):
            options = self._having(role)
            build.options(Pattern(form, cells[tail[options]], cells[self.head[options]]))
        nodes = build.items("cell", Pattern("cell {}", cells), 2, 2)
        moves, skips = self._having(MOVE), self._having(SKIP)
        build.connect(moves, nodes[tail[moves]], nodes[self.head[moves]])
        build.cover(skips, nodes[tail[skips]], 2)
        if not self.puzzle.keys.loop:
            self._close_through_a_hub(nodes)
        if self.puzzle.keys.length == "shortest" and len(moves):
            stage = np.minimum(self.to_goal[tail[moves]], self.to_goal[self.head[moves]])
            names = Pattern("the move with {} more to go", range(stage.max() + 1))
            build.cover(moves, build.items("stage", names)[stage])
        self._decide()
        return Lowering(build.build(), self._route, self._symmetries)

    def _route(self, chosen: Sequence[int]) -> Data:
        """A loop starts at its first cell, and goes on to the earlier of that one's neighbours."""
        options, starts = np.array(chosen, np.int64), []
        adjacent: dict[int, list[int]] = {}
        columns = (column[options].tolist() for column in (self.role, self.tail, self.head))
        for role, tail, head in zip(*columns, strict=True):
            if role == MOVE:
                adjacent.setdefault(tail, []).append(head)
                adjacent.setdefault(head, []).append(tail)
            elif role == START:
                starts.append(tail)
        route = starts[:1] or sorted(adjacent)[:1]
        seen = set(route)
        while route and (ahead := [c for c in adjacent.get(route[-1], []) if c not in seen]):
            route.append(min(ahead))
            seen.add(route[-1])
        # A faulty backend's detached loop must not vanish here, out of the checker's sight.
        return self.board.cells[route + sorted(adjacent.keys() - seen)].tolist()

    def _close_through_a_hub(self, nodes: Ints) -> None:
        build, ends = self.build, self._having(START, GOAL)
        build.connect(ends, build.items("hub", ["the hub"], 2, 2), nodes[self.tail[ends]])
        build.cover(ends, build.items("end", ["the start", "the goal"])[self.role[ends] - START])
        one_end = build.items("one end", Pattern("an end at {}", self.board.cells), 0, 1)
        build.cover(ends, one_end[self.tail[ends]])

    def _decide(self) -> None:
        """Each option is a decision of its own, taken when a sweep reaches its first cell."""
        cells = self.board.cells
        roles = texts(_ROLES)[self.role]
        names = Pattern("whether to {} {}-{}", roles, cells[self.tail], cells[self.head])
        choices = self.build.items("choice", names, 0, 1)
        self.build.cover(np.arange(len(choices)), choices)
        for name, order in self.board.sweeps():
            place = np.argsort(order)
            first = np.minimum(place[self.tail], place[self.head])
            self.build.decide(name, choices[np.argsort(first, kind="stable")])

    def _symmetries(self) -> Iterator[Symmetry]:
        def key(tail: Ints, head: Ints) -> Ints:
            size = len(self.board)
            keys: Ints = (self.role * size + np.minimum(tail, head)) * size + np.maximum(tail, head)
            return keys

        order = np.argsort(keys := key(self.tail, self.head))
        ends = [end for end in (self.puzzle.start, self.puzzle.goal) if end is not None]
        for motion, image in self.board.symmetries():
            if all(image[end] == end for end in ends):
                found = np.searchsorted(keys[order], key(image[self.tail], image[self.head]))
                yield Symmetry(motion.name, motion.mirror, order[found])
