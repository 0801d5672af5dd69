"""Random puzzles from a seed.

A family *plants* a solution: it draws one first and then hides it. Unplanted, it draws the clues
themselves, and there may be no solution. To be unique, it draws again until the solver finds just
one. A draw never depends on the order in which the solver met solutions, so a seed gives the same
puzzle with any engine. A genre's puzzles are made from its rules, in `logic/`.
"""

import re
import shlex
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from puzzlec import arguments, gallery
from puzzlec.arguments import whole
from puzzlec.compiler import genres
from puzzlec.compiler.errors import UsageError, listed, quoted
from puzzlec.compiler.spec import genre_names
from puzzlec.generators import diagonals, edges, logic, quasigroups, queens
from puzzlec.generators.batches import in_order
from puzzlec.generators.challenges import card_of
from puzzlec.generators.grading import Grader
from puzzlec.generators.random_draw import Draw, in_time, one_of
from puzzlec.importers.draft import SpecDraft
from puzzlec.job.request import cores
from puzzlec.puzzle import Puzzle, loads, spec_of
from puzzlec.setting.grading import GRADES
from puzzlec.solvers.run import Run

_MOST_DRAWS, _MOST_GRADED = 2000, 40


class PuzzleFamily(NamedTuple):
    make: Callable[[Draw], str]  # the spec's own keys, as YAML
    title: str
    size: int  # the default
    numbers: tuple[str, ...]  # the parameters that it takes besides the size
    rarer: str  # how to make a second solution less likely


FAMILIES = {
    "framed": PuzzleFamily(
        edges.framed, "Framed edge matching", 5, ("colours", "frame_colours"), "use more colours"
    ),
    "cards": PuzzleFamily(
        edges.cards, "Heads and tails", 3, ("colours", "grade"), "use more colours"
    ),
    "queens": PuzzleFamily(
        queens.completion, "Queens completion", 12, ("given",), "give more queens"
    ),
    "blocked": PuzzleFamily(
        queens.blocked, "Blocked queens", 12, ("blocked", "percent"), "block more cells, or fewer"
    ),
    "diagonals": PuzzleFamily(
        diagonals.excluded, "Excluded diagonals", 12, ("excluded",), "exclude more, or fewer"
    ),
    "regions": PuzzleFamily(queens.regions, "Region queens", 8, ("grade",), "try another seed"),
    "quasigroup": PuzzleFamily(
        quasigroups.with_holes, "Quasigroup with holes", 10, ("holes",), "make fewer holes"
    ),
}


def generate(
    family: str | Puzzle,
    *,
    size: int | str | None = None,
    seed: int = 0,
    unique: bool = False,
    timeout: float | None = None,
    grade: str | None = None,
    symmetry: int | str | None = None,
    **numbers: int,
) -> str:
    """The text of a random spec: of a genre, of a family, or like a puzzle.

    That of a family has a solution; if `unique`, just one up to symmetry. Any other has just one.
    `numbers` are a family's own: `colours`, `frame_colours`, `given`, `blocked`, `percent`,
    `excluded` or `holes`. Every family also takes `unplanted=True`, and may then have no solution.
    """
    planted = not numbers.pop("unplanted", False)
    asked = {"grade": grade, "symmetry": symmetry, "unplanted": None if planted else True}
    _refuse_others(family, [*numbers, *(key for key, value in asked.items() if value is not None)])
    seed = whole(seed, "the seed", least=0)
    numbers = {name: whole(number, quoted(name)) for name, number in numbers.items()}
    size = size if isinstance(size, str) else "" if size is None else str(whole(size, "the size"))
    grade = None if grade is None else one_of(grade, GRADES, "grade")
    if grade and not planted:
        raise UsageError("an unplanted puzzle may have no solution, and so no grade; ask for one")

    def work(run: Run) -> str:
        draw = Draw(Random(seed), size, numbers, bool(unique or grade), run, planted, grade)
        if isinstance(family, str) and family in FAMILIES:
            keys = _of_family(FAMILIES[family], draw)
            return _heading(family, FAMILIES[family].title, draw, seed) + keys
        return _of_rules(
            family, draw, seed, one_of(symmetry or "none", logic.SYMMETRIES, "symmetry")
        )

    return in_time(work, timeout)


def generate_many(
    family: str | Puzzle, count: int, *, seed: int = 0, jobs: int | None = None, **options: Any
) -> Iterator[str]:
    """What `generate` gives for `count` seeds in a row, made by a process on each core."""
    seed, count = whole(seed, "the seed", least=0), whole(count, "the count", least=1)
    jobs = min(count, cores() if jobs is None else arguments.jobs(jobs))
    return in_order(partial(_seeded, family, options), range(seed, seed + count), jobs)


def _seeded(family: str | Puzzle, options: dict[str, Any], seed: int) -> str:
    return generate(family, seed=seed, **options)


def _of_family(family: PuzzleFamily, draw: Draw) -> str:
    draw.size, grader = draw.size or str(family.size), Grader(draw)
    for _ in range(_MOST_DRAWS):
        keys = family.make(draw)
        draw.time_left()
        if not draw.unique:
            return keys
        if len(draw.solutions(keys, limit=2, distinct=True)) == 1:
            if not draw.grade:
                return keys + "expect: {distinct: 1}\n"
            # A grade needs exactly one solution, so a given must rule out its turned copies.
            if card := card_of(spec_of(loads(keys)), draw, grader, 1):
                return card
            if len(grader.misses) == _MOST_GRADED:
                break
    raise grader.failure(f"none of {_MOST_DRAWS:,} draws had just one solution; {family.rarer}")


def _of_rules(model: str | Puzzle, draw: Draw, seed: int, symmetry: str) -> str:
    if isinstance(model, str):
        name, title = model, model.replace("-", " ").capitalize()
        example = spec_of(loads(re.sub(r"(?m)^#.*\n", "", genres.starter_of(model))))
        draw.size = draw.size or logic.usual_size(example)
    else:
        example = spec_of(model)
        # The example may be of our own making, and then has such a heading already.
        title = (model.title or Path(model.name).stem).partition(", size ")[0]
        title = f"Like {title.removeprefix('Like ')}"
        settings = (word for setting in example.settings for word in ("--set", setting))
        name = shlex.join(["--like", _short(model.name), *settings])
    draw.limits, draw.unique = example.limits, False  # it goes without saying
    keys = logic.like(example, draw, symmetry)
    draw.used |= {} if symmetry == "none" else {"symmetry": symmetry}
    return _heading(name, title, draw, seed) + keys + "expect: {solutions: 1}\n"


def _short(path: str) -> str:
    """A spec of the gallery goes by its name."""
    stem = Path(path).stem
    return stem if gallery.paths().get(stem) == Path(path) else path


def flags_of(family: str) -> str:
    return listed(map(_flag, ["size", *_options(family), "unique", "seed"]))


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _options(family: str | Puzzle) -> tuple[str, ...]:
    if isinstance(family, Puzzle):
        return "grade", "symmetry"
    name = one_of(family, [*FAMILIES, *genre_names()], "generator")
    return (*FAMILIES[name].numbers, "unplanted") if name in FAMILIES else ("grade", "symmetry")


def _refuse_others(family: str | Puzzle, asked: list[str]) -> None:
    options = _options(family)
    for key in (key for key in asked if key not in options):
        takes = listed(["size", *(option for option in options if option != "unplanted"), "seed"])
        name = family if isinstance(family, str) else f"like {family.name}"
        raise UsageError(f"the generator {name} has no {quoted(key)}; it takes {takes}")


def _heading(name: str, title: str, draw: Draw, seed: int) -> str:
    values = draw.used | ({"grade": draw.grade} if draw.grade else {}) | {"seed": seed}
    flags = " ".join(f"{_flag(key)} {value}" for key, value in values.items())
    if draw.unique and not draw.grade:
        flags += " --unique"
    values |= draw.derived
    if not draw.planted:
        title, flags = f"{title}, unplanted", f"{flags} --unplanted"
        values["unplanted"] = "true"
    meta = ", ".join(f"{key}: {value}" for key, value in values.items())
    lines = {
        "title": f"{title}, size {values['size']}, seed {seed}",
        "source": f"puzzlec generate {name} {flags}",
    }
    if is_like := name.startswith("--like"):  # a user's words may need quotes
        heading = SpecDraft(lines).text()
    else:
        heading = "".join(f"{key}: {line}\n" for key, line in lines.items())
    return f"{heading}meta: {{generator: {'like' if is_like else name}, {meta}}}\n"
