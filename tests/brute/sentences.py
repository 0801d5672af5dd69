"""The rule language, interpreted straight from a spec's raw keys."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, groupby, pairwise, permutations, product
from math import prod
from typing import NamedTuple

from brute import plane

STEPS = {"^": (-1, 0), "v": (1, 0), "<": (0, -1), ">": (0, 1)}
SIDES = dict(zip(["bottom", "top", "right", "left"], STEPS.values(), strict=True))
SHAPES = {
    "dominoes": ["##"],
    "trominoes": ["###", "##/#."],
    "tetrominoes": ["####", "##/##", "###/#..", "###/.#.", "##./.##"],
}


class Clue(NamedTuple):
    name: str
    place: tuple
    numbers: tuple = (None,)
    step: tuple = None
    colours: tuple = ()


def is_in(found, target):
    """Of a target that is made of numbers."""
    if isinstance(target, list):
        return any(is_in(found, member) for member in target)
    least, _, most = str(target).partition("..")
    return int(least) <= found and (most == "any" or found <= int(most or least))


def flat(term):
    return [x for member in term for x in flat(member)] if isinstance(term, list) else [term]


def touch(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1


def components(cells, joined=touch):
    found = []
    for cell in cells:
        near = [group for group in found if any(joined(cell, other) for other in group)]
        found = [group for group in found if group not in near]
        found.append([cell, *(other for group in near for other in group)])
    return found


def form(cells):
    def normal(points):
        top, left = map(min, zip(*points, strict=True))
        return sorted((r - top, c - left) for r, c in points)

    signs = list(product((1, -1), repeat=2))
    images = [[(i * r, j * c) for r, c in cells] for i, j in signs]
    return min(map(normal, images + [[(c, r) for r, c in image] for image in images]))


def figure(picture):
    rows = picture.split("/")
    return [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "#"]


def is_ordered(rule):
    """Whether its measure reads the order of a scope."""
    words = {"order", "visible", "runs", "borders", "between", "weights"} & set(rule)
    is_named = any(word in str(rule) for word in ("'first'", "'values'", " sums'"))
    return bool(words or is_named) or any(map(is_ordered, rule.get("any", [])))


class Sheet:
    """A board, and one way to fill it: `value` and `part` by cell, and `line` by its two ends."""

    def __init__(self, spec, size, cells, values, clues=(), region=None):
        self.spec, self.size, self.cells, self.values = spec, size, list(cells), list(values)
        self.clues = list(clues)
        self.region = region or {}
        self.value, self.line, self.part = {}, {}, {}
        self.fixed = {}

    def obeys(self):
        return all(map(self.keeps, self.spec.get("rules", [])))

    def keeps(self, rule):
        if "paired" in rule:
            return plane.can_pair(*map(self.passing, rule["paired"]))
        if "rectangles" in rule:
            return plane.are_rectangles(self.value, self.passing(rule["rectangles"]))
        if rule.get("loop") is False:
            return plane.is_forest(
                self.line if "lines" in self.spec else plane.diagonals(self.value)
            )
        if "loop" in rule or rule.get("connected") == "lines":
            networks = self.networks()
            widths = [sorted(self.ends(end).values()) for ends in networks for end in ends]
            is_loop = networks and all(w == [1, 1] for w in widths)
            return len(networks) <= 1 and ("connected" in rule or bool(is_loop))
        if "connected" in rule:
            return len(components(self.passing(rule["connected"]))) <= 1
        scopes = (
            (clue, self.kept(rule, list(cells), clue))
            for each in flat(rule["each"])
            for clue, cells in self.scopes(each, rule.get("in", "itself"))
        )
        if by := rule.get("unique") or rule.get("unlike"):
            look = {"size": len, "shape": form, "values": self.held}.get(
                by, lambda cells: sorted(self.held(cells, "clue"))
            )
            return not any(
                look(a) == look(b) and ("unique" in rule or any(touch(*p) for p in product(a, b)))
                for a, b in combinations([cells for _, cells in scopes if cells], 2)
            )
        if rule.get("shape") == "fleet":
            return sorted(form(cells) for _, cells in scopes if cells) == sorted(self.fleet())
        is_ring = rule.get("in") == "around"
        return all(self.holds(rule, cells, clue, is_ring) for clue, cells in scopes)

    def fleet(self):
        fleet = self.spec["fleet"]
        for name in Counter(fleet).elements():
            pictures = ["#" * name] if isinstance(name, int) else SHAPES.get(name, [name])
            yield from (form(figure(picture)) for picture in pictures)

    def kept(self, rule, cells, clue):
        def is_between(n):
            return any(
                any(self.passes(cell, one, clue) for cell in cells[:n])
                and any(self.passes(cell, other, clue) for cell in cells[n + 1 :])
                for one, other in permutations(rule["between"])
            )

        inner = [cell for n, cell in enumerate(cells) if "between" not in rule or is_between(n)]
        return [cell for cell in inner if self.passes(cell, rule.get("only", "cell"), clue)]

    def ends(self, end):
        return {a if b == end else b: w for (a, b), w in self.line.items() if end in (a, b)}

    def networks(self):
        ends = {end for line in self.line for end in line}
        return components(ends, lambda a, b: (a, b) in self.line or (b, a) in self.line)

    def passing(self, test):
        return [cell for cell in self.cells if self.passes(cell, test)]

    def relates(self, cell, test, anchor):
        at, value = anchor.place, self.value.get(cell)
        if test == "clue":
            return anchor.numbers == (None,) or value in anchor.numbers + anchor.colours
        if test == "below":
            return cell[0] >= at[0]
        if test == "facing":
            return any(at in ends for ends in plane.diagonals({cell: value}))
        ((word, argument),) = test.items()
        if word == "same" and argument != "value":
            labels = getattr(self, argument)
            return cell in labels and labels[cell] == labels.get(at)
        is_outside = anchor.name in ("outside", "tagged")
        own = self.value.get(
            tuple(map(sum, zip(at, anchor.step, strict=True))) if is_outside else at
        )
        if word == "within":
            most = own if argument == "value" else argument
            return most is not None and abs(cell[0] - at[0]) + abs(cell[1] - at[1]) <= most
        if None in (own, value):
            return False
        return value == own if word == "same" else is_in(value - own, argument)

    def passes(self, cell, test, anchor=None):
        if isinstance(test, list):
            return any(self.passes(cell, member, anchor) for member in test)
        if isinstance(test, dict) and "not" in test:
            return not self.passes(cell, test["not"], anchor)
        if isinstance(test, dict) or test in ("clue", "below", "facing"):
            return self.relates(cell, test, anchor)
        if test == "n":
            return self.value.get(cell) == max(self.size)
        if test == "inside":
            return plane.is_enclosed(cell, self.line, self.spec["lines"], self.size)
        if test in self.values:
            return self.value.get(cell) == test
        if test in ("straight", "turn"):
            ends = self.ends(cell)
            if len(ends) != 2 or len(set(ends.values())) != 1:
                return False
            opposite = tuple(map(sum, zip(*ends, strict=True))) == (2 * cell[0], 2 * cell[1])
            return opposite == (test == "straight")
        if test == "rim":
            return sum(touch(cell, other) for other in self.cells) < 4
        if test == "visited":
            return bool(self.ends(cell))
        if test in ("cell", "value"):
            return test == "cell" or cell in self.value
        return any(c.name == test and cell in self.touched(c.place) for c in self.clues)

    def touched(self, at):
        return [(r, c) for r, c in self.cells if abs(r - at[0]) < 1 > abs(c - at[1])]

    def paths(self, name):
        """Each with its clue."""
        for path in self.spec["paths"][name]:
            cells, number = (path["cells"], path["clue"]) if "clue" in path else (path, None)
            yield Clue(name, None, (number,)), [*map(tuple, cells)]

    def fixed_scopes(self, each):
        """Those that no decision changes; None for any other."""
        if str(each) not in self.fixed:
            self.fixed[str(each)] = self._fixed_scopes(each)
        return self.fixed[str(each)]

    def _fixed_scopes(self, each):
        cells, pairs = self.cells, list(combinations(self.cells, 2))

        def by(label):
            labels = {label(*cell) for cell in cells} - {None}
            return [[cell for cell in cells if label(*cell) == one] for one in labels]

        def in_line(a, b, c):
            return (b[0] - a[0]) * (c[1] - a[1]) == (b[1] - a[1]) * (c[0] - a[0])

        if isinstance(each, dict) and "pair" in each:
            apart = sorted(each["pair"])
            return [(a, b) for a, b in pairs if sorted([b[0] - a[0], abs(b[1] - a[1])]) == apart]
        if isinstance(each, dict) and "cells" in each:
            return [[*map(tuple, each["cells"])]]
        if isinstance(each, dict) and "steps" in each:
            return [step for _, path in self.paths(each["steps"]) for step in pairwise(path)]
        if isinstance(each, dict) and "unmarked" in each:
            steps = [{*step} for _, path in self.paths(each["unmarked"]) for step in pairwise(path)]
            sides = [(a, b) for a, b in pairs if abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1]
            return [side for side in sides if {*side} not in steps]
        if not isinstance(each, str):
            return None
        if each in self.spec.get("paths", {}):
            return [path for _, path in self.paths(each)]
        if each[0].isdigit() and "x" in each:
            sides = tuple(map(int, each.split("x")))
            windows = (
                list(product(range(r, r + height), range(c, c + width)))
                for height, width in {sides, sides[::-1]}
                for r, c in cells
            )
            return [window for window in windows if set(window) <= set(cells)]
        if each == "box":
            height, width = map(int, self.spec["boxes"].split("x"))
            return by(lambda r, c: (r // height, c // width))
        last = self.size[0] - 1
        return {
            "board": [cells],
            "row": by(lambda r, c: r),
            "column": by(lambda r, c: c),
            "region": by(lambda r, c: self.region.get((r, c))),
            "diagonal": by(lambda r, c: r + c) + by(lambda r, c: r - c),
            "long diagonal": by(lambda r, c: r == c or None)
            + by(lambda r, c: r + c == last or None),
            "collinear": {tuple(c for c in cells if in_line(a, b, c)) for a, b in pairs},
            "border": [p for p in pairs if touch(*p) and len(set(map(self.region.get, p))) > 1],
        }.get(each)

    def scopes(self, each, view):
        found = self.fixed_scopes(each)
        if each == "path":
            return self.paths(each)
        if each == "part":
            found = components(self.cells, lambda a, b: self.part[a] == self.part[b])
        elif each == {"group": "lines"}:
            found = self.networks()
        elif isinstance(each, dict) and "group" in each:
            found = components(self.passing(each["group"]))
        elif isinstance(each, dict) and "run" in each:
            passing = self.passing(each["run"])
            across = components(passing, lambda a, b: touch(a, b) and a[0] == b[0])
            down = components(passing, lambda a, b: touch(a, b) and a[1] == b[1])
            found = map(sorted, across + down)
        if found is not None:
            return [(None, cells) for cells in found]
        if each in [*SIDES]:
            anchors = [c for c in self.clues if (c.name, c.step) == ("outside", SIDES[each])]
        elif each in ["outside", "tagged", *self.spec.get("clues", {})]:
            anchors = [clue for clue in self.clues if clue.name == each]
        else:
            anchors = [Clue(None, cell) for cell in self.passing(each)]
        return [(anchor, self.seen(anchor.place, anchor.step, view)) for anchor in anchors]

    def seen(self, at, step, view):
        def ray(step, through=None):
            for n in range(1, max(self.size) + 2):
                cell = (at[0] + n * step[0], at[1] + n * step[1])
                if cell in self.cells and (through is None or self.passes(cell, through)):
                    yield cell
                elif through is not None:
                    return

        if isinstance(view, list):
            return sorted({cell for member in view for cell in self.seen(at, step, member)})
        if view == "behind":
            return self.touched((at[0] - step[0], at[1] - step[1]))
        if view == "ray":
            return list(ray(step))
        if isinstance(view, dict):
            ((sort, through),) = view.items()
            return [
                c for s in ([step] if sort == "ray" else STEPS.values()) for c in ray(s, through)
            ]
        if view == "group":
            alike = [c for c in self.value if self.value[c] == self.value.get(at)] or [at]
            return next(group for group in components(alike) if at in group)
        if view == "itself":
            return self.touched(at)
        if view in ("region", "part"):
            labels = getattr(self, view)
            return [c for c in labels if all(labels[c] == labels.get(x) for x in self.touched(at))]
        if view == "linked":
            return list(self.ends(at))
        squares = {"neighbours": [1], "corners": [2], "around": [1, 2]}[view]
        return [(r, c) for r, c in self.cells if (r - at[0]) ** 2 + (c - at[1]) ** 2 in squares]

    def held(self, cells, of="value"):
        if of == "value":
            return [self.value[cell] for cell in cells if cell in self.value]
        clues = (clue for clue in self.clues if clue.place in cells and len(clue.numbers) == 1)
        return [clue.numbers[0] for clue in clues if clue.numbers != (None,)]

    def holds(self, rule, scope, anchor, is_ring):
        if "any" in rule:
            return any(self.holds(member, scope, anchor, is_ring) for member in rule["any"])
        if "first" in rule:
            return all(self.passes(cell, rule["first"], anchor) for cell in scope[:1])
        clue = anchor and anchor.numbers
        cells = scope[1:] if "'first'" in str(rule) else scope
        ranks = [self.values.index(value) for value in self.held(cells)]

        def fits(found, target):
            if isinstance(target, list):
                return any(fits(found, member) for member in target)
            if isinstance(target, dict):
                return not fits(found, target["not"])
            target = self.spec.get("numbers", {}).get(target, target)
            if target == "any" or (target == "clue" and clue == (None,)):
                return True
            if found is None:
                return False
            if target in ("clue", "half", "first"):
                first = self.value.get(scope[0]) if scope else None
                return found == {"clue": clue and clue[0], "half": len(scope) / 2}.get(
                    target, first
                )
            return is_in(found, target)

        def stretches(label):
            marks = [self.passes(cell, rule["runs"], anchor) and label(cell) for cell in cells]
            return [(mark, len(list(run))) for mark, run in groupby(marks) if mark is not False]

        def runs_fit(target):
            if isinstance(target, dict):
                return not runs_fit(target["not"])
            lengths = [length for _, length in stretches(lambda cell: True)]
            if is_ring:
                lengths = [
                    *map(
                        len, components([c for c in cells if self.passes(c, rule["runs"], anchor)])
                    )
                ]
            if target == "clue":
                target = ["any" if n is None else n for n in clue]
                if anchor.colours:
                    found = stretches(self.value.get)
                    colours = tuple(colour for colour, _ in found)
                    return colours == anchor.colours and all(
                        map(fits, (n for _, n in found), target)
                    )
                target = target[0] if len(target) == 1 else target
                target = "0..8" if is_ring and target == "any" else target
            if isinstance(target, list):
                orders = permutations(lengths) if is_ring else [lengths]
                return len(target) == len(lengths) and any(
                    all(map(fits, x, target)) for x in orders
                )
            is_any = self.spec.get("numbers", {}).get(target, target) == "any"
            return is_any or (len(lengths) < 2 and fits(sum(lengths), target))

        if "runs" in rule:
            return runs_fit(rule["is"])
        if "weights" in rule:
            pairs = zip(rule["weights"], cells, strict=True)
            return fits(
                sum(weight * self.value.get(cell, 0) for weight, cell in pairs), rule["sum"]
            )
        if rule.get("has") == "value":
            return all(value in self.held(cells) for value in self.values)
        if "has" in rule:
            return all(self.held(cells).count(n) >= clue.count(n) for n in clue if n is not None)
        if "consecutive" in rule:
            held = sorted(self.held(cells))
            return not held or held == list(range(held[0], held[0] + len(held)))
        if rule.get("equal", "").endswith("sums"):
            scopes = self.fixed_scopes(rule["equal"].split()[0])
            runs = groupby(
                (c for c in cells if c in self.value), lambda c: [c in x for x in scopes]
            )
            return len({sum(self.held(run)) for _, run in runs}) < 2
        if rule.get("order") == "between":
            ends = sorted(ranks[:1] + ranks[-1:])
            return all(ends[0] < rank < ends[1] for rank in ranks[1:-1])
        if rule.get("shape") == "symmetric":
            r, c = anchor.place
            return bool(cells) and all((2 * r - y, 2 * c - x) in cells for y, x in cells)
        for name, wanted in {"count": rule.get("is"), "all": len(cells), "none": 0}.items():
            if name in rule:
                return fits(sum(self.passes(cell, rule[name], anchor) for cell in cells), wanted)
        if "distinct" in rule or "equal" in rule:
            pairs = combinations(self.held(cells, rule.get("distinct") or rule["equal"]), 2)
            return all((a == b) == ("equal" in rule) for a, b in pairs)
        if "order" in rule:
            return ranks == sorted(set(ranks) if rule["order"] == "rising" else ranks)
        if "shape" in rule:
            return bool(cells) and any(self.is_shaped(cells, name) for name in flat(rule["shape"]))
        (name,) = set(rule) - {"each", "in", "only", "between", "of", "say"}
        numbers = sorted(self.held(cells, rule.get("of", "value")))
        return fits(self.measured(name, cells, numbers, ranks), rule[name])

    def is_shaped(self, cells, name):
        if name == "L":
            arms = ((n, len(cells) - n) for n in range(2, len(cells)))
            return any(form(cells) == form(figure("#" * a + "/#" * b)) for a, b in arms)
        if name == "rectangle":
            spans = [range(min(axis), max(axis) + 1) for axis in zip(*cells, strict=True)]
            return set(cells) == set(product(*spans))
        return form(cells) in [form(figure(picture)) for picture in SHAPES.get(name, [name])]

    def measured(self, name, cells, numbers, ranks):
        if name == "size":
            return len(cells)
        if name == "visible":
            return len({max(ranks[: n + 1]) for n in range(len(ranks))})
        if name == "borders":
            return sum(self.region.get(a) != self.region.get(b) for a, b in pairwise(cells))
        if name in ("lines", "length"):
            total = 0
            for (a, b), width in self.line.items():
                if self.spec["lines"] == "sides":
                    b = (a[0] - 1, a[1]) if a[0] == b[0] else (a[0], a[1] - 1)
                total += width * ((a in cells) + (b in cells) == (1 if name == "lines" else 2))
            return total
        if name in ("sum", "product"):
            return sum(numbers) if name == "sum" else prod(numbers)
        if not numbers or (name == "quotient" and 0 in numbers[:-1]):
            return None
        if name == "difference":
            return 2 * numbers[-1] - sum(numbers)
        quotient = Fraction(numbers[-1], prod(numbers[:-1]))
        return quotient if quotient.denominator == 1 else None

    def is_kept_by(self, image):
        """Whether a motion, given as the image of each cell, keeps the paths and fixed scopes."""

        def same(scopes, order):
            moved = ([image[cell] for cell in cells] for cells in scopes)
            return sorted(map(order, moved)) == sorted(map(order, scopes))

        for rule in self.spec.get("rules", []):
            scopes = []
            for each in flat(rule.get("each", [])):
                is_run = isinstance(each, dict) and "run" in each
                for word in ["row", "column"] if is_run else [each]:
                    scopes += self.fixed_scopes(word) or []
            order = list if is_ordered(rule) else sorted
            scopes = [list(dict.fromkeys(cells)) for cells in scopes]
            paths = self.paths("path") if "path" in flat(rule.get("each", [])) else []
            numbered = [cells for clue, cells in paths if clue.numbers != (None,)]
            boxes = self.fixed_scopes("box") if "box sums" in str(rule) else []
            if not (same(scopes, order) and same(numbered, order) and same(boxes, sorted)):
                return False
        names = ["region", *self.spec.get("paths", {})]
        return all(same(self.fixed_scopes(name), sorted) for name in names)

    def keeps_directions(self, turn):
        for rule in self.spec["rules"]:
            kept = [[SIDES[each] for each in flat(rule.get("each", [])) if each in [*SIDES]]]
            if "below" in str(rule):
                kept.append([(1, 0)])
            if "facing" in str(rule) or (rule.get("loop") is False and "lines" not in self.spec):
                kept.append([(1, 1), (-1, -1)])
            if "rectangles" in rule:
                kept += [[corner] for corner in plane.TRIANGLES.values()]
            if any(sorted(map(turn, steps)) != sorted(steps) for steps in kept):
                return False
        return True
