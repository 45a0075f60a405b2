"""Views as arrays, the worlds behind them, and the networks asked directly."""

import numpy as np
import pytest
from engine_support import deal_at, moments

import pinochle_ai as pa

WEIGHTS = pytest.mark.parametrize("weights", [None, "standard-1"])


def played(seeds, spec="policy", **terms):
    """Each deal at each decision, with how it ended."""
    agent = pa.agent(spec, 0)
    for seed in seeds:
        deal, earlier = pa.Deal(seed, **terms), []
        while not deal.is_over:
            earlier.append(deal.copy())
            deal.apply(agent.act(deal.view(deal.player)))
        yield from ((moment, deal) for moment in earlier)


def to_act(deals):
    return [deal.view(deal.player) for deal in deals]


@pytest.mark.parametrize("rules", ["standard", "american"])
def test_events_are_what_the_player_has_seen_in_order(rules):
    for seed in range(6):
        first = pa.Deal(seed, rules=rules, dealer=seed % 2)
        for deal in moments(first.copy(), seed):
            for me in (0, 1):
                view = deal.view(me)
                kinds, ids = view.events().T
                assert (kinds[:12] == 1).all()
                assert sorted(ids[:12]) == sorted(map(int, first.hand(me)))
                assert (kinds[12], ids[12]) == (2, int(first.view(0).upcard))
                acted = [(kind, number) for kind, number in view.events().tolist() if kind in (3, 4)]
                assert acted == [(3 + (player != me), int(action)) for player, action in view.history]
                assert ids[kinds == 5].tolist() == [int(card) for card in view.draws]
                assert not view.events()[np.count_nonzero(kinds) :].any()


def test_observe_stacks_what_each_view_gives():
    views = [deal.view(player) for deal in moments(pa.Deal(2)) for player in (0, 1)]
    seen = pa.observe(iter(views))
    assert seen.observations.tolist() == [view.observation().tolist() for view in views]
    assert seen.events.tolist() == [view.events().tolist() for view in views]
    assert [np.flatnonzero(row).tolist() for row in seen.legal] == [
        [int(action) for action in view.legal_actions()] for view in views
    ]
    assert [array.shape for array in pa.observe([])] == [(0, 352), (0, 42), (0, 87, 2)]
    with pytest.raises(TypeError, match="View"):
        pa.observe([pa.Deal(1)])


@pytest.mark.parametrize("inference", [False, True])
@pytest.mark.parametrize("rules", ["standard", "classic", "american"])
def test_worlds_give_the_view_back(rules, inference):
    for view in to_act(deal for deal, _ in played([1], rules=rules))[::3]:
        worlds = view.worlds(4, seed=1, inference=inference)
        assert [world.view(view.player) for world in worlds] == [view] * 4
        assert worlds == view.worlds(4, seed=1, inference=inference)


def test_inferred_worlds_are_nearer_to_the_truth():
    def shared(deal, inference):
        true = set(deal.hand(1 - deal.player))
        worlds = deal.view(deal.player).worlds(30, seed=1, inference=inference)
        return sum(len(true & set(world.hand(1 - deal.player))) for world in worlds)

    deals = [deal for deal, _ in played(range(25)) if (deal.view(0).trick, deal.view(0).phase) == (9, "lead")]
    assert sum(shared(deal, True) for deal in deals) > sum(shared(deal, False) for deal in deals)


def test_worlds_that_cannot_be_had_are_refused():
    typed = pa.parse_position("hand=AH KH QH 9H AS QS JS AD JD TC KC 9C; upcard=TH")
    with pytest.raises(ValueError, match="typed position"):
        typed.worlds(1)
    with pytest.raises(ValueError, match="number of worlds"):
        pa.Deal(1).view(0).worlds(0)


@pytest.mark.parametrize(
    ("weights", "spec"), [(None, "network"), ("standard-1", "policy:weights=standard-1")]
)
def test_the_likeliest_action_is_the_agents(weights, spec):
    views = to_act(deal for deal, _ in played(range(3)))
    chances = pa.Networks(weights).policy(views)
    assert chances.sum(1) == pytest.approx(1, abs=1e-5)
    assert not chances[~pa.observe(views).legal].any()
    assert chances.argmax(1).tolist() == [int(pa.agent(spec).act(view)) for view in views]


@WEIGHTS
def test_an_answer_does_not_depend_on_its_batch(weights):
    networks, views = pa.Networks(weights), to_act(deal.copy() for deal in moments(pa.Deal(4)))[:30]
    for ask in (networks.policy, networks.value, networks.conceals):
        assert ask(views).tolist() == [ask([view])[0].tolist() for view in views]
        assert len(ask([])) == 0


@WEIGHTS
def test_values_foretell_the_margin_still_to_come(weights):
    deals, ends = zip(*list(played(range(40)))[::7], strict=True)
    views = to_act(deals)
    banked = np.array([np.add(view.scores, view.card_points) for view in views])
    gains = np.array([end.scores for end in ends]) - banked
    to_come = (gains[:, 0] - gains[:, 1]) * [1 - 2 * view.player for view in views]
    values, in_playoff = pa.Networks(weights).value(views), np.array([view.trick > 12 for view in views])
    assert values[in_playoff].tolist() == to_come[in_playoff].tolist()
    assert np.corrcoef(values[~in_playoff], to_come[~in_playoff])[0, 1] > 0.4


@WEIGHTS
def test_the_guess_at_the_concealed_cards_beats_chance(weights):
    def concealed(deal, player):
        cards = deal.hand(1 - player)
        for card in deal.view(player).face_up(1 - player):
            cards.remove(card)
        return np.isin(np.arange(24), [int(card) for card in cards])

    deals = [deal for deal, _ in played(range(25)) if deal.view(0).trick > 4][::7]
    views = to_act(deals)
    truth = np.array([concealed(deal, deal.player) for deal in deals])
    chance = np.array(
        [np.mean([concealed(world, view.player) for world in view.worlds(40, 1)], 0) for view in views]
    )
    guess = pa.Networks(weights).conceals(views)
    assert np.mean((guess - truth) ** 2) < np.mean((chance - truth) ** 2)
    solved = [view.trick > 12 for view in views]
    assert guess[solved].tolist() == truth[solved].tolist()


def test_misuse_of_the_networks_is_named(tmp_path):
    with pytest.raises(ValueError, match="view 1 is of a player who is not to act"):
        pa.Networks().value([pa.Deal(1).view(0), pa.Deal(1).view(1)])
    with pytest.raises(ValueError, match="missing, too"):
        pa.Networks(tmp_path / "missing, too")
    with pytest.warns(UserWarning, match="trained for the rules standard, not american:dix=7"):
        pa.Networks("standard-1", rules="american:dix=7")


@pytest.mark.parametrize("spec", ["policy", "network"])
def test_an_agent_without_search_can_be_analysed(spec):
    deal = deal_at(5)
    view, agent = deal.view(deal.player), pa.agent(spec, 1)
    found = agent.analyse(view)
    assert found.best == agent.act(view)
    assert sorted(value.action for value in found.actions) == view.legal_actions()
    assert all(0 < value.error < 50 for value in found.actions)


@pytest.mark.parametrize("spec", ["policy", "network"])
@pytest.mark.parametrize(
    ("position", "winning"),
    [
        ("hand=AH TH KH QH JH 9C JC 9S JS 9D TD; upcard=9H; scores=860,990", "run"),
        ("hand=AH TH KH QH JH 9C JC KS QS 9D TD; upcard=AD; scores=985,0", "marriage"),
        ("hand=AH TH KH QH 9H 9C JC 9S JS 9D TD; upcard=JH; scores=845,990; rules=american", "exchange"),
    ],
)
def test_a_declaration_that_wins_the_match_is_never_passed_up(spec, position, winning):
    view = pa.parse_position(f"{position}; turn=meld; gone=9C JC")
    assert str(pa.agent(spec).act(view)).startswith((winning, "dix") if winning == "marriage" else winning)


@pytest.mark.parametrize("spec", ["policy", "network"])
@pytest.mark.parametrize("rules", ["classic", "american"])
def test_a_dealt_double_pinochle_is_kept_and_declared(spec, rules):
    agent, declared = pa.agent(spec), 0
    for seed in range(60):
        deck = pa.parse_cards(pa.Deal(seed).deck)
        for card in (big := pa.parse_cards("QS QS JD JD")):
            deck.remove(card)
        deal = pa.Deal(deck=big + deck, rules=rules)
        while deal.view(0).trick <= 12:
            deal.apply(agent.act(deal.view(deal.player)))
        declared += (0, pa.Action("double-pinochle")) in deal.history
    assert declared >= 54


@pytest.mark.parametrize("spec", ["policy", "network"])
@pytest.mark.parametrize("rules", ["classic", "american"])
@pytest.mark.parametrize(
    "position",
    [
        "hand=9D JD JD QS QS 9H JH KH AH KC TC AC; upcard=KD; led=AS",
        "hand=9S KS QS QS JD JD 9C QC TC JH TH AH; upcard=AS; led=TH",
    ],
)
def test_a_double_pinochle_is_not_broken_to_ruff(spec, rules, position):
    view = pa.parse_position(f"{position}; dealer=me; rules={rules}")
    assert str(pa.agent(spec).act(view)) not in ("JD", "QS")
