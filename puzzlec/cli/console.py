"""Results go to standard output, and notes to standard error."""

import json
import os
import sys
import threading
from contextlib import suppress
from typing import Any, TextIO

from puzzlec.compiler.errors import printable

_terminal = threading.RLock()
_status = ""


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty() and os.environ.get("TERM") != "dumb"


def status_line(text: str) -> None:
    """Show a line that the next one replaces, and that anything else printed there wipes."""
    global _status
    with _terminal, suppress(OSError):
        if text or _status:
            width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            _status = text[: width - 1]  # a line that wraps could not be wiped
            print(f"\r\x1b[K{_status}", end="", file=sys.stderr, flush=True)


def note(text: str) -> None:
    with _terminal:
        status_line("")
        print(printable(text), file=sys.stderr, flush=True)


def say(text: str, end: str = "\n") -> None:
    """Print a result at once, so that a run that is cut short keeps it."""
    try:
        with _terminal:
            if _status and sys.stdout.isatty():
                status_line("")
            sys.stdout.write(text + end)
            sys.stdout.flush()
    except BrokenPipeError:
        # The reader has all that it wants. Left to typer, this would exit 1: "no solution".
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(141) from None


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=(sys.stdout.encoding or "").lower() != "utf-8")
