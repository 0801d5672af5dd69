"""`puzzlec new`."""

from typing import Annotated

import typer

from puzzlec.cli.console import say
from puzzlec.gallery import starter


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
    say(starter(kind), end="")
