"""Has the engine's referee play a batch of mirrored pairs on a worker, and makes rows for the store."""

import itertools
import time
import warnings
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass

import pinochle_ai
from pinochle_ai._agents.entrant import Entrant
from pinochle_ai._agents.host import hosted
from pinochle_ai._agents.needs import ChangedFileError, Sent
from pinochle_ai._storage.store import Played
from pinochle_ai._tournaments.games import lockstep
from pinochle_ai._tournaments.games.lockstep import Game, Side, Start, pairs_in_lockstep
from pinochle_ai._tournaments.games.luck import Reckoner
from pinochle_ai._tournaments.plan import Conditions, seeds_of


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
        return range(self.pairs.start - self.pairs.start % pairs_in_lockstep(self.entrants), self.pairs.stop)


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
    if (version := pinochle_ai.__version__) != (terms := batch.conditions).version:
        raise ValueError(f"a worker has pinochle-ai {version}, not {terms.version}")
    warnings.filterwarnings("ignore", "the networks were trained for")  # the coordinator has said so
    pairs = [
        (seeds_of(batch.seed, pair), deck) for pair, deck in itertools.zip_longest(batch.played, batch.decks)
    ]
    firsts, mirrors = ([(seat, seeds, deck) for seeds, deck in pairs] for seat in (0, 1))
    if any(entrant.code for entrant in batch.entrants):
        games = _games(batch, firsts, sent) + _games(batch, mirrors, sent)
    else:
        games = _games(batch, firsts + mirrors, sent)
    played = Played([], [], [], [], [])
    reckoner = terms.luck and Reckoner(
        terms.rules, [one.description() for one in batch.entrants], bool(batch.decks)
    )
    for pair in batch.pairs:
        key, index = (batch.pairing, pair), pair - batch.played.start
        _add_pair(played, key, pairs[index][0][0], both := games[index :: len(pairs)])
        if reckoner:
            played.luck.append((*key, reckoner.of_pair([game.deals for game in both])))
    return played, time.perf_counter() - start


def _games(batch: Batch, starts: list[Start], sent: Sent | None) -> list[Game]:
    """No process meets a deck twice: each has one seat, and one pairing too if they all share their decks."""
    with ExitStack() as stack:
        sides: list[Side] = []
        for side, entrant in enumerate(batch.entrants):
            purpose = batch.run, entrant.name, side ^ starts[0][0], batch.pairing if batch.decks else None
            host = hosted(purpose, entrant, batch.conditions.timeout, batch.hosts_kept, sent)
            sides.append(stack.enter_context(host) if entrant.code else entrant.built_in(sent))
        return lockstep.play(sides, batch.entrants, starts, batch.conditions)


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
