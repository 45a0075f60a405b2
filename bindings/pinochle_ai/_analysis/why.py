"""Where the difference between two actions comes from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pinochle_ai._analysis.moves import DECLARATIONS, meld_name
from pinochle_ai._analysis.threads import in_threads
from pinochle_ai._common.intervals import Estimate, Z, mean_of
from pinochle_ai._engine import Action, Agent, View, derive_seed, meld_points, what_if_endings

PARTS = ("your melds", "their melds", "card points", "the playoff")
_WORLDS = 400
_SHARES = 4  # of those worlds, for as many threads
_LEAST_CHANGE = 0.05  # in a meld's chance, to be worth a sentence
_MOST_REASONS = 2


@dataclass(frozen=True)
class Why:
    """What an action gains over another, by its sources. Printing it gives sentences.

    The first four are in points, for the player who acts, and add up to the whole gain. Each is a pair of its
    `mean` and its `error`, which is half of the 95% interval.

    Attributes:
        own_melds: The gain from that player's melds and dixes.
        their_melds: The gain from the opponent's: positive if the opponent melds less.
        cards: The gain from the cards won in tricks 1 to 12.
        playoff: The gain from the cards won in tricks 13 to 24.
        reasons: The one or two melds that matter most, as in "keeps a 38% chance of kings, against 5%".
    """

    own_melds: Estimate
    their_melds: Estimate
    cards: Estimate
    playoff: Estimate
    reasons: tuple[str, ...]

    def _parts(self) -> dict[str, Estimate]:
        return dict(zip(PARTS, (self.own_melds, self.their_melds, self.cards, self.playoff), strict=True))

    def __str__(self) -> str:
        parts = (
            f"{name} {mean:+z.0f}" + (f" +-{error:.0f}" if 0.5 < error < math.inf else "")
            for name, (mean, error) in self._parts().items()
        )
        return f"{self._sentence()} Points gained: {', '.join(parts)}.".lstrip()

    def _sentence(self) -> str:
        return f"It {', and '.join(self.reasons)}." if self.reasons else ""


def why_from(
    views: Sequence[View], parts: NDArray[Any], declared: NDArray[Any], gain: Estimate | None = None
) -> Why:
    """`parts` has the four gains of each independent sample, and `declared` is as `what_if_endings` gives it.

    `gain` is a surer figure for their sum. Each part then takes the share of the correction that it has in
    the sum's noise, as with a control variate.
    """
    totals = parts.sum(axis=1)
    spread = totals - totals.mean()
    shares = spread @ parts / (spread @ spread) if gain and spread.any() else np.zeros(len(PARTS))
    mean, error = gain if gain and spread.any() else (0, 0)
    own, their, cards, playoff = (
        Estimate(found.mean, math.hypot(found.error, share * error if share else 0))
        for part, share in zip(parts.T, shares.tolist(), strict=True)
        for found in [mean_of((part - share * (totals - mean)).tolist())]
    )
    is_gain = (gain.mean if gain else totals.mean()) >= 0
    return Why(own, their, cards, playoff, _reasons(views, declared, is_gain))


def _reasons(views: Sequence[View], declared: NDArray[Any], is_gain: bool) -> tuple[str, ...]:
    """Those that point the same way as the whole."""
    view, found = views[0], []
    is_one_trump = all(other.trump == view.trump for other in views)  # or a marriage's suit says nothing
    melds = [meld for meld in DECLARATIONS if is_one_trump or ":" not in str(meld)]
    if view.rules.options["played_dix_scores"]:  # so it need not be declared
        melds.remove(Action("dix"))
    for meld in melds:
        made = (declared >> np.uint64(int(meld)) & np.uint64(1)).astype(float)
        changes = made[:, 0] - made[:, 1]
        for side, sign in enumerate((1, -1) if is_gain else (-1, 1)):
            now, otherwise = made[:, :, side].mean(axis=0).tolist()
            noise = Z * changes[:, side].std() / math.sqrt(len(made))
            if sign * (now - otherwise) > max(noise, _LEAST_CHANGE):
                worth = abs(now - otherwise) * meld_points(view.rules, meld, view.trump)
                found.append((worth, _reason(meld_name(meld), side, now, otherwise)))
    return tuple(reason for _, reason in sorted(found, reverse=True)[:_MOST_REASONS])


def _reason(meld: str, side: int, now: float, otherwise: float) -> str:
    if side or now < otherwise:
        change = f"{'cuts' if now < otherwise else 'raises'} {('your', 'their')[side]} chance"
        return f"{change} of {meld} from {otherwise:.0%} to {now:.0%}"
    share = f"{now:.0%}"
    article = "an" if share.startswith("8") or share in ("11%", "18%") else "a"
    if share == "100%":
        return f"makes sure of {meld}" + f", which you would otherwise get {otherwise:.0%} of the time" * (
            otherwise >= 0.005
        )
    return f"keeps {article} {share} chance of {meld}" + f", against {otherwise:.0%}" * (otherwise >= 0.005)


def can_explain(spec: str) -> bool:
    """Another search's figures come from other play, which these rollouts would not explain."""
    agent = Agent(spec, 0)
    return agent.options["rollout"] == "policy" and not agent.cheats


def why(view: View, action: Action, other: Action, gain: Estimate | None, seed: int = 0) -> Why | None:
    """A search's rollouts stop at the value network, which cannot say why. These are played to the end.

    There is nothing to split in the playoff.
    """
    if view.upcard is None:
        return None
    policy = Agent("policy", 0)
    worlds = view.worlds(_WORLDS, seed, inference=True) if view.history else []

    def endings(share: int) -> tuple[NDArray[Any], NDArray[Any]]:
        own = worlds[share::_SHARES] or _WORLDS // _SHARES
        return what_if_endings(view, [action, other], policy, policy, own, derive_seed(seed, share), False)

    figures, declared = map(np.concatenate, zip(*in_threads(endings, range(_SHARES)), strict=True))
    return why_from([view], figures[:, 0, 2:] - figures[:, 1, 2:], declared, gain)
