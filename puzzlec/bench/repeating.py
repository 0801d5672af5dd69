"""What lets a study's folder repeat it anywhere: each instance's spec, and a study file of them.

The specs are kept and not generated again, so a later release runs the very same instances.
"""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from puzzlec.bench.study import Study
from puzzlec.compiler.errors import UsageError
from puzzlec.files import write_new, writing
from puzzlec.puzzle import as_yaml, spec_of
from puzzlec.sweeping import INSTANCES
from puzzlec.tables import one_line

FILE = "repeat.yaml"
_HEADING = "# Made by puzzlec bench. To repeat the study:"


def write(study: Study, folder: Path) -> None:
    path, design = folder / FILE, study.design
    if path.exists() and not path.read_bytes().startswith(_HEADING.encode()):
        raise UsageError(f"{path} is not from this study; rename it")
    keys = {"title": design.title, "backends": design.backends, "repeat": design.repeat}
    keys |= asdict(design.conditions) | asdict(design.axes)
    del keys["gpu"]  # the backends say it
    keys["memory"] = f"{design.conditions.memory / 2**20:.8f}".rstrip("0").rstrip(".") + "M"
    lines = [
        _HEADING,
        f"#   {one_line(_command(study))}",
        *(f"{key}: {as_yaml(value)}" for key, value in keys.items() if value not in (None, "")),
        "specs:",
        *(f"  - {as_yaml(entry)}" for entry in _entries(study, folder)),
    ]
    with writing(path, is_spec=True) as file:
        file.writelines(f"{line}\n" for line in lines)


def _command(study: Study) -> str:
    """A study file may not name a program, so then the command names the backends."""
    has_program = any("command" in backend.chosen for backend in study.backends.values())
    flags = [f"--backend={name}" for name in study.backends] if has_program else []
    return shlex.join(["puzzlec", "bench", FILE, *flags, "--out", "again"])


def _entries(study: Study, folder: Path) -> Iterator[dict[str, Any]]:
    """The instances of a sweep over one spec share its file."""
    paths: dict[str, Path] = {}
    for instance in study.design.instances:
        spec = spec_of(study.puzzles[instance.name])
        if (text := spec.source.text) not in paths:
            name = instance.spec if spec.settings else instance.name
            stem = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:80] or "spec"
            paths[text] = write_new(folder / INSTANCES / f"{stem}.yaml", text)
        entry = {
            "spec": f"{INSTANCES}/{paths[text].name}",
            "name": instance.spec,
            "parameters": instance.parameters,
            "overrides": spec.settings,
        }
        yield {key: value for key, value in entry.items() if value}
