"""Rollouts of given worlds, and the one meaning of a value."""

import numpy as np
import pytest
from engine_support import deal_at, moments, to_come, views_of

import pinochle_ai as pa

VIEW = pa.Deal(1).view(0)
WORLDS = VIEW.worlds(40, seed=1)


@pytest.mark.parametrize("rules", ["standard", "american", "classic"])
def test_the_margin_counts_this_deals_melds_and_cards(rules):
    for deal in moments(pa.Deal(3, rules=rules, scores=(300, 20))):
        view = deal.view(0)
        tallied = view.scores[0] - 300 - (view.scores[1] - 20)
        uncounted = deal.rules.options["counting"] != "running" and not deal.is_over
        assert view.margin == tallied + uncounted * (view.card_points[0] - view.card_points[1])
        assert deal.view(1).margin == -view.margin


@pytest.mark.parametrize("rules", ["standard", "american"])
@pytest.mark.parametrize("solver", [False, True])
@pytest.mark.parametrize("how", ["greedy", "policy", "network"])
def test_a_rollout_is_what_the_agent_of_that_name_would_play(how, solver, rules):
    spec = f"{how}:solver={'on' if solver else 'off'}"
    for view in views_of([1], 11, rules=rules, scores=(100, 40)):
        worlds, actions = view.worlds(2, seed=1), view.legal_actions()[-2:]
        found = pa.rollouts(worlds, actions, how, solver=solver)
        assert found.tolist() == [[to_come(world, spec, action) for action in actions] for world in worlds]


def test_worlds_of_any_deals_and_rules_are_played_on_as_they_stand_past_the_target():
    worlds = [view.sample(1) for view in views_of([1, 2], scores=(900, 980))]
    worlds += [view.sample(1) for view in views_of([3], rules="american")]
    before = [world.copy() for world in worlds]
    assert pa.rollouts(worlds, how="greedy").tolist() == [to_come(world, "greedy") for world in worlds]
    assert worlds == before
    *_, ended = moments(pa.Deal(1))
    assert pa.rollouts([ended]).tolist() == [0]
    assert pa.rollouts([], ["AS"]).shape == (0, 1)


@pytest.mark.parametrize("rules", ["standard", "american"])
def test_a_row_has_its_own_luck_and_every_action_meets_it(rules):
    deal = pa.Deal(1, rules=rules)
    first, *_, last = deal.legal_actions()
    found = pa.rollouts([deal] * 300, [first, last, first], "random", seed=1)
    assert found[:, 0].tolist() == found[:, 2].tolist() != found[:, 1].tolist()
    assert len(set(found[:, 0])) > 30
    assert pa.rollouts([deal] * 7, [last], "random", seed=1).tolist() == found[:7, [1]].tolist()
    assert pa.rollouts([deal] * 7, [last], "random", seed=2).tolist() != found[:7, [1]].tolist()


def test_rollouts_agree_with_a_flat_search():
    view = (deal := deal_at(5)).view(deal.player)
    found = pa.rollouts(view.worlds(3000, seed=1), view.legal_actions(), "random", seed=1)
    analysis = pa.agent("flat:rollout=random,iterations=60000", 1).analyse(view)
    assert abs(view.margin) > 30
    assert analysis.values[list(map(int, view.legal_actions()))] == pytest.approx(found.mean(0), abs=8)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: pa.rollouts([*WORLDS, pa.Deal(2)], VIEW.legal_actions()), ValueError, "legal in world 40"),
        (lambda: pa.rollouts(WORLDS, [1, 42]), ValueError, "row 1 of the actions"),
        (lambda: pa.rollouts(WORLDS, [1.5]), TypeError, "row 0 of the actions"),
        (lambda: pa.rollouts(WORLDS, "AS"), TypeError, "a list of actions"),
        (lambda: pa.rollouts(WORLDS, []), ValueError, "empty"),
        (lambda: pa.rollouts([WORLDS[0], VIEW]), TypeError, r"worlds\[1\] must be a Deal"),
        (lambda: pa.rollouts(WORLDS[0]), TypeError, "list of Deals"),
        (lambda: pa.rollouts(WORLDS, weights=np.ones(40)), TypeError, "networks' file"),
        (lambda: pa.rollouts(WORLDS, how="mast"), ValueError, "unknown rollout"),
        (lambda: pa.rollouts(WORLDS, how="network", weights="standard-1"), ValueError, "no large networks"),
        (lambda: pa.rollouts(WORLDS, how="greedy", weights="standard-1"), ValueError, "use no network"),
    ],
)
def test_what_cannot_be_rolled_out_is_refused(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_the_trainers_networks_the_leaves_and_self_play_mean_the_same_by_a_value():
    """A figure that counted the cards won, or the melds, would err by that much: a slope of 1, not 0."""
    data = pa.self_play("policy", 500, seed=1)
    rows = np.flatnonzero(data.observations[:, 346] == 9)[::3]
    deals = []
    for row in rows:
        deal = pa.Deal(pa._engine.derive_seed(pa._engine.derive_seed(1, int(data.deals[row])), 0))
        for action in data.actions[np.searchsorted(data.deals, data.deals[row]) : row]:
            deal.apply(action)
        deals.append(deal)
    views = [deal.view(deal.player) for deal in deals]
    assert pa.observe(views).observations.tolist() == data.observations[rows].tolist()
    leaves = pa.Search(views, "ismcts:root=gumbel", 1, worlds=[[deal] for deal in deals]).select(1)
    came = data.to_come[rows]
    assert leaves.rollout("policy", solver=True).tolist() == came.tolist()
    so_far = data.observations[rows][:, [348, 350]] - data.observations[rows][:, [349, 351]]
    for estimates in (leaves.value(), pa.Networks().value(views), pa.Networks("standard-1").value(views)):
        slopes = np.linalg.lstsq(np.column_stack([so_far, estimates]), came)[0]
        assert slopes == pytest.approx([0, 0, 1], abs=0.25)


def test_in_the_playoff_every_value_is_the_solvers():
    deal = deal_at(16, 1)
    view, exact = deal.view(deal.player), to_come(deal, "greedy:solver=on")
    assert pa.Networks().value([view]).tolist() == [exact]
    assert pa.Search(view, "ismcts:root=gumbel").select(1).value().tolist() == [exact]
    assert np.nanmax(pa.agent("flat").analyse(view).values) == pytest.approx(exact, abs=1e-3)
    assert pa.rollouts([deal], solver=True).tolist() == [exact]
