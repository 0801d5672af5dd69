import pytest

from puzzlec.drawing.colours import INK, PALETTE, PAPER, channels, colours_of, ink_on, named


@pytest.mark.parametrize(
    ("label", "colour"),
    [
        ("teal", "#008080"),
        ("Light Blue", "#add8e6"),
        ("-navy", "#000080"),
        ("teal_head", "#008080"),
        ("#F80", "#ff8800"),
        ("#123456", "#123456"),
        ("bored", None),
        ("#12", None),
    ],
)
def test_labels_that_name_colours(label, colour):
    assert named(label) == colour


def test_primaries_look_like_their_names():
    for channel, name in enumerate(("red", "green", "blue")):
        values = channels(named(name))
        assert values[channel] > 1.5 * sorted(values)[1]


def test_initials_are_colours_only_if_all_the_labels_are():
    assert colours_of("RGB") == {"R": named("red"), "G": named("green"), "B": named("blue")}
    assert list(colours_of("abc").values()) == list(PALETTE[:3])


def test_the_palette_steers_clear_of_named_colours():
    assert colours_of(["x", "y", "orange"])["y"] != colours_of(["x", "y"])["y"] == "#e69f00"


def test_many_labels_all_differ():
    labels = ["red", "red-head", "grey", "gray", *map(str, range(100))]
    assert len(set(colours_of(labels).values())) == len(labels)


def test_ink_stands_out():
    assert [ink_on(named(name)) for name in ("yellow", "navy")] == [INK, PAPER]
