"""The check's question: does it make exactly the run that a task asks for?"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ..arithmetic.values import number, one_of, whole
from ..hypotheses import Hyp
from ..multiclass import MultiHyp
from ..passive_aggressive import PA1, PA2
from ..runs.method import Method
from ..separability import NotSeparable
from .calling.requests import Samples, Weights
from .inquiries import Evidence, Inquiry
from .judging.faults import FAULTS, measured_faults
from .judging.matching import ANY, QUICK, Match
from .judging.measuring import simplest
from .judging.models import Averaging, Model, Pocketing, Precision, zeros
from .judging.replays import MOST_PASSES, MOST_VISITS, Unfair
from .judging.subjects import Failure
from .trials import Inconclusive
from .wording import case

ON_INSEPARABLE, RETURNS = ("no-answer", "error", "skip"), ("last", "averaged", "pocket")
RULE_NAMES: dict[type, str] = {PA1: "PA-I", PA2: "PA-II"}
TOLERANCE = 1e-9  # where floats must round, as a share of the run's largest weight
FINEST_RATE, FEWEST_FAIR, STREAM = 2**16, 20, 12_000
NO_FIT = "No weights fit these samples, so it should report an error. It passes all other cases."
WATCH = 1.0  # seconds of work on inseparable samples, after which it is taken to go on for ever


@dataclass(frozen=True)
class Task:
    """A run to be made, and how closely it must be followed."""

    method: Method
    returns: str = "last"
    classes: int = 2
    tolerance: float | None = None
    inseparable: str = "no-answer"
    cases: list[Samples] = field(default_factory=list)

    def __post_init__(self) -> None:
        one_of("inseparable", self.inseparable, ON_INSEPARABLE)
        if one_of("returns", self.returns, RETURNS) != "last" and not self.method.passes:
            raise ValueError(f"returns={self.returns!r} needs a number of passes")
        if self.tolerance is not None and number(self.tolerance, "tolerance") < 0:
            raise ValueError(f"tolerance must be at least 0, not {self.tolerance}")
        if whole(self.classes, "classes", 2) > 2:
            self.method.rule_with_a_step("multiclass")
        if self.method.start is not None:
            kind = Hyp if self.classes == 2 else MultiHyp
            if not isinstance(self.method.start, kind) or len(self.start) % self.rows:
                raise TypeError(f"start must be a {kind.__name__}, for {self.classes} classes")
            if not self.method.bias and any(self.start[:: len(self.start) // self.rows]):
                raise ValueError("under bias=False, the bias of start must be 0")

    @property
    def rows(self) -> int:
        return 1 if self.classes == 2 else self.classes

    @property
    def start(self) -> Weights:
        return tuple(map(float, self.method.start.ws)) if self.method.start else ()

    @property
    def width(self) -> int | None:
        widths = [len(self.start) // self.rows - 1] if self.start else []
        return next(iter(widths), None)

    @property
    def model(self) -> Model:
        method, traits = self.method, self.method.traits
        rule = "perceptron" if getattr(traits, "fixed_step", 1) * traits.is_fixed else "PA"
        rule = RULE_NAMES.get(type(traits), rule) if traits.has_step else "own"
        return Model(
            rule=rule,
            rate=float(getattr(traits, "fixed_step", 1) * traits.is_fixed or 1),
            c=float(getattr(traits, "c", 0)),
            own=method.rule if rule == "own" else None,
            on_loss=traits.due_on_loss and bool(method.passes),
            ties=method.ties,
            margin=float(method.margin),
            order=method.order,
            restarts=not method.passes and method.order in ("restart", "random"),
            seed=method.seed,
            classes=self.classes,
            bias=method.bias,
            start=lambda count: self.start or zeros(count),
            averaging=Averaging() if self.returns == "averaged" else None,
            pocketing=Pocketing() if self.returns == "pocket" else None,
        )

    @property
    def models(self) -> Iterator[Model]:
        """A task leaves open what a mean is divided by, and how a pocket counts a score of 0."""
        yield (model := self.model)
        if model.averaging:
            yield from (
                replace(model, averaging=Averaging(by)) for by in ("visits and start", "one")
            )
        if model.pocketing:
            yield from (
                replace(model, pocketing=Pocketing(ties)) for ties in ("false", "true", "mistake")
            )

    @property
    def precision(self) -> Precision:
        model = self.model
        numbers = model.rate, *self.start
        is_exact = model.rule == "perceptron" and all(x * FINEST_RATE % 1 == 0 for x in numbers)
        share = (0 if is_exact else TOLERANCE) if self.tolerance is None else float(self.tolerance)
        return Precision(share, of_all=True, is_single=bool(self.tolerance))


@dataclass
class Check(Inquiry[Match]):
    task: Task
    match: Match | None = None
    effort: int = QUICK // 4  # the visits that a smaller case may take
    given: Model | None = None  # with the `only` cases, for a look at the passes alone
    only: list[Samples] | None = None

    @property
    def passes(self) -> int:
        """In a run to a fit, as many as the code was given, or more than any case needs."""
        return int(self.task.method.passes or self.subject.asked("T") or MOST_PASSES)

    def run(self) -> Match:
        subject, task = self.subject, self.task
        self.match = first = Match(subject, self.given or task.model, passes=(self.passes,) * 2)
        if self.only is not None:
            if not first.holds(self.only) and first.failure:
                raise first.failure
            return first
        subject.precision, subject.seed = task.precision, task.method.seed or 0
        subject.find_width(task.width)
        tried, slots = [], subject.call and subject.call.slots
        is_open = slots and not slots.bias and subject.has_bias_entry  # as only adapted code may be
        for subject.bias_last in (False, True) if is_open else (False,):
            for model in task.models:
                self.match = first.again(model=model, must_fit=not task.method.passes)
                if self.holds(self.match):
                    return self.finish(self.match)
                tried.append((self.match, subject.bias_last))
        self.match, subject.bias_last = max(tried, key=lambda pair: len(pair[0].agreed))
        if self.match.failure:
            raise self.match.failure
        return self.finish(self.match)

    def holds(self, match: Match) -> bool:
        for samples in self.task.cases:
            if match.holds([samples], MOST_VISITS) and samples not in match.agreed:
                raise Inconclusive(
                    f"The case {case(samples)} cannot be judged: rounding decides a step, "
                    "or its run is too long. Leave it out, or use numbers that floats hold exactly."
                )
        # A long stream shows a late slip. A pocket would take the square of its length.
        is_online = self.passes == 1 and not match.model.pocketing
        stream = [self.subject.cases.stream(STREAM)] if is_online else []
        return (
            match.holds_in_general()
            and match.holds_at_the_edges()
            and match.holds(stream, MOST_VISITS)
        )

    def finish(self, match: Match) -> Match:
        task, subject = self.task, self.subject
        if len(match.agreed) < FEWEST_FAIR:
            raise ValueError(
                f"only {len(match.agreed)} cases are fit for a check with this rule and options"
            )
        if self.passes == MOST_PASSES and task.inseparable != "skip":
            samples, must_raise = subject.cases.contradiction(), task.inseparable == "error"
            outcome = subject.send(samples, seconds=None if must_raise else WATCH)
            if outcome.kind in ("result", "wrote") or (must_raise and outcome.kind != "raised"):
                raise Failure(samples, outcome, NO_FIT, is_final=True, expected=NotSeparable)
        return match

    def test(self, samples: Samples) -> None:
        assert self.match
        self.match.again().test(samples, self.effort)

    def evidence(self, failure: Failure) -> Evidence:
        if self.match:
            replay = self.match.replay(failure.samples)
            with suppress(Unfair):
                replay.after(self.passes)
            self.effort += MOST_VISITS - replay.visits_left
        return super().evidence(failure)

    def explain(self, failure: Failure) -> Evidence:
        assert self.match
        subject, model, expected = self.subject, self.match.model, None
        with suppress(Unfair):
            expected = self.match.replay(failure.samples).after(self.passes)[0]
        factors = []
        with suppress(Failure, Unfair):
            first = next(subject.cases.first())
            moved = subject.weights(first)[0] - model.start(len(first[0][0]) + 1)[0]
            factors.append(simplest(moved / model.rate))
        faults = [*FAULTS, *measured_faults(factors)]
        passes = self.match.passes if self.task.method.passes else ANY
        named = self.replayed_faults(failure, [model], faults, passes)
        story = self.story(failure, model, self.task.method.passes, strict=True)
        return Evidence(failure, expected, tuple(named), story)
