import pickle
from fractions import Fraction
from itertools import count, islice

import pytest
from hypothesis import given

from perceptron_fp import Hyp, NotSeparable, exact, fit, learn, lift, pa, trace
from perceptron_fp.examples.learning_from_data import mean_updates
from perceptron_fp.teaching import averaged, mistake_bound, pocket, table
from perceptron_fp.teaching.notation import numeral
from perceptron_fp.testing import strategies

from .common import AND, VERSICOLOR, XOR, F, T, every_rule


def test_the_table_of_and():
    key = table(AND)
    assert key.rows[:3] == (
        ("1", "3", "(1, 1)", "True", "0", "+1", "(1, 1, 1)"),
        ("2", "0", "(0, 0)", "False", "1", "-1", "(0, 1, 1)"),
        ("3", "1", "(0, 1)", "False", "1", "-1", "(-1, 1, 0)"),
    )
    *lines, footer = str(key).splitlines()
    assert len(set(map(len, lines))) == 1
    assert footer == table(AND, max_rows=10).footer == "10 updates in all."
    assert key._repr_html_().count("<tr>") == 11


def test_an_online_table_in_fractions():
    key = table(exact([([1, 1], T), ([3, 3], T), ([0, 0], F)]), pa, online=True)
    assert key.rows == (
        ("1", "0", "(1, 1)", "True", "0", "+1/3", "(1/3, 1/3, 1/3)"),
        ("2", "2", "(0, 0)", "False", "1/3", "-4/3", "(-1, 1/3, 1/3)"),
    )


def test_a_users_rule_shows_its_step_as_a_vector():
    assert table([([2], T)], lambda h, s: Hyp([3, 4])).rows[0][5] == "(3, 4)"


def test_endless_runs_are_cut():
    endless = (([1], i % 2 == 0) for i in count())
    for key in table(XOR), table(endless, online=True), table(exact(VERSICOLOR), pa):
        assert len(key.rows) == 50
        assert "Cut after 50" in key.footer
        assert max(map(len, str(key).splitlines())) < 400


def test_huge_fractions_print_short():
    assert numeral(Fraction(10**5000 + 1, 3 * 10**5000)) == "≈0.333333"
    assert numeral(12345678.0) == "12345678"


def test_the_mistake_bound():
    bound = mistake_bound(iter(AND), Hyp([-1.5, 1, 1]))
    assert (bound, bound.margin, bound.radius_squared) == (51, Fraction(1, 2), 3)
    assert "margin, 1/2, is the least y·score under u = (-3/2, 1, 1)" in str(bound)
    assert str(pickle.loads(pickle.dumps(bound))) == str(bound)
    with pytest.raises(ValueError, match="sample 2 has y·score = 0"):
        mistake_bound(AND, fit(AND))
    with pytest.raises(ValueError, match="bias"):
        mistake_bound(AND, Hyp([-1.5, 1, 1]), bias=False)
    with pytest.raises(NotSeparable):
        mistake_bound(XOR)


@given(strategies.separable())
def test_the_bound_that_it_finds_holds(samples):
    assert len(list(trace(samples, ties="mistake"))) <= mistake_bound(samples)


@every_rule
@given(strategies.inseparable(number_type=float))
def test_the_pocket_holds_the_earliest_best(rule, samples):
    seen = [Hyp([0] * (len(samples[0][0]) + 1)), *(h for _, h in islice(trace(samples, rule), 9))]
    errors = [sum(lift(h)(xs) != y for xs, y in samples) for h in seen]
    assert pocket(iter(samples), rule, updates=9) == seen[errors.index(min(errors))]


def test_the_pocket_on_separable_data_is_the_fit():
    assert pocket(AND, updates=1000, ties="mistake") == Hyp([-4, 3, 2])


@every_rule
@given(strategies.inseparable(number_type=Fraction, max_size=5))
def test_averaged_is_the_mean_after_each_sample(rule, samples):
    twice = samples * 2
    hyps = [learn(twice[: i + 1], rule).ws for i in range(len(twice))]
    assert averaged(iter(samples), rule, passes=2).ws == tuple(
        sum(ws) / len(twice) for ws in zip(*hyps)
    )


def test_bad_counts():
    with pytest.raises(ValueError, match="passes"):
        averaged(AND, passes=0)
    with pytest.raises(ValueError, match="updates"):
        pocket(AND, updates=-1)


def test_learning_from_data():
    assert 8 < mean_updates(10) < 12
    assert 90 < mean_updates(100) < 130
