"""The audit of a learner whose step is PA's. Its result varies smoothly, so floats can model it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import permutations
from math import sqrt

from ...passive_aggressive import pa, pa1, pa2
from ...rules import Rule
from ...runs.linear import begin
from ...runs.steps import finish, steps
from ..cases import F, RandomCases, T, large_loss
from ..shrinking import shrink
from ..truth import Learner, Samples, Weights
from . import probes
from .legality import inner
from .measuring import bias_step, find_bias
from .probes import HUGE, generic
from .profile import Profile
from .subject import ROUNDING, Fault, Subject, alike, close, in_brief, known, simplest

MOST_PASSES, MOST_VISITS = 20_000, 20_000
LEAST_C, MOST_C, HALVINGS = 1e-7, 1e7, 50
NARROW = 2.0**-6  # a gap that PA takes thousands of passes to open
TINY = 2.0**-10
PAIRS, ORDER_CASES = 64, 10

NO_C = "its step on small features, and so its C"
NO_ONE_IN_THE_NORM = "PA moves the bias but leaves its 1 out of the norm"
ONLY_ON_MISTAKES = "PA updates only on a mistake, not on every hinge loss"


def margins(ws: Weights, samples: Samples) -> list[float]:
    return [inner(ws, [1.0, *xs]) * (1 if y else -1) for xs, y in samples]


def slow_pair(size: float, gap: float) -> Samples:
    """The second weight grows a little with each pass."""
    return [([size, 0.0], F), ([size, size * gap], T)]


def check_laws(subject: Subject, profile: Profile) -> None:
    """What holds of every PA rule, in any order and from any start."""
    for z in (3,), (3, 4), (1, 2, 2):
        samples = probes.scaled(probes.twins(*z), HUGE)
        results = [
            min(margins(subject.weights(s), s)) for s in (samples, probes.scaled(samples, -1))
        ]
        # A start that fits leaves a score of the size of the features.
        if wrong := [m for m in results if not (close(m, 1) or m > sqrt(HUGE))]:
            why = "its step is not loss/‖x‖²" if len(z) == 1 else "PA divides by another norm"
            cause = known(f"{why}, so that an update leaves y·score = {wrong[0]:.4g}, not 1")
            raise subject.fault(samples, cause)
    if not subject.zero_start:
        return
    samples = probes.scaled(probes.allies(), HUGE)
    if min(subject.multiples(samples, 2)) < 0:
        raise subject.fault(
            samples,
            "It moves away from a sample with no loss: the loss must be max(0, 1 - y·score).",
        )
    if not find_bias(subject):
        profile.bias = "none"
        return
    if not close((step := bias_step(subject)).factor, 1):
        raise subject.fault(step.samples, f"The bias moves {step.factor:.4g} times the step.")
    for x in 2, 8, 64:
        samples = probes.from_signed([[x], [8 * x]], [T, F])
        if min(margins(subject.weights(samples), samples)) > 1 + ROUNDING:
            raise subject.fault(samples, known(NO_ONE_IN_THE_NORM))


class PAAudit:
    def __init__(self, subject: Subject, profile: Profile) -> None:
        self.subject, self.profile = subject, profile
        check_laws(subject, profile)
        self.learner = Learner(pa, "cyclic", bias=profile.bias != "none", passes=1)
        self.on_loss = True

    def run(self) -> None:
        subject, profile = self.subject, self.profile
        if not subject.zero_start:
            profile.unchecked.append("its C, passes and order, which its start hides")
            return
        close_allies = probes.from_signed([[2 * HUGE, HUGE], [HUGE, 2 * HUGE]], [T, F])
        self.on_loss = min(margins(subject.weights(close_allies), close_allies)) > 1 - 0.1
        self.count_passes()
        if not self.on_loss and self.learner.passes == 1:
            raise subject.fault(close_allies, known(ONLY_ON_MISTAKES))
        self.check_zero_rows()
        if self.find_order():
            self.audit_in_order()
        else:
            self.audit_in_any_order()

    def model(self, samples: Samples, rule: Rule) -> Weights:
        learner = replace(self.learner, rule=rule if self.on_loss else lambda h, s: rule(h, s))
        return finish(steps(begin(samples, learner))).ws

    def explains(self, samples: Samples, rule: Rule = pa) -> bool:
        return alike(self.model(samples, rule), self.subject.weights(samples))

    def count_passes(self) -> None:
        samples = slow_pair(HUGE, NARROW)
        if not self.on_loss:
            samples.reverse()  # so that every tie rule but "true" starts alike
        ws = self.subject.weights(samples)
        if not self.on_loss and min(margins(ws, samples)) >= 0:
            self.learner = replace(self.learner, passes=None)
            return
        run = steps(begin(samples, replace(self.learner, passes=MOST_PASSES)), every_visit=True)
        # Each pass has two updates; `ws` may be a rounding short of the second, or one update.
        reached = (step for step in run if step.after.ws[2] >= ws[2] * (1 - ROUNDING))
        visits = next((step.visits for step in reached), 2 * MOST_PASSES)
        self.learner = replace(self.learner, passes=(visits + 1) // 2)

    def check_zero_rows(self) -> None:
        subject, cases = self.subject, [probes.only_the_bias(y, 2) for y in (T, F)]
        if self.learner.bias:
            biases = [margins(subject.weights(samples), samples)[0] for samples in cases]
            if max(biases) < LEAST_C:
                cause = "PA skips a zero feature vector although there is a bias"
                raise subject.fault(cases[0], known(cause))
        elif self.on_loss and subject.ask(cases[0]).kind in ("raised", "malformed"):
            raise subject.fault(cases[0], known("PA divides by a zero norm"))

    def find_order(self) -> bool:
        """On huge features C plays no part, so the order can be told apart from it."""
        cases = [probes.scaled(generic(seed, 9, 3), HUGE) for seed in range(ORDER_CASES)]
        orders = ("cyclic",) if self.learner.passes else ("restart", "cyclic")
        for order in orders:
            for ties in ("false",) if self.on_loss else ("false", "true", "mistake"):
                self.learner = replace(self.learner, order=order, ties=ties)
                if all(map(self.explains, cases)):
                    self.profile.order, self.profile.ties = order, None if self.on_loss else ties
                    return True
        return False

    def audit_in_order(self) -> None:
        profile, passes = self.profile, self.learner.passes
        profile.passes, profile.to_a_fit = passes, passes is None
        if passes and not self.on_loss:
            profile.limits.append("it updates only on mistakes, as the reference's fit does")
        size = 1.0 if self.learner.bias else TINY
        telling = [probes.twins(2), probes.twins(2 * size), slow_pair(size, 1 / 4)]
        if passes and self.on_loss:
            telling.append(slow_pair(size, NARROW))
        if self.learner.bias and (passes or 1) * len(large_loss(self.learner)) <= MOST_VISITS:
            telling.append(large_loss(self.learner))
        if (rule := self.find_rule(telling)) is None:
            if self.on_loss:
                raise self.no_rule_fits(telling)
            profile.unchecked.append(NO_C)
            return
        for samples in self.cases():
            if fault := self.fault_in(samples, rule):
                self.subject.in_a_hurry = True
                raise shrink(
                    fault, lambda smaller: self.fault_in(smaller, rule) if self.on_loss else None
                )

    def audit_in_any_order(self) -> None:
        """Samples at right angles to each other do not care about the order."""
        subject, profile = self.subject, self.profile
        apart = probes.scaled(probes.with_own_features([[]] * 6, [T, F] * 3, 1), HUGE)
        for i, margin in enumerate(margins(subject.weights(apart), apart)):
            if self.on_loss and not close(margin, 1):
                cause = f"It leaves sample {i} at y·score = {margin:.4g}, where PA leaves 1."
                raise subject.fault(apart, cause)
        profile.unchecked.append("its runs on samples whose order matters")
        if not self.on_loss:
            profile.unchecked.append(NO_C)
            return
        passes = self.count_shuffled_passes()
        squares: list[list[list[float]]] = (
            [[[4], [1 / 4]]] if self.learner.bias else [[[4, 0], [0, 1]], [[1, 0], [0, TINY]]]
        )
        cases = [probes.from_signed(zs, [T, F]) for zs in squares]
        if passes == 1:
            profile.passes = 1
            if not self.find_rule(cases):
                raise self.no_rule_fits(cases)
        else:
            estimate = "its passes, so its rule and C are only estimates"
            profile.unchecked.append(estimate if self.find_rule(cases) else NO_C)

    def count_shuffled_passes(self) -> int:
        """Each change from a False row to a True one, or back, is one step of the same size."""
        gap = TINY**2
        steps = self.subject.weights(slow_pair(HUGE, gap) * PAIRS)[2] * HUGE / gap
        in_order = abs(steps - 2 * PAIRS * (self.learner.passes or 0)) < 2
        self.learner = replace(self.learner, passes=max(1, round(steps / PAIRS)))
        for seed in range(ORDER_CASES):
            samples = probes.scaled(generic(seed, 4, 3), HUGE)
            ws = self.subject.weights(samples)
            orders = (self.model(list(order), pa) for order in permutations(samples))
            if in_order or (self.learner.passes == 1 and not any(alike(ws, w) for w in orders)):
                seen = "Its first step is PA's, but later ones are not: no order leads there."
                raise self.subject.fault(samples, seen)
        self.profile.order = "shuffled"
        return self.learner.passes or 1

    def no_rule_fits(self, cases: list[Samples]) -> Fault:
        return self.subject.fault(
            next(samples for samples in cases if not self.explains(samples)),
            "Its step is PA's on large features, but on small ones it is none of loss/‖x‖², "
            "min(C, loss/‖x‖²) and loss/(‖x‖² + 1/(2C)), for any one C.",
        )

    def find_rule(self, cases: list[Samples]) -> Rule | None:
        """The rule and C that explain all these cases, which go from a small C to a large one."""
        shows_c = next((samples for samples in cases if not self.explains(samples)), None)
        if shows_c is None:
            self.profile.unchecked.append("whether it has a C too large to show in these cases")
            return pa
        guesses = [
            (name, family, c)
            for name, family in (("PA-I", pa1), ("PA-II", pa2))
            for c in self.likely_cs(shows_c, family)
        ]
        # After several passes both rules can fit, and then the true C is the one with few digits.
        for name, family, c in sorted(
            guesses, key=lambda guess: len(f"{guess[2]:.12g}".strip("0."))
        ):
            if all(self.explains(samples, family(c)) for samples in cases):
                self.profile.rule, self.profile.c = name, c
                return family(c)
        return None

    def likely_cs(self, samples: Samples, family: Callable[[float], Rule]) -> Iterator[float]:
        """A larger C gives a larger last weight, so halving finds it."""
        last, low, high = abs(self.subject.weights(samples)[-1]), LEAST_C, MOST_C
        for _ in range(HALVINGS):
            middle = sqrt(low * high)
            if abs(self.model(samples, family(middle))[-1]) < last:
                low = middle
            else:
                high = middle
        yield from dict.fromkeys([simplest(high, sqrt(ROUNDING)), simplest(high)])
        if not self.on_loss:  # a run to a fit takes more steps if they are shorter
            yield from (
                digit * 10.0**power for power in range(-3, 2) for digit in (1, 2, 2.5, 3, 5)
            )

    def cases(self) -> Iterator[Samples]:
        draw, passes = RandomCases(0, self.learner.bias, noisy=True), self.learner.passes or 1
        shapes = [(2 + seed % 5, 1 + seed % 4) for seed in range(24)]
        shapes += [(3, 17), (3, 130), (3, 1030), (70, 3), (1030, 2)]
        for seed, (count, width) in enumerate(shapes):
            if count * passes * (1 + width // 10) <= MOST_VISITS:
                yield generic(seed, count, width)
        if self.on_loss:  # where a tie does not matter
            yield from map(draw.small, range(min(30, MOST_VISITS // passes)))

    def fault_in(self, samples: Samples, rule: Rule) -> Fault | None:
        try:
            if self.subject.refuses(samples) or self.explains(samples, rule):
                return None
        except Fault as fault:
            return fault
        ours, theirs = self.model(samples, rule), self.subject.weights(samples)
        if alike(ours, theirs, ROUNDING):  # large steps that cancel leave their rounding behind
            return None
        cause = f"Elsewhere it follows {rule!r}, which here gives {in_brief(ours)}, bias first."
        return self.subject.fault(samples, cause)
