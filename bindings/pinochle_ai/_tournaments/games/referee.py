"""Plays a batch of mirrored pairs, on whichever worker it was sent to, and returns rows for the store."""

import time
import warnings
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from pinochle_ai._engine import Action, Agent, Deal, Match, derive_seed, play_games, record
from pinochle_ai._tournaments.entrants.entrant import Entrant
from pinochle_ai._tournaments.entrants.needs import ChangedFileError, Sent
from pinochle_ai._tournaments.entrants.plan import FIRST_DEALER, Conditions, version
from pinochle_ai._tournaments.games.guest import ForfeitError
from pinochle_ai._tournaments.games.hosts import Host, despite_kills, hosted
from pinochle_ai._tournaments.store.store import Played, Row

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


class _Forfeit(NamedTuple):
    seat: int
    reason: str
    deal: Row  # the record of the deal that was broken off


# Each finished deal's record and clock, as `play_games` gives them, and the forfeit if there was one.
_Game = tuple[Sequence[tuple[Row, Row]], _Forfeit | None]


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


def _play(seats: tuple[Agent | Host, Agent | Host], seeds: list[_Seeds], terms: Conditions) -> list[_Game]:
    first, second = seats
    if not (isinstance(first, Agent) and isinstance(second, Agent)):
        return [despite_kills(partial(_play_from_python, seats, game_seeds, terms)) for game_seeds in seeds]
    games = play_games(
        (first, second),
        seeds,
        rules=terms.rules,
        dealer=FIRST_DEALER,
        scores=terms.scores,
        whole_match=terms.unit == "match",
    )
    return [(deals, None) for deals in games]


def _play_from_python(seats: Sequence[Agent | Host], seeds: _Seeds, terms: Conditions) -> _Game:
    match = Match(seeds[0], rules=terms.rules, dealer=FIRST_DEALER, scores=terms.scores)
    game = match if terms.unit == "match" else match.deal
    players, clock, seat, forfeit = list(seats), [0.0, 0.0, 0, 0], 0, None
    try:
        for seat, player in enumerate(seats):
            if isinstance(player, Host):
                player.start_game(seeds[1 + seat])
            else:
                players[seat] = player._with_seed(seeds[1 + seat])
        while not game.is_over:
            seat = game.player
            clock[seat] += _take_turn(game, players[seat])
            clock[2 + seat] += 1
    except ForfeitError as reason:
        forfeit = _Forfeit(seat, str(reason), record(_current(game)))
    for player in seats:
        if isinstance(player, Host):
            player.end_game()
    records = [record(deal) for deal in (game.deals if isinstance(game, Match) else [game]) if deal.is_over]
    # Only the game's total time is kept, so its first deal may carry it all.
    return [(row, tuple(clock) if n == 0 else (0, 0, 0, 0)) for n, row in enumerate(records)], forfeit


def _current(game: Match | Deal) -> Deal:
    return game.deal if isinstance(game, Match) else game


def _take_turn(game: Match | Deal, player: Agent | Host) -> float:
    view = game.view(game.player)
    if isinstance(player, Agent):
        start = time.perf_counter()
        action = int(player.act(_current(game) if player.cheats else view))
        seconds = time.perf_counter() - start
    else:
        action, seconds = player.act(view)
    try:
        game.apply(action)
    except ValueError:
        legal = " ".join(map(str, view.legal_actions()))
        raise ForfeitError(f"played the illegal action {Action(action)} (legal: {legal})") from None
    return seconds


def _add_pair(played: Played, key: tuple[int, int], deck_seed: int, games: Sequence[_Game]) -> None:
    half_wins = deals = margin = 0
    totals = [0] * 10  # melds, dixes, cards, seconds and actions, each for a and then b
    for a_seat, (game, forfeit) in enumerate(games):  # a sits in seat 0 in game 0, and in seat 1 in game 1
        lead = 0  # seat 0's
        for number, (deal, clock) in enumerate(game):
            played.deals.append((*key, a_seat, number, *deal))
            lead += (deal[5] - deal[1]) - (deal[6] - deal[2])
            for column, value in enumerate(deal[8:] + clock):
                totals[column ^ a_seat] += value
        if forfeit:
            winner = 1 - forfeit.seat
            played.forfeits.append((*key, a_seat, forfeit.seat, forfeit.reason, *forfeit.deal[:5]))
        elif (winner := game[-1][0][7]) is None and lead:  # a single deal goes to whoever scored more in it
            winner = int(lead < 0)
        half_wins += 1 if winner is None else 2 * (winner == a_seat)
        margin += -lead if a_seat else lead
        deals += len(game)
    forfeited = any(forfeit for _, forfeit in games)
    played.pairs.append((*key, str(deck_seed), half_wins, forfeited, deals, margin, *totals))
