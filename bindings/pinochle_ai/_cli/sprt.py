from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource
from rich.console import Group
from rich.text import Text

from pinochle_ai._cli import _options
from pinochle_ai._common.numbers import whole_number
from pinochle_ai._common.progress import progress_bar
from pinochle_ai._storage.configs import MOST_PAIRS
from pinochle_ai._tournaments.plan import Plan
from pinochle_ai._tournaments.reports import tables
from pinochle_ai._tournaments.run import opened
from pinochle_ai._tournaments.statistics.sprt import Points, SequentialTest, Wins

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
def command(
    context: click.Context,
    /,
    on: str,
    new: str,
    old: str,
    pairs: int,
    db: Path | None,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Play NEW against OLD until a generalised SPRT accepts one of two leads."""
    given = {kind: [settings.pop(key) for key in keys] for kind, keys in _LEADS.items()}
    for key in _LEADS[other := "points" if on == "wins" else "wins"]:
        if context.get_parameter_source(key) is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"--{key} is for --on {other}")
    rates = settings.pop("alpha"), settings.pop("beta")
    pairs = whole_number("pairs", pairs, 1, MOST_PAIRS)
    evidence = Wins(*given[on]) if on == "wins" else Points(given[on][0], given[on][1], settings["luck"])
    test = SequentialTest(evidence, *rates)
    lower, upper = test.bounds
    with (
        _options.resumable(db),
        opened(Plan.checked([new, old], **settings), db, workers, scheduler, test) as run,
        progress_bar(note=lambda: f"LLR {test.llr:.2f} ({lower:.2f}, {upper:.2f})") as bar,
    ):
        results = run.play(pairs, bar)
    if as_json:
        _options.print_json(results.to_dict() | {"sprt": test.to_dict()})
    else:
        tables.show(Group(tables.summary(results._findings), Text(_verdict(test))))


def _verdict(test: SequentialTest) -> str:
    evidence, (lower, upper) = test.evidence, test.bounds
    lead0, lead1 = evidence.leads
    outcome = {
        "H1": f"H1 accepted: the first agent's lead is more like {lead1:g} than {lead0:g}.",
        "H0": f"H0 accepted: the first agent's lead is more like {lead0:g} than {lead1:g}.",
        None: "Undecided: a larger --pairs goes on.",
    }[test.accepted]
    counts = f" {evidence.counts}" if isinstance(evidence, Wins) else ""
    return (
        f"{evidence.title}: H0 {lead0:g}, H1 {lead1:g}, alpha {test.alpha:g}, beta {test.beta:g}\n"
        f"LLR {evidence.llr():.2f}, bounds ({lower:.2f}, {upper:.2f}), after {test.pairs:,} pairs{counts}\n"
        f"{outcome}"
    )
