"""When to take a trick, and what trick 12 is worth"""

from collections.abc import Iterator

from _studies import (
    DUCKER,
    TAKER,
    WAITING,
    Cell,
    Study,
    band,
    compare,
    counted,
    seeds,
    stock_phase,
    waiting,
    winners,
)

import pinochle_ai as pa

TRICKS = ["tricks 1-6", "tricks 7-11", "trick 12"]
WHEN = [f"{tricks}, {melds}" for tricks in TRICKS for melds in WAITING]
IN_SUIT = {**dict.fromkeys("JQK", "with a jack, queen or king"), "T": "with a ten", "A": "with an ace"}
ACE_OVER_TEN, OVERTRUMP = "with an ace, over a ten", "a trump lead"
RUFFS = ["by trumping a lower card", "by trumping an ace or ten"]
WAYS = [*dict.fromkeys(IN_SUIT.values()), ACE_OVER_TEN, *RUFFS, OVERTRUMP]


def way_of(card: pa.Card, led: pa.Card, trump: str) -> str:
    if card.suit == trump:
        return OVERTRUMP if led.suit == trump else RUFFS[led.rank in "AT"]
    return ACE_OVER_TEN if led.rank == "T" else IN_SUIT[card.rank]


def question(view: pa.View) -> Iterator[tuple[Cell, pa.Action, pa.Action]]:
    if view.led is not None and winners(view, view.led) and (card := TAKER.act(view).card) is not None:
        cell = way_of(card, view.led, view.trump), f"{band(view.trick, TRICKS)}, {waiting(view)}"
        yield cell, pa.Action(card), DUCKER.act(view)


def worth_of_first_lead(seed: int, rules: pa.Rules) -> float:
    """The margin that both hands of a playoff gain, on average, from leading instead of replying."""
    deal = pa.Deal(seed, rules=rules)
    for _ in stock_phase(deal):
        pass
    solutions = (
        pa.solve_playoff(deal.hand(seat), deal.hand(1 - seat), deal.trump, rules=rules) for seat in (0, 1)
    )
    return sum(solution.points - solution.other_points for solution in solutions)


def main() -> None:
    study = Study(__file__, __doc__)
    for rules in study.under_each_preset():
        gains = compare(question, rules, study.size(12_000), most=study.size(800))
        title = "Points gained by taking the trick with the best card that does, over the best that loses it:"
        study.grid(title, gains, WAYS, WHEN)
        worths = [worth_of_first_lead(seed, rules) for seed in seeds(study.size(1000))]
        study.say(f"With the same two hands, the playoff's first lead is worth {counted(worths)} points.")
        study.habits(["ruff"], rules)
    study.finish()


if __name__ == "__main__":
    main()
