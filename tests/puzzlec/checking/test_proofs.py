import json
import shutil
from pathlib import Path

import planted
import pytest

import puzzlec
from puzzlec.checking.proofs import claim
from puzzlec.compiler.cnf.formula import Cnf
from puzzlec.puzzle import spec_of
from puzzlec.solvers.run import Run
from puzzlec.solvers.sat import library

CASES = Path(__file__).parents[2] / "data" / "cases"
SEVEN = {"board": 7}
MOST = "kind: queens\nboard: 3\npieces: {bishop: most}"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("proofs") / "queens"
    assert puzzlec.prove(puzzlec.load("queens-8", SEVEN), folder).count == 40
    return folder


@pytest.fixture
def proof(original, tmp_path):
    return shutil.copytree(original, tmp_path / "proof")


def edit(path, change):
    path.write_text("".join(change(path.read_text().splitlines(keepends=True))))


def forge(folder, puzzle, entries):
    """Make every file but the refutation agree with another list of solutions."""
    (folder / "solutions.jsonl").write_text("".join(json.dumps(e) + "\n" for e in entries))
    manifest = json.loads((folder / "proof.json").read_text())
    (folder / "proof.json").write_text(json.dumps(manifest | {"count": len(entries), "sha256": {}}))
    solutions = [[variable - 1 for variable in entry["variables"]] for entry in entries]
    lines = claim.formula(spec_of(puzzle).kind.lower().model, solutions, Run())
    (folder / "formula.cnf").write_text("".join(f"{line}\n" for line in lines))


def with_a_false_clause(lines):
    header = next(place for place, line in enumerate(lines) if line.startswith("p"))
    return [*lines[: header + 1], "0\n", *lines[header + 2 :]]


def entries_of(folder):
    return [json.loads(line) for line in (folder / "solutions.jsonl").read_text().splitlines()]


@pytest.mark.parametrize(
    "name",
    [
        "cover/colours",
        "cover/empty",
        "cover/unconstrained",
        "latin/clash",
        "latin/two-answers",
        "maze/loops-3",
        "maze/no-detached-loops",
        "packing/gaps",
        "permutation/order",
        "queens/bishops-4",
        "tiles/four-cards",
    ],
)
def test_cases_are_proved_and_verified(name, tmp_path):
    puzzle = puzzlec.load(CASES / f"{name}.yaml")
    assert puzzlec.prove(puzzle, tmp_path).count == puzzle.expect["solutions"]
    verdict = puzzlec.verify(tmp_path)
    assert verdict and not verdict.afresh and verdict.count == puzzle.expect["solutions"]


def test_a_refutation_made_in_many_slices_verifies(tmp_path, monkeypatch):
    monkeypatch.setattr(library, "_BUDGETS", (2, 2))
    puzzlec.prove(puzzlec.load("queens-8", SEVEN), tmp_path)
    assert puzzlec.verify(tmp_path).count == 40


def test_the_command_says_what_is_proved_and_what_is_trusted(cli, tmp_path):
    status, out, err = cli("prove", "queens-4", "--set", "board=3", "--out", tmp_path / "a/b")
    assert (status, out) == (0, "proved: there is no solution\n")
    assert "trusted, not proved: the translation of the spec" in err
    status, out, err = cli("prove", "--verify", tmp_path / "a/b")
    assert (status, out) == (0, "verified: there is no solution\n") and "board=3" in err
    result = json.loads(cli("prove", "--verify", tmp_path / "a/b", "--format", "json").out)
    assert (result["status"], result["proved"], result["count"]) == ("complete", True, 0)


@pytest.mark.parametrize(
    ("file", "change", "complaint"),
    [
        ("solutions.jsonl", lambda lines: lines[1:], "lists 39"),
        ("solutions.jsonl", lambda lines: [lines[1], *lines[1:]], "repeats line 1"),
        ("solutions.jsonl", lambda lines: ["[\n", *lines[1:]], "solutions.jsonl:1"),
        ("solutions.jsonl", lambda lines: [x.replace("[0,", "[1,") for x in lines], "jsonl:1"),
        ("solutions.jsonl", lambda lines: [x.replace("at", "on") for x in lines], "the form of"),
        ("refutation.drat", lambda lines: [], "does not derive the empty clause"),
        ("refutation.drat", lambda lines: ["0\n"], "rejected at step 1"),
        ("refutation.drat", lambda lines: ["x\n", *lines], "damaged"),
        ("refutation.drat", lambda lines: ["99999999999 0\n", *lines], "far beyond"),
        ("formula.cnf", lambda lines: [*lines, "0\n"], "formula.cnf is damaged"),
        ("formula.cnf", lambda lines: [*lines, "1 x 0\n"], "damaged at clause"),
        ("formula.cnf", lambda lines: [*lines, "99999999999 0\n"], "damaged at clause"),
        ("formula.cnf", lambda lines: [], "p cnf"),
        ("formula.cnf", with_a_false_clause, "formula.cnf does not match"),
        ("formula.cnf", lambda lines: lines[:-1], "formula.cnf is damaged"),
        ("spec.yaml", lambda lines: [*lines, "pieces: rook\n"], "solutions.jsonl:1"),
        ("proof.json", lambda lines: ["{}"], "damaged"),
    ],
)
def test_damage_is_found(cli, proof, file, change, complaint):
    edit(proof / file, change)
    status, out, _ = cli("prove", "--verify", proof)
    assert status == 1 and out.startswith("not verified") and complaint in out


def test_an_empty_refutation_fails_even_where_none_is_needed(tmp_path):
    puzzlec.prove(puzzlec.load(CASES / "cover/uncoverable.yaml"), tmp_path)
    (tmp_path / "refutation.drat").write_text("")
    assert not puzzlec.verify(tmp_path)
    (tmp_path / "refutation.drat").unlink()
    assert puzzlec.verify(tmp_path).fault == "refutation.drat is missing"


def test_only_the_checker_can_see_a_careful_removal(proof):
    forge(proof, puzzlec.load("queens-8", SEVEN), entries_of(proof)[1:])
    assert "refutation.drat is rejected" in puzzlec.verify(proof).fault


@pytest.mark.parametrize("variables", [[], [999]])
def test_a_line_may_not_block_more_than_itself(proof, variables, monkeypatch):
    entry = entries_of(proof)[0] | {"variables": variables}
    with monkeypatch.context() as forger:
        forger.setattr(Cnf, "blocking", lambda cnf, chosen: [-option - 1 for option in chosen])
        forge(proof, puzzlec.load("queens-8", SEVEN), [entry])
    assert not puzzlec.verify(proof)


def test_a_refutation_of_a_satisfiable_formula_is_rejected(cli):
    status, out, _ = cli("prove", "--verify", CASES.parent / "forged-proof")
    assert status == 1 and out.startswith("not verified: refutation.drat is rejected")


def test_line_ends_and_the_comments_of_the_formula_do_not_matter(proof):
    edit(proof / "formula.cnf", lambda lines: [x for x in lines if not x.startswith("c")])
    for file in proof.iterdir():
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert puzzlec.verify(proof).count == 40


def test_the_formula_has_no_comment_too_long_for_other_checkers(tmp_path):
    puzzlec.prove(puzzlec.load("sudoku"), tmp_path)
    lines = (tmp_path / "formula.cnf").read_bytes().splitlines()
    assert max(len(line) for line in lines if line.startswith(b"c")) < 1000


def test_solutions_are_judged_by_the_rules(proof, monkeypatch):
    monkeypatch.setattr(type(spec_of(puzzlec.load("queens-8")).kind), "judge", lambda *_: "planted")
    assert puzzlec.verify(proof).fault == "solutions.jsonl:1: planted"


def test_a_proof_of_most_shows_that_there_is_no_better(tmp_path):
    puzzle = puzzlec.loads(MOST)
    puzzlec.prove(puzzle, tmp_path / "most")
    assert puzzlec.verify(tmp_path / "most").count == 8
    assert (
        puzzlec.prove(puzzlec.loads(MOST, {"pieces": {"bishop": 3}}), tmp_path / "three").count
        == 26
    )
    assert not puzzlec.verify(tmp_path / "three", puzzle)
    forge(tmp_path / "three", puzzle, entries_of(tmp_path / "three"))
    assert "refutation.drat is rejected" in puzzlec.verify(tmp_path / "three", puzzle).fault


def test_a_proof_can_be_checked_against_your_own_spec(cli, proof):
    assert cli("prove", "queens-8", "--set", "board=7", "--verify", proof).status == 0
    assert cli("prove", "queens-8", "--verify", proof).status == 1


@pytest.mark.parametrize(
    ("backend", "complaint"),
    [(planted.Loses, "missed this"), (planted.Repeats, "twice"), (planted.Swaps, "no solution")],
)
def test_a_wrong_backend_gets_no_proof(tmp_path, backend, complaint):
    result = puzzlec.prove(puzzlec.load("queens-4"), tmp_path / "proof", backend())
    assert not result and complaint in result.fault and not [*tmp_path.iterdir()]


def test_an_unfinished_run_proves_nothing(cli, proof):
    status, out, _ = cli("prove", "queens-8", "--out", proof, "--timeout", 1e-9)
    assert (status, out) == (3, "not proved: the run did not finish (timeout)\n")
    assert cli("prove", "--verify", proof, "--timeout", 1e-9).status == 3
    assert puzzlec.verify(proof).count == 40 and [*proof.parent.iterdir()] == [proof]


def test_only_a_proof_is_replaced(cli, proof, tmp_path):
    assert cli("prove", "queens-4", "--out", proof).status == 0
    assert puzzlec.verify(proof).count == 2
    for taken in (tmp_path, proof / "spec.yaml"):
        status, _, err = cli("prove", "queens-4", "--out", taken)
        assert status == 2 and err.endswith(" folder\n")


def test_bad_usage(cli, proof, tmp_path):
    for arguments in ([], ["queens-4"], ["--out", proof], ["--verify", tmp_path / "nowhere"]):
        assert cli("prove", *arguments).status == 2
    (proof / "proof.json").write_text('{"version": 2}')
    status, _, err = cli("prove", "--verify", proof)
    assert status == 2 and "upgrade puzzlec" in err
