"""95% intervals, kept honest for small and one-sided samples."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

Interval = tuple[float, float]
# The ends of an interval that the games do not set. Its number there is only a placeholder.
Unbounded = Literal["above", "below", "both"] | None

Z = 1.959963984540054
ELO_PER_LOGIT = 400 / math.log(10)
PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)

# With this many pairs lost twice, and as many won twice, the normal interval needs no help.
_PLENTY = 30
# What an unseen kind of pair is taken to change, in points a deal: all the card points.
SWING = 250
# With this many samples away from the commonest value, no kind that matters is still unseen.
_PLENTY_UNUSUAL = 100
# With this, a confidence sequence is closest to a plain interval at about 160 pairs.
_PAIRS_OF_THE_MIXTURE = 20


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


def share_under_stopping(pairs: float) -> float:
    """The share of its pairs that an interval may count, if it is to hold wherever a test stops.

    That turns a normal interval into Robbins's (1970) confidence sequence, with a normal mixture.
    """
    information = pairs / _PAIRS_OF_THE_MIXTURE
    return Z**2 / ((1 + 1 / information) * math.log((1 + information) / 0.05**2))


def padded(counts: Sequence[float], share: float = 1) -> list[float]:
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


def rarest(counts: Sequence[float]) -> list[float]:
    """The counts with all but the commonest kind of pair as rare as the 95% level allows."""
    usual = max(range(5), key=lambda kind: (counts[kind], abs(kind - 2)))
    others = sum(counts) - counts[usual]
    if others:  # Byar's lower limit for a Poisson count
        factor = (1 - 1 / (9 * max(others, 1)) - Z / (3 * math.sqrt(max(others, 1)))) ** 3
        weights = [count * factor for count in counts]
    else:
        weights = [
            0.01 * (kind == (3 if usual == 4 else 1 if usual == 0 else usual + 1)) for kind in range(5)
        ]
    weights[usual] = 0
    weights[usual] = sum(counts) - sum(weights)
    return weights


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


class Estimate(NamedTuple):
    mean: float
    error: float  # half the interval: 0 if exact, infinite if there is too little to tell

    @property
    def interval(self) -> Interval:
        return self.mean - self.error, self.mean + self.error

    def within(self, least: float, most: float) -> Interval:
        """For a chance, or a difference of two."""
        low, high = (min(max(end, least), most) for end in self.interval)
        return low, high


def mean_of(samples: Iterable[float], swing: float = 0) -> Estimate:
    """See `ratio_of`."""
    counted = Counter((sample, 1) for sample in samples)
    if counted.total() < 2:
        return Estimate(next((sample for sample, _ in counted), math.nan), math.inf)
    return ratio_of(counted, swing)


def ratio_of(samples: Mapping[tuple[float, int], int], swing: float) -> Estimate:
    """All totals over all sizes, given how often each (total, size) came up: a match's margin and deals, say.

    This is Student's interval, widened by the share of ties. Where most samples are alike, the rest are few
    and skewed, and there may be a kind that has not come up yet, which would differ by `swing`.
    """
    count = sum(samples.values())
    sizes = sum(size * times for (_, size), times in samples.items())
    mean = math.fsum(total * times for (total, _), times in samples.items()) / sizes
    values: Counter[float] = Counter()
    for (total, size), times in samples.items():
        values[total / size] += times
    unusual = count - max(values.values())
    unseen = swing * (1 - 0.05 ** (1 / count))  # times the share of samples that could still be different
    if not unusual:
        return Estimate(next(iter(values)), unseen)
    ties = (count - unusual - 1) / (count - 1)
    squares, cubes = (
        math.fsum((total - mean * size) ** power * times for (total, size), times in samples.items())
        for power in (2, 3)
    )
    # Skewness squared over the count is the leading term of Edgeworth's correction to a two-sided interval.
    skew = (cubes / squares) ** 2 / squares if squares else 0
    seen = student(count - 1) * math.sqrt(squares * count / (count - 1)) / sizes * (1 + ties * skew)
    # The fading was chosen by resampling real duels, as the least that keeps their coverage above 93%.
    fading = ties * max(0, 1 - unusual / _PLENTY_UNUSUAL) * (0.6 + 0.4 / (1 + unusual))
    return Estimate(mean, math.hypot(seen, fading * unseen))
