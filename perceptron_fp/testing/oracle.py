"""One-line checks of someone else's perceptron."""

from collections.abc import Callable

from ..arithmetic.values import number, one_of
from ..hypotheses import adjust
from ..rules import Rule
from ..runs.method import Conventions, Method, number_of_passes
from ..separability import NotSeparable
from .auditing.verdict import WRITES
from .callers import Candidate, attempt, read_answers, read_weights
from .cases import contradiction, suite
from .diagnosis import UNSTEADY, Spelling, as_arguments, diagnose, repeats
from .forking import caller_for
from .trials import TIMEOUT, ClassifierTrial, Failure, Trial, mismatch
from .truth import Learner, Samples

ON_INSEPARABLE = ("no-answer", "error", "skip")


def check(
    candidate: Candidate,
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
    """Raise Mismatch unless the candidate returns the weights of `fit`, or those of `learn`.

    It is held to `learn` if it has a number of `passes`; `online=True` means one pass.

    The candidate takes a list of (list of floats, bool), and returns its weights, bias first.
    `tolerance` is a share of the run's largest weight: by default 0 for the perceptron and 1e-9
    for other rules. On inseparable data the candidate must give "no-answer" (raise, or go on as
    the original does) or an "error", unless that is set to "skip". Each call has `timeout`
    seconds, and runs in a forked process unless `isolate` is False.

    >>> from perceptron_fp import learn
    >>> check(lambda samples: learn(samples).ws, online=True)
    """
    options = {"order": order, "ties": ties, "bias": bias, "seed": seed}
    learner = with_tolerance(
        Method.of("check", adjust, options, Conventions, passes=number_of_passes(passes, online)),
        tolerance,
    )
    with Trial(caller_for(attempt(candidate, read_weights), isolate), timeout) as trial:
        examine(trial, learner, inseparable)


def with_tolerance(method: Method, tolerance: float | None) -> Learner:
    if tolerance is not None and (tolerance := float(number(tolerance, "tolerance"))) < 0:
        raise ValueError(f"tolerance must be at least 0, not {tolerance}")
    return Learner(method.rule, **method.options, tolerance=tolerance)


def examine(
    trial: Trial, learner: Learner, inseparable: str, spell: Spelling = as_arguments
) -> None:
    """`check`, for any way of calling a candidate."""
    one_of("inseparable", inseparable, ON_INSEPARABLE)
    if failure := trial.first_failure(learner, suite(learner)):
        samples, run, outcome = failure = trial.shrink(failure)
        diagnosis = diagnose(trial, failure, spell)
        raise mismatch(samples, run.weights, outcome, diagnosis, weights_test(failure))
    if learner.passes or inseparable == "skip":
        return
    samples, must_raise = contradiction(learner.bias), inseparable == "error"
    outcome = trial.call(samples, trial.timeout if must_raise else trial.brief_wait(least=1))
    if outcome.kind in ("result", "wrote") or (must_raise and outcome.kind == "hung"):
        diagnosis = (
            "Known fault: on inseparable data it returns arbitrary weights or hangs, where it "
            "should report an error. It passes every separable case, so if that is by design, "
            f"{spell({'inseparable': 'skip'})} leaves this one out."
        )
        test = "with pytest.raises(Exception):\n    candidate(samples)"
        raise mismatch(samples, NotSeparable, outcome, diagnosis, test)


def check_classifier(
    candidate: Callable[[Samples], Callable[[list[float]], object]],
    *,
    seed: int = 0,
    timeout: float = TIMEOUT,
    isolate: bool = True,
) -> None:
    """Raise Mismatch unless the candidate's classifier fits all the separable data it is given.

    >>> from perceptron_fp import pla
    >>> check_classifier(pla)
    """
    caller = caller_for(attempt(candidate, read_answers), isolate)
    # Many libraries refuse one class. Those cases go last, so that they hide nothing worse.
    learner = Learner(adjust, seed=seed)
    ordered = sorted(suite(learner, mild=True), key=lambda case: len(set(labels(case[0]))) == 1)
    with ClassifierTrial(caller, timeout) as trial:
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


def labels(samples: Samples) -> tuple[bool, ...]:
    return tuple(y for _, y in samples)


def weights_test(failure: Failure) -> str:
    run, expected = failure.run, list(failure.run.weights)
    if not run.learner.bias and len(failure.outcome.result) == len(expected) - 1:
        del expected[0]
    close = f"pytest.approx(expected, abs={run.error():.2g})" if run.error() else "expected"
    return f"expected = {expected}\nassert list(candidate(samples)) == {close}"
