"""The specs that come with puzzlec: the gallery, and a starter of each kind."""

from pathlib import Path

from puzzlec import specs
from puzzlec.compiler.errors import UsageError
from puzzlec.compiler.spec import kind_named


def paths() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(specs.__file__).parent.glob("*.yaml"))}


def examples() -> list[str]:
    """The names that `load` knows."""
    return list(paths())


def starter(kind: str) -> str:
    """A commented spec of this kind, which solves."""
    if text := kind_named(kind).starter:
        return text
    raise UsageError(f'the kind {kind} has no starter; "puzzlec schema" lists its keys')
