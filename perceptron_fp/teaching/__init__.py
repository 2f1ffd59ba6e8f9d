"""Tables, pictures and the variants that courses teach. Pictures need the [plot] extra."""

from .bounds import MistakeBound, mistake_bound
from .pictures import animate, plot
from .tables import Table, table
from .variants import averaged, pocket

__all__ = [
    "MistakeBound",
    "Table",
    "animate",
    "averaged",
    "mistake_bound",
    "plot",
    "pocket",
    "table",
]
