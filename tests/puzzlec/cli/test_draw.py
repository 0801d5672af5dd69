import json
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from puzzlec.drawing import output

ODD = """\
kind: tiles
title: </title><script>{body}
board: 1
rotate: false
tiles: {"<i>": ["a&b", "[red]", "a&b", "[red]"]}
"""
ESCAPE = re.compile(r"\x1b\[[0-9;]*m")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("NO_COLOR", "FORCE_COLOR", "COLORTERM", "WT_SESSION"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm-256color")


@pytest.fixture
def terminal(capsys, monkeypatch):
    monkeypatch.setattr(type(sys.stdout), "isatty", lambda self: True, raising=False)


def words(svg):
    return [text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")]


def read(name):
    return Path(name).read_text("utf-8")


def test_names_and_labels_appear_as_typed(cli, terminal):
    solved = cli("solve", "-", "--draw", "solved.svg", stdin=ODD)
    assert ESCAPE.search(solved.out)
    assert {"<i>a", "a&b", "[red]"} <= set(re.split(r"[\s|]", ESCAPE.sub("", solved.out)))
    assert set(words(read("solved.svg"))) == {"<i>a", "a&b", "[red]"}
    cli("draw", "-", "--out", "page.html", stdin=ODD)
    page = read("page.html")
    assert "<h1>&lt;/title&gt;&lt;script&gt;{body}</h1>" in page
    assert "<script" not in page
    assert set(words(re.findall("<svg.*?</svg>", page, re.S)[1])) == {"<i>", "a&b", "[red]"}


@pytest.mark.parametrize(
    ("flags", "ending"),
    [
        (["--all"], "2 solutions in all"),
        (["--all", "--distinct"], "1 distinct solution in all"),
        (["--limit", 1], "stopped after 1 solution; there may be more"),
    ],
)
def test_a_sheet_says_how_the_run_ended(cli, flags, ending):
    assert cli("solve", "queens-4", *flags, "--draw", "a.svg").status == 0
    assert ending in words(read("a.svg"))


def test_a_run_that_is_cut_short_keeps_its_sheet_and_claims_no_count(cli, monkeypatch):
    add = output.Album.add

    def interrupted(album, data):
        add(album, data)
        raise KeyboardInterrupt

    monkeypatch.setattr(output.Album, "add", interrupted)
    assert cli("solve", "queens-8", "--all", "--draw", "a.html").status == 130
    assert "unfinished (interrupted) after 1 solution; there may be more" in read("a.html")


def test_a_full_sheet_says_so(cli, monkeypatch):
    monkeypatch.setattr(output, "MOST_SOLUTIONS", 5)
    result = cli("solve", "four-cards", "--all", "--draw", "a.html")
    assert "drew the first 5 solutions in a.html" in result.err
    assert read("a.html").count("<svg") == 5
    assert "24 solutions in all" in read("a.html")
    assert "room for only the first 5" in read("a.html")


def test_no_solution_no_file(cli):
    result = cli("solve", "queens-4", "--set", "board=3", "--draw", "a.svg")
    assert (result.status, Path("a.svg").exists()) == (1, False)
    assert "a.svg was not written" in result.err


@pytest.mark.parametrize("command", [("solve", "--draw"), ("draw", "--out")])
@pytest.mark.parametrize(
    ("file", "board", "message"),
    [
        ("a.gif", 4, ".svg, .png, .html or .pdf"),
        ("missing/a.svg", 4, "there is no folder missing"),
        ("a.svg", 300, "too big to draw: 90,000 cells"),
    ],
)
def test_what_cannot_be_drawn_is_refused_before_solving(cli, command, file, board, message):
    result = cli(command[0], "queens-4", "--set", f"board={board}", command[1], file)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_draw_pipes_svg_whose_title_owns_up_to_overrides(cli):
    result = cli("draw", "queens-4", "--set", "board=5", "--set", "title=Café")
    assert result.out.isascii()
    assert words(result.out)[0] == "Café (board=5)"


def test_at_a_terminal_draw_makes_a_file_and_replaces_none(cli, terminal):
    assert cli("draw", "four-cards")[:2] == (0, "")
    assert "yellow" in words(read("four-cards.svg"))
    assert "four-cards-2.svg" in cli("draw", "four-cards", "--size", "6cm").err
    assert len(list(Path().iterdir())) == 2


def test_a_missing_glyph_is_a_note(cli):
    result = cli("draw", "queens-4", "--set", "title=\U0010fffd", "--out", "a.png")
    assert result.status == 0
    assert "note: found no font with" in result.err


@pytest.mark.parametrize(
    "name", ["queens-4", "four-cards", "dominoes-6", "maze", "dinner-table", "star-battle"]
)
def test_colour_adds_nothing_but_colour_and_no_color_wins(cli, monkeypatch, name):
    plain = cli("solve", name, "--backend", "backtrack").out
    monkeypatch.setenv("FORCE_COLOR", "1")
    coloured = cli("solve", name, "--backend", "backtrack").out
    assert ESCAPE.sub("", coloured) == plain != coloured
    monkeypatch.setenv("NO_COLOR", "1")
    assert cli("solve", name, "--backend", "backtrack").out == plain


def test_each_piece_of_a_solid_has_one_colour_in_the_terminal(cli, terminal):
    spec = "kind: packing\nboard: 2x2x2\npieces: {a b: '##/#.//#./..', b: '##/#.', a: '#'}"
    painted = re.findall(r"\x1b\[([0-9;]+)m(.*?) ?\x1b\[0m", cli("solve", "-", stdin=spec).out)
    assert sorted(word for _, word in painted) == ["a", *["a b"] * 4, *["b"] * 3]
    assert len(set(painted)) == len(dict(painted)) == 3


@pytest.mark.parametrize(
    ("term", "colorterm", "code"),
    [("xterm", "truecolor", ";48;2;"), ("xterm", "", ";48;5;"), ("dumb", "", None)],
)
def test_colours_suit_the_terminal(cli, terminal, monkeypatch, term, colorterm, code):
    monkeypatch.setenv("TERM", term)
    monkeypatch.setenv("COLORTERM", colorterm)
    out = cli("solve", "queens-4").out
    assert code in out if code else "\x1b" not in out


def test_json_is_never_coloured(cli, terminal):
    assert json.loads(cli("solve", "four-cards", "--format", "json").out)["found"] == 1


def test_text_that_is_given_a_pictures_name_gets_a_note(cli, tmp_path):
    status, _, err = cli("solve", "queens-4", "--out", str(tmp_path / "queens.PNG"))
    assert status == 0 and "use --draw" in err


def test_several_specs_share_a_sheet(cli, tmp_path):
    sheet = tmp_path / "both.svg"
    assert cli("draw", "queens-4", "soma", "--out", sheet).err == f"drew 2 puzzles in {sheet}\n"
    said = words(sheet.read_text("utf-8"))
    assert said[0] == "Queens and Packing" and {"Four queens", "Piet Hein's Soma cube"} <= set(said)
    status, _, err = cli("draw", "queens-4", "soma")
    assert status == 2 and "--out cards.html" in err


def test_a_sheet_has_a_genres_rules_once_and_no_convention_of_counting(cli, tmp_path):
    for number, board in enumerate(("2..", "..1")):
        (tmp_path / f"{number}.yaml").write_text(f"kind: nurikabe\ntitle: Isles\nboard: {board}")
    assert "drew 2 puzzles" in cli("draw", tmp_path, "--out", tmp_path / "both.html").err
    page = (tmp_path / "both.html").read_text("utf-8")
    assert "<h1>Isles</h1>" in page and page.count("The sea is in one piece.") == 1
    assert "swapped" not in page and ".yaml" not in page


def test_solve_draws_several_specs(cli, tmp_path):
    sheet = tmp_path / "all.svg"
    status, _, err = cli("solve", "queens-4", "maze", "--all", "--draw", sheet)
    said = words(sheet.read_text("utf-8"))
    assert status == 0 and f"drew 3 solutions in {sheet}" in err
    assert (said.count("Four queens"), said.count("A maze with one way through")) == (2, 1)
    assert cli("solve", "queens-4", "mutilated-board", "--draw", sheet).status == 1
    assert "Not all that were asked for are here." in words(sheet.read_text("utf-8"))
