"""The luck of a pair's deals: as it is played, or later from the store."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from pinochle_ai._common.progress import Progress
from pinochle_ai._engine import Agent, Rules, whole_luck
from pinochle_ai._storage.store import Games, Row, Store
from pinochle_ai._tournaments.plan import refuse_luck_for_cheats

_PAIRS_A_THREAD = 8  # between two writes


class Reckoner:
    def __init__(self, rules: Rules, agents: Sequence[Mapping[str, Any]], has_given_decks: bool) -> None:
        self._rules, self._has_given_decks = rules, has_given_decks
        self._networks = Agent("policy", 0)
        self._stand_ins = [_stand_in(agent) for agent in agents]

    def of_pair(self, games: Games) -> float:
        """For the first agent, in points."""
        return sum(
            sign
            * whole_luck(
                row.replayed(self._rules),
                self._networks,
                self._stand_ins[::sign],
                number > 0 or not self._has_given_decks,
            )
            for sign, game in zip((1, -1), games, strict=True)
            for number, row in enumerate(game)
        )


def _stand_in(agent: Mapping[str, Any]) -> tuple[str, bool]:
    """Its kind if it is built in, and whether it is taken to solve the playoff."""
    if agent["checksum"] is not None:
        return "", True
    kind = agent["spec"].partition(":")[0]
    return kind, kind not in ("greedy", "policy", "network") or bool(agent["options"].get("solver"))


def add_luck(store: Store, pairs: int, threads: int, progress: Progress | None) -> None:
    """To those of each pairing's first `pairs` that were stored without it."""
    refuse_luck_for_cheats(agents := store.config["agents"])
    lacking = store.query(
        f"SELECT pairing, pair FROM {store.outcomes()} WHERE luck IS NULL AND pair < ?", [pairs]
    )
    reckoners = {
        pairing: Reckoner(store.rules, [agents[n] for n in store.pairings[pairing]], "decks" in store.config)
        for pairing in {pairing for pairing, _ in lacking}
        if store.checked_pairs(pairing)
    }

    def reckoned(key: Row, games: Games) -> Row:
        return *key, reckoners[key[0]].of_pair(games)

    with ThreadPoolExecutor(threads) as pool:
        for done in range(0, len(lacking), size := threads * _PAIRS_A_THREAD):
            keys = lacking[done : done + size]
            games = [store.games(pairing, range(pair, pair + 1))[0] for pairing, pair in keys]
            store.add_luck(list(pool.map(reckoned, keys, games)))
            if progress:
                progress(done + len(keys), len(lacking), threads)
