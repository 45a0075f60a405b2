import io
import json
import math
import os
from pathlib import Path
from typing import Any

import click

from pinochle_ai._analysis import appraisal, terminal
from pinochle_ai._analysis.moves import move_at
from pinochle_ai._analysis.prospects import Line, Prospects, what_lies_ahead
from pinochle_ai._analysis.why import can_explain
from pinochle_ai._common.intervals import Estimate
from pinochle_ai._common.text import decoded
from pinochle_ai._engine import View, forgotten_in
from pinochle_ai._storage.records import read_records
from pinochle_ai._storage.rows import is_typed, kind_of
from pinochle_ai._storage.typed import LONGEST_TEXT, position_or_record

_JSON_FORMAT = 1


@click.command("analyse")
@click.argument("position", nargs=-1, required=True)
@click.option(
    "--at", metavar="MOMENT", help="Of a stored deal: 7 or 7:lead, 7:reply, 7:meld, or after a dix 7:meld2."
)
@click.option(
    "--deal",
    type=click.IntRange(1),
    help="Which stored deal, counted from 1.  [default: 1; without --at, the last]",
)
@click.option(
    "--by",
    type=click.Choice(["points", "match"], case_sensitive=False),
    default="points",
    help="What the actions are ranked by.",
)
@click.option(
    "--agent", default=appraisal.ANALYST, help=f"Searches {appraisal.SEARCHES} times for each figure."
)
@click.option("--seed", default=0, help="Decides the sampled worlds.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object instead of tables.")
def command(
    position: tuple[str, ...], at: str | None, deal: int | None, by: str, agent: str, seed: int, as_json: bool
) -> None:
    """Rank the actions of a POSITION, as the player to act knows it.

    POSITION is its text, a file with that text (- for standard input), or with --at a file of deals.
    A record is analysed where it stops.

    \b
      pinochle analyse "hand=AH KH QH 9H AS QS JS AD JD TC KC 9C; upcard=TH"
      pinochle analyse games.db --deal 3 --at 7:reply

    \b
    The other fields, with yours first where there are two:
      led=QS  turn=meld  gone=9D JC  scores=120,80  won=10,5  dealer=me  rules=classic
      melds=marriage:H  their-melds=kings(KC KD) exchange(AH)  their-hand=AS  trump=H
      trick=7 or stock=11, if you have forgotten some of the cards that are gone

    --json prints `format` (1), `position`, `agent`, `cheats`, `by`, and `actions` with `points`, `win` and
    `behind`, each with its `_interval`. Then come `melds` and `concealed`, or in the playoff `line`. With
    forgotten cards there is their number, `forgotten`, and no `line`. `why` compares the first action
    with `over`, the first that is clearly worse. It has `reasons` in words, and away from the target the
    points that come from `own_melds`, `their_melds`, `cards` and `playoff`.
    """
    source, cheats = " ".join(position), appraisal.searcher(agent).cheats
    if at is not None:
        number = deal or 1
        [stored] = read_records(Path(source), [range(number, number + 1)])
        move = move_at(stored.deal, at)
        if cheats or move.player not in stored.seats:
            stored.require_whole("oracle" if cheats else f"{move.moment} is the opponent's move, so it")
        view, played = move.view, f"{stored.names[move.player]} chose {move.action}."
    elif cheats:
        raise ValueError("oracle needs a file of deals and a moment, as in --at 7")
    else:
        view, played = _where_it_stops(_typed(source), deal), ""
    if forgotten := forgotten_in(view):
        played = f"It averages over {forgotten} forgotten card{'s' * (forgotten > 1)}."
    ranking = appraisal.appraise(move.before if cheats else view, agent, by=by, seed=seed)
    ahead = what_lies_ahead(view, seed)
    why = appraisal.why_best(view, ranking, by, seed) if can_explain(agent) else None
    if as_json:
        summary = _summary(view, agent, cheats, by, ranking, ahead)
        if why and (worse := appraisal.clearly_worse(ranking, by)):
            summary["why"] = {"over": str(worse.action), "reasons": why.reasons}
            for name, part in () if appraisal.is_match_at_stake(view) else vars(why).items():
                summary["why"] |= _figures(name, part) if isinstance(part, Estimate) else {}
        click.echo(json.dumps(summary, allow_nan=False))
        return
    lines = [view.to_text(), "", *terminal.position(view), "", *terminal.ranking(ranking, by)]
    lines += [
        " ".join(filter(None, ["+- is a 95% interval.", "The oracle cheats." if cheats else "", played])),
        *terminal.why_first(view, ranking, by, why),
        "",
    ]
    if ahead is not None:
        lines += terminal.line(ahead) if isinstance(ahead, Line) else terminal.prospects(ahead, view.trump)
    click.echo("\n".join(lines))


def _where_it_stops(typed: View | list[View], deal: int | None) -> View:
    if isinstance(typed, View):
        if deal is not None:
            raise ValueError("--deal needs a record, or a file of deals and a moment, as in --at 7")
        return typed
    if deal is not None and deal > len(typed):
        raise ValueError(f"this record has no deal {deal}: its last is {len(typed)}")
    view = typed[-1 if deal is None else deal - 1]
    if view.turn != view.player:
        raise ValueError("it is not your turn where this record stops: choose a moment, as in --at 7:reply")
    return view


def _typed(source: str) -> View | list[View]:
    if source != "-" and not os.path.exists(source):  # noqa: PTH110 (Path.exists raises for a long text)
        if "=" not in source and ":" not in source:
            shown = " ".join(source.split())[:80]
            raise ValueError(f"{shown!r} is not a file, nor a position such as 'hand=AS TS ...; upcard=9H'")
        return position_or_record(os.fsencode(source).decode(errors="replace"))
    holds_deals = ValueError(f"{source} holds deals: choose a moment, as in --deal 1 --at 7:reply")
    if source != "-" and not is_typed(Path(source)):
        raise holds_deals
    with click.open_file(source, "rb") as file:
        data = file.read(LONGEST_TEXT + 1)
    if kind_of(Path(source), data) != "typed":
        raise holds_deals
    if len(data) > LONGEST_TEXT:
        raise ValueError(
            f"{source} is too long for a position or a record: the limit is {LONGEST_TEXT:,} bytes"
        )
    try:
        return position_or_record(decoded(io.BytesIO(data), data).read())
    except ValueError as error:
        raise ValueError(f"{'standard input' if source == '-' else source}: {error}") from None


def _figures(
    name: str, estimate: Estimate, least: float = -math.inf, most: float = math.inf
) -> dict[str, Any]:
    known = math.isfinite(estimate.error) and math.isfinite(estimate.mean)
    mean = estimate.mean if math.isfinite(estimate.mean) else None
    return {name: mean, f"{name}_interval": estimate.within(least, most) if known else None}


def _summary(
    view: View,
    agent: str,
    cheats: bool,
    by: str,
    ranking: list[appraisal.Appraisal],
    ahead: Line | Prospects | None,
) -> dict[str, Any]:
    summary = {"format": _JSON_FORMAT, "position": view.to_text(), "agent": agent, "cheats": cheats, "by": by}
    summary["actions"] = [
        {"action": str(one.action)}
        | _figures("points", one.points)
        | _figures("win", one.win, 0, 1)
        | _figures("behind", one.behind, *((-1, 1) if by == "match" else ()))
        for one in ranking
    ]
    if forgotten := forgotten_in(view):
        summary["forgotten"] = forgotten
    if ahead is None:
        return summary
    if isinstance(ahead, Line):
        return summary | {"line": [str(card) for card in ahead.cards]}
    melds = [
        vars(chance) | {"meld": str(chance.meld), "lacking": [str(card) for card in chance.lacking]}
        for chance in ahead.melds
    ]
    return summary | {
        "melds": melds,
        "concealed": {str(card): share for card, share in ahead.concealed.items()},
    }
