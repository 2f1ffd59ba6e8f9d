"""Data and rules that many tests share."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from perceptron_fp import adjust, at_rate, pa, pa1, pa2
from perceptron_fp.examples.iris import flowers

T, F = True, False
ROOT = Path(__file__).parent.parent

TIES = ["false", "true", "mistake"]
RULES = {"perceptron": adjust, "rate": at_rate(0.1), "pa": pa, "pa1": pa1(0.25), "pa2": pa2(3)}
every_rule = pytest.mark.parametrize("rule", RULES.values(), ids=RULES)

AND = [([0, 0], F), ([0, 1], F), ([1, 0], F), ([1, 1], T)]
XOR = [([0, 0], F), ([0, 1], T), ([1, 0], T), ([1, 1], F)]
THREE = [([3, 3], T), ([4, 3], T), ([1, 1], F)]  # the first example of Li Hang's book
# As typed, the False point is the midpoint of the others. In binary it is just beside it.
MIDPOINT = [([0.1, 0.3], T), ([0.3, 0.5], F), ([0.5, 0.7], T)]
SETOSA = [(xs, species == "setosa") for xs, species in flowers()]
VERSICOLOR = [(xs, species == "versicolor") for xs, species in flowers()[50:]]


def recorded(original):
    return json.loads((ROOT / f"tests/conformance/{original}.json").read_text())["cases"]


def recorded_rule(case):
    return pa if case["rule"] == "pa" else {"pa1": pa1, "pa2": pa2}[case["rule"]](case["c"])


def bits(ws):
    """A form in which 1 differs from 1.0, and 0.0 from -0.0."""
    return [repr(w) for w in ws]


def signed(samples, bias=True):
    """Each y·aug(x) in Fractions, without the library's help."""
    return [[Fraction(x) * (1 if y else -1) for x in (int(bias), *xs)] for xs, y in samples]


def margins(ws, samples, bias=True):
    return [sum(Fraction(w) * z for w, z in zip(ws, zs)) for zs in signed(samples, bias)]


def assert_proof(proof, samples, bias=True):
    zs = signed(samples, bias)
    assert proof
    assert all(type(c) is Fraction and c > 0 for c in proof.values())
    assert all(sum(c * zs[i][j] for i, c in proof.items()) == 0 for j in range(len(zs[0])))
