"""When to declare the trump marriage: with the whole run in hand, and with four of its cards"""

from collections.abc import Iterator

from _studies import Cell, Study, band, compare, held

import pinochle_ai as pa

TRICKS = ["tricks 1-4", "tricks 5-7", "tricks 8-9", "trick 10", "trick 11", "trick 12"]
TRUMPS = ["the run's five trumps alone", "a spare trump"]
OTHERS = ["nothing else to declare", "another declaration"]
RUN = pa.Action("run")
WAITER = pa.agent("network:never=trump-marriage")


def question(view: pa.View) -> Iterator[tuple[Cell, str, str]]:
    if view.phase != "meld" or RUN not in (legal := view.legal_actions()):
        return
    marriage, hand = f"marriage:{view.trump}", held(view)
    has_second_pair = hand["K" + view.trump] == hand["Q" + view.trump] == 2
    if pa.Action(marriage) in legal and not has_second_pair:
        spare = sum(card.suit == view.trump for card in view.hand) > 5
        yield (band(view.trick, TRICKS), TRUMPS[spare]), marriage, "run"


def with_four_cards(view: pa.View) -> Iterator[tuple[Cell, pa.Action, pa.Action]]:
    if view.phase != "meld" or (marriage := pa.Action(f"marriage:{view.trump}")) not in view.legal_actions():
        return
    lacking = {pa.Card(rank + view.trump) for rank in "JTA"} - set(view.hand)
    if len(lacking) == 1 and lacking <= {*view.unseen, view.upcard}:
        # An exchange or a free dix would leave the choice open.
        other = WAITER.act(view)
        if str(other) not in ("exchange", "dix"):
            yield (band(view.trick, TRICKS), OTHERS[str(other) != "pass"]), marriage, other


def main() -> None:
    study = Study(__file__, __doc__)
    for rules in study.under_each_preset():
        gains = compare(question, rules, study.size(100_000), most=study.size(800))
        study.grid(
            "Points gained by declaring the marriage instead of the run, holding both:", gains, TRICKS, TRUMPS
        )
        gains = compare(with_four_cards, rules, study.size(50_000), most=study.size(1200))
        title = (
            "With four cards of a run that can still come: points gained by declaring its marriage now, "
            "instead of passing or the best other meld:"
        )
        study.grid(title, gains, TRICKS[:-1], OTHERS)
    study.finish()


if __name__ == "__main__":
    main()
