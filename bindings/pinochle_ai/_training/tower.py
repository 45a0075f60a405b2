"""The large networks' shape. search/src/networks/tower.cpp computes the same in integers."""

import torch
from torch import Tensor, nn

SUITS = 4
OUTPUTS = 16  # of each suit, and of the deal
_ONE = 64  # an input byte


def _normed(stream: Tensor) -> Tensor:
    return stream * torch.rsqrt(stream.float().square().mean(-1, keepdim=True) + 1e-5).to(stream.dtype)


class Block(nn.Module):
    """The deal's stream reads trump's and the sum of the plain suits', and writes back to all."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.gather = nn.Linear(4 * width, 4 * width)
        self.to_deal = nn.Linear(4 * width, 2 * width)
        self.to_suits = nn.Linear(4 * width, 2 * width)
        self.up = nn.Linear(width, 2 * width)
        self.down = nn.Linear(2 * width, width)

    def forward(self, suits: Tensor, deal: Tensor) -> tuple[Tensor, Tensor]:
        normed = _normed(suits)
        plain = (normed[1] + normed[2] + normed[3]) / 2
        gathered = self.gather(torch.cat([_normed(deal), normed[0], plain], -1)).relu()
        hidden = (self.up(normed) + self.to_suits(gathered)).relu()
        return suits + self.down(hidden), deal + self.to_deal(gathered)


class Tower(nn.Module):
    """A stream of `width` units for each suit, and one of twice that for the deal."""

    def __init__(self, inputs: tuple[int, int], width: int, blocks: int) -> None:
        super().__init__()
        self.suit_inputs = inputs[0]
        self.trump_in = nn.Linear(inputs[0], width)
        self.plain_in = nn.Linear(inputs[0], width)
        self.deal_in = nn.Linear(inputs[1], 2 * width)
        self.blocks = nn.ModuleList(Block(width) for _ in range(blocks))
        self.suit_out = nn.Linear(width, OUTPUTS)
        self.deal_out = nn.Linear(2 * width, OUTPUTS)
        for layer in (self.trump_in, self.plain_in, self.deal_in):
            nn.init.normal_(layer.weight, std=0.15)
        # So it starts by changing none of the small networks' guesses.
        for parameter in (*self.suit_out.parameters(), *self.deal_out.parameters()):
            nn.init.zeros_(parameter)

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """From (n, bytes) to the suits' outputs (4, n, 16), trump first, and the deal's (n, 16)."""
        kind = inputs.device.type
        scaled = (
            inputs.to(torch.get_autocast_dtype(kind) if torch.is_autocast_enabled(kind) else torch.float)
            / _ONE
        )
        by_suit = scaled[:, : SUITS * self.suit_inputs].reshape(-1, SUITS, self.suit_inputs).transpose(0, 1)
        suits = torch.cat([self.trump_in(by_suit[:1]), self.plain_in(by_suit[1:].contiguous())])
        deal = self.deal_in(scaled[:, SUITS * self.suit_inputs :])
        for block in self.blocks:
            suits, deal = block(suits, deal)
        return self.suit_out(_normed(suits)).float(), self.deal_out(_normed(deal)).float()


# What the outputs mean:
#   a suit's:    0-5 its cards, 6 its marriage, 7-12 whether the opponent conceals each card, 13 worth
#   the deal's:  0-3 pass, exchange, dix and run, 4-13 the sets and their doubles, 14 worth
POINTS_PER_ACTION_UNIT = 10
POINTS_PER_CORRECTION_UNIT = 20
POINTS_PER_WORTH_UNIT = 50


def by_action(suits: Tensor, deal: Tensor) -> Tensor:
    return torch.cat([*suits[..., :6], deal[:, :4], suits[..., 6].T, deal[:, 4:14]], 1)


def by_card(suits: Tensor) -> Tensor:
    return torch.cat([*suits[..., 7:13]], 1)


def summed(suits: Tensor, deal: Tensor) -> Tensor:
    return suits[..., 13].sum(0) + deal[:, 14]
