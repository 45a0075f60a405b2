"""One Bradley-Terry fit of the whole field."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from pinochle_ai._intervals import ELO_PER_LOGIT, Interval, Moments, Z, moments, padded, short_of_certain

_Array = NDArray[np.float64]
_Agent = TypeVar("_Agent", int, str)


def fit(counts: Mapping[tuple[int, int], Sequence[int]], anchor: int) -> dict[int, tuple[float, Interval]]:
    """The Elo above the anchor of each other agent that pairings connect to it.

    A pair's two games are not independent, so the intervals come from the sandwich estimate, with each
    pairing's own variance over pairs. They cover those of both the counts and the padded counts.
    """
    rated = sorted(_reached({*counts, *_reversed(counts)}, anchor) - {anchor})
    if not rated:
        return {}
    design = np.array([[(agent == a) - (agent == b) for agent in rated] for a, b in counts], dtype=float)
    # An agent's pairings share one pairing's imagined games, or a large field would be pulled together.
    opponents = Counter(agent for pairing in counts for agent in pairing)
    shares = [1 / min(opponents[a], opponents[b]) for a, b in counts]
    seen = [moments(row) for row in counts.values()]
    seen = [
        m._replace(mean=short_of_certain(m.mean, m.pairs, share / 4))
        for m, share in zip(seen, shares, strict=True)
    ]
    strengths, errors = _estimate(design, seen)
    centres, padded_errors = _estimate(
        design, [moments(padded(row, share)) for row, share in zip(counts.values(), shares, strict=True)]
    )
    lows = np.minimum(centres - padded_errors, strengths - errors)
    highs = np.maximum(centres + padded_errors, strengths + errors)
    rows = (ELO_PER_LOGIT * np.array([strengths, lows, highs]).T).tolist()
    return {agent: (elo, (low, high)) for agent, (elo, low, high) in zip(rated, rows, strict=True)}


def _estimate(design: _Array, pairings: Sequence[Moments]) -> tuple[_Array, _Array]:
    """Strengths in logits, and half the widths of their intervals."""
    pairs, scores, variances = np.array(pairings, dtype=float).T
    strengths, curvature = _maximise(design, pairs, scores)
    influence = np.linalg.solve(curvature, design.T)
    return strengths, Z * np.sqrt(influence**2 @ (pairs * variances))


def split_by_sweeps(scores: Mapping[tuple[str, str], float], rated: set[str]) -> bool:
    """The ratings are finite only if every agent took games, at some remove, from every other."""
    took = {(a, b) for (a, b), score in scores.items() if score > 0}
    took |= {(b, a) for (a, b), score in scores.items() if score < 1}
    return any(_reached(links, min(rated)) != rated for links in (took, _reversed(took)))


def _reversed(links: Iterable[tuple[_Agent, _Agent]]) -> set[tuple[_Agent, _Agent]]:
    return {(b, a) for a, b in links}


def _reached(links: set[tuple[_Agent, _Agent]], start: _Agent) -> set[_Agent]:
    reached = {start}
    while more := {b for a, b in links if a in reached} - reached:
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
