"""Logic puzzles are read back as pixels, and compared with the solution's data."""

import re
from itertools import product
from typing import get_args
from xml.etree import ElementTree

import pytest

import puzzlec
from puzzlec.compiler import genres
from puzzlec.compiler.kinds.logic import keys
from puzzlec.drawing import png, svg
from puzzlec.drawing.colours import ACCENT, INK, PAPER, WALL, WARM
from puzzlec.drawing.painter import painter_of
from puzzlec.drawing.scene import Text
from puzzlec.puzzle import spec_of
from puzzlec.views.logic.frame import UNIT


def painted(text):
    puzzle = puzzlec.loads(text)
    return painter_of(spec_of(puzzle)), puzzle.solve("sat").data


def pixels(painter, picture):
    """The colour at a row and a column, counted in cells from the board's corner."""
    image, dpi = png.image(picture)

    def colour(row, column):
        at = (painter.drawing.frame.origin + UNIT * complex(column, row)) * dpi / png.CSS_DPI
        return "#" + bytes(image.getpixel((at.real, at.imag))).hex()

    return colour


def words(picture):
    return [
        text.text for text in ElementTree.fromstring(svg.document(picture)).findall(".//{*}text")
    ]


def test_the_sea_is_shaded():
    painter, data = painted("kind: nurikabe\nboard: 3../.../.1.")
    colour = pixels(painter, painter.solution(data))
    for row, column in product(range(3), repeat=2):
        is_sea = data["cells"][row][column] == "sea"
        assert colour(row + 0.15, column + 0.15) == (WALL if is_sea else PAPER)


@pytest.mark.parametrize("name", ["grey", "black", "red"])
def test_a_coloured_clue_is_on_the_colour_of_its_cells(name):
    keys = f"cells: [white, grey, black, red]\ntop: [1{name}]\nleft: [1{name}]"
    painter, data = painted(f"kind: colour-nonogram\n{keys}")
    colour = pixels(painter, painter.solution(data))
    assert colour(-0.2, 0.31) == colour(0.15, 0.15) != PAPER


def test_a_loop_runs_along_its_sides():
    painter, data = painted("kind: slitherlink\nboard: 33/11")
    colour, lines = pixels(painter, painter.solution(data)), data["lines"]
    for row, column in product(range(3), range(2)):
        has_line = [[row, column], [row, column + 1], 1] in lines
        assert colour(row, column + 0.5) == (ACCENT if has_line else PAPER)


def test_a_double_bridge_has_a_gap():
    painter, data = painted("kind: hashi\nboard: 2.3.1")
    colour = pixels(painter, painter.solution(data))
    assert [colour(row, 1.5) for row in (0.4, 0.5, 0.6)] == [ACCENT, PAPER, ACCENT]
    assert [colour(row, 3.5) for row in (0.4, 0.5, 0.6)] == [PAPER, ACCENT, PAPER]


def test_parts_have_borders_and_sizes():
    painter, data = painted("kind: fillomino\nboard: 2.1")
    colour = pixels(painter, painter.solution(data))
    assert colour(0.5, 2) == INK != colour(0.5, 1)
    assert sorted(words(painter.solution(data))) == ["1", "2", "2"]


def test_mercury_rises_as_far_as_the_full_cells():
    text = "kind: thermometers\nboard: 1x3\nleft: [2]\npaths: {thermo: [[[0, 2], [0, 1], [0, 0]]]}"
    painter, data = painted(text)
    colour = pixels(painter, painter.solution(data))
    assert [colour(0.5, column + 0.5) for column in range(3)] == [PAPER, WARM, WARM]


def places(picture):
    return {shape.words: shape.at for shape in picture.shapes if hasattr(shape, "words")}


def test_sums_stand_on_their_own_side_of_the_diagonal():
    puzzle = puzzlec.loads("kind: kakuro\nboard: |\n  4\\3 . .\n  . . .\n")
    at = places(painter_of(spec_of(puzzle)).board())
    assert at["3"].real > at["4"].real and at["3"].imag < at["4"].imag


def test_outside_numbers_read_as_their_line_does():
    puzzle = puzzlec.loads("kind: nonogram\ntop: [1 2, .]\nleft: [3 4, .]")
    at = places(painter_of(spec_of(puzzle)).board())
    assert 0 < at["1"].imag < at["2"].imag and 0 < at["3"].real < at["4"].real


@pytest.mark.parametrize(
    ("key", "name", "looks"),
    [("values", "a", keys.ValueLook), ("clues", "n", keys.ClueLook), ("paths", "p", keys.PathLook)],
)
def test_no_two_looks_are_drawn_alike(key, name, looks):
    text = (
        "kind: logic\ncells: [a, b]\nclues: {n: N}\npaths: {p: [[[0, 0], [0, 1]]]}\n"
        "rules: [{each: [p, n], size: any}]\nboard: a.1\n"
    )
    specs = (
        spec_of(puzzlec.loads(f"{text}look: {{{key}: {{{name}: {x}}}}}")) for x in get_args(looks)
    )
    assert len({svg.document(painter_of(spec).board()) for spec in specs}) == len(get_args(looks))


def test_the_sheet_has_the_rules_that_apply_and_the_numbers():
    sudoku = painter_of(spec_of(puzzlec.loads("kind: sudoku\nboard: 4")))
    assert sudoku.rules() == ["No digit repeats in a row, a column or a box"]
    battle = puzzlec.loads("kind: star-battle\nregions: ab/ab\nnumbers: {stars: 2}")
    assert painter_of(spec_of(battle)).rules()[-1] == "stars: 2"
    variant = "kind: variant-sudoku\nboard: 4\nnumbers: {gap: 2}\n"
    assert painted(variant)[0].rules() == sudoku.rules()
    assert painted(variant + "paths: {whisper: [[[0, 0], [0, 1]]]}")[0].rules()[-1] == "gap: 2"


def test_a_number_on_a_diagonal_is_clear_of_those_outside():
    diagonal = "paths: {little killer: [{clue: 6, cells: [[2, 0], [3, 1]]}]}"
    painter, _ = painted(f"kind: variant-sudoku\nboard: 4\nleft: [., x10, ., .]\n{diagonal}")
    texts = [shape for shape in painter.board().shapes if isinstance(shape, Text)]
    outside, pointing = sorted(texts, key=lambda text: text.at.real)
    assert pointing.at.real - outside.at.real > (pointing.length + outside.length) / 2


@pytest.mark.parametrize("genre", genres.names())
def test_a_genre_is_drawn_and_coloured(cli, monkeypatch, tmp_path, genre):
    starter, picture = genres.starter_of(genre), tmp_path / "solved.svg"
    status, plain, _ = cli("solve", "-", "--backend", "sat", stdin=starter)
    monkeypatch.setenv("FORCE_COLOR", "1")
    _, coloured, _ = cli("solve", "-", "--backend", "sat", "--draw", picture, stdin=starter)
    assert status == 0 and re.sub("\x1b\\[[\\d;]*m", "", coloured) == plain
    assert ElementTree.parse(picture).findall(".//{*}path")


def test_a_path_on_another_kind_is_drawn():
    text = (
        "kind: latin\nboard: 3\npaths: {up: [[[0, 0], [1, 1]]]}\nrules: [{each: up, order: rising}]"
    )
    painter = painter_of(spec_of(puzzlec.loads(text)))
    bulbs = [shape.centre for shape in painter.board().shapes if hasattr(shape, "radius")]
    assert bulbs == [painter.mesh.centres[0]]


@pytest.mark.parametrize(("mines", "is_told"), [("any", False), ("0..any", False), ("1", True)])
def test_a_rule_that_allows_any_number_is_not_printed(mines, is_told):
    painter, _ = painted(f"kind: minesweeper\nboard: 1./..\nnumbers: {{mines: {mines}}}")
    assert ("The number of mines is given" in painter.rules()) == is_told
