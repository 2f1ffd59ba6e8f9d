"""A verdict in words."""

from collections.abc import Iterable
from pathlib import Path
from textwrap import indent

from .adapting.choosing import typed
from .calling.requests import printable
from .following.statements import CALL, Line
from .inquiries import Evidence
from .judging.subjects import Subject
from .trials import Mismatch
from .wording import short

WIDEST_LINE = 200


def listing(lines: Iterable[Line]) -> list[str]:
    shown, file = [], None
    for line in lines:
        if line.file != file:
            file = line.file
            counting = (
                ", counting the lines of its code cells" if file.lower().endswith(".ipynb") else ""
            )
            shown.append(f"In {printable(Path(file).name)}{counting}:")
        shown.append(f"{line.number:>5} | {printable(line.text[:WIDEST_LINE])}")
    return shown


def lines_in(evidence: Evidence) -> list[Line]:
    return [line for line in evidence.story.lines if line.file != CALL] if evidence.story else []


def findings(evidence: Evidence) -> list[str]:
    story = evidence.story.text.splitlines() if evidence.story else []
    return [*story, *listing(lines_in(evidence)), *evidence.diagnosis.splitlines()]


def as_written(subject: Subject, evidence: Evidence) -> str:
    """For adapted code, in its author's terms."""
    failure, call = evidence.failure, subject.call
    outcome = failure.outcome
    did = f"It {outcome.problem.strip().rstrip('.')}."
    if outcome.kind == "result":
        layout = " (bias first)" if call.slots and call.slots.bias else ""
        did = f"It ends with the weights {short(outcome.result)}{layout}."
        if isinstance(evidence.expected, tuple):
            did += f" They should be {short(in_its_layout(subject, evidence))}."
    text = typed(call, failure.samples, {**subject.settings, "k": subject.classes})
    return "\n".join(
        ["It goes wrong on this call:", indent(text, "    "), did, *findings(evidence)]
    )


def in_its_layout(subject: Subject, evidence: Evidence) -> list[float]:
    expected = evidence.expected
    assert isinstance(expected, tuple)
    size = len(expected) // subject.rows
    rows = [expected[k : k + size] for k in range(0, len(expected), size)]
    if not subject.has_bias_entry and not any(expected[::size]):
        return [w for row in rows for w in row[1:]]
    return [w for row in rows for w in (row[1:] + row[:1] if subject.bias_last else row)]


def as_a_test(subject: Subject, evidence: Evidence, test: str) -> str:
    """For a function of samples: comments, and then code to paste into a regression test."""
    outcome, expected = evidence.failure.outcome, evidence.expected
    did = f"returned {list(outcome.result)}" if outcome.kind == "result" else outcome.problem
    comments = [*f"The candidate {did}.".splitlines(), *findings(evidence)]
    if isinstance(expected, tuple) and not test:
        share, expected = subject.precision.share, in_its_layout(subject, evidence)
        error = max(share, 1e-11) * max(map(abs, [1, *expected]))
        is_exact = not share and all(w * 2**32 % 1 == 0 for w in expected)
        close = "expected" if is_exact else f"pytest.approx(expected, abs={error:.2g})"
        test = f"expected = {expected}\nassert list(candidate(samples)) == {close}"
    elif expected and not test:
        test = "with pytest.raises(Exception):\n    candidate(samples)"
    code = [f"samples = {evidence.failure.samples}", *test.splitlines()]
    return "\n".join([*(f"# {line}" for line in comments), *code])


def mismatch(subject: Subject, evidence: Evidence, test: str = "") -> Mismatch:
    failure, story = evidence.failure, evidence.story
    message = as_written(subject, evidence) if subject.call else as_a_test(subject, evidence, test)
    actual = failure.outcome.result if failure.outcome.kind == "result" else failure.outcome.problem
    diagnosis = evidence.diagnosis or (story.text if story else "")
    if not diagnosis:
        diagnosis = f"It {failure.outcome.problem or 'ends at other weights than it should'}."
    error = Mismatch(message, failure.samples, evidence.expected, actual, diagnosis)
    error.lines = tuple(line.number for line in lines_in(evidence))
    error.call = subject.call.text if subject.call else None
    return error
