"""Has the engine's referee play a batch of mirrored pairs on a worker, and makes rows for the store."""

import itertools
import time
import warnings
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from pinochle_ai._engine import derive_seed
from pinochle_ai._tournaments.entrants.entrant import Entrant
from pinochle_ai._tournaments.entrants.needs import ChangedFileError, Sent
from pinochle_ai._tournaments.entrants.plan import Conditions, version
from pinochle_ai._tournaments.games.flights import Game, Side, Start, all_played, pairs_in_flight
from pinochle_ai._tournaments.games.hosts import hosted
from pinochle_ai._tournaments.games.luck import Reckoner
from pinochle_ai._tournaments.store.store import Played


@dataclass(frozen=True)
class Batch:
    run: str
    conditions: Conditions
    entrants: tuple[Entrant, Entrant]
    pairing: int
    seed: int
    pairs: range
    hosts_kept: int  # by each worker
    decks: Sequence[str] = ()  # from the first of `played` on

    @property
    def played(self) -> range:
        """An agent that plays many games at once always meets the same ones together."""
        return range(self.pairs.start - self.pairs.start % pairs_in_flight(self.entrants), self.pairs.stop)


def play_batch(batch: Batch, sent: Sent | None = None) -> tuple[Played, float]:
    """The rows, and the seconds that they took."""
    try:
        return _play_batch(batch, sent)
    except ChangedFileError:
        if sent is None:
            raise
    return _play_batch(batch, sent)  # now from the copies that were sent


def _play_batch(batch: Batch, sent: Sent | None) -> tuple[Played, float]:
    start = time.perf_counter()
    if version() != batch.conditions.version:
        raise ValueError(f"a worker has pinochle-ai {version()}, not {batch.conditions.version}")
    warnings.filterwarnings("ignore", "the networks were trained for")  # the coordinator has said so
    terms, starts = batch.conditions, list[Start]()
    for pair, deck in itertools.zip_longest(batch.played, batch.decks):
        # Seeds go with the seats, so that the agents' own luck is mirrored like the cards.
        seed = derive_seed(batch.seed, pair)
        seeds = (derive_seed(seed, 0), derive_seed(seed, 1), derive_seed(seed, 2))
        starts += [(0, seeds, deck), (1, seeds, deck)]
    with ExitStack() as stack:
        sides: list[Side] = [
            stack.enter_context(hosted(batch.run, entrant, terms.timeout, batch.hosts_kept, sent))
            if entrant.code
            else entrant.built_in(sent)
            for entrant in batch.entrants
        ]
        games = all_played(sides, batch.entrants, starts, terms)
    played = Played([], [], [], [], [])
    reckoner = (
        Reckoner(terms.rules, [e.description() for e in batch.entrants], bool(batch.decks))
        if terms.luck
        else None
    )
    for number in range(2 * (batch.pairs.start - batch.played.start), len(games), 2):
        key, both = (batch.pairing, batch.played[number // 2]), games[number : number + 2]
        _add_pair(played, key, starts[number][1][0], both)
        if reckoner and not any(game.forfeit for game in both):
            played.luck.append((*key, reckoner.of_pair([game.deals for game in both])))
    return played, time.perf_counter() - start


def _add_pair(played: Played, key: tuple[int, int], deck_seed: int, games: Sequence[Game]) -> None:
    half_wins = deals = margin = 0
    forfeited = False
    melds, dixes, cards, seconds, actions = [0, 0], [0, 0], [0, 0], [0.0, 0.0], [0, 0]  # a's, then b's
    for a_seat, game in enumerate(games):  # a sits in seat 0 in game 0, and in seat 1 in game 1
        in_0, in_1 = a_seat, 1 - a_seat  # who sits in each seat, with a as 0
        lead = 0  # seat 0's
        for number, deal in enumerate(game.deals):
            played.deals.append((*key, a_seat, number, *deal))
            lead += (deal.final_scores_0 - deal.scores_0) - (deal.final_scores_1 - deal.scores_1)
            melds[in_0] += deal.meld_points_0
            melds[in_1] += deal.meld_points_1
            dixes[in_0] += deal.dix_points_0
            dixes[in_1] += deal.dix_points_1
            cards[in_0] += deal.card_points_0
            cards[in_1] += deal.card_points_1
        seconds[in_0] += game.seconds[0]
        seconds[in_1] += game.seconds[1]
        actions[in_0] += game.actions[0]
        actions[in_1] += game.actions[1]
        winner: int | None
        if game.forfeit:
            seat, reason, broken = game.forfeit
            winner, forfeited = 1 - seat, True
            played.forfeits.append(
                (*key, a_seat, seat, reason, broken.dealer, *broken.scores, broken.deck, broken.actions)
            )
        elif (winner := game.deals[-1].winner) is None and lead:  # a single deal goes to the higher score
            winner = int(lead < 0)
        half_wins += 1 if winner is None else 2 * (winner == a_seat)
        margin += -lead if a_seat else lead
        deals += len(game.deals)
    totals = (*melds, *dixes, *cards, *seconds, *actions)
    played.pairs.append((*key, str(deck_seed), half_wins, forfeited, deals, margin, *totals))
    if games[0].searches or games[1].searches:
        for side in (0, 1):
            own = [game.searches[side ^ a_seat] for a_seat, game in enumerate(games) if game.searches]
            if (work := list(map(sum, zip(*own, strict=True))))[0]:
                played.searches.append((*key, side, *work))
