"""What a tournament found, summed from its store."""

import json
from contextlib import closing, nullcontext
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from pinochle_ai import stats
from pinochle_ai._extras import require
from pinochle_ai._intervals import Interval, MarginSums, points_per_deal
from pinochle_ai._tournaments import export
from pinochle_ai._tournaments.plan import MOST_PAIRS
from pinochle_ai._tournaments.store import Store

if TYPE_CHECKING:
    import pandas

_JSON_FORMAT = 1
_MOST_REASONS = 5


@dataclass(frozen=True)
class Pairing:
    """Two agents' result from a's side, with 95% intervals over mirrored pairs. Tuples hold a's, then b's.

    Points and times leave out pairs with a forfeit, and are None if that leaves nothing.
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
    points_per_deal: float | None
    points_per_deal_interval: Interval | None
    meld_points: tuple[float, float] | None
    dix_points: tuple[float, float] | None
    card_points: tuple[float, float] | None
    ms_per_action: tuple[float, float] | None = field(compare=False)


@dataclass(frozen=True)
class Rating:
    """Elo above the anchor in the joint fit. The anchor itself has no interval."""

    agent: str
    cheats: bool
    elo: float
    elo_interval: Interval | None


@dataclass(frozen=True)
class Forfeit:
    """How many games an agent lost for one reason."""

    agent: str
    reason: str
    games: int


def anchor_index(names: list[str], anchor: str | None) -> int:
    if anchor is not None and anchor not in names:
        raise ValueError(f"the anchor {anchor!r} is none of the agents: {', '.join(names)}")
    return len(names) - 1 if anchor is None else names.index(anchor)


class Results:
    """A tournament's `pairings`, `ratings` (best first) and `forfeits`. Printing it gives the table."""

    def __init__(self, store: Store, pairs: int = MOST_PAIRS, anchor: str | None = None) -> None:
        self._config, self._pairs = store.config, pairs
        # A file is opened again when needed; a temporary database lasts as long as this object.
        self._source: Path | Store | None = store.path.absolute() if store.path else store
        [(self._seconds,)] = store.query("SELECT total(seconds) FROM runs")
        played = {
            agents: pairing
            for index, agents in enumerate(store.pairings)
            if (pairing := _pairing(store, index, pairs))
        }
        self.pairings: list[Pairing] = list(played.values())
        self.ratings: list[Rating] = _ratings(store, played, anchor_index(store.names, anchor))
        self.forfeits: list[Forfeit] = _forfeits(store, pairs)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints. Only its `timing` depends on the machine."""
        pairings = [asdict(pairing) for pairing in self.pairings]
        times = [{"a": p["a"], "b": p["b"], "ms_per_action": p.pop("ms_per_action")} for p in pairings]
        summary = {
            "format": _JSON_FORMAT,
            **self._config,
            "pairings": pairings,
            "ratings": [asdict(rating) for rating in self.ratings],
            "forfeits": [asdict(forfeit) for forfeit in self.forfeits],
            "timing": {"seconds": self._seconds, "pairings": times},
        }
        return dict(json.loads(json.dumps(summary, allow_nan=False)))

    def to_frame(self, table: str = "deals") -> "pandas.DataFrame":
        """A pandas frame of the "deals" (with an export's columns), the "pairings" or the "ratings"."""
        if table not in ("deals", "pairings", "ratings"):
            raise ValueError(f"unknown table {table!r}; the tables are deals, pairings and ratings")
        if table != "deals":
            return cast("pandas.DataFrame", require("pandas", extra="data").DataFrame(getattr(self, table)))
        if self._source is None:
            raise ValueError("a copy of the results has the deals only if the tournament was given a db")
        with (
            nullcontext(self._source)
            if isinstance(self._source, Store)
            else closing(Store(self._source)) as store
        ):
            return cast("pandas.DataFrame", export.frame(store, self._pairs))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | ({"_source": None} if isinstance(self._source, Store) else {})

    def __repr__(self) -> str:
        from pinochle_ai._tournaments.tables import as_text

        return as_text(self)


def _pairing(store: Store, index: int, pairs: int) -> Pairing | None:
    # One query, so that its figures agree while another run is writing.
    groups = store.query(
        """SELECT half_wins, forfeited, count(*), sum(margin), sum(deals),
            total(margin * margin), sum(margin * deals), sum(deals * deals),
            sum(meld_points_a), sum(meld_points_b), sum(dix_points_a), sum(dix_points_b),
            sum(card_points_a), sum(card_points_b),
            sum(seconds_a), sum(seconds_b), sum(actions_a), sum(actions_b)
        FROM pairs WHERE pairing = ? AND pair < ? GROUP BY half_wins, forfeited""",
        [index, pairs],
    )
    if not groups:
        return None
    counts = tuple(sum(group[2] for group in groups if group[0] == half_wins) for half_wins in range(5))
    sums = [sum(column) for column in zip(*(group[2:] for group in groups if not group[1]), strict=True)]
    points = interval = melds = dixes = cards = ms_per_action = None
    if sums:
        margins = MarginSums(*map(int, sums[:6]))
        points, interval = points_per_deal(margins)
        melds, dixes, cards = ((sums[n] / margins.deals, sums[n + 1] / margins.deals) for n in (6, 8, 10))
        ms_per_action = (1000 * sums[12] / max(1, sums[14]), 1000 * sums[13] / max(1, sums[15]))
    a, b = (store.config["agents"][agent] for agent in store.pairings[index])
    return Pairing(
        a=a["name"],
        b=b["name"],
        cheats=(a["cheats"], b["cheats"]),
        pairs=sum(counts),
        deals=sum(group[4] for group in groups),
        counts=counts,
        **{name: value for name, value in vars(stats.elo(counts)).items() if name != "nelo_error"},
        points_per_deal=points,
        points_per_deal_interval=interval,
        meld_points=melds,
        dix_points=dixes,
        card_points=cards,
        ms_per_action=ms_per_action,
    )


def _ratings(store: Store, played: dict[tuple[int, int], Pairing], anchor: int) -> list[Rating]:
    from pinochle_ai._tournaments.ratings import fit  # needs NumPy

    fitted = {
        **fit({agents: pairing.counts for agents, pairing in played.items()}, anchor),
        anchor: (0.0, None),
    }
    agents = store.config["agents"]
    ratings = [Rating(agents[n]["name"], agents[n]["cheats"], *fitted[n]) for n in sorted(fitted)]
    return sorted(ratings, key=lambda rating: -rating.elo)


def _forfeits(store: Store, pairs: int) -> list[Forfeit]:
    """Each agent's commonest reasons: there may be as many different ones as games."""
    offences = """FROM forfeits JOIN pairings USING (pairing)
        WHERE pair < ? AND CASE WHEN seat = game THEN a ELSE b END = ?"""
    forfeits = []
    for name in store.names:
        reasons = store.query(
            f"SELECT reason, count(*), sum(count(*)) OVER () {offences}"
            " GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ?",
            [pairs, name, _MOST_REASONS],
        )
        forfeits += [Forfeit(name, reason, games) for reason, games, _ in reasons]
        if reasons and (rest := reasons[0][2] - sum(games for _, games, _ in reasons)):
            forfeits.append(Forfeit(name, "other reasons", rest))
    return forfeits
