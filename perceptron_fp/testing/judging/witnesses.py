"""Laws on the weights that a learner returns. Each holds for the whole family, given its premises.

A law returns the samples that break it, or None. In its words, z is y·x: what an update adds.
The samples come in mirrored pairs, (z, True) and (-z, False), so centring them changes nothing.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from ..calling.requests import Samples, Weights
from ..candidates import Candidate
from ..verdicts import Finding
from .cases import mirrored, scaled
from .models import is_near

LARGE, COPIES = 2.0**16, 10
CLOSE = 1e-3  # as a share of the largest weight
Z = 2.0, -3.0, 5.0, 7.0


def is_unscaled(candidate: Candidate, samples: Samples) -> bool:
    """The premise that doubling the features doubles their weights, which are not all 0.

    It rules out code that rescales its features or its steps, and a start that still counts.
    """
    once, twice = (candidate.weights(scaled(samples, k))[1:] for k in (1, 2))
    return any(once) and is_near(tuple(2 * w for w in once), twice, CLOSE)


def direction(ws: Weights) -> Weights:
    largest = max(ws, key=abs)
    return tuple(w / largest for w in ws)


def moves(candidate: Candidate) -> Samples | None:
    """Weights of 0 give every sample the same answer, so they cannot be right for two classes."""
    pair = mirrored(*[LARGE * z for z in (Z * 200)[: candidate.width or 2]])
    every = [pair * COPIES, pair[::-1] * COPIES, scaled(pair, 1 / LARGE) * COPIES]
    if any(any(candidate.weights(samples)[1:]) for samples in every):
        return None
    return scaled(pair, 1 / LARGE)


def moves_along_the_samples(candidate: Candidate) -> Samples | None:
    """Each update adds a multiple of a z, so with only one z the weights are a multiple of it."""
    for sign in (1, -1) if not candidate.width else ():  # fixed columns may have fixed scales
        samples = mirrored(*(sign * LARGE * z for z in Z)) * 2
        if is_unscaled(candidate, samples):
            ws = candidate.weights(samples)[1:]
            return None if is_near(direction(ws), direction(Z), CLOSE) else samples
    return None


LAWS: dict[Callable[[Candidate], Samples | None], str] = {
    moves: "Its features' weights never leave 0, and so cannot tell two classes apart.",
    moves_along_the_samples: (
        "Every update on these samples adds a multiple of the same row, "
        "but its features' weights are no multiple of that row."
    ),
}


def broken_laws(candidate: Candidate) -> Iterator[Finding]:
    """Those that are broken wherever in the result its bias may be."""
    layouts = ["none"] if candidate.bias == "none" else ["first", "last"]
    for law, words in LAWS.items() if candidate.classes == 2 else ():
        cases = []
        with suppress(Finding):  # it gives no weights there, so the law says nothing
            cases = [law(replace(candidate, bias=bias)) for bias in layouts]
        if cases and all(cases) and cases[0]:
            yield candidate.finding(cases[0], words, is_witness=True)
