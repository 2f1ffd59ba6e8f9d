"""The exact solver's cost, alone and inside `fit`: python -m tests.benchmarks.solver"""

from collections import deque
from itertools import islice

from sklearn.datasets import load_breast_cancer, load_digits, load_iris

from perceptron_fp import NotConverged, NotSeparable, exact, fit, pa, separate, trace

from .common import best, gaussian, pairs, report


def timed(name, job, repeat=1):
    outcomes = []

    def attempt():
        try:
            job()
            outcomes.append("separable")
        except (NotSeparable, NotConverged) as error:
            outcomes.append(type(error).__name__)

    (seconds,) = best(attempt, repeat=repeat)
    print(f"{name}: {outcomes[0]} in {seconds:.3g} s", flush=True)
    return seconds


def overhead(name, samples, updates):
    watched = timed(f"fit, {name}", lambda: fit(samples, max_updates=updates), repeat=2)
    (alone,) = best(lambda: deque(islice(trace(samples), updates), 0), repeat=2)
    report(f"fit, {name}, {updates:,} updates", watched, "trace", alone)


def main():
    iris, cancer, digits = load_iris(), load_breast_cancer(), load_digits()
    species = pairs(iris.data[50:], iris.target[50:] == 1)
    sets = {
        "iris, 100 x 4": species,
        "breast cancer, 569 x 30": pairs(cancer.data, cancer.target),
        "digit 9, 1,797 x 64": pairs(digits.data, digits.target == 9),
    }
    for rows, columns in (1_000, 10), (10_000, 10), (1_000, 20), (1_000, 40), (20, 1_000):
        sets[f"noisy, {rows:,} x {columns:,}"] = pairs(*gaussian(rows, columns, noise=0.1))
    for name, samples in sets.items():
        timed(f"separate, {name}", lambda s=samples: separate(s), 5 if "iris" in name else 1)
    timed("fit, iris", lambda: fit(species))
    timed("fit, iris, exact pa", lambda: fit(exact(species), pa))
    timed("fit, digit 9", lambda: fit(sets["digit 9, 1,797 x 64"]))
    overhead("iris without row 83", species[:33] + species[34:], 100_000)
    overhead("breast cancer", sets["breast cancer, 569 x 30"], 100_000)


if __name__ == "__main__":
    main()
