"""`puzzlec backends`."""

from collections.abc import Iterator
from textwrap import fill

from puzzlec.cli import options
from puzzlec.cli.console import as_json, say
from puzzlec.cli.options import Format
from puzzlec.compiler.errors import printable
from puzzlec.solvers.catalogue import BackendInfo, backends


def command(form: options.Formatted = Format.TEXT) -> None:
    """List the backends, with their options and versions.

    \b
    Examples:
      puzzlec backends
      puzzlec count queens-8 --backend sat:solver=glucose4,amo=ladder
    """
    known = backends()
    records = [
        vars(info) | {"options": {key: value._asdict() for key, value in info.options.items()}}
        for info in known
    ]
    if form is Format.JSON:
        say(as_json({"backends": records}))
    elif form is Format.JSONL:
        say("\n".join(map(as_json, records)))
    else:
        say(printable("\n\n".join("\n".join(_lines(info)) for info in known)))


def _lines(info: BackendInfo) -> Iterator[str]:
    yield info.name + (f" ({info.library} {info.version})" if info.version else "")
    if info.summary:
        yield f"  {info.summary}"
    if info.problem:
        yield f"  not available: {info.problem}"
    for key, setting in info.options.items():
        text = f"{key}=  {setting.help}"
        text += f": {', '.join(setting.choices)}" if setting.choices else ""
        text += f" (default: {setting.default})" if setting.default else ""
        yield fill(text, 80, initial_indent=" " * 4, subsequent_indent=" " * (len(key) + 7))
