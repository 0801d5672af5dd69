"""`puzzlec draw`, and the pictures and colours of `puzzlec solve`."""

import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import puzzlec
from puzzlec import files
from puzzlec.cli import flags
from puzzlec.cli.console import note, say
from puzzlec.cli.flags import Asked, flag, operand, takes, under
from puzzlec.compiler.errors import UsageError, plural
from puzzlec.compiler.kind import Data
from puzzlec.job import Job
from puzzlec.job.request import Unfinished
from puzzlec.puzzle import Puzzle, spec_of
from puzzlec.sweeping import expanded

if TYPE_CHECKING:
    from puzzlec.drawing.output import Album
    from puzzlec.drawing.sheet import Sheet

_GRACE = 1.0  # seconds


@takes(
    operand("specs", "SPEC...", "YAML files, folders or names of examples; several share a sheet."),
    flag("--out -o FILE", "An .svg, .png or .html file; or .pdf for a booklet."),
    flag("--play", "Write a page on which a person can solve the puzzle."),
    flag("--size LENGTH", "A cell's width on paper: 6cm, 25mm or 2in."),
    *(flags.SET, flags.TIMEOUT, flags.MAX),
    *under(
        "booklets",
        flag("--page NAME", "The paper: A3 to A6, Letter or Legal; by default A4."),
        flag("--per-page N", "How many puzzles share a page.", type=int),
        flag("--solutions", "Print the solutions at the back."),
    ),
)
def draw(asked: Asked) -> None:
    """Draw the unsolved puzzle and its pieces, to print and cut out, or to play.

    Without --out, SVG goes to standard output; or, if that is a terminal, to a new file that is
    named after the spec. To draw solutions, use "puzzlec solve --draw FILE".

    Examples:
      puzzlec draw four-cards --out cards.png
      puzzlec draw four-cards --size 6cm --out cards.html
      puzzlec draw pentominoes-6x10 > pentominoes.svg
      puzzlec draw cards --out cards.html
      puzzlec draw sudoku --play --out sudoku.html
      puzzlec draw book --page A5 --per-page 2 --solutions --out book.pdf
    """
    asked.specs = [path for spec in asked.specs for path in expanded(spec)]
    is_booklet = str(asked.out).casefold().endswith(".pdf")
    if not is_booklet and (asked.page or asked.per_page is not None or asked.solutions):
        raise UsageError("--page, --per-page and --solutions are for a booklet: --out book.pdf")
    if asked.play:
        _play(asked)
    elif is_booklet:
        _booklet(asked)
    else:
        _sheet(asked)


def _play(asked: Asked) -> None:
    if asked.specs[1:] or asked.size:
        raise UsageError(
            "--play is for one puzzle, which fills the screen; name one spec, with no --size"
        )
    if not str(asked.out).casefold().endswith(".html"):
        raise UsageError("--play writes a page; name its file, as in --out puzzle.html")
    files.check(asked.out)
    puzzle, left = flags.open_in_time(asked, asked.specs[0])
    files.write_bytes(asked.out, puzzlec.play(puzzle, timeout=left).encode())
    note(f"wrote {asked.out}; open it in a browser")


def _booklet(asked: Asked) -> None:
    puzzles, left = flags.in_time(lambda: _puzzles(asked), asked.timeout)
    with _noting_warnings():
        puzzlec.booklet(
            puzzles,
            asked.out,
            page=asked.page or "A4",
            per_page=asked.per_page,
            solutions=asked.solutions,
            size=asked.size,
            timeout=left,
        )
    note(f"drew {plural(len(puzzles), 'puzzle')} in {asked.out}")


def _puzzles(asked: Asked) -> list[Puzzle]:
    return [flags.open_spec(asked, each) for each in asked.specs]


def _sheet(asked: Asked) -> None:
    from puzzlec.drawing import output

    specs, out, size = asked.specs, asked.out, asked.size
    if out not in (None, "-"):
        output.check_name(str(out))
    elif len(specs) > 1:
        raise UsageError("several specs need a file for their sheet, as in --out cards.html")

    def drawn() -> tuple[str, bytes]:
        first, *others = specs_read = [*map(spec_of, _puzzles(asked))]
        sheet = (
            output.deck([(spec, None) for spec in specs_read], size)
            if others
            else output.unsolved(first, size)
        )
        name = first.kind.keys.kind.strip() if specs == ["-"] else Path(specs[0]).stem
        return f"{name}.svg", output.encoded(sheet, out if out and out != "-" else "sheet.svg")

    with _noting_warnings():
        (name, content), _ = flags.in_time(drawn, asked.timeout)
    if out == "-" or (out is None and not sys.stdout.isatty()):
        # Character references read the same whatever the encoding of standard output.
        say(content.decode().encode("ascii", "xmlcharrefreplace").decode(), end="")
        return
    if out is None:
        out = str(files.write_new(Path(name), content.decode()))
    else:
        files.write_bytes(out, content)
    note(f"drew {plural(len(specs), 'puzzle') if specs[1:] else 'the puzzle'} in {out}")


def painter(puzzle: Puzzle) -> Callable[[Data], str] | None:
    """What turns a solution into coloured text, if standard output wants that."""
    if os.environ.get("NO_COLOR") or not (sys.stdout.isatty() or os.environ.get("FORCE_COLOR")):
        return None
    from puzzlec.drawing.terminal import coloured

    return coloured(spec_of(puzzle))


def open_album(path: str | None) -> "Album | None":
    if path is None:
        return None
    from puzzlec.drawing.output import Album, check_name

    check_name(path)
    return Album()


def close_album(album: "Album", asked: Asked, puzzle: Puzzle, job: Job) -> bool:
    """Write the file, in the time that is left or a moment more. False if that is too little."""
    is_bare = asked.limit is None and not asked.all
    remarks = [] if is_bare else _remarks(len(album.kept) + album.left_out, puzzle, job)
    left = job.request.timeout and max(job.request.timeout - job.wall, _GRACE)
    return _write(album, asked, lambda: album.sheet(*remarks), left)


def close_series(album: "Album", asked: Asked, *, is_whole: bool) -> None:
    from puzzlec.drawing.output import deck

    def drawn() -> "Sheet":
        sheet = deck(album.kept)
        if is_whole and not album.left_out:
            return sheet
        return replace(sheet, remarks=[*sheet.remarks, "Not all that were asked for are here."])

    _write(album, asked, drawn, None)


def _write(album: "Album", asked: Asked, drawn: "Callable[[], Sheet]", left: float | None) -> bool:
    from puzzlec.drawing.output import encoded

    path, news = asked.draw, f"{asked.draw} was not written"
    if album.kept:
        try:
            with _noting_warnings():
                content, _ = flags.in_time(lambda: encoded(drawn(), path), left)
        except Unfinished:
            note(f"timeout: the drawing ran out of time, so {news}")
            return False
        files.write_bytes(path, content)
        first = "the first " if album.left_out else ""
        news = f"drew {first}{plural(len(album.kept), 'solution')} in {path}"
    if asked.format == "text":
        note(news)
    return True


def _remarks(number: int, puzzle: Puzzle, job: Job) -> list[str]:
    """A sheet says how the run ended, so that it is not taken for a count."""
    found = plural(number, "distinct solution" if job.request.distinct else "solution")
    ending = {
        "complete": f"{found} in all",
        "limit": f"stopped after {found}; there may be more",
    }.get(job.status, f"unfinished ({job.status}) after {found}; there may be more")
    return [ending, "; ".join(puzzle.conventions(distinct=job.request.distinct))]


@contextmanager
def _noting_warnings() -> Iterator[None]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        yield
    for warning in caught:
        note(f"note: {warning.message}")
