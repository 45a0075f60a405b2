"""`pinochle engine SPEC`: one of our agents on the engine's side of the protocol."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from typing import Any

import pinochle_ai
from pinochle_ai._agents.engine import PROTOCOL, Message
from pinochle_ai._agents.entrant import entrant_of
from pinochle_ai._agents.guest import ForfeitError, Guest, MachineError
from pinochle_ai._agents.needs import checksum
from pinochle_ai._agents.specs import names_an_engine
from pinochle_ai._engine import INSTRUCTION_SET, NATIVE_FOLDER, Action, Agent, Rules, View, parse_record


class _Player:
    """A Python agent is treated as in a direct game."""

    def __init__(self, spec: str) -> None:
        if names_an_engine(spec) or (entrant := entrant_of(spec)).cheats:
            raise ValueError(f"{spec} cannot play as an engine, which is sent only its own cards")
        self._spec, self._seed = spec, 0
        self._guest: Guest | None = None
        self._agent: Agent | None = None  # in this game, if it is built in
        self._has_started = False
        parts: list[object] = [entrant.options, entrant.checksum]
        parts += map(checksum, sorted((NATIVE_FOLDER / INSTRUCTION_SET).glob("engine.*")))
        try:
            if entrant.code:
                self._guest = Guest(entrant)
                self._guest.start_game(0)
                self._finishes = (sources := self._guest.sources()).finishes
                parts += [sources.identity(None)]
        except ForfeitError as reason:
            raise ValueError(f"cannot start the agent {spec}: it {reason}") from None
        # A release's number stays the same while it is worked on.
        self.version = f"{pinochle_ai.__version__}+{hashlib.sha256(repr(parts).encode()).hexdigest()[:16]}"

    def start_game(self, seed: int) -> None:
        self._seed, self._has_started = seed, False
        self._agent = None if self._guest else Agent(self._spec, seed)

    def answer(self, view: View) -> Message:
        if self._guest is None:
            return {"action": str(self._agent.act(view))} if self._agent and not view.is_over else {}
        if view.is_over and not self._finishes:
            return {}
        try:
            if not self._has_started:  # no sooner, as only a turn has an answer to tell of a fault in
                self._guest.start_game(self._seed)
                self._has_started = True
            [answer], *_ = self._guest.answer([view])
        except (ForfeitError, MachineError) as reason:
            return {"error": str(reason), "stop": isinstance(reason, MachineError)}
        return {"error": answer} if isinstance(answer, str) else {"action": str(Action(answer))}


def _view(rules: Rules, dealt: Message, events: list[Message]) -> View:
    """The messages of a deal say what a record says."""
    seat, scores = dealt["player"], dealt["scores"]
    text = f"hand: {' '.join(dealt['hand'])}; upcard: {dealt['upcard']}; seat: {seat}; rules: {rules}\n"
    text += (
        f"dealer: {'me' if dealt['dealer'] == seat else 'them'}; scores: {scores[seat]},{scores[1 - seat]}"
    )
    cards = 0
    for event in events:
        if event["type"] == "draw":
            text += f" draw {event['card']}"
        elif Action(action := event["action"]).card is not None:
            text += f" {action}" if cards % 2 else f"\n{cards // 2 + 1}. {action}"
            cards += 1
        elif action != "pass":  # under fresh_card, a concealed card decides what a meld shows
            text += f" {action}({event['shown'][0]})" if len(event["shown"]) == 1 else f" {action}"
    return parse_record(text)[0]


def _answers(player: _Player, messages: Iterable[Any]) -> Iterator[Message]:
    for message in messages:
        match message["type"]:
            case "hello":
                yield {"protocol": PROTOCOL, "version": player.version}
            case "game":
                rules = Rules(**message["changes"])
                player.start_game(message["seed"])
            case "deal":
                dealt, events = message, list[Message]()
            case "action" | "draw":
                events.append(message)
            case "turn":
                yield player.answer(_view(rules, dealt, events))
            case "end":
                player.answer(_view(rules, dealt, events))


def serve(spec: str) -> None:
    with os.fdopen(os.dup(0), "rb") as messages, os.fdopen(os.dup(1), "w") as output:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # the agent finds nothing to read
        os.dup2(2, 1)  # whatever the agent prints goes to standard error
        player = _Player(spec)
        try:
            for answer in _answers(player, map(json.loads, filter(bytes.strip, messages))):
                print(json.dumps(answer), file=output, flush=True)
        except (LookupError, TypeError, NameError, RecursionError) as error:
            raise ValueError(f"a message does not follow the protocol: {error!r}") from None
