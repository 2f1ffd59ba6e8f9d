import math
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_fp import Hyp, NotConverged, NotSeparable, fit, separate
from perceptron_fp.separability import certificates

from .common import AND, VERSICOLOR, XOR, F, T, assert_proof, margins, signed


def verdict(samples, bias=True):
    """Whether `separate` finds a separator, once its certificate has been checked."""
    try:
        h = separate(samples, bias=bias)
    except NotSeparable as error:
        assert_proof(error.proof, samples, bias)
        return False
    assert set(map(type, h.ws)) == {Fraction}
    assert min(margins(h.ws, samples, bias)) >= 1
    assert bias or h.ws[0] == 0
    return True


CASES = {
    "and": (AND, True),
    "xor": (XOR, False),
    "duplicates": (AND * 5, True),
    "one point, both labels": ([([1, 2], T), ([1, 2], F)], False),
    "collinear": ([([i, 2 * i], i > 2) for i in range(6)], True),
    "collinear, mixed": ([([i, 2 * i], i == 2) for i in range(6)], False),
    "constant columns": ([([*xs, 7, 0], y) for xs, y in AND], True),
    "one class": ([([1], F), ([-1], F)], True),
    "no features": ([([], T), ([], F)], False),
    "wide": ([([pow(i + 2, j, 101) for j in range(300)], i % 2) for i in range(6)], True),
    "wide, inseparable": ([(xs * 100, y) for xs, y in XOR], False),
    "neighbouring floats": ([([1.0], F), ([math.nextafter(1.0, 2)], T)], True),
    "extremes": ([([5e-324, 1e308], F), ([1e-323, 1e308], T)], True),
    "all types": ([([Fraction(1, 10), 2**80 + 1], F), ([0.1, Decimal(2**80 + 1)], T)], True),
    "iris": (VERSICOLOR, False),
    "iris without row 83": (VERSICOLOR[:33] + VERSICOLOR[34:], True),
}


@pytest.mark.parametrize(("samples", "separable"), CASES.values(), ids=CASES)
def test_verdicts(samples, separable):
    assert verdict(samples) == separable


def test_no_samples():
    assert separate([]) == Hyp(())


def test_the_proof_in_words():
    words = "True samples 1, 2 and False samples 0, 3 average to the same point"
    with pytest.raises(ValueError, match=words) as caught:
        separate(XOR)
    assert caught.value.proof == dict.fromkeys(range(4), Fraction(1, 2))


def test_breast_cancer_is_separable():
    X, y = pytest.importorskip("sklearn.datasets").load_breast_cancer(return_X_y=True)
    assert verdict(list(zip(X.tolist(), y.tolist())))


@pytest.mark.parametrize("answer", [[1, 1, 1, 1], {0: Fraction(1)}])
def test_a_wrong_answer_is_never_handed_out(monkeypatch, answer):
    def solve(columns, height):
        yield 0
        return answer

    monkeypatch.setattr(certificates, "solve", solve)
    with pytest.raises(RuntimeError, match="failed its check"):
        separate(XOR)


def small_tables(width):
    rows = st.lists(st.integers(-2, 2), min_size=width, max_size=width)
    return st.lists(st.tuples(rows, st.booleans()), min_size=1, max_size=12)


def linprog_finds_weights(samples, bias, least):
    linprog = pytest.importorskip("scipy.optimize").linprog
    A = [[-float(z) for z in zs] for zs in signed(samples, bias)]
    return linprog([0] * len(A[0]), A, [-m for m in least], bounds=(None, None)).status == 0


@settings(max_examples=300)
@given(st.integers(1, 5).flatmap(small_tables), st.booleans())
def test_verdicts_agree_with_linprog(samples, bias):
    assert verdict(samples, bias) == linprog_finds_weights(samples, bias, [1] * len(samples))


@settings(max_examples=200)
@given(st.integers(1, 3).flatmap(small_tables))
def test_without_a_bias_fit_claims_only_what_is_so(samples):
    try:
        fit(samples, bias=False, max_updates=0)
        passable = True
    except NotConverged as error:
        passable = error.separable
    except NotSeparable as error:
        assert_proof(error.proof, samples, bias=False)
        assert any(samples[i][1] for i in error.proof)
        passable = False
    assert passable == linprog_finds_weights(samples, False, [int(y) for _, y in samples])
