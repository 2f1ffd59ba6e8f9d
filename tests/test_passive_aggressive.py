import tracemalloc
from decimal import Decimal
from fractions import Fraction

import pytest

from perceptron_fp import (
    Hyp,
    OutOfRange,
    Sample,
    adjust,
    aggressive,
    at_rate,
    aug,
    exact,
    fit,
    learn,
    pa,
    pa1,
    pa2,
)

from .common import VERSICOLOR, F, T, bits, every_rule

CS = [Fraction(1, 4), 0.25, Decimal("0.25")]


@pytest.mark.parametrize("c", CS)
@pytest.mark.parametrize(
    ("number", "result"), [(int, float), (float, float), (Fraction, Fraction), (Decimal, Decimal)]
)
def test_the_data_decides_the_type_and_c_does_not(c, number, result):
    for rule, step in (pa, "0.5"), (pa1(c), "0.25"), (pa2(c), "0.25"):
        ws = fit([([number(1)], T)], rule).ws
        assert ws == (result(step),) * 2
        assert set(map(type, ws)) == {result}


def test_an_int_c_does_not_keep_ints():
    assert bits(learn([([0], T)], pa1(1)).ws) == bits([1.0, 0.0])


@pytest.mark.parametrize("rule", [pa1, pa2])
@pytest.mark.parametrize("c", [0, -1, float("nan"), float("inf"), "1", None, 10**400, 1e-320])
def test_bad_c(rule, c):
    with pytest.raises((TypeError, ValueError), match=r"^c "):
        rule(c)


def test_a_late_fraction_is_exact_or_refused():
    samples = [([2], T), ([Fraction(100, 3)], T)]
    assert fit(samples, pa).ws == (Fraction(1, 5), Fraction(2, 5))
    assert learn(samples[::-1], pa) == learn(exact(samples[::-1]), pa)
    with pytest.raises(TypeError, match=r"sample 1: .*exact"):
        learn(samples, pa)


@pytest.mark.parametrize("rule", [pa, pa1(1), pa2(1)])
def test_zero_norms(rule):
    h = Hyp([0.0, 3.0])
    assert rule(h, Sample(aug([0.0], bias=False), T)) == h
    with pytest.raises(OutOfRange, match=r"underflows.*exact"):
        rule(h, Sample(aug([1e-200], bias=False), T))


def test_when_a_rule_runs():
    samples = [([0], F)]  # passes its test, with a loss of 1
    assert fit(samples, pa).ws == learn(samples).ws == (0, 0)
    assert learn(samples, lambda h, s: pa(h, s)).ws == (0, 0)
    assert learn(samples, pa).ws == learn(samples * 2, aggressive(adjust)).ws == (-1, 0)


@pytest.mark.parametrize("learner", [fit, learn])
@pytest.mark.parametrize(
    ("result", "cause"),
    [
        ([0, 1], "must return a Hyp"),
        (Hyp([0]), "2 weights into 1"),
        (Hyp([1, 1]), "moved the bias"),
        (Hyp([0, 0.5]), "rounded exact weights"),
    ],
)
def test_a_users_rule_is_checked(learner, result, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        learner([([Fraction(1)], T)], lambda h, s: result, bias=False)


def test_bad_starts():
    with pytest.raises(ValueError, match="bias of start"):
        learn([], start=Hyp([1, 0]), bias=False)
    with pytest.raises(ValueError, match=r"start has 2 weights.*width 2 need 3"):
        learn([([1, 2], T)], start=Hyp([1, 0]))
    with pytest.raises(TypeError, match="start must be a Hyp"):
        learn([], start=[1, 0])


def test_learn_keeps_no_samples():
    tracemalloc.start()
    learn((([float(i % 7), 1.0], i % 3 == 0) for i in range(10_000)), pa1(1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 300_000


@every_rule
def test_scikit_learn_agrees(rule):
    models = pytest.importorskip("sklearn.linear_model")
    samples = sorted(VERSICOLOR)
    if rule is adjust or rule == at_rate(0.1):
        rate = 1 if rule is adjust else 0.1
        model = models.Perceptron(eta0=rate, shuffle=False, fit_intercept=False)
    else:
        name, c = ("pa1", 1e100) if rule is pa else (repr(rule)[:3], rule.c)
        options = {"penalty": None, "fit_intercept": False, "shuffle": False}
        model = models.SGDClassifier(loss="hinge", learning_rate=name, eta0=c, **options)
    model.partial_fit([[1, *xs] for xs, _ in samples], [y for _, y in samples], classes=[F, T])
    assert learn(samples, rule, ties="mistake").ws == pytest.approx(list(model.coef_[0]), rel=1e-9)


@pytest.mark.parametrize(("mode", "rule"), list(enumerate([pa, pa1(0.01), pa2(0.01)])))
def test_river_agrees(mode, rule):
    models = pytest.importorskip("river.linear_model")
    model = models.PAClassifier(C=0.01, mode=mode, learn_intercept=False)
    for xs, y in sorted(VERSICOLOR):
        model.learn_one(dict(enumerate([1, *xs])), y)
    expected = [model.weights[i] for i in range(5)]
    assert learn(sorted(VERSICOLOR), rule).ws == pytest.approx(expected, rel=1e-9)
