from dataclasses import replace

import planted
import pytest

import puzzlec
from puzzlec.checking import comparison, crosscheck, sampling
from puzzlec.checking.comparison import Multiset, TimeLimit
from puzzlec.checking.report import ReportTable, Side
from puzzlec.compiler.kinds.queens import Queens
from puzzlec.compiler.passes import pipeline
from puzzlec.solvers.run import Stopped
from puzzlec.solvers.sat import Sat

PLAIN = "backtrack:engine=plain"


def queens(side, more=""):
    return puzzlec.loads(f"kind: queens\nboard: {side}\n{more}")


def messages(report):
    return "\n".join(difference.message for difference in report.differences)


@pytest.fixture(autouse=True)
def few_draws(monkeypatch):
    monkeypatch.setattr(sampling, "DRAWS", 3)
    monkeypatch.setattr(sampling, "_MOST_SOLUTIONS", 9)


def test_three_backends_agree_and_one_has_no_passes():
    report = puzzlec.check(puzzlec.load("queens-8"))
    assert (report.agree, report.count, report.evidence) == (True, 92, "exact")
    assert [(s.name, s.found) for s in report.sides] == [
        ("backtrack", 92),
        ("sat (no passes)", 92),
        ("csp", 92),
    ]


def test_distinct_solutions_agree():
    report = puzzlec.check(puzzlec.load("queens-8"), distinct=True)
    assert (report.agree, report.count, report.compared) == (True, 12, 12)


@pytest.mark.parametrize("evidence", ["exact", "hashed", "sampled"])
@pytest.mark.parametrize("leads", [True, False])
@pytest.mark.parametrize(
    ("backend", "words", "valid"),
    [
        (planted.Loses, "that Loses", True),
        (planted.Repeats, "repeats a solution", True),
        (planted.RepeatsOneForAnother, "", True),
        (planted.Swaps, "", None),
    ],
)
def test_a_planted_fault_is_caught_with_a_witness(backend, words, valid, leads, evidence):
    backends = [backend(), PLAIN] if leads else [PLAIN, backend()]
    report = puzzlec.check(queens(7), backends, evidence=evidence)
    assert (report.verdict, report.agree) == ("differ", False)
    assert words in messages(report)
    witness = report.differences[0].witness
    assert len(witness.data) == 7
    assert not valid or witness.fault() is None


def test_the_witness_is_the_lost_solution():
    puzzle = queens(6)
    (lost,) = set(puzzle.solutions()) - set(puzzle.solutions(planted.Loses()))
    report = puzzlec.check(puzzle, [PLAIN, planted.Loses()], evidence="hashed")
    assert [difference.witness for difference in report.differences] == [lost]


@pytest.mark.parametrize(
    ("backend", "words"), [(planted.Swaps, "breaks the rules"), (planted.Repeats, "repeats")]
)
def test_a_fault_that_every_backend_shares_is_caught(backend, words):
    assert words in messages(puzzlec.check(queens(6), [backend(), backend()]))


def test_the_rules_catch_a_bug_in_the_lowering(monkeypatch):
    lower = Queens.lower

    def without_diagonals(self, **keys):
        lowering = lower(self, **keys)
        model = lowering.model.without(lowering.model.family("diagonal line"))
        return replace(lowering, model=model, symmetries=tuple)

    monkeypatch.setattr(Queens, "lower", without_diagonals)
    assert "attacks" in messages(puzzlec.check(queens(4), [PLAIN, "csp"]))


@pytest.mark.parametrize("second", ["csp", planted.Refuses()])
def test_a_bug_in_a_pass_is_caught_even_if_the_side_without_drops_out(monkeypatch, second):
    monkeypatch.setattr(pipeline, "tighten", lambda model, _: model.keeping(model.origin != 1))
    report = puzzlec.check(queens(4), [planted.Honest(), second, planted.Honest()])
    assert "(no passes) found a solution that Honest did not; it is valid" in messages(report)


@pytest.mark.parametrize("evidence", [None, "sampled"])
def test_the_count_must_match_the_list(evidence):
    report = puzzlec.check(queens(6), [planted.Miscounts(), PLAIN], evidence=evidence)
    assert "Miscounts counts" in messages(report)


def test_a_backend_that_only_counts_is_checked():
    class OnlyCounts(planted.Miscounts):
        def plan(self, model, run, *, listing):
            return (planted.Refuses() if listing else super()).plan(model, run, listing=listing)

    report = puzzlec.check(queens(6), [PLAIN, "csp", OnlyCounts()])
    assert messages(report) == f"OnlyCounts counts 5 solutions, and {PLAIN} 4"


class Counts(planted.Honest):
    lists = False


@pytest.mark.parametrize(
    ("listers", "asked", "evidence"),
    [
        ([PLAIN], None, "counted"),
        ([PLAIN, "csp"], None, "exact"),
        ([PLAIN, "csp"], "sampled", "sampled"),
        ([PLAIN, "csp"], "counted", "counted"),
    ],
)
def test_a_counter_adds_to_any_evidence(listers, asked, evidence):
    class Miscounts(planted.Miscounts):
        lists = False

    report = puzzlec.check(queens(6), [Counts(), *listers], evidence=asked)
    assert (report.verdict, report.evidence, report.count) == ("agree", evidence, 4)
    assert [side.backend for side in report.sides[: len(listers) + 1]] == ["Counts", *listers]
    assert "counts 5" in messages(puzzlec.check(queens(6), [*listers, Miscounts()], evidence=asked))


def test_one_total_is_no_agreement():
    report = puzzlec.check(queens(6), [planted.Refuses(), Counts()])
    assert (report.verdict, report.count, report.confirmed) == ("inconclusive", 4, [])


def test_a_counter_is_suggested_where_only_a_sample_was_listed(monkeypatch):
    pytest.importorskip("pyganak")
    monkeypatch.setattr(crosscheck, "_MOST_EXACT", 1)
    monkeypatch.setattr(crosscheck, "_MOST_HASHED", 1)
    assert (
        f"--backend {PLAIN} --backend ganak" in puzzlec.check(queens(6), [PLAIN, "csp"]).notes[-1]
    )


@pytest.mark.parametrize("distinct", [False, True])
def test_both_expected_counts_are_compared(distinct):
    def said(expect):
        return messages(puzzlec.check(queens(5, f"expect: {expect}"), PLAIN, distinct=distinct))

    assert said("{solutions: 10, distinct: 2}") == ""
    assert "expects 11 solutions" in said("{solutions: 11, distinct: 2}")
    assert "expects 3 distinct solutions" in said("{solutions: 10, distinct: 3}")


class OutOfTime(planted.Honest):
    def solutions(self, model, run):
        yield next(super().solutions(model, run))
        raise Stopped


@pytest.mark.parametrize("place", range(3))
def test_a_backend_out_of_time_is_named_and_spoils_nothing(place):
    backends = [PLAIN, "csp"]
    backends.insert(place, OutOfTime())
    report = puzzlec.check(queens(6), backends)
    assert (report.agree, report.count) == (True, 4)
    assert (report.sides[place].backend, report.sides[place].status) == ("OutOfTime", "timeout")
    assert any(side.finished and not side.passes for side in report.sides)


@pytest.mark.parametrize("other", [OutOfTime(), planted.Refuses()])
def test_one_finisher_is_inconclusive(other):
    report = puzzlec.check(queens(6), [PLAIN, other])
    assert (report.verdict, report.agree, report.evidence) == ("inconclusive", False, None)


def test_an_unfinished_list_can_still_show_a_loss():
    assert "that Loses did not" in messages(
        puzzlec.check(queens(6), [planted.Loses(), OutOfTime()])
    )


@pytest.mark.parametrize("evidence", [None, "sampled"])
def test_a_crash_is_a_difference(evidence):
    report = puzzlec.check(queens(6), [PLAIN, "csp", planted.Crashes()], evidence=evidence)
    assert messages(report) == "Crashes failed: KeyError: 'planted'"


def test_the_evidence_follows_the_count(monkeypatch):
    monkeypatch.setattr(crosscheck, "_MOST_EXACT", 5)
    monkeypatch.setattr(crosscheck, "_MOST_HASHED", 20)
    reports = [puzzlec.check(queens(side), [PLAIN, "sat"]) for side in (6, 5, 7)]
    assert [(r.agree, r.count, r.evidence) for r in reports] == [
        (True, 4, "exact"),
        (True, 10, "hashed"),
        (True, 40, "sampled"),
    ]


def test_a_backend_that_cannot_list_it_all_audits_a_sample(monkeypatch):
    class OnlyParts(planted.Honest):
        def solutions(self, model, run):
            if not model.family("required"):
                raise Stopped
            return super().solutions(model, run)

    monkeypatch.setattr(crosscheck, "_MOST_EXACT", 5)
    report = puzzlec.check(queens(7), [PLAIN, OnlyParts()])
    assert (report.agree, report.count, report.evidence) == (True, 40, "sampled")


def test_a_crash_on_one_cube_of_a_sample_is_a_difference():
    crashes = [KeyError("planted")]

    class CrashesOnce(planted.Honest):
        def solutions(self, model, run):
            if crashes:
                raise crashes.pop()
            return super().solutions(model, run)

    report = puzzlec.check(queens(5), [PLAIN, CrashesOnce()], evidence="sampled")
    assert report.verdict == "differ" and "failed: KeyError" in messages(report)


def test_a_sample_is_seeded():
    def sample(seed):
        report = puzzlec.check(queens(8), [PLAIN, "sat"], evidence="sampled", seed=seed)
        assert report.agree
        return report.cubes, report.compared

    assert sample(1) == sample(1)
    assert len({sample(seed) for seed in range(3)}) > 1


def test_a_sample_of_routes_holds_a_small_part_of_them():
    routes = puzzlec.loads("kind: maze\nboard: S.../..../..../...G")
    report = puzzlec.check(routes, [PLAIN, "sat"], evidence="sampled")
    assert (report.agree, report.count) == (True, 184)
    assert 0 < report.compared <= 27


def test_a_sample_without_solutions_is_inconclusive():
    report = puzzlec.check(queens(6, "wrap: true"), [PLAIN, "sat"], evidence="sampled")
    assert report.verdict == "inconclusive"


@pytest.mark.parametrize("evidence", ["exact", "sampled"])
def test_most_is_settled(evidence):
    report = puzzlec.check(queens(4, "pieces: {king: most}"), evidence=evidence)
    assert (report.agree, report.count) == (True, 79)


def test_a_tally_forgets_solutions_but_not_differences():
    one, other = Multiset(room=1000), Multiset(room=1000)
    for n in range(500):
        one.add(str(n))
        other.add(str(499 - n))
    assert (one.kept, one.differing(other)) == (None, None)
    bucket = other.add("7")
    other.add("7")
    assert one.differing(other) == bucket


def test_only_a_default_time_limit_is_cut_short():
    done = [Side(name, True, "complete", seconds=1, methods=(name,)) for name in ("sat", "csp")]
    default, given = TimeLimit(60, fixed=False, total=10**6), TimeLimit(60, total=10**6)
    assert default.after(done) < default.after(done[:1]) == given.after(done) == 60
    assert default.is_hopeless(found=100, spent=10)
    assert not default.is_hopeless(found=200_000, spent=10)
    assert not given.is_hopeless(found=100, spent=10)


@pytest.mark.parametrize("has_other_engines", [True, False])
def test_slow_sides_are_replaced_or_else_waited_for(has_other_engines, monkeypatch):
    def is_hopeless(limit, found, spent):
        return limit.hurried and running[-1] in ("sat", "csp")

    running, listing = [], comparison.Comparison._listing

    def noting(self, contender):
        running.append(contender.backend.name)
        return listing(self, contender)

    monkeypatch.setattr(TimeLimit, "is_hopeless", is_hopeless)
    monkeypatch.setattr(comparison.Comparison, "_listing", noting)
    if not has_other_engines:
        monkeypatch.setattr(comparison, "_OTHER_ENGINES", ())
    report = puzzlec.check(puzzlec.loads("kind: permutation\nitems: 5"))
    assert (report.agree, report.evidence, report.compared) == (True, "exact", 120)
    _, sat, csp, *stand_ins = report.sides
    assert (sat.finished, csp.finished) == (not has_other_engines, False)
    assert any("engine=" in side.backend for side in stand_ins) == has_other_engines


def test_a_silent_side_is_given_up_only_in_a_hurry():
    patient = TimeLimit(60, fixed=False, total=1000)
    assert not patient.is_hopeless(found=0, spent=30)
    assert patient._replace(hurried=True).is_hopeless(found=0, spent=2)
    assert not patient._replace(hurried=True).is_hopeless(found=300, spent=2)


class AsAutoMay(Sat):
    name = "auto"

    def plan(self, model, run, *, listing):
        run.stats.say("engine: sat")
        return super().plan(model, run, listing=listing)


@pytest.mark.parametrize("evidence", [None, "sampled", "counted"])
@pytest.mark.parametrize("backends", [[AsAutoMay()], ["sat", "sat:amo=ladder"]])
def test_sides_of_one_method_get_a_stand_in(backends, evidence, monkeypatch):
    report = puzzlec.check(queens(6), backends, evidence=evidence)
    assert [side.methods for side in report.sides[:2]] == [("sat",), ("sat",)]
    assert (report.verdict, report.sides[2].backend) == ("agree", "backtrack")
    monkeypatch.setattr(comparison, "DEFAULT_BACKENDS", ())
    assert puzzlec.check(queens(6), backends, evidence=evidence).verdict == "inconclusive"


def test_a_fault_of_one_method_is_not_confirmed_by_itself():
    report = puzzlec.check(queens(6), [planted.Loses(), planted.Loses()])
    assert "backtrack found a solution that Loses did not" in messages(report)


def test_the_report_names_what_auto_ran():
    report = puzzlec.check(queens(6), AsAutoMay())
    assert list(ReportTable([], ["auto", "sat"]).details(report))[:2] == [
        "auto ran sat",
        "auto and sat (no passes) share the method sat, so they count as one opinion",
    ]
    [real, *_] = puzzlec.check(queens(6), "auto:engine=table").sides
    assert real.methods == ("table",)
