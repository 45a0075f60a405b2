from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click

from pinochle_ai._analysis import terminal
from pinochle_ai._analysis.appraisal import searcher
from pinochle_ai._analysis.levels import level_like
from pinochle_ai._analysis.review import REVIEWER, Annotated, Summary, annotate, cost_of_a_choice
from pinochle_ai._cli import _options
from pinochle_ai._common.files import replacing
from pinochle_ai._common.pages import PAGE_START
from pinochle_ai._common.text import printable
from pinochle_ai._storage.records import Record, parse_numbers, read_records


@click.command("replay")
@click.argument("file", type=_options.FILE)
@click.option("--deal", metavar="NUMBERS", help="Such as 3 or 1,4-6, counted from 1.  [default: all]")
@click.option("--review", is_flag=True, help="Mark each action's cost against the best.")
@click.option("--agent", default=REVIEWER, help="The search that reviews.")
@click.option("--seed", default=0, help="Decides the review's worlds.")
@click.option(
    "--html",
    type=click.Path(dir_okay=False),
    is_flag=False,
    flag_value="",
    metavar="[PAGE]",
    help="Write a page to step through instead.  [default PAGE: FILE, ending in .replay.html]",
)
@click.option(
    "--record",
    "seat",
    type=click.IntRange(0, 1),
    metavar="SEAT",
    help="Print what player 0 or 1 saw, as a record.",
)
def command(
    file: Path, deal: str | None, review: bool, agent: str, seed: int, html: str | None, seat: int | None
) -> None:
    """Print the deals of FILE trick by trick: a record, an export, a database or a saved match."""
    if seat is not None and (review or html is not None):
        raise click.UsageError("--record goes with neither --review nor --html")
    if review and searcher(agent).cheats:
        click.echo("The reviewer cheats: it sees every card.", err=True)
    records = read_records(file, None if deal is None else parse_numbers(deal))

    def annotated(stored: Record) -> Annotated:
        return annotate(stored, agent if review else None, seed)

    if html is None:
        yours: list[Summary] = []
        for stored in records:
            if seat is not None:
                click.echo(_from_one_side(stored, seat))
                continue
            found = annotated(stored)
            click.echo("\n".join([*terminal.replay(found), ""]))
            yours += [one for one in found.summaries if stored.names[one.player] == "you"]
        if yours and agent == REVIEWER:
            cost = cost_of_a_choice(yours)
            click.echo(
                f"You lost {cost:z.1f} points a choice, which is most like the {level_like(cost)} player."
            )
        return

    from pinochle_ai._analysis.drawing import MOST_DEALS_ON_A_PAGE, page

    to = _options.page_name(Path(html) if html else file.with_suffix(".replay.html"))
    shown = _at_most(MOST_DEALS_ON_A_PAGE, records)
    with replacing(
        to, source=file, ours=b"" if html else PAGE_START % b"; script-src 'unsafe-inline'"
    ) as draft:
        draft.write_text(page(map(annotated, shown)), encoding="utf-8")
    click.echo(f"Wrote {printable(str(to))}", err=True)


def _from_one_side(stored: Record, seat: int) -> str:
    if seat not in stored.seats:
        stored.require_whole("the other player's record")
    return stored.deal.view(seat).to_record()


def _at_most(most: int, records: Iterator[Record]) -> list[Record]:
    shown = list(islice(records, most + 1))
    if len(shown) > most:
        click.echo(
            f"A page holds {most} deals, so it ends at deal {shown[most - 1].number}; see --deal.", err=True
        )
    return shown[:most]
