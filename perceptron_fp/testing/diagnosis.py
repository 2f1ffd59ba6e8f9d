"""Why a candidate fails. A cause is named only if it predicts what the candidate does."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product

from ..hypotheses import adjust
from ..passive_aggressive import PA1, PA2, pa, pa1, pa2
from ..rules import Rule
from .callers import Outcome
from .cases import SMALL, long_runs, probes
from .faults import known_faults
from .trials import Failure, Trial, fair_run
from .truth import ExactRun, Learner, Samples, Unfair, exact_run

WRITES = "Known fault: it writes to the caller's rows, or aliases them."
UNSTEADY = (
    "It gives different results for the same samples: it keeps state from one call to the next, "
    "or draws random numbers."
)
ENDLESS_PROBES = 3  # each may cost a wait


def conventions(asked: Learner) -> list[Learner]:
    """The learner that was asked for, then every other convention, the nearest first."""
    rules: list[Rule] = [asked.rule]
    if asked.traits.has_step:
        rules += [adjust, pa]
    if isinstance(asked.rule, PA1 | PA2):
        rules += [pa1(asked.rule.c), pa2(asked.rule.c)]
    modes = [(True, asked.order), (False, asked.order), (False, "restart"), (False, "cyclic")]
    found = []
    for rule, (online, order), ties, bias in product(
        rules, modes, ("false", "mistake", "true"), (True, False)
    ):
        if online and Learner(rule).traits.due_on_loss:
            ties = asked.ties  # such a pass makes no test
        learner = replace(
            asked,
            rule=rule,
            passes=(asked.passes or 1) if online else None,
            order=order,
            ties=ties,
            bias=bias,
        )
        if learner not in found:
            found.append(learner)
    return sorted(found, key=lambda learner: len(changes(asked, learner)))


def changes(asked: Learner, other: Learner) -> dict[str, object]:
    names = "rule", "passes", "order", "ties", "bias"
    return {n: getattr(other, n) for n in names if getattr(other, n) != getattr(asked, n)}


def as_arguments(options: dict[str, object]) -> str:
    def argument(name: str, value: object) -> str:
        if name == "rule":
            return f"adjust={'adjust' if value is adjust else value}"
        if (name, value) == ("passes", 1):
            return "online=True"
        return f'{name}="{value}"' if isinstance(value, str) else f"{name}={value}"

    return ", ".join(argument(name, value) for name, value in options.items())


class Diagnosis:
    """Call it for the diagnosis of one failure, in words.

    `spell` writes options as the user would. `retry` runs the whole check under another
    convention, and gives the further options that it needs to pass, or None if it fails.
    """

    def __init__(
        self,
        trial: Trial,
        failure: Failure,
        retry: Callable[[Learner], dict[str, object] | None],
        spell: Callable[[dict[str, object]], str],
    ) -> None:
        self.trial, self.failure, self.retry, self.spell = trial, failure, retry, spell
        self.asked = failure.run.learner
        self.outcomes = {repr(failure.samples): failure.outcome}

    def __call__(self) -> str:
        self.trial.stage = "diagnosing"
        if self.failure.outcome.kind == "wrote":
            return WRITES
        return next(self.causes(), None) or parting(self.trial, self.failure)

    def causes(self) -> Iterator[str]:
        if not repeats(self.trial, self.failure):
            yield UNSTEADY
        learners = conventions(self.asked)
        for learner in learners[1:]:
            if self.behaves_like(learner, may_fail=False):
                options, more = changes(self.asked, learner), self.retry(learner)
                if more is None:
                    yield (
                        f"On small cases it follows another convention, {self.spell(options)}, "
                        "but it fails with that too. Check it that way to see where."
                    )
                else:
                    spelled = self.spell(options | more)
                    yield f"It follows another convention, and passes with {spelled}."
        for learner in learners:
            if (learner.rule, learner.passes) != (self.asked.rule, self.asked.passes):
                continue
            options = changes(self.asked, learner)
            also = f" It also follows another convention: {self.spell(options)}." * bool(options)
            for name, model in known_faults(learner):
                if self.behaves_like(model, may_fail=True):
                    yield f"It behaves like a known fault: {name}.{also}"
            if stop := self.early_stop(learner):
                yield f"It behaves like a known fault: {stop}.{also}"

    def outcome(self, samples: Samples) -> Outcome:
        if (key := repr(samples)) not in self.outcomes:
            self.outcomes[key] = self.trial.call(samples, self.trial.brief_wait())
        return self.outcomes[key]

    def behaves_like(self, model: Learner, may_fail: bool) -> bool:
        """Whether the model predicts this failure and another one, and is wrong on no probe."""
        failures = results = endless = 0
        first = self.failure.samples
        others = [probe for probe in probes(model.bias) if probe != first]
        # The failure rules most models out, so it goes first unless it is a long run.
        for samples in [first, *others] if self.failure.run.work < SMALL else [*others, first]:
            predicted = None
            try:
                run = exact_run(
                    model, samples, SMALL + 2 * self.failure.run.work * (samples is first)
                )
                if run.ended:
                    outcome = self.outcome(samples)
                    predicted = outcome.kind == "result" and run.ends_at(outcome.result)
                    results += 1
                elif samples is first and not (may_fail or model.bias or model.passes):
                    predicted = never_ends(run, self.failure.outcome, False)  # it needs a bias
                elif may_fail and endless < ENDLESS_PROBES and self.should_end(model, samples):
                    predicted = never_ends(run, self.outcome(samples), self.is_right(samples))
                    endless += 1
            except ZeroDivisionError:
                predicted = self.outcome(samples).kind in ("raised", "malformed")
            except Unfair:
                pass
            if predicted is False or (predicted is None and samples is first):
                return False
            failures += bool(predicted) and self.is_right(samples) is False
        return failures >= 2 and results >= 2

    def should_end(self, model: Learner, samples: Samples) -> bool:
        """A run that is merely long, or whose samples are inseparable, says nothing of a fault."""
        sound = replace(self.asked, order=model.order, bias=model.bias)
        return not model.passes and fair_run(sound, samples, SMALL // 4) is not None

    def is_right(self, samples: Samples) -> bool | None:
        """None if the samples are no fair case for the learner that was asked for."""
        if samples is self.failure.samples:
            return False
        run, outcome = fair_run(self.asked, samples, SMALL), self.outcome(samples)
        return None if run is None else outcome.kind == "result" and run.ends_at(outcome.result)

    def early_stop(self, learner: Learner) -> str | None:
        """If it returns weights from partway through this run, and through a long one too."""
        if learner.passes or not (here := self.stop_in(learner, self.failure.samples)):
            return None
        for samples in probes(learner.bias):
            if run := fair_run(learner, samples, SMALL):
                made = run.position_of(self.outcome(samples).result)
                if made is None or (made == 0 and len(run.path) > 1):
                    return None
        long_stops = (self.stop_in(learner, samples) for samples in reversed(long_runs(learner)))
        if not any(stop and stop[0] > 0 for stop in long_stops):
            return None
        return (
            "it stops early in silence, as with a hidden cap on passes or a stopping rule. Its "
            f"weights are those after {here[0]:,} of the {here[1]:,} updates that are needed"
        )

    def stop_in(self, learner: Learner, samples: Samples) -> tuple[int, int] | None:
        """The updates made and the updates needed, if the candidate stops on the way."""
        if not (run := fair_run(learner, samples)):
            return None
        made, needed = run.position_of(self.outcome(samples).result), len(run.path) - 1
        return None if made is None or made == needed else (made, needed)


def repeats(trial: Trial, failure: Failure) -> bool:
    """Whether a fresh start gives the same outcome, call after call."""
    if failure.outcome.kind == "hung":
        return True
    trial.caller.reset()
    outcomes = (trial.call(failure.samples, trial.timeout) for _ in range(3))
    return all(outcome[:2] == failure.outcome[:2] for outcome in outcomes)


def never_ends(run: ExactRun, outcome: Outcome, is_right: bool | None) -> bool | None:
    """Whether the outcome is that of this endless run, given up somewhere. None if unclear."""
    if outcome.kind != "result":
        return outcome.kind in ("hung", "raised")
    if is_right:
        return False
    if run.position_of(outcome.result) is not None:
        return True
    # Far along, a run that repeats one step lies on a straight line.
    last, before = run.path[-1], run.path[max(-2, -len(run.path))]
    step = [a - b for a, b in zip(last, before)]
    from_the_end = zip(reversed(outcome.result), reversed(last), reversed(step))
    times = next(((w - a) / s for w, a, s in from_the_end if s), 0)
    ahead = tuple(a + times * s for a, s in zip(last, step))
    return (times > 0 and run.is_at(outcome.result, ahead, 1e-6 * max(map(abs, ahead)))) or None


def parting(trial: Trial, failure: Failure) -> str:
    """The sample with which the results start to differ."""
    samples, learner = failure.samples, failure.run.learner

    def differs(index: int) -> bool:
        run = fair_run(learner, samples[: index + 1])
        return bool(run and trial.failure(samples[: index + 1], run, trial.brief_wait()))

    index = bisect_left(range(len(samples) - 1), True, key=differs)
    before = f"It agrees on the first {index} and parts" if index else "It parts"
    return f"No known cause fits. {before} from the reference at sample {index}, {samples[index]}."
