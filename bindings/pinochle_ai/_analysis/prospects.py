"""What is to come from a position: melds and the opponent's cards, or in the playoff the exact line."""

from dataclasses import dataclass
from statistics import fmean

from pinochle_ai._analysis.moves import Move
from pinochle_ai._engine import (
    Action,
    Agent,
    Card,
    View,
    derive_seed,
    forgotten_in,
    guessed,
    outlook,
    solve_playoff,
)

WORLDS = 1000
_GUESSES = 250  # at forgotten cards


@dataclass(frozen=True)
class MeldChance:
    meld: Action
    lacking: list[Card]
    drawn: float
    declared: float


@dataclass(frozen=True)
class Prospects:
    melds: list[MeldChance]  # those that some world completes, the likeliest to be declared first
    concealed: dict[Card, float]  # the opponent's chance to conceal at least one, for each unseen card


@dataclass(frozen=True)
class Line:
    cards: list[Card]  # both players', from the start of the trick in play
    points: int  # that the player to act takes
    other_points: int


def what_lies_ahead(view: View, seed: int = 0) -> Prospects | Line | None:
    """Nothing for a playoff with forgotten cards, which has no one line."""
    if view.upcard is not None:
        return prospects(view, seed)
    return None if forgotten_in(view) else exact_line(view)


def prospects(view: View, seed: int = 0) -> Prospects:
    seeds = [derive_seed(seed, guess) for guess in range(_GUESSES)] if forgotten_in(view) else [seed]
    # Even without a history the belief network beats the bare odds, which are exact at the first lead.
    infers = view.trick > 1 or bool(view.gone)
    found = [
        outlook(guessed(view, one), Agent("policy", 0), infers, WORLDS // len(seeds), one) for one in seeds
    ]
    chances = [
        MeldChance(same[0][0], same[0][1], fmean(meld[2] for meld in same), fmean(meld[3] for meld in same))
        for same in zip(*(melds for melds, _ in found), strict=True)
    ]
    chances.sort(key=lambda chance: (-chance.declared, -chance.drawn))
    concealed = {card: fmean(shares[card] for _, shares in found) for card in view.unseen}
    return Prospects([chance for chance in chances if chance.drawn > 0], concealed)


def exact_line(view: View) -> Line:
    theirs = view.unseen + view.face_up(1 - view.player)
    if view.led is None:
        solution = solve_playoff(view.hand, theirs, view.trump, rules=view.rules)
        return Line(solution.line, solution.points, solution.other_points)
    solution = solve_playoff(theirs, view.hand, view.trump, led=view.led, rules=view.rules)
    return Line([view.led, *solution.line], solution.other_points, solution.points)


def line_after(move: Move, card: Action) -> list[Card]:
    """In the playoff: this card instead of the move's, and then best play, from the start of the trick."""
    deal = move.before.copy()
    deal.apply(card)
    trick = [] if move.view.led is None else [move.view.led, Card(int(card))]
    return trick + ([] if deal.is_over else exact_line(deal.view(deal.player)).cards)
