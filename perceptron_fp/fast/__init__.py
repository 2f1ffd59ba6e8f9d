"""The reference's exact bits at compiled speed, for arrays, frames and sparse matrices.

It needs the [fast] extra.

>>> h = fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])
>>> h, predict(h, [[1, 1], [1, 0]])
(Hyp(ws=(-2.0, 2.0, 1.0)), array([ True, False]))
"""

from ..extras import needs_extra

with needs_extra("fast"):
    from .learners import fit, learn, predict
    from .separability import separate

__all__ = ["fit", "learn", "predict", "separate"]
