"""Whether some MultiHyp fits: the core's question, with a row for each sample and other class."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain

from ..arithmetic import Vector
from ..runs.method import Method
from ..runs.reading import as_printed
from ..separability import NotSeparable, Search, search
from ..separability.certificates import WHERE, Entries, listed


def verdict(
    samples: Sequence[tuple[Vector, int]],
    classes: Sequence[Hashable],
    method: Method,
    printed: bool = False,
) -> Search[None]:
    """Ends if the augmented samples are separable, as they are or as their floats are `printed`."""
    width = len(samples[0][0])
    contests = [(i, r) for i, (_, y) in enumerate(samples) for r in range(len(classes)) if r != y]

    def block(position: int, xs: Iterable[object]) -> Entries:
        """Only differences between classes matter, so the first one's weights can stay 0."""
        return enumerate(xs, (position - 1) * width) if position else ()

    def rows() -> Iterator[tuple[Entries, bool]]:
        """The later class less the earlier, so that a draw goes to the earlier as a 0 to False."""
        for i, other in contests:
            xs, y = samples[i]
            xs = tuple(map(Fraction, as_printed(xs) if printed else xs))
            later, earlier = max(y, other), min(y, other)
            yield chain(block(later, xs), block(earlier, [-x for x in xs])), y == later

    try:
        yield from search(rows(), (len(classes) - 1) * width, method.bias, method.ties_in_a_proof)
    except NotSeparable as error:
        shares = {contests[k]: c for k, c in error.proof.items()}
        proof = {(i, classes[other]): c for (i, other), c in shares.items()}
        raise NotSeparable(in_words(sorted({i for i, _ in shares})) + WHERE, proof) from None


def in_words(indices: Sequence[int], noun: str = "sample") -> str:
    return f"not separable: the updates on {listed(noun, indices)} against other classes cancel out"
