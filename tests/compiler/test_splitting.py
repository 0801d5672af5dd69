import puzzlec
from puzzlec.compiler.passes.cubes import WHOLE, split


def test_splitting_ends_although_decisions_are_optional():
    model = (
        puzzlec.loads("kind: cover\nitems: {a: 0..1, b: 0..1}\noptions: [a, b]")._kind.lower().model
    )
    cubes = [part for half in split(model, WHOLE) for part in split(model, half)]
    assert sorted(cube.forced for cube in cubes) == [(), (0,), (0, 1), (1,)]
    assert [split(model, cube) for cube in cubes] == [None] * 4
