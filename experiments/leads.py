"""Which card to lead, when to spend a trump, and what trick 12 is worth"""

from collections.abc import Iterator

from _studies import RULES, Cell, Study, band, compare, counted, has_meld_waiting, pinned, seeds, stock_phase

import pinochle_ai as pa

RANKS = {"nine": "9", "jack": "J", "queen": "Q", "king": "K", "ten": "T", "ace": "A"}
WAITING = ["no meld waiting", "a meld waiting"]
TRICKS = ["tricks 1-6", "tricks 7-11"]
WHEN = [f"{tricks}, {waiting}" for tricks in TRICKS for waiting in WAITING]
LED = ["an ace or ten led", "a lower card led"]
LAST = ["by trumping", "in suit"]

# Each leads the side card of its rank that `policy` likes best.
LEADERS = {
    name: pa.agent(
        pinned("policy:never=lead-trump+" + "+".join(f"lead-{other}" for other in RANKS if other != name))
    )
    for name in RANKS
}
TAKER, DUCKER = pa.agent(pinned("policy:never=duck")), pa.agent(pinned("policy:never=take"))


def leads(view: pa.View) -> Iterator[tuple[Cell, pa.Action, pa.Action]]:
    ranks = {card.rank for card in view.hand if card.suit != view.trump}
    if "9" not in ranks or view.trick == 12:
        return
    when, nine = f"{band(view.trick, TRICKS)}, {WAITING[has_meld_waiting(view)]}", LEADERS["nine"].act(view)
    for name, rank in RANKS.items():
        if rank in ranks - {"9"}:
            yield (f"side {name}", when), LEADERS[name].act(view), nine
    if trumps := [card for card in view.hand if card.suit == view.trump and card.rank != "9"]:
        yield ("lowest trump above the dix", when), pa.Action(trumps[0]), nine


def replies(view: pa.View, led: pa.Card) -> Iterator[tuple[Cell, pa.Action, pa.Action]]:
    winners = [c for c in view.hand if (c > led if c.suit == led.suit else c.suit == view.trump)]
    if not 0 < len(winners) < len(view.hand):
        return
    in_suit, waiting = any(card.suit == led.suit for card in winners), WAITING[has_meld_waiting(view)]
    if view.trick == 12:
        yield (LAST[in_suit], waiting), TAKER.act(view), DUCKER.act(view)
    elif not in_suit:
        cell = LED[led.rank not in "AT"], f"{band(view.trick, TRICKS)}, {waiting}"
        yield cell, TAKER.act(view), DUCKER.act(view)


def question(view: pa.View) -> Iterator[tuple[Cell, pa.Action, pa.Action]]:
    if view.phase == "lead":
        yield from leads(view)
    elif view.led is not None:
        yield from replies(view, view.led)


def worth_of_first_lead(seed: int) -> float:
    """The margin that both hands of a playoff gain, on average, from leading instead of replying."""
    deal = pa.Deal(seed, rules=RULES)
    for _ in stock_phase(deal):
        pass
    solutions = (pa.solve_playoff(deal.hand(seat), deal.hand(1 - seat), deal.trump) for seat in (0, 1))
    return sum(solution.points - solution.other_points for solution in solutions)


def main() -> None:
    study = Study(__file__, __doc__)
    gains = compare(question, study.size(15_000), most=study.size(1200))
    rows = [*(f"side {name}" for name in RANKS if name != "nine"), "lowest trump above the dix"]
    study.grid("Points gained by leading this card instead of a side nine:", gains, rows, WHEN)
    study.grid(
        "Points gained by trumping instead of losing the trick, where only a trump wins:", gains, LED, WHEN
    )
    study.grid(
        "Points gained by taking trick 12 instead of losing it, as second player:", gains, LAST, WAITING
    )
    worths = [worth_of_first_lead(seed) for seed in seeds(study.size(1000))]
    study.say(f"With the same two hands, the playoff's first lead is worth {counted(worths)} points.")
    study.habits(["lead-trump", "lead-ace", "lead-ten", "ruff", "play-melded"], pairs=1500)
    study.finish()


if __name__ == "__main__":
    main()
