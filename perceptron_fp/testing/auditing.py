"""The audit: a pass is accounted for, a fault has a witness, and all else is left open."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, product

from toolz import unique

from ..passive_aggressive import pa, pa1, pa2
from ..separability import NotSeparable, separate
from .candidates import Candidate
from .following.locating import follower
from .judging import family, slips
from .judging.any_order import AnyOrder, in_any_order
from .judging.cases import scaled
from .judging.matching import FEWEST_PASSES, Match
from .judging.measuring import Measures, measured
from .judging.replays import Precision
from .judging.witnesses import broken_laws
from .predictions import check_predict
from .profiles import Profile, profile_of
from .verdicts import Finding
from .wording import short

ORDINARY_ROWS, FEWEST_CASES = 40, 12
SLIP_PASSES, PA_UPDATES = 50, 100
NO_ACCOUNT = "It is no learner that the audit can replay, and nothing shows that it is wrong."
SETTINGS = {"T": ("number of passes", 200, 1), "rate": ("rate", 0.5, 0.125), "C": ("C", 0.5, 0.01)}


def audited(candidate: Candidate, is_quick: bool = False) -> Profile:
    """Its profile, or else a Finding. A quick audit seeks no slip."""
    try:
        measures = measured(candidate.with_its_width())
        digits, precision = measures.precision()
        account = account_of(measures, precision, is_quick)
    except Finding as found:
        raise found if found.reason else without_weights(found) from None
    for finding in chain(
        broken_laws(account.candidate), ignored_settings(account), doubts(account)
    ):
        raise finding
    profile = replace(profile_of(account, measures), precision=digits)
    has_a_rule = profile.margin == 0 and profile.returns == "last"
    notes = check_predict(account.candidate, profile.ties if has_a_rule else None)
    return replace(profile, unchecked=[*profile.unchecked, *notes])


def is_telling(match: Match) -> bool:
    """Whether it held on enough cases. Some runs are too short to tell from a slip."""
    model = match.model
    if match.failed or len(match.agreed) < FEWEST_CASES:
        return False
    if model.updates:  # PA on mistakes alone may be an online pass gone wrong
        return model.updates >= (PA_UPDATES if model.is_pa else FEWEST_PASSES)
    is_one_pass = model.length == (2 if model.style == "lagging" else 1)
    return not (is_one_pass and model.method.is_batch)  # which may add up every sample


def account_of(measures: Measures, precision: Precision, is_quick: bool) -> Match | AnyOrder:
    """The replay, or the legal runs, that give its weights."""
    within_bounds, failed = measures.candidate.runner.within_bounds, []
    for match in () if measures.noise else within_bounds(family.plain_matches(measures, precision)):
        if is_telling(match):
            return match
        failed.append(match)
    if learner := in_any_order(measures, precision):
        return learner
    slip = None if is_quick else slips.replayed_slip(within_bounds(meant(measures, precision)))
    if slip:
        raise best_finding(measures, failed, slip)
    # Online PA has no tie rule, so one will do.
    near = (m for m in failed if m.model.method.ties == "mistake" or not m.model.is_on_loss)
    searches = (family.with_a_c(m) if m.model.is_pa else family.with_a_margin(m) for m in near)
    if found := next(filter(is_telling, within_bounds(chain.from_iterable(searches))), None):
        return found
    raise best_finding(measures, failed, None)


def meant(measures: Measures, precision: Precision) -> Iterator[Match]:
    """The plain learners that it may have been meant to be, with any number of passes."""
    candidate, passes = measures.candidate, measures.candidate.given("T") or SLIP_PASSES
    models = list(family.plain_models(measures, ("restart", passes), ("batch", passes)))
    rates = unique(filter(None, [candidate.given("rate") or 1, measures.first_step()]))
    every = [model.at(rate) for rate, model in product(rates, models)]
    in_passes = [model for model in every if model.method.order == "restart"]
    every += [replace(model, returns="averaged") for model in in_passes]
    c = candidate.given("C") or 1
    every += [models[0].using(rule=rule) for rule in (pa, pa1(c), pa2(c))]
    # A slip can make its start and its layout seem other than they are.
    every = [replace(model, start=None) for model in every if model.start] + every
    for bias in unique([candidate.bias, candidate.bias.replace("last", "first")]):
        yield from (Match(replace(candidate, bias=bias), model, precision, 1) for model in every)


def best_finding(
    measures: Measures, failed: list[Match], slip: tuple[str, Match] | None
) -> Finding:
    """A witness if there is one. Otherwise the nearest learner, for the author to compare with."""
    candidate, laws = measures.candidate, broken_laws(measures.candidate)
    if slip and (case := slip[1].failed):
        name, sound = slip
        is_our_guess = name == slips.NO_FALSE_UPDATE and candidate.is_guessed
        finding = sound.candidate.finding(case.samples, slips.in_words(name), model=sound.model)
        if not (is_our_guess or name == slips.NO_ONE_IN_THE_NORM):
            return replace(finding, is_witness=True, is_replayed=True, is_strict=True)
        return next(laws, finding)
    if law := next(laws, None):
        return law
    model = next(family.plain_models(measures, *family.IN_PASSES)).at(candidate.given("rate") or 1)
    usual = Match(candidate, model.using(rule=pa) if measures.is_pa else model, Precision())
    nearest = max([usual, *failed], key=lambda match: len(match.agreed))
    samples = (nearest.failed or next(candidate.cases.first())).samples
    return nearest.candidate.finding(samples, NO_ACCOUNT, model=nearest.model)


def without_weights(finding: Finding) -> Finding:
    """A crash or a hang is a witness only on input that every perceptron must take."""
    candidate, kind = finding.candidate, finding.outcome.kind
    if kind == "hung" and candidate.classes == 2:
        with suppress(NotSeparable):
            separate(finding.samples, bias=False)
            return replace(finding, is_witness=True)
    if kind in ("raised", "malformed") and not candidate.is_guessed:
        try:
            candidate.weights(candidate.cases.easy(ORDINARY_ROWS))
        except Finding as ordinary:
            return replace(finding, is_witness=ordinary.outcome.kind == kind)
    return finding


def ignored_settings(account: Match | AnyOrder) -> Iterator[Finding]:
    """Its runs are accounted for, so each of these must change some of them."""
    candidate, model = account.candidate, account.model
    long = (case.samples for case in candidate.cases.long(60, model.is_pa))
    every = [scaled(samples, k) for samples in long for k in (1, -1, 1024, -1024)]
    every += [case.samples for case in candidate.cases.first()]
    for name, (words, *values) in SETTINGS.items():
        one, other = (candidate.giving(**{name: value}) for value in values)
        is_used = candidate.given(name) and name != ("rate" if model.is_pa else "C")
        if is_used and all(one.outcome(samples) == other.outcome(samples) for samples in every):
            both = " and ".join(map(short, values))
            reason = f"It takes a {words} and ignores it: {both} give the same weights."
            reason += candidate.call.left_alone
            due = model.at(values[0]) if name == "rate" else model
            finding = one.finding(every[0], reason, model=due, is_strict=name == "rate")
            yield replace(finding, is_witness=not candidate.call.left_alone, is_replayed=True)


def doubts(account: Match | AnyOrder) -> Iterator[Finding]:
    """Some slips turn one correct learner into another. Its call or its lines may show that."""
    candidate, model = account.candidate, account.model
    samples = candidate.cases.contradiction()
    if isinstance(account, AnyOrder):
        if account.is_whole and (given := candidate.given("T")) not in (None, account.passes):
            yield candidate.finding(samples, f"Given {given} passes, it makes {account.passes}.")
        return
    for name, match in account.with_other_settings():
        if match.failed:
            reason = (
                f"It is a correct learner, but not at the {SETTINGS[name][0]} that it is given."
            )
            yield match.candidate.finding(match.failed.samples, reason, model=match.model)
    if candidate.is_guessed and candidate.call.has_its_bias_apart and not model.method.bias:
        reason = "It is correct without a bias. But it keeps one, which never moves."
        yield candidate.finding(samples, reason, model=model.using(bias=True))
    if candidate.call and model.length == 1:
        following = follower(candidate, model, strict=False)(samples)
        kinds = [loop.statement.kind for loop in following.loops_of_passes] if following else []
        if "While" in kinds or (kinds and candidate.is_guessed):  # a call may give a `for` a 1
            reason = "It is correct as one pass. But it has a loop of passes, which adds nothing."
            yield candidate.finding(samples, reason, model=model)
