"""The audit of a learner with a fixed step: measure its conventions, and hold it to legal runs."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from math import ceil, inf

from ...rules import at_rate
from ..cases import FAULT_EXAMPLES, F, RandomCases, T, in_floats, neighbours
from ..shrinking import shrink
from ..truth import SMALL, Learner, Samples, fair_run
from . import probes
from .legality import LegalRuns, State, inner
from .measuring import (
    CLIMBERS,
    HEIGHTS,
    bias_step,
    measure_cap,
    measure_order,
    measure_step,
    overshoots,
)
from .probes import HUGE
from .profile import Profile
from .subject import ROUNDING, START_DRAWS, Fault, Subject, alike, in_brief

RANDOM_CASES, UNTIED_CASES = 36, 12
WIDTHS, ROW_COUNTS = (5, 6, 7, 9, 17, 33, 65, 130, 260, 1030), (9, 70, 260, 1030)
LARGE_VALUES = 12, 200, 50_000, 2**33  # their squares overflow ints of 8, 16, 32 and 64 bits
MOST_ROWS, MOST_VISITS, MOST_ENTRIES = 4096, 300_000, 5_000_000
# A stopping rule gets this much patience, as scikit-learn's has. One that gives up sooner on
# separable samples cannot be told from a broken test for a clean pass.
FEWEST_PASSES = 5
FEW_ROWS = 20  # among more, a stopping rule may put up with one that is wrong
BIAS_DOUBT = 0.4  # the largest error, in steps, at which the bias's step is still judged

STALLS = "it has a stopping rule that can end a run before it fits"


class PerceptronAudit:
    def __init__(self, subject: Subject, profile: Profile) -> None:
        self.subject, self.profile = subject, profile
        self.stepping = measure_step(subject, profile)
        self.endings: list[tuple[LegalRuns, list[State]]] = []

    def run(self) -> None:
        for samples in self.small_cases():
            self.try_case(samples)
        cap = measure_cap(self.subject, self.profile, self.stepping.rate)
        measure_order(self.subject, self.profile)
        for samples in self.large_cases():
            self.try_case(samples)
        self.check_endings(cap)
        if self.stepping.bias:
            self.check_bias()
        if self.profile.order == "cyclic" and not self.profile.passes:
            orders = list(filter(self.follows, ("restart", "cyclic")))
            self.profile.order = orders[0] if len(orders) == 1 else None

    def small_cases(self) -> Iterator[Samples]:
        subject = self.subject
        scales = [] if subject.zero_start else [HUGE]
        for scale in scales + [1.0] * (not subject.noise and not subject.bias_noise):
            bias = self.stepping.bias and scale == 1  # beside huge features it would crawl
            cases = [
                *(probes.twins(x) * 2 for x in (3, -3, 2.5, 0.25)),
                probes.TWO_RIVALS,
                probes.THREE_RIVALS,
                probes.SIX_ALLIES,
                *(in_floats(samples) for samples in FAULT_EXAMPLES),
                *(neighbours(x, bias) for x in (3, 8)),
                *probes.variants([*neighbours(1, bias), neighbours(8, bias)[1]]),
                *(pair for x in (1, 2) for pair in probes.variants(neighbours(x, bias))),
                *(probes.generic(seed, 5, 2) for seed in range(UNTIED_CASES)),
                *map(RandomCases(0, bias, noisy=False).small, range(RANDOM_CASES)),
                *(probes.twins(x) * 2 for x in LARGE_VALUES if scale == 1),
            ]
            yield from (probes.scaled(samples, scale) for samples in cases)

    def large_cases(self) -> Iterator[Samples]:
        draw, passes = RandomCases(0, False, noisy=False), self.profile.passes or 1
        for width in WIDTHS:
            if 4 * width * passes > MOST_ENTRIES:
                self.profile.unchecked.append(f"{width:,} features or more, which take too long")
                break
            yield self.subject.provoke(probes.along(width - 1, width, 3) * 2)
            yield self.subject.provoke(probes.twins(*(draw.between(1, 3) for _ in range(width))))
        for count in ROW_COUNTS:
            if count * passes > MOST_VISITS:
                self.profile.unchecked.append(f"{count:,} rows or more, which take too long")
                break
            tall = probes.scaled(draw.tall(count), self.subject.scale)
            flipped = [(xs, not y) for xs, y in tall]
            yield from [tall, flipped] + [tall[::-1], flipped[::-1]] * (count == ROW_COUNTS[0])

    def try_case(self, samples: Samples) -> None:
        if fault := self.fault_in(samples):
            self.subject.in_a_hurry = True
            raise shrink(fault, self.fault_in)

    def fault_in(self, samples: Samples) -> Fault | None:
        runs = LegalRuns(self.subject, self.stepping, samples)
        if not runs.states or self.subject.refuses(samples) or self.gives_up(runs):
            return None
        try:
            states = runs.ending_at(self.subject.weights(samples))
        except Fault as fault:
            return fault
        self.endings.append((runs, states))
        if states:
            return None
        return self.subject.fault(samples, seen=no_legal_run(runs, self.subject.weights(samples)))

    def gives_up(self, runs: LegalRuns) -> bool:
        """Whether it raises an error here that may only say that it has run out of passes."""
        ask, endless = self.subject.ask, probes.climb(HEIGHTS[-1], 1)
        return (
            ask(runs.samples).kind == "raised"
            and max(map(sum, runs.states)) >= FEWEST_PASSES
            and ask(probes.scaled(endless, self.subject.scale)).kind == "raised"
        )

    def check_bias(self) -> None:
        """What small cases cannot show if the start is large beside a step."""
        subject, profile, rate = self.subject, self.profile, self.stepping.rate
        if subject.bias_noise:
            self.check_bias_step()
        steps = (subject.bias_noise + abs(subject.start(1)[0])) / rate
        copies = min(MOST_ROWS, CLIMBERS + ceil(3 * steps / (profile.passes or inf)))
        # Only a start on the wrong side shows anything, and a random one may not be there.
        for y, extra in product((T, F), range(START_DRAWS if subject.bias_noise else 1)):
            samples = probes.only_the_bias(y, copies + extra)
            if subject.ask(samples).kind != "raised" and overshoots(subject, rate, samples):
                raise subject.fault(samples)
        if profile.to_a_fit and not subject.zero_start:
            for samples in neighbours(1, True), probes.relabelled(neighbours(1, True)):
                if not fits(subject.weights(samples), samples):
                    raise subject.fault(samples, seen="It stops with a sample still wrong.")

    def check_bias_step(self) -> None:
        subject, step = self.subject, None
        if passes := self.profile.passes:
            subject.climbers = min(MOST_ROWS, CLIMBERS + HEIGHTS[-1] // passes)
        with suppress(Fault):
            step = bias_step(subject)
        if step is None or step.error > BIAS_DOUBT:
            self.profile.unchecked.append("the bias's step, which its random start hides")
            subject.bias_sign = 1  # no evidence of a threshold
            return
        subject.bias_sign *= -1 if step.factor < 0 else 1
        if abs(abs(step.factor) - 1) > step.error:
            raise subject.fault(probes.scaled(probes.climb(HEIGHTS[-1], 1), subject.scale))

    def check_endings(self, cap: int | None) -> None:
        """Every sample must be visited, and a run may end unfit only at a limit."""
        profile, skips, stops = self.profile, [], []
        if cap and cap < max(min(map(runs.fewest_passes, ends)) for runs, ends in self.endings):
            # It went further on one small case. A pocket does that, as it returns earlier weights.
            profile.passes = cap = None
            profile.unchecked.append("when it stops, which depends on the samples")
        for runs, states in self.endings:
            if not all(map(runs.still_wrong, states)):
                continue
            state = max(states, key=sum)
            updates = sum(map(ceil, state))
            skipped = min((runs.never_visited(state, profile.ties) for state in states), key=len)
            if skipped and (profile.passes or profile.to_a_fit):
                words = f"It never updates on sample {skipped[0]}, which is wrong throughout."
                skips.append(self.subject.fault(runs.samples, seen=words))
            elif updates >= (cap or inf) or len(runs.samples) > FEW_ROWS:
                continue
            elif updates < FEWEST_PASSES:
                stops.append(self.subject.fault(runs.samples, seen=stops_early(runs, state)))
            elif STALLS not in profile.limits:
                profile.limits.append(STALLS)
        # A learner that draws its samples at random can miss one by chance.
        if len(skips + stops) > (profile.order == "shuffled"):
            raise min(skips or stops, key=lambda fault: len(fault.samples))

    def follows(self, order: str) -> bool:
        """Whether each fit so far is the reference's in this order."""
        if not (self.subject.zero_start and self.profile.ties):
            return False
        rule, bias = at_rate(self.stepping.rate), self.stepping.bias
        learner = Learner(rule, order, self.profile.ties, bias, tolerance=ROUNDING)
        fitted = (runs.samples for runs, states in self.endings if not runs.still_wrong(states[0]))
        expected = ((samples, fair_run(learner, samples, SMALL)) for samples in fitted)
        return all(alike(run.weights, self.subject.weights(xs)) for xs, run in expected if run)


def no_legal_run(runs: LegalRuns, ws: tuple[float, ...]) -> str:
    bias, *features = end = runs.nearest_end(ws)
    if alike(features, ws[1:], max(runs.noise[1:])):
        return f"Its features' weights are legal, but the bias is {ws[0]:.6g}, not {bias:.6g}."
    return (
        f"No run of updates on wrong samples, at a rate of {runs.rate:g}, ends there. The nearest "
        f"is {in_brief(end)}, bias first."
    )


def stops_early(runs: LegalRuns, state: State) -> str:
    words = (
        f"It stops with sample {runs.still_wrong(state)[0]} still wrong, after {sum(state):g} "
        "updates, though it goes on for longer on other samples."
    )
    signs = [1 if runs.samples[i][1] else -1 for i in runs.positions]
    if sum(state) > 1 and abs(inner(state, signs)) <= 1:
        words += " That happens when signed errors cancel, so a pass with mistakes looks clean."
    return words


def fits(ws: tuple[float, ...], samples: Samples) -> bool:
    """With the first weight as a bias, or as a threshold."""
    doubt = ROUNDING * max(map(abs, ws))
    return any(
        all(inner(ws, [one, *xs]) * (1 if y else -1) >= -doubt for xs, y in samples)
        for one in (1, -1)
    )
