from itertools import combinations

from brute.truth import Truth, bounds


def truth(rng):
    wanted = [1, 1, 1, 1, 0, 2, "0..1", "0..2", "1..2", "2..3", "1..any", "any"]
    items = {name: rng.choice(wanted) for name in "abcd"[: rng.randint(1, 4)]}
    options = {
        str(n): rng.sample([*items], rng.randint(1, min(2, len(items))))
        + [name + rng.choice(["", ":red", ":blue"]) for name in "xy" if rng.random() < 0.3]
        for n in range(1, rng.randint(1, 9))
    }
    spec = {"kind": "cover", "items": items, "shared": ["x", "y"]}
    spec["options"] = rng.choice([options, [" ".join(words) for words in options.values()]])

    def is_solution(chosen):
        words = [word for name in chosen for word in options[name]]
        return all(
            bounds(text)[0] <= words.count(item) <= bounds(text)[1] for item, text in items.items()
        ) and all(
            a[0] != b[0] or a[0] in items or (a == b and ":" in a)
            for a, b in combinations(words, 2)
        )

    subsets = (c for size in range(len(options) + 1) for c in combinations(options, size))
    return Truth(
        spec, set(map(frozenset, filter(is_solution, subsets))), frozenset, [(False, lambda s: s)]
    )
