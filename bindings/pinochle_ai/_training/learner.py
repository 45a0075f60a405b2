"""How the large networks learn: the whole algorithm.

Each network corrects a small one's guess. The policy gives points, not logits. A few of its actions are
valued against the opponent's true hand, and it regresses on those values. So it learns their average over the
hands that it cannot see. The values come from short rollouts by the small networks. Where those do not know
the game (near the target, under other rules, against a given opponent), a critic gives them instead.
It learns by TD(lambda), and from exactly solved playoffs. Muon trains the hidden matrices and AdamW the rest,
at rates that fall linearly to zero.
"""

from collections import deque
from typing import Any, NamedTuple

import torch
from torch import Tensor, distributed, nn
from torch.nn import functional

from pinochle_ai._engine import CRITIC_INPUTS, POLICY_INPUTS, Practice
from pinochle_ai._training import tower
from pinochle_ai._training.muon import Muon
from pinochle_ai._training.recipe import Shape
from pinochle_ai._training.tower import Tower

TRIED = 6  # actions valued at each decision
LAMBDA = 0.75
RETURN_STEPS = 10  # by when little of a return is left
FIRST_TEMPERATURE, LAST_TEMPERATURE = 2.0, 0.8  # in points, of the action that is played
ATTENTION = 5.0  # the temperature at which the other actions are drawn, and all are weighted
MATRIX_RATE, OTHER_RATE = 0.003, 0.0012
FINE_TUNING = 0.5  # of those rates, for networks that have been trained before
WARM_UP = 0.005  # of the run
MATCH_WEIGHT = 0.3  # near the target a card's worth swings far more
CONCEALED_WEIGHT, OWN_WORTH_WEIGHT = 2.0, 0.05


class _Step(NamedTuple):
    """One decision in each deal. A worth is player 0's."""

    inputs: Tensor  # of the world after the action that was played
    guess: Tensor
    sign: Tensor
    weight: Tensor
    chosen: Tensor  # that world's worth
    expected: Tensor  # the worth before the action was drawn
    ending: Tensor  # NaN if the deal goes on; else its exact worth, or infinity if that is not known


class Learner(nn.Module):
    def __init__(
        self, shape: Shape, device: torch.device, *, compiled: bool = False, fine_tunes: bool = False
    ) -> None:
        super().__init__()
        self.policy = Tower(POLICY_INPUTS, shape.width, shape.blocks)
        self.critic = Tower(CRITIC_INPUTS, shape.critic_width, shape.blocks)
        self.to(device)
        self._device = device
        self._share_of_rate = FINE_TUNING if fine_tunes else 1.0
        self._in_bf16 = _has_bf16(device)
        hidden = {name: p for name, p in self.named_parameters() if "blocks" in name and p.ndim == 2}
        others = [p for name, p in self.named_parameters() if name not in hidden]
        self.optimisers = (
            Muon(hidden.values(), MATRIX_RATE, 0.01, torch.bfloat16 if self._in_bf16 else torch.float),
            torch.optim.AdamW(others, OTHER_RATE, betas=(0.9, 0.99), weight_decay=0.01, fused=True),
        )
        self._ask_policy = torch.compile(self._policy_outputs) if compiled else self._policy_outputs

    def _policy_outputs(self, inputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        with torch.autocast(self._device.type, torch.bfloat16, self._in_bf16):
            suits, deal = self.policy(inputs)
        return (
            tower.POINTS_PER_ACTION_UNIT * tower.by_action(suits, deal),
            tower.by_card(suits),
            tower.POINTS_PER_WORTH_UNIT * tower.summed(suits, deal),
        )

    def _corrected(self, guesses: Tensor, inputs: Tensor, signs: Tensor) -> Tensor:
        """The critic is asked wherever a sign is not zero."""
        asked = signs != 0
        with torch.autocast(self._device.type, torch.bfloat16, self._in_bf16):
            corrections = tower.POINTS_PER_CORRECTION_UNIT * tower.summed(*self.critic(inputs[asked]))
        return guesses + signs.masked_scatter(asked, signs[asked] * corrections)

    def practise(self, deals: Practice, progress: list[float], seed: int) -> int:
        """One update for each item of `progress`, which runs from 0 to 1. Gives the deals finished."""
        luck = torch.Generator(self._device).manual_seed(seed)
        steps: deque[_Step] = deque(maxlen=RETURN_STEPS)
        finished = 0
        for done in progress:
            temperature = FIRST_TEMPERATURE + done * (LAST_TEMPERATURE - FIRST_TEMPERATURE)
            loss, step = self._decide(deals, temperature, luck)
            steps.append(step)
            if len(steps) == RETURN_STEPS:
                loss = loss + self._critic_loss(steps)
            self._update(loss, self._share_of_rate * min(done / WARM_UP, 1 - done))
            finished += int((~step.ending.isnan()).sum())
        return finished

    def _decide(self, deals: Practice, temperature: float, luck: torch.Generator) -> tuple[Tensor, _Step]:
        inputs, guesses, legal, concealed, sign, banked, for_match = map(self._tensor, deals.observe())
        corrections, conceals, own_worth = self._ask_policy(inputs)
        points = guesses + corrections
        with torch.no_grad():
            merits = points.masked_fill(~legal, -torch.inf)
            tried = _drawn(merits, temperature, luck)
            afters, after_guesses, after_signs = map(self._tensor, deals.try_out(tried.cpu().numpy()))
            worths = self._corrected(after_guesses, afters, after_signs)
            merits = merits.gather(1, tried)
            chances = (merits / LAST_TEMPERATURE).softmax(1)
            expected = (chances * worths).sum(1)
            own_target = sign * (expected - banked)
            attention = (merits / ATTENTION).softmax(1)
        # Only the differences between the actions matter.
        errors = points.gather(1, tried) - sign[:, None] * worths
        errors = errors - (attention * errors).sum(1, keepdim=True)
        weight = torch.where(for_match, MATCH_WEIGHT, 1.0)
        losses = (attention * errors.square()).sum(1) / tower.POINTS_PER_ACTION_UNIT**2
        losses = losses + OWN_WORTH_WEIGHT * ((own_worth - own_target) / tower.POINTS_PER_WORTH_UNIT).square()
        guessing = functional.binary_cross_entropy_with_logits(conceals, concealed.float())
        ending = self._tensor(deals.step(tried[:, 0].cpu().numpy()))
        step = _Step(
            afters[:, 0].clone(),
            after_guesses[:, 0],
            after_signs[:, 0],
            weight,
            worths[:, 0],
            expected,
            ending,
        )
        return (weight * losses).mean() + CONCEALED_WEIGHT * guessing, step

    def _critic_loss(self, steps: deque[_Step]) -> Tensor:
        """TD(lambda) for the oldest step, with the luck of the policy's own draws taken out."""
        onward = steps[-1].chosen
        for step in reversed(steps):
            final = torch.where(step.ending.isinf(), step.chosen, step.ending)
            target = torch.where(step.ending.isnan(), onward, final)
            onward = step.expected + LAMBDA * (target - step.chosen)
        oldest = steps[0]
        errors = self._corrected(oldest.guess, oldest.inputs, oldest.sign) - target
        loss: Tensor = (oldest.weight * errors.square()).mean() / tower.POINTS_PER_CORRECTION_UNIT**2
        return loss

    def _update(self, loss: Tensor, share_of_rate: float) -> None:
        self.zero_grad()
        torch.autograd.backward(loss)
        if distributed.is_initialized():
            slopes = [p.grad for p in self.parameters() if p.grad is not None]
            together = torch.cat([slope.flatten() for slope in slopes]) / distributed.get_world_size()
            distributed.all_reduce(together)
            for slope, part in zip(slopes, torch.split(together, [s.numel() for s in slopes]), strict=True):
                slope.copy_(part.view_as(slope))
        for optimiser, rate in zip(self.optimisers, (MATRIX_RATE, OTHER_RATE), strict=True):
            optimiser.param_groups[0]["lr"] = rate * share_of_rate
            optimiser.step()

    def _tensor(self, array: Any) -> Tensor:
        return torch.from_numpy(array).to(self._device)


def _has_bf16(device: torch.device) -> bool:
    """In hardware: emulated, it is slower than fp32."""
    if device.type == "cpu":
        return torch.cpu._is_avx512_bf16_supported()
    with torch.cuda.device(device):
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))


def _drawn(merits: Tensor, temperature: float, luck: torch.Generator) -> Tensor:
    """The action to play, and then others without replacement, by Gumbel's trick."""
    noise = (
        -torch.rand((2, *merits.shape), generator=luck, device=merits.device)
        .clamp(min=1e-20)
        .log()
        .neg()
        .log()
    )
    played = (merits / temperature + noise[0]).argmax(1, keepdim=True)
    return (merits / ATTENTION + noise[1]).scatter(1, played, torch.inf).topk(TRIED).indices
