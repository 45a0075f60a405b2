"""Gumbel AlphaZero (Danihelka and others 2022) from random weights, which then enters a tournament.

It needs PyTorch and Matplotlib, and writes alphazero.pt and its learning curve, alphazero.png.
"""

import argparse
import time
from typing import Any

import numpy as np
import torch
from matplotlib.figure import Figure
from numpy.typing import NDArray
from torch import Tensor, nn

import pinochle_ai as pa

# Each action is valued straight after it is taken. For a tree, replace the depth by selection=puct, and
# give `backup` priors every time.
SEARCH = "ismcts:root=gumbel,iterations=32,considered=8,depth=1"
DEALS, BATCH, EPOCHS, RATE, LAMBDA = 256, 256, 2, 2e-3, 0.7
POINTS = 50  # in one unit of the value network

Array = NDArray[Any]


class Network(nn.Module):
    """Reads every suit with the same weights, so that what it learns of one holds for all."""

    def __init__(self, planes: int, width: int = 96) -> None:
        super().__init__()
        self.suit = nn.Linear(6 * planes + 4 + 1, width)
        self.deal = nn.Linear(2 * width + 11, 2 * width)
        self.suit_again, self.deal_to_suit = nn.Linear(width, width), nn.Linear(2 * width, width)
        self.by_suit, self.by_deal = nn.Linear(width, 6), nn.Linear(2 * width, 18)

    def forward(self, observations: Tensor, hidden: Tensor | None = None) -> Tensor:
        """42 outputs: one for each card, and then one for each declaration."""
        cards = observations[:, :336] if hidden is None else torch.cat([observations[:, :336], hidden], 1)
        cards = cards.reshape(len(cards), -1, 4, 6).transpose(1, 2).flatten(2).float()
        trump = observations[:, 336:340, None].float()
        phase, trick = observations[:, 340:346].float(), observations[:, 346:347]
        clock = torch.cat([trick / 12, trick >= 9, trick >= 10, trick >= 11, trick >= 12], 1)
        suits = self.suit(torch.cat([cards, torch.eye(4).expand(len(cards), 4, 4), trump], 2)).relu()
        deal = self.deal(torch.cat([suits.sum(1), (suits * trump).sum(1), phase, clock], 1)).relu()
        suits = (self.suit_again(suits) + self.deal_to_suit(deal)[:, None]).relu()
        return torch.cat([self.by_suit(suits).flatten(1), self.by_deal(deal)], 1)


class Player:
    """The policy without a search, as an agent."""

    def __init__(self) -> None:
        self.network = Network(planes=14)

    def logits(self, observations: Array, legal: Array) -> Tensor:
        logits: Tensor = self.network(torch.from_numpy(observations))
        return logits.masked_fill(~torch.from_numpy(legal), -1e9)

    @torch.no_grad()
    def choose(self, observations: Array, legal: Array) -> Array:
        return self.logits(observations, legal).argmax(1).numpy()

    def act_batch(self, views: list[pa.View]) -> Array:
        seen = pa.observe(views)
        return self.choose(seen.observations, seen.legal)

    def act(self, view: pa.View) -> int:
        return int(self.act_batch([view])[0])


class Learner:
    """The policy sees one player's cards. The value network sees both hands, as every world has them."""

    def __init__(self) -> None:
        self.player, self.critic = Player(), Network(planes=15)
        self.optimiser = torch.optim.Adam([*self.player.network.parameters(), *self.critic.parameters()])

    def value(self, observations: Array, hidden: Array) -> Tensor:
        outputs: Tensor = self.critic(torch.from_numpy(observations), torch.from_numpy(hidden))
        return outputs.sum(1) / 6

    @torch.no_grad()
    def values(self, observations: Array, hidden: Array) -> Array:
        return (POINTS * self.value(observations, hidden)).numpy()

    @torch.no_grad()
    def priors(self, observations: Array, legal: Array) -> Array:
        return self.player.logits(observations, legal).softmax(1).numpy()

    def learn(self, data: list[Array], rate: float) -> None:
        self.optimiser.param_groups[0]["lr"] = rate
        count = len(data[0])
        for rows in torch.split(torch.cat([torch.randperm(count) for _ in range(EPOCHS)]), BATCH):
            observations, legal, hidden, policy, to_come = (column[rows.tolist()] for column in data)
            loss = nn.functional.cross_entropy(self.player.logits(observations, legal), torch.tensor(policy))
            loss += nn.functional.mse_loss(self.value(observations, hidden), torch.tensor(to_come / POINTS))
            self.optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            self.optimiser.step()


def searched(learner: Learner, views: list[pa.View], seed: int) -> list[pa.Analysis]:
    """Searches all the views at once. The first leaves are the roots themselves, which need priors."""
    search = pa.Search(views, SEARCH, seed)
    while leaves := search.select(32):
        priors = learner.priors(leaves.observations, leaves.legal) if leaves.root_actions[0] < 0 else None
        search.backup(learner.values(leaves.observations, leaves.hidden), priors)
    return search.analyses()


def self_play(learner: Learner, generation: int, count: int = DEALS) -> list[Array]:
    """Each position's observation, legal actions and hidden cards, with its targets for both networks."""
    deals = [pa.Deal(generation * count + number, rules="standard:target=30000") for number in range(count)]
    steps = []
    while playing := [number for number, deal in enumerate(deals) if not deal.is_over]:
        now = [deals[number] for number in playing]
        views = [deal.view(deal.player) for deal in now]
        seen = pa.BatchEnv.from_deals(now, hidden=True).reset()
        assert seen.hidden is not None
        policy, actions = seen.legal.astype(np.float32), seen.legal.argmax(1)
        if choices := np.flatnonzero(seen.legal.sum(1) > 1).tolist():
            found = searched(learner, [views[row] for row in choices], generation)
            policy[choices], actions[choices] = (
                [one.policy for one in found],
                [int(one.best) for one in found],
            )
        for deal, action in zip(now, actions.tolist(), strict=True):
            deal.apply(action)
        margins = np.array([view.margin for view in views], np.float32)
        steps.append((playing, seen, seen.hidden, policy, margins))

    # TD(lambda): going backwards, `final` mixes the deal's result with the later estimates of it.
    final, rows = np.array([deal.view(0).margin for deal in deals], np.float32), []
    for playing, seen, hidden, policy, margins in reversed(steps):
        sign = 1 - 2 * seen.players  # `final` is player 0's, and all else is the mover's
        rows.append((seen.observations, seen.legal, hidden, policy, sign * final[playing] - margins))
        estimate = sign * (margins + learner.values(seen.observations, hidden))
        final[playing] = LAMBDA * final[playing] + (1 - LAMBDA) * estimate
    return [np.concatenate(column) for column in zip(*rows, strict=True)]


def against_greedy(player: Player, deals: int = 1000) -> tuple[float, float]:
    """Points a deal, and half their 95% interval."""
    batch = pa.BatchEnv(deals, opponent="greedy")
    step, points, playing = batch.reset(seed=1), np.zeros(deals), np.ones(deals, bool)
    while playing.any():
        step = batch.step(player.choose(step.observations, step.legal))
        points += playing * (step.rewards[:, 0] - step.rewards[:, 1])
        playing &= ~step.done
    return points.mean(), 1.96 * points.std(ddof=1) / np.sqrt(deals)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10, help="of training")
    parser.add_argument("--pairs", type=int, default=500, help="in the tournament")
    arguments = parser.parse_args()
    torch.manual_seed(1)
    learner, generation, start = Learner(), 0, time.monotonic()
    curve = [(0.0, *against_greedy(learner.player))]
    while (minutes := (time.monotonic() - start) / 60) < arguments.minutes:
        learner.learn(self_play(learner, generation), RATE * (1.05 - minutes / arguments.minutes))
        generation += 1
        if generation % 5 == 0:
            curve.append(((time.monotonic() - start) / 60, *against_greedy(learner.player)))
            print("{:4.1f} minutes: {:+4.0f} ± {:.0f} against greedy".format(*curve[-1]), flush=True)
    torch.save(learner.player.network.state_dict(), "alphazero.pt")

    figure = Figure(figsize=(6, 3.5), layout="constrained")
    axes, (times, points, errors) = figure.subplots(), np.array(curve).T
    axes.plot(times, points)
    axes.fill_between(times, points - errors, points + errors, alpha=0.25)
    axes.axhline(0, color="grey", linewidth=0.8)
    axes.set(xlabel="minutes of training", ylabel="points a deal over greedy")
    figure.savefig("alphazero.png", dpi=110)

    print(f"After {generation * DEALS:,} deals:")
    agents = {"alphazero": learner.player, "ismcts": "ismcts:iterations=1000"}
    print(pa.tournament(agents, pairs=arguments.pairs, unit="deal", seed=2))


if __name__ == "__main__":
    main()
