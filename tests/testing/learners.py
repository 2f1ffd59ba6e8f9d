"""Plain learners that run none of the library, with a place to plant each fault."""

import math

from perceptron_fp import pa, pa1, pa2


def left_to_right(ws, xs):
    total = 0.0
    for w, x in zip(ws, xs):
        total += w * x
    return total


def reordered(ws, xs):
    return math.fsum(w * x for w, x in zip(ws, xs))


def add(ws, xs, step):
    return [w + step * x for w, x in zip(ws, xs)]


def perceptron(
    *,
    dot=left_to_right,
    fails=lambda score, y: (score > 0) != y,
    size=lambda loss, xs: 1,
    update=add,
    prepare=lambda samples: samples,
    first=1.0,
    cyclic=False,
    cap=math.inf,
):
    def candidate(samples):
        rows = [([first, *xs], y) for xs, y in prepare(samples)]
        ws, passes, clean = [0.0] * (len(samples[0][0]) + 1), 0, False
        while not clean and passes < cap:
            passes, clean = passes + 1, True
            for xs, y in rows:
                sign, score = 1 if y else -1, dot(ws, xs)
                if fails(score, y):
                    ws, clean = update(ws, xs, sign * size(1 - sign * score, xs)), False
                    if not cyclic:
                        break
        return ws

    return candidate


def norm(xs):
    return math.hypot(*xs) ** 2  # rounds differently from a sum of squares


def one_pa_pass(size, **options):
    def has_loss(score, y):
        return (score if y else -score) < 1

    return perceptron(size=size, cyclic=True, cap=1, **{"fails": has_loss, **options})


def textbook(score, y):
    return (score if y else -score) <= 0


SIZES = {
    pa: lambda loss, xs: norm(xs) and loss / norm(xs),
    pa1(0.1): lambda loss, xs: norm(xs) and min(0.1, loss / norm(xs)),
    pa2(3): lambda loss, xs: loss / (norm(xs) + 0.5 / 3),
}


def int8_dot(ws, xs):
    total = left_to_right(ws, xs)
    return (total + 128) % 256 - 128 if total % 1 == 0 else total


def mapped(change):
    return perceptron(prepare=lambda samples: [([*map(change, xs)], y) for xs, y in samples])
