"""The exact solver against scipy's float one: python -m tests.benchmarks.solver [--data FOLDER]

FOLDER holds UCI's sonar.csv and spambase.data.
"""

import argparse
from collections import deque
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.optimize import linprog
from sklearn.datasets import load_breast_cancer, load_digits, load_iris

from perceptron_fp import NotConverged, NotSeparable, fit, separate, trace, widest
from perceptron_fp.cli.reading import Choices, read_dataset

from .common import best, gaussian, pairs, report


def ends(job, *arguments, **options):
    def attempt():
        with suppress(NotSeparable, NotConverged):
            job(*arguments, **options)

    return attempt


def compare(name, samples):
    Z = np.array([[1, *xs] for xs, _ in samples]) * [[1 if y else -1] for _, y in samples]

    def in_floats():
        return linprog(np.zeros(Z.shape[1]), -Z, -np.ones(len(Z)), bounds=(None, None))

    name = f"{name}, {len(Z):,} x {Z.shape[1] - 1:,}"
    ours, peer = best(ends(separate, samples), in_floats, repeat=3)
    report(f"separate, {name}", ours, "linprog", peer)
    other = widest if in_floats().status == 0 else fit
    report(f"  {other.__name__}", *best(ends(other, samples), repeat=1), "separate", ours)


def overhead(name, samples, updates):
    watched, alone = best(
        ends(fit, samples, max_updates=updates),
        lambda: deque(islice(trace(samples), updates), 0),
        repeat=2,
    )
    report(f"fit, {name}, {updates:,} updates", watched, "trace", alone)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, metavar="FOLDER")
    folder = parser.parse_args().data
    iris, cancer, digits = load_iris(), load_breast_cancer(), load_digits()
    compare("iris", pairs(iris.data[50:], iris.target[50:] == 1))
    for name, positive in [("sonar.csv", "M"), ("spambase.data", "1")] if folder else []:
        compare(name, read_dataset((folder / name).read_text(), Choices(positive=positive)).samples)
    compare("breast cancer", pairs(cancer.data, cancer.target))
    compare("digit 9", pairs(digits.data, digits.target == 9))
    for rows, columns in (1_000, 50), (10_000, 10), (1_000, 100), (20, 1_000):
        compare("noisy", pairs(*gaussian(rows, columns, noise=0.1)))
    overhead("breast cancer", pairs(cancer.data, cancer.target), 100_000)


if __name__ == "__main__":
    main()
