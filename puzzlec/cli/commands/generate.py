"""`puzzlec generate`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import puzzlec
from puzzlec import files
from puzzlec.arguments import whole
from puzzlec.cli import flags
from puzzlec.cli.console import note, say
from puzzlec.cli.flags import Asked, flag, operand, takes, under
from puzzlec.compiler.errors import UsageError, plural
from puzzlec.generators import FAMILIES, flags_of
from puzzlec.generators.logic import SYMMETRIES
from puzzlec.job.request import cores
from puzzlec.setting.grading import GRADES

_OWN = {"size", "symmetry", "unplanted", "unique"}.union(*(f.numbers for f in FAMILIES.values()))


@takes(
    operand("family", "[NAME]", 'A genre from "puzzlec new", or one of the families above.'),
    flag("--size SIZE", "A side such as 7, or rows and columns such as 6x9."),
    flag("--grade", "How hard it is to be.", choices=GRADES),
    flag("--symmetry", "How the clues are laid out; by default none.", choices=SYMMETRIES),
    flags.SEED,
    flag("--out PATH", "Write to this file, or with --count into this folder.", type=Path),
    flag("--count N", "Make N puzzles.", type=int),
    flag("--jobs N", "Processes for --count; by default one for each core.", type=int),
    flag("--timeout SECONDS", "Stop if one puzzle takes this long.", type=float),
    *under(
        "from a spec, in place of NAME",
        flag("--like SPEC", "Make a new puzzle with its rules and its sorts of clue."),
        flag("--from SPEC", "Fill in each ?, and add givens until it is unique.", dest="source"),
        *(flags.SET, flags.MAX),
    ),
    *under(
        "for the families",
        flag("--unique", "Just one solution, not counting turns and mirrors.", default=None),
        flag("--unplanted", "Do not build it round a solution, so it may have none.", default=None),
        flag("--colours N", "framed: inner colours. cards: animals.", type=int),
        flag("--frame-colours N", "framed: colours along the rim; 0 for the inner ones.", type=int),
        flag("--given N", "queens: how many are placed.", type=int),
        flag("--holes N", "quasigroup: how many cells are open.", type=int),
        flag("--blocked N", "blocked: how many cells.", type=int),
        flag("--percent N", "blocked: their share of the cells, 0 to 100.", type=int),
        flag("--excluded N", "diagonals: how many take no queen.", type=int),
    ),
)
def generate(asked: Asked) -> None:
    """Make a new puzzle. The same seed gives the same spec.

    A puzzle of a genre, such as sudoku or nurikabe, has exactly one solution. These families
    may have more, unless you add --unique:
      framed      edge matching inside a plain rim, as in Eternity II
      cards       square cards whose heads and tails must meet
      queens      n queens, some of them already placed
      blocked     n queens, with some cells that take none
      diagonals   n queens, with whole diagonals that take none
      regions     a queen in each row, column and region; none touch
      quasigroup  a Latin square with holes

    Examples:
      puzzlec generate nurikabe --size 7 --grade easy
      puzzlec generate --like anti-knight --symmetry 180
      puzzlec generate cards --unique --seed 7 > cards.yaml
      puzzlec generate framed --size 6 --colours 5 --count 20 --out boards
      puzzlec generate --from pentominoes-6x10 --count 10 --out cards
    """
    given = {key: value for key, value in vars(asked).items() if key in _OWN and value is not None}
    count = 1 if asked.count is None else whole(asked.count, "--count", least=1)
    if asked.count and asked.out is None:
        raise UsageError("--count writes a file for each spec; name their folder with --out")
    if asked.source is not None and (asked.family or asked.like or given.keys() - {"grade"}):
        raise UsageError("--from takes no NAME, --like, --size or flag of a family; use --set")
    if asked.like is not None and asked.family:
        raise UsageError("--like takes the place of a genre or family; give one of the two")
    if (model := asked.source or asked.like) and asked.out and asked.out.is_file():
        files.refuse_overwriting("--out", asked.out, model)
    specs = _new(asked, count, given) if asked.source is None else _cards(asked, count)
    for name, spec in specs:
        if asked.out is None:
            say(spec, end="")
        elif asked.count:
            note(f"wrote {files.write_new(asked.out / name, spec)}")
        else:
            with files.writing(asked.out, is_spec=True) as file:
                file.write(spec)
            note(f"wrote {asked.out}")


def _new(asked: Asked, count: int, given: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Each spec, with a file name that has every parameter, so that batches can share a folder."""
    model, timeout = asked.family, asked.timeout
    if asked.like is not None:
        model, timeout = flags.open_in_time(asked, asked.like)
    elif asked.family is None:
        raise UsageError('name a genre or a family, or a spec with "--like" or "--from"')
    elif asked.set or asked.max:
        raise UsageError(
            f"--set and --max are for the spec of --like or --from; the generator {model} takes "
            f"only {flags_of(model)}, so change any other key in the spec that it writes"
        )
    stem = asked.family or f"like-{Path(asked.like).stem}"
    options = given | {"seed": asked.seed, "jobs": asked.jobs, "timeout": timeout}
    for spec in puzzlec.generate_many(model, count, **options):
        line = next(line for line in spec.split("\n") if line.startswith("source: "))
        parameters = line[line.rindex(" --size ") :].rstrip('"')
        yield stem + parameters.replace(" --", "-").replace(" ", "") + ".yaml", spec


def _cards(asked: Asked, count: int) -> Iterator[tuple[str, str]]:
    puzzle, timeout = flags.open_in_time(asked, asked.source)
    jobs = min(count, cores() if asked.jobs is None else asked.jobs)
    cards = puzzlec.challenges(
        puzzle, seed=asked.seed, timeout=timeout, grade=asked.grade, jobs=jobs
    )
    stem, number = "card" if asked.source == "-" else Path(asked.source).stem, 0
    for number, card in zip(range(1, count + 1), cards, strict=False):
        yield f"{stem}-seed{asked.seed}-{number:0{len(str(count))}}.yaml", card
    if number < count:
        raise UsageError(f"found only {plural(number, 'different card')}; lower --count")
