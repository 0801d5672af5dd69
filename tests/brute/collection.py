"""What tiles and packing have in common: named pieces, some of which may look alike."""

from collections import Counter

from brute.truth import bounds, sometimes


def handling(rng, chance):
    return (
        sometimes(rng, chance, rotate=rng.random() < 0.6)
        | sometimes(rng, chance, flip=rng.random() < 0.5)
        | sometimes(rng, chance, copies=rng.choice([0, 1, 2, "0..1", "0..2", "1..any", "any"]))
    )


class Collection:
    def __init__(self, looks, copies, pinned, interchangeable):
        self.looks, self.pinned, self.interchangeable = looks, pinned, interchangeable
        self.bounds = {name: bounds(text) for name, text in copies.items()}

    def sort(self, name):
        """The pieces that `--distinct` cannot tell from this one have the same."""
        return name if name in self.pinned else frozenset(self.looks[name])

    def identity(self, name):
        return self.sort(name) if self.interchangeable else name

    def has_room(self, names, name):
        return names.count(name) < self.bounds[name][1]

    def is_complete(self, names):
        return all(names.count(name) >= lo for name, (lo, _) in self.bounds.items())

    def images(self, move):
        """What a motion turns each identity into; None if it changes the collection."""
        images, totals = {}, [Counter(), Counter()]
        for name, looks in self.looks.items():
            if self.bounds[name][1]:
                image = frozenset(map(move, looks))
                if name in self.pinned and image != frozenset(looks):
                    return None
                images[self.identity(name)] = name if name in self.pinned else image
                for total, sort in zip(
                    totals, (self.sort(name), images[self.identity(name)]), strict=True
                ):
                    total.update({(sort, end): n for end, n in enumerate(self.bounds[name])})
        before, after = ({key: min(n, 99) for key, n in total.items()} for total in totals)
        return images if before == after else None
