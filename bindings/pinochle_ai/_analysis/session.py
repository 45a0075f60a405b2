"""A person, in seat 0, plays a match against an agent at the terminal."""

import shlex
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import click

from pinochle_ai._analysis import terminal
from pinochle_ai._analysis.appraisal import appraise, is_match_at_stake, why_best
from pinochle_ai._analysis.game import YOU, Game
from pinochle_ai._analysis.moves import PASS, Move, trick_winner
from pinochle_ai._common.text import printable
from pinochle_ai._engine import Action, View, declarations_in

_HINTS = 5
_LONGEST_ANSWER = 4096
_HELP = """\
Type a card (QS, 10h, queen of spades), or after winning a trick a meld, exchange or pass. Or:
  hint        the best actions, by what you can see
  undo        take back your latest choice
  gone        the cards played so far
  position    this position as text, for `pinochle analyse`
  save FILE   keep the match in FILE from now on, instead of in your data folder
  quit"""


def _say(lines: Iterable[str]) -> None:
    click.echo("\n".join(lines))


class Session:
    def __init__(self, game: Game) -> None:
        self._game = game

    def run(self) -> None:
        game = self._game
        _say([f"A match to {game.match.rules.options['target']} against the {game.level} player.", _HELP])
        try:
            while not game.match.is_over:
                if not game.awaits_you:
                    self._tell(game.step())
                elif not self._ask():
                    break
                if notice := game.autosave.take_notice():
                    click.echo(printable(notice))
        finally:
            if (file := game.autosave.file) and game.autosave.is_current:
                then = "review" if game.match.is_over else "play --resume"
                click.echo(printable(f"Saved. Next: pinochle {then} {shlex.quote(str(file))}"))
        if game.match.is_over:
            click.echo("You win!" if game.match.winner == YOU else "You lose.")

    def _ask(self) -> bool:
        """Whether to go on."""
        view = self._game.match.view(YOU)
        legal = view.legal_actions()
        _say(["", *terminal.position(view)])
        if view.phase == "meld" or len(legal) < len(set(view.hand)):
            click.echo("  You may choose " + " ".join(map(terminal.shown, legal)))
        while self._game.match.view(YOU) == view:
            answer = _answer("> ")
            if answer is None or answer.lower() in ("quit", "exit", "q"):
                return False
            try:
                action = _chosen(answer, view) if answer and not self._obey(answer) else None
            except (ValueError, OSError) as error:
                click.echo(printable(str(error)))
                continue
            if action is not None:
                self._tell(self._game.apply(action))
        return True

    def _obey(self, answer: str) -> bool:
        """Whether it was a command."""
        view = self._game.match.view(YOU)
        word, _, rest = answer.partition(" ")
        match word.lower():
            case "help" | "?":
                click.echo(_HELP)
            case "hint":
                by = "match" if is_match_at_stake(view) else "points"
                ranking = appraise(view, by=by)
                _say(
                    [
                        *terminal.ranking(ranking[:_HINTS], by),
                        *terminal.why_first(view, ranking, by, why_best(view, ranking, by)),
                    ]
                )
            case "undo":
                click.echo(f"You take back {terminal.shown(self._game.undo())}.")
            case "gone":
                click.echo(terminal.cards(view.gone, view.trump))
            case "position":
                click.echo(view.to_text())
            case "save":
                self._save_as(rest)
            case _:
                return False
        return True

    def _tell(self, move: Move) -> None:
        names, match = self._game.names, self._game.match
        if move.action != PASS:
            click.echo(f"{names[move.player].capitalize()}: {terminal.declaration(move)}")
        if (winner := trick_winner(move)) is not None:
            click.echo(f"Trick {move.view.trick} goes to {'you' if winner == YOU else 'the opponent'}.")
        if (card := move.drawn_by(YOU)) is not None:
            click.echo(f"You draw {terminal.shown(card)}.")
        if move.after.is_over:
            number = match.deals.index(move.after) + 1
            _say(["", f"Deal {number} is over.", *terminal.outcome(move.after, names)])

    def _save_as(self, name: str) -> None:
        name = name.strip().strip("'\"")
        if not name:
            raise ValueError("name a file, as in: save match.jsonl")
        if (file := Path(name).expanduser()) != self._game.autosave.file:
            check_is_new(file)
            self._game.keep_in(file)
        click.echo(printable(f"The match is kept in {file}."))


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


def _chosen(answer: str, view: View) -> Action:
    legal = view.legal_actions()
    with suppress(ValueError):
        [said] = declarations_in(answer.encode(errors="replace"), view)
        if said in legal:
            return said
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
