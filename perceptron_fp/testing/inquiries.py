"""What `audit` and `check` share: a question to a candidate, and the evidence for a fault."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, Generic, NamedTuple, TypeVar

from toolz import unique

from .calling.requests import Samples, Weights
from .following.endings import endless_loop, endless_story, error_story, loop_story
from .following.statements import Statement
from .following.stories import Following, Story
from .following.visits import Plan
from .judging.faults import NEVER_MOVES, Fault, spoiled
from .judging.matching import ANY, FEWEST_CASES, QUICK, Match
from .judging.models import Model, Parts
from .judging.replays import Span, Unfair
from .judging.shrinking import failure_of, is_small, shrink
from .judging.subjects import Failure, Subject
from .trials import Inconclusive
from .wording import case, listed

R = TypeVar("R")
MOST_HANGS, MORE_CASES = 2, 10
MOST_UNFAIR = 150  # replays of faults that go through every case, and yet show nothing


def is_replayed(faulty: Match, failing: Samples, others: list[Samples]) -> bool:
    """Whether a fault gives the candidate's weights on all these cases, and is needed for that."""
    if not (
        faulty.holds([failing]) and faulty.agreed and faulty.holds(others) and faulty.is_telling
    ):
        return False
    sound = faulty.again(model=replace(faulty.model, parts=Parts()))
    needed = (samples for samples in faulty.agreed if failure_of(sound.again().test, samples))
    if len(faulty.agreed) <= FEWEST_CASES or next(needed, None) != failing:
        return False
    # Some shuffle will give nearly any weights, so there one case is not enough.
    return faulty.model.order != "shuffled" or len(list(needed)) > 2


def as_it_was_seen(model: Model, plan: Plan, rate: float | None) -> Model:
    """The weights of a faulty learner mislead about its conventions. Its first updates do not."""
    if plan.step is not None and model.order == "batch":
        model = replace(model, order="cyclic")
    ties = "mistake" if model.ties == "half" else model.ties
    return replace(model, rate=plan.step or rate or 1, ties=ties, divided_by="", bias=plan.has_bias)


class Evidence(NamedTuple):
    """All that is said of a fault. `expected` is None where many results would do."""

    failure: Failure
    expected: object = None
    faults: tuple[Fault, ...] = ()
    story: Story | None = None
    remark: str = ""

    @property
    def diagnosis(self) -> str:
        names = listed(unique(fault.name for fault in self.faults), "or") if self.faults else ""
        cause = names and f"It gives the same weights as a learner in which {names}."
        is_told = cause or (self.story and self.story.is_proof)
        observed = self.failure.seen if self.failure.is_final or not is_told else ""
        return " ".join(filter(None, [cause, observed, self.remark]))


@dataclass
class Found(Exception):
    """A failure, with the inquiry that can explain it."""

    inquiry: "Inquiry[Any]"
    failure: Failure


@dataclass
class Inquiry(ABC, Generic[R]):
    subject: Subject

    def answer(self) -> R:
        try:
            return self.run()
        except Failure as failure:
            raise Found(self, failure) from None

    @abstractmethod
    def run(self) -> R:
        """The answer, or else Failure or Inconclusive."""

    @abstractmethod
    def test(self, samples: Samples) -> None:
        """Raise Failure if this one case shows a fault."""

    @abstractmethod
    def explain(self, failure: Failure) -> Evidence: ...

    def evidence(self, failure: Failure) -> Evidence:
        """For a small case. This may raise Inconclusive, as slowness is no fault."""
        if failure.is_final:
            return Evidence(failure, failure.expected, story=failure.story)
        if not is_small(failure.samples):
            cases = self.subject.cases
            others = chain(cases.first(), cases.more(True, MORE_CASES), cases.unusual(True))
            small = (samples for samples in others if cases.width or is_small(samples))
            smaller = (failure_of(self.test, samples) for samples in small)
            failure = next(filter(None, smaller), failure)
        evidence = self.explain(shrink(self.subject, failure, self.test))
        if not failure.outcome.is_endless or (evidence.story and evidence.story.is_proof):
            return evidence
        if self.ends_elsewhere(failure):
            return self.explain(failure)  # a smaller case was waited for only briefly
        raise Inconclusive(
            f"On {case(failure.samples)} it {failure.outcome.problem}, and nothing shows whether "
            "it ever would. If it is only slow, raise the timeout."
        )

    def ends_elsewhere(self, failure: Failure) -> bool:
        """Whether it computes on and on here, though it is quick on other small cases."""
        outcomes = self.subject.outcomes.values()
        if not any(outcome.kind == "result" for outcome in outcomes):
            list(self.answered(self.subject.cases.one_class()))
        has_ended = any(outcome.kind == "result" for outcome in outcomes)
        return failure.outcome.kind == "hung" and has_ended and not self.subject.trial.is_slow

    def answered(self, cases: Iterable[Samples]) -> Iterator[Samples]:
        """Those on which it gives weights, up to a few on which it hangs."""
        hangs = 0
        for samples in cases:
            outcome = self.subject.ask(samples)
            if outcome.is_endless and (hangs := hangs + 1) > MOST_HANGS:
                break
            if outcome.kind == "result":
                yield samples

    def replayed_faults(
        self, failure: Failure, models: Iterable[Model], faults: Iterable[Fault], passes: Span = ANY
    ) -> dict[Fault, Model]:
        """Each fault whose replay gives the candidate's weights on this case and on the others."""
        if failure.outcome.kind != "result":
            return {}
        cases, found = self.subject.cases, {}
        unusual = islice(cases.unusual(True), 4)
        others = list(self.answered(chain(cases.first(), cases.more(True, MORE_CASES), unusual)))
        patience = MOST_UNFAIR
        for fault in faults:
            for model in spoiled(models, fault) if patience > 0 else ():
                is_loose = model.order == "shuffled"  # which hides where a run has stopped
                match = Match(self.subject, model, passes=passes, loose=is_loose, most_visits=QUICK)
                with suppress(ArithmeticError, IndexError):  # as a fault may cause
                    if is_replayed(match, failure.samples, others):
                        found[fault] = replace(model, parts=Parts())
                        break
                    if match.agreed and not match.failure:
                        patience -= 1
            if NEVER_MOVES in found:  # many a fault would do that
                break
        return found

    def story(
        self, failure: Failure, model: Model, passes: int | None, strict: bool
    ) -> Story | None:
        """What its lines did, if they can be followed."""
        subject, samples, outcome = self.subject, failure.samples, failure.outcome
        if outcome.lines:
            is_plain = outcome.error in ("NameError", "EOFError") or outcome.kind != "raised"
            return (
                Story("", outcome.lines)
                if is_plain
                else error_story(subject.trace(samples), outcome.lines)
            )
        if outcome.kind == "waited":
            return None
        trace, result = subject.trace(samples), Weights()
        with suppress(Failure, Unfair):
            result = subject.weights(samples)
        sound: set[Statement] = set()
        if trace.events and (plan := subject.plan):
            seen = model if strict else as_it_was_seen(model, plan, subject.asked("rate"))
            following = Following(trace, plan, samples, seen, strict, model)
            if story := next(following.stories(passes, result), None):
                return story
            sound = following.sound
        story = endless_story(trace) or loop_story(trace, sound)
        if story and not story.is_proof and outcome.kind == "hung" and endless_loop(trace):
            return Story("Its loop has no count to end it, and goes on and on.", story.lines, True)
        return story
