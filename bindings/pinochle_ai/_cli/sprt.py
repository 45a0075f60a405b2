from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
from rich.console import Group
from rich.text import Text

from pinochle_ai._cli import _options
from pinochle_ai._tournaments.entrants.plan import MOST_PAIRS, Plan, whole_number
from pinochle_ai._tournaments.games.coordinator import Coordinator
from pinochle_ai._tournaments.games.pools import open_pool
from pinochle_ai._tournaments.games.survey import surveyed
from pinochle_ai._tournaments.reports import tables
from pinochle_ai._tournaments.reports.progress import progress_bar
from pinochle_ai._tournaments.results import Results
from pinochle_ai._tournaments.statistics.sprt import Hypotheses, SequentialTest
from pinochle_ai._tournaments.store.store import Store


@click.command("sprt")
@click.argument("new")
@click.argument("old")
@click.option("--elo0", default=0.0, help="NEW's lead under H0.")
@click.option("--elo1", default=5.0, help="NEW's lead under H1.")
@click.option(
    "--model", type=click.Choice(["normalized", "logistic"]), default="normalized", help="Which Elo."
)
@click.option("--alpha", default=0.05, help="The chance of accepting H1 when H0 holds.")
@click.option("--beta", default=0.05, help="The chance of accepting H0 when H1 holds.")
@click.option("--pairs", default=1_000_000, help="Give up after this many.")
@_options.playing()
def command(
    new: str,
    old: str,
    pairs: int,
    db: Path | None,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Play NEW against OLD until the pentanomial GSPRT accepts one of two leads."""
    hypotheses = Hypotheses(*(settings.pop(key) for key in ("elo0", "elo1", "model", "alpha", "beta")))
    pairs = whole_number("pairs", pairs, 1, MOST_PAIRS)
    test = SequentialTest(hypotheses)
    plan = surveyed(Plan.checked([new, old], **settings))
    lower, upper = hypotheses.bounds
    with (
        _options.resumable(db),
        open_pool(workers, scheduler) as pool,
        # The hypotheses are stored too: error rates do not survive moving them after a look at the games.
        closing(Store(db, plan.description() | {"sprt": asdict(hypotheses)})) as store,
        progress_bar(note=lambda: f"LLR {test.llr:.2f} ({lower:.2f}, {upper:.2f})") as bar,
    ):
        coordinator = Coordinator(plan, store, pool, pairs)  # first, so that no pair falls between the two
        test.catch_up(store, pairs)
        if not test.accepted:
            coordinator.run(bar, test.stop_rule)
        results = Results(store, test.pairs)
    if as_json:
        _options.print_json(results.to_dict() | {"sprt": test.to_dict()})
    else:
        tables.show(Group(tables.summary(results._findings), Text(_verdict(test))))


def _verdict(test: SequentialTest) -> str:
    h, (lower, upper) = test.hypotheses, test.hypotheses.bounds
    outcome = {
        "H1": f"H1 accepted: the first agent's lead is more like {h.elo1:g} than {h.elo0:g}.",
        "H0": f"H0 accepted: the first agent's lead is more like {h.elo0:g} than {h.elo1:g}.",
        None: "Undecided: a larger --pairs goes on.",
    }[test.accepted]
    return (
        f"Pentanomial GSPRT, {h.model} Elo: H0 {h.elo0:g}, H1 {h.elo1:g}, "
        f"alpha {h.alpha:g}, beta {h.beta:g}\n"
        f"LLR {h.llr(test.counts):.2f}, bounds ({lower:.2f}, {upper:.2f}), "
        f"after {test.pairs:,} pairs {test.counts}\n"
        f"{outcome}"
    )
