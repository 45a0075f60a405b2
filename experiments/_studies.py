"""What the six strategy studies share: self-play, paired comparisons, intervals and the tables."""

import argparse
import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import pinochle_ai as pa
from pinochle_ai._intervals import SWING, mean_of


def pinned(spec: str) -> str:
    """With the weights that docs/strategy.md was measured with."""
    if "checksum" not in pa.agent(spec).options:
        return spec
    return f"{spec}{',' if ':' in spec else ':'}weights=standard-1"


POLICY = pa.agent(pinned("policy"), seed=0)
RULES = pa.Rules(target=30_000)  # so that every deal is played out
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

    def size(self, full: int) -> int:
        return max(2, round(full * self._scale))

    def say(self, text: str) -> None:
        print(text + "\n", flush=True)
        self._lines.append(text)

    def table(self, title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        lines = (f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
        self.say(title + "\n\n" + "\n".join(lines))

    def grid(
        self, title: str, gains: Mapping[Cell, list[float]], rows: Iterable[str], columns: Sequence[str]
    ) -> None:
        cells = ([row, *(counted(gains.get((row, column), [])) for column in columns)] for row in rows)
        self.table(title, ["", *columns], cells)

    def habits(self, habits: Iterable[str], pairs: int) -> None:
        rows = (
            [f"`{habit}`", margin(duel(f"policy:never={habit}", "policy", self.size(pairs)))]
            for habit in habits
        )
        title = f"`policy:never=...` against `policy`, in {self.size(pairs):,} mirrored pairs of deals:"
        self.table(title, ["Never", "Points a deal"], rows)

    def finish(self) -> None:
        self.say(
            f"± is a 95% interval, and brackets hold the count. "
            f"From `python experiments/{self._script.name}`, in {time.process_time():.0f} s of one core, "
            f"with the weights `{POLICY.options['checksum']}`."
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


def counted(samples: Sequence[float]) -> str:
    return f"{interval(samples, swing=SWING)} ({len(samples):,})"


def duel(a: str, b: str, pairs: int, *, unit: str = "deal", rules: pa.Rules = RULES) -> pa.Results:
    return pa.tournament(
        [pinned(a), pinned(b)], pairs=pairs, unit=unit, rules=rules, seed=_FIRST_SEED, workers=1
    )


def margin(results: pa.Results) -> str:
    [pairing] = results.pairings
    low, high = pairing.points_per_deal_interval or (math.nan, math.nan)
    return f"{(low + high) / 2:+z.1f} ± {(high - low) / 2:.1f}"


def lead_of(deal: pa.Deal, player: int) -> int:
    return deal.scores[player] - deal.scores[1 - player]


def played_out(deal: pa.Deal) -> pa.Deal:
    while not deal.is_over:
        deal.apply(POLICY.act(deal.view(deal.player)))
    return deal


def stock_phase(deal: pa.Deal) -> Iterator[pa.View]:
    """Each view of the player to act, as `policy` plays both sides of tricks 1 to 12."""
    while (view := deal.view(deal.player)).trick <= 12:
        yield view
        deal.apply(POLICY.act(view))


def compare(question: Question, deals: int, most: int) -> dict[Cell, list[float]]:
    """Forces both actions in the deals of self-play, where the other hand is what real play leaves.

    A deal gives a cell at most one gain, so that a cell's gains are independent.
    """
    gains: dict[Cell, list[float]] = defaultdict(list)
    for seed in seeds(deals):
        deal, served = pa.Deal(seed, rules=RULES), set()
        for view in stock_phase(deal):
            for cell, action, other in question(view):
                if cell not in served and len(gains[cell]) < most:
                    served.add(cell)
                    gains[cell].append(
                        pa.what_if(deal, action, other, agent=POLICY, worlds=1, seed=seed).gain
                    )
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
