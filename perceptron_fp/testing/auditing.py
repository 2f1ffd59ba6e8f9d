"""The audit's question: is there a correct learner that gives these weights, and which?"""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from math import inf
from typing import NoReturn

from toolz import groupby

from .calling.requests import Samples
from .inquiries import Evidence, Inquiry
from .judging.any_order import (
    LegalMatch,
    Reach,
    best_legal_match,
    legal_with_a_margin,
    plain_models,
)
from .judging.family import family, layouts, pa_rules
from .judging.faults import FAULTS, ONLY_ON_MISTAKES, Fault, measured_faults, spoiled
from .judging.lookalikes import (
    is_one_sided,
    likely_models,
    may_be_a_relative,
    may_be_its_start,
    meant_models,
)
from .judging.matching import ANY, QUICK, Course, Match
from .judging.measuring import Measures, measures_of, simplest
from .judging.models import Model, Parts, Precision
from .judging.replays import FEWEST_PASSES, MOST_VISITS, Replay, Unfair
from .judging.shrinking import failure_of, is_small
from .judging.subjects import Failure
from .trials import Inconclusive

SETTLED = 16  # cases after which a match is no accident
NO_ONE_LEARNER = (
    "Each of its results is that of some correct learner, but no one learner that the audit knows "
    "gives them all. If it is meant to make one exact run, use check."
)
TOO_FEW = "Too few cases could be judged: their runs are too long, or rounding decides them."
UNKNOWN_POCKET = (
    "Its updates are right, but on a long run it returns early weights, and not as any pocket that "
    'the audit knows. If it is meant to be a pocket, use check with returns="pocket".'
)
NOT_PLAIN = (
    "It is not a plain perceptron, and the audit cannot replay a relative whose start or order is "
    "random. Start from zeros, and take the samples in order."
)


def kind_of(course: Course) -> tuple[object, ...]:
    model = course.model
    return model.returns, model.order == "batch", bool(model.margin)


def reach(course: Course) -> int:
    return len(course.agreed)


@dataclass
class Audit(Inquiry[Course]):
    """Its answer is the course that the candidate has gone through to the end."""

    measures: Measures | None = None
    tried: list[Match] = field(default_factory=list)
    legal: LegalMatch | None = None
    near: Match | None = None  # one that is no pocket, and failed only on an unusual case

    def run(self) -> Course:
        self.subject.may_give_up = True
        self.subject.find_width()
        try:
            return self.survey(measures_of(self.subject))
        except Failure as failure:
            if not (measures := self.measures):
                raise
            if measures.finds_a_margin_on(failure.samples):
                return self.survey(measures)
            if not measures.has_drifted():
                raise
        self.subject.outcomes.clear()
        return self.survey(measures_of(self.subject, trust_repeats=False))

    def survey(self, measures: Measures) -> Course:
        self.measures, self.tried, self.legal, self.near = measures, [], None, None
        if measures.noise and (measures.is_pa or measures.step * measures.size < measures.noise):
            raise Inconclusive(NOT_PLAIN)
        if measures.is_shuffled and not measures.is_pa and (legal := self.in_any_order(measures)):
            return legal
        if match := self.member_of_the_family(measures) or self.with_a_stopping_rule():
            return match
        if not (measures.is_pa or self.legal) and (legal := self.in_any_order(measures)):
            return legal
        may_hide_a_margin = measures.is_random and measures.step and not measures.margin
        if self.legal and self.legal.failure and may_hide_a_margin:
            plain = replace(plain_models(measures)[0], bias=self.legal.model.bias)
            if legal := legal_with_a_margin(measures, plain, self.legal.failure.samples):
                return legal
        self.refute(measures)

    def refute(self, measures: Measures) -> NoReturn:
        """No one learner has matched it. Raise Failure if a case shows that none could."""
        legal = self.legal
        is_odd = legal and not legal.reach.passes and may_be_a_relative(measures, legal)
        if is_odd or (measures.margin and measures.is_random):
            self.look_for_proof()  # its runs are too many to list, or to take a mean of
            raise Inconclusive(NOT_PLAIN)
        if not measures.is_shuffled and any(
            m.agreed and m.is_telling and not m.failure for m in self.tried
        ):
            raise Inconclusive(TOO_FEW)
        courses, cases = self.nearest_of_each_kind(), self.subject.cases
        failed = [course.failure.samples for course in courses if course.failure]
        for samples in chain(failed, cases.first(), cases.more(courses[0].model.bias, 30)):
            if failure := failure_of(self.test, samples):
                raise failure
        self.look_for_proof()
        raise Inconclusive(NO_ONE_LEARNER)

    def look_for_proof(self) -> None:
        """Where a pocket might give each result, a replay or its lines may still show a fault."""
        if not self.legal:
            return
        cases, model = self.subject.cases, self.legal.model
        if failure := self.legal.failure:
            evidence = self.explain(failure)
            if any(not fault.may_be_meant for fault in evidence.faults):
                self.tried = []  # so that the legal runs alone judge a smaller case
                raise failure
        failed = [failure.samples] if failure else []
        for samples in self.answered(chain(failed, cases.first(), cases.more(model.bias, 5))):
            failure = Failure(samples, self.subject.ask(samples))
            failure.story = self.story(failure, model, None, strict=False)
            if failure.story and failure.story.is_proof:
                raise failure

    def in_any_order(self, measures: Measures) -> LegalMatch | None:
        self.legal = legal = best_legal_match(measures)
        if (near := self.near) and near.most_passes < inf and not near.model.restarts:
            legal.reach = Reach(near.passes[0], is_cut=True, is_whole=True)  # as the replay showed
        if legal.reach.is_cut:
            self.rule_out_faulty_pockets()
        if not (legal.holds_in_general() and legal.holds_at_the_edges()):
            return None
        if legal.reach.is_early and not measures.is_random:
            self.look_for_proof()
            raise legal.stops_short() or Inconclusive(UNKNOWN_POCKET)
        return legal

    def member_of_the_family(self, measures: Measures) -> Match | None:
        hard: list[Samples] = []  # each has ended a near match, and soon ends its like
        for model in () if measures.noise else family(measures):
            visits = QUICK if measures.is_shuffled else MOST_VISITS
            match = Match(self.subject, model, most_visits=visits)
            if model.pocketing and self.near:
                continue
            if any(failure_of(match.again().test, samples) for samples in hard):
                continue
            self.tried.append(match)
            is_near = match.holds_in_general() and match.is_telling and not is_one_sided(match)
            if is_near and match.holds_at_the_edges() and match.is_telling:
                return match
            if is_near and not model.pocketing:
                self.near = self.near or match
            if failure := match.failure:
                is_cheap = is_small(failure.samples) and not measures.is_shuffled
                if is_near or (is_cheap and reach(match) > SETTLED):
                    hard.insert(0, failure.samples)
        return None

    def with_a_stopping_rule(self) -> Match | None:
        for nearest in self.nearest_of_each_kind():
            model = nearest.model
            if isinstance(nearest, Match) and not model.pocketing and model.order != "shuffled":
                match = nearest.again(passes=ANY, loose=True)
                if match.holds_in_general() and match.holds_at_the_edges():
                    is_patient = all(most >= FEWEST_PASSES for _, most in match.spans)
                    if is_patient and match.early_stop and match.is_telling:
                        return match
        return None

    def rule_out_faulty_pockets(self) -> None:
        """All their weights lie on legal runs. But a fault that replays every case is proof."""
        pockets = [match.model for match in self.tried if match.model.pocketing]
        for fault in FAULTS:
            if not fault.suits(Model()) and pockets:
                for model in spoiled(pockets, fault):
                    sound = Match(self.subject, replace(model, parts=Parts()))
                    if (
                        Match(self.subject, model, most_visits=QUICK).holds_in_general()
                        and not sound.holds_in_general()
                    ):
                        self.tried, self.legal = [sound], None
                        raise sound.failure or Inconclusive(NO_ONE_LEARNER)

    def nearest_of_each_kind(self) -> list[Course]:
        """The nearest of all comes first."""
        kinds = groupby(kind_of, (match for match in self.tried if match.is_telling)).values()
        nearest: list[Course] = [max(matches, key=reach) for matches in kinds]
        return sorted([*nearest, *filter(None, [self.legal])], key=reach, reverse=True)

    def test(self, samples: Samples) -> None:
        """A case shows a fault only if no kind of learner that is like the candidate fits it."""
        failures = []
        for course in (courses := self.nearest_of_each_kind()):
            is_alike = reach(course) > (
                reach(courses[0]) // 2 if reach(courses[0]) > SETTLED else 0
            )
            if is_alike or course is self.legal or course is courses[0]:
                try:
                    return course.again().test(samples, QUICK)
                except Failure as failure:
                    failures.append(failure)
                except Unfair:
                    if course is courses[0]:
                        raise
        if not (courses and self.measures):  # it gave no weights, or could not be measured
            Replay(Model(classes=self.subject.classes), samples, Precision(), QUICK).after(inf)
            self.subject.weights(samples)
            return None
        if reach(courses[0]) < SETTLED:  # then what was measured of it may be off
            if self.subject.is_hurried and may_be_its_start(self.measures, samples):
                raise Unfair  # as the smaller case of a fault that is certain
            legal = self.legal or LegalMatch(self.subject, Model())
            for model in likely_models(self.measures, samples):
                with suppress(Failure):
                    return replace(legal, model=model).test(samples)
        raise max(failures, key=lambda failure: bool(failure.seen))

    def explain(self, failure: Failure) -> Evidence:
        measures, named = self.measures, dict[Fault, Model]()
        if measures and measures.is_pa:
            near = [course.model for course in self.nearest_of_each_kind()]
            for fault in FAULTS:
                is_of_pa = fault.suits(Model("PA", on_loss=True)) and not fault.suits(Model())
                plain = (replace(m, rule="PA", on_loss=True) for m in layouts(measures, 0))
                models = [*pa_rules(measures, fault.parts), *plain] if is_of_pa else near
                named |= self.replayed_faults(failure, models, [fault])
            for match in self.tried:
                if not (match.failure or match.is_telling):
                    named = {ONLY_ON_MISTAKES: replace(match.model, on_loss=True)}
        elif measures and not measures.noise:
            factors = [simplest(measures.first_bias / (measures.step or 1))]
            matched = [m.model for m in self.nearest_of_each_kind() if isinstance(m, Match)]
            models = [*meant_models(measures), *matched]
            named = self.replayed_faults(failure, models, [*FAULTS, *measured_faults(factors)])
            if not named:
                own = [fault for fault in FAULTS if not fault.suits(Model())]
                relatives = [
                    m.model for m in self.tried if m.model.returns != "last" and not m.model.margin
                ]
                named = self.replayed_faults(failure, relatives, own)
        nearest = [
            course.model
            for course in self.nearest_of_each_kind()
            if reach(course) >= (SETTLED if course.model.margin or course.model.c else 1)
        ]
        usual = Model("PA", on_loss=True) if measures and measures.is_pa else Model()
        model, *_ = *named.values(), *nearest, replace(usual, classes=self.subject.classes)
        story = failure.story or self.story(failure, model, None, strict=False)
        return Evidence(failure, None, tuple(named), story)
