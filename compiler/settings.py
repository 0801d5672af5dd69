"""`NAME:key=value,other=value`, which names a backend, an export or a format with its options."""

from collections.abc import Collection, Mapping

from puzzlec.compiler.errors import UsageError, quoted, suggestion


def split(text: str) -> tuple[str, dict[str, str]]:
    """The name, and the value of each key."""
    name, _, rest = text.strip().partition(":")
    chosen: dict[str, str] = {}
    for setting in filter(None, rest.split(",")):
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not equals or key in chosen:
            cure = f"write {name}:key=value,other=value, with each key only once"
            raise UsageError(f"cannot read {quoted(setting)}; {cure}")
        chosen[key] = value
    return name, chosen


def check(name: str, chosen: Mapping[str, str], choices: Mapping[str, Collection[str]]) -> None:
    """`choices` has the values of each key. A key with none takes any text."""
    for key, value in chosen.items():
        if key not in choices:
            raise UsageError(f"{name} has no setting {quoted(key)}; {suggestion(key, choices)}")
        if choices[key] and value not in choices[key]:
            cure = suggestion(value, choices[key])
            raise UsageError(f"{quoted(value)} is not a value of {name}:{key}; {cure}")
