"""Whether some MultiHyp fits: the core's question, with a row for each sample and other class."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction

from toolz import partition

from .. import separability
from ..arithmetic.ties import Ties
from ..hypotheses import Hyp
from ..searches import Search
from ..separability.certificates import WHERE, Entries, NotSeparable, listed
from .hypotheses import MultiHyp


def search(
    augmented: Callable[[int], Entries],
    ys: Sequence[int],
    classes: Sequence[Hashable],
    width: int,
    bias: bool,
    ties: Ties,
    least_norm: bool = False,
) -> Search[MultiHyp]:
    """A separator or NotSeparable. Sample i is `augmented(i)`, of the class at position ys[i]."""
    contests = [(i, other) for i, y in enumerate(ys) for other in range(len(classes)) if other != y]
    # Only differences between classes matter to a fit, so the first one's weights can stay 0.
    first = 0 if least_norm else 1

    def rows() -> Iterator[tuple[Entries, bool]]:
        """The later class less the earlier, so that a draw goes to the earlier as a 0 to False."""
        for i, other in contests:
            xs = [(j, Fraction(x)) for j, x in augmented(i)]
            earlier, later = sorted([ys[i], other])
            blocks = [(k - first, sign) for k, sign in ((later, 1), (earlier, -1)) if k >= first]
            yield [(k * width + j, sign * x) for k, sign in blocks for j, x in xs], ys[i] == later

    try:
        size = (len(classes) - first) * width
        h = yield from separability.search(rows(), size, bias, ties, least_norm)
    except NotSeparable as error:
        shares = {contests[k]: c for k, c in error.proof.items()}
        proof = {(i, classes[other]): c for (i, other), c in shares.items()}
        raise NotSeparable(in_words(sorted({i for i, _ in shares})) + WHERE, proof) from None
    return MultiHyp(classes, map(Hyp, partition(width, (Fraction(0),) * (first * width) + h.ws)))


def in_words(indices: Sequence[int], noun: str = "sample") -> str:
    return f"not separable: the updates on {listed(noun, indices)} against other classes cancel out"
