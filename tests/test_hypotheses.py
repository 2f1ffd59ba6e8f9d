import pickle
from dataclasses import FrozenInstanceError
from decimal import Decimal
from fractions import Fraction

import pytest

from perceptron_fp import (
    Aug,
    Hyp,
    OutOfRange,
    Sample,
    adjust,
    ap,
    at_rate,
    aug,
    exact,
    fit,
    learn,
    lift,
    pa,
    pa1,
    pa2,
    pla,
    score,
    test,  # that pytest does not collect this is part of the test
)

from .common import AND, F, T, bits, every_rule


@pytest.mark.parametrize(
    ("make", "field"),
    [
        (lambda: Aug([1, 2]), "xs"),
        (lambda: Sample(aug([2]), T), "y"),
        (lambda: Hyp([1, 2]), "ws"),
        (lambda: at_rate(2), "fixed_step"),
        (lambda: pa1(2), "c"),
        (lambda: pa2(Fraction(1, 3)), "c"),
    ],
)
def test_values_are_frozen_and_compare_hash_and_pickle(make, field):
    assert len({make(), make(), pickle.loads(pickle.dumps(make()))}) == 1
    with pytest.raises(FrozenInstanceError):
        setattr(make(), field, 0)


def test_rules_differ():
    assert len({pa, pickle.loads(pickle.dumps(pa)), pa1(1), pa1(2), pa2(1), adjust}) == 5


def test_a_score_of_zero_is_false():
    assert ap(Hyp([-2, 1]), aug([2])) is False
    assert test(Hyp([-2, 1]), Sample(aug([2]), F))
    assert not test(Hyp([-2, 1]), Sample(aug([2]), T))


def test_the_sum_is_a_left_fold():
    assert score(Hyp([1.0, 1.0, 1.0]), [-0.3, -0.7]) == (1.0 - 0.3) - 0.7 == 0


@pytest.mark.parametrize("function", [test, adjust, pa, lambda h, s: ap(h, s.a)])
@pytest.mark.parametrize("xs", [[], [1, 2]])
def test_unequal_widths_are_refused(function, xs):
    with pytest.raises(ValueError, match="width"):
        function(Hyp([0, 1]), Sample(aug(xs), T))


@pytest.mark.parametrize("number", [int, float, Fraction, Decimal])
def test_the_weights_have_the_type_of_the_data(number):
    samples = [([number(x) for x in xs], y) for xs, y in AND]
    assert bits(fit(samples).ws) == bits(map(number, (-2, 2, 1)))


def test_exact_weights_score_floats_exactly():
    assert lift(Hyp([-Fraction(1, 10), 1]))([0.1])  # the float is a little above 1/10
    assert score(Hyp([Decimal("0.5"), 1]), [0.25]) == Fraction(3, 4)


@every_rule
@pytest.mark.parametrize("learner", [fit, learn])
@pytest.mark.parametrize("big", [1e200, 10**200 * 1.5])
def test_overflow_raises_and_exact_works(rule, learner, big):
    samples = [([big], T), ([-big], F)]
    with pytest.raises(OutOfRange, match=r"overflows.*exact"):
        learner(samples, rule)
    assert lift(learner(exact(samples), rule))([big])


def test_other_overflows():
    for job in (
        lambda: pla([([2.0], T)])([1e308]),
        lambda: pla([([10**400], T)])([0.5]),
        lambda: fit([([10**200], T)], pa),
        lambda: fit([([10**400, 0.5], T)]),
        lambda: adjust(Hyp([0, 1e308]), Sample(aug([1e308]), T)),
        lambda: learn([([1e-160], T)], pa, bias=False),
    ):
        with pytest.raises(OutOfRange, match=r"overflows.*exact"):
            job()


def test_large_finite_values_are_no_overflow():
    assert adjust(Hyp([0, 0, 0]), Sample(aug([1e308, 1e308]), T)) == Hyp([1, 1e308, 1e308])
