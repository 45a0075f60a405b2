"""What the strategy studies share: self-play, paired comparisons, intervals and the tables."""

import argparse
import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import pinochle_ai as pa
from pinochle_ai._common.intervals import SWING, mean_of

PRESETS = ("standard", "american")
# The quick agent leads to the positions, and the strongest one without a search plays them out.
POLICY, NETWORK = pa.agent("policy", seed=0), pa.agent("network", seed=0)
TAKER, DUCKER = pa.agent("network:never=duck"), pa.agent("network:never=take")
WAITING = ["no meld waiting", "a meld waiting"]
_FIRST_SEED = 7_000_000  # far from those of training
_FEWEST = 30  # for a cell to be worth reading

Cell = tuple[str, str]  # a row and a column
# For a view: any cells that it belongs to, each with an action and the one to compare it with.
Question = Callable[[pa.View], Iterable[tuple[Cell, pa.Action | str, pa.Action | str]]]


class Study:
    """Prints Markdown. A full run also keeps it beside the script."""

    def __init__(self, script: str, about: str | None) -> None:
        parser = argparse.ArgumentParser(description=about)
        parser.add_argument("--quick", action="store_true", help="a few seconds; keeps nothing")
        parser.add_argument("--scale", type=float, default=1, help="times the usual sample; keeps nothing")
        arguments = parser.parse_args()
        self._scale = 0.004 if arguments.quick else arguments.scale
        self._script = Path(script)
        self._lines: list[str] = []
        self.say(f"# {(about or '').strip()}")

    def under_each_preset(self, target: int = 30_000) -> Iterator[pa.Rules]:
        """With the usual target, every deal is played out."""
        for preset in PRESETS:
            self.say(f"## Under `{preset}`")
            yield pa.Rules(preset, target=target)

    def size(self, full: int) -> int:
        return max(2, round(full * self._scale))

    def say(self, text: str) -> None:
        print(text + "\n", flush=True)
        self._lines.append(text)

    def table(self, title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        lines = (f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
        self.say(title + "\n\n" + "\n".join(lines))

    def grid(
        self,
        title: str,
        gains: Mapping[Cell, list[float]],
        rows: Iterable[str],
        columns: Sequence[str],
        swing: float = SWING,
    ) -> None:
        cells = ([row, *(counted(gains.get((row, column), []), swing) for column in columns)] for row in rows)
        self.table(title, ["", *columns], cells)

    def habits(self, habits: Iterable[str], rules: pa.Rules, pairs: int = 200) -> None:
        rows = (
            [f"`{habit}`", margin(duel(f"network:never={habit}", "network", self.size(pairs), rules))]
            for habit in habits
        )
        title = f"`network:never=...` against `network`, in {self.size(pairs):,} mirrored pairs of deals:"
        self.table(title, ["Never", "Points a deal"], rows)

    def finish(self) -> None:
        self.say(
            f"± is a 95% interval, and brackets hold the count. "
            f"From `python experiments/{self._script.name}`, in {time.process_time():.0f} s of one core, "
            f"with the weights `{NETWORK.options['checksum']}`."
        )
        if self._scale == 1:
            self._script.with_suffix(".md").write_text("\n\n".join(self._lines) + "\n", encoding="utf-8")


def seeds(count: int) -> range:
    return range(_FIRST_SEED, _FIRST_SEED + count)


def interval(samples: Sequence[float], style: str = "+z.1f", swing: float = 0) -> str:
    if len(samples) < _FEWEST:
        return "too few"
    mean, error = mean_of(samples, swing)
    return f"{mean:{style}} ± {error:{style.lstrip('+')}}"


def counted(samples: Sequence[float], swing: float = SWING) -> str:
    return f"{interval(samples, swing=swing)} ({len(samples):,})"


def duel(a: str, b: str, pairs: int, rules: pa.Rules, *, unit: str = "deal", luck: bool = True) -> pa.Results:
    return pa.tournament([a, b], pairs=pairs, unit=unit, rules=rules, seed=_FIRST_SEED, workers=1, luck=luck)


def margin(results: pa.Results) -> str:
    [pairing] = results.pairings
    low, high = pairing.points_less_luck_interval or (math.nan, math.nan)
    return f"{(low + high) / 2:+z.1f} ± {(high - low) / 2:.1f}"


def lead_of(deal: pa.Deal, player: int) -> int:
    return deal.scores[player] - deal.scores[1 - player]


def lead_less_luck(deal: pa.Deal, player: int) -> float:
    return lead_of(deal, player) - (1 - 2 * player) * pa.luck(deal)


def played_out(deal: pa.Deal, agent: pa.Agent = NETWORK) -> pa.Deal:
    while not deal.is_over:
        deal.apply(agent.act(deal.view(deal.player)))
    return deal


def stock_phase(deal: pa.Deal) -> Iterator[pa.View]:
    """Each view of the player to act, as `policy` plays both sides of tricks 1 to 12."""
    while not deal.is_over and (view := deal.view(deal.player)).trick <= 12:
        yield view
        deal.apply(POLICY.act(view))


def compare(
    question: Question, rules: pa.Rules, deals: int, most: int, scores: tuple[int, int] | None = None
) -> dict[Cell, list[float]]:
    """Forces both actions in the deals of self-play, where the other hand is what real play leaves.

    A gain is in points with the luck taken out. From given `scores`, it is player 0's, in their percentage
    of matches won. A deal gives a cell at most one gain, so that a cell's gains are independent.
    """
    gains: dict[Cell, list[float]] = defaultdict(list)
    for seed in seeds(deals):
        deal, served = pa.Deal(seed, rules=rules, dealer=seed % 2, scores=scores or (0, 0)), set()
        for view in stock_phase(deal):
            for cell, action, other in question(view) if not scores or view.player == 0 else ():
                if cell not in served and len(gains[cell]) < most:
                    served.add(cell)
                    found = pa.what_if(
                        deal, action, other, agent=NETWORK, worlds=1, seed=seed, luck=not scores
                    )
                    gains[cell].append(100 * found.win_gain if scores else found.gain)
    return gains


def band(trick: int, bands: Iterable[str]) -> str:
    """The one of such labels as "tricks 1-4" and "trick 12" that has this trick, or nothing."""
    for label in bands:
        first, _, last = label.rpartition(" ")[2].partition("-")
        if first.isdigit() and int(first) <= trick <= int(last or first):
            return label
    return ""


def open_melds(view: pa.View) -> dict[str, list[str]]:
    """The cards of each single meld that this player has not yet declared in this deal."""
    melds = {"run": [rank + view.trump for rank in "JQKTA"], "pinochle": ["JD", "QS"]}
    melds |= {
        name: [name[0].upper() + suit for suit in "CDHS"] for name in ("aces", "kings", "queens", "jacks")
    }
    melds |= {f"marriage:{suit}": ["Q" + suit, "K" + suit] for suit in "CDHS"}
    declared = {str(action) for player, action in view.history if player == view.player}
    declared |= {f"marriage:{view.trump}"} if "run" in declared else set()
    return {name: cards for name, cards in melds.items() if name not in declared}


def held(view: pa.View) -> Counter[str]:
    return Counter(map(str, view.hand))


def has_meld_waiting(view: pa.View) -> bool:
    hand = held(view)
    return any(all(card in hand for card in cards) for cards in open_melds(view).values())


def waiting(view: pa.View) -> str:
    return WAITING[has_meld_waiting(view)]


def winners(view: pa.View, led: pa.Card) -> list[pa.Card]:
    """The cards that take the trick, if there is also one that does not."""
    found = [card for card in view.hand if (card > led if card.suit == led.suit else card.suit == view.trump)]
    return found if len(found) < len(view.hand) else []
