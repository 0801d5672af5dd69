"""A booklet: a chapter for each genre, under its rules, and the solutions at the back."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from puzzlec import arguments, files
from puzzlec.compiler.errors import UsageError, listed, quoted
from puzzlec.drawing import pdf
from puzzlec.drawing.colours import INK, QUIET
from puzzlec.drawing.output import checked_painter, genre_of, shared_rules, title_of, zoom_of
from puzzlec.drawing.scene import (
    MM_PER_PIXEL,
    Lines,
    Moved,
    Picture,
    Point,
    Shape,
    Text,
    column,
    flow,
    paragraphs,
)
from puzzlec.job.request import Request
from puzzlec.puzzle import Puzzle, Solution, spec_of
from puzzlec.setting.grading import grade
from puzzlec.solvers.run import Run

#: In millimetres.
PAGES = {"A3": 297 + 420j, "A4": 210 + 297j, "A5": 148 + 210j, "A6": 105 + 148j}
PAGES |= {"Letter": 215.9 + 279.4j, "Legal": 215.9 + 355.6j}
MOST_PER_PAGE = 12
_A5_WIDTH = 560  # pixels. A page is laid out at about this width, and then scaled.
_MARGIN, _GAP, _CAPTION = 44, 24, 22
_LARGEST = 1.45  # times a picture's own size
_ANSWERS_PER_PAGE = 6


class _Entry(NamedTuple):
    caption: str
    aside: str  # the grade
    #: The board, and then any pieces.
    pictures: Sequence[Picture]
    notes: Sequence[str] = ()
    scale: float | None = None  # if it may not be fitted to its place


class _Chapter(NamedTuple):
    heading: str
    rules: Sequence[str]
    entries: Sequence[_Entry]
    per_page: int


def booklet(
    puzzles: Iterable[Puzzle],
    path: str | Path,
    *,
    page: str = "A4",
    per_page: int | None = None,
    solutions: bool = False,
    size: str | None = None,
    timeout: float | None = None,
) -> None:
    """Write a PDF. By default a page has up to four puzzles, or one with pieces to cut out."""
    if Path(path).suffix.casefold() != ".pdf":
        raise UsageError(f"a booklet is a PDF; give {path} the ending .pdf")
    files.check(path)
    files.write_bytes(path, booklet_bytes(puzzles, page, per_page, solutions, size, timeout))


def booklet_bytes(
    puzzles: Iterable[Puzzle],
    page: str = "A4",
    per_page: int | None = None,
    solutions: bool = False,
    size: str | None = None,
    timeout: float | None = None,
) -> bytes:
    if not (puzzles := list(puzzles)):
        raise UsageError("a booklet needs at least one puzzle")
    per_page = None if per_page is None else arguments.whole(per_page, "the puzzles on a page", 1)
    if per_page and per_page > MOST_PER_PAGE:
        raise UsageError(f"a page takes at most {MOST_PER_PAGE} puzzles")
    paper = _paper(page)
    zoom = (paper.real / _A5_WIDTH) ** 0.4  # a large page has somewhat larger print

    def written(run: Run) -> bytes:
        chapters = list(_chapters(puzzles, per_page, size, zoom, run, timeout, solutions=solutions))
        numbers = count(1)
        pages = [one for chapter in chapters for one in _pages(chapter, paper / zoom, numbers)]
        title = listed(chapter.heading for chapter in chapters[: len(chapters) - solutions])
        return pdf.document(pages, title, zoom)

    return puzzles[0].job(Request(timeout=timeout)).perform(written)


def _paper(name: str) -> Point:
    if (size := PAGES.get(str(name).capitalize())) is None:
        raise UsageError(f"{quoted(str(name))} is not a page; choose {listed(PAGES, 'or')}")
    return size / MM_PER_PIXEL


def _chapters(
    puzzles: Sequence[Puzzle],
    per_page: int | None,
    size: str | None,
    zoom: float,
    run: Run,
    timeout: float | None,
    *,
    solutions: bool,
) -> Iterator[_Chapter]:
    by_genre, answers, numbers = defaultdict(list), [], count(1)
    for puzzle in puzzles:
        by_genre[genre_of(spec_of(puzzle))].append(puzzle)
    for genre, alike in by_genre.items():
        painters = [checked_painter(spec_of(puzzle)) for puzzle in alike]
        rules, own = shared_rules(painters)
        entries = []
        for puzzle, painter, notes in zip(alike, painters, own, strict=True):
            caption = f"{next(numbers)}   {title_of(spec_of(puzzle))}"
            pieces = painter.pieces() if painter.hand() else []
            fixed = zoom_of(painter, size)
            pictures = [painter.board(), *pieces, *painter.legend()]
            run.check()
            found = list(puzzle.solutions(limit=2, jobs=1, timeout=timeout))
            graded = _grade(puzzle, found, timeout)
            entries.append(_Entry(caption, graded, pictures, notes, fixed and fixed / zoom))
            if solutions:
                answers.append(_answer(puzzle, found, caption))
        has_pieces = any(painter.hand() for painter in painters)
        yield _Chapter(genre, rules, entries, per_page or (1 if has_pieces else min(4, len(alike))))
    if solutions:
        yield _Chapter("Solutions", (), answers, max(_ANSWERS_PER_PAGE, per_page or 0))


def _grade(puzzle: Puzzle, found: Sequence[Solution], timeout: float | None) -> str:
    with suppress(UsageError):  # its kind has no grades
        if len(found) == 1:
            return grade(puzzle, timeout=timeout).grade or ""
    return ""


def _answer(puzzle: Puzzle, found: Sequence[Solution], caption: str) -> _Entry:
    if not found:
        raise UsageError(f'{puzzle.name} has no solution to print; "puzzlec explain" says why')
    picture = checked_painter(spec_of(puzzle)).solution(found[0].data)
    return _Entry(caption, "one of several" if found[1:] else "", [picture])


def _pages(chapter: _Chapter, paper: Point, numbers: Iterator[int]) -> Iterator[Picture]:
    """All have places of one size, so that puzzles of one size look it."""
    width = paper.real - 2 * _MARGIN
    heading = paragraphs([chapter.heading], width, Text("", 0, 24, INK, "bold"))
    line = Picture([Lines([(0, width)], INK, 1.2)], width)
    rules = paragraphs([" ".join(chapter.rules)], width, Text("", 0, 12, INK))
    head = column([heading, line, rules], 7, align=0)
    running = column([paragraphs([chapter.heading], width, Text("", 0, 11, QUIET))], 0)
    room = complex(width, paper.imag - 2 * _MARGIN - head.height - _GAP)
    if room.imag < paper.imag / 4:
        raise UsageError(f"the rules of {chapter.heading} fill the page; choose a larger one")
    corners, place = _places(room, chapter.per_page)
    for start in range(0, len(chapter.entries), chapter.per_page):
        top = running if start else head
        shapes: list[Shape] = [Moved(complex(_MARGIN, _MARGIN), top.shapes)]
        for corner, entry in zip(corners, chapter.entries[start:], strict=False):
            at = complex(_MARGIN, _MARGIN + top.height + _GAP) + corner
            shapes.append(Moved(at, _placed(entry, place).shapes))
        foot = complex(paper.real / 2, paper.imag - _MARGIN / 2)
        yield Picture([*shapes, Text(str(next(numbers)), foot, 10, QUIET)], paper)


def _places(room: Point, number: int) -> tuple[list[Point], Point]:
    """The corners and the size of so many places, in the columns that leave the largest squares."""

    def size(columns: int) -> Point:
        rows = -(-number // columns)
        return complex((room.real + _GAP) / columns - _GAP, (room.imag + _GAP) / rows - _GAP)

    columns = max(range(1, number + 1), key=lambda n: min(size(n).real, size(n).imag - _CAPTION))
    pitch = size(columns) + _GAP * (1 + 1j)
    corners = [complex(n % columns * pitch.real, n // columns * pitch.imag) for n in range(number)]
    return corners, size(columns)


def _placed(entry: _Entry, place: Point) -> Picture:
    notes = paragraphs([" ".join(entry.notes)], place.real, Text("", 0, 10, QUIET))
    room = place - 1j * (_CAPTION + notes.height + 4)
    picture = _fitted(entry, room)
    width = min(place.real, max(picture.width, 190))
    aside = Text(entry.aside, 0, 10, QUIET)
    caption = Text(entry.caption, 2 + 7j, 12, INK, "bold", centred=False)
    label: list[Shape] = [
        caption.within(width - aside.length - 10),
        Text(entry.aside, width - aside.length / 2 + 7j, aside.size, QUIET),
    ]
    whole = column([Picture(label, complex(width, _CAPTION - 8)), picture, notes], 4, align=0)
    return Picture([Moved((place.real - whole.width) / 2, whole.shapes)], place)


def _fitted(entry: _Entry, room: Point) -> Picture:
    """As large as there is room for, with the pieces under the board."""
    board, *pieces = entry.pictures
    scale = entry.scale or min(_LARGEST, room.real / max(one.width for one in entry.pictures))
    while True:
        whole = column([board, flow(pieces, 12, room.real / scale, 0)], 16, 0) if pieces else board
        if scale * whole.height <= room.imag and scale * whole.width <= room.real + 0.01:
            return whole.scaled(scale)
        if entry.scale or room.imag <= 0:
            cure = "put fewer on a page, or choose a larger page"
            cure += " or a smaller size" if entry.scale else ""
            raise UsageError(f"puzzle {' '.join(entry.caption.split())} does not fit; {cure}")
        scale *= 0.99
