"""A tournament's tables as LaTeX, Markdown or HTML, and its ratings as a figure."""

import re
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from pinochle_ai._common.extras import require
from pinochle_ai._common.intervals import Interval, Unbounded
from pinochle_ai._common.pages import environment
from pinochle_ai._common.text import printable
from pinochle_ai._tournaments.reports import tables
from pinochle_ai._tournaments.statistics.findings import Findings

_LONGEST_LABEL = 60
_LATEX = {sign: f"\\{sign}" for sign in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\symbol{34}}",
    # These would join their neighbours, or be read as an argument of the line break before them.
    **{sign: f"{{{sign}}}" for sign in "[]*-`'"},
}


class _Table(NamedTuple):
    caption: str
    header: list[str]
    names: int  # how many columns hold agents' names
    rows: list[list[str]]


def _figure(value: float | None, interval: Interval | None, style: str, unbounded: Unbounded = None) -> str:
    if value is None:
        return "n/a"
    ends = tables.span(interval, style, unbounded)
    return ends if unbounded else f"{value:{style}} ({ends})" if ends else f"{value:{style}}"


def _tables(findings: Findings) -> list[_Table]:
    luck = ["Luck-adjusted"] if findings.has_luck else []
    forfeits = ["Forfeits"] if findings.forfeits else []
    pairings = [
        [
            tables.label(p.a, p.cheats[0]),
            tables.label(p.b, p.cheats[1]),
            f"{p.pairs:,}",
            _figure(100 * p.score, (100 * p.score_interval[0], 100 * p.score_interval[1]), ".1f"),
            _figure(p.points_per_deal, p.points_per_deal_interval, "+z.1f"),
            *(_figure(p.points_less_luck, p.points_less_luck_interval, "+z.1f") for _ in luck),
            *("{:,} and {:,}".format(*p.forfeited) for _ in forfeits),
        ]
        for p in findings.played.values()
    ]
    ratings = [
        [tables.label(r.agent, r.cheats), _figure(r.elo, r.elo_interval, "z.0f", r.elo_unbounded)]
        for r in findings.ratings
    ]
    faults = [[printable(one.agent), printable(one.reason), f"{one.games:,}"] for one in findings.forfeits]
    notes = tables.notes(findings) + findings.time_warnings()
    caption = ". ".join([f"{tables.heading(findings.config)}; 95% intervals", *map(printable, notes)]) + "."
    return [
        _Table(
            caption, ["Agent", "Against", "Pairs", "Wins, %", "Points a deal", *luck, *forfeits], 2, pairings
        ),
        _Table(_ratings_title(findings), ["Agent", "Elo"], 1, ratings),
        *(_Table("Forfeits", ["Agent", "Reason", "Games"], 2, faults) for _ in forfeits),
    ]


def _ratings_title(findings: Findings) -> str:
    ratings = findings.ratings
    anchor = printable(tables.anchor_of(ratings))
    return f"Joint Elo above {anchor}, with 95% intervals. {tables.ratings_caveat(ratings)}".strip()


def _cells(table: _Table, text: Callable[[str], str], minus: str) -> list[list[str]]:
    return [
        [*map(text, row[: table.names]), *(figure.replace("-", minus) for figure in row[table.names :])]
        for row in table.rows
    ]


def latex(findings: Findings) -> str:
    def text(plain: str) -> str:
        return "".join(_LATEX.get(sign, sign) for sign in plain)

    lines = [r"% Needs \usepackage{booktabs}"]
    for table in _tables(findings):
        columns = "l" * table.names + "r" * (len(table.header) - table.names)
        header, *rows = (
            " & ".join(row) + r" \\" for row in [[*map(text, table.header)], *_cells(table, text, "$-$")]
        )
        lines += [r"\begin{table}", r"\centering\small", rf"\caption{{{text(table.caption)}}}"]
        lines += [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
        lines += [r"\end{tabular}", r"\end{table}", ""]
    return "\n".join(lines)


def html(findings: Findings, skipped: Mapping[str, str]) -> str:
    """For a notebook. Of two agents, the ratings say no more than the pairing."""
    pairings, ratings, *faults = _tables(findings) if findings.played else (None, None)
    shown = [
        pairings if len(findings.played) <= tables.MOST_PAIRINGS else None,
        ratings if len(findings.ratings) > 2 else None,
        *faults,
        _Table("Left out", ["Agent", "Reason"], 2, [[*one] for one in skipped.items()]),
    ]
    template = environment("pinochle_ai._tournaments.reports").get_template("notebook.html.jinja")
    return template.render(tables=[table for table in shown if table and table.rows])


def markdown(findings: Findings) -> str:
    def text(plain: str) -> str:
        return re.sub(r"[\\`*_{}\[\]<>|~&$#!@]|:(?=//|\w+:)|(?<=www)\.", r"\\\g<0>", plain)

    lines = []
    for table in _tables(findings):
        rule = ["---"] * table.names + ["---:"] * (len(table.header) - table.names)
        rows = [table.header, rule, *_cells(table, text, "\N{MINUS SIGN}")]
        lines += [text(table.caption), "", *(f"| {' | '.join(row)} |" for row in rows), ""]
    return "\n".join(lines)


def draw(findings: Findings, path: Path, kind: str) -> None:
    """Each agent's rating with its interval. An end that the games do not set is an arrow."""
    matplotlib, figures = (require(name, extra="plots") for name in ("matplotlib", "matplotlib.figure"))
    ratings = [rating for rating in findings.ratings[::-1] if rating.elo_unbounded != "both"]
    # Names stay text whatever the user's settings, and the same results give the same file.
    settings = {
        "text.usetex": False,
        "text.parse_math": False,
        "pdf.fonttype": 42,
        "svg.hashsalt": "pinochle",
    }
    with matplotlib.rc_context(settings | {"svg.fonttype": "none", "axes.formatter.use_mathtext": False}):
        figure = figures.Figure(figsize=(4.5, 0.5 + 0.3 * len(ratings)))
        axes = figure.subplots()
        axes.axvline(0, color="grey", linewidth=0.8)
        for row, rating in enumerate(ratings):
            low, high = rating.elo_interval or (0, 0)
            if rating.elo_unbounded:
                end, arrow = (low, ">") if rating.elo_unbounded == "above" else (high, "<")
                axes.plot(end, row, arrow, color="C0")
            else:
                axes.plot([low, high], [row, row], "|-", rating.elo, row, "o", color="C0")
        labels = [tables.label(rating.agent, rating.cheats) for rating in ratings]
        axes.set_yticks(range(len(ratings)), [_shortened(label) for label in labels])
        axes.set_ylim(-0.6, len(ratings) - 0.4)
        axes.set_xlabel(f"Elo above {_shortened(printable(tables.anchor_of(ratings)))}, with 95% intervals")
        axes.spines[["top", "right"]].set_visible(False)
        with warnings.catch_warnings():
            if kind == "svg":  # its reader has fonts of its own
                warnings.filterwarnings("ignore", "Glyph")
            undated = {"Date" if kind == "svg" else "CreationDate": None}
            figure.savefig(path, format=kind, bbox_inches="tight", metadata=undated)


def _shortened(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "\N{HORIZONTAL ELLIPSIS}"
