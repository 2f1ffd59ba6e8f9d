"""Legal runs, for a plain perceptron whose order or start cannot be replayed.

Each update of a legal run is on a sample that is wrong, or is a tie. On small samples, all such
runs can be listed.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from math import ceil

from ..calling.requests import Samples, Weights
from ..candidates import Candidate
from .cases import Case, countdown, scaled
from .family import IN_PASSES, plain_models
from .matching import FEWEST_PASSES, LONG_RUNS, affordable, weights_unless_excused
from .measuring import Measures, simplest
from .models import Model, inner
from .replays import TIE, NoEvidence, Precision, leads

MOST_STATES, FEWEST_CASES = 200, 12
COPIES = 12, 36
EARLY_VISITS = 5  # to True rows, which a shuffle may put before the first False one
BY_CHANCE = 5  # a learner that draws its samples may need so many times the passes


@dataclass(frozen=True)
class AnyOrder:
    """It makes at least so many `passes` if it has to, and if it `is_cut`, no more."""

    candidate: Candidate
    model: Model
    precision: Precision  # it allows for a start that does not repeat
    passes: float = 0
    is_cut: bool = False
    is_whole: bool = False  # whether it visits each sample once in each pass
    early_stop: tuple[Samples, Weights] | None = None

    def with_its_passes(self, measures: Measures) -> "AnyOrder":
        """Twice the rows get twice the updates in some passes, but not in some draws."""
        candidate = self.candidate
        counts = [float(candidate.given("T") or FEWEST_PASSES)]
        for passes in LONG_RUNS[:-1] if candidate.classes == 2 and candidate.width != 1 else ():
            counts, fits = [], False
            for case in candidate.cases.named("", [countdown(passes * n, n) for n in COPIES]):
                samples, (_, first, second, *_) = measures.provoked(case.samples)
                first, second = first / samples[0][0][0], second / samples[0][0][0]
                counts.append((first - second) / self.model.rate / (len(samples) // 2))
                fits = fits or 0 < first < -second
            if not fits:
                whole = ceil(max(counts) - 0.01)
                missed = ((whole - count) * copies for count, copies in zip(counts, COPIES))
                if whole > 0 and all(-0.1 < each <= EARLY_VISITS for each in missed):
                    return replace(self, passes=whole, is_cut=True, is_whole=True)
                return replace(self, passes=min(counts), is_cut=True)
        return replace(self, passes=min(counts))

    def ends(self, samples: Samples, theirs: Weights) -> Iterator[tuple[int, bool]]:
        """For each legal run to these weights: its updates, and whether a sample is still wrong."""
        run, (share, more, *_) = self.model.begin(samples), self.precision
        ss, peaks = list({(s.a, s.y): s for s in run.samples}.values()), run.start.ws
        queue, seen = [(run.start, 0)], set()
        for h, updates in queue:
            peaks = tuple(map(max, peaks, map(abs, h.ws)))
            unsure = [share * peak + more for peak in peaks]
            doubts = (TIE + inner(unsure, list(map(abs, s.a.xs)) * self.model.rows) for s in ss)
            scored = [(s, leads(h, s)[0], doubt) for s, doubt in zip(ss, doubts)]
            if self.precision.allows(h.ws, theirs, peaks):
                yield updates, any(lead < -doubt for _, lead, doubt in scored)
            for new in (run.adjust(h, s) for s, lead, doubt in scored if lead <= doubt):
                if (key := (updates, *(f"{w:.9g}" for w in new.ws))) not in seen:
                    seen.add(key)
                    queue.append((new, updates + 1))
            self.candidate.runner.visits += len(ss)
            if len(queue) > MOST_STATES:
                raise NoEvidence

    def through(self, cases: Iterable[Case]) -> "AnyOrder | None":
        """None unless legal runs, as long as those that it makes elsewhere, give its weights."""
        learner, agreed = self, 0
        sure_of = self.passes / BY_CHANCE if self.is_cut and not self.is_whole else self.passes
        for case in cases:
            with suppress(NoEvidence):
                if not self.is_cut and self.passes:  # one that never gives up could hang on it
                    list(self.ends(case.samples, (float("nan"),) * 2))
                theirs, most = weights_unless_excused(self.candidate, case), -1
                for updates, is_unfit in self.ends(case.samples, theirs):
                    if self.is_whole and updates > self.passes * len(case.samples):
                        continue
                    most = max(most, updates)
                    if not is_unfit:
                        break
                else:
                    if most < min(sure_of, FEWEST_PASSES):  # each unclean pass makes an update
                        return None
                    if most < sure_of and not learner.early_stop:
                        stop = case.samples, self.candidate.outcome(case.samples).result
                        learner = replace(learner, early_stop=stop)
                agreed += 1
        return learner if agreed >= FEWEST_CASES or not self.passes else None


def in_any_order(measures: Measures, precision: Precision) -> AnyOrder | None:
    """The plain perceptron whose legal runs give all the candidate's weights, if there is one."""
    cases, step = measures.candidate.cases, measures.first_step()
    own_axes = [[([0, 1], False), ([1, 0], True)]] if cases.classes > 2 else []
    for case in cases.named("", own_axes):  # there one update gives each class its weight
        ws = measures.candidate.weights(scaled(case.samples, measures.size))
        step = simplest(max(ws) / measures.size)
    if step * measures.size <= measures.noise or measures.is_pa:
        return None
    plain = next(plain_models(measures, *IN_PASSES))
    halved = [replace(plain.at(rate), step="half") for rate in (2 * step, step) if plain.rows == 1]
    precision = precision._replace(more=precision.more + measures.noise)
    attempts = chain(*map(measures.with_its_bias, [plain.at(step), *halved]))
    for model, candidate in measures.candidate.runner.within_bounds(attempts):
        if not (learner := AnyOrder(candidate, model, precision)).through(cases.first()):
            continue
        learner = learner.with_its_passes(measures)
        if not learner.is_whole and learner.passes < FEWEST_PASSES:
            return None  # nothing shows that it goes on while a sample is wrong
        more = cases.more(model.method.bias, 30), cases.unusual(False), cases.wide(), cases.tall()
        if found := learner.through(
            chain(cases.first(), affordable(candidate, learner.passes, *more))
        ):
            return found
    return None
