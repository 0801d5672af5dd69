"""The manual's examples print what it shows, and its links lead somewhere.

A page runs in one empty folder: its `console` blocks in order, then its `python` blocks as one
program. A line that starts with `$ ` is a command, as is what follows it after a backslash or up
to the end of a here-document. A block that begins with a comment such as `# farm.yaml` is saved
under that name.

The lines under a command, if there are any, are its whole standard output, with as many lines of
standard error as the page cares to show. `...` stands for any text in a line, and alone on a line
for any lines. In Python, `print(x)  # prints: 92` is compared likewise.
"""

import os
import re
import shlex
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from installing import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*<< ?'?(\w+)'?.*\n(?:.*\n)*?\2|(?:.*\\\n)*.*)$", re.MULTILINE)
SAVED_AS = re.compile(r"# ([\w-]+\.(?:yaml|txt))\n")
PRINTS = re.compile(r"# prints: (.*)")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def examples(text):
    """A program of all the Python blocks, and the shell commands with the lines under each."""
    blocks = BLOCK.findall(text)
    program = "".join(body for language, body in blocks if language == "python")
    commands = []
    for language, body in blocks:
        if name := SAVED_AS.match(body):
            commands.append((f"cat > {name[1]} <<'END'\n{body}END", []))
        elif language == "console":
            parts = COMMAND.split(body)  # the text before, then a command, its EOF and its output
            commands += zip(parts[1::3], map(lines_of, parts[3::3]), strict=True)
    return program, commands


def lines_of(text):
    return [line.rstrip() for line in text.strip("\n").splitlines()]


def fits(shown, printed):
    pattern = "".join(
        r"(?:.*\n)*" if line.strip() == "..." else re.escape(line).replace(r"\.\.\.", ".*") + "\n"
        for line in shown
    )
    return re.fullmatch(pattern, "".join(f"{line}\n" for line in printed)) is not None


def is_true(shown, out, err):
    def among(line, printed):
        return any(fits([line], [each]) for each in printed)

    notes = {line for line in shown if among(line, err) and not among(line, out)}
    results = "\n".join(line for line in shown if line not in notes)
    return not shown or fits(lines_of(results), out)


def run(command, folder):
    """The lines of standard output, and those of standard error."""
    # In `puzzlec ... | head` the writer ends with 141, which is no fault.
    statuses = 'for s in "${PIPESTATUS[@]}"; do ((s == 0 || s == 141)) || exit $s; done'
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-c", f"{command}\n{statuses}"],
        cwd=folder,
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=900,
    )
    assert done.returncode == 0, f"{command} exited with {done.returncode}\n{done.stderr}"
    return lines_of(done.stdout), lines_of(done.stderr)


def untruths(text, folder):
    program, commands = examples(text)
    if program:
        (folder / "example.py").write_text(program, encoding="utf-8")
        shown = [part for line in PRINTS.findall(program) for part in (line, "...")]
        commands.append((f"{shlex.quote(sys.executable)} example.py", ["...", *shown]))
    for command, shown in commands:
        if "ganak" in command and not find_spec("pyganak"):  # it has no wheels for this Python
            continue
        out, err = run(command, folder)
        if not is_true(shown, out, err):
            yield "\n".join([f"$ {command}", *shown, "--- but it prints:", *err, *out])


def broken_links(page):
    prose = re.sub(r"`[^`\n]*`", "code", BLOCK.sub("", page.read_text(encoding="utf-8")))
    for link in re.findall(r"\]\(([^)\s]+)\)", prose) + re.findall(r'src="([^"]+)"', prose):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if ":" not in path and (not target.exists() or (anchor and anchor not in anchors(target))):
            yield link


def anchors(page):
    titles = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@each_page
def test_the_examples_print_what_is_shown(page, tmp_path):
    text = page.read_text(encoding="utf-8")
    if not any(examples(text)):
        pytest.skip("the page has no example to run")
    if found := list(untruths(text, tmp_path)):
        pytest.fail("\n\n".join(found), pytrace=False)


@each_page
def test_the_links_resolve(page):
    assert list(broken_links(page)) == []


def test_the_checks_see_what_they_should(tmp_path):
    text = (
        "# A `title`\n[ok](#a-title) [gone](gone.md) [lost](page.md#lost) [far](https://a.b)\n"
        "```console\n$ one \\\n  two\nout\n$ cat > a <<'EOF'\n$ in\nEOF\n```\n"
        "```sh\n$ not run\n```\n```python\nx = [1](2)\n```\n"
    )
    (page := tmp_path / "page.md").write_text(text)
    commands = [("one \\\n  two", ["out"]), ("cat > a <<'EOF'\n$ in\nEOF", [])]
    assert examples(text) == ("x = [1](2)\n", commands)
    assert list(broken_links(page)) == ["gone.md", "page.md#lost"]


@pytest.mark.parametrize(
    ("shown", "true"),
    [
        ("", True),
        ("92 in 3 s\nend\n", True),
        ("note\n92 in ... s\nend\n", True),
        ("...\nend\n", True),
        ("93 in ... s\nend\n", False),
        ("92 in 3 s\n", False),
        ("92...end\n", False),
        ("end\n92 in 3 s\n", False),
        ("note\n", False),
        ("other note\n...\n", False),
    ],
)
def test_shown_output_is_compared(tmp_path, shown, true):
    text = f"```console\n$ echo note >&2; echo 92 in 3 s; echo end\n{shown}```\n"
    assert (list(untruths(text, tmp_path)) == []) == true


def test_what_python_prints_is_compared(tmp_path):
    text = "```python\nprint(1)\nprint(2)  # prints: {}\n```\n"
    assert [len(list(untruths(text.format(n), tmp_path))) for n in (2, 3)] == [0, 1]
