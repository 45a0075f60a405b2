"""OpenSpiel's ISMCTS against ours on this same game: in speed, at equal time and at equal iterations.

python experiments/openspiel_ismcts.py [--quick]

"""

import argparse
import time
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python.algorithms import ismcts, mcts

import pinochle_ai as pa
from pinochle_ai.interop.openspiel import BotAgent

# Both use UCB1 with this constant, in points, and one random rollout from each new leaf.
EXPLORATION = 100 * pa.agent("ismcts").options["exploration"]


class OpenSpielIsmcts(BotAgent):
    def __init__(self, iterations: int, seed: int | None = None) -> None:
        super().__init__(seed)
        self.iterations = iterations

    def make_bot(self, game: Any, player: int, seed: int) -> Any:
        generator = np.random.RandomState(seed)
        rollouts = mcts.RandomRolloutEvaluator(random_state=generator)
        bot = ismcts.ISMCTSBot(game, rollouts, EXPLORATION, self.iterations, random_state=generator)
        sampler = pyspiel.UniformProbabilitySampler(seed, 0.0, 1.0)  # the bot's own has no seed
        bot.set_resampler(lambda state, seat: state.resample_from_infostate(seat, sampler))
        return bot


def choices(deals: int) -> list[pa.View]:
    """Every decision with more than one legal action, in deals that greedy plays."""
    views, greedy = [], pa.agent("greedy", seed=0)
    for seed in range(deals):
        deal = pa.Deal(seed)
        while not deal.is_over:
            views.append(deal.view(deal.player))
            deal.apply(greedy.act(views[-1]))
    return [view for view in views if len(view.legal_actions()) > 1]


def rate(agent: Any, iterations: int, views: list[pa.View]) -> float:
    """Iterations a second of processor time, which other programs on the machine do not change."""
    start = time.process_time()
    for view in views:
        agent.act(view)
    return iterations * len(views) / (time.process_time() - start)


def duel(title: str, ours: int, theirs: int, pairs: int) -> None:
    agents = [f"ismcts:iterations={ours}", f"{__file__}::OpenSpielIsmcts:iterations={theirs}"]
    results = pa.tournament(agents, pairs=pairs, unit="deal", seed=1, workers=1)
    [p] = results.pairings
    if results.forfeits or not (p.points_per_deal_interval and p.ms_per_action):
        raise SystemExit(f"games were forfeited:\n{results}")
    print(
        f"{title}: our {ours:,} iterations against its {theirs:,}, {pairs} mirrored pairs of deals\n"
        "  points a deal {:+.1f} ({:+.1f} to {:+.1f})".format(p.points_per_deal, *p.points_per_deal_interval),
        "wins {:.1%} ({:.1%} to {:.1%})".format(p.score, *p.score_interval),
        "wall-clock ms an action {:.3g} and {:.3g}".format(*p.ms_per_action),
        sep=", ",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only check that it runs")
    deals, iterations, pairs = (1, 2, 1) if parser.parse_args().quick else (2, 50, 45)
    views = choices(deals)
    theirs = rate(OpenSpielIsmcts(iterations, seed=0), iterations, views)
    ours = rate(pa.agent(f"ismcts:iterations={300 * iterations}", seed=0), 300 * iterations, views)
    print(f"Iterations a second over {len(views)} decisions: ours {ours:,.0f}, OpenSpiel's {theirs:,.0f}")
    print(f"  {ours / theirs:,.0f} times as many", flush=True)
    duel("Equal time", round(iterations * ours / theirs), iterations, pairs)
    duel("Equal iterations", iterations, iterations, pairs)


if __name__ == "__main__":
    main()
