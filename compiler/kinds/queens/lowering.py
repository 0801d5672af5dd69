"""The model of a queens puzzle.

An option puts one sort of piece on one cell. Items count the pieces and the quotas, and ask for
each given and each guard. `Peace` keeps the pieces from attacking.
"""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from puzzlec.compiler.builder import Builder
from puzzlec.compiler.geometry.board import same_partition
from puzzlec.compiler.geometry.grids import HEX, Motion
from puzzlec.compiler.kind import Data, Lowering
from puzzlec.compiler.kinds.queens.lines import attacks_of, directions, lines_of
from puzzlec.compiler.kinds.queens.pieces import (
    BLOCKED,
    NAMED,
    Chessman,
    Moves,
    Step,
    forward,
    opposite,
    spread,
)
from puzzlec.compiler.kinds.queens.reading import QueensSetup
from puzzlec.compiler.model import UNBOUNDED, Symmetry
from puzzlec.compiler.model.arrays import Bools, Ints, totals
from puzzlec.compiler.model.batch import PAD, Batch
from puzzlec.compiler.model.decoding import Decoder
from puzzlec.compiler.model.names import Pattern, texts


class Placements:
    """Options go by cell, and then by sort. The arrays have an entry for each option."""

    def __init__(self, puzzle: QueensSetup, build: Builder) -> None:
        self.puzzle, self.board, self.build = puzzle, puzzle.board, build
        free = np.flatnonzero(self.board.marks != BLOCKED)
        self.cell = np.repeat(free, len(puzzle.sorts))
        self.sort = np.tile(np.arange(len(puzzle.sorts)), len(free))
        self.names = texts(sort.name for sort in puzzle.sorts)[self.sort]
        self.option = build.options(Pattern("{} at {}", self.names, self.board.cells[self.cell]))
        #: Partitions of the cells into groups that hold at most one piece: (items, group of cell).
        self.groups: list[tuple[Ints, Ints]] = []

    def army(self, options: Ints) -> Ints:
        """Counted from 0."""
        return self.sort[options] // len(self.puzzle.men)

    def moving(self, has_move: Callable[[Moves], bool]) -> Bools:
        """For each option, whether its piece has some move."""
        moves = self.puzzle.moves
        return np.array([has_move(moves[sort.man.name]) for sort in self.puzzle.sorts])[self.sort]


_NONE: Ints = np.zeros(0, np.int64)


class QueensLowerer(Placements):
    def __init__(self, puzzle: QueensSetup) -> None:
        super().__init__(puzzle, Builder())
        #: The options that choose the size of equal armies, and their decision.
        self.sizes, self.size_item = _NONE, _NONE

    def lowering(self) -> Lowering:
        self._count_pieces()
        self._meet_quotas()
        if self.puzzle.keys.peaceful:
            Peace(self).keep()
        if self.puzzle.dominates:
            self._dominate()
        self._decide(np.concatenate([self.size_item, self._place_givens()]))
        decode = Decoder(len(self.option), self._describe, self._entries)
        return Lowering(self.build.build(), decode, self._symmetries)

    def puts(self) -> tuple[Ints, Ints, list[str]]:
        return self.option, self.cell, [self.puzzle.sorts[sort].man.name for sort in self.sort]

    def _count_pieces(self) -> None:
        sorts, rivals = self.puzzle.sorts, len(self.puzzle.armies) > 1
        # A size option weighs as much as an army lacks of `room`, which makes the armies equal.
        room = len(self.option) // len(sorts) // len(self.puzzle.armies)
        bounds = [(room, room) if rivals and man.goal else man.number for man, _ in sorts]
        names = [sort.naming(sort.man.plural) for sort in sorts]
        items = self.build.items("piece", names, *zip(*bounds, strict=True))
        self.build.cover(self.option, items[self.sort])
        for place, man in enumerate(self.puzzle.men):
            if man.goal:
                sought = items[place :: len(self.puzzle.men)]
                item = self._choose_size(man, sought, room) if rivals else sought[0]
                self.build.seek(int(item), most=man.goal == "most")

    def _choose_size(self, man: Chessman, armies: Ints, room: int) -> int:
        """An option for each size from 0 to `room`. Gives the item that counts the size."""
        size, name = np.arange(room + 1), f"{man.plural} in each army"
        self.sizes = self.build.options(Pattern("{}: {}", [name] * len(size), size))
        self.size_item = self.build.items("size", ["the size of the armies"])
        [total] = self.build.items("total", [name], 0, UNBOUNDED)
        self.build.cover(self.sizes, self.size_item)
        self.build.cover(self.sizes[1:], total, size[1:])
        self.build.cover(self.sizes[:-1, None], armies, room - size[:-1, None])
        return int(total)

    def _meet_quotas(self) -> None:
        for noun, each, labels, groups in self.puzzle.quotas:
            items = self.build.items(noun, Pattern(noun + " {}", [*map(str, labels)]), *each)
            inside = np.flatnonzero(groups[self.cell] >= 0)
            self.build.cover(inside, items[groups[self.cell[inside]]])
            if each.hi <= 1 and groups.min() >= 0:
                self.groups.append((items, groups))

    def _dominate(self) -> None:
        names = Pattern("the guard on {}", self.board.cells)
        guards = self.build.items("guard", names, 1, UNBOUNDED)
        if not self.puzzle.totally:
            self.build.cover(self.option, guards[self.cell])
        for moves in dict.fromkeys(self.puzzle.moves.values()):
            these = np.flatnonzero(self.moving(moves.__eq__))
            attacks = attacks_of(self.board, moves, self.cell[these])
            self.build.cover(these[attacks.row], guards[attacks.column])

    def _place_givens(self) -> Ints:
        marks = np.array([sort.mark or "" for sort in self.puzzle.sorts])
        given = np.flatnonzero(self.board.marks[self.cell] == marks[self.sort])
        names = Pattern("the given {} at {}", self.names[given], self.board.cells[self.cell[given]])
        items = self.build.items("given", names)
        self.build.cover(given, items)
        return items

    def _decide(self, first: Ints) -> None:
        if len(self.puzzle.sorts) > 1 or not self.groups:
            cells = self.build.items("cell", Pattern("cell {}", self.board.cells), 0, 1)
            self.build.cover(self.option, cells[self.cell])
        for items, groups in self.groups:
            middle = abs(2 * np.arange(len(items)) - len(items))
            by_size = np.argsort(totals(groups, len(items)), kind="stable")
            name = self.build.family_of(int(items[0])) + "s"
            self.build.decide(name, first, items)
            self.build.decide(f"{name}, backwards", first, items[::-1])
            self.build.decide(f"{name}, middle first", first, items[np.argsort(middle)])
            self.build.decide(f"{name}, smallest first", first, items[by_size])
        if not self.groups:
            for name, order in self.board.sweeps():
                self.build.decide(name, first, cells[order])

    def _entries(self, options: Batch) -> Batch:
        return np.where(options < len(self.option), options, PAD) if len(self.sizes) else options

    def _describe(self, options: Ints) -> list[Data]:
        options = options[options != PAD]
        sorts = (self.puzzle.sorts[sort] for sort in self.sort[options].tolist())
        places = self.board.cells[self.cell[options]].tolist()
        return [
            {"piece": man.name, "at": at, "army": army} if army else {"piece": man.name, "at": at}
            for (man, army), at in zip(sorts, places, strict=True)
        ]

    def _symmetries(self) -> Iterator[Symmetry]:
        marks = self.board.marks
        regions = [quota.groups for quota in self.puzzle.quotas if quota.noun == "region"]
        first_option = (np.cumsum(marks != BLOCKED) - 1) * len(self.puzzle.sorts)
        for motion, image in self.board.symmetries():
            if (
                np.array_equal(marks[image], marks)
                and self._keeps_quotas(motion)
                and all(moves.moved(motion) == moves for moves in self.puzzle.moves.values())
                and all(same_partition(groups, groups[image]) for groups in regions)
            ):
                options = first_option[image[self.cell]] + self.sort
                yield Symmetry(motion.name, motion.mirror, np.concatenate([options, self.sizes]))

    def _keeps_quotas(self, motion: Motion) -> bool:
        """Whether rows stay rows, or become lines with the same quota."""
        each = {quota.noun: quota.each for quota in self.puzzle.quotas}
        return bool(motion.doubled[0, -1] == 0) or each.get("row") == each.get("column")


# The rule that no piece attacks another, or one of another army.
#
# What a whole group of cells has in common is said once for the group: a line that every piece
# rides holds one piece, or has one army's colour, and likewise a 2x2 block of kings. Any other
# attack is an exclusion between the attackers of a line or a cell, and whoever stands there.


#: Options, each with the line or cell that it attacks or stands on.
Side = tuple[Ints, Ints]
_NO_STEPS: frozenset[Step] = frozenset()


class Peace:
    def __init__(self, layout: Placements) -> None:
        self.layout, self.board, self.build = layout, layout.board, layout.build
        self.puzzle, self.cell = layout.puzzle, layout.cell
        self.has_armies = self.puzzle.keys.armies is not None
        self._kings = spread(NAMED[self.board.grid.name]["king"], self.board.grid).leaps

    def keep(self) -> None:
        rides = (step for moves in self.puzzle.moves.values() for step in moves.rides)
        for step, noun in directions(self.board, rides).items():
            self._keep_line(step, noun)
        for steps, name in self._leaps().items():
            self._keep_leap(steps, name)

    def _keep_line(self, step: Step, noun: str) -> None:
        on, back = (self._riding(way) for way in (step, opposite(step)))
        # If all ride the same way, then of any two on a line one attacks the other.
        rides = on | back if on.all() or back.all() else on & back
        for way, one_way in ((step, on & ~rides), (opposite(step), back & ~rides)):
            if one_way.any():
                moves = Moves(frozenset([way]), _NO_STEPS)
                self._keep_cells(f"a ride along {way}", np.flatnonzero(one_way), moves)
        if not rides.any():
            return
        lines = lines_of(self.board, step)
        first = np.empty(lines.max() + 1, np.int64)
        first[lines[::-1]] = np.arange(len(lines))[::-1]
        called = noun if noun.isalpha() else f"{noun} line"
        names = Pattern(f"the {called} through {{}}", self.board.cells[first])
        riders, others = (
            (options, lines[self.cell[options]])
            for options in (np.flatnonzero(rides), np.flatnonzero(~rides))
        )
        if self.has_armies and rides.all():
            self._one_army_each(names, riders)
        elif self.has_armies:
            self._exclude(names, riders, (self.layout.option, lines[self.cell]))
        else:
            is_partition = rides.all() and list(step) in self.board.grid.steps.tolist()
            # As many pieces as rows: the textbook search puts one in each and skips none.
            full = is_partition and sum(man.number.lo for man in self.puzzle.men) >= len(first)
            items = self.build.items(f"{noun} line", names, int(full), 1)
            self.build.cover(riders[0], items[riders[1]])
            if is_partition:
                self.layout.groups.append((items, lines))
            if not rides.all():
                self._exclude(names, riders, others)

    def _riding(self, step: Step) -> Bools:
        return self.layout.moving(lambda moves: step in moves.rides)

    def _leaps(self) -> dict[frozenset[Step], str]:
        """Each piece's leaps, with a name for them. An amazon's are a knight's."""
        grid, moves = self.board.grid, self.puzzle.moves
        used = {each.leaps: name for name, each in moves.items() if each.leaps}
        named = NAMED[grid.name]
        usual = {spread(named[n], grid).leaps: n for n in ("knight", "king") if n in named}
        return {steps: (used | usual)[steps] for steps in usual | used if steps in used}

    def _keep_leap(self, steps: frozenset[Step], name: str) -> None:
        leaps = self.layout.moving(lambda moves: moves.leaps == steps)
        leapers, victims = np.flatnonzero(leaps), self.layout.option
        if not len(leapers):
            return
        if steps == self._kings and self.board.grid is not HEX:
            self._keep_blocks(leapers)
            victims = np.flatnonzero(~leaps)
        elif leaps.all():  # who attacks whom is all one, so half of the steps say it all
            steps = frozenset(map(forward, steps))
        if len(victims):
            self._keep_cells(f"a {name}'s move", leapers, Moves(_NO_STEPS, steps), victims)

    def _keep_cells(
        self, what: str, attackers: Ints, moves: Moves, victims: Ints | None = None
    ) -> None:
        victims = self.layout.option if victims is None else victims
        attacks = attacks_of(self.board, moves, self.cell[attackers])
        whats = np.broadcast_to(texts([what]), len(self.board))
        names = Pattern("{} to {}", whats, self.board.cells)
        attacking = attackers[attacks.row], attacks.column
        self._exclude(names, attacking, (victims, self.cell[victims]))

    def _keep_blocks(self, kings: Ints) -> None:
        board, shape = self.board, self.board.picture.shape
        block = np.array([*product((0, 1), repeat=len(shape))])
        corners = board.cells[self.cell[kings], None] - block
        corners = np.where(board.wraps, corners % shape, np.maximum(corners, 0))
        blocks = np.sort(np.ravel_multi_index(tuple(np.moveaxis(corners, -1, 0)), shape), axis=1)
        which, way = np.nonzero(np.diff(blocks, axis=1, prepend=-1))
        places = np.indices(shape).reshape(len(shape), -1).T
        names = Pattern(f"the {'x'.join('2' * len(shape))} block at {{}}", places)
        if self.has_armies:
            self._one_army_each(names, (kings[which], blocks[which, way]))
        else:
            items = self.build.items("block", names, 0, 1)
            self.build.cover(kings[which], items[blocks[which, way]])

    def _one_army_each(self, names: Pattern, standing: Side) -> None:
        options, places = standing
        self.build.colour(options, self.build.shared(names)[places], self.layout.army(options))

    def _exclude(self, names: Pattern, attackers: Side, victims: Side) -> None:
        if not self.has_armies:
            self.build.exclude(names, attackers, victims)
            return
        for army in range(len(self.puzzle.armies)):
            own = self.layout.army(attackers[0]) == army
            foreign = self.layout.army(victims[0]) != army
            self.build.exclude(
                Pattern(f"{names.form} for army {army + 1}", *names.columns),
                (attackers[0][own], attackers[1][own]),
                (victims[0][foreign], victims[1][foreign]),
            )
