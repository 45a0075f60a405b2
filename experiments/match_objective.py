"""Does playing for the match beat playing for points, when both players are near the target?"""

from _duels import Experiment, share

SEARCH = "flat:iterations=2000"
STARTS = [(900, 900), (940, 800), (800, 800)]

if __name__ == "__main__":
    experiment = Experiment(__doc__)
    rows = []
    for scores in STARTS:
        [pairing] = experiment.play(
            f"{SEARCH},objective=match", f"{SEARCH},objective=points", 1000, scores=scores
        ).pairings
        rows.append(["{}-{}".format(*scores), f"{pairing.pairs:,}", share(pairing)])
    experiment.publish(
        "strength.md", "objective", ["From", "Pairs", "Matches won by `objective=match`"], rows
    )
