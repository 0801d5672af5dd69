"""A route as a line through the middles of its cells, from a green start to a red goal."""

from collections.abc import Iterable, Iterator
from functools import partial

from msgspec import structs

from puzzlec.compiler.errors import listed
from puzzlec.compiler.kind import Data, Lowering
from puzzlec.compiler.kinds.maze import FORWARD, Maze
from puzzlec.compiler.model.names import address
from puzzlec.drawing.colours import ACCENT, GO, INK, PALETTE, PAPER, RULE, WARM, Colour
from puzzlec.drawing.painter import BoardPainter, Highlight, Move, cells_in
from puzzlec.drawing.scene import Disc, Lines, Picture, Shape, Text
from puzzlec.solvers.backtrack.events import Search
from puzzlec.solvers.backtrack.plain import State
from puzzlec.teaching.counting import Argument, colouring, dark_cells
from puzzlec.teaching.words import Clash, Demand, Demands, Words
from puzzlec.views import View


class MazePainter(BoardPainter[Maze]):
    unit = 44
    unsaid = ("a loop has no direction", "a route and its reverse are different")

    def __init__(self, kind: Maze) -> None:
        super().__init__(kind, kind.board)
        #: Lines may cross, so the stops are numbered.
        self.numbered = kind.keys.moves != "step"
        ends = (("from S", kind.start), ("to G", kind.goal))
        way = "".join(f" {words}" for words, end in ends if end is not None)
        self.aim = f"Draw a {'loop' if kind.keys.loop else 'route'}{way} that visits no cell twice"

    def board(self) -> Picture:
        return self._ground().plus(self._ends(self.kind.start, self.kind.goal))

    def _ground(self) -> Picture:
        if self.kind.keys.moves == "knight":
            floor = self.floor(self.chequered(), None)
        else:
            floor = self.floor([PAPER] * len(self._board))
        return Picture([self.walls(), *floor, self.rim(), *self.labels()], self.mesh.size)

    def solution(self, data: Data) -> Picture:
        route, loop = [*map(self.cell_at, data)], self.kind.keys.loop
        shapes: list[Shape] = [self._line([*route, route[0]] if loop else route)]
        if self.numbered:
            for number, (cell, fill) in enumerate(self._stops(route, PAPER).items(), 1):
                shapes += self._stop(cell, str(number), fill)
        elif not loop:
            shapes += self._ends(route[0], route[-1])
        return self._ground().plus(shapes)

    def placement(self, lowering: Lowering, option: int) -> list[Shape]:
        """A move covers two cells. An end covers one once, and leaving it out covers it twice."""
        covers = lowering.model.covers
        cells = {item: weight for item, weight in covers[option] if item < len(self._board)}
        if len(cells) == 2:
            return self._move([*cells])
        [(cell, weight)] = cells.items()
        if weight == 2:
            return [Disc(self.mesh.centres[cell], 4, RULE)]
        starts = lowering.model.family("end")[0] in covers.columns(option)
        return self._ends(cell, None) if starts else self._ends(None, cell)

    def moves(self, lowering: Lowering) -> Iterator[Move]:
        """Also those off every shortest route, which the model leaves out."""
        cells, covers = [*self._board.numbered], lowering.model.covers
        options = {
            frozenset(item for item in covers.columns(option).tolist() if item < len(cells)): option
            for option in range(lowering.model.n_options)
        }
        steps = self._board.neighbours(FORWARD[self.kind.keys.moves]).tolist()
        for here, reached in enumerate(steps):
            for there in (cell for cell in reached if cell >= 0):
                option = options.get(frozenset((here, there)))
                ends = [self.mesh.centres[here], self.mesh.centres[there]]
                shapes = partial(self._move, [here, there])
                yield Move("line", (cells[here], cells[there]), 1, option, shapes, ends=ends)

    def _move(self, cells: list[int]) -> list[Shape]:
        ends = [end if end in cells else None for end in (self.kind.start, self.kind.goal)]
        return [self._line(cells), *self._ends(*ends)]

    def _line(self, cells: list[int]) -> Lines:
        return Lines([[self.mesh.centres[c] for c in cells]], ACCENT, 3 if self.numbered else 9)

    def _stops(self, route: list[int], fill: Colour) -> dict[int, Colour]:
        ends = {} if self.kind.keys.loop else {route[0]: GO, route[-1]: WARM}
        return dict.fromkeys(route, fill) | ends

    def _ends(self, start: int | None, goal: int | None) -> list[Shape]:
        ends = (start, "S", GO), (goal, "G", WARM)
        return [s for cell, *look in ends if cell is not None for s in self._stop(cell, *look)]

    def _stop(self, cell: int, word: str, fill: Colour) -> list[Shape]:
        centre, plain = self.mesh.centres[cell], fill == PAPER
        text = Text(word, centre, 12 if word.isdigit() else 17, INK if plain else PAPER, "bold")
        ring = Disc(centre, 12 if plain else 15, ACCENT if plain else fill)
        return [ring, Disc(centre, 10.5, fill), text.within(19)]

    def highlights(self, data: Data, text: str) -> Iterable[Highlight]:
        stops = self._stops([*map(self.cell_at, data)], PALETTE[0])
        return cells_in(text, map(stops.get, range(len(self._board))))


class MazeWords(Words[Maze]):
    def __init__(self, kind: Maze, lowering: Lowering) -> None:
        super().__init__(kind, lowering)
        self.cells, ends = self.model.family("cell"), self.model.family("end")
        self.roles = dict(zip(ends, ("start", "end"), strict=False))
        # With a known goal in place first, the route is finished as soon as it gets there.
        self.ends = ends[::-1] if kind.goal is not None else ends[:1]

    def in_order(self, search: Search, state: State) -> int | None:
        """A person walks from the start, wherever on the board that is."""
        tip = [] if state.paths.tip is None else [state.paths.tip]
        order = (item for items in (self.ends, tip, self.cells) for item in items)
        needy = next((item for item in order if search.need(state, item)), None)
        return search.in_order(state) if needy is None else needy

    def choice(self, item: int, option: int) -> str:
        there = self._beyond(item, option)
        return self.option(option) if there is None else f"go to {self._cell(there)}"

    def tag(self, item: int, option: int) -> str:
        if (there := self._beyond(item, option)) is not None:
            return self._cell(there)
        if self.leaves_out(option):
            return "leave out"
        roles = (self.roles[end] for end, _ in self.covers(option) if end in self.roles)
        return next(roles, self.option(option))

    def is_bookkeeping(self, state: State) -> bool:
        return state.paths.closed and self.leaves_out(state.chosen[-1])

    def is_tried(self, state: State, item: int, option: int) -> bool:
        return not state.paths.closed and not self.leaves_out(option)

    def dead_end(self, state: State, item: int) -> str:
        return "the route has missed it" if state.paths.closed else "no way on"

    def reason(self, option: int, clash: Clash) -> str:
        family = self.family(clash.over).name
        if family == "cell":
            gone = self.leaves_out(clash.others[0])
            return f"{self._cell(clash.over)} is {'left out' if gone else 'on the route already'}"
        if family == "stage":
            return "that is no nearer to the goal"
        return "the route has that end already"

    def is_placement(self, option: int) -> bool:
        return not self.leaves_out(option)

    def is_given(self, option: int) -> bool:
        ends = (item for item, _ in self.covers(option) if item in self.roles)
        return any(self.model.supply[end] == 1 for end in ends)

    def refutation(self) -> Argument | None:
        return _by_alternation(self.kind)

    def demands(self) -> Demands:
        """A tour is a route that may not leave any cell out."""
        if self.kind.keys.visit != "all":
            return Demands(self.model, [])
        free = Maze(structs.replace(self.kind.keys, visit="any"), self.kind.limits)
        words = MazeWords(free, free.lower())
        visits = [
            Demand(words.item(words.covers(o)[0][0]), "must be visited", "cell", banned=[o])
            for o in filter(words.leaves_out, range(words.model.n_options))
        ]
        return Demands(words.model, visits)

    def impossibility(self) -> str:
        maze = self.kind
        if maze.keys.loop:
            return "The moves on this board make no loop at all."
        ends = (("from the start", maze.start), ("to the goal", maze.goal))
        known = [f"{way} {address(maze.board.cells[end])}" for way, end in ends if end is not None]
        return f"No route leads {' '.join(known) or 'anywhere'}."

    def leaves_out(self, option: int) -> bool:
        return self.model.edges is not None and not self.model.edges.lengths[option]

    def _beyond(self, item: int, option: int) -> int | None:
        """The cell that a move leads to from this one."""
        cells = [cell for cell, _ in self.covers(option) if self.family(cell).name == "cell"]
        return sum(cells) - item if len(cells) == 2 and item in cells else None

    def _cell(self, item: int) -> str:
        return address(self.kind.board.cells[item - self.cells[0]])


def _by_alternation(kind: Maze) -> Argument | None:
    """A step and a knight's move change colour, so a route's cells alternate."""
    keys, board = kind.keys, kind.board
    if keys.visit != "all" or keys.moves == "king":
        return None
    is_dark = dark_cells(board, board.centres)
    dark, light = int(is_dark.sum()), int((~is_dark).sum())
    ends = {"start": kind.start, "goal": kind.goal}
    # Each end adds half a cell to the lead of its own colour.
    halves = [(1, -1) if end is None else (1 if is_dark[end] else -1,) for end in ends.values()]
    leads = {0} if keys.loop else {(one + other) // 2 for one in halves[0] for other in halves[1]}
    if dark - light in leads:
        return None
    known = [
        f"a {'dark' if is_dark[end] else 'light'} {name}"
        for name, end in ends.items()
        if end is not None
    ]
    route = "a loop" if keys.loop else "a route"
    if known:
        route += f" with {listed(known)}"
    outcomes = {1: "one more dark cell", 0: "equally many of each", -1: "one more light cell"}
    visits = listed((outcomes[lead] for lead in sorted(leads, reverse=True)), "or")
    lines = [
        f"{colouring(board)}: it has {dark} dark and {light} light cells to visit.",
        f"Every move changes colour, so {route} visits {visits}.",
    ]
    return Argument("chequerboard", lines)


class MazeView(View):
    painter = MazePainter
    words = MazeWords
