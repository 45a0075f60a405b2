"""How strong the levels of `pinochle play` and `pinochle serve` are, and how a review grades them."""

from _duels import FIRST_POLICY, FRESH_SEED, Experiment, share

import pinochle_ai as pa
from pinochle_ai._analysis.levels import LEVELS
from pinochle_ai._analysis.review import REVIEWER, annotate, cost_of_a_choice
from pinochle_ai._common.intervals import mean_of
from pinochle_ai._storage.records import Record

PAIRS = 600
DEALS = 60


def strength(experiment: Experiment, table: str) -> None:
    rows = []
    for level, spec in LEVELS.items():
        if level != "champion":  # which champion.py measures
            duel = experiment.duel(spec, FIRST_POLICY, PAIRS)
            rows.append([level, f"`{spec}`", duel.pairing.pairs, duel.net, share(duel.pairing)])
    experiment.publish("table.md", table, ["Level", "Agent", "Pairs", "Points a deal", "Deals won"], rows)


def grades(experiment: Experiment, table: str) -> None:
    """Copy these figures to `COSTS`, beside `LEVELS`."""
    cells = []
    for spec in LEVELS.values():
        summaries = []
        for seed in range(FRESH_SEED, FRESH_SEED + experiment.pairs(DEALS)):
            agents, deal = (pa.agent(spec, seed), pa.agent(LEVELS["club"])), pa.Deal(seed, dealer=seed % 2)
            while not deal.is_over:
                deal.apply(agents[deal.player].act(deal.view(deal.player)))
            reviewer = "champion:iterations=10" if experiment.quick else REVIEWER
            summaries += annotate(Record(1, deal), reviewer, seats=[0]).summaries
        cells.append(
            f"{cost_of_a_choice(summaries):.2f} ± {mean_of(one.cost.mean for one in summaries).error:.2f}"
        )
    experiment.publish("table.md", table, ["", *LEVELS], [["Points lost a choice", *cells]])


if __name__ == "__main__":
    tables = {"levels": strength, "grades": grades}
    experiment = Experiment(__doc__, list(tables))
    for table in experiment.tables:
        tables[table](experiment, table)
