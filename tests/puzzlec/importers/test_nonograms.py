"""`.non` and webpbn's XML."""

from pathlib import Path

import pytest

import puzzlec

DATA = Path(__file__).parents[2] / "data" / "imports"
NON, XML = (DATA / "boat.non").read_text(), (DATA / "boat.webpbn").read_text()
BOAT = """\
kind: nonogram
title: "A boat & its mast"
source: puzzlec
top: [2, 1 1, 2, 2]
left: [1, 0, 1 2, 4]
"""


@pytest.mark.parametrize(
    "text",
    [
        NON,
        NON.replace("\n0\n", "\n\n"),
        NON.replace(",", " ") + 'goal "0100000010111111"\nmaxrule 2\n',
        NON.replace("rows", "Rows:"),
        XML,
        XML.replace("puzzlec", "puzzlec&nbsp;"),
    ],
)
def test_a_nonogram_is_read(cli, text):
    assert cli("import", "-", stdin=text).out == BOAT


@pytest.mark.parametrize(
    "text",
    [
        "color a #fe0000\ncolor b #000\nwidth 3\nheight 1\nrows\n1a,2b\ncolumns\n1a\n1b\n1b\n",
        '<puzzleset><puzzle><color name="rot">f00</color><clues type="rows"><line>'
        '<count color="rot">1</count><count>2</count></line></clues><clues type="columns">'
        '<line><count color="rot">1</count></line>'
        f"{2 * '<line><count>1</count></line>'}</clues></puzzle></puzzleset>",
    ],
)
def test_colours_are_named_by_their_codes(cli, text):
    puzzle = puzzlec.loads(cli("import", "-", stdin=text).out)
    assert [found.data["cells"] for found in puzzle.solutions()] == [[["red", "black", "black"]]]


def test_near_and_pale_colours_keep_names_of_their_own(cli):
    codes = "color a #8fc63d\ncolor b #37b44a\ncolor c #ccc\ncolor d #0ff\n"
    text = codes + "width 4\nheight 1\nrows\n1a,1b,1c,1d\ncolumns\n1a\n1b\n1c\n1d\n"
    names = "cells: [white, yellowgreen, limegreen, lightgrey, cyan]"
    assert names in cli("import", "-", stdin=text).out.splitlines()


def test_a_file_may_hold_several(tmp_path):
    twice = XML.replace("</puzzleset>", XML.partition("<puzzleset>")[2])
    for text in (f"{NON}====\n{NON}", twice):
        (path := tmp_path / "pack").write_text(text)
        assert [imported.text for imported in puzzlec.import_specs(path)] == [BOAT, BOAT]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (NON.replace("\n4\n", "\n"), "the rows have 4 black cells, and the columns 8"),
        (NON.replace("\n4\n", "\n4\n0\n"), '"rows" has 5 lines of numbers, and the height is 4'),
        (NON.replace("1,2", "1.2"), '"1.2" is no length'),
        (NON + NON, '"width" is here twice'),
        (NON.replace("height 4", ""), 'needs a line "height"'),
        (XML.replace('"grid"', '"triddler"'), 'the type "triddler"'),
        (XML.replace(">4<", ">0<"), "a blot"),
        (XML.replace("<line></line>", "<line>3</line>"), "may hold only <count>"),
        (XML.replace('"rows"', '"lines"'), "needs the numbers of its rows"),
        (XML.replace('.dtd"', '.dtd" [<!ENTITY a "b">]'), "remove the <!DOCTYPE>"),
    ],
)
def test_what_cannot_be_imported_is_refused_by_name(cli, text, message):
    status, out, err = cli("import", "-", stdin=text)
    assert (status, out) == (2, "") and message in err
