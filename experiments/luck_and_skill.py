"""The dealer's edge, luck against skill, and what seeing the other hand is worth"""

import statistics

from _studies import PRESETS, Study, duel, interval, lead_less_luck, lead_of, margin, played_out, seeds

import pinochle_ai as pa

SEARCH = "flat:iterations=2000"


def self_play(seed: int, rules: pa.Rules) -> tuple[float, float, int]:
    """The dealer's margin and a hand's score over two deals with swapped hands, and the first's margin."""
    first = pa.Deal(seed, rules=rules)
    cards = first.deck.split()
    deals = first, pa.Deal(deck=cards[12:24] + cards[:12] + cards[24:], rules=rules)
    leads = [lead_less_luck(played_out(deal), deal.dealer) for deal in deals]
    return sum(leads) / 2, sum(sum(deal.scores) for deal in deals) / 4, lead_of(first, 0)


def peeking(seed: int, rules: pa.Rules) -> float:
    """The margin of a search that is told the other hand over one that is not, in a mirrored pair."""
    search, total = pa.agent(SEARCH, seed=seed), 0.0
    for peeker in (0, 1):
        deal = pa.Deal(seed, rules=rules)
        while not deal.is_over:
            view = deal.view(deal.player)
            if deal.player == peeker and view.trick <= 12:
                theirs = " ".join(map(str, deal.hand(1 - peeker)))
                view = pa.parse_position(f"their-hand={theirs}; {view.to_text().removeprefix('v1;')}")
            deal.apply(search.act(view))
        total += lead_less_luck(deal, peeker)
    return total / 2


def wins(results: pa.Results) -> str:
    low, high = results.pairings[0].score_interval
    return f"{50 * (low + high):.1f} ± {50 * (high - low):.1f}"


def figures(study: Study, preset: str) -> dict[str, str]:
    rules = pa.Rules(preset, target=30_000)
    alone, pairs, matches, peeks = (study.size(count) for count in (4000, 200, 800, 400))
    edges, scores, leads = zip(*(self_play(seed, rules) for seed in seeds(alone)), strict=True)
    spread = statistics.stdev(leads)
    return {
        f"A hand's score, `network` against itself ({alone:,} pairs)": interval(scores, ".1f"),
        "The dealer's margin": interval(edges),
        # To first order, a deviation moves by half as much as its square does.
        "The standard deviation of a deal's margin": interval(
            [(spread + x * x / spread) / 2 for x in leads], ".1f"
        ),
        f"`network` against `greedy`, points a deal ({pairs:,} pairs)": margin(
            duel("network", "greedy", pairs, rules)
        ),
        f"Its share of the deals, % ({alone:,} pairs)": wins(
            duel("network", "greedy", alone, rules, luck=False)
        ),
        f"Its share of matches to 1000, % ({matches:,} pairs)": wins(
            duel("network", "greedy", matches, pa.Rules(preset), unit="match", luck=False)
        ),
        f"`greedy:solver=on` against `greedy`, points a deal ({pairs:,} pairs)": margin(
            duel("greedy:solver=on", "greedy", pairs, rules)
        ),
        f"`{SEARCH}` told the other hand (cheats) against itself, points a deal ({peeks:,} pairs)": interval(
            [peeking(seed, rules) for seed in seeds(peeks)]
        ),
    }


def main() -> None:
    study = Study(__file__, __doc__)
    columns = [figures(study, preset) for preset in PRESETS]
    rows = ([label, *(column[label] for column in columns)] for label in columns[0])
    study.table("The mean margins have the luck taken out:", ["", *PRESETS], rows)
    study.finish()


if __name__ == "__main__":
    main()
