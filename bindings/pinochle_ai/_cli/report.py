from contextlib import nullcontext
from pathlib import Path

import click

from pinochle_ai._cli import _options
from pinochle_ai._common.pages import PAGE_START
from pinochle_ai._common.text import printable
from pinochle_ai._tournaments.api import load_results
from pinochle_ai._tournaments.reports.writing import kind_of_report


@click.command("report")
@click.argument("dbs", metavar="DB...", type=_options.FILE, nargs=-1, required=True)
@click.option(
    "--to",
    type=_options.FILE,
    help="A page (.html), tables (.tex, .md) or a figure (.svg, .pdf).  [default: DB, ending in .html]",
)
@click.option("--luck", is_flag=True, help="Work out the luck of any deals that lack it, and store it there.")
@_options.anchor
def command(dbs: tuple[Path, ...], to: Path | None, luck: bool, anchor: str | None) -> None:
    """Write a report of the tournament in DB, or of several together."""
    ours = b"" if to else PAGE_START % b""
    to = to or dbs[0].with_suffix(".html")
    kind_of_report(to)  # before any slow work
    with _options.resumable(dbs[0]) if luck else nullcontext():
        results = load_results(*dbs, anchor=anchor, luck=luck, progress=True)
    results._report(to, ours)
    rated = {rating.agent for rating in results.ratings}
    if apart := sorted({name for one in results.pairings for name in (one.a, one.b)} - rated):
        click.echo(
            printable(f"No games link these to the anchor, so they have no rating: {', '.join(apart)}"),
            err=True,
        )
    click.echo(f"Wrote {printable(str(to))}", err=True)
