"""The wheel, built from the sdist."""

import os
import sys
import sysconfig

import pytest
from installing import ROOT, install, succeed

HOMES = {"puzzlec": "", "compiler": "compiler", "solvers": "solvers", "specs": "specs"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return install(ROOT, tmp_path_factory.mktemp("wheel"))


def files_in(folder):
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path for path in found if not any(p.startswith((".", "__pyc")) for p in path.parts)}


def test_the_wheel_holds_every_source_and_data_file_under_one_name(site):
    sources = {home / path for folder, home in HOMES.items() for path in files_in(ROOT / folder)}
    assert files_in(site / "puzzlec") == sources
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["puzzlec"]


def test_it_solves_beside_a_user_s_own_modules(site, tmp_path):
    for name in ("solvers", "compiler", "specs"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('the wrong module')")
    # With -S the checkout's editable install is out of sight, and its libraries are not.
    path = os.pathsep.join(
        [str(site), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]
    )
    command = [sys.executable, "-S", "-m", "puzzlec", "count", "queens-8"]
    assert succeed(command, tmp_path, PYTHONPATH=path) == "92\n"
