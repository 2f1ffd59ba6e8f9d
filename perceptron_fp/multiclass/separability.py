"""Whether some MultiHyp fits: the core's question, with a row for each sample and other class."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from toolz import partition

from .. import separability
from ..arithmetic.ties import Ties
from ..hypotheses import Hyp
from ..searches import Search
from ..separability.certificates import WHERE, Entries, NotSeparable, listed
from .hypotheses import MultiHyp


def search(
    rows: Iterable[tuple[Entries, Any]],
    classes: Sequence[Hashable] | None,
    width: int,
    bias: bool,
    ties: Ties,
    least_norm: bool = False,
) -> Search[Any]:
    """A separator or NotSeparable. A row has the position of its class or, with none, a bool."""
    if classes is None:
        return (yield from separability.search(rows, width, bias, ties, least_norm))
    # Only differences between classes matter to a fit, so the first one's weights can stay 0.
    first, contests = 0 if least_norm else 1, []

    def differences() -> Iterator[tuple[Entries, bool]]:
        """The later class less the earlier, so that a draw goes to the earlier as a 0 to False."""
        for i, (entries, y) in enumerate(rows):
            xs = [(j, Fraction(x)) for j, x in entries]
            for other in (other for other in range(len(classes)) if other != y):
                contests.append((i, classes[other]))
                blocks = (max(y, other) - first, 1), (min(y, other) - first, -1)
                row = [(k * width + j, sign * x) for k, sign in blocks if k >= 0 for j, x in xs]
                yield row, y > other

    try:
        size = (len(classes) - first) * width
        h = yield from separability.search(differences(), size, bias, ties, least_norm)
    except NotSeparable as error:
        proof = {contests[k]: c for k, c in error.proof.items()}
        raise NotSeparable(in_words(sorted({i for i, _ in proof})) + WHERE, proof) from None
    return MultiHyp(classes, map(Hyp, partition(width, (Fraction(0),) * (first * width) + h.ws)))


def in_words(indices: Sequence[int], noun: str = "sample") -> str:
    return f"not separable: the updates on {listed(noun, indices)} against other classes cancel out"
