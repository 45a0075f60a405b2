"""Pickles and copies, and that they and views give nothing away."""

import copy
import math
import pickle

import pytest
from engine_support import DATA, deal_at, moments

import pinochle_ai as pa
from pinochle_ai import _engine

PROTOCOLS = range(pickle.HIGHEST_PROTOCOL + 1)


def values():
    """What tests/data/pickles-v1.pickle was made from."""
    deal = pa.Deal(7, rules="classic:target=1500", dealer=0, scores=(100, 0))
    match = pa.Match(7, rules="target=2000")
    for game, actions in ((deal, 20), (match, 90)):
        for _ in range(actions):
            game.apply(game.legal_actions()[-1])
    return [pa.Card("TS"), pa.Action("marriage:H"), deal.rules, deal, deal.view(1), match]


def fields(result):
    names = [name for name, member in vars(type(result)).items() if isinstance(member, property)]
    return {name: repr(getattr(result, name)) for name in names}


def duplicates(value):
    yield from (copy.copy(value), copy.deepcopy(value))
    yield from (pickle.loads(pickle.dumps(value, protocol)) for protocol in PROTOCOLS)


@pytest.mark.parametrize("value", values(), ids=lambda value: type(value).__name__)
def test_values_come_back_equal(value):
    for other in duplicates(value):
        assert other == value
        assert fields(other) == fields(value)
        assert type(value).__hash__ is None or hash(other) == hash(value)


def test_agents_and_their_results_come_back_alike():
    agent, view = pa.agent("ismcts:iterations=5,exploration=0.123456789,rollout=policy"), pa.Deal(1).view(0)
    for value in (agent, agent.analyse(view), pa.solve_playoff("AS TS", "9S KH", "H")):
        for other in duplicates(value):
            assert fields(other) == fields(value)
    assert {other.act(view) for other in duplicates(agent)} == {agent.act(view)}


@pytest.mark.parametrize("game", [pa.Deal, pa.Match])
def test_a_copy_plays_on_alone(game):
    original = game(1)
    for other in (original.copy(), *duplicates(original)):
        other.apply(other.legal_actions()[0])
        assert original == game(1) != other


def test_the_sample_pickles_still_load():
    *plain, agent, analysis, solution = pickle.loads((DATA / "pickles-v1.pickle").read_bytes())
    assert plain == values()
    assert (agent.name, agent.seed) == ("random", 5)
    assert (analysis.iterations, sum(value.visits for value in analysis.actions)) == (50, 50)
    assert (analysis.policy[analysis.best], math.isnan(analysis.values[analysis.best])) == (1, True)
    assert fields(solution) == fields(pa.solve_playoff("AS TS", "9S KH", "H"))


def test_the_sample_analysis_has_its_targets():
    analysis = pickle.loads((DATA / "analysis-v2.pickle").read_bytes())
    first = analysis.actions[0]
    assert analysis.policy[first.action] == pytest.approx(first.visits / 50)
    assert analysis.values[first.action] == pytest.approx(
        first.value - deal_at(5).view(deal_at(5).player).margin
    )


def test_the_sample_agent_finds_the_weights_that_it_had():
    agent = pickle.loads((DATA / "agent-v2.pickle").read_bytes())
    assert (agent.name, agent.seed, agent.options["solver"]) == ("policy", 5, False)
    assert agent.options["checksum"].encode() in (DATA / "agent-v2.pickle").read_bytes()


def test_a_pickle_of_network_finds_the_large_networks_that_it_had():
    agent = pickle.loads((DATA / "network-v2.pickle").read_bytes())
    assert agent.spec == pa.agent("network:weights=presets-1").spec


def test_a_pickle_of_the_first_champion_stays_that_champion():
    agent = pickle.loads((DATA / "champion-v1.pickle").read_bytes())
    assert agent.spec == pa.agent("champion:iterations=20,particles=0,weights=standard-1").spec
    assert pickle.loads(pickle.dumps(pa.agent("champion"))).spec == pa.agent("champion").spec


def test_a_pickle_names_no_instruction_set():
    assert b"_native" not in pickle.dumps([*values(), pa.agent("random")])


def test_another_version_is_refused():
    restore, (cls, state) = pa.Deal(1).__reduce__()
    with pytest.raises(ValueError, match="format version 2, and this release reads 1"):
        restore(cls, (2, *state[1:]))


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_what_cannot_be_pickled_says_so(protocol):
    with pytest.raises(TypeError, match="cannot pickle"):
        pickle.dumps(pa.Search(pa.Deal(1).view(0)), protocol)


@pytest.mark.parametrize("rules", ["standard", "classic", "counting=running,target=200"])
def test_hidden_cards_change_no_form_of_a_view(rules):
    def forms(view):
        pickles = [pickle.dumps(view, protocol) for protocol in PROTOCOLS]
        return view, hash(view), repr(view), str(view), fields(view), pickles, view.observation().tolist()

    for seed in range(3):
        for deal in moments(pa.Deal(seed, rules=rules), seed):
            for player in (0, 1):
                view = deal.view(player)
                other = view.sample(seed + 1)
                assert other.deck != deal.deck
                assert forms(other.view(player)) == forms(view)
                assert pickle.loads(pickle.dumps(view)) == view


@pytest.mark.parametrize("name", [name for name, _, _ in _engine.agent_catalogue() if name != "oracle"])
def test_hidden_cards_change_no_seeded_move(name):
    budget = ":iterations=12" if "iterations" in pa.agent(name).options else ""
    for trick in (1, 5, 9, 12, 15):
        deal = deal_at(trick, seed=trick)
        worlds = [deal, *(deal.view(deal.player).sample(seed) for seed in range(2))]
        assert len({pa.agent(name + budget, seed=1).act(world.view(deal.player)) for world in worlds}) == 1
