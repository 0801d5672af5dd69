"""The specs that come with puzzlec: the gallery, and a starter of each kind and genre."""

import re
from pathlib import Path

from puzzlec import specs
from puzzlec.compiler import genres
from puzzlec.compiler.errors import UsageError
from puzzlec.compiler.spec import genre_names, kind_named

_ABOUT_MAKING = '# Only for "puzzlec generate --like". It changes no solution.\n'


def paths() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(specs.__file__).parent.glob("*.yaml"))}


def examples() -> list[str]:
    """The names that `load` knows."""
    return list(paths())


def starter(kind: str) -> str:
    """A commented spec of this kind or genre, which solves."""
    if kind.strip().casefold() in genre_names():
        return genres.starter_of(kind.strip().casefold())
    if text := kind_named(kind).starter:
        return text
    raise UsageError(f'the kind {kind} has no starter; "puzzlec schema" lists its keys')


def starter_with_rules(genre: str) -> str:
    """A genre's starter as `kind: logic`, with the keys that its name stands for."""
    own, name = _blocks(starter(genre)), genre.strip().casefold()
    if name == "logic":
        return starter(name)
    if name not in genre_names():
        raise UsageError(
            f'only a genre has --rules, and {name} is a kind; "puzzlec new" lists both'
        )
    first = {"kind": "kind: logic\n", "title": own.pop("title")}
    inherited = {key: text for key, text in _blocks(genres.keys_of(name)).items() if key not in own}
    if "making" in inherited:
        inherited["making"] = _ABOUT_MAKING + inherited["making"]
    del own["kind"]
    return "".join((first | inherited | own).values())


def _blocks(spec: str) -> dict[str, str]:
    """The lines of each key."""
    return {key: text for text, key in re.findall(r"(?ms)^((\w+):.*?)(?=^\w|\Z)", spec)}
