"""The recorded results of both originals."""

from fractions import Fraction

import pytest

from perceptron_fp import fit, learn, pla, score, trace

from .common import bits, recorded, recorded_rule


@pytest.mark.parametrize("case", recorded("haskell"), ids=lambda case: case["name"])
def test_haskell(case):
    number = {"int": int, "fraction": Fraction, "float": float}[case["type"]]
    samples = [(list(map(number, xs)), y) for xs, y in case["samples"]]
    assert [update.index for update in trace(samples)] == case["updates"]
    assert bits(fit(samples).ws) == bits(map(number, case["weights"]))
    classify = pla(samples)
    assert [classify(map(number, xs)) for xs in case["queries"]] == case["answers"]


@pytest.mark.parametrize("case", [case for case in recorded("foundry") if not case["kernel"]])
def test_foundry(case):
    h = None
    for sample, weights in zip(case["samples"], case["weights_after_each"], strict=True):
        h = learn([sample], recorded_rule(case), start=h, bias=False)
        assert h.ws == pytest.approx((0, *weights), rel=1e-9, abs=1e-9)
    scores = [score(h, xs) for xs in case["queries"]]
    assert scores == pytest.approx(case["scores"], rel=1e-9, abs=1e-9)
