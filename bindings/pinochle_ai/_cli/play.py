import secrets
import shlex
import sys
from pathlib import Path

import click

from pinochle_ai._agents.specs import names_a_file
from pinochle_ai._analysis.game import Game
from pinochle_ai._analysis.latest import latest_games
from pinochle_ai._analysis.levels import spec_of
from pinochle_ai._analysis.saved import load_match
from pinochle_ai._analysis.session import Session, check_is_new
from pinochle_ai._cli import _options
from pinochle_ai._common.text import printable
from pinochle_ai._engine import Match


@click.command("play")
@click.argument("agent", required=False)
@click.option("--rules", metavar="SPEC", help="Such as classic:target=500.  [default: standard]")
@click.option("--seed", type=int, help="Decides the decks.  [default: a fresh one]")
@click.option(
    "--save", type=_options.FILE, help="A new file to keep the match in.  [default: in your data folder]"
)
@click.option("--resume", type=_options.FILE, help="Continue a saved match, and keep saving it.")
def command(
    agent: str | None, rules: str | None, seed: int | None, save: Path | None, resume: Path | None
) -> None:
    """Play a match against AGENT, with hints and undo.

    AGENT is a spec, or a level: beginner, casual, club, expert or champion, the default.

    The match is saved after every action. Without any arguments, it offers to go on with an unfinished one.
    """
    if save is not None:
        check_is_new(save)
    if (agent, rules, seed, save, resume) == (None,) * 5:
        resume = _offered()
    if resume is None:
        seed = secrets.randbits(64) if seed is None else seed
        match, opponent = Match(seed, rules=rules), "champion"
    elif rules is not None or seed is not None:
        raise click.UsageError("a resumed match keeps its own rules and seed")
    else:
        match, seed, opponent = load_match(resume)
        if agent is None and names_a_file(opponent):
            raise ValueError(f"a saved match never runs code by itself: to play {opponent}, name it as AGENT")
    game = Game(match, seed, spec_of(agent or opponent), resume)
    if save is not None:
        game.keep_in(save)
    Session(game).run()


def _offered() -> Path | None:
    """The latest unfinished match, if the person wants it. A script's input is left for the match."""
    games = (
        one for one in latest_games() if one.opponent and not one.is_over and not names_a_file(one.opponent)
    )
    if (game := next(games, None)) is None:
        return None
    if sys.stdin.isatty():
        return game.file if click.confirm(f"{game}. Go on with it?", default=True) else None
    click.echo(printable(f"{game}. To go on with it: pinochle play --resume {shlex.quote(str(game.file))}"))
    return None
