from pathlib import Path

import click
from rich.console import Group
from rich.text import Text

from pinochle_ai._cli import _options
from pinochle_ai._engine import Rules
from pinochle_ai._text import printable
from pinochle_ai._tournaments.reports import tables
from pinochle_ai._tournaments.reports.progress import progress_bar
from pinochle_ai._training.small import Training

_BAR_WIDTH = 30


@click.command("train")
@click.argument("out", type=_options.FILE)
@click.option("--deals", type=click.IntRange(1, 10**11), default=8_000_000, help="To play in all.")
@click.option("--seed", default=1, help="Decides the first weights and every deck.")
@click.option("--rules", metavar="SPEC", default="standard", help="Such as classic.")
@click.option(
    "--against", metavar="AGENT", help="Learn a best response to greedy or policy.  [default: self-play]"
)
@click.option("--start", type=_options.FILE, help="Weights to start from.  [default: random ones]")
@click.option("--threads", type=click.IntRange(1, 2), default=2, help="The result is the same with either.")
@click.option(
    "--pairs", type=click.IntRange(2, 10**7), default=1000, help="Mirrored pairs for each point of the curve."
)
@click.option("--json", "as_json", is_flag=True, help="Print the learning curve as one JSON object.")
def command(
    out: Path,
    deals: int,
    seed: int,
    rules: str,
    against: str | None,
    start: Path | None,
    threads: int,
    pairs: int,
    as_json: bool,
) -> None:
    """Train the networks, and write their weights to OUT.

    Play them with policy:weights=OUT or champion:weights=OUT. OUT.checkpoint lets the same command
    resume, and OUT.curve.json holds the learning curve. The defaults made the shipped weights.
    """
    training = Training(out, deals=deals, seed=seed, rules=Rules(rules), against=against, start=start)

    def latest() -> str:
        return f"({training.curve[-1].points_per_deal:+.0f} points a deal)" if training.curve else ""

    with _options.resumable(out), progress_bar("deals", latest) as bar:
        training.run(threads, pairs, lambda done: bar(done, deals, threads))
    if as_json:
        _options.print_json(training.to_dict())
    else:
        _show(training)


def _show(training: Training) -> None:
    rows = tables.table("Deals", "Points a deal", "95% ±", "", left=0)
    rows.columns[-1].justify = "left"
    margins = [point.points_per_deal for point in training.curve]
    low, high = min([0, *margins]), max([1, *margins])
    for deals, margin, error in training.curve:
        rows.add_row(
            f"{deals:,}",
            f"{margin:+.1f}",
            f"{error:.1f}",
            "#" * round(_BAR_WIDTH * (margin - low) / (high - low)),
        )
    tables.show(Group(Text(f"Against {printable(training.opponent)}, with both playoffs solved"), rows))
