"""`unlike: size` for parts, cell by cell: across a cut, the two sizes differ.

An area for every part that has no clue costs the cube of the room that such parts have. Where that
room is wide, only the small ones get areas. The other cells are *large*, and are counted in binary.
"""

from collections import defaultdict

from puzzlec.compiler.kinds.logic.lowering.areas import Area
from puzzlec.compiler.kinds.logic.lowering.grid import edge
from puzzlec.compiler.kinds.logic.lowering.scopes.binary_sizes import component_sizes
from puzzlec.compiler.kinds.logic.lowering.scopes.components import Components
from puzzlec.compiler.kinds.logic.sentences import Cell
from puzzlec.compiler.model.arrays import grouped
from puzzlec.compiler.rules.binary import differences, spelt
from puzzlec.compiler.rules.records import FALSE, TRUE, Lit

Sizes = dict[int, Lit]
WIDE = 50  # cells in one pocket. Binary sizes pay sooner, but only for a search that learns
SMALL = 4  # cells of a part that has an area even so; at least 2
_LARGE = 0  # in place of a size


def demand_unlike_sizes(parts: Components) -> None:
    """Each cell gets a literal for each size, which says that its part has that size."""
    write, grid = parts.write, parts.grid
    pockets = parts.pockets()
    if max(map(len, pockets), default=0) < WIDE:
        pockets, small, areas = [], [], parts.each(once=False)
    else:
        small = parts.led(SMALL)
        areas = parts.named() + small
    size_of = _sizes_by_cell(parts, areas)
    is_large = _uncovered(parts, areas, pockets) if pockets else {}
    for cell, literal in is_large.items():
        size_of[cell][_LARGE] = literal
    unlike, origins = write.reason, {cell: parts.origin_at(cell) for cell in size_of}
    for cell, sizes in size_of.items():
        write.reason = origins[cell]
        write.count(sizes.values(), 1, 1)
    for (one, other), joined in grid.joins.items():
        ours, theirs = size_of[one], size_of[other]
        for size in ours | theirs:
            here, there = ours.get(size, FALSE), theirs.get(size, FALSE)
            write.reason = origins[other]
            write.require((-joined, -here, there))
            write.reason = origins[one]
            write.require((-joined, here, -there))
            write.reason = unlike
            if size != _LARGE:
                write.require((joined, -here, -there))
    write.reason = unlike
    if pockets:
        _demand_of_large(parts, pockets, small, size_of)


def _sizes_by_cell(parts: Components, known: list[Area]) -> dict[Cell, Sizes]:
    write = parts.write
    areas = [(area, _sizes(parts, area)) for area in known]
    ways: dict[Cell, dict[int, list[Lit]]] = {cell: defaultdict(list) for cell in parts.grid.cells}
    is_open: dict[Cell, set[int]] = defaultdict(set)  # where an area of many sizes may lie
    for area, sizes in areas:
        for cell, member in area.members.items():
            if len(sizes) == 1:
                ways[cell][min(sizes)].append(member)
            else:
                is_open[cell].update(sizes)
    write.expect(10 * sum(map(len, is_open.values())))
    size_of: dict[Cell, Sizes] = {}
    for cell, by_size in ways.items():
        size_of[cell] = {size: write.any_of(members) for size, members in by_size.items()}
        for size in sorted(is_open.get(cell, ())):
            fixed, size_of[cell][size] = size_of[cell].get(size, FALSE), write.boolean()
            write.define(-fixed, size_of[cell][size])
    for area, sizes in areas:
        assert area.anchor
        for size, has_size in sizes.items() if len(sizes) > 1 else ():
            write.define(-area.when[0], -has_size, size_of[area.anchor][size])
    return size_of


def _uncovered(parts: Components, areas: list[Area], pockets: list[list[Cell]]) -> dict[Cell, Lit]:
    """For each cell of a pocket, whether it is in no area. Any other cell must be in one."""
    takers = grouped(pair for area in areas for pair in area.members.items())
    is_free = {cell: -parts.write.any_of(takers[cell]) for pocket in pockets for cell in pocket}
    for cell in parts.grid.cells:
        if cell not in is_free:
            parts.write.require(takers[cell])
    return is_free


def _demand_of_large(
    parts: Components, pockets: list[list[Cell]], small: list[Area], size_of: dict[Cell, Sizes]
) -> None:
    write, grid = parts.write, parts.grid
    is_large = {cell: size_of[cell][_LARGE] for pocket in pockets for cell in pocket}
    links = {
        (one, other): write.both(joined, is_large[one])
        for (one, other), joined in grid.joins.items()
        if one in is_large and other in is_large
    }
    for area in small:  # a large part leaves every small figure
        assert area.anchor and area.figures
        for figure in area.figures:
            outline = (edge(a, b) for a in figure for b in grid.beside[a] if b not in figure)
            write.define(-is_large[area.anchor], *(links.get(side, FALSE) for side in outline))
    for pocket in pockets:
        if len(pocket) <= SMALL:
            continue
        sides = ((cell, other) for cell in pocket for other in grid.beside[cell])
        within = {ends: links[ends] for ends in sides if ends in links}
        counted = component_sizes(write, pocket, within)
        for cell, number in counted.items():
            for other in grid.beside[cell]:
                if (cell, other) in links:
                    when = is_large[cell], is_large[other], -grid.joins[cell, other]
                    write.require(differences(write, number, counted[other]), when)
                for size, has_size in size_of[other].items():
                    if SMALL < size <= len(pocket):
                        unlike = differences(write, number, spelt(size, len(number)))
                        write.require(unlike, (is_large[cell], has_size))


def _sizes(parts: Components, area: Area) -> Sizes:
    """For each size that a part may have, whether it has, if it is a part at all."""
    assert area.anchor
    write = parts.write
    if area.figures is not None:
        return write.any_by_key((len(figure), x) for figure, x in area.figures.items())
    allowed = parts.profile.sizes_at(area.anchor, len(area.members))
    if len(allowed) == 1:
        return dict.fromkeys(allowed, TRUE)
    sizes = write.how_many(area.members.values())
    return {size: literal for size, literal in sizes.items() if size in allowed}
