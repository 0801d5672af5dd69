from puzzlec.solvers.backtrack.native import compiled
from puzzlec.solvers.backtrack.sieves import ByBytes, ByKey


def test_equal_shapes_of_different_classes_get_different_kernels():
    def describe(k, shape):
        k.finish(k.variable(0).now)

    by_key, by_bytes = ByKey((), 1, 1, True), ByBytes((), 1, 1, 1)
    assert compiled(describe, "none", by_key) is compiled(describe, "none", by_key)
    assert compiled(describe, "none", by_key) is not compiled(describe, "none", by_bytes)
