"""Limits on input, checked before the memory is spent."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Self

from puzzlec.compiler.errors import Position, SpecError, UsageError, quoted, suggestion

_UNITS = {
    "file": "bytes in the file",
    "nesting": "levels of nesting",
    "values": "values repeated by aliases",
    "model": "entries in the model",
}


@dataclass(frozen=True)
class Limits:
    """How large a spec may be. The command line raises one with `--max NAME=NUMBER`."""

    file: int = 16_000_000
    nesting: int = 50
    values: int = 2_000_000
    model: int = 100_000_000

    @classmethod
    def parse(cls, settings: Iterable[str]) -> Self:
        """Read settings such as `model=500000000`."""
        chosen = {}
        for setting in settings:
            name, _, number = setting.partition("=")
            if name not in (known := [field.name for field in fields(cls)]):
                raise UsageError(f"--max: {quoted(name)} is not a limit; {suggestion(name, known)}")
            if not (number.isdecimal() and len(number) < 19):
                raise UsageError(f"--max {name} needs a whole number, as in --max {name}=1000000")
            chosen[name] = int(number)
        return cls(**chosen)

    def enforce(self, name: str, size: int, position: Position | None) -> None:
        limit = getattr(self, name)
        if size > limit:
            raise SpecError(
                f"too big: at least {size:,} {_UNITS[name]}, and the limit is {limit:,}; "
                f"raise it with --max {name}={size}",
                position,
            )
