"""Plays games between two sides, as many at once as leaves each game what it would have been alone."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from pinochle_ai._deal_row import DealRow
from pinochle_ai._engine import Agent, Flight
from pinochle_ai._tournaments.entrants.entrant import Entrant
from pinochle_ai._tournaments.entrants.plan import FIRST_DEALER, Conditions
from pinochle_ai._tournaments.games.engine import Engine
from pinochle_ai._tournaments.games.guest import ForfeitError
from pinochle_ai._tournaments.games.hosts import Host, despite_kills
from pinochle_ai._tournaments.games.process import StartAgainError

# The first agent's seat; the seeds of the decks and of the agents in seats 0 and 1; and any given deck.
Start = tuple[int, tuple[int, int, int], str | None]
Side = Agent | Host | Engine
# More deals at once would outgrow the cache, and have the heap grow and shrink each time.
_GAMES_AT_ONCE = 64
_GAMES_TRIED = 12


class Game(NamedTuple):
    """As a `Flight` gives it."""

    deals: list[DealRow]  # those that were finished
    forfeit: tuple[int, str, DealRow] | None  # the seat, the reason, and the deal that was broken off
    seconds: Sequence[float]  # by seat
    actions: Sequence[int]
    searches: Sequence[Sequence[float]] | None  # by seat, as the store has them


def pairs_in_flight(entrants: Sequence[Entrant]) -> int:
    """For agents with `act_batch`, whose answers may depend on which games those are."""
    outsiders = [entrant for entrant in entrants if entrant.code]
    return _GAMES_AT_ONCE if outsiders and all(entrant.batches for entrant in outsiders) else 1


def all_played(
    sides: Sequence[Side], entrants: Sequence[Entrant], starts: list[Start], terms: Conditions
) -> list[Game]:
    if pairs_in_flight(entrants) > 1:
        # One instance in both games of a pair would see both hands.
        by_seat = (
            [
                game
                for at in range(0, len(own), _GAMES_AT_ONCE)
                for game in play(sides, entrants, own[at : at + _GAMES_AT_ONCE], terms)
            ]
            for own in (starts[::2], starts[1::2])
        )
        return [game for pair in zip(*by_seat, strict=True) for game in pair]
    outsiders = [side for side in sides if not isinstance(side, Agent)]
    plain = [
        side for side, one in zip(sides, entrants, strict=True) if isinstance(side, Host) and not one.batches
    ]
    games: list[Game] = []
    # A batch is this long only if its games are quick, and so only where the messages are worth saving.
    if plain == outsiders and len(starts) >= _GAMES_TRIED and any(host.interleaves is None for host in plain):
        tried = starts[:_GAMES_TRIED]
        games = [game for start in tried for game in play(sides, entrants, [start], terms)]
        same = _are_the_same_together(
            games, plain, partial(despite_kills, partial(_flown, sides, entrants, tried, terms))
        )
        for host in plain:
            host.interleaves = same if host.interleaves is None else host.interleaves
    while len(games) < len(starts):
        together = plain == outsiders and all(host.interleaves for host in plain)
        games += play(
            sides, entrants, starts[len(games) : len(games) + (_GAMES_AT_ONCE if together else 1)], terms
        )
    return games


def _are_the_same_together(alone: list[Game], hosts: list[Host], together: Callable[[], list[Game]]) -> bool:
    """They are not if an agent keeps its memory of a game anywhere but in its instance."""
    with suppress(ForfeitError, StartAgainError):
        if not any(game.forfeit for game in alone) and all(host.keeps_to_itself() for host in hosts):
            return [game.deals for game in alone] == [game.deals for game in together()]
    return False


def play(
    sides: Sequence[Side], entrants: Sequence[Entrant], starts: list[Start], terms: Conditions
) -> list[Game]:
    """All these games at once."""
    try:
        return despite_kills(lambda: _flown(sides, entrants, starts, terms))
    except ForfeitError:  # alone, each game shows whether it was the one at fault
        for side in sides:
            if isinstance(side, Host):
                side.interleaves = False
        return [game for start in starts for game in play(sides, entrants, [start], terms)]


def _flown(
    sides: Sequence[Side], entrants: Sequence[Entrant], starts: list[Start], terms: Conditions
) -> list[Game]:
    outsiders = {number: side for number, side in enumerate(sides) if not isinstance(side, Agent)}
    seated = [
        side if isinstance(side, Agent) else one.finishes for side, one in zip(sides, entrants, strict=True)
    ]
    flight = Flight(seated, starts, terms.rules, FIRST_DEALER, terms.scores, terms.unit == "match")
    seconds = dict.fromkeys(outsiders, 0.0)  # their own, without the messages to them
    number = 0
    try:
        for number, outsider in outsiders.items():
            outsider.start_games([seeds[1 + (number ^ first_seat)] for first_seat, seeds, _ in starts])
        while any(views := flight.advance()):
            for number, outsider in outsiders.items():
                if views[number]:
                    answers, taken = outsider.answer(views[number])
                    seconds[number] += taken
                    flight.answer(number, answers)
    except ForfeitError as reason:
        if len(starts) > 1:
            raise
        flight.resign(number, str(reason))
    games = list(map(Game._make, flight.games()))
    for number, outsider in outsiders.items():
        outsider.end_game()
        for index, (first_seat, _, _) in enumerate(starts):
            by_seat = list(games[index].seconds)
            by_seat[number ^ first_seat] = seconds[number] / len(starts)
            games[index] = games[index]._replace(seconds=by_seat)
    return games
