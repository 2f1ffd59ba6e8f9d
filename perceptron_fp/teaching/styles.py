"""Colours and sizes, from the user's matplotlib style as it is when a picture is drawn."""

from typing import TYPE_CHECKING, Any, NamedTuple

from ..extras import needs_extra

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The Okabe-Ito palette, which colour-blind readers tell apart. It serves until the user sets one.
PALETTE = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#999999"
DASHES = "-", "--", "-.", ":"
LAYOUT_ROUNDS = 3
WIDE = 1.2  # the room for a plot is wide if it is so many times its height, as on a slide
USUAL_FONT, PLOT_INCHES = 10, 3.8  # the text around a plot gets room of its own


def setting(name: Any) -> Any:
    from matplotlib import rcParams

    return rcParams[name]


def is_set(name: Any) -> bool:
    from matplotlib import rcParamsDefault

    return bool(setting(name) != rcParamsDefault[name])


def ink() -> Any:
    """What stands out against the user's background."""
    return setting("text.color")


def colour(index: int) -> Any:
    own = setting("axes.prop_cycle").by_key().get("color") if is_set("axes.prop_cycle") else None
    colours = own if own and len(own) > 2 else PALETTE
    return colours[index % len(colours)]


def emphasis() -> float:
    """Large text is for a projector, where marks and lines must be bolder too."""
    return float(max(1, setting("font.size") / USUAL_FONT) ** 0.6)


def line_width(share: float = 1) -> float:
    return float(share * setting("lines.linewidth") * emphasis())


def marker_area(share: float) -> float:
    return float(share * (setting("lines.markersize") * emphasis()) ** 2)


def new_axes(is_square: bool = True) -> "Axes":
    with needs_extra("plot"):
        from matplotlib import pyplot
    font = max(USUAL_FONT, setting("font.size"))
    height = PLOT_INCHES + 0.18 * font if is_square else PLOT_INCHES / 2 + 0.17 * font
    size = None if is_set("figure.figsize") else (PLOT_INCHES + 0.14 * font, height)
    return pyplot.subplots(figsize=size, layout="constrained")[1]


def as_text(label: object) -> str:
    """In a legend, $ would start a formula and a first _ would hide the entry."""
    text = str(label).replace("$", r"\$")
    return f" {text}" if text.startswith("_") else text


class Pen(NamedTuple):
    """How a boundary is drawn. A `name` from the user replaces the shading."""

    style: dict[str, Any]
    name: str | None = None


def pen_for(ax: "Axes", label: str | None = None) -> Pen:
    style = {"color": ink(), "linewidth": line_width(), "label": "boundary"}
    if label is None:
        return Pen(style)
    if used := sum(line.get_gid() == "named" for line in ax.lines):
        style |= {"color": colour(used + 1), "linestyle": DASHES[used % len(DASHES)]}
    return Pen(style | {"gid": "named", "label": as_text(label)}, as_text(label).strip())


def faint_pen(label: str, dashes: str) -> Pen:
    style = {"color": ink(), "alpha": 0.6, "linewidth": line_width(0.8)}
    return Pen(style | {"linestyle": dashes, "label": label})


def room_for_text(ax: "Axes") -> float:
    """The width, in pixels, that a centred line may have beside the other plots of its figure."""
    place = ax.get_subplotspec()
    share = len(place.colspan) / place.get_gridspec().ncols if place else ax.get_position().width
    return float(0.85 * share * ax.figure.bbox.width)


def draw_legend(ax: "Axes") -> None:
    """Where it hides no sample: below the plot, in as many columns as fit, or beside a wide one."""
    handles = {label: handle for handle, label in zip(*ax.get_legend_handles_labels())}
    is_wide = room_for_text(ax) > WIDE * ax.figure.bbox.height
    place: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": 4}
    if is_wide:
        place = {"loc": "center left", "bbox_to_anchor": (1, 0.5)}
    for columns in (1,) if is_wide else (3, 2, 1):
        legend = ax.legend(
            handles.values(),
            handles.keys(),
            ncols=columns,
            frameon=False,
            fontsize=setting("legend.fontsize") if is_set("legend.fontsize") else "small",
            markerscale=0.8,
            columnspacing=1,
            handlelength=1.5,
            handletextpad=0.5,
            labelspacing=0.3,
            **place,
        )
        if legend.get_window_extent().width <= room_for_text(ax):
            break


def settle(ax: "Axes") -> None:
    """The layout takes some draws to make room for the text around a square plot."""
    figure: Any = ax.figure.figure
    for _ in range(LAYOUT_ROUNDS):
        figure.draw_without_rendering()
