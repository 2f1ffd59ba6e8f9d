"""HiGHS finds a separator or a proof in floats. Nothing is handed out until it holds exactly."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import chain
from typing import Any

import flint
import highspy
import numpy as np
from scipy import sparse

from .. import costs
from .. import separability as reference
from ..arithmetic.values import check_bias
from ..hypotheses import Hyp
from ..runs.steps import finish
from ..separability.certificates import (
    Constraint,
    Proof,
    Search,
    constraint,
    is_strict,
    not_separable,
    proves,
)
from .arrays import Array, Matrix, read_labels, read_matrix

PIVOTING = 50 * costs.MILLISECOND  # between two looks at Ctrl-C
OPTIONS = {
    "output_flag": False,
    "threads": 1,
    "presolve": "off",
    # The tightest that HiGHS takes. At its 1e-7, sparse data often ends on a basis that is
    # slightly infeasible, and so proves nothing.
    "primal_feasibility_tolerance": 1e-10,
    "dual_feasibility_tolerance": 1e-10,
}
TOTAL = 2.0**12  # the tolerances are absolute, so a larger c tightens them further


def separate(X: Any, y: Any, *, bias: bool = True) -> Hyp:
    """Like `perceptron_fp.separate`, with a certificate that is as exact but may be another."""
    bias, matrix = check_bias(bias), read_matrix(X)
    matrix.check_finite()
    ys = read_labels(y, matrix.height)
    return finish(search(matrix, ys, bias, "mistake")) if matrix.height else Hyp(())


def search(matrix: Matrix, ys: Array, bias: bool, ties: str) -> Search[Hyp]:
    def entries(i: int) -> Iterator[tuple[int, Any]]:
        return chain([(0, int(bias))], ((j + 1, x) for j, x in matrix.entries(i)))

    def point_at(i: int) -> Constraint:
        return constraint(entries(i), bool(ys[i]), bias, ties)

    yield costs.MILLISECOND + costs.HIGHS_ENTRY * matrix.height * matrix.row_cost
    signed = signed_rows(matrix, ys, bias)
    strict = np.where(ys, is_strict(True, bias, ties), is_strict(False, bias, ties))
    ws, shares, basic = yield from float_solution(signed, strict)
    if (h := confirmed_separator(ws, signed, strict)) is not None:
        return h
    for support in np.flatnonzero(shares > 0), basic:
        yield (
            costs.EXACT_ENTRY * len(support) * matrix.row_cost
            + costs.FLINT_PRODUCT * len(support) ** 3
        )
        if proof := confirmed_proof({i: point_at(i) for i in support.tolist()}):
            raise not_separable(proof, ys.tolist(), bias)
    rows = ((entries(i), y) for i, y in enumerate(ys.tolist()))
    return (yield from reference.search(rows, matrix.width + 1, bias, ties))


def signed_rows(matrix: Matrix, ys: Array, bias: bool) -> Any:
    """Each y·aug(x), as a row of a CSR matrix."""
    rows = matrix.rows[::-1] if matrix.is_sparse else matrix.rows
    features = sparse.csr_array(rows, shape=(matrix.height, matrix.width))
    constant = sparse.csr_array(np.full((matrix.height, 1), float(bias)))
    signed = sparse.hstack([constant, features], format="csr")
    signed.data *= np.repeat(np.where(ys, 1.0, -1.0), np.diff(signed.indptr))
    return signed


def float_solution(signed: Any, strict: Any) -> Search[tuple[Any, Any, Any]]:
    """Minimise ‖Σ cᵢ·zᵢ‖₁ over c ≥ 0 whose strict entries add up to TOTAL.

    Returns the dual values, which separate if the minimum is above 0; c; and its basic entries.
    """
    count, width = signed.shape
    largest = np.zeros(width)
    np.maximum.at(largest, signed.indices, abs(signed.data))
    scales = np.ldexp(1.0, -np.frexp(largest)[1].clip(-1000, 1000))  # HiGHS drops tiny entries
    used = np.flatnonzero(largest)
    balanced = (signed @ sparse.diags_array(scales)).tocsr()[:, used]
    slack = sparse.eye_array(len(used), len(used) + 1, format="csr")
    samples = sparse.hstack([balanced, sparse.csr_array(strict[:, None] * 1.0)], format="csr")
    columns = sparse.vstack([samples, slack, -slack], format="csr")

    lp: Any = highspy.HighsLp()
    lp.num_col_, lp.num_row_ = columns.shape
    lp.col_cost_ = (np.arange(lp.num_col_) >= count) * 1.0
    lp.col_lower_, lp.col_upper_ = np.zeros(lp.num_col_), np.full(lp.num_col_, np.inf)
    lp.row_lower_ = lp.row_upper_ = np.append(np.zeros(len(used)), TOTAL)
    lp.a_matrix_.start_, lp.a_matrix_.index_ = columns.indptr, columns.indices
    lp.a_matrix_.value_ = columns.data
    solver: Any = highspy.Highs()
    pivot_cost = costs.HIGHS_PIVOT + costs.HIGHS_PIVOT_ENTRY * columns.nnz
    pivots = max(50, PIVOTING // pivot_cost)
    for option in (*OPTIONS.items(), ("simplex_iteration_limit", pivots)):
        solver.setOptionValue(*option)
    solver.passModel(lp)
    for _ in range(2 + 100 * sum(columns.shape) // pivots):  # a stalled run must not go on
        yield pivots * pivot_cost
        # HiGHS fixes the number of workers for the thread that runs it. Ours must not fix the
        # caller's, so it runs in another.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(solver.run).result()  # resumes from its last basis
        if solver.getModelStatus() != highspy.HighsModelStatus.kIterationLimit:
            break

    solution, ws = solver.getSolution(), np.zeros(width)
    if not (solution.value_valid and solution.dual_valid):
        return ws, np.zeros(count), np.arange(0)
    with np.errstate(all="ignore"):
        ws[used] = -np.array(solution.row_dual)[:-1] * scales[used]
    is_basic = [s == highspy.HighsBasisStatus.kBasic for s in solver.getBasis().col_status[:count]]
    return ws, np.array(solution.col_value)[:count], np.flatnonzero(is_basic)


def confirmed_separator(ws: Any, signed: Any, strict: Any) -> Hyp | None:
    """The weights scaled to a margin of 1, if they separate exactly.

    A float sum of k products is off by at most k·2⁻⁵² times the sum of their sizes, plus what
    underflows. Only a row that this leaves in doubt is scored in Fractions.
    """
    if not np.isfinite(ws).all():
        return None
    with np.errstate(all="ignore"):
        terms = np.diff(signed.indptr) + 2
        lower = signed @ ws - terms * (2.0**-52 * (abs(signed) @ abs(ws)) + 2.0**-1070)
    sure = np.isfinite(lower) & (lower > 0)
    margins = [Fraction(lower[sure].min())] if sure.any() else []
    exact = list(map(Fraction, ws.tolist()))
    for i in np.flatnonzero(~sure):
        within = slice(*signed.indptr[i : i + 2])
        row = zip(signed.indices[within], signed.data[within].tolist())
        margin = sum((exact[j] * Fraction(z) for j, z in row), Fraction(0))
        if margin < 0 or (margin == 0 and strict[i]):
            return None
        margins += [margin] * (margin > 0)
    least = min(margins, default=Fraction(1))
    scale = Fraction(2) ** (least.denominator.bit_length() - least.numerator.bit_length() + 1)
    return Hyp([w * scale for w in exact])


def confirmed_proof(points: dict[int, Constraint]) -> Proof | None:
    """The exact coefficients on the samples that the float solver chose, if they make a proof."""
    if not points:
        return None
    features = sorted({j for p in points.values() for j in p.entries}) or [0]
    system = flint.fmpz_mat([[p.entries.get(j, 0) for p in points.values()] for j in features])
    basis, dimension = system.nullspace()
    if not dimension:
        return None
    cs = [int(basis[k, 0]) * p.scale for k, p in enumerate(points.values())]
    sign = 1 if sum(cs) > 0 else -1
    proof = {i: Fraction(sign * c) for i, c in zip(points, cs) if c}
    return proof if proves(proof, points) else None
