"""The manual's examples run, and its links lead somewhere.

A page runs in one empty folder: its `console` blocks in order, then its `python` blocks as one
program. A line that starts with `$ ` is a command, as is what follows it after a backslash or up
to the end of a here-document.
"""

import os
import re
import sys
from pathlib import Path

import pytest
from installing import ROOT, succeed

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*<< ?'?(\w+)'?.*\n(?:.*\n)*?\2|(?:.*\\\n)*.*)$", re.MULTILINE)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def examples(text):
    """A program of all the Python blocks, and the shell commands."""
    blocks = BLOCK.findall(text)
    shell = "".join(body for language, body in blocks if language == "console")
    program = "".join(body for language, body in blocks if language == "python")
    return program, [found[1] for found in COMMAND.finditer(shell)]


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
def test_the_examples_run(page, tmp_path):
    program, commands = examples(page.read_text(encoding="utf-8"))
    if not (program or commands):
        pytest.skip("the page has no example to run")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for command in commands:
        # In `puzzlec ... | head` the writer ends with 141, which is no fault.
        script = (
            f'{command}\nfor s in "${{PIPESTATUS[@]}}"; do ((s == 0 || s == 141)) || exit $s; done'
        )
        succeed(["bash", "-c", script], tmp_path, PATH=path)
    if program:
        (tmp_path / "example.py").write_text(program, encoding="utf-8")
        succeed([sys.executable, "example.py"], tmp_path)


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
    assert examples(text) == ("x = [1](2)\n", ["one \\\n  two", "cat > a <<'EOF'\n$ in\nEOF"])
    assert list(broken_links(page)) == ["gone.md", "page.md#lost"]
