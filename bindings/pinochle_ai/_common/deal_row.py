"""A deal as the store and the exports hold it."""

from typing import NamedTuple

from pinochle_ai._engine import Deal, Rules, replayed_deal


class DealRow(NamedTuple):
    """A name that ends in a number is that seat's. `_storage.export` describes the fields."""

    dealer: int
    scores_0: int
    scores_1: int
    deck: str
    actions: str
    final_scores_0: int
    final_scores_1: int
    winner: int | None
    meld_points_0: int
    meld_points_1: int
    dix_points_0: int
    dix_points_1: int
    card_points_0: int
    card_points_1: int

    @property
    def scores(self) -> tuple[int, int]:
        return self.scores_0, self.scores_1

    def replayed(self, rules: Rules) -> Deal:
        return replayed_deal(rules, self.dealer, self.scores, self.deck, self.actions)

    def points(self, seat: int) -> tuple[int, int, int]:
        """From melds, dixes and cards."""
        if seat == 0:
            return self.meld_points_0, self.dix_points_0, self.card_points_0
        return self.meld_points_1, self.dix_points_1, self.card_points_1
