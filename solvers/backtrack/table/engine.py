"""The table kernel: backtracking in a fixed order, in batches, for any model that fits.

A state is the words of a `Layout` and its candidates, one bit for each move that fits. A step
takes the lowest candidate, applies that move to the words, and looks up the child's own
candidates in the tables of a sieve. That is all: no lists, no undoing, no branches.

The *script* has a line for each depth: the bits of the state to keep, and the sieve's numbers for
the next level. Depth 0 holds the root, whose one candidate is a move that does nothing.
*Effects* are what each move adds to the words, and then what it sets.

Limits: no routes or connections; at most 8 words of state, 5,000 decisions, 512 options for a
decision, and counters to 255.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from operator import and_, or_, xor

import numpy as np

from puzzlec.compiler.model import Model, Sweep
from puzzlec.compiler.model.arrays import Bools, Ints
from puzzlec.compiler.model.batch import PAD, Batch, trimmed
from puzzlec.compiler.passes.cubes import Cube, numbers_in, restrict
from puzzlec.compiler.passes.tighten import relaxed, tighten
from puzzlec.solvers.backend import Unfit
from puzzlec.solvers.backtrack import costs
from puzzlec.solvers.backtrack.batched import Batched
from puzzlec.solvers.backtrack.engine import Estimate
from puzzlec.solvers.backtrack.layout.moves import Layout
from puzzlec.solvers.backtrack.table import probing
from puzzlec.solvers.backtrack.table.pockets import Pockets, add_pockets
from puzzlec.solvers.backtrack.table.sieves import ByBytes, ByKey, sieve_for
from puzzlec.solvers.jit import batches
from puzzlec.solvers.jit.batches import Program, Stage, Start, State
from puzzlec.solvers.jit.staging import Kernel, Value
from puzzlec.solvers.jit.words import Floats, Words
from puzzlec.solvers.run import Run

_WIDEST = 4000  # states in a probe
_MOST_WORDS = 8


def kernel(
    k: Kernel,
    sieve: ByKey | ByBytes,
    pockets: Pockets | None,
    words: int,
    additive: bool,
    listing: bool,
) -> None:
    """A state is its words and then its candidates. Writing states is most of the cost."""
    search = batches.Describer(k, words + sieve.words, np.uint64, k.lanes(64), listing)
    own_word = isinstance(sieve, ByKey) and sieve.own_word
    jumps = isinstance(sieve, ByBytes) and sieve.flag_words > 0
    table, effects = k.array("table", np.uint64), k.array("effects", np.uint64)
    script, sizes = k.array("script", np.uint64), k.array("script_shape", np.int64)
    depths, stride, last_bucket, idle = (sizes[n] for n in range(4))

    # A vector looks up effects slowly, so words that the pockets do not need wait for the sieve.
    early = pockets.words if pockets else range(own_word, words)
    late = [word for word in range(own_word, words) if word not in early]

    def moved(state: State, place: Value, which: Sequence[int]) -> list[Value]:
        after, effect = [*state], place * ((words - own_word) * (1 if additive else 2)) - own_word
        for word in which:
            if not additive:
                after[word] |= effects[effect + words + word]
            after[word] += effects[effect + word]
        return after

    def stepper(depth: Value) -> batches.Stepper:
        is_root, line = depth == 0, script.after(depth * stride)
        keep = [line[word] for word in range(words)]
        above = line.after(k.choose(is_root, words, words - stride))
        pieces = k.choose(is_root, 0, above[1])
        here, below = sieve.lookup(k, table, above), sieve.lookup(k, table, line.after(words))

        def take(state: State) -> tuple[State, Value, State]:
            before, candidates = state[:words], state[words:]
            bit, rest = take_lowest(k, candidates)
            place = k.choose(is_root, idle, here.bucket(before)) + bit
            after = [*before] if jumps else [*map(and_, before, keep)]
            if own_word:  # the candidate's bit is its piece's, which saves a lookup
                after[0] |= reduce(or_, map(xor, candidates, rest)) & pieces
            after = moved(after, place, early)
            draft = [*after, place] if listing or late else after
            return [*before, *rest], reduce(or_, rest) != 0, draft

        def complete(draft: State) -> State:
            return moved(draft[:words], draft[-1], late)

        def locate(draft: State) -> State:
            return [*draft[:words], *below.keys(draft[:words])]

        def sift(draft: State) -> State:
            keys = draft[words:] if jumps else ()
            return [*draft[:words], *below.candidates(draft[:words], keys)]

        def judge(child: State) -> tuple[Value, Value]:
            is_last = below.bucket(child[:words]) >= last_bucket if jumps else depth + 1 == depths
            return reduce(or_, child[words:]) != 0, is_last

        stages = []
        if pockets:
            stages.append(Stage(keep=lambda draft: pockets.walled_in(draft) == 0))
        if late:
            stages.append(Stage(complete, one_by_one=True))
        if jumps:
            stages.append(Stage(locate))
        stages.append(Stage(sift, one_by_one=isinstance(sieve, ByBytes)))
        return batches.Stepper(take, stages, judge)

    search.describe(depths, stepper)


def take_lowest(k: Kernel, words: Sequence[Value]) -> tuple[Value, list[Value]]:
    """The place of the lowest bit in several words, and the words without it."""
    if len(words) == 1:
        return words[0].trailing_zeros(), [words[0] & words[0] - 1]
    (bit, [first]), (later, rest) = take_lowest(k, words[:1]), take_lowest(k, words[1:])
    here = words[0] != 0
    kept = [k.choose(here, whole, less) for whole, less in zip(words[1:], rest, strict=True)]
    return k.choose(here, bit, later + 64), [first, *kept]


class Table(Batched):
    name = "table"

    def __init__(self, model: Model, sweep: Sweep, vectors: str, run: Run) -> None:
        super().__init__(model, vectors)
        if model.edges is not None or model.connections:
            raise Unfit("the puzzle has cells or lines that must be connected")
        self.sweep = sweep
        self.layout = Layout(relaxed(model, sweep), sweep, run, may_jump=True)
        if self.layout.words > _MOST_WORDS:
            raise Unfit(f"a partial solution needs more than {64 * _MOST_WORDS} bits")
        price = costs.JUMPING_NODE if self.layout.jump else costs.TABLE_NODE
        self.seconds_a_node = price * max(1, self.layout.words / 2)
        # After the price: a copy of the flags adds only about a tenth to it.
        self.pockets = add_pockets(self.layout, _MOST_WORDS, run) if self.layout.jump else None
        #: Whether the search is long enough to tighten the model for each cube's first option.
        self.tightens = False
        self._dead_moves: dict[int, Ints] = {}

    def __str__(self) -> str:
        return f"table, by {self.sweep.name}"

    def prepare(self, run: Run) -> None:
        """Build the tables, which may show that the model does not fit after all."""
        layout = self.layout
        self.sieve = sieve = sieve_for(layout, run)
        places, moves = sieve.places, sieve.moves
        add, put = layout.add, layout.put
        effects = add + put if layout.is_additive else np.hstack([add, put])
        if isinstance(sieve.shape, ByKey) and sieve.shape.own_word:
            effects = effects[:, 1:]
        # One more place, whose move does nothing, leads from a root to its first candidates.
        self.idle = int(places.max(initial=0)) + 1
        by_place = np.zeros((self.idle + 1, effects.shape[1]), np.uint64)
        by_place[places] = effects[moves]
        keep = np.vstack([np.full(layout.words, ~np.uint64(0)), layout.keep[:-1]])
        script = np.hstack([keep, sieve.levels])
        shape = np.array([*script.shape, sieve.last_bucket, self.idle], np.int64)
        self._tables = {"script": script, "script_shape": shape, "effects": by_place}
        fitted = sieve.shape, self.pockets, layout.words, layout.is_additive
        self._program = Program(kernel, fitted, len(layout), layout.words + sieve.shape.words, "u8")

    @cached_property
    def _option_after(self) -> Ints:
        """For each place, its option plus one. Most have none, and zeros take no memory."""
        options = np.zeros(self.idle + 1, np.int32)
        options[self.sieve.places] = self.layout.option[self.sieve.moves] + 1
        return options

    def allowed(self, cube: Cube) -> Bools:
        allowed = probing.allowed_moves(self.layout, cube)
        if self.tightens and cube.forced:
            allowed[self._ruled_out(cube.forced[0])] = False
        return allowed

    def _ruled_out(self, option: int) -> Ints:
        """The moves that the passes drop beside an option. All the parts of a cube share them."""
        if option not in self._dead_moves:
            part = tighten(restrict(self.model, Cube((option,))))
            self._dead_moves[option] = np.delete(self.layout.move, numbers_in(self.model, part))
        return self._dead_moves[option]

    def _probe(
        self, cubes: Sequence[Cube], width: int, seed: int, run: Run
    ) -> tuple[Floats, float]:
        return probing.probe(self.layout, self.pockets, cubes, self.allowed, width, seed, run)

    def estimate(self, cube: Cube, probes: int, seed: int, run: Run) -> Estimate:
        return self.estimate_all([cube._replace(images=())], max(probes, 50), seed, run)

    def estimate_all(self, cubes: Sequence[Cube], probes: int, seed: int, run: Run) -> Estimate:
        if not cubes:
            return Estimate(0, 0, 0)
        nodes, solutions = self._probe(cubes, probes, seed, run)
        return Estimate(float(nodes.sum()), solutions, float(nodes.sum()) * self.seconds_a_node)

    def thorough_probes(self) -> int:
        return super().thorough_probes() * (5 if self.seconds > costs.WORTH_A_CLOSE_LOOK else 1)

    def nodes_in(self, cubes: Sequence[Cube], seed: int, run: Run) -> list[float]:
        nodes = np.zeros(0)
        for width in (min(300 + 20 * len(cubes), _WIDEST), _WIDEST) if cubes else ():
            nodes = self._probe(cubes, width, seed, run)[0]
            if nodes.sum() < costs.WORTH_A_WIDE_PROBE:
                break
        return list(nodes.tolist())

    def start(self, cube: Cube) -> Start | int:
        states = probing.start(self.layout, cube)
        if not len(states):
            return 0
        table, root = self._entered(states[0], self.allowed(cube))
        spare = self._program.fields - len(root)  # further words of candidates
        return Start(self._program, self._tables | table, root + [0] * spare)

    def _entered(self, state: Words, allowed: Bools) -> tuple[dict[str, Words], list[int]]:
        """The table that has only these moves; and the root: the state, and one candidate."""
        table = self.sieve.table if allowed.all() else self.sieve.keeping(allowed)
        return {"table": table}, [*state.tolist(), 1]

    def batches(self, cube: Cube, run: Run) -> Iterator[Batch]:
        applied = np.array(probing.applied(self.layout, cube), np.int32)
        if isinstance(start := self.start(cube), Start):
            for found, rows in self._search(start, run, listing=True):
                yield self._batch(rows[:found], applied)

    def _batch(self, rows: Ints, applied: Ints) -> Batch:
        """From the kernel's rows: a number of moves, the moves' places, and leftovers."""
        lengths = rows[:, 0]
        longest = lengths.max(initial=0)
        options = self._option_after.take(rows[:, 1 : 1 + longest]) - 1
        options[np.arange(longest) >= lengths[:, None]] = PAD
        # A skip is a PAD too, so sorting brings all of them to the front.
        batch = np.concatenate([np.tile(applied, (len(rows), 1)), options], axis=1, dtype=np.int32)
        batch.sort(axis=1)
        return trimmed(batch)

    def split(self, cube: Cube, run: Run) -> list[Cube] | None:
        return probing.split(self.layout, cube, self.allowed(cube), run)
