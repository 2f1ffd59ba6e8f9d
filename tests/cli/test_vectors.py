"""perceptron-fp vectors, against the core in exact numbers."""

import json
from fractions import Fraction

import pytest

from perceptron_fp import Hyp, exact, fit, learn, lift, multiclass, pa1
from perceptron_fp.teaching import averaged

from .test_commands import run

TASKS = {
    "": fit,
    "--passes 10 --ties true": lambda s: learn(s, passes=10, ties="true"),
    "--passes 3 --returns averaged": lambda s: averaged(s, passes=3),
    "--online --rule pa1 -C 0.5": lambda s: learn(s, pa1(Fraction(1, 2))) if len(s) < 99 else None,
}


@pytest.mark.parametrize("task", TASKS)
def test_the_weights_do_not_depend_on_rounding(task):
    status, out, _ = run("vectors", *task.split())
    assert (status, out) == run("vectors", *task.split())[:2]
    assert len(out.encode()) < 200_000
    report = json.loads(out)
    assert list(report) == ["options", "tolerance", "cases"]
    assert len({case["name"] for case in report["cases"]}) == len(report["cases"]) > 80
    for case in report["cases"]:
        if h := TASKS[task](exact(case["samples"])):
            error = report["tolerance"] * max(1, *map(abs, h.ws))
            assert all(abs(a - Fraction(b)) <= error for a, b in zip(h.ws, case["weights"]))
            answer = lift(Hyp(h.ws, h.ties))
            assert all(answer([*map(Fraction, xs)]) is y for xs, y in case["queries"])


def test_many_classes():
    for case in json.loads(run("vectors", "--multiclass", "--passes", "2")[1])["cases"]:
        h = multiclass.learn(case["samples"], passes=2, classes=range(3))
        assert [list(row.ws) for row in h.hyps] == case["weights"]
