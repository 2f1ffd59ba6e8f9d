"""Whether adapted code's `predict` agrees with its weights, and with how it trained."""

from dataclasses import replace
from itertools import chain, islice, product

from .adapting.calls import names_in
from .calling.requests import Samples, Weights
from .candidates import Candidate
from .judging.cases import on_an_axis
from .judging.models import scores_of
from .judging.replays import FINEST_GRAIN, grain
from .verdicts import Finding
from .wording import short

GRID = 0.0, 1.0, -1.0, 0.25, -0.25, 2.0, -2.0, 5.0, -5.0
CASES, CLEAR = 8, 1e-4  # a score is clear of 0 if it is this share of its terms' sizes
NO_CALL = "its predict, for which no call was found"


def queries_for(samples: Samples, ws: Weights) -> list[list[float]]:
    """The samples, points on the axes, and those at which the score is 0."""
    width = len(samples[0][0])
    roots = [-ws[0] / w + 0.0 for w in ws[1 : min(width, 3) + 1] if w]
    points = product(chain(roots, GRID), range(min(width, 3)))
    return [xs for xs, _ in samples] + [on_an_axis(x, at, width) for x, at in points]


def lead_of(ws: Weights, xs: list[float]) -> float:
    """How far the best class is ahead, or the one score is from 0."""
    best, *others = sorted(scores_of(ws, xs), reverse=True)
    return best - others[0] if others else abs(best)


def answer_for(ws: Weights, xs: list[float], ties: str | None) -> object:
    """The class, or None if rounding decides it, or it is a tie and there is no rule."""
    scores, sizes = scores_of(ws, xs), scores_of(tuple(map(abs, ws)), list(map(abs, xs)))
    if lead_of(ws, xs) > CLEAR * sum(sizes):
        return scores.index(max(scores)) if scores[1:] else scores[0] > 0
    is_a_tie = scores == [0] and grain(*ws, *xs) <= FINEST_GRAIN
    return {"false": False, "true": True}.get(ties or "") if is_a_tie else None


def readings(candidate: Candidate, answers: list[float]) -> list[list[float]]:
    """The answers as classes: from labels that it was given, from scores, or from chances."""
    found = [answers]
    if candidate.classes == 2:
        found = [[answer > least for answer in answers] for least in (0, 0.5)]
    if "y12" in candidate.call.names:
        found.append([answer - 1 for answer in answers])
    if "y21" in candidate.call.names:
        found.append([2 - answer for answer in answers])
    return found


def check_predict(candidate: Candidate, ties: str | None, strict: bool = False) -> list[str]:
    """What was not checked. A way to call it counts once it gives answers for the samples."""
    if not candidate.call or candidate.call.predictors is None:
        return []
    known, more = candidate.cases.easy(5), islice(candidate.cases.more(True, CASES), CASES)
    learned = [s for s in (known, *(case.samples for case in more)) if candidate.outcome(s).result]
    findings, errors = [], []
    for text in candidate.call.predictors if known in learned else ():
        outcome = candidate.send(known, queries=(text, [xs for xs, _ in known]))
        if outcome.kind != "result":
            errors.append(outcome)
            continue
        found = (disagreement(candidate, samples, text, ties, strict) for samples in learned)
        if not (finding := next(filter(None, found), None)):
            return []
        findings.append(finding)
    if findings:
        raise findings[0]
    if errors and all(error.lines for error in errors):
        reason = f"It learns rightly. But its predict, called as {candidate.call.predictors[0]}, "
        raise candidate.finding(known, f"{reason}{errors[0].problem}.", lines=errors[0].lines)
    return [NO_CALL]


def disagreement(
    candidate: Candidate, samples: Samples, text: str, ties: str | None, strict: bool
) -> Finding | None:
    call, queries = candidate.call, queries_for(samples, candidate.weights(samples))
    outcome = candidate.send(samples, queries=(text, queries))
    name = text.partition("(")[0].removeprefix("model.")
    if outcome.kind != "result":
        reason = f"On {len(queries)} other points, {name} {outcome.problem}."
        finding = candidate.finding(samples, reason, is_replayed=True, lines=outcome.lines)
        finding = replace(finding, is_witness=outcome.kind == "raised")
        return finding if len(samples[0][0]) > 1 and outcome.lines else None
    ws, answers = candidate.weights(samples, outcome), outcome.extra
    dues = [answer_for(ws, xs, ties) for xs in queries]
    judged = [i for i, due in enumerate(dues) if due is not None]
    wrongs = ([i for i in judged if own[i] != dues[i]] for own in readings(candidate, answers))
    if not (wrong := min(wrongs, key=len)):
        return None
    at = max(wrong, key=lambda i: any(scores_of(ws, queries[i])))
    xs, scores = queries[at], scores_of(ws, queries[at])
    score = f"scores {short(scores)}" if scores[1:] else f"score {short(scores[0])}"
    due = f"class {dues[at]}" if scores[1:] else "positive" if dues[at] else "negative"
    due += "" if any(scores) else " in its own training"
    reason = f"With those weights, {short(xs)} has the {score}, which is {due}.\n"
    reason += f"But {name} gives {short(answers[at])}."
    needed = {"weights", "bias"} if call.has_its_bias_apart else {"weights"}
    has_the_weights = text.startswith("model.") or needed <= names_in(text)
    # The weights say nothing of a score of 0, so only a task can.
    is_witness, lines = has_the_weights and (strict or any(scores)), call.lines_of_predict
    return Finding(candidate, samples, outcome, reason, is_witness, lines=lines, is_replayed=True)
