"""The candidate under audit: asking it, and reading its weights whatever their layout and start."""

from collections.abc import Sequence
from contextlib import suppress
from math import isclose

from ..callers import Outcome
from ..trials import Trial
from ..truth import Samples, Weights
from . import probes
from .probes import HUGE

# The share by which weights may be off. It allows for float32, and for printing six digits.
ROUNDING = 2e-5
FLOAT32_ERROR = 2.0**-24  # of one operation; over a long run it adds up
LARGEST_START = 1e3
LEAST_RATE = 1e-6
PA_MARGIN = 100  # a PA step leaves a score near 1, however large the features are
SPREAD = 8  # a random start is taken to stay within this many times the largest one seen
START_DRAWS = 8
TRIES = 32  # at something that a random start allows only half the time
MOST_SHOWN = 10  # weights in a message
PATIENCE = 10  # a call may always take this many times as long as the slowest so far

MIDDLE = [([0.0, 0.0, 10.0, 0.0, 0.0], True), ([0.0, 0.0, -7.0, 0.0, 0.0], False)]
SHIFTED = "the update is shifted by one index, so that a feature moves its neighbour's weight"


class Fault(Exception):
    """No correct learner does this on these samples.

    `cause` is given where it is plain. `seen` says what is wrong, in case no cause is found.
    """

    def __init__(
        self, samples: Samples, outcome: Outcome, cause: str | None = None, seen: str | None = None
    ) -> None:
        self.samples, self.outcome, self.cause, self.seen = samples, outcome, cause, seen


def gave_weights(samples: Samples, outcome: Outcome) -> bool:
    """One for each feature, and perhaps a bias."""
    return outcome.kind == "result" and len(outcome.result) - len(samples[0][0]) in (0, 1)


def known(fault: str) -> str:
    return f"It behaves like a known fault: {fault}."


def in_brief(ws: Sequence[float]) -> str:
    shown = ", ".join(f"{w + 0.0:.6g}" for w in ws[:MOST_SHOWN])
    return f"({shown}{', ...' * (len(ws) > MOST_SHOWN)})"


def close(a: float, b: float) -> bool:
    return isclose(a, b, rel_tol=ROUNDING)


def alike(a: Sequence[float], b: Sequence[float], noise: float = 0.0) -> bool:
    error = ROUNDING * max(map(abs, [*a, *b])) + noise
    return all(abs(v - w) <= error for v, w in zip(a, b))


def simplest(value: float, share: float = ROUNDING, digits: int = 3) -> float:
    """The number as someone would have typed it, if one of so few digits is that near."""
    for count in range(1, digits + 1):
        if isclose(short := float(f"{value:.{count}g}"), value, rel_tol=share):
            return short
    return float(f"{value:.14g}")


class Subject:
    """Weights are given bias first. A start that cannot be repeated is 0, give or take `noise`."""

    def __init__(self, trial: Trial, trust_repeats: bool = True) -> None:
        self.trial, self.trust_repeats = trial, trust_repeats
        self.outcomes: dict[str, Outcome] = {}
        self.in_a_hurry = False  # once a fault is certain, a hang is not waited for in full
        self.has_bias_entry: bool | None = None
        self.bias_last, self.bias_sign = False, 1  # a threshold is a bias with the other sign
        self.zero_features, self.bias_start = True, 0.0
        self.noise = self.bias_noise = 0.0
        self.starts: dict[int, Weights] = {}
        self.is_introduced = self.is_pa = self.refuses_one_class = False
        self.climbers = 64  # the rows that it takes for the bias to get clear of its start

    @property
    def zero_start(self) -> bool:
        return self.zero_features and not (self.bias_start or self.bias_noise)

    @property
    def scale(self) -> float:
        """A factor for features, at which one update overturns the start and no C binds."""
        return 1.0 if self.zero_start and not self.is_pa else HUGE

    def ask(self, samples: Samples, again: bool = False) -> Outcome:
        if again or (key := repr(samples)) not in self.outcomes:
            trial = self.trial
            wait = max(trial.timeout, PATIENCE * trial.slowest)
            outcome = trial.call(samples, trial.brief_wait() if self.in_a_hurry else wait)
            if again:
                return outcome
            self.outcomes[key] = outcome
        return self.outcomes[key]

    def refuses(self, samples: Samples) -> bool:
        """Whether these are of one class, and it raises an error on such samples."""
        if len({y for _, y in samples}) > 1:
            return False
        self.refuses_one_class = self.refuses_one_class or self.ask(samples).kind == "raised"
        return self.refuses_one_class

    def fault(self, samples: Samples, cause: str | None = None, seen: str | None = None) -> Fault:
        return Fault(samples, self.ask(samples), cause, seen)

    def returned(self, samples: Samples, again: bool = False) -> Weights:
        if not gave_weights(samples, outcome := self.ask(samples, again)):
            raise Fault(samples, outcome)
        extra = len(outcome.result) - len(samples[0][0])
        if self.has_bias_entry is None:
            self.has_bias_entry = bool(extra)
        if extra != self.has_bias_entry:
            raise Fault(samples, outcome)
        return outcome.result

    def weights(self, samples: Samples, again: bool = False) -> Weights:
        ws = self.returned(samples, again)
        if not self.has_bias_entry:
            return (0.0, *ws)
        bias, *features = (ws[-1], *ws[:-1]) if self.bias_last else ws
        return (self.bias_sign * bias, *features)

    def start(self, width: int) -> Weights:
        if self.zero_features or self.noise:
            bias, features = self.bias_start, (0.0,) * width
        else:
            if width not in self.starts:
                self.starts[width] = self.untouched(width)
            bias, features = self.starts[width][0], self.starts[width][1:]
        return (self.bias_sign * bias, *features)

    def change(self, samples: Samples) -> Weights:
        """The weights less the start. A feature that may not have moved at all gets 0."""
        (bias, *ws), (first, *start) = self.weights(samples), self.start(len(samples[0][0]))
        moved = (abs(w - s) > self.noise + ROUNDING * abs(s) for w, s in zip(ws, start))
        return (bias - first, *((w - s) * real for w, s, real in zip(ws, start, moved)))

    def has_moved(self, samples: Samples) -> bool:
        return any(self.change(samples)[1:])

    def provoke(self, samples: Samples) -> Samples:
        """The probe at a scale that drowns the start, and mirrored if the start happens to fit."""
        for attempt in range(1 if self.zero_features else TRIES if self.noise else 2):
            tried = probes.scaled(samples, self.scale * (-1) ** attempt * (1 + attempt // 2))
            if self.has_moved(tried):
                break
        return tried

    def multiples(self, samples: Samples, count: int) -> list[float]:
        """How much of each of the first `count` samples was added, read from their own features."""
        moves = self.change(samples)[-count:]
        own = [xs[i - count] * (1 if y else -1) for i, (xs, y) in enumerate(samples[:count])]
        return [move / z for move, z in zip(moves, own)]

    def introduce(self) -> None:
        """Find where the bias is, what the start is, and whether the steps are PA's."""
        padded = self.returned(MIDDLE), self.returned(probes.along(4, 9, 3))
        self.zero_features = all(ws.count(0) >= len(ws) - 2 for ws in padded)
        sizes = [1.0] if self.zero_features else [HUGE * k for k in range(1, TRIES // 2)]
        for size in sizes:
            plus, minus = (self.returned(probes.scaled(MIDDLE, k)) for k in (size, -size))
            moves = [abs(a - b) for a, b in zip(plus, minus)]
            levelled = [j for ws in (plus, minus) for j in (2, 3) if is_pa_weight(ws[j], size)]
            if levelled or max(moves) > LARGEST_START:
                break
        self.is_pa = bool(levelled) and max(moves) <= LARGEST_START
        moved = levelled[0] if self.is_pa else moves.index(max(moves))
        if self.zero_features or self.is_pa or max(moves) > LARGEST_START:
            self.place_bias(moved if any(moves) else None)
        if self.zero_features:
            self.measure_bias_start()
        else:
            self.measure_start()
        self.is_introduced = True

    def place_bias(self, moved: int | None) -> None:
        """`moved` is where the weight of the third of five features turned up."""
        ws = self.returned(MIDDLE)
        if moved is None:  # then only a start can show the bias
            self.bias_last = bool(ws[-1] and not ws[0])
        elif self.has_bias_entry and moved == 2:
            self.bias_last = True
            if self.zero_features and ws[0] and not ws[-1]:
                raise self.fault(MIDDLE, known(SHIFTED))
        elif 0 < moved < len(ws) - 1 and moved != len(ws) - 3:
            raise self.fault(MIDDLE, known(SHIFTED))

    def measure_bias_start(self) -> None:
        """As many updates on each class leave the bias where it began."""
        with suppress(Fault):  # large features may be the very thing that it gets wrong
            self.is_pa = is_pa_weight(self.weights(probes.scaled(MIDDLE, HUGE))[3], HUGE)
            two, four = (
                probes.scaled(p * 8, HUGE) for p in (probes.TWO_RIVALS, probes.FOUR_RIVALS)
            )
            bias = self.weights(two)[0]
            if abs(bias) < LEAST_RATE or not (self.is_pa or close(*self.multiples(two, 2))):
                return
            seen = [self.weights(two, again=True)[0] for _ in range(START_DRAWS)]
            if not self.trust_repeats or not all(close(b, bias) for b in seen):
                self.bias_noise = SPREAD * max(map(abs, seen))
            elif close(self.weights(four)[0], bias):
                self.bias_start = bias

    def measure_start(self) -> None:
        seen = [self.untouched(3, copies) for copies in range(1, START_DRAWS + 1)]
        spread = SPREAD * max(abs(w) for ws in seen for w in ws)
        if not (self.trust_repeats and all(ws == seen[0] for ws in seen)):
            self.noise = spread
            if any(ws[0] != seen[0][0] for ws in seen) or (seen[0][0] and not self.trust_repeats):
                self.bias_noise = spread
        self.bias_start = 0.0 if self.bias_noise else seen[0][0]

    def untouched(self, width: int, copies: int = 1) -> Weights:
        """The start, as it comes back from samples that it fits. The bias keeps its own sign."""
        direction = [1 + (j + 1) ** -0.5 for j in range(width)]
        for attempt in range(TRIES):
            samples = probes.twins(*direction) * copies
            samples = probes.scaled(samples, HUGE * (-1) ** attempt * (1 + attempt // 2))
            bias, *ws = self.weights(samples)
            score = sum(w * x for w, x in zip(ws, samples[0][0]))
            if max(map(abs, ws)) < min(LARGEST_START, LEAST_RATE * HUGE) and score > PA_MARGIN:
                return (self.bias_sign * bias, *ws)
        self.noise = self.bias_noise = LARGEST_START  # all that can be said of it
        raise self.fault(samples)


def is_pa_weight(w: float, factor: float) -> bool:
    return abs(factor) >= HUGE and 1 / PA_MARGIN < abs(w * factor) < 2
