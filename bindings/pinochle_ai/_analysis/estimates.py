"""A mean with its 95% interval."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pinochle_ai._intervals import Interval, student


class Estimate(NamedTuple):
    mean: float
    error: float  # half the interval: 0 if exact, infinite if there is too little to tell

    @property
    def interval(self) -> Interval:
        return self.mean - self.error, self.mean + self.error


def mean_of(samples: Sequence[float], *, exact: bool = False) -> Estimate:
    count = len(samples)
    mean = math.fsum(samples) / count if samples else math.nan
    if exact or count < 2:
        return Estimate(mean, 0 if exact else math.inf)
    variance = math.fsum((sample - mean) ** 2 for sample in samples) / (count - 1)
    return Estimate(mean, student(count - 1) * math.sqrt(variance / count))
