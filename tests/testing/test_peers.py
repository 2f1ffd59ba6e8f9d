"""The oracle on real code."""

import numpy as np
import pytest
from mlxtend import classifier
from river import linear_model
from river.linear_model import PAClassifier
from scipy.sparse import csr_matrix
from sklearn.linear_model import Perceptron, SGDClassifier

from perceptron_fp import pa, pa1, pa2
from perceptron_fp.testing import Inconclusive, Mismatch, audit, check, check_classifier

C = 0.7


def scikit_learn(name, intercept):
    def candidate(samples):
        options = {"penalty": None, "fit_intercept": intercept, "shuffle": False}
        model = SGDClassifier(loss="hinge", learning_rate=name, eta0=C, **options)
        X = [xs if intercept else [1, *xs] for xs, _ in samples]
        model.partial_fit(X, [y for _, y in samples], classes=[False, True])
        return [*model.intercept_, *model.coef_[0]] if intercept else model.coef_[0]

    return candidate


def river(mode, intercept):
    def candidate(samples):
        model = PAClassifier(C=C, mode=mode, learn_intercept=intercept)
        for xs, y in samples:
            model.learn_one(dict(enumerate(xs if intercept else [1, *xs])), y)
        return [model.intercept] * intercept + list(model.weights.values())

    return candidate


every_peer = pytest.mark.parametrize(
    ("peer", "variant", "rule"),
    [
        (scikit_learn, "pa1", pa1(C)),
        (scikit_learn, "pa2", pa2(C)),
        (river, 0, pa),
        (river, 1, pa1(C)),
        (river, 2, pa2(C)),
    ],
)


@every_peer
def test_pa_passes_with_a_1_prepended(peer, variant, rule):
    check(peer(variant, intercept=False), rule, online=True)


@every_peer
def test_their_own_intercept_is_diagnosed(peer, variant, rule):
    with pytest.raises(Mismatch, match="1 is left out of the norm"):
        check(peer(variant, intercept=True), rule, online=True)


def test_the_default_perceptron_of_scikit_learn_does_not_fit():
    def candidate(samples):
        model = Perceptron().fit(*zip(*samples))
        return lambda xs: model.predict([xs])[0]

    with pytest.raises(Mismatch, match=r"separable, but it gets sample \d wrong"):
        check_classifier(candidate)


def fitted(model):
    def candidate(samples):
        fit = model().fit(
            np.array([xs for xs, _ in samples]), np.array([int(y) for _, y in samples])
        )
        if hasattr(fit, "coef_"):
            return [*fit.intercept_, *fit.coef_[0]]
        return [*fit.b_, *fit.w_.ravel()]

    return candidate


def test_scikit_learn_at_its_defaults():
    profile = audit(fitted(Perceptron))
    assert (profile.rate, profile.ties, profile.order) == (1, "mistake", "shuffled")
    assert profile.passes == Perceptron().max_iter
    assert all(words in str(profile) for words in ("stopping rule", "one class"))


def test_scikit_learn_damps_the_bias_on_sparse_input():
    def candidate(samples):
        model = Perceptron().fit(csr_matrix([xs for xs, _ in samples]), [y for _, y in samples])
        return [*model.intercept_, *model.coef_[0]]

    with pytest.raises(Mismatch) as error:
        check(candidate, ties="mistake", passes=5)
    assert abs(error.value.actual[0]) == 0.01


def test_their_classes_need_no_adapter():
    assert "Perceptron(max_iter=T, eta0=rate).fit(X, y)" in audit(Perceptron).call
    assert audit(classifier.Perceptron).passes == 10


def test_mlxtend_at_its_defaults():
    profile, defaults = audit(fitted(classifier.Perceptron)), classifier.Perceptron()
    assert (profile.rate, profile.passes) == (2 * defaults.eta, defaults.epochs)  # y - ŷ is ±2
    assert profile.start == "random"


def test_river_at_its_defaults():
    def candidate(samples):
        model = linear_model.Perceptron()
        for xs, y in samples:
            model.learn_one(dict(enumerate(xs)), y)
        return [model.intercept, *(model.weights.get(j, 0) for j in range(len(samples[0][0])))]

    profile = audit(candidate)
    assert (profile.rate, profile.passes, profile.order) == (1, 1, "cyclic")


@pytest.mark.parametrize(("peer", "variant", "rule"), every_peer.args[1][1:3])
def test_an_audit_of_their_pa(peer, variant, rule):
    assert audit(peer(variant, intercept=False)).options == {"adjust": rule, "passes": 1}
    with pytest.raises(Inconclusive):  # it is a convention of theirs
        audit(peer(variant, intercept=True))
