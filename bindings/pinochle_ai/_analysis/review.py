"""What each move of a deal cost, by what its player could see."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial

from pinochle_ai._analysis.appraisal import (
    SEARCHES,
    Searches,
    chance_gained,
    is_match_at_stake,
    needs_match_search,
    searcher,
)
from pinochle_ai._analysis.moves import Move, moves_of
from pinochle_ai._analysis.threads import in_threads, is_short
from pinochle_ai._analysis.why import Why, can_explain, why
from pinochle_ai._common.intervals import Estimate, mean_of
from pinochle_ai._engine import Action, Agent, Deal, derive_seed, whole_luck
from pinochle_ai._storage.records import Record

REVIEWER = "champion:iterations=500,ms=400"
_GUESSED_DEALS = 8


@dataclass(frozen=True)
class Grade:
    name: str
    sign: str
    points: float  # the least cost
    chance: float  # the same where the match is at stake


INACCURACY = Grade("inaccuracy", "?!", 2, 0.005)
MISTAKE = Grade("mistake", "?", 10, 0.025)
BLUNDER = Grade("blunder", "??", 25, 0.06)
GRADES = (INACCURACY, MISTAKE, BLUNDER)


@dataclass(frozen=True)
class Review:
    best: Action
    cost: Estimate  # in points
    win_cost: Estimate  # in the chance to win the match
    by_match: bool
    # Takes a fraction of a second, so it waits until it is asked for.
    why: Callable[[], Why | None] = field(default=lambda: None, compare=False)

    @property
    def differs(self) -> bool:
        """By more than rounding."""
        return abs(self.cost.mean) >= 0.05 or abs(self.win_cost.mean) >= 0.0005

    @property
    def grade(self) -> Grade | None:
        cost = self.win_cost if self.by_match else self.cost
        if self.win_cost.mean < 0 or not cost.mean > cost.error:
            return None
        reached = [one for one in GRADES if cost.mean >= (one.chance if self.by_match else one.points)]
        return reached[-1] if reached else None

    @property
    def is_mistake(self) -> bool:
        """Or worse."""
        return self.grade in (MISTAKE, BLUNDER)


@dataclass(frozen=True)
class Summary:
    """Of one player's deal."""

    player: int
    choices: int  # moves with more than one legal action
    cost: Estimate  # a choice, in points
    win_cost: Estimate  # in all
    grades: Counter[Grade]
    luck: Estimate


@dataclass(frozen=True)
class Annotated:
    record: Record
    moves: list[Move]
    reviews: list[Review | None]  # for each move
    seed: int = 0

    @cached_property
    def summaries(self) -> list[Summary]:
        """None without a review."""
        if not any(self.reviews):
            return []
        luck = _luck(self.record, self.seed)
        seats = sorted({move.player for move, found in zip(self.moves, self.reviews, strict=True) if found})
        return [_summary(seat, self.moves, self.reviews, luck) for seat in seats]


def review(move: Move, spec: str = REVIEWER, seed: int = 0) -> Review:
    """Some searches name the best action and others price it, so that luck does not inflate the cost."""
    by_match = is_match_at_stake(move.view)
    points, match = searcher(spec, "points"), searcher(spec, "match")
    seen = move.before if points.cheats else move.view
    best = Agent((match if by_match else points).spec, derive_seed(seed, 0)).act(seen)
    if by_match and len(move.view.legal_actions()) > 1:
        # A search leans on the policy network, which plays for points.
        scouts = Searches(match.spec, seen, derive_seed(seed, 0))
        leads = {action: scouts.lead(action, best) for action in scouts.actions}
        better = {action: lead.mean for action, lead in leads.items() if lead.mean > lead.error / 2}
        best = max(better, key=better.__getitem__, default=best)
    if best == move.action:
        return Review(best, Estimate(0, 0), Estimate(0, 0), by_match)
    priced = Searches(points.spec, seen, seed)
    cost = priced.lead(best, move.action)
    if needs_match_search(move.view):
        # Where the match is at stake, a search spreads its rollouts over all the actions.
        searches = Searches(match.spec, seen, seed, 2 * SEARCHES if by_match else SEARCHES)
        win_cost = searches.lead(best, move.action)
    else:
        win_cost = chance_gained(move.view, cost, priced.value(move.action).mean)
    if not can_explain(spec) or math.isnan(cost.mean):
        return Review(best, cost, win_cost, by_match)
    # The cost is for a deal that is played out, but the target may cut these rollouts short.
    explain = partial(why, move.view, best, move.action, None if by_match else cost, seed)
    return Review(best, cost, win_cost, by_match, cache(explain))


def annotate(
    record: Record, spec: str | None = None, seed: int = 0, seats: Sequence[int] = (0, 1)
) -> Annotated:
    """With a reviewer's spec, it reviews those of the seats whose cards are known."""
    moves = moves_of(record.deal)
    if spec is None:
        return Annotated(record, moves, [None] * len(moves))
    if searcher(spec).cheats:
        record.require_whole("a reviewer that cheats")

    def reviewed(move: Move) -> Review | None:
        return review(move, spec, seed) if move.player in seats and move.player in record.seats else None

    return Annotated(record, moves, list(in_threads(reviewed, moves, wanted=is_short(spec))), seed)


def cost_of_a_choice(summaries: Sequence[Summary]) -> float:
    """The mean over several deals, in points."""
    return sum(one.cost.mean * one.choices for one in summaries) / max(
        1, sum(one.choices for one in summaries)
    )


def _summary(player: int, moves: list[Move], reviews: list[Review | None], luck: Estimate) -> Summary:
    own = [
        found
        for move, found in zip(moves, reviews, strict=True)
        if found and move.player == player and len(move.view.legal_actions()) > 1
    ]
    return Summary(
        player,
        len(own),
        _total([found.cost for found in own], max(len(own), 1)),
        _total([found.win_cost for found in own]),
        Counter(found.grade for found in own if found.grade),
        Estimate((1 - 2 * player) * luck.mean, luck.error),
    )


def _total(costs: list[Estimate], over: int = 1) -> Estimate:
    known = [cost for cost in costs if not math.isnan(cost.mean)]
    return Estimate(
        sum(cost.mean for cost in known) / over, math.hypot(*(cost.error for cost in known)) / over
    )


def _luck(record: Record, seed: int) -> Estimate:
    """Player 0's. From one side, the order of the opponent's cards has to be guessed."""

    def luck_of(deal: Deal) -> float:
        return whole_luck(deal, Agent("policy", 0), [("policy", True)] * 2, True)

    if record.seat is None:
        return Estimate(luck_of(record.deal), 0)
    return mean_of(map(luck_of, record.deal.view(record.seat).worlds(_GUESSED_DEALS, seed)))
