"""Shell completion, although a command's module is imported only when it is named."""

import pytest


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("im", ["import"]),
        ("count queens-8 --dis", ["--distinct"]),
        ("solve --format jsonl", ["jsonl"]),
    ],
)
def test_bash_is_offered_commands_options_and_values(cli, monkeypatch, typed, offered):
    monkeypatch.setenv("_PUZZLEC_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"puzzlec {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    status, out, _ = cli()
    assert (status, out.split()) == (0, offered)
