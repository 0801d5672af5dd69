"""Different ways to save and type one puzzle."""

import re
import unicodedata
from textwrap import dedent

import pytest

import puzzlec

SAMPLES = {
    kind: f"kind: {kind}{dedent(keys)}"
    for kind, keys in {
        "queens": """
            dominate: false
            pieces: {queen: most}
            board: |
              . Q . .
              . . . .
              . . . x
            """,
        "tiles": """
            board: 1x2
            match: opposite
            tiles:
              Zoé: 猫 thé no 010
              二: [-猫, -thé, -no, -010]
            given: [{at: [0, 0], tile: Zoé}]
            """,
        "packing": """
            grid: square
            pieces:
              é: |
                #.
                ##
              中: ÉÉÉ
              I: '##'
            board: |
              é . . .
              . . . 中
            """,
        "maze": """
            moves: king
            length: shortest
            labels: é 二 c / d e f
            start: é
            board: |
              ...
              ..G
            """,
        "permutation": """
            circle: false
            items: [Zoé, 李明, no]
            at: {Zoé: [1, 3]}
            """,
        "latin": """
            boxes: none
            regions: é é é / 中 中 中 / c c c
            board: |
              1 . .
              . . .
              . . .
            """,
        "cover": """
            items: {é: 1, 中: any}
            shared: [x]
            options:
              - é x:红
              - 中 x:红
              - é 中
            """,
    }.items()
}
KEYWORDS = r"(?m)^\w+:|\b(queens?|most|false|opposite|square|king|shortest|none|any|tile|at)\b"
SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16 le": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "utf-16 be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "tabs": lambda text: re.sub(r"(?<=\S) ", "\t", text).encode(),
    "no-break blanks": lambda text: text.replace(" ", "\xa0").encode(),
    "zero-width blanks": lambda text: text.replace(" ", " \u200b").encode(),
    "trailing blanks": lambda text: text.replace("\n", "  \t \n").encode(),
    "empty lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "capitals": lambda text: re.sub(KEYWORDS, lambda word: word[0].upper(), text).encode(),
    "one split accent": lambda text: text.replace(
        "é", unicodedata.normalize("NFD", "é"), 1
    ).encode(),
    "indented": lambda text: re.sub(r"(?m)^", "   ", text).encode(),
    "document marks": lambda text: f"---\n# a comment\n{text}...\n".encode(),
}


def answers(puzzle):
    return sorted(map(str, puzzle.solutions("backtrack", jobs=1)))


@pytest.mark.parametrize("kind", SAMPLES)
def test_however_it_is_saved(tmp_path, kind):
    clean = answers(puzzlec.loads(SAMPLES[kind]))
    assert clean
    for way, save in SAVED.items():
        (tmp_path / "spec.yaml").write_bytes(save(SAMPLES[kind]))
        assert answers(puzzlec.load(tmp_path / "spec.yaml")) == clean, way


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16-le", "utf-32"])
def test_other_encodings_are_named(cli, encoding):
    status, _, err = cli("count", "-", stdin=SAMPLES["tiles"].encode(encoding))
    assert status == 2 and "UTF-8" in err


#: The start of a spec, then endings that all mean the same.
SAME = [
    (
        "kind: queens\nboard: ",
        "2x3",
        "2 X 3",
        "2×3",
        "[2, 3]",
        "02x03",
        ".../...",
        "... / ...",
        ". . . / . . .",
        "['...', '...']",
        "\n  - ...\n  - ...",
        "|\n\n    ...\n\n    ...\n",
        "2x3 # rows by columns",
        ".../... # A small one",
    ),
    (
        "kind: queens\npieces: rook\nboard: ",
        "'#../...'",
        "|2\n   ..\n  ...",
        "|2\n    . .\n  . . .",
        "2x3\nholes: [[0, 0]]",
        "2x3\nlabels: a b c / d e f\nholes: [a]",
    ),
    (
        "kind: queens\nboard: 3\npieces: king\nregions: ",
        "AAB/AAB/..B",
        "AAB/AAB/##B",
        "10 10 1 / 10 10 1 / . . 1",
        "[001, 001, ..1]",
    ),
    ("kind: queens\npieces: rook\nboard: 2\npeaceful: ", "false", "No", "OFF"),
    (
        "kind: tiles\nboard: 1\ntiles: ",
        "[0110]",
        "[0 1 1 0]",
        "['0,1, 1,0']",
        "[[0, 1, 1, 0]]",
        "{1: {edges: 0110}}",
        "[0\uff0c1\uff0c1\u30010]",
    ),
    ("kind: tiles\nboard: 1\nmatch: opposite\ntiles: [+ox +ox +ox +ox]\nborder: ", "+ox", "ox"),
    (
        "kind: packing\ncopies: any\npieces: dominoes\nboard: ",
        "2x1x2",
        "..//..",
        ".. // ..",
        "|\n  ..\n  //\n  ..",
        "['..', //, '..']",
    ),
    (
        "kind: packing\nboard: 2x3\ncopies: 2\npieces:\n  L: ",
        "'#./##'",
        "X/XX",
        "1./11",
        "o . / o o",
        "|2\n     x\n    xx",
        "{shape: [x., xx]}",
    ),
    (
        "kind: packing\npieces: {A: xx, B: xx}\nboard: ",
        "A./..",
        "2\ngiven: [{piece: A, covers: [[0, 0]]}]",
    ),
    ("kind: packing\npieces: dominoes\nboard: ", "'???'", "1x3\ngaps: true"),
    ("kind: packing\ngrid: hex\ncopies: any\npieces: {I: o o}\nboard: ", "2x3", ". . ./ . . ."),
    ("kind: packing\ngrid: hex\ngaps: on\npieces: {I: o o o}\nboard: ", "2", "' . ./. . ./ . .'"),
    ("kind: packing\ngrid: triangle\ncopies: any\npieces: {L: ^v}\nboard: ", "2x2", "' ^v^v/^v^v'"),
    ("kind: packing\ngrid: triangle\ncopies: any\npieces: {L: ^v}\nboard: ", "1", "^v^/v^v"),
    ("kind: maze\nboard: ", "S../..G", "|\n  S\n   .G\n", "2x3\nstart: [0, 0]\ngoal: [1, 2]"),
    (
        "kind: latin\nboxes: 2x2\nboard: ",
        "1.../..2./.3../....",
        "1000002003000000",
        "1.....2..3......",
        "[1000, 0020, 0300, 0000]",
        "10 00 / 00 20 / 03 00 / 00 00",
    ),
    ("kind: latin\nboard: ", "3", "3x3", "[3, 3]", "[000, 000, 000]", ".../.../..."),
    ("kind: permutation\nitems: ", "3", "[1, 2, 3]"),
    (
        "kind: cover\noptions: [a, b, a b]\nitems: ",
        "[a, b]",
        "{a: 1, b: 1..1}",
        "{a: &once 1, b: *once}",
    ),
]


@pytest.mark.parametrize("forms", SAME, ids=lambda forms: forms[1])
def test_however_it_is_typed(forms):
    start, first, *others = forms
    wanted = answers(puzzlec.loads(start + first))
    assert wanted
    for other in others:
        assert answers(puzzlec.loads(start + other)) == wanted, other


def test_latin_digits_past_nine_are_letters_or_numbers():
    blank = [" ".join("." * 10)] * 9
    for row in ("A1........", "10 1 . . . . . . . ."):
        puzzle = puzzlec.from_dict({"kind": "latin", "board": [row, *blank]})
        assert puzzle._kind.givens[:3].tolist() == [10, 1, 0]


def test_set_overrides_keys_and_drops_expect():
    assert puzzlec.load("queens-8", ["BOARD=5"]).expect == {}
    assert puzzlec.load("queens-8", ["board=3", "pieces.queen=2"]).count() == 8
    assert puzzlec.load("queens-and-knights", ["pieces.knight=0", "board=3x4"]).count() == 4


def test_meta_is_any_data():
    puzzle = puzzlec.loads("kind: queens\nboard: 1\nmeta: {A: [no, {b: 010}]}")
    assert puzzle.meta == {"A": ["no", {"b": "010"}]}
