"""Why a learner gives no weights. These need nothing but whether each call ends."""

from ...cases import F, T
from ...truth import Samples
from .. import probes
from ..probes import HUGE
from ..subject import LARGEST_START, SHIFTED, Fault, Subject, gave_weights, known
from .updates import FALSE_AS_TRUE, ZERO_ONE

NARROW_WIDTHS = 1, 2, 3, 4, 5


def answers(subject: Subject, samples: Samples) -> bool:
    return gave_weights(samples, subject.ask(samples))


def keeps_state(subject: Subject, _: Fault) -> str | None:
    """After other samples, the weights of a fresh start are still there."""
    first, second = (probes.along(j, 5, HUGE) for j in (1, 3))
    subject.trial.caller.reset()
    alone = subject.ask(second, again=True).result
    subject.trial.caller.reset()
    subject.ask(first, again=True)
    after = subject.ask(second, again=True).result
    if len(alone) == len(after) and 0 < large(alone) < large(after):
        return known("it keeps its weights from one call to the next")
    return None


def large(ws: tuple[float, ...]) -> int:
    return sum(abs(w) > LARGEST_START for w in ws)


def fixed_width(subject: Subject, fault: Fault) -> str | None:
    width = len(fault.samples[0][0])
    if fault.outcome.kind == "hung" or answers(subject, probes.along(0, width, 3)):
        return None
    widths = sorted({*NARROW_WIDTHS, max(1, width - 1), max(1, width // 2)})
    working = [w for w in widths if answers(subject, probes.along(0, w, 3))]
    if not working:
        return None
    return known(
        f"the width is fixed. It gives weights for {working[-1]} features, but not for {width}"
    )


def ends(subject: Subject, samples: Samples) -> bool:
    """Whichever way the start points, even if it is drawn anew for each call."""
    factors = (sign * size for size in range(1, 6) for sign in (1, -1))
    return all(subject.ask(probes.scaled(samples, k)).kind != "hung" for k in factors)


def endless_feature(subject: Subject, fault: Fault) -> str | None:
    if fault.outcome.kind != "hung":
        return None
    width = len(fault.samples[0][0])
    positions = sorted({*range(min(width, 3)), width // 2, width - 1})
    stuck = [j for j in positions if not ends(subject, probes.along(j, width, HUGE))]
    if 0 < len(stuck) < len(positions):
        return (
            f"With {width} features, it never ends if feature {stuck[0]} (from 0) decides. "
            "Only some features reach the score, or that feature never moves."
        )
    return None


def endless_class(subject: Subject, fault: Fault) -> str | None:
    """One sample is the least that can be asked: one update must mend it."""
    if fault.outcome.kind != "hung":
        return None
    alone = {(y, x): subject.ask([([x], y)]) for y in (T, F) for x in (HUGE, -HUGE)}
    stuck = {key for key, outcome in alone.items() if outcome.kind == "hung"}
    mended = {key for key, outcome in alone.items() if large(outcome.result)}
    into_the_bias = all(x > 0 and large(alone[y, x].result[:-1]) for y, x in mended)
    if stuck and mended and into_the_bias and all(x < 0 for _, x in stuck):
        return known(SHIFTED)
    if any(max(alone[y, x].result, key=abs) * x > 0 for y, x in mended if not y):
        return known(FALSE_AS_TRUE)
    stuck_classes, mended_classes = ({y for y, _ in keys} for keys in (stuck, mended))
    if len(stuck) == len(alone):
        return (
            "It does not end even on a single sample. Either it never returns, or no update mends "
            "a mistake (update sign reversed, or the weights never move)."
        )
    if not mended_classes and stuck_classes:
        also = {
            F: f", {ZERO_ONE}, or the answer is always True",
            T: ", or the answer is always False",
        }
        more = also[next(iter(stuck_classes))] if len(stuck_classes) == 1 else ""
        return (
            "No update mends even a single sample, so it never ends. That is the mark of a known "
            f"fault: update sign reversed, the weights never move{more}."
        )
    if len(mended_classes) == 1 and not ends(subject, probes.scaled(probes.TWO_RIVALS, HUGE)):
        if T in mended_classes:
            return f"An update mends a True sample, but never a False one. {known(ZERO_ONE)}"
        return "An update mends a False sample, but never a True one."
    return None
