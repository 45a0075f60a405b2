"""One Bradley-Terry fit of the whole field."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from pinochle_ai._intervals import ELO_PER_LOGIT, Interval, Z, moments, padded, short_of_certain

_Array = NDArray[np.float64]


def fit(counts: Mapping[tuple[int, int], Sequence[int]], anchor: int) -> dict[int, tuple[float, Interval]]:
    """The Elo above the anchor of each other agent that pairings connect to it.

    A pair's two games are not independent, so the intervals come from the sandwich estimate, with each
    pairing's own variance over pairs. As for a single pairing, they are those of the padded counts.
    """
    rated = sorted(_connected(list(counts), anchor) - {anchor})
    if not rated:
        return {}
    design = np.array([[(agent == a) - (agent == b) for agent in rated] for a, b in counts], dtype=float)
    seen = [moments(row) for row in counts.values()]
    pairs = np.array([m.pairs for m in seen], dtype=float)
    strengths, _ = _maximise(design, pairs, np.array([short_of_certain(m.mean, m.pairs) for m in seen]))

    pairs, scores, variances = np.array([moments(padded(row)) for row in counts.values()]).T
    centres, curvature = _maximise(design, pairs, scores)
    influence = np.linalg.solve(curvature, design.T)
    errors = Z * np.sqrt(influence**2 @ (pairs * variances))
    lows, highs = np.minimum(centres - errors, strengths), np.maximum(centres + errors, strengths)
    rows = (ELO_PER_LOGIT * np.array([strengths, lows, highs]).T).tolist()
    return {agent: (elo, (low, high)) for agent, (elo, low, high) in zip(rated, rows, strict=True)}


def _connected(pairings: Sequence[tuple[int, int]], anchor: int) -> set[int]:
    reached = {anchor}
    while (
        more := {agent for pairing in pairings if reached.intersection(pairing) for agent in pairing}
        - reached
    ):
        reached |= more
    return reached


def _maximise(design: _Array, pairs: _Array, scores: _Array) -> tuple[_Array, _Array]:
    """Strengths in logits by Newton's method, and the likelihood's curvature there."""
    strengths = np.zeros(design.shape[1])
    for _ in range(500):
        expected = 1 / (1 + np.exp(-design @ strengths))
        curvature = design.T * (pairs * expected * (1 - expected)) @ design
        step = np.linalg.solve(curvature, design.T @ (pairs * (scores - expected)))
        longest = np.abs(step).max()
        if longest < 1e-9:
            break
        strengths += step / max(1.0, longest)  # a full step overshoots where the curve is flat
    return strengths, curvature
