from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click

from pinochle_ai._analysis import appraisal, terminal
from pinochle_ai._analysis.moves import Move, moves_of
from pinochle_ai._analysis.records import Record, parse_numbers, read_records
from pinochle_ai._cli import _options
from pinochle_ai._files import replacing
from pinochle_ai._text import printable


@click.command("replay")
@click.argument("file", type=_options.FILE)
@click.option("--deal", metavar="NUMBERS", help="Such as 3 or 1,4-6, counted from 1.  [default: all]")
@click.option("--review", is_flag=True, help="Mark each action's cost against the best.")
@click.option("--agent", default=appraisal.REVIEWER, help="The search that reviews.")
@click.option("--seed", default=0, help="Decides the review's worlds.")
@click.option(
    "--html",
    type=click.Path(dir_okay=False),
    is_flag=False,
    flag_value="",
    metavar="[PAGE]",
    help="Write a page to step through instead.  [default PAGE: FILE, ending in .replay.html]",
)
def command(file: Path, deal: str | None, review: bool, agent: str, seed: int, html: str | None) -> None:
    """Print the deals of FILE trick by trick: an export, a tournament's database or a saved match."""
    reviewer = appraisal.searcher(agent) if review else None
    records = read_records(file, None if deal is None else parse_numbers(deal))

    def studied(stored: Record) -> tuple[Record, list[Move], list[appraisal.Review] | None]:
        moves = moves_of(stored.deal)
        return stored, moves, [appraisal.review(move, reviewer, seed) for move in moves] if reviewer else None

    if reviewer and reviewer.cheats:
        click.echo("The reviewer cheats: it sees every card.", err=True)
    if html is None:
        for stored in records:
            click.echo("\n".join([*terminal.replay(*studied(stored)), ""]))
        return

    from pinochle_ai._analysis.drawing import MOST_DEALS_ON_A_PAGE, page

    to = _options.page_name(Path(html) if html else file.with_suffix(".replay.html"))
    shown = _at_most(MOST_DEALS_ON_A_PAGE, records)
    with replacing(to, source=file) as draft:
        draft.write_text(page(map(studied, shown)), encoding="utf-8")
    click.echo(f"Wrote {printable(str(to))}", err=True)


def _at_most(most: int, records: Iterator[Record]) -> list[Record]:
    shown = list(islice(records, most + 1))
    if len(shown) > most:
        click.echo(
            f"A page holds {most} deals, so it ends at deal {shown[most - 1].number}; see --deal.", err=True
        )
    return shown[:most]
