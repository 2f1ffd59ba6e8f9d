"""The perceptron and the PA rules for any number of classes, with one Hyp for each.

>>> classify = pla([([2, 1], "a"), ([-1, 2], "b"), ([0, -1], "c")])
>>> classify([3, 1]), classify([0, -4])
('a', 'c')
"""

from .hypotheses import MultiHyp, lift, scores
from .learners import fit, learn, pla, trace

__all__ = ["MultiHyp", "fit", "learn", "lift", "pla", "scores", "trace"]
