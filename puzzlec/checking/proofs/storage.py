"""The files of a proof, in format 1. Every later release must read it."""

import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from puzzlec import files
from puzzlec.compiler.cnf.counting import Clause
from puzzlec.compiler.errors import UsageError
from puzzlec.compiler.export import dimacs
from puzzlec.solvers.optimum import Optimum

VERSION = 1
MANIFEST, SPEC, SOLUTIONS = "proof.json", "spec.yaml", "solutions.jsonl"
FORMULA, REFUTATION = "formula.cnf", "refutation.drat"
_FILES = (SPEC, SOLUTIONS, FORMULA, REFUTATION, MANIFEST)
TRUSTED = "the translation of the spec into the formula"


@dataclass(frozen=True)
class Proof:
    """The outcome of making or of verifying a proof. With a `fault`, it is false."""

    count: int | None  # the number of solutions; None if there is a fault
    fault: str | None = None
    conventions: tuple[str, ...] = ()
    overrides: tuple[str, ...] = ()  # of the keys in the folder's spec
    afresh: bool = False  # this release builds another formula, so it proved the claim again
    optimum: Optimum | None = None  # of `most` or `fewest`, which the proof covers too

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
    sha256: dict[str, str] = {}  # the `digests`; the earliest proofs have none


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


def read_entries(folder: Path, manifest: Manifest) -> list[Entry]:
    entries = []
    for number, line in enumerate(read_lines(folder / SOLUTIONS), 1):
        try:
            entries.append(msgspec.json.decode(line, type=Entry))
        except (msgspec.DecodeError, RecursionError) as error:
            raise Flaw(f"{SOLUTIONS}:{number}: {error}") from None
    if len(entries) != manifest.count:
        raise Flaw(f"{SOLUTIONS} lists {len(entries)}, and {MANIFEST} claims {manifest.count}")
    return entries


def read_formula(folder: Path, pause: Callable[[], None]) -> list[Clause]:
    """The clauses, one to a line. The last are those against the solutions, in the list's order."""
    lines = dimacs.uncommented(read_lines(folder / FORMULA))
    header = re.fullmatch(r"p cnf ([0-9]{1,18}) ([0-9]{1,18})", next(lines, ""))
    if header is None:
        raise Flaw(f'{FORMULA} is damaged: it does not begin with "p cnf" and two numbers')
    # A checker sizes its tables by the largest variable, so a small file may not name a huge one.
    variables = min(int(header[1]), (folder / FORMULA).stat().st_size)
    clauses = []
    for number, line in enumerate(lines, 1):
        pause()
        if (clause := _clause(line, variables)) is None:
            raise Flaw(f"{FORMULA} is damaged at clause {number}")
        clauses.append(clause)
    if len(clauses) != int(header[2]):
        raise Flaw(f"{FORMULA} is damaged: it has {len(clauses)} clauses, not {header[2]}")
    return clauses


def _clause(line: str, variables: int) -> Clause | None:
    try:
        *clause, end = map(int, line.split())
    except ValueError:
        return None
    return clause if end == 0 and all(0 < abs(x) <= variables for x in clause) else None


def digests(folder: Path, overrides: list[str]) -> dict[str, str]:
    """They show a change to a file that a later release cannot build again and compare.

    Anyone can work them out, so no verdict rests on their being right.
    """
    texts = {
        SPEC: [*read_lines(folder / SPEC), *overrides],
        SOLUTIONS: read_lines(folder / SOLUTIONS),
        FORMULA: dimacs.uncommented(read_lines(folder / FORMULA)),
    }
    return {name: _digest(lines) for name, lines in texts.items()}


def _digest(lines: Iterable[str]) -> str:
    digest = hashlib.sha256()
    for line in lines:
        digest.update(f"{line}\n".encode())
    return digest.hexdigest()


@contextmanager
def drafting(folder: Path, spec: str) -> Iterator[Path]:
    """A temporary folder with the spec. Its files move to `folder` if the block ends well."""
    if not _is_replaceable(folder, spec):
        files.refuse_strangers(folder, [SPEC, "*"], "a proof, or was changed since")
    target = Path(os.path.realpath(folder))
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = files.draft_beside(target)
    draft.mkdir()
    try:
        files.inherit_permissions(draft, target)
        files.write_lines(draft / SPEC, [spec])
        yield draft
        if not target.exists():
            draft.rename(target)
            return
        for name in _FILES:
            files.check(target / name, is_spec=name == SPEC)
            files.inherit_permissions(draft / name, target / name)
        (target / MANIFEST).unlink(missing_ok=True)  # until it is back, this is no proof
        for name in _FILES:
            shutil.move(draft / name, target / name)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _is_replaceable(folder: Path, spec: str) -> bool:
    """Whether it holds a proof, whose spec is as it was written there or is the new one."""
    try:
        manifest = read_manifest(folder)
    except (Flaw, UsageError):
        return False
    stored = list(read_lines(folder / SPEC))
    is_unchanged = manifest.sha256.get(SPEC) == _digest([*stored, *manifest.overrides])
    return is_unchanged or "\n".join(stored) == spec
