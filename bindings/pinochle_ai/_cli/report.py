from contextlib import closing
from pathlib import Path

import click

from pinochle_ai._cli import _options
from pinochle_ai._files import replacing
from pinochle_ai._text import printable
from pinochle_ai._tournaments.reports.report import render
from pinochle_ai._tournaments.store.store import Store


@click.command("report")
@click.argument("db", type=_options.FILE)
@click.option("--to", type=_options.FILE, help="The page.  [default: DB, ending in .html]")
@_options.anchor
def command(db: Path, to: Path | None, anchor: str | None) -> None:
    """Write one self-contained HTML page about the tournament in DB."""
    to = _options.page_name(to or db.with_suffix(".html"))
    with closing(Store(db)) as store:
        page = render(store, anchor)
    with replacing(to, source=db) as draft:
        draft.write_text(page, encoding="utf-8")
    click.echo(f"Wrote {printable(str(to))}", err=True)
