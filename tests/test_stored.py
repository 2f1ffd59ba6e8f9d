"""What a release wrote still opens."""

import json
import pickle
from base64 import b64decode
from decimal import Decimal
from fractions import Fraction

import pytest

import perceptron_fp
from perceptron_fp import kernel, multiclass, teaching

from .common import ROOT

RELEASES = [json.loads(path.read_text()) for path in sorted(ROOT.glob("tests/stored/*.json"))]
CASES = [(release["names"], case) for release in RELEASES for case in release["cases"]]


@pytest.mark.parametrize(("names", "case"), CASES, ids=[case["equals"] for _, case in CASES])
def test_stored_pickles_open(names, case):
    scope = {**vars(perceptron_fp), "kernel": kernel, "Fraction": Fraction, "Decimal": Decimal}
    scope |= {"multiclass": multiclass, "teaching": teaching}
    scope |= {name: eval(text) for name, text in names.items()}
    loaded = pickle.loads(b64decode(case["pickle"]))
    if "attribute" in case:
        loaded = getattr(loaded, case["attribute"])
    assert loaded == eval(case["equals"], scope)


@pytest.mark.parametrize(
    "path", ["arithmetic\nOutOfRange", "testing.trials\nMismatch", "testing.laws\nViolation"]
)
def test_the_other_errors_keep_their_places(path):
    assert pickle.loads(f"cperceptron_fp.{path}\n.".encode()).__name__ == path.split()[1]
