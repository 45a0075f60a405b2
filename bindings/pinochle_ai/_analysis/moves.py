"""A deal taken apart into its moves, each with the deal as it stood."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from pinochle_ai._engine import Action, Card, Deal, View, record

PASS = Action("pass")
DECLARATIONS = [Action(number) for number in range(int(PASS) + 1, 42)]  # that score
STOCK_TRICKS = 12
SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


@dataclass(frozen=True)
class Move:
    before: Deal
    view: View  # the mover's
    action: Action
    after: Deal

    @property
    def player(self) -> int:
        return self.view.player

    @property
    def moment(self) -> str:
        """As `--at` takes it."""
        declared = list(takewhile(lambda event: event[1].card is None, reversed(self.view.history)))
        again = len(declared) + 1 if declared and self.view.phase == "meld" else ""
        return f"{self.view.trick}:{self.view.phase}{again}"

    @property
    def points(self) -> int:
        """What it scores as a meld, an exchange or a dix."""
        return _declared(self.after, self.player) - _declared(self.before, self.player)

    def drawn_by(self, player: int) -> Card | None:
        draws = self.after.view(player).draws
        return draws[-1] if len(draws) > len(self.view.draws) else None


def takings(deal: Deal, player: int) -> tuple[int, int, int]:
    """The points tallied for melds, dixes and cards."""
    melds, dixes, cards = record(deal).points(player)
    return melds, dixes, cards


def _declared(deal: Deal, player: int) -> int:
    return sum(takings(deal, player)[:2])


def start_of(deal: Deal) -> Deal:
    return Deal(deck=deal.deck, rules=deal.rules, dealer=deal.dealer, scores=record(deal).scores)


def moves_of(deal: Deal) -> list[Move]:
    moves, before = [], start_of(deal)
    for player, action in deal.history:
        after = before.copy()
        after.apply(action)
        moves.append(Move(before, before.view(player), action, after))
        before = after
    return moves


def move_at(deal: Deal, moment: str) -> Move:
    found = re.fullmatch(r"\s*0*(\d{1,2})[\s:.-]*(lead|reply|meld[23]?)?\s*", moment.lower())
    if not found:
        raise ValueError(f"{moment!r} is not a moment: write a trick and lead, reply or meld, as in 7:reply")
    wanted, moves = f"{found[1]}:{found[2] or 'lead'}", moves_of(deal)
    for move in moves:
        if move.moment == wanted:
            return move
    near = [move.moment for move in moves if move.view.trick == int(found[1])]
    has = (
        f"that trick has {', '.join(near)}"
        if near
        else f"it has {moves[-1].view.trick if moves else 0} tricks"
    )
    raise ValueError(f"this deal has no moment {wanted}: {has}")


def trick_winner(move: Move) -> int | None:
    """Of the trick that a reply completes, unless a dix has ended the match first."""
    if move.view.phase != "reply" or (move.after.is_over and move.points):
        return None
    return move.after.player


def meld_name(meld: Action) -> str:
    """As it stands in a sentence."""
    name, _, suit = str(meld).replace("-", " ").partition(":")
    if suit:
        return f"the marriage in {SUIT_NAMES[suit]}"
    return name if name.endswith("s") else f"{'a' if name.endswith('pinochle') else 'the'} {name}"


def arranged(cards: Iterable[Card], trump: str) -> list[Card]:
    """As a player holds them: trumps first, and each suit from the ace down."""
    return sorted(cards, key=lambda card: (card.suit != trump, -int(card)))
