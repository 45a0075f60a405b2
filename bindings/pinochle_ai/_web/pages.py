"""The templates, which build on those of the replay page."""

import functools

import jinja2

from pinochle_ai._analysis.drawing import templates
from pinochle_ai._analysis.levels import COSTS, LEVELS
from pinochle_ai._analysis.moves import takings
from pinochle_ai._common.pages import environment
from pinochle_ai._engine import Action, Card, View, forgotten_in, laid_melds, meld_points
from pinochle_ai._web.advice import EFFORTS, ahead_of

PAUSES = {"slow": 1100, "normal": 550, "fast": 200, "instant": 0}  # in ms, after each card


def _points_for(meld: Action | str, view: View) -> int:
    """Of the player to act."""
    points = meld_points(view.rules, meld, view.trump)
    single = Action("pinochle")
    if str(meld) == "double-pinochle" and single in dict(laid_melds(view, view.turn or 0)):  # it is raised
        points -= meld_points(view.rules, single, view.trump)
    return points


def _by_points(view: View) -> list[Action]:
    """The exchange comes first, as a meld may follow it."""
    return sorted(view.legal_actions(), key=lambda one: (str(one) != "exchange", -_points_for(one, view)))


@functools.cache
def _environment() -> jinja2.Environment:
    overlay = templates().overlay(loader=environment("pinochle_ai._web", "pinochle_ai._analysis").loader)
    overlay.globals = overlay.globals | {
        "COSTS": COSTS,
        "EFFORTS": EFFORTS,
        "LEVELS": LEVELS,
        "PAUSES": PAUSES,
        "SUITS": {suit: [Card(rank + suit) for rank in "ATKQJ9"] for suit in "SHCD"},
        "ahead_of": ahead_of,
        "by_points": _by_points,
        "forgotten_in": forgotten_in,
        "points_for": _points_for,
        "takings": takings,
    }
    return overlay


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)
