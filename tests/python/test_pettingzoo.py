import copy
import pickle

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

import pinochle_ai as pa
from pinochle_ai.interop.pettingzoo import env


def play(environment, seed=0, steps=2**63):
    """Each turn's agent, observation and reward."""
    rng, turns = np.random.default_rng(seed), []
    for agent in environment.agent_iter(steps):
        observation, reward, done, _, _ = environment.last()
        assert environment.observation_space(agent).contains(observation)
        turns.append((agent, observation["observation"].tolist(), reward))
        environment.step(None if done else rng.choice(np.flatnonzero(observation["action_mask"])))
    return turns


def totals(turns):
    return [sum(reward for agent, _, reward in turns if agent == f"player_{seat}") for seat in (0, 1)]


# It advises against dictionaries for all but its own masked games, and against a mask with no action.
@pytest.mark.filterwarnings("ignore:Observation:UserWarning", "ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize("terms", [{}, {"unit": "match", "rules": "classic:target=400"}])
def test_it_passes_pettingzoos_own_tests(terms, capsys):
    api_test(env(**terms), num_cycles=300)
    assert "Passed API test" in capsys.readouterr().out
    seed_test(lambda: env(**terms))
    render_test(lambda render_mode=None: env(**terms, render_mode=render_mode))


@pytest.mark.parametrize("rules", ["standard", "classic:counting=running", "american", "target=5"])
def test_a_deals_rewards_add_up_to_its_margin(rules):
    environment = env(rules=rules)
    for seed in range(12):
        environment.reset(seed=seed)
        assert environment.game == pa.Deal(seed, rules=rules)
        found = totals(play(environment, seed))
        first, second = environment.game.scores
        assert found == [first - second, second - first]


def test_a_match_rewards_only_its_winner():
    environment = env(unit="match")
    environment.reset(seed=3)
    turns = play(environment)
    assert len(environment.game.deals) > 1
    assert not any(reward for _, _, reward in turns[:-2])
    assert totals(turns) == ([1, -1], [-1, 1])[environment.game.winner]


def test_one_seed_decides_later_episodes_too():
    def decks(seed):
        environment, found = env(), []
        for given in (seed, None, None):
            environment.reset(seed=given)
            found.append(environment.game.deck)
        return found

    assert decks(1) == decks(1)
    assert len({*decks(1), *decks(2), *decks(None)}) == 9


@pytest.mark.parametrize("unit", ["deal", "match"])
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda original: pickle.loads(pickle.dumps(original))])
def test_a_copy_in_mid_deal_plays_on_alike_and_alone(duplicate, unit):
    original = env(unit=unit)
    original.reset(seed=5)
    play(original, steps=20)
    other = duplicate(original)
    assert play(other) == play(original) != []


def test_the_mask_is_the_legal_actions_and_is_empty_out_of_turn():
    environment = env()
    environment.reset(seed=1)
    mine, theirs = (environment.observe(agent)["action_mask"] for agent in environment.agents)
    assert np.flatnonzero(mine).tolist() == [int(action) for action in pa.Deal(1).legal_actions()]
    assert not theirs.any()


def test_misuse_is_named_and_changes_nothing():
    environment = env()
    with pytest.raises(ValueError, match=r"reset\(\)"):
        environment.step(0)
    environment.reset(seed=1)
    with pytest.raises(ValueError, match="pass is not legal"):
        environment.step(24)
    assert environment.game == pa.Deal(1)
    play(environment)
    with pytest.raises(ValueError, match="episode is over"):
        environment.step(None)
    for terms in ({"unit": "hand"}, {"render_mode": "hand"}, {"rules": "hand"}):
        with pytest.raises(ValueError, match="hand"):
            env(**terms)


def test_a_given_deck_is_dealt_and_the_state_holds_both_hands():
    environment, deal = env(rules="american"), pa.Deal(9, rules="american")
    environment.reset(options={"deck": deal.deck})
    assert environment.game == deal
    assert environment.state_space.contains(environment.state())
    assert environment.state().reshape(2, -1).tolist() == [
        deal.view(p).observation().tolist() for p in (0, 1)
    ]
    with pytest.raises(ValueError, match="one deal"):
        env(unit="match").reset(options={"deck": deal.deck})


@pytest.mark.parametrize("cut", [["player_0", "player_1"], ["player_0"]])
def test_truncation_from_outside_ends_the_episode(cut):
    environment = env()
    environment.reset(seed=1)
    environment.truncations |= dict.fromkeys(cut, True)
    for _ in environment.agent_iter(5):
        assert environment.last()[3]
        environment.step(None)
    assert (environment.agents, environment.game) == ([], pa.Deal(1))
