"""Elo and the sequential test, from pentanomial counts.

`counts` is how many mirrored pairs gave an agent 0, 1/2, 1, 1 1/2 and 2 wins. The definitions are those of
fastchess and fishtest, after Michel Van den Bergh's work on normalised Elo and the generalised SPRT.
"""

import math
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pinochle_ai._common import intervals as _intervals
from pinochle_ai._common.intervals import PAIR_SCORES as _PAIR_SCORES

__all__ = ["Elo", "elo", "llr"]

# Normalised Elo for each standard deviation of a pair's score above one half.
_NELO_PER_DEVIATION = math.sqrt(2) * _intervals.ELO_PER_LOGIT
_WIDEST_HYPOTHESIS = 200  # beyond it the normalised fit may not converge


@dataclass(frozen=True)
class Elo:
    """An agent's lead over another. Intervals are 95%, and `error` is half of `elo_interval`.

    `nelo_error` is the figure that fastchess prints. It takes the spread of results as known, which holds
    only for close agents; `nelo_interval` does not.

    After a clean sweep the games set only one end of an interval. `elo_unbounded` or `nelo_unbounded` then
    names the other, "above" or "below", where the number is only a placeholder.
    """

    score: float
    score_interval: tuple[float, float]
    elo: float
    elo_interval: tuple[float, float]
    nelo: float
    nelo_interval: tuple[float, float]
    nelo_error: float
    los: float
    elo_unbounded: _intervals.Unbounded = None
    nelo_unbounded: _intervals.Unbounded = None

    @property
    def error(self) -> float:
        return (self.elo_interval[1] - self.elo_interval[0]) / 2


def elo(counts: Iterable[int]) -> Elo:
    """The share of wins, Elo, normalised Elo and likelihood of superiority (0 to 1). All are finite."""
    counts = _checked(counts)
    if not any(counts):
        raise ValueError("counts hold no pairs, and Elo needs at least one")
    return _elo(counts, 1)


def _elo(played: Sequence[int], share: float) -> Elo:
    """The intervals count only a `share` of the pairs."""
    seen, counts = _intervals.moments(played), [share * count for count in played]
    padded = _intervals.moments(_intervals.padded(counts))
    reach = _intervals.Z * padded.error
    low = max(0.0, min(padded.mean - reach, seen.mean))
    high = min(1.0, max(padded.mean + reach, seen.mean))
    deviation = math.sqrt(seen.variance or _intervals.moments(_intervals.padded(played)).variance)

    def logistic(score: float, games: float) -> float:
        return _intervals.to_elo(_intervals.short_of_certain(score, seen.pairs, games))

    # Padding widens a lopsided result's spread a lot, so the unpadded interval is covered too.
    ends = [*_intervals.deviations_interval(_intervals.padded(counts)), (seen.mean - 0.5) / deviation]
    ends += _intervals.deviations_interval(counts) if seen.variance else ()
    # Where few pairs are unusual the spread may be far smaller than it seems, which no derivative shows.
    tightest = _intervals.moments(_intervals.rarest(counts))
    ends += [(tightest.mean - 0.5) / math.sqrt(tightest.variance)] if seen.mean != 0.5 else ()
    side: _intervals.Unbounded = "above" if seen.mean > 0.5 else "below" if seen.mean < 0.5 else None
    # A lead in wins is a lead in nElo too, at least the one that the widest possible spread gives.
    least = max(min(ends), (low - 0.5) / math.sqrt(low * (1 - low))) if low > 0.5 else min(ends)
    most = min(max(ends), (high - 0.5) / math.sqrt(high * (1 - high))) if high < 0.5 else max(ends)
    return Elo(
        score=seen.mean,
        score_interval=(low, high),
        elo=logistic(seen.mean, 0.25),
        elo_interval=(logistic(low, 0.025), logistic(high, 0.025)),
        nelo=(seen.mean - 0.5) / deviation * _NELO_PER_DEVIATION,
        nelo_interval=(least * _NELO_PER_DEVIATION, most * _NELO_PER_DEVIATION),
        nelo_error=_intervals.Z / math.sqrt(seen.pairs) * _NELO_PER_DEVIATION,
        los=math.erfc((0.5 - padded.mean) / padded.error / math.sqrt(2)) / 2,
        elo_unbounded=side if seen.mean in (0, 1) else None,
        nelo_unbounded=None if seen.variance else side,
    )


def llr(counts: Iterable[int], elo0: float = 0, elo1: float = 5, model: str = "normalized") -> float:
    """The generalised log-likelihood ratio of a lead of `elo1` against one of `elo0`.

    `model` says which Elo these are: "normalized" or "logistic".
    """
    counts = _checked(counts)
    if model not in ("normalized", "logistic"):
        raise ValueError(f"unknown model {model!r}; the models are normalized and logistic")
    if not -_WIDEST_HYPOTHESIS <= elo0 < elo1 <= _WIDEST_HYPOTHESIS:
        raise ValueError(
            f"elo0 must be below elo1, and both within {_WIDEST_HYPOTHESIS} of 0; got {elo0} and {elo1}"
        )
    if not any(counts):
        return 0.0
    weights = [count or 1e-3 for count in counts]  # no outcome may be impossible under a hypothesis
    pairs = sum(weights)
    shares = [weight / pairs for weight in weights]
    fit = _fit_normalised if model == "normalized" else _fit_logistic
    return sum(
        weight * math.log(under1 / under0)
        for weight, under0, under1 in zip(weights, fit(shares, elo0), fit(shares, elo1), strict=True)
    )


def _checked(counts: Iterable[int]) -> list[int]:
    try:
        checked = [operator.index(count) for count in counts]
    except TypeError:
        checked = []
    if len(checked) != 5 or min(checked) < 0:
        raise ValueError(f"counts must be five whole numbers of pairs, none negative; got {counts!r}")
    return checked


def _fit_logistic(shares: Sequence[float], lead: float) -> list[float]:
    score = 1 / (1 + 10 ** (-lead / 400))
    return _likeliest(shares, [x - score for x in _PAIR_SCORES])


def _fit_normalised(shares: Sequence[float], lead: float) -> list[float]:
    """The constraint involves the fit's own deviation, so linearise it there and repeat."""
    deviations = lead / _NELO_PER_DEVIATION
    fit = [0.2] * 5
    for _ in range(50):
        _, mean, variance = _intervals.moments(fit)
        slope = deviations * math.sqrt(variance) / 2
        previous = fit
        fit = _likeliest(shares, [x - 0.5 - slope * (1 + (x - mean) ** 2 / variance) for x in _PAIR_SCORES])
        if math.dist(fit, previous) < 1e-10:
            break
    return fit


def _likeliest(shares: Sequence[float], values: Sequence[float]) -> list[float]:
    """Of the distributions under which `values` average zero, the likeliest to have produced `shares`."""
    terms = list(zip(shares, values, strict=True))
    # Its Lagrange multiplier is the one root between these poles: Newton's method, kept in the bracket.
    low, high, root = -1 / max(values), -1 / min(values), 0.0
    for _ in range(200):
        excess = slope = 0.0
        for share, value in terms:
            ratio = value / (1 + root * value)
            excess += share * ratio
            slope += share * ratio * ratio
        low, high = (root, high) if excess > 0 else (low, root)
        guess = root + excess / slope
        if abs(excess) < 1e-14 or guess == root:
            break
        root = guess if low < guess < high else (low + high) / 2
    return [share / (1 + root * value) for share, value in terms]
