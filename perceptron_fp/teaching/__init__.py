"""Tables, pictures and the variants that courses teach. Pictures need the [plot] extra."""

from .animation import animate
from .bounds import MistakeBound, mistake_bound
from .exercises import exercise
from .formats import Table
from .pictures import plot, plot_mistakes
from .runs import mistakes
from .tables import table
from .variants import averaged, pocket, voted

__all__ = [
    "MistakeBound",
    "Table",
    "animate",
    "averaged",
    "exercise",
    "mistake_bound",
    "mistakes",
    "plot",
    "plot_mistakes",
    "pocket",
    "table",
    "voted",
]
