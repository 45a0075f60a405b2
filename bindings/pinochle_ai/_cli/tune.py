import itertools
from pathlib import Path
from typing import Any

import click
from rich.console import Group
from rich.text import Text

from pinochle_ai._cli import _options
from pinochle_ai._common.progress import progress_bar
from pinochle_ai._common.text import printable
from pinochle_ai._tournaments.games.pools import open_pool
from pinochle_ai._tournaments.plan import Plan
from pinochle_ai._tournaments.reports import tables
from pinochle_ai._tournaments.tuning import Tuning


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
def command(
    agent: str,
    against: str | None,
    vary: tuple[str, ...],
    db: Path | None,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Search AGENT's options with Optuna, then confirm the winner on fresh seeds.

    It maximises points a deal, or with --unit match the share of wins.
    With --luck it maximises points a deal less the luck.
    """
    effort = {key: settings.pop(key) for key in ("trials", "pairs", "confirm_pairs")}
    plan = Plan.checked([agent, against or agent], **settings).surveyed(db)
    tuning = Tuning(plan, agent, vary, **effort)
    steps = itertools.count(1)
    with (
        _options.resumable(db),
        open_pool(workers, scheduler) as pool,
        progress_bar("settings") as bar,
    ):
        bar(0, tuning.steps, pool.workers())
        found = tuning.run(db, pool, lambda: bar(next(steps), tuning.steps, pool.workers()))
    if as_json:
        _options.print_json(found)
    else:
        _show(found, against or agent)


def _show(found: dict[str, Any], opponent: str) -> None:
    start, cheats = found["agents"][0], [agent["cheats"] for agent in found["agents"]]
    options = tables.table("Option", "Start", "Winner")
    for name, value in found["options"].items():
        options.add_row(
            *(Text(printable(str(cell))) for cell in (name, start["options"].get(name, "-"), value))
        )
    luck = ["Less luck"] if found.get("luck") else []
    strength = tables.table("On fresh seeds", "Pairs", "Wins, %", "Points a deal", *luck, "Forfeits")
    for who in ("winner", "start"):
        result = found["confirmation"][who]
        strength.add_row(
            tables.label(who, cheats[0]),
            f"{result['pairs']:,}",
            tables.share(result["score"], result["score_interval"]),
            tables.estimate(result["points_per_deal"], result["points_per_deal_interval"], "+z.1f"),
            *(
                tables.estimate(result["points_less_luck"], result["points_less_luck_interval"], "+z.1f")
                for _ in luck
            ),
            "{:,}\nagainst {:,}".format(*result["forfeited"]),
        )
    title = f"{len(found['trials']):,} trials against {tables.label(opponent, cheats[1])}"
    results = [*found["trials"], found["confirmation"]["winner"], found["confirmation"]["start"]]
    if forfeited := sum(sum(result["forfeited"]) for result in results):
        title += f". {tables.forfeit_note(forfeited, found['forfeit_points'])}"
    tables.show(Group(Text(f"{title}\n{tables.heading(found)}; 95% intervals"), options, strength))
    click.echo(printable(found["winner"]))  # unwrapped, to be copied
