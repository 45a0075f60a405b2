"""What the strength experiments share: a duel of mirrored pairs, and putting a table into the docs."""

import argparse
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pinochle_ai as pa
from pinochle_ai._intervals import SWING, mean_of

DOCS = Path(__file__).resolve().parents[1] / "docs"
# Training and tuning use seeds below 1,000.
FRESH_SEED = 20_261_225


class Margin(NamedTuple):
    mean: float
    error: float  # half the 95% interval

    def __str__(self) -> str:
        return f"{self.mean:+.1f} ± {self.error:.1f}"


class Duel(NamedTuple):
    pairing: Any
    raw: Margin
    net: Margin  # of the draws' luck; the raw margin again if a side sees the stock


def margin_of(values: Sequence[float]) -> Margin:
    return Margin(*mean_of(values, SWING))


def replayed(row: Any) -> pa.Deal:
    deal = pa.Deal(deck=row.deck, rules=row.rules, dealer=row.dealer, scores=(row.scores_0, row.scores_1))
    for action in row.actions.split():
        deal.apply(action)
    return deal


def _hurried(spec: str) -> str:
    if ":" not in spec and "ms" in pa.agent(spec).options:
        spec += ":ms=1"
    return re.sub(r"(ms|iterations)=[\d.]+", "ms=0.02", spec)


class Experiment:
    def __init__(self, description: str | None) -> None:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("--quick", action="store_true", help="a token run, which writes nothing")
        parser.add_argument("--scale", type=float, default=1, help="multiplies every number of pairs")
        parser.add_argument("--workers", type=int)
        parser.add_argument(
            "--keep", type=Path, metavar="FOLDER", help="store the games there, to resume or extend"
        )
        parser.add_argument("--weights", help="for the agents that use networks and name none")
        self._arguments = parser.parse_args()
        self.quick: bool = self._arguments.quick

    def weighted(self, spec: str) -> str:
        options = pa.agent(spec).options
        if not self._arguments.weights or "checksum" not in options or options["weights"]:
            return spec
        return f"{spec}{',' if ':' in spec else ':'}weights={self._arguments.weights}"

    def play(self, a: str, b: str, pairs: int, **settings: Any) -> pa.Results:
        pairs = 2 if self.quick else max(2, round(pairs * self._arguments.scale))
        a, b = self.weighted(a), self.weighted(b)
        if self.quick:
            a, b = _hurried(a), _hurried(b)
        if folder := self._arguments.keep:
            folder.mkdir(parents=True, exist_ok=True)
            settings["db"] = folder / f"{zlib.crc32(repr((a, b, sorted(settings.items()))).encode()):08x}.db"
        return pa.tournament(
            [a, b], pairs=pairs, seed=FRESH_SEED, workers=self._arguments.workers, progress=True, **settings
        )

    def duel(self, a: str, b: str, pairs: int, rules: str = "standard") -> Duel:
        """a's points a deal over b, on single deals from 0-0."""
        results = self.play(a, b, pairs, unit="deal", rules=rules)
        [pairing] = results.pairings
        raw: dict[int, float] = defaultdict(float)
        net: dict[int, float] = defaultdict(float)
        row: Any
        for row in results.to_frame().itertuples():
            deal, half = replayed(row), 0.5 if row.game == 0 else -0.5  # a is player 0 in game 0
            lead = deal.scores[0] - deal.scores[1]
            raw[row.pair] += half * lead
            net[row.pair] += half * (lead - (0 if any(pairing.cheats) else pa.luck(deal)))
        return Duel(pairing, margin_of(list(raw.values())), margin_of(list(net.values())))

    def publish(self, page: str, name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """Prints a table, and puts it in place of the one that follows `<!-- name -->` in the page."""
        lines = [header, ["---"] * len(header), *rows]
        table = "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)
        print(table, flush=True)
        if not self.quick:
            path = DOCS / page
            text, found = re.subn(
                rf"(<!-- {name} -->\n)(\|.*\n)*", lambda old: old[1] + table, path.read_text("utf-8")
            )
            if not found:
                raise ValueError(f"{path} has no line <!-- {name} -->")
            path.write_text(text, "utf-8")


def share(pairing: Any) -> str:
    low, high = pairing.score_interval
    return f"{pairing.score:.1%} ({low:.1%} to {high:.1%})"
