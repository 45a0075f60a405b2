"""Is the trump marriage before the run worth the risk?"""

from collections.abc import Iterator

from _studies import Cell, Study, band, compare, held

import pinochle_ai as pa

TRICKS = ["tricks 1-4", "tricks 5-7", "tricks 8-9", "trick 10", "trick 11", "trick 12"]
TRUMPS = ["the run's five trumps alone", "a spare trump"]
RUN = pa.Action("run")


def question(view: pa.View) -> Iterator[tuple[Cell, str, str]]:
    if view.phase != "meld" or RUN not in (legal := view.legal_actions()):
        return
    marriage, hand = f"marriage:{view.trump}", held(view)
    has_second_pair = hand["K" + view.trump] == hand["Q" + view.trump] == 2
    if pa.Action(marriage) in legal and not has_second_pair:
        spare = sum(card.suit == view.trump for card in view.hand) > 5
        yield (band(view.trick, TRICKS), TRUMPS[spare]), marriage, "run"


def main() -> None:
    study = Study(__file__, __doc__)
    gains = compare(question, study.size(200_000), most=study.size(1500))
    study.grid(
        "Points gained by declaring the marriage instead of the run, holding both:", gains, TRICKS, TRUMPS
    )
    study.finish()


if __name__ == "__main__":
    main()
