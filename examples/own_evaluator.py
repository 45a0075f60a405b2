"""A search with an evaluator of your own, as an agent. It keeps its tree from move to move."""

import numpy as np
from numpy.typing import NDArray

import pinochle_ai as pa

# What holding each rank is worth by the end of the deal, in points: 9 J Q K T A.
PLAIN = np.array([0, 1, 3, 4, 5, 12])
TRUMP = PLAIN + 14


def evaluate(observations: NDArray[np.int16], hidden: NDArray[np.int16]) -> NDArray[np.float64]:
    """The margin still to come for the player to act: their cards' worth less the other player's."""
    difference = observations[:, 0:24] - observations[:, 48:72]
    difference -= hidden * (observations[:, 346:347] < 12)  # in the playoff the observation has them already
    is_trump = observations[:, 336:340, None]
    return np.asarray((difference.reshape(-1, 4, 6) * np.where(is_trump, TRUMP, PLAIN)).sum((1, 2)), float)


class Guided:
    def __init__(self, seed: int = 0) -> None:
        self.seed = seed
        self.search: pa.Search | None = None

    def act(self, view: pa.View) -> pa.Action:
        if len(legal := view.legal_actions()) == 1:
            return legal[0]
        if self.search is None or view.trick == 1:
            self.search = pa.Search(view, "ismcts:selection=puct,exploration=0.2", self.seed)
        else:
            self.search.follow(view)
        for _ in range(8):
            leaves = self.search.select(32)
            values = (evaluate(leaves.observations, leaves.hidden) + leaves.rollout("greedy")) / 2
            # In the stock phase, look at declarations and low cards first.
            priors = np.concatenate([np.tile([3, 2, 1, 1, 1, 1], 4), [1], np.full(17, 10)]) * leaves.legal
            self.search.backup(values, priors)
        return self.search.analysis().best


if __name__ == "__main__":
    print(pa.tournament([Guided, "ismcts:iterations=256"], pairs=10, unit="deal", seed=1))
