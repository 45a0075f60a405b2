"""Which card to lead"""

from collections.abc import Iterator

from _studies import WAITING, Cell, Study, band, compare, waiting

import pinochle_ai as pa

RANKS = {"nine": "9", "jack": "J", "queen": "Q", "king": "K", "ten": "T", "ace": "A"}
TRICKS = ["tricks 1-6", "tricks 7-11"]
WHEN = [f"{tricks}, {melds}" for tricks in TRICKS for melds in WAITING]

# Each leads the side card of its rank that `network` likes best.
LEADERS = {
    name: pa.agent(
        "network:never=lead-trump+" + "+".join(f"lead-{other}" for other in RANKS if other != name)
    )
    for name in RANKS
}


def question(view: pa.View) -> Iterator[tuple[Cell, pa.Action, pa.Action]]:
    ranks = {card.rank for card in view.hand if card.suit != view.trump}
    if view.phase != "lead" or "9" not in ranks or view.trick == 12:
        return
    when, nine = f"{band(view.trick, TRICKS)}, {waiting(view)}", LEADERS["nine"].act(view)
    for name, rank in RANKS.items():
        if rank in ranks - {"9"}:
            yield (f"side {name}", when), LEADERS[name].act(view), nine
    if trumps := [card for card in view.hand if card.suit == view.trump and card.rank != "9"]:
        yield ("lowest trump above the dix", when), pa.Action(trumps[0]), nine


def main() -> None:
    study = Study(__file__, __doc__)
    for rules in study.under_each_preset():
        gains = compare(question, rules, study.size(6000), most=study.size(1000))
        rows = [*(f"side {name}" for name in RANKS if name != "nine"), "lowest trump above the dix"]
        study.grid("Points gained by leading this card instead of a side nine:", gains, rows, WHEN)
        study.habits(["lead-trump", "play-melded"], rules)
    study.finish()


if __name__ == "__main__":
    main()
