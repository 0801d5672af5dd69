"""Opens a file, settles its format, and runs that format's reader."""

import gzip
import io
import re
import zlib
from dataclasses import dataclass
from pathlib import Path

from puzzlec.compiler.errors import (
    Position,
    Source,
    SpecError,
    UsageError,
    listed,
    quoted,
    suggestion,
)
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.reading.source import decode, read_bytes
from puzzlec.importers import burrtools, csplib, dlx, edges, regions, sudoku, tetravex

FORMATS = {
    "dlx": dlx.FORMAT,
    "edges": edges.FORMAT,
    "tetravex": tetravex.FORMAT,
    "sudoku": sudoku.FORMAT,
    "regions": regions.FORMAT,
    "csplib": csplib.FORMAT,
    "burrtools": burrtools.FORMAT,
}


@dataclass(frozen=True)
class Imported:
    """One puzzle of an imported file."""

    text: str  # its spec, for `loads` or for a file
    format: str  # what the file was read as
    notes: tuple[str, ...]  # what was assumed or left out; the spec has them as comments


def import_specs(
    path: str | Path, format: str | None = None, *, limits: Limits | None = None
) -> list[Imported]:
    """The puzzles in a file, or on standard input for `-`.

    `format` is `NAME[:key=value,...]`, and may be left out where the file's shape settles it.
    """
    limits = limits or Limits()
    return convert(*read_bytes(path, limits), format, limits)


def convert(name: str, data: bytes, format: str | None, limits: Limits) -> list[Imported]:
    data = _unpacked(name, data, limits)
    if data.startswith(b"<?xml"):  # old BurrTools wrote its comments in the system's encoding
        data = data.decode(errors="replace").encode()
    source = decode(name, data)
    limits.enforce("values", source.text.count("\n"), Position(source))
    chosen, options = _requested(format) if format is not None else (_detected(source), {})
    drafts = list(FORMATS[chosen].read(source, options, limits))
    if not drafts:
        raise SpecError(f"there is no puzzle in this file, read as {chosen}", Position(source))
    return [Imported(draft.text(), chosen, draft.notes) for draft in drafts]


def _unpacked(name: str, data: bytes, limits: Limits) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    start = Position(Source(name, ""))
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            content = file.read(limits.file + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise SpecError(f"this gzip file is damaged ({error}); copy it again", start) from None
    if len(content) > limits.file:
        stated = int.from_bytes(data[-4:], "little")
        limits.enforce("file", max(stated, len(content)), start)
    if content[257:262] == b"ustar":
        raise SpecError("this is a tar archive; unpack it, and import its files", start)
    return content


def _detected(source: Source) -> str:
    if not source.text.strip():
        raise SpecError("the file is empty", Position(source))
    alike = [name for name, format in FORMATS.items() if format.resembles(source)]
    if len(alike) != 1:
        doubt = f"this could be {listed(alike, 'or')}" if alike else "the format is not clear"
        cure = f"name it, with --from {'|'.join(alike or FORMATS)}"
        raise UsageError(f"{source.name}: {doubt}; {cure}")
    return alike[0]


def _requested(text: str) -> tuple[str, dict[str, str]]:
    name, _, rest = "".join(text.casefold().split()).partition(":")
    if name not in FORMATS:
        raise UsageError(f"there is no format {quoted(name)}; {suggestion(name, FORMATS)}")
    known = FORMATS[name].options
    options: dict[str, str] = {}
    for setting in filter(None, rest.split(",")):
        key, _, value = setting.partition("=")
        if key not in known:
            cure = suggestion(key, known)
            raise UsageError(f"the format {name} has no option {quoted(key)}; {cure}")
        if key in options or not re.fullmatch(known[key].pattern, value):
            raise UsageError(f"cannot read {quoted(setting)}; give {key} once: {known[key].help}")
        options[key] = value
    return name, options
