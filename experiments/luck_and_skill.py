"""The dealer's edge, luck against skill, and what seeing the other hand is worth"""

import statistics
import warnings

from _studies import Study, duel, interval, lead_of, margin, pinned, played_out, seeds

import pinochle_ai as pa

PRESETS = ["standard", "classic"]
SEARCH = "flat:iterations=2000"


def self_play(seed: int, rules: pa.Rules) -> tuple[float, float, int]:
    """The dealer's margin and a hand's score over two deals with swapped hands, and the first's margin."""
    first = pa.Deal(seed, rules=rules)
    cards = first.deck.split()
    deals = first, pa.Deal(deck=cards[12:24] + cards[:12] + cards[24:], rules=rules)
    leads = [lead_of(played_out(deal), deal.dealer) for deal in deals]
    return sum(leads) / 2, sum(sum(deal.scores) for deal in deals) / 4, leads[0]


def peeking(seed: int, rules: pa.Rules) -> float:
    """The margin of a search that is told the other hand over one that is not, in a mirrored pair."""
    search, total = pa.agent(pinned(SEARCH), seed=seed), 0
    for peeker in (0, 1):
        deal = pa.Deal(seed, rules=rules)
        while not deal.is_over:
            view = deal.view(deal.player)
            if deal.player == peeker and view.trick <= 12:
                theirs = " ".join(map(str, deal.hand(1 - peeker)))
                view = pa.parse_position(f"their-hand={theirs}; {view.to_text().removeprefix('v1;')}")
            deal.apply(search.act(view))
        total += lead_of(deal, peeker)
    return total / 2


def wins(results: pa.Results) -> str:
    low, high = results.pairings[0].score_interval
    return f"{50 * (low + high):.1f} ± {50 * (high - low):.1f}"


def figures(study: Study, preset: str) -> dict[str, str]:
    rules = pa.Rules(preset, target=30_000)
    alone, pairs, matches, peeks = (study.size(count) for count in (6000, 1500, 600, 700))
    edges, scores, leads = zip(*(self_play(seed, rules) for seed in seeds(alone)), strict=True)
    spread = statistics.stdev(leads)
    deals = duel("policy", "greedy", pairs, rules=rules)
    return {
        f"A hand's score, `policy` against itself ({alone:,} pairs)": interval(scores, ".1f"),
        "The dealer's margin": interval(edges),
        # To first order, a deviation moves by half as much as its square does.
        "The standard deviation of a deal's margin": interval(
            [(spread + x * x / spread) / 2 for x in leads], ".1f"
        ),
        f"`policy` against `greedy`, points a deal ({pairs:,} pairs)": margin(deals),
        "Its share of the deals, %": wins(deals),
        f"Its share of matches to 1000, % ({matches:,} pairs)": wins(
            duel("policy", "greedy", matches, unit="match", rules=pa.Rules(preset))
        ),
        f"`greedy:solver=on` against `greedy`, points a deal ({pairs:,} pairs)": margin(
            duel("greedy:solver=on", "greedy", pairs, rules=rules)
        ),
        f"`{SEARCH}` told the other hand (cheats) against itself, points a deal ({peeks:,} pairs)": interval(
            [peeking(seed, rules) for seed in seeds(peeks)]
        ),
    }


def main() -> None:
    study = Study(__file__, __doc__)
    warnings.filterwarnings("ignore", "the networks were trained")  # the title below says so
    columns = [figures(study, preset) for preset in PRESETS]
    rows = ([label, *(column[label] for column in columns)] for label in columns[0])
    study.table("`policy` was trained for `standard`, and plays `classic` untrained:", ["", *PRESETS], rows)
    study.finish()


if __name__ == "__main__":
    main()
