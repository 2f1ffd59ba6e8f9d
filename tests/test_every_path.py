"""No path ignores what it does not know, and a learned tie rule goes wherever its weights do."""

import pickle
from dataclasses import dataclass

import pytest

from perceptron_fp import Hyp, fit, kernel, learn, lift, multiclass, pa, pla, trace
from perceptron_fp.passive_aggressive import PA
from perceptron_fp.runs.method import Method
from perceptron_fp.runs.orders import ORDERS
from perceptron_fp.teaching import averaged, pocket, table
from perceptron_fp.testing import laws

from .common import AND, T

ROWS, LABELS = map(list, zip(*AND))


@pytest.fixture
def fast():
    return pytest.importorskip("perceptron_fp.fast", exc_type=ImportError)


def test_a_new_order(monkeypatch, fast):
    monkeypatch.setitem(ORDERS, "reverse", lambda count, seed: lambda _: reversed(range(count)))
    assert learn(AND, order="reverse") == learn(AND[::-1]) != learn(AND)
    assert fit(AND, order="reverse") == fit(AND[::-1])
    for learner in fast.fit, fast.learn:
        for order in "reverse", "batch":
            with pytest.raises(ValueError, match=f"does not compile order='{order}'"):
                learner(ROWS, LABELS, order=order)


def test_a_new_option(fast):
    @dataclass(frozen=True)
    class Longer(Method):
        decay: float = 0

    with pytest.raises(ValueError, match="does not compile decay=2"):
        fast.learners.setup_for(Longer(decay=2))


class Half(PA):
    def size(self, loss, norm):
        return loss / norm / 2


class Replaced(PA):
    def __call__(self, h, s):
        return Hyp([7, 7])


def test_a_subclass_of_a_rule(fast):
    one = [([1], T)]
    assert learn(one, Half()).ws == (0.25, 0.25)
    assert kernel.learn(one, Half(), kernel=kernel.linear).support == (((1,), 0.25),)
    assert table(one, Replaced(), online=True).rows[0][5] == "(7, 7)"
    for rule in Half(), Replaced():
        with pytest.raises(TypeError, match=type(rule).__name__):
            fast.learn([[1]], [1], rule)
    with pytest.raises(TypeError, match="no kernel form"):
        kernel.learn(one, Replaced(), kernel=kernel.linear)
    with pytest.raises(TypeError, match="no multiclass form"):
        multiclass.learn(one, Replaced())


@pytest.mark.parametrize(
    "learner",
    [
        lambda: fit(AND, ties="true"),
        lambda: learn(AND, passes=9, ties="true"),
        lambda: list(trace(AND, ties="true"))[-1].hyp,
        lambda: pocket(AND, passes=9, ties="true"),
        lambda: averaged(AND, start=Hyp([-3, 2, 1]), ties="true"),
        lambda: learn(AND, start=fit(AND, ties="true")),
        lambda: pickle.loads(pickle.dumps(fit(AND, ties="true"))),
        lambda: eval(repr(fit(AND, ties="true"))),
    ],
)
def test_a_hypothesis_classifies_as_it_was_trained(learner):
    h = learner()
    assert list(map(lift(h), ROWS)) == LABELS
    assert len({h, Hyp([-3, 2, 1])}) == 1
    assert not any(map(lift(h, ties="false"), ROWS))
    laws.fits(h, AND)


def test_so_do_the_other_forms(fast):
    assert list(map(pla(AND, ties="true"), ROWS)) == LABELS
    assert (
        list(map(kernel.lift(kernel.fit(AND, kernel=kernel.linear, ties="true")), ROWS)) == LABELS
    )
    for h in fast.fit(ROWS, LABELS, ties="true"), fast.learn(ROWS, LABELS, passes=9, ties="true"):
        assert fast.predict(h, ROWS).tolist() == LABELS
    assert learn([([1.0], T)], pa, ties="true").ties == "true"


def test_frames_that_would_be_misread(fast):
    pandas, polars = map(pytest.importorskip, ["pandas", "polars"])
    with pytest.raises(TypeError, match=r"sample 0: .*index=False"):
        fit(zip(pandas.DataFrame(ROWS).itertuples(), LABELS))
    with pytest.raises(TypeError, match=r"collect\(\)"):
        fast.fit(polars.DataFrame(ROWS, orient="row").lazy(), LABELS)
