"""The perceptron's relatives as plain loops, with places to plant faults. No library code."""

import math
import random


def dot(ws, xs):
    return sum(w * x for w, x in zip(ws, xs))


def add(ws, step, xs):
    return [w + step * x for w, x in zip(ws, xs)]


def signed(samples, feature=float):
    return [([1.0, *map(feature, xs)], 1 if y else -1) for xs, y in samples]


def loops(passes=10, rate=1, due=lambda lead: lead <= 0, score=dot, update=add, feature=float):
    def learner(samples):
        ws = [0.0] * (len(samples[0][0]) + 1)
        for _ in range(passes):
            for xs, y in signed(samples, feature):
                if due(y * score(ws, xs)):
                    ws = update(ws, rate * y, xs)
        return ws

    return learner


def pocket_of(passes=20, better=lambda errors, least: errors < least, margin=0):
    def learner(samples):
        rows = signed(samples)
        ws = best = [0.0] * len(rows[0][0])
        least = len(rows)
        for xs, y in rows * passes:
            if y * dot(ws, xs) <= margin:
                ws = add(ws, y, xs)
                errors = sum(label * dot(ws, row) <= 0 for row, label in rows)
                if better(errors, least):
                    best, least = ws, errors
        return best

    return learner


def averaged_of(passes=10, divide=True, only_updates=False):
    def learner(samples):
        rows = signed(samples)
        ws = total = [0.0] * len(rows[0][0])
        for xs, y in rows * passes:
            is_wrong = y * dot(ws, xs) <= 0
            if is_wrong:
                ws = add(ws, y, xs)
            if is_wrong or not only_updates:
                total = add(total, 1, ws)
        return [t / (passes * len(rows)) for t in total] if divide else total

    return learner


def batch_of(passes=10, bias=1, mean=False):
    def learner(samples):
        rows = signed(samples)
        ws = [0.0] * len(rows[0][0])
        for _ in range(passes):
            wrong = [(xs, y) for xs, y in rows if y * dot(ws, xs) <= 0]
            for xs, y in wrong:
                ws = add(ws, y / len(rows) if mean else y, [bias, *xs[1:]])
        return ws

    return learner


def combined(rate=1, margin=0, order="cyclic", start=0, returns="last", passes=5):
    """The parts together. A pocket counts errors, and knows nothing of the margin."""

    def learner(samples):
        rows = signed(samples)
        ws = [float(start)] * len(rows[0][0])
        history = [ws]
        for _ in range(passes):
            visited, before = rows, ws
            if order == "shuffle":
                visited = random.sample(rows, len(rows))
            if order == "draw":
                visited = random.choices(rows, k=len(rows))
            for xs, y in visited:
                if y * dot(before if order == "batch" else ws, xs) <= margin:
                    ws = add(ws, rate * y, xs)
                if order != "batch":
                    history.append(ws)
            if order == "batch":
                history.append(ws)
        if returns == "pocket":
            return min(history, key=lambda ws: sum(y * dot(ws, xs) <= 0 for xs, y in rows))
        if returns == "averaged":
            return [sum(column) / len(column) for column in zip(*history[1:])]
        return ws

    return learner


def pa_of(size=lambda loss, norm: loss / norm, start=0, goal=1):
    def learner(samples):
        ws = [float(start)] * (len(samples[0][0]) + 1)
        for xs, y in signed(samples):
            if y * dot(ws, xs) <= goal:
                ws = add(ws, y * size(1 - y * dot(ws, xs), dot(xs, xs)), xs)
        return ws

    return learner


def multiclass_of(classes=3, passes=10, takes=1):
    def learner(samples):
        rows = [[0.0] * (len(samples[0][0]) + 1) for _ in range(classes)]
        for xs, y in samples * passes:
            scores = [dot(row, [1, *xs]) for row in rows]
            guess = scores.index(max(scores))
            if guess != y:
                rows[y] = add(rows[y], 1, [1, *xs])
                rows[guess] = add(rows[guess], -takes, [1, *xs])
        return rows

    return learner


def stops_at_nine_in_ten(samples):
    rows = signed(samples)
    ws = [0.0] * len(rows[0][0])
    for done in range(1, 1001):
        for xs, y in rows:
            if y * dot(ws, xs) <= 0:
                ws = add(ws, y, xs)
        if done % 10 == 0 and sum(y * dot(ws, xs) > 0 for xs, y in rows) >= 0.9 * len(rows):
            break
    return ws


def sigmoid_descent(samples):
    ws = [0.0] * (len(samples[0][0]) + 1)
    for xs, y in signed(samples) * 10:
        p = (1 + math.tanh(dot(ws, xs) / 2)) / 2
        ws = add(ws, 0.1 * ((y > 0) - p) * p * (1 - p), xs)
    return ws
