"""`puzzlec new`, `examples` and `schema`: what there is to start from."""

import json
from textwrap import fill

import puzzlec
from puzzlec import gallery
from puzzlec.cli.console import say
from puzzlec.cli.flags import Asked, flag, operand, takes
from puzzlec.compiler.errors import UsageError, quoted, suggestion
from puzzlec.compiler.spec import genre_names, kind_names
from puzzlec.puzzle import load
from puzzlec.tables import text_table


@takes(
    operand(
        "kind", "[KIND]", "Such as tiles, or a genre such as nurikabe. Leave it out for a list."
    ),
    flag("--rules", "Write out a genre's rules, so that you can change them."),
)
def new(asked: Asked) -> None:
    """Print a commented spec to start from.

    Examples:
      puzzlec new tiles > cards.yaml
      puzzlec new maze | puzzlec solve -
      puzzlec new nurikabe --rules > my-genre.yaml
    """
    if asked.kind is not None:
        starter = gallery.starter_with_rules if asked.rules else gallery.starter
        say(starter(asked.kind), end="")
    elif asked.rules:
        raise UsageError('--rules needs a genre, as in "puzzlec new nurikabe --rules"')
    else:
        for heading, names in (("kinds:  ", kind_names()), ("genres: ", genre_names())):
            text, margin = heading + ", ".join(names), " " * len(heading)
            say(fill(text, 80, subsequent_indent=margin, break_on_hyphens=False))


@takes(operand("name", "[NAME]", "Print this puzzle's spec."))
def examples(asked: Asked) -> None:
    """List the gallery of puzzles, whose names work wherever a file's does.

    Examples:
      puzzlec examples
      puzzlec examples soma > my-cube.yaml
    """
    name, paths = asked.name, gallery.paths()
    if name is None:
        say(_table())
    elif name in paths:
        say(paths[name].read_text(encoding="utf-8"), end="")
    else:
        raise UsageError(f"{quoted(name)} is not in the gallery; {suggestion(name, paths)}")


def _table() -> str:
    puzzles = {name: load(path) for name, path in gallery.paths().items()}
    rows = [("name", "kind", "solutions", "title")] + [
        (name, puzzle.kind, f"{puzzle.expect['solutions']:,}", puzzle.title)
        for name, puzzle in sorted(puzzles.items(), key=lambda entry: entry[1].kind)
    ]
    return text_table(rows, right=[2])


@takes()
def schema(asked: Asked) -> None:
    """Print a JSON Schema of specs, for completion in editors.

    Examples:
      puzzlec schema > puzzlec.schema.json
    Then start a spec with the line
      # yaml-language-server: $schema=puzzlec.schema.json
    """
    say(json.dumps(puzzlec.json_schema(), indent=2))
