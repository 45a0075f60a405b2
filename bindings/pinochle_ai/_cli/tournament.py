from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from pinochle_ai._cli import _options
from pinochle_ai._tournaments.api import tournament
from pinochle_ai._tournaments.config import read_config
from pinochle_ai._tournaments.reports import tables


@click.command("tournament")
@click.argument("agents", nargs=-1)
@click.option("--config", type=_options.FILE, help="TOML file of agents and options; flags override it.")
@click.option("--pairs", default=100, help="Mirrored pairs for each pairing.")
@click.option("--gauntlet", is_flag=True, help="Play only the first agent against each of the others.")
@click.option(
    "--decks",
    type=_options.FILE,
    help="One deck to a line, or stored deals. By default each is then played as a single deal.",
)
@click.option(
    "--skip-broken", is_flag=True, help="Play on without the agents that cannot start, and name each."
)
@_options.anchor
@_options.playing()
@click.pass_context
def command(context: click.Context, /, config: Path | None, as_json: bool, **settings: Any) -> None:
    """Play mirrored pairs of games (the same decks, seats swapped) between each two AGENTS.

    An agent is name[:option=value,...], as listed by `pinochle agents`; your own as mine.py, or
    as mine.py::Cautious if the file has several; a folder of such files; or any program as
    engine:cmd=./mybot.
    """
    if any(agent.lower().endswith(".toml") for agent in settings["agents"]):
        raise click.UsageError("a TOML file goes after --config")
    typed = {key for key in settings if context.get_parameter_source(key) is ParameterSource.COMMANDLINE}
    settings |= dict.fromkeys({"pairs", "unit", "rules"} - typed)  # their defaults depend on the decks
    if config:
        if not settings["agents"]:
            typed.discard("agents")
        if typed & {"workers", "scheduler"}:  # either one replaces the file's choice of where to play
            typed |= {"workers", "scheduler"}
        settings |= {key: value for key, value in read_config(config).items() if key not in typed}
    with _options.resumable(settings["db"]):
        results = tournament(**settings, progress=True)
    if as_json:
        _options.print_json(results.to_dict())
    else:
        tables.show(tables.summary(results._findings, results.skipped))
