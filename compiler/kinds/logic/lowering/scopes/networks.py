"""The graph whose components are the groups, the parts or the groups of lines."""

from collections.abc import Mapping

from puzzlec.compiler.kinds.logic.lowering.areas import strips
from puzzlec.compiler.kinds.logic.lowering.facts import Joining
from puzzlec.compiler.kinds.logic.lowering.grid import CORNERS, Grid, edge, moved
from puzzlec.compiler.kinds.logic.sentences import Cell, Group
from puzzlec.compiler.rules.records import FALSE, TRUE, Connected, Lit


class Network:
    """Two cells side by side are in one component if both are `inside` and their `link` holds."""

    def __init__(self, grid: Grid, joining: Joining) -> None:
        self.grid, self.write, self.joining = grid, grid.write, joining
        if isinstance(joining, Group):
            self.inside = grid.passing(joining.of)
        else:
            self.inside = grid.passing("visited" if joining == "line group" else "cell")

    def link(self, one: Cell, other: Cell) -> Lit:
        grid = self.grid
        if one not in self.inside or other not in self.inside:
            return FALSE
        match self.joining:
            case "part":
                return grid.joins[edge(one, other)]
            case "line group":
                return grid.line(one, other)
            case "equal values":
                ours, theirs = grid.holds.get(one, {}), grid.holds.get(other, {})
                alike = (self.write.both(ours[v], theirs[v]) for v in ours if v in theirs)
                return self.write.any_of(list(alike))
        return TRUE

    def step(self, one: Cell, other: Cell) -> Lit:
        """Whether the component of one cell, which is inside, goes on to the other."""
        is_group = isinstance(self.joining, Group)
        return self.inside.get(other, FALSE) if is_group else self.link(one, other)

    def connect(self, nodes: Mapping[Cell, Lit], roots: Mapping[Cell, Lit] | None = None) -> None:
        """The true nodes are one component at most; or each of their components has a true root."""
        place = {cell: k for k, cell in enumerate(nodes)}
        links = tuple(
            (place[cell], place[other], self.link(cell, other))
            for cell in nodes
            for other in self.grid.beside[cell]
            if other > cell and other in place
        )
        of_nodes = None if roots is None else tuple(roots.get(cell, FALSE) for cell in nodes)
        rule = Connected(tuple(nodes.values()), links, of_nodes)
        self.write.add(rule, len(nodes) + len(links))

    def demand_rectangles(self) -> None:
        """A component is a rectangle just if it fills every corner that it turns."""
        for cell, inside in self.inside.items():
            for down, right in CORNERS:
                one, other = (cell[0] + down, cell[1]), (cell[0], cell[1] + right)
                far = one[0], other[1]
                turns = inside, self.step(cell, one), self.step(cell, other)
                for side in (one, other):
                    self.write.require([self.step(side, far)], turns)

    def demand_elbows(self) -> None:
        """No cell has three links or none, and each straight arm turns at exactly one end."""
        write = self.write

        def links(cell: Cell, step: Cell) -> list[Lit]:
            others = moved(cell, step), moved(cell, (-step[0], -step[1]))
            return [write.both(self.inside[cell], self.step(cell, other)) for other in others]

        for cell, inside in self.inside.items():
            write.count(links(cell, (0, 1)) + links(cell, (1, 0)), 1, 2, (inside,))
        for strip in strips(self.inside):
            along, aside = ((0, 1), (1, 0))[:: 1 if strip[0][0] == strip[-1][0] else -1]
            began_with_turn = FALSE
            for cell in strip if len(strip) > 1 else ():
                (onward, back), turns = links(cell, along), write.any_of(links(cell, aside))
                for sign in (1, -1):
                    write.require([sign * turns, sign * began_with_turn], (back, -onward))
                ways = write.both(back, began_with_turn), write.both(-back, turns)
                began_with_turn = write.any_of(ways)
