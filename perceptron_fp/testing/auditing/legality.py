"""What makes a perceptron's run legal: each update is on a sample that is wrong, or a tie.

On small samples, all the runs that any order and any tie rule allow can be listed. A state is the
number of updates on each distinct sample so far.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import dist
from operator import le, mul

from ...arithmetic.ties import agrees
from ..truth import Samples, Weights
from .subject import FLOAT32_ERROR, ROUNDING, Subject

MOST_STATES = 1500
SAME_PLACES = 3  # distances, in steps, that agree this far are a draw
EPSILON = 1e-6  # some courses count any score this near 0 as a tie

State = tuple[float, ...]


@dataclass(frozen=True)
class Stepping:
    """How a perceptron updates. With sign(0) = 0 in (y − ŷ)·η, a tie takes half a step."""

    rate: float
    bias: bool = True
    half_at_ties: bool = False


def inner(a: Sequence[float], b: Sequence[float]) -> float:
    return float(sum(map(mul, a, b)))


class LegalRuns:
    """Every legal run on these samples. There are no `states` if there would be too many."""

    def __init__(self, subject: Subject, stepping: Stepping, samples: Samples) -> None:
        self.samples, self.rate, self.start = (
            samples,
            stepping.rate,
            subject.start(len(samples[0][0])),
        )
        positions = {(tuple(xs), y): i for i, (xs, y) in reversed(list(enumerate(samples)))}
        self.positions = sorted(positions.values())
        distinct = [samples[i] for i in self.positions]
        self.zs = [[x if y else -x for x in (float(stepping.bias), *xs)] for xs, y in distinct]
        self.noise = (subject.bias_noise, *[subject.noise] * len(samples[0][0]))
        self.largest = [max(map(abs, column)) for column in zip(*self.zs)]
        gains = [[self.rate * inner(a, b) for b in self.zs] for a in self.zs]
        held = max(inner(list(map(abs, self.start)), list(map(abs, z))) for z in self.zs)
        self.doubt_per_update = ROUNDING * max(map(max, gains)) + FLOAT32_ERROR * held
        unsure = [noise + ROUNDING * abs(w) for noise, w in zip(self.noise, self.start)]
        self.doubts = [EPSILON + inner(unsure, list(map(abs, z))) for z in self.zs]
        self.states = self.explore(gains, (1.0, 0.5) if stepping.half_at_ties else (1.0,))

    def doubt(self, state: State, i: int) -> float:
        """How near 0 a y·score must be to count as a tie."""
        return self.doubts[i] + self.doubt_per_update * sum(state)

    def explore(
        self, gains: Sequence[Sequence[float]], tie_steps: Sequence[float]
    ) -> dict[State, list[float]]:
        """Each state with the y·score of every sample there."""
        queue = [(0.0,) * len(self.zs)]
        states = {queue[0]: [inner(self.start, z) for z in self.zs]}
        for state in queue:
            for i, margin in enumerate(margins := states[state]):
                if margin > (doubt := self.doubt(state, i)):
                    continue
                for step in tie_steps if margin >= -doubt else (1.0,):
                    if (after := (*state[:i], state[i] + step, *state[i + 1 :])) not in states:
                        states[after] = [m + step * gain for m, gain in zip(margins, gains[i])]
                        queue.append(after)
            if len(states) > MOST_STATES:
                return {}
        return states

    def ending_at(self, ws: Weights) -> list[State]:
        """The states that have these weights."""

        def matches(state: State) -> bool:
            reach, error = self.rate * sum(state), ROUNDING + FLOAT32_ERROR * sum(state)
            columns = zip(ws, self.start, zip(*self.zs), self.largest, self.noise)
            return all(
                abs(w - start - self.rate * inner(state, column))
                <= noise + error * (abs(start) + reach * largest)
                for w, start, column, largest, noise in columns
            )

        return list(filter(matches, self.states))

    def nearest_end(self, ws: Weights) -> Weights:
        """The legal weights that are most like these: first in the features, then in the bias."""

        def at(state: State) -> Weights:
            columns = zip(self.start, zip(*self.zs))
            return tuple(start + self.rate * inner(state, column) for start, column in columns)

        def distance(end: Weights) -> tuple[float, float]:
            off = dist(end[1:], ws[1:]) / (self.rate * (max(self.largest[1:]) or 1))
            return round(off, SAME_PLACES), abs(end[0] - ws[0])

        return min(map(at, self.states), key=distance)

    def fewest_passes(self, state: State) -> float:
        """A pass has at most one update on each copy of a sample."""
        copies = (self.samples.count(self.samples[i]) for i in self.positions)
        return max(count / times for count, times in zip(state, copies))

    def still_wrong(self, state: State) -> list[int]:
        margins = enumerate(self.states[state])
        return [self.positions[i] for i, margin in margins if margin < -self.doubt(state, i)]

    def never_visited(self, end: State, ties: str | None) -> list[int]:
        """The samples that had no update, though they were wrong all the way to this state."""
        earlier = [state for state in self.states if all(map(le, state, end))]

        def is_wrong(state: State, i: int) -> bool:
            margin, y = self.states[state][i], self.samples[self.positions[i]][1]
            if ties and not any(state) and margin == 0:  # no rounding has happened yet
                return not agrees(0, y, ties)
            return margin < -self.doubt(state, i)

        unmoved = (i for i, count in enumerate(end) if not count)
        return [self.positions[i] for i in unmoved if all(is_wrong(s, i) for s in earlier)]
