"""Has the engine's referee play a batch of mirrored pairs on a worker, and makes rows for the store."""

import time
import warnings
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from pinochle_ai._deal_row import DealRow
from pinochle_ai._engine import Agent, Match, View, derive_seed, play_games, record
from pinochle_ai._tournaments.entrants.entrant import Entrant
from pinochle_ai._tournaments.entrants.needs import ChangedFileError, Sent
from pinochle_ai._tournaments.entrants.plan import FIRST_DEALER, Conditions, version
from pinochle_ai._tournaments.games.guest import ForfeitError
from pinochle_ai._tournaments.games.hosts import Host, despite_kills, hosted
from pinochle_ai._tournaments.store.store import Played

_Seeds = tuple[int, int, int]  # of the decks, then of the agents in seats 0 and 1


@dataclass(frozen=True)
class Batch:
    run: str
    conditions: Conditions
    entrants: tuple[Entrant, Entrant]
    pairing: int
    seed: int
    pairs: range
    hosts_kept: int  # by each worker


class _Game(NamedTuple):
    """As `play_games` gives it."""

    deals: list[DealRow]  # those that were finished
    forfeit: tuple[int, str, DealRow] | None  # the seat, the reason, and the deal that was broken off
    seconds: Sequence[float]  # by seat
    actions: Sequence[int]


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
    # Seeds go with the seats, so that the agents' own luck is mirrored like the cards.
    pair_seeds = (derive_seed(batch.seed, pair) for pair in batch.pairs)
    seeds = [(derive_seed(seed, 0), derive_seed(seed, 1), derive_seed(seed, 2)) for seed in pair_seeds]
    with ExitStack() as stack:
        a, b = (
            stack.enter_context(hosted(batch.run, entrant, batch.conditions.timeout, batch.hosts_kept, sent))
            if entrant.code
            else entrant.built_in(sent)
            for entrant in batch.entrants
        )
        a_first, b_first = _play((a, b), seeds, batch.conditions), _play((b, a), seeds, batch.conditions)
    played = Played([], [], [])
    for pair, (deck_seed, _, _), *games in zip(batch.pairs, seeds, a_first, b_first, strict=True):
        _add_pair(played, (batch.pairing, pair), deck_seed, games)
    return played, time.perf_counter() - start


def _play(seats: Sequence[Agent | Host], seeds: list[_Seeds], terms: Conditions) -> list[_Game]:
    if any(isinstance(seat, Host) for seat in seats):
        return [despite_kills(partial(_play_hosted, seats, game_seeds, terms)) for game_seeds in seeds]
    return _refereed(seats, seeds, terms)


def _refereed(seats: Sequence[object], seeds: list[_Seeds], terms: Conditions) -> list[_Game]:
    whole_match = terms.unit == "match"
    games = play_games(
        seats, seeds, rules=terms.rules, dealer=FIRST_DEALER, scores=terms.scores, whole_match=whole_match
    )
    return list(map(_Game._make, games))


def _play_hosted(seats: Sequence[Agent | Host], seeds: _Seeds, terms: Conditions) -> _Game:
    hosts = {seat: host for seat, host in enumerate(seats) if isinstance(host, Host)}
    seconds = dict.fromkeys(hosts, 0.0)  # the agents' own, without the messages to them

    def ask(view: View) -> int | str:
        try:
            action, taken = hosts[view.player].act(view)
        except ForfeitError as reason:
            return str(reason)
        seconds[view.player] += taken
        return action

    for seat, host in hosts.items():
        try:
            host.start_game(seeds[1 + seat])
        except ForfeitError as reason:
            start = Match(seeds[0], rules=terms.rules, dealer=FIRST_DEALER, scores=terms.scores).deal
            game = _Game([], (seat, str(reason), record(start)), (0, 0), (0, 0))
            break
    else:
        [game] = _refereed([ask if isinstance(seat, Host) else seat for seat in seats], [seeds], terms)
    for host in hosts.values():
        host.end_game()
    return game._replace(seconds=[seconds.get(seat, game.seconds[seat]) for seat in (0, 1)])


def _add_pair(played: Played, key: tuple[int, int], deck_seed: int, games: Sequence[_Game]) -> None:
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
