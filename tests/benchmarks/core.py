"""The pure Python core against river and a bare loop: python -m tests.benchmarks.core"""

from operator import mul

from river.linear_model import PAClassifier
from sklearn.datasets import load_digits

from perceptron_fp import fit, learn, multiclass, pa1

from .common import best, gaussian, pairs, report


def bare_fit(samples):
    rows = [((1.0, *xs), y) for xs, y in samples]
    ws = [0.0] * len(rows[0][0])
    while True:
        for xs, y in rows:
            score = 0.0
            for w, x in zip(ws, xs):
                score += w * x
            if (score > 0) != y:
                ws = [w + x for w, x in zip(ws, xs)] if y else [w - x for w, x in zip(ws, xs)]
                break
        else:
            return tuple(ws)


def against_river(name, samples):
    def river(dicts):
        model = PAClassifier(C=1.0, mode=1, learn_intercept=False)
        for x, y in dicts:
            model.learn_one(x, y)

    ready = [(dict(enumerate(xs)), y) for xs, y in samples]
    ours, from_lists, from_dicts = best(
        lambda: learn(samples, pa1(1.0), bias=False),
        lambda: river((dict(enumerate(xs)), y) for xs, y in samples),
        lambda: river(ready),
    )
    report(f"learn, pa1, 50,000 x 50, {name}", ours, "river on the same lists", from_lists)
    report(f"learn, pa1, 50,000 x 50, {name}", ours, "river on ready dicts", from_dicts)


def against_bare_loop(name, samples):
    assert fit(samples).ws == bare_fit(samples)
    ours, bare = best(lambda: fit(samples), lambda: bare_fit(samples), repeat=7)
    report(f"fit, {name}", ours, "a bare loop", bare)


def bare_multiclass(samples, passes):
    rows = [((1.0, *xs), y) for xs, y in samples]
    hyps = [[0.0] * len(rows[0][0]) for _ in range(10)]
    for _ in range(passes):
        for xs, y in rows:
            scores = [sum(map(mul, ws, xs)) for ws in hyps]
            if (answer := scores.index(max(scores))) != y:
                hyps[y] = [w + x for w, x in zip(hyps[y], xs)]
                hyps[answer] = [w - x for w, x in zip(hyps[answer], xs)]
    return [tuple(ws) for ws in hyps]


def many_classes():
    digits = pairs(*load_digits(return_X_y=True))
    assert [h.ws for h in multiclass.learn(digits, passes=10).hyps] == bare_multiclass(digits, 10)
    ours, bare = best(
        lambda: multiclass.learn(digits, passes=10), lambda: bare_multiclass(digits, 10)
    )
    report("multiclass.learn, 10 passes on the digits", ours, "a bare loop", bare)


def main():
    many_classes()
    clean = pairs(*gaussian(50_000, 50))
    against_river("separable", clean)
    against_river("10% noise", pairs(*gaussian(50_000, 50, noise=0.1)))
    for rows, columns in (2_000, 50), (2_000, 10), (2_000, 2):
        against_bare_loop(f"{rows:,} x {columns}", pairs(*gaussian(rows, columns, margin=0.03)))
    tenth = clean[:5_000]
    large, small = best(lambda: learn(clean, pa1(1.0)), lambda: learn(tenth, pa1(1.0)))
    report("learn, 50,000 rows", large, "5,000 rows", small)
    easy = pairs(*gaussian(2_000, 50, margin=0.5))
    large, small = best(lambda: fit(easy * 50), lambda: fit(easy * 5))
    report("fit, 100,000 rows", large, "10,000 rows with the same updates", small)


if __name__ == "__main__":
    main()
