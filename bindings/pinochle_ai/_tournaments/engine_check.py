"""Plays someone's engine through each part of the protocol, and explains what goes wrong."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from pinochle_ai._agents.engine import Engine
from pinochle_ai._agents.entrant import entrant_of
from pinochle_ai._engine import Rules
from pinochle_ai._tournaments.games import lockstep
from pinochle_ai._tournaments.plan import Conditions

_GAMES = 10  # of each kind
_LINES_SHOWN = 4
# What is tried, its rules, its unit, and the scores that it starts from.
_TRIALS = [
    ("plays deals from both seats, one game after another", "standard", "deal", (0, 0)),
    ("plays whole matches", "standard", "match", (0, 0)),
    ("copes with a match that is won in mid-deal", "standard", "match", (990, 980)),
    ("plays under classic", "classic", "deal", (0, 0)),
    ("plays under american, where a dix is followed by another declaration", "american", "deal", (0, 0)),
]
_ADVICE = {
    "no answer": "Answer only hello and turn, end each answer with a newline, and flush your output.",
    "not one JSON object": "Standard output is for one answer to each question. Log to standard error.",
    "wrote a line of": "End each answer with a newline.",
    "no legal": 'Answer a turn with {"action": one of its "legal"}, and any other message with nothing.',
    "ended its process": "Keep reading until your input ends. What it wrote to standard error is above.",
    "does not read": "Read every line of your input.",
    "answered hello": 'Answer hello with {"protocol": 1}.',
}


class Finding(NamedTuple):
    claim: str
    faults: list[str]  # lines; none if it holds


def findings(command: str, timeout: float) -> Iterator[Finding]:
    entrants = entrant_of(f"engine:cmd={command}"), entrant_of("random")
    with closing(Engine(entrants[0], timeout)) as engine:
        try:
            engine.start()
        except ValueError as error:
            yield Finding("starts, and answers hello", _explained(str(error), engine))
            return
        yield Finding("starts, and answers hello", [])
        for claim, rules, unit, scores in _TRIALS:
            terms = Conditions(Rules(rules), unit, scores, timeout, "")
            games = (
                lockstep.play([engine, entrants[1].built_in()], entrants, [(n % 2, (n, n, n), None)], terms)[
                    0
                ]
                for n in range(_GAMES)
            )
            forfeit = next((game.forfeit for game in games if game.forfeit), None)
            yield Finding(claim, _explained(f"It {forfeit[1]}", engine) if forfeit else [])
        yield Finding("ends when its input does", [] if engine.close() else ["It had to be killed."])


def _explained(reason: str, engine: Engine) -> list[str]:
    advice = [text for sign, text in _ADVICE.items() if sign in reason]
    sent = [f"  {message}" for message in engine.last_sent[-_LINES_SHOWN:]]
    return [reason, *(["The last that it was sent:", *sent] if sent else []), *advice]
