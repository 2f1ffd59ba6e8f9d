"""What an audit costs, and how often it is right: python -m tests.benchmarks.oracle"""

from time import perf_counter

from perceptron_fp.testing.auditing.verdict import audit_trial, seeded
from perceptron_fp.testing.callers import attempt, read_weights
from perceptron_fp.testing.forking import Forked

from perceptron_fp.testing import Mismatch, audit
from perceptron_fp.testing.trials import TIMEOUT, Trial

from ..testing.generated import FAULTS, generate

FIRST_SEED, CORRECT, EACH_FAULT = 9000, 500, 10


def main():
    seconds, calls, alarms = [], [], 0
    for seed in range(FIRST_SEED, FIRST_SEED + CORRECT):
        start = perf_counter()
        with Trial(Forked(seeded(attempt(generate(seed), read_weights))), TIMEOUT) as trial:
            try:
                audit_trial(trial)
            except Mismatch:
                alarms += 1
        seconds.append(perf_counter() - start)
        calls.append(trial.calls)
    print(f"{CORRECT} correct learners: {alarms} false alarms; at most {max(calls)} calls")
    print(f"median {sorted(seconds)[CORRECT // 2]:.2g} s, longest {max(seconds):.2g} s", flush=True)
    caught = named = 0
    for fault, words in FAULTS.items():
        for seed in range(FIRST_SEED, FIRST_SEED + EACH_FAULT):
            try:
                audit(generate(seed, fault), timeout=1)
            except Mismatch as error:
                caught, named = caught + 1, named + (words in error.diagnosis)
    print(f"{len(FAULTS) * EACH_FAULT} faulty learners: {caught} caught, {named} with their cause")


if __name__ == "__main__":
    main()
