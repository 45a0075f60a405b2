"""How to play the playoff"""

from collections import defaultdict
from collections.abc import Iterator

from _studies import POLICY, Cell, Study, band, interval, seeds, stock_phase

import pinochle_ai as pa

TRICKS = ["tricks 13-15", "tricks 16-18", "tricks 19-22"]
LEADS = [
    "a side suit that they must trump",
    "a side ace that they must follow",
    "a side card that they beat by following",
    "a trump that wins",
    "a trump that loses",
]


def kind_of(card: pa.Card, theirs: list[pa.Card], trump: str) -> str | None:
    following = [other for other in theirs if other.suit == card.suit]
    is_beaten = any(other > card for other in following)
    if card.suit == trump:
        return LEADS[4] if is_beaten else LEADS[3]
    if not following:
        return LEADS[0] if any(other.suit == trump for other in theirs) else None
    return LEADS[2] if is_beaten else LEADS[1] if card.rank == "A" else None


def solved(deal: pa.Deal) -> pa.Solution:
    return pa.solve_playoff(deal.hand(deal.player), deal.hand(1 - deal.player), deal.trump, rules=deal.rules)


def losses(deal: pa.Deal) -> Iterator[tuple[Cell, float]]:
    """Along a best line, what the lowest lead of each kind loses in margin."""
    for number, card in enumerate(solved(deal).line):
        if number % 2 == 0 and (when := band(13 + number // 2, TRICKS)):
            points, theirs = solved(deal).cards, deal.hand(1 - deal.player)
            lowest = {
                kind_of(lead, theirs, deal.trump): points[lead]
                for lead in sorted(points, key=lambda lead: "ATKQJ9".index(lead.rank))
            }
            yield from (
                ((kind, when), 2 * (max(points.values()) - own)) for kind, own in lowest.items() if kind
            )
        deal.apply(card)


def main() -> None:
    study = Study(__file__, __doc__)
    for rules in study.under_each_preset():
        lost: dict[Cell, list[float]] = defaultdict(list)
        by_trumps: dict[int, list[float]] = defaultdict(list)
        for seed in seeds(study.size(8000)):
            deal = pa.Deal(seed, rules=rules, dealer=seed % 2)
            list(stock_phase(deal))
            own, other = (sum(card.suit == deal.trump for card in deal.hand(seat)) for seat in (0, 1))
            solution = solved(deal)
            margin = (1 - 2 * deal.player) * (solution.points - solution.other_points)
            by_trumps[min(abs(own - other), 4)].append(margin if own >= other else -margin)
            # The first of each cell only, so that a cell's samples are independent.
            for cell, loss in dict(reversed(list(losses(deal)))).items():
                lost[cell].append(loss)
        title = f"In the playoffs that `{POLICY.name}` reaches, the points that the lowest such lead loses:"
        study.grid(title, lost, LEADS, TRICKS, swing=0)
        rows = ([f"{more}{' or more' * (more == 4)}", interval(by_trumps[more])] for more in range(1, 5))
        study.table("The playoff's margin for the hand with more trumps:", ["More trumps", "Points"], rows)
    study.finish()


if __name__ == "__main__":
    main()
