"""A run to a fit or a number of passes, as one stream of steps for tables and pictures."""

from ..algorithm import begin
from ..hypotheses import Hyp
from ..online import online_steps
from ..runs.method import Method
from ..runs.reading import Pairs
from ..runs.steps import Steps
from ..samples import Sample


def steps(samples: Pairs, method: Method, every_visit: bool = False) -> Steps[Hyp, Sample]:
    """The steps of `learn` if the method has a number of passes, and else those of `trace`."""
    if method.passes:
        return online_steps(samples, method, every_visit)
    return begin(samples, method).steps(every_visit)
