"""Finds the command, runs it, and turns the way it ends into an exit status."""

import errno
import io
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

import puzzlec
from puzzlec.cli.console import note
from puzzlec.compiler.errors import PuzzlecError
from puzzlec.job import Unfinished

#: Each command and its module, in the order of the help page.
COMMANDS = {
    name: name + "_" * (name in ("import", "compile"))
    for name in (
        *("solve", "count", "check", "prove", "bench"),
        *("draw", "trace", "explain"),
        *("new", "examples", "generate", "import", "schema", "compile", "backends"),
    )
}


def _show_version(asked: bool) -> None:
    if asked:
        print(f"puzzlec {puzzlec.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """A puzzle compiler: describe a puzzle in YAML, then solve, count and cross-check it.

    \b
    Examples:
      puzzlec solve queens-8
      puzzlec count queens-8 --set board=12 --distinct
      puzzlec new tiles > cards.yaml && puzzlec check cards.yaml
    """


def application(only: str | None = None) -> typer.Typer:
    """The command line. With `only`, no other command is imported."""
    app = typer.Typer(
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for name in [only] if only in COMMANDS else COMMANDS:
        app.command(name)(import_module(f"puzzlec.cli.{COMMANDS[name]}").command)
    return app


def run(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            application(arguments[0] if arguments else None)(arguments, prog_name="puzzlec")
        finally:
            sys.stdout.flush()
    except SystemExit as leaving:
        return int(leaving.code or 0)
    except KeyboardInterrupt:
        return 130
    except PuzzlecError as error:
        note(f"error: {error}")
        return 3 if isinstance(error, Unfinished) else 2
    except MemoryError:
        note("error: out of memory")
        return 3
    except OSError as error:
        return _failed_to_write(error)
    return 0


def _failed_to_write(error: OSError) -> int:
    if error.filename is None and sys.stdout is sys.__stdout__:
        # Python would flush the lost output again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    if error.errno == errno.EPIPE:
        return 141
    note(f"error: {error.filename or 'the output'}: {error.strerror or error}")
    return 3 if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.ENOMEM, errno.EFBIG) else 2
