"""A driven search with many roots, with each root rule, and with the caller's own."""

import itertools
import pickle

import numpy as np
import pytest
from engine_support import deal_at, python, to_come, views_of

import pinochle_ai as pa

VIEW = pa.Deal(1).view(0)
LEGAL = [int(action) for action in VIEW.legal_actions()]
VIEWS = [*views_of([1], 9), *views_of([2], 17, rules="american", scores=(400, 700))]


def finished(search, count=16, value=lambda leaves: leaves.rollout(), priors=lambda leaves: None):
    while leaves := search.select(count):
        search.backup(value(leaves), priors(leaves))
    return search


def summary(found):
    return found.best, found.iterations, found.moves, found.policy.tolist(), str(found.values)


@pytest.mark.parametrize(
    ("options", "how"),
    [
        ("root=select", "random"),
        ("root=select,prior=on,objective=match", "greedy"),
        ("root=halving,inference=on,enumerate=on", "policy"),
        ("root=halving,prior=on,depth=1", "random"),
        ("root=gumbel,selection=puct,considered=4", "greedy"),
    ],
)
def test_a_roots_result_does_not_depend_on_the_others(options, how):
    def results(views):
        search = pa.Search(views, f"ismcts:iterations=50,{options}", 1)
        return list(map(summary, finished(search, value=lambda leaves: leaves.rollout(how)).analyses()))

    together = results(VIEWS)
    assert together == [results(view)[0] for view in VIEWS] == results(VIEWS[::-1])[::-1]
    for view, (best, iterations, _, policy, _) in zip(VIEWS, together, strict=True):
        assert best in view.legal_actions()
        assert 0 < iterations <= 50
        assert np.take(policy, view.legal_actions()).sum() == pytest.approx(1)


def test_a_spent_budget_gives_no_leaves_until_the_search_follows():
    search = pa.Search([VIEW, VIEW], "ismcts:iterations=10", 1)
    for expected in (8, 2, 0, 0):
        leaves = search.select(8)
        assert leaves.roots.tolist() == [0] * expected + [1] * expected
        assert leaves.observations.shape == (2 * expected, 352)
        search.backup(leaves.value())
    assert not search.select(8)
    search.follow([VIEW, VIEW])
    assert len(search.select(100)) == 20


def test_halving_tries_the_remaining_actions_in_the_same_worlds_and_keeps_the_better_half():
    search = pa.Search(VIEW, "ismcts:root=halving,iterations=400,depth=1", 1)
    widths = []
    while leaves := search.select(1000):
        actions = sorted(set(leaves.root_actions))
        assert actions == LEGAL[-len(actions) :]
        assert leaves.root_actions.tolist() == actions * (len(leaves) // len(actions))
        hands = leaves.observations[:, :24].reshape(-1, len(actions), 24)
        assert (hands == hands[:, :1]).all()
        assert (hands[0] != hands[1]).any()
        widths.append(len(actions))
        search.backup(-100 * leaves.root_actions)
    assert widths[:3] == [len(LEGAL), len(LEGAL) // 2, 2]
    assert int(search.analysis().best) == search.analysis().policy.argmax() == LEGAL[-1]


@pytest.mark.parametrize("root", ["halving", "gumbel"])
def test_a_flat_search_finds_the_same_in_batches_of_any_size(root):
    spec = f"ismcts:root={root},iterations=200,depth=1"
    one, *others = (summary(finished(pa.Search(VIEW, spec, 1), count).analysis()) for count in (1, 7, 500))
    assert others == [one, one]


@pytest.mark.parametrize("iterations", [1, 30, 64, 300])
def test_halvings_policy_is_better_than_an_even_one_at_any_budget(iterations):
    search = pa.Search(views_of([1, 2], 3), f"ismcts:root=halving,iterations={iterations},depth=1", 1)
    gains = []
    for found in finished(search, value=lambda leaves: leaves.value()).analyses():
        gains.append(np.nansum(found.policy * found.values) - np.nanmean(found.values))
        for one, other in itertools.permutations(found.actions, 2):
            assert one.visits >= other.visits or found.policy[one.action] <= found.policy[other.action]
    assert np.mean(gains) > 3


def test_gumbel_samples_the_callers_prior_and_improves_on_it():
    prior = np.zeros(42)
    prior[LEGAL[:3]] = 0.7, 0.2, 0.1

    def searched(seed, value, considered):
        search = pa.Search(VIEW, f"ismcts:root=gumbel,iterations=25,depth=1,considered={considered}", seed)
        leaves = search.select(9)
        assert (leaves.root_actions.tolist(), leaves.observations[0].tolist()) == (
            [-1],
            [*VIEW.observation()],
        )
        search.backup([0], [prior])
        return finished(search, value=value).analysis()

    sampled = [int(searched(seed, lambda leaves: [0] * len(leaves), 1).best) for seed in range(400)]
    assert np.bincount(sampled, minlength=42) / 400 == pytest.approx(prior, abs=0.06)
    found = searched(1, lambda leaves: -100 * (leaves.root_actions == LEGAL[2]), 3)
    assert (int(found.best), np.flatnonzero(~np.isnan(found.values)).tolist()) == (LEGAL[2], LEGAL[:3])
    most_visits = max(one.visits for one in found.actions)
    improved = prior * np.exp(0.1 * (50 + most_visits) * (np.arange(42) == LEGAL[2]))
    assert found.policy == pytest.approx(improved / improved.sum(), abs=1e-3)


def test_own_actions_are_taken_in_own_worlds_and_come_back_from_the_roots_side():
    views = [view for view in views_of([4, 5], 5) if len(view.legal_actions()) > 1]
    worlds = [view.worlds(3, seed=1) for view in views]
    rng = np.random.default_rng(0)
    roots, places = rng.integers(len(views), size=100), rng.integers(3, size=100)
    actions = [views[root].legal_actions()[rng.integers(2) - 1] for root in roots]
    search = pa.Search(views, "ismcts:depth=1", 1, worlds=worlds, weights=[[1, 0, 1]] * len(views))
    leaves = search.select(actions=actions, worlds=places, roots=roots)
    assert (leaves.roots.tolist(), leaves.root_actions.tolist()) == ([*roots], [*map(int, actions)])
    starts = [worlds[root][place] for root, place in zip(roots, places, strict=True)]
    expected = [to_come(start, "greedy", action) for start, action in zip(starts, actions, strict=True)]
    assert search.backup(leaves.rollout("greedy")) == pytest.approx(expected, abs=1e-3)
    for start, action, deal in zip(starts, actions, leaves.deals(), strict=True):
        assert (deal.deck, deal.history) == (start.deck, [*start.history, (start.player, action)])
    same = (roots == roots[0]) & (leaves.root_actions == int(actions[0]))
    assert search.analyses()[roots[0]].values[actions[0]] == pytest.approx(np.mean(expected, where=same))


def test_each_actions_nth_visit_to_a_world_has_the_same_luck():
    def results(*batches):
        search = pa.Search(VIEW, "ismcts:depth=1", 1, worlds=VIEW.worlds(1, seed=1))
        return [[*search.backup(search.select(actions=ids, worlds=0).rollout())] for ids in batches]

    [alone], [mixed, later] = results([LEGAL[0]] * 6), results(LEGAL[1:4] + [LEGAL[0]] * 3, [LEGAL[0]] * 3)
    assert alone == mixed[3:] + later
    assert len(set(alone)) > 3


@pytest.mark.parametrize("rules", ["standard", "classic", "american", "fresh_card=on,target=300"])
@pytest.mark.parametrize("root", ["select", "halving"])
def test_a_leafs_deal_shows_what_the_leaf_does_and_plays_on_to_the_same_margin(root, rules):
    search = pa.Search(views_of([6, 7], 5, rules=rules, scores=(150, 250)), f"ismcts:root={root}", 1)
    for _ in range(3):
        leaves = search.select(24)
        search.backup(leaves.rollout())
    deals = leaves.deals()
    batch = pa.BatchEnv.from_deals(deals, events=True, hidden=True)
    step = batch.reset()
    for name in ("observations", "events", "hidden", "players"):
        assert (getattr(step, name) == getattr(leaves, name)).all()
    assert step.done.tolist() == [deal.is_over for deal in deals] == (~leaves.legal.any(1)).tolist()
    assert pa.rollouts(deals, how="greedy").tolist() == leaves.rollout("greedy").tolist()


def test_a_leafs_deal_goes_on_where_a_running_count_passes_the_target_and_is_rounded_back():
    deal, greedy = pa.Deal(31, rules="american", scores=(689, 689)), pa.agent("greedy")
    while (view := deal.view(deal.player)).trick < 22:
        deal.apply(greedy.act(view))
    leaves = pa.Search(view, seed=1).select(20)
    assert (pa.BatchEnv.from_deals(leaves.deals()).reset().observations == leaves.observations).all()


def test_a_world_that_a_meld_has_ruled_out_is_not_searched():
    """Under `fresh_card`, which copy was laid down can show that the player held no other."""
    views = [view for view in views_of(range(300), 4, rules="fresh_card=on") if 5 < view.trick < 13]
    leaves = pa.Search(views, seed=1).select(4)
    assert (pa.BatchEnv.from_deals(leaves.deals()).reset().observations == leaves.observations).all()


@pytest.mark.parametrize(
    ("terms", "error", "cause"),
    [
        ({"actions": [LEGAL[0], 41], "roots": 0}, ValueError, "row 1: action 41 is not legal"),
        ({"actions": [LEGAL[0], -1], "roots": 0}, ValueError, "row 1: action -1"),
        ({"actions": ["XX"], "roots": 0}, ValueError, "row 0 of the actions"),
        ({"actions": [np.nan], "roots": 0}, TypeError, "row 0 of the actions"),
        ({"worlds": [0, 1, 2], "roots": 1}, ValueError, "row 2: there is no world 2 among the 2"),
        ({"worlds": [0.5], "roots": 1}, ValueError, "worlds must be a flat array of integers"),
        ({"actions": [LEGAL[:2]], "roots": 1}, ValueError, "actions must be a flat array"),
        ({"actions": LEGAL[:2], "roots": [0, 1, 1]}, ValueError, "got 3 roots and 2 actions"),
        ({"roots": [0, 2]}, ValueError, "row 1: there is no root 2"),
        ({"roots": [1] + [0] * 21}, ValueError, "row 21: the budget"),
        ({"actions": LEGAL}, ValueError, "roots="),
        ({"count": 3, "roots": 0}, TypeError, "a count, or else"),
        ({}, TypeError, "a count, or else"),
    ],
)
def test_a_bad_row_is_named_and_changes_nothing(terms, error, cause):
    worlds = [VIEW.worlds(2, seed=1)] * 2
    search, twin = (pa.Search([VIEW] * 2, "ismcts:iterations=20", 1, worlds=worlds) for _ in range(2))
    with pytest.raises(error, match=cause):
        search.select(**terms)
    assert search.leaves is None
    assert [*map(summary, finished(search).analyses())] == [*map(summary, finished(twin).analyses())]


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: pa.Search([]), ValueError, "no views"),
        (lambda: pa.Search([VIEW, pa.Deal(1)]), TypeError, "root 1 must be a View"),
        (lambda: pa.Search([VIEW, pa.Deal(1).view(1)]), ValueError, "root 1: .* not their turn"),
        (lambda: pa.Search([VIEW] * 2, worlds=[[pa.Deal(1)], [pa.Deal(2)]]), ValueError, "root 1: world 0"),
        (lambda: pa.Search([VIEW] * 2, worlds=[[pa.Deal(1)]]), ValueError, "each of the 2 views"),
        (lambda: pa.Search([VIEW], worlds=50), TypeError, "worlds must be a list of lists"),
        (lambda: pa.Search([VIEW], worlds=[pa.Deal(1)]), TypeError, "root 0's worlds must be a list"),
        (lambda: pa.Search(VIEW, worlds=[pa.Deal(1, rules="american")]), ValueError, "does not fit"),
        (lambda: pa.Search([VIEW] * 2).analysis(), ValueError, r"analyses\(\)"),
        (lambda: pa.Search([VIEW] * 2).tree(2), ValueError, "no root 2"),
        (lambda: pa.Search([VIEW] * 2).follow([VIEW]), ValueError, "1 views for 2 roots"),
        (lambda: pa.Search([VIEW] * 2).follow([VIEW, VIEWS[-1]]), ValueError, "root 1: .* later view"),
        (lambda: pa.Search([VIEW] * 5).select(10**6), ValueError, "at most 4,000,000"),
        (lambda: pa.Search(VIEW, "ismcts:root=halving,ms=5"), ValueError, "name its iterations"),
        (lambda: pa.Search(VIEW, "ismcts:root=gumbel").select(actions=LEGAL), ValueError, "root=select"),
        (lambda: pa.Search(pa.parse_position(VIEW.to_text())).select(1).deals(), ValueError, "typed"),
    ],
)
def test_what_many_roots_cannot_do_is_refused(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_after_an_interrupt_the_leaves_chosen_so_far_wait_for_their_backup():
    script = """
import signal
import pinochle_ai as pa

search = pa.Search(pa.Deal(1).view(0), "ismcts:inference=on")
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.1)
try:
    search.select(1_000_000)
except KeyboardInterrupt:
    print(len(search.backup(search.leaves.rollout())), search.analysis().iterations, len(search.select(5)))
"""
    chosen, counted, more = map(int, python(script).split())
    assert (0 < chosen == counted < 1_000_000, more) == (True, 5)


SEARCHES = ["ismcts", "adaptive", "mo-ismcts", "det-uct", "flat", "pimc", "champion:objective=points"]


@pytest.mark.parametrize("spec", [*SEARCHES, "ismcts:root=gumbel,never=lead-nine", "policy"])
def test_every_search_gives_its_targets_as_arrays(spec):
    budget = "" if spec == "policy" else f"{',' if ':' in spec else ':'}iterations=40"
    for trick in (3, 12, 17):
        view = (deal := deal_at(trick, 5, scores=(200, 50))).view(deal.player)
        found = pickle.loads(pickle.dumps(pa.agent(spec + budget, 1).analyse(view)))
        expected = np.full(42, np.nan)
        for one in found.actions:
            expected[one.action] = one.value - view.margin
        assert found.values == pytest.approx(expected, abs=1e-3, nan_ok=True)
        assert found.policy[~np.isnan(expected)].sum() == pytest.approx(found.policy.sum()) == 1
        assert found.policy[found.best] == found.policy.max() or "gumbel" in spec or spec == "policy"


def test_the_policy_is_the_visits_in_a_tree_and_even_over_the_solvers_best_cards():
    found = pa.agent("ismcts:iterations=200", 1).analyse(VIEW)
    assert [found.policy[one.action] for one in found.actions] == [
        pytest.approx(one.visits / 200) for one in found.actions
    ]
    for view in views_of([1, 2], 3):
        if view.trick > 12:
            found = pa.agent("flat").analyse(view)
            best = np.isclose(found.values, np.nanmax(found.values), atol=1e-3)
            assert found.policy == pytest.approx(best / best.sum())
