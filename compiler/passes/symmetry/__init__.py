"""Uses a model's symmetries: to search less, and to count or list solutions up to symmetry."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import compress
from math import prod

import numpy as np

from puzzlec.compiler.builder import Entries
from puzzlec.compiler.model import Model, Symmetry
from puzzlec.compiler.model.arrays import Bools, Ints, Sparse, components, distinct, marked, totals
from puzzlec.compiler.model.batch import Batch, renumbered
from puzzlec.compiler.passes.cubes import WHOLE, Cube


def subgroup(model: Model, name: str) -> Model:
    """With only the symmetries that a spec's key `symmetry` merges."""
    kept = [s for s in model.symmetries if name == "full" or not s.mirror]
    return replace(model, symmetries=tuple(kept[:1] if name == "none" else kept))


def fixed_models(model: Model) -> Iterator[tuple[str, int, Model]]:
    """The terms of Burnside's lemma: the classes number sum(times * count) / sum(times).

    Each is a symmetry's name, how many symmetries have its orbits, and a model of the
    solutions that it leaves alone. The first is the model itself.
    """
    terms: dict[bytes, tuple[str, int, Ints]] = {}
    for symmetry in model.symmetries or [Symmetry("identity", False, np.arange(model.n_options))]:
        leaders = orbit_leaders(symmetry.image)
        name, times, _ = terms.get(leaders.tobytes(), (symmetry.name, 0, leaders))
        terms[leaders.tobytes()] = name, times + 1, leaders
    for index, (name, times, leaders) in enumerate(terms.values()):
        yield name, times, _merged(model, leaders) if index else model


def orbit_leaders(image: Ints) -> Ints:
    """The least option in each option's orbit."""
    return components(len(image), np.arange(len(image)), image)


def _merged(model: Model, leaders: Ints) -> Model:
    """One option for each orbit, since a symmetric solution has all of an orbit or none."""
    first, orbit = np.unique(leaders, return_inverse=True)
    colours, torn = Entries.of(model.colours, orbit).agreed(len(first))
    if (edges := model.edges) is not None:
        edges = Sparse.of(len(first), orbit[edges.row], edges.column, edges.value)
    merged = replace(
        model,
        covers=Entries.of(model.covers, orbit).summed(len(first)),
        colours=colours,
        edges=edges,
        connections=model.connections and model.connections.renumbered(orbit, len(first)),
        origin=model.origin[first],
        symmetries=(),
    )
    return merged.keeping(~marked(len(first), np.concatenate([torn, merged.too_heavy])))


def with_images(model: Model, cube: Cube, batch: Batch) -> Batch:
    """Each solution of a cube, followed by the others that it stands for."""
    if not cube.images or not len(batch):
        return batch
    images = [renumbered(batch, model.symmetries[index].image) for index in cube.images]
    return np.stack([batch, *images], axis=1).reshape(len(batch) * cube.weight, batch.shape[1])


def least_images(model: Model, batch: Batch) -> Batch:
    """For each solution, the one that stands for its whole class."""
    least = batch
    for symmetry in model.symmetries[1:]:
        image = renumbered(batch, symmetry.image)
        least = np.where(precedes(image, least)[:, None], image, least)
    return least


def least_of_their_classes(model: Model, batch: Batch, ranks: Ints) -> Batch:
    """The solutions that no image precedes, when options are ordered by their ranks."""
    ranked = renumbered(batch, ranks)
    for symmetry in model.symmetries[1:]:
        is_least = ~precedes(renumbered(batch, ranks[symmetry.image]), ranked)
        batch, ranked = batch[is_least], ranked[is_least]
    return batch


def precedes(these: Batch, those: Batch) -> Bools:
    """Row by row, as in a dictionary: [0, 5, 9] precedes [0, 6, 7]."""
    if not these.size:
        return np.zeros(len(these), bool)
    first_difference = np.arange(len(these)), (these != those).argmax(axis=1)
    is_less: Bools = these[first_difference] < those[first_difference]
    return is_less


def mirrored(model: Model, cube: Cube) -> list[Cube]:
    """The cubes that could stand in for one of `orbit_cubes`: itself, and its images."""
    if not cube.images:
        return [cube]
    images = [tuple(sorted(s.image[list(cube.forced)].tolist())) for s in model.symmetries]
    cubes = []
    for forced in dict.fromkeys(images):
        moved = [tuple(sorted(s.image[list(forced)].tolist())) for s in model.symmetries]
        cubes.append(Cube(forced, (), tuple(map(moved.index, dict.fromkeys(moved)))[1:]))
    return cubes


def orbit_cubes(model: Model, item: int, most: int = 1 << 20) -> list[Cube] | None:
    """Cubes that hold all the solutions, with their images; None if that takes over `most` tries.

    A solution has exactly one option of an exactly-once item, and one of each image of that
    item: a queen on each side of the board. The symmetries permute the ways of choosing those,
    so one way from each orbit is enough.
    """
    images = np.array([symmetry.image for symmetry in model.symmetries])
    groups = np.array(
        sorted({tuple(sorted(row)) for row in images[:, model.coverers.columns(item)].tolist()})
    )
    if prod(map(len, groups)) > most:
        return None
    ways = np.sort(_choices(model, groups), axis=1)
    if not len(ways):
        return []
    # An option in two groups stands twice in a way, and so does its image.
    moved = np.sort(images[:, ways], axis=2)
    members = distinct(groups)
    codes = np.zeros(moved.shape[:2], np.int64 if len(members) ** len(groups) < 1 << 62 else object)
    for column in np.moveaxis(np.searchsorted(members, moved), 2, 0):
        codes = codes * len(members) + column
    least = np.flatnonzero(codes[0] == codes.min(axis=0))
    codes = codes[:, least]
    is_new = np.array([(codes[:index] != row).all(axis=0) for index, row in enumerate(codes)])
    return [
        Cube(tuple(dict.fromkeys(way)), images=tuple(compress(range(len(flags)), flags))[1:])
        for way, flags in zip(ways[least].tolist(), is_new.T.tolist(), strict=True)
    ]


def _choices(model: Model, groups: Ints) -> Ints:
    """Each way to take one option of every group, less some that hold no solution."""
    if len(groups) == 1:
        return groups.T
    members, groups = distinct(groups), np.searchsorted(distinct(groups), groups)
    fit = _compatible(model, members, groups)
    ways = np.zeros((1, 0), np.int64)
    for group in groups:
        way, option = np.nonzero(fit[:, group][ways].all(axis=1))
        ways = np.column_stack([ways[way], group[option]])
    return members[ways]


def _compatible(model: Model, members: Ints, groups: Iterable[Ints]) -> Bools:
    """For two of these options, whether they may be together. Symmetries respect the answer."""
    covers = model.covers.take(members)
    single = model.hi[covers.column] == 1
    items, column = np.unique(covers.column[single], return_inverse=True)
    incidence = np.zeros((len(members), len(items)), np.float32)
    incidence[covers.row[single], column] = 1
    clash = incidence @ incidence.T > 0
    for group in groups:
        clash[np.ix_(group, group)] = True
    for symmetry in model.symmetries:
        image = np.searchsorted(members, symmetry.image[members])
        clash |= clash[np.ix_(image, image)]
    fit: Bools = ~clash | np.eye(len(members), dtype=bool)
    return fit


def subset_cubes(
    model: Model, next_option: Callable[[Cube], int | None], most: int, longest: int
) -> list[Cube]:
    """About `most` cubes that hold all the solutions, with their images. No item need be exact.

    A solution has some subset of an orbit of options, such as the four corners, and one subset
    from each class is enough. The empty one keeps all the symmetries, as does an option that none
    moves, so those cubes are divided again, by the orbit of their `next_option`. No solution may
    have more than `longest` options.
    """
    group = _small_subgroup(model) if most else []
    if len(group) < 2:
        return [WHOLE]
    images = np.array([model.symmetries[index].image for index in group])
    cubes, symmetric = list[Cube](), deque([WHOLE])
    while symmetric and len(cubes) + len(symmetric) <= most:
        cube = symmetric.popleft()
        if (option := next_option(cube)) is None:
            cubes.append(cube)
            continue
        orbit = distinct(images[:, option])
        # A subset is numbered by its bits. `moved` has a row of its images' numbers.
        subsets = np.arange(1 << len(orbit))[:, None] >> np.arange(len(orbit)) & 1
        moved = subsets @ (1 << np.searchsorted(orbit, images[:, orbit])).T
        is_least = moved[:, 0] == moved.min(axis=1)
        for number in np.flatnonzero(is_least & (subsets.sum(axis=1) <= longest)):
            has, others = subsets[number] > 0, dict(zip(moved[number], group, strict=True))
            del others[number]
            part = cube.forcing(*orbit[has].tolist()).banning(orbit[~has].tolist())
            if number == 0 or len(orbit) == 1:
                symmetric.append(part)
            else:
                cubes.append(part._replace(images=tuple(others.values())))
    return [*cubes, *symmetric]


def _small_subgroup(model: Model, largest: int = 8) -> list[int]:
    """Of a torus's symmetries, those that leave one option alone; of a hexagon's, the turns."""
    group = np.arange(len(model.symmetries))
    if len(group) > largest:
        options = np.arange(model.n_options)
        # Each column marks a subgroup.
        holds = np.array([[*(s.image == options).tolist(), not s.mirror] for s in model.symmetries])
        while len(group) > largest:
            sizes = holds[group].sum(axis=0)
            smaller = np.where(sizes < len(group), sizes, 0)
            if not smaller.any():
                return []
            fitting = np.where(smaller <= largest, smaller, 0)
            group = group[holds[group, np.argmax(fitting if fitting.max() > 1 else smaller)]]
    return list(map(int, group))


def fixed_items(model: Model) -> list[int]:
    """The exactly-once items whose options the symmetries permute, the fewest options first."""
    exact = (model.lo == 1) & (model.hi == 1) & (model.supply > 1)
    # Two sets with equal sums of random numbers are all but surely equal; if they are not,
    # `orbit_cubes` is still right.
    salt = (np.arange(1, model.n_options + 1) ** 3 * 2654435761 % 1000003).astype(np.float64)
    sums = [
        totals(model.covers.column, model.n_items, salt[symmetry.image][model.covers.row])
        for symmetry in model.symmetries
    ]
    items = np.flatnonzero(exact & np.equal(sums, sums[:1]).all(axis=0))
    return [int(item) for item in items[np.argsort(model.supply[items], kind="stable")]]


def symmetric_cubes(model: Model, most: int = 64) -> list[Cube]:
    """A few cubes that spare a backend the mirror images of its own work."""
    if len(model.symmetries) > 1:
        exact = [i for i in model.decisions[:50].tolist() if model.lo[i] == 1 < model.supply[i]]
        for item in [*fixed_items(model)[:1], *exact[:1]]:
            cubes = orbit_cubes(model, item, 100 * most)
            if cubes is not None and len(cubes) <= most and any(cube.images for cube in cubes):
                return cubes
        for item in exact[:1]:
            cubes = _stabiliser_cubes(model, item)
            if len(cubes) <= most and any(cube.images for cube in cubes):
                return cubes
    return [WHOLE]


def _stabiliser_cubes(model: Model, item: int) -> list[Cube]:
    """By the symmetries that keep an exactly-once item in place: the first queen stands left."""
    options = np.sort(model.coverers.columns(item))
    moves = {index: symmetry.image[options] for index, symmetry in enumerate(model.symmetries)}
    moves = {index: to for index, to in moves.items() if np.array_equal(np.sort(to), options)}
    cubes = []
    for place, option in enumerate(options.tolist()):
        orbit = {int(to[place]): index for index, to in moves.items()}
        if option == min(orbit):
            del orbit[option]
            cubes.append(Cube((option,), images=tuple(orbit.values())))
    return cubes
