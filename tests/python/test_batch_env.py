import numpy as np
import pytest
from engine_support import moments

import pinochle_ai as pa
from pinochle_ai._engine import derive_seed


def counts(cards):
    return np.bincount([int(card) for card in cards if card is not None], minlength=24).tolist()


@pytest.mark.parametrize("rules", ["standard", "classic:counting=running"])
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
