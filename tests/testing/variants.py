"""Correct learners from books and papers that are unlike the oracle's own model of one."""

HEAD = """\
import numpy as np

def train(X, y, epochs=10):
    X, y = np.array(X, float), np.array(y)
    n, d = X.shape
    A, w = np.c_[np.ones(n), X], np.zeros(d + 1)
    Z = A * y[:, None]
"""
BODIES = {
    "relaxation": """
    for z in list(Z) * epochs:
        if w @ z <= 1:
            w += 1.5 * (1 - w @ z) / (z @ z) * z
    return w""",
    "absolute correction": """
    for z in list(Z) * epochs:
        if w @ z <= 0:
            w += (np.floor(-(w @ z) / (z @ z)) + 1) * z
    return w""",
    "Kozinec": """
    w = Z[0]
    for _ in range(epochs * n):
        z = Z[np.argmin(Z @ w)]
        if w @ z > 0 or (w == z).all():
            break
        k = np.clip(w @ (w - z) / ((w - z) @ (w - z)), 0, 1)
        w = (1 - k) * w + k * z
    return w""",
    "MinOver": """
    for _ in range(epochs * n):
        w += Z[np.argmin(Z @ w)] / (d + 1)
    return w""",
    "uneven margins": """
    for z, label in list(zip(Z, y)) * epochs:
        if w @ z <= (2 if label > 0 else 0.5):
            w += z
    return w""",
    "balanced classes": """
    for z, label in list(zip(Z, y)) * epochs:
        if w @ z <= 0:
            w += n / (2 * (y == label).sum()) * z
    return w""",
    "momentum": """
    velocity = np.zeros(d + 1)
    for z in list(Z) * epochs:
        if w @ z <= 0:
            velocity = 0.5 * velocity + z
            w += velocity
    return w""",
    "AdaGrad": """
    squares = np.zeros(d + 1)
    for z in list(Z) * epochs:
        if w @ z <= 0:
            squares += z * z
            w += z / (np.sqrt(squares) + 1e-8)
    return w""",
    "second order": """
    S, v = np.eye(d + 1), np.zeros(d + 1)
    for z in list(Z) * epochs:
        if v @ np.linalg.pinv(S + np.outer(z, z)) @ z <= 0:
            S, v = S + np.outer(z, z), v + z
    return np.linalg.pinv(S) @ v""",
    "thermal": """
    for epoch in range(epochs):
        heat = 1 - epoch / epochs
        for z in Z:
            if w @ z <= 0:
                w += heat * np.exp(w @ z / (5 * heat)) * z
    return w""",
    "p-norm": """
    theta = np.zeros(d + 1)
    for z in list(Z) * epochs:
        if w @ z <= 0:
            theta += z
            w = np.sign(theta) * theta**2
    return w""",
    "longest survivor": """
    best, longest, streak = w, 0, 0
    for z in list(Z) * epochs:
        if w @ z <= 0:
            w, streak = w + z, 0
        elif (streak := streak + 1) > longest:
            best, longest = w, streak
    return best""",
    "from the difference of the means": """
    w = np.r_[0, X[y > 0].mean(0) - X[y < 0].mean(0)] if len(set(y)) == 2 else w
    for z in list(Z) * epochs:
        if w @ z <= 0:
            w += z
    return w""",
    "from least squares": """
    w = np.linalg.lstsq(A, y, rcond=None)[0]
    for z in list(Z) * epochs:
        if w @ z <= 0:
            w += z
    return w""",
    "there and back": """
    for epoch in range(epochs):
        for z in Z[:: (-1) ** epoch]:
            if w @ z <= 0:
                w += z
    return w""",
    "the mean of two shards": """
    for _ in range(epochs):
        ends = []
        for shard in Z[::2], Z[1::2]:
            own = w.copy()
            for z in shard:
                if own @ z <= 0:
                    own += z
            ends.append(own)
        w = np.mean(ends, 0)
    return w""",
    "a moving mean": """
    mean = w.copy()
    for z in list(Z) * epochs:
        if w @ z <= 0:
            w += z
        mean = 0.9 * mean + 0.1 * w
    return mean""",
    "truncated": """
    for z in list(Z) * epochs:
        if w @ z <= 0:
            w += z
            w[1:] = np.sign(w[1:]) * np.maximum(abs(w[1:]) - 0.01, 0)
    return w""",
    "the bias midway": """
    for z in list(Z) * epochs:
        if w @ z <= 0:
            w += z
    scores = X @ w[1:]
    if len(set(y)) == 2:
        w[0] = -(scores[y > 0].min() + scores[y < 0].max()) / 2
    return w""",
    "a step of one over root d": """
    for z in list(Z) * epochs:
        if w @ z <= 0:
            w += np.r_[z[0], z[1:] / np.sqrt(d)]
    return w""",
}
VARIANTS = {name: HEAD + body.lstrip("\n") + "\n" for name, body in BODIES.items()}
