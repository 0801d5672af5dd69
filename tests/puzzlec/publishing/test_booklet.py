"""Booklets, read back by another library; and what `draw` refuses."""

import numpy as np
import pypdfium2
import pytest

import puzzlec
from puzzlec.drawing import png
from puzzlec.drawing.output import unsolved
from puzzlec.puzzle import spec_of


def texts_of(path):
    return [
        " ".join(page.get_textpage().get_text_range().split())
        for page in pypdfium2.PdfDocument(path)
    ]


def test_a_booklet_has_chapters_captions_and_solutions(cli, tmp_path):
    specs = {
        "a": "kind: nurikabe\ntitle: <b>Café</b>\nboard: 2..",
        "b": "kind: sudoku\ntitle: Open\nboard: 4",
        "c": "kind: nurikabe\ntitle: Second\nboard: 1..",
        "d": "kind: nurikabe\ntitle: Third\nboard: ..1",
    }
    for name, text in specs.items():
        (tmp_path / f"{name}.yaml").write_text(text, encoding="utf-8")
    book, flags = tmp_path / "book.pdf", ["--page", "a5", "--per-page", 2, "--solutions"]
    assert cli("draw", *sorted(tmp_path.glob("*.yaml")), *flags, "--out", book).status == 0
    first, second, sudoku, back = texts_of(book)
    assert first.startswith("Nurikabe Shade the sea cells.") and "1 <b>Café</b> easy" in first
    assert "3 Third easy" in second and "sea" not in second and "swapped" not in first
    assert "Fill the cells with 1 to 4." in sudoku and "4 Open" in sudoku and "easy" not in sudoku
    assert back.startswith("Solutions") and "4 Open one of several" in back
    page = pypdfium2.PdfDocument(book)[0]
    assert [round(side * 25.4 / 72) for side in page.get_size()] == [148, 210]
    assert not any(isinstance(part, pypdfium2.PdfImage) for part in page.get_objects())


@pytest.mark.parametrize("name", ["four-cards", "kropki", "soma"])
def test_a_pdf_looks_as_the_png_does(tmp_path, name):
    puzzle = puzzlec.load(name)
    puzzle.draw(tmp_path / "one.pdf")
    images = [
        pypdfium2.PdfDocument(tmp_path / "one.pdf")[0].render(2).to_pil().convert("RGB"),
        png.image(unsolved(spec_of(puzzle)).picture())[0],
    ]
    one, other = (np.asarray(image.resize((40, 40)), float) for image in images)
    assert abs(one - other).mean() < 3 < abs(one - other[::-1]).mean()


def test_a_sheet_takes_puzzles_and_solutions(tmp_path):
    puzzlec.sheet([puzzlec.load("maze"), puzzlec.load("sudoku").solve()], tmp_path / "one.pdf")
    [text] = texts_of(tmp_path / "one.pdf")
    assert text.startswith("Maze and Latin") and sum(map(str.isdigit, text)) >= 81


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("queens-4 --page B9 -o a.pdf", "choose A3, A4"),
        ("queens-4 --per-page 0 -o a.pdf", "1 or more"),
        ("queens-4 --per-page 99 -o a.pdf", "at most 12"),
        ("queens-4 --size 9cm -o a.pdf", "does not fit"),
        ("queens-4 --solutions -o a.svg", "for a booklet"),
        ("mutilated-board --solutions -o a.pdf", "no solution to print"),
        ("mutilated-board --play -o a.html", "no solution to play for"),
        ("queens-4 --play -o a.pdf", "--out puzzle.html"),
        ("queens-4 maze --play -o a.html", "one puzzle"),
    ],
)
def test_refusals_leave_no_file(cli, tmp_path, monkeypatch, command, message):
    monkeypatch.chdir(tmp_path)
    status, _, err = cli("draw", *command.split())
    assert status == 2 and message in err and not list(tmp_path.iterdir())
