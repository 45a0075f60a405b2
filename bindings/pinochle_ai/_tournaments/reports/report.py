"""One self-contained HTML page about a tournament. This works out what to show; the template draws it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from pinochle_ai._common import pages
from pinochle_ai._common.intervals import Interval, Unbounded
from pinochle_ai._tournaments.reports import tables
from pinochle_ai._tournaments.statistics.findings import Findings, Rating
from pinochle_ai._tournaments.statistics.searches import budget_text

_LEAST = 1e-5  # where a time too short for the clock goes on the log axis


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

    def mark(self, rating: Rating) -> tuple[float, float, float]:
        """The percents of the point and of the interval's ends. A bound's line runs off the axis."""
        low, high = map(self.percent, rating.elo_interval or (0, 0))
        marks = {
            None: (self.percent(rating.elo), low, high),
            "above": (low, low, 100),
            "below": (high, 0, high),
        }
        return marks.get(rating.elo_unbounded, (50, 0, 100))

    def percent(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)


@dataclass(frozen=True)
class _Scatter:
    """Agents by their Elo and by a cost, on a log axis."""

    points: list[tuple[dict[str, Any], float, float]]  # each with its cost, and that as a percent
    axis: _Axis

    @classmethod
    def of(cls, agents: list[dict[str, Any]], cost: str) -> Self:
        logs = [(one, math.log10(max(one[cost], _LEAST))) for one in agents if one[cost] is not None]
        axis = _Axis.covering([log for _, log in logs] or [0], step=1)
        return cls([(one, one[cost], axis.percent(log)) for one, log in logs], axis)


def render(findings: Findings) -> str:
    agents = _agents(findings)
    rated = [agent for agent in agents if agent["rating"]]
    placed = [agent for agent in rated if agent["rating"].elo_unbounded != "both"]
    environment = pages.environment("pinochle_ai._tournaments.reports")
    environment.filters |= {"number": _number, "span": _span, "duration": _duration}
    return environment.get_template("report.html.jinja").render(
        config=findings.config,
        heading=tables.heading(findings.config),
        pairings=list(findings.played.values()),
        forfeits=findings.forfeits,
        runs=findings.runs,
        has_luck=findings.has_luck,
        notes=[*tables.notes(findings), *findings.time_warnings()],
        anchor=tables.anchor_of(findings.ratings),
        caveat=tables.ratings_caveat(findings.ratings),
        agents=agents,
        rated=rated,
        by_time=_Scatter.of(placed, "ms"),
        by_iterations=_Scatter.of(placed, "iterations"),
        cells=_cells(findings),
        label=tables.label,
        elo_axis=_Axis.covering(elo for agent in rated for elo in _known_ends(agent["rating"])),
        most_points=max([1, *(sum(agent["points"]) for agent in agents if agent["points"])]),
    )


def _known_ends(rating: Rating) -> list[float]:
    low, high = rating.elo_interval or (0, 0)
    return {None: [low, high], "above": [low, 1.15 * low], "below": [high, 1.15 * high], "both": []}[
        rating.elo_unbounded
    ]


def _agents(findings: Findings) -> list[dict[str, Any]]:
    """Best first. An agent's points and time are means over its opponents."""
    names = [agent["name"] for agent in findings.config["agents"]]
    ratings = {rating.agent: rating for rating in findings.ratings}
    order = [*ratings, *(name for name in names if name not in ratings)]
    figures: dict[str, list[list[float]]] = {name: [] for name in order}
    for p in findings.played.values():
        for side, name in enumerate((p.a, p.b)):
            figures[name].append(
                [both[side] for both in (p.meld_points, p.dix_points, p.card_points, p.ms_per_action)]
            )
    agents = []
    for place, name in enumerate(order, start=1):
        own = figures[name]
        *points, ms = [sum(column) / len(own) for column in zip(*own, strict=True)] or [None]
        agent = findings.config["agents"][names.index(name)]
        searches = findings.searches.get(names.index(name))
        agents.append(
            agent
            | {"place": place, "label": tables.label(name, agent["cheats"]), "rating": ratings.get(name)}
            | {"searches": searches, "budget": budget_text(agent), "points": points, "ms": ms}
            | {"iterations": (searches.iterations_per_move or None) if searches else None}
        )
    return agents


def _cells(findings: Findings) -> dict[tuple[str, str], tuple[float, Interval, float, int]]:
    """The cross table's score, interval, points and forfeits, from the side of each row's agent."""
    cells = {}
    for p in findings.played.values():
        low, high = p.score_interval
        cells[p.a, p.b] = p.score, (low, high), p.points_per_deal, p.forfeited[0]
        cells[p.b, p.a] = 1 - p.score, (1 - high, 1 - low), -p.points_per_deal, p.forfeited[1]
    return cells


def _number(value: float | None, style: str = "z,.0f") -> str:
    return "\N{EN DASH}" if value is None else format(value, style).replace("-", "\N{MINUS SIGN}")


def _span(interval: Interval | None, style: str = "z,.0f", unbounded: Unbounded = None) -> str:
    return tables.span(interval, style, unbounded).replace("-", "\N{MINUS SIGN}")


def _duration(ms: float | None) -> str:
    if ms is None:
        return "\N{EN DASH}"
    units = ((3.6e6, "h"), (1e3, "s"), (1, "ms"), (1e-3, "\N{MICRO SIGN}s"), (1e-6, "ns"))
    size, unit = next(((size, unit) for size, unit in units if ms >= size * 0.999), units[-1])
    return f"{float(f'{ms / size:.3g}'):g} {unit}"
