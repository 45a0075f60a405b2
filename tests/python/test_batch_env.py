import pickle

import numpy as np
import pytest
from engine_support import DATA, moments

import pinochle_ai as pa
from pinochle_ai._engine import derive_seed


def counts(cards):
    return np.bincount([int(card) for card in cards if card is not None], minlength=24).tolist()


@pytest.mark.parametrize("rules", ["standard", "classic:counting=running", "american"])
def test_it_keeps_step_with_single_deals(rules):
    def dealt(row, number):
        return pa.Deal(derive_seed(derive_seed(5, row), number), rules=pa.Rules(rules, target=30_000))

    size, rng = 9, np.random.default_rng(0)
    env = pa.BatchEnv(size, rules=rules)
    step = env.reset(seed=5)
    deals, numbers, rewards = [dealt(row, 0) for row in range(size)], [0] * size, step.rewards.copy()
    while min(numbers) < 3:
        for row, deal in enumerate(deals):
            assert step.players[row] == deal.player
            assert np.flatnonzero(step.legal[row]).tolist() == [
                int(action) for action in deal.legal_actions()
            ]
            assert step.observations[row].tolist() == deal.view(deal.player).observation().tolist()
        actions = (rng.random(step.legal.shape) * step.legal).argmax(axis=1)
        step = env.step(actions)
        rewards += step.rewards
        for row, deal in enumerate(deals):
            deal.apply(actions[row])
            assert (tuple(rewards[row]), step.done[row]) == (deal.scores, deal.is_over)
            if deal.is_over:
                numbers[row] += 1
                deals[row], rewards[row] = dealt(row, numbers[row]), 0


def test_the_observation_is_as_documented():
    for deal in moments(pa.Deal(3, scores=(40, 70))):
        for me, other in ((0, 1), (1, 0)):
            view = deal.view(me)
            found = view.observation().tolist()
            known = deal.hand(other) if view.upcard is None else view.face_up(other)
            planes = (view.hand, view.face_up(me), known, view.gone, [view.led], [view.upcard])
            assert found[:144] == [count for cards in planes for count in counts(cards)]
            assert found[336:340] == [view.trump == suit for suit in "CDHS"]
            assert found[340:344] == [view.phase == phase for phase in ("lead", "reply", "meld", "over")]
            tricks = 24 if view.is_over else view.trick - 1
            assert found[344:348] == [view.turn == me, view.dealer == me, tricks, max(0, 23 - 2 * tricks)]
            assert found[348:] == [
                view.scores[me],
                view.scores[other],
                view.card_points[me],
                view.card_points[other],
            ]


@pytest.mark.parametrize(
    ("meld", "plane", "cards"),
    [("marriage:S", 0, "KS QS"), ("queens", 1, "QC QD QH QS"), ("pinochle", 2, "QS JD"), ("dix", 3, "9H")],
)
def test_the_observation_shows_what_has_served_in_each_class(meld, plane, cards):
    first = pa.parse_cards("AC KS QS QC QD QH JD 9H 9S 9S JS JS  9C 9C JC JC QC KC KC TC TC AC 9D 9D  AH")
    rest = [pa.Card(number) for number, held in enumerate(counts(first)) for _ in range(2 - held)]
    deal = pa.Deal(deck=first + rest)
    for action in ("AC", "9C", meld):
        deal.apply(action)
    expected = np.zeros((2, 4, 24))
    expected[0, plane] = counts(pa.parse_cards(cards))
    assert deal.view(0).observation()[144:336].tolist() == expected.ravel().tolist()
    assert deal.view(1).observation()[144:336].tolist() == expected[::-1].ravel().tolist()


def test_bad_actions_are_refused_and_change_nothing():
    env, twin = pa.BatchEnv(3), pa.BatchEnv(3)
    with pytest.raises(ValueError, match=r"reset\(\)"):
        env.step([0, 0, 0])
    good = env.reset(seed=1).legal.argmax(axis=1)
    for bad, named in (
        ([*good[:2], 24], "24 is not legal in row 2"),
        ([*good[:2], -1], "-1 is not legal in row 2"),
        (good[:2], "2 actions for 3 deals"),
        (good * 1.0, "float64"),
        ([good], r"shape \(1, 3\)"),
    ):
        with pytest.raises(ValueError, match=named):
            env.step(bad)
    twin.reset(seed=1)
    strided = good.astype(np.uint8).repeat(2)[::2]
    assert np.array_equal(env.step(strided).observations, twin.step(good).observations)


def at_random(step, rng):
    return (rng.random(step.legal.shape) * step.legal).argmax(axis=1)


def trace(env, step, steps=70):
    rng, seen = np.random.default_rng(0), []
    for _ in range(steps):
        step = env.step(at_random(step, rng))
        seen += [array.tolist() for array in (*step, step.events, step.hidden, step.final_observations)]
    return seen


@pytest.mark.parametrize("rules", ["standard", "american:target=700"])
def test_given_decks_and_scores_keep_step_with_a_deal_to_its_last_observation(rules):
    rng, deck = np.random.default_rng(1), pa.Deal(8).deck
    env = pa.BatchEnv(6, rules=rules, events=True, hidden=True, decks=[deck], scores=(600, 640))
    step, winners = env.reset(seed=1), set()
    deals = [pa.Deal(deck=deck, rules=rules, scores=(600, 640)) for _ in range(6)]
    for _ in range(70):
        for row, deal in enumerate(deals):
            view, other = deal.view(deal.player), 1 - deal.player
            assert step.events[row].tolist() == view.events().tolist()
            assert (step.hidden[row] + counts(view.face_up(other))).tolist() == counts(deal.hand(other))
        step = env.step(actions := at_random(step, rng))
        for row, deal in enumerate(deals):
            player = deal.player
            deal.apply(actions[row])
            last = deal.view(player).observation() * deal.is_over
            assert step.final_observations[row].tolist() == last.tolist()
            assert step.winners[row] == (-1 if deal.winner is None else deal.winner)
            if deal.is_over:
                winners.add(deal.winner)
                deals[row] = pa.Deal(deck=deck, rules=rules, scores=(600, 640))
    assert winners
    assert (winners == {None}) == (rules == "standard")


def test_a_built_in_opponent_plays_the_other_seat():
    deck, greedy, rng = pa.Deal(8).deck, pa.agent("greedy"), np.random.default_rng(1)
    env = pa.BatchEnv(1, opponent="greedy", decks=[deck])
    step = env.reset(seed=1)
    dealers = []
    for _ in range(2):
        dealers.append(0 if step.observations[0, 345] else 1)
        deal, rewards = pa.Deal(deck=deck, dealer=dealers[-1], rules="target=30000"), step.rewards[0] * 0
        while not deal.is_over:
            if deal.player == 1:
                deal.apply(greedy.act(deal.view(1)))
                continue
            assert (step.players[0], step.observations[0].tolist()) == (
                0,
                deal.view(0).observation().tolist(),
            )
            step = env.step(actions := at_random(step, rng))
            deal.apply(actions[0])
            rewards += step.rewards[0]
        assert step.done[0]
        assert tuple(rewards) == deal.scores
    assert sorted(dealers) == [0, 1]


@pytest.mark.parametrize("opponent", [None, "random", "policy"])
def test_threads_and_pickling_change_nothing(opponent):
    one, three = (pa.BatchEnv(7, events=True, hidden=True, opponent=opponent, threads=n) for n in (1, 3))
    three = pickle.loads(pickle.dumps(three))
    assert trace(one, one.reset(seed=3)) == trace(three, three.reset(seed=3))
    step = one.reset(seed=4)
    for _ in range(55):
        step = one.step(step.legal.argmax(axis=1))
    copy = pickle.loads(pickle.dumps(one))
    assert trace(copy, step) == trace(one, step)


def test_a_pickle_of_format_1_goes_on():
    env = pickle.loads((DATA / "batch-env-v1.pickle").read_bytes())
    twin = pa.BatchEnv(2, events=True, hidden=True, opponent="random")
    step = twin.reset(seed=1)
    for _ in range(30):
        step = twin.step(step.legal.argmax(axis=1))
    assert trace(env, step) == trace(twin, step)


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"opponent": "nobody"}, "nobody"),
        ({"decks": []}, "empty"),
        ({"decks": [pa.Deal(1).deck, "AS KS"]}, "deck 1"),
        ({"scores": [1, 2, 3]}, "two whole numbers"),
        ({"scores": [[1, 2]] * 3}, "3 .* 2|2 .* 3"),
        ({"scores": [1000, 0]}, "1000"),
        ({"threads": 0}, "threads"),
    ],
)
def test_bad_terms_are_named(terms, cause):
    with pytest.raises(ValueError, match=cause):
        pa.BatchEnv(2, **terms)


@pytest.mark.parametrize("rules", ["standard", "classic", "american"])
def test_given_deals_are_played_out_and_their_rewards_add_up_to_the_margin_to_come(rules):
    deals = [deal.copy() for deal in moments(pa.Deal(4, rules=rules, scores=(0, 0)), 1)][::-6]
    env = pa.BatchEnv.from_deals(deals, threads=2)
    step, points, played = env.reset(), 0, [deal.copy() for deal in deals]
    assert step.done.tolist() == [True] + [False] * (len(deals) - 1)
    while not step.done.all():
        assert (
            step.observations == pa.observe([deal.view(deal.player) for deal in played]).observations
        ).all()
        assert step.legal.any(axis=1).all()
        for deal, action in zip(played, actions := step.legal.argmax(axis=1), strict=True):
            if not deal.is_over:
                deal.apply(action)
        env = pickle.loads(pickle.dumps(env))
        step = env.step(np.where(step.done, -1, actions))
        points += step.rewards
    gained = [end.view(0).margin - start.view(0).margin for start, end in zip(deals, played, strict=True)]
    assert (points[:, 0] - points[:, 1]).tolist() == gained
    assert env.reset().done.sum() == 1


def test_a_pickle_of_format_2_goes_on():
    env, twin = (
        pickle.loads((DATA / "batch-env-v2.pickle").read_bytes()),
        pa.BatchEnv.from_deals([pa.Deal(1)]),
    )
    first = twin.step(twin.reset().legal.argmax(axis=1)).legal.argmax(axis=1)
    assert env.step(first).observations.tolist() == twin.step(first).observations.tolist()


@pytest.mark.parametrize(
    ("deals", "error", "cause"),
    [
        ([], ValueError, "empty"),
        (pa.Deal(1), TypeError, "a list of Deals"),
        ([pa.Deal(1), pa.Deal(1).view(0)], TypeError, "deal 1 must be a Deal"),
        ([pa.Deal(1), pa.Deal(1, rules="classic")], ValueError, "deal 1 has other rules"),
    ],
)
def test_bad_deals_are_named(deals, error, cause):
    with pytest.raises(error, match=cause):
        pa.BatchEnv.from_deals(deals)
