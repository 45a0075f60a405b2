"""What the strength experiments share: a duel of mirrored pairs, and putting a table into the docs."""

import argparse
import re
import sys
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pinochle_ai as pa
from pinochle_ai._common.intervals import SWING, mean_of

DOCS = Path(__file__).resolve().parents[1] / "docs"
# Training and tuning use seeds below 1,000.
FRESH_SEED = 20_261_225
FIRST_POLICY = "policy:weights=standard-1"


class Margin(NamedTuple):
    mean: float
    error: float  # half the 95% interval

    @classmethod
    def within(cls, interval: Sequence[float] | None) -> "Margin":
        assert interval is not None
        low, high = interval
        return cls((low + high) / 2, (high - low) / 2)

    def __str__(self) -> str:
        return f"{self.mean:+.1f} ± {self.error:.1f}"


class Duel(NamedTuple):
    pairing: Any
    raw: Margin
    net: Margin  # of the luck; the raw margin again if a side sees the stock


def _hurried(spec: str) -> str:
    if ":" not in spec and "ms" in pa.agent(spec).options:
        spec += ":ms=1"
    return re.sub(r"(ms|iterations)=[\d.]+", "ms=0.02", spec)


class Experiment:
    def __init__(self, description: str | None, tables: Sequence[str] = ()) -> None:
        parser = argparse.ArgumentParser(description=description)
        if tables:
            parser.add_argument("--table", choices=tables, action="append", help="only this one")
        parser.add_argument("--quick", action="store_true", help="a token run, which writes nothing")
        parser.add_argument("--scale", type=float, default=1, help="multiplies every number of pairs")
        parser.add_argument("--workers", type=int)
        parser.add_argument(
            "--keep", type=Path, metavar="FOLDER", help="store the games there, to resume or extend"
        )
        parser.add_argument("--weights", help="for the agents that use networks and name none")
        self._arguments = parser.parse_args()
        self.quick: bool = self._arguments.quick
        self.workers: int | None = self._arguments.workers
        self.keep: Path | None = self._arguments.keep
        self.tables: Sequence[str] = getattr(self._arguments, "table", None) or tables

    def pairs(self, usual: int) -> int:
        return 2 if self.quick else max(2, round(usual * self._arguments.scale))

    def weighted(self, spec: str) -> str:
        options = pa.agent(spec).options
        if not self._arguments.weights or "checksum" not in options or options["weights"]:
            return spec
        return f"{spec}{',' if ':' in spec else ':'}weights={self._arguments.weights}"

    def play(self, a: str, b: str, pairs: int, *, luck: bool = False, **settings: Any) -> pa.Results:
        a, b = self.weighted(a), self.weighted(b)
        if self.quick:
            a, b = _hurried(a), _hurried(b)
        if folder := self.keep:
            folder.mkdir(parents=True, exist_ok=True)
            settings["db"] = folder / f"{zlib.crc32(repr((a, b, sorted(settings.items()))).encode()):08x}.db"
        return pa.tournament(
            [a, b],
            pairs=self.pairs(pairs),
            seed=FRESH_SEED,
            workers=self.workers,
            progress=True,
            luck=luck,
            **settings,
        )

    def duel(self, a: str, b: str, pairs: int, rules: str = "standard") -> Duel:
        """a's points a deal over b, on single deals from 0-0."""
        is_fair = not any(pa.agent(spec).cheats for spec in (a, b))
        [pairing] = self.play(a, b, pairs, unit="deal", rules=rules, luck=is_fair).pairings
        raw = Margin.within(pairing.points_per_deal_interval)
        net = Margin.within(pairing.points_less_luck_interval) if is_fair else raw
        print(f"{a} against {b}, {rules}: {net}", file=sys.stderr, flush=True)
        return Duel(pairing, raw, net)

    def quick_duel(self, a: str, b: str, pairs: int, rules: str = "standard") -> Margin:
        """The same for quick agents, on one core. `pa.luck` takes out less, at a twentieth of the cost."""
        if any(pa.agent(spec).cheats for spec in (a, b)):
            return self.duel(a, b, pairs, rules).net
        specs = [_hurried(self.weighted(spec)) if self.quick else self.weighted(spec) for spec in (a, b)]
        agents, terms = [pa.agent(spec, 0) for spec in specs], pa.Rules(rules, target=30_000)

        def margin(seed: int, seat: int) -> float:
            deal = pa.Deal(seed, rules=terms)
            while not deal.is_over:
                deal.apply(agents[deal.player != seat].act(deal.view(deal.player)))
            return (1 - 2 * seat) * (deal.scores[0] - deal.scores[1] - pa.luck(deal))

        seeds = range(FRESH_SEED, FRESH_SEED + self.pairs(pairs))
        found = Margin(*mean_of([(margin(seed, 0) + margin(seed, 1)) / 2 for seed in seeds], SWING))
        print(f"{a} against {b}, {rules}: {found}", file=sys.stderr, flush=True)
        return found

    def publish(self, page: str, name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """Prints a table, and puts it in place of the one that follows `<!-- name -->` in the page."""
        lines = [header, ["---"] * len(header), *rows]
        table = "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)
        print(table, flush=True)
        if not self.quick:
            [path] = DOCS.rglob(page)
            text, found = re.subn(
                rf"(<!-- {name} -->\n)(\|.*\n)*", lambda old: old[1] + table, path.read_text("utf-8")
            )
            if not found:
                raise ValueError(f"{path} has no line <!-- {name} -->")
            path.write_text(text, "utf-8")


def share(pairing: Any) -> str:
    low, high = pairing.score_interval
    return f"{pairing.score:.1%} ({low:.1%} to {high:.1%})"
