import pickle
from copy import copy, deepcopy
from fractions import Fraction
from itertools import count, islice

import pytest
from hypothesis import given

from perceptron_fp import (
    Hyp,
    NotSeparable,
    at_rate,
    exact,
    fit,
    kernel,
    learn,
    lift,
    pa,
    pa1,
    trace,
)
from perceptron_fp.examples.learning_from_data import mean_updates
from perceptron_fp.teaching import averaged, mistake_bound, mistakes, pocket, table
from perceptron_fp.teaching.notation import numeral
from perceptron_fp.testing import strategies

from .common import AND, THREE, TIES, VERSICOLOR, XOR, F, T, every_rule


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
        ("1", "0", "(1, 1)", "True", "0", "1", "3", "+1/3", "(1/3, 1/3, 1/3)"),
        ("2", "2", "(0, 0)", "False", "1/3", "4/3", "1", "-4/3", "(-1, 1/3, 1/3)"),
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
    assert bound.distance == pytest.approx(17**-0.5)
    for twin in pickle.loads(pickle.dumps(bound)), copy(bound), deepcopy(bound):
        assert (twin, vars(twin)) == (bound, vars(bound))
    assert (f"{bound}", f"{bound:.1f}", f"{bound:>5}") == (str(bound), "51.0", " 51.0")
    with pytest.raises(ValueError, match="sample 2 has y·score = 0"):
        mistake_bound(AND, fit(AND))
    with pytest.raises(ValueError, match="bias"):
        mistake_bound(AND, Hyp([-1.5, 1, 1]), bias=False)
    with pytest.raises(NotSeparable):
        mistake_bound(XOR)


def test_the_default_bound_is_the_tightest():
    bound = mistake_bound(THREE)
    assert (bound, bound.separator) == (117, Hyp([-2, 0.5, 0.5]))
    assert bound.distance == pytest.approx(2**0.5 / 3)


def test_the_bound_prints_floats_as_floats():
    assert "u = (0.5, -0.7)" in str(mistake_bound([([0], T), ([1], F)], Hyp([0.5, -0.7])))
    assert "R² = 1.09 " in str(mistake_bound([([0.1], T), ([0.3], F)]))
    assert "R² = 10/9 " in str(mistake_bound([([Fraction(1, 3)], T)]))


def test_visits_from_a_start():
    key = table(THREE, visits=True, passes=2, start=Hyp([0, 1, 1]), ties="mistake")
    assert key.header[:3] + key.header[6:7] == ("update", "pass", "sample", "passed")
    assert [(*row[:3], *row[5:]) for row in key.rows[:5]] == [
        ("start", "", "", "", "", "", "(0, 1, 1)"),
        ("", "1", "0", "6", "yes", "", "(0, 1, 1)"),
        ("", "1", "1", "7", "yes", "", "(0, 1, 1)"),
        ("1", "1", "2", "2", "no", "-1", "(-1, 0, 0)"),
        ("2", "2", "0", "-1", "no", "+1", "(0, 3, 3)"),
    ]
    assert key.footer == "6 visits and 3 updates in all."
    assert table(THREE, start=Hyp([0, 0, 0])) == table(THREE)


def test_each_restart_begins_a_pass():
    rows = table([([1], T), ([-2], T)], visits=True).rows
    assert [row[1:3] for row in rows] == [
        ("1", "0"),
        ("2", "0"),
        ("2", "1"),
        ("3", "0"),
        ("3", "1"),
    ]


def test_the_kernel_form_counts_the_updates_on_each_sample():
    dual, primal = table(THREE, kernel=kernel.linear), table(THREE)
    assert [row[:-1] for row in dual.rows] == [row[:-1] for row in primal.rows]
    assert dual.rows[-1][-1] == "(2, 0, -5)"  # as in Li Hang's book, but with their signs


def test_users_text_stays_text():
    key = table([("<b>|$_\\%", T)], kernel=lambda a, b: 1)
    assert r"'\<b\>\|\$\_\\\\%'" in key.to_markdown()
    assert r"\textless{}b\textgreater{}\textbar{}\$\_\textbackslash{}" in key.to_latex()
    assert "<b>" not in key._repr_html_()


def test_markdown_and_latex():
    key = table([([-1e-17, 2 / 3], T)])
    assert key.to_markdown().splitlines()[1:3] == [
        "|" + " --: |" * 7,
        "| 1 | 0 | (-1e-17, ≈0.666667) | True | 0 | +1 | (1, -1e-17, ≈0.666667) |",
    ]
    assert r"$(-1\times 10^{-17}, {\approx}0.666667)$ & True & $0$ & $+1$" in key.to_latex()


def test_mistakes_in_each_pass():
    assert mistakes(AND, passes=8) == [1, 3, 3, 2, 1, 0, 0, 0]
    assert mistakes(iter(XOR), passes=4, ties="mistake") == [4] * 4
    assert mistakes([([0], F)], pa, passes=2) == [0, 0]  # an update on a loss is no mistake
    assert mistakes([([0], T)], passes=3, bias=False) == [1, 1, 1]


@given(strategies.separable())
def test_the_bound_that_it_finds_holds(samples):
    assert len(list(trace(samples, ties="mistake"))) <= mistake_bound(samples)


@every_rule
@given(strategies.inseparable(number_type=float))
def test_the_pocket_holds_the_earliest_best(rule, samples):
    run = trace(samples, rule, order="cyclic")
    seen = [Hyp([0] * (len(samples[0][0]) + 1)), *(h for _, h in islice(run, 9))]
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


GATES = [[(xs, (k >> i) % 2 == 1) for i, (xs, _) in enumerate(AND)] for k in (1, 7, 8, 14, 2, 11)]


@pytest.mark.parametrize("gate", GATES)
@pytest.mark.parametrize("ties", TIES)
@pytest.mark.parametrize("order", ["restart", "cyclic"])
def test_at_a_tenth_the_key_is_the_one_in_whole_numbers(gate, ties, order):
    options = {"order": order, "ties": ties}
    key, whole = table(gate, at_rate(0.1), **options), list(trace(gate, **options))
    assert [row[1] for row in key.rows] == [str(update.index) for update in whole]
    assert key.rows[-1][-1] == f"({', '.join(f'{w / 10:g}' for w in whole[-1].hyp.ws)})"
    in_floats = [update.index for update in trace(gate, at_rate(0.1), **options)]
    assert ("rounding decides" in key.footer) == (in_floats != [update.index for update in whole])
    assert mistakes(gate, at_rate(0.1), passes=9, **options) == mistakes(gate, passes=9, **options)


def test_a_float_parameter_beside_exact_samples_is_read_as_it_prints():
    tenth = Fraction(1, 10)
    assert table(exact(AND, decimal=True), at_rate(0.1)).rows[0][5] == "+1/10"
    assert learn(exact([([0], T)]), pa1(0.1)).ws == (tenth, 0)
    assert fit(exact([([0], T)]), at_rate(0.1), margin=0.3, ties="true").ws == (3 * tenth, 0)


@pytest.mark.parametrize("gate", GATES)
def test_the_ties_of_pa_are_exact_in_a_count_of_mistakes(gate):
    assert mistakes(gate, pa, passes=6, ties="mistake") == mistakes(
        exact(gate), pa, passes=6, ties="mistake"
    )


def test_the_table_names_the_bias():
    assert table(AND).header[-1] == "new weights (bias first)"


def test_the_pocket_goes_on_past_a_clash():
    samples = [([0], T), ([0], F), *(([x], x > 0) for n in range(1, 11) for x in (n, -n))]
    h = pocket(samples, updates=5000)
    assert sum(lift(h)(xs) != y for xs, y in samples) == 1
