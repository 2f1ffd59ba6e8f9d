import math
import random
from functools import partial
from math import inf

import pytest

from perceptron_fp import Hyp, at_rate, fit, learn, pa, pa1, pa2
from perceptron_fp.teaching import pocket
from perceptron_fp.testing import Inconclusive, Mismatch, audit, check

from .generated import FAULTS, Generated, generate
from .learners import (
    SIZES,
    add,
    left_to_right,
    mapped,
    norm,
    one_pa_pass,
    perceptron,
    textbook,
)

NAMING = "It gives the same weights as a learner in which"
# No replay is found for these, or none exists.
MAY_GO_UNNAMED = "-1 is true", "shifted", "writes", "wide rows", "weight decay"


def caught(candidate, **options):
    with pytest.raises(Mismatch) as error:
        audit(candidate, timeout=1, **options)
    return error.value


@pytest.mark.parametrize("seed", [0, 1, 3, 4, 5, 6, 7, 8, 10, 11, 14, 124, 138])
def test_any_conventions_are_accepted_and_nothing_false_is_said(seed):
    learner = generate(seed)
    profile = audit(learner)
    assert (profile.rate, profile.returns, profile.margin) == (learner.rate, "last", 0)
    if learner.order != "restart":
        assert profile.passes in (learner.passes, None)
        assert learner.passes == inf or not profile.to_a_fit
        assert (profile.order == "shuffled") == ("shuffle" in learner.order)
    if learner.start == "zeros":
        assert profile.ties == learner.ties
        assert learner.order == "restart" or (profile.passes or inf) == learner.passes
        assert profile.bias == learner.layout.replace("threshold", "threshold first")
    assert (profile.precision == "float32") == learner.float32
    assert ("it refuses samples of one class" in profile.limits) == learner.refuses_one_class


@pytest.mark.parametrize(("fault", "name"), FAULTS.items(), ids=FAULTS)
def test_a_fault_gets_its_own_name_or_none(fault, name):
    conventions = {"rate": 0.5, "passes": 10, "ties": "false"}
    learner = Generated(**conventions, fault=fault)
    error = caught(learner)
    if NAMING in error.diagnosis or fault not in MAY_GO_UNNAMED:
        assert name in error.diagnosis
    if fault != "writes":
        assert error.actual == tuple(learner(error.samples))
        assert error.actual != tuple(Generated(**conventions)(error.samples))
    if fault != "wide rows":
        assert len(error.samples) <= 3
        assert all(abs(x) < 20 for xs, _ in error.samples for x in xs)


@pytest.mark.parametrize("fault", list(FAULTS)[::4])
def test_a_fault_is_caught_under_other_conventions(fault):
    caught(generate(2, fault))


def test_adding_up_every_sample_is_no_batch():
    caught(Generated(rate=0.01, passes=10, fault="no test"))


def test_a_shuffled_mean_does_not_excuse_missing_updates():
    with pytest.raises((Mismatch, Inconclusive)):
        audit(Generated(order="shuffle once", passes=1, ties="half", fault="0/1 labels"))


@pytest.mark.parametrize(
    ("learner", "options"),
    [
        (Generated(ties="false", order="restart"), {}),
        (Generated(), {"order": "cyclic", "ties": "mistake"}),
        (
            Generated(rate=0.02, passes=10, ties="true", float32=True),
            {"adjust": at_rate(0.02), "ties": "true", "passes": 10, "tolerance": 1e-4},
        ),
        (Generated(passes=5, layout="none"), {"ties": "mistake", "bias": False, "passes": 5}),
    ],
)
def test_the_options_pass_check(learner, options):
    assert audit(learner).options == options
    check(learner, **options)


def test_the_profile_in_words():
    profile = audit(Generated(rate=0.02, passes=10, ties="true", float32=True, layout="last"))
    assert str(profile) == (
        "a correct perceptron: rate 0.02, zero start, 0 is True, 10 passes in order, "
        "the bias last, float32"
    )
    assert profile.options is None


def gives_up(samples):
    return fit(samples, order="cyclic", max_updates=50)


def shuffles_in_place(samples):
    random.shuffle(samples)
    return learn(samples, passes=20)


def draws_with_replacement(samples):
    return learn(random.choices(samples, k=500))


def takes_the_worst(samples):
    rows = [[x if y else -x for x in (1, *xs)] for xs, y in samples]
    ws = [0.0] * len(rows[0])
    while left_to_right(ws, worst := min(rows, key=lambda z: left_to_right(ws, z))) <= 0:
        ws = add(ws, worst, 1)
    return ws


def seeded_by_the_clock(calls=iter(range(10**9))):  # noqa: B008
    def candidate(samples):
        draw = random.Random(next(calls) // 40)
        learner = Generated(rate=0.1, passes=10)
        learner.first_weights = lambda count: [draw.random() for _ in range(count)]
        return learner(samples)

    return candidate


UNLISTED = {
    "gives up with an error": gives_up,
    "an order of its own": shuffles_in_place,
    "a correct perceptron": draws_with_replacement,
    "runs to a fit": takes_the_worst,
    "random start": seeded_by_the_clock(),
    "0 is a mistake": perceptron(fails=lambda score, y: textbook(score - (2 * y - 1) * 1e-8, y)),
    "6 digits": lambda s: [float(f"{w:g}") for w in learn(s, at_rate(0.1), passes=7).ws],
    "rate 0.333333": lambda s: learn(s, at_rate(1 / 3), passes=2),
}


@pytest.mark.parametrize(("words", "candidate"), UNLISTED.items(), ids=UNLISTED)
def test_other_correct_learners(words, candidate):
    assert words in str(audit(candidate))


def keeps_weights(state={}):  # noqa: B006
    def candidate(samples):
        width = len(samples[0][0])
        state[width] = learn(samples, start=state.get(width), passes=10)
        return state[width]

    return candidate


def scaled_update(*factors):
    def update(ws, xs, step):
        return add(ws, [x * k for x, k in zip(xs, [*factors, *[1] * len(xs)])], step)

    return perceptron(update=update, cyclic=True, cap=20)


def delta_rule(samples):
    ws = [0.0] * (len(samples[0][0]) + 1)
    for xs, y in samples * 10:
        ws = add(ws, [1, *xs], 0.01 * (2 * y - 1 - left_to_right(ws, [1, *xs])))
    return ws


def bias_always_moves(samples):
    ws = [0.0] * (len(samples[0][0]) + 1)
    for xs, y in samples * 3:
        wrong = textbook(left_to_right(ws, [1, *xs]), y)
        ws = add(ws, [1, *(x * wrong for x in xs)], 2 * y - 1)
    return ws


def looks_only_at_the_last(samples):
    h = None
    for _ in range(50):
        before = learn(samples[:-1], start=h)
        if (h := learn(samples[-1:], start=before)).ws[1:] == (before.ws or h.ws)[1:]:
            break
    return h


UNNAMED = {
    "a feature never moves": scaled_update(1, 1, 1, 1, 0),
    "a feature moves twice as far": scaled_update(1, 1, 2),
    "large values are clipped": mapped(lambda x: max(-1e6, min(1e6, x))),
    "the score is rounded": perceptron(
        fails=lambda score, y: (int(score / 9) >= 0) != y, cyclic=True, cap=9
    ),
    "only the last sample ends it": looks_only_at_the_last,
    "the delta rule": delta_rule,
    "False moves twice as far": perceptron(
        update=lambda ws, xs, step: add(ws, xs, min(step, 2 * step))
    ),
    "fifty rows at most": lambda s: learn(s[:50], passes=9),
    "too many weights": lambda s: [0] * 99,
    "it keeps its weights": keeps_weights(),
}
NAMED = {
    "bias moves 10 times the step": scaled_update(10),
    "never move": perceptron(fails=lambda score, y: (score if y else -score) < 0),
    "features are cut to whole numbers": mapped(lambda x: float(int(x))),
    "features are left out": perceptron(update=lambda ws, xs, step: [w + step for w in ws], cap=9),
    "replaces the weights": perceptron(
        update=lambda ws, xs, step: [step * x for x in xs], fails=textbook, cyclic=True, cap=9
    ),
    "samples that are right": perceptron(
        fails=lambda score, y: textbook(-score, y), cyclic=True, cap=9
    ),
    "only the first sample": lambda s: learn(s[:1], ties="mistake"),
    "added to the score once for each": perceptron(
        dot=lambda ws, xs: sum(ws[0] + w * x for w, x in zip(ws[1:], xs[1:])), cyclic=True, cap=9
    ),
    "bias moves on every sample": bias_always_moves,
    "first sample is skipped": lambda s: (
        learn(s[1:], passes=9) if s[1:] else [0] * (len(s[0][0]) + 1)
    ),
    "read as True": perceptron(prepare=lambda s: [(xs, True) for xs, _ in s]),
}


@pytest.mark.parametrize("candidate", UNNAMED.values(), ids=UNNAMED)
def test_no_cause_is_guessed(candidate):
    assert NAMING not in caught(candidate).diagnosis


@pytest.mark.parametrize(("words", "candidate"), NAMED.items(), ids=NAMED)
def test_a_fault_that_replays_is_named(words, candidate):
    assert words in caught(candidate).diagnosis


def test_rounded_weights_cannot_be_judged():
    with pytest.raises(Inconclusive, match="rounds its weights to 2 places"):
        audit(lambda s: [round(w, 2) for w in learn(s, at_rate(0.1)).ws])


def test_a_pocket_with_a_number_of_updates_is_no_fault():
    assert audit(lambda samples: pocket(samples, updates=300)).returns == "pocket"


@pytest.mark.parametrize(
    ("rule", "name", "c"),
    [
        (pa, "PA", None),
        (pa1(0.001), "PA-I", 0.001),
        (pa1(0.7), "PA-I", 0.7),
        (pa1(10), "PA-I", 10),
        (pa2(0.05), "PA-II", 0.05),
        (pa2(3), "PA-II", 3),
    ],
    ids=repr,
)
@pytest.mark.parametrize("options", [{"passes": 4}, {"passes": 1, "bias": False}], ids=repr)
def test_pa_is_recognised_with_its_c(rule, name, c, options):
    profile = audit(lambda samples: learn(samples, rule, **options))
    assert (profile.rule, profile.c, profile.options) == (name, c, {"adjust": rule, **options})


@pytest.mark.parametrize("rule", SIZES, ids=repr)
def test_pa_run_to_a_fit_or_shuffled(rule):
    assert audit(lambda samples: fit(samples, rule)).options == {"adjust": rule}
    options = {"order": "cyclic", "ties": "mistake"}
    assert audit(lambda s: fit(s, rule, **options)).options == {"adjust": rule, **options}
    shuffled = audit(partial(learn, adjust=rule, passes=2, order="random", seed=3))
    assert (shuffled.c, shuffled.order) == (getattr(rule, "c", None), "shuffled")


@pytest.mark.parametrize(
    ("words", "size", "options"),
    [
        ("out of the norm", lambda loss, xs: loss / norm(xs[1:]), {}),
        ("features are all 0", lambda loss, xs: any(xs[1:]) and loss / norm(xs), {}),
        ("ZeroDivisionError", lambda loss, xs: loss / norm(xs), {"first": 0.0}),
        ("not by its square", lambda loss, xs: loss / math.hypot(*xs), {}),
        ("sum of sizes", lambda loss, xs: loss / sum(map(abs, xs)) ** 2, {}),
        ("only on a mistake", SIZES[pa], {"fails": textbook}),
        ("every sample", SIZES[pa], {"fails": lambda score, y: True}),
        ("", lambda loss, xs: min(0.5, loss) * 2 / norm(xs), {}),
        ("", lambda loss, xs: loss / (norm(xs) + 1 / (1 + loss)), {}),
    ],
)
def test_pa_faults(words, size, options):
    diagnosis = caught(one_pa_pass(size, **options)).diagnosis
    assert words in diagnosis if words else NAMING not in diagnosis


def pa_from(draw):
    def candidate(samples):
        source = draw()
        start = Hyp([source.gauss(0, 0.1) for _ in range(len(samples[0][0]) + 1)])
        return learn(samples, pa, start=start, passes=2)

    return candidate


def test_pa_from_a_random_start():
    profile = audit(pa_from(lambda: random.Random(1)))
    assert (profile.rule, profile.start, profile.passes) == ("PA", "random", 2)
    with pytest.raises(Inconclusive, match="start or order is random"):
        audit(pa_from(random.SystemRandom))


def test_the_callers_generators_are_left_alone():
    state = random.getstate()
    audit(Generated(start="global", passes=1), isolate=False)
    assert random.getstate() == state
