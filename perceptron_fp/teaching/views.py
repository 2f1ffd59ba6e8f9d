"""Which part of the plane a picture shows: the samples and, within reason, every boundary."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple, Self
from weakref import WeakKeyDictionary

from ..hypotheses import Hyp
from .geometry import Point, cut
from .notation import rounded

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ROOM = Fraction(7, 5)  # the view is this many times as wide as what it must hold
REACH = 7  # a boundary is brought into view from a box this many times as wide as the samples'
NEARLY_SQUARE = 2  # sides up to this far apart are made equal, so that right angles look right


class Box(NamedTuple):
    centre: Point
    half_width: Fraction
    half_height: Fraction

    @classmethod
    def around(cls, points: Sequence[Point]) -> Self:
        columns = list(zip(*points)) or [(Fraction(0),)] * 2
        x, y = ((max(values) + min(values)) / 2 for values in columns)
        halves = [(max(values) - min(values)) / 2 for values in columns]
        # A side of no length takes the other's, or else one that suits the numbers.
        width, height = (
            h or max(halves) or abs(v) / 5 or Fraction(1) for h, v in zip(halves, (x, y))
        )
        return cls((x, y), width, height)

    @classmethod
    def of(cls, ax: "Axes") -> Self:
        xs, ys = map(Fraction, ax.get_xlim()), map(Fraction, ax.get_ylim())
        return cls.around(list(zip(xs, ys)))

    def grown(self, factor: Fraction | int) -> "Box":
        return Box(self.centre, self.half_width * factor, self.half_height * factor)

    @property
    def corners(self) -> list[Point]:
        (x, y), signs = self.centre, ((-1, -1), (1, -1), (1, 1), (-1, 1))
        return [(x + a * self.half_width, y + b * self.half_height) for a, b in signs]

    def meets(self, h: Hyp) -> bool:
        return bool(cut(self.corners, h.ws)[1])

    def nearest(self, h: Hyp) -> Point:
        """The point of the boundary that looks nearest to the centre."""
        (b, u, v), (x, y) = map(Fraction, h.ws), self.centre
        across, up = u * self.half_width**2, v * self.half_height**2
        share = (b + u * x + v * y) / (u * across + v * up)
        return x - share * across, y - share * up


def has_a_line(h: Hyp) -> bool:
    return any(h.ws[1:])


class Chosen(NamedTuple):
    """What the limits were set to hold, and what they were set to."""

    points: list[Point]
    limits: tuple[tuple[float, float] | None, ...]


# To tell our limits from the user's, so that a second `plot` may widen them.
CHOSEN: "WeakKeyDictionary[Axes, Chosen]" = WeakKeyDictionary()


def choose_view(ax: "Axes", points: Sequence[Point], hyps: Iterable[Hyp]) -> None:
    """Set each limit that the user has not."""
    earlier = CHOSEN.get(ax, Chosen([], (None, None)))
    now, unset = (ax.get_xlim(), ax.get_ylim()), (ax.get_autoscalex_on(), ax.get_autoscaley_on())
    free = [auto or limits == ours for auto, limits, ours in zip(unset, now, earlier.limits)]
    near = Box.around(points)
    in_reach = (h for h in hyps if has_a_line(h) and near.grown(REACH).meets(h))
    held = [*near.corners, *(near.nearest(h) for h in in_reach if not near.meets(h))]
    held += [] if all(unset) else earlier.points
    view = Box.around(held).grown(ROOM)
    longer, shorter = sorted(view[1:], reverse=True)
    if all(free) and longer <= NEARLY_SQUARE * shorter:
        view = Box(view.centre, longer, longer)
        ax.set_box_aspect(1)
    low, _, high, _ = view.corners
    limits = zip(("xlim", "ylim"), free, map(float, low), map(float, high))
    ax.set(**{name: (a, b) for name, is_free, a, b in limits if is_free})
    now = ax.get_xlim(), ax.get_ylim()
    CHOSEN[ax] = Chosen(held, tuple(limits if ours else None for limits, ours in zip(now, free)))


def why_no_line(ax: "Axes", h: Hyp) -> str:
    """What to say in place of a boundary that cannot be seen."""
    if not has_a_line(h):
        bias = h.ws[0] if h.ws else 0
        if bias or h.ties == "true":
            return f"no boundary: every point is {bias >= 0}"
        return "no boundary: every score is 0"
    if (view := Box.of(ax)).meets(h):
        return ""
    x, y = (rounded(v).removeprefix("≈") for v in view.nearest(h))
    return f"boundary out of view, near ({x}, {y})"
