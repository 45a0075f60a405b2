"""The sequential test: one pairing, played until the likelihood ratio leaves its bounds."""

import math
from collections.abc import Callable, Iterable
from typing import Any

from pinochle_ai import stats
from pinochle_ai._common.intervals import SWING
from pinochle_ai._storage.configs import MOST_PAIRS
from pinochle_ai._storage.store import Outcome, Played, Store, forfeit_points

_PAIRS_A_READ = 100_000
_LARGEST_LEAD = 10_000
_FEWEST_PAIRS = 20  # from which a variance is trusted
_PAIRS_OF_DOUBT = 12  # a variance from so many pairs that differ is doubled, as a low one ends a test early


class Wins:
    def __init__(self, elo0: float, elo1: float, model: str) -> None:
        self.leads, self._model, self.counts = (elo0, elo1), model, [0] * 5
        self.hypotheses: dict[str, Any] = {"elo0": elo0, "elo1": elo1, "model": model}
        self.title = f"Pentanomial GSPRT, {model} Elo"
        self.llr()  # refuses a bad model or bad Elos

    def add(self, result: Outcome) -> None:
        self.counts[result.half_wins] += 1

    def llr(self) -> float:
        return stats.llr(self.counts, *self.leads, self._model)


class Points:
    """The normal approximation, for all margins over all deals."""

    def __init__(self, points0: float, points1: float, less_luck: bool) -> None:
        if not -_LARGEST_LEAD <= points0 < points1 <= _LARGEST_LEAD:
            raise ValueError(
                f"points0 must be below points1, and both within 10,000; got {points0} and {points1}"
            )
        self.leads, self._less_luck = (points0, points1), less_luck
        self.hypotheses: dict[str, Any] = {
            "on": "points",
            "points0": points0,
            "points1": points1,
            "luck": less_luck,
        }
        self.title = "GSPRT, points a deal" + (" less the luck" if less_luck else "")
        self._pairs = self._ties = 0
        self._margins = self._deals = self._margins_squared = self._products = self._deals_squared = 0.0

    def add(self, result: Outcome) -> None:
        margin = result.margin - ((result.luck or 0) if self._less_luck else 0)
        self._pairs += 1
        self._ties += abs(margin) < 1e-3
        self._margins += margin
        self._deals += result.deals
        self._margins_squared += margin**2
        self._products += margin * result.deals
        self._deals_squared += result.deals**2

    def llr(self) -> float:
        if self._pairs < _FEWEST_PAIRS:
            return 0
        mean, (lead0, lead1) = self._margins / self._deals, self.leads
        squares = self._margins_squared - 2 * mean * self._products + mean**2 * self._deals_squared
        # Where most pairs tie, the few that do not decide, and the largest may be still to come.
        unseen = (2 * SWING) ** 2 * (self._ties / self._pairs) ** 4
        doubt = 1 + _PAIRS_OF_DOUBT / (1 + self._pairs - self._ties)
        variance = max(doubt * squares + unseen, 1) / self._deals**2
        return (lead1 - lead0) * (mean - (lead0 + lead1) / 2) / variance


class SequentialTest:
    """It sees pairs in their fixed order, so it stops at the same one however they were played."""

    def __init__(self, evidence: Wins | Points, alpha: float, beta: float) -> None:
        if not (0 < alpha < 0.5 and 0 < beta < 0.5):
            raise ValueError(f"alpha and beta must lie between 0 and 0.5; got {alpha} and {beta}")
        self.evidence, self.alpha, self.beta = evidence, alpha, beta
        self.hypotheses = evidence.hypotheses | {"alpha": alpha, "beta": beta}
        self.bounds = math.log(beta / (1 - alpha)), math.log((1 - beta) / alpha)  # Wald's
        self.pairs = 0
        self.llr = 0.0
        self.accepted: str | None = None

    def add(self, results: Iterable[Outcome]) -> None:
        """Counts pairs up to the one that decides."""
        lower, upper = self.bounds
        for result in results:
            if self.accepted:
                return
            self.evidence.add(result)
            self.pairs += 1
            # A look costs more than a pair of fast agents' deals, so after 1,000 pairs they come 0.1% apart.
            if self.pairs % (1 + self.pairs // 1000) == 0:
                self.llr = self.evidence.llr()
                self.accepted = "H1" if self.llr >= upper else "H0" if self.llr <= lower else None

    def catch_up(self, store: Store, most_pairs: int) -> None:
        while not self.accepted and (
            rows := store.query(
                f"""SELECT {", ".join(Outcome._fields)} FROM {store.outcomes()}
                WHERE pairing = 0 AND pair >= ? AND pair < ? ORDER BY pair""",
                [self.pairs, min(most_pairs, self.pairs + _PAIRS_A_READ)],
            )
        ):
            self.add(map(Outcome._make, rows))

    def stop_rule(self, store: Store) -> Callable[[Played], int | None]:
        def rule(played: Played) -> int | None:
            self.add(played.between(self.pairs, MOST_PAIRS).outcomes(forfeit_points(store.rules)))
            return self.pairs if self.accepted else None

        return rule

    def to_dict(self) -> dict[str, Any]:
        found = {"pairs": self.pairs, "llr": self.evidence.llr(), "accepted": self.accepted}
        return {**self.hypotheses, "bounds": self.bounds, **found}
