from typing import Any

import click

from pinochle_ai._cli import _options
from pinochle_ai._common.text import printable
from pinochle_ai._tournaments.reports import tables
from pinochle_ai._tournaments.tune import tune


@click.command("tune")
@click.argument("agent")
@click.option(
    "--vary",
    metavar="RANGE",
    multiple=True,
    required=True,
    help="option=LOW..HIGH, option=LOW..HIGH:log or option=A/B/C; once for each option.",
)
@click.option("--against", metavar="AGENT", help="The opponent.  [default: AGENT as given]")
@click.option("--trials", default=100, help="Settings to try.")
@click.option("--pairs", default=1000, help="Mirrored pairs for each trial.")
@click.option("--confirm-pairs", type=int, help="Fresh pairs for the winner.  [default: 10 x pairs]")
@_options.playing(unit="deal")
def command(as_json: bool, **settings: Any) -> None:
    """Search AGENT's options with Optuna, then confirm the winner on fresh seeds.

    It maximises points a deal, or with --unit match the share of wins.
    With --luck it maximises points a deal less the luck.
    """
    with _options.resumable(settings["db"]):
        found = tune(**settings, progress=True)
    if as_json:
        _options.print_json(found.to_dict())
    else:
        tables.show(found._tables())
        click.echo(printable(found.winner))  # unwrapped, to be copied
