"""A linear policy that learns on BatchEnv by policy gradient, and then enters a tournament."""

import numpy as np
from numpy.typing import NDArray

import pinochle_ai as pa

ROWS, STEPS, UPDATES = 512, 16, 60
RATE, DISCOUNT = 0.03, 0.7
Floats = NDArray[np.float32]


def features(observations: NDArray[np.int16]) -> Floats:
    """The hand, the card led, trump and the phase."""
    return np.hstack(
        [observations[:, 0:24], observations[:, 96:120], observations[:, 336:343]], dtype=np.float32
    )


def logits(weights: Floats, inputs: Floats, legal: NDArray[np.bool_]) -> Floats:
    return np.where(legal, inputs @ weights, -np.inf)


def train() -> Floats:
    rng = np.random.default_rng(1)
    env = pa.BatchEnv(ROWS, opponent="random")  # so every step is player 0's
    step = env.reset(seed=1)
    weights = np.zeros((features(step.observations).shape[1], 42), np.float32)
    squares = np.zeros_like(weights)
    for update in range(UPDATES):
        trace = []
        for _ in range(STEPS):
            inputs = features(step.observations)
            scores = logits(weights, inputs, step.legal)
            actions = (scores + rng.gumbel(size=scores.shape)).argmax(1)
            chances = np.exp(scores - scores.max(1, keepdims=True))
            slopes = np.eye(42, dtype=np.float32)[actions] - chances / chances.sum(1, keepdims=True)
            # Cards are tallied only at the end of a deal, so their points are counted as they are won.
            won = step.observations[:, 350] - step.observations[:, 351]
            step = env.step(actions)
            gained = step.observations[:, 350] - step.observations[:, 351] - won
            reward = np.where(step.done, 0, step.rewards[:, 0] - step.rewards[:, 1] + gained)
            trace.append((inputs, slopes, reward, step.done))
        gradient, returns = np.zeros_like(weights), np.zeros(ROWS)
        for inputs, slopes, reward, done in reversed(trace):
            returns = reward + DISCOUNT * returns * ~done
            gradient += inputs.T @ (slopes * (returns - returns.mean())[:, None])
        squares += gradient**2
        weights += RATE * gradient / np.sqrt(squares / (update + 1) + 1e-8)
    return weights


class Learned:
    def __init__(self, weights: Floats) -> None:
        self.weights = weights

    def act(self, view: pa.View) -> int:
        seen = pa.observe([view])
        return int(logits(self.weights, features(seen.observations), seen.legal).argmax())


if __name__ == "__main__":
    print(pa.tournament([Learned(train()), "random"], pairs=30, unit="deal", seed=2))
