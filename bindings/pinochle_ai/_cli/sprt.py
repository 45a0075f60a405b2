from typing import Any

import click
from click.core import ParameterSource
from rich.console import Group
from rich.text import Text

from pinochle_ai._cli import _options
from pinochle_ai._tournaments.reports import tables
from pinochle_ai._tournaments.sequential import sprt

_LEADS = {"wins": ("elo0", "elo1", "model"), "points": ("points0", "points1")}


@click.command("sprt")
@click.argument("new")
@click.argument("old")
@click.option("--on", type=click.Choice(["wins", "points"]), default="wins", help="What the lead is in.")
@click.option("--points0", default=0.0, help="On points: NEW's lead a deal under H0.")
@click.option("--points1", default=5.0, help="On points: NEW's lead a deal under H1.")
@click.option("--elo0", default=0.0, help="NEW's lead under H0.")
@click.option("--elo1", default=5.0, help="NEW's lead under H1.")
@click.option(
    "--model", type=click.Choice(["normalized", "logistic"]), default="normalized", help="Which Elo."
)
@click.option("--alpha", default=0.05, help="The chance of accepting H1 when H0 holds.")
@click.option("--beta", default=0.05, help="The chance of accepting H0 when H1 holds.")
@click.option("--pairs", default=1_000_000, help="Give up after this many.")
@_options.playing()
@click.pass_context
def command(context: click.Context, /, as_json: bool, **settings: Any) -> None:
    """Play NEW against OLD until the games show which of two leads NEW is more likely to have.

    The smaller lead is the hypothesis H0, and the larger is H1. This is a generalised sequential probability
    ratio test.
    """
    for key in _LEADS[other := "points" if settings["on"] == "wins" else "wins"]:
        if context.get_parameter_source(key) is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"--{key} is for --on {other}")
        del settings[key]
    with _options.resumable(settings["db"]):
        found = sprt(**settings, progress=True)
    if as_json:
        _options.print_json(found.to_dict())
    else:
        tables.show(Group(tables.summary(found.results._findings, {}), Text(found._verdict())))
