"""Random rules over every word of the language, for `check --fuzz`."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from puzzlec.compiler.kinds.common.chance import RawKeys

_FLEETS = [[1], [2, 1], {1: 2}, {"#": 1, "dominoes": 2}, ["##/#.", 1], ["trominoes"], ["#./.#", 2]]


class RandomRules:
    """Draws rules that make sense for what a puzzle decides, and notes what they read."""

    def __init__(
        self, rng: Random, size: tuple[int, int], values: Sequence[int | str], keys: RawKeys
    ) -> None:
        self.rng, self.size, self.values, self.keys = rng, size, values, keys
        self.is_logic = bool(keys)
        self.centres = keys.get("lines") == "centres"
        self.numeric = any(isinstance(value, int) for value in values)
        self.read: set[str] = set()
        self.has_anchor = False  # of the measure that is being drawn

    def one_of(self, *choices: tuple[object, Any]) -> Any:
        """Each is a weight, which may be a condition, and a word or a function that draws one."""
        weights = [float(weight) for weight, _ in choices]  # type: ignore[arg-type]
        (chosen,) = self.rng.choices([choice for _, choice in choices], weights)
        drawn = chosen() if callable(chosen) else chosen
        if isinstance(drawn, str):
            self.read.add(drawn)
        return drawn

    def two(self, draw: Callable[[], Any]) -> list[Any]:
        return [draw(), draw()]

    def clue(self) -> Any:
        return self.one_of((3, "number"), (1, "arrow"), (1, "mark"))

    def filter(self) -> Any:
        return self.one_of(
            (8 * bool(self.values), lambda: self.rng.choice(self.values)),
            (self.is_logic, self.clue),
            (0.5, "cell"),
            (0.7, "rim"),
            (0.5 * bool(self.values), "value"),
            *((2 * self.centres, word) for word in ("visited", "straight", "turn")),
            (1.5 * ("lines" in self.keys), "inside"),
            (0.3 * (self.numeric and self.is_logic), "n"),
            (7 * self.has_anchor, self.relative),
            (1, lambda: {"not": self.filter()}),
            (0.7, lambda: self.two(self.filter)),
        )

    def relative(self) -> Any:
        def same() -> Any:
            values, parts = bool(self.values), 3 * ("parts" in self.keys)
            return self.one_of((values, "value"), (parts, "part"), (self.is_logic, "region"))

        shifts = [1, -1, [-1, 1], "1..any", "-2..0"]
        return self.one_of(
            (self.is_logic, "below"),
            (2 * (self.is_logic or bool(self.values)), lambda: {"same": same()}),
            (3 * self.numeric, lambda: {"plus": self.rng.choice(shifts)}),
            (2 * self.numeric, {"within": "value"}),
            (0.7, lambda: {"within": self.rng.randint(0, 2)}),
        )

    def view(self) -> Any:
        return self.one_of(
            *((1, word) for word in ("itself", "neighbours", "corners", "around")),
            (self.is_logic, "region"),
            (4 * ("parts" in self.keys), "part"),
            (2 * bool(self.values), "group"),
            (3 * self.centres, "linked"),
            (2, lambda: {"sight": self.filter()}),
            (1, lambda: self.two(self.view)),
        )

    def ray(self) -> RawKeys:
        sides = self.rng.sample(["top", "bottom", "left", "right"], 2)
        anchor = self.one_of((2, "arrow"), (2, "outside"), (0.7, sides), (0.5, "tagged"))
        return {"each": anchor, "in": self.one_of((1, "ray"), (1, lambda: {"ray": self.filter()}))}

    def ordered_scope(self) -> Any:
        return self.one_of(
            *((1, word) for word in ("row", "column", "path", ["row", "column"])),
            (2, lambda: {"run": self.filter()}),
            (0.5, lambda: {"steps": self.one_of((1, "path"))}),
            (0.7, self.listed),
        )

    def listed(self) -> RawKeys:
        cells = [[row, column] for row in range(self.size[0]) for column in range(self.size[1])]
        return {"cells": self.rng.sample(cells, min(len(cells), self.rng.randint(1, 4)))}

    def scope(self) -> Any:
        return self.one_of(
            (3, self.ordered_scope),
            *((0.6, word) for word in ("board", "diagonal", "collinear", "2x2", "1x2", "1x3")),
            *((0.6 * self.is_logic, word) for word in ("box", "region", "border")),
            (self.size[0] == self.size[1], "long diagonal"),
            (0.6, lambda: {"pair": self.rng.choice([[1, 1], [1, 2], [0, 2]])}),
            (0.6, lambda: {"unmarked": self.one_of((1, "path"))}),
            (4, lambda: {"group": self.filter()}),
            (4 * self.centres, {"group": "lines"}),
            (12 * ("parts" in self.keys), "part"),
            (1, lambda: self.two(self.scope)),
        )

    def target(self, has_clue: bool, ordered: bool, most: int = 3) -> Any:
        def again() -> Any:
            return self.target(has_clue, ordered, most)

        least, other = sorted(self.rng.choices(range(most + 1), k=2))
        return self.one_of(
            (2, other),
            *((1.5, span) for span in (f"0..{other}", f"{least}..{other + 1}", f"{least}..any")),
            *((0.3, word) for word in ("any", "half")),
            (0.3 if self.is_logic else 3, "k"),
            (14 * has_clue, "clue"),
            (1.5 * (ordered and self.numeric), "first"),
            (1.5, lambda: {"not": again()}),
            (1, lambda: self.two(again)),
        )

    def measure(self, has_clue: bool, ordered: bool, alone: bool = True) -> RawKeys:
        rng, valued = self.rng, bool(self.values)

        def with_target(name: str, most: int = 3) -> RawKeys:
            if name == "borders":
                self.read.add("region")
            return {name: self.target(has_clue, ordered, most)}

        def of() -> str:
            chosen: str = self.one_of((4 * valued, "value"), (self.is_logic, "clue"))
            if chosen == "clue":
                self.read.add("number")
            return chosen

        def arithmetic() -> RawKeys:
            name = rng.choice(["sum", "sum", "product", "difference", "quotient"])
            measure = with_target(name, 6 if name in ("sum", "product") else 2)
            if rng.random() >= 0.8:
                measure = {name: rng.choice([-1, "-2..0", "-1..any"])}
            if self.numeric and (not self.is_logic or rng.random() < 0.8):
                return measure
            self.read.add("number")
            return measure | {"of": "clue"}

        def equal_sums() -> RawKeys:
            return {"equal": self.one_of((1, "box"), (1, "region")) + " sums"}

        def differ() -> RawKeys:
            by = self.one_of(
                (1, "size"),
                (1, "shape"),
                (3 * (ordered and valued), "values"),
                (self.is_logic, "clue"),
            )
            self.read.update(["number"] * (by == "clue"))
            return {rng.choice(["unlike", "unique"]): by}

        shapes = ["rectangle", "rectangle", "dominoes", "trominoes", "tetrominoes", "#", "#./.#"]
        shapes += ["L", "L"]
        orders = ["rising", "never falling", "between"]
        measure: RawKeys = self.one_of(
            (4, lambda: {"count": self.filter()} | with_target("is")),
            (1, lambda: {rng.choice(["all", "none"]): self.filter()}),
            (2, lambda: with_target("size", 4)),
            (4 * self.numeric + 0.5 * self.is_logic, arithmetic),
            (2, lambda: {rng.choice(["distinct", "equal"]): of()}),
            (2 * (ordered and valued), lambda: {"order": rng.choice(orders)}),
            (2 * (ordered and valued), lambda: with_target("visible")),
            (4 * ordered, lambda: {"runs": self.filter()} | with_target("is", 2)),
            (2 * (ordered and self.is_logic), lambda: with_target("borders", 2)),
            (5 * ("lines" in self.keys), lambda: with_target("lines", 4)),
            (1.5, lambda: {"shape": rng.choice([rng.choice(shapes), rng.sample(shapes, 3)])}),
            (2 * alone, differ),
            (1.5 * (alone and self.is_logic), lambda: {"shape": self.one_of((1, "fleet"))}),
            (1.5 * self.has_anchor, {"shape": "symmetric"}),
            (3 * ("lines" in self.keys), lambda: with_target("length")),
            (1.5 * ordered, lambda: {"first": self.filter()}),
            (3 * (has_clue and valued and self.is_logic), {"first" if ordered else "all": "clue"}),
            (2 * (has_clue and self.numeric), {"has": "clue"}),
            (valued, {"has": "value"}),
            (2 * self.numeric, {"consecutive": "value"}),
            (2 * (ordered and self.numeric and self.is_logic), equal_sums),
            (1, lambda: {"any": self.two(lambda: self.measure(has_clue, ordered, False))}),
        )
        return measure

    def each(self) -> RawKeys:
        on_clues = ((weight * self.is_logic, sort) for sort, weight in enumerate((2, 3, 1.2), 3))
        sort = self.one_of((4, 0), (2, 1), (2.5, 2), *on_clues, (0.7, 6))
        rule: RawKeys = [
            lambda: {"each": self.scope()},
            lambda: {"each": self.ordered_scope()},
            lambda: {"each": self.filter(), "in": self.view()},
            lambda: {"each": self.one_of((1, "number")), "in": self.view()},
            self.ray,
            self.point,
            lambda: {"each": self.one_of((1, "path"))},
        ][sort]()
        ordered, self.has_anchor = sort in (1, 4, 6), sort in (2, 3, 4)
        if self.rng.random() < 0.25:
            rule["only"] = self.filter()
        if ordered and self.rng.random() < 0.2:
            rule["between"] = self.two(self.filter)
        rule |= self.measure(has_clue=sort >= 3, ordered=ordered)
        self.has_anchor = False
        self.read.update(["numbered path"] * (sort == 6 and "clue" in rule.values()))
        return rule

    def point(self) -> RawKeys:
        self.read.add("point")
        view = self.one_of((1, "itself"), (2 * ("parts" in self.keys), "part"))
        return {"each": "point", "in": view}

    def special(self) -> RawKeys:
        """Rules whose words must suit each other."""
        rng = self.rng

        def ring() -> RawKeys:
            lengths = self.one_of(
                (4, "clue"), (1, [1, 1]), (1, {"not": "clue"}), (1, "0..2"), (1, [2, "any"])
            )
            runs = {"runs": self.filter(), "is": lengths}
            rule = {"each": self.one_of((1, "number")), "in": "around"}
            return rule | (runs if rng.random() < 0.7 else {"any": [runs, {"size": 3}]})

        def weighted() -> RawKeys:
            cells = self.listed()["cells"]
            cells += cells[: rng.randint(0, 1)]
            weights = rng.choices([-10, -2, -1, 0, 1, 1, 2, 10], k=len(cells))
            total = rng.choice([-1, 0, 1, 2, 3, 11, "-2..2", "3..any", {"not": 0}])
            return {"each": {"cells": cells}, "weights": weights, "sum": total}

        def coloured() -> RawKeys:
            self.read.update(("outside", "colours"))
            passing = rng.choice([{"not": self.values[0]}, [*self.values[1:]], "cell"])
            lengths = rng.choice(["clue", {"not": "clue"}])
            return {"each": "outside", "in": "ray", "runs": passing, "is": lengths}

        def galaxies() -> RawKeys:
            return self.point() | {"in": "part", "shape": "symmetric"}

        def facing() -> RawKeys:
            self.read.add("facing")
            return self.point() | {"count": "facing", "is": self.target(True, False, 2)}

        def behind() -> RawKeys:
            return {"each": self.one_of((1, "arrow")), "in": "behind", "none": self.filter()}

        def shapes() -> RawKeys:
            each = "part" if "parts" in self.keys else {"group": self.filter()}
            return {"each": each, "shape": self.one_of((1, "L"), (1, "fleet"))}

        rule: RawKeys = self.one_of(
            (1, ring),
            (1, shapes),
            (0.3, behind),
            (1.5 * self.numeric, weighted),
            (1.5 * ("red" in self.values or "black" in self.values), coloured),
            (2 * ("parts" in self.keys), galaxies),
            (8 * ("/" in self.values), facing),
            (5 * ("/" in self.values) + ("lines" in self.keys), {"loop": False}),
            (20 * ("◤" in self.values), lambda: {"rectangles": self.filter()}),
        )
        return rule

    def rules(self, most: int = 3) -> RawKeys:
        """With the paths and numbers that they read."""
        rng, lined = self.rng, "lines" in self.keys
        keys: RawKeys = {"rules": []}
        for _ in range(min(most, rng.choice([1, 1, 2, 2, 3]))):
            rule = self.one_of(
                (10, self.each),
                (4 * self.is_logic, self.special),
                (1, lambda: {"connected": self.filter()}),
                (1, lambda: {"paired": self.two(self.filter)}),
                (2 * lined, lambda: {"connected": "lines"}),
                (2 * lined, lambda: {"loop": True}),
            )
            keys["rules"].append(rule)
        if "inside" in self.read:
            keys["rules"].append({"loop": True})
        if "fleet" in self.read:
            keys["fleet"] = rng.choice(_FLEETS)
        if "k" in self.read:
            keys["numbers"] = {"k": rng.choice([1, 2, "1..2", "any"])}
        return keys

    def paths(self, cells: Sequence[Sequence[int]]) -> RawKeys:
        if "path" not in self.read:
            return {}
        lengths = self.rng.choices(range(1, min(4, len(cells)) + 1), k=self.rng.randint(1, 2))
        paths: list[Any] = [[*map(list, self.rng.sample(cells, n))] for n in lengths]
        if "numbered path" in self.read:
            paths[0] = {"cells": paths[0], "clue": self.rng.randint(0, 4)}
        return {"paths": {"path": paths}}


def with_random_rules(rng: Random, keys: RawKeys, values: Sequence[int | str]) -> RawKeys:
    """Another kind's keys, now and then with rules about the values of its cells."""
    if keys.keys() & {"grid", "wrap"} or rng.random() > 0.2:
        return keys
    draw = RandomRules(rng, (2, 2), values, {})
    return keys | draw.rules(most=1) | draw.paths([[0, 0], [0, 1], [1, 0], [1, 1]])
