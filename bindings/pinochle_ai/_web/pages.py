"""The templates, which build on those of the replay page."""

import functools

import jinja2

from pinochle_ai._analysis.drawing import templates
from pinochle_ai._analysis.levels import LEVELS
from pinochle_ai._common.pages import environment
from pinochle_ai._engine import Card, forgotten_in


@functools.cache
def _environment() -> jinja2.Environment:
    return templates().overlay(loader=environment("pinochle_ai._web", "pinochle_ai._analysis").loader)


_SUITS = {suit: [Card(rank + suit) for rank in "ATKQJ9"] for suit in "SHCD"}


def render(template: str, **values: object) -> str:
    known = {"LEVELS": LEVELS, "SUITS": _SUITS, "forgotten_in": forgotten_in}
    return _environment().get_template(template, globals=known).render(values)
