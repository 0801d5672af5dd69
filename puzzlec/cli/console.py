"""Results go to standard output, and notes to standard error."""

import json
import os
import sys
from typing import Any

from puzzlec.compiler.errors import printable


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def say(text: str, end: str = "\n") -> None:
    """Print a result at once, so that a run that is cut short keeps it."""
    try:
        sys.stdout.write(text + end)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has all that it wants. Left to typer, this would exit 1: "no solution".
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(141) from None


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=(sys.stdout.encoding or "").lower() != "utf-8")
