"""The dix: exchange at once, wait, or play it?"""

from collections.abc import Iterator

from _studies import Cell, Study, band, compare

import pinochle_ai as pa

TRICKS = ["tricks 1-6", "tricks 7-11", "trick 12"]
UPCARDS = [f"upcard {rank}" for rank in "ATKQJ"]
LEAD, RUFF, SHOW = "lead it", "trump a side lead with it", "show it, with nothing else to meld"
USES = [f"{use}; upcard {upcard}" for use in (LEAD, RUFF) for upcard in ("higher", "a dix")]
USES += [f"{SHOW}; upcard a dix"]
WAITER, KEEPER = (pa.agent(f"network:never={habit}") for habit in ("exchange+dix", "play-dix"))


def question(view: pa.View) -> Iterator[tuple[Cell, str, pa.Action]]:
    dix = pa.Card("9" + view.trump)
    if view.upcard is None or dix not in view.hand or dix in view.face_up(view.player):
        return
    when, upcard = band(view.trick, TRICKS), "a dix" if view.upcard == dix else "higher"
    if view.phase == "lead":
        yield (f"{LEAD}; upcard {upcard}", when), str(dix), KEEPER.act(view)
    elif view.led is not None:
        if view.led.suit != view.trump:
            yield (f"{RUFF}; upcard {upcard}", when), str(dix), KEEPER.act(view)
    elif view.upcard != dix:
        yield (f"upcard {view.upcard.rank}", when), "exchange", WAITER.act(view)
    elif len(view.legal_actions()) == 2:
        yield (f"{SHOW}; upcard {upcard}", when), "dix", pa.Action("pass")


def main() -> None:
    study = Study(__file__, __doc__)
    for rules in study.under_each_preset():
        gains = compare(question, rules, study.size(20_000), most=study.size(800))
        study.grid(
            "Points gained by exchanging now instead of waiting for another trick:",
            gains,
            UPCARDS,
            TRICKS[:2],
        )
        study.grid(
            "Points gained by using a concealed dix now, over the best action that keeps it:",
            gains,
            USES,
            TRICKS,
        )
        study.habits(["exchange"], rules)
    study.finish()


if __name__ == "__main__":
    main()
