"""How many planted faults 100 examples find, beside a plain strategy that a plane labels."""

from operator import mul

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from perceptron_fp import pla
from perceptron_fp.testing import strategies

SEEDS, GIVES_UP = range(20), 3000
FAULTS = [
    "bias once for each feature",
    "bias the wrong way",
    "bias damped",
    "a score of 0 never updates",
    "another tie rule",
    "another tie rule in predict",
    "another order",
    "0/1 labels",
    "stops after 5 updates",
    "stops after 20 updates",
    "stops after 100 updates",
    "stops at nine in ten",
    "int8 scores",
    "the last feature is not scored",
    "the last sample is skipped",
]


def learner_with(fault):
    def score(ws, xs):
        count = len(xs) - (fault == "the last feature is not scored" and len(xs) > 2)
        total = ws[0] + sum(map(mul, ws[1:], xs[:count]))
        return (total + 128) % 256 - 128 if fault == "int8 scores" else total

    def fails(ws, xs, y):
        if fault in ("another tie rule", "a score of 0 never updates") and score(ws, xs) == 0:
            return fault == "another tie rule"
        return (score(ws, xs) > 0) != y

    def learner(samples):
        ws, last = [0] * (len(samples[0][0]) + 1), -1
        used = samples[:-1] if fault == "the last sample is skipped" else samples
        for _ in range(int(fault.split()[2]) if "stops after" in fault else GIVES_UP):
            wrong = [i for i, (xs, y) in enumerate(used) if fails(ws, xs, y)]
            if len(wrong) <= (len(used) / 10 if fault == "stops at nine in ten" else 0):
                break
            last = next((i for i in wrong if i > last and fault == "another order"), wrong[0])
            xs, y = used[last]
            sign = 1 if y else 0 if fault == "0/1 labels" else -1
            biases = {FAULTS[0]: len(xs), FAULTS[1]: -1, FAULTS[2]: 0.01}
            ws = [w + sign * x for w, x in zip(ws, [biases.get(fault, 1), *xs])]
        if fault == "another tie rule in predict":
            return lambda xs: score(ws, xs) >= 0
        return lambda xs: score(ws, xs) > 0

    return learner


@st.composite
def plain(draw):
    width = draw(st.integers(1, 4))
    rows = st.lists(st.integers(-4, 4), min_size=width, max_size=width)
    bias, ws = draw(st.integers(-4, 4)), draw(rows)
    points = draw(st.lists(rows, min_size=1, max_size=12))
    return [(xs, bias + sum(map(mul, ws, xs)) > 0) for xs in points], draw(rows)


def finds(strategy, fault, number):
    @seed(number)
    @settings(
        max_examples=100,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(strategy)
    def agrees(case):
        samples, xs = case
        assert learner_with(fault)(samples)(xs) == pla(samples)(xs)

    try:
        agrees()
    except AssertionError:
        return True
    return False


if __name__ == "__main__":
    assert not finds(strategies.queries(), "none", 0)
    print(f"Runs of {len(SEEDS)} that miss the fault: queries(), and then the plain strategy")
    totals = [0, 0]
    for fault in FAULTS:
        both = strategies.queries(), plain()
        misses = [sum(not finds(each, fault, number) for number in SEEDS) for each in both]
        totals = [total + count for total, count in zip(totals, misses)]
        print(f"{misses[0]:4} {misses[1]:4}  {fault}")
    print(f"{totals[0]:4} {totals[1]:4}  in all, of {len(SEEDS) * len(FAULTS)}")
