from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self, SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from pinochle_ai._common.deal_row import DealRow

_Cards: TypeAlias = str | Iterable[Card | str]
_ActionLike: TypeAlias = Action | Card | SupportsIndex | str
_Worlds: TypeAlias = list[tuple[list[Deal], list[float]]]

INSTRUCTION_SET: str
INSTRUCTION_SETS: list[str]
OBSERVATION_SIZE: int
POLICY_INPUTS: tuple[int, int]
CRITIC_INPUTS: tuple[int, int]
SHIPPED_WEIGHTS: Path
NATIVE_FOLDER: Path

@final
class Rules:
    """A preset ('standard', 'classic' or 'american'), with any options changed by keyword."""
    def __init__(self, preset: str = "standard", **options: int | bool | str | Sequence[int]) -> None: ...
    @property
    def options(self) -> dict[str, Any]:
        """Every option's value, by name."""
    @property
    def changes(self) -> dict[str, Any]:
        """The options that differ from 'standard'."""
    def points(self, card: Card | Action | str | int) -> int:
        """The points that this card is worth to the player who wins it in a trick."""
    def beats(self, reply: Card | Action | str | int, led: Card | Action | str | int, trump: str) -> bool:
        """Whether the reply wins the trick from the card led, when that suit is trump. Of two identical
        cards, the one led wins.
        """
    def __hash__(self) -> int: ...

@final
class Card:
    """A card such as TS, the ten of spades. Its two copies are equal. Within a suit, cards sort by rank."""
    def __init__(self, card: str | int) -> None:
        """From its text, or from its id of 0 to 23."""
    @property
    def rank(self) -> str:
        """From low to high, one of 9, J, Q, K, T (the ten) and A."""
    @property
    def suit(self) -> str:
        """C, D, H or S, for clubs, diamonds, hearts or spades."""
    def __index__(self) -> int: ...
    def __lt__(self, other: Card) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Action:
    """A card to play, a meld, `exchange` or `pass`. Its id is from 0 to 41."""
    def __init__(self, action: _ActionLike) -> None:
        """From its text, its id or a Card."""
    @property
    def card(self) -> Card | None:
        """The card that it plays, or None for a meld, the exchange or a pass."""
    def __index__(self) -> int: ...
    def __lt__(self, other: Action) -> bool: ...
    def __hash__(self) -> int: ...

@final
class View:
    """All that one player may know of a deal, history included, and nothing else. Agents are given this. A
    notebook draws it as a card table.
    """
    @property
    def player(self) -> int:
        """The player whose view this is, 0 or 1."""
    @property
    def turn(self) -> int | None:
        """The player who acts next, or None if the deal is over."""
    @property
    def rules(self) -> Rules:
        """The rules that the deal is played by."""
    @property
    def dealer(self) -> int:
        """The player who dealt, 0 or 1. The other player leads to the first trick."""
    @property
    def trump(self) -> str:
        """The trump suit: C, D, H or S."""
    @property
    def trick(self) -> int:
        """The trick in play, from 1 to 24."""
    @property
    def phase(self) -> Literal["lead", "reply", "meld", "over"]:
        """What comes next: a 'lead', a 'reply' to it, or the trick winner's 'meld'; or else 'over'."""
    @property
    def scores(self) -> tuple[int, int]:
        """The points of players 0 and 1 that count toward the target so far, earlier deals included. Under
        the standard rules, cards won are added only when a deal ends.
        """
    @property
    def card_points(self) -> tuple[int, int]:
        """The points of the cards that players 0 and 1 have won in this deal's tricks."""
    @property
    def margin(self) -> int:
        """This player's points less the opponent's in this deal so far, cards won included. A margin to
        come is the deal's final margin less this.
        """
    @property
    def upcard(self) -> Card | None:
        """The card that lies face up under the stock, or None once it has been drawn."""
    @property
    def led(self) -> Card | None:
        """The card that has been led and awaits its reply, or None."""
    @property
    def hand(self) -> list[Card]:
        """This player's cards, the face-up ones included."""
    @property
    def gone(self) -> list[Card]:
        """The cards that have been played to tricks, the card led included."""
    @property
    def unseen(self) -> list[Card]:
        """The opponent's concealed cards and the face-down stock, together, and any forgotten cards."""
    @property
    def history(self) -> list[tuple[int, Action]]:
        """Each action of this deal so far, as (player, action)."""
    @property
    def draws(self) -> list[Card]:
        """The cards that this player has drawn from the stock, in order."""
    @property
    def is_over(self) -> bool:
        """Whether the deal has ended."""
    @property
    def winner(self) -> int | None:
        """The player who has reached the target and so won the match, or None."""
    def face_up(self, player: int) -> list[Card]:
        """That player's cards that were melded or taken in the exchange, and are still held."""
    def legal_actions(self) -> list[Action]:
        """The actions that this player may take, in the order of their ids. There are none out of turn."""
    def observation(self) -> NDArray[np.int16]:
        """What this player knows now, as 352 numbers for a network. It leaves out the order of earlier
        actions.

        The first 336 are 14 planes of 24, which count the copies (0, 1 or 2) of each card id. The last six
        are plain counts, so scale them.

        | Entries | Hold |
        | --- | --- |
        | 0-23 | the hand, face-up cards included |
        | 24-47 | the hand's face-up cards |
        | 48-71 | the opponent's face-up cards; in the playoff, their whole hand |
        | 72-95 | the cards played to tricks, the card led included |
        | 96-119 | the card led, while it awaits the reply |
        | 120-143 | the upcard, until it is drawn |
        | 144-239 | own cards that served in a marriage; an around; a pinochle; a run or as a dix |
        | 240-335 | the same four planes for the opponent |
        | 336-339 | trump, one-hot: C, D, H, S |
        | 340-343 | the phase, one-hot: lead, reply, meld, over |
        | 344, 345 | 1 if it is this player's turn; 1 if this player dealt |
        | 346, 347 | tricks completed, draws included (0 to 24); face-down stock (23 to 0) |
        | 348, 349 | the scores: own, then the opponent's |
        | 350, 351 | card points won in this deal: own, then the opponent's |
        """
    def events(self) -> NDArray[np.int8]:
        """What this player has seen of the deal, in order, as 87 rows of a kind and an id.

        The kinds are 1 for a card dealt to this player, 2 for the card turned up, 3 for their own action, 4
        for the opponent's, and 5 for a card that they drew. The rows after the last event are 0. A typed
        position has no events.
        """
    def worlds(self, count: int, seed: int | None = None, *, inference: bool = False) -> list[Deal]:
        """`count` whole Deals that fit this view. With `inference` they come from 100 particles, so that
        hands that explain the opponent's play come more often. Such a call takes about a tenth of a second.
        """
    def sample(self, seed: int | None = None) -> Deal:
        """One world: a whole Deal that gives this player this view, with the unseen cards dealt at random."""
    def to_text(self) -> str:
        """The position of the player to act on one line, without its history, for parse_position."""
    def to_record(self) -> str:
        """The deal so far as this player saw it, trick by trick, for parse_record."""
    def __hash__(self) -> int: ...
    def _repr_html_(self) -> str: ...

@final
class Deal:
    """One deal, with every card. Agents get a `view` of it."""
    def __init__(
        self,
        seed: int | None = None,
        *,
        deck: _Cards | None = None,
        rules: Rules | str | None = None,
        dealer: int = 1,
        scores: Sequence[int] = (0, 0),
    ) -> None:
        """From a seed, or a deck of 48 cards: the non-dealer's 12, the dealer's 12, the upcard, then the
        stock from the top.
        """
    @property
    def player(self) -> int:
        """The player who acts next, 0 or 1."""
    @property
    def rules(self) -> Rules:
        """The rules that it is played by."""
    @property
    def dealer(self) -> int:
        """The player who dealt, 0 or 1. The other player leads to the first trick."""
    @property
    def trump(self) -> str:
        """The trump suit: C, D, H or S."""
    @property
    def deck(self) -> str:
        """The 48 cards as they were dealt, as text that `Deal(deck=...)` takes."""
    @property
    def history(self) -> list[tuple[int, Action]]:
        """Each action of this deal so far, as (player, action)."""
    @property
    def scores(self) -> tuple[int, int]:
        """The points of players 0 and 1 that count toward the target so far, earlier deals included. Under
        the standard rules, cards won are added only when a deal ends.
        """
    @property
    def is_over(self) -> bool:
        """Whether no action is left."""
    @property
    def winner(self) -> int | None:
        """The player who has reached the target and so won the match, or None."""
    def hand(self, player: int) -> list[Card]:
        """This player's cards, the face-up ones included."""
    def view(self, player: int) -> View:
        """All that this player may know of the deal, and nothing else."""
    def legal_actions(self) -> list[Action]:
        """The actions that the player to act may take, in the order of their ids."""
    def apply(self, action: _ActionLike) -> None:
        """Takes an Action, its id or its text. An illegal one raises ValueError and changes nothing."""
    def undo(self) -> Action:
        """Takes the last action back, and gives it. Raises ValueError if there is none."""
    def perft(self, depth: int) -> int:
        """The number of sequences of exactly `depth` actions from here."""
    def copy(self) -> Self:
        """A copy that can be played on without changing this one."""
    def _repr_html_(self) -> str: ...

@final
class Match:
    """Deals, one after another, until a player reaches the target."""
    def __init__(
        self,
        seed: int | None = None,
        *,
        rules: Rules | str | None = None,
        dealer: int = 1,
        scores: Sequence[int] = (0, 0),
    ) -> None:
        """The seed decides every deck. `dealer` deals first, and `scores` are those of players 0 and 1 at
        the start.
        """
    @property
    def player(self) -> int:
        """The player who acts next, 0 or 1."""
    @property
    def rules(self) -> Rules:
        """The rules that it is played by."""
    @property
    def deal(self) -> Deal:
        """A copy of the deal in progress, or of the last one."""
    @property
    def deals(self) -> list[Deal]:
        """Copies of all its deals so far."""
    @property
    def scores(self) -> tuple[int, int]:
        """The points of players 0 and 1 that count toward the target so far, earlier deals included. Under
        the standard rules, cards won are added only when a deal ends.
        """
    @property
    def is_over(self) -> bool:
        """Whether no action is left."""
    @property
    def winner(self) -> int | None:
        """The player who has reached the target and so won the match, or None."""
    def view(self, player: int) -> View:
        """All that this player may know of the deal, and nothing else."""
    def legal_actions(self) -> list[Action]:
        """The actions that the player to act may take, in the order of their ids."""
    def apply(self, action: _ActionLike) -> None:
        """Takes an Action, its id or its text. An illegal one raises ValueError and changes nothing."""
    def copy(self) -> Self:
        """A copy that can be played on without changing this one."""
    def _repr_html_(self) -> str: ...

@final
class ActionValue:
    """What a search found out about one action."""
    @property
    def action(self) -> Action:
        """The legal action that these figures are for."""
    @property
    def value(self) -> float:
        """The mover's final margin in this deal, in points, or under objective=match their chance to win.
        NaN if never tried.
        """
    @property
    def error(self) -> float:
        """Its standard error: 0 if nothing was sampled, infinite if there is too little to tell."""
    @property
    def visits(self) -> int:
        """How many iterations began with it."""

@final
class Analysis:
    """What a search found out about each legal action. A notebook shows it as a table."""
    @property
    def best(self) -> Action:
        """The action that the agent would take."""
    @property
    def actions(self) -> list[ActionValue]:
        """What it found for each legal action: the best one first, and then by value."""
    @property
    def policy(self) -> NDArray[np.float32]:
        """(42,), by action id: the search's improved policy, as a target for a learner."""
    @property
    def values(self) -> NDArray[np.float32]:
        """(42,), by action id: the mover's margin to come, or under objective=match their chance to win.
        NaN if it was not tried.
        """
    @property
    def iterations(self) -> int:
        """The iterations of the search, on all its threads."""
    @property
    def moves(self) -> int:
        """The actions that it simulated, in trees and rollouts."""
    @property
    def nodes(self) -> int:
        """The nodes in its trees."""
    @property
    def depth(self) -> int:
        """The length of the longest path in a tree, in actions."""
    @property
    def seconds(self) -> float:
        """How long the search took, by the wall clock."""
    def _repr_html_(self) -> str: ...

@final
class Agent:
    """A built-in agent. Under an iteration budget its move depends on its options, its seed and the view
    alone. Threads may share it.
    """
    def __init__(self, spec: str, seed: int | None = None) -> None: ...
    @property
    def name(self) -> str:
        """Its name, without options."""
    @property
    def spec(self) -> str:
        """Its name with every option, as text that `agent` takes."""
    @property
    def seed(self) -> int:
        """The seed that it was given, or else drew for itself."""
    @property
    def options(self) -> dict[str, Any]:
        """Every option's value, and the checksum of any weights."""
    @property
    def cheats(self) -> bool:
        """Whether it sees hidden cards. Only `oracle` does, and it takes the Deal instead of a view."""
    @property
    def _behaviour(self) -> int: ...
    @property
    def _seed_was_drawn(self) -> bool: ...
    def _with_drawn_seed(self) -> Agent: ...
    def _searches_many_roots(self) -> bool: ...
    @property
    def _weights_file(self) -> bytes: ...
    @staticmethod
    def _located(spec: str, seed: int | None, locate: Callable[[str], Path], /) -> Agent: ...
    def act(self, view: View | Deal) -> Action:
        """Its choice among the view's legal actions."""
    def act_batch(self, views: Iterable[View | Deal]) -> list[Action]:
        """The same for each of many views. Bare `ismcts` searches 16 at once, which is quicker."""
    def analyse(self, view: View | Deal) -> Analysis:
        """Searches as `act` does, and gives each legal action's value for the player to act."""

@final
class Solution:
    """A playoff under best play. Points include the last trick's 10."""
    @property
    def points(self) -> int:
        """The points that the leader takes from the remaining tricks."""
    @property
    def other_points(self) -> int:
        """The points that the other player takes from them."""
    @property
    def cards(self) -> dict[Card, int]:
        """The leader's points after each card that the player to move may play."""
    @property
    def line(self) -> list[Card]:
        """Both players' best cards, to the end."""

@final
class DealBatch:
    def __init__(
        self,
        size: int,
        rules: Rules | str | None,
        opponent: Agent | None,
        decks: list[str],
        scores: list[list[int]],
        threads: int,
        events: bool,
        hidden: bool,
        starts: list[Deal] | None,
        /,
    ) -> None: ...
    def reset(self, seed: int | None, /) -> tuple[Any, ...]: ...
    def step(self, actions: NDArray[Any], /) -> tuple[Any, ...]: ...
    def progress(self) -> tuple[Any, ...] | None: ...
    def resume(self, seed: int, rows: list[Any], /) -> None: ...

@final
class OpenLeaves:
    def size(self) -> int: ...
    def observations(self) -> NDArray[np.int16]: ...
    def legal(self) -> NDArray[np.bool_]: ...
    def players(self) -> NDArray[np.int8]: ...
    def events(self) -> NDArray[np.int8]: ...
    def hidden(self) -> NDArray[np.int16]: ...
    def roots(self) -> NDArray[np.int32]: ...
    def root_actions(self) -> NDArray[np.int32]: ...
    def value(self, networks: Agent | None, /) -> NDArray[np.float32]: ...
    def deals(self) -> list[Deal]: ...

@final
class OpenSearch:
    def __init__(
        self, views: list[View], worlds: _Worlds, agent: Agent, has_budget: bool, score: int, /
    ) -> None: ...
    def select(self, count: int, /) -> None: ...
    def select_forced(self, roots: NDArray[Any], actions: NDArray[Any], worlds: NDArray[Any], /) -> None: ...
    def leaves(self) -> OpenLeaves | None: ...
    def roll_out(
        self, leaves: OpenLeaves, at_random: bool, networks: Agent | None, solver: bool, /
    ) -> NDArray[np.float32]: ...
    def back_up(self, to_come: NDArray[Any], priors: NDArray[Any], /) -> NDArray[np.float32]: ...
    def follow(self, views: list[View], worlds: _Worlds, /) -> None: ...
    def uses_priors(self) -> bool: ...
    def analyses(self) -> list[Analysis]: ...
    def tree(self, root: int, /) -> tuple[NDArray[Any], ...]: ...

@final
class Practice:
    def __init__(
        self,
        base: Agent,
        rules: Rules | None,
        opponent: Agent | Callable[[View, int], object] | None,
        seed: int,
        size: int,
        threads: int,
        /,
    ) -> None: ...
    def observe(self) -> tuple[NDArray[Any], ...]: ...
    def try_out(self, actions: NDArray[Any], /) -> tuple[NDArray[Any], ...]: ...
    def step(self, actions: NDArray[Any], /) -> NDArray[np.float32]: ...

@final
class Trainer:
    def __init__(
        self, rules: Rules, seed: int, deals: int, against: Agent | None, start: Agent | None
    ) -> None: ...
    @property
    def deals(self) -> int: ...
    def train_until(self, deals: int, threads: int, /) -> None: ...
    def measure(self, pairs: int, /) -> list[float]: ...
    def weights(self) -> bytes: ...
    def checkpoint(self) -> bytes: ...
    def resume(self, checkpoint: bytes, /) -> None: ...

def solve_playoff(
    leader: _Cards,
    other: _Cards,
    trump: str,
    *,
    led: Card | str | None = None,
    rules: Rules | str | None = None,
) -> Solution:
    """Solves the last tricks exactly. In mid-trick, give the card `led`, and `leader` without it."""

def luck(deal: Deal) -> float:
    """The points by which the draws so far favoured player 0, as the value network values them.

    Its mean is zero for any players who cannot see the stock. So subtracting it from margins narrows their
    interval, and adds no bias.
    """

def whole_luck(
    deal: Deal, networks: Agent, stand_ins: Sequence[tuple[str, bool]], shuffled: bool, /
) -> float: ...
def best_response(
    view: View,
    *,
    own: Agent,
    trained: bool,
    target: object,
    opponent_type: tuple[float, float] | None,
    errs_in_playoff: bool,
    iterations: int,
    seed: int,
) -> Action: ...
def imitation_of(
    deals: Sequence[Deal], seats: Sequence[int], start: Agent, /
) -> tuple[bytes, tuple[float, float], float]: ...
def observe_views(views: Iterable[View], /) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]: ...
def predict_actions(agent: Agent, views: Iterable[View], /) -> NDArray[np.float32]: ...
def predict_margins(agent: Agent, views: Iterable[View], /) -> NDArray[np.float32]: ...
def predict_concealed(agent: Agent, views: Iterable[View], /) -> NDArray[np.float32]: ...
def has_large_networks(agent: Agent, /) -> bool: ...
def tower_outputs(
    agent: Agent, of_critic: bool, inputs: NDArray[np.uint8], /
) -> tuple[NDArray[np.float32], NDArray[np.float32]]: ...
def small_networks(agent: Agent, /) -> list[tuple[str, Mapping[str, NDArray[np.float32]]]]: ...
def taught_networks(
    agent: Agent, rules: list[Rules], deals: int, seed: int, /
) -> list[tuple[str, Mapping[str, NDArray[np.float32]]]]: ...
def checksum_of(data: bytes, /) -> str: ...
def features_hash() -> str: ...
def shipped_file(name: bytes, /) -> str: ...
def run_random_deals(deals: int, /) -> int: ...
def run_playouts(count: int, greedy: bool, in_lanes: bool, /) -> int: ...
def run_solves(count: int, /) -> int: ...
def run_network_decisions(deals: int, batch: int, /) -> int: ...
def warn_of_other_rules(agent: Agent, rules: Rules) -> None: ...
def weights_file(named: str, folder: Path = ...) -> Path: ...
def restore(cls: type, state: object) -> object: ...
def parse_cards(text: str) -> list[Card]:
    """Reads cards as people type them: 'TS', '10s, Q♠ jd', 'ace of hearts'."""

def parse_position(text: str) -> View:
    """The View of a position as someone at the table knows it: 'hand=AS TS ...; upcard=9H; led=QS'."""

def parse_record(text: str) -> list[View]:
    """A View for each deal of a game that one player wrote down, where its record stops."""

def declarations_in(text: bytes, view: View, /) -> list[Action]: ...
def forgotten_in(view: View, /) -> int: ...
def guessed(view: View, seed: int, /) -> View: ...
def what_if_endings(
    start: View | Deal,
    actions: list[_ActionLike],
    agent: Agent | Callable[[int], object],
    opponent: Agent | Callable[[int], object],
    worlds: int | list[Deal],
    seed: int | None,
    less_luck: bool,
    /,
) -> tuple[NDArray[np.float64], NDArray[np.uint64]]:
    """By world and action: the margin, the chance to win, the four parts; each side's melds as bits."""

def win_chance(view: View, to_come: float, /) -> float: ...
def laid_melds(view: View, seat: int, /) -> list[tuple[Action, list[Card]]]: ...
def meld_points(rules: Rules, meld: _ActionLike, trump: str, /) -> int: ...
def outlook(
    view: View, agent: Agent, infer: bool, worlds: int, seed: int | None, /
) -> tuple[list[tuple[Action, list[Card], float, float]], list[float]]: ...
def best_other(view: View, action: Action, seed: int | None, /) -> Action: ...
def rolled_out(
    worlds: Iterable[Deal],
    actions: list[Action],
    at_random: bool,
    networks: Agent | None,
    solver: bool,
    seed: int | None,
    /,
) -> NDArray[np.float32]: ...
def self_played(
    agent: Agent,
    rules: Rules,
    seed: int,
    first: int,
    deals: int,
    threads: int,
    tell: Callable[[int], None],
    /,
) -> tuple[Any, Any, Any, Any, Any, Any, Any, Any, Any, Any]: ...
def agent_catalogue() -> list[tuple[str, str, list[tuple[str, str, str, str]]]]: ...
def split_options(text: bytes, /) -> list[tuple[bytes, bytes]]: ...
def derive_seed(seed: int, index: int) -> int: ...
def record(deal: Deal) -> DealRow: ...
def replayed_deal(rules: Rules, dealer: int, scores: Sequence[int], deck: str, actions: str, /) -> Deal: ...
def packed_view(view: View, /) -> bytes: ...
def unpacked_views(views: bytes, /) -> list[tuple[int, View]]: ...
def events_from(view: View, first: int, /) -> list[tuple[int, str, str, bool]]: ...

@final
class Lockstep:
    def __init__(
        self,
        sides: Sequence[Agent | bool],
        games: Sequence[tuple[int, tuple[int, int, int], str | None]],
        rules: Rules,
        dealer: int,
        scores: tuple[int, int],
        whole_match: bool,
        /,
    ) -> None: ...
    def advance(self) -> tuple[bytes, bytes]: ...
    def answer(self, side: int, answers: list[int | str], /) -> None: ...
    def resign(self, side: int, reason: str, /) -> None: ...
    def games(self) -> list[tuple[Any, ...]]: ...
