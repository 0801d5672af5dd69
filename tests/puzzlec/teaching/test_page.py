"""The page in headless Chromium. A script added to its end uses it, and leaves what it saw."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

import puzzlec

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --window-size=1280,800 --virtual-time-budget=20000"""
USER = """
const get = (id) => document.getElementById(id);
const press = (key) =>
  document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const look = () => [
  Number(get("slider").value), get("text").textContent,
  document.querySelectorAll(".placement").length,
];
function click(node) {
  const box = tree.canvas.getBoundingClientRect();
  const clientX = box.left + (node.x - tree.left) * tree.zoom;
  const clientY = box.top + (node.y - tree.top) * tree.zoom;
  tree.canvas.dispatchEvent(new MouseEvent("click", {clientX, clientY}));
}
"""


@pytest.fixture
def browse(tmp_path):
    if not CHROMIUM:
        pytest.skip("Chromium is not on the PATH")

    def run(trace, actions):
        script = f"""<pre id="seen"></pre><script>{USER}
            (async () => {{ const seen = {{}}; {actions}; return seen; }})()
                .catch((error) => ({{error: error.stack}}))
                .then((seen) => get("seen").textContent = JSON.stringify(seen));</script>"""
        page = tmp_path / "page.html"
        page.write_text(trace.html().replace("</body>", script + "</body>"), encoding="utf-8")
        flags = FLAGS.split() + ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
        command = [CHROMIUM, *flags, f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"]
        done = subprocess.run(
            [*command, page.as_uri()], capture_output=True, timeout=300, check=True
        )
        seen = json.loads(
            html.unescape(re.search('id="seen">(.*?)</pre>', done.stdout.decode())[1])
        )
        assert "error" not in seen, seen["error"]
        return seen

    return run


def test_the_controls(browse):
    seen = browse(
        puzzlec.trace(puzzlec.load("queens-4")),
        """
        seen.start = look();
        press("ArrowLeft"); press("ArrowRight"); press("ArrowRight"); get("forward").click();
        seen.forward = look();
        click(tree.nodes.at(-1)); seen.unborn = look();
        press("End"); press("ArrowRight"); seen.end = look();
        press("ArrowLeft"); get("back").click(); seen.back = look();
        click(tree.nodes[4]); seen.clicked = look();
        press("Home"); press(" "); await wait(1500); get("play").click(); seen.played = look();
        await wait(1500); seen.paused = look();
        press(" "); await wait(6000); seen.over = [...look(), get("play").textContent];
        """,
    )
    assert seen["start"] == [0, "start", 0]
    assert seen["forward"] == seen["unborn"] == [3, "row 2: dead end, no square is free", 2]
    assert seen["end"] == [13, "solution 1", 4]
    assert seen["back"] == [11, "row 2: queen at (2,0)", 3]
    assert seen["clicked"] == [6, "row 2: queen at (2,1)", 3]
    assert seen["played"] == seen["paused"] and 0 < seen["played"][0] < 13
    assert seen["over"] == [13, "solution 1", 4, "Play"]


def test_a_step_among_twenty_thousand_draws_only_what_is_in_view(browse):
    trace = puzzlec.trace(puzzlec.load("queens-8", {"board": 10}), every=True)
    seen = browse(
        trace,
        """
        press("End"); seen.end = look();
        let labels = 0; tree.pen.fillText = () => labels++;
        press("ArrowLeft"); seen.labels = labels; seen.nodes = tree.nodes.length;
        click(tree.path()[1]); seen.ancestor = look();
        """,
    )
    assert seen["end"][0] == 20_000
    assert seen["nodes"] > 9000 and 0 < seen["labels"] < 300
    assert seen["ancestor"][1].startswith("row 0: queen") and seen["ancestor"][2] == 1


def test_names_appear_as_typed(browse):
    tiles = {"<i>": ["a&b", "[red]", "a&b", "[red]"], "</script>": ["[red]", "$title", "x", "a&b"]}
    keys = {"kind": "tiles", "title": "<i>&amp;", "board": "1x2", "tiles": tiles}
    seen = browse(
        puzzlec.trace(puzzlec.from_dict(keys), verbose=True),
        """
        press("ArrowRight"); press("ArrowRight");
        for (const id of ["board", "text", "position", "rejected"]) seen[id] = get(id).textContent;
        seen.title = document.querySelector("h1").textContent;
        seen.italics = document.querySelectorAll("i").length;
        """,
    )
    assert all(word in seen["board"] for word in ("<i>", "a&b", "[red]", "</script>", "$title"))
    assert (seen["text"], seen["position"]) == ("cell (0,1): </script>d", "<i>a </script>d -")
    assert "left edge a&b, needs [red]" in seen["rejected"]
    assert (seen["title"], seen["italics"]) == ("<i>&amp;", 0)


@pytest.mark.parametrize(
    "kind", ["cover", "latin", "maze", "packing", "permutation", "queens", "tiles"]
)
def test_every_kind_has_a_page_that_needs_no_other_file(cli, tmp_path, kind):
    path = tmp_path / "page.html"
    assert cli("trace", "-", "--html", path, stdin=cli("new", kind).out).status == 0
    page = path.read_text(encoding="utf-8")
    data = json.loads(re.search('type="application/json">(.*?)</script>', page)[1])
    assert data["steps"][-1][0] == "solution" and any(data["placements"].values())
    assert not re.search(r"\b(src|href)=|url\(|@import", page)
