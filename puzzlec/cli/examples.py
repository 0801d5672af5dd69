"""`puzzlec examples`."""

from typing import Annotated

import typer

from puzzlec import gallery
from puzzlec.cli.console import say
from puzzlec.compiler.errors import UsageError, quoted, suggestion
from puzzlec.puzzle import load


def command(
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="Print this puzzle's spec.")
    ] = None,
) -> None:
    """List the gallery. Its names work wherever a spec's path does.

    \b
    Examples:
      puzzlec examples
      puzzlec examples soma > my-cube.yaml
    """
    paths = gallery.paths()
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
    names, kinds, counts, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        f"{name:{names}}  {kind:{kinds}}  {count:>{counts}}  {title}"
        for name, kind, count, title in rows
    )
