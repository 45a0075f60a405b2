"""When to give up a meld that lacks one card, and what showing a meld gives away"""

import re
from collections import defaultdict
from collections.abc import Iterator

from _studies import (
    POLICY,
    Cell,
    Study,
    band,
    compare,
    counted,
    held,
    lead_less_luck,
    open_melds,
    played_out,
    seeds,
)

import pinochle_ai as pa

MELDS = ["run", "aces", "kings", "queens", "jacks", "pinochle", "side marriage"]
WHEN = ["tricks 1-4", "tricks 5-8", "tricks 9-11", "dead"]
# As they appear in a position's text. A side marriage is one whose suit is not {trump}.
SHOWN = {
    "side marriage": r"marriage:[^{trump}]",
    "jacks": "jacks",
    "pinochle": "pinochle",
    "every meld": r"[\w:]+",
}


def question(view: pa.View) -> Iterator[tuple[Cell, str, str]]:
    if view.phase != "lead":
        return
    hand, melds = held(view), open_melds(view)
    nines = [card for card in hand if card[0] == "9" and card[1] != view.trump]
    if not nines:
        return
    lacking = {name: [card for card in cards if card not in hand] for name, cards in melds.items()}
    to_come = {str(card) for card in [*view.unseen, view.upcard]}
    for name, cards in melds.items():
        if len(lacking[name]) != 1 or name == f"marriage:{view.trump}":
            continue
        # The card to give up is an only copy, and no complete meld is waiting for it.
        needed = {card for other in melds if not lacking[other] for card in melds[other]}
        spare = [
            c for c in cards if hand[c] == 1 and c not in needed and (c[1] != view.trump or name == "run")
        ]
        is_dead = lacking[name][0] not in to_come or view.trick == 12
        if spare:
            row = "side marriage" if ":" in name else name
            yield (row, "dead" if is_dead else band(view.trick, WHEN)), nines[0], spare[0]


def blinded(view: pa.View, meld: str) -> pa.View:
    """As if the opponent's melds of this kind had been scored without being shown."""
    hidden = re.compile(SHOWN[meld].format(trump=view.trump) + r"\([^)]*\)")
    text = view.to_text()
    field = re.search("(?<=their-melds=)[^;]*", text)
    if not field or not hidden.search(field[0]):
        return view
    left = hidden.sub("", field[0]).replace("*", "")
    return pa.parse_position(text[: field.start()] + left + text[field.end() :])


def price_of_showing(seed: int, rules: pa.Rules) -> Iterator[tuple[str, float]]:
    """For each kind of meld that player 0 shows: what they gain if player 1 does not see it.

    `policy` plays, as `network` would also miss the history that a typed position lacks.
    """
    usual = lead_less_luck(played_out(pa.Deal(seed, rules=rules, dealer=seed % 2), POLICY), 0)
    for meld in SHOWN:
        deal, was_shown = pa.Deal(seed, rules=rules, dealer=seed % 2), False
        while (view := deal.view(deal.player)).trick <= 12:
            seen = blinded(view, meld) if view.player == 1 else view
            was_shown |= seen is not view
            deal.apply(POLICY.act(seen))
        if was_shown:
            yield meld, lead_less_luck(played_out(deal, POLICY), 0) - usual


def main() -> None:
    study = Study(__file__, __doc__)
    for rules in study.under_each_preset():
        study.grid(
            "Holding all but one card of a meld: points gained by leading a side nine instead of one of "
            "its cards (a trump only for the run). Dead: the missing card can no longer come in time, "
            "so that column is what the card is worth for other ends.",
            compare(question, rules, study.size(12_000), most=study.size(800)),
            MELDS,
            WHEN,
        )
        prices: dict[str, list[float]] = defaultdict(list)
        for seed in seeds(study.size(3000)):
            for meld, gain in price_of_showing(seed, rules):
                prices[meld].append(gain)
        title = (
            "Points that `policy` gains, in the deals where it is shown, if a meld's cards could not be seen:"
        )
        study.table(title, ["Meld", "Points"], ([meld, counted(prices[meld])] for meld in SHOWN))
    study.finish()


if __name__ == "__main__":
    main()
