"""Coverage-guided fuzzing of the spec reader. Nothing but a clear error may come out.

    pip install atheris
    mkdir corpus && cp specs/*.yaml tests/data/refused/* corpus
    python tests/fuzz/fuzz_specs.py corpus -max_total_time=600 -max_len=1000 -timeout=60

Each find becomes a case in tests/compiler/test_refusals.py.
"""

import random
import re
import sys
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["puzzlec"]):
    import puzzlec
    from puzzlec.compiler.reading.source import decode
    from puzzlec.compiler.spec import kind_named, kind_names

    KINDS = [kind_named(name) for name in kind_names()]

LIMITS = puzzlec.Limits(model=20_000, values=1000)
KEYS = sorted({key for kind in KINDS for key in kind.Keys.__struct_fields__})
VALUES = [
    *["", "0", "1", "2", "1x1", "2x2x2", "999999999", "0..2", "any", "most", "true", "false"],
    *["hex", "triangle", "none", "opposite", "soma", "king", "[]", "{}", "[[]]", "[[0, 0]]"],
    *["[0, 0]", "[[a, b]]", "''", "'#'", ".", "././/.", "^v", "' . ./. . .'", "AB/AB", "a b/c d"],
    *["[{at: [0, 0], tile: 1, turn: b}]", "[{piece: L, covers: [[0, 0]]}]", "{1: 1}", "|\n  ."],
]


def read(data):
    with suppress(puzzlec.SpecError):
        puzzle = puzzlec.loads(decode("fuzz", data).text, limits=LIMITS)
        puzzle.notes()
        puzzle.conventions(distinct=True)
        puzzle._kind.lower(merged=len(data) % 2 == 0).symmetric(most=100_000)


def mutate(data, longest, seed):
    """Changes to bytes rarely leave a valid spec, so half of the changes are to whole keys."""
    rng = random.Random(seed)
    if rng.random() < 0.5:
        return atheris.Mutate(data, longest)
    key, value = rng.choice(KEYS).encode(), rng.choice(VALUES).encode()
    others = re.sub(rb"(?m)^%b:.*\n?( .*\n?)*" % key, b"", data)
    return (others + b"\n%b: %b\n" % (key, value) * (rng.random() < 0.9))[:longest]


if __name__ == "__main__":
    atheris.Setup(sys.argv, read, custom_mutator=mutate)
    atheris.Fuzz()
