"""Plays games between two sides. A user's agent has many in progress only if it has `act_batch`."""

import math
import time
from collections.abc import Sequence
from typing import NamedTuple

from pinochle_ai._agents.engine import Engine
from pinochle_ai._agents.entrant import Entrant
from pinochle_ai._agents.guest import ForfeitError
from pinochle_ai._agents.host import Host
from pinochle_ai._agents.process import StartAgainError
from pinochle_ai._common.deal_row import DealRow
from pinochle_ai._engine import Agent, Lockstep
from pinochle_ai._tournaments.plan import FIRST_DEALER, Conditions

# The first agent's seat; the seeds of the decks and of the agents in seats 0 and 1; and any given deck.
Start = tuple[int, tuple[int, int, int], str | None]
Side = Agent | Host | Engine
# More deals at once would outgrow the cache, and have the heap grow and shrink each time.
_GAMES_AT_ONCE = 64


class Game(NamedTuple):
    """As a `Lockstep` gives it."""

    deals: list[DealRow]  # those that were finished
    forfeit: tuple[int, str, DealRow] | None  # the seat, the reason, and the deal that was broken off
    seconds: Sequence[float]  # by seat
    actions: Sequence[int]
    searches: Sequence[Sequence[float]] | None  # by seat, as the store has them


def pairs_in_lockstep(entrants: Sequence[Entrant]) -> int:
    """For agents with `act_batch`, whose answers may depend on which games those are."""
    outsiders = [entrant for entrant in entrants if entrant.code]
    return _GAMES_AT_ONCE if outsiders and all(entrant.batches for entrant in outsiders) else 1


def play(
    sides: Sequence[Side], entrants: Sequence[Entrant], starts: list[Start], terms: Conditions
) -> list[Game]:
    size = pairs_in_lockstep(entrants) if any(entrant.code for entrant in entrants) else _GAMES_AT_ONCE
    groups = (starts[at : at + size] for at in range(0, len(starts), size))
    return [game for group in groups for game in _together(sides, entrants, group, terms)]


def _together(
    sides: Sequence[Side], entrants: Sequence[Entrant], starts: list[Start], terms: Conditions
) -> list[Game]:
    """A host gives up by itself after some attempts."""
    while True:
        try:
            return _played(sides, entrants, starts, terms)
        except (StartAgainError, ForfeitError) as error:
            for side in sides:
                if not isinstance(side, Agent):
                    side.close()  # its process has seen cards of these decks
            if isinstance(error, ForfeitError):  # alone, each game shows whether it was the one at fault
                return [game for start in starts for game in _together(sides, entrants, [start], terms)]


def _played(
    sides: Sequence[Side], entrants: Sequence[Entrant], starts: list[Start], terms: Conditions
) -> list[Game]:
    outsiders = {number: side for number, side in enumerate(sides) if not isinstance(side, Agent)}
    seated = [
        side if isinstance(side, Agent) else one.finishes for side, one in zip(sides, entrants, strict=True)
    ]
    in_play = Lockstep(seated, starts, terms.rules, FIRST_DEALER, terms.scores, terms.unit == "match")
    seconds = dict.fromkeys(outsiders, 0.0)  # their own, without the messages to them
    searches: dict[int, list[Sequence[float]]] = {}  # that they reported
    (first_seat, seeds, _), number, asked = starts[0], 0, None
    try:
        for number, outsider in outsiders.items():
            outsider.start_game(seeds[1 + (number ^ first_seat)])
        while any(views := in_play.advance()):
            for number, outsider in outsiders.items():
                if views[number]:
                    asked = time.perf_counter()
                    answers, taken, searched = outsider.answer(views[number])
                    seconds[number] += taken
                    if searched:
                        searches.setdefault(number, []).append(searched)
                    in_play.answer(number, answers)
    except ForfeitError as reason:
        if len(starts) > 1:
            raise
        seconds[number] += time.perf_counter() - asked if asked else 0
        in_play.resign(number, str(reason))
    games = list(map(Game._make, in_play.games()))
    for number, outsider in outsiders.items():
        outsider.end_game()
        for index, (first_seat, _, _) in enumerate(starts):
            by_seat = list(games[index].seconds)
            by_seat[number ^ first_seat] = seconds[number] / len(starts)
            games[index] = games[index]._replace(seconds=by_seat)
            if number in searches:
                work = list(games[index].searches or [(0, 0, 0, 0)] * 2)
                work[number ^ first_seat] = _share_of(searches[number], len(starts))
                games[index] = games[index]._replace(searches=work)
    return games


def _share_of(searches: list[Sequence[float]], games: int) -> Sequence[float]:
    """For one of the games, in whole moves, with the same means a move."""
    moves, iterations, seconds, processor_seconds = map(sum, zip(*searches, strict=True))
    own = math.ceil(moves / games)
    return own, round(iterations * own / moves), seconds * own / moves, processor_seconds * own / moves
