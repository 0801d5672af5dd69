"""`puzzlec check`."""

import shlex
from collections import Counter
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Any, get_args

import puzzlec
from puzzlec import files
from puzzlec.checking.crosscheck import contenders
from puzzlec.checking.report import Evidence, Report, ReportTable, differences, verdict_fields
from puzzlec.cli import flags, replies
from puzzlec.cli.console import as_json, note, note_conventions, say
from puzzlec.cli.failures import INTERRUPTED
from puzzlec.cli.flags import Asked, flag, operand, repeated, takes, under
from puzzlec.cli.progress import counter
from puzzlec.compiler.errors import SpecError, UsageError, listed, plural, printable
from puzzlec.job.request import Unfinished
from puzzlec.puzzle import Puzzle
from puzzlec.sweeping import expanded

if TYPE_CHECKING:
    from puzzlec.checking.fuzzing import Failure, Fuzzing

#: The worst verdict first, each with its exit status.
_STATUS = {"differ": 1, "bad spec": 2, "inconclusive": 3, "agree": 0}


@takes(
    operand("specs", "[SPEC...]", flags.SPECS),
    flags.BACKENDS,
    flag(
        "--evidence",
        "Compare the solutions themselves, their hashes, a random sample, or only the counts. "
        "By default it is the first of these that the count allows.",
        choices=get_args(Evidence),
    ),
    flag("--timeout SECONDS", "For each backend; by default about a minute.", type=float),
    *(flags.DISTINCT, flags.SET, flags.SEED, flags.FORMAT),
    *under(
        "random specs, in place of SPEC",
        flag("--fuzz N", "Make N small random specs, and check those.", type=int),
        repeated("--kind KIND", "Only of this kind; repeat it for several."),
        flag("--out FILE", "Where to save a spec that fails.", type=Path),
    ),
    *under(
        "long runs",
        flag("--gpu", "Compare our search on an NVIDIA card with that on the processor."),
        *(flags.JOBS, flags.MAX),
    ),
)
def check(asked: Asked) -> int:
    """Check that several solvers find the same solutions, and that these keep the rules.

    One solver is marked "no passes". It gets the puzzle as written and the others get it
    simplified, so that a fault in simplifying shows too.

    Examples:
      puzzlec check queens-8
      puzzlec check my-specs/ --backend backtrack --backend sat:amo=ladder
      puzzlec check queens-8 --set board=16
      puzzlec check dominoes-6 --set board=10 --backend auto --backend ganak
      puzzlec check --fuzz 200 --seed 1
    """
    sides = contenders(_beside_a_gpu(asked.backend) if asked.gpu else asked.backend)
    shared = {name: getattr(asked, name) for name in ("timeout", "jobs", "seed")}
    shared["backends"] = [side.backend for side in sides]
    if asked.fuzz is not None:
        return _fuzz(asked, sides[0].name, shared)
    if asked.kind or asked.out:
        raise UsageError('--kind and --out are for fuzzing; add "--fuzz N"')
    if not asked.specs:
        raise UsageError('name a spec or a folder, as in "puzzlec check queens-8", or use --fuzz')
    shared |= {"distinct": asked.distinct, "evidence": asked.evidence}
    paths = [path for spec in asked.specs for path in expanded(spec)]
    table = ReportTable(paths, [side.name for side in sides])
    printer = _Printer(table, asked.format, alone=paths == asked.specs[:1])
    try:
        for path in paths:
            try:
                puzzle, _ = flags.open_in_time(asked, path)
                printer.add(path, puzzle, puzzlec.check(puzzle, **shared))
            except SpecError as error:
                printer.skip(path, "bad spec", error)
            except Unfinished as error:  # while it was read
                printer.skip(path, "inconclusive", error)
    except KeyboardInterrupt:
        printer.finish(interrupted=True)
        return INTERRUPTED
    printer.finish(interrupted=False)
    return _STATUS[printer.verdict]


def _beside_a_gpu(backends: list[str]) -> list[str]:
    from puzzlec.solvers.gpu.driver import card

    card()  # without one, the others would agree among themselves
    return ["backtrack:gpu=on", *(backends or ["backtrack"])]


class _Printer:
    """Prints each result as it comes, except for the one object of `--format json`."""

    def __init__(self, table: ReportTable, form: str, *, alone: bool) -> None:
        self.table, self.form, self.alone = table, form, alone
        self.results: list[dict[str, Any]] = []
        self.details: list[str] = []

    @property
    def verdict(self) -> str:
        seen = {result["verdict"] for result in self.results}
        return next((verdict for verdict in _STATUS if verdict in seen), "inconclusive")

    def add(self, path: str, puzzle: Puzzle, report: Report) -> None:
        conventions = puzzle.conventions(distinct=report.distinct)
        result = report.as_dict() | {"spec": path, "conventions": conventions}
        self._print(result, self.table.row(path, report))
        if details := "\n".join(self.table.details(report)):
            self.details.append(details if self.alone else f"{path}:\n{indent(details, '  ')}")
        if self.alone and self.form == "text":
            replies.note_doubts(puzzle)
            note_conventions(conventions)

    def skip(self, path: str, verdict: str, error: Exception) -> None:
        if self.alone:
            raise error
        note(f"error: {error}" if verdict == "bad spec" else f"{path}: {error}")
        result = {"spec": path, "verdict": verdict, "agree": False, "error": str(error)}
        self._print(result, self.table.line([path, verdict]))

    def _print(self, result: dict[str, Any], row: str) -> None:
        if self.form == "text":
            say(row if self.results else f"{self.table.heading()}\n{row}")
        elif self.form == "jsonl":
            say(as_json(result))
        self.results.append(result)

    def finish(self, *, interrupted: bool) -> None:
        if self.form == "text":
            for details in self.details:
                say(printable(f"\n{details}"))
            verdicts = Counter(result["verdict"] for result in self.results)
            if verdicts and not self.alone:
                counts = ", ".join(f"{n} {verdict}" for verdict, n in verdicts.most_common())
                say(f"\n{plural(len(self.results), 'spec')}: {counts}")
        elif self.form == "json":
            verdict = "inconclusive" if interrupted and self.verdict == "agree" else self.verdict
            whole = _summary(verdict, self.table.sides[0]) | {"results": self.results}
            whole |= {"status": "interrupted"} if interrupted else {}
            say(as_json(self.results[0] if self.alone and self.results else whole))
        if interrupted:
            note("interrupted: the check is not finished")


def _summary(verdict: str, backend: str) -> dict[str, Any]:
    return verdict_fields(verdict) | {"count": None, "backend": backend}


def _fuzz(asked: Asked, first: str, shared: dict[str, Any]) -> int:
    if asked.specs or asked.set or asked.distinct or asked.evidence:
        raise UsageError("--fuzz makes its own specs; give it no SPEC, and no flag for one")
    if asked.out:
        files.check(asked.out, is_spec=True)
    with counter("specs") as show:
        result = puzzlec.fuzz(
            asked.fuzz, kinds=asked.kind, progress=lambda done: show(done, asked.fuzz), **shared
        )
    path = asked.out or files.free_name(Path(f"fuzz-{asked.seed}-{result.kinds.total()}.yaml"))
    _print_fuzzing(result, first, path, asked.seed, asked.format)
    return _STATUS[result.verdict]


def _print_fuzzing(result: "Fuzzing", first: str, path: Path, seed: int, form: str) -> None:
    failure = result.failure
    replay = _replay(failure, path, seed) if failure else ""
    if form != "text":
        saved = failure and failure.report.as_dict() | {"spec": str(path), "text": failure.spec}
        facts = {"specs": result.kinds.total(), "seed": seed, **vars(result), "failure": saved}
        say(as_json(_summary(result.verdict, first) | facts))
    elif failure:
        lines = [f"differ: spec {result.kinds.total():,} fails, and shrinks to\n"]
        lines += [indent(failure.spec, "  "), *differences(failure.report)]
        say(printable("\n".join([*lines, f"\nTo see it again: {replay}"])))
    else:
        say(
            f"{result.verdict}: {plural(result.kinds.total(), 'spec')} of {listed(result.kinds)}; "
            f"{result.solvable:,} solvable, {plural(result.solutions, 'solution')} compared"
        )
        for backend, specs in result.unfinished.items():
            say(printable(f"{backend} refused or did not finish listing {plural(specs, 'spec')}"))
        for backend, specs in result.skipped.items():
            why = "with a rule that its side_rules do not declare"
            say(printable(f"{backend} was skipped for {plural(specs, 'spec')} {why}"))
        if result.uncompared:
            say(f"that left {plural(result.uncompared, 'spec')} with nothing to compare")
    if failure:  # last, so that a path that cannot be written does not lose the finding
        with files.writing(path, is_spec=True) as file:
            file.write(f"# {' '.join(replay.splitlines())}\n{failure.spec}")


def _replay(failure: "Failure", path: Path, seed: int) -> str:
    backends = [f"--backend={backend}" for backend in failure.backends]
    distinct = ["--distinct"] if failure.report.distinct else []
    return shlex.join(["puzzlec", "check", str(path), *backends, *distinct, f"--seed={seed}"])
