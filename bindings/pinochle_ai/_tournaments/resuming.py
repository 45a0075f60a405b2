"""Whether the agents of a stored run are still the same. A resume makes two checks.

The first compares what they are made of:

- A built-in agent is known by its options, its weights' checksum, and a version that rises when a release
  changes its moves.
- An agent from a file is known by the file's text and its options, and a class, function or object by its
  text. An object's options are its attributes that have the names of its constructor's parameters, where
  those are plain data or built-in agents. Any Python agent is also known by your modules that it imports, and
  by its `uses_files`.
- An engine is known by its command, its executable, its `version` and its scripts. Those are the arguments
  that name a file ending in `.py`, `.js`, `.mjs`, `.ts`, `.rb`, `.pl`, `.php`, `.lua`, `.r`, `.jl`, `.sh`,
  `.jar` or `.dll`.

The second asks each Python agent and engine for its moves again, in up to 10,000 moves or 5 seconds of the
stored games. One that moves differently is refused, whatever the cause. But if it does not repeat its own
answers either, as with a clock or entropy of its own, the run resumes on the first check alone and says so.
The same goes for an `act_batch` whose answers depend on the rest of the batch. Give an object's own random
generator a seed, or its state counts as a change. Forfeited deals are not played again.
"""

import itertools
import math
import random
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from typing import NamedTuple

from pinochle_ai._agents.engine import Engine
from pinochle_ai._agents.entrant import Entrant
from pinochle_ai._agents.guest import ForfeitError
from pinochle_ai._agents.host import Host, despite_kills, host_of
from pinochle_ai._common.deal_row import DealRow
from pinochle_ai._engine import Deal, packed_view
from pinochle_ai._storage.store import Games
from pinochle_ai._tournaments.games.lockstep import pairs_in_lockstep
from pinochle_ai._tournaments.plan import Plan, seeds_of

_SECONDS = 5  # of asking an agent, and twice that to see whether it repeats itself
_LEAST_SECONDS = 2  # for that, as a seed may be the clock's whole seconds
_MOST_MOVES = 10_000
_MOST_GROUPS = 500
_ODDS = 1000  # against refusing an agent whose moves differ by chance

_Reader = Callable[[int, range], Sequence[Games]]  # of some of a pairing's pairs


class _Game(NamedTuple):
    """One agent's part in a stored game."""

    where: str
    seat: int
    seed: int
    # A packed view with the id of the action that it took, which is 0 for `finish`; or None while it waits.
    turns: list[tuple[bytes, int] | None]
    group: tuple[int, int] | None  # its pairing and its group's first pair, unless a fault split that group


def check_play(plan: Plan, stored: Sequence[int], read: _Reader, breaks: int = 0) -> str | None:
    """The first agent that moves differently, in words.

    `stored` has each pairing's number of pairs, and `breaks` is how often a run may have ended in mid-group.
    """
    for number, entrant in enumerate(plan.entrants):
        sample = _sample(plan, number, stored, read)
        if entrant.code and (change := _change(entrant, sample, plan.conditions.timeout, breaks)):
            return change
    return None


def _change(entrant: Entrant, sample: Iterator[list[_Game]], timeout: float, breaks: int) -> str | None:
    first = list(_replayed(entrant, sample, timeout, _SECONDS))
    differing = [game for group in first for game, moves in group if moves != _stored_moves(game)]
    if not differing:
        return None
    # A clock, entropy, or a memory of other games would do that too. So it is asked again in new processes
    # and in another order, until chance would hardly explain so many differences.
    # The order within a group changes too, if those that differ may have been played in smaller groups.
    groups_differing = Counter(pairing for pairing, _ in {game.group for game in differing if game.group})
    order = 1 if max(groups_differing.values(), default=0) > breaks else -1
    expected, start = [group[::order] for group in first[::-1]], time.monotonic()
    for replays in itertools.count(2):
        groups = ([game for game, _ in group] for group in expected)
        if any(
            found != same for found, same in zip(_replayed(entrant, groups, timeout), expected, strict=True)
        ):
            where = " in other batches" if order < 0 and entrant.batches else ""
            warnings.warn(
                f"{entrant.name} does not repeat its moves{where}, "
                "so only its source, options and declared files were checked against the stored games",
                stacklevel=1,
            )
            return None
        is_sure = replays ** len(differing) >= _ODDS
        if time.monotonic() - start > (_LEAST_SECONDS if is_sure else 2 * _SECONDS):
            break
    return f"its agent {entrant.name} now moves differently in {differing[0].where}"


def _stored_moves(game: _Game) -> list[object]:
    return [turn[1] for turn in game.turns if turn]


def _replayed(
    entrant: Entrant, groups: Iterator[list[_Game]], timeout: float, seconds: float | None = None
) -> Iterator[list[tuple[_Game, list[object]]]]:
    """Each game with the agent's moves in it. With `seconds`, as many as there is time for."""
    with ExitStack() as stack:
        hosts: dict[int, Host | Engine] = {}  # by seat
        left, moves = seconds or math.inf, 0
        for group in groups:
            if (seat := group[0].seat) not in hosts:
                hosts[seat] = stack.enter_context(closing(host_of(entrant, timeout)))
                hosts[seat].start()
            deadline = time.monotonic() + left
            found = despite_kills(partial(_asked, hosts[seat], group, deadline))
            left, moves = deadline - time.monotonic(), moves + sum(len(own) for _, own in found)
            yield found
            if seconds and (left < 0 or moves > _MOST_MOVES):
                return


def _asked(host: Host | Engine, group: list[_Game], deadline: float) -> list[tuple[_Game, list[object]]]:
    """The games go on as stored, whatever it answers. Each is cut to the turns that were reached."""
    moves, rounds = [list[object]() for _ in group], 0
    try:
        host.start_game(group[0].seed)
        for turns in itertools.zip_longest(*(game.turns for game in group)):
            rounds += 1
            if asked := [(own, turn[0]) for own, turn in zip(moves, turns, strict=True) if turn]:
                answers, *_ = host.answer(b"".join(view for _, view in asked))
                for (own, _), answer in zip(asked, answers, strict=True):
                    own.append(answer if isinstance(answer, int) else None)
                if time.monotonic() > deadline:
                    break
    except ForfeitError:
        if len(group) > 1:  # as the referee does
            return [_asked(host, [game], deadline)[0] for game in group]
        moves[0].append(None)
    host.end_game()
    return [(game._replace(turns=game.turns[:rounds]), own) for game, own in zip(group, moves, strict=True)]


def _sample(plan: Plan, agent: int, stored: Sequence[int], read: _Reader) -> Iterator[list[_Game]]:
    """Groups of games that were in progress together, from all over the agent's pairings."""
    chooser, groups = random.Random(0), list[tuple[int, range, int]]()
    for pairing, agents in enumerate(plan.pairings):
        if agent in agents:
            size = pairs_in_lockstep([plan.entrants[number] for number in agents])
            starts = range(0, stored[pairing], size)
            for start in chooser.sample(starts, min(len(starts), _MOST_GROUPS)):
                groups += [
                    (pairing, range(start, min(start + size, stored[pairing])), seat) for seat in (0, 1)
                ]
    chooser.shuffle(groups)
    for pairing, pairs, seat in groups:
        side = plan.pairings[pairing].index(agent)
        entrants = [plan.entrants[number] for number in plan.pairings[pairing]]
        games = [both[seat ^ side] for both in read(pairing, pairs)]
        is_whole = all(
            own and (own[-1].winner is not None or plan.conditions.unit == "deal") for own in games
        )
        yield [
            _Game(
                f"pair {pair:,} against {entrants[1 - side].name}",
                seat,
                seeds_of(plan.pairing_seed(pairing), pair)[1 + seat],
                [
                    turn
                    for row in rows
                    for turn in _turns(row, plan, seat, entrants[side], entrants[1 - side])
                ],
                (pairing, pairs.start) if is_whole else None,
            )
            for pair, rows in zip(pairs, games, strict=True)
        ]


def _turns(
    row: DealRow, plan: Plan, seat: int, own: Entrant, other: Entrant
) -> Iterator[tuple[bytes, int] | None]:
    """As the referee asks for them. It waits for a built-in opponent in no round."""
    deal = Deal(deck=row.deck, rules=plan.conditions.rules, dealer=row.dealer, scores=row.scores)
    for player, action in row.replayed(deal.rules).history:
        if player == seat or other.code:
            yield (packed_view(deal.view(seat)), int(action)) if player == seat else None
        deal.apply(action)
    for player in (0, 1):
        if (own if player == seat else other).finishes:
            yield (packed_view(deal.view(seat)), 0) if player == seat else None
