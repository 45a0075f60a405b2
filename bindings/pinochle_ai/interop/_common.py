"""What both libraries are told about the game."""

from collections.abc import Iterable

from pinochle_ai._engine import Card, Rules, View

FACES = 24
ACTIONS = 42
STOCK_TRICKS = 12


def cards_text(cards: Iterable[Card | None]) -> str:
    return " ".join(str(card) for card in cards if card is not None) or "-"


def view_text(view: View) -> str:
    """What the player sees on the table now."""
    other = 1 - view.player
    lines = {
        "player": view.player,
        "dealer": view.dealer,
        "trick": f"{view.trick}, " + ("over" if view.is_over else f"player {view.turn} to {view.phase}"),
        "trump": view.trump,
        "upcard": cards_text([view.upcard]),
        "led": cards_text([view.led]),
        "hand": cards_text(view.hand),
        "face up": cards_text(view.face_up(view.player)),
        "opponent shows": cards_text(view.face_up(other)),
        "gone": cards_text(view.gone),
        "scores": "{}-{}".format(*view.scores),
        "card points": "{}-{}".format(*view.card_points),
    }
    return "\n".join(f"{name}: {value}" for name, value in lines.items())


def all_card_points(rules: Rules) -> int:
    """Of the eight cards of each rank, and the last trick, with what rounding may add."""
    return int(8 * sum(rules.options["card_points"]) + 10 + 3 * rules.options["rounding"])
