"""Puts a puzzle or its solutions on a sheet, and the sheet in a file or a notebook."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from puzzlec.compiler.errors import UsageError, listed, plural
from puzzlec.compiler.kind import Data
from puzzlec.drawing.painter import Painter, captioned
from puzzlec.drawing.painters import MOST_CELLS, painter_of
from puzzlec.drawing.sheet import Sheet
from puzzlec.files import replacing
from puzzlec.puzzle import Puzzle, Solution

FORMATS = (".svg", ".png", ".html")
MOST_SOLUTIONS = 500
_NOTEBOOK_CELLS = 5_000


class Album:
    """Gathers as many solutions as fit on a sheet. What cannot be drawn is refused beforehand."""

    def __init__(self, puzzle: Puzzle, path: str | Path) -> None:
        _check(path)
        self.puzzle, self.path, self.painter = puzzle, path, _painter(puzzle)
        self.room = min(MOST_SOLUTIONS, MOST_CELLS // max(1, self.painter.cells))
        self.kept: list[Data] = []
        self.left_out = 0

    def add(self, data: Data) -> None:
        if len(self.kept) < self.room:
            self.kept.append(data)
        else:
            self.left_out += 1

    def save(self, *remarks: str) -> None:
        """Numbered, under the puzzle's title. One solution without remarks is drawn bare."""
        pictures = [*map(self.painter.solution, self.kept)]
        if len(pictures) > 1:
            pictures = [captioned(picture, str(n)) for n, picture in enumerate(pictures, 1)]
        if self.left_out:
            remarks = (*remarks, f"the sheet has room for only the first {len(pictures):,}")
        _save(Sheet(title_of(self.puzzle), [pictures], remarks), self.path)


def unsolved(puzzle: Puzzle) -> Sheet:
    painter = _painter(puzzle)
    rules = "; ".join([*painter.rules(), *puzzle._kind.conventions()])
    return Sheet(title_of(puzzle), [[painter.board()], painter.pieces()], [rules])


def draw_puzzle(puzzle: Puzzle, path: str | Path) -> None:
    _check(path)
    _save(unsolved(puzzle), path)


def draw_solutions(puzzle: Puzzle, path: str | Path, solutions: Iterable[Solution]) -> None:
    album = Album(puzzle, path)
    for solution in islice(solutions, album.room + 1):
        if solution.puzzle._kind.keys != puzzle._kind.keys:
            raise UsageError(f"that is a solution of another puzzle, {solution.puzzle!r}")
        if fault := solution.fault():
            raise UsageError(f"cannot draw a solution that breaks a rule: {fault}")
        album.add(solution.data)
    if not album.kept:
        raise UsageError("there is no solution to draw")
    is_sheet = len(album.kept) > 1 and not album.left_out
    album.save(*[f"{plural(len(album.kept), 'solution')} shown"] * is_sheet)


def notebook_svg(puzzle: Puzzle, solution: Solution | None = None) -> str | None:
    """None for a large board, which makes a notebook show text instead."""
    painter = painter_of(puzzle)
    if painter.cells > _NOTEBOOK_CELLS:
        return None
    if solution is None:
        return unsolved(puzzle).svg()
    return Sheet(title_of(puzzle), [[painter.solution(solution.data)]]).svg()


def _painter(puzzle: Puzzle) -> Painter:
    painter = painter_of(puzzle)
    if painter.cells > MOST_CELLS:
        raise UsageError(
            f"too big to draw: {painter.cells:,} cells, and the limit is {MOST_CELLS:,}; "
            '"puzzlec solve" can print it as text'
        )
    return painter


def title_of(puzzle: Puzzle) -> str:
    """A title may not be true of a spec that has been overridden, so the overrides follow it."""
    title = puzzle.title or (puzzle.kind if puzzle.name[:1] == "<" else Path(puzzle.name).stem)
    overrides = [setting for setting in puzzle._settings if not setting.startswith("title=")]
    return title + f" ({', '.join(overrides)})" * bool(overrides)


def _check(path: str | Path) -> None:
    if Path(path).suffix.casefold() not in FORMATS:
        raise UsageError(f"cannot draw to {path}: its name must end in {listed(FORMATS, 'or')}")
    if Path(path).is_dir():
        raise UsageError(f"cannot write {path}: it is a folder; name a file")
    if not Path(path).parent.is_dir():
        raise UsageError(f"cannot write {path}: there is no folder {Path(path).parent}; make it")


def _save(sheet: Sheet, path: str | Path) -> None:
    suffix = Path(path).suffix.casefold()
    with replacing(path) as draft:
        if suffix == ".png":
            from puzzlec.drawing import png

            image, dpi = png.image(sheet.picture())
            image.save(draft, "PNG", dpi=(dpi, dpi))
        else:
            draft.write_bytes((sheet.svg() if suffix == ".svg" else sheet.html()).encode())
