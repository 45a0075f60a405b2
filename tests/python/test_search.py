"""The search that a user's loop drives."""

import ctypes
import math
import threading

import numba
import numpy as np
import pytest
from engine_support import deal_at, moments

import pinochle_ai as pa

VIEW = pa.Deal(1).view(0)
RULES = ["ucb1", "ucb1_tuned", "puct", "exp3", "regret_matching"]
SCORE = ctypes.CFUNCTYPE(*[ctypes.c_double] * 7)


def driven(search, rounds=8, count=32, value=lambda leaves: leaves.rollout(), priors=lambda leaves: None):
    for _ in range(rounds):
        leaves = search.select(count)
        search.backup(value(leaves), priors(leaves))
    return search


def zeros(leaves):
    return np.zeros(len(leaves))


def shape(search):
    tree = search.tree()
    return [column.tolist() for column in (tree.parent, tree.action, tree.visits, tree.availability)]


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_finds_the_one_card_that_wins_the_playoff(rule):
    solver = pa.agent("ismcts:solver=on")
    for seed in range(1000):
        deal = deal_at(22, seed)
        view = deal.view(deal.player)
        exact = solver.analyse(view).actions
        if len(exact) == 3 and exact[0].value >= exact[1].value + 40:
            break
    found = driven(pa.Search(view, f"ismcts:selection={rule}", 1), rounds=200, count=8).analysis()
    assert (found.best, found.iterations) == (exact[0].action, 1600)
    assert pa.agent(f"ismcts:selection={rule},iterations=1600", 1).act(view) == exact[0].action


@pytest.mark.parametrize("rule", RULES)
def test_the_seed_decides_the_tree_and_the_tree_adds_up(rule):
    search, again, other = (driven(pa.Search(VIEW, f"ismcts:selection={rule}", seed)) for seed in (1, 1, 2))
    assert shape(search) == shape(again) != shape(other)
    tree = search.tree()
    assert (tree.parent[0], tree.action[0], tree.player[0], tree.visits[0]) == (-1, -1, 0, 256)
    below = np.bincount(tree.parent[1:], tree.visits[1:], len(tree))
    assert (below <= tree.visits).all()
    assert (tree.visits[1:] <= tree.availability[1:]).all()
    assert (tree.availability[1:] <= tree.visits[tree.parent[1:]]).all()
    by_action = {int(value.action): value for value in search.analysis().actions}
    for node in tree.children():
        assert tree.visits[node] == by_action[tree.action[node]].visits
        assert tree.mean[node] == pytest.approx(by_action[tree.action[node]].value, abs=0.05)


def test_a_value_is_points_still_to_come_for_the_leafs_player():
    view = pa.parse_position("hand=AH KH QH 9H AS QS JS AD JD TC KC 9C; upcard=TH")
    search = pa.Search(view, seed=1)
    leaves = search.select(12)
    assert set(leaves.players) == {1 - view.player}
    search.backup(np.full(12, 30))
    values = {str(value.action): round(value.value) for value in search.analysis().actions}
    assert values == dict.fromkeys(values, -30) | {"9H": -20}  # a played dix scores


def test_leaves_are_what_their_players_see_in_the_worlds_given():
    deal = deal_at(6, 3, rules="american", scores=(300, 120))
    search = pa.Search(deal.view(deal.player), seed=1, worlds=[deal])
    seen = {}

    def walk(now, depth):
        view = now.view(now.player)
        concealed = np.zeros(24, int)
        np.add.at(concealed, [int(card) for card in now.hand(1 - now.player)], 1)
        np.subtract.at(concealed, [int(card) for card in view.face_up(1 - now.player)], 1)
        legal = [int(action) for action in view.legal_actions()]
        seen[tuple(view.observation())] = now.player, legal, concealed.tolist()
        for action in now.legal_actions() if depth else ():
            after = now.copy()
            after.apply(action)
            walk(after, depth - 1)

    walk(deal, 2)
    for _ in range(5):
        leaves = search.select(8)
        for row in range(8):
            found = (
                leaves.players[row],
                np.flatnonzero(leaves.legal[row]).tolist(),
                leaves.hidden[row].tolist(),
            )
            assert found == seen[tuple(leaves.observations[row])]
        search.backup(zeros(leaves))


def test_a_leafs_events_lead_to_its_hand():
    deal = deal_at(7, 2)
    view = deal.view(deal.player)
    leaves = driven(pa.Search(view, seed=1), rounds=20).select(64)
    assert set(leaves.players) == {0, 1}
    for events, observation, player in zip(leaves.events, leaves.observations, leaves.players, strict=True):
        kinds, ids = events.T
        if player == view.player:
            known = np.count_nonzero(view.events()[:, 0])
            assert events[:known].tolist() == view.events()[:known].tolist()
        if not (ids[kinds == 3] == int(pa.Action("exchange"))).any():
            came = np.bincount(ids[(kinds == 1) | (kinds == 5)], minlength=24)
            went = np.bincount(ids[(kinds == 3) & (ids < 24)], minlength=24)
            assert (came - went).tolist() == observation[:24].tolist()


def test_worlds_come_as_often_as_their_weights_say():
    worlds = VIEW.worlds(3, seed=1)
    search = pa.Search(VIEW, seed=1, worlds=worlds, weights=[3, 1, 0])
    hands = [np.bincount([int(card) for card in world.hand(1)], minlength=24) for world in worlds]
    leaves = search.select(2000)
    held = np.where(leaves.players[:, None] == 1, leaves.observations[:, :24], leaves.hidden)
    nearest = np.abs(held[:, None] - np.array(hands)).sum(2).argmin(1)  # a few cards have come and gone
    assert np.bincount(nearest, minlength=3) / 2000 == pytest.approx([0.75, 0.25, 0], abs=0.03)


def test_priors_steer_puct_and_show_in_the_tree():
    favourite = int(VIEW.legal_actions()[4])

    def priors(leaves):
        return leaves.legal * np.where(np.arange(42) == favourite, 200, 1)

    search = driven(pa.Search(VIEW, "ismcts:selection=puct", 1), 100, 2, zeros, priors)
    tree = search.tree()
    first = tree.children()[0]
    assert tree.action[first] == favourite
    assert tree.prior[first] == pytest.approx(200 / (199 + len(VIEW.legal_actions())))
    with pytest.warns(UserWarning, match="priors count only"):
        driven(pa.Search(VIEW), 1, priors=priors)


def test_the_networks_can_give_the_priors():
    spec = "ismcts:prior=on,weights=standard-1"
    tree = driven(pa.Search(VIEW, spec, 1), value=lambda leaves: leaves.rollout("policy")).tree()
    chances = pa.Networks("standard-1").policy([VIEW])[0]
    assert tree.prior[tree.children()] == pytest.approx(chances[tree.action[tree.children()]], abs=1e-5)


def test_better_rollouts_keep_the_same_scale():
    leaves = pa.Search(VIEW, seed=1).select(300)
    random, greedy, policy = (leaves.rollout(name) for name in ("random", "greedy", "policy"))
    assert np.corrcoef(greedy, policy)[0, 1] > 0.3
    assert random.tolist() != leaves.rollout("random").tolist()
    assert 40 < greedy.std() < 400


def test_a_rule_of_ones_own_decides_and_may_be_numba_or_ctypes():
    def fewest_visits(mean, visits, availability, log_availability, prior, variance):
        return -visits

    compiled = numba.cfunc("f8(f8, f8, f8, f8, f8, f8)")(fewest_visits)
    one, other = (
        driven(pa.Search(VIEW, seed=1, selection=rule)) for rule in (compiled, SCORE(fewest_visits))
    )
    assert shape(one) == shape(other)
    assert np.ptp([value.visits for value in one.analysis().actions]) <= 1


def test_a_rule_is_told_the_truth_and_may_answer_nonsense():
    told = []

    def listening(*numbers):
        told.append(numbers)
        return [math.nan, math.inf, -math.inf][len(told) % 3]

    search = pa.Search(VIEW, seed=1, selection=SCORE(listening))
    assert driven(search, 40, 1).analysis().iterations == 40
    _, visits, availability, logs, _, variance = np.array(told).T
    assert (visits >= 1).all()
    assert (variance >= 0).all()
    assert logs == pytest.approx(np.log(availability), abs=0.05)


def test_following_keeps_the_subtree():
    deal = deal_at(18, 4)
    me = deal.player
    search = driven(pa.Search(deal.view(me), seed=1), rounds=40)
    before, node = search.tree(), 0
    while node == 0 or deal.player != me:
        node = before.children(node)[0]
        deal.apply(before.action[node])
    search.follow(deal.view(me))
    after = search.tree()
    assert after.visits[after.children()].tolist() == before.visits[before.children(node)].tolist() != []
    kept = search.analysis().iterations
    assert driven(search, 1).analysis().iterations == kept + 32


@pytest.mark.parametrize("spec", ["ismcts", "ismcts:selection=puct,objective=match,inference=on"])
def test_it_follows_a_whole_deal(spec):
    search = None
    for deal in moments(pa.Deal(5, scores=(800, 700))):
        if deal.player == 0 and not deal.is_over:
            view = deal.view(0)
            search = search or pa.Search(view, spec, 1)
            search.follow(view)
            assert driven(search, 2).analysis().best in view.legal_actions()


def test_misuse_raises_and_leaves_the_search_as_it_was():
    search, twin = (pa.Search(VIEW, "ismcts:selection=puct", 1) for _ in range(2))
    with pytest.raises(ValueError, match=r"select\(\)"):
        search.backup([0])
    leaves, good = search.select(4), np.zeros(4)
    for call, error, cause in (
        (lambda: search.select(4), ValueError, "still wait"),
        (lambda: search.follow(VIEW), ValueError, "still wait"),
        (lambda: search.backup(np.zeros(5)), ValueError, r"\(4,\), not \(5,\)"),
        (lambda: search.backup([0, 0, math.nan, 0]), ValueError, "value 2 is NaN"),
        (lambda: search.backup([0, 1e300, 0, 0]), ValueError, "value 1"),
        (lambda: search.backup(list("abcd")), TypeError, "numbers"),
        (lambda: search.backup(good, np.ones((4, 24))), ValueError, r"\(4, 42\)"),
        (lambda: search.backup(good, -np.ones((4, 42))), ValueError, "row 0 of the priors"),
        (lambda: leaves.rollout("best"), ValueError, "unknown rollout"),
    ):
        with pytest.raises(error, match=cause), np.errstate(over="ignore"):
            call()
    assert search.leaves is leaves
    search.backup(good)
    with pytest.raises(ValueError, match="no leaves"):
        search.backup(good)
    with pytest.raises(ValueError, match="same deal"):
        search.follow(pa.Deal(2).view(0))
    assert shape(driven(search, value=zeros)) == shape(driven(driven(twin, 1, 4, zeros), value=zeros))


@pytest.mark.parametrize(
    ("make", "error", "cause"),
    [
        (lambda: pa.Search(pa.Deal(1)), TypeError, "a View"),
        (lambda: pa.Search(pa.Deal(1).view(1)), ValueError, "turn"),
        (lambda: pa.Search(VIEW, "greedy"), ValueError, "options of ismcts"),
        (lambda: pa.Search(VIEW, worlds=[pa.Deal(2)]), ValueError, "world 0 does not fit"),
        (lambda: pa.Search(VIEW, worlds=[]), ValueError, "empty"),
        (lambda: pa.Search(VIEW, worlds=[VIEW]), TypeError, "Deal"),
        (lambda: pa.Search(VIEW, weights=[1]), ValueError, "worlds of your own"),
        (lambda: pa.Search(VIEW, worlds=[pa.Deal(1)], weights=[0]), ValueError, "all the weights"),
        (lambda: pa.Search(VIEW, worlds=[pa.Deal(1)], weights=[math.nan]), ValueError, "weight 0"),
        (lambda: pa.Search(VIEW, selection=max), TypeError, "cfunc"),
        (lambda: pa.Search(VIEW, selection=ctypes.CFUNCTYPE(ctypes.c_int)(int)), TypeError, "signature"),
        (lambda: pa.Search(VIEW, selection=SCORE()), ValueError, "null"),
        (lambda: pa.Search(VIEW).select(0), ValueError, "number of leaves"),
        (lambda: pa.Search(VIEW).select(10**12), ValueError, "number of leaves"),
    ],
)
def test_what_cannot_be_searched_is_refused(make, error, cause):
    with pytest.raises(error, match=cause):
        make()


def test_options_that_the_loop_decides_are_pointed_out():
    with pytest.warns(UserWarning, match="no use of ms, rollout"):
        pa.Search(VIEW, "ismcts:ms=5,rollout=greedy")


def test_a_second_thread_is_turned_away():
    refusals = []

    def intrude():
        try:
            search.tree()
        except (ValueError, RuntimeError) as error:
            refusals.append(str(error))

    def score(*numbers):
        if not refusals:
            thread = threading.Thread(target=intrude)
            thread.start()
            thread.join()
        return 0

    search = pa.Search(VIEW, seed=1, selection=SCORE(score))
    driven(search, 2)
    assert "in use" in refusals[0]


def test_a_full_tree_goes_on_searching():
    search = driven(pa.Search(VIEW, "ismcts:memory=1", 1), 50, 1000, zeros)
    assert search.analysis().nodes < search.analysis().iterations == 50_000


def test_the_tree_as_a_frame_a_line_and_a_picture():
    search = driven(pa.Search(VIEW, seed=1), rounds=30)
    tree, best = search.tree(), search.analysis().best
    frame = tree.to_frame()
    assert frame.query("parent == 0").visits.sum() == 960
    assert frame.text[tree.children()[0]] == str(best)
    first, second = tree.variations(2)
    assert first[0] == best != second[0]
    assert len(first) > 1
    assert str(best) in tree._repr_html_()
    assert repr(pa.Search(VIEW).tree()) == "<Tree of 1 nodes>"
