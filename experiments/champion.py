"""`policy` and `champion` against the baselines, and `champion` against every other agent at equal time."""

from _duels import Experiment, share

HEADLINES = [
    ("policy", "ismcts", 1000),
    ("champion", "ismcts", 400),
    ("champion", "policy", 600),
    ("champion:ms=10", "ismcts", 250),
    ("flat:ms=10", "ismcts", 350),  # the best search without a network
]
MS = 2
# Pairs of deals, enough for 5 points each way, and pairs of matches.
RIVALS = {
    "random": (600, 60),
    "greedy": (300, 100),
    "policy": (600, 400),
    f"ismcts:ms={MS}": (300, 60),
    f"mo-ismcts:ms={MS}": (300, 60),
    f"det-uct:ms={MS}": (300, 60),
    f"flat:ms={MS}": (300, 100),
    f"pimc:ms={MS}": (450, 60),
}

if __name__ == "__main__":
    experiment = Experiment(__doc__)
    rows: list[list[object]] = []
    for a, b, pairs in HEADLINES:
        duel = experiment.duel(a, b, pairs)
        rows.append([f"`{a}`", f"`{b}`", f"{duel.pairing.pairs:,}", duel.net, duel.raw])
    experiment.publish(
        "strength.md",
        "headlines",
        ["Agent", "Against", "Pairs", "Points a deal", "With the luck left in"],
        rows,
    )

    rows = []
    for rival, (deal_pairs, match_pairs) in RIVALS.items():
        duel = experiment.duel(f"champion:ms={MS}", rival, deal_pairs)
        [matches] = experiment.play(f"champion:ms={MS}", rival, match_pairs).pairings
        rows.append([f"`{rival}`", duel.pairing.pairs, duel.net, matches.pairs, share(matches)])
    header = [
        f"`champion:ms={MS}` against",
        "Pairs of deals",
        "Points a deal",
        "Pairs of matches",
        "Matches won",
    ]
    experiment.publish("strength.md", "rivals", header, rows)
