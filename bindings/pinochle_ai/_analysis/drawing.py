"""The table with drawn cards, as HTML: for a notebook, and for the page on which one steps through deals."""

import functools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import jinja2

from pinochle_ai._analysis.moves import (
    STOCK_TRICKS,
    SUIT_NAMES,
    Move,
    arranged,
    meld_name,
    start_of,
    trick_winner,
)
from pinochle_ai._analysis.prospects import line_after
from pinochle_ai._analysis.review import GRADES, Annotated, Review
from pinochle_ai._analysis.terminal import figure
from pinochle_ai._common import pages
from pinochle_ai._engine import Action, Analysis, Card, Deal, Match, View, forgotten_in, laid_melds
from pinochle_ai._storage.records import SEATS

MOST_DEALS_ON_A_PAGE = 100


@dataclass(frozen=True)
class _Held:
    card: Card | None  # None for a card's back
    is_face_up: bool = False
    mark: str = ""


@dataclass(frozen=True)
class _Side:
    seat: int
    name: str
    score: int
    won: int
    hand: list[_Held]
    melds: list[tuple[Action, list[Card]]]
    deals: bool
    acts: bool


@dataclass(frozen=True)
class _Trick:
    number: int
    cards: dict[int, Card]  # by seat
    winner: int | None = None


@functools.cache
def templates() -> jinja2.Environment:
    environment = pages.environment("pinochle_ai._analysis")
    environment.filters["figure"] = lambda *given: figure(*given).replace("+-", "±\u00a0")
    environment.filters["enumerate"] = lambda items: list(enumerate(items))
    environment.globals |= {"GRADES": GRADES, "SUIT_NAMES": SUIT_NAMES}
    environment.globals |= {"line_after": line_after, "meld_name": meld_name, "trick_winner": trick_winner}
    return environment


def picture(shown: View | Deal | Match | Analysis) -> str:
    """For a notebook. A view shows the backs of the cards that its player cannot see."""
    if isinstance(shown, Analysis):
        return templates().get_template("analysis.html.jinja").render(analysis=shown)
    if isinstance(shown, View):
        table = table_of([shown], SEATS)
    else:
        deal = shown.deal if isinstance(shown, Match) else shown
        table = table_of([deal.view(0), deal.view(1)], SEATS)
    return templates().get_template("picture.html.jinja").render(table=table)


def page(deals: Iterable[Annotated]) -> str:
    shown = [{"annotated": one, "steps": _steps(one)} for one in deals]
    return templates().get_template("replay.html.jinja").render(deals=shown)


def _steps(annotated: Annotated) -> list[dict[str, Any]]:
    """Each has the move that led to it, and the review of the next."""
    stored, moves = annotated.record, annotated.moves
    deals = [start_of(stored.deal), *(move.after for move in moves)]
    return [
        {
            "table": table_of(
                [deal.view(seat) for seat in stored.seats], stored.names, marks_for(coming, found)
            ),
            "last": last,
            "move": coming,
            "review": found,
        }
        for deal, last, coming, found in zip(
            deals, [None, *moves], [*moves, None], [*annotated.reviews, None], strict=True
        )
    ]


def marks_for(move: Move | None, review: Review | None) -> dict[Action, str]:
    return {move.action: "played", review.best: "best"} if move and review and review.grade else {}


def table_of(
    views: Sequence[View], names: Sequence[str], marks: Mapping[Action, str] | None = None
) -> dict[str, Any]:
    """The first view's player sits at the bottom. `marks` are words for the cards of the player to act."""
    view, known = views[0], {seen.player: seen for seen in views}
    stock = 0 if view.upcard is None else 2 * (STOCK_TRICKS - view.trick) + 1

    def side(seat: int) -> _Side:
        if seat in known:
            hand = _hand_of(known[seat], marks if marks and view.turn == seat else {})
        else:
            hand = [_Held(None)] * (len(view.unseen) - stock - forgotten_in(view))
            hand += [_Held(card, is_face_up=True) for card in arranged(view.face_up(seat), view.trump)]
        melds = [(meld, arranged(cards, view.trump)) for meld, cards in laid_melds(view, seat)]
        figures = view.scores[seat], view.card_points[seat]
        return _Side(seat, names[seat], *figures, hand, melds, view.dealer == seat, view.turn == seat)

    sides = {"near": side(view.player), "far": side(1 - view.player)}
    winner = None if view.winner is None else names[view.winner]
    trick, last_trick = _tricks_of(view)
    return {"view": view, "trick": trick, "last_trick": last_trick, "stock": stock, "winner": winner, **sides}


def _hand_of(view: View, marks: Mapping[Action, str]) -> list[_Held]:
    """Of two copies, the first lies face up and would be played, and the last is the one drawn."""
    cards, face_up = arranged(view.hand, view.trump), Counter(view.face_up(view.player))
    played = sum(player == view.player and action.card is not None for player, action in view.history)
    drawn = view.draws[-1] if view.draws and len(view.draws) == played else None
    hand = []
    for place, card in enumerate(cards):
        copy = cards[:place].count(card)
        mark = marks.get(Action(card), "") if copy == 0 else ""
        is_new = card == drawn and copy == cards.count(card) - 1
        hand.append(_Held(card, copy < face_up[card], mark or "new" * is_new))
    return hand


def _tricks_of(view: View) -> tuple[_Trick, _Trick | None]:
    """A finished trick lies in the middle until the next lead, and then beside it."""
    plays = [(player, action.card) for player, action in view.history if action.card is not None]
    finished = None
    if count := len(plays) // 2:
        (leader, led), (other, reply) = plays[2 * count - 2 : 2 * count]
        winner = other if view.rules.beats(reply, led, view.trump) else leader
        finished = _Trick(count, {leader: led, other: reply}, winner)
    if len(plays) % 2:
        return _Trick(count + 1, dict(plays[-1:])), finished
    if view.led is not None and view.turn is not None:  # a typed position
        return _Trick(view.trick, {1 - view.turn: view.led}), None
    return finished or _Trick(view.trick, {}), None
