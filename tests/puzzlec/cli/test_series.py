"""`count` and `solve` with several specs."""

import json
import re

import pytest

from puzzlec import Job, UsageError, Variant


@pytest.fixture
def folder(tmp_path):
    for name, board in {"a": "4", "b": "[", "c": "3"}.items():
        (tmp_path / f"{name}.yaml").write_text(f"kind: queens\nboard: {board}\n")
    return tmp_path


def last_words(text):
    return [line.split()[-1] for line in text.splitlines()]


def test_a_sweep_of_standard_input(cli):
    outcome = cli("count", "-", "--sweep", "board=1..6", stdin="kind: queens")
    assert (outcome.status, last_words(outcome.out)) == (0, ["1", "0", "0", "2", "10", "4"])
    assert outcome.err.count("no piece attacks another") == 1


def test_a_bad_spec_does_not_stop_the_rest(cli, folder):
    outcome = cli("count", folder, "nonesuch", "queens-4")
    assert (outcome.status, last_words(outcome.out)) == (2, ["2", "error", "0", "error", "2"])
    assert "b.yaml:" in outcome.err


@pytest.mark.parametrize("command", [["count"], ["solve", "--all"]])
def test_json_has_an_object_for_each(cli, folder, command):
    arguments = *command, folder, "--sweep", "pieces=queen,rook", "--format"
    results = json.loads(cli(*arguments, "json").out)["results"]
    assert results == [json.loads(line) for line in cli(*arguments, "jsonl").out.splitlines()]
    assert [result["count"] for result in results] == [2, 24, None, None, 0, 6]
    assert results[1]["spec"] == str(folder / "a.yaml")
    assert results[1]["parameters"] == {"pieces": "rook"}
    assert results[2]["status"] == "error"


def test_solve_prints_a_block_for_each(cli, tmp_path):
    out = tmp_path / "out.txt"
    assert cli("solve", "queens-8", "--sweep", "board=1,2", "--out", out).status == 1
    assert out.read_text() == "== queens-8 board=1 ==\nQ\n\n== queens-8 board=2 ==\nno solution\n"


def test_a_timeout_is_for_each_and_is_no_count(cli):
    outcome = cli("count", "queens-8", "--sweep", "board=30", "--timeout", 0.1)
    assert outcome[:2] == (3, "queens-8 board=30  timeout\n")


def test_ctrl_c_stops_the_rest(cli, monkeypatch):
    def pressed(job):
        raise KeyboardInterrupt

    monkeypatch.setattr(Job, "count", pressed)
    outcome = cli("count", "queens-4", "queens-8", "--format", "json")
    assert outcome.status == 130
    assert [result["status"] for result in json.loads(outcome.out)["results"]] == ["interrupted"]


def test_ctrl_c_between_specs_shows_in_the_list(cli, monkeypatch):
    def load(variant, usual=Variant.load):
        if variant.spec == "queens-8":
            raise KeyboardInterrupt
        return usual(variant)

    monkeypatch.setattr(Variant, "load", load)
    status, out, _ = cli("count", "queens-4", "queens-8", "--format", "json")
    ends = [(result["status"], result["count"]) for result in json.loads(out)["results"]]
    assert (status, ends) == (130, [("complete", 2), ("interrupted", None)])


def test_a_listing_that_breaks_off_stays_partial(cli, monkeypatch, tmp_path):
    def batches(job, form, limit):
        yield ["Q"]
        raise UsageError("the outside solver crashed")

    monkeypatch.setattr(Job, "batches", batches)
    assert cli("solve", "queens-4", "queens-8", "--all", "--out", tmp_path / "all").status == 2
    assert [path.name for path in tmp_path.iterdir()] == ["all.partial"]


@pytest.mark.parametrize("specs", [["queens-8"], ["queens-8", "--sweep", "board=8"]])
def test_an_estimate_out_of_time_says_so_in_json(cli, specs):
    status, out, _ = cli("count", *specs, "--estimate", "--timeout", 1e-9, "--format", "jsonl")
    assert (status, json.loads(out)["status"], json.loads(out)["count"]) == (3, "timeout", None)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("count queens-4 --sweep board", "--sweep board=4..14"),
        ("count queens-4 --sweep board=4 --sweep Board=5", "swept twice"),
        ("count queens-4 queens-8 --checkpoint x", "for one puzzle"),
        ("count queens-4 queens-8 --backend nonesuch", "no backend"),
        ("solve queens-4 queens-8 --draw x.gif", "must end in"),
        ("solve queens-4 --random --all", "--limit"),
        ("count maze --by gaps --estimate", "whole search"),
        ("generate cards --from soma", "no NAME"),
        ("generate", "name a genre or a family"),
    ],
)
def test_refusals(cli, arguments, reason):
    outcome = cli(*arguments.split())
    assert outcome[:2] == (2, "")
    assert outcome.err.count(reason) == 1


def test_progress_ends_with_each_count_of_a_long_series(cli):
    _, out, err = cli("count", "queens-4", "--sweep", "board=1..10", "--progress")
    counts = [line.split()[-1] for line in out.splitlines()]
    assert re.findall(r"100.0% done; (\d+) found", err) == counts
    assert counts[-1] == "724"
