"""All that decides what a run of the large networks learns."""

from dataclasses import dataclass

DECISIONS_PER_DEAL = 29.4  # in self-play; a run is planned in updates


@dataclass(frozen=True)
class Shape:
    width: int  # of the policy's stream for each suit
    critic_width: int
    blocks: int


@dataclass(frozen=True)
class Recipe:
    shape: Shape
    deals: int
    batch: int  # decisions in an update, over all processes
    seed: int
    rules: str | None  # None for the presets and variants of them
    against: str | None
    start: str  # the checksum of the weights that it starts from
    processes: int

    @property
    def updates(self) -> int:
        decisions = self.deals * DECISIONS_PER_DEAL / (2 if self.against else 1)
        return max(1, round(decisions / self.batch))
