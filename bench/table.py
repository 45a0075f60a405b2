"""How long the card table takes over a hint and over a review, on all cores."""

import os
import statistics
import tempfile
import time
from pathlib import Path

import click
from figures import row, start_table

import pinochle_ai as pa
from pinochle_ai._analysis.saved import line_of
from pinochle_ai._common.numbers import cores
from pinochle_ai._web.desk import Desk


def seconds(desk: Desk, command: str) -> float:
    start = time.perf_counter()
    desk.obey({"do": command}, None)
    return time.perf_counter() - start


@click.command(help=__doc__)
@click.option("--deals", default=4)
def main(deals: int) -> None:
    """`greedy` stands in for the person, against the level `club`."""
    times: dict[str, list[float]] = {name: [] for name in ("hint", "own", "both")}
    greedy, club = pa.agent("greedy"), pa.agent("policy:solver=off")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = folder
        for seed in range(deals):
            desk, deal = Desk(), pa.Match(seed).deal
            desk.obey({"do": "start", "seed": str(seed), "level": "club"}, None)
            while not deal.is_over:
                view = deal.view(deal.player)
                action = (club if deal.player else greedy).act(view)
                if deal.player == 0 and view.legal_actions() != [pa.Action("pass")]:
                    times["hint"] += [seconds(desk, "hint")] if view.trick <= 12 else []
                    desk.obey({"do": f"play:{action}"}, None)
                deal.apply(action)
            times["own"].append(seconds(desk, "review:1"))
            (file := Path(folder, "deal.jsonl")).write_text(line_of(deal, {}), "utf-8")
            desk.open_file(file)
            times["both"].append(seconds(desk, "review"))
    start_table("card table", f"At the card table, on {cores()} cores", "Median, s", "Longest, s")
    titles = (
        "a hint before the playoff, with its reasons",
        "the review of your deal",
        "a review of both players",
    )
    for title, taken in zip(titles, times.values(), strict=True):
        row(title, f"{statistics.median(taken):.2f}", f"{max(taken):.2f}")


if __name__ == "__main__":
    main()
