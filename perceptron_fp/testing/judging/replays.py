"""Running a model in floats, and seeing after how many passes it gives a candidate's weights."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count, permutations
from math import inf, isfinite
from operator import sub
from typing import NamedTuple

from ...arithmetic.ties import TIES
from ...hypotheses import Hyp
from ...runs.orders import ORDERS
from ...samples import Aug, Sample
from ..calling.requests import Samples, Weights
from .models import Model, Moves, Precision, Row, add, inner, zeros

TIE = 1e-6  # some courses count any score this near 0 as a tie
FLOAT32_ERROR, FLOAT64_SLACK, TINY_LOSS = 2.0**-24, 1e-11, 1e-13
FINEST_GRAIN = 2**16
MOST_VISITS, MOST_SHUFFLED, MOST_BRANCHES, MOST_PASSES = 80_000, 4, 300, 10**6
FEWEST_PASSES = 5  # that a stopping rule must wait, as scikit-learn's does
PATIENCE = 30  # passes that may bring the weights no nearer, and as many again as have been made

Span = tuple[int, float]  # the least and the most passes, which may be inf


class Unfair(Exception):
    """These samples cannot be held against a candidate: they take too long, or rounding decides."""


class TooLong(Unfair):
    pass


class State(NamedTuple):
    """At the end of a pass."""

    ws: Weights
    total: Weights = ()
    visits: int = 0
    pocket: tuple[float, Weights] = (inf, ())
    updates: int = 0
    is_clean: bool = False


@cache
def grain(x: float) -> int:
    return x.as_integer_ratio()[1]


class Replay:
    def __init__(
        self, model: Model, samples: Samples, precision: Precision, visits: int = MOST_VISITS
    ) -> None:
        self.model, self.precision, self.visits_left = model, precision, visits
        self.rows = [((float(model.bias), *xs), y) for xs, y in model.parts.samples(samples)]
        self.size, self.last_visited = len(samples[0][0]) + 1, -1
        self.start = model.start(self.size * model.rows)
        self.peaks = list(map(abs, self.start))
        self.largest_input = max((sum(map(abs, xs)) for xs, _ in self.rows), default=0)
        self.order = ORDERS.get(model.order, ORDERS["restart"])(len(self.rows), model.seed)
        # Floats follow the perceptron exactly while every number is a small multiple of one grain.
        finest = max(map(grain, (model.rate, model.margin, *self.start)))
        is_plain = model.rule == "perceptron" and not model.divided_by and finest <= FINEST_GRAIN
        if model.averaging and model.averaging.divisor == "any":  # then its rate is unknown
            is_plain = False
        finest *= max((grain(x) for xs, _ in self.rows for x in xs), default=1) ** 2
        self.exact_below = (2**24 if precision.is_single else 2**53) / finest if is_plain else 0
        self.slack = max(
            FLOAT64_SLACK, 10 * precision.share if precision.of_all else precision.share
        )
        self.near = TIE + self.slack * max(self.peaks) * self.largest_input

    @property
    def can_repeat(self) -> bool:
        """Whether a pass that ends as it began will be the same ever after."""
        model = self.model
        moves_on = model.order == "cyclic" and model.restarts
        return not (model.order in ("shuffled", "random") or model.averaging or moves_on)

    def is_tie(self, gap: float, ws: Row, xs: Row) -> bool:
        """Whether a gap is 0, provided that no rounding could say otherwise."""
        if abs(gap) > self.near:
            return False
        peaks = list(map(abs, ws)) if ws is self.start else self.peaks
        size = inner(peaks, [abs(x) for x in xs] * self.model.rows)
        if gap == 0 and (size == 0 or size < self.exact_below):
            return True
        if abs(gap) <= TIE + (self.slack * size if size >= self.exact_below else 0):
            raise Unfair
        return False

    def contest(self, ws: Weights, xs: Row, y: int, ties: str) -> tuple[float, bool, Moves]:
        """The sample's y·score, whether it passes at a tie, and which way an update goes."""
        score, size = self.model.parts.score, self.size
        if self.model.classes == 2:
            sign = 1.0 if y else -1.0
            return sign * score(ws, xs), TIES.get(ties) == y, [(0, sign)]
        scores = [score(ws[k : k + size], xs) for k in range(0, len(ws), size)]
        others = [k for k in range(len(scores)) if k != y][:: -1 if ties == "true" else 1]
        other, second, *_ = sorted(others, key=lambda k: -scores[k])
        self.is_tie(scores[other] - scores[second], ws, xs)
        return scores[y] - scores[other], TIES.get(ties) == (y > other), [(y, 1.0), (other, -1.0)]

    def moves(self, ws: Weights, xs: Row, y: int, updates: int = 0) -> Moves:
        """What a visit does, which is nothing if the sample passes."""
        model, parts = self.model, self.model.parts
        lead, passes_a_tie, moves = self.contest(ws, xs, y, model.ties)
        size, goal = model.rate, 1 if model.on_loss else model.margin
        if model.on_loss and model.rule != "own":  # a PA step shrinks to 0 with the loss
            is_due = lead < 1 - TINY_LOSS
        elif self.is_tie(lead - goal, ws, xs):
            is_due = not (passes_a_tie or model.on_loss or model.ties == "pass")
            size /= 2 if model.ties == "half" else 1
        else:
            is_due = lead < goal
        if not parts.is_due(is_due, lead):
            return []
        if model.rule.startswith("PA"):
            norm = len(moves) * parts.norm(xs) + (1 / (2 * model.c) if model.rule == "PA-II" else 0)
            size = (1 - lead) / norm if norm else inf
            size = min(size, model.c) if model.rule == "PA-I" else size
            if not any(xs):  # nothing can move, though a run to a fit goes on trying
                return [] if model.on_loss else [(0, 0.0)]
        if model.divided_by == "samples":
            size /= len(self.rows)
        size = parts.size(size, updates)
        return [(k, sign * size) for k, sign in parts.moves(moves, model.classes)]

    def moved(self, ws: Weights, moves: Moves, xs: Row) -> Weights:
        size, update = self.size, self.model.parts.update
        for k, step in moves:
            if self.model.own:
                ws = tuple(map(float, self.model.own(Hyp(ws), Sample(Aug(xs), step > 0)).ws))
            else:
                at = k * size
                ws = (*ws[:at], *update(ws[at : at + size], step, xs), *ws[at + size :])
        self.peaks = list(map(max, self.peaks, map(abs, ws)))
        self.near = TIE + self.slack * max(self.peaks) * self.largest_input
        return ws

    def errors(self, ws: Weights, own_ties: str | None) -> int:
        """By the test that it trains with, or else by a tie rule of its own and no margin."""
        ties, goal = (own_ties, 0.0) if own_ties else (self.model.ties, self.model.margin)
        contests = ((xs, *self.contest(ws, xs, y, ties)) for xs, y in self.rows)
        return sum(
            not passes if self.is_tie(lead - goal, ws, xs) else lead < goal
            for xs, lead, passes, _ in contests
        )

    def pocketed(self, pocket: tuple[float, Weights], ws: Weights) -> tuple[float, Weights]:
        style, parts, least = self.model.pocketing, self.model.parts, pocket[0]
        assert style
        errors = self.errors(ws, style.ties)
        if least == inf:
            return errors, ws
        if parts.is_better(errors, int(least)) or (style.later_wins and errors == least):
            return parts.best_count(errors, int(least)), ws
        return pocket

    def one_pass(self, state: State, order: Iterable[int]) -> State:
        model, parts, steps = self.model, self.model.parts, list[float]()
        ws, total, visits, pocket, updates, _ = state
        first = ws = parts.on_a_new_pass(ws, self.start)
        is_batch, style = model.order == "batch", model.pocketing
        for self.last_visited in order:
            xs, y = self.rows[self.last_visited]
            self.visits_left -= 1
            before, moves = ws, self.moves(first if is_batch else ws, xs, y, updates)
            if moves:
                ws, updates = self.moved(ws, moves, xs), updates + 1
                steps.append(moves[0][1])
                if style and not (style.once_a_pass or is_batch):
                    pocket = self.pocketed(pocket, ws)
            elif parts.on_no_update and model.classes == 2:
                ws = tuple(parts.on_no_update(ws, model.rate if y else -model.rate, xs))
            if model.averaging and not is_batch and parts.is_averaged(bool(moves)):
                total = tuple(add(total, 1, before if model.averaging.lags else ws))
                visits += 1
            if moves and model.restarts:
                break
        if steps and model.divided_by == "mistakes":
            ws = tuple(add(first, 1 / len(steps), list(map(sub, ws, first))))
        if model.averaging and is_batch:
            total, visits = tuple(add(total, 1, ws)), visits + 1
        if style and (style.once_a_pass or is_batch):
            pocket = self.pocketed(pocket, ws)
        is_clean = parts.is_clean(steps) and (bool(steps) or ws == first)
        return State(ws, total, visits, pocket, updates, is_clean)

    def states(self) -> Iterator[list[State]]:
        """Where it can be after each pass, until a clean one. A shuffle has several ways."""
        state = State(self.start, zeros(len(self.start)))
        if self.model.pocketing and self.model.pocketing.counts_the_start:
            state = state._replace(pocket=self.pocketed(state.pocket, self.start))
        states = [state]
        while states := [state for state in states if not state.is_clean]:
            if self.model.order != "shuffled":
                states = [self.one_pass(states[0], self.order(self.last_visited))]
            elif len(self.rows) <= MOST_SHUFFLED and len(states) <= MOST_BRANCHES:
                orders = list(permutations(range(len(self.rows))))
                every = (self.one_pass(state, order) for state in states for order in orders)
                states = list(
                    {(*(f"{w:.8g}" for w in s.ws + s.total), *s[3::2]): s for s in every}.values()
                )
            else:
                raise Unfair
            if self.visits_left < 0 or not all(isfinite(sum(state.ws)) for state in states):
                raise TooLong
            yield states

    def result(self, state: State, idle_passes: int = 0) -> Weights:
        """What it returns, after so many more passes that change nothing."""
        result, style = state.pocket[1] or state.ws, self.model.averaging
        if style:
            more = idle_passes * (1 if self.model.order == "batch" else len(self.rows))
            if style.stops_when_clean or not self.model.parts.is_averaged(False):
                more = 0
            total, visits = add(state.total, more, state.ws), state.visits + more
            if style.divisor == "visits and start":
                total, visits = add(total, 1, self.start), visits + 1
            result = tuple(w / (1 if style.divisor == "one" else max(visits, 1)) for w in total)
        result, sign = self.model.parts.result(result, state.ws), self.model.bias_sign
        return tuple(w * sign if j % self.size == 0 else w for j, w in enumerate(result))

    def after(self, passes: float) -> tuple[Weights, State]:
        """The result of so many passes. With `inf`, of a run to a fit."""
        earlier = None
        for number, (state, *_) in enumerate(self.states(), 1):
            is_stuck = self.can_repeat and earlier == (earlier := (state.ws, state.pocket))
            if number == passes or state.is_clean or is_stuck:
                break
        return self.result(state, int(passes) - number if passes < inf else 0), state

    def offsets(self, ours: Weights, theirs: Weights) -> Row:
        if self.model.averaging and self.model.averaging.divisor == "any" and any(ours):
            theirs = tuple(w * sum(map(abs, ours)) / (sum(map(abs, theirs)) or 1) for w in theirs)
        return list(map(sub, ours, theirs))

    def allowed_errors(self, state: State) -> list[float]:
        share, more, of_all, is_single = self.precision
        style = self.model.averaging
        if style or self.model.divided_by:
            share = max(share, FLOAT64_SLACK)
        if is_single and not of_all:
            share += FLOAT32_ERROR * state.updates
        if style and style.divisor == "one":
            share *= max(state.visits, 1)
        if of_all or (style and style.divisor == "any"):
            return [share * max(self.peaks) + more] * len(self.peaks)
        return [share * peak + more for peak in self.peaks]

    def gives(self, theirs: Weights, state: State, idle_passes: int = 0) -> bool:
        offsets = self.offsets(self.result(state, idle_passes), theirs)
        return all(abs(off) <= error for off, error in zip(offsets, self.allowed_errors(state)))

    def passes_that_give(self, theirs: Weights, span: Span) -> Span | None:
        """The part of the span that is left if the model is to give these weights."""
        (least, most), found = span, list[float]()
        nearest, nearest_at, earlier = inf, 0, None
        for number, states in zip(count(1), self.states()):
            if self.can_repeat and earlier == (earlier := (states[0].ws, states[0].pocket)):
                states = [states[0]._replace(is_clean=True)]  # every later pass will be the same
            for state in states:
                if state.is_clean:
                    found += self.idle_passes(theirs, state, number, span)
                elif number >= least and self.gives(theirs, state):
                    found.append(number)
            if number >= least:
                # A pocket stands still while the running weights come nearer.
                ours = (s.ws if self.model.pocketing else self.result(s) for s in states)
                off = min(sum(map(abs, self.offsets(ws, theirs))) for ws in ours)
                if off < nearest or number in found[-len(states) :]:
                    nearest, nearest_at = off, number
            if (
                number >= most
                or (states[-1].is_clean and self.can_repeat)
                or number > max(least, 2 * nearest_at) + PATIENCE
            ):
                break
        return (int(min(found)), max(found)) if found else None

    def idle_passes(self, theirs: Weights, state: State, number: int, span: Span) -> list[float]:
        """After a clean pass only a mean moves, in one direction. So halving finds its ends."""
        least, most = max(span[0], number), span[1]
        if not self.model.averaging:
            return [least, most] if self.gives(theirs, state) else []
        numbers = range(least - number, max(least, int(min(most, MOST_PASSES))) - number + 1)
        first, last = (self.offsets(self.result(state, numbers[k]), theirs) for k in (0, -1))
        direction = list(map(sub, last, first))

        def is_past(idle: int) -> bool:
            return inner(self.offsets(self.result(state, idle), theirs), direction) > 0

        if self.gives(theirs, state, numbers[0]) and self.gives(theirs, state, numbers[-1]):
            return [least, most]
        if not any(direction):
            return []
        start = bisect_left(numbers, True, key=lambda k: self.gives(theirs, state, k) or is_past(k))
        end = bisect_left(numbers, True, start, key=lambda k: not self.gives(theirs, state, k))
        if end == start:
            return []
        return [number + numbers[start], most if end == len(numbers) else number + numbers[end - 1]]
