"""How well inference tells which cards the opponent conceals, against several opponents."""

from typing import Any

import click
import numpy as np
from figures import row, start_table
from numpy.typing import NDArray

import pinochle_ai as pa
from pinochle_ai._engine import outlook

FRESH_SEED = 20_261_225
WORLDS = 200
EDGES = [0.2, 0.4, 0.6, 0.8]


def forecasts(opponent: str, deals: int) -> NDArray[Any]:
    """For each unseen face at one decision a deal: if it is held, its inferred and its uniform chance."""
    agents, rows = [pa.agent("policy"), pa.agent(opponent, 1)], []
    for number in range(deals):
        deal = pa.Deal(FRESH_SEED + number, dealer=number % 2)
        while deal.player != 0 or deal.view(0).trick < 2 + number % 11:
            deal.apply(agents[deal.player].act(deal.view(deal.player)))
        view = deal.view(0)
        if view.upcard is None:  # the opponent's meld ended the stock phase
            continue
        inferred, uniform = (outlook(view, agents[0], infer, WORLDS, number)[1] for infer in (True, False))
        for card in set(view.unseen):
            held = deal.hand(1).count(card) > view.face_up(1).count(card)
            rows.append((held, inferred[card], uniform[card]))
    return np.array(rows)


@click.command(help=__doc__)
@click.option("--deals", default=1000)
def main(deals: int) -> None:
    bands = ("Held, when predicted at 0-20%", "20-40%", "40-60%", "60-80%", "80-100%")
    start_table("inference", "Opponent", "Brier score, uniform", "inferred", *bands)
    for opponent in ("policy", "greedy", "ismcts:iterations=1000", "random"):
        held, inferred, uniform = forecasts(opponent, deals).T
        scores = [f"{np.mean((chance - held) ** 2):.3f}" for chance in (uniform, inferred)]
        bins = np.digitize(inferred, EDGES)
        shares = [f"{held[bins == n].mean():.0%}" if any(bins == n) else "-" for n in range(len(EDGES) + 1)]
        row(f"`{opponent}`", *scores, *shares)


if __name__ == "__main__":
    main()
