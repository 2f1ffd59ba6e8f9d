from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import HealthCheck, Phase, find, given, settings
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from perceptron_fp import NotSeparable, score, separate, trace
from perceptron_fp.testing import strategies

from ..common import F, T, assert_proof, margins

every_type = pytest.mark.parametrize("number", [int, float, Fraction, Decimal])
with_health_checks = settings(suppress_health_check=[HealthCheck.too_slow])
SIZES = {"min_size": 3, "max_size": 5, "min_features": 2, "max_features": 3}


def assert_shape(samples, number):
    assert 3 <= len(samples) <= 5
    assert {len(xs) for xs, _ in samples} in ({2}, {3})
    assert {type(x) for xs, _ in samples for x in xs} == {number}


@every_type
@with_health_checks
@given(st.data(), st.sampled_from([0.01, 1, Fraction(22, 3)]), st.booleans())
def test_separated_keeps_its_margin(number, data, margin, bias):
    samples, u = data.draw(
        strategies.separated(number_type=number, margin=margin, bias=bias, **SIZES)
    )
    assert_shape(samples, number)
    least = min(margins(u.ws, samples, bias))
    assert least > 0
    assert least**2 >= Fraction(margin) ** 2 * sum(w * w for w in u.ws)


@every_type
@with_health_checks
@given(st.data())
def test_inseparable_is(number, data):
    samples = data.draw(strategies.inseparable(number_type=number, **SIZES))
    assert_shape(samples, number)
    with pytest.raises(NotSeparable) as caught:
        separate(samples)
    assert_proof(caught.value.proof, samples)


@given(strategies.hypotheses(bias=False), strategies.samples(bias=False))
def test_without_a_bias(h, s):
    assert h.ws[0] == s.a.xs[0] == 0


CORNERS = {
    "a tie": lambda s: any(score(h, xs) == 0 for _, h in trace(s) for xs, _ in s),
    "a zero vector": lambda s: any(not any(xs) for xs, _ in s),
    "duplicates": lambda s: any(s.count(sample) > 1 for sample in s),
    "one class": lambda s: len(s) > 2 and len({y for _, y in s}) == 1,
    "a norm under 1": lambda s: any(0 < sum(x * x for x in xs) < 1 for xs, _ in s),
    "True first": lambda s: [y for _, y in s[:2]] == [T, F],
    "False first": lambda s: [y for _, y in s[:2]] == [F, T],
}


@pytest.mark.parametrize("corner", CORNERS.values(), ids=CORNERS)
def test_corners_are_reached(corner):
    unshrunk = settings(max_examples=100, phases=[Phase.generate])
    assert corner(find(strategies.separable(number_type=float), corner, settings=unshrunk))


def test_separable_data_shrinks():
    found = find(strategies.separable(), lambda s: len({y for _, y in s}) == 2)
    assert [len(xs) for xs, _ in found] == [1, 1]
    assert all(abs(x) <= 1 for (x,), _ in found)


def test_the_smallest_inseparable_data():
    assert find(strategies.inseparable(), bool) == [([0], F), ([0], T)]


@pytest.mark.parametrize(
    "sizes", [{"min_size": -1}, {"min_size": 3, "max_size": 2}, {"max_size": 1}]
)
def test_bad_sizes(sizes):
    with pytest.raises(InvalidArgument, match="_size"):
        strategies.inseparable(**sizes)
