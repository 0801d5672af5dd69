"""Several puzzles, or solutions of several, on one sheet."""

from collections.abc import Iterable
from pathlib import Path

from puzzlec.compiler.errors import UsageError
from puzzlec.compiler.kind import Data
from puzzlec.compiler.spec import Spec
from puzzlec.drawing import output
from puzzlec.puzzle import Puzzle, Solution, spec_of


def sheet(items: Iterable[Puzzle | Solution], path: str | Path, *, size: str | None = None) -> None:
    """Write an .svg, .png, .html or .pdf file, on which each is captioned with its title."""
    if not (shown := [*map(_shown, items)]):
        raise UsageError("there is nothing to draw")
    output.save(path, lambda: output.deck(shown, size))


def _shown(item: Puzzle | Solution) -> tuple[Spec, Data]:
    if isinstance(item, Puzzle):
        return spec_of(item), None
    return spec_of(item.puzzle), output.judged(spec_of(item.puzzle), item.data)
