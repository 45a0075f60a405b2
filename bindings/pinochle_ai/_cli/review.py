from typing import Any

import click

from pinochle_ai._cli import replay


@click.command("review", params=[one for one in replay.command.params if one.name not in ("review", "seat")])
@click.pass_context
def command(context: click.Context, /, **settings: Any) -> None:
    """Print the deals of FILE with the cost of each mistake.

    FILE is a record, an export, a database or a saved match.

    A note such as `9S ?[AD +18.2 +-6.1, +2.4 +-0.9%]` says that AD was worth 18 points more than the 9S that
    was played, and 2.4 more matches in 100. Each figure has its 95% interval.
    """
    context.invoke(replay.command, review=True, seat=None, **settings)
