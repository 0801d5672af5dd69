"""What each release wrote opens with this one, unless its answer was wrong.

The files under data/released are as the releases left them. Never edit or remake them.
"""

import hashlib
import json
import shutil
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest

import puzzlec
from puzzlec.compiler.genres import editions, starter_of
from puzzlec.solvers.backend import backend_from
from puzzlec.solvers.run import Run

RELEASED = Path(__file__).parent / "data" / "released"
FIRST, SECOND = RELEASED / "f7c71a2", RELEASED / "993ff67"


def copy_of(path, folder):
    return (shutil.copytree if path.is_dir() else shutil.copyfile)(path, folder / path.name)


def resumed(cli, spec, folder, *how):
    return cli("count", spec, "--checkpoint", copy_of(spec.with_suffix(".db"), folder), *how)


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("f7c71a2/proof-queens", "are exactly 4 solutions"),
        ("f7c71a2/proof-loops", "are exactly 6 solutions"),
        ("993ff67/proof-cards", "are exactly 24 solutions"),
        ("993ff67/proof-hashi", "is exactly one solution"),
    ],
)
def test_a_proof_verifies(cli, name, verdict):
    assert cli("prove", "--verify", RELEASED / name)[:2] == (0, f"verified: there {verdict}\n")


def test_a_proof_of_a_wrong_answer_fails():
    assert "Every island has a bridge" in puzzlec.verify(SECOND / "proof-lone").fault


@pytest.mark.parametrize(
    ("name", "how", "count"),
    [
        ("f7c71a2/queens", [], 95_815_104),
        ("f7c71a2/tiles", [], 4),
        ("993ff67/queens", [], 95_815_104),
        ("993ff67/packing", ["--distinct"], 3940),
        # The rules of these genres have changed since, but not the answers to these puzzles.
        ("993ff67/hashi", ["--jobs", "1"], 16508),
        ("993ff67/open-islands", [], 4),
        ("993ff67/four-regions", [], 69),
        # These specs must now state what that release assumed.
        ("993ff67/oblong", ["--set", "boards=any"], 12),
        ("993ff67/capitals", ["--set", "match=same"], 16),
    ],
)
def test_a_count_resumes(cli, tmp_path, name, how, count):
    assert resumed(cli, RELEASED / f"{name}.yaml", tmp_path, *how)[:2] == (0, f"{count}\n")


@pytest.mark.parametrize("name", ["lone", "one-region"])
def test_a_count_that_was_wrong_is_refused_and_left_alone(cli, tmp_path, name):
    status, out, err = resumed(cli, SECOND / f"{name}.yaml", tmp_path)
    assert (status, out) == (2, "") and "a wrong answer" in err
    assert (tmp_path / f"{name}.db").read_bytes() == (SECOND / f"{name}.db").read_bytes()


def test_every_genre_keeps_the_rules_that_it_was_released_with():
    """If this fails, the genre needs an entry in `earlier/`; see `editions.py`."""
    for genre, digest in json.loads((SECOND / "genres.json").read_text()).items():
        texts = (json.dumps(edition.keys, sort_keys=True) for edition in editions(genre))
        assert digest in {hashlib.sha256(text.encode()).hexdigest() for text in texts}, genre


def test_a_listing_resumes_with_each_solution_once(cli, tmp_path):
    checkpoint, file = copy_of(FIRST / "listing.db", tmp_path), tmp_path / "all.json"
    how = ["--all", "--format", "json", "--out", file, "--checkpoint", checkpoint]
    assert cli("solve", FIRST / "listing.yaml", *how).status == 0
    solutions = json.loads(file.read_text())["solutions"]
    boards = {frozenset(tuple(queen["at"]) for queen in solution) for solution in solutions}
    assert len(solutions) == len(boards) == 2680
    for board in boards:
        assert [sorted(line) for line in zip(*board, strict=True)] == [[*range(11)]] * 2
        assert all(abs(r - s) != abs(c - d) for (r, c), (s, d) in combinations(board, 2))


def test_the_study_redraws(cli, tmp_path):
    study = copy_of(FIRST / "study", tmp_path)
    assert cli("bench", "--report", study).status == 0
    table = (study / "table.md").read_text().replace(" ", "")
    assert "|queens-8board=5|10|0.006|0.011|" in table
    assert "|queens-8board=6|4|0.008|0.023|" in table
    assert "queens-8 board=6" in (study / "report.html").read_text()
    for figure in ("cactus", "scatter", "growth-queens-8"):
        assert ElementTree.parse(study / f"{figure}.svg").getroot().tag.endswith("svg")


def test_the_second_study_redraws(cli, tmp_path):
    study = copy_of(SECOND / "study", tmp_path)
    assert cli("bench", "--report", study).status == 0
    table = (study / "table.md").read_text().replace(" ", "")
    assert "|queens-8board=6|4|" in table and "|queens-8board=7|40|" in table


@pytest.mark.parametrize("name", ["colours", "misfits", "numbers", "paths", "rules"])
def test_a_later_key_may_still_name_a_piece(name):
    tiles = puzzlec.from_dict({"kind": "tiles", "board": 1, "tiles": {name: "abcd"}})
    packing = puzzlec.from_dict({"kind": "packing", "board": "1x2", "pieces": {name: "##"}})
    assert (tiles.count(), packing.count()) == (4, 1)


@pytest.mark.parametrize(
    ("genre", "digest"), json.loads((SECOND / "option-names.json").read_text()).items()
)
def test_options_keep_their_names_and_meanings(genre, digest):
    """A checkpoint may name a helper option by its number alone, so helpers keep their order."""
    kind = puzzlec.loads(starter_of(genre))._kind
    model = kind.under(editions(genre)[-1].keys).lower().model
    solutions = backend_from("sat").solutions(model, Run())
    named = sorted(sorted(model.option_names[option] for option in one) for one in solutions)
    assert hashlib.sha256(json.dumps(named).encode()).hexdigest()[:16] == digest
