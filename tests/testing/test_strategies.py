import re
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import HealthCheck, Phase, find, given, settings
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from perceptron_fp import NotSeparable, fit, pla, score, separate, trace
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
    unshrunk = settings(max_examples=500, phases=[Phase.generate])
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


def drawn(strategy, count=300):
    found = []

    @settings(max_examples=count, suppress_health_check=list(HealthCheck))
    @given(strategy)
    def keep(value):
        found.append(value)

    keep()
    return found


@pytest.mark.parametrize("number", [int, float])
def test_most_sets_have_both_classes_and_many_take_long(number):
    sets = drawn(strategies.separable(number_type=number))
    assert sum(len({y for _, y in each}) == 2 for each in sets) >= 0.8 * len(sets)
    assert sum(len(list(trace(each))) >= 20 for each in sets) >= 0.15 * len(sets)


def test_a_query_is_often_on_the_boundary():
    cases = drawn(strategies.queries(order="cyclic", ties="mistake"))
    scores = [score(fit(samples, order="cyclic", ties="mistake"), xs) for samples, xs in cases]
    assert 0.25 < scores.count(0) / len(scores) < 0.75


def test_a_wrong_tie_rule_shrinks_to_a_small_case():
    samples, xs = find(
        strategies.queries(),
        lambda case: (score(fit(case[0]), case[1]) >= 0) != pla(case[0])(case[1]),
    )
    assert len(samples) <= 3
    assert all(abs(x) <= 2 for row in [xs, *(row for row, _ in samples)] for x in row)


@every_type
@given(st.data())
def test_an_update_has_one_width(number, data):
    h, s = data.draw(strategies.updates(number_type=number))
    assert len(h.ws) == len(s.a.xs)
    assert {type(x) for x in (*h.ws, *s.a.xs[1:])} == {number}


def test_an_unknown_keyword():
    with pytest.raises(TypeError, match="'min_size'"):
        strategies.updates(min_size=2)


def test_mypy_sees_the_types(tmp_path):
    api = pytest.importorskip("mypy.api")
    (path := tmp_path / "user.py").write_text(
        "from perceptron_fp import fit, pla\n"
        "from perceptron_fp.testing import strategies\n"
        "samples, xs = strategies.queries().example()\n"
        "answer: bool = pla(samples, order='cyclic', ties='true')(xs)\n"
        "fit(samples, order='cylic')\n"
        "fit(samples, ties='False')\n"
        "text: str = strategies.separable().example()[0][1]\n"
    )
    report = api.run([str(path), "--follow-imports=silent"])[0]
    assert re.findall(r":(\d+): error", report) == ["5", "6", "7"], report
