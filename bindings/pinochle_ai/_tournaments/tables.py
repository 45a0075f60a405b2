"""Results and progress on the terminal. Users' text goes in as `Text`, which Rich never reads as markup."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rich import box, progress
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Column, Table
from rich.text import Text

from pinochle_ai._intervals import Interval
from pinochle_ai._text import printable
from pinochle_ai._tournaments.coordinator import Progress
from pinochle_ai._tournaments.results import Results

_WIDTH_OF_A_FILE = 200


def label(name: str, cheats: bool) -> str:
    return printable(name) + (" (cheats)" if cheats else "")


def heading(config: dict[str, Any]) -> str:
    units = "matches" if config["unit"] == "match" else "deals"
    start = " from {}-{}".format(*config["scores"]) if any(config["scores"]) else ""
    return printable(
        f"Mirrored pairs of {units}{start}, rules {config['rules']['spec']}, seed {config['seed']}"
    )


def span(interval: Interval | None, style: str) -> str:
    return "" if interval is None else f"{interval[0]:{style}} to {interval[1]:{style}}"


def summary(results: Results) -> RenderableType:
    """It shows no times, so that equal games give an equal table."""
    parts: list[RenderableType] = [Text(heading(results._config) + "; 95% intervals"), _Pairings(results)]
    if len(results.ratings) > 2:
        parts.append(_ratings(results))
        if caveat := ratings_caveat(results):
            parts.append(Text(caveat))
    if results.forfeits:
        parts.append(_forfeits(results))
    return Group(*parts)


def ratings_caveat(results: Results) -> str:
    from pinochle_ai._tournaments.ratings import split_by_sweeps  # needs NumPy

    scores = {(p.a, p.b): p.score for p in results.pairings}
    if split_by_sweeps(scores, {rating.agent for rating in results.ratings}):
        return "Clean sweeps split the field, so a gap across them may be wider than its interval."
    return ""


def as_text(results: Results) -> str:
    text = io.StringIO()
    Console(file=text, width=_WIDTH_OF_A_FILE, color_system=None, force_jupyter=False).print(summary(results))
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


def estimate(value: float | None, interval: Interval | None, style: str) -> Text:
    if value is None:
        return Text("-")
    return Text.assemble(f"{value:{style}}\n", (span(interval, style), "dim"))


def share(score: float, interval: Interval) -> Text:
    return estimate(100 * score, (100 * interval[0], 100 * interval[1]), ".1f")


class _Pairings:
    """Where the names do not fit beside the figures, letters stand for them."""

    def __init__(self, results: Results) -> None:
        self._results = results

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        labels = {
            agent["name"]: label(agent["name"], agent["cheats"]) for agent in self._results._config["agents"]
        }
        rows = _pairings(self._results, labels)
        if console.measure(rows, options=options.update_width(10**6)).maximum > options.max_width:
            letters = {name: _letters(number) for number, name in enumerate(labels)}
            yield Text("".join(f"\n {letters[name]}  {labels[name]}" for name in labels))
            rows = _pairings(self._results, letters)
        yield rows


def _letters(number: int) -> str:
    """A to Z, then AA."""
    return (_letters(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)


def _pairings(results: Results, labels: dict[str, str]) -> Table:
    rows = table("", "Pairs", "Wins, %", "Points a deal", "Elo", "nElo", "LOS")
    for p in results.pairings:
        rows.add_row(
            Text(f"{labels[p.a]}\nv {labels[p.b]}"),
            f"{p.pairs:,}",
            share(p.score, p.score_interval),
            estimate(p.points_per_deal, p.points_per_deal_interval, "+z.1f"),
            estimate(p.elo, p.elo_interval, "z.0f"),
            estimate(p.nelo, p.nelo_interval, "z.0f"),
            f"{p.los:.0%}",
        )
    return rows


def _ratings(results: Results) -> Table:
    rows = table("Agent", "Joint Elo", "Interval")
    for rating in results.ratings:
        interval = span(rating.elo_interval, "z.0f") or "anchor"
        rows.add_row(Text(label(rating.agent, rating.cheats)), f"{rating.elo:z.0f}", Text(interval, "dim"))
    return rows


def _forfeits(results: Results) -> Table:
    rows = table("Forfeited by", "Reason", "Games", left=2)
    for forfeit in results.forfeits:
        rows.add_row(Text(printable(forfeit.agent)), Text(printable(forfeit.reason)), f"{forfeit.games:,}")
    return rows


@contextmanager
def progress_bar(unit: str = "pairs", note: Callable[[], str] = str) -> Iterator[Progress]:
    """On standard error, and only where someone can watch it."""
    console = Console(stderr=True)
    bar = progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
        disable=not (console.is_terminal or console.is_jupyter),
    )
    task = bar.add_task(unit, total=None)
    warned = False

    def update(done: int, total: int, workers: int) -> None:
        nonlocal warned
        if workers == 0 and not warned:
            console.print("The scheduler has no workers; waiting for some.")
            warned = True
        if not bar.disable:
            bar.update(task, completed=done, total=total, description=f"{unit} {note()}".strip())

    with bar:
        yield update
