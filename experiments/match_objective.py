"""Does playing for the match beat playing for points, when both players are near the target?"""

from itertools import product

from _duels import Experiment, share

# Each search with its number of pairs.
SEARCHES = {"flat:iterations=2000": 500, "champion:ms=2": 400}
STARTS = [(900, 900), (940, 800), (800, 800)]

if __name__ == "__main__":
    experiment = Experiment(__doc__)
    rows = []
    for (search, pairs), scores in product(SEARCHES.items(), STARTS):
        [pairing] = experiment.play(
            f"{search},objective=match", f"{search},objective=points", pairs, scores=scores
        ).pairings
        rows.append([f"`{search}`", "{}-{}".format(*scores), f"{pairing.pairs:,}", share(pairing)])
    experiment.publish(
        "strength.md", "objective", ["Search", "From", "Pairs", "Matches won by `objective=match`"], rows
    )
