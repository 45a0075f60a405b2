"""Decisions as a data frame."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from pinochle_ai._analysis.appraisal import searcher
from pinochle_ai._analysis.moves import takings
from pinochle_ai._analysis.review import REVIEWER, annotate
from pinochle_ai._common.extras import require
from pinochle_ai._engine import Deal, Match, View
from pinochle_ai._storage.records import Record, read_records, record_of
from pinochle_ai._tournaments.results import Results

if TYPE_CHECKING:
    import pandas

_TYPES = {
    **dict.fromkeys(("deal", "trick"), "int64"),
    "phase": "string",
    "player": "int64",
    **dict.fromkeys(("agent", "trump", "hand", "led", "action"), "string"),
    **dict.fromkeys(("choices", "points"), "int64"),
    "final_margin": "Int64",
    "position": "string",
}
_REVIEW_TYPES = {
    "best": "string",
    **dict.fromkeys(("cost", "cost_error", "win_cost", "win_cost_error"), "float64"),
    "grade": "string",
}
_VIEW_TYPES = dict.fromkeys(("view", "legal_actions"), "object")

Source = str | os.PathLike[str] | Results | Match | Deal | View | Iterable[Deal | View]


def decisions(
    deals: Source, *, review: bool | str = False, seed: int = 0, views: bool = False
) -> "pandas.DataFrame":
    """One row for each action of the deals, as a pandas frame. It needs the extra `data`.

    | Column | Holds |
    | --- | --- |
    | `deal`, `trick`, `phase` | when; deals and tricks count from 1 |
    | `player`, `agent` | who acted, 0 or 1, and their name |
    | `trump`, `hand`, `led`, `position` | what they saw; `position` is the whole text |
    | `action`, `choices`, `points` | what they did, of how many legal actions, and what it scored at once |
    | `final_margin` | their points less the opponent's in that deal, if it was finished |
    | `best`, `cost`, `win_cost`, `grade` | with `review`; the cost is in points, and in the chance to win |
    | `cost_error`, `win_cost_error` | half of their 95% intervals |

    Args:
        deals: A file that `pinochle replay` reads, a tournament's `Results`, a `Match`, deals, or views. A
            record or a view gives the rows of its player alone.
        review: Adds the best action and the cost of the one taken. True, or the spec of a search to ask.
        seed: Decides the review's worlds.
        views: Adds each row's `view` and its `legal_actions`, as objects.
    """
    frame = require("pandas", extra="data").DataFrame
    reviewer = searcher(review if isinstance(review, str) else REVIEWER).spec if review else None
    types = _TYPES | (_REVIEW_TYPES if reviewer else {}) | (_VIEW_TYPES if views else {})
    rows = [row for stored in _records(deals) for row in _rows(stored, reviewer, seed, views)]
    return cast("pandas.DataFrame", frame(rows, columns=list(types)).astype(types))


def _records(source: Source) -> Iterator[Record]:
    if isinstance(source, str | os.PathLike):
        yield from read_records(Path(source).expanduser())
    elif isinstance(source, Results):
        for number, row in enumerate(source.to_frame().to_dict("records"), 1):
            yield record_of(number, row)
    else:
        deals = (
            source.deals
            if isinstance(source, Match)
            else source
            if isinstance(source, Iterable)
            else [source]
        )
        for number, deal in enumerate(deals, 1):
            if not isinstance(deal, Deal | View):
                raise TypeError(f"decisions come from a file, Results, a Match, deals or views, not {deal!r}")
            yield Record(number, deal) if isinstance(deal, Deal) else record_of(number, deal)


def _rows(stored: Record, reviewer: str | None, seed: int, views: bool) -> Iterator[list[Any]]:
    lead = sum(takings(stored.deal, 0)) - sum(takings(stored.deal, 1))
    annotated = annotate(stored, reviewer, seed)
    for move, found in zip(annotated.moves, annotated.reviews, strict=True):
        if move.player not in stored.seats:
            continue
        view = move.view
        row: list[Any] = [stored.number, view.trick, view.phase, move.player, stored.names[move.player]]
        row += [view.trump, " ".join(map(str, view.hand)), None if view.led is None else str(view.led)]
        row += [str(move.action), len(view.legal_actions()), move.points]
        row += [(lead, -lead)[move.player] if stored.deal.is_over else None, view.to_text()]
        if found:
            row += [str(found.best), *found.cost, *found.win_cost, found.grade and found.grade.name]
        yield row + ([view, view.legal_actions()] if views else [])
