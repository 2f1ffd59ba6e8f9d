import runpy
import sys

import pytest
from matplotlib import pyplot
from PIL import Image

from perceptron_fp import Hyp, NotSeparable, fit, kernel, pla, separate, trace
from perceptron_fp.teaching import animate, plot

from .common import AND, ROOT, SETOSA, XOR, F, T


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def shaded(ax, point):
    """Whether the drawn picture is other than white at a point of the plane."""
    canvas = ax.figure.canvas
    canvas.draw()
    x, y = ax.transData.transform(point)
    pixels = canvas.buffer_rgba()
    return pixels[pixels.shape[0] - round(y), round(x), 0] < 250


def drawn(ax, label):
    return next(artist for artist in ax.get_children() if artist.get_label() == label)


@pytest.mark.parametrize(
    "ws", [(-3, 2, 2), (-1, 2, 0), (1, 0, -2), (0, 0, 0), (1, 0, 0), (-1, 0, 0), (9, 1, 1)]
)
def test_the_true_side_is_shaded(ws):
    ax = plot(AND, Hyp(ws))
    for x, y in (0.2, 0.2), (0.2, 0.8), (0.8, 0.2), (0.85, 0.85):
        assert shaded(ax, (x, y)) == (ws[0] + ws[1] * x + ws[2] * y > 0)
    for x, y in drawn(ax, "boundary").get_xydata():
        assert ws[0] + ws[1] * x + ws[2] * y == pytest.approx(0)


def test_it_draws_on_the_given_axes_with_two_markers():
    ax = pyplot.subplots()[1]
    ax.set_xlim(-5, 5)
    assert plot(iter(AND), next(trace(AND)), ax=ax) is ax
    assert ax.get_xlim() == (-5, 5)
    assert len({len(drawn(ax, name).get_paths()[0]) for name in ("True", "False")}) == 2
    assert drawn(ax, "caused the update").get_offsets().tolist() == [[1, 1]]


def test_kernel_regions():
    ax = plot(XOR, kernel.fit(XOR, kernel=kernel.rbf(0.5)))
    near = [(0.1, 0.1), (0.1, 0.9), (0.9, 0.1), (0.9, 0.9)]
    assert [shaded(ax, point) for point in near] == [F, T, T, F]


def test_the_hulls_meet():
    samples = [([0, 0], T), ([4, 0], T), ([0, 4], T), ([1, 0.5], T), ([1, 2], F)]
    with pytest.raises(NotSeparable) as caught:
        separate(samples)
    ax = plot(samples, caught.value)
    assert drawn(ax, "in both").get_offsets().tolist() == [[1, 2]]
    assert {*map(tuple, drawn(ax, "True hull").get_xydata())} == {(0, 0), (4, 0), (0, 4)}
    with pytest.raises(ValueError, match="other samples"):
        plot(AND, caught.value)


@pytest.mark.parametrize(
    ("samples", "options", "frames", "title"),
    [(AND, {}, 12, "done"), (XOR, {"max_frames": 3}, 5, "cut"), (AND, {"online": True}, 3, "done")],
)
def test_gifs(tmp_path, samples, options, frames, title):
    assert title in animate(iter(samples), tmp_path / "run.gif", **options).get_title()
    with Image.open(tmp_path / "run.gif") as gif:
        assert gif.n_frames == frames


def test_clear_errors(tmp_path):
    with pytest.raises(ValueError, match="2 features, but the samples have 4"):
        plot(SETOSA)
    with pytest.raises(ValueError, match="the hypothesis has 4"):
        plot(AND, fit(SETOSA))
    with pytest.raises(TypeError, match="fit rather than pla"):
        plot(AND, pla(AND))
    with pytest.raises(ValueError, match=r"\.gif"):
        animate(AND, tmp_path / "run.png")


def test_without_matplotlib(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[plot\]"'):
        plot(AND)


def test_the_script_makes_every_picture_of_the_docs(tmp_path):
    runpy.run_path(ROOT / "docs/make_pictures.py")["main"](tmp_path)
    assert {p.name for p in tmp_path.iterdir()} == {p.name for p in ROOT.glob("docs/pictures/*")}
