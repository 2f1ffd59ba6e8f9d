"""The right value for each way in which real perceptrons go wrong."""

from fractions import Fraction

import pytest

from perceptron_fp import NotSeparable, exact, fit, learn, lift, pa, pa1, pa2, score, trace

from .common import F, T

FITS = {
    "the bias moves once, in full": ([([2, 3], T)], {}, (1, 2, 3)),
    "the bias moves the right way": ([([0], T)], {}, (1, 0)),
    "a score of 0 updates": ([([2], T)], {}, (1, 2)),
    "the tie rule": ([([2], F)], {}, (0, 0)),
    "the other tie rule": ([([2], F)], {"ties": "mistake"}, (-1, -2)),
    "the order": ([([0, 0], T), ([1, 2], F), ([1, 0], T)], {}, (2, 0, -2)),
    "the other order": ([([0, 0], T), ([1, 2], F), ([1, 0], T)], {"order": "cyclic"}, (1, 0, -2)),
    "a label of 0 moves the weights": ([([1], 1), ([2], 0)], {}, (2, -1)),
    "-1 is False": ([([1], 1), ([2], -1)], {}, (2, -1)),
    "the sign of the update": ([([1], T)], {}, (1, 1)),
}
PASSES = {
    "the bias is in the norm": (pa, 1, True, (Fraction(1, 2),) * 2),
    "PA-II has 1/(2C)": (pa2(3), 1, True, (Fraction(6, 13),) * 2),
    "zero features still move the bias": (pa1(1), 0, True, (1, 0)),
    "a zero norm changes nothing": (pa, 0, False, (0, 0)),
}


@pytest.mark.parametrize(("samples", "options", "weights"), FITS.values(), ids=FITS)
def test_fit(samples, options, weights):
    assert fit(samples, **options).ws == weights


@pytest.mark.parametrize(("rule", "x", "bias", "weights"), PASSES.values(), ids=PASSES)
def test_learn(rule, x, bias, weights):
    assert learn(exact([([x], T)]), rule, bias=bias).ws == weights
    assert learn([([x], T)], rule, bias=bias).ws == pytest.approx(weights)


@pytest.mark.parametrize(("x", "updates"), [(3, 23), (32, 2082)])
def test_no_early_stop_and_no_hidden_cap(x, updates):
    samples = [([x], F), ([x + 1], T)]
    assert fit(samples).ws == (-x, 1)
    assert len(list(trace(samples))) == updates


@pytest.mark.parametrize("y", [T, F])
def test_the_input_is_unchanged(y):
    samples = [([4, 5], y)]
    fit(samples, bias=False)
    assert samples == [([4, 5], y)]


def test_narrow_ints_do_not_wrap():
    row = pytest.importorskip("numpy").array([12], "int8")
    h = fit([(row, T)])
    assert (lift(h)(row), score(h, row)) == (True, 145)


def test_inseparable_data():
    with pytest.raises(NotSeparable):
        fit([([1], T), ([1], F)])
