"""Why a learner's run is not legal. Each function looks for its own evidence, or gives None.

They use no rate, order or number of passes, as a fault can spoil the measuring of those.
"""

from collections.abc import Iterable
from contextlib import suppress

from ..subject import Fault, Subject
from .bias import bias_in_the_score, bias_moves, bias_weighs_more, bias_without_a_mistake
from .evidence import Cause
from .features import large_values, one_feature, shifted, wrong_vector
from .silences import endless_class, endless_feature, fixed_width
from .updates import (
    direction,
    ignores_small_scores,
    loses_updates,
    never_moves,
    skips_a_row,
    wants_a_margin,
)
from .variants import (
    batch,
    explodes,
    extra_rows,
    later_passes,
    not_in_proportion,
    uneven_steps,
)

# A cause may take for granted that those before it were not found.
ILLEGAL: list[Cause] = [
    explodes,
    never_moves,
    skips_a_row,
    shifted,
    one_feature,
    wrong_vector,
    loses_updates,
    ignores_small_scores,
    batch,
    not_in_proportion,
    direction,
    large_values,
    extra_rows,
    uneven_steps,
    bias_without_a_mistake,
    bias_moves,
    bias_in_the_score,
    bias_weighs_more,
    wants_a_margin,
    later_passes,
]
SILENT: list[Cause] = [fixed_width, endless_feature, endless_class, explodes]


def first_cause(causes: Iterable[Cause], subject: Subject, fault: Fault) -> str | None:
    for cause in causes:
        with suppress(Fault):  # it gave no weights to judge by
            if words := cause(subject, fault):
                return words
    return None
