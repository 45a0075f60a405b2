from contextlib import ExitStack, closing
from pathlib import Path

import click

from pinochle_ai._cli import _options
from pinochle_ai._common.files import replacing
from pinochle_ai._common.numbers import cores
from pinochle_ai._common.pages import PAGE_START
from pinochle_ai._common.progress import progress_bar
from pinochle_ai._common.text import printable
from pinochle_ai._storage.configs import MOST_PAIRS
from pinochle_ai._storage.merged import merged
from pinochle_ai._storage.store import Store
from pinochle_ai._tournaments.games.luck import add_luck
from pinochle_ai._tournaments.reports import paper
from pinochle_ai._tournaments.reports.report import render
from pinochle_ai._tournaments.statistics.findings import Findings

_TEXTS = {"html": render, "htm": render, "tex": paper.latex, "md": paper.markdown}
_FIGURES = ("svg", "pdf")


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
    if (kind := to.suffix.lower().removeprefix(".")) not in (*_TEXTS, *_FIGURES):
        raise ValueError(f"the report's name must end in .html, .tex, .md, .svg or .pdf; got {to}")
    with ExitStack() as stack:
        stores = [stack.enter_context(closing(Store(db))) for db in dbs]
        for store in stores if luck else ():
            with _options.resumable(store.path), progress_bar() as bar:
                add_luck(store, MOST_PAIRS, cores(), bar)
        whole = stack.enter_context(closing(merged(stores))) if len(stores) > 1 else stores[0]
        findings = Findings.read(whole, MOST_PAIRS, anchor)
    if not findings.played:
        raise ValueError(f"{dbs[0]} holds no finished pair yet")
    read = next((db for db in dbs if to.exists() and to.samefile(db)), None)
    with replacing(to, source=read, ours=ours) as draft:
        if kind in _FIGURES:
            paper.draw(findings, draft, kind)
        else:
            draft.write_text(_TEXTS[kind](findings), encoding="utf-8")
    rated = {rating.agent for rating in findings.ratings}
    if apart := sorted({name for one in findings.played.values() for name in (one.a, one.b)} - rated):
        click.echo(
            printable(f"No games link these to the anchor, so they have no rating: {', '.join(apart)}"),
            err=True,
        )
    click.echo(f"Wrote {printable(str(to))}", err=True)
