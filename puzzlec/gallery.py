"""The puzzles that come with puzzlec."""

from pathlib import Path

from puzzlec import specs


def paths() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(specs.__file__).parent.glob("*.yaml"))}
