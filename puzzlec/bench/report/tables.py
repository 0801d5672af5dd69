"""The tables of a study, its terms in words, and the formats that they are written in.

Cells are plain text. Each format escapes them, so that a user's words stay words.
"""

import csv
import html
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import inf
from typing import Any, NamedTuple, TextIO

from puzzlec.bench.curves import curves, keys_of
from puzzlec.bench.records import PHASES, TIMES, Axes, Instance, RunRecord
from puzzlec.bench.results import Results, median, median_interval, quantile, share_interval
from puzzlec.compiler.errors import listed, plural, printable
from puzzlec.tables import aligned, one_line, text_table

_LATEX = {mark: "\\" + mark for mark in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after the end of a row, these two would be read as its options
    "*": "{*}",
    "±": r"$\pm$",
    "×": r"$\times$",
}
VERDICTS = "solvable", "unsolvable", "undecided"
_SHARE = "share (95% interval)"


class SummaryTable(NamedTuple):
    caption: str
    rows: list[list[str]]  # the heading first
    words: int = 1  # so many columns hold words, and the rest numbers

    @property
    def numbers(self) -> range:
        return range(self.words, len(self.rows[0]))


def by_backend(results: Results) -> SummaryTable:
    limit = results.design.conditions.timeout

    def figure(time: float) -> str:
        return f">{limit:g}" if time == inf else _rounded(time)

    heading = ["backend", "solved", "timeout", "memory", "failed", "median", "quartiles", "PAR-2"]
    table = [heading]
    for backend in results.design.backends:
        if rows := results.of(backend):
            times, ends = results.times(rows), Counter(row.status for row in rows)
            table.append(
                [
                    backend,
                    f"{sum(row.solved for row in rows)}/{len(rows)}",
                    *map(str, (ends["timeout"], ends["memory"], ends["crash"] + ends["wrong"])),
                    figure(median(times)),
                    f"{figure(quantile(times, 0.25))} to {figure(quantile(times, 0.75))}",
                    _rounded(results.par2(rows)),
                ]
            )
    return SummaryTable(f"{clock_name(results)} in seconds, over all runs", table)


def by_family(results: Results) -> SummaryTable:
    """The unit is an instance, since its repeats are not independent evidence."""
    base, groups = results.design.backends[0], defaultdict(list)
    for name, instance in results.instances.items():
        verdict = (True, False, None).index(results.is_solvable(name))
        groups[_family(instance), verdict].append(name)
    table = [["family", "instances", "backend", "solved", _SHARE, "median", "ratio (95% interval)"]]
    for (family, verdict), names in sorted(groups.items()):
        theirs = results.medians(base, names)
        for backend in results.design.backends:
            if times := results.medians(backend, names):
                solved = sum(time < inf for time in times.values())
                shares = f"{solved}/{len(times)}", _share(solved, len(times))
                middle = _median("time", list(times.values()))
                ratio = "" if backend == base else _ratio(times, theirs)
                table.append([family, VERDICTS[verdict], backend, *shares, middle, ratio])
    caption = f"{clock_name(results)} in seconds, by family"
    if len(results.design.backends) == 1:
        return SummaryTable(caption, [row[:-1] for row in table], words=3)
    return SummaryTable(f"{caption}; ratios are to {base}, where both finished", table, words=3)


def _family(instance: Instance) -> str:
    """A sweep is one family. Single specs go by their generator, or else by their kind."""
    if instance.parameters:
        return instance.spec
    return keys_of(instance).get("generator", instance.kind)


def _share(hits: int, total: int, unknown: int = 0) -> str:
    low, high = share_interval(hits, total, unknown)
    return f"{'?' if unknown else f'{hits / total:.0%}'} ({low:.0%} to {high:.0%})"


def _ratio(times: dict[str, float], base: dict[str, float]) -> str:
    pairs = [(time, base.get(name, inf)) for name, time in times.items()]
    if not (ratios := [time / other for time, other in pairs if time < inf and 0 < other < inf]):
        return ""
    ends = median_interval(ratios)
    interval = " to ".join(f"{end:.3g}" for end in ends) if ends else "too few instances"
    return f"{median(ratios):.3g} ({interval}), of {len(ratios)}"


def by_phase(results: Results) -> list[SummaryTable]:
    """Where the time went, with a row for each engine. An earlier release did not record it."""
    table = [["backend", "engine", "runs", *PHASES]]
    for backend in results.design.backends:
        engines = defaultdict(list)
        for row in (row for row in results.of(backend) if row.solved):
            engines[_engines([row])].append(row)
        for engine, rows in sorted(engines.items()):
            medians = (_median(phase, results.phase(phase, rows)) for phase in PHASES)
            table.append([backend, engine, str(len(rows)), *medians])
    caption = f"{clock_name(results)} in seconds, by phase: medians of the finished runs"
    return [SummaryTable(caption, table, words=2)] if results.has_phases and table[1:] else []


def _engines(rows: list[RunRecord]) -> str:
    names = {name.partition(",")[0] for row in rows for name in row.terms.get("engine", ())}
    return " + ".join(sorted(names))


def by_instance(results: Results) -> SummaryTable:
    backends, first = results.design.backends, results.design.conditions.task == "first"
    has_optima = any(row.optimum for row in results.rows)
    answers = ["solvable" if first else "count", *(["optimum"] if has_optima else [])]
    # A backend that chose among its engines says which for each instance.
    pooled = [backend for backend in backends if "+" in _engines(results.of(backend))]
    table = [["instance", "title", *answers, *backends, *(f"engine of {b}" for b in pooled)]]
    for name, instance in results.instances.items():
        found = [("yes" if n else "no") if first else str(n) for n in results.answers(name)]
        times = (_cell(results, results.of(backend, [name])) for backend in backends)
        # A title would be wrong once a sweep has changed the puzzle.
        title = "" if instance.parameters else instance.title
        optimum = [_optimum(results, name)] if has_optima else []
        engines = (_engines(results.of(backend, [name])) for backend in pooled)
        table.append([name, title, " or ".join(found) or "?", *optimum, *times, *engines])
    caption = f"{clock_name(results)} in seconds"
    if results.design.repeat > 1:
        caption += ": the median ± half the range of the repeats, or how many of them finished"
    if any(row[1] for row in table[1:]):
        return SummaryTable(caption, table, words=2)
    return SummaryTable(caption, [[row[0], *row[2:]] for row in table])


def _optimum(results: Results, instance: str) -> str:
    if proved := results.optima(instance):
        return " or ".join("none" if value is None else str(value) for value in proved)
    return "?" if any(row.optimum for row in results.rows_of(instance)) else ""


def by_point(results: Results) -> list[SummaryTable]:
    """The numbers behind each curve, if the study has chosen its axes."""
    design, found = results.design, []
    for curve in curves(design.instances, design.axes.x) if design.axes != Axes() else ():
        columns: list[list[str]] = [[curve.axis or "spec", *curve.points]]
        for y in design.axes.y:
            if y == "solvable":
                verdicts = [results.verdicts(names) for names in curve.points.values()]
                columns += (list(map(str, c)) for c in zip(VERDICTS, *verdicts, strict=True))
                shares = (_share(yes, yes + no + unknown, unknown) for yes, no, unknown in verdicts)
                columns.append([_SHARE, *shares])
                continue
            for backend in design.backends:
                values = [results.values(y, backend, names) for names in curve.points.values()]
                if any(values):
                    columns.append([f"{y}: {backend}", *(_median(y, each) for each in values)])
        caption = f"{one_line(curve.title)}, by {columns[0][0]}"
        if design.axes.y != ("solvable",):
            caption += ", with medians"
        found.append(SummaryTable(caption, list(map(list, zip(*columns, strict=True)))))
    return found


def _median(y: str, values: list[float]) -> str:
    if not values:
        return ""
    if (middle := median(values)) == inf:
        return "unfinished"
    return _rounded(middle) if y in TIMES else f"{middle:,.0f}"


def _cell(results: Results, rows: list[RunRecord]) -> str:
    if not rows:
        return "not run"
    times = results.times(rows)
    failures = Counter(row.status for row in rows if not row.solved)
    if not failures:
        spread = f" ±{(max(times) - min(times)) / 2 / max(median(times), 1e-9):.0%}"
        return _rounded(median(times)) + (spread if len(rows) > 1 else "")
    text = failures.most_common(1)[0][0] if median(times) == inf else _rounded(median(times))
    solved = len(rows) - failures.total()
    return f"{text} ({solved}/{len(rows)})" if solved else text


def clock_name(results: Results) -> str:
    return "CPU time" if results.design.conditions.clock == "cpu" else "Wall time"


def _rounded(seconds: float) -> str:
    return f"{seconds:.{3 if seconds < 1 else 2 if seconds < 10 else 1}f}"


def as_text(table: SummaryTable) -> str:
    return f"{one_line(table.caption)}\n{text_table(table.rows, table.numbers)}"


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]|$~]", r"\\\g<0>", html.escape(one_line(text), quote=False))


def as_markdown(table: SummaryTable) -> str:
    cells = [list(map(markdown_text, row)) for row in table.rows]
    rule = [":--" if n < table.words else "--:" for n in range(len(cells[0]))]
    rows = aligned([cells[0], rule, *cells[1:]], table.numbers)
    return "\n".join(
        [f"{markdown_text(table.caption)}\n", *(f"| {' | '.join(row)} |" for row in rows)]
    )


def latex_text(text: str) -> str:
    return "".join(_LATEX.get(mark, mark) for mark in one_line(text))


def as_latex(table: SummaryTable) -> str:
    cells = [list(map(latex_text, row)) for row in table.rows]
    heading, *rows = (" & ".join(row) + r" \\" for row in aligned(cells, table.numbers))
    columns = "l" * table.words + "r" * len(table.numbers)
    opening = [f"% {one_line(table.caption)}", rf"\begin{{tabular}}{{{columns}}}", r"\toprule"]
    return "\n".join([*opening, heading, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"])


def as_html(table: SummaryTable) -> str:
    def line(row: list[str], tag: str) -> str:
        classes = [' class="words"'] * table.words + [""] * len(table.numbers)
        cells = zip(classes, (html.escape(one_line(cell)) for cell in row), strict=True)
        return f"<tr>{''.join(f'<{tag}{style}>{cell}</{tag}>' for style, cell in cells)}</tr>\n"

    return (
        f'<div class="table"><table><caption>{html.escape(table.caption)}</caption>\n'
        f"<thead>{line(table.rows[0], 'th')}</thead>\n"
        f"<tbody>{''.join(line(row, 'td') for row in table.rows[1:])}</tbody></table></div>"
    )


def write_csv(runs: list[dict[str, Any]], file: TextIO) -> None:
    """A mapping becomes a column for each of its keys, such as `parameters.board`."""
    columns: dict[str, dict[str, None]] = {}
    flat: list[dict[str, Any]] = [{} for _ in runs]
    for run, cells in zip(runs, flat, strict=True):
        for field, value in run.items():
            spread = isinstance(value, dict)
            found = {f"{field}.{k}": v for k, v in value.items()} if spread else {field: value}
            columns.setdefault(field, {}).update(dict.fromkeys(found))
            cells.update({column: _csv_cell(cell) for column, cell in found.items()})
    writer = csv.DictWriter(file, [column for group in columns.values() for column in group])
    writer.writeheader()
    writer.writerows(flat)


def _csv_cell(value: Any) -> Any:
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + printable(value)  # or a spreadsheet would run it as a formula
    return printable(value) if isinstance(value, str) else value


# The terms of a comparison in words, from what each run recorded and never from what was asked.


_TASKS = {"first": "find one solution", "count": "count the solutions", "all": "list the solutions"}
_MOST_NAMED = 5  # values of one term


def summary(results: Results) -> list[tuple[str, str]]:
    """What was compared, and on what terms."""
    design, conditions = results.design, results.design.conditions
    sizes = plural(len(design.instances), "instance"), plural(len(design.backends), "backend")
    limits = f"{conditions.timeout:g} s and {conditions.memory / 2**20:,.0f} MiB of resident memory"
    passes = f"every backend gets the puzzle {'simplified' if conditions.passes else 'as written'}"
    task = _TASKS[conditions.task]
    return [
        ("Task", f"{task} up to symmetry" if conditions.distinct else task),
        ("Runs", f"{' × '.join(sizes)} × {plural(design.repeat, 'repeat')}, a process for each"),
        ("Limits", f"{plural(conditions.jobs, 'core')}, {limits}"),
        ("Passes", passes),
        ("Symmetry", _symmetry(results)),
        *((f"Backend {backend}", text) for backend, text in _by_backend(results)),
    ]


def method(results: Results) -> list[tuple[str, str]]:
    """What a paper must state for its table to be checked."""
    design, conditions = results.design, results.design.conditions
    return [
        *summary(results),
        (clock_name(results), "translation, compilation and search; not start-up"),
        (
            "Intervals",
            "95%, over instances: Wilson's for shares, the sign test's for median ratios",
        ),
        ("PAR-2", "the mean time, with twice the limit for each run that did not finish"),
        (
            "Seed",
            f"{conditions.seed}, for the order and the first repeat; one more for each next",
        ),
        ("Machine", "; ".join(sorted({row.machine for row in results.rows})) or "none yet"),
        ("Versions", ", ".join(f"{name} {version}" for name, version in design.versions.items())),
    ]


def _symmetry(results: Results) -> str:
    """Finished runs are compared, since another may have ended before it came to that."""
    if (asked := results.design.conditions.symmetry) is None:
        return "not recorded; each backend broke it in its own way, if the passes were on"
    broken, unequal = 0, []
    for name in results.instances:
        rows = [row for row in results.rows_of(name) if row.solved]
        ways = {frozenset(row.terms.get("symmetry", ())) for row in rows}
        broken += any(ways)
        if len(ways) > 1:
            unequal.append(name)
    if not broken:
        return f"{asked}; no finished run broke any"
    text = f"{asked}; broken on {broken:,} of {plural(len(results.instances), 'instance')}"
    if unequal:
        return f"{text}, and unequally on {len(unequal):,}, such as {unequal[0]}"
    return f"{text}, to the same extent in every finished run"


def _by_backend(results: Results) -> Iterator[tuple[str, str]]:
    for backend in results.design.backends:
        rows = results.of(backend)
        if any(row.terms for row in rows):
            yield backend, "; ".join(_clauses(rows))
        elif rows:
            yield backend, "its solver, seed and slicing were not recorded"


def _clauses(rows: list[RunRecord]) -> Iterator[str]:
    for topic in "library", "solver", "engine", "view", "slicing":
        if used := _used(rows, topic):
            yield f"{topic} {used}"
    if broken := sum("symmetry" in row.terms for row in rows):
        yield f"broke symmetry in {broken:,} of {plural(len(rows), 'run')}"
    if seeded := [row for row in rows if row.seed]:
        used = _used(seeded, "seed")
        yield f"a seed other than 0 {used}" if used else "no search recorded a use of the seed"


def _used(rows: list[RunRecord], topic: str) -> str:
    """Each value, with its number of runs unless it had them all."""
    tally = Counter(value for row in rows for value in row.terms.get(topic, ()))
    named = [
        value if runs == len(rows) else f"{value} ({plural(runs, 'run')})"
        for value, runs in tally.most_common(_MOST_NAMED)
    ]
    if len(tally) > _MOST_NAMED:
        named.append(f"{len(tally) - _MOST_NAMED} more")
    return listed(named) if named else ""
