"""The search on a GPU: on a real card if there is one, and else on the simulated one."""

import gc
import json
import os
import random
import subprocess
import sys
from importlib.metadata import files

import agreeing
import numpy as np
import pytest
from agreeing import assert_the_card_agrees, lowered
from card import IS_REAL, Simulated
from programs import soon

import puzzlec
from puzzlec.compiler.passes.cubes import WHOLE
from puzzlec.compiler.passes.tighten import tighten
from puzzlec.job.request import Request
from puzzlec.solvers.backtrack.queens import Queens
from puzzlec.solvers.gpu import driver
from puzzlec.solvers.gpu.sharing import moving, shared_out
from puzzlec.solvers.gpu.warps import assembly_of
from puzzlec.solvers.runner import card as workers
from puzzlec.solvers.runner import pace, runner
from tests.solvers import test_ends as ends
from tests.solvers import test_engines as engines

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the simulation needs Linux")


@pytest.fixture(scope="session")
def simulation(tmp_path_factory):
    return None if IS_REAL else Simulated(tmp_path_factory.mktemp("card"))


@pytest.fixture
def gpu(simulation, monkeypatch):
    """Either sort of card."""
    for name, value in simulation.environment.items() if simulation else ():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(agreeing, "uses_card", True)
    driver.card.cache_clear()


@pytest.fixture
def simulated(simulation, gpu):
    """One that a test may cripple."""
    if simulation is None:
        pytest.skip("the driver is the real one")
    settings = "init_status", "major", "multiprocessors", "memory", "failing_launch", "lazy_warp"
    before = {name: simulation[name] for name in settings}
    gc.collect()
    simulation["launches"] = simulation["most_warps"] = 0
    yield simulation
    for name, value in before.items():
        simulation[name] = value
    driver.card.cache_clear()


def queens(side):
    return puzzlec.load("queens-8", [f"board={side}"])


def framed(side, colours, seed=0):
    return puzzlec.loads(puzzlec.generate("framed", size=side, colours=colours, seed=seed))


def by_masks(**keys):
    return Queens(tighten(lowered(kind="queens", **keys)), "auto")


def batch_engines():
    """One of each sort of kernel."""
    yield by_masks(board=8)
    yield by_masks(board=20, pieces="amazon")  # 64 bits, and leaps
    yield engines.table(framed(9, 9)._kind.lower().model)
    yield engines.table(lowered(kind="packing", board="6x15", pieces="pentominoes", copies="0..2"))
    yield engines.table(engines.random_cover(random.Random(1)))
    yield ends.by_ends(ends.soma())


@pytest.mark.parametrize("architecture", ["sm_70", "sm_120"])
def test_every_kernel_assembles(architecture, tmp_path):
    [ptxas] = (file.locate() for file in files("nvidia-cuda-nvcc-cu12") if file.name == "ptxas")
    programs = [engine.start(WHOLE).program for engine in batch_engines()]
    kernels = [(program.describe, *program.shape, False) for program in programs]
    for kernel in [*kernels, (moving, "u4", 4), (moving, "u8", 9)]:
        (tmp_path / "kernel.ptx").write_text(assembly_of(*kernel).ptx)
        command = [ptxas, "-v", "-arch", architecture, "kernel.ptx"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        assert "0 bytes stack frame, 0 bytes spill stores" in done.stderr


def test_sharing_keeps_every_state_and_gives_the_shallowest():
    rng = np.random.default_rng(0)
    for _ in range(200):
        before = rng.integers(0, 256, (30, 6)) * (rng.random((30, 6)) < 0.4)
        before *= rng.random((30, 1)) < rng.random()
        gifts = shared_out(after := before.copy())
        assert (after.sum(0) == before.sum(0)).all()
        assert after[before.any(1)].any(1).all()  # no giver is left idle
        assert not before[gifts.taker].any()
        assert (after[gifts.taker].sum(1) == gifts.number).all()
        given = [(g, d, n) for g, _, d, a, c in zip(*gifts, strict=True) for n in range(a, a + c)]
        gone = [(*at, n) for at in np.ndindex(after.shape) for n in range(after[at], before[at])]
        assert sorted(given) == gone
        assert not any(after[giver, :depth].any() for giver, depth, _ in given)


def test_one_root_comes_to_keep_every_warp_busy(simulated):
    simulated["multiprocessors"] = 5
    assert_the_card_agrees(by_masks(board=12), [WHOLE])
    assert simulated["most_warps"] == 80


@pytest.mark.parametrize(
    "make", [engines.random_cover, engines.random_tiles, engines.random_packing]
)
def test_random_models(gpu, make):
    engines.test_engines_agree_with_the_plain_one(make, range(70 if IS_REAL else 3))


def test_queens_of_each_width_and_dead_ends(gpu):
    engines.test_the_queens_kernel_with_blocked_cells_and_givens("auto", "amazon", 10, range(2))
    for bits in (32, 33, 64):
        engines.test_the_queens_kernel_at_its_widths("auto", bits)
    ends.test_the_soma_cube("auto")


@pytest.mark.parametrize(
    ("name", "distinct", "count"),
    [("queens-8", False, 92), ("queens-8", True, 12), ("soma", True, 240)],
)
def test_published_counts(gpu, name, distinct, count):
    job = puzzlec.load(name).job(Request(distinct=distinct, gpu=True))
    assert job.count() == count
    assert f"gpu: {driver.card().name}" in job.stats()["choices"]
    assert job.stats()["counters"]["parts checked on the processor"] == 3


def test_a_listing_finds_its_way_down_to_each_solution(gpu, monkeypatch):
    monkeypatch.setattr("puzzlec.solvers.jit.batches._FUEL", 300)  # so that no large cube is small
    puzzle = framed(5, 5)
    truth = [solution.data for solution in puzzle.solutions()]
    job = puzzle.job(Request(gpu=True))
    found = list(job.solutions())
    assert job.stats()["counters"]["nodes"] > 10_000
    assert len(truth) >= 4
    assert sorted(found, key=repr) == sorted(truth, key=repr)
    assert puzzle.solve(gpu=True).data in truth


@pytest.mark.parametrize("order", [(True, False), (False, True)])
def test_a_checkpoint_moves_between_card_and_processor(gpu, order, tmp_path, monkeypatch):
    for name in ("_SLICE", "_GRAIN"):
        monkeypatch.setattr(pace, name, 1e-4)
    saved, saving = [], runner.Runner._taken_in

    def interrupted(self, report, *rest):
        yield from saving(self, report, *rest)
        saved.append(report.found)
        if report.found == sum(saved) > 0:
            raise KeyboardInterrupt

    monkeypatch.setattr(runner.Runner, "_taken_in", interrupted)
    first, second = (
        queens(13).job(Request("backtrack:engine=queens", checkpoint=tmp_path / "c.db", gpu=use))
        for use in order
    )
    with pytest.raises(KeyboardInterrupt):
        first.count()
    assert 0 < sum(saved) < 73_712
    assert second.count() == 73_712
    assert sum(saved) == 73_712  # so nothing was counted twice


def test_a_timeout_is_no_count_and_frees_the_card(simulated):
    with pytest.raises(puzzlec.Unfinished, match="ran out of time"):
        queens(22).count(gpu=True, timeout=1)
    assert soon(lambda: gc.collect() >= 0 and simulated["used"] == 0)


@pytest.mark.parametrize("launch", [0, 1, 12])
def test_a_fault_of_the_driver_is_no_count(simulated, cli, launch):
    simulated["failing_launch"] = launch
    status, out, err = cli("count", "queens-8", "--set", "board=12", "--gpu")
    assert (status, out) == (3, "")
    assert "the GPU failed: cuMemcpyDtoH gave CUDA_ERROR_ILLEGAL_ADDRESS" in err


def test_a_card_that_miscounts_is_found_out_even_where_there_is_no_solution(simulated):
    puzzle = puzzlec.load("queens-torus", ["board=10"])
    assert puzzle.count("backtrack:engine=table", passes=False, gpu=True) == 0
    simulated["lazy_warp"] = 0
    with pytest.raises(puzzlec.PuzzlecError, match="but the processor 0 in"):
        puzzle.count("backtrack:engine=table", passes=False, gpu=True)


def test_a_long_run_is_checked_again_and_again(gpu, monkeypatch, tmp_path):
    monkeypatch.setattr(workers, "_ORDERS_A_CHECK", 2)
    for name in ("_SLICE", "_GRAIN"):
        monkeypatch.setattr(pace, name, 1e-4)
    job = queens(11).job(Request(gpu=True, checkpoint=tmp_path / "c.db"))
    assert job.count() == 2680
    assert job.stats()["counters"]["parts checked on the processor"] > 3


def test_it_fits_the_free_memory(simulated):
    simulated["memory"] = 500_000
    assert queens(10).count(gpu=True) == 724
    assert 1 < simulated["most_warps"] < 16
    simulated["memory"] = 50_000
    with pytest.raises(puzzlec.PuzzlecError, match="too little free memory"):
        queens(10).count(gpu=True)


def test_it_is_used_unasked_only_where_allowed_and_worth_it(simulated, monkeypatch):
    def choices(backend, side):
        job = queens(side).job(Request(backend, jobs=1))
        assert job.count() == {8: 92, 12: 14_200}[side]
        return " ".join(job.stats()["choices"])

    monkeypatch.setattr(runner, "_WORTH_A_CARD", 1e-4)
    assert "gpu" not in choices("backtrack:engine=queens", 12)
    assert "gpu" not in choices("backtrack:engine=queens,gpu=auto", 8)
    assert "gpu: Simulated card" in choices("backtrack:engine=queens,gpu=auto", 12)
    simulated["init_status"] = 100
    driver.card.cache_clear()
    assert "the GPU is not used" in choices("backtrack:engine=queens,gpu=auto", 12)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("count maze --gpu", "does not fit a GPU: the puzzle has cells or lines that must be"),
        ("count queens-8 --gpu --backend sat", "the backend sat cannot use a GPU"),
        ("count queens-8 --gpu --backend backtrack:engine=merge", "only queens and table can"),
        ("count queens-8 --gpu --cluster local", "on a GPU or on a cluster"),
        ("solve queens-8 --gpu --random", "no GPU"),
        ("bench queens-8 --gpu --backend sat", "none of these backends can use a GPU"),
    ],
)
def test_refusals(gpu, cli, command, words):
    status, out, err = cli(*command.split())
    assert (status, out) == (2, "")
    assert words in err


@pytest.mark.parametrize(
    ("setting", "value", "words"), [("init_status", 100, "NO_DEVICE"), ("major", 6, "too old")]
)
def test_a_card_that_will_not_do(simulated, cli, setting, value, words):
    simulated[setting] = value
    for command in ("count", "check"):
        status, out, err = cli(command, "queens-8", "--gpu")
        assert (status, out) == (2, "")
        assert words in err
    assert words in cli("backends").out
    assert cli("count", "queens-8", "--no-gpu", "--backend", "auto:gpu=on").out == "92\n"


@pytest.mark.skipif(IS_REAL, reason="there is a driver")
def test_without_a_driver():
    command = [sys.executable, "-m", "puzzlec", "count", "queens-8", "--gpu"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ)
    assert (done.returncode, done.stdout) == (2, "")
    assert "NVIDIA's driver is not installed" in done.stderr


def test_backends_check_and_bench_know_the_card(gpu, cli, tmp_path):
    name = driver.card().name
    assert json.loads(cli("backends", "--format", "json").out)["gpu"] == name
    for evidence in ("exact", "counted"):
        checked = cli("check", "queens-8", "--gpu", "--evidence", evidence, "--format", "json")
        report = json.loads(checked.out)
        assert (report["verdict"], report["evidence"]) == ("agree", evidence)
        assert [side["status"] for side in report["sides"]] == ["complete", "complete"]
    results = puzzlec.benchmark("queens-8", tmp_path, backends=["backtrack", "sat"], gpu=True)
    terms = {run["backend"]: run["terms"].get("gpu") for run in results.runs}
    assert terms == {"backtrack:gpu=on": name, "sat": None}
    assert [run["count"] for run in results.runs] == [92, 92]
    assert results.design.conditions.clock == "wall"
