"""A spec's text with some values replaced. The rest stays as it is, comments included.

board: 2x3   # small        board: |  # small
kind: akari          ──▶      . 1 .
                              . . .
                            kind: akari
"""

import json
import re
from collections.abc import Iterator, Mapping
from textwrap import indent
from typing import Any, cast

import yaml

from puzzlec.compiler.errors import UsageError
from puzzlec.compiler.reading.document import Node
from puzzlec.compiler.reading.schema import node_of
from puzzlec.compiler.spec import Spec
from puzzlec.importers.draft import entry_text

_COMMENT = re.compile(r"(?<!\S)#.*")
#: An end mark, a long key, a directive or an anchor.
_TANGLED = re.compile(r"(?m)^\.\.\.|^[?%]|[\s\[{,]&[\w-]+\s")
_TAG = "tag:yaml.org,2002:"
_WORD = re.compile(r"""[^\s,\uff0c\u3001'"]+""")


class YamlText:
    """It must be a mapping. Unlike our own reader, PyYAML's says where a list ends."""

    def __init__(self, text: str) -> None:
        self.text = text if text.endswith("\n") else text + "\n"
        self._root = cast(Any, yaml.compose(self.text.replace("\t", " "), yaml.BaseLoader))
        self._pairs = {key.value.casefold(): (key, value) for key, value in self._root.value}

    @classmethod
    def of(cls, spec: Spec) -> "YamlText":
        """With its overrides written in, and with bare keys, so that others can be put before."""
        text, root = spec.source.text, node_of(spec.kind.keys)
        assert root is not None
        if spec.settings or _TANGLED.search(text) or root.style or root.start.column:
            return cls(_serialised(root))
        return cls(re.sub(r"(?m)^---[ \t]*\n?", "", text))

    def with_keys(self, keys: Mapping[str, Any], *, comments: bool = False) -> str:
        """A text of several lines is a picture. A new key comes before `expect`, or else last.

        A key that is None is removed. The `comments` within an old value may be untrue of the new.
        """
        edits = [self._edit(name, value, comments) for name, value in keys.items()]
        text, done = "", 0
        for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
            text, done = text + self.text[done:start] + new, end
        return text + self.text[done:]

    def _edit(self, name: str, value: Any, comments: bool) -> tuple[int, int, str]:
        """A stretch of the text, and what takes its place."""
        root, margin = self._root, " " * self._root.start_mark.column
        if root.flow_style and name in self._pairs:
            key, old = self._pair(name)
            return key.end_mark.index, self._end(old), f": {json.dumps(value)}"
        if root.flow_style:
            inside = root.start_mark.index + 1
            return inside, inside, f"{json.dumps(name)}: {json.dumps(value)}, "
        spelt = self._pairs[name][0].value if name in self._pairs else name
        entry = "" if value is None else indent(entry_text(spelt, value), margin)
        if name not in self._pairs:
            end = self._lines("expect")[0] if "expect" in self._pairs else root.end_mark.index
            return end, end, entry
        (start, end), (_, old) = self._lines(name), self._pair(name)
        if comments:
            entry = _commented(entry, self._without_scalars(old, start, end), margin)
        return start, end, entry

    def _lines(self, name: str) -> tuple[int, int]:
        """The stretch of whole lines that a key and its value take."""
        key, value = self._pairs[name]
        start = key.start_mark.index - key.start_mark.column
        return start, self.text.index("\n", self._end(value) - 1) + 1

    def with_entry(self, name: str, index: int, word: str) -> str:
        """Of a list, or of the words of a text."""
        _, old = self._pair(name)
        if isinstance(old, yaml.ScalarNode):
            start, end = self._body(old)
            start, end = [*_WORD.finditer(self.text, start, end)][index].span()
        else:
            start, end = old.value[index].start_mark.index, self._end(old.value[index])
            word = word if re.fullmatch(r"\.|\w+( \w+)*", word) else json.dumps(word)
        return self.text[:start] + word + self.text[end:]

    def _pair(self, name: str) -> tuple[Any, Any]:
        key, value = self._pairs[name]
        starts = [scalar.start_mark.index for scalar in _scalars((key, value))]
        if starts != sorted(set(starts)):  # an alias has the place of its anchor
            raise UsageError(f'"{name}" is written with an alias; change it in the text')
        return key, value

    def _body(self, scalar: Any) -> tuple[int, int]:
        """A block's first line holds only its mark, and perhaps a comment."""
        start, end = scalar.start_mark.index, scalar.end_mark.index
        return self.text.index("\n", start) if scalar.style in ("|", ">") else start, end

    def _end(self, node: Any) -> int:
        """YAML counts the blank lines and comments after a block as part of it."""
        if isinstance(node, tuple):
            return self._end(node[1])
        if isinstance(node, yaml.ScalarNode) or node.flow_style:
            return len(self.text[: node.end_mark.index].rstrip())
        return self._end(node.value[-1])

    def _without_scalars(self, node: yaml.Node, start: int, end: int) -> str:
        """So that every "#" that is left begins a comment."""
        letters = list(self.text)
        for first, last in map(self._body, _scalars(node)):
            letters[first:last] = re.sub(r"\S", "_", self.text[first:last])
        return "".join(letters[start:end])


def _commented(entry: str, old: str, margin: str) -> str:
    """The comment of the old first line stays beside the key, and the others go above it."""
    (head, _, body), (first, *others) = entry.partition("\n"), old.split("\n")
    if beside := re.search(r"\s+#.*", first):
        head += beside[0]
    above = [f"{margin}{found[0]}\n" for found in map(_COMMENT.search, others) if found]
    return f"{''.join(above)}{head}\n{body}"


def _scalars(node: Any) -> Iterator[Any]:
    if isinstance(node, yaml.ScalarNode):
        yield node
    else:
        for child in node if isinstance(node, tuple) else node.value:
            yield from _scalars(child)


def _serialised(root: Node) -> str:
    """The same values in block style. Nothing gains quotes that it does not need."""

    def copied(node: Node) -> yaml.Node:
        if node.shape == "scalar":
            style = "|" if "\n" in node.text else node.style.strip("|>") or None
            return yaml.ScalarNode(f"{_TAG}str", node.text, style=style)
        flow = node is not root and all(
            child.shape == "scalar" and "\n" not in child.text for child in node.children
        )
        if node.shape == "list":
            return yaml.SequenceNode(f"{_TAG}seq", [*map(copied, node.children)], flow_style=flow)
        pairs = [(copied(key), copied(value)) for key, value in node.pairs()]
        return yaml.MappingNode(f"{_TAG}map", pairs, flow_style=flow)

    return str(yaml.serialize(copied(root), Dumper=yaml.BaseDumper, allow_unicode=True, width=1000))
