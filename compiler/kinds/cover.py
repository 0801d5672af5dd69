"""The model itself, for any puzzle that the other kinds cannot say."""

from collections import Counter
from random import Random
from typing import Annotated, Literal, NamedTuple

import numpy as np

from puzzlec.compiler.builder import Builder
from puzzlec.compiler.errors import quoted, suggestion
from puzzlec.compiler.kind import Data, Grouping, Kind, Lowering, SpecKeys
from puzzlec.compiler.kinds.common.chance import RawKeys
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.model.decoding import Decoder, Printer
from puzzlec.compiler.pieces import Bounds, read_bounds
from puzzlec.compiler.reading.schema import about, fault, words_of

Uses = str | list[str]
_NOTHING = "(no options)"


class CoverKeys(SpecKeys, kw_only=True):
    items: Annotated[list[str] | dict[str, str], about("How often each is covered; a list: once")]
    shared: Annotated[list[str], about("Covered at most once, or in one colour")] = []
    options: Annotated[list[Uses] | dict[str, Uses], about("Items, and shared:colour")]


class Option(NamedTuple):
    items: list[str]
    shared: dict[str, str | None]  # None: it wants the shared item for itself

    def __str__(self) -> str:
        uses = (name if c is None else f"{name}:{c}" for name, c in self.shared.items())
        return " ".join([*self.items, *uses])


class Cover(Kind[CoverKeys]):
    Keys = CoverKeys
    view = "puzzlec.views.cover:CoverView"
    starter = """\
kind: cover
title: Exact cover with a colour
items: {a: 1, b: 1, c: 0..2}   # how often each is covered; a plain list means once each
shared: [x]                    # covered at most once, or by options that agree on its colour
options:                       # a solution is a set of these
  first: a x:red
  second: b c x:red
  third: b x:blue
  fourth: a c
"""

    def __init__(self, keys: CoverKeys, limits: Limits) -> None:
        super().__init__(keys, limits)
        seen: set[str] = set()
        for name in [*keys.items, *keys.shared]:
            if not name.strip() or name in seen:
                raise fault(name, f"the item {quoted(name)} is empty or listed twice; rename it")
            seen.add(name)
        self.items = {str(name): Bounds(1, 1) for name in keys.items}
        if isinstance(keys.items, dict):
            self.items = {str(n): read_bounds(text, quoted(n)) for n, text in keys.items.items()}
        self.shared = {str(name): index for index, name in enumerate(keys.shared)}
        written = keys.options
        named = written.items() if isinstance(written, dict) else enumerate(written, 1)
        self.options = {str(name): self._read_option(words) for name, words in named}
        self.expect_size(sum(len(o.items) + len(o.shared) for o in self.options.values()))

    def _read_option(self, written: Uses) -> Option:
        option = Option([], {})
        seen = set()
        for word in words_of(written) if isinstance(written, str) else written:
            name, colour = str(word), None
            if name not in self.items and name not in self.shared and ":" in word:
                name, colour = word.split(":", 1)
            if name not in self.items and name not in self.shared:
                cure = suggestion(name, [*self.items, *self.shared])
                raise fault(written, f"{quoted(name)} is not an item; {cure}")
            if name in seen:
                raise fault(written, f"this option names {quoted(name)} twice; remove one")
            if colour == "" or (colour and name in self.items):
                raise fault(written, f'{quoted(word)}: write name:colour, for a name in "shared"')
            seen.add(name)
            if name in self.items:
                option.items.append(name)
            else:
                option.shared[name] = colour
        if not option.items:
            raise fault(written, 'an option must name at least one of "items"; add one')
        return option

    def lower(self, *, merged: bool = False) -> Lowering:
        build, names = Builder(), list(self.options)
        build.options([f"option {name}" for name in names])
        lo, hi = ([bounds[end] for bounds in self.items.values()] for end in (0, 1))
        item = dict(zip(self.items, build.items("item", [*self.items], lo, hi), strict=True))
        build.shared(list(self.shared))
        options = list(enumerate(self.options.values()))
        if covers := [(n, item[name]) for n, option in options for name in option.items]:
            build.cover(*zip(*covers, strict=True))
        # A use without a colour gets one that no other option has.
        palette: dict[object, int] = {}
        if colours := [
            (n, self.shared[name], palette.setdefault(colour or n, len(palette)))
            for n, option in options
            for name, colour in option.shared.items()
        ]:
            build.colour(*zip(*colours, strict=True))
        decode = Decoder(len(names), lambda chosen: [names[option] for option in chosen.tolist()])
        return Lowering(build.build(), decode)

    def judge(self, solution: Data) -> str | None:
        if len(set(solution)) < len(solution) or not set(solution) <= set(self.options):
            return "these are not different options of the puzzle"
        chosen = [self.options[name] for name in solution]
        covered = Counter(name for option in chosen for name in option.items)
        for name, bounds in self.items.items():
            if not bounds.allows(covered[name]):
                return f"{name} is covered {covered[name]} times, not {bounds}"
        colours: dict[str, str | None] = {}
        for name, colour in (use for option in chosen for use in option.shared.items()):
            if name in colours and (colour is None or colour != colours[name]):
                return f"the options disagree on {name}"
            colours[name] = colour
        return None

    def show(self, solution: Data) -> str:
        return "\n".join(map(self._line, solution)) or _NOTHING

    def printer(self, decoder: Decoder) -> Printer:
        join = decoder.joiner(self._line, "\n")
        return lambda entries: [text or _NOTHING for text in join(entries)]

    def _line(self, name: str) -> str:
        return f"{name}: {self.options[name]}"

    def grouping(self, lowering: Lowering, by: Literal["gaps", "pieces"]) -> Grouping | None:
        """The gaps are the items that no option covers."""
        if by != "gaps":
            return None
        return Grouping([*self.items], lowering.model.uses(np.arange(len(self.items))), unused=True)

    @classmethod
    def random_keys(cls, rng: Random) -> RawKeys:
        names, shared = "abcde"[: rng.randint(1, 5)], "xy"[: rng.randint(0, 2)]
        bounds = (1, 1, 1, 2, 3, 0, "0..1", "0..1", "0..2", "1..2", "2..4", "1..any", "any")

        def option() -> str:
            items = rng.sample(names, rng.randint(1, min(3, len(names))))
            colours = ["", ":red", ":red", ":blue"]
            return " ".join(items + [s + rng.choice(colours) for s in shared if rng.random() < 0.4])

        options = [option() for _ in range(rng.randint(0, 11))]
        return {
            "items": rng.choice([list(names), *[{name: rng.choice(bounds) for name in names}] * 3]),
            "options": rng.choice([options, {f"o{n}": option for n, option in enumerate(options)}]),
        } | ({"shared": list(shared)} if shared else {})
