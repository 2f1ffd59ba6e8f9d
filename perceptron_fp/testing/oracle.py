"""One-line checks of someone else's perceptron."""

from collections.abc import Callable
from textwrap import indent
from typing import Any

from ..arithmetic.values import number, one_of, positive
from ..hypotheses import adjust
from ..rules import Rule
from ..runs.method import Method
from ..separability import NotSeparable
from .callers import Outcome, attempt, caller_for, read_answers, read_weights
from .cases import contradiction, suite
from .diagnosis import UNSTEADY, WRITES, Diagnosis, as_arguments, repeats
from .trials import Failure, Mismatch, Trial, same_weights
from .truth import ExactRun, Learner, Samples

TIMEOUT = 5.0
ON_INSEPARABLE = ("no-answer", "error", "skip")


def check(
    candidate: Callable[[Samples], Any],
    adjust: Rule = adjust,
    *,
    online: bool = False,
    passes: int | None = None,
    order: str = "restart",
    ties: str = "false",
    bias: bool = True,
    seed: int | None = None,
    tolerance: float | None = None,
    inseparable: str = "no-answer",
    timeout: float = TIMEOUT,
    isolate: bool = True,
) -> None:
    """Raise Mismatch unless the candidate returns the weights of `fit`, or of `learn` if `online`.

    The candidate takes a list of (list of floats, bool), and returns its weights, bias first.
    `tolerance` is a share of the run's largest weight: by default 0 for the perceptron and 1e-9
    for other rules. On inseparable data the candidate must give "no-answer" (raise, or go on as
    the original does) or an "error", unless that is set to "skip". Each call has `timeout`
    seconds, and runs in a forked process unless `isolate` is False.

    >>> from perceptron_fp import learn
    >>> check(lambda samples: learn(samples).ws, online=True)
    """
    options = {"order": order, "ties": ties, "bias": bias, "seed": seed}
    learner = learner_for(Method.of("check", adjust, options, online, passes), tolerance)
    trial = trial_of(candidate, read_weights, same_weights, timeout, isolate)
    examine(trial, learner, inseparable)


def learner_for(method: Method, tolerance: float | None) -> Learner:
    if tolerance is not None and (tolerance := float(number(tolerance, "tolerance"))) < 0:
        raise ValueError(f"tolerance must be at least 0, not {tolerance}")
    return Learner(method.rule, **method.options, tolerance=tolerance)


def trial_of(
    candidate: Callable[[Samples], Any],
    read: Callable[[Any, Samples], Outcome],
    is_right: Callable[[Samples, ExactRun, tuple[Any, ...]], bool],
    timeout: float,
    isolate: bool,
) -> Trial:
    if not callable(candidate):
        raise TypeError(f"the candidate must be a function of the samples, not {candidate!r}")
    return Trial(caller_for(attempt(candidate, read), isolate), check_timeout(timeout), is_right)


def check_timeout(timeout: float) -> float:
    if positive(timeout, "timeout") > 86_400:
        raise ValueError("timeout must be at most a day, 86400 seconds")
    return float(timeout)


def examine(
    trial: Trial,
    learner: Learner,
    inseparable: str,
    spell: Callable[[dict[str, object]], str] = as_arguments,
) -> None:
    """`check`, for any way of calling a candidate."""
    one_of("inseparable", inseparable, ON_INSEPARABLE)

    def first_failure(learner: Learner) -> Failure | None:
        return trial.first_failure(learner, suite(learner))

    def on_inseparable(learner: Learner) -> Outcome | None:
        """What the candidate does wrong there, if anything."""
        if learner.passes or inseparable == "skip":
            return None
        wait = trial.timeout if inseparable == "error" else trial.brief_wait(least=1)
        outcome = trial.call(contradiction(learner.bias), wait)
        wrong = ("result", "wrote", "hung") if inseparable == "error" else ("result", "wrote")
        return outcome if outcome.kind in wrong else None

    def retry(learner: Learner) -> dict[str, object] | None:
        if first_failure(learner):
            return None
        return {"inseparable": "skip"} if on_inseparable(learner) else {}

    try:
        if failure := first_failure(learner):
            failure = trial.shrink(failure)
            diagnosis = Diagnosis(trial, failure, retry, spell)()
            samples, run, wrong = failure
            raise mismatch(samples, run.weights, wrong, diagnosis, weights_test(failure))
        if outcome := on_inseparable(learner):
            diagnosis = (
                "Known fault: on inseparable data it returns arbitrary weights or hangs, where "
                f"it should report an error. All else passes; {spell({'inseparable': 'skip'})} "
                "leaves this out."
            )
            test = "with pytest.raises(Exception):\n    candidate(samples)"
            raise mismatch(contradiction(learner.bias), NotSeparable, outcome, diagnosis, test)
    finally:
        trial.caller.reset()


def check_classifier(
    candidate: Callable[[Samples], Callable[[list[float]], Any]],
    *,
    seed: int = 0,
    timeout: float = TIMEOUT,
    isolate: bool = True,
) -> None:
    """Raise Mismatch unless the candidate's classifier fits all the separable data it is given.

    >>> from perceptron_fp import pla
    >>> check_classifier(pla)
    """
    trial = trial_of(candidate, read_answers, has_the_labels, timeout, isolate)
    # Many libraries refuse one class. Those cases go last, so that they hide nothing worse.
    learner = Learner(adjust, seed=seed)
    ordered = sorted(suite(learner, mild=True), key=lambda case: len(set(labels(case[0]))) == 1)
    try:
        if not (failure := trial.first_failure(learner, ordered)):
            return
        failure = trial.shrink(failure)
        samples, _, outcome = failure
        if outcome.kind == "wrote":
            diagnosis = WRITES
        elif outcome.kind != "result":
            diagnosis = f"The samples are separable, and it {outcome.problem}."
        else:
            index = next(i for i, y in enumerate(labels(samples)) if outcome.result[i] != y)
            diagnosis = f"The samples are separable, but it gets sample {index} wrong."
        if not repeats(trial, failure):
            diagnosis += f" {UNSTEADY}"
        test = "classify = candidate(samples)\nassert all(classify(xs) == y for xs, y in samples)"
        raise mismatch(samples, labels(samples), outcome, diagnosis, test)
    finally:
        trial.caller.reset()


def labels(samples: Samples) -> tuple[bool, ...]:
    return tuple(y for _, y in samples)


def has_the_labels(samples: Samples, _: ExactRun, answers: tuple[Any, ...]) -> bool:
    return answers == labels(samples)


def weights_test(failure: Failure) -> str:
    run, expected = failure.run, list(failure.run.weights)
    if not run.learner.bias and len(failure.outcome.result) == len(expected) - 1:
        del expected[0]
    close = f"pytest.approx(expected, abs={run.error():.2g})" if run.error() else "expected"
    return f"expected = {expected}\nassert list(candidate(samples)) == {close}"


def mismatch(
    samples: Samples, expected: Any, outcome: Outcome, diagnosis: str, test: str
) -> Mismatch:
    """The message is a comment and then Python, to paste into a regression test."""
    actual = outcome.result if outcome.kind == "result" else outcome.problem
    did = f"returned {list(outcome.result)}" if outcome.kind == "result" else outcome.problem
    comment = indent(f"The candidate {did}.\n{diagnosis}", "# ")
    return Mismatch(f"{comment}\nsamples = {samples}\n{test}", samples, expected, actual, diagnosis)
