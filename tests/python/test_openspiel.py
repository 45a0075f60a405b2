import copy
import pickle
import subprocess
import sys
from collections import Counter

import numpy as np
import pyspiel
import pytest
from engine_support import ROOT, deal_at, moments, python, vectors

import pinochle_ai as pa
from pinochle_ai.interop.openspiel import BotAgent, state_of


def knowledge(state, player):
    return (
        state.information_state_string(player),
        state.information_state_tensor(player),
        state.observation_string(player),
        state.observation_tensor(player),
    )


@pytest.mark.parametrize(
    "name",
    [
        "pinochle",
        "pinochle(free_dix=True,rounding=True,raise_pinochle=True)",
        "pinochle(fresh_card=True,card_points=11 10 4 3 2 0,dealer=0,score_1=900)",
    ],
)
def test_it_passes_openspiels_own_test(name):
    game = pyspiel.load_game(name)
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)
    assert pyspiel.load_game(str(game)).get_parameters() == game.get_parameters()


def test_it_plays_the_vectors():
    for line in vectors("deals")[::8]:
        terms = {"rules": pa.Rules(**line["rules"]), "dealer": line["dealer"], "scores": line["scores"]}
        state = state_of(pa.Deal(deck=line["deck"], **terms))
        for text, mask in zip(line["actions"].split(), line["legal"].split(), strict=True):
            assert sum(1 << action for action in state.legal_actions()) == int(mask, 16)
            state.apply_action(state.string_to_action(text))
        first, second = np.subtract(line["final_scores"], line["scores"])
        assert state.is_terminal()
        assert state.returns() == [first - second, second - first]


def test_chance_deals_each_card_by_its_copies_left():
    state = pyspiel.load_game("pinochle").new_initial_state()
    for card in (0, 0, 1):
        state.apply_action(card)
    assert state.chance_outcomes() == [(1, 1 / 45), *((card, 2 / 45) for card in range(2, 24))]
    with pytest.raises(ValueError, match="left to deal"):
        state.apply_action(0)
    other = state.resample_from_infostate(0, pyspiel.UniformProbabilitySampler(1, 0.0, 1.0))
    assert knowledge(other, 0) == knowledge(state, 0)


@pytest.mark.parametrize("rules", ["standard", "classic"])
def test_a_resampled_state_looks_the_same_to_its_player_alone(rules):
    sampler = pyspiel.UniformProbabilitySampler(1, 0.0, 1.0)
    for deal in moments(pa.Deal(4, rules=rules, dealer=0, scores=(30, 0))):
        state = state_of(deal)
        for player in (0, 1):
            other = state.resample_from_infostate(player, sampler)
            assert knowledge(other, player) == knowledge(state, player)
            assert (other.history()[48:], other.returns()) == (state.history()[48:], state.returns())
            assert other.legal_actions(player) == state.legal_actions(player)
            if deal.view(0).trick < 10:
                assert other.information_state_string(1 - player) != state.information_state_string(
                    1 - player
                )


def test_resampling_draws_each_unseen_card_as_often_as_it_should():
    deal, sampler, samples = pa.Deal(2), pyspiel.UniformProbabilitySampler(1, 0.0, 1.0), 700
    state, copies = state_of(deal), Counter(map(int, deal.view(0).unseen))
    tops = Counter(state.resample_from_infostate(0, sampler).history()[25] for _ in range(samples))
    expected = {card: samples * count / copies.total() for card, count in copies.items()}
    assert set(tops) == set(expected)
    assert sum((tops[card] - mean) ** 2 / mean for card, mean in expected.items()) < 50  # p is about 0.001


def test_information_states_differ_exactly_when_views_do():
    views, strings, tensors = [], [], []
    for seed in range(3):
        # The same cards at first, and then other draws and other actions.
        for deal in moments(pa.Deal(1).view(0).sample(seed), seed // 2):
            state = state_of(deal)
            for player in (0, 1):
                views.append(deal.view(player))
                strings.append(state.information_state_string(player))
                tensors.append(tuple(state.information_state_tensor(player)))
    together = set(zip(views, strings, tensors, strict=True))
    assert len(views) > len(together) == len(set(views)) == len(set(strings)) == len(set(tensors))


@pytest.mark.parametrize(
    "duplicate", [lambda state: state.clone(), copy.deepcopy, lambda state: pickle.loads(pickle.dumps(state))]
)
def test_a_copy_of_a_state_plays_on_alone(duplicate):
    state = state_of(deal_at(5, rules="classic", scores=(10, 0)))
    before, other = knowledge(state, 0), duplicate(state)
    assert knowledge(other, 0) == before
    while not other.is_terminal():
        other.apply_action(other.legal_actions()[0])
    assert sum(other.returns()) == 0
    assert knowledge(state, 0) == before


def test_a_pickled_game_deals():
    state = pickle.loads(pickle.dumps(pyspiel.load_game("pinochle(dealer=0)"))).new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    assert state.current_player() == 1


def test_bad_parameters_are_refused_by_name():
    with pytest.raises(ValueError, match="dealer"):
        pyspiel.load_game("pinochle(dealer=2)")
    with pytest.raises(ValueError, match="must_head"):
        pyspiel.load_game("pinochle(must_head=never)")


def test_a_bot_is_not_shown_the_true_cards():
    seen = []

    class Peeking(BotAgent):
        def make_bot(self, game, player, seed):
            return self

        def step(self, state):
            seen.append(state.history())
            return state.legal_actions()[0]

    deal = pa.Deal(1)
    for world in (deal, deal.view(0).sample(9)):
        Peeking(seed=0).act(world.view(0))
    assert seen[0] == seen[1] != state_of(deal).history()


def test_a_bot_plays_matches_in_a_tournament():
    class Uniform(BotAgent):
        def make_bot(self, game, player, seed):
            return pyspiel.make_uniform_random_bot(player, seed)

    results = pa.tournament([Uniform, "greedy"], pairs=1, rules="classic:target=600", workers=1)
    assert not results.forfeits
    assert results.pairings[0].deals > 2


MCTS = """
import pyspiel
import pinochle_ai as pa
from pinochle_ai.interop.openspiel import BotAgent

class Searching(BotAgent):
    def make_bot(self, game, player, seed):
        return pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, seed), 50, 8, 100, False, seed, False)

view = pa.Deal(1).view(0)
print(Searching(1).act(view) in view.legal_actions())
"""


def test_openspiels_own_compiled_search_plays():
    assert python(MCTS) == "True\n"


@pytest.mark.slow
def test_the_comparison_of_the_two_searches_runs():
    command = [sys.executable, ROOT / "experiments/openspiel_ismcts.py", "--quick"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "times as many" in output
    assert output.count("points a deal") == 2
