"""A person, in seat 0, plays a match against an agent at the terminal."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click

from pinochle_ai._agents import agent
from pinochle_ai._analysis import terminal
from pinochle_ai._analysis.appraisal import appraise
from pinochle_ai._analysis.moves import PASS, Move, trick_winner
from pinochle_ai._analysis.saved import save_match
from pinochle_ai._engine import Action, Agent, Match, derive_seed
from pinochle_ai._text import printable

_YOU = 0
_HINTS = 5
_LONGEST_ANSWER = 4096
_HELP = """\
Type a card (QS, 10h, queen of spades), or after winning a trick a meld, exchange or pass. Or:
  hint        the best actions, by what you can see
  gone        the cards played so far
  position    this position as text, for `pinochle analyse`
  save FILE   keep the match in FILE from now on, to resume or replay it
  quit"""


def _say(lines: Iterable[str]) -> None:
    click.echo("\n".join(lines))


class Session:
    def __init__(self, match: Match, seed: int, spec: str, file: Path | None) -> None:
        self._match, self._seed, self._spec, self._file = match, seed, spec, file
        self._opponent = agent(spec, derive_seed(seed, 2**32))  # the decks have the low indices
        self._cheats = isinstance(self._opponent, Agent) and self._opponent.cheats
        self._names = ("you", printable(spec) + (" (cheats)" if self._cheats else ""))

    def run(self) -> None:
        self._save()
        _say([f"A match to {self._match.rules.options['target']} against {self._names[1]}.", _HELP])
        try:
            while not self._match.is_over:
                action = self._ask() if self._match.player == _YOU else self._reply()
                if action is None:
                    break
                self._apply(action)
        finally:
            if self._file is not None:
                then = "replay" if self._match.is_over else "play --resume"
                click.echo(printable(f"Saved. Next: pinochle {then} {self._file}"))
        if self._match.is_over:
            click.echo("You win!" if self._match.winner == _YOU else "You lose.")
            self._offer_to_save()

    def _reply(self) -> Action:
        return Action(self._opponent.act(self._match.deal if self._cheats else self._match.view(1 - _YOU)))

    def _ask(self) -> Action | None:
        """None to quit."""
        view = self._match.view(_YOU)
        legal = view.legal_actions()
        if legal == [PASS]:
            return PASS
        _say(["", *terminal.position(view)])
        if view.phase == "meld" or len(legal) < len(set(view.hand)):
            click.echo("  You may choose " + " ".join(map(terminal.shown, legal)))
        while True:
            try:
                answer = _answer("> ")
                if answer is None or answer.lower() in ("quit", "exit", "q"):
                    return None
                if answer and not self._obey(answer):
                    return _chosen(answer, legal)
            except (ValueError, OSError) as error:
                click.echo(printable(str(error)))

    def _obey(self, answer: str) -> bool:
        """Whether it was a command."""
        view = self._match.view(_YOU)
        word, _, rest = answer.partition(" ")
        match word.lower():
            case "help" | "?":
                click.echo(_HELP)
            case "hint":
                _say(terminal.ranking(appraise(view)[:_HINTS]))
            case "gone":
                click.echo(terminal.cards(view.gone, view.trump))
            case "position":
                click.echo(view.to_text())
            case "save":
                self._save_as(rest)
            case _:
                return False
        return True

    def _apply(self, action: Action) -> None:
        before, number = self._match.deal, len(self._match.deals)
        self._match.apply(action)
        self._save()
        move = Move(before, before.view(before.player), action, self._match.deals[number - 1])
        if action != PASS:
            click.echo(f"{self._names[move.player]}: {terminal.declaration(move)}")
        if (winner := trick_winner(move)) is not None:
            click.echo(f"Trick {move.view.trick} goes to {self._names[winner]}.")
        for card in move.after.view(_YOU).draws[len(before.view(_YOU).draws) :]:
            click.echo(f"You draw {terminal.shown(card)}.")
        if move.after.is_over:
            _say(["", f"Deal {number} is over.", *terminal.outcome(move.after, self._names)])

    def _save(self) -> None:
        if self._file is not None:
            file, self._file = self._file, None  # so that a failure is not announced as saved
            save_match(file, self._match, self._seed, self._spec, self._cheats)
            self._file = file

    def _save_as(self, name: str) -> None:
        name = name.strip().strip("'\"")
        if not name and self._file is None:
            raise ValueError("name a file, as in: save match.jsonl")
        file = Path(name).expanduser() if name else self._file
        if file is not None and file != self._file:
            check_is_new(file)
            save_match(file, self._match, self._seed, self._spec, self._cheats)
            self._file = file
        click.echo(printable(f"The match is kept in {file}."))

    def _offer_to_save(self) -> None:
        while self._file is None and (name := _answer("A file to save the match in, or Enter for none: ")):
            try:
                self._save_as(name)
            except (ValueError, OSError) as error:
                click.echo(printable(str(error)))


def check_is_new(file: Path) -> None:
    if file.exists():
        raise ValueError(f"{file} exists: choose another name, or continue it with --resume")


def _answer(prompt: str) -> str | None:
    """None at the end of the input."""
    click.echo(prompt, nl=False)
    line = sys.stdin.readline(_LONGEST_ANSWER)
    if not line or not sys.stdin.isatty():
        click.echo()
    return line.replace("\ufeff", "").strip() if line else None


def _chosen(answer: str, legal: list[Action]) -> Action:
    # The suit may be left out where there is only one marriage to declare.
    named = [action for action in legal if str(action).partition(":")[0] == answer.lower()]
    if len(named) == 1:
        return named[0]
    try:
        if (action := Action(answer)) in legal:
            return action
        fault = f"{action} is not legal now"
    except ValueError:
        fault = f"{answer[:40]!r} is not an action or a command"
    raise ValueError(f"{fault}. Choose from {' '.join(map(str, legal))}, or type help.")
