"""One self-contained HTML page about a tournament. This works out what to show; the template draws it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import resources
from typing import Any, Self

import jinja2

from pinochle_ai._tournaments import tables
from pinochle_ai._tournaments.results import Results, anchor_index
from pinochle_ai._tournaments.store import Store

_FASTEST_MS = 1e-5  # where a time too short for the clock goes on the log axis


@dataclass(frozen=True)
class _Axis:
    low: float
    high: float
    ticks: list[float]

    @classmethod
    def covering(cls, values: Iterable[float], step: float | None = None) -> Self:
        least, *_, most = sorted([*values] * 2)
        if step is None:
            rough = max(most - least, 1) / 6
            power = 10 ** math.floor(math.log10(rough))
            step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        first = math.floor(least / step)
        last = max(math.ceil(most / step), first + 1)
        return cls(first * step, last * step, [n * step for n in range(first, last + 1)])

    def percent(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)


def render(store: Store, anchor: str | None) -> str:
    results = Results(store, anchor=anchor)
    if not results.pairings:
        raise ValueError(f"{store.path} holds no finished pair yet")
    agents = _agents(store, results)
    rated = [agent for agent in agents if agent["rating"]]
    timed = [agent for agent in rated if agent["ms"] is not None]
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"number": _number, "span": _span, "duration": _duration}
    files = resources.files(__package__)
    return environment.from_string(files.joinpath("report.html.jinja").read_text("utf-8")).render(
        style=files.joinpath("report.css").read_text("utf-8"),
        config=store.config,
        heading=tables.heading(store.config),
        pairings=results.pairings,
        forfeits=results.forfeits,
        forfeited=sum(forfeit.games for forfeit in results.forfeits),
        runs=store.query("SELECT started, seconds, workers, instruction_set FROM runs"),
        anchor=store.names[anchor_index(store.names, anchor)],
        caveat=tables.ratings_caveat(results),
        agents=agents,
        rated=rated,
        timed=timed,
        cells=_cells(results),
        label=tables.label,
        elo_axis=_Axis.covering(elo for agent in rated for elo in agent["rating"].elo_interval or (0,)),
        time_axis=_Axis.covering([agent["log_ms"] for agent in timed] or [0], step=1),
        most_points=max([1, *(sum(agent["points"]) for agent in agents if agent["points"])]),
    )


def _agents(store: Store, results: Results) -> list[dict[str, Any]]:
    """Best first. An agent's points and time are means over its opponents."""
    ratings = {rating.agent: rating for rating in results.ratings}
    order = [*ratings, *(name for name in store.names if name not in ratings)]
    agents = []
    for place, name in enumerate(order, start=1):
        own = [
            [values[side] for values in (p.meld_points, p.dix_points, p.card_points, p.ms_per_action)]
            for p in results.pairings
            if p.meld_points and p.dix_points and p.card_points and p.ms_per_action
            for side in (0, 1)
            if (p.a, p.b)[side] == name
        ]
        *points, ms = [sum(column) / len(own) for column in zip(*own, strict=True)] or [None]
        agent = store.config["agents"][store.names.index(name)]
        agents.append(
            agent
            | {"place": place, "label": tables.label(name, agent["cheats"]), "rating": ratings.get(name)}
            | {"points": points, "ms": ms, "log_ms": math.log10(max(ms or 0, _FASTEST_MS))}
        )
    return agents


def _cells(results: Results) -> dict[tuple[str, str], dict[str, Any]]:
    """The cross table, from the side of each row's agent."""
    cells = {}
    for p in results.pairings:
        low, high = p.score_interval
        points = p.points_per_deal
        cells[p.a, p.b] = {"score": p.score, "interval": (low, high), "points": points}
        cells[p.b, p.a] = {
            "score": 1 - p.score,
            "interval": (1 - high, 1 - low),
            "points": points and -points,
        }
    return cells


def _number(value: float | None, style: str = "z,.0f") -> str:
    return "\N{EN DASH}" if value is None else format(value, style).replace("-", "\N{MINUS SIGN}")


def _span(interval: tuple[float, float] | None, style: str = "z,.0f") -> str:
    return tables.span(interval, style).replace("-", "\N{MINUS SIGN}")


def _duration(ms: float | None) -> str:
    if ms is None:
        return "\N{EN DASH}"
    units = ((3.6e6, "h"), (1e3, "s"), (1, "ms"), (1e-3, "\N{MICRO SIGN}s"), (1e-6, "ns"))
    size, unit = next(((size, unit) for size, unit in units if ms >= size * 0.999), units[-1])
    return f"{float(f'{ms / size:.3g}'):g} {unit}"
