"""Agents with networks, where melds score otherwise than in their training."""

import pytest
from engine_support import python

import pinochle_ai as pa

pytestmark = pytest.mark.filterwarnings("ignore:the networks were trained")
AGENTS = pytest.mark.parametrize(
    "spec", ["policy", "policy:weights=standard-1", "network", "champion:iterations=60,objective=points"]
)


def dealt(cards, rules, seed):
    """Player 0 leads, and holds these cards."""
    rest = pa.Deal(seed).deck.split()
    for card in cards.split():
        rest.remove(card)
    return pa.Deal(deck=cards.split() + rest, rules=f"standard:target=30000,{rules}")


def declarations(deal, agent):
    other = pa.agent("greedy")
    while (view := deal.view(deal.player)).trick <= 12:
        deal.apply((other if view.player else agent).act(view))
    return [str(action) for player, action in deal.history if player == 0]


@AGENTS
@pytest.mark.parametrize(
    ("cards", "rules", "meld"),
    [
        ("AC AC AD AD AH AH AS AS", "double_aces=1000", "double-aces"),
        ("JC JC JD JD JH JH JS JS", "double_jacks=400", "double-jacks"),
        ("QS QS JD JD", "double_pinochle=1000", "double-pinochle"),
        ("JC JD JH JS", "jacks=1000", "jacks"),
        ("QC QD QH QS", "queens=600", "queens"),
        ("QS JD", "pinochle=500", "pinochle"),
    ],
)
def test_a_dealt_meld_of_great_worth_is_declared(spec, cards, rules, meld):
    agent = pa.agent(spec, 1)
    assert sum(meld in declarations(dealt(cards, rules, seed), agent) for seed in range(8)) >= 7


@AGENTS
def test_two_singles_are_declared_where_the_double_is_worth_less(spec):
    deal = dealt("JC JC JD JD JH JH JS JS", "jacks=1000", 1)
    assert declarations(deal, pa.agent(spec, 1)).count("jacks") == 2


@pytest.mark.parametrize("spec", ["policy", "network"])
def test_cards_are_kept_for_a_meld_of_great_worth(spec):
    def jacks_given_up(rules):
        """At the first lead, from a hand that waits for the fourth."""
        views = [dealt("JC JH JS", rules, seed).view(0) for seed in range(200)]
        waiting = [view for view in views if sum(str(card)[0] == "J" for card in view.hand) == 3]
        return sum(str(action)[0] == "J" for action in pa.agent(spec).act_batch(waiting))

    assert jacks_given_up("jacks=1000") == 0
    assert jacks_given_up("jacks=0") >= 10


@pytest.mark.parametrize("weights", [None, "standard-1"])
def test_a_value_counts_the_house_rules_points(weights):
    def value(rules):
        return (
            pa.Networks(weights)
            .value([dealt("JC JD JH JS", rules, seed).view(0) for seed in range(20)])
            .mean()
        )

    assert 750 < value("jacks=1040") - value("jacks=40") < 1150


def test_every_agent_with_networks_says_once_that_the_rules_are_far_from_its_training():
    script = """
import warnings
import pinochle_ai as pa
warnings.simplefilter("always")
warnings.showwarning = lambda message, *_: print(message)
for n, spec in enumerate(["policy", "network", "champion:iterations=9", "flat:iterations=9,value=on"], 1):
    for rules in ("standard", "american:target=1500", f"jacks={n}", f"card_points=0/0/0/0/0/{n}"):
        for seed in (1, 2):
            pa.agent(spec).act(pa.Deal(seed, rules=rules).view(0))
"""
    lines = python(script).splitlines()
    assert [("jacks" in line, "card_points=0/" in line) for line in lines] == [
        (True, False),
        (False, True),
    ] * 4
