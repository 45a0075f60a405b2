import os
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource
from rich.console import Group
from rich.text import Text

from pinochle_ai._cli import _options
from pinochle_ai._common.numbers import cores
from pinochle_ai._common.progress import progress_bar
from pinochle_ai._common.text import printable
from pinochle_ai._engine import Rules
from pinochle_ai._tournaments.reports import tables
from pinochle_ai._training.curve import Point
from pinochle_ai._training.small import Training

if TYPE_CHECKING:
    from pinochle_ai._training.large import LargeTraining

_BAR_WIDTH = 30
_DEALS = {"small": 8_000_000, "large": 1_400_000}


@click.command("train")
@click.argument("out", type=_options.FILE)
@click.option("--network", type=click.Choice(list(_DEALS)), default="small", help="Large ones need PyTorch.")
@click.option(
    "--deals", type=click.IntRange(1, 10**11), help="To play in all.  [default: 8,000,000; large: 1,400,000]"
)
@click.option("--seed", default=1, help="Decides the first weights and every deck.")
@click.option(
    "--rules", metavar="SPEC", help="Such as classic.  [default: standard; large: the presets, and variants]"
)
@click.option(
    "--against",
    metavar="AGENT",
    help="Learn to beat it. Small: greedy or policy. Large: any agent.  [default: self-play]",
)
@click.option(
    "--start",
    metavar="WEIGHTS",
    help="A file, or shipped weights by name.  [default: random; large: standard-1]",
)
@click.option(
    "--threads",
    type=click.IntRange(1, 1024),
    help="[default: 2, which is the most for small; large: all cores]",
)
@click.option(
    "--pairs", type=click.IntRange(2, 10**7), default=1000, help="Mirrored pairs for each point of the curve."
)
@click.option("--device", default="cpu", help="Large: cpu or cuda.")
@click.option(
    "--compile", "compiled", is_flag=True, help="Large: use torch.compile, which takes a minute to start."
)
@click.option(
    "--width", type=click.IntRange(16, 512), help="Large: the policy's units for each suit.  [default: 64]"
)
@click.option("--critic-width", type=click.IntRange(16, 512), help="Large: the critic's.  [default: 32]")
@click.option("--blocks", type=click.IntRange(1, 32), help="Large: residual blocks.  [default: 2]")
@click.option("--batch", type=click.IntRange(16, 10**6), default=3072, help="Large: decisions in an update.")
@click.option(
    "--teach",
    type=click.IntRange(0, 10**11),
    help="Large: deals that then teach each small policy.  [default: a fifth of --deals]",
)
@click.option("--json", "as_json", is_flag=True, help="Print the learning curve as one JSON object.")
@click.pass_context
def command(
    context: click.Context,
    /,
    out: Path,
    network: str,
    deals: int | None,
    seed: int,
    rules: str | None,
    against: str | None,
    start: str | None,
    threads: int | None,
    pairs: int,
    as_json: bool,
    **of_large: Any,
) -> None:
    """Train the networks, and write their weights to OUT.

    Play them with policy:weights=OUT, champion:weights=OUT, or if they are large network:weights=OUT.
    OUT.checkpoint lets the same command resume, and OUT.curve.json holds the learning curve.
    """
    total, speaks = deals or _DEALS[network], True
    training: Training | LargeTraining
    if network == "small":
        for option in context.command.params:
            if (
                option.name in of_large
                and context.get_parameter_source(option.name) is ParameterSource.COMMANDLINE
            ):
                raise click.UsageError(f"{option.opts[0]} is for --network large")
        if (workers := threads or 2) > 2:
            raise click.UsageError("the small networks train on 1 or 2 --threads")
        training = Training(
            out, deals=total, seed=seed, rules=Rules(rules or "standard"), against=against, start=start
        )
    else:
        from pinochle_ai._training import large

        training = large.LargeTraining(out, large.Settings(total, seed, rules, against, start, **of_large))
        workers = threads or max(1, cores() // int(os.environ.get("LOCAL_WORLD_SIZE", "1")))
        speaks = training.is_first

    def latest() -> str:
        curve = next(iter(training.curves.values()), None)
        return f"({curve[-1].points_per_deal:+.1f} points a deal)" if curve else ""

    with _options.resumable(out), progress_bar("deals", latest) if speaks else nullcontext(print) as bar:
        training.run(workers, pairs, lambda done: bar(done, total, workers))
    if speaks and as_json:
        _options.print_json(training.to_dict())
    elif speaks:
        for opponent, curve in training.curves.items():
            _show(
                opponent,
                curve,
                "the luck of the draws taken out" if network == "large" else "both playoffs solved",
            )


def _show(opponent: str, curve: list[Point], method: str) -> None:
    rows = tables.table("Deals", "Points a deal", "95% ±", "", left=0)
    rows.columns[-1].justify = "left"
    margins = [point.points_per_deal for point in curve]
    low, high = min([0, *margins]), max([1, *margins])
    for deals, margin, error in curve:
        rows.add_row(
            f"{deals:,}",
            f"{margin:+.1f}",
            f"{error:.1f}",
            "#" * round(_BAR_WIDTH * (margin - low) / (high - low)),
        )
    tables.show(Group(Text(f"Against {printable(opponent)}, with {method}"), rows))
