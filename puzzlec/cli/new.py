"""`puzzlec new`."""

from typing import Annotated

import typer

from puzzlec.cli.console import say
from puzzlec.compiler.errors import UsageError
from puzzlec.compiler.spec import kind_named


def command(
    kind: Annotated[
        str,
        typer.Argument(
            metavar="KIND", help="queens, tiles, packing, maze, permutation, latin or cover."
        ),
    ],
) -> None:
    """Print a commented spec to start from.

    \b
    Examples:
      puzzlec new tiles > cards.yaml
      puzzlec new maze | puzzlec solve -
    """
    starter = kind_named(kind).starter
    if not starter:
        raise UsageError(f'the kind {kind} has no starter; "puzzlec schema" lists its keys')
    say(starter, end="")
