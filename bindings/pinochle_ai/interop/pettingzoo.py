"""Pinochle as a PettingZoo AEC environment."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from pinochle_ai._common.extras import require
from pinochle_ai._engine import OBSERVATION_SIZE, Deal, Match, Rules, derive_seed
from pinochle_ai.interop._common import ACTIONS, STOCK_TRICKS, all_card_points, view_text

require("pettingzoo", extra="interop")

from gymnasium import logger, spaces  # noqa: E402
from pettingzoo import AECEnv  # noqa: E402

__all__ = ["env"]

_PLAYERS = ("player_0", "player_1")


def env(*, rules: Rules | str | None = None, unit: str = "deal", render_mode: str | None = None) -> AECEnv:
    """Pinochle as an AEC environment, which can be deep-copied or pickled in mid-deal.

    An observation is a dictionary of the `observation` of a view, and an `action_mask` that is empty out of
    turn. `player_1` deals first. `reset(seed=7)` deals as `Deal(7)` or `Match(7)` does, and also decides
    later episodes that get no seed. For a single deal, `reset(options={"deck": ...})` deals that deck. An
    illegal action raises ValueError and changes nothing. When a wrapper truncates one player, the episode
    ends for both.

    `state()` is both players' observations, for a critic. `game` is a copy of the `Deal` or `Match`. It holds
    every card, so give agents only its views.

    Args:
        rules: `Rules` or their spec.
        unit: An episode is a "deal", whose rewards add up to a player's points less the opponent's, or a
            "match", which ends with 1 and -1.
        render_mode: "ansi" or "human".
    """
    return _Environment(rules, unit, render_mode)


class _Environment(AECEnv):  # type: ignore[misc]
    """It checks the order of calls itself, because PettingZoo's wrapper for that slows every attribute."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "pinochle_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, rules: Rules | str | None, unit: str, render_mode: str | None) -> None:
        if unit not in ("deal", "match"):
            raise ValueError(f"unknown unit {unit!r}; the units are deal and match")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"unknown render_mode {render_mode!r}; the modes are ansi and human")
        self.render_mode = render_mode
        self.possible_agents = list(_PLAYERS)
        self._rules, self._unit = Deal(0, rules=rules).rules, unit
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in _PLAYERS}
        self.observation_spaces = {agent: _observation_space(self._rules) for agent in _PLAYERS}
        self.state_space = spaces.Box(0, np.tile(_highest_entries(self._rules), 2), dtype=np.int16)
        self._started: Deal | Match | None = None
        self._next_seed: int | None = None
        self._rewarded = 0  # to player 0, so far

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    @property
    def game(self) -> Deal | Match:
        """A copy of the episode's `Deal` or `Match`, whose views the library's own agents can act on."""
        return self._game.copy()

    @property
    def _game(self) -> Deal | Match:
        if self._started is None:
            raise ValueError("call reset() first")
        return self._started

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deals as `Deal(seed)` or `Match(seed)` does, or a single deal from `options["deck"]`.

        The seed also decides later episodes that get none.
        """
        seed = self._next_seed if seed is None else seed
        if (deck := (options or {}).get("deck")) is None:
            self._started = (Deal if self._unit == "deal" else Match)(seed, rules=self._rules)
        elif self._unit == "deal":
            self._started = Deal(deck=deck, rules=self._rules)
        else:
            raise ValueError('a deck is for one deal: make the environment with unit="deal"')
        self._next_seed = None if seed is None else derive_seed(seed, 2**64 - 1)
        self._rewarded = 0
        self.agents = list(_PLAYERS)
        self.rewards = dict.fromkeys(_PLAYERS, 0)
        self._cumulative_rewards = dict.fromkeys(_PLAYERS, 0)
        self.truncations = dict.fromkeys(_PLAYERS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _PLAYERS}
        if self._game.is_over:  # the turned dix reached a tiny target
            self._reward()
        self._pass_turn()

    def step(self, action: Any) -> None:
        """An illegal action raises ValueError and changes nothing."""
        if self._game.is_over or not self.agents or any(self.truncations.values()):
            if not self.agents:
                raise ValueError("the episode is over; call reset()")
            if not self._game.is_over:  # a wrapper has cut it short, and one player cannot go on alone
                self.truncations = dict.fromkeys(self.agents, True)
            self._was_dead_step(action)
            return
        self._game.apply(action)
        self._cumulative_rewards[self.agent_selection] = 0
        self._reward()
        self._pass_turn()

    def observe(self, agent: str) -> dict[str, Any]:
        if agent not in _PLAYERS:
            raise ValueError(f"unknown agent {agent!r}; the agents are {' and '.join(_PLAYERS)}")
        view = self._game.view(_PLAYERS.index(agent))
        mask = np.zeros(ACTIONS, np.int8)
        mask[[int(action) for action in view.legal_actions()]] = 1
        return {"observation": view.observation(), "action_mask": mask}

    def state(self) -> Any:
        """Both players' observations, player 0's first. It lacks only the order of the stock."""
        return np.concatenate([self._game.view(player).observation() for player in (0, 1)])

    def render(self) -> str | None:
        """What the player to act sees."""
        text = view_text(self._game.view(self._game.player))
        if self.render_mode == "human":
            print(text, end="\n\n")
        elif self.render_mode is None:
            logger.warn("render() needs a render_mode: ansi or human")
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release, but PettingZoo wants this beside `render`."""

    def _reward(self) -> None:
        game = self._game
        if self._unit == "deal":
            total = game.scores[0] - game.scores[1]
        else:
            total = 0 if game.winner is None else 1 - 2 * game.winner
        gain, self._rewarded = total - self._rewarded, total
        self.rewards = dict(zip(_PLAYERS, (gain, -gain), strict=True))
        self._accumulate_rewards()

    def _pass_turn(self) -> None:
        self.agent_selection = _PLAYERS[self._game.player]
        self.terminations = dict.fromkeys(_PLAYERS, self._game.is_over)
        if self.render_mode == "human":
            self.render()


def _highest_entries(rules: Rules) -> NDArray[np.int16]:
    most_score, most_cards = np.iinfo(np.int16).max, all_card_points(rules)
    last = [1] * 10 + [2 * STOCK_TRICKS, 2 * STOCK_TRICKS - 1, most_score, most_score, most_cards, most_cards]
    return np.array([2] * (OBSERVATION_SIZE - len(last)) + last, np.int16)


def _observation_space(rules: Rules) -> spaces.Dict:
    return spaces.Dict(
        {
            "observation": spaces.Box(0, _highest_entries(rules), dtype=np.int16),
            "action_mask": spaces.Box(0, 1, (ACTIONS,), np.int8),
        }
    )
