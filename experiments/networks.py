"""The shipped networks against `standard-1`, under each preset and near the end of a match."""

import random

from _duels import FIRST_POLICY, FRESH_SEED, Experiment, share

import pinochle_ai as pa

PRESETS = ("standard", "classic", "american")
PAIRS = {"network": 10_000, "network:weights=presets-1": 5_000, "policy": 2_500}
DOUBLE_PINOCHLE = ["QS", "QS", "JD", "JD"]


def declares_a_dealt_double_pinochle(spec: str, rules: str, deals: int) -> float:
    """The share of deals, against `standard-1`, from either seat."""
    agents, declared = (pa.agent(spec, 0), pa.agent(FIRST_POLICY, 0)), 0
    for number in range(deals):
        rest, seat = pa.Deal(0).deck.split(), number % 2
        for card in DOUBLE_PINOCHLE:
            rest.remove(card)
        random.Random(FRESH_SEED + number).shuffle(rest)
        deal = pa.Deal(deck=rest[: 12 * seat] + DOUBLE_PINOCHLE + rest[12 * seat :], rules=rules)
        while not deal.is_over and (view := deal.view(deal.player)).trick <= 12:
            action = agents[view.player != seat].act(view)
            declared += view.player == seat and str(action) == "double-pinochle"
            deal.apply(action)
    return declared / deals


if __name__ == "__main__":
    experiment = Experiment(__doc__)
    deals, rows = 2 if experiment.quick else 2000, []
    for spec, pairs in PAIRS.items():
        duels = [experiment.quick_duel(spec, FIRST_POLICY, pairs, rules) for rules in PRESETS]
        [matches] = experiment.play(spec, FIRST_POLICY, pairs, scores=(900, 900)).pairings
        rows.append([f"`{spec}`", f"{matches.pairs:,}", *duels, share(matches)])
    header = ["Over `standard-1`", "Pairs", *(f"`{rules}`" for rules in PRESETS), "Matches won from 900-900"]
    experiment.publish("strength.md", "networks", header, rows)
    shares = (
        [
            f"`{spec}`",
            *(
                f"{declares_a_dealt_double_pinochle(experiment.weighted(spec), rules, deals):.1%}"
                for rules in PRESETS[1:]
            ),
        ]
        for spec in ("network", "policy", FIRST_POLICY)
    )
    header = [f"Declares a dealt double pinochle, of {deals:,}", *(f"`{rules}`" for rules in PRESETS[1:])]
    experiment.publish("strength.md", "doubles", header, shares)
