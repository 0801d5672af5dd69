"""The files of a proof."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex
from typing import Any

import msgspec

from puzzlec.compiler.errors import UsageError

VERSION = 1
MANIFEST, SPEC, SOLUTIONS = "proof.json", "spec.yaml", "solutions.jsonl"
FORMULA, REFUTATION = "formula.cnf", "refutation.drat"
_FILES = (SPEC, SOLUTIONS, FORMULA, REFUTATION, MANIFEST)
TRUSTED = "the lowering of the spec to the model, and the encoding of the model as CNF"


@dataclass(frozen=True)
class Proof:
    """The outcome of making or of verifying a proof. With a `fault`, it is false."""

    count: int | None  # the number of solutions; None if there is a fault
    fault: str | None = None
    conventions: tuple[str, ...] = ()
    overrides: tuple[str, ...] = ()  # of the keys in the folder's spec

    def __bool__(self) -> bool:
        return self.fault is None


class Flaw(Exception):
    """The reason why there is no proof."""


class Versioned(msgspec.Struct):
    version: int


class Manifest(Versioned):
    puzzlec: str
    overrides: list[str]
    count: int
    trusted: str = TRUSTED


class Entry(msgspec.Struct):
    """One line of the solutions."""

    solution: Any
    variables: list[int]  # those of the options that are true in the formula


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise UsageError(f'{folder} has no {MANIFEST}; name a folder that "prove --out" wrote')
    text = (folder / MANIFEST).read_bytes()
    try:
        if (version := msgspec.json.decode(text, type=Versioned).version) != VERSION:
            raise UsageError(
                f"{folder} is a proof of format {version}, and this puzzlec reads format "
                f"{VERSION}; upgrade puzzlec"
            )
        manifest = msgspec.json.decode(text, type=Manifest)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise Flaw(f"{MANIFEST} is damaged: {error}") from None
    for name in _FILES:
        if not (folder / name).is_file():
            raise Flaw(f"{name} is missing")
    return manifest


def read_lines(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8", errors="replace") as file:
        yield from (line.rstrip("\n") for line in file)


def read_entries(folder: Path) -> Iterator[Entry]:
    for number, line in enumerate(read_lines(folder / SOLUTIONS), 1):
        try:
            yield msgspec.json.decode(line, type=Entry)
        except (msgspec.DecodeError, RecursionError) as error:
            raise Flaw(f"{SOLUTIONS}:{number}: {error}") from None


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(f"{line}\n" for line in lines)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """A temporary folder whose files become those of `folder` if the block ends well."""
    if folder.exists():
        names = {path.name for path in folder.iterdir()} if folder.is_dir() else {folder.name}
        if names and not (folder.is_dir() and MANIFEST in names):
            raise UsageError(f"{folder} is in use and holds no proof; name a new or empty folder")
    target = folder.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{token_hex(4)}.{target.name[-100:]}")
    draft.mkdir()
    try:
        yield draft
        if not target.exists():
            draft.rename(target)
            return
        (target / MANIFEST).unlink(missing_ok=True)  # until it is back, this is no proof
        for name in _FILES:
            shutil.move(draft / name, target / name)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
