"""A run to a fit or an online pass, as one stream of updates for tables and pictures."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..algorithm import trace
from ..hypotheses import Hyp, Rule
from ..inputs import Pairs, as_pair, load, zeros
from ..online import check_start, scan
from ..samples import Sample


class Step(NamedTuple):
    position: int
    sample: Sample
    before: Hyp
    after: Hyp


def steps(samples: Pairs, adjust: Rule, online: bool, **options: Any) -> Iterator[Step]:
    """The updates of `trace`, or of `learn` if `online`, under that function's options."""
    return (online_steps if online else trace_steps)(samples, adjust, **options)


def trace_steps(samples: Pairs, adjust: Rule, **options: Any) -> Iterator[Step]:
    ss = load(samples, options.get("bias", True))
    h = zeros(ss)
    for i, new in trace(map(as_pair, ss), adjust, **options):
        yield Step(i, ss[i], h, new)
        h = new


def online_steps(
    samples: Pairs,
    adjust: Rule,
    *,
    start: Hyp | None = None,
    ties: str = "false",
    bias: bool = True,
) -> Iterator[Step]:
    for i, (s, before, after) in enumerate(
        scan(samples, adjust, check_start(start, bias), ties, bias)
    ):
        if after is not before:
            yield Step(i, s, before, after)
