"""The paired what-if, and restrictions."""

import itertools
import math
import statistics
from collections import Counter
from types import SimpleNamespace

import pytest
from tournament_support import user

import pinochle_ai as pa

HAND = "hand=AH TH KH QH JH QS JS AD JD TC KC"
GONE = "gone=9C 9C JC JC QC QC KC TC AC AC 9D 9D JD QD QD KD KD TD TD AD 9S 9S JS QS"
RUN_AT_LAST = f"{HAND}; upcard=9H; turn=meld; {GONE}"


def played_until(deal, agent, trick):
    while deal.view(0).trick < trick and not deal.is_over:
        deal.apply(agent.act(deal.view(deal.player)))
    return deal


def margin_after(deal, action, agents):
    deal, seat = deal.copy(), deal.player
    deal.apply(action)
    while not deal.is_over:
        deal.apply(agents[deal.player != seat].act(deal.view(deal.player)))
    return deal.scores[seat] - deal.scores[1 - seat]


@pytest.mark.filterwarnings("ignore:the networks were trained")
@pytest.mark.parametrize("rules", ["standard", "target=400", "counting=running"])
def test_with_no_stock_to_shuffle_it_gives_what_playing_on_by_hand_gives(rules):
    agents = pa.agent("policy"), pa.agent("greedy:solver=on")
    deals = (played_until(pa.Deal(seed, rules=rules), agents[0], 12) for seed in range(99))
    for deal in itertools.islice((deal for deal in deals if not deal.is_over), 8):
        first, *_, last = deal.legal_actions()
        found = pa.what_if(deal, first, last, agent=agents[0], opponent=agents[1], worlds=1)
        assert found.points == (margin_after(deal, first, agents), margin_after(deal, last, agents))
        assert (found.worlds, found.gain_interval) == (1, (-math.inf, math.inf))


def test_pairing_the_draws_keeps_the_mean_and_narrows_the_interval():
    greedy = pa.agent("greedy")
    view = pa.Deal(8).view(0)
    first, *_, last = view.legal_actions()
    gains = [
        margin_after(world, first, [greedy] * 2) - margin_after(world, last, [greedy] * 2)
        for world in map(view.sample, range(1500))
    ]
    error = 1.96 * statistics.stdev(gains) / math.sqrt(len(gains))
    found = pa.what_if(view, first, last, agent=greedy, worlds=len(gains))
    assert abs(found.gain - statistics.fmean(gains)) < 1.5 * error
    assert found.gain_interval[1] - found.gain < 0.8 * error


def test_the_last_meld_is_worth_exactly_its_points():
    found = pa.what_if(pa.parse_position(RUN_AT_LAST), "run", "pinochle", worlds=20)
    assert (found.gain, found.gain_interval, found.worlds) == (110, (110, 110), 20)
    assert 0 < found.win_gain_interval[0] < found.win_gain < 0.3


def test_a_meld_that_wins_the_match_makes_the_win_certain():
    view = pa.parse_position(f"{RUN_AT_LAST}; scores=850,990")
    assert pa.what_if(view, "run", "pass", worlds=10).win_gain > 0.5


def test_both_actions_meet_the_same_worlds_and_the_same_luck():
    view = pa.Deal(3).view(0)
    card, other, *_ = view.legal_actions()
    assert pa.what_if(view, card, card, agent="random", worlds=50).gain_interval == (0, 0)
    once, again, fresh = (pa.what_if(view, card, other, agent="greedy", seed=seed) for seed in (1, 1, 2))
    assert once == again != fresh


def test_a_view_and_its_text_agree_within_their_intervals():
    deal = played_until(pa.Deal(5), pa.agent("greedy"), 4)
    view = deal.view(deal.player)
    first, *_, last = view.legal_actions()
    real, typed = (
        pa.what_if(start, first, last, agent="greedy", worlds=4000)
        for start in (view, pa.parse_position(view.to_text()))
    )
    assert abs(real.gain - typed.gain) < real.gain_interval[1] - real.gain_interval[0] < 10


@pytest.mark.parametrize(
    ("options", "error", "reason"),
    [
        ({"action": "aces"}, ValueError, "aces is not legal: choose from pass"),
        ({"worlds": 0}, ValueError, "worlds must be a whole number from 1"),
        ({"agent": "oracle"}, ValueError, "typed position has none"),
        ({"agent": "mine.py::Mine"}, ValueError, "cannot read the agent file"),
        ({"agent": 7}, TypeError, "a class or object with act"),
        (
            {"agent": SimpleNamespace(act=lambda view: "double-aces")},
            ValueError,
            "chose double-aces, which is not legal",
        ),
        ({"luck": True}, ValueError, "needs a history"),
        ({"view": "hand=AS"}, TypeError, "a View or a Deal"),
        ({"view": pa.Deal(1).view(1)}, ValueError, "not this player's turn"),
    ],
)
def test_a_bad_what_if_is_refused(options, error, reason):
    with pytest.raises(error, match=reason):
        pa.what_if(
            **{"view": pa.parse_position(RUN_AT_LAST), "action": "run", "instead_of": "pass"} | options
        )


def takes(view, card):
    return card > view.led if card.suit == view.led.suit else card.suit == view.trump


def leads(rank):
    return lambda view, action: view.phase == "lead" and action.card.rank == rank


HABITS = {
    **{name: lambda view, action, name=name: str(action) == name for name in ("exchange", "dix", "run")},
    **{
        name: lambda view, action, name=name: str(action).endswith(name)
        for name in ("aces", "kings", "queens", "jacks", "pinochle")
    },
    **{f"lead-{name}": leads(name[0].upper()) for name in ("ace", "ten", "king", "queen", "jack")},
    "lead-nine": leads("9"),
    "trump-marriage": lambda view, action: str(action) == f"marriage:{view.trump}",
    "side-marriage": lambda view, action: "marriage" in str(action) and str(action)[-1] != view.trump,
    "lead-trump": lambda view, action: view.phase == "lead" and action.card.suit == view.trump,
    "take": lambda view, action: view.phase == "reply" and takes(view, action.card),
    "duck": lambda view, action: view.phase == "reply" and not takes(view, action.card),
    "ruff": lambda view, action: view.phase == "reply" and action.card.suit == view.trump != view.led.suit,
    "play-dix": lambda view, action: str(action) == f"9{view.trump}",
}


@pytest.fixture(scope="module")
def choices():
    policy, found = pa.agent("policy"), []
    for seed in range(120):
        deal = pa.Deal(seed)
        while (view := deal.view(deal.player)).trick <= 12:
            found.append((view, policy.act(view)))
            deal.apply(found[-1][1])
    return found


@pytest.mark.parametrize("habit", HABITS)
def test_a_restriction_changes_the_barred_choices_alone(habit, choices):
    is_barred, restricted, changed = HABITS[habit], pa.agent(f"policy:never={habit}@2-11"), 0
    for view, usual in choices:
        avoidable = 2 <= view.trick <= 11 and is_barred(view, usual)
        if avoidable and not all(is_barred(view, action) for action in view.legal_actions()):
            assert not is_barred(view, restricted.act(view))
            changed += 1
        else:
            assert restricted.act(view) == usual
    assert changed


def test_melded_cards_can_be_kept(choices):
    keeper, played = pa.agent("policy:never=play-melded"), Counter()
    for view, usual in choices:
        if "melds=" in (text := view.to_text()) and "exchange" not in text:
            face_up = view.face_up(view.player)
            played.update(usual=usual.card in face_up, kept=keeper.act(view).card in face_up)
    assert played["usual"] > 0 == played["kept"]


@pytest.mark.parametrize("search", ["champion", "ismcts", "flat"])
def test_a_search_obeys_too(search):
    view, agent = (
        pa.parse_position(RUN_AT_LAST),
        pa.agent(f"{search}:iterations=500,never=run+pinochle", seed=1),
    )
    analysis = agent.analyse(view)
    assert agent.act(view) == analysis.best
    assert {str(one.action) for one in analysis.actions} == {"marriage:H", "pass"}
    assert search == "ismcts" or str(analysis.best) == "marriage:H"  # a tree barely tries the rest


def test_a_habit_is_worth_one_tournament():
    agents = ["policy:solver=off,never=run+aces", "policy:solver=off"]
    [pairing] = pa.tournament(agents, pairs=300, unit="deal", workers=1).pairings
    assert pairing.points_per_deal_interval[1] < -20


def test_restrictions_have_one_spelling():
    agent = pa.agent("policy:never=Ruff@3/ruff@1-2+lead_trump+ruff@7")
    assert agent.options["never"] == "lead-trump+ruff@1-3+ruff@7"
    assert pa.agent(agent.spec).options == agent.options


@pytest.mark.parametrize("text", ["sulk", "ruff@0", "ruff@13", "ruff@5-2", "ruff@", "ruff@2x"])
def test_a_bad_restriction_lists_the_habits(text):
    with pytest.raises(ValueError, match=r"never must be habits.*exchange, dix"):
        pa.agent(f"policy:never={text}")


def test_a_python_agent_gives_what_the_same_built_in_one_does():
    class Greedy:
        def __init__(self):
            self.inner, self.last_trick = pa.agent("greedy"), 0

        def act(self, view):
            assert view.trick >= self.last_trick  # it is new to each playout
            self.last_trick = view.trick
            return str(self.inner.act(view))

    view = pa.Deal(3).view(0)
    first, second = view.legal_actions()[:2]
    found = [
        pa.what_if(view, first, second, agent=agent, opponent=opponent, worlds=20)
        for agent, opponent in [
            ("greedy", None),
            (Greedy, None),
            (user("Wrapper"), "greedy"),
            ("greedy", SimpleNamespace(act=pa.agent("greedy").act)),
        ]
    ]
    assert found[1:] == found[:1] * 3


@pytest.mark.parametrize("dealer", [0, 1])
def test_without_the_luck_a_gain_is_the_same_and_surer(dealer):
    deal = pa.Deal(5, dealer=dealer)
    actions = deal.legal_actions()[0], deal.legal_actions()[-1]
    raw, net = (pa.what_if(deal, *actions, worlds=250, luck=luck) for luck in (False, True))
    assert raw.gain_interval[0] < net.gain < raw.gain_interval[1]
    assert net.gain_interval[1] - net.gain < 0.9 * (raw.gain_interval[1] - raw.gain)
    assert net.win_gain == raw.win_gain
