"""How the same choices turn out when ahead or behind near 1,000"""

from collections.abc import Iterator

import holding_melds
import leads
import marriage_before_run
from _studies import DUCKER, TAKER, WAITING, Cell, Study, compare, waiting, winners

import pinochle_ai as pa

# At the start of the deal, with yours first.
SCORES = {"0 to 0": (0, 0), "850 to 650": (850, 650), "850 to 850": (850, 850), "650 to 850": (650, 850)}
RUFF, ACE = "trump a side lead", "lead a side ace, not a nine"
KEEP, MARRY = "keep a run or aces that lack a card", "the marriage before the run"
CHOICES = [*(f"{choice}; {melds}" for choice in (RUFF, ACE) for melds in WAITING), KEEP, MARRY]
SWING = 25  # in the percentage of matches won


def question(view: pa.View) -> Iterator[tuple[Cell, pa.Action | str, pa.Action | str]]:
    """In tricks 1 to 8, while there is time for melds."""
    if view.trick > 8:
        return
    if view.led is not None and {card.suit for card in winners(view, view.led)} == {view.trump} != {
        view.led.suit
    }:
        yield (f"{RUFF}; {waiting(view)}", ""), TAKER.act(view), DUCKER.act(view)
    if view.phase == "lead" and {"A", "9"} <= {card.rank for card in view.hand if card.suit != view.trump}:
        yield (f"{ACE}; {waiting(view)}", ""), leads.LEADERS["ace"].act(view), leads.LEADERS["nine"].act(view)
    for (meld, when), nine, card in holding_melds.question(view):
        if meld in ("run", "aces") and when != "dead":
            yield (KEEP, ""), nine, card
    for _, marriage, run in marriage_before_run.question(view):
        yield (MARRY, ""), marriage, run


def main() -> None:
    study = Study(__file__, __doc__)
    for rules in study.under_each_preset(target=1000):
        gains = {
            (choice, label): found
            for label, scores in SCORES.items()
            for (choice, _), found in compare(
                question, rules, study.size(12_000), study.size(4000), scores
            ).items()
        }
        title = (
            "Matches won in 100, gained by each choice in tricks 1 to 8, by the scores at the start of "
            "the deal (yours first). A match that goes on counts by the chance of its new scores."
        )
        study.grid(title, gains, CHOICES, list(SCORES), SWING)
    study.finish()


if __name__ == "__main__":
    main()
