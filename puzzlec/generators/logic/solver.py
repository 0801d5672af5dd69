"""A draft's rules in the incremental solver, with its solutions as answers to questions."""

from collections.abc import Callable, Collection, Hashable, Iterable

from puzzlec.compiler.builder import Builder
from puzzlec.compiler.kinds.logic.lowering.lowerer import Lowerer
from puzzlec.compiler.kinds.logic.lowering.origins import Origin
from puzzlec.compiler.kinds.logic.lowering.routing import routing_of
from puzzlec.compiler.kinds.logic.puzzle import LogicPuzzle
from puzzlec.compiler.kinds.logic.sentences import Cell, Filter
from puzzlec.compiler.limits import Limits
from puzzlec.compiler.model.arrays import grouped
from puzzlec.compiler.passes.switches import Switch
from puzzlec.compiler.rules.modelling import Modelling
from puzzlec.solvers.run import Run
from puzzlec.solvers.sat.incremental import Incremental

Question = tuple[str, tuple[Cell, ...]]  # the sort and place of a `Decision`
Answers = dict[Question, Hashable]  # a solution

_BUDGET, _WISH_BUDGET = 0.6, 0.03  # seconds, reckoned from work: for a question, and for a wish


class TooHard(Exception):
    """A question has used up its budget."""


class Solver:
    """`switch` names what a rule's scope belongs to, if that can be switched off.

    A tie says that if one cell passes a filter, another does too.
    """

    def __init__(
        self,
        puzzle: LogicPuzzle,
        limits: Limits,
        run: Run,
        switch: Callable[[Origin], Hashable] = lambda origin: None,
        ties: Iterable[tuple[Filter, Cell, Cell]] = (),
    ) -> None:
        lowerer, build = Lowerer(puzzle, limits), Builder()
        lowerer.lower()
        for passing, one, other in ties:
            passes = lowerer.grid.passes
            lowerer.write.define(-passes(passing, one), passes(passing, other))
        if routing := routing_of(lowerer.scopes):
            routing.forbid_detours()  # where there is a rival, there is one without
        modelling = Modelling(written := lowerer.write.written, build)
        build.decide("reading order", *modelling.decisions)
        model, self._decisions = build.build(), lowerer.grid.decisions
        #: For each question, the option of each answer.
        self.options: dict[Question, dict[Hashable, int]] = {}
        for option, (sort, at, value) in enumerate(self._decisions):
            self.options.setdefault((sort, at), {})[value] = option
        owners = [switch(why) if isinstance(why, Origin) else None for why in written.reasons]
        owners.append(None)  # for the items of no rule
        rules = modelling.item_rules(model.n_items).tolist() if any(owners) else []
        items = grouped((owners[rule], item) for item, rule in enumerate(rules) if owners[rule])
        self.switches = {owner: Switch(lower=own, upper=own) for owner, own in items.items()}
        self._sat = Incremental(model, self.switches.values(), len(self._decisions), run)

    def _chosen(self, answers: Iterable[tuple[Question, Hashable]]) -> list[int]:
        """The options of those answers that this puzzle can have."""
        options = (self.options.get(question, {}).get(value) for question, value in answers)
        return [option for option in options if option is not None]

    def saying(self, answers: Iterable[tuple[Question, Hashable]]) -> list[Switch]:
        return [Switch(forced=[option]) for option in dict.fromkeys(self._chosen(answers))]

    def prefer(self, answers: Answers) -> None:
        """Solutions will be much like this one."""
        self._sat.prefer(self._chosen(answers.items()))

    def solution(
        self, on: Collection[Switch] = (), unlike: Answers | None = None, budget: float = _BUDGET
    ) -> Answers | None:
        """With another answer to some question of `unlike`; None if there is none."""
        lacking = None if unlike is None else frozenset(self._chosen(unlike.items()))
        if (answer := self._sat.answer(on, lacking, budget, is_part=True)) is None:
            raise TooHard
        return None if answer.solution is None else self._answers(answer.solution)

    def _answers(self, options: Iterable[int]) -> Answers:
        decisions = map(self._decisions.__getitem__, sorted(options))
        return {(sort, at): value for sort, at, value in decisions}

    def granting(self, wishes: list[Switch]) -> Answers | None:
        """A solution with each wish that the earlier ones allow; None if there is none at all."""
        while True:
            answer = self._sat.answer(wishes, None, _WISH_BUDGET if wishes else _BUDGET)
            if answer and answer.solution is not None:
                return self._answers(answer.solution)
            if not (answer.core if answer else wishes):
                return None
            if answer:
                wishes.remove(next(wish for wish in reversed(wishes) if wish in answer.core))
            else:
                del wishes[len(wishes) * 2 // 3 :]
