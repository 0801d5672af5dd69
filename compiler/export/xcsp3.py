"""The integer model in XCSP3-core. Comments say which option each value of a variable chooses.

A clause or a linear rule is a sum of flags, which the variables determine, so a solver finds each
solution once. "Row 0 has its queen in column 1, or row 1 has not" becomes

    <intension> eq(v0is1,eq(v0,1)) </intension>    and the same for v1is1
    <sum> <list> v0is1 v1is1 </list> <coeffs> 1 -1 </coeffs> <condition> (ge,0) </condition> </sum>
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from puzzlec.compiler.export import comment
from puzzlec.compiler.integer.model import (
    NO_OPTION,
    Circuit,
    Extension,
    IntegerModel,
    Regular,
    Rule,
    Term,
)
from puzzlec.compiler.model import Model
from puzzlec.compiler.rules.records import AllDifferent, Clause, Linear

_RELATIONS = {"=": "eq", ">=": "ge", "<=": "le"}


def lines(model: Model, integer: IntegerModel) -> Iterator[str]:
    """`integer` is lifted from `model`, which names its options, with connections as clauses."""
    writer = _Writer(integer)
    constraints = [line for rule in integer.rules for line in writer.constraints(rule)]
    # Solvers drop a variable that no constraint names, and with it a factor of the count.
    named = {name for line in constraints for name in re.findall(r"v\d+", line)}
    names = [f"v{number}" for number in range(len(integer.variables))] or [writer.zero()]
    constraints += [_tag("intension", f"ge({name},0)") for name in names if name not in named]
    yield '<instance format="XCSP3" type="CSP">'
    yield "  <variables>"
    for number, (name, values, options) in enumerate(integer.variables):
        yield xml_comment(f"v{number}: {name}")
        for value, option in zip(values, options, strict=True):
            if option != NO_OPTION:
                yield xml_comment(f"v{number} = {value}: {model.name(option)}")
        yield f'    <var id="v{number}"> {_domain(values)} </var>'
    yield from (f'    <var id="{name}"> {domain} </var>' for name, domain in writer.helpers.items())
    yield "  </variables>"
    yield "  <constraints>"
    yield from (f"    {line}" for line in constraints)
    yield "  </constraints>"
    yield "</instance>"


class _Writer:
    def __init__(self, integer: IntegerModel) -> None:
        self._variables = integer.variables
        self.helpers: dict[str, str] = {}  # each with its domain
        self._definitions: list[str] = []

    def constraints(self, rule: Rule) -> Iterator[str]:
        said = list(self._rule(rule))
        yield from self._definitions
        self._definitions.clear()
        yield from said

    def zero(self) -> str:
        """A variable to speak of where there is none."""
        self.helpers["zero"] = "0"
        return "zero"

    def _rule(self, rule: Rule) -> Iterator[str]:
        match rule:
            case Clause():
                yield from self._sum([(literal, 1) for literal in rule.literals], "ge", 1)
            case Linear():
                for terms, relation, bound in rule.comparisons():
                    yield from self._sum(terms, _RELATIONS[relation], bound)
            case AllDifferent():
                yield from self._all_different(rule)
            case Extension():
                is_unary = len(rule.variables) == 1
                rows = _words(value for [value] in rule.rows) if is_unary else _tuples(rule.rows)
                yield _tag("extension", _list(rule.variables), _tag("supports", rows))
            case Regular():
                steps = _tuples((f"q{a}", value, f"q{b}") for a, value, b in rule.steps)
                ends = _tag("start", "q0"), _tag("final", f"q{rule.n_states - 1}")
                word = _tag("list", *self._word(rule))
                yield _tag("regular", word, _tag("transitions", steps), *ends)
            case Circuit():
                yield _tag("circuit", *(f"v{v}" for v in rule.variables))
            case _:
                raise ValueError("XCSP3-core has no constraint for connections")

    def _all_different(self, rule: AllDifferent) -> Iterator[str]:
        pairs = zip(rule.variables, rule.offsets, strict=True)
        sums = [f"add(v{v},{offset})" if offset else f"v{v}" for v, offset in pairs]
        # ACE 2.6 makes a table of four or fewer, and crashes if their domains differ.
        if len(sums) <= 4 and len({self._variables[v].values for v in rule.variables}) > 1:
            yield from (_tag("intension", f"ne({a},{b})") for a, b in combinations(sums, 2))
        else:
            yield _tag("allDifferent", *sums)

    def _sum(self, terms: Sequence[Term], relation: str, bound: int) -> Iterator[str]:
        weights = Counter[str]()
        for (variable, value, holds), weight in terms:
            weights[self._flag(variable, value)] += weight if holds else -weight
            bound -= 0 if holds else weight
        flags = {flag: weight for flag, weight in weights.items() if weight}
        if not flags:
            yield _tag("intension", f"{relation}({self.zero()},{bound})")
            return
        condition = _tag("condition", f"({relation},{bound})")
        yield _tag("sum", _tag("list", *flags), _tag("coeffs", *flags.values()), condition)

    def _word(self, rule: Regular) -> list[str]:
        """ACE wants different variables, each with the whole alphabet, so some are copied."""
        domains = [self._variables[variable].values for variable in rule.variables]
        alphabet = tuple(sorted({value for _, value, _ in rule.steps}.union(*domains)))
        word: list[str] = []
        for variable, domain in zip(rule.variables, domains, strict=True):
            name = f"v{variable}"
            if domain != alphabet or name in word:
                name = f"v{variable}copy{len(self.helpers)}"
                self.helpers[name] = _domain(alphabet)
                self._definitions.append(_tag("intension", f"eq({name},v{variable})"))
            word.append(name)
        return word

    def _flag(self, variable: int, value: int) -> str:
        if (name := f"v{variable}is{value}") not in self.helpers:
            self.helpers[name] = "0 1"
            self._definitions.append(_tag("intension", f"eq({name},eq(v{variable},{value}))"))
        return name


def xml_comment(text: str) -> str:
    """Two hyphens would end it."""
    return f"    <!--{re.sub('-(?=-)', '- ', comment('', text))} -->"


def _domain(values: Sequence[int]) -> str:
    is_range = len(values) > 2 and values[-1] - values[0] == len(values) - 1
    return f"{values[0]}..{values[-1]}" if is_range else _words(values)


def _words(words: Iterable[object]) -> str:
    return " ".join(map(str, words))


def _tag(name: str, *content: object) -> str:
    return f"<{name}> {_words(content)} </{name}>"


def _list(variables: Iterable[int]) -> str:
    return _tag("list", *(f"v{variable}" for variable in variables))


def _tuples(rows: Iterable[Iterable[object]]) -> str:
    return "".join(f"({','.join(map(str, row))})" for row in rows)
