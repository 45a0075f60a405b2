"""What a tournament found, summed from its store."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Self

from pinochle_ai import stats
from pinochle_ai._common.intervals import SWING, Estimate, Interval, Unbounded, ratio_of, share_under_stopping
from pinochle_ai._common.text import printable
from pinochle_ai._engine import Deal
from pinochle_ai._storage.store import Run, Store, forfeit_points
from pinochle_ai._tournaments.statistics.ratings import Dependence, best_anchor, fit
from pinochle_ai._tournaments.statistics.searches import Searches, searches_in

_MOST_REASONS = 5


@dataclass(frozen=True)
class Pairing:
    """The result of two agents' games, from the side of the first, `a`.

    Each interval is 95%, as (low, high). Any other two-item tuple holds a's figure and then b's.

    Attributes:
        a: The first agent's name.
        b: The second's.
        cheats: Whether each saw every card.
        pairs: The mirrored pairs played.
        deals: The deals in them.
        counts: How many pairs gave a 0, 1/2, 1, 1 1/2 and 2 wins.
        score: a's share of the wins, from 0 to 1. A draw counts half.
        score_interval: The normal interval of `counts`, as in fastchess. Until 30 pairs have been won twice
            and 30 lost twice, up to two wins and two losses are added for it (Agresti and Coull 1998).
        elo: That share as a lead in Elo.
        elo_interval: The same for its interval.
        nelo: Normalised Elo: the lead in units of the results' own spread.
        nelo_interval: By the delta method, widened for kinds of pair that have been rare.
        los: The likelihood of superiority: the chance that a is the stronger, from 0 to 1.
        points_per_deal: a's points less b's, over all deals. A forfeit counts as the worst possible deal.
        points_per_deal_interval: Student's interval for that ratio. Where many pairs tie, it is widened for
            skew and for a kind of pair that has not come up yet.
        forfeited: The games that each gave up.
        meld_points: Each one's points a deal from melds.
        dix_points: The same from dixes.
        card_points: The same from cards won.
        ms_per_action: Each one's milliseconds an action, by the wall clock.
        elo_unbounded: If one side won every game, the open end of `elo_interval`: "above" or "below". That
            end is a placeholder, and `elo` is as if a quarter of a game had gone the other way. Else None.
        nelo_unbounded: The same for `nelo_interval`.
        points_less_luck: `points_per_deal` with the luck taken out, if every pair's luck has been worked out.
        points_less_luck_interval: Its interval, or None.
        iterations_per_move: Each one's iterations in the moves that it searched, or None.
        processor_ms_per_move: The processor time of its first thread in those moves, or None.
    """

    a: str
    b: str
    cheats: tuple[bool, bool]
    pairs: int
    deals: int
    counts: tuple[int, ...]
    score: float
    score_interval: Interval
    elo: float
    elo_interval: Interval
    nelo: float
    nelo_interval: Interval
    los: float
    points_per_deal: float
    points_per_deal_interval: Interval
    forfeited: tuple[int, int]
    meld_points: tuple[float, float]
    dix_points: tuple[float, float]
    card_points: tuple[float, float]
    ms_per_action: tuple[float, float] = field(compare=False)
    elo_unbounded: Unbounded = None
    nelo_unbounded: Unbounded = None
    points_less_luck: float | None = None
    points_less_luck_interval: Interval | None = None
    iterations_per_move: tuple[float | None, float | None] = field(default=(None, None), compare=False)
    processor_ms_per_move: tuple[float | None, float | None] = field(default=(None, None), compare=False)


@dataclass(frozen=True)
class Rating:
    """An agent's strength from all the games together, by a Bradley-Terry fit with sandwich errors.

    Attributes:
        agent: Its name.
        cheats: Whether it saw every card.
        elo: Its advantage in Elo over the anchor, which is the agent rated 0.
        elo_interval: The 95% interval, or None for the anchor.
        elo_unbounded: If only pairings in which one side won every game link it to the anchor, the open ends
            of that interval: "above", "below" or "both". They and `elo` are then placeholders. Else None.
    """

    agent: str
    cheats: bool
    elo: float
    elo_interval: Interval | None
    elo_unbounded: Unbounded = None


@dataclass(frozen=True)
class Forfeit:
    """The games that an agent lost by one kind of fault.

    Attributes:
        agent: Its name.
        reason: What it did. An agent's five commonest reasons are listed, and then the rest as one.
        games: How many.
        record: The deal of one such game up to the fault, as that agent saw it, for `parse_record`.
    """

    agent: str
    reason: str
    games: int
    record: str = field(default="", repr=False)


def anchor_index(names: list[str], anchor: str | None) -> int | None:
    if anchor is not None and printable(anchor) not in names:
        raise ValueError(f"the anchor {anchor!r} is none of the agents: {', '.join(names)}")
    return None if anchor is None else names.index(printable(anchor))


@dataclass(frozen=True)
class Findings:
    config: dict[str, Any]
    runs: list[Run]
    played: dict[tuple[int, int], Pairing]  # by the agents' numbers
    forfeits: list[Forfeit]
    forfeit_points: int
    ratings: list[Rating]  # best first
    searches: dict[int, Searches]  # by agent
    is_stopped: bool  # by a sequential test, in any pairing

    @classmethod
    def read(cls, store: Store, pairs: int, anchor: str | None) -> Self:
        """Of each pairing's first `pairs`."""
        stops = [min(pairs, store.checked_pairs(index)) for index in range(len(store.pairings))]
        played, dependences, searches = {}, {}, dict[int, Searches]()
        for index, (agents, stop) in enumerate(zip(store.pairings, stops, strict=True)):
            if stop:
                sides, dependences[agents] = searches_in(store, index, stop), _dependence(store, index, stop)
                played[agents] = _pairing(store, index, stop, sides, dependences[agents].share)
                for agent, own in zip(agents, sides, strict=True):
                    if own:
                        searches[agent] = own.plus(searches.get(agent))
        forfeits, counts = _forfeits(store, stops), {agents: one.counts for agents, one in played.items()}
        store.check_numbering()
        if (zero := anchor_index(store.names, anchor)) is None:
            zero = best_anchor(counts) if counts else len(store.names) - 1
        fitted = sorted(
            {**fit(counts, zero, dependences), zero: (0.0, None, None)}.items(),
            key=lambda one: (-one[1][0], one[0]),
        )
        ratings = [Rating(store.names[n], store.config["agents"][n]["cheats"], *found) for n, found in fitted]
        return cls(
            store.config,
            store.runs(),
            played,
            forfeits,
            forfeit_points(store.rules),
            ratings,
            searches,
            bool(store.stopped),
        )

    @property
    def has_luck(self) -> bool:
        return any(pairing.points_less_luck is not None for pairing in self.played.values())

    def time_warnings(self) -> list[str]:
        agents = ((self.config["agents"][number], own) for number, own in sorted(self.searches.items()))
        return [text for agent, own in agents for text in own.warnings(agent)]


def _unit(store: Store) -> str:
    """What tells the decks of the pairs `p` apart. Merged files and given decks may repeat one."""
    if "decks" in store.config:
        own = "WHERE pairing = p.pairing AND pair = p.pair"
        return f"coalesce((SELECT deck FROM deals {own} AND deal = 0), (SELECT deck FROM forfeits {own}))"
    return "seed" if "seeds" in store.config else "pair"


def _dependence(store: Store, index: int, stop: int) -> Dependence:
    sql = f"SELECT {_unit(store)}, half_wins FROM pairs AS p WHERE pairing = ? AND pair < ?"
    decks = store.query(sql, [index, stop]) if store.shares_decks else []
    # Kish's design effect, as if the pairs on one deck all ended alike.
    share = stop / (sum(pairs**2 for pairs in Counter(deck for deck, _ in decks).values()) or stop)
    return Dependence(share * (share_under_stopping(share * stop) if index in store.stopped else 1), decks)


def _points(store: Store, index: int, stop: int, margin: str) -> Estimate:
    """A deal, by this expression for a pair's."""
    rows = f"{store.outcomes()} AS p WHERE pairing = ? AND pair < ?"
    if (unit := _unit(store)) != "pair":
        rows, margin = (
            f"(SELECT total({margin}) AS margin, sum(deals) AS deals FROM {rows} GROUP BY {unit})",
            "margin",
        )
    found = store.query(f"SELECT {margin}, deals, count(*) FROM {rows} GROUP BY 1, 2", [index, stop])
    if not all(abs(points) < 1e12 for points, _, _ in found):
        raise store.damaged("its luck cannot be read")
    mean, error = ratio_of(samples := {(points, deals): times for points, deals, times in found}, SWING)
    return Estimate(
        mean, error / math.sqrt(share_under_stopping(sum(samples.values())) if index in store.stopped else 1)
    )


def _pairing(
    store: Store, index: int, stop: int, searches: tuple[Searches | None, ...], share: float
) -> Pairing:
    rows = "WHERE pairing = ?1 AND pair < ?2"
    counts = dict(store.query(f"SELECT half_wins, count(*) FROM pairs {rows} GROUP BY 1", [index, stop]))
    lost = dict(
        store.query(f"SELECT seat IS NOT game, count(*) FROM forfeits {rows} GROUP BY 1", [index, stop])
    )
    [(deals, unforfeited, *sums)] = store.query(
        f"""SELECT sum(deals), total(NOT forfeited), total(meld_points_a), total(meld_points_b),
            total(dix_points_a), total(dix_points_b), total(card_points_a), total(card_points_b),
            total(seconds_a), total(seconds_b), total(actions_a), total(actions_b)
        FROM pairs {rows}""",
        [index, stop],
    )
    # A forfeit is a deal without points for the agent at fault.
    forfeited = lost.get(0, 0), lost.get(1, 0)
    melds, dixes, cards = (
        (sums[n] / max(1, deals + forfeited[0]), sums[n + 1] / max(1, deals + forfeited[1]))
        for n in (0, 2, 4)
    )
    # A file may lack the luck of their pairs with a forfeit.
    [(with_luck, whole_with_luck)] = store.query(
        f"""SELECT count(*), total(NOT forfeited)
        FROM {store.table("luck")} JOIN pairs USING (pairing, pair) {rows}""",
        [index, stop],
    )
    has_luck = with_luck and whole_with_luck == unforfeited
    points = _points(store, index, stop, "margin")
    less_luck = _points(store, index, stop, "margin - coalesce(luck, 0)") if has_luck else None
    a, b = (store.config["agents"][agent] for agent in store.pairings[index])
    pentanomial, (first, second) = tuple(counts.get(wins, 0) for wins in range(5)), searches
    return Pairing(
        a=a["name"],
        b=b["name"],
        cheats=(a["cheats"], b["cheats"]),
        pairs=stop,
        deals=deals,
        counts=pentanomial,
        **{
            name: value
            for name, value in vars(stats._elo(pentanomial, share)).items()
            if name != "nelo_error"
        },
        points_per_deal=points.mean,
        points_per_deal_interval=points.interval,
        forfeited=forfeited,
        meld_points=melds,
        dix_points=dixes,
        card_points=cards,
        ms_per_action=(1000 * sums[6] / max(1, sums[8]), 1000 * sums[7] / max(1, sums[9])),
        points_less_luck=less_luck and less_luck.mean,
        points_less_luck_interval=less_luck and less_luck.interval,
        iterations_per_move=(first and first.iterations_per_move, second and second.iterations_per_move),
        processor_ms_per_move=(
            first and first.processor_ms_per_move,
            second and second.processor_ms_per_move,
        ),
    )


def _forfeits(store: Store, stops: list[int]) -> list[Forfeit]:
    """Each agent's commonest reasons: there may be as many different ones as games."""
    reasons = [Counter[str]() for _ in store.names]
    examples: dict[tuple[str, str], list[Any]] = {}
    spoilt = {pairing for (pairing,) in store.query("SELECT DISTINCT pairing FROM forfeits")}
    for pairing in sorted(spoilt & set(range(len(stops)))):
        # SQLite takes the other columns from the row of the minimum.
        for by_b, reason, games, _, *example in store.query(
            "SELECT seat IS NOT game, CAST(reason AS TEXT), count(*), min(2 * pair + game),"
            " seat, dealer, scores_0, scores_1, deck, actions FROM forfeits"
            " WHERE pairing = ? AND pair < ? GROUP BY 1, 2",
            [pairing, stops[pairing]],
        ):
            reasons[store.pairings[pairing][by_b]][reason or ""] += games
            examples.setdefault((store.names[store.pairings[pairing][by_b]], reason or ""), example)
    forfeits = []
    for name, own in zip(store.names, reasons, strict=True):
        commonest = sorted(own.items(), key=lambda item: (-item[1], item[0]))[:_MOST_REASONS]
        forfeits += [
            Forfeit(name, reason, games, _record(store, examples[name, reason]))
            for reason, games in commonest
        ]
        if rest := own.total() - sum(games for _, games in commonest):
            forfeits.append(Forfeit(name, "other reasons", rest))
    return forfeits


def _record(store: Store, row: list[Any]) -> str:
    seat, dealer, *scores, deck, actions = row
    try:
        deal = Deal(deck=deck, rules=store.rules, dealer=dealer, scores=scores)
        for action in str(actions).split():
            deal.apply(action)
        return deal.view(seat).to_record()
    except (ValueError, TypeError):  # a damaged deal spoils no figure
        return ""
