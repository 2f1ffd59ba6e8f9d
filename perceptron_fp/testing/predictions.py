"""Whether adapted code's `predict` agrees with its weights, and with how it trained."""

from collections.abc import Callable, Iterator
from itertools import chain, islice, product

from ..arithmetic.ties import TIES
from .calling.requests import Samples
from .following.slicing import behind, lines_of
from .following.stories import Story
from .judging.cases import on_an_axis
from .judging.models import Model, inner
from .judging.replays import FINEST_GRAIN, grain
from .judging.subjects import Failure, Subject
from .wording import short

GRID = 0.0, 1.0, -1.0, 0.25, -0.25, 2.0, -2.0, 5.0, -5.0
CASES, CLEAR = 8, 1e-4  # a score is clear of 0 if it is this share of its terms' sizes


def queries_for(samples: Samples, ws: tuple[float, ...]) -> list[list[float]]:
    """The samples, points on the axes, and those at which the score is 0."""
    width = len(samples[0][0])
    roots = [-ws[0] / w + 0.0 for w in ws[1 : width + 1] if w]
    points = product(chain(GRID, roots), range(min(width, 3)))
    return [xs for xs, _ in samples] + [on_an_axis(x, at, width) for x, at in points]


def answer_for(model: Model, ws: tuple[float, ...], xs: list[float]) -> tuple[object, list[float]]:
    """The class, or None if either would do; and the scores."""
    inputs = [model.bias_sign, *xs]
    rows = [ws[k : k + len(inputs)] for k in range(0, len(ws), len(inputs))]
    scores = [inner(row, inputs) for row in rows]
    best, second, *_ = sorted(scores, reverse=True) if len(rows) > 1 else (abs(scores[0]), 0)
    if best - second > CLEAR * inner(list(map(abs, ws)), list(map(abs, inputs)) * len(rows)):
        return scores.index(best) if len(rows) > 1 else scores[0] > 0, scores
    is_exact = max(map(grain, [*ws, *xs])) <= FINEST_GRAIN and scores == [0]
    has_a_rule = is_exact and not (model.on_loss or model.margin or model.returns != "last")
    return TIES.get(model.ties) if has_a_rule else None, scores


def check_predict(subject: Subject, model: Model) -> bool:
    """Whether it has a `predict` that could be called. A wrong one raises Failure."""
    cases = chain(islice(subject.cases.first(), 2), subject.cases.more(model.bias, CASES))
    learned = [s for s in islice(cases, CASES) if subject.ask(s).kind == "result"]
    failures = []
    for text in subject.call.predictors if learned else ():
        try:
            for samples in learned:
                compare(subject, model, samples, text)
            return True
        except Failure as failure:
            failures.append(failure)
        except LookupError:  # this is not how it is called
            continue
        if not subject.call.trains_with_predict:
            break
    if failures:
        raise failures[0]
    return False


def readings(subject: Subject) -> Iterator[Callable[[float], object]]:
    """Ways to take an answer for a class: as a label that it was given, a score, or a chance."""
    if "y12" in subject.call.names:
        yield lambda answer: answer - 1
    if "y21" in subject.call.names:
        yield lambda answer: 2 - answer
    if subject.classes > 2:
        yield lambda answer: answer
    else:
        yield from (lambda answer: answer > 0, lambda answer: answer > 0.5)


def compare(subject: Subject, model: Model, samples: Samples, text: str) -> None:
    queries = queries_for(samples, subject.weights(samples))
    outcome = subject.send(samples, wants="answers", queries=(text, queries))
    if outcome.kind != "result":
        raise LookupError
    ws = subject.weights(samples, outcome)
    answers, dues = outcome.extra, [answer_for(model, ws, xs)[0] for xs in queries]
    disagreements = (
        [i for i, due in enumerate(dues) if due not in (None, read(answers[i]))]
        for read in readings(subject)
    )
    if fewest := min(disagreements, key=len):
        xs, answer = queries[fewest[0]], answers[fewest[0]]
        expected, scores = answer_for(model, ws, xs)
        name = text.partition("(")[0].rpartition(".")[2]
        score = (
            f"the score {short(scores[0])}" if model.classes == 2 else f"the scores {short(scores)}"
        )
        due = f"class {expected}" if model.classes > 2 else "positive" if expected else "negative"
        reason = ", as it is in its own training" if scores == [0] else ""
        seen = (
            f"With those weights, {short(xs)} has {score}, which is {due}{reason}.\n"
            f"But {name} gives {short(answer)}."
        )
        trace = subject.send(samples, wants="trace of answers", queries=(text, [xs])).extra
        events = trace.events if trace else []
        returns = [event for event in reversed(events) if event.statement.kind == "Return"]
        story = Story(seen, lines_of(behind(returns, events) + events[::-1], events))
        raise Failure(samples, outcome, is_final=True, story=story)
