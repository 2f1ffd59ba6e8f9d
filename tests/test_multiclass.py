import pickle
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import perceptron_fp as core
from perceptron_fp import Hyp, NotConverged, NotSeparable, adjust, at_rate, exact, multiclass, pa
from perceptron_fp.multiclass import MultiHyp, fit, learn, lift, pla, scores, trace
from perceptron_fp.teaching import averaged, pocket, table
from perceptron_fp.testing import strategies

from .common import every_rule

ABC = [([2, 1], "a"), ([-1, 2], "b"), ([0, -1], "c")]
ties = st.sampled_from(["first", "mistake"])


def rows(h):
    return [each.ws for each in h.hyps]


def test_one_pass():
    h = learn(ABC)
    assert (h.classes, rows(h)) == (("a", "b", "c"), [(-2, 1, -1), (1, -1, 2), (1, 0, -1)])
    assert scores(h, [1, 1]) == (-2, 2, 0)
    assert [update.index for update in trace(ABC)][:2] == [1, 0]
    assert learn(ABC[2:], start=learn(ABC[:2], classes="abc")) == h == pickle.loads(pickle.dumps(h))
    assert table(ABC, classes="abc", online=True).rows[1][3:] == (
        "c",
        "a: 1, b: -1, c: 0",
        "c: +1, a: -1",
        "a: (-2, 1, -1), b: (1, -1, 2), c: (1, 0, -1)",
    )


def test_pa_works_against_the_strongest_other_class():
    a = Fraction(1, 12), Fraction(1, 6), Fraction(1, 12)
    h = learn([([Fraction(2), 1], "a")], pa, classes="abc")
    assert rows(h) == [a, tuple(-w for w in a), (0, 0, 0)]


@pytest.mark.parametrize(("rule", "factor"), [(adjust, 2), (pa, 1)])
@given(strategies.inseparable(number_type=Fraction), ties)
def test_two_classes_are_the_core(rule, factor, samples, ties):
    false, true = rows(learn(samples, rule, classes=[False, True], passes=2, ties=ties))
    h = core.learn(samples, rule, passes=2, ties=ties.replace("first", "false"))
    assert [t - f for t, f in zip(true, false)] == [factor * w for w in h.ws]


@every_rule
@given(
    st.data(),
    st.sampled_from([int, float, Decimal]),
    st.sampled_from(["restart", "cyclic"]),
    ties,
    st.booleans(),
)
def test_pla_agrees_with_every_sample(rule, data, number, order, ties, bias):
    classes = data.draw(st.sampled_from([2, 4, ["x", (1, 2), None]]))
    samples = data.draw(
        strategies.separable(classes=classes, number_type=number, bias=bias, max_size=6)
    )
    listed = None if isinstance(classes, int) else classes
    classify = pla(samples, rule, classes=listed, order=order, ties=ties, bias=bias)
    assert [classify(xs) for xs, _ in samples] == [y for _, y in samples]


@given(strategies.separable(classes=3, max_size=5), st.sampled_from(["cyclic", "batch"]))
def test_a_margin_and_a_batch(samples, order):
    h = fit(samples, at_rate(0.5), classes=range(3), margin=2, order=order, ties="mistake")
    for xs, y in samples:
        each = list(scores(h, xs))
        assert each.pop(y) > max(each) + 2


@given(strategies.inseparable(min_features=2, max_features=2), ties, st.booleans())
def test_a_proof_is_updates_that_cancel(pairs, ties, bias):
    samples = [([9, 9], "a"), *((xs, "b" if y else "c") for xs, y in pairs)]
    with pytest.raises(NotSeparable, match="cancel out") as caught:
        fit(samples, ties=ties, bias=bias, max_updates=50)
    total = {name: [0, 0, 0] for name in "abc"}
    for (i, other), c in caught.value.proof.items():
        assert c > 0
        for j, x in enumerate([bias, *samples[i][0]]):
            total[samples[i][1]][j] += c * x
            total[other][j] -= c * x
    assert list(total.values()) == [[0, 0, 0]] * 3


def test_without_a_bias_the_earliest_class_may_win_by_a_draw():
    samples = [([0], "a"), ([1], "b"), ([-1], "c")]
    with pytest.raises(NotConverged, match="is separable") as caught:
        fit(samples, bias=False, max_updates=0)
    assert caught.value.hyp == MultiHyp("abc", [Hyp([0, 0])] * 3)
    with pytest.raises(NotSeparable):
        fit(samples, bias=False, ties="mistake")


def test_the_other_results():
    visits = [learn(ABC[:n], classes="abc").ws for n in (1, 2, 3)]
    assert averaged(ABC, classes="abc").ws == tuple(Fraction(sum(ws), 3) for ws in zip(*visits))
    assert [lift(pocket(ABC, passes=9, classes="abc"))(xs) for xs, _ in ABC] == list("abc")


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (lambda: fit(ABC, classes="ab"), "sample 2: the label 'c' is not one of the classes"),
        (lambda: fit([([1], [2])]), "sample 0: .*not hashable"),
        (lambda: fit([([1], 1), ([2], float("nan"))]), "sample 1: the label is NaN"),
        (lambda: fit([([1], 1), ([2], "a")]), "classes="),
        (lambda: fit([]), "classes="),
        (lambda: fit(ABC, classes="aabc"), "each once"),
        (lambda: fit(ABC, ties="true"), "ties must be one of 'first', 'mistake'"),
        (lambda: fit(ABC, lambda h, s: h), "no multiclass form"),
        (lambda: fit(ABC, start=Hyp([0, 0, 0])), "expected MultiHyp"),
        (lambda: multiclass.learn(ABC, epochs=2), r"^learn\(\) got"),
        (lambda: lift(core.fit(exact([([1], 1)]))), "expected MultiHyp"),
    ],
)
def test_bad_input_is_named(job, message):
    with pytest.raises((TypeError, ValueError), match=message):
        job()
