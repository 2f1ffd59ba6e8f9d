"""No path ignores what it does not know, and a learned tie rule goes wherever its weights do."""

import pickle
from dataclasses import dataclass

import pytest

from perceptron_fp import (
    Hyp,
    Sample,
    adjust,
    aggressive,
    ap,
    aug,
    fit,
    kernel,
    learn,
    lift,
    multiclass,
    pa,
    pla,
    test,
    trace,
)
from perceptron_fp.passive_aggressive import PA
from perceptron_fp.rules import Traits
from perceptron_fp.runs.method import Method
from perceptron_fp.runs.orders import ORDERS
from perceptron_fp.teaching import averaged, pocket, table, voted
from perceptron_fp.testing import Mismatch, check, laws

from .common import AND, F, T, every_rule

ABC = [([2, 1], "a"), ([-1, 2], "b"), ([0, -1], "c")]
ROWS, LABELS = map(list, zip(*AND))


@pytest.fixture
def fast():
    return pytest.importorskip("perceptron_fp.fast", exc_type=ImportError)


def test_a_new_order(monkeypatch, fast):
    monkeypatch.setitem(ORDERS, "reverse", lambda count, seed: lambda _: reversed(range(count)))
    assert learn(AND, order="reverse") == learn(AND[::-1]) != learn(AND)
    assert fit(AND, order="reverse") == fit(AND[::-1])
    assert pla(AND, order="reverse")([0.9, 0.9]) == lift(fit(AND[::-1]))([0.9, 0.9])
    assert multiclass.fit(ABC, order="reverse") == multiclass.fit(ABC[::-1])
    dual = kernel.fit(AND, kernel=kernel.linear, order="reverse")
    assert kernel.score(dual, [1, 1]) == sum(fit(AND[::-1]).ws)
    assert table(AND, order="reverse").rows[-1][-1] == str(fit(AND[::-1]).ws)
    assert averaged(AND, order="reverse") == averaged(AND[::-1])
    check(lambda samples: fit(samples[::-1]), order="reverse")
    for learner in fast.fit, fast.learn:
        for order in "reverse", "batch":
            with pytest.raises(ValueError, match=f"does not compile order='{order}'"):
                learner(ROWS, LABELS, order=order)


def test_a_new_option(fast):
    @dataclass(frozen=True)
    class Longer(Method):
        decay: float = 0

    with pytest.raises(ValueError, match="does not compile decay=2"):
        fast.runs.setup_for(Longer(decay=2))


class Half(PA):
    def size(self, loss, norm):
        return loss / norm / 2


class Replaced(PA):
    def __call__(self, h, s):
        return Hyp([7, 7])


class OverTheNorm(Traits):
    def step(self, score, norm, y):
        return (1 if y else -1) / norm


class WithItsOwnCall(OverTheNorm):
    step = OverTheNorm.step

    def __call__(self, h, s):
        return Hyp(over_the_norm([(s.a.xs[1:], s.y)], h.ws)) if s.a.xs[0] else h


def over_the_norm(samples, ws=None):
    ws = ws or [0] * (len(samples[0][0]) + 1)
    for xs, y in samples:
        xs = [1, *xs]
        if (sum(w * x for w, x in zip(ws, xs)) > 0) != y:
            ws = [w + (1 if y else -1) / sum(x * x for x in xs) * x for w, x in zip(ws, xs)]
    return ws


@pytest.mark.parametrize("rule", [OverTheNorm(), WithItsOwnCall()], ids=["step", "step and call"])
def test_a_new_rule_takes_its_own_step_in_every_form(rule, fast):
    samples = [([3], T), ([1], F), ([2], T)]
    expected = over_the_norm(samples)
    assert learn(samples, rule).ws == pytest.approx(expected)
    dual = kernel.learn(samples, rule, kernel=kernel.linear)
    assert kernel.score(dual, [1]) == pytest.approx(sum(expected))
    assert table(samples, rule, online=True).rows[0][5] == "+0.1"
    assert multiclass.learn([([3], "b")], rule, classes="ab").ws == pytest.approx(
        [-0.05, -0.15, 0.05, 0.15]
    )
    assert table([([3], "b")], rule, classes="ab").rows[0][5] == "b: +0.05, a: -0.05"
    assert learn([([0], T)], rule, bias=False).ws == (0, 0)
    assert not kernel.learn([([0], T)], rule, kernel=kernel.linear, bias=False).support
    check(over_the_norm, rule, online=True)
    with pytest.raises(TypeError, match=type(rule).__name__):
        fast.learn([[1]], [1], rule)
    with pytest.raises(ValueError, match="batch"):
        learn(samples, rule, order="batch")


def test_check_holds_a_candidate_to_a_subclass_and_not_to_its_parent():
    check(lambda samples: learn(samples, Half()), Half(), online=True)
    with pytest.raises(Mismatch):
        check(lambda samples: learn(samples, pa), Half(), online=True)


@every_rule
@pytest.mark.parametrize("ties", ["true", "mistake"])
def test_every_rule_keeps_the_tie_rule(rule, ties):
    h, s = Hyp([0, 0], ties), Sample(aug([1]), T)
    assert {rule(h, s).ties, aggressive(lambda h, s: Hyp([1, 1]))(h, s).ties} == {ties}


def test_the_parts_follow_the_tie_rule():
    h = fit(AND, ties="true")
    assert all(test(h, Sample(aug(xs), y)) and ap(h, aug(xs)) == y for xs, y in AND)
    assert not any(test(Hyp([0, 0], "mistake"), Sample(aug([1]), y)) for y in (T, F))
    assert fit(AND, lambda h, s: Hyp(adjust(h, s).ws), ties="true") == h


def test_with_no_samples_the_start_votes():
    assert voted([], start=Hyp([1, 1]))([1])


@pytest.mark.parametrize("samples", [[([1], "c"), ([2], "c")], [([2], "c"), ([1], "c")]])
def test_a_batch_picks_each_rival_before_any_update(samples):
    options = {"order": "batch", "classes": "abc"}
    expected = (-2, -3, 0, 0, 2, 3)
    assert multiclass.learn(samples, **options).ws == expected
    assert averaged(samples, **options).ws == pocket(samples, passes=1, **options).ws == expected
    assert table(samples, **options).rows[1][-1] == "a: (-2, -3), b: (0, 0), c: (2, 3)"


def test_a_subclass_of_a_rule(fast):
    one = [([1], T)]
    assert learn(one, Half()).ws == (0.25, 0.25)
    assert kernel.learn(one, Half(), kernel=kernel.linear).support == (((1,), 0.25),)
    assert table(one, Replaced(), online=True).rows[0][-2] == "(7, 7)"
    for rule in Half(), Replaced():
        with pytest.raises(TypeError, match=type(rule).__name__):
            fast.learn([[1]], [1], rule)
    with pytest.raises(TypeError, match="no kernel form"):
        kernel.learn(one, Replaced(), kernel=kernel.linear)
    with pytest.raises(TypeError, match="no multiclass form"):
        multiclass.learn(one, Replaced())


@pytest.mark.parametrize(
    "learner",
    [
        lambda: fit(AND, ties="true"),
        lambda: learn(AND, passes=9, ties="true"),
        lambda: list(trace(AND, ties="true"))[-1].hyp,
        lambda: pocket(AND, passes=9, ties="true"),
        lambda: averaged(AND, start=Hyp([-3, 2, 1]), ties="true"),
        lambda: learn(AND, start=fit(AND, ties="true")),
        lambda: pickle.loads(pickle.dumps(fit(AND, ties="true"))),
        lambda: eval(repr(fit(AND, ties="true"))),
    ],
)
def test_a_hypothesis_classifies_as_it_was_trained(learner):
    h = learner()
    assert list(map(lift(h), ROWS)) == LABELS
    assert len({h, Hyp([-3, 2, 1])}) == 1
    assert not any(map(lift(h, ties="false"), ROWS))
    laws.fits(h, AND)


def test_so_do_the_other_forms(fast):
    assert list(map(pla(AND, ties="true"), ROWS)) == LABELS
    assert (
        list(map(kernel.lift(kernel.fit(AND, kernel=kernel.linear, ties="true")), ROWS)) == LABELS
    )
    for h in fast.fit(ROWS, LABELS, ties="true"), fast.learn(ROWS, LABELS, passes=9, ties="true"):
        assert fast.predict(h, ROWS).tolist() == LABELS
    assert learn([([1.0], T)], pa, ties="true").ties == "true"


def test_frames_that_would_be_misread(fast):
    pandas, polars = map(pytest.importorskip, ["pandas", "polars"])
    with pytest.raises(TypeError, match=r"sample 0: .*index=False"):
        fit(zip(pandas.DataFrame(ROWS).itertuples(), LABELS))
    with pytest.raises(TypeError, match=r"collect\(\)"):
        fast.fit(polars.DataFrame(ROWS, orient="row").lazy(), LABELS)
