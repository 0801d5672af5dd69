"""Which growth curves a study has, and which instances stand behind each point."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from puzzlec.bench.records import Instance

_MOST_UNSWEPT = 30  # in one figure


class Curve(NamedTuple):
    title: str
    axis: str
    points: dict[str, list[str]]  # for each value on the axis, the names of its instances
    swept: bool = True


def curves(instances: list[Instance]) -> Iterator[Curve]:
    """The first key that varies is the axis. Seeds are pooled; other keys get a curve a value."""
    by_spec: dict[str, list[Instance]] = defaultdict(list)
    for instance in instances:
        by_spec[instance.spec].append(instance)
    unswept: list[tuple[str, list[str]]] = []
    for spec, members in by_spec.items():
        keys = [key for key in members[0].parameters if key != "seed"]
        axis = next((k for k in keys if len({each.parameters[k] for each in members}) > 1), None)
        if axis is None:
            unswept.append((spec, [member.name for member in members]))
            continue
        found: dict[str, Curve] = {}
        for member in members:
            title = ", ".join([spec, *(f"{k}={member.parameters[k]}" for k in keys if k != axis)])
            curve = found.setdefault(title, Curve(title, axis, defaultdict(list)))
            curve.points[member.parameters[axis]].append(member.name)
        yield from found.values()
    for start in range(0, len(unswept), _MOST_UNSWEPT):
        yield Curve("specs", "", dict(unswept[start : start + _MOST_UNSWEPT]), swept=False)
