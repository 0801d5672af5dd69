"""Puts a puzzle or its solutions on a sheet, and the sheet in a file or a notebook."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any

from puzzlec import files
from puzzlec.compiler.errors import UsageError, listed, plural
from puzzlec.compiler.kind import Data
from puzzlec.compiler.spec import Spec
from puzzlec.drawing.painter import MOST_CELLS, Painter, captioned, painter_of
from puzzlec.drawing.scene import pixels_in
from puzzlec.drawing.sheet import Sheet

FORMATS = (".svg", ".png", ".html", ".pdf")
MOST_SOLUTIONS = 500
_NOTEBOOK_CELLS = 5_000
_MOST_NAMED = 3  # genres in a heading


class Album:
    """Gathers as many solutions as fit on a sheet, of one puzzle or of one after another."""

    def __init__(self, size: str | None = None) -> None:
        self.kept: list[tuple[Spec, Data]] = []
        self.left_out = 0
        self._size, self._cells = size, 0

    def begin(self, spec: Spec) -> None:
        """What cannot be drawn is refused here, before it is solved."""
        self._spec, self._painter = spec, checked_painter(spec)
        self._zoom = zoom_of(self._painter, self._size)
        self.room = min(MOST_SOLUTIONS, (MOST_CELLS - self._cells) // max(1, self._painter.cells))

    def add(self, data: Data) -> None:
        if self.room:
            self.kept.append((self._spec, data))
            self.room -= 1
            self._cells += self._painter.cells
        else:
            self.left_out += 1

    def sheet(self, *remarks: str) -> Sheet:
        """Of one puzzle: numbered, under its title. One solution without remarks is drawn bare."""
        pictures = [self._painter.solution(data) for _, data in self.kept]
        if len(pictures) > 1:
            pictures = [captioned(picture, str(n)) for n, picture in enumerate(pictures, 1)]
        if self.left_out:
            remarks = (*remarks, f"the sheet has room for only the first {len(pictures):,}")
        return Sheet(title_of(self._spec), [pictures], remarks, self._zoom)


def unsolved(spec: Spec, size: str | None = None) -> Sheet:
    painter = checked_painter(spec)
    groups = [[painter.board()], painter.pieces() + painter.legend()]
    return Sheet(title_of(spec), groups, [" ".join(painter.instructions())], zoom_of(painter, size))


def deck(shown: Sequence[tuple[Spec, Data]], size: str | None = None) -> Sheet:
    """Several puzzles, each under its title: solved, or with None for its data and its pieces."""
    painters = {spec: checked_painter(spec) for spec, _ in shown}
    if (cells := sum(painters[spec].cells for spec, _ in shown)) > MOST_CELLS:
        limit = f"{cells:,} cells, and the limit is {MOST_CELLS:,}"
        raise UsageError(f"too big to draw: {limit}; name fewer specs")
    zoom, *other_zooms = {zoom_of(painter, size) for painter in painters.values()}
    if other_zooms:
        raise UsageError("these puzzles cannot share a sheet at one size; draw them apart")
    captions, groups, bare = _captions([*painters]), [], []
    for spec, data in shown:
        painter = painters[spec]
        board = painter.board() if data is None else painter.solution(data)
        pieces = painter.pieces() + painter.legend() if data is None else []
        if pieces:
            groups.append([captioned(board, captions[spec]), *pieces])
        else:
            bare.append(captioned(board, captions[spec]))
    by_genre = defaultdict(list)
    for spec in painters:
        by_genre[genre_of(spec)].append(spec)
    remarks = []
    for genre, specs in by_genre.items():
        rules, own = shared_rules([painters[spec] for spec in specs])
        named = [(genre, rules), *zip(map(captions.__getitem__, specs), own, strict=True)]
        remarks += [f"{name}: {' '.join(lines)}" for name, lines in named if lines]
    heading = listed(by_genre) if len(by_genre) <= _MOST_NAMED else plural(len(painters), "puzzle")
    title, *other_titles = set(map(title_of, painters))
    groups = [bare, *groups] if bare else groups
    return Sheet(heading if other_titles else title, groups, remarks or [""], zoom)


def _captions(specs: Sequence[Spec]) -> dict[Spec, str]:
    """Their titles, numbered where that is needed to tell them apart."""
    titles = [*map(title_of, specs)]
    if len(set(titles)) == 1 < len(titles):  # the heading has it
        titles = [str(number) for number, _ in enumerate(titles, 1)]
    elif len(set(titles)) < len(titles):
        titles = [f"{number}. {title}" for number, title in enumerate(titles, 1)]
    return dict(zip(specs, titles, strict=True))


def shared_rules(painters: Sequence[Painter[Any]]) -> tuple[list[str], list[list[str]]]:
    """The instructions that all have, and the others of each."""
    each = [painter.instructions() for painter in painters]
    shared = [rule for rule in each[0] if all(rule in rules for rules in each)]
    return shared, [[rule for rule in rules if rule not in shared] for rules in each]


def genre_of(spec: Spec) -> str:
    return str(spec.kind.keys.kind).strip().replace("-", " ").capitalize()


def solved(spec: Spec, solutions: Iterable[Data], size: str | None = None) -> Sheet:
    album = Album(size)
    album.begin(spec)
    for solution in islice(solutions, album.room + 1):
        album.add(judged(spec, solution))
    if not album.kept:
        raise UsageError("there is no solution to draw")
    if len(album.kept) > 1 and not album.left_out:
        return album.sheet(f"{plural(len(album.kept), 'solution')} shown")
    return album.sheet()


def judged(spec: Spec, solution: Data) -> Data:
    if fault := spec.kind.judge(solution):
        raise UsageError(f"cannot draw a solution that breaks a rule: {fault}")
    return solution


def notebook_svg(spec: Spec, solution: Data = None) -> str | None:
    """None for a large board, which makes a notebook show text instead."""
    painter = painter_of(spec)
    if painter.cells > _NOTEBOOK_CELLS:
        return None
    if solution is None:
        return unsolved(spec).svg()
    return Sheet(title_of(spec), [[painter.solution(solution)]]).svg()


def checked_painter(spec: Spec) -> Painter[Any]:
    painter = painter_of(spec)
    if painter.cells > MOST_CELLS:
        raise UsageError(
            f"too big to draw: {painter.cells:,} cells, and the limit is {MOST_CELLS:,}; "
            '"puzzlec solve" can print it as text'
        )
    return painter


def zoom_of(painter: Painter[Any], size: str | None) -> float | None:
    """What makes one cell as wide as `size`."""
    if size is None:
        return None
    if painter.cell_width is None:
        raise UsageError("this kind's picture has no cell to measure; leave the size out")
    return pixels_in(size) / painter.cell_width


def title_of(spec: Spec) -> str:
    """A title may not be true of a spec that has been overridden, so the overrides follow it."""
    keys, name = spec.kind.keys, spec.source.name
    fallback = keys.kind.strip().casefold() if name.startswith("<") else Path(name).stem
    title = str(keys.title) or fallback
    overrides = [setting for setting in spec.settings if not setting.startswith("title=")]
    return f"{title} ({', '.join(overrides)})" if overrides else title


def check_name(path: str | Path) -> None:
    if Path(path).suffix.casefold() not in FORMATS:
        raise UsageError(f"cannot draw to {path}: its name must end in {listed(FORMATS, 'or')}")
    files.check(path)


def encoded(sheet: Sheet, path: str | Path) -> bytes:
    """The content of a file of that name."""
    suffix = Path(path).suffix.casefold()
    if suffix == ".pdf":
        from puzzlec.drawing import pdf

        return pdf.document([sheet.picture()], sheet.title, sheet.scale)
    if suffix != ".png":
        return (sheet.svg() if suffix == ".svg" else sheet.html()).encode()
    from puzzlec.drawing import png

    image, dpi = png.image(sheet.picture(), sheet.scale)
    image.save(buffer := BytesIO(), "PNG", dpi=(dpi, dpi))
    return buffer.getvalue()


def save(path: str | Path, drawn: Callable[[], Sheet]) -> None:
    """A name that will not do is refused before anything is drawn."""
    check_name(path)
    files.write_bytes(path, encoded(drawn(), path))
