import subprocess
import sys
from decimal import Decimal, FloatOperation, localcontext
from fractions import Fraction

import pytest

from perceptron_fp import (
    Hyp,
    Sample,
    at_rate,
    aug,
    exact,
    fit,
    kernel,
    learn,
    lift,
    pa,
    pa1,
    pla,
    separate,
    trace,
)

from .common import AND, F, T, bits

READERS = [fit, pla, learn, trace, exact, separate]
BAD_ROWS = [
    ([1, 2, 3], "width"),
    ([1, float("nan")], "feature 1 is nan"),
    ([float("-inf"), 1.0], "feature 0 is -inf"),
    ([1, Decimal("NaN")], "feature 1 is NaN"),
    ([1, "2"], "feature 1 is the text '2'"),
    ([None, 1], "feature 0 is None"),
    ([1, 2j], "not a number"),
    ([[1], [2]], "not a number"),
    ("12", "text"),
    (b"12", "text"),
    (None, "not None"),
    (3, "type int"),
    ({0: 1, 1: 2}, "dict"),
    ({1, 2}, "set"),
]


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize(("row", "cause"), BAD_ROWS)
def test_bad_rows_are_named(reader, row, cause):
    with pytest.raises((TypeError, ValueError), match=f"sample 1: .*{cause}"):
        reader([([1, 2], T), (row, F)])


@pytest.mark.parametrize(("row", "cause"), BAD_ROWS)
def test_bad_queries(row, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        pla(AND)(row)


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("label", [2, 0.5, "False", "1", None, float("nan"), [1], -1, -1.0])
def test_bad_labels_are_named(reader, label):
    with pytest.raises(ValueError, match=r"sample 1: the label"):
        reader([([1], 0), ([2], label)])


@pytest.mark.parametrize("sample", [[1, 2, 1], None, ([1],)])
def test_a_sample_must_be_a_pair(sample):
    with pytest.raises(TypeError, match=r"sample 0: expected a \(features, label\) pair"):
        fit([sample])


@pytest.mark.parametrize("labels", [(F, T), (0, 1), (-1, 1), (0.0, 1.0), (-1.0, 1.0)])
def test_label_spellings(labels):
    assert fit((iter(xs), labels[y]) for xs, y in AND) == Hyp([-2, 2, 1])
    assert Sample(aug([]), labels[0]).y is False


@pytest.mark.parametrize(
    "options",
    [
        {"order": "shuffled"},
        {"order": "random"},
        {"ties": "zero"},
        {"bias": "no"},
        {"seed": 1.5},
        {"max_updates": -1},
        {"max_updates": 1.5},
        {"epochs": 3},
        {"adjust": "pa"},
    ],
)
def test_bad_options_are_named_even_without_samples(options):
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        pla([], **options)


def test_a_rule_without_its_c():
    with pytest.raises(TypeError, match="pa1 needs its c"):
        fit(AND, pa1)


def test_one_number_type_for_all_samples():
    assert bits(fit([([2], T), ([-0.5], T)]).ws) == bits([2.0, 1.5])
    assert bits(fit([([0.5], T), ([Fraction(9)], T)]).ws) == bits(map(Fraction, [1, 0.5]))
    with pytest.raises(TypeError, match=r"sample 1: floats and Decimals"):
        fit([([0.5], T), ([Decimal(1)], T)])
    with pytest.raises(ValueError, match=r"sample 1: .*digits.*exact"):
        fit([([0.5], T), ([2**53 + 1], T)])


def test_no_reference_to_the_rows_is_kept():
    rows = [[1], [2]]
    updates = trace(zip(rows, [T, F]))
    rows[0][0] = rows[1][0] = 99
    assert list(updates)[-1].hyp == Hyp([2, -1])


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int64", "bool", "float32", "longdouble"])
def test_numpy_values_become_python_numbers(dtype):
    np = pytest.importorskip("numpy")
    X, y = np.array([xs for xs, _ in AND], dtype), np.array([y for _, y in AND], dtype)
    expected = bits(map(float if X.dtype.kind == "f" else int, (-2, 2, 1)))
    assert bits(fit(zip(X, y)).ws) == bits(fit(zip(map(list, X), y)).ws) == expected


def test_pandas_rows():
    pd = pytest.importorskip("pandas")
    frame, y = pd.DataFrame([xs for xs, _ in AND]), pd.Series([y for _, y in AND])
    assert fit(zip((row for _, row in frame.iterrows()), y)) == Hyp([-2, 2, 1])
    assert fit(zip(frame.itertuples(index=False), y)) == Hyp([-2, 2, 1])
    with pytest.raises(TypeError, match="2-dimensional"):  # it would iterate as (0, 1)
        pla(AND)(frame)
    with pytest.raises(TypeError, match="feature 1 is <NA>"):
        learn([(pd.Series([1, pd.NA]), T)], pa)


@pytest.mark.parametrize("reader", READERS)
def test_a_polars_frame_iterates_over_columns(reader):
    pl = pytest.importorskip("polars")
    frame = pl.DataFrame({"a": [1, 2], "b": [3, 4]})
    with pytest.raises(TypeError, match=r"iter_rows\(\)"):
        reader(zip(frame, [T, F]))


def test_polars_rows():
    pl = pytest.importorskip("polars")
    rows, y = [xs for xs, _ in AND], [y for _, y in AND]
    assert fit(zip(pl.DataFrame(rows, orient="row").iter_rows(), y)) == Hyp([-2, 2, 1])
    assert fit(zip(pl.Series("features", rows), pl.Series("y", y))) == Hyp([-2, 2, 1])


@pytest.mark.parametrize("dtype", ["datetime64[ns]", "timedelta64[ns]", "datetime64[D]"])
def test_dates_are_no_numbers(dtype):
    X = pytest.importorskip("numpy").array([[1], [2]], dtype)
    for rows in X, map(list, X):
        with pytest.raises(TypeError, match="sample 0: dates and durations"):
            fit(zip(rows, [T, F]))


def test_lift_says_what_to_pass():
    for h in [1, 2, 3], kernel.KernelHyp(kernel.linear):
        with pytest.raises(TypeError, match=r"Hyp\(weights\), or use kernel.lift"):
            lift(h)
    with pytest.raises(TypeError, match=r"perceptron_fp\.lift"):
        kernel.lift(Hyp([1]))


def test_long_fractions_print():
    long = Fraction(10**5000, 3)
    assert repr(Hyp([long])) == f"Hyp(ws=(Fraction(1{'0' * 5000}, 3),))"
    assert "0" * 5000 in repr(kernel.KernelHyp(kernel.linear, (((1,), long),)))


def test_a_context_that_traps_floats():
    half = Decimal("0.5")
    with localcontext(traps=[FloatOperation]):
        for rule in pa1(half), pa1(0.5), at_rate(half):
            assert learn([([Decimal(0)], T)], rule).ws == (half, 0)
        assert kernel.rbf(half).sigma == 0.5


def test_the_core_imports_no_subpackage_and_no_heavy_package():
    code = "import sys, perceptron_fp; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    others = [f"perceptron_fp.{name}" for name in ("kernel", "teaching", "testing", "fast", "cli")]
    assert "perceptron_fp.algorithm" in loaded
    assert not {*others, "numpy", "hypothesis", "matplotlib"} & {*loaded}
