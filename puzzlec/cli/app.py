"""Finds the command, reads its flags, runs it, and turns the way it ends into an exit status."""

import os
import re
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from functools import partial
from inspect import cleandoc
from itertools import groupby
from pkgutil import resolve_name
from typing import NoReturn

from puzzlec import __version__
from puzzlec.cli import console, failures
from puzzlec.cli.flags import Command
from puzzlec.compiler.errors import UsageError, quoted, suggestion
from puzzlec.job.request import Unfinished

#: Where each command is, in the order of the help page. Only the one that runs is imported.
COMMANDS = {
    **{name: f"{name}:{name}" for name in ("solve", "count", "check", "prove", "bench")},
    **{name: f"{name}:{name}" for name in ("edit", "draw", "trace", "explain", "generate")},
    **{name: f"steps:{name}" for name in ("steps", "grade")},
    **{name: f"gallery:{name}" for name in ("new", "examples", "schema")},
    "import": "import_:import_",
    "compile": "export:compile_",
    "backends": "export:backends",
}
_COMPLETION = "--install-completion", "--show-completion"
_HELP = """\
usage: puzzlec COMMAND [options] ...

A puzzle compiler. Describe a puzzle in a YAML file, its spec, then solve, count and check it.

Examples:
  puzzlec solve queens-8
  puzzlec count queens-8 --set board=12 --distinct
  puzzlec new tiles > cards.yaml && puzzlec check cards.yaml

Options:
  -h, --help            Show this, or after a command its own help.
  --version             Show the version.
  --install-completion  Set up your shell to complete commands and flags.
  --show-completion     Print the script that does so.

Commands:"""


def run(arguments: list[str]) -> int:
    try:
        with console.streams():
            return _dispatch(*arguments)
    except Unfinished as error:
        failures.tell(error, str(error))
        return failures.EXHAUSTED
    except BaseException as error:  # also a library's `sys.exit`, which is no answer
        return failures.reported(error)


def _dispatch(name: str = "", *words: str) -> int:
    if name in _COMPLETION or "_PUZZLEC_COMPLETE" in os.environ:
        from puzzlec.cli.completion import complete

        return complete({each: command_named(each) for each in COMMANDS}, [name, *words])
    if name == "--version":
        console.say(f"puzzlec {__version__}")
    elif name in ("", "-h", "--help"):
        summaries = (f"  {each:9} {command_named(each).summary}" for each in COMMANDS)
        console.say("\n".join([_HELP, *summaries]))
    elif (asked := _Parser(name, command := command_named(name)).read(list(words))) is not None:
        return command.run(asked) or 0
    return 0 if name else failures.BAD_REQUEST


def command_named(name: str) -> Command:
    if name not in COMMANDS:
        raise UsageError(f"there is no command {quoted(name)}; {suggestion(name, COMMANDS)}")
    command: Command = resolve_name(f"puzzlec.cli.commands.{COMMANDS[name]}")
    return command


class _Parser(ArgumentParser):
    def __init__(self, name: str, command: Command) -> None:
        super().__init__(
            f"puzzlec {name}",
            usage=" ".join(["%(prog)s [options]", *command.operands]),
            description=cleandoc(command.run.__doc__ or ""),
            formatter_class=partial(RawDescriptionHelpFormatter, max_help_position=28, width=96),
            allow_abbrev=False,
        )
        self._spellings = command.spellings
        for heading, flags in groupby(command.flags, lambda flag: flag.heading):
            group = self.add_argument_group(heading) if heading else self
            for flag in flags:
                group.add_argument(*flag.names, **flag.details)

    def read(self, words: list[str]) -> Namespace | None:
        """None if they ask for help."""
        if "--" in words:  # the rest are paths; among flags, argparse would lose sight of that
            end = words.index("--")
            words[end:] = [re.sub("^-(?=.)", "./-", path) for path in words[end + 1 :]]
        if {"-h", "--help"} & set(words):
            console.say(self.format_help(), end="")
            return None
        asked, rest = self.parse_known_intermixed_args(words)
        for word in (word for word in rest if word.startswith("--")):
            self.error(f"there is no flag {word}; {suggestion(word, self._spellings)}")
        if rest:
            self.error(f"there is no use for {quoted(rest[0])}")
        return asked

    def error(self, message: str) -> NoReturn:
        raise UsageError(f'{message} (see "{self.prog} --help")')
