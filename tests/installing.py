"""Builds a project's wheel as pip would, unpacks it into a folder, and runs what it holds."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
LITTER = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist", "tests")


def install(project, scratch):
    """The folder to put on the path. The wheel is built from the sdist, with no downloads."""
    source = shutil.copytree(project, scratch / "source", ignore=LITTER)
    succeed([sys.executable, "-m", "build", "--no-isolation", "--outdir", scratch, source], scratch)
    (wheel,) = scratch.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(scratch / "site")
    return scratch / "site"


def succeed(command, folder, **variables):
    """The output of a command that must exit with 0."""
    done = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {name: str(value) for name, value in variables.items()},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert done.returncode == 0, (
        f"{command} exited with {done.returncode}\n{done.stdout}{done.stderr}"
    )
    return done.stdout
