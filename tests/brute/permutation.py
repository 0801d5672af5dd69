from itertools import permutations

from brute.truth import Truth


def truth(rng):
    size, circle = rng.randint(1, 5), rng.random() < 0.5
    items = [rng.choice("xy") if rng.random() < 0.3 else str(n + 1) for n in range(size)]
    single = [item for item in items if items.count(item) == 1]
    spec = {
        "kind": "permutation",
        "items": size if "".join(items).isdigit() else items,
        "circle": circle,
    }
    places = range(1, size + 1)
    for key in ("at", "not_at"):
        spec[key] = {
            i: rng.sample(places, rng.randint(1, min(3, size)))
            for i in single
            if rng.random() < 0.12
        }
    for key in ("together", "apart", "before"):
        spec[key] = [
            rng.sample(single, 2) for _ in range(2) if len(single) > 1 and rng.random() < 0.2
        ]
    allowed = {i: {*spec["at"].get(i, places)} - {*spec["not_at"].get(i, [])} for i in items}

    def is_solution(order):
        def beside(a, b):
            return abs(order.index(a) - order.index(b)) in (1, size - 1 if circle else 1)

        return (
            all(place in allowed[item] for place, item in enumerate(order, 1))
            and all(beside(*pair) for pair in spec["together"])
            and not any(beside(*pair) for pair in spec["apart"])
            and all(order.index(a) < order.index(b) for a, b in spec["before"])
        )

    motions = []
    for mirror, row in enumerate([list(places), list(places)[::-1]]):
        for turn in range(size if circle else 1):
            image = row[turn:] + row[:turn]
            if all({image[p - 1] for p in where} == where for where in allowed.values()):
                motions.append(
                    (mirror, lambda order, image=image: tuple(order[p - 1] for p in image))
                )
    found = set(filter(is_solution, permutations(items)))
    return Truth(spec, found, tuple, motions[: 1 if spec["before"] else None])
