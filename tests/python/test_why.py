"""Where the difference between two actions comes from."""

import numpy as np
import pytest
from tournament_support import cli, cli_json

import pinochle_ai as pa
from pinochle_ai._analysis.appraisal import Searches, appraise
from pinochle_ai._analysis.levels import COSTS, level_like
from pinochle_ai._analysis.moves import takings
from pinochle_ai._analysis.why import why_from
from pinochle_ai._common.intervals import Estimate

KINGS = "hand: KH KS KD 9C 9D 9S JC JS QC TD TC JH; upcard: QH"


def means(why):
    return [part.mean for part in (why.own_melds, why.their_melds, why.cards, why.playoff)]


@pytest.mark.parametrize("rules", ["standard", "classic:counting=running"])
@pytest.mark.parametrize("seed", range(4))
def test_the_parts_are_those_of_deals_played_by_hand(rules, seed):
    """From trick 12 on, no draw is left to chance."""
    deal, greedy = pa.Deal(seed, rules=rules), pa.agent("greedy")
    while deal.view(0).trick < 12:
        deal.apply(greedy.act(deal.view(deal.player)))
    me, actions, parts = deal.player, (deal.legal_actions()[0], deal.legal_actions()[-1]), []
    for action in actions:
        line = deal.copy()
        line.apply(action)
        while not line.is_over:
            if (view := line.view(line.player)).trick == 13 and view.phase == "lead":
                cards = view.card_points[me] - view.card_points[1 - me]
            line.apply(greedy.act(view))
        own, other = takings(line, me), takings(line, 1 - me)
        parts.append([own[0] + own[1], -other[0] - other[1], cards, own[2] - other[2] - cards])
    found = pa.what_if(deal, *actions, agent=greedy, worlds=1)
    assert means(found.why) == np.subtract(*parts).tolist()


@pytest.mark.parametrize("luck", [False, True])
def test_the_parts_add_up_to_the_gain(luck):
    views = [pa.Deal(seed).view(0) for seed in range(3)]
    first, last = ([view.legal_actions()[end] for view in views] for end in (0, -1))
    found = pa.what_if(views, first, last, worlds=5, luck=luck)
    assert sum(means(found.why)) == pytest.approx(found.gain)


def test_a_surer_total_corrects_the_noisy_part():
    noise = np.random.default_rng(1).normal(0, 50, 200)
    parts = np.column_stack([20 + noise, np.zeros(200), np.full(200, -5.0), np.zeros(200)])
    why = why_from([pa.Deal(1).view(0)], parts, np.zeros((200, 2, 2), np.uint64), Estimate(15, 1))
    assert [*why.own_melds, *why.cards] == pytest.approx([20, 1, -5, 0], abs=1e-6)


def test_keeping_three_kings_is_explained_by_kings():
    why = pa.what_if(pa.parse_position(KINGS), "9S", "KD", worlds=300).why
    assert "chance of kings, against" in why.reasons[0]
    assert why.own_melds.mean - why.own_melds.error > 10
    assert str(why).startswith("It keeps a")
    assert str(pa.what_if(pa.parse_position(KINGS), "KD", "9S", worlds=300).why).startswith(
        "It cuts your chance"
    )


def test_analyse_explains_its_first_action_by_the_same_gain():
    found = cli_json("analyse", KINGS, "--agent", "champion:iterations=100")
    parts = (found["why"][name] for name in ("own_melds", "their_melds", "cards", "playoff"))
    assert sum(parts) == pytest.approx(
        next(one["behind"] for one in found["actions"] if one["action"] == found["why"]["over"])
    )
    assert "Points gained" not in cli("analyse", KINGS, "--agent", "ismcts:iterations=20").stdout


def test_far_from_the_target_the_chance_from_the_points_is_that_of_a_search_for_the_match():
    view, spec = pa.parse_position(f"{KINGS}; scores: 300,150"), "champion:iterations=400"
    searched = Searches(f"{spec},objective=match", view, 0)
    for one in appraise(view, spec)[:3]:
        assert one.win.mean == pytest.approx(searched.value(one.action).mean, abs=0.015)


def test_each_level_is_graded_as_itself():
    assert [level_like(cost) for cost in COSTS.values()] == list(COSTS)
    assert list(COSTS.values()) == sorted(COSTS.values(), reverse=True)
