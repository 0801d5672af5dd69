"""Components as areas: for an anchor and each cell in its reach, whether they lie in one.

The members hang together, and take in whatever they are linked to, so they are the anchor's
component and nothing else. *Named* anchors are those that the rules say something of: a seed, or a
number that gives a size. A component with none of them is known by its first cell, its *leader*.
"""

from collections import defaultdict
from collections.abc import Hashable
from functools import cached_property

from puzzlec.compiler.kinds.logic.lowering.areas import (
    Area,
    Figure,
    Members,
    demand_figure,
    opposite,
)
from puzzlec.compiler.kinds.logic.lowering.facts import Facts, Joining
from puzzlec.compiler.kinds.logic.lowering.grid import Grid
from puzzlec.compiler.kinds.logic.lowering.origins import Origin
from puzzlec.compiler.kinds.logic.lowering.scopes.extents import Claims, Extent, Mask, Rows
from puzzlec.compiler.kinds.logic.lowering.scopes.networks import Network
from puzzlec.compiler.kinds.logic.sentences import Cell, Group, HasValue
from puzzlec.compiler.model.arrays import grouped
from puzzlec.compiler.rules.records import FALSE, TRUE, Lit
from puzzlec.compiler.rules.writer import LITERALS_A_TALLY

LITERALS_A_MEMBER = 20
_MOST_DISTANCES = 50_000  # members times steps, for one component
_NONE: Figure = frozenset()  # the members of a component that does not exist


class Components:
    def __init__(self, grid: Grid, facts: Facts, joining: Joining) -> None:
        self.grid, self.write, self.facts = grid, grid.write, facts
        self.network = Network(grid, joining)
        self.profile = profile = facts.profile(joining)
        self._has_figures = joining != "line group" and not (facts.is_plain or profile.centres)
        self._claims = Claims(
            touch_joins=isinstance(joining, Group),
            unlike_sizes=profile.unlike_sizes and joining != "line group",
        )
        self._board = Rows(grid.puzzle.size[1], 0, grid.puzzle.size[0])
        self._room = self._board.mask(self.network.inside)
        self._areas: dict[Cell, Area] = {}
        self._unnamed: dict[Cell, Extent] = {}
        self._cores: dict[int, Mask] = {}

    def of(self, anchor: Cell) -> Area:
        """The component of a cell; it is empty if the cell is in none."""
        self.facts.used |= self.profile.rules
        if anchor not in self.network.inside:
            return Area({}, anchor=anchor)
        if anchor not in self._areas:
            extent, exists = self._extent_at(anchor), self.network.inside[anchor]
            self._areas[anchor] = self._area(extent, exists, self._origin_of(anchor))
        return self._areas[anchor]

    @property
    def built(self) -> list[Area]:
        """What `of` has been asked for so far."""
        return list(self._areas.values())

    def cost(self, anchor: Cell) -> int:
        """The literals that `of` would add."""
        if anchor in self._areas or anchor not in self.network.inside:
            return 0
        return LITERALS_A_MEMBER * self._extent_at(anchor).room.bit_count()

    def _extent_at(self, anchor: Cell) -> Extent:
        if anchor not in self._named and anchor not in self._unnamed:
            self._unnamed[anchor] = self._extent(anchor, self._room)
            self._narrow(self._unnamed[anchor])
        return self._named.get(anchor) or self._unnamed[anchor]

    def each(self, *, once: bool) -> list[Area]:
        """All the components. One with several named anchors comes several times, unless `once`."""
        self.facts.used |= self.profile.rules
        if not once:
            return self._all
        areas, earlier = [], set[Cell]()
        for area in self._all:
            assert area.anchor
            others = [-member for cell, member in area.members.items() if cell in earlier]
            areas.append(area._replace(when=(self.write.all_of([*area.when, *others]),)))
            earlier.add(area.anchor)
        return areas

    def named(self) -> list[Area]:
        """The components that have a named anchor; some may come several times."""
        self.write.expect(sum(map(self.cost, self._heads)))
        return [self.of(a)._replace(when=(self.network.inside[a],)) for a in self._heads]

    def pockets(self) -> list[list[Cell]]:
        """The stretches of cells where components may lie that no rule names or bounds."""
        profile, board = self.profile, self._board
        if profile.seeds is not None or None in profile.sizes or None in profile.shapes:
            return []
        pockets, room = [], self._unnamed_room()
        while room:
            pocket = board.reach(room & -room, room, room.bit_count())
            pockets.append(board.cells(pocket))
            room &= ~pocket
        return pockets

    def _unnamed_room(self) -> Mask:
        named, claimed = self._named, self._claims.labels
        return self._board.mask(c for c in self.network.inside if not (c in named or c in claimed))

    @cached_property
    def _all(self) -> list[Area]:
        inside, write = self.network.inside, self.write
        areas = self.named()
        labels = [self._named[anchor].label for anchor in self._heads]
        if self.profile.seeds is None:
            areas += self.led()
        labels += [area.anchor for area in areas[len(labels) :]]
        takers: dict[Cell, dict[Hashable, list[Lit]]] = {cell: defaultdict(list) for cell in inside}
        for area, label in zip(areas, labels, strict=True):
            for cell, member in area.members.items():
                takers[cell][label].append(member)
        outer = write.reason
        for cell, by_label in takers.items():
            write.reason = self.origin_at(cell)
            write.require([m for members in by_label.values() for m in members], (inside[cell],))
            by_label.pop(None, None)
            write.count([write.any_of(members) for members in by_label.values()], 0, 1)
        write.reason = outer
        return areas

    @cached_property
    def _named(self) -> dict[Cell, Extent]:
        profile, inside = self.profile, self.network.inside
        described = {*profile.sizes, *profile.shapes, *profile.centres}
        anchors = described if profile.seeds is None else profile.seeds
        extents = {cell: self._extent(cell, self._room) for cell in inside if cell in anchors}
        for anchor, extent in extents.items():
            extent.label, extent.is_sure = self._label(extent), self._is_sure(anchor)
        by_label = grouped((extent.label, anchor) for anchor, extent in extents.items())
        by_label.pop(None, None)
        labelled = self._board.mask(cell for cells in by_label.values() for cell in cells)
        for cells in by_label.values():
            others = labelled ^ self._board.mask(cells)
            for cell in cells:
                extents[cell].room &= ~extents[cell].rows.part_of(others)
        if self._has_figures and not self.facts.is_stepwise:
            self._claims.settle(list(extents.values()))
            self._cores = {size: self._board.mask(c) for size, c in self._claims.cores.items()}
        else:
            for extent in extents.values():
                self._narrow(extent)
                if extent.anchor in profile.centres:
                    self._keep_symmetric(extent, by_label[extent.label])
        return extents

    def _keep_symmetric(self, extent: Extent, core: list[Cell]) -> None:
        """A cell is out of reach if the one opposite is."""
        rows, centre, before = extent.rows, self.profile.centres[extent.anchor], 0
        while extent.room != before:
            before, cells = extent.room, {*rows.cells(extent.room)}
            extent.room = rows.mask(cell for cell in cells if opposite(cell, centre) in cells)
            extent.keep_near()
        extent.core = extent.room & rows.mask({*rows.cells(extent.room)}.intersection(core))

    @cached_property
    def _heads(self) -> list[Cell]:
        """The named anchors, less those that are always in the component of an earlier one."""
        heads, taken = [], set[Cell]()
        mates = grouped((extent.label, anchor) for anchor, extent in self._named.items())
        for anchor, extent in self._named.items():
            if anchor not in taken:
                heads.append(anchor)
                taken.update(extent.rows.cells(extent.core if extent.is_sure else 0))
                if None not in mates and len(mates[extent.label]) == self.profile.fewest_seeds:
                    taken.update(mates[extent.label])
        return heads

    def _label(self, extent: Extent) -> Hashable:
        """One sort of label for all, so that different labels always keep components apart."""
        profile = self.profile
        if profile.centres:  # no figure has two
            return profile.centres.get(extent.anchor)
        if profile.are_anchors_apart:
            return extent.anchor if extent.anchor in profile.apart else None
        if profile.equal_clues:
            numbers = (clue.number for clue in self.grid.puzzle.clues_at.get(extent.anchor, ()))
            return next((number for number in numbers if number is not None), None)
        return extent.size

    def _is_sure(self, cell: Cell) -> bool:
        if self.network.inside[cell] == TRUE:
            return True
        value = self.facts.value_at(cell)
        return value is not None and self.network.joining == Group(HasValue(value))

    def led(self, largest: int | None = None) -> list[Area]:
        """An area for each leader: it may be that leader's component, or else it is empty."""
        areas, room = [], self._unnamed_room()
        extents, size = [], 0
        for leader in self._board.cells(room):
            self._narrow(extent := self._extent(leader, room, largest))
            room &= ~self._board.bit(leader)
            members = extent.room.bit_count()
            size += LITERALS_A_MEMBER * members
            if self.profile.unlike_sizes and extent.figures is None:
                size += LITERALS_A_TALLY * members**2
            self.write.expect(size)
            extents.append(extent)
        for extent in extents:
            if extent.figures != []:
                # It demands nothing, since it may always be empty.
                area = self._area(extent, leads := self.write.boolean(), None)
                areas.append(area._replace(when=(leads,)))
        return areas

    def _extent(self, anchor: Cell, room: Mask, largest: int | None = None) -> Extent:
        sizes = self.profile.sizes_at(anchor, largest or len(self.network.inside))
        rows = self._board.near(anchor[0], max(sizes[-1:], default=0))
        twins = rows.part_of(self._cores.get(sizes[0], 0)) if len(sizes) == 1 else 0
        return Extent(anchor, sizes, self.profile.shape_at(anchor), rows, rows.part_of(room), twins)

    def _narrow(self, extent: Extent) -> None:
        if self._has_figures:
            extent.narrow()
        else:
            extent.keep_near()

    def _area(self, extent: Extent, exists: Lit, origin: Origin | None) -> Area:
        """If `exists`, the members are the anchor's component; otherwise there are none."""
        write, rows, anchor = self.write, extent.rows, extent.anchor
        outer, write.reason = write.reason, origin
        members = {anchor: exists} | {
            cell: exists if extent.core & rows.bit(cell) else write.boolean()
            for cell in rows.cells(extent.room)
            if cell != anchor
        }
        members = dict(sorted(members.items()))
        self._close(members, exists)
        figures = None
        if extent.figures is None:
            self._hang_together(members, anchor)
            self._keep_near(members, extent)
        else:
            shapes = [frozenset(rows.cells(figure)) for figure in extent.figures]
            figures = demand_figure(write, members, shapes if exists == TRUE else [*shapes, _NONE])
            figures.pop(_NONE, None)
        write.reason = outer
        return Area(members, anchor=anchor, figures=figures)

    def _close(self, members: Members, exists: Lit) -> None:
        """Members are inside, and a step from one leads to another."""
        network, require = self.network, self.write.require
        has_cuts = network.joining in ("part", "equal values")
        for cell, member in members.items():
            if member != network.inside[cell]:
                require((-member, network.inside[cell]))
            for other in self.grid.beside[cell]:
                step, beyond = network.step(cell, other), members.get(other, FALSE)
                if beyond != member:
                    require((-member, -step, beyond))
                if has_cuts and other > cell:
                    both = {member, beyond} - {exists} or {exists}  # any member implies that one
                    require((*(-literal for literal in sorted(both)), step))

    def _hang_together(self, members: Members, anchor: Cell) -> None:
        self.network.connect(members, {anchor: TRUE})
        for cell, member in members.items():  # these only prune
            if cell != anchor:
                self.write.require((-member, members[anchor]))
                around = (members.get(other, FALSE) for other in self.grid.beside[cell])
                self.write.require((-member, *around))

    def _keep_near(self, members: Members, extent: Extent) -> None:
        """Every member is reached from the core, in as many steps as there are cells to spare.

        This only prunes. A connection knows no distances, and a SAT solver hears of it late.
        """
        write, beside = self.write, self.grid.beside
        core = {extent.anchor, *extent.rows.cells(extent.core & extent.room)}
        largest = extent.largest
        if largest >= len(members) or (largest - len(core)) * len(members) > _MOST_DISTANCES:
            return
        reached = {cell: members[cell] for cell in sorted(core)}
        front = dict(reached)
        for _ in range(largest - len(core)):
            around = (other for cell in front for other in beside[cell])
            front = {c: FALSE for c in around if c in members and c not in core}
            for cell in front:
                ways = [reached[other] for other in beside[cell] if other in reached]
                front[cell] = write.and_any(members[cell], ways)
            reached |= front
        for cell, member in members.items():
            if cell not in core:
                write.require((-member, reached.get(cell, FALSE)))

    def origin_at(self, cell: Cell) -> Origin | None:
        """That a cell lies in one component. It goes without saying, unless rules narrow them."""
        profile = self.profile
        if not profile.rules:
            return None
        *_, other = profile.sized_by.values() or profile.rules
        rule = profile.seeded_by or profile.sized_by.get(None) or other
        return Origin(rule, anchor=cell, uses=tuple(self.facts.used | profile.rules))

    def _origin_of(self, anchor: Cell) -> Origin | None:
        """Likewise, of the anchor's members."""
        if origin := self.origin_at(anchor):
            sized_by = self.profile.sized_by
            origin.rule = sized_by.get(anchor, origin.rule)
            origin.clue = next(iter(self.grid.puzzle.clues_at.get(anchor, ())), None)
        return origin
