"""Axes, shares, optima and terms, from rows that are made up; and terms from real runs."""

import shutil
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from misbehaving import Misbehaving

import puzzlec
from puzzlec.bench import report, study
from puzzlec.bench.curves import curves
from puzzlec.bench.process import measure
from puzzlec.bench.records import Axes, Conditions, Design, Instance, RunRecord
from puzzlec.bench.report import ShownResults, tables
from puzzlec.bench.results import median_interval, share_interval
from puzzlec.bench.study import Trial
from puzzlec.solvers.optimum import Optimum
from puzzlec.solvers.run import Stats

RELEASED = Path(__file__).parents[2] / "data" / "released" / "f7c71a2" / "study"


def instance(spec, meta=None, **parameters):
    parameters = {key: str(value) for key, value in parameters.items()}
    name = " ".join([spec, *parameters.values()])
    fixed = {"title": "", "kind": "queens", "hash": "0", "expected": None}
    return Instance(name=name, spec=spec, parameters=parameters, meta=meta, **fixed)


def row(of, status="complete", backend="a", **fields):
    fixed = {"repeat": 1, "seed": 0, "cpu": {"total": 1}}
    return RunRecord(instance=of.name, backend=backend, status=status, **fixed | fields)


def results_of(instances, rows, x=None, y=("time",)):
    backends = list(dict.fromkeys(row.backend for row in rows))
    fixed = {"title": "", "conditions": Conditions(timeout=10), "repeat": 1, "versions": {}}
    return ShownResults(
        Design(backends=backends, instances=instances, axes=Axes(x, y), **fixed), rows
    )


def test_a_timeout_is_undecided_and_never_unsolvable(tmp_path):
    boards = [instance("q", percent=p, seed=s) for p in (10, 20) for s in range(3)]
    ends = [
        ("complete", 2),
        ("timeout", 5),
        ("timeout", 0),
        ("complete", 0),
        ("crash", None),
        ("wrong", 1),
    ]
    rows = [
        row(board, status, found=found, counters={"nodes": 7})
        for board, (status, found) in zip(boards, ends, strict=True)
    ]
    results = results_of(boards, rows, y=("solvable", "nodes"))
    [table] = tables.by_point(results)
    assert table.rows == [
        ["percent", "solvable", "unsolvable", "undecided", "share (95% interval)", "nodes: a"],
        ["10", "2", "0", "1", "? (21% to 100%)", "unfinished"],
        ["20", "0", "1", "2", "? (0% to 94%)", "unfinished"],
    ]
    pytest.importorskip("matplotlib")
    report.write(results, tmp_path)
    words = {
        text.strip() for text in ElementTree.parse(tmp_path / "growth-q.svg").getroot().itertext()
    }
    assert {"range, if some are undecided", "nodes (log scale)", "unsolved in 10 s"} <= words


def test_x_may_be_a_key_of_meta():
    swept = [
        instance("b", {"blocked": n * p}, size=n, percent=p, seed=s)
        for n in (2, 3)
        for p in (30, 10, 20)
        for s in (1, 2)
    ]
    two, three = curves(swept, "blocked")
    assert (two.title, two.axis, three.numbers) == ("b, size=2", "blocked", [30, 60, 90])
    assert two.points["20"] == ["b 2 10 1", "b 2 10 2"]
    assert [curve.title for curve in curves(swept, "percent")] == ["b, size=2", "b, size=3"]
    files = [instance(name, {"ratio": r}) for name, r in [("x", 1.5), ("y", 0.25), ("z", 1.5)]]
    [pooled] = curves(files, "meta.ratio")
    assert list(pooled.points.items()) == [("0.25", ["y"]), ("1.5", ["x", "z"])]


def test_ticks_do_not_overprint():
    pytest.importorskip("matplotlib")
    from matplotlib.figure import Figure

    from puzzlec.bench.report.figures import number_axis

    for places, is_ticked in ([50, 100, 200, 210, 400], False), ([6, 7, 8, 12], True):
        axes = Figure().add_subplot()
        axes.plot(places, places)
        number_axis(axes, list(map(float, places)))
        assert (list(axes.get_xticks()) == places) == is_ticked


def test_optima_are_shown_and_compared():
    board = instance("q")
    four, five = (Optimum("fewest queens", n, n, proved=True) for n in (4, 5))
    so_far = row(board, "timeout", "b", optimum=Optimum("fewest queens", 6, 4))
    results = results_of([board], [row(board, found=1, optimum=five), so_far])
    assert tables.by_instance(results).rows[1][:3] == ["q", "1", "5"]
    assert results.disagreements == []
    assert results.runs[1]["optimum"] == {"value": 6, "bound": 4, "proved": False}
    rows = [row(board, found=1, optimum=five), row(board, backend="b", found=1, optimum=four)]
    assert results_of([board], rows).disagreements == ["q: a has fewest queens: 5, but b found 4"]


def test_the_report_believes_the_runs_and_not_the_request():
    board = instance("q")
    rows = [row(board, terms={"symmetry": ["4 of 8 cubes"]}), row(board, backend="b")]
    assert (
        "unequally on 1, such as q" in dict(tables.summary(results_of([board], rows)))["Symmetry"]
    )


def test_a_notebook_gets_tables_in_which_words_stay_words():
    boards = [instance("<b>x</b>", board=n) for n in range(70)]
    rows = [row(board, "crash", "<script>", message="<img>") for board in boards]
    page = results_of(boards, rows, x="board")._repr_html_()
    assert page.count("<table>") == 4 and "the first 60 of 70" in page
    assert not any(tag in page for tag in ("<script", "<img", "<b>x"))


def test_version_1_claims_only_what_it_recorded(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(report, "can_draw", lambda: False)
    folder = shutil.copytree(RELEASED, tmp_path / "study")
    status, out, err = cli("bench", "--report", folder, "--y", "nodes")
    assert status == 0 and "110" in out
    assert "Symmetry: not recorded" in err and "sat: its solver, seed and slicing were not" in err
    assert {run["symmetry"] for run in puzzlec.benchmark_report(folder).runs} == {None}
    status, _, err = cli("bench", "--report", folder, "--y", "node")
    assert status == 2 and '"nodes"' in err
    assert cli("bench", "--report", folder, "--y", "search").status == 2
    status, _, err = cli("bench", "queens-8", "--set", "board=5..6", "--out", folder)
    assert status == 2 and "an earlier release" in err


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"x": "bord"}, '"board"'),
        ({"symmetry": "both"}, "same"),
        ({"symmetry": "own", "passes": False}, "with no passes, symmetry"),
    ],
)
def test_bad_terms_are_refused_before_any_run(asked, words):
    with pytest.raises(puzzlec.PuzzlecError, match=words):
        study.plan(["queens-8"], ["board=4..5"], puzzlec.Limits(), **asked)


def test_a_run_records_its_terms_and_its_optimum(tmp_path, monkeypatch):
    monkeypatch.setattr(report, "can_draw", lambda: False)
    kings = puzzlec.loads("kind: queens\nboard: 5\npieces: {queen: most}")
    results = puzzlec.benchmark(kings, tmp_path, backends="sat:solver=cadical195", seed=3)
    [run] = results.runs
    assert (run["count"], run["symmetry"], run["optimum"]["value"]) == (10, "same", 5)
    assert run["terms"]["solver"] == "cadical195" and "none" in run["terms"]["slicing"]
    assert "python-sat" in run["terms"]["library"] and "shuffles" in run["terms"]["seed"]


def test_the_terms_outlive_a_crash():
    six = puzzlec.loads("kind: queens\nboard: 6")
    crashed = measure(Trial(("six", "crash", 1), six, Misbehaving(how="crash"), Conditions()))
    assert crashed.status == "crash"
    assert crashed.terms["symmetry"] == ["16 of 108 branches are searched"]


def test_intervals_have_their_textbook_values():
    assert share_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert share_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    ranks = {5: None, 6: (1, 6), 10: (2, 9), 20: (6, 15), 100: (40, 61)}
    assert {size: median_interval(range(size, 0, -1)) for size in ranks} == ranks


def test_tables_part_families_verdicts_and_engines():
    boards = [*(instance("q", seed=s) for s in range(8)), instance("x", {"generator": "framed"})]
    rows = []
    for n, board in enumerate(boards):
        stages = {"total": 1, "lowering": 0.1, "passes": 0.1, "encoding": 0.1}
        stages |= {"compiling": 0.5, "solving": 0.2} if n else {"compiling": 0, "solving": 0.7}
        terms = {"engine": ["table, by rows" if n else "plain"]}
        rows.append(row(board, found=min(n, 1), cpu=stages, terms=terms))
        status = "timeout" if n == 7 else "complete"
        rows.append(row(board, status, "b", found=min(n, 1), cpu={"total": 1 + n}))
    results = results_of(boards, rows)
    assert tables.by_family(results).rows[2:6] == [
        [
            "framed",
            "solvable",
            "b",
            "1/1",
            "100% (21% to 100%)",
            "9.00",
            "9 (too few instances), of 1",
        ],
        ["q", "solvable", "a", "7/7", "100% (65% to 100%)", "1.00", ""],
        ["q", "solvable", "b", "6/7", "86% (49% to 97%)", "5.00", "4.5 (2 to 7), of 6"],
        ["q", "unsolvable", "a", "1/1", "100% (21% to 100%)", "1.00", ""],
    ]
    assert tables.by_phase(results)[0].rows[1:3] == [
        ["a", "plain", "1", "0.300", "0.000", "0.700"],
        ["a", "table", "8", "0.300", "0.500", "0.200"],
    ]
    engines = [line[-1] for line in tables.by_instance(results).rows[:3]]
    assert engines == ["engine of a", "plain", "table"]


@pytest.mark.parametrize("backend", ["backtrack:engine=fewest", "minizinc"])
def test_compiling_is_no_part_of_the_search(backend):
    if backend == "minizinc" and not shutil.which(backend):
        pytest.skip("it needs MiniZinc")
    asked = study.plan(["queens-8"], [], puzzlec.Limits(), backends=[backend], task="first")
    total, *stages = (cpu := measure(*asked.trials()).cpu).values()
    assert cpu["compiling"] > 0 and sum(stages) == pytest.approx(total, abs=1e-3)


def test_a_stage_within_another_is_counted_once(monkeypatch):
    ticks, stats = iter([0, 1, 4, 10]), Stats()
    monkeypatch.setattr(
        "puzzlec.solvers.run.time", SimpleNamespace(perf_counter=ticks.__next__, thread_time=float)
    )
    with stats.stage("planning"), stats.stage("compiling"):
        pass
    assert stats.wall == {"planning": 7, "compiling": 3}
