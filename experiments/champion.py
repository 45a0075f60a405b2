"""`policy` and `champion` against the baselines, and `champion` against every other agent at equal time."""

from _duels import Experiment, share

HEADLINES = [
    ("policy", "ismcts", 1000),
    ("champion", "ismcts", 300),
    ("champion", "policy", 300),
    ("champion:ms=10", "ismcts", 100),
]
SEARCHES = ["ismcts", "mo-ismcts", "det-uct", "flat", "pimc"]
MS = 2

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
    for rival in ["random", "greedy", "policy", *(f"{search}:ms={MS}" for search in SEARCHES)]:
        duel = experiment.duel(f"champion:ms={MS}", rival, 60)
        [matches] = experiment.play(f"champion:ms={MS}", rival, 100 if rival == "policy" else 30).pairings
        rows.append([f"`{rival}`", duel.pairing.pairs, duel.net, matches.pairs, share(matches)])
    header = [
        f"`champion:ms={MS}` against",
        "Pairs of deals",
        "Points a deal",
        "Pairs of matches",
        "Matches won",
    ]
    experiment.publish("strength.md", "rivals", header, rows)
