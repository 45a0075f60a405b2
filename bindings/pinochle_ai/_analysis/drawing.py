"""The table with drawn cards, as HTML: for a notebook, and for the page on which one steps through deals."""

import functools
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import jinja2

from pinochle_ai._analysis.moves import STOCK_TRICKS, Move, arranged, moves_of, start_of, trick_winner
from pinochle_ai._analysis.review import GRADES, Annotated, Review
from pinochle_ai._analysis.terminal import figure
from pinochle_ai._common import pages
from pinochle_ai._engine import Analysis, Card, Deal, Match, View, forgotten_in
from pinochle_ai._storage.records import SEATS

MOST_DEALS_ON_A_PAGE = 100


@dataclass(frozen=True)
class _Side:
    name: str
    score: int
    won: int
    face_up: list[Card]
    concealed: Sequence[Card | None]  # None for a card's back
    played: Card | None
    acts: bool


@functools.cache
def templates() -> jinja2.Environment:
    environment = pages.environment("pinochle_ai._analysis")
    environment.filters["figure"] = lambda *given: figure(*given).replace("+-", "±\u00a0")
    environment.globals |= {"GRADES": GRADES, "trick_winner": trick_winner}
    return environment


def picture(shown: View | Deal | Match | Analysis) -> str:
    """For a notebook. A view shows the backs of the cards that its player cannot see."""
    if isinstance(shown, Analysis):
        return templates().get_template("analysis.html.jinja").render(analysis=shown)
    if isinstance(shown, View):
        table = table_of([shown], SEATS)
    else:
        deal = shown.deal if isinstance(shown, Match) else shown
        moves = moves_of(deal)
        table = table_of([deal.view(0), deal.view(1)], SEATS, moves[-1] if moves else None)
    return templates().get_template("picture.html.jinja").render(table=table)


def page(deals: Iterable[Annotated]) -> str:
    shown = [{"annotated": one, "steps": _steps(one)} for one in deals]
    return templates().get_template("replay.html.jinja").render(deals=shown)


def _steps(annotated: Annotated) -> list[dict[str, Any]]:
    stored = annotated.record

    def step(deal: Deal, move: Move | None, review: Review | None) -> dict[str, Any]:
        table = table_of([deal.view(seat) for seat in stored.seats], stored.names, move)
        return {"table": table, "move": move, "review": review}

    after = (
        step(move.after, move, found) for move, found in zip(annotated.moves, annotated.reviews, strict=True)
    )
    return [step(start_of(stored.deal), None, None), *after]


def table_of(views: Sequence[View], names: Sequence[str], last: Move | None = None) -> dict[str, Any]:
    """The first view's player sits at the bottom. A trick that `last` completed still lies there."""
    view = views[0]
    hands = {seen.player: seen.hand for seen in views}
    played: dict[int, Card | None] = {}
    trick = view.trick
    if view.led is not None and view.turn is not None:
        played = {1 - view.turn: view.led}
    elif last is not None and last.view.led is not None:
        played, trick = {last.player: last.action.card, 1 - last.player: last.view.led}, last.view.trick
    stock = 0 if view.upcard is None else 2 * (STOCK_TRICKS - view.trick) + 1

    def side(seat: int) -> _Side:
        face_up = view.face_up(seat)
        concealed: Sequence[Card | None] = [None] * (len(view.unseen) - stock - forgotten_in(view))
        if seat in hands:
            concealed = arranged((Counter(hands[seat]) - Counter(face_up)).elements(), view.trump)
        figures = view.scores[seat], view.card_points[seat]
        face_up = arranged(face_up, view.trump)
        return _Side(names[seat], *figures, face_up, concealed, played.get(seat), view.turn == seat)

    sides = {"near": side(view.player), "far": side(1 - view.player)}
    winner = None if view.winner is None else names[view.winner]
    return {"view": view, "trick": trick, "stock": stock, "winner": winner, **sides}
