"""The referee's side of the engine protocol, which docs/tasks/engines.md describes."""

import contextlib
import hashlib
import json
import os
import subprocess
import time
from collections.abc import Iterable
from functools import cache
from typing import Any

from pinochle_ai._agents.command import Command
from pinochle_ai._agents.entrant import Entrant
from pinochle_ai._agents.guest import LONGEST_REASON, Answers, ForfeitError, MachineError
from pinochle_ai._agents.needs import ChangedFileError, Sent, checksum
from pinochle_ai._agents.process import ATTEMPTS, SECONDS_TO_START, ChildDiedError, Process, StartAgainError
from pinochle_ai._common.text import printable
from pinochle_ai._engine import Action, View, events_from, record, unpacked_views

PROTOCOL = 1
LONGEST_LINE = 65_536
SECONDS_TO_END = 5  # once its input has
_LONGEST_QUOTE = 100

_TEXTS = [str(Action(number)) for number in range(42)]

Message = dict[str, Any]


def _line(**message: object) -> str:
    return json.dumps(message)


_usual_line = cache(_line)  # of which there are a few hundred


class _Program(Process):
    def __init__(self, command: Command) -> None:
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        same_sets = os.environ | {"PYTHONHASHSEED": "0"}  # as for a Python agent
        super().__init__(command.words, None, cwd=command.folder, bufsize=0, env=same_sets, **pipes)
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        self.input, self._lines = self._process.stdin, self._process.stdout
        os.set_blocking(self.input.fileno(), False)
        self._expect_answers_from(self._lines.fileno())
        _running.add(self)

    def tell(self, messages: list[str]) -> None:
        text = "\n".join([*messages, ""]).encode()
        try:
            if self.input.write(text) != len(text):
                raise ForfeitError("does not read its input")
        except BrokenPipeError:
            self._died()

    def line(self, timeout: float) -> bytes:
        line, left = b"", timeout
        while b"\n" not in line.lstrip():
            if len(line) > LONGEST_LINE:
                raise ForfeitError(f"wrote a line of over {LONGEST_LINE:,} bytes")
            if not self._answers_within(left):
                self._timed_out()
            left -= self._waited
            if not (more := self._lines.read(LONGEST_LINE)):
                self._died()
            line += more
        return line.strip()

    def close(self) -> None:
        _running.discard(self)
        super().close()
        self.input.close()
        self._lines.close()


_running = set[_Program]()


def let_finish(programs: Iterable[_Program] = _running) -> bool:
    """Ends their input, by default every engine's. Gives whether they all ended in time."""
    waiting, deadline = list(programs), time.monotonic() + SECONDS_TO_END
    for program in waiting:
        program.input.close()
    return all([program.ends_by(deadline) for program in waiting])  # noqa: C419 (each is waited for)


class Engine:
    """It stays alive from game to game, until it forfeits one."""

    def __init__(self, entrant: Entrant, timeout: float) -> None:
        assert isinstance(entrant.code, Command)
        self._name, self._command, self._timeout = entrant.name, entrant.code, timeout
        self._version = (entrant.identity or {}).get("version")
        self._program: _Program | None = None
        self._kills = 0  # in this game
        self._seed: int | None = None  # of a game that it has yet to hear of
        self._told: int | None = None  # of this deal's actions; None between deals
        self._draws_told = 0
        self._has_played = self._is_new_game = False  # this process; and it has yet to answer in this game
        self.last_sent: list[str] = []
        self.sent: Sent | None = None  # a program is never copied to a worker

    def start(self) -> str:
        """Gives its version. Raises ValueError, as no game should be lost for a fault in the set-up."""
        self._stop()
        for path, wanted in self._command.checksums.items():
            if checksum(path) != wanted:
                raise ChangedFileError(self._name, path)
        try:
            self._program = _Program(self._command)
        except OSError as error:
            raise ValueError(
                f"cannot start {self._name}: {error.strerror}. A script needs a #! line"
            ) from None
        try:
            hello = _line(type="hello", protocol=PROTOCOL)
            answer = self._ask([hello], self._timeout + SECONDS_TO_START, kills_count=False)
            if answer.get("protocol") != PROTOCOL:
                raise ForfeitError(f'answered hello with {_quoted(answer)}, not with "protocol": {PROTOCOL}')
        except ForfeitError as reason:
            self._stop()
            raise ValueError(f"cannot start {self._name}: it {reason}") from None
        version = printable(str(answer.get("version", "")))[:_LONGEST_QUOTE]
        if self._version not in (None, version):
            raise ValueError(f"{self._name} has another version now than when the run began")
        return version

    def start_game(self, seed: int) -> None:
        if self._program is None or not self._program.alive:
            self.start()
        self._is_new_game = True
        # The decks' seed could be worked out from the agent's own.
        self._seed, self._told = int.from_bytes(hashlib.sha256(seed.to_bytes(8)).digest()[:4]), None

    def answer(self, packed: bytes) -> Answers:
        [(_, view)] = unpacked_views(packed)
        messages, start = self._news(view), time.perf_counter()
        if view.is_over:
            self._told = None
            self._ask([*messages, _line(type="end", scores=view.scores, winner=view.winner)], None)
            return [0], 0, None
        legal = {_TEXTS[number]: number for number in map(int, view.legal_actions())}
        turn = _line(type="turn", legal=list(legal), seconds=self._timeout)
        answer = self._ask([*messages, turn], self._timeout)
        seconds = time.perf_counter() - start
        if "action" not in answer and isinstance(answer.get("error"), str):
            reason = printable(answer["error"])[: 2 * LONGEST_REASON]
            raise MachineError.of(self._name, reason) if answer.get("stop") is True else ForfeitError(reason)
        with contextlib.suppress(KeyError, TypeError, ValueError):
            action = answer["action"]
            return [legal[action if action in legal else str(Action(action))]], seconds, None
        self._stop()
        raise ForfeitError(
            f'answered {_quoted(answer)}, which has no legal "action" (legal: {" ".join(legal)})'
        )

    def end_game(self) -> None:
        self._kills = 0

    def verify(self) -> None:
        """A running program is what it was when it started."""

    def close(self) -> bool:
        """Gives whether it ended by itself."""
        try:
            return let_finish([self._program] if self._program else [])
        finally:
            self._stop()

    def _stop(self) -> None:
        if self._program is not None:
            self._program.close()
            self._program = None

    def _news(self, view: View) -> list[str]:
        """What its player has seen since the last message."""
        messages: list[str] = []
        if self._seed is not None:
            messages.append(
                _line(type="game", rules=view.rules.options, changes=view.rules.changes, seed=self._seed)
            )
            self._seed = None
        if self._told is None:
            messages.append(_line(**_dealt(view)))
            self._told = self._draws_told = 0
        for player, action, shown, draws in events_from(view, self._told):
            messages.append(
                _usual_line(type="action", player=player, action=action, shown=tuple(shown.split()))
            )
            self._told += 1
            # A declaration that wins the match has no draw after it.
            for card in view.draws[self._draws_told :][:1] if draws else ():
                messages.append(_usual_line(type="draw", card=str(card)))
                self._draws_told += 1
        return messages

    def _ask(self, messages: list[str], timeout: float | None, kills_count: bool = True) -> Message:
        """Without a timeout, no answer is due."""
        assert self._program is not None
        self.last_sent = messages
        try:
            self._program.tell(messages)
            answer = {} if timeout is None else _parsed(self._program.line(timeout))
            self._has_played, self._is_new_game = kills_count, False
            return answer
        except TimeoutError:
            reason = f"gave no answer within {timeout:g} s"
        except ForfeitError as fault:
            reason = str(fault)
        except ChildDiedError as ending:
            reason = f"ended its process ({ending})"
            self._kills += 1
            # It may have ended after the last game, just too late to be seen.
            was_between_games = self._has_played and self._is_new_game
            if kills_count and (ending.is_from_outside or was_between_games) and self._kills < ATTEMPTS:
                self._stop()
                raise StartAgainError from None
            if kills_count and ending.is_from_outside:
                self._stop()
                raise MachineError.killed(self._name, ending) from None
        self._stop()
        raise ForfeitError(reason)


def _dealt(view: View) -> Message:
    start = record(view.sample(0))  # made up from the view alone
    deck, first = start.deck.split(), 12 * (view.player == view.dealer)
    return {
        "type": "deal",
        "player": view.player,
        "dealer": view.dealer,
        "scores": start.scores,
        "hand": deck[first : first + 12],
        "upcard": deck[24],
    }


def _parsed(line: bytes) -> Message:
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(message := json.loads(line), dict):
            return message
    text = line[:_LONGEST_QUOTE].decode(errors="replace")
    raise ForfeitError(printable(f"wrote {text!r}, which is not one JSON object on one line"))


def _quoted(message: Message) -> str:
    with contextlib.suppress(RecursionError):
        return json.dumps(message)[:_LONGEST_QUOTE]
    return "an object"
