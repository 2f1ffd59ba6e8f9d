import math
from decimal import Decimal, FloatOperation, Inexact, localcontext
from fractions import Fraction
from itertools import combinations
from operator import mul
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_fp import Hyp, NotConverged, NotSeparable, exact, fit, separate, widest
from perceptron_fp.separability import equations, solver
from perceptron_fp.separability.certificates import constraint, proves
from perceptron_fp.testing import strategies

from .common import AND, MIDPOINT, ROOT, VERSICOLOR, XOR, F, T, assert_proof, margins, signed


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


@pytest.mark.parametrize("find", [separate, widest])
@pytest.mark.parametrize("members", [{0: 1}, {0: 1, 1: 1, 2: 1}])
def test_a_wrong_answer_is_never_handed_out(monkeypatch, find, members):
    def solve(columns, height, numbers, slack, hint):
        yield 0
        return {i: Fraction(c) for i, c in members.items()}, [1] * height

    monkeypatch.setattr(solver, "solve", solve)
    with pytest.raises(RuntimeError, match="failed its check"):
        find(XOR)


@pytest.mark.parametrize(("samples", "separable"), CASES.values(), ids=CASES)
def test_the_exact_search_needs_no_help(monkeypatch, samples, separable):
    monkeypatch.setattr(solver, "arithmetics", lambda: [(solver.FRACTIONS, None)])
    assert verdict(samples) == separable


@pytest.mark.parametrize("noise", [0, 0.1])
def test_ordinary_data_needs_only_floats(monkeypatch, noise):
    draw = Random(0)
    rows = [[draw.gauss(0, 10.0 ** (j - 8)) for j in range(20)] for _ in range(300)]
    samples = [(xs, (xs[0] > xs[1] / 10) != (draw.random() < noise)) for xs in rows]
    samples[0][0][5] = 1e10
    monkeypatch.setattr(solver, "arithmetics", lambda: [(solver.FLOATS, None)])
    assert verdict(samples) == (not noise)


def test_a_value_that_the_prime_divides():
    samples = [([equations.PRIME], T), ([-equations.PRIME], F)]
    assert widest(samples).ws == (0, Fraction(1, equations.PRIME))


def test_the_callers_decimal_context_plays_no_part():
    with localcontext(prec=2, traps=[Inexact, FloatOperation]):
        assert verdict(CASES["neighbouring floats"][0])


def test_the_same_answers_in_every_python():
    with pytest.raises(NotSeparable) as caught:
        separate(VERSICOLOR)
    assert str(caught.value) in (ROOT / "README.md").read_text("utf-8")


def shortest_by_trying_every_set(samples, bias):
    """The widest separator is the shortest w that some independent samples pin at a score of 1."""
    zs, found = signed(samples, bias), []
    for size in range(1, len(zs[0]) + 1):
        for chosen in combinations(zs, size):
            rows = [[sum(map(mul, a, b)) for b in chosen] + [Fraction(1)] for a in chosen]
            for i in range(size):
                if not (pivot := rows[i][i]):
                    break
                rows[i] = [v / pivot for v in rows[i]]
                for k in set(range(size)) - {i}:
                    rows[k] = [v - rows[k][i] * u for v, u in zip(rows[k], rows[i])]
            else:
                w = [sum(row[-1] * z for row, z in zip(rows, zs_j)) for zs_j in zip(*chosen)]
                found += [w] * (min(margins(w, samples, bias)) >= 1)
    return tuple(min(found, key=lambda w: sum(map(mul, w, w))))


@given(st.data(), st.booleans(), st.sampled_from([1, 0.1, 1e-9, 1e9]))
def test_widest_is_the_shortest(data, bias, unit):
    drawn = data.draw(strategies.separable(max_size=7, max_features=3, bias=bias))
    samples = [([x * unit for x in xs], y) for xs, y in drawn]
    assert widest(samples, bias=bias).ws == shortest_by_trying_every_set(samples, bias)


def test_widest_gives_the_proof_too():
    with pytest.raises(NotSeparable) as caught:
        widest(VERSICOLOR)
    assert_proof(caught.value.proof, VERSICOLOR)


def test_floats_as_they_print():
    assert verdict(MIDPOINT)
    with pytest.raises(NotSeparable) as caught:
        separate(exact(MIDPOINT, decimal=True))
    assert caught.value.proof == {0: Fraction(1, 2), 1: 1, 2: Fraction(1, 2)}


def test_float32_prints_shorter():
    row = pytest.importorskip("numpy").array([0.1], "float32")
    assert exact([(row, T), (iter(row), T)], decimal=True) == [((Fraction(1, 10),), T)] * 2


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


def test_only_a_true_proof_is_confirmed():
    def holds(proof, samples, ties="mistake"):
        constraints = [constraint(enumerate(xs), y, False, ties) for xs, y in samples]
        return proves({i: Fraction(c) for i, c in proof.items()}, constraints)

    clash = [([1], T), ([2], F), ([3], T)]
    assert holds({0: 2, 1: 1}, clash)
    assert not holds({0: 1, 1: 1}, clash)  # they do not cancel
    assert not holds({0: 3, 2: -1}, clash)  # a weight is negative
    assert not holds({0: 1, 1: 1}, [([1], F), ([-1], F)], "false")  # both may score 0
