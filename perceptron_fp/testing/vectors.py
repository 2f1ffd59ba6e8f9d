"""The cases of `check` as JSON, for a test in any language."""

import json
from collections import Counter
from contextlib import suppress
from typing import Any

from toolz import concat, unique

from .judging.cases import Case, Cases
from .judging.matching import replayed, series
from .judging.replays import NoEvidence, Rounding
from .predictions import answer_for, lead_of, queries_for
from .tasks import TOLERANCE, Task
from .wording import as_typed

MOST_BYTES, LARGEST_CASE = 190_000, 20_000
STREAM, QUERIES = 600, 6  # rows; points besides the first sample
CANCELLING = 100  # weights that end so many times smaller than they were owe too much to rounding


def as_vector(task: Task, case: Case) -> dict[str, Any]:
    samples = case.samples
    replay = replayed(task.model, case, task.precision)
    ws, is_a_mean = replay.expected(), task.returns == "averaged"
    is_exact = Rounding.of(task.model, replay.run, task.precision).exact_below > 0
    if max(replay.peaks) > CANCELLING * max(1, *map(abs, ws)) and not is_exact:
        raise NoEvidence
    ties = "true" if task.method.ties == "true" else "false"
    points = queries_for(samples[:1], ws) if len(samples[0][0]) < 10 else [samples[0][0]]
    if is_a_mean or not is_exact:  # then a weight that should be 0 may be a little off
        noise = CANCELLING * TOLERANCE * max(replay.peaks)
        points = [xs for xs in points if lead_of(ws, xs) > noise * (1 + sum(map(abs, xs)))]
    answers = ((xs, answer_for(ws, xs, ties)) for xs in unique(points, tuple))
    size = len(samples[0][0]) + 1
    rows = [list(map(as_typed, ws[k : k + size])) for k in range(0, len(ws), size)]
    return {
        "samples": [[list(map(as_typed, xs)), y] for xs, y in samples],
        "weights": rows[0] if task.classes == 2 else rows,
        "queries": [[list(map(as_typed, xs)), y] for xs, y in answers if y is not None][:QUERIES],
    }


def vectors(task: Task, options: dict[str, Any]) -> str:
    """One object, with a line for each case."""
    tolerance = task.precision.share
    if task.returns == "averaged" and task.tolerance is None:
        tolerance = TOLERANCE
    lines, numbers, room = [], Counter[str](), MOST_BYTES
    cases = Cases(task.width, task.classes, task.method.seed or 0)
    for case in concat(series(task.model, cases, one_class=True, stream=STREAM)):
        with suppress(NoEvidence):
            name = f"{case.name} ({numbers[case.name] + 1})"
            line = json.dumps({"name": name, **as_vector(task, case)}, separators=(",", ":"))
            if len(line) <= min(room, LARGEST_CASE):
                lines.append(line)
                numbers[case.name] += 1
                room -= len(line) + 2
    head = f'"options": {json.dumps(options)},\n"tolerance": {json.dumps(as_typed(tolerance))}'
    return "{" + head + ',\n"cases": [\n' + ",\n".join(lines) + "\n]}"
