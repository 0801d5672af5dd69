"""The model as text that a person can read."""

from collections.abc import Iterator

from puzzlec.compiler.model import Model, bounds_text
from puzzlec.compiler.names import Names


def lines(model: Model) -> Iterator[str]:
    items, shared = model.item_names, model.shared_names
    yield f"{model.n_items} items, {model.n_shared} shared items, {model.n_options} options"
    if model.edges is not None:
        yield "the edges of the chosen options form one cycle"
    yield "symmetries: " + ("; ".join(symmetry.name for symmetry in model.symmetries) or "none")
    yield from _section("items", items, [*map(bounds_text, model.lo.tolist(), model.hi.tolist())])
    yield from _section("shared items", shared, ["one colour"] * model.n_shared)
    yield "\ndecisions:"
    yield from (f"  {items[item]}" for item in model.decisions.tolist())
    yield "\noptions:"
    for option in range(model.n_options):
        uses = [
            items[i] + (f" x{weight}" if weight > 1 else "") for i, weight in model.covers[option]
        ]
        uses += [f"{shared[item]} = {colour}" for item, colour in model.colours[option]]
        if model.edges is not None:
            uses += [f"edge {items[tail]} to {items[head]}" for tail, head in model.edges[option]]
        yield f"  {model.name(option)}: {'; '.join(uses)}"


def _section(title: str, names: Names, demands: list[str]) -> Iterator[str]:
    if demands:
        yield f"\n{title}:"
    yield from (f"  {name}: {demand}" for name, demand in zip(names, demands, strict=True))
