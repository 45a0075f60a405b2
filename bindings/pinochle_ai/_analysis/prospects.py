"""What is to come from a position: melds and the opponent's cards, or in the playoff the exact line."""

from dataclasses import dataclass

from pinochle_ai._engine import Action, Agent, Card, View, outlook, solve_playoff

WORLDS = 1000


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


def prospects(view: View, seed: int = 0) -> Prospects:
    # Even without a history the belief network beats the bare odds, which are exact at the first lead.
    melds, concealed = outlook(view, Agent("policy", 0), bool(view.gone), WORLDS, seed)
    chances = [MeldChance(*meld) for meld in melds if meld[2] > 0]
    chances.sort(key=lambda chance: (-chance.declared, -chance.drawn))
    return Prospects(chances, {card: concealed[card] for card in view.unseen})


def exact_line(view: View) -> Line:
    theirs = view.unseen + view.face_up(1 - view.player)
    if view.led is None:
        solution = solve_playoff(view.hand, theirs, view.trump, rules=view.rules)
        return Line(solution.line, solution.points, solution.other_points)
    solution = solve_playoff(theirs, view.hand, view.trump, led=view.led, rules=view.rules)
    return Line([view.led, *solution.line], solution.other_points, solution.points)
