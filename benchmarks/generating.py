"""Times `puzzlec generate GENRE` for every genre, at its usual size and at a large one.

    python benchmarks/generating.py [GENRE...] [--seeds N] [--grade GRADE]... [--out FOLDER]

A time is the CPU time of the whole process, and a genre's is the median over the seeds and grades.
A run that gives no puzzle counts as endless. Each puzzle is then counted and graded again.
"""

import argparse
import resource
import subprocess
import sys
from itertools import product
from math import inf
from pathlib import Path
from statistics import median

import puzzlec
from puzzlec.compiler import genres

LARGE = "10"
#: Genres whose large puzzles have another side.
USUAL_LARGE = {
    **dict.fromkeys(["sudoku", "variant-sudoku", "killer", "jigsaw", "str8ts"], "9"),
    **dict.fromkeys(["kenken", "futoshiki", "skyscrapers", "easy-as-abc"], "7"),
    **{"hidato": "8", "dominosa": "9x10"},
}


def timed(genre: str, flags: list[str], grade: str | None, asked: argparse.Namespace) -> float:
    command = [sys.executable, "-m", "puzzlec", "generate", genre, "--timeout", asked.timeout]
    flags = [*flags, "--grade", grade] if grade else flags
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([*command, *flags], capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        print(f"{genre} {' '.join(flags)}: {done.stderr.strip()}", file=sys.stderr)
        return inf
    puzzle = puzzlec.loads(done.stdout)
    if puzzle.count() != 1 or (grade and puzzlec.grade(puzzle).grade != grade):
        raise SystemExit(f"wrong: {puzzle.source}")
    if asked.out:
        asked.out.mkdir(parents=True, exist_ok=True)
        (asked.out / f"{genre}{''.join(flags)}.yaml").write_text(done.stdout, "utf-8")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("genres", nargs="*", default=genres.names())
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--grade", action="append")
    parser.add_argument("--timeout", default="60")
    parser.add_argument("--out", type=Path, help="keep the puzzles in this folder")
    asked = parser.parse_args()
    rows = []
    print("| genre | usual size, s | large, s |\n|---|---|---|")
    for genre in asked.genres:
        sizes = [], ["--size", USUAL_LARGE.get(genre, LARGE)]
        seeds = [["--seed", str(asked.first_seed + n)] for n in range(asked.seeds)]
        runs = list(product(seeds, asked.grade or [None]))
        times = (
            [timed(genre, size + seed, grade, asked) for seed, grade in runs] for size in sizes
        )
        rows.append(list(map(median, times)))
        print("| {} | {:.2f} | {:.2f} |".format(genre, *rows[-1]), flush=True)
    for name, summary in ("median", median), ("slowest", max):
        print("| {} | {:.2f} | {:.2f} |".format(name, *map(summary, zip(*rows, strict=True))))


if __name__ == "__main__":
    main()
