"""`unique` and `unlike`: the one measure that compares scopes with each other."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from puzzlec.compiler.kinds.logic.lowering.areas import Area, Figure, Members
from puzzlec.compiler.kinds.logic.lowering.figures import TURNS, form, turned
from puzzlec.compiler.kinds.logic.lowering.measures import Measures
from puzzlec.compiler.kinds.logic.lowering.origins import Origin
from puzzlec.compiler.kinds.logic.sentences import Differ
from puzzlec.compiler.model.arrays import grouped
from puzzlec.compiler.rules.records import FALSE, TRUE, Lit
from puzzlec.compiler.rules.writer import When

Marks = dict[Hashable, Lit]  # what is absent is false
Classes = dict[Hashable, list[Lit]]  # for each class, the exclusive ways to be in it


class Comparisons:
    """Where scopes have one *class* of a few, such as a size, no two may share it.

    Otherwise each is spelt out in marks, and some mark must differ. A shape has eight spellings.
    """

    def __init__(self, measures: Measures, differ: Differ, areas: Sequence[Area]) -> None:
        self.measures, self.write, self.differ = measures, measures.write, differ
        self.areas = [self._with_figures(area) for area in areas if area.members]

    def _with_figures(self, area: Area) -> Area:
        if area.is_fixed:
            return area._replace(figures={frozenset(area.members): TRUE})
        known = self.measures.figures.get(tuple(area.members.items()))
        return area._replace(figures=area.figures or known)

    def demand(self, origin: Origin, cover: int = 0) -> None:
        """Together the scopes have so many cells at least."""
        by, areas = self.differ.by, self.areas
        if by == "size" or (by != "values" and all(area.figures for area in areas)):
            self._by_classes([self._classes(area) for area in areas], origin, cover)
            return
        write = self.write
        spellings = [list(self._spellings(area.members)) for area in areas]
        exist = [write.all_of([*a.when, write.any_of(a.members.values())]) for a in areas]
        for one, other, meets in self._pairs():
            ours, when = spellings[one][0], (exist[one], exist[other], write.any_of(meets))
            for theirs in spellings[other]:
                marks = ours | theirs
                unlike = [write.differ(ours.get(m, FALSE), theirs.get(m, FALSE)) for m in marks]
                write.require(unlike, when)

    def _by_classes(self, classes: list[Classes], origin: Origin, cover: int) -> None:
        write, areas = self.write, self.areas
        if not self.differ.touching:
            takers: Classes = defaultdict(list)
            for area, ways in zip(areas, classes, strict=True):
                when = _open_conditions(area)
                for mark, literals in ways.items():
                    takers[mark] += [write.all_of([literal, *when]) for literal in literals]
            # If one scope of each class only just gives enough cells, every class is needed.
            largest = max((len(x) for area in areas for x in area.figures or ()), default=cover)
            is_needed = cover > largest * (len(takers) - 1) and cover > 0
            for mark, literals in takers.items():
                if self.differ.by == "clue" and isinstance(mark, tuple) and mark:
                    most, numbers = "just" if is_needed else "at most", "/".join(map(str, mark))
                    write.reason = replace(origin, label=f"{most} one has {numbers}")
                write.count(literals, int(is_needed), 1)
                write.reason = origin
            return
        for one, other, meets in self._pairs():
            if shared := [mark for mark in classes[one] if mark in classes[other]]:
                when = (write.any_of(meets), *areas[one].when, *areas[other].when)
                for mark in shared:
                    write.require([-write.any_of(classes[k][mark]) for k in (one, other)], when)

    def _classes(self, area: Area) -> Classes:
        if not area.figures:
            sizes = self.write.how_many(area.members.values())
            return {size: [literal] for size, literal in sizes.items() if size}
        return grouped((self._class(figure), x) for figure, x in area.figures.items())

    def _class(self, figure: Figure) -> Hashable:
        if self.differ.by == "clue":
            entries = self.measures.entries(dict.fromkeys(figure, TRUE), "clue")
            return tuple(sorted(number for entry in entries for number in entry))
        return len(figure) if self.differ.by == "size" else form(figure)

    def _pairs(self) -> Iterator[tuple[int, int, Iterable[Lit]]]:
        """The areas to compare, with the ways in which they can meet."""
        areas, write, around = self.areas, self.write, self.measures.grid.beside
        if not self.differ.touching:
            write.expect(len(areas) ** 2)
            yield from ((one, other, [TRUE]) for one, other in combinations(range(len(areas)), 2))
            return
        over = grouped((cell, number) for number, area in enumerate(areas) for cell in area.members)
        write.expect(sum(len(numbers) ** 2 for numbers in over.values()))
        for one, area in enumerate(areas):
            beside = grouped((near, x) for cell, x in area.members.items() for near in around[cell])
            for other in sorted({k for cell in beside for k in over.get(cell, ()) if k > one}):
                theirs = [(m, beside[c]) for c, m in areas[other].members.items() if c in beside]
                yield one, other, (write.both(m, write.any_of(ours)) for m, ours in theirs)

    def _spellings(self, members: Members) -> Iterator[Marks]:
        if self.differ.by in ("values", "clue"):
            yield self._values(members) if self.differ.by == "values" else self._clues(members)
            return
        self.write.expect(8 * len(TURNS) * len(members) ** 2)
        for turn in TURNS:
            yield self._offsets({turned(cell, turn): m for cell, m in members.items()})

    def _values(self, members: Members) -> Marks:
        """Whether the value that comes at each place is each value."""
        write, ways = self.write, list[tuple[Hashable, Lit]]()
        tally: list[Lit] = []
        valued = [member for cell, member in members.items() if cell in self.measures.grid.holds]
        for member, entry in zip(valued, self.measures.entries(members, "value"), strict=True):
            for place, is_there in write.exactly(tally).items():
                ways += [((place, value), write.both(is_there, x)) for value, x in entry.items()]
            tally = write.counted(tally, member)
        return write.any_by_key(ways)

    def _clues(self, members: Members) -> Marks:
        """Whether each number is there more than so often."""
        tallies: dict[int, list[Lit]] = defaultdict(list)
        for entry in self.measures.entries(members, "clue"):
            for number, member in entry.items():
                tallies[number] = self.write.counted(tallies[number], member)
        return {(n, often): x for n, tally in tallies.items() for often, x in enumerate(tally)}

    def _offsets(self, members: Members) -> Marks:
        """Whether a member lies at each step from the first."""
        write, ways = self.write, list[tuple[Hashable, Lit]]()
        cells, begun = sorted(members), FALSE
        for place, first in enumerate(cells):
            is_first = write.both(members[first], -begun)
            for cell in cells[place + 1 :]:
                step = cell[0] - first[0], cell[1] - first[1]
                ways.append((step, write.both(is_first, members[cell])))
            if (begun := write.any_of([begun, members[first]])) == TRUE:
                break
        return write.any_by_key(ways)


def _open_conditions(area: Area) -> When:
    """Those that do not follow from the area's having one of its figures."""
    sure = frozenset.intersection(*area.figures) if area.figures else frozenset()
    implied = {area.members[cell] for cell in sure}
    return tuple(literal for literal in area.when if literal not in implied)
