"""Importing this registers the OpenSpiel game "pinochle": one deal, whose returns are its margin in points.

Its parameters are each rule option, with `card_points` as "10 10 5 5 0 0", and `dealer`, `score_0` and
`score_1`. Chance first deals all 48 cards by id, in the order of a `Deal`'s deck, and nobody looks until the
last.

The observation tensor is that of `View.observation`. The information state adds the 12 cards dealt (24
counts), the card turned (24), own draws (12 x 24) and all actions (61 x 42, or 62 x 42 under `free_dix`).

The game is written in Python. A C++ bot's own `step` releases the GIL, and OpenSpiel 2.0.2 then crashes as it
calls back into the game. So call `pyspiel.Bot.step(bot, state)`, as `BotAgent` does.
"""

import abc
import functools
import inspect
import random
from collections.abc import Callable
from typing import Any

import numpy as np

from pinochle_ai._common.extras import require
from pinochle_ai._engine import OBSERVATION_SIZE, Action, Deal, Rules, View, record
from pinochle_ai.interop._common import ACTIONS, FACES, STOCK_TRICKS, all_card_points, cards_text, view_text

require("pyspiel", extra="interop")

import pyspiel  # noqa: E402

__all__ = ["BotAgent", "state_of"]

_DECK, _HAND, _UPCARD_PLACE = 48, 12, 24
_TEXTS = [str(Action(number)) for number in range(ACTIONS)]
_IDS = {text: number for number, text in enumerate(_TEXTS)}
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)


def _longest_deal(rules: Rules) -> int:
    """Cards, declarations, and one exchange or both free dixes."""
    return _DECK + STOCK_TRICKS + (2 if rules.options["free_dix"] else 1)


def _parameters(rules: Rules, dealer: int, scores: tuple[int, int]) -> dict[str, Any]:
    """One for each rule option, because OpenSpiel's game strings cannot hold the commas of a spec."""
    card_points = " ".join(map(str, rules.options["card_points"]))
    start = {"dealer": dealer, "score_0": scores[0], "score_1": scores[1]}
    return rules.options | {"card_points": card_points} | start


_DEFAULTS = _parameters(Rules(), 1, (0, 0))
_GAME_TYPE = pyspiel.GameType(
    short_name="pinochle",
    long_name="Two-handed Pinochle",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=True,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_DEFAULTS,
)


class _Game(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, params: dict[str, Any] | None = None) -> None:
        options = _DEFAULTS | (params or {})
        dealer, scores = options.pop("dealer"), (options.pop("score_0"), options.pop("score_1"))
        rules = Rules(**options)
        self.terms: dict[str, Any] = {"rules": rules, "dealer": dealer, "scores": scores}
        Deal(0, **self.terms)  # refuses a bad dealer or score now, and not after the last card
        best_meld = max(v for name, v in rules.options.items() if type(v) is int and name != "target")
        most = STOCK_TRICKS * best_meld + 2 * rules.options["dix"] + all_card_points(rules)
        info = pyspiel.GameInfo(
            num_distinct_actions=ACTIONS,
            max_chance_outcomes=FACES,
            num_players=2,
            min_utility=-most,
            max_utility=most,
            utility_sum=0,
            max_game_length=_longest_deal(rules),
        )
        super().__init__(_GAME_TYPE, info, params or {})

    def __reduce__(self) -> tuple[Any, ...]:
        """OpenSpiel's own pickle would leave `terms` out."""
        return _Game, (self.get_parameters(),)

    def new_initial_state(self) -> "_State":
        return _State(self)

    def max_chance_nodes_in_history(self) -> int:
        return _DECK

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        if params:
            raise ValueError(f"pinochle's observers take no parameters; got {params}")
        if iig_obs_type and not (
            iig_obs_type.public_info and iig_obs_type.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        ):
            raise ValueError("pinochle observes only the public information together with one player's own")
        return _Observer(
            _longest_deal(self.terms["rules"]), recall=bool(iig_obs_type and iig_obs_type.perfect_recall)
        )


class _State(pyspiel.State):  # type: ignore[misc]
    """OpenSpiel clones a state by a deep copy of its attributes, so they are few and flat."""

    def __init__(self, game: _Game) -> None:
        super().__init__(game)
        self.cards = b""  # the ids of those dealt
        self.deal: Deal | None = None
        self.turn = _CHANCE

    def current_player(self) -> int:
        return self.turn

    def is_terminal(self) -> bool:
        return self.turn == _TERMINAL

    def chance_outcomes(self) -> list[tuple[int, float]]:
        copies = ((card, 2 - self.cards.count(card)) for card in range(FACES))
        return [(card, left / (_DECK - len(self.cards))) for card, left in copies if left]

    def _legal_actions(self, player: int) -> list[int]:
        assert self.deal is not None
        return list(map(int, self.deal.legal_actions()))

    def _apply_action(self, action: int) -> None:
        if self.deal is not None:
            self.deal.apply(action)
        elif not 0 <= action < FACES or self.cards.count(action) == 2:
            raise ValueError(f"no card with the id {action} is left to deal")
        else:
            self.cards += bytes((action,))
            if len(self.cards) < _DECK:
                return
            self.deal = Deal(deck=_text(self.cards), **self.get_game().terms)
        self.turn = _TERMINAL if self.deal.is_over else self.deal.player

    def _action_to_string(self, player: int, action: int) -> str:
        return ("deal " if player == _CHANCE else "") + str(Action(action))

    def returns(self) -> list[float]:
        if self.deal is None or not self.deal.is_over:
            return [0.0, 0.0]
        start, end = self.get_game().terms["scores"], self.deal.scores
        margin = (end[0] - start[0]) - (end[1] - start[1])
        return [float(margin), float(-margin)]

    def resample_from_infostate(self, player_id: int, rng: Callable[[], float]) -> "_State":
        """A state that this player cannot tell from this one, with the unseen cards dealt uniformly."""
        seed = int(rng() * 2**53)
        if self.deal is not None:
            return _replayed(self.get_game(), self.deal.view(player_id).sample(seed))
        # Nobody looks at a card until all are dealt.
        return _after(self.get_game(), _ids(Deal(seed).deck)[: len(self.cards)])

    def __str__(self) -> str:
        return f"deck: {_text(self.cards)}\nactions: {_text(self.history()[_DECK:])}"


class _Observer:
    def __init__(self, longest_deal: int, *, recall: bool) -> None:
        self._recall = recall
        shapes: dict[str, tuple[int, ...]] = {"observation": (OBSERVATION_SIZE,)}
        if recall:
            shapes |= {"dealt": (FACES,), "turned": (FACES,), "draws": (STOCK_TRICKS, FACES)}
            shapes |= {"actions": (longest_deal, ACTIONS)}
        ends = np.cumsum([np.prod(shape) for shape in shapes.values()])
        self.tensor = np.zeros(ends[-1], np.float32)
        parts = zip(shapes.items(), np.split(self.tensor, ends[:-1]), strict=True)
        self.dict = {name: part.reshape(shape) for (name, shape), part in parts}

    def set_from(self, state: _State, player: int) -> None:
        self.tensor.fill(0)
        if state.deal is None:
            return
        view = state.deal.view(player)
        self.dict["observation"][:] = view.observation()
        if self._recall:
            self.dict["dealt"][:] = np.bincount(_first_hand(state, view), minlength=FACES)
            self.dict["turned"][state.cards[_UPCARD_PLACE]] = 1
            for name, ids in (("draws", list(map(int, view.draws))), ("actions", state.history()[_DECK:])):
                self.dict[name][range(len(ids)), ids] = 1

    def string_from(self, state: _State, player: int) -> str:
        if state.deal is None:
            return f"player: {player}\ncards dealt: {len(state.cards)}"
        view = state.deal.view(player)
        if not self._recall:
            return view_text(view)
        return (
            f"player: {player}\ndealt: {_text(_first_hand(state, view))}\n"
            f"turned: {_TEXTS[state.cards[_UPCARD_PLACE]]}\ndraws: {cards_text(view.draws)}\n"
            f"actions: {_text(state.history()[_DECK:])}"
        )


def _first_hand(state: _State, view: View) -> list[int]:
    first = _HAND if view.player == view.dealer else 0
    return sorted(state.cards[first : first + _HAND])


def _text(ids: bytes | list[int]) -> str:
    return " ".join([_TEXTS[number] for number in ids])


def _ids(text: str) -> list[int]:
    return [_IDS[word] for word in text.split()]


def _after(game: _Game, actions: list[int]) -> _State:
    state = game.new_initial_state()
    for action in actions:
        state.apply_action(action)
    return state


def _replayed(game: _Game, deal: Deal) -> _State:
    return _after(game, _ids(f"{deal.deck} {record(deal).actions}"))


@functools.lru_cache(maxsize=16)
def _game(rules: Rules, dealer: int, scores: tuple[int, int]) -> Any:
    changes = {k: v for k, v in _parameters(rules, dealer, scores).items() if v != _DEFAULTS[k]}
    return pyspiel.load_game("pinochle", changes)


def state_of(deal: Deal) -> pyspiel.State:
    """The deal as it stands, in the game that has its rules, dealer and starting scores."""
    if not isinstance(deal, Deal):
        raise TypeError(f"state_of takes a Deal, such as view.sample(), not {type(deal).__name__}")
    return _replayed(_game(deal.rules, deal.dealer, record(deal).scores), deal)


class BotAgent(abc.ABC):
    """An OpenSpiel bot as one of our agents: subclass this and write `make_bot`.

    The bot's `step` gets a state sampled from the view, so it cannot peek. It is not sent `inform_action`.
    """

    def __init__(self, seed: int | None = None) -> None:
        self._random = random.Random(seed)
        self._bot: Any = None
        self._made_for: tuple[str, int] | None = None

    @abc.abstractmethod
    def make_bot(self, game: pyspiel.Game, player: int, seed: int) -> pyspiel.Bot:
        """Called again when the seat or the game's parameters change. `seed` has 31 bits."""

    def act(self, view: View) -> Action:
        state = state_of(view.sample(self._random.getrandbits(64)))
        game = state.get_game()
        if self._made_for != (str(game), view.player):
            self._bot = self.make_bot(game, view.player, self._random.getrandbits(31))
            self._made_for = (str(game), view.player)
        # A C++ bot's own `step` lets go of the GIL, and crashes when it calls back into this game.
        is_native = isinstance(self._bot, pyspiel.Bot) and not inspect.isfunction(type(self._bot).step)
        return Action(pyspiel.Bot.step(self._bot, state) if is_native else self._bot.step(state))


pyspiel.register_game(_GAME_TYPE, _Game)
