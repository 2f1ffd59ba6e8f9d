"""One table of rules through every law, on the strategies that users get."""

from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_fp import NotSeparable, fit, pa, pa1, pa2, separate, trace
from perceptron_fp.testing import laws, strategies

from .common import assert_proof, every_rule

numbers = st.sampled_from([int, float, Fraction, Decimal])
cs = st.sampled_from([Fraction(1, 100), 0.1, 1, 3, Decimal("7.5")])
conventions = st.fixed_dictionaries(
    {
        "order": st.sampled_from(["restart", "cyclic", "random"]),
        "ties": st.sampled_from(["false", "mistake"]),
        "bias": st.booleans(),
        "seed": st.integers(0, 9),
    }
)
PLANE = {"min_features": 2, "max_features": 2, "number_type": Fraction}
hyps, any_data = strategies.hypotheses(**PLANE), strategies.inseparable(**PLANE)
any_data |= strategies.separable(**PLANE)
samples = strategies.samples(**PLANE) | strategies.samples(bias=False, **PLANE)


@every_rule
@given(st.data(), numbers, conventions)
def test_every_rule_fits_separable_data(rule, data, number, options):
    separable = strategies.separable(number_type=number, bias=options["bias"])
    laws.converges(data.draw(separable), rule, **options)


@every_rule
@given(numbers.flatmap(lambda n: strategies.inseparable(number_type=n)), conventions)
def test_every_rule_refuses_inseparable_data(rule, data, options):
    with pytest.raises(NotSeparable) as caught:
        fit(data, rule, max_updates=20, **options)
    assert_proof(caught.value.proof, data, options["bias"])


@given(st.data(), conventions)
def test_novikoff(data, options):
    pairs, u = data.draw(strategies.separated(bias=options["bias"]))
    laws.novikoff(pairs, trace(pairs, **options), u, bias=options["bias"])


@every_rule
@given(hyps, samples)
def test_purity(rule, h, s):
    laws.pure(rule, h, s)


@every_rule
@given(numbers.flatmap(lambda n: strategies.inseparable(number_type=n)), st.booleans())
def test_two_halves_equal_the_whole(rule, data, bias):
    laws.resumes(data, rule, bias=bias)


@given(hyps, samples, cs)
def test_the_loss_after_an_update(h, s, c):
    laws.pa_loss(pa, h, s)
    laws.pa1_loss(pa1(c), h, s, c)
    laws.pa2_loss(pa2(c), h, s, c)
    for rule in pa, pa1(c), pa2(c):
        laws.passive(rule, h, s)


@given(strategies.separable(number_type=Fraction))
def test_the_pa_bound(data):
    laws.pa_bound(data, separate(data))


@given(any_data, hyps, cs, st.booleans())
def test_the_soft_pa_bounds(data, u, c, bias):
    laws.pa1_bound(data, u, c, bias=bias)
    laws.pa2_bound(data, u, c, bias=bias)
