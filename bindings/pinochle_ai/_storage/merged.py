"""Several tournaments as one temporary store of their pairs, without the deals."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import Any

from pinochle_ai._agents.entrant import MOST_AGENTS, unused_name
from pinochle_ai._storage import configs
from pinochle_ai._storage.store import Row, Store

_Agent = dict[str, Any]


def merged(given: Sequence[Store]) -> Store:
    """The same agents are one, and so are the same games. A pair's `seed` stands for its decks."""
    by_path = {store.path.resolve(): store for store in given if store.path}
    stores = [by_path[path] for path in sorted(by_path)]  # so that the order given decides nothing
    first, agents = stores[0].config, list[_Agent]()
    for store in stores[1:]:
        if change := configs.difference_in_conditions(first, store.config):
            raise ValueError(f"{stores[0].path} cannot be rated together with {store.path}: {change}")
    numbers = [_entered(store.config["agents"], agents) for store in stores]
    if len(agents) > MOST_AGENTS:
        raise ValueError(f"a report takes at most {MOST_AGENTS} agents, and these files have {len(agents)}")
    seeds = sorted({store.config["seed"] for store in stores})
    whole = Store(None, first | {"agents": agents, "gauntlet": False, "seeds": seeds})
    whole.shares_decks, whole.stopped = True, set()
    places = {pairing: number for number, pairing in enumerate(whole.pairings)}
    seen: dict[int, dict[object, int]] = {}
    with whole.transaction() as connection:
        for store, own in zip(stores, numbers, strict=True):
            connection.executemany("INSERT INTO runs VALUES (NULL, ?, ?, ?, ?)", store.runs())
            for index, (a, b) in enumerate(store.pairings):
                place = places[min(own[a], own[b]), max(own[a], own[b])]
                whole.stopped |= {place} if index in store.stopped else set()
                _copy(store, index, whole, place, seen.setdefault(place, {}), swaps=own[a] > own[b])
    return whole


def _entered(own: list[_Agent], agents: list[_Agent]) -> list[int]:
    """Their places among `agents`, which the new ones join."""
    places: list[int] = []
    for agent in own:
        same = (
            n
            for n, other in enumerate(agents)
            if n not in places and configs.are_one(agent, other | {"name": other["given"]})
        )
        if (place := next(same, len(agents))) == len(agents):
            name = unused_name(agent["name"], {other["name"] for other in agents})
            agents.append(agent | {"name": name, "given": agent["name"]})
        places.append(place)
    return places


def _copy(
    store: Store, pairing: int, whole: Store, place: int, seen: dict[object, int], *, swaps: bool
) -> None:
    """`seen` numbers the pairs that `whole` has, by their games."""
    stop, numbers, repeats = store.checked_pairs(pairing), dict[int, int](), Counter[bytes]()
    for (pair,) in store.query("SELECT pair FROM pairs WHERE pairing = ? AND pair < ?", [pairing, stop]):
        games = store.query(
            """SELECT game IS ?3, deal, deck, actions FROM deals WHERE pairing = ?1 AND pair = ?2
            UNION ALL SELECT game IS ?3, -1, deck, actions FROM forfeits WHERE pairing = ?1 AND pair = ?2
            ORDER BY 1, 2""",
            [pairing, pair, swaps],
        )
        repeats[digest := hashlib.sha256(repr(games).encode()).digest()] += 1  # a list may repeat a deck
        numbers[pair] = seen.setdefault((digest, repeats[digest]), len(seen))
    for table, swapped in _SWAPPED.items():
        for _, pair, *fields in store.query(
            f"SELECT * FROM {store.table(table)} WHERE pairing = ?", [pairing]
        ):
            if pair in numbers:
                try:
                    row = (place, numbers[pair], *(swapped(*fields) if swaps else fields))
                except TypeError:
                    raise store.damaged(f"its {table} cannot be read") from None
                whole.query(f"INSERT OR IGNORE INTO {table} VALUES ({','.join('?' * len(row))})", row)


def _swapped_pair(seed: str, half_wins: int, forfeited: int, deals: int, margin: int, *by_side: float) -> Row:
    return seed, 4 - half_wins, forfeited, deals, -margin, *(by_side[n ^ 1] for n in range(len(by_side)))


# A row's fields from the other agent's side.
_SWAPPED: dict[str, Any] = {
    "pairs": _swapped_pair,
    "forfeits": lambda game, *rest: (1 - game, *rest),
    "luck": lambda points: (-points,),
    "searches": lambda side, *rest: (1 - side, *rest),
}
