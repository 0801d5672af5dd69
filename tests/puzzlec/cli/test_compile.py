import hashlib
import json

import pytest

import puzzlec


@pytest.mark.parametrize("target", ["model", "cnf", "cnf:amo=ladder", "dlx", "minizinc"])
def test_the_file_the_output_and_the_api_agree(cli, tmp_path, target):
    status, out, _ = cli("compile", "queens-4", "--to", target)
    assert status == 0 and "queen at (1,3)" in out
    assert cli("compile", "queens-4", "--to", target, "--out", tmp_path / "file") == (0, "", "")
    assert out == (tmp_path / "file").read_text() == puzzlec.load("queens-4").compile(target)


def test_a_job_exports_every_solution_and_knows_the_optimum():
    kings = puzzlec.load("kings-4")
    job = kings.job()
    assert list(job.compile("cnf")) and (job.status, job.optimum.value) == ("complete", 4)
    with pytest.raises(puzzlec.UsageError, match="no distinct"):
        next(kings.job(puzzlec.Request(distinct=True)).compile("cnf"))


def test_encodings_and_passes_change_the_file(cli):
    variants = [["cnf"], ["cnf:amo=ladder"], ["cnf", "--no-passes"]]
    assert len({cli("compile", "queens-4", "--to", *variant).out for variant in variants}) == 3


@pytest.mark.parametrize(
    ("target", "complaint"),
    [
        ("minisinc", 'did you mean "minizinc"'),
        ("dlx:amo=ladder", "dlx has no setting"),
        ("cnf:solver=glucose4", "choose from amo, card and projection"),
        ("cnf:projection=shw", 'did you mean "show"'),
        ("cnf:projection=ind,projection=show", "only once"),
        ("cnf:amo=lader", 'did you mean "ladder"'),
        ("dlx", "DLX cannot say that a route"),
    ],
)
def test_a_refusal_leaves_the_old_file(cli, tmp_path, target, complaint):
    (file := tmp_path / "file").write_text("old")
    maze = "kind: maze\nboard: 3\nloop: true"
    status, _, err = cli("compile", "-", "--to", target, "--out", file, stdin=maze)
    assert status == 2 and complaint in err
    assert file.read_text() == "old" and [*tmp_path.iterdir()] == [file]


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("cnf", ["c t pmc", "c p show 1 2 3 4 0"]),
        ("cnf:amo=ladder, projection=ind", ["c ind 1 2 3 4 0"]),
        ("cnf:projection=none", []),
    ],
)
def test_a_cnf_states_its_projection_in_one_way(target, expected):
    lines = puzzlec.load("queens-4", {"board": 2}).compile(target, passes=False).splitlines()
    assert [line for line in lines if line.startswith(("c t ", "c p ", "c ind "))] == expected


@pytest.mark.parametrize("target", ["cnf", "dlx", "minizinc"])
def test_long_names_make_no_long_lines(target):
    name = "a" + "\N{BLACK CHESS QUEEN}" * 900
    puzzle = puzzlec.from_dict({"kind": "permutation", "title": name, "items": [name, "b"]})
    lines = puzzle.compile(target).splitlines()
    assert any(name[:100] in line for line in lines)
    assert max(len(line.encode()) for line in lines) < 1000


def test_a_timeout_writes_nothing(cli, tmp_path):
    status, _, err = cli("compile", "queens-8", "--timeout", 1e-9, "--out", tmp_path / "file")
    assert status == 3 and "nothing was written" in err and not [*tmp_path.iterdir()]


@pytest.mark.parametrize(
    "words", ["compile {} --out {}", "trace {} --html {}", "generate --from {} --out {}"]
)
def test_the_spec_is_not_overwritten(cli, tmp_path, words):
    (spec := tmp_path / "spec.yaml").write_text("kind: queens\nboard: 4")
    assert cli(*(word.format(spec) for word in words.split())).status == 2
    assert spec.read_text().startswith("kind")


def test_backends_lists_options_and_versions(cli):
    status, out, _ = cli("backends")
    assert status == 0 and "sat (python-sat 1." in out and "commander" in out
    listed = {
        info["name"]: info
        for info in json.loads(cli("backends", "--format", "json").out)["backends"]
    }
    assert [*listed] == [info.name for info in puzzlec.backends()]
    assert "ladder" in listed["sat"]["options"]["amo"]["choices"]
    assert listed["backtrack"]["version"] and listed["backtrack"]["problem"] is None


@pytest.mark.parametrize(
    ("to", "suffix"),
    [("cnf:amo=ladder", "cnf"), ("dlx", "dlx"), ("minizinc", "mzn"), ("xcsp3", "xml")],
)
def test_a_sweep_gives_signed_files_and_a_manifest(cli, tmp_path, to, suffix):
    arguments = "compile", "queens-8", "--sweep", "board=4,0,5", "--to", to, "--out", tmp_path
    assert cli(*arguments).status == cli(*arguments).status == 2
    four, bad, five = json.loads((tmp_path / "manifest.json").read_text())["files"]
    assert (four["status"], bad["status"], bad["file"]) == ("complete", "error", None)
    assert five["file"] == f"queens-8-board5.{suffix}"
    content = (tmp_path / five["file"]).read_bytes()
    assert five["sha256"] == hashlib.sha256(content).hexdigest()
    lines, origin = (
        content.decode().splitlines(),
        f"puzzlec {puzzlec.__version__}: queens-8 board=5",
    )
    [signature] = [line for line in lines[:2] if origin in line]
    lines.remove(signature)
    assert lines == puzzlec.load("queens-8", ["board=5"]).compile(to).splitlines()


def test_a_folder_of_exports_spares_other_files_and_parts_like_names(cli, tmp_path):
    for name in "a", "b":
        (tmp_path / name).mkdir()
        (tmp_path / name / "q.yaml").write_text("kind: queens\nboard: 4")
    (tmp_path / "q.txt").write_text("mine")
    assert "--out" in cli("compile", tmp_path).err
    assert cli("compile", tmp_path, "--out", tmp_path).status == 2
    assert (tmp_path / "q.txt").read_text() == "mine"
    assert cli("compile", tmp_path, "--out", tmp_path / "out").status == 0
    assert {p.name for p in (tmp_path / "out").iterdir()} == {"q.txt", "q-2.txt", "manifest.json"}
