"""How often each meld is made, and where the winning margin comes from"""

import statistics
from collections import Counter

from _studies import NETWORK, Study, interval, seeds

import pinochle_ai as pa

MELDS = ["side marriage", "trump marriage", "pinochle", "aces", "kings", "queens", "jacks", "run"]
MELDS += ["double-pinochle", "a double around", "exchange", "dix"]


def kind_of(action: str, trump: str) -> str:
    if action.startswith("marriage"):
        return "trump marriage" if action.endswith(trump) else "side marriage"
    return "a double around" if action.startswith("double") and action not in MELDS else action


def play(seed: int, rules: pa.Rules) -> tuple[Counter[str], dict[str, tuple[int, int]]]:
    """How often each meld was made, and both players' points by their source."""
    deal, made, melds = pa.Deal(seed, rules=rules), Counter[str](), [0, 0]
    while not deal.is_over:
        player, before = deal.player, deal.scores
        deal.apply(action := NETWORK.act(deal.view(player)))
        if action.card is None:
            made[kind := kind_of(str(action), deal.trump)] += 1
            melds[player] += 0 if kind in ("exchange", "dix") else deal.scores[player] - before[player]
    cards = deal.view(0).card_points
    first, second = (deal.scores[seat] - melds[seat] - cards[seat] for seat in (0, 1))
    return made, {"melds": (melds[0], melds[1]), "dixes": (first, second), "cards": cards}


def measure(study: Study, rules: pa.Rules) -> None:
    made, points = zip(*(play(seed, rules) for seed in seeds(study.size(15_000))), strict=True)
    rows = ([meld, interval([50 * counts[meld] for counts in made], ".1f")] for meld in MELDS)
    study.table(f"`network` against itself, in {len(made):,} deals:", ["Meld", "Times in 100 hands"], rows)

    leads = [sum(first - second for first, second in deal.values()) for deal in points]
    usual = statistics.fmean(map(abs, leads))
    sources = []
    for source in ("melds", "dixes", "cards"):
        pairs = [deal[source] for deal in points]
        parts = [(a - b) * ((lead > 0) - (lead < 0)) for (a, b), lead in zip(pairs, leads, strict=True)]
        share = statistics.fmean(parts) / usual
        # The delta method, as a share is a ratio of two means.
        shares = [
            100 * (share + (p - share * abs(lead)) / usual) for p, lead in zip(parts, leads, strict=True)
        ]
        figures = interval([sum(pair) / 2 for pair in pairs], ".1f"), interval(parts), interval(shares, ".1f")
        sources.append([source, *figures])
    header = ["Source", "Points a hand", "The winner's margin", "Its share, %"]
    study.table(f"A deal is won by {interval([abs(lead) for lead in leads], '.1f')} points:", header, sources)


def main() -> None:
    study = Study(__file__, __doc__)
    for rules in study.under_each_preset():
        measure(study, rules)
    study.finish()


if __name__ == "__main__":
    main()
