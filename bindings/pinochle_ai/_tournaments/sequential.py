"""`sprt`: two agents play until a sequential test decides."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pinochle_ai._common.numbers import whole_number
from pinochle_ai._common.progress import progress_bar
from pinochle_ai._engine import Rules
from pinochle_ai._storage.configs import MOST_PAIRS
from pinochle_ai._tournaments.plan import Plan
from pinochle_ai._tournaments.results import Results
from pinochle_ai._tournaments.run import opened
from pinochle_ai._tournaments.statistics.sprt import Points, SequentialTest, Wins


@dataclass(frozen=True, repr=False)
class SprtResult:
    """What a sequential test found. Printing it gives the table and the verdict.

    Attributes:
        accepted: "H1" if the new agent's lead is more like the larger one, "H0" if it is more like the
            smaller, or None if the pairs ran out first.
        pairs: The mirrored pairs that it took.
        llr: The log of how much likelier the games are under H1 than under H0.
        bounds: The values of `llr` at which H0 and H1 are accepted.
        results: The games, from the new agent's side. Their intervals allow for the test's stopping.
    """

    accepted: str | None
    pairs: int
    llr: float
    bounds: tuple[float, float]
    results: Results
    _test: SequentialTest = field(compare=False)

    def to_dict(self) -> dict[str, Any]:
        """What `pinochle sprt --json` prints: that of the `results`, with one more key, `sprt`.

        That has `elo0`, `elo1` and `model`, or else `on`, `points0`, `points1` and `luck`; and then `alpha`,
        `beta`, `bounds`, `pairs`, `llr` and `accepted`.
        """
        return self.results.to_dict() | {"sprt": self._test.to_dict() | {"bounds": list(self.bounds)}}

    def _verdict(self) -> str:
        test, evidence = self._test, self._test.evidence
        (lower, upper), (lead0, lead1) = self.bounds, evidence.leads
        outcome = {
            "H1": f"H1 accepted: the first agent's advantage is more like {lead1:g} than {lead0:g}.",
            "H0": f"H0 accepted: the first agent's advantage is more like {lead0:g} than {lead1:g}.",
            None: "Undecided. Allow more pairs to play on.",
        }[self.accepted]
        counts = f" {evidence.counts}" if isinstance(evidence, Wins) else ""
        return (
            f"{evidence.title}: H0 {lead0:g}, H1 {lead1:g}, alpha {test.alpha:g}, beta {test.beta:g}\n"
            f"LLR {self.llr:.2f}, bounds ({lower:.2f}, {upper:.2f}), after {self.pairs:,} pairs{counts}\n"
            f"{outcome}"
        )

    def __repr__(self) -> str:
        return f"{self.results!r}\n{self._verdict()}"


def sprt(
    new: object,
    old: object,
    *,
    on: Literal["wins", "points"] = "wins",
    elo0: float | None = None,
    elo1: float | None = None,
    model: Literal["normalized", "logistic"] | None = None,
    points0: float | None = None,
    points1: float | None = None,
    alpha: float = 0.05,
    beta: float = 0.05,
    pairs: int = 1_000_000,
    unit: str = "match",
    rules: Rules | str | None = None,
    scores: Sequence[int] = (0, 0),
    seed: int = 0,
    luck: bool = False,
    timeout: float = 30,
    db: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> SprtResult:
    """Plays `new` against `old` until the games show which of two leads `new` is more likely to have.

    The smaller lead is the hypothesis H0, and the larger is H1. The test looks after every pair, and from
    1,000 pairs on at steps of 0.1%. The keywords that are not listed here are those of `tournament`.

    Args:
        new: Any agent that `tournament` takes.
        old: The same.
        on: What the leads are in. "points" needs far fewer games, above all with `luck`. It uses the normal
            approximation, from 20 pairs on.
        elo0: On wins, the lead under H0, in Elo: by default 0.
        elo1: The lead under H1: by default 5.
        model: Which Elo those are: by default "normalized".
        points0: On points, the lead under H0, in points a deal: by default 0.
        points1: The lead under H1: by default 5.
        alpha: The chance of accepting H1 when H0 holds.
        beta: The chance of accepting H0 when H1 holds.
        pairs: Give up after so many mirrored pairs.
        db: An SQLite file for the deals. The same call resumes it, with the same hypotheses only.
    """
    if on not in ("wins", "points"):
        raise ValueError(f"a test is on 'wins' or on 'points'; got {on!r}")
    others = (
        {"points0": points0, "points1": points1}
        if on == "wins"
        else {"elo0": elo0, "elo1": elo1, "model": model}
    )
    if misplaced := [name for name, value in others.items() if value is not None]:
        raise ValueError(f"{misplaced[0]} is for a test on {'points' if on == 'wins' else 'wins'}")
    pairs = whole_number("pairs", pairs, 1, MOST_PAIRS)
    lead0, lead1 = (elo0, elo1) if on == "wins" else (points0, points1)
    leads = float(lead0 or 0), float(5 if lead1 is None else lead1)
    evidence = Wins(*leads, model or "normalized") if on == "wins" else Points(*leads, bool(luck))
    test = SequentialTest(evidence, alpha, beta)
    plan = Plan.checked(
        [new, old], unit=unit, rules=rules, scores=scores, seed=seed, timeout=timeout, luck=luck
    ).of_two()

    def note() -> str:
        return "LLR {:.2f} ({:.2f}, {:.2f})".format(test.llr, *test.bounds)

    with (
        opened(plan.surveyed(db), db, workers, scheduler, test) as run,
        progress_bar(note=note, shown=progress) as bar,
    ):
        results = run.play(pairs, bar)
    return SprtResult(test.accepted, test.pairs, evidence.llr(), test.bounds, results, test)
