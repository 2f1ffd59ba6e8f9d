"""`fit`, `learn` and `predict` on arrays, frames and sparse matrices."""

from collections.abc import Mapping
from typing import Any, Unpack, overload

import numpy as np

from ..arithmetic.ties import Ties, agrees, check_ties
from ..arithmetic.values import one_of
from ..budget import Budget
from ..hypotheses import Hyp, adjust
from ..multiclass import MultiHyp
from ..multiclass.learners import ClassFitOptions, ClassLearnOptions
from ..multiclass.runs import classes_of, core_options
from ..rules import Rule
from ..runs.method import FitOptions, LearnOptions, Method
from ..runs.results import RESULTS, Returns
from . import compiled
from .arrays import read_classes, read_labels, read_matrix, read_weights
from .rows import Array
from .runs import Run, in_passes, raise_faults, slices, to_a_fit
from .separability import search


def split(options: Mapping[str, Any]) -> tuple[dict[str, Any], Any]:
    """The core's options, and the classes: those that were given, or else the start's."""
    rest = dict(options)
    if (classes := rest.pop("classes", None)) is None and isinstance(rest.get("start"), MultiHyp):
        classes = rest["start"].classes
    return rest if classes is None else core_options(rest), classes


def begin(X: Any, y: Any, method: Method, classes: Any) -> Run:
    matrix = read_matrix(X)
    if method.passes is None:  # a pass checks its own input, at no cost
        matrix.check_finite()
    if classes is None:
        return Run(matrix, read_labels(y, matrix.height), method)
    classes = classes_of([], classes, method.start)
    return Run(matrix, read_classes(y, classes, matrix.height), method, classes)


@overload
def learn(
    X: Any, y: Any, adjust: Rule = ..., *, returns: Returns = ..., **_: Unpack[LearnOptions[Hyp]]
) -> Hyp: ...
@overload
def learn(
    X: Any, y: Any, adjust: Rule = ..., *, returns: Returns = ..., **_: Unpack[ClassLearnOptions]
) -> MultiHyp: ...
def learn(
    X: Any, y: Any, adjust: Rule = adjust, *, returns: Returns = "last", **options: Any
) -> Hyp | MultiHyp:
    """`learn`, `averaged` or `pocket` on zip(X, y) as float64, bit for bit."""
    options, classes = split(options)
    run = begin(X, y, Method.in_passes("learn", adjust, options), classes)
    h: Hyp | MultiHyp = in_passes(run, one_of("returns", returns, RESULTS))
    return h


@overload
def fit(X: Any, y: Any, adjust: Rule = ..., **_: Unpack[FitOptions[Hyp]]) -> Hyp: ...
@overload
def fit(X: Any, y: Any, adjust: Rule = ..., **_: Unpack[ClassFitOptions]) -> MultiHyp: ...
def fit(X: Any, y: Any, adjust: Rule = adjust, **options: Any) -> Hyp | MultiHyp:
    """`fit` on zip(X, y) as float64, bit for bit. With `classes`, it is `multiclass.fit`."""
    options, classes = split(options)
    run = begin(X, y, Method.of("fit", adjust, options, FitOptions), classes)
    proof = search(run.matrix, run.ys, run.method.bias, run.method.ties_in_a_proof, run.classes)
    h: Hyp | MultiHyp = to_a_fit(run, Budget(run.method, proof, run.work(run.matrix.height)))
    return h


def predict(h: Hyp | MultiHyp, X: Any, *, ties: Ties | None = None) -> Array:
    """`lift(h)` on every row: an array of bools or, for a MultiHyp, of its classes."""
    matrix = read_matrix(X)
    w = np.atleast_2d(read_weights(h, matrix))
    scores = np.empty((len(w), matrix.height))
    for first, stop in slices(matrix.height, matrix.row_cost * len(w)):
        for row, out in zip(w, scores):
            compiled.scores(matrix.rows, first, row, out[first:stop])
    if not np.isfinite(scores).all():
        raise_faults(compiled.BAD_SCORE, matrix, w)
    if isinstance(h, Hyp):
        true_at_zero = agrees(0, True, h.ties if ties is None else check_ties(ties))
        return np.asarray(scores[0] >= 0 if true_at_zero else scores[0] > 0)
    if ties is not None:
        raise ValueError("ties= is for two classes; among many, the earliest wins a draw")
    # numpy would turn a mix of types into text, and tuples into rows.
    is_plain = set(map(type, h.classes)) in ({int}, {float}, {str}, {bool})
    classes = np.array(h.classes) if is_plain else np.fromiter(h.classes, object)
    return np.asarray(classes[scores.argmax(axis=0)])
