"""The sequential test: one pairing, played until the likelihood ratio leaves its bounds."""

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from pinochle_ai import stats
from pinochle_ai._tournaments.store.store import Played, Store

_PAIRS_A_READ = 100_000


@dataclass(frozen=True)
class Hypotheses:
    elo0: float
    elo1: float
    model: str
    alpha: float
    beta: float

    def __post_init__(self) -> None:
        self.llr([0] * 5)  # refuses a bad model or bad Elos
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise ValueError(f"alpha and beta must lie between 0 and 0.5; got {self.alpha} and {self.beta}")

    @property
    def bounds(self) -> tuple[float, float]:
        """Wald's."""
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, counts: list[int]) -> float:
        return stats.llr(counts, self.elo0, self.elo1, self.model)


class SequentialTest:
    """It sees pairs in their fixed order, so it stops at the same one however they were played."""

    def __init__(self, hypotheses: Hypotheses) -> None:
        self.hypotheses = hypotheses
        self.counts = [0] * 5
        self.pairs = 0
        self.llr = 0.0
        self.accepted: str | None = None

    def add(self, half_wins: Iterable[int]) -> None:
        """Counts pairs up to the one that decides."""
        lower, upper = self.hypotheses.bounds
        for result in half_wins:
            if self.accepted:
                return
            self.counts[result] += 1
            self.pairs += 1
            # A look costs more than a pair of fast agents' deals, so after 1,000 pairs they come 0.1% apart.
            if self.pairs % (1 + self.pairs // 1000) == 0:
                self.llr = self.hypotheses.llr(self.counts)
                self.accepted = "H1" if self.llr >= upper else "H0" if self.llr <= lower else None

    def catch_up(self, store: Store, most_pairs: int) -> None:
        while not self.accepted and (
            rows := store.query(
                "SELECT half_wins FROM pairs WHERE pairing = 0 AND pair >= ? AND pair < ? ORDER BY pair",
                [self.pairs, min(most_pairs, self.pairs + _PAIRS_A_READ)],
            )
        ):
            self.add(half_wins for (half_wins,) in rows)

    def stop_rule(self, played: Played) -> int | None:
        self.add(row[3] for row in played.pairs if row[1] >= self.pairs)
        return self.pairs if self.accepted else None

    def to_dict(self) -> dict[str, Any]:
        return {
            **asdict(self.hypotheses),
            "bounds": self.hypotheses.bounds,
            "pairs": self.pairs,
            "llr": self.hypotheses.llr(self.counts),
            "accepted": self.accepted,
        }
