"""Real studies, with a process for each run."""

import csv
import json
import signal
import subprocess
import sys

import numpy as np
import pytest
from misbehaving import Misbehaving

import puzzlec
from puzzlec.bench import report
from puzzlec.bench.process import measure, measure_all
from puzzlec.bench.records import Conditions
from puzzlec.bench.study import Trial

SIX = "kind: queens\nboard: 6"


@pytest.fixture(autouse=True)
def no_figures(monkeypatch):
    monkeypatch.setattr(report, "can_draw", lambda: False)


def rows_of(folder):
    with (folder / "runs.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def test_a_study_from_the_command_line(cli, tmp_path):
    status, out, err = cli(
        "bench", "queens-8", "--backend", "sat:amo=ladder", "--backend", "csp", "--out", tmp_path
    )
    assert status == 0
    assert "PAR-2" in out
    assert "puzzlec[plot]" in err and f"--report {tmp_path}" in err
    assert "figures beside" not in err
    sat, csp = rows_of(tmp_path)
    assert (sat["status"], sat["count"], csp["count"]) == ("complete", "92", "92")
    assert (sat["expected"], sat["counters.model options"]) == ("92", "64")
    assert int(sat["counters.CNF clauses"]) > 0
    assert 10**7 < int(sat["peak_memory"]) < 10**9
    stages = [float(sat[f"cpu_{s}"]) for s in ("lowering", "passes", "encoding", "solving")]
    assert min(stages[:3]) > 0
    assert sum(stages) == pytest.approx(float(sat["cpu_total"]), abs=1e-3)
    assert json.loads((tmp_path / "runs.json").read_text())["runs"][1]["count"] == 92


@pytest.mark.parametrize(
    ("how", "conditions", "status", "message"),
    [
        ("crash", {}, "crash", "Segmentation fault"),
        ("fail", {}, "crash", "ValueError: <script>no good"),
        ("swell", {"memory": 200 << 20}, "memory", ""),
        ("spin", {"timeout": 0.1}, "timeout", ""),
        ("stick", {"timeout": 0.1}, "timeout", "killed"),
        ("stick", {"timeout": 0.1, "jobs": 2}, "timeout", "wall-clock"),
        ("lie", {"task": "first", "passes": False}, "wrong", "attack"),
    ],
)
def test_a_bad_end_is_a_row_and_never_a_count(how, conditions, status, message):
    trial = Trial(
        ("six", how, 1), puzzlec.loads(SIX), Misbehaving(how=how), Conditions(**conditions)
    )
    row = measure(trial)
    assert (row.status, row.count, row.solved) == (status, None, False)
    assert message in row.message
    assert bool(message) == bool(row.message)


def test_an_outside_solvers_time_counts(tmp_path):
    program = tmp_path / "solver.sh"  # it answers the warm-up, and spins on a larger formula
    program.write_text(
        'read _ _ variables _ < "$1"\n'
        'while [ "$variables" -gt 30 ]; do :; done\n'
        "echo s UNSATISFIABLE"
    )
    results = puzzlec.benchmark(
        "queens-8",
        tmp_path / "out",
        backends=f"sat:command=sh {program}",
        timeout=0.3,
        passes=False,
    )
    (run,) = results.runs
    assert (run["status"], run["message"]) == ("timeout", "")
    assert run["cpu_solving"] > 0.2


def test_a_lost_solution_is_flagged_first_and_exits_1(cli, tmp_path):
    backends = ["csp", Misbehaving(how="lose")]
    results = puzzlec.benchmark(puzzlec.loads(SIX), tmp_path, backends=backends, passes=False)
    assert results.disagreements == ["<text>: csp found 4; bad:how=lose found 3"]
    status, out, _ = cli("bench", "--report", tmp_path)
    assert status == 1
    assert out.startswith("DISAGREEMENT")
    page = (tmp_path / "report.html").read_text()
    assert page.index("DISAGREEMENT") < page.index("<table>")
    assert "every backend gets the puzzle as written" in page


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ({"task": "first"}, ("limit", None, 1)),
        ({"task": "all", "distinct": True}, ("complete", 12, 12)),
    ],
)
def test_tasks(tmp_path, asked, expected):
    results = puzzlec.benchmark("queens-8", tmp_path, backends="csp", **asked)
    (run,) = results.runs
    assert (run["status"], run["count"], run["found"]) == expected
    assert (run["expected"], results.disagreements) == (expected[2], [])


KILLED_AFTER_ONE_RUN = """
import signal, sys
from puzzlec.__main__ import main
from puzzlec.bench.journals import Journal

def add_and_die(journal, row, add=Journal.add, kill=int(sys.argv.pop(1))):
    add(journal, row)
    signal.raise_signal(kill)

signal.signal(signal.SIGINT, signal.default_int_handler)
Journal.add = add_and_die
main()
"""


@pytest.mark.parametrize("kill", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_study_resumes_with_each_row_once(cli, tmp_path, kill):
    arguments = ["bench", "queens-4", "--set", "board=4..6", "--backend", "csp", "--out", tmp_path]
    journal = tmp_path / "runs.jsonl"
    study = subprocess.run([sys.executable, "-c", KILLED_AFTER_ONE_RUN, str(kill), *arguments])
    assert study.returncode == (130 if kill == signal.SIGINT else -kill)
    before = journal.read_bytes()
    assert before.count(b"\n") == 1
    journal.write_bytes(before + b'{"status": "compl')
    assert cli(*arguments).status == 0
    assert journal.read_bytes().startswith(before)
    found = [(row["parameters.board"], row["count"]) for row in rows_of(tmp_path)]
    assert found == [("4", "2"), ("5", "10"), ("6", "4")]


def test_numpy_s_numbers_are_stored_as_plain_ones(tmp_path):
    numbers = dict.fromkeys(["repeat", "jobs", "seed"], np.int64(1))
    numbers |= {"timeout": np.float32(60), "memory": np.int32(4096), "passes": np.True_}
    sweep = {"board": np.arange(5, 6)}
    results = puzzlec.benchmark("queens-4", tmp_path, backends="csp", sweep=sweep, **numbers)
    assert results.design.conditions == Conditions(seed=1)
    assert [run["count"] for run in results.runs] == [10]


@pytest.mark.parametrize("name", ["repeat", "jobs", "seed", "timeout", "memory"])
@pytest.mark.parametrize("value", [[4], float("nan"), "many"], ids=repr)
def test_what_is_no_number_is_named(tmp_path, name, value):
    with pytest.raises(puzzlec.PuzzlecError, match=name):
        puzzlec.benchmark("queens-4", tmp_path, **{name: value})


def test_on_a_cluster(tmp_path):
    distributed = pytest.importorskip("distributed")
    with distributed.Client(
        processes=False, n_workers=1, dashboard_address="127.0.0.1:0"
    ) as client:
        results = puzzlec.benchmark(
            "queens-4", tmp_path, backends=["csp"], sweep={"board": range(5, 7)}, cluster=client
        )
    assert [run["count"] for run in results.runs] == [10, 4]


def test_a_run_leaves_nothing_to_the_next():
    four, six = puzzlec.loads("kind: queens\nboard: 4"), puzzlec.loads(SIX)
    terms = Conditions(memory=200 << 20, passes=False)
    for how, status in ("crash", "crash"), ("swell", "memory"):
        backend = Misbehaving(how=how)
        rows = [*measure_all(Trial(("q", how, 1), q, backend, terms) for q in (four, six, four))]
        assert [(row.status, row.count) for row in rows[1:]] == [(status, None), ("complete", 2)]
        assert rows[2].counters == rows[0].counters and rows[2].peak_memory < 150 << 20
