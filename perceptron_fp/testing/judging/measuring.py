"""What can be read straight from a candidate's weights: its layout, start, step and order."""

from array import array
from contextlib import suppress
from functools import cached_property
from math import isclose, pi
from operator import sub

from toolz import partition_all

from ..calling.requests import Samples, Weights
from ..following.margins import followed_margin
from ..trials import Inconclusive
from ..wording import counted
from .cases import F, T, from_signed, mirrored, on_an_axis, scaled
from .models import Precision, zeros
from .subjects import FEW_ROWS, Failure, Subject

ROUNDING = 2e-5  # the share by which a weight may be off. It allows for float32, or six digits
SMALL, LARGE, HUGE = 4.0, 2.0**10, 2.0**24  # factors for features. The last drowns any start
LARGEST_START, SPREAD = 1e3, 6  # a random start stays within so many times the largest one seen
DRAWS, FULL_DIGITS, HALVINGS = 8, 12, 24
KEEPS_STATE = "Those are the weights of the call before: it keeps them from one call to the next."


def simplest(value: float, share: float = ROUNDING, digits: int = 3) -> float:
    """The number as someone would have typed it, if one of so few digits is that near."""
    shorts = (float(f"{value:.{count}g}") for count in range(1, digits + 1))
    return next((short for short in shorts if isclose(short, value, rel_tol=share)), value)


def alike(a: Weights, b: Weights) -> bool:
    return all(abs(v - w) <= ROUNDING * max(map(abs, [*a, *b])) for v, w in zip(a, b))


class Measures:
    """Of a learner for two classes. A start that cannot be repeated is 0, give or take `noise`."""

    def __init__(self, subject: Subject, trust_repeats: bool = True) -> None:
        self.subject, self.width, self.noise = subject, subject.width or 2, 0.0
        self.starts: dict[int, Weights] = {}
        self.precision = "float64"
        subject.precision = Precision(ROUNDING, is_single=True)
        self.place_the_bias()
        if not (trust_repeats and self.repeats()):
            self.measure_noise()
        self.measure()

    def probe(self, factor: float, width: int | None = None) -> Samples:
        return mirrored(*(factor * (1 + j % 3 / 2) for j in range(width or self.width)))

    def features(self, samples: Samples) -> Weights:
        return self.subject.weights(samples)[1:]

    def place_the_bias(self) -> None:
        """Mirroring the features changes the bias least, once they are large beside the start."""
        self.size = 0.0  # the largest at which it gives weights
        for factor in LARGE, SMALL, 1:
            with suppress(Failure):
                for size in (factor * 8**k for k in range(DRAWS)):
                    self.subject.bias_last = False  # so as to see them as they come
                    plus, minus = (self.subject.weights(self.probe(x)) for x in (size, -size))
                    first, *_, last = map(abs, map(sub, plus, minus))
                    self.subject.bias_last = self.subject.has_bias_entry and last < first
                    self.size = factor
                    if max(first, last) > LARGEST_START:
                        break
            if self.size:
                return
        raise Failure(self.probe(1), self.subject.ask(self.probe(1)))

    def repeats(self) -> bool:
        """Whether its start is the same each time, if need be in a new process."""
        subject, probes = self.subject, [self.probe(k * self.size) for k in (1, -1)]

        def is_steady() -> bool:
            for probe in probes:
                seen = [subject.weights(probe, subject.send(probe)) for _ in range(3)]
                # A shuffle decides only which of the pair moves the bias.
                if len({ws[1:] for ws in seen}) > 1 or len({abs(ws[0]) for ws in seen}) > 2:
                    return False
            return True

        if not subject.trial.caller.can_restart:
            return is_steady()
        larger = self.probe(3 * self.size)
        before, after = subject.send(larger), subject.send(probes[0])
        if is_steady() and after == subject.ask(probes[0]):
            return True
        if before == after and max(map(abs, after.result), default=0) > LARGEST_START:
            raise Failure(probes[0], after, KEEPS_STATE)
        subject.starts_afresh = not subject.trial.first_call
        subject.outcomes.clear()
        subject.starts_afresh = subject.starts_afresh and is_steady()
        return subject.starts_afresh

    def has_drifted(self) -> bool:
        """A start that is seeded by the clock repeats for a second, and then does not."""
        if self.has_zero_features or self.noise:
            return False
        subject, probe = self.subject, self.probe(LARGE)
        return subject.ask(probe).kind == "result" and subject.ask(probe) != subject.send(probe)

    def measure_noise(self) -> None:
        probes = (self.probe(HUGE * (-1) ** k * (1 + k)) for k in range(2 * DRAWS))
        seen = [abs(w) for probe in probes for w in self.subject.weights(probe)]
        self.noise = SPREAD * max((w for w in seen if w < LARGEST_START), default=LARGEST_START)

    def start(self, count: int) -> Weights:
        """As it comes back from samples that it fits. The bias has the sign that it returns."""
        if self.noise or self.has_zero_features:
            return zeros(count)
        if count not in self.starts:
            plus, minus, *doubles = (
                self.subject.weights(self.probe(k * HUGE, count - 1)) for k in (1, -1, 2, -2)
            )
            unmoved = [ws for ws, double in zip((plus, minus), doubles) if ws == double]
            middle = tuple((a + b) / 2 for a, b in zip(plus, minus))
            self.starts[count] = min(unmoved, key=lambda ws: max(map(abs, ws)), default=middle)
        is_a_start = max(map(abs, self.starts[count])) < LARGEST_START
        return self.starts[count] if is_a_start else zeros(count)

    def change(self, samples: Samples) -> Weights:
        return tuple(map(sub, self.subject.weights(samples), self.start(len(samples[0][0]) + 1)))

    def provoked(self, samples: Samples) -> Samples:
        """The samples at a large scale, and mirrored if the start happens to fit them."""
        for attempt in range(4 * DRAWS if self.noise else 2):
            tried = scaled(samples, self.size * (-1) ** attempt * (1 + attempt // 2))
            rounding = ROUNDING * max(map(abs, self.start(len(tried[0][0]) + 1))) / self.size
            if max(map(abs, self.change(tried)[1:])) > self.noise + rounding:
                break
        return tried

    def measure(self) -> None:
        """The start, the step, and whether that is PA's."""
        plus, minus = (self.features(self.probe(k * self.size)) for k in (1, -1))
        self.has_zero_features = alike(plus, tuple(-w for w in minus)) and not self.noise
        if not self.has_zero_features and self.size == LARGE:
            self.size = HUGE
        steps, biases = zip(*map(self.first_step, [self.probe(1), self.probe(1)[::-1]]))
        self.step, self.first_bias, self.is_pa = max(steps), biases[0], False
        with suppress(Failure):  # a step that changes with the scale is no rate
            step, bias = self.first_step(self.probe(4)[::-1])
            if step > 2 * self.step > 0:
                self.step = 0
            elif self.size >= LARGE and 0 < step < steps[1] / 2:
                # PA's step falls with the square of the features, or else leaves the bias still.
                self.is_pa = step < steps[1] / 8 or abs(bias) < step * self.size
                self.step = self.step if self.is_pa else 0
        with suppress(Failure):
            self.measure_precision()

    def first_step(self, probe: Samples) -> tuple[float, float]:
        """How far a weight moves for each unit of its feature, and how far the bias moves."""
        samples = self.provoked(probe)
        bias, *moved = self.change(samples)
        step = max(abs(w / x) for w, x in zip(moved, samples[0][0]))
        return simplest(step, ROUNDING + self.noise / self.size / (step or 1)), bias

    def measure_precision(self) -> None:
        samples = scaled(self.provoked(self.probe(pi)), 1 / self.size)
        ws, unit = self.features(samples), self.step * pi
        places = next(n for n in range(400) if all(round(w, n) == w for w in ws))
        digits = next(n for n in range(1, 18) if all(float(f"{w:.{n}g}") == w for w in ws))
        if places and digits < FULL_DIGITS and unit and not self.is_pa:
            moved, rounding = abs(self.change(samples)[1]), 10.0**-places
            if rounding <= self.step / 100:
                self.precision = f"{digits} digits"
                self.subject.precision = self.subject.precision._replace(more=rounding)
            elif moved and abs(moved - unit) < rounding < unit:
                raise Inconclusive(
                    f"It rounds its weights to {counted(places, 'place')}, which hides its "
                    "updates. Have it keep and return them in full."
                )
        elif places and digits >= FULL_DIGITS and tuple(array("f", ws)) == ws:
            self.precision = "float32"

    @cached_property
    def margin(self) -> float:
        """As its visits show it. Where they show none, its weights still may."""
        return 0 if self.is_pa else followed_margin(self.subject)

    def finds_a_margin_on(self, samples: Samples) -> bool:
        """Whether these samples show a margin that the usual ones did not."""
        if self.is_pa or self.margin:
            return False
        short_enough = map(list, partition_all(FEW_ROWS, samples[: 4 * FEW_ROWS]))
        self.margin = followed_margin(self.subject, *short_enough)
        return bool(self.margin)

    @cached_property
    def least_fitted(self) -> Samples | None:
        """The smallest mirrored pair that one update fits, which shows a margin."""

        def steps(x: float) -> float:
            samples = scaled(self.provoked(self.probe(1)) * 2, x / self.size)
            return self.change(samples)[1] / samples[0][0][0]

        with suppress(Failure):
            low, high, usual = 2.0**-4, LARGE, steps(LARGE)
            for _ in range(HALVINGS):
                middle = (low * high) ** 0.5
                low, high = (
                    (low, middle) if isclose(steps(middle), usual, rel_tol=1e-3) else (middle, high)
                )
            return scaled(self.provoked(self.probe(1)) * 2, high / self.size)
        return None

    @cached_property
    def first_updates(self) -> list[tuple[int, list[bool]]] | None:
        """Which sample gets the update, and the labels, where one update fits them all."""
        found = []
        for count, majority in (9, T), (10, F), (11, T), (12, F), (13, T), (14, F):
            labels = [majority != (i == count // 2) for i in range(count)]
            rows = from_signed(([1, i / 2**10] for i in range(count)), labels)
            if not (samples := next(self.subject.cases.fitted([rows]), None)):
                return None
            _, shared, own, *_ = self.change(self.provoked(samples))
            position = 2**10 * own / shared if shared else -1
            if abs(position - round(position)) > 0.1 or round(position) not in range(count):
                return None
            found.append((round(position), labels))
        return found

    @property
    def is_shuffled(self) -> bool:
        with suppress(Failure):
            return any(at != labels.index(labels[at]) for at, labels in self.first_updates or ())
        return False

    @property
    def is_random(self) -> bool:
        return self.is_shuffled or bool(self.noise)


class ManyClassMeasures(Measures):
    """From one large row for each class, on which each gets about one update."""

    def probe(self, factor: float, width: int | None = None) -> Samples:
        width, classes = self.subject.width or self.subject.classes, self.subject.classes
        if 2 * width < classes:
            raise Inconclusive(
                f"{classes} classes need a width of {classes / 2:.0f}; pass fewer classes."
            )
        sides = (
            on_an_axis(factor * (-1) ** (k // width), k % width, width) for k in range(classes)
        )
        return [(xs, k) for k, xs in enumerate(sides)]

    def place_the_bias(self) -> None:
        self.size = HUGE
        ws, size = self.subject.weights(self.probe(HUGE)), len(self.probe(1)[0][0]) + 1
        self.subject.bias_last = max(map(abs, ws[size - 1 :: size])) < max(map(abs, ws[::size]))
        if max(map(abs, ws)) < LARGEST_START:  # PA, in which the bias moves least of all
            self.size = LARGE

    def repeats(self) -> bool:
        return True

    def measure_noise(self) -> None:
        """`measure` finds it."""

    def measure(self) -> None:
        ws, size = self.subject.weights(self.probe(self.size)), len(self.probe(1)[0][0]) + 1
        features = [w for j, w in enumerate(ws) if j % size]
        self.is_pa, self.step = self.size < HUGE and any(ws), simplest(max(features) / self.size)
        self.first_bias, self.has_zero_features = 0.0, True
        if self.step and not self.is_pa and all(features):  # from zeros, some would be untouched
            unit = self.step * self.size
            rests = [abs(w - round(w / unit) * unit) for w in features]
            self.noise = SPREAD * max((rest for rest in rests if rest < LARGEST_START), default=0)

    least_fitted = None
    first_updates = None


def measures_of(subject: Subject, trust_repeats: bool = True) -> Measures:
    return (Measures if subject.classes == 2 else ManyClassMeasures)(subject, trust_repeats)
