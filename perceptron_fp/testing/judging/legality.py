"""What makes a perceptron's run legal: each update is on a sample that is wrong, or a tie.

On small samples, all the runs that any order and any tie rule allow can be listed. A state is the
number of updates so far on each distinct sample, against each other class.
"""

from operator import le

from ..calling.requests import Samples, Weights
from .models import Model, Precision, inner
from .replays import FLOAT32_ERROR, TIE, Unfair

MOST_STATES = 1500

State = tuple[float, ...]


class LegalRuns:
    """At the model's rate and margin, from its start give or take `noise`. It may raise Unfair."""

    def __init__(self, model: Model, samples: Samples, precision: Precision, noise: float) -> None:
        self.model, self.precision, self.noise, self.samples = model, precision, noise, samples
        self.size = len(samples[0][0]) + 1
        self.start = model.start(self.size * model.rows)
        distinct = {(tuple(xs), y): i for i, (xs, y) in reversed(list(enumerate(samples)))}
        contests = [
            (i, r)
            for i in sorted(distinct.values())
            for r in range(model.classes)
            if r != samples[i][1]
        ]
        self.positions = [i for i, _ in contests]
        self.zs = [self.update_for(*samples[i], other) for i, other in contests]
        self.gains = [[model.rate * inner(a, b) for b in self.zs] for a in self.zs]
        unsure = [
            noise + (precision.share * abs(w) + precision.more if w else 0) for w in self.start
        ]
        self.doubts = [TIE + inner(unsure, list(map(abs, z))) for z in self.zs]
        self.states = self.explore()

    def update_for(self, xs: list[float], y: int, other: int) -> list[float]:
        signs = [1 if y else -1]
        if self.model.rows > 1:
            signs = [{y: 1, other: -1}.get(k, 0) for k in range(self.model.rows)]
        return [sign * x for sign in signs for x in (float(self.model.bias), *xs)]

    def doubt(self, state: State, m: int) -> float:
        """How near its goal a y·score must be to count as a tie."""
        return self.doubts[m] + self.precision.share * inner(state, list(map(abs, self.gains[m])))

    def explore(self) -> dict[State, list[float]]:
        """Each state, with how far every y·score there is above the margin."""
        queue = [(0.0,) * len(self.zs)]
        states = {queue[0]: [inner(self.start, z) - self.model.margin for z in self.zs]}
        for state in queue:
            leads = states[state]
            for m, lead in enumerate(leads):
                doubt = self.doubt(state, m)
                least = min(
                    other for i, other in zip(self.positions, leads) if i == self.positions[m]
                )
                if lead > min(doubt, least + 2 * doubt):
                    continue
                for step in (1.0, 0.5) if self.model.ties == "half" and lead >= -doubt else (1.0,):
                    if (after := (*state[:m], state[m] + step, *state[m + 1 :])) not in states:
                        states[after] = [a + step * gain for a, gain in zip(leads, self.gains[m])]
                        queue.append(after)
            if len(states) > MOST_STATES:
                raise Unfair
        return states

    def ending_at(self, ws: Weights) -> list[State]:
        """The states that have these weights."""
        rate, sign = self.model.rate, self.model.bias_sign
        ws = tuple(w * sign if j % self.size == 0 else w for j, w in enumerate(ws))
        columns = [
            (w - s, abs(s), zs, list(map(abs, zs)))
            for w, s, zs in zip(ws, self.start, zip(*self.zs))
        ]

        def matches(state: State) -> bool:
            share = self.precision.share + FLOAT32_ERROR * sum(state)
            return all(
                abs(moved - rate * inner(state, zs))
                <= self.noise + self.precision.more + share * (start + rate * inner(state, sizes))
                for moved, start, zs, sizes in columns
            )

        return list(filter(matches, self.states))

    def still_wrong(self, state: State) -> list[int]:
        """Not merely within the margin, where a pocket may leave a sample."""
        leads = enumerate(lead + self.model.margin for lead in self.states[state])
        return [self.positions[m] for m, lead in leads if lead < -self.doubt(state, m)]

    def never_visited(self, end: State, comes_again: bool) -> list[int]:
        """The samples that had no update, though they were wrong all the way to this state."""
        earlier = [state for state in self.states if all(map(le, state, end))]
        moved = {i for i, count in zip(self.positions, end) if count}
        is_all_ties = not (any(self.start) or self.noise)  # so the start shows nothing
        later = earlier[1:] if is_all_ties and comes_again else earlier
        wrong = set(self.still_wrong(end)).intersection(*map(self.still_wrong, later))
        return sorted(wrong - moved)
