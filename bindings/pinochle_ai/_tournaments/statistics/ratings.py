"""One Bradley-Terry fit of the whole field."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pinochle_ai import stats
from pinochle_ai._common.intervals import (
    ELO_PER_LOGIT,
    Interval,
    Moments,
    Unbounded,
    Z,
    moments,
    padded,
    short_of_certain,
)

_Array = NDArray[np.float64]
# For two agents, how many pairs gave the first 0 to 4 half wins.
_Counts = Mapping[tuple[int, int], Sequence[int]]
_Links = Mapping[int, set[int]]
# By whether the games set a rating's low end, and its high end.
_OPEN_ENDS: dict[tuple[bool, bool], Unbounded] = {
    (True, True): None,
    (True, False): "above",
    (False, True): "below",
    (False, False): "both",
}


class Dependence(NamedTuple):
    """What makes a pairing's pairs tell less than as many independent ones would."""

    share: float = 1  # of them that an interval may count
    decks: Sequence[
        tuple[int | str, int]
    ] = ()  # each one's decks and half wins, if other pairings may have those


_Dependences = Mapping[tuple[int, int], Dependence]


def fit(
    counts: _Counts, anchor: int, dependences: _Dependences | None = None
) -> dict[int, tuple[float, Interval, Unbounded]]:
    """The Elo above the anchor of each other agent that pairings connect to it.

    A gap is finite only between agents who each took games, at some remove, from the other (Ford 1957).
    So the anchor's own group is fitted by itself, and everyone else gets at most a bound.
    """
    dependences = dependences or dict.fromkeys(counts, Dependence())
    took, gave = _games_taken(counts)
    floored, capped = _reached(gave, anchor), _reached(took, anchor)
    group = floored & capped
    inside = {pairing: row for pairing, row in counts.items() if group.issuperset(pairing)}
    ratings = _joint(inside, anchor, dependences)
    if len(inside) < len(counts):
        ratings = _joint(counts, anchor, dependences) | ratings
    links = _both_ways(inside)
    found: dict[int, tuple[float, Interval, Unbounded]] = {}
    for agent, (elo, (low, high)) in ratings.items():
        direct = list(counts.get((agent, anchor), counts.get((anchor, agent), ())[::-1]))
        # Where their own pairing is all that bounds the gap, the two tables must not disagree about it.
        if direct and (agent not in group or _is_only_link(links, agent, anchor)):
            share = dependences[(agent, anchor) if (agent, anchor) in counts else (anchor, agent)].share
            own_low, own_high = stats._elo(direct, share).elo_interval
            low = own_low if agent in floored else low
            high = own_high if agent in capped else high
        unbounded = _OPEN_ENDS[agent in floored, agent in capped]
        elo = max(elo, low) if unbounded == "above" else min(elo, high) if unbounded == "below" else elo
        found[agent] = elo, (min(low, elo), max(high, elo)), unbounded
    return found


def best_anchor(counts: _Counts) -> int:
    """The last agent of the largest group that is linked by more than sweeps."""
    took, gave = _games_taken(counts)
    left, groups = {agent for pairing in counts for agent in pairing}, [(0, 0)]
    while left:
        group = _reached(took, last := max(left)) & _reached(gave, last)
        groups.append((len(group), last))
        left -= group
    return max(groups)[1]


def _games_taken(counts: _Counts) -> tuple[_Links, _Links]:
    """From whom each agent took a game or a draw, and to whom it gave one."""
    took, gave = defaultdict[int, set[int]](set), defaultdict[int, set[int]](set)
    for (a, b), row in counts.items():
        for taker, giver, games in ((a, b, row[1:]), (b, a, row[:4])):
            if any(games):
                took[taker].add(giver)
                gave[giver].add(taker)
    return took, gave


def _both_ways(pairings: Iterable[tuple[int, int]]) -> _Links:
    links = defaultdict[int, set[int]](set)
    for a, b in pairings:
        links[a].add(b)
        links[b].add(a)
    return links


def _is_only_link(links: _Links, agent: int, anchor: int) -> bool:
    return anchor not in _reached({**links, agent: links[agent] - {anchor}}, agent)


def _reached(links: _Links, start: int) -> set[int]:
    reached, edge = {start}, {start}
    while edge := set[int]().union(*(links.get(agent, ()) for agent in edge)) - reached:
        reached |= edge
    return reached


def _joint(counts: _Counts, anchor: int, dependences: _Dependences) -> dict[int, tuple[float, Interval]]:
    """A pair's two games are not independent, so the intervals come from the sandwich estimate, with each
    pairing's own variance over pairs. They cover those of both the counts and the padded counts.
    """
    rated = sorted(_reached(_both_ways(counts), anchor) - {anchor})
    if not rated:
        return {}
    firsts, seconds = np.array(list(counts)).T[:, :, None] == rated
    design = firsts.astype(float) - seconds
    # An agent's pairings share one pairing's imagined games, or a large field would be pulled together.
    opponents = Counter(agent for pairing in counts for agent in pairing)
    shares = [1 / min(opponents[a], opponents[b]) for a, b in counts]
    own = [dependences[pairing] for pairing in counts]
    seen, widened = [], []
    for row, share, (counted, _) in zip(counts.values(), shares, own, strict=True):
        pairs, mean, variance = moments(row)
        seen.append(Moments(counted * pairs, short_of_certain(mean, pairs, share / 4), variance))
        widened.append(moments(padded([counted * count for count in row], share)))
    (strengths, errors), (centres, padded_errors) = (
        _estimate(design, seen, own),
        _estimate(design, widened, own),
    )
    lows = np.minimum(centres - padded_errors, strengths - errors)
    highs = np.maximum(centres + padded_errors, strengths + errors)
    rows = (ELO_PER_LOGIT * np.array([strengths, lows, highs]).T).tolist()
    return {agent: (elo, (low, high)) for agent, (elo, low, high) in zip(rated, rows, strict=True)}


def _estimate(
    design: _Array, pairings: Sequence[Moments], dependences: Sequence[Dependence]
) -> tuple[_Array, _Array]:
    """Strengths in logits, and half the widths of their intervals."""
    pairs, scores, variances = np.array(pairings, dtype=float).T
    strengths, curvature = _maximise(design, pairs, scores)
    influence = np.linalg.solve(curvature, design.T)
    apart = influence**2 @ (pairs * variances)
    # Pairs on the same decks are one cluster, in whichever pairings they are.
    numbers = {
        deck: n for n, deck in enumerate(sorted({deck for one in dependences for deck, _ in one.decks}))
    }
    by_deck = np.zeros((len(numbers), len(strengths)))
    for own, (share, decks) in zip(influence.T, dependences, strict=True):
        if decks:
            wins = np.array([half_wins for _, half_wins in decks]) / 4
            np.add.at(
                by_deck, [numbers[deck] for deck, _ in decks], np.outer(share * (wins - wins.mean()), own)
            )
    together = (by_deck**2).sum(axis=0) * len(numbers) / max(1, len(numbers) - 1)
    return strengths, Z * np.sqrt(np.maximum(apart, together))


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
