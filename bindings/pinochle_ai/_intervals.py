"""95% intervals over mirrored pairs, kept honest for small and one-sided samples."""

import math
from collections.abc import Sequence
from typing import NamedTuple

Interval = tuple[float, float]

Z = 1.959963984540054
ELO_PER_LOGIT = 400 / math.log(10)
PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)

# With this many pairs lost twice, and as many won twice, the normal interval needs no help.
_PLENTY = 30
# What an unseen kind of pair is taken to change, in points a deal: all the card points.
_SWING = 250


class Moments(NamedTuple):
    pairs: float
    mean: float
    variance: float

    @property
    def error(self) -> float:
        return math.sqrt(self.variance / self.pairs)


def moments(weights: Sequence[float]) -> Moments:
    """Of a pair's score, given how many pairs had each of `PAIR_SCORES`."""
    pairs = sum(weights)
    mean = sum(w * x for w, x in zip(weights, PAIR_SCORES, strict=True)) / pairs
    variance = sum(w * (x - mean) ** 2 for w, x in zip(weights, PAIR_SCORES, strict=True)) / pairs
    return Moments(pairs, mean, variance)


def padded(counts: Sequence[int], share: float = 1) -> list[float]:
    """With two imagined wins and two losses (Agresti and Coull 1998), faded out as real ones come."""
    padding = share * max(0.0, 1 - min(counts[0], counts[4]) / _PLENTY)
    return [counts[0] + padding, *counts[1:4], counts[4] + padding]


def deviations_interval(weights: Sequence[float]) -> Interval:
    """For (mean - 1/2) / deviation, by the delta method: the deviation is an estimate too."""
    pairs, mean, variance = moments(weights)
    lead = (mean - 0.5) / math.sqrt(variance)
    standardised = [(x - mean) / math.sqrt(variance) for x in PAIR_SCORES]
    influence = sum(w * (z - lead * (z * z - 1) / 2) ** 2 for w, z in zip(weights, standardised, strict=True))
    error = Z * math.sqrt(influence) / pairs
    return lead - error, lead + error


def short_of_certain(score: float, pairs: float, games: float = 0.25) -> float:
    """The score, kept `games` away from a clean sweep, whose Elo would be infinite."""
    least = games / (2 * pairs)
    return min(max(score, least), 1 - least)


def to_elo(score: float) -> float:
    return ELO_PER_LOGIT * math.log(score / (1 - score))


def student(freedom: int) -> float:
    """The 97.5th percentile of t, within 0.2% (Abramowitz and Stegun 26.7.5)."""
    if freedom <= 2:
        return (12.706, 4.303)[freedom - 1]
    terms = (
        Z,
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))


class MarginSums(NamedTuple):
    """Sums over pairs of each pair's margin and number of deals, and of their products."""

    pairs: int
    margin: int
    deals: int
    margin_squared: int
    margin_by_deals: int
    deals_squared: int


def points_per_deal(sums: MarginSums) -> tuple[float, Interval]:
    """A ratio estimate, because matches differ in length and their deals are not independent."""
    pairs, margin, deals, margin_squared, margin_by_deals, deals_squared = sums
    # Whole numbers, so that "no spread" is exact.
    spread = margin_squared * deals**2 - 2 * margin_by_deals * margin * deals + deals_squared * margin**2
    if spread == 0:
        error = _SWING * (1 - 0.05 ** (1 / pairs))  # the share of pairs that could still be different
    else:
        error = student(pairs - 1) * math.sqrt(spread * pairs / (pairs - 1)) / deals**2
    mean = margin / deals
    return mean, (mean - error, mean + error)
