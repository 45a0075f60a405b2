"""Results on the terminal. Users' text goes in as `Text`, which Rich never reads as markup."""

import io
import sys
from collections.abc import Mapping
from typing import Any

from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Column, Table
from rich.text import Text

from pinochle_ai._common.intervals import Interval, Unbounded
from pinochle_ai._common.text import printable
from pinochle_ai._tournaments.statistics.findings import Findings, Rating
from pinochle_ai._tournaments.statistics.searches import budget_text

_WIDTH_OF_A_FILE = 200
MOST_PAIRINGS = 300  # 25 agents


def label(name: str, cheats: bool) -> str:
    return printable(name) + (" (cheats)" if cheats else "")


def heading(config: dict[str, Any]) -> str:
    units = "matches" if config["unit"] == "match" else "deals"
    start = " from {}-{}".format(*config["scores"]) if any(config["scores"]) else ""
    decks = " on given decks" if "decks" in config else ""
    seeds = config.get("seeds", [config["seed"]])
    seed = f"seed{'s' if len(seeds) > 1 else ''} {', '.join(map(str, seeds))}"
    return printable(f"Mirrored pairs of {units}{start}{decks}, rules {config['rules']['spec']}, {seed}")


def span(interval: Interval | None, style: str, unbounded: Unbounded = None) -> str:
    """Without any end that the games do not set."""
    if interval is None:
        return ""
    low, high = (f"{end:{style}}" for end in interval)
    return {
        None: f"{low} to {high}",
        "above": f"at least {low}",
        "below": f"at most {high}",
        "both": "unknown",
    }[unbounded]


def summary(findings: Findings, skipped: Mapping[str, str]) -> RenderableType:
    """It shows times only beside a budget in time, so that games which repeat give an equal table."""
    parts: list[RenderableType] = [
        Text(". ".join([heading(findings.config) + "; 95% intervals", *notes(findings)]))
    ]
    if len(findings.played) <= MOST_PAIRINGS:
        parts.append(_Pairings(findings))
    else:
        where = '--json, `pinochle report` and to_frame("pairings")'
        parts.append(Text(f"The {len(findings.played):,} pairings are too many to show: {where} have them."))
    if len(ratings := findings.ratings) > 2:
        parts += [
            Text(f"Joint Elo above {printable(anchor_of(ratings))}. {ratings_caveat(ratings)}".strip()),
            _ratings(ratings),
        ]
    if any(budget_text(findings.config["agents"][agent]) for agent in findings.searches):
        parts.append(_searches(findings))
    if findings.forfeits:
        parts.append(_forfeits(findings))
    return Group(*parts, *(Text(f"Left out: {printable(reason)}") for reason in skipped.values()))


def notes(findings: Findings) -> list[str]:
    """What a reader of the figures has to know."""
    forfeited = sum(forfeit.games for forfeit in findings.forfeits)
    stopped = "Those of a sequential test are wider, so that they hold wherever it stops"
    return [stopped] * findings.is_stopped + [forfeit_note(forfeited, findings.forfeit_points)] * bool(
        forfeited
    )


def forfeit_note(games: int, points: int) -> str:
    return f"Games lost by forfeit: {games:,}. Each counts as a deal lost by {points:,} points"


def anchor_of(ratings: list[Rating]) -> str:
    return next(rating.agent for rating in ratings if rating.elo_interval is None)


def ratings_caveat(ratings: list[Rating]) -> str:
    is_split = any(rating.elo_unbounded for rating in ratings)
    return "Where one side won every game, the gap in Elo has only a bound." if is_split else ""


def as_text(renderable: RenderableType) -> str:
    text = io.StringIO()
    Console(file=text, width=_WIDTH_OF_A_FILE, color_system=None, force_jupyter=False).print(renderable)
    return "\n".join(line.rstrip() for line in text.getvalue().rstrip().splitlines())


def show(renderable: RenderableType) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name that the locale lacks must not cost the table
        sys.stdout.reconfigure(errors="backslashreplace")
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _WIDTH_OF_A_FILE
    console.print(renderable)


def table(*headers: str, left: int = 1) -> Table:
    """The first `left` columns hold text, and the others numbers."""
    columns = (
        Column(header, justify="left" if n < left else "right", overflow="fold", no_wrap=n >= left)
        for n, header in enumerate(headers)
    )
    return Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True, padding=(0, 0, 0, 1))


def estimate(value: float | None, interval: Interval | None, style: str, unbounded: Unbounded = None) -> Text:
    if value is None:
        return Text("-")
    if unbounded:
        return Text(span(interval, style, unbounded))
    return Text.assemble(f"{value:{style}}\n", (span(interval, style), "dim"))


def share(score: float, interval: Interval) -> Text:
    return estimate(100 * score, (100 * interval[0], 100 * interval[1]), ".1f")


class _Pairings:
    """Where the names do not fit beside the figures, letters stand for them."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        labels = {
            agent["name"]: label(agent["name"], agent["cheats"]) for agent in self._findings.config["agents"]
        }
        rows = _pairings(self._findings, labels)
        if console.measure(rows, options=options.update_width(10**6)).maximum > options.max_width:
            letters = {name: _letters(number) for number, name in enumerate(labels)}
            yield Text("".join(f"\n {letters[name]}  {labels[name]}" for name in labels))
            rows = _pairings(self._findings, letters)
        yield rows


def _letters(number: int) -> str:
    """A to Z, then AA."""
    return (_letters(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)


def _pairings(findings: Findings, labels: dict[str, str]) -> Table:
    luck = ["Luck-adjusted"] if findings.has_luck else []
    forfeits = ["Forfeits"] if findings.forfeits else []
    rows = table("", "Pairs", "Wins, %", "Points a deal", *luck, *forfeits, "Elo", "nElo", "LOS")
    for p in findings.played.values():
        rows.add_row(
            Text(f"{labels[p.a]}\nv {labels[p.b]}"),
            f"{p.pairs:,}",
            share(p.score, p.score_interval),
            estimate(p.points_per_deal, p.points_per_deal_interval, "+z.1f"),
            *(estimate(p.points_less_luck, p.points_less_luck_interval, "+z.1f") for _ in luck),
            *("{:,}\n{:,}".format(*p.forfeited) for _ in forfeits),
            estimate(p.elo, p.elo_interval, "z.0f", p.elo_unbounded),
            estimate(p.nelo, p.nelo_interval, "z.0f", p.nelo_unbounded),
            f"{p.los:.0%}",
        )
    return rows


def _ratings(ratings: list[Rating]) -> Table:
    rows = table("Agent", "Joint Elo", "Interval")
    for rating in ratings:
        interval = span(rating.elo_interval, "z.0f", rating.elo_unbounded) or "anchor"
        cells = (interval, "") if rating.elo_unbounded else (f"{rating.elo:z.0f}", Text(interval, "dim"))
        rows.add_row(Text(label(rating.agent, rating.cheats)), *cells)
    return rows


def _searches(findings: Findings) -> Table:
    rows = table("Search", "Budget, ms", "Iterations a move", "Processor ms a move")
    for number, own in sorted(findings.searches.items()):
        agent = findings.config["agents"][number]
        figures = f"{own.iterations_per_move:,.0f}", f"{own.processor_ms_per_move:,.2f}"
        rows.add_row(Text(label(agent["name"], agent["cheats"])), budget_text(agent) or "-", *figures)
    return rows


def _forfeits(findings: Findings) -> Table:
    rows = table("Forfeited by", "Reason", "Games", left=2)
    for forfeit in findings.forfeits:
        rows.add_row(Text(printable(forfeit.agent)), Text(printable(forfeit.reason)), f"{forfeit.games:,}")
    return rows
