"""The kernel form of the perceptron and of the three PA rules.

>>> xor = [([0, 0], False), ([0, 1], True), ([1, 0], True), ([1, 1], False)]
>>> classify = pla(xor, kernel=polynomial(2, 1))
>>> [classify(xs) for xs, _ in xor]
[False, True, True, False]
"""

from .hypotheses import KernelHyp, lift, score
from .kernels import linear, polynomial, rbf
from .learners import fit, learn, pla

__all__ = ["KernelHyp", "fit", "learn", "lift", "linear", "pla", "polynomial", "rbf", "score"]
