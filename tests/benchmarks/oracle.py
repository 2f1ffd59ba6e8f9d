"""What the oracle costs, and how often it is right: python -m tests.benchmarks.oracle"""

import os
import subprocess
import sys
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import perf_counter

from perceptron_fp.testing import Inconclusive, Mismatch, adapt, audit, check

from ..cli.test_commands import HOMEWORK
from ..testing.generated import FAULTS, generate
from ..testing.homework import FUNCTION, OPTIONS, SLIPS, spoiled

FIRST_SEED, CORRECT, EACH_FAULT = 9000, 200, 3
COMMAND = [sys.executable, "-m", "perceptron_fp"]


def judged(judge, candidate, **options):
    """The profile or the error, and the seconds that it took."""
    start = perf_counter()
    try:
        verdict = judge(candidate, **options)
    except (Mismatch, Inconclusive) as error:
        verdict = error
    return verdict, perf_counter() - start


def tally(name, results):
    verdicts, seconds = zip(*results)
    faulty, unsure = (
        sum(isinstance(v, kind) for v in verdicts) for kind in (Mismatch, Inconclusive)
    )
    print(f"{len(verdicts)} {name}: {faulty} Mismatch, {unsure} Inconclusive; ", end="")
    print(f"median {median(seconds):.2g} s, longest {max(seconds):.2g} s", flush=True)
    return verdicts


def generated():
    seeds = range(FIRST_SEED, FIRST_SEED + CORRECT)
    tally("correct learners", [judged(audit, generate(seed)) for seed in seeds])
    faulty = [generate(seed, fault) for fault in FAULTS for seed in seeds[:EACH_FAULT]]
    verdicts = tally("faulty learners", [judged(audit, learner) for learner in faulty])
    named = [
        (FAULTS[learner.fault] or "no name") in verdict.diagnosis
        for learner, verdict in zip(faulty, verdicts)
        if "same weights as" in getattr(verdict, "diagnosis", "")
    ]
    print(f"{len(named)} got a named fault, {sum(named)} of them the planted one")


def homeworks(folder):
    found = []
    for text, slips in SLIPS.items():
        for slip in slips:
            faulty, line = spoiled(text, *slip)
            (path := folder / "slip.py").write_text(faulty)
            lines = judged(check, path, **OPTIONS[text])[0].lines
            found.append((line in lines, len(lines)))
    hits, counts = zip(*found)
    print(f"{len(found)} slips: {sum(hits)} traced to their line, among {mean(counts):.1f} lines")


def costs(folder):
    (path := folder / "long.py").write_text(FUNCTION)
    print(f"1,000 passes in numpy: {judged(audit, adapt(path, 'perceptron(X, y, 1000)'))[1]:.2g} s")
    counting = ["sh", "-c", 'echo >> "$0"; awk -v BIAS=0.1 "$1"', folder / "starts", HOMEWORK]
    subprocess.run([*COMMAND, "audit", "--", *counting], check=True, capture_output=True)
    print(f"a program: {len((folder / 'starts').read_text())} starts")
    texts = [FUNCTION] * len(SLIPS[FUNCTION]) + [spoiled(FUNCTION, *s)[0] for s in SLIPS[FUNCTION]]
    (folder / "class").mkdir()
    for number, text in enumerate(texts):
        (folder / f"class/{number}.py").write_text(text)
    task, start = ["--passes", "10", "--ties", "mistake"], perf_counter()
    subprocess.run(
        [*COMMAND, "grade", folder / "class", "--out", folder / "out", *task], check=True
    )
    each = (perf_counter() - start) * len(os.sched_getaffinity(0)) / len(texts)
    print(
        f"grading {len(texts)}, half of them faulty: {each:.2g} s of one core for each", flush=True
    )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        costs(Path(scratch))
        homeworks(Path(scratch))
    generated()
