"""Types a document by the keys that a kind declares.

A kind lists its keys as a `msgspec.Struct`. The same class validates specs here and gives
editors their JSON Schema. Text, lists and mappings come back as subclasses that remember their
node, so that `fault(value, ...)` can point at any of them later.
"""

import re
from collections.abc import Collection, Iterable
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec

from puzzlec.compiler.errors import Position, SpecError, listed, quoted, suggestion
from puzzlec.compiler.reading.document import Node

T = TypeVar("T")
LARGEST = 10**9
BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_SHAPE_WORDS = {"scalar": "a single value", "list": "a list", "mapping": "a mapping"}
_SIZE_WORDS = {"size", "side", "n", "width", "height", "rows", "columns", "cols", "dimensions"}
#: Text, lists and mappings nested in any way, for a key whose grammar its kind reads itself.
Term = Annotated[Any, "term"]


class Keys(msgspec.Struct, kw_only=True, forbid_unknown_fields=True, dict=True):
    """A mapping with known keys."""


def about(description: str) -> msgspec.Meta:
    """A key's line of help, for `Annotated`."""
    return msgspec.Meta(description=description)


class _Text(str):
    node: Node


class _List(list[Any]):
    node: Node


class _Mapping(dict[str, Any]):
    node: Node


def node_of(value: object) -> Node | None:
    node = value if isinstance(value, Node) else getattr(value, "node", None)
    return node if isinstance(node, Node) else None


def position_of(value: object, key: str | None = None) -> Position | None:
    """Where a value was written, or its entry `key` if it has one."""
    node = node_of(value)
    if node is not None and key is not None:
        node = node.get(key) or node
    return node.start if node else None


def fault(value: object, message: str, key: str | None = None) -> SpecError:
    """An error that points at a value from the spec."""
    return SpecError(message, position_of(value, key))


def number(text: str, what: str, largest: int | None = LARGEST) -> int:
    if not re.fullmatch(r"[0-9]{1,4000}", text.strip()):
        raise fault(text, f"{what} must be a whole number, 0 or more, not {quoted(text)}")
    if largest is not None and int(text) > largest:
        raise fault(text, f"{what} is too big; the most is {largest:,}")
    return int(text)


def folded(text: str) -> str:
    """A word of the language may be typed in any case. A name keeps its own."""
    return " ".join(text.split()).casefold()


def keyword(text: str, known: list[str], what: str) -> str:
    """One of the known words, typed in any case."""
    word = folded(text)
    if word not in known:
        raise fault(text, f"{quoted(text)} is not {what}; {suggestion(word, known)}")
    return word


def known_name(name: str, known: Collection[str], complaint: str) -> str:
    """One of the spec's own names. If it is none, the complaint has it in place of `{}`."""
    if name not in known:
        raise fault(name, f"{complaint.format(quoted(name))}; {suggestion(name, known)}")
    return str(name)


def words_of(text: str) -> list[str]:
    """Split at blanks and commas, the Chinese ones too."""
    return re.findall(r"[^\s,\uff0c\u3001]+", text)


def refuse_stray_keys(names: Iterable[str], keys: Keys, noun: str, *, allowed: set[str]) -> None:
    """A key that is indented too far would pass for a name: `rotate: true` has four edges.

    `allowed` are the keys that a released spec may have used as names.
    """
    for name in names:
        if name.casefold() in _fields(type(keys)).keys() - allowed:
            cure = f"if it is meant as one, move it; else rename the {noun}"
            raise fault(name, f"{quoted(name)} is a key of the spec; {cure}")


def read(node: Node, wanted: type[T], what: str = "the spec") -> T:
    value: T = _read(node, wanted, what)
    return value


def _read(node: Node, wanted: Any, what: str) -> Any:
    if wanted is Any or (get_origin(wanted) is Annotated and get_args(wanted)[0] is Any):
        return _term(node) if "term" in get_args(wanted) else _plain(node)
    choices = _choices(wanted)
    if node.shape not in choices:
        shapes = listed((_SHAPE_WORDS[shape] for shape in choices), "or")
        found = "nothing" if node.shape == "scalar" and not node.text else _SHAPE_WORDS[node.shape]
        is_flat = what.startswith("an entry of") and [*choices] == ["list"] and node.text
        cure = "; lists go inside the list, as in [[a, b], [c, d]]" if is_flat else ""
        raise fault(node, f"{what} must be {shapes}, but {found} is written here{cure}")
    chosen = choices[node.shape]
    if node.shape == "scalar":
        return _scalar(node, chosen, what)
    value: Any
    if node.shape == "list":
        (entry,) = get_args(chosen)
        if entry is str and node.style == "[":
            _refuse_wide_commas(node)
        value = _List(_read(child, entry, f"an entry of {what}") for child in node.children)
    elif get_origin(chosen) is dict:
        entry = get_args(chosen)[1]
        value = _Mapping((key, _read(child, entry, quoted(key))) for key, child in _entries(node))
    else:
        value = _keys(node, chosen, what)
    value.node = node
    return value


def _refuse_wide_commas(names: Node) -> None:
    """YAML makes one name of all that they separate."""
    for name in names.children:
        if not name.style and (comma := re.search(r"[\uff0c\u3001]", name.text)):
            cure = 'write "," or quote the text'
            raise fault(name, f'the full-width comma "{comma[0]}" separates nothing here; {cure}')


@cache
def _choices(wanted: Any) -> dict[str, Any]:
    """The member of a union that takes each shape of node."""
    origin = get_origin(wanted)
    if origin is Annotated:
        return _choices(get_args(wanted)[0])
    if origin in (Union, UnionType):
        members = [member for member in get_args(wanted) if member is not NoneType]
        return {shape: kind for member in members for shape, kind in _choices(member).items()}
    if origin is list:
        return {"list": wanted}
    if origin is dict or (isinstance(wanted, type) and issubclass(wanted, Keys)):
        return {"mapping": wanted}
    return {"scalar": wanted}


def _text(node: Node) -> _Text:
    text = _Text(node.text)
    text.node = node
    return text


def _scalar(node: Node, wanted: Any, what: str) -> Any:
    text = _text(node)
    if wanted is bool:
        if text.casefold() not in BOOLEANS:
            raise fault(node, f"{what} must be true or false, not {quoted(text)}")
        return BOOLEANS[text.casefold()]
    if wanted is int:
        return number(text, what)
    if get_origin(wanted) is Literal:
        return keyword(text, list(get_args(wanted)), f"a value of {what}")
    return text


def _entries(node: Node, *, fold: bool = False) -> list[tuple[_Text, Node]]:
    seen: dict[str, Node] = {}
    for key, _ in node.pairs():
        if key.shape != "scalar" or not key.text.strip() or "\n" in key.text:
            raise fault(key, "a key must be a name on one line; quote it if it has punctuation")
        if key.text == "<<" and not key.style:
            raise fault(key, 'merging with "<<" is not supported; write the keys out')
        name = key.text.casefold() if fold else key.text
        if name in seen:
            raise fault(
                key,
                f"{quoted(key.text)} is defined twice, on lines {seen[name].start.line + 1} and "
                f"{key.start.line + 1}; remove or rename one",
            )
        seen[name] = key
    return [(_text(key), value) for key, value in node.pairs()]


def _keys(node: Node, wanted: type[Keys], what: str) -> Keys:
    fields = _fields(wanted)
    entries = _entries(node, fold=True)
    _refuse_unknown(entries, fields.keys())
    values = {}
    for key, child in entries:
        name = key.casefold()
        values[fields[name].name] = _read(child, fields[name].type, quoted(name))
    for name, field in fields.items():
        if field.required and field.name not in values:
            raise fault(node, f'{what} needs the key "{name}"; add it')
    return wanted(**values)


def _refuse_unknown(entries: list[tuple[_Text, Node]], known: Collection[str]) -> None:
    empty = None  # the key before, if nothing follows it
    for key, value in entries:
        if key.casefold() not in known:
            cure = suggestion(key, known)
            if _follows_comma(key, value):
                cure = 'a comma ends a text between "{" and "}", so quote the text'
            elif key.casefold() in _SIZE_WORDS and "board" in known:
                cure = 'the size is the key "board", as in "board: 8" or "board: 6x10"'
            elif empty and not cure.endswith("?"):
                cure = f"if it belongs under {quoted(empty)}, indent the {empty}"
            raise fault(key, f"the key {quoted(key)} is unknown; {cure}")
        empty = None if value.text or value.children else key


@cache
def _fields(keys: type[Keys]) -> dict[str, msgspec.structs.FieldInfo]:
    """By their names in a spec, which may be words that Python keeps for itself."""
    return {field.encode_name: field for field in msgspec.structs.fields(keys)}


def _follows_comma(key: _Text, value: Node) -> bool:
    line = key.node.start.source.line(key.node.start.line)
    before, after = line[: key.node.start.column], line[key.node.end[1] :]
    return before.rstrip().endswith(",") and not value.text and not after.lstrip().startswith(":")


def _term(node: Node) -> Any:
    if node.shape == "scalar":
        return _text(node)
    term: _List | _Mapping
    if node.shape == "list":
        term = _List(map(_term, node.children))
    else:
        term = _Mapping((key, _term(child)) for key, child in _entries(node))
    term.node = node
    return term


def _plain(node: Node) -> Any:
    if node.shape == "mapping":
        return {str(key): _plain(child) for key, child in _entries(node)}
    return [_plain(child) for child in node.children] if node.shape == "list" else node.text


Merging = Literal["full", "rotations", "none"]


class Expect(Keys):
    solutions: Annotated[str | None, about("The number of solutions")] = None
    distinct: Annotated[str | None, about("The number up to symmetry")] = None


class SpecKeys(Keys, kw_only=True):
    """The keys of every spec."""

    kind: Annotated[str, about("The kind of puzzle")]
    title: Annotated[str, about("Free text")] = ""
    source: Annotated[str, about("Where the puzzle or its count is published")] = ""
    meta: Annotated[Any, about("Any data of yours; bench carries it into its results")] = None
    version: Annotated[int, about("The version of the spec language")] = 1
    symmetry: Annotated[Merging, about("What --distinct merges")] = "full"
    expect: Annotated[Expect | None, about("Counts that check and bench compare with")] = None
