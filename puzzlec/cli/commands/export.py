"""`puzzlec compile` and `backends`: the ways to other solvers."""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from textwrap import fill

import puzzlec
from puzzlec import files
from puzzlec.cli import flags, replies
from puzzlec.cli.console import as_json, note, say
from puzzlec.cli.flags import Asked, either, flag, operand, repeated, takes
from puzzlec.cli.manifest import compile_all
from puzzlec.cli.replies import EXIT
from puzzlec.cli.series import series_of
from puzzlec.compiler.errors import UsageError, printable
from puzzlec.job.request import Request, Unfinished
from puzzlec.solvers.backend import BackendInfo


@takes(
    operand("specs", "SPEC...", flags.SPECS),
    repeated("--sweep KEY=VALUES", "A file for each value: board=4..12 or board=6,8."),
    flag(
        "--to TARGET",
        "model (the default), cnf[:amo=...,card=...,projection=...], dlx, minizinc[:view=integer], "
        "xcsp3, or puzzlink for a logic puzzle's address.",
        default="model",
    ),
    flag("--out PATH", "Write here, not to standard output; for several, a folder.", type=Path),
    either("--passes", "Simplify the puzzle first; on by default.", default=True),
    *(flags.SET, flags.TIMEOUT, flags.MAX),
)
def compile_(asked: Asked) -> int:
    """Translate the puzzle for another solver, or show what ours get.

    Examples:
      puzzlec compile queens-4
      puzzlec compile queens-8 --to cnf:amo=ladder --out queens.cnf
      puzzlec compile four-cards --to minizinc --out cards.mzn
      puzzlec compile queens-8 --sweep board=4..20 --to cnf --out formulas
    """
    if members := series_of(asked):
        return compile_all(members, asked)
    puzzle, job = replies.open_job(asked, asked.specs[0], Request(passes=asked.passes))
    replies.note_doubts(puzzle)
    try:
        with closing(job.compile(asked.to)) as lines:
            if asked.out:
                files.write_lines(asked.out, lines)
            else:
                while block := list(islice(lines, 1000)):
                    say("\n".join(block))
    except Unfinished as error:
        outcome = "nothing was written" if asked.out else "the output is incomplete"
        note(f"{error.status}: {outcome}")
        return EXIT[error.status]
    replies.note_optimum(job.optimum)
    return 0


@takes(flags.FORMAT)
def backends(asked: Asked) -> None:
    """List the solvers that --backend can name, with their settings; and the GPU.

    Examples:
      puzzlec backends
      puzzlec count queens-8 --backend sat:solver=glucose4,amo=ladder
    """
    from puzzlec.solvers.gpu.driver import card

    known = puzzlec.backends()
    records = [
        vars(info) | {"options": {key: value._asdict() for key, value in info.options.items()}}
        for info in known
    ]
    try:
        gpu, about_gpu = (name := card().name), name
    except UsageError as error:
        gpu, about_gpu = None, f"not available: {error}"
    if asked.format == "json":
        say(as_json({"backends": records, "gpu": gpu}))
    elif asked.format == "jsonl":
        say("\n".join(map(as_json, records)))
    else:
        say(printable("\n\n".join("\n".join(_lines(info)) for info in known)))
        say(printable(f"\n--gpu\n  {about_gpu}"))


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
