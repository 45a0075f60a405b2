from contextlib import closing
from pathlib import Path

import click

from pinochle_ai._cli import _options
from pinochle_ai._storage.export import export
from pinochle_ai._storage.store import Store


@click.command("export")
@click.argument("db", type=_options.FILE)
@click.option("--to", type=_options.FILE, required=True, help="Ends in .jsonl, .csv or .parquet.")
def command(db: Path, to: Path) -> None:
    """Write the deals of the tournament in DB, one to a line or row, in a fixed order.

    A deal that was broken off by a forfeit is left out.
    """
    with closing(Store(db)) as store:
        export(store, to)
